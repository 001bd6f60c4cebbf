"""A character in brief, for a card or an encounter pack: every number, without its working."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from broquel.core import fields, sheet
from broquel.core.arithmetic import number
from broquel.core.explained import Term
from broquel.core.game import Stat
from broquel.core.messages import render, tr
from broquel.core.paper import Facts, Figures, Layers, Panel, States, Track
from broquel.core.phrases import joined
from broquel.pdf import styles
from broquel.pdf.blocks import kept, tally
from broquel.pdf.dossier import Dossier, Use, health_tracks
from broquel.pdf.fonts import width_of
from broquel.pdf.marks import Bookmark, Flow, Group, Line, Strip, across, height_of, stacked
from broquel.pdf.typesetting import Span, paragraph, prose, wrap
from broquel.pdf.wording import bound

_SCORES_A_ROW = 6
_MOST_BOXES = 60
_SHORT_VALUE = 12
_VALUE = styles.scaled(styles.BOLD, 1.15)
_PROSE = styles.scaled(styles.PROSE, 0.87)


def stat_block(dossier: Dossier, width: float, count: int = 1, is_card: bool = False) -> Flow:
    """`count` is how many of it there are. Only a card has health to mark: a pack has a tracker."""
    rule = Strip(4.5, (across(0, 2.2, width, styles.HAIR),), keep=True)
    kind = joined(dossier.kind, ", ".join(sheet.TAGS.of(dossier.character)))
    title = [
        (f"{dossier.name}\u00a0 ", styles.NAME),
        (f"×{count} " if count > 1 else "", styles.BOLD),
        (kind, styles.DENSE_QUIET),
    ]
    head = [
        Strip(0, (Bookmark(dossier.name, 0 if is_card else 2),)),
        *paragraph(title, width),
        Strip(4, (across(0, 1.5, width, styles.RULE),)),
        *paragraph(list(_headline(dossier)), width),
    ]
    body: Flow = []
    for part in (
        _scores(dossier, width),
        paragraph(_details(dossier), width),
        _tracks(dossier, width, is_card),
        _actions(dossier, width),
        _texts(dossier, width),
    ):
        body += [rule, *part] if part else []
    continued = [(tr("{title} (continued)", title=dossier.name), styles.DENSE_QUIET)]
    again = tuple(paragraph(continued, width))
    return [*kept(head), *(replace(strip, repeat=again) for strip in body)]


def _headline(dossier: Dossier) -> Iterator[Span]:
    for position, stat in enumerate(dossier.headline):
        yield "\u00a0· " if position else "", replace(styles.DENSE_QUIET, leading=_VALUE.leading)
        # A no-break space keeps a number with its name.
        yield render(stat.term.label).replace(" ", "\u00a0") + "\u00a0", styles.DENSE
        yield number(stat.term.value, stat.signed), _VALUE


def _by_score(dossier: Dossier, panel: Panel) -> list[Stat]:
    """A panel's numbers, if there is one for each score, as there is with saves."""
    if not isinstance(panel, Figures):
        return []
    stats = dossier.prefixed(panel.prefix)
    keys = [panel.prefix + score.key for score in dossier.scores()]
    return stats if keys == [stat.key for stat in stats] and len(keys) <= _SCORES_A_ROW else []


def _scores(dossier: Dossier, width: float) -> Flow:
    scores = list(dossier.scores())
    under = [
        (render(panel.title), stats)
        for panel in chain(*dossier.panels())
        if isinstance(panel, Figures) and (stats := _by_score(dossier, panel))
    ]
    left = max((width_of(title, styles.DENSE_BOLD) for title, _ in under), default=0)
    each = (width - left) / min(len(scores) or 1, _SCORES_A_ROW)

    def line(cells: Iterable[list[Span]], title: str = "") -> Strip:
        flows = [paragraph(cell, each - 1, "centre") for cell in cells]
        marks = [Group(left + n * each, 0, stacked(flow)) for n, flow in enumerate(flows)]
        named = stacked(paragraph([(title, styles.DENSE_BOLD)], left))
        return Strip(max(map(height_of, flows)), [*named, *marks], keep=True)

    flow: Flow = []
    for first in range(0, len(scores), _SCORES_A_ROW):
        row = scores[first : first + _SCORES_A_ROW]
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


def _details(dossier: Dossier) -> list[Span]:
    """All its other numbers and facts, run together."""
    spans: list[Span] = []
    for panel in chain(*dossier.panels()):
        for name, value in _detail(dossier, panel):
            if value:
                gap = "\u00a0· " if spans else ""
                tie = "\u00a0" if len(value) < _SHORT_VALUE else " "
                spans += [
                    (gap, styles.DENSE),
                    (name + tie, styles.DENSE_BOLD),
                    (bound(value), styles.DENSE),
                ]
    return spans


def _detail(dossier: Dossier, panel: Panel) -> list[tuple[str, str]]:
    match panel:
        case States(title, key):
            stat = dossier.stats[key]
            return [(render(title), _figures((term, stat.signed) for term in stat.states))]
        case Figures(title, prefix) | Layers(title, prefix) if not _by_score(dossier, panel):
            return [(render(title), _figures((s.term, s.signed) for s in dossier.prefixed(prefix)))]
        case Facts(of_rulings=False):
            facts = [(name, value) for _, name, value in dossier.facts(panel)]
            if all(isinstance(field, fields.Numbers) for field in panel.fields):
                return [(render(panel.title), ", ".join(map(" ".join, facts)))]
            return facts
    return []


def in_a_line(tracks: Sequence[Track], width: float, most: int = _MOST_BOXES) -> list[Line]:
    """Each track's name and boxes, running on like words."""
    pieces: list[Line] = []
    for track in tracks:
        name, boxes = wrap([(render(track.label), styles.SMALL)], width), tally(track, most)(width)
        if len(name) == len(boxes) == 1 and name[0].width + 3 + boxes[0].width <= width:
            pieces.append(_followed(name[0], boxes[0], 3))
        else:
            pieces += [*name, *boxes]
    lines: list[Line] = []
    for piece in pieces:
        if lines and lines[-1].width + 6 + piece.width <= width:
            lines[-1] = _followed(lines[-1], piece, 6)
        else:
            lines.append(piece)
    return lines


def _followed(first: Line, second: Line, gap: float) -> Line:
    x = first.width + gap
    return Line([*first.marks, Group(x, 0, second.marks)], x + second.width)


def _tracks(dossier: Dossier, width: float, has_health: bool) -> Flow:
    health = health_tracks(dossier.game, dossier.fighter) if has_health else ()
    lines = [*in_a_line(health, width), *in_a_line(dossier.pools(), width)]
    return [Strip(10, (Group(0, 7.8, line.marks),)) for line in lines]


def _use(use: Use, width: float, lead: str = "") -> Flow:
    bonus = number(use.bonus.value, True) if use.bonus else ""
    spans = [
        (lead, styles.DENSE_QUIET),
        (f"{use.name} {bonus} ", styles.DENSE_BOLD),
        (f"{use.kind} ", styles.DENSE_QUIET),
        (f"{use.does}. " if use.does and use.notes else use.does, styles.DENSE),
    ]
    flow = prose(use.notes, _PROSE, width, spans)
    for rider in use.riders:
        flow += _use(rider, width, tr("On a hit:") + " ")
    return flow


def _uses(uses: Sequence[Use], width: float) -> Flow:
    return [strip for use in uses for strip in (Strip(1.5, keep=True), *_use(use, width))][1:]


def _actions(dossier: Dossier, width: float) -> Flow:
    carried = dossier.uses(sheet.WEAPONS, sheet.EFFECTS, sheet.SHIELDS, sheet.ARMOUR)
    return _uses([*dossier.multiattacks(), *carried], width)


def _texts(dossier: Dossier, width: float) -> Flow:
    traits = _uses(dossier.uses(sheet.TRAITS), width)
    # Single line breaks are run in, to save room; a blank line still starts a paragraph.
    text = re.sub(r"(?<=\S)[ \r]*\n(?= *\S)", "\u00a0· ", sheet.NOTES.of(dossier.character))
    notes = prose(text, _PROSE, width)
    return [*traits, *([Strip(3)] if traits and notes else []), *notes]
