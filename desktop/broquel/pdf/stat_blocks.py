"""A character in brief, for a card or an encounter pack: every number, without its working."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from broquel.core import fields, sheet
from broquel.core.arithmetic import number
from broquel.core.explained import Term
from broquel.core.messages import render, tr
from broquel.core.paper import Facts, Figures, Layers, Panel, States, Track
from broquel.pdf import styles
from broquel.pdf.blocks import joined, kept, tally
from broquel.pdf.dossier import Dossier, Use, health_tracks
from broquel.pdf.marks import Bookmark, Flow, Group, Line, Strip, across, height_of, stacked
from broquel.pdf.typesetting import Span, paragraph, prose, wrap

_SCORES_A_ROW = 6
_MOST_BOXES = 50
_VALUE = styles.scaled(styles.BOLD, 1.15)
_PROSE = styles.scaled(styles.PROSE, 0.87)


def stat_block(dossier: Dossier, width: float, count: int = 1, is_card: bool = False) -> Flow:
    """`count` is how many of it there are. Only a card has health to mark: a pack has a tracker."""
    rule = Strip(5, (across(0, 2.5, width, styles.HAIR),), keep=True)
    title = [(dossier.name, styles.NAME), (f" ×{count}" if count > 1 else "", styles.QUIET)]
    kind = joined(dossier.kind, ", ".join(sheet.TAGS.of(dossier.character)))
    head = [
        Strip(0, (Bookmark(dossier.name, 0 if is_card else 2),)),
        *paragraph(title, width),
        *paragraph([(kind, styles.DENSE_QUIET)], width),
        Strip(5, (across(0, 2, width, styles.RULE),)),
        *paragraph(list(_headline(dossier)), width),
        rule,
        *_scores(dossier, width),
    ]
    body = [strip for spans in _details(dossier) for strip in paragraph(spans, width)]
    for part in (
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
        yield " · " if position else "", replace(styles.DENSE_QUIET, leading=_VALUE.leading)
        # A no-break space keeps a number with its name.
        yield render(stat.term.label).replace(" ", "\u00a0") + "\u00a0", styles.DENSE
        yield number(stat.term.value, stat.signed), _VALUE


def _scores(dossier: Dossier, width: float) -> Flow:
    scores = list(dossier.scores())
    flow: Flow = []
    each = width / min(len(scores) or 1, _SCORES_A_ROW)
    for first in range(0, len(scores), _SCORES_A_ROW):
        cells = [
            paragraph([(score.name, styles.LABEL)], each - 2, "centre")
            + paragraph(
                [(score.value, styles.BOLD), (score.bonus and f" ({score.bonus})", styles.DENSE)],
                each - 2,
                "centre",
            )
            for score in scores[first : first + _SCORES_A_ROW]
        ]
        marks = [Group(n * each, 0, stacked(cell)) for n, cell in enumerate(cells)]
        flow.append(Strip(max(map(height_of, cells)), marks))
    return [*flow, Strip(5, (across(0, 2.5, width, styles.HAIR),))] if flow else []


def _named(name: str, value: str) -> list[Span]:
    return [(f"{name} ", styles.DENSE_BOLD), (value, styles.DENSE)] if value else []


def _figure(term: Term, signed: bool) -> str:
    return f"{render(term.label)}\u00a0{number(term.value, signed)}"


def _details(dossier: Dossier) -> Iterator[list[Span]]:
    side, main = dossier.panels()
    return (_detail(dossier, panel) for panel in (*side, *main))


def _detail(dossier: Dossier, panel: Panel) -> list[Span]:
    match panel:
        case States(title, key):
            stat = dossier.stats[key]
            return _named(render(title), " · ".join(_figure(t, stat.signed) for t in stat.states))
        case Figures(title, prefix) | Layers(title, prefix):
            figures = (_figure(stat.term, stat.signed) for stat in dossier.prefixed(prefix))
            return _named(render(title), " · ".join(figures))
        case Facts(of_rulings=False):
            facts = [(field, name, value) for field, name, value in dossier.facts(panel) if value]
            if all(isinstance(field, fields.Numbers) for field, _, _ in facts):
                return _named(render(panel.title), ", ".join(f"{n}\u00a0{v}" for _, n, v in facts))
            gap = (" · ", styles.DENSE)
            return [span for _, name, value in facts for span in (gap, *_named(name, value))][1:]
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
        (f"{use.kind.lower()} ", styles.DENSE_QUIET),
        (f"{use.does} ", styles.DENSE),
    ]
    flow = prose(use.notes, replace(_PROSE, ink=styles.GREY) if use.does else _PROSE, width, spans)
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
    notes = prose(sheet.NOTES.of(dossier.character), _PROSE, width)
    return [*traits, *([Strip(3)] if traits and notes else []), *notes]
