"""Places to offer for someone who is to appear on the grid."""

from collections.abc import Iterator
from math import dist

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board import paths, reach
from broquel.core.board.grid import Body, Point
from broquel.core.fight.movement import other_bodies
from broquel.core.fight.state import Combatant, Fight

_FURTHEST = 24
"""In cells. No more of a longer range is searched."""


def _free_around(fight: Fight, mover: Combatant, body: Body, radius: int) -> Iterator[Body]:
    grid, size = fight.grid, sheet.SIZE.of(mover.sheet)
    others = other_bodies(fight, mover)
    (left, top), last = body.at, body.size + radius
    for x in range(left - radius - size + 1, left + last):
        for y in range(top - radius - size + 1, top + last):
            spot = replace(body, id=mover.id, at=(x, y), size=size)
            if grid and grid.contains(spot.at) and not paths.obstruction(grid, spot, others):
                yield spot


def place_beside(fight: Fight, mover: Combatant, other: Combatant, user: Combatant) -> Point | None:
    """The free place next to `other` that is nearest to `user`."""
    grid, body, near = fight.grid, other.body, user.body
    if not (grid and body and near):
        return None
    spots = _free_around(fight, mover, body, 1)
    beside = (spot.at for spot in spots if reach.within_reach(grid, spot, body))
    return min(beside, key=lambda place: dist(place, near.at), default=None)


def places_away(fight: Fight, mover: Combatant, limit: int | None) -> list[Point]:
    """Free places within `limit` that are further from its nearest enemy, the furthest first."""
    enemies = [enemy.body for enemy in fight.enemies(mover) if enemy.body]
    if not (enemies and mover.body):
        return []

    def safety(spot: Body) -> tuple[int, float]:
        return min((reach.distance(spot, enemy), dist(spot.at, enemy.at)) for enemy in enemies)

    now, radius = safety(mover.body)[0], min(limit or _FURTHEST, _FURTHEST)
    ranked = [(safety(spot), spot.at) for spot in _free_around(fight, mover, mover.body, radius)]
    return [place for (cells, _), place in sorted(ranked, reverse=True) if cells > now]
