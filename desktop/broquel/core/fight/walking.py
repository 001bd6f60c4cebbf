"""The move action: along a route, past the enemies whose reach it leaves."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from broquel.core import modifiers, moments
from broquel.core.board import paths, reach
from broquel.core.board.grid import Point
from broquel.core.board.reach import Facing
from broquel.core.fight import abilities, conditions, triggers
from broquel.core.fight.actions import Move
from broquel.core.fight.events import Event, Update
from broquel.core.fight.movement import (
    FACING_LABELS,
    check_place,
    other_bodies,
    place_problem,
    route,
    speed,
)
from broquel.core.fight.state import Combatant, Place
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.lengths import length
from broquel.core.messages import msg


def move(resolution: Resolution, action: Move) -> None:
    fighter = resolution[action.who]
    to = None if action.to == fighter.at else action.to
    # Before the start, and for one who is not yet on the board, the GM is only placing a token.
    if resolution.fight.round and fighter.at is not None and (to is not None or action.facing):
        resolution.forbid(*conditions.incapacities(fighter))
    if to is not None:
        _go(resolution, fighter, to, action.route)
        if resolution.fight.combatants[fighter.id].at != to:  # It was stopped on the way.
            return
    if action.facing is not None:
        resolution.emit(facing_event(fighter, action.facing))
    if action.elevation is not None:
        text = msg("{who} is at elevation {n}.", who=fighter.who, n=action.elevation)
        resolution.emit(Event("move", text, Update(fighter.id, elevation=action.elevation)))


def facing_event(fighter: Combatant, facing: Facing) -> Event:
    text = msg("{who} faces {side}.", who=fighter.who, side=FACING_LABELS[facing])
    return Event("move", text, Update(fighter.id, facing=facing))


def arrival(fighter: Combatant, to: Point, moved: int, cells: tuple[Point, ...]) -> Event:
    text = msg("{who} moves to [{x}, {y}].", who=fighter.who, x=to[0], y=to[1])
    change = Update(fighter.id, at=to, moved=moved, ran_from=run_start(fighter, cells))
    return Event("move", text, change, route=cells)


def run_start(fighter: Combatant, cells: Sequence[Point]) -> Point | None:
    """Where the straight run begins that ends with these cells: each step leads further from it."""
    start = fighter.ran_from if fighter.moved else None
    for here, there in pairwise(cells):
        if start is None or _apart(start, there) <= _apart(start, here):
            start = here
    return start if cells else None


def _apart(a: Point, b: Point) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def _go(resolution: Resolution, fighter: Combatant, to: Place, way: tuple[Point, ...]) -> None:
    fight, who = resolution.fight, fighter.who
    arrived = fighter.updated({"at": to})
    check_place(resolution, arrived)
    is_walking = fighter.at is not None and fight.round > 0
    if fighter.at is None:
        resolution.forbid(*resolution.game.join_objections(fight, arrived))
    else:
        resolution.forbid(*resolution.game.move_objections(fight, fighter))
    if isinstance(to, str):
        resolution.emit(
            Event("move", msg("{who} goes to {zone}.", who=who, zone=to), Update(who.id, at=to))
        )
        return
    found = None
    if is_walking and way[-1:] == (to,) and fight.grid and fighter.body:
        found = paths.along(fight.grid, fighter.body, way, other_bodies(fight, fighter))
    if is_walking and found is None:
        found = _route_to(resolution, arrived, to)
    if found and not _pass_enemies(resolution, fighter.id, found):
        return
    if found and resolution[fighter.id].at != fighter.at:
        found = route(resolution.fight, resolution[fighter.id], to)
    _arrive(resolution, fighter.id, to, found)


def _arrive(resolution: Resolution, id: str, to: Point, walked: paths.Route | None) -> None:
    fighter = resolution[id]
    who, moved = fighter.who, fighter.moved + (walked.cost if walked else 0)
    resolution.emit(arrival(fighter, to, moved, walked.cells if walked else ()))
    if moved > (limit := speed(fighter).value):
        rulings = resolution.fight.rulings
        far, most = length(rulings, moved), length(rulings, limit)
        text = msg(
            "{who} has moved {length}, with a speed of {speed}.", who=who, length=far, speed=most
        )
        resolution.emit(Event("warning", text, private=not fighter.is_player))


def _route_to(resolution: Resolution, arrived: Combatant, to: Point) -> paths.Route | None:
    fighter = resolution[arrived.id]
    found = route(resolution.fight, fighter, to)
    if found is None and place_problem(resolution.fight, arrived) is None:
        resolution.forbid(
            msg("No path leads {who} to [{x}, {y}].", who=fighter.who, x=to[0], y=to[1])
        )
    return found


def _pass_enemies(resolution: Resolution, id: str, walked: paths.Route) -> bool:
    """Stop at the last cell within each reach that it leaves. Says whether it can still go on."""
    mover, game, grid = resolution[id], resolution.game, resolution.fight.grid
    if grid is None or mover.body is None or mover.modifying(modifiers.MOVES_FREELY.key):
        return True
    watchers = [
        (enemy.id, enemy.body, _reach_of(enemy, waiting))
        for enemy in resolution.fight.combatants.values()
        if enemy.standing and enemy.team != mover.team and enemy.body
        if (waiting := triggers.waiting_for(game, enemy, moments.LEAVES_REACH))
        if reach.distance(enemy.body, mover.body) <= len(walked.cells) + enemy.reach
    ]
    for here, there in pairwise(replace(mover.body, at=cell) for cell in walked.cells):
        for enemy, body, limit in watchers:
            if not reach.within_reach(grid, body, here, limit):
                continue
            is_leaving = not reach.within_reach(grid, body, there, limit)
            if is_leaving and _is_answered(resolution, id, here.at, enemy):
                now = resolution.fight.combatants[id]
                if not now.can_act or speed(now).value <= 0:
                    return False
    return True


def _is_answered(resolution: Resolution, id: str, at: Point, enemy: str) -> bool:
    """The move is cut in two at `at` only if the enemy does something there."""
    fight, logged = resolution.fight, len(resolution.events)
    if resolution[id].at != at:
        _arrive(resolution, id, at, route(fight, resolution[id], at))
    stopped = len(resolution.events)
    if abilities.respond(resolution, Occasion(moments.LEAVES_REACH, enemy, enemy, id)):
        return True
    resolution.take_back(fight, logged, stopped)
    return False


def _reach_of(enemy: Combatant, waiting: Sequence[Profile]) -> int:
    """That of the longest weapon that its triggers use, and at least one cell."""
    weapons = filter(None, (triggers.used_by(enemy, trigger) for trigger in waiting))
    return max([1, *(weapon.values.get("reach", 1) for weapon in weapons)])
