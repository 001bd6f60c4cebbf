"""A character as a stat block, to look at before it is added."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from operator import itemgetter

from PySide6.QtWidgets import QTextBrowser

from broquel.core import lengths, not_played, sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.arithmetic import number
from broquel.core.fields import Numbers, Record
from broquel.core.game import Game
from broquel.core.items import items
from broquel.core.messages import render, tr
from broquel.pdf import wording
from broquel.pdf.sheet_text import SheetText, Use
from broquel.ui.kit.colours import colours

_GAP = " &nbsp;|&nbsp; "


class StatBlockView(QTextBrowser):
    def __init__(self, game: Game, rulings: Record) -> None:
        super().__init__()
        self._game, self._rulings = game, rulings
        self.setAccessibleName(tr("Preview"))
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(12)
        self.document().setDefaultStyleSheet(
            "p { margin: 0 0 5px 0 } h2 { margin: 0 0 2px 0 } h4 { margin: 8px 0 3px 0 }"
            f" .quiet {{ color: {colours().muted.name()} }}"
        )

    def show_character(self, character: Record) -> None:
        self.setHtml("".join(self._parts(SheetText(self._game, character, self._rulings))))

    def _parts(self, text: SheetText) -> Iterator[str]:
        yield f"<h2>{escape(text.name)}</h2>"
        if about := [text.kind, *sheet.TAGS.of(text.character)] if text.kind else []:
            yield f"<p class='quiet'>{_GAP.join(map(escape, about))}</p>"
        headline = ((render(s.term.label), number(s.term.value, s.signed)) for s in text.headline)
        yield _pairs(headline)
        yield _scores(text)
        yield _pairs(self._facts(text))
        if left := not_played.names(text.character):
            yield _pairs(iter([(tr("Left to you"), ", ".join(left))]))
        for key, field in self._game.schema.lists.items():
            title = tr("Attacks") if key == sheet.WEAPONS else render(field.label)
            if entries := "".join(_entries(text, key)):
                yield f"<h4>{escape(title)}</h4>{entries}"
        if notes := sheet.NOTES.of(text.character):
            yield f"<h4>{escape(render(sheet.NOTES.label))}</h4><p>{_lines(notes)}</p>"

    def _facts(self, text: SheetText) -> Iterator[tuple[str, str]]:
        """The fields that have a value, and are not shown above."""
        shape, record, paper = self._game.schema.character, text.character, text.paper
        shown = {*(stat.key for stat in text.headline), *(f.key for f in paper.covered)}
        shown |= {f.key for f in (paper.subtitle, paper.scores and paper.scores.field) if f}
        for field in (f for group in self._game.schema.groups for f in group.fields):
            value = field.of(record)
            if field.key in shown or not shape.shows(field, record):
                continue
            if lengths.is_length(field):
                yield render(field.label), render(lengths.length(self._rulings, value))
            elif isinstance(field, Numbers) and value:
                pairs = (f"{render(field.label_of(k))} {number(n)}" for k, n in value.items())
                slots = " / ".join(str(value.get(str(n), 0)) for n in range(1, 10))
                slots = re.sub(r"( / 0)+$", "", slots)
                yield render(field.label), slots if field == sheet.SLOTS else ", ".join(pairs)
            elif value not in (field.default, [], {}):
                yield render(field.label), wording.field_text(field, record)


def _entries(text: SheetText, key: str) -> Iterator[str]:
    """Spells go by name alone, and a trait's notes stand for its effects."""
    uses = [*text.multiattacks(), *text.uses(key)] if key == sheet.WEAPONS else text.uses(key)
    if key == sheet.EFFECTS:
        spells = [item for _, item in items(text.character) if LEVEL.key in item]
        for level, alike in groupby(sorted(spells, key=itemgetter(LEVEL.key)), LEVEL.of):
            title = tr("level {n}", n=level) if level else tr("cantrip")
            yield _pairs(iter([(title.capitalize(), ", ".join(map(sheet.NAME.of, alike)))]))
        said = {trait.name for trait in text.uses(sheet.TRAITS) if trait.notes}
        said |= set(map(sheet.NAME.of, spells))
        uses = [use for use in uses if said.isdisjoint((use.name, use.name.partition(" (")[0]))]
    yield from map(_use, uses)


def _lines(text: str) -> str:
    return escape(text.strip()).replace("\n", "<br>")


def _pairs(pairs: Iterator[tuple[str, str]]) -> str:
    return (
        f"<p>{_GAP.join(f'<b>{escape(name)}</b>&nbsp;{escape(text)}' for name, text in pairs)}</p>"
    )


def _scores(text: SheetText) -> str:
    scores = list(text.scores())
    names = "".join(f"<td align='center' class='quiet'>{escape(s.name)}</td>" for s in scores)
    values = "".join(
        f"<td align='center'><b>{s.value}</b>{f' ({s.bonus})' if s.bonus else ''}</td>"
        for s in scores
    )
    table = f"<table width='100%' style='margin-bottom: 6px'><tr>{names}</tr><tr>{values}</tr>"
    return f"{table}</table>" if scores else ""


def _use(use: Use) -> str:
    """Where there are notes, they say it better than the rules' own summary."""
    bonus = f" {use.written_bonus}" if use.bonus else ""
    does = "" if use.notes and not use.bonus else use.does
    said = ". ".join(filter(None, (escape(does), _lines(use.notes))))
    return f"<p><b>{escape(use.name)}{bonus}</b>&nbsp; {said}</p>"
