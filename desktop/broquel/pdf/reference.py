"""The GM's reference: a game on one page, as this campaign plays it."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.explained import Source
from broquel.core.fields import Records
from broquel.core.game import Game
from broquel.core.messages import Words, msg, render, tr
from broquel.core.names import fold
from broquel.core.paper import Chapter, Rule
from broquel.core.phrases import capital, joined
from broquel.pdf import styles, wording
from broquel.pdf.blocks import kept_together, section, title_block
from broquel.pdf.marks import Flow, Strip
from broquel.pdf.pages import Pager, column_width, fill_columns
from broquel.pdf.painting import Printed, render_pdf
from broquel.pdf.sheet_text import changes
from broquel.pdf.typesetting import paragraph

_SCALES = (1.15, 1.1, 1.05, 1, 0.95, 0.9, 0.85, 0.8, 0.76)
"""The sizes of type to try, since games and languages differ in length."""
_UNBROKEN_LINES = 6


def reference(pager: Pager, game: Game, campaign: Campaign) -> Printed:
    title = joined(tr("GM's reference"), campaign.name)
    pager.begin(title)
    key = tr("A rule's source is the one beside its heading, unless the rule ends with another.")
    pager.add(
        title_block(
            joined(campaign.name, tr("GM's reference")), render(game.title), key, pager.width
        )
    )
    rules = game.paper().rules
    chapters = [
        *(rules(campaign.rulings) if rules else ()),
        Chapter(msg("Conditions"), tuple(_conditions(game, campaign))),
        Chapter(msg("This campaign's rulings"), tuple(_rulings(game, campaign))),
    ]
    width = column_width(pager.width, 2)
    for is_unbroken, scale in product((True, False), _SCALES):
        flow = [s for chapter in chapters for s in _set(chapter, width, scale, is_unbroken)]
        columns = fill_columns(flow, 0, pager.room, 2)
        if columns[-1].end == len(flow):
            break
    else:
        flow = [strip for chapter in chapters for strip in _set(chapter, width, 1, False)]
    pager.add_in_columns(flow, 2)
    return render_pdf(pager, title)


def _set(chapter: Chapter, width: float, scale: float, is_unbroken: bool) -> Flow:
    if not chapter.rules:
        return []
    strong, text, aside = (
        styles.scaled(style, scale) for style in (styles.BOLD, styles.PROSE, styles.SMALL_ITALIC)
    )
    usual = Counter(rule.source for rule in chapter.rules).most_common(1)[0][0]
    body: Flow = []
    for rule in chapter.rules:
        source = "" if rule.source == usual else wording.source_name(rule.source)
        spans = [
            (capital(rule.name) + ":", strong),
            (f" {render(rule.text)}", text),
            (source and f"\u00a0({source})", aside),
        ]
        lines = paragraph(spans, width)
        body += [
            Strip(2.5 * scale),
            *(kept_together(lines[:-1]) + lines[-1:] if len(lines) <= _UNBROKEN_LINES else lines),
        ]
    body = [*kept_together(body[1:-1]), body[-1]] if is_unbroken else body[1:]
    return section(render(chapter.title), body, width, render(usual.label))


def _rulings(game: Game, campaign: Campaign) -> Iterator[Rule]:
    for field in game.schema.rulings.fields:
        value, usual = (
            wording.field_text(field, campaign.rulings),
            wording.field_text(field, game.new_rulings),
        )
        if value == usual:
            yield Rule(field.label, value, Source.RULING)
        else:
            changed = msg("{value}, in place of {usual}", value=value, usual=usual)
            yield Rule(field.label, changed, Source.GM)


def _conditions(game: Game, campaign: Campaign) -> Iterator[Rule]:
    """A campaign's own condition replaces the game's of the same name."""
    own = {fold(sheet.NAME.of(record)) for record in campaign.conditions}
    for condition in game.conditions:
        if fold(condition.name) not in own:
            said: Words = condition.description
            if said == condition.label:  # It has no description of its own.
                said = joined(*changes(game, {"modifiers": condition.modifiers})) or "–"
            yield Rule(condition.label, said, condition.source)
    shape = game.schema.condition
    told = (sheet.ID, sheet.NAME, sheet.NOTES)
    plain = [f for f in shape.fields if f not in told and not isinstance(f, Records)]
    for record in campaign.conditions:
        does = joined(*changes(game, record), *wording.non_default_fields(plain, record))
        yield Rule(sheet.NAME.of(record), joined(sheet.NOTES.of(record), does), Source.GM)
