"""The large numbers at the top of a sheet."""

import math
from collections.abc import Sequence

from msgspec import Struct

from broquel.core.phrases import joined
from broquel.pdf import styles
from broquel.pdf.fonts import width_of
from broquel.pdf.marks import Box, Flow, Group, Mark, Path, Pen, Strip, height_of, stacked
from broquel.pdf.pages import column_width
from broquel.pdf.sheet_text import Score
from broquel.pdf.typesetting import paragraph, shrunk_to_fit

_GAP = 7
_MIN_SCORE_COLUMNS = 4
_MAX_SCORES_PER_ROW = 8
_TILES_PER_ROW = 3
_BARE_TILES_PER_ROW = 5
_EMBLEM = 44
_MAX_WORKING_LINES = 7
_NAME = styles.scaled(styles.BOLD, 1.15)
_FRAME = Pen(styles.BLACK, 0.7)


class Tile(Struct, frozen=True):
    name: str
    value: str
    working: Sequence[str]
    """A paragraph each."""
    source: str = ""


def scores(all_scores: Sequence[Score], width: float, has_bonus: bool) -> Flow:
    """Rows of framed attributes. The working of any that is modified follows them."""
    if not all_scores:
        return []
    in_row = math.ceil(len(all_scores) / math.ceil(len(all_scores) / _MAX_SCORES_PER_ROW))
    each = column_width(width, max(in_row, _MIN_SCORE_COLUMNS), _GAP)
    flow: Flow = []
    for first in range(0, len(all_scores), in_row):
        row = all_scores[first : first + in_row]
        heads = [_score_head(score, each) for score in row]
        top = max(map(height_of, heads)) + 4
        marks = [
            Group(n * (each + _GAP), 0, _score(score, head, top, each, has_bonus))
            for n, (score, head) in enumerate(zip(row, heads, strict=True))
        ]
        flow.append(Strip(top + (42 if has_bonus else 30) + _GAP, marks))
    for score in all_scores:
        if score.working:
            flow += paragraph([(f"{score.name} = {score.working}", styles.SMALL)], width)
    return [*flow, Strip(6)]


def _score_head(score: Score, width: float) -> Flow:
    name = paragraph([(score.name, styles.HEADING)], width - 6, "centre")
    return name + paragraph([(score.caption, styles.SMALL)], width - 6, "centre")


def _score(score: Score, head: Flow, top: float, width: float, has_bonus: bool) -> list[Mark]:
    bottom, middle = top + (34 if has_bonus else 30), width / 2
    marks: list[Mark] = [
        Box(0.4, 0, width - 0.8, bottom, _FRAME, 4),
        Group(3, 4, stacked(head)),
        shrunk_to_fit(score.value, styles.NUMBER, middle, top + 13, width - 8),
    ]
    if has_bonus:
        marks += [
            Box(middle - 15, bottom - 7, 30, 14, Pen(styles.BLACK, 0.7, styles.WHITE), 7),
            shrunk_to_fit(score.bonus, styles.BOLD, middle, bottom, 26),
        ]
    return marks


def _shield() -> list[Mark]:
    def outline(inset: float) -> list[tuple[float, float]]:
        half, waist = _EMBLEM / 2 - 1 - inset, _EMBLEM * 0.45
        drop = _EMBLEM + 3 - inset * 1.3 - waist
        curve = [(half * (1 - (n / 12) ** 2.2), waist + drop * n / 12) for n in range(13)]
        right = [(0, inset - 1), (half, inset + 4), *curve]
        return [(_EMBLEM / 2 + x, y) for x, y in right + [(-x, y) for x, y in right[-2:0:-1]]]

    return [Path(outline(0), Pen(styles.ACCENT, 1.3), True), Path(outline(2.6), styles.HAIR, True)]


def _round_emblem() -> list[Mark]:
    return [
        Box(inset, inset, _EMBLEM - 2 * inset, _EMBLEM - 2 * inset, pen, _EMBLEM / 2 - inset)
        for inset, pen in ((0.7, Pen(styles.ACCENT, 1.3)), (3.3, styles.HAIR))
    ]


def headline(tiles: Sequence[Tile], width: float) -> Flow:
    """Each number on an emblem, beside its name and working. The first emblem is a shield."""
    in_row = 2 if len(tiles) == _TILES_PER_ROW + 1 else _TILES_PER_ROW
    if len(tiles) <= _BARE_TILES_PER_ROW and not any(tile.working for tile in tiles):
        in_row = max(len(tiles), _TILES_PER_ROW)
    widest = max(
        (width_of(w, _NAME) for t in tiles for w in f"{t.name}\u00a0".split(" ")), default=0
    )
    if in_row > _TILES_PER_ROW and widest > column_width(width, in_row, 12) - _EMBLEM - _GAP:
        in_row = _TILES_PER_ROW
    each = column_width(width, in_row, 12)
    room = each - _EMBLEM - _GAP
    flow: Flow = []
    overlong: Flow = []
    for first in range(0, len(tiles), in_row):
        marks: list[Mark] = []
        tallest = float(_EMBLEM)
        for n, tile in enumerate(tiles[first : first + in_row]):
            working = [s for text in tile.working for s in paragraph([(text, styles.SMALL)], room)]
            if len(working) > _MAX_WORKING_LINES:
                whole = joined(*tile.working)
                overlong += paragraph(
                    [(f"{tile.name} ", styles.LABEL), (whole, styles.SMALL)], width
                )
                working = []
            words = (
                paragraph(
                    [(f"{tile.name}\u00a0 ", _NAME), (tile.source, styles.SMALL_ITALIC)], room
                )
                + working
            )
            tallest = max(tallest, height_of(words))
            drawn = [
                *(_round_emblem() if first + n else _shield()),
                shrunk_to_fit(
                    tile.value, styles.NUMBER, _EMBLEM / 2, _EMBLEM / 2 - 0.5, _EMBLEM - 12
                ),
                Group(_EMBLEM + _GAP, max(0, (_EMBLEM - height_of(words)) / 2), stacked(words)),
            ]
            marks.append(Group(n * (each + 12), 0, drawn))
        flow.append(Strip(tallest + 10, marks))
    return [*flow, *overlong, Strip(4)]
