"""Traits, spells and notes as running text, for sheets and for cards."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.messages import tr
from broquel.pdf import styles
from broquel.pdf.blocks import track_boxes
from broquel.pdf.marks import Flow, Group, Mark, Strip, Style, horizontal_line
from broquel.pdf.sheet_text import SpellLevel, Use
from broquel.pdf.typesetting import Span, baseline_of, paragraph, prose, wrap

_LABELLED = re.compile(r"([^:.]{1,28}): (.+)")
_INDENT = 7


class EntryStyles(Struct, frozen=True):
    name: Style
    aside: Style
    figures: Style
    prose: Style
    gap: float


ON_A_SHEET = EntryStyles(
    replace(styles.BOLD, leading=11.2),
    styles.DENSE_QUIET,
    styles.BODY,
    styles.scaled(styles.PROSE, 0.94),
    2.5,
)
DENSE = EntryStyles(
    styles.DENSE_BOLD, styles.DENSE_QUIET, styles.DENSE, styles.scaled(styles.PROSE, 0.87), 1.5
)


def entry(use: Use, width: float, look: EntryStyles, lead: str = "") -> Flow:
    """Its name, its figures and its text, run on as a stat block has them."""
    is_run_on = use.notes and not (use.bonus or use.kind or use.does or use.mark)
    spans = [
        (lead, look.aside),
        (f"{use.name}. " if is_run_on else f"{use.title} {use.written_bonus} ", look.name),
        (use.kind and f"({use.kind}) ", look.aside),
        (f"{use.does}. " if use.does and use.notes else use.does, look.figures),
    ]
    flow = prose(use.notes, look.prose, width, spans[0 if lead else 1 :])
    for rider in use.riders:
        flow += entry(rider, width, look, tr("On a hit:") + " ")
    return flow


def traits(uses: Sequence[Use], width: float, look: EntryStyles = ON_A_SHEET) -> Flow:
    gap = Strip(look.gap)
    return [strip for use in uses for strip in (*entry(use, width, look), gap)]


def notes(text: str, width: float, look: EntryStyles = ON_A_SHEET) -> Flow:
    """A line such as "Senses: darkvision" gets its label in bold."""
    flow: Flow = []
    for line in text.strip().splitlines():
        if labelled := _LABELLED.fullmatch(line.strip()):
            spans = [(f"{labelled[1]}: ", DENSE.name), (labelled[2], DENSE.figures)]
            flow += (*paragraph(spans, width), Strip(look.gap / 2))
        elif line.strip():
            flow += paragraph([(line, look.prose)], width)
        elif flow and flow[-1].marks:
            flow.append(Strip(look.prose.leading / 2))
    return flow


def spells(levels: Sequence[SpellLevel], width: float, is_brief: bool = False) -> Flow:
    """Under each level with its slots to tick. In brief, those with no figures share a line."""
    flow: Flow = []
    for level in levels:
        flow += _level_head(level, width)
        named = [each for each in level.spells if not each.does and (is_brief or not each.notes)]
        for spell in level.spells:
            if spell not in named:
                shown = replace(spell, notes="") if is_brief and spell.is_stock else spell
                flow += entry(shown, width, DENSE)
        if named:
            flow += paragraph(_names(named), width)
        if not level.spells:
            flow.append(Strip(0.1, (Group(0, 0, ()),)))
    return flow


def _names(uses: Sequence[Use]) -> list[Span]:
    spans: list[Span] = []
    for use in uses:
        spans += [(", " if spans else "", DENSE.figures), (use.title, DENSE.name)]
        spans += [(f" ({use.kind})", DENSE.aside)] if use.kind else []
    return spans


def _level_head(level: SpellLevel, width: float) -> Flow:
    """Its title, with a box for each slot at the right."""
    (title, *_), style = wrap([(level.title, styles.LABEL)], width), styles.DENSE
    boxes = track_boxes(level.slots)(width - title.width - _INDENT) if level.slots else []
    rows: list[list[Mark]] = [
        [Group(width - line.width + 1, baseline_of(style) + 0.5, line.marks)] for line in boxes
    ] or [[]]
    end = width - (boxes[0].width + 3 if boxes else 0)
    start = title.width + 4
    rows[0] += (
        Group(0, baseline_of(style), title.marks),
        horizontal_line(start, baseline_of(style) - 2.3, max(0, end - start), styles.HAIR),
    )
    return [Strip(2.5, keep=True), *(Strip(style.leading, marks, keep=True) for marks in rows)]
