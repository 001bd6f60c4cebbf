"""Titles, sections, tables and boxes to mark: the building blocks of every document."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.messages import tr
from broquel.core.paper import Track
from broquel.pdf import styles
from broquel.pdf.fonts import printable, width_of
from broquel.pdf.marks import (
    Bookmark,
    Box,
    Flow,
    Group,
    Heading,
    Line,
    Mark,
    Path,
    Strip,
    Style,
    height_of,
    horizontal_line,
)
from broquel.pdf.typesetting import Align, Span, baseline_of, label, paragraph, placed_line, wrap

Cell = str | Sequence[Span] | Callable[[float], list[Line]]
"""Plain text, styled text, or a drawing that is given its width."""

WRITING_LINE = 17
"""The room that handwriting needs."""
MAX_BOXES = 150
"""Past this, a box stands for ten points or more."""

_CELL_GAP = 6
_UNBROKEN_LINES = 8
_BOX, _BOX_STEP, _FIVE_GAP = 7.2, 8.8, 3.2


def kept_together(flow: Iterable[Strip]) -> Flow:
    return [replace(strip, keep=True) for strip in flow]


def unbroken(flow: Flow, most: float) -> Flow:
    """One that is no taller than `most` starts a page rather than be cut in two."""
    return kept_together(flow[:-1]) + flow[-1:] if height_of(flow) <= most else flow


def title_block(kicker: str, title: str, subtitle: str, width: float) -> Flow:
    """The top of a document, with its bookmark. With no title, it leaves room to write one."""
    natural = width_of(printable(title), styles.TITLE)
    style = styles.scaled(styles.TITLE, max(0.55, min(1, width / (natural + 1))))
    return [
        Strip(0, (Bookmark(title or subtitle),)),
        *paragraph([(kicker.upper(), styles.KICKER)], width),
        *(paragraph([(title, style)], width) or [Strip(style.leading)]),
        *paragraph([(subtitle, styles.SUBTITLE)], width),
        Strip(14, (horizontal_line(0, 5, width, styles.HEAVY),)),
    ]


def _heading(title: str, aside: str, width: float) -> Flow:
    """`aside` stands at the right, or below where there is no room for it."""
    lines = paragraph([(title.upper(), styles.HEADING)], width)
    rule: list[Mark] = [horizontal_line(0, 0.5, width, styles.RULE)]
    room = width - width_of(printable(title.upper()), styles.HEADING) - _CELL_GAP
    if aside and width_of(printable(aside), styles.SMALL_ITALIC) <= room:
        rule.append(label(aside, styles.SMALL_ITALIC, width - room, -3.2, room, "right"))
        aside = ""
    return kept_together(
        [*lines, Strip(3, rule), *paragraph([(aside, styles.SMALL_ITALIC)], width)]
    )


def heading(title: str, width: float, aside: str = "", level: int = 1) -> Heading:
    bookmark = Strip(0, (Bookmark(title, level),), keep=True)
    again = _heading(tr("{title} (continued)", title=title), "", width)
    return Heading([bookmark, *_heading(title, aside, width)], again)


def section(title: str, body: Flow, width: float, aside: str = "", level: int = 1) -> Flow:
    """`body` under a heading, which is repeated in each further column. Nothing, if it is empty."""
    if not body:
        return []
    head = heading(title, width, aside, level)
    again = tuple(head.again)
    repeating = (replace(strip, repeat=again + strip.repeat) for strip in body)
    return [*head.first, *repeating, Strip(styles.SECTION_GAP)]


class Column(Struct, frozen=True):
    title: str = ""
    share: float = 1
    align: Align = "left"


class Table:
    """Rows are cut into lines, so a cell of any length flows over pages at an even cost."""

    def __init__(
        self,
        columns: Sequence[Column],
        width: float,
        style: Style = styles.BODY,
        padding: float = 2,
    ) -> None:
        self._columns, self._width, self._style, self._padding = columns, width, style, padding
        unit = (width - _CELL_GAP * (len(columns) - 1)) / sum(c.share for c in columns)
        self._widths = [column.share * unit for column in columns]
        self._lefts = [0, *accumulate(w + _CELL_GAP for w in self._widths)]
        titles = self._lines([column.title for column in columns], styles.LABEL)
        edge = [Strip(2, (horizontal_line(0, 1.5, width, styles.HAIR),))] if titles else []
        self._head = tuple(kept_together([*titles, *edge]))
        self._body: Flow = []
        self._last_row = 0
        """Where it starts in the body."""

    def _lines(self, cells: Sequence[Cell], style: Style) -> Flow:
        wrapped = [
            cell(width)
            if callable(cell)
            else wrap([(cell, style)] if isinstance(cell, str) else cell, width)
            for cell, width in zip(cells, self._widths, strict=True)
        ]
        spots = list(zip(wrapped, self._lefts, self._widths, self._columns, strict=False))
        y = baseline_of(style)
        return [
            Strip(
                style.leading,
                [
                    placed_line(ls[n], x, y, w, column.align)
                    for ls, x, w, column in spots
                    if n < len(ls)
                ],
            )
            for n in range(max(map(len, wrapped)))
        ]

    def add(self, *cells: Cell, below: Sequence[Strip] = ()) -> None:
        """A row. `below` runs under its cells, across the whole table."""
        lines = [*self._lines(cells, self._style), *below]
        is_short = len(lines) <= _UNBROKEN_LINES
        rule = horizontal_line(0, self._padding, self._width, styles.HAIR)
        self._last_row = len(self._body) if is_short else 0
        self._body += [
            Strip(self._padding, (), True, self._head),
            *(
                Strip(s.height, s.marks, is_short or n in (0, len(lines) - 1), self._head)
                for n, s in enumerate(lines)
            ),
            Strip(self._padding, (rule,), False, self._head),
        ]

    def add_blank_rows(self, rows: int) -> None:
        """Empty rows, to fill in by hand."""
        for _ in range(rows):
            pieces = zip(self._lefts, self._widths, strict=False)
            rules = [horizontal_line(x, WRITING_LINE, width, styles.HAIR) for x, width in pieces]
            self._body.append(Strip(WRITING_LINE, rules, repeat=self._head))

    @property
    def flow(self) -> Flow:
        """No page gets only the last row."""
        body = list(self._body)
        if self._last_row:
            body[self._last_row - 1] = replace(body[self._last_row - 1], keep=True)
        return [*self._head, *body] if body else []


def writing_lines(height: float, width: float) -> Flow:
    """As many ruled lines as fit in `height`."""
    line = Strip(WRITING_LINE, (horizontal_line(0, WRITING_LINE, width, styles.HAIR),))
    return [line] * max(0, int(height // WRITING_LINE))


def _box(x: float, is_marked: bool) -> list[Mark]:
    top = -6.4
    box = Box(x, top, _BOX, _BOX, styles.PENCIL)
    stroke = Path(((x, top + _BOX), (x + _BOX, top)), styles.OUTLINE)
    return [box, stroke] if is_marked else [box]


def _boxes(count: int, marked: int, width: float, worth: int = 1) -> list[Line]:
    """Boxes in fives, with a note after them if each is worth more than a point."""
    five = 5 * _BOX_STEP + _FIVE_GAP
    note = wrap([(f"×{worth}", styles.LABEL)], width)[0] if worth > 1 else Line((), 0)
    in_line = 5 * max(1, int((width - note.width + _FIVE_GAP) // five))
    lines = []
    for first in range(0, count, in_line):
        lefts = [n * _BOX_STEP + n // 5 * _FIVE_GAP for n in range(min(in_line, count - first))]
        marks = [m for n, x in enumerate(lefts, first) for m in _box(x, n < marked)]
        end = lefts[-1] + _BOX_STEP
        lines.append(Line([*marks, Group(end, 0, note.marks)], end + note.width))
    return lines


def track_boxes(track: Track, most: int = MAX_BOXES) -> Callable[[float], list[Line]]:
    """Boxes that add up to the track. A long one has tens or hundreds, and then the rest."""

    def draw(width: float) -> list[Line]:
        worth = 1
        while track.boxes // worth > most:
            worth *= 10
        lines: list[Line] = []
        boxes, marked = track.boxes, track.marked
        while worth:
            # One large box is broken into smaller ones, so that any amount can be marked.
            count = boxes if worth == 1 else max(0, boxes // worth - 1)
            crossed = min(count, marked // worth)
            lines += _boxes(count, crossed, width, worth)
            boxes, marked, worth = boxes - count * worth, marked - crossed * worth, worth // 10
        return lines

    return draw
