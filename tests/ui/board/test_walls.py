"""Thin walls, fog and battle maps, with real clicks and keys."""

from itertools import combinations, pairwise, product
from math import dist

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, QSize, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QToolButton

from broquel.core.board.cover import Cover
from broquel.core.board.files import read_board
from broquel.core.board.walls import Wall
from broquel.core.fight.actions import AddCondition, Cast, Damage, DamageObstacle, Join, SetBoard
from broquel.core.fight.marked_areas import marked_areas
from broquel.core.rolling import RandomDice
from broquel.ui.board.map_previews import MapPreview
from broquel.ui.board.overlays import paint_area_names
from broquel.ui.board.panel import BoardPanel
from broquel.ui.combat.player_window import PlayerWindow
from broquel.ui.kit.colours import colours
from broquel.ui.kit.inputs import NumberBox
from broquel.ui.main.window import MainWindow
from tests.exchange.map_files import picture, two_rooms
from tests.ui import driving as ui
from tests.ui.board.tables import ARCHER, GUARD, OPEN, Pointer, Table, campaign
from tests.ui.combat.fights import OpenFight

pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")

PARTED = {
    **OPEN,
    "walls": [
        {"from": [4, 0], "to": [4, 2]},
        {"from": [4, 2], "to": [4, 3], "door": "closed"},
        {"from": [4, 3], "to": [4, 7]},
    ],
}


def on(view, x, y):
    ui.settle()
    return view.to_widget(x, y).toPoint()


def stroke(table, *positions):
    ui.drag(table.view, *(on(table.view, *position) for position in positions))


def drop(widget, path):
    data, copy = QMimeData(), Qt.DropAction.CopyAction
    data.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(widget, QDragEnterEvent(QPoint(9, 9), copy, data, ui.LEFT, ui.PLAIN))
    QApplication.sendEvent(widget, QDropEvent(QPointF(9, 9), copy, data, ui.LEFT, ui.PLAIN))
    ui.settle()
    ui.wait_for_jobs()


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path, "d20", OPEN, (ARCHER, (1, 2)), (GUARD, (6, 2)))
    ui.click(table.panel, "Thin walls and doors")
    return table


def test_a_room_is_one_drag_and_a_door_makes_its_own_doorway(table):
    ui.click(table.panel, "Draw a room")
    stroke(table, (5.1, 0.9), (7.9, 4.2))
    assert len(table.board.walls) == 4
    table.choose_weapon("Aiko", "bow")
    assert table.view.board_odds.mark(table.who("Guard").id).cover == Cover.TOTAL
    ui.click(table.panel, "Thin walls and doors")
    ui.choose(ui.find(table.panel, "Kind of wall", QComboBox), "Door")
    ui.click(table.view, at=on(table.view, 5.05, 2.5))
    assert table.board.walls[3:] == (
        Wall((5, 4), (5, 3)),
        Wall((5, 2), (5, 1)),
        Wall((5, 2), (5, 3), door="closed"),
    )
    ui.press("Esc")
    ui.click(table.view, at=on(table.view, 5, 2.5))
    assert table.view.board_odds.mark(table.who("Guard").id).cover == Cover.NONE
    assert table.status == "Door: no cover, a click closes it."
    table.live.undo()
    assert table.board.walls[-1].door == "closed"


def test_walls_snap_to_halves_to_ends_and_to_other_walls(table):
    stroke(table, (2.1, 0.1), (4.55, 4.95))
    stroke(table, (4.6, 4.9), (8, 6))
    stroke(table, (0, 4), (3.1, 2.2))
    first, second, third = table.board.walls
    assert (first, second) == (Wall((2, 0), (4.5, 5)), Wall((4.5, 5), (8, 6)))
    assert first.distance(third.end) < 1e-9


def test_moving_a_wall_keeps_its_joints_and_the_eraser_takes_what_it_crosses(table):
    stroke(table, (3, 1), (3, 5))
    stroke(table, (3, 5), (8, 5))
    ui.click(table.panel, "Move walls")
    stroke(table, (3, 3), (4, 3))
    assert table.board.walls == (Wall((4, 1), (4, 5)), Wall((4, 5), (8, 5)))
    stroke(table, (4, 5), (4, 6))
    assert table.board.walls == (Wall((4, 1), (4, 6)), Wall((4, 6), (8, 5)))
    ui.click(table.panel, "Erase walls")
    stroke(table, (3, 3), (5, 3))
    assert table.board.walls == (Wall((4, 6), (8, 5)),)


def test_a_wall_is_drawn_by_keys_and_changed_by_its_menu(table):
    ui.press("Right", "Return", "Down", "Down", "Return")
    (wall,) = table.board.walls
    assert (wall.end[0] - wall.start[0], wall.end[1] - wall.start[1]) == (0, 2)
    at = on(table.view, wall.start[0], wall.start[1] + 1.5)
    QApplication.sendEvent(
        table.view,
        QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, table.view.mapToGlobal(at)),
    )
    ui.choose_menu(ui.top_popup(), "Change to", "Window")
    assert table.board.walls == (Wall(wall.start, wall.end, Cover.NONE, window=True),)


def test_a_pan_draws_what_a_fresh_view_would(tmp_path):
    view = Table(tmp_path, "d20", PARTED, (ARCHER, (1, 2))).view
    view.zoom_by(2)
    view.grab()
    for across, down in ((37, -23), (20, 10), (-150, 60)):
        view.pan_by(QPointF(across, down))
        panned = view.grab().toImage()
    size = view.size()
    for width in (size.width() + 1, size.width()):
        view.resize(width, size.height())
        fresh = view.grab().toImage()
    assert fresh == panned


class Evening:
    """A fight's window, with the players' beside it."""

    def __init__(self, folder):
        self.open = OpenFight(
            folder, "d20", (ARCHER, {"at": [1, 2]}), (GUARD, {"at": [6, 2]}), board=PARTED
        )
        self.gm = Pointer(self.open.dialog.findChild(BoardPanel))
        ui.press("F8")
        self.players = self.open.dialog.findChild(PlayerWindow)
        self.view = self.players.findChild(BoardPanel).view

    def light(self, x, y):
        at = on(self.view, x, y)
        level = self.view.grab().toImage().pixelColor(at).lightness()
        return "clear" if level > 200 else "dim" if level > 40 else "dark"

    @property
    def names(self):
        return [fighter.name for fighter in self.view.fight.present]


def test_the_players_window_follows_a_door_and_its_undo(tmp_path):
    evening = Evening(tmp_path)
    assert (evening.light(2.5, 5.5), evening.light(8.5, 2.5)) == ("clear", "dark")
    assert not any("Guard" in text for text in ui.texts(evening.players))
    ui.click(evening.gm.view, at=on(evening.gm.view, 4, 2.5))
    assert (evening.light(8.5, 2.5), evening.light(4.5, 6.5)) == ("clear", "dark")
    assert evening.names == ["Aiko", "Guard"]
    ui.click(evening.gm.view, at=on(evening.gm.view, 4, 2.5))
    assert (evening.light(8.5, 2.5), evening.names) == ("dim", ["Aiko"])
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert evening.light(8.5, 2.5) == "dark"


def test_the_fog_brush_reveals_and_hides(tmp_path):
    evening = Evening(tmp_path)
    ui.click(evening.gm.panel, "Fog")
    evening.gm.drag((6, 2), (8, 2))
    assert (evening.light(8.5, 2.5), evening.names) == ("clear", ["Aiko", "Guard"])
    ui.choose(ui.find(evening.gm.panel, "Fog to paint", QComboBox), "Conceal")
    evening.gm.click((2, 5))
    assert evening.light(2.5, 5.5) == "dark"
    ui.choose(ui.find(evening.gm.panel, "Fog to paint", QComboBox), "As the party sees")
    evening.gm.click((2, 5))
    assert evening.light(2.5, 5.5) == "clear"


def test_a_fallen_foe_leaves_the_players_order(tmp_path):
    evening = Evening(tmp_path)
    ui.click(evening.gm.view, at=on(evening.gm.view, 4, 2.5))
    order = ui.find(evening.players, "Order of turns")
    assert [entry.title for entry in order.entries] == ["Aiko", "Guard"]
    evening.open.live.do([Damage(evening.open["Guard"].id, 99)], RandomDice(1))
    ui.settle()
    assert [entry.title for entry in order.entries] == ["Aiko"]


def test_true_scale_holds_through_a_zoom_and_a_resize(tmp_path):
    evening = Evening(tmp_path)
    ui.click(ui.find(evening.players, "True scale", QToolButton))
    ui.fill(ui.find(ui.top_dialog(), "Screen width, in mm", NumberBox), "400")
    ui.click(ui.top_dialog(), "25 mm")
    ui.click(ui.top_dialog(), "OK")
    evening.view.zoom_by(2)
    evening.players.resize(700, 500)
    ui.settle()
    assert evening.view.scale == pytest.approx(evening.players.screen().geometry().width() / 16)
    assert not ui.find_all(evening.players, "Log")
    ui.click(ui.find(evening.players, "True scale", QToolButton))
    assert evening.view.fixed_scale is None


def test_a_token_shows_its_portrait_to_the_players(tmp_path):
    table = Table(tmp_path, "d20", OPEN, (ARCHER, (1, 2)), for_players=True)
    id = table.store.workspace.keep_picture(picture(40, 40))
    table.live.do([Join({**GUARD, "portrait": id}, at=(6, 2))], RandomDice(1))
    at = on(table.view, 6.5, 2.4)
    assert table.view.grab().toImage().pixelColor(at).getRgb()[:3] == (200, 180, 140)


@pytest.fixture
def window(tmp_path):
    store = campaign(tmp_path, "d20", ARCHER)
    window = ui.show(MainWindow(store.workspace))
    yield window
    window.close()


def boards(window):
    return {e["name"]: read_board(e["board"]) for e in window.store.everything("encounters")}


def test_a_dropped_map_becomes_an_encounter_as_the_preview_says(window, tmp_path):
    drop(window, two_rooms(tmp_path))
    dialog = ui.top_dialog()
    ui.choose(ui.find(dialog, "Objects give", QComboBox), "Half cover")
    preview = dialog.findChild(MapPreview)
    ui.click(preview, at=on(preview, 4, 4.5))
    assert ui.find(dialog, "Portal 2, open", QCheckBox).isChecked()
    ui.click(dialog, "Import")
    object, door, glass = boards(window)["Keep"].walls[4:]
    assert (object.degree, door.door, glass.window) == (Cover.HALF, "closed", True)
    ui.click(window, "Add the party")
    assert Pointer(window.findChild(BoardPanel)).who("Aiko").at is not None
    drop(window, two_rooms(tmp_path))
    ui.click(ui.top_dialog(), "Import")
    assert sorted(boards(window)) == ["Keep", "Keep 2"]


def test_a_plain_picture_gets_its_grid_from_two_clicks(window, tmp_path):
    (tmp_path / "Cave.png").write_bytes(picture(600, 400))
    drop(window, tmp_path / "Cave.png")
    dialog = ui.top_dialog()
    ui.click(dialog, "Import")
    assert any("give the columns and rows" in text for text in ui.texts(dialog))
    preview = dialog.findChild(MapPreview)
    for crossing in ((100, 100), (150, 150)):
        ui.click(preview, at=on(preview, *crossing))
    ui.click(dialog, "Import")
    assert (boards(window)["Cave"].width, boards(window)["Cave"].height) == (12, 8)


def test_a_broken_map_gets_a_message_and_changes_nothing(window, tmp_path):
    drop(window, two_rooms(tmp_path, image="gone.png"))
    assert any("not beside the map" in text for text in ui.texts(ui.top_dialog(QDialog)))
    assert boards(window) == {}


def test_a_map_dropped_in_a_game_of_zones_starts_a_campaign(tmp_path):
    window = ui.show(MainWindow(campaign(tmp_path, "eido").workspace))
    drop(window, two_rooms(tmp_path))
    ui.click(ui.top_dialog(), "Import")
    assert (window.store.head.name, window.store.game.key) == ("Keep", "d20")
    window.close()


def test_a_map_dropped_on_a_fights_board_replaces_it_in_one_step(table, tmp_path):
    drop(table.panel, two_rooms(tmp_path))
    ui.click(ui.top_dialog(), "Use as the board")
    assert (table.board.width, len(table.board.walls)) == (8, 7)
    assert table.store.workspace.picture(table.board.picture) == picture(80, 60)
    table.live.undo()
    assert table.board == read_board(OPEN)


STONE = {"id": "stone", "name": "Stone", "wall": 4, "creates": "total", "obstacle_hp": 10}


def test_a_wall_is_cast_with_two_clicks_and_damaged_from_its_menu(tmp_path):
    caster = {**ARCHER, "effects": [STONE]}
    fight = OpenFight(
        tmp_path, "d20", (caster, {"at": [1, 2]}), (GUARD, {"at": [8, 5]}), board=OPEN
    )
    board = Pointer(fight.dialog.findChild(BoardPanel))
    ui.press("s")
    ui.type_text("Stone")
    ui.press("Return")
    board.click((4, 1))
    board.point((6, 1))
    assert board.view.board_odds.area == {(4, 1), (5, 1), (6, 1)}
    board.click((6, 1))
    assert "Stone raises total cover in 3 cells." in fight.log
    ui.choose_menu(board.menu((5, 1)), "Damage Stone…")
    ui.fill(ui.find(ui.top_dialog(), "Damage", NumberBox), "10", then="Return")
    assert fight.fight.grid == read_board(OPEN)


def test_a_click_on_a_raised_wall_offers_the_attacks_of_whoever_acts(tmp_path):
    bow = {**ARCHER["weapons"][0], "damage": "6"}
    caster = {**ARCHER, "weapons": [bow], "effects": [STONE]}
    fight = OpenFight(
        tmp_path, "d20", (caster, {"at": [1, 2]}), (GUARD, {"at": [8, 5]}), board=OPEN
    )
    board = Pointer(fight.dialog.findChild(BoardPanel))
    board.view.act([Cast(board.who("Aiko").id, "stone", origin=(4, 2))])
    board.point((4, 2))
    assert board.status.startswith("Stone | 10 hp")
    board.click((4, 2))
    ui.choose_menu(ui.top_popup(), "Aiko attacks Stone with", "Bow")
    assert fight.fight.obstacles[0].hp == 4
    ui.choose_menu(board.menu("Aiko"), "Aiko attacks Stone with", "Bow")
    assert "Stone is destroyed." in fight.log


def test_a_map_dropped_on_a_fight_with_no_board_becomes_its_board(tmp_path):
    fight = OpenFight(tmp_path, "d20", ARCHER, GUARD)
    drop(fight.dialog, two_rooms(tmp_path))
    ui.click(ui.top_dialog(), "Use as the board")
    assert len(fight.fight.grid.walls) == 7


def test_a_token_leaves_the_handle_of_the_door_beside_it_in_sight(tmp_path):
    door = {"from": [4, 2], "to": [4, 3], "door": "closed"}
    table = Table(tmp_path, "d20", {**OPEN, "walls": [door]}, (GUARD, (0, 0)))
    middle = table.view.to_widget(4, 2.5).toPoint()
    handle = QRect(middle - QPoint(6, 6), QSize(12, 12))
    alone = table.view.grab(handle).toImage()
    table.drag("Guard", (4, 2))
    assert table.view.grab(handle).toImage() == alone


@pytest.mark.parametrize("step", [(-23, 0), (0, -17), (-19, -11), (31, 27)])
def test_a_pan_shows_what_a_whole_repaint_would(tmp_path, step):
    crowd = [(GUARD, (x, y)) for x in (0, 2, 6, 9) for y in range(0, 7, 3)]
    table = Table(tmp_path, "d20", PARTED, *crowd)
    view = table.view
    view.zoom_by(2)
    ui.settle()
    for _ in range(9):
        view.pan_by(QPointF(*step))
        QApplication.processEvents()
    place = QRect(view.mapTo(table.panel, QPoint()), view.size())
    on_screen = view.screen().grabWindow(table.panel.winId(), *place.getRect()).toImage()
    whole = view.grab().toImage().convertToFormat(on_screen.format())
    inside = view.rect().adjusted(30, 30, 0, 0)  # A ruler's first number may come late.
    assert on_screen.copy(inside) == whole.copy(inside)


def test_a_blasts_outline_stops_at_a_wall(tmp_path):
    table = Table(tmp_path, "d20", PARTED, (ARCHER, (0, 0)))
    table.panel.set_effect(table.who("Aiko").id, "fire")
    table.point((3, 4))
    assert len(table.view.board_odds.area) == 9
    assert max(x for x, _ in table.view.board_odds.area) == 3


def test_the_panel_fits_a_small_window_with_the_wall_tools_out(table):
    table.panel.resize(380, 260)
    ui.settle()
    shown = [b.geometry() for b in table.panel._tools.findChildren(QToolButton) if b.isVisible()]
    assert table.panel.width() == 380
    assert not any(a.intersects(b) for a, b in pairwise(shown))


def test_the_players_window_can_show_walls_that_the_picture_lacks(tmp_path):
    evening = Evening(tmp_path)
    assert not ui.find_all(evening.players, "Walls over the picture")
    barricade = Wall((2, 4), (2, 6), Cover.THREE_QUARTERS)
    id = evening.open.store.workspace.keep_picture(picture(100, 70))
    board = replace(read_board(OPEN), picture=id, walls=(barricade,))
    evening.open.live.do([SetBoard(board)], RandomDice(1))

    def lightest():
        shown = evening.view.grab().toImage()
        top, bottom = on(evening.view, 2, 4.2), on(evening.view, 2, 4.8)
        near = product(range(top.x() - 2, top.x() + 3), range(top.y(), bottom.y()))
        return max(shown.pixelColor(x, y).lightness() for x, y in near)

    assert lightest() <= 170  # That of the picture's own colour.
    ui.click(evening.players, "Walls over the picture")
    assert lightest() > 200


def test_the_labels_of_a_walls_sections_cover_no_token_and_no_other_label(tmp_path):
    caster = {**ARCHER, "effects": [{**STONE, "wall": 6, "obstacle_section": 2}]}
    crowd = [(GUARD, (x, 3)) for x in range(2, 8)]
    table = Table(tmp_path, "d20", OPEN, (caster, (0, 6)), *crowd)
    view = table.view
    view.act([Cast(table.who("Aiko").id, "stone", origin=(2, 4), towards=(7, 4))])
    view.act([DamageObstacle((4, 4), 3)])
    tokens = [view.token_rect(fighter) for fighter in view.fight.present]
    canvas = QPixmap(view.size())
    with QPainter(canvas) as painter:
        labels = paint_area_names(painter, view, marked_areas(view.fight), tokens)
    assert len(labels) == 2
    assert not labels[0].intersects(labels[1])
    assert not any(label.intersects(token) for label in labels for token in tokens)


def test_the_log_does_not_count_only_the_wall_that_a_room_replaces(tmp_path):
    evening = Evening(tmp_path)
    ui.click(evening.gm.panel, "Thin walls and doors")
    ui.click(evening.gm.panel, "Draw a room")
    stroke(evening.gm, (4, 4), (7, 6))
    evening.players.close()
    assert "The GM redraws some walls." in evening.open.log


def inked(view, cell, colour):
    """How many pixels of a cell are near to a colour."""
    image = view.grab(view.cells_rect(cell).toRect()).toImage()
    pixels = (image.pixelColor(*p) for p in product(range(image.width()), range(image.height())))
    return sum(dist(pixel.getRgb(), colour.getRgb()) < 60 for pixel in pixels)


def at_scale(table, side):
    table.view.fixed_scale = side
    table.view.fit()
    ui.settle()


@pytest.mark.parametrize("side", [24, 32, 48])
def test_the_handle_of_a_door_leaves_a_tokens_name_in_sight_and_still_opens_it(tmp_path, side):
    door = {"from": [4, 3], "to": [5, 3], "door": "closed"}
    table = Table(tmp_path, "d20", {**OPEN, "walls": [door]}, (GUARD, (2, 2)))
    at_scale(table, side)

    def name(column):
        middle = on(table.view, column + 0.5, 3)
        return table.view.grab(QRect(middle - QPoint(7, 10), QSize(14, 9))).toImage()

    alone = name(2)
    table.drag("Guard", (4, 2))
    assert name(4) == alone
    ui.click(table.view, at=on(table.view, 4.5, 3) + QPoint(0, 2))
    assert table.board.walls[0].door == "open"


@pytest.mark.parametrize("side", [22, 26, 32, 40, 56])
@pytest.mark.parametrize("elevation", [0, 2])
def test_badges_cover_no_lettering_and_stay_in_their_tokens_cell(tmp_path, side, elevation):
    table = Table(tmp_path, "d20", OPEN, (GUARD, (2, 2), {"elevation": elevation}), (GUARD, (5, 2)))
    at_scale(table, side)
    for name in ("Poisoned", "Blinded"):
        table.live.do([AddCondition(table.who("Guard 1").id, name)], RandomDice(1))
    view, cell = table.view, table.view.cells_rect((2, 2))
    *others, plate = view.tokens.lettering(cell, table.who("Guard 1"))
    has_initials = side >= (32 if elevation else 26)  # Or else they are on the plate.
    assert len(others) == (2 if elevation else 1) + has_initials
    assert not any(a.intersects(b) for a, b in combinations([*others, plate], 2))
    assert inked(view, (2, 2), colours().warn) > 10
    assert [inked(view, beside, colours().warn) for beside in ((3, 2), (2, 1))] == [0, 0]
