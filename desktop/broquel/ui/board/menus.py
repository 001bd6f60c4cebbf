"""The menus of a token, a cell, a zone and a whole board."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QMenu

from broquel.app.table.obstacle_attacks import attacks_on, nearest_cells
from broquel.app.table.placing import unplaced
from broquel.core import encounter
from broquel.core.board.cover import Cover
from broquel.core.board.grid import MAX_SIDE, Grid, Point
from broquel.core.board.reach import FACINGS
from broquel.core.board.wall_kinds import WALL_KINDS, kind_of
from broquel.core.board.walls import Wall
from broquel.core.fight.actions import (
    Action,
    Adjust,
    ChangeWalls,
    DamageObstacle,
    EndObstacle,
    Move,
    SetBoard,
    SetCover,
)
from broquel.core.fight.movement import FACING_LABELS
from broquel.core.fight.obstacle_cells import obstacle_at
from broquel.core.fight.state import EVERYONE, Combatant, Obstacle, Place
from broquel.core.messages import counted, tr
from broquel.core.phrases import capital
from broquel.ui.board import on_demand
from broquel.ui.board.grid_surface import GridSurface
from broquel.ui.board.view import BoardView
from broquel.ui.board.zone_gestures import toggled
from broquel.ui.board.zone_surface import ZoneSurface
from broquel.ui.editors.pictures import choose_picture
from broquel.ui.kit.buttons import action, popup_menu, submenu
from broquel.ui.kit.inputs import NumberBox
from broquel.ui.kit.prompts import ask_numbers

BOARD_PICTURE_SIDE = 4096
"""In pixels: the longer side of a board's picture as it is kept."""


def _acting(view: BoardView, done: Action) -> Callable[[], None]:
    return partial(view.act, [done])


def _token_entries(menu: QMenu, view: BoardView, fighter: Combatant) -> None:
    action(menu, fighter.name).setEnabled(False)
    secrecy = Adjust(fighter.id, secret=not fighter.secret)
    action(menu, tr("Secret from the players"), _acting(view, secrecy), checked=fighter.secret)


def _placing_entries(menu: QMenu, view: BoardView, place: Place) -> None:
    if waiting := unplaced(view.fight):
        inner = submenu(menu, tr("Place here"))
        for fighter in waiting:
            action(inner, fighter.name, _acting(view, Move(fighter.id, place)))


def _removal_entry(menu: QMenu, view: BoardView) -> None:
    action(menu, tr("Remove the board"), _acting(view, SetBoard(None)), icon="delete")


def fill_grid_menu(
    menu: QMenu, view: GridSurface, at: QPointF | None, fighter: Combatant | None
) -> None:
    grid, cell = view.fight.grid, None if at is None else view.cell_at(at)
    if grid is None:
        return
    if fighter:
        _token_entries(menu, view, fighter)
        _grid_token_entries(menu, view, fighter)
        _nearby_door_entries(menu, view, grid, fighter)
        for point in nearest_cells(view.fight, fighter):
            _attack_entries(menu, view, fighter, point)
    elif at is not None and (wall := view.wall_at(at)):
        _wall_entries(menu, view, wall)
    elif cell and grid.contains(cell):
        _placing_entries(menu, view, cell)
        _obstacle_entries(menu, view, cell)
        if grid.cell(cell).door:
            words = tr("Open the door") if grid.cell(cell).blocks else tr("Close the door")
            action(menu, words, partial(view.toggle_door, cell), icon="door")
    if not (fighter and cell):
        menu.addSeparator()
        fog = _acting(view, SetBoard(replace(grid, fog=not grid.has_fog)))
        action(menu, tr("Fog on the players' window"), fog, checked=grid.has_fog)
        action(menu, tr("Load a map…"), partial(load_map, view), icon="map")
        action(menu, tr("Resize the board…"), partial(_ask_size, view, grid), icon="grid")
        action(menu, tr("Picture under the grid…"), partial(_ask_picture, view), icon="picture")
        if grid.picture:
            action(menu, tr("Remove the picture"), partial(_set_picture, view, ""))
        _removal_entry(menu, view)


def load_map(view: BoardView, path: Path | None = None) -> None:
    """Replace the board with a battle map. With no path, it asks for one."""
    workspace = view.tokens.workspace
    on_demand.map_dialog.load_map(view, workspace, lambda grid: view.act([SetBoard(grid)]), path)


def offer_attacks_on(view: BoardView, cell: Point, at: QPointF) -> bool:
    """Open the menu of what has hit points at a cell. Says whether anything there has."""
    if obstacle_at(view.fight, cell, with_hp=True) is None:
        return False
    _obstacle_entries(popup_menu(view, view.mapToGlobal(at).toPoint()), view, cell)
    return True


def _obstacle_entries(menu: QMenu, view: BoardView, cell: Point) -> None:
    if solid := obstacle_at(view.fight, cell, with_hp=True):
        if attacker := view.fighter(view.plan.who or view.fight.turn):
            _attack_entries(menu, view, attacker, cell)
        ask = partial(_ask_damage, view, solid, cell)
        action(menu, tr("Damage {what}…", what=solid.name), ask, icon="damage")
    if obstacle := obstacle_at(view.fight, cell):
        ending = _acting(view, EndObstacle(cell))
        action(menu, tr("Remove {what}", what=obstacle.name), ending, icon="delete")


def _attack_entries(menu: QMenu, view: BoardView, attacker: Combatant, cell: Point) -> None:
    obstacle = obstacle_at(view.fight, cell, with_hp=True)
    offers = attacks_on(view.game, attacker, cell, view.plan.advantage)
    if obstacle and offers:
        inner = submenu(menu, tr("{who} attacks {what} with", who=attacker.who, what=obstacle.name))
        for name, attacks in offers:
            action(inner, name, partial(view.act, attacks))


def _ask_damage(view: BoardView, obstacle: Obstacle, cell: Point) -> None:
    ask_numbers(
        view,
        obstacle.name,
        counted("It has {n} hit point left.", "It has {n} hit points left.", obstacle.hp or 0),
        [NumberBox(tr("Damage"), 0, 0, 9999)],
        lambda amount: view.act([DamageObstacle(cell, amount)]),
    )


def _wall_entries(menu: QMenu, view: GridSurface, wall: Wall) -> None:
    if wall.door:
        words = tr("Open the door") if wall.degree else tr("Close the door")
        action(menu, words, partial(view.toggle_thin_door, wall), icon="door")
    inner = submenu(menu, tr("Change to"))
    for kind in WALL_KINDS:
        change = _acting(view, ChangeWalls((wall,), (kind.between(wall.start, wall.end),)))
        action(inner, kind.label, change, checked=kind == kind_of(wall))
    action(menu, tr("Erase the wall"), _acting(view, ChangeWalls((wall,))), icon="eraser")


def _nearby_door_entries(menu: QMenu, view: GridSurface, grid: Grid, fighter: Combatant) -> None:
    cells = fighter.body.cells if fighter.body and grid.walls else ()
    for door in (wall for wall in grid.wall_index.touching(cells) if wall.door):
        x, y = map(int, door.middle)
        words = (
            tr("Open the door at [{x}, {y}]", x=x, y=y)
            if door.degree
            else tr("Close the door at [{x}, {y}]", x=x, y=y)
        )
        action(menu, words, partial(view.toggle_thin_door, door), icon="door")


def _grid_token_entries(menu: QMenu, view: BoardView, fighter: Combatant) -> None:
    if view.game.has_facing:
        inner = submenu(menu, tr("Facing"))
        for facing in FACINGS:
            turn = _acting(view, Move(fighter.id, facing=facing))
            action(inner, capital(FACING_LABELS[facing]), turn, checked=facing == fighter.facing)
    action(menu, tr("Elevation…"), partial(_ask_elevation, view, fighter))
    if view.preparing:
        return
    actor = view.board_odds.actor
    if actor and actor.id != fighter.id:
        inner = submenu(menu, tr("Cover against {who}", who=actor.who))
        _cover_entries(inner, view, fighter, actor.id)
    _cover_entries(submenu(menu, tr("Cover against everyone")), view, fighter, EVERYONE)
    giving = Adjust(fighter.id, gives_cover=not fighter.gives_cover)
    action(menu, tr("Gives no cover"), _acting(view, giving), checked=not fighter.gives_cover)


def _cover_entries(menu: QMenu, view: BoardView, fighter: Combatant, against: str) -> None:
    for cover in (None, *Cover):
        words = tr("As the board says") if cover is None else capital(cover.label)
        setting = _acting(view, SetCover(fighter.id, cover, against))
        action(menu, words, setting, checked=fighter.cover.get(against) == cover)


def _ask_elevation(view: BoardView, fighter: Combatant) -> None:
    field = encounter.ELEVATION
    ask_numbers(
        view,
        tr("The elevation of {who}", who=fighter.who),
        tr("Above the ground that it stands on. One who is higher sees over low cover."),
        [NumberBox(field.label, fighter.elevation, field.lowest, field.highest)],
        lambda height: view.act([Move(fighter.id, elevation=height)]),
    )


def _ask_size(view: BoardView, grid: Grid) -> None:
    ask_numbers(
        view,
        tr("Resize the board"),
        tr(
            "It grows or shrinks at the right and at the bottom, up to {n} cells a side.",
            n=MAX_SIDE,
        ),
        [
            NumberBox(tr("Columns"), grid.width, 1, MAX_SIDE),
            NumberBox(tr("Rows"), grid.height, 1, MAX_SIDE),
        ],
        lambda width, height: view.act([SetBoard(grid.resized(width, height))]),
    )


def _ask_picture(view: BoardView) -> None:
    title, keep = tr("Picture under the grid"), partial(_set_picture, view)
    choose_picture(view, view.tokens.workspace, title, BOARD_PICTURE_SIDE, keep)


def _set_picture(view: BoardView, id: str) -> None:
    if grid := view.fight.grid:
        view.act([SetBoard(replace(grid, picture=id))])


def fill_zones_menu(
    menu: QMenu, view: ZoneSurface, at: QPointF | None, fighter: Combatant | None
) -> None:
    zone = None if at is None else view.zone_at(at)
    if fighter:
        _token_entries(menu, view, fighter)
        inner = submenu(menu, tr("Move to"))
        for name in view.zones.names:
            action(inner, name, _acting(view, Move(fighter.id, name)), checked=name == fighter.at)
    elif zone:
        _zone_entries(menu, view, zone)
    if zone is None:
        menu.addSeparator()
        action(menu, view.game.zone_words.add_entry, partial(view.add_zone, at), icon="add")
        if at is None and view.zones.names:
            inner = submenu(menu, view.game.zone_words.title)
            for name in view.zones.names:
                each = submenu(inner, name)
                each.aboutToShow.connect(partial(_zone_entries, each, view, name))
        _removal_entry(menu, view)


def _zone_entries(menu: QMenu, view: ZoneSurface, zone: str) -> None:
    menu.clear()
    action(menu, tr("Rename…"), partial(view.rename_zone, zone), icon="edit")
    if others := [name for name in view.zones.names if name != zone]:
        inner = submenu(menu, view.game.zone_words.linked_to)
        for other in others:
            toggle = partial(view.edit, partial(toggled, a=zone, b=other))
            action(inner, other, toggle, checked=other in view.zones.neighbours(zone))
    _placing_entries(menu, view, zone)
    action(
        menu,
        view.game.zone_words.remove,
        lambda: view.edit(lambda z: z.remove(zone)),
        icon="delete",
    )
