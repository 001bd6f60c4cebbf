"""A character in brief, for a card or an encounter pack: every number, without its working."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from broquel.core import fields, sheet
from broquel.core.ability_fields import ACTION
from broquel.core.arithmetic import number
from broquel.core.explained import Term
from broquel.core.game import Stat
from broquel.core.messages import render, tr
from broquel.core.paper import Facts, Figures, Layers, Panel, States, Track
from broquel.core.phrases import joined
from broquel.pdf import entries, styles
from broquel.pdf.blocks import kept_together, track_boxes
from broquel.pdf.fonts import width_of
from broquel.pdf.marks import (
    Bookmark,
    Flow,
    Group,
    Line,
    Strip,
    height_of,
    horizontal_line,
    stacked,
)
from broquel.pdf.sheet_text import SheetText, Use, health_tracks, own_tags, share_title
from broquel.pdf.typesetting import Span, paragraph, wrap
from broquel.pdf.wording import size_text, with_no_break_spaces

_SCORES_PER_ROW = 6
_MAX_BOXES = 60
_SHORT_VALUE = 12
_VALUE = styles.scaled(styles.BOLD, 1.15)
_SUBHEADING = styles.scaled(styles.HEADING, 0.76)


def stat_block(sheet_text: SheetText, width: float, count: int = 1, is_card: bool = False) -> Flow:
    """`count` is how many of it there are. Only a card has health to mark: a pack has a tracker."""
    rule = Strip(4.5, (horizontal_line(0, 2.2, width, styles.HAIR),), keep=True)
    kind = joined(sheet_text.kind, ", ".join(own_tags(sheet_text.character)))
    title = [
        (f"{sheet_text.name}\u00a0 ", styles.NAME),
        (f"×{count} " if count > 1 else "", styles.BOLD),
        (kind, styles.DENSE_QUIET),
    ]
    head = [
        Strip(0, (Bookmark(sheet_text.name, 0 if is_card else 2),)),
        *paragraph(title, width),
        Strip(4, (horizontal_line(0, 1.5, width, styles.RULE),)),
        *paragraph(list(_headline(sheet_text)), width),
    ]
    body: Flow = []
    for part in (
        _scores(sheet_text, width),
        _details(sheet_text, width),
        _tracks(sheet_text, width, is_card),
    ):
        body += [rule, *part] if part else []
    for name, aside, part in _sections(sheet_text, width):
        body += [*_subheading(name, aside, width), *part] if part else []
    continued = [(tr("{title} (continued)", title=sheet_text.name), styles.DENSE_QUIET)]
    again = tuple(paragraph(continued, width))
    return [*kept_together(head), *(replace(strip, repeat=again) for strip in body)]


def _headline(sheet_text: SheetText) -> Iterator[Span]:
    for position, stat in enumerate(sheet_text.headline):
        yield (
            "\u00a0\u00a0\u00a0 " if position else "",
            replace(styles.DENSE_QUIET, leading=_VALUE.leading),
        )
        # A no-break space keeps a number with its name.
        yield render(stat.term.label).replace(" ", "\u00a0") + "\u00a0", styles.DENSE
        yield number(stat.term.value, stat.signed), _VALUE


def _by_score(sheet_text: SheetText, panel: Panel) -> list[Stat]:
    """A panel's numbers, if there is one for each score, as there is with saves."""
    if not isinstance(panel, Figures):
        return []
    stats = sheet_text.prefixed(panel.prefix)
    keys = [panel.prefix + score.key for score in sheet_text.scores()]
    return stats if keys == [stat.key for stat in stats] and len(keys) <= _SCORES_PER_ROW else []


def _scores(sheet_text: SheetText, width: float) -> Flow:
    scores = list(sheet_text.scores())
    under = [
        (render(panel.title), stats)
        for panel in chain(*sheet_text.panels())
        if isinstance(panel, Figures) and (stats := _by_score(sheet_text, panel))
    ]
    left = max((width_of(title, styles.DENSE_BOLD) for title, _ in under), default=0)
    each = (width - left) / min(len(scores) or 1, _SCORES_PER_ROW)

    def line(cells: Iterable[list[Span]], title: str = "") -> Strip:
        flows = [paragraph(cell, each - 1, "centre") for cell in cells]
        marks = [Group(left + n * each, 0, stacked(flow)) for n, flow in enumerate(flows)]
        named = stacked(paragraph([(title, styles.DENSE_BOLD)], left))
        return Strip(max(map(height_of, flows)), [*named, *marks], keep=True)

    flow: Flow = []
    for first in range(0, len(scores), _SCORES_PER_ROW):
        row = scores[first : first + _SCORES_PER_ROW]
        flow.append(line([(score.name, styles.LABEL)] for score in row))
        flow.append(
            line(
                [(s.value, styles.DENSE_BOLD), (s.bonus and f" ({s.bonus})", styles.DENSE)]
                for s in row
            )
        )
    for title, stats in under:
        flow.append(line(([(number(s.term.value, s.signed), styles.DENSE)] for s in stats), title))
    return flow


def _figures(terms: Iterable[tuple[Term, bool]]) -> str:
    return ", ".join(f"{render(term.label)} {number(term.value, signed)}" for term, signed in terms)


def _details(sheet_text: SheetText, width: float) -> Flow:
    """Its other numbers and facts. Each panel starts a line, and so does each long value."""
    lines: list[list[Span]] = []
    for panel in chain(*sheet_text.panels()):
        is_open = False
        for name, value in _detail(sheet_text, panel):
            if not value:
                continue
            is_short = len(value) < _SHORT_VALUE
            spans = [
                (name + ("\u00a0" if is_short else " "), styles.DENSE_BOLD),
                (with_no_break_spaces(value), styles.DENSE),
            ]
            if is_open and is_short:
                lines[-1] += [("; ", styles.DENSE), *spans]
            else:
                lines.append(spans)
            is_open = is_short
    return [strip for spans in lines for strip in paragraph(spans, width)]


def _detail(sheet_text: SheetText, panel: Panel) -> list[tuple[str, str]]:
    match panel:
        case States(title, key):
            stat = sheet_text.stats[key]
            return [(render(title), _figures((term, stat.signed) for term in stat.states))]
        case Layers(title, prefix):
            stats = (stat for stat in sheet_text.prefixed(prefix) if stat.term.value)
            return [(render(title), _figures((stat.term, stat.signed) for stat in stats))]
        case Figures(title, prefix) if not _by_score(sheet_text, panel):
            return [
                (render(title), _figures((s.term, s.signed) for s in sheet_text.prefixed(prefix)))
            ]
        case Facts(of_rulings=False):
            size = size_text(sheet.SIZE.of(sheet_text.character))
            facts = [
                (name, size if field.key == sheet.SIZE.key else value)
                for field, name, value in sheet_text.facts(panel)
            ]
            if all(isinstance(field, fields.Numbers) for field in panel.fields):
                return [(render(panel.title), ", ".join(map(" ".join, facts)))]
            return facts
    return []


def inline_tracks(tracks: Sequence[Track], width: float, most: int = _MAX_BOXES) -> list[Line]:
    """Each track's name and boxes, running on like words."""
    pieces: list[Line] = []
    for track in tracks:
        name, boxes = (
            wrap([(render(track.label), styles.SMALL)], width),
            track_boxes(track, most)(width),
        )
        if len(name) == len(boxes) == 1 and name[0].width + 3 + boxes[0].width <= width:
            pieces.append(_appended(name[0], boxes[0], 3))
        else:
            pieces += [*name, *boxes]
    lines: list[Line] = []
    for piece in pieces:
        if lines and lines[-1].width + 6 + piece.width <= width:
            lines[-1] = _appended(lines[-1], piece, 6)
        else:
            lines.append(piece)
    return lines


def _appended(first: Line, second: Line, gap: float) -> Line:
    x = first.width + gap
    return Line([*first.marks, Group(x, 0, second.marks)], x + second.width)


def _tracks(sheet_text: SheetText, width: float, has_health: bool) -> Flow:
    health = health_tracks(sheet_text.game, sheet_text.fighter) if has_health else ()
    lines = [*inline_tracks(health, width), *inline_tracks(sheet_text.pools(), width)]
    return [Strip(10, (Group(0, 7.8, line.marks),)) for line in lines]


def _subheading(title: str, aside: str, width: float) -> Flow:
    spans = [(f"{title.upper()}\u00a0 ", _SUBHEADING), (aside, styles.SMALL)]
    rule = Strip(2, (horizontal_line(0, 0.3, width, styles.HAIR),))
    return kept_together([Strip(2.5), *paragraph(spans, width), rule])


def _sections(sheet_text: SheetText, width: float) -> Iterator[tuple[str, str, Flow]]:
    """Each with its title and what stands beside that, in the order of a printed stat block."""

    def listed(uses: Iterable[Use]) -> Flow:
        brief = [replace(use, does=use.limits) if use.is_told else use for use in uses]
        return entries.traits(brief, width, entries.DENSE)[:-1]

    parts = [part for part in sheet_text.game.schema.budget if part.key != ACTION.key]
    own = {part.key for part in parts}
    groups = sheet_text.trait_groups()
    acts = [*sheet_text.multiattacks(), *sheet_text.uses(sheet.WEAPONS, sheet.EFFECTS)]
    for title, traits in groups:
        yield title, "", listed(use for use in traits if use.takes not in (*own, ACTION.key))
        acts += (use for use in traits if use.takes in (*own, ACTION.key))
    yield tr("Actions"), "", listed(use for use in acts if use.takes not in own)
    for part in parts:
        yield share_title(part), "", listed(use for use in acts if use.takes == part.key)
    if levels := sheet_text.spell_levels():
        yield tr("Spells"), sheet_text.casting, entries.spells(levels, width, is_brief=True)
    yield tr("Gear"), "", listed(sheet_text.uses(sheet.SHIELDS, sheet.ARMOUR))
    yield tr("Notes"), "", entries.notes(sheet.NOTES.of(sheet_text.character), width, entries.DENSE)
