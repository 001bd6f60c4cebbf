"""The GM's changes to the board and to cover."""

from math import dist

from msgspec.structs import replace

from broquel.core.board.cover import Cover
from broquel.core.board.grid import Grid
from broquel.core.board.walls import Position, nearest_wall
from broquel.core.board.zones import Zones
from broquel.core.errors import BadInput, Refused
from broquel.core.fight import movement
from broquel.core.fight.actions import ChangeWalls, Paint, SetBoard, SetCover, SetDoor
from broquel.core.fight.events import Amend, Event, Painted, Update, WallsChanged
from broquel.core.fight.state import EVERYONE, Combatant, Fight
from broquel.core.game import Resolution
from broquel.core.messages import Message, counted, msg


def _grid(resolution: Resolution) -> Grid:
    if resolution.fight.grid is None:
        raise Refused(msg("This fight has no grid."), forceable=False)
    return resolution.fight.grid


def paint(resolution: Resolution, action: Paint) -> None:
    grid = _grid(resolution)
    for (x, y), _ in action.cells:
        if not grid.contains((x, y)):
            raise BadInput(msg("[{x}, {y}] is off the board", x=x, y=y))
    cells = tuple((point, cell) for point, cell in action.cells if cell != grid.cell(point))
    if not cells:
        return
    if all(replace(cell, fog="") == replace(grid.cell(point), fog="") for point, cell in cells):
        resolution.emit(
            Event("board", msg("The GM changes the fog."), Painted(cells), private=True)
        )
        return
    text = counted("The GM changes {n} cell.", "The GM changes {n} cells.", len(cells))
    if len(cells) == 1 and cells[0][1].door and grid.cell(cells[0][0]).door:
        text = _door_text(cells[0][0], cells[0][1].door == "open")
    resolution.emit(Event("board", text, Painted(cells)))
    solid = {point for point, cell in cells if cell.degree > Cover.HALF}
    for fighter in resolution.fight.present:
        if fighter.body and solid.intersection(fighter.body.cells):
            movement.check_place(resolution, fighter)


def _door_text(at: Position, opens: bool) -> Message:
    x, y = int(at[0]), int(at[1])
    if opens:
        return msg("The door at [{x}, {y}] opens.", x=x, y=y)
    return msg("The door at [{x}, {y}] closes.", x=x, y=y)


def set_door(resolution: Resolution, action: SetDoor) -> None:
    """The door may be a thin wall or a painted cell."""
    grid, state = _grid(resolution), "open" if action.open else "closed"
    door = nearest_wall((wall for wall in grid.walls if wall.door), action.at)
    cells = [
        (dist((x + 0.5, y + 0.5), action.at), (x, y)) for (x, y), c in grid.features() if c.door
    ]
    if cells and (door is None or min(cells)[0] < door.distance(action.at)):
        point = min(cells)[1]
        paint(resolution, Paint(((point, replace(grid.cell(point), door=state)),)))
    elif door is None:
        raise Refused(msg("This board has no door."), forceable=False)
    elif door.door != state:
        change = WallsChanged((door,), (door.toggled(),))
        resolution.emit(Event("board", _door_text(door.middle, action.open), change))


def change_walls(resolution: Resolution, action: ChangeWalls) -> None:
    grid = _grid(resolution)
    if grid.with_walls(action.removed, action.added) == grid:
        return
    if not action.removed:
        text = counted("The GM draws {n} wall.", "The GM draws {n} walls.", len(action.added))
    elif not action.added:
        text = counted("The GM erases {n} wall.", "The GM erases {n} walls.", len(action.removed))
    elif len(action.added) != len(action.removed):
        text = msg("The GM redraws some walls.")
    else:
        text = counted("The GM changes {n} wall.", "The GM changes {n} walls.", len(action.removed))
    resolution.emit(Event("board", text, WallsChanged(action.removed, action.added), private=True))


def set_board(resolution: Resolution, action: SetBoard) -> None:
    new = action.board if isinstance(action.board, Grid) else None
    obstacles = tuple(
        replace(obstacle, before=cells)
        for obstacle in resolution.fight.obstacles
        if (cells := tuple(entry for entry in obstacle.before if new and new.contains(entry[0])))
    )
    change = Amend(board=action.board, obstacles=obstacles)
    resolution.emit(Event("board", msg("The GM changes the board."), change))
    for fighter in resolution.fight.present:
        if isinstance(fighter.at, str) and fighter.at in action.renamed:
            resolution.emit(Event("move", change=Update(fighter.id, at=action.renamed[fighter.at])))
        if fighter.at is not None and not _on_board(resolution.fight, resolution[fighter.id]):
            text = msg("{who} is no longer on the board.", who=fighter.who)
            resolution.emit(Event("move", text, Update(fighter.id, at=None)))


def _on_board(fight: Fight, fighter: Combatant) -> bool:
    if isinstance(fight.board, Zones):
        return fighter.at in fight.board.names
    return bool(fight.grid and fighter.body and all(map(fight.grid.contains, fighter.body.cells)))


def set_cover(resolution: Resolution, action: SetCover) -> None:
    target = resolution[action.target]
    is_for_all = action.against == EVERYONE
    kept = {} if is_for_all else {k: c for k, c in target.cover.items() if k != action.against}
    against = msg("everyone") if is_for_all else resolution[action.against].who
    if action.cover is None:
        text = msg(
            "The GM clears the cover of {who} against {other}.", who=target.who, other=against
        )
    else:
        kept[action.against] = action.cover
        text = msg(
            "The GM gives {who} {cover} against {other}.",
            who=target.who,
            cover=action.cover.label,
            other=against,
        )
    resolution.emit(Event("adjustment", text, Update(target.id, cover=kept)))
