"""Where combatants stand, and where they can go."""

from broquel.core import modifiers, sheet
from broquel.core.board import paths
from broquel.core.board.grid import Body, Point
from broquel.core.board.zones import Zones
from broquel.core.errors import BadInput, Refused
from broquel.core.explained import Source, Term
from broquel.core.fight.state import Combatant, Fight, Place
from broquel.core.game import Resolution
from broquel.core.messages import Message, msg
from broquel.core.names import suggesting

FACING_LABELS = {"N": msg("north"), "E": msg("east"), "S": msg("south"), "W": msg("west")}


def speed(fighter: Combatant) -> Term:
    found: Term | None = fighter.derived.get("speed")
    if found is None:
        base = Term(sheet.SPEED.label, sheet.SPEED.of(fighter.sheet), Source.GM, fighter.id)
        found = fighter.derived["speed"] = fighter.modified(base, modifiers.SPEED.key)
    return found


def left_to_move(fighter: Combatant) -> int:
    return max(0, speed(fighter).value - fighter.moved)


def other_bodies(fight: Fight, fighter: Combatant) -> list[Body]:
    """Those that are in its way."""
    key = modifiers.SHARES_SPACE.key
    if fighter.modifying(key):
        return []
    others = (c for c in fight.combatants.values() if c.id != fighter.id and not c.gone)
    return [c.body for c in others if c.body and not c.modifying(key)]


def place_problem(fight: Fight, fighter: Combatant) -> Message | None:
    """Why it cannot stand where it is."""
    if fighter.at is None:
        return None
    if isinstance(fight.board, Zones):
        if fighter.at in fight.board.names:
            return None
        unknown = msg("there is no zone called “{name}”", name=str(fighter.at))
        return suggesting(unknown, str(fighter.at), fight.board.names)
    if fight.grid is None:
        return msg("a place is given, but there is no board")
    if fighter.body is None:
        return msg("a place on a grid is a cell such as [2, 0], not “{name}”", name=str(fighter.at))
    return paths.obstruction(fight.grid, fighter.body, other_bodies(fight, fighter))


def check_place(resolution: Resolution, fighter: Combatant) -> None:
    """A wall or another creature can be overruled; the board's edge cannot."""
    grid, problem = resolution.fight.grid, place_problem(resolution.fight, fighter)
    if problem is None:
        return
    if resolution.fight.board and not (grid and fighter.body):
        raise BadInput(problem)
    reason = msg("{who} cannot stand there: {why}", who=fighter.who, why=problem)
    if not (grid and fighter.body and all(map(grid.contains, fighter.body.cells))):
        raise Refused(reason, forceable=False)
    resolution.forbid(reason)


def room_near(fight: Fight, fighter: Combatant) -> Place | None:
    """Its place, or on a grid the nearest free one."""
    if not (fight.grid and fighter.body):
        return fighter.at
    others = other_bodies(fight, fighter)
    return paths.free_spot(fight.grid, fighter.body.size, others, fighter.body.at)


def route(fight: Fight, fighter: Combatant, to: Point) -> paths.Route | None:
    if not (fight.grid and fighter.body):
        return None
    others = other_bodies(fight, fighter)
    return paths.route(fight.grid, fighter.body, to, others, passable(fight, fighter))


def passable(fight: Fight, fighter: Combatant) -> set[str]:
    """The ids of those that it can walk through, though not stop on."""
    if not sheet.THROUGH_ALLIES.of(fight.rulings):
        return set()
    size = sheet.SIZE.of(fighter.sheet)
    return {
        other.id
        for other in fight.combatants.values()
        if other.team == fighter.team or other.out or abs(sheet.SIZE.of(other.sheet) - size) >= 2
    }


def can_step(fight: Fight, fighter: Combatant, to: Point) -> bool:
    """Whether one step takes it to a cell next to its own."""
    if place_problem(fight, fighter.updated({"at": to})):
        return False
    found = route(fight, fighter, to)
    return found is not None and len(found.cells) == 2
