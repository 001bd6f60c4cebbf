"""Distance between bodies, and the cells that one faces."""

from typing import Literal

from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.sight import walls_separate

Facing = Literal["N", "E", "S", "W"]

FACINGS: tuple[Facing, ...] = ("N", "E", "S", "W")
"""Clockwise."""

AHEAD: dict[Facing, Point] = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def distance(a: Body, b: Body) -> int:
    """Cells between the nearest cells of the two, a diagonal counting 1. Neighbours are at 1."""
    (ax, ay), (bx, by) = a.at, b.at
    across = bx - ax - a.size + 1 if bx > ax else ax - bx - b.size + 1
    down = by - ay - a.size + 1 if by > ay else ay - by - b.size + 1
    further = across if across > down else down
    return further if further > 0 else 0


def within_reach(grid: Grid, a: Body, b: Body, reach: int = 1) -> bool:
    """Whether `b` is within so many cells of `a`, and not behind a wall. At 1, it is beside it."""
    return distance(a, b) <= reach and not walls_separate(grid, a, b)


def front_cells(body: Body, facing: Facing) -> frozenset[Point]:
    """The cells along its front edge and the two diagonals, whether or not the board has them."""
    x, y = body.at
    beyond = -1 if facing in ("N", "W") else body.size
    along = range(-1, body.size + 1)
    if facing in ("N", "S"):
        return frozenset((x + step, y + beyond) for step in along)
    return frozenset((x + beyond, y + step) for step in along)


def faces(attacker: Body, facing: Facing, target: Body) -> bool:
    """Whether the target has a cell among the attacker's front cells."""
    return any(map(target.fills, front_cells(attacker, facing)))


def facing_towards(attacker: Body, target: Body) -> Facing | None:
    """The most direct facing whose front cells hold the target, if any does."""
    across, down = (
        2 * (target.at[axis] - attacker.at[axis]) + target.size - attacker.size for axis in (0, 1)
    )
    return max(
        (facing for facing in FACINGS if faces(attacker, facing, target)),
        key=lambda facing: AHEAD[facing][0] * across + AHEAD[facing][1] * down,
        default=None,
    )
