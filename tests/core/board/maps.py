"""Boards drawn as text, in the notation of cases/cover.tsv."""

from broquel.core.board.files import read_board
from broquel.core.board.grid import Body

CREATURES = "AOTc"


def points(drawing, letters):
    rows = drawing.split("/")
    return [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in letters]


def grid_of(drawing):
    rows = drawing.translate(dict.fromkeys(map(ord, CREATURES), ".")).split("/")
    return read_board({"rows": rows})


def body_of(drawing, letter, elevation=0):
    cells = points(drawing, letter)
    return Body(letter, cells[0], round(len(cells) ** 0.5), elevation)


def bystanders(drawing):
    return [Body(f"c{point}", point) for point in points(drawing, "c")]
