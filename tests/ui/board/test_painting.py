from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from broquel.app.table.board_odds import TargetOdds
from broquel.core.board.cover import Cover
from broquel.core.board.palette import PALETTE
from broquel.ui.board.overlays import paint_odds
from broquel.ui.board.terrain_layer import tile
from broquel.ui.board.tokens import initials
from tests.ui.board.tables import OPEN, rows
from tests.ui.driving import (
    answer_file_dialog,
    choose,
    choose_menu,
    click,
    fill,
    find,
    find_all,
    press,
    texts,
)


def test_a_brush_leaves_no_gap_and_undoes_as_one(yard):
    click(yard.panel, "Brush")
    yard.drag((1, 0), (5, 0), (5, 1))
    assert rows(yard)[:2] == [".#####....", ".....#...."]
    yard.live.undo()
    assert rows(yard) == OPEN["rows"]


def test_a_rectangle_of_walls_is_a_room_and_other_terrain_fills_it(yard):
    click(yard.panel, "Rectangle")
    yard.drag((1, 0), (4, 2))
    choose(yard.panel, "Terrain", "Difficult ground")
    yard.drag((8, 2), (6, 0))
    assert rows(yard)[:3] == [".####.,,,.", ".#..#.,,,.", ".####.,,,."]


def test_a_wall_goes_round_a_token_and_is_refused_on_it(yard):
    click(yard.panel, "Line")
    yard.drag((8, 2), (8, 4))
    assert [row[8] for row in rows(yard)[2:5]] == ["#", ".", "#"]
    yard.click("Guard")
    assert yard.refusals == ["Guard cannot stand there: cell [8, 3] is a wall or an obstacle"]


def test_cover_can_be_difficult_and_elevation_keeps_the_terrain(yard):
    choose(yard.panel, "Terrain", "Tree")
    click(yard.panel, "Difficult")
    yard.click((2, 2))
    choose(yard.panel, "Terrain", "Elevation")
    fill(yard.panel, "Elevation to paint", 3)
    yard.click((2, 2))
    cell = yard.board.cell((2, 2))
    assert (cell.cover, cell.difficult, cell.elevation, cell.look) == (Cover.HALF, True, 3, "tree")


def test_a_line_is_painted_by_keyboard(yard):
    click(yard.panel, "Line")
    yard.point((1, 1))
    press("Return", "Right", "Right", "Return")
    assert rows(yard)[1] == ".###......"


def test_a_click_opens_and_closes_a_door(yard):
    choose(yard.panel, "Terrain", "Door")
    yard.click((4, 1))
    click(yard.panel, "Move tokens")
    yard.click((4, 1))
    assert yard.board.cell((4, 1)).door == "open"
    yard.click((4, 1))
    assert yard.board.cell((4, 1)).door == "closed"


def test_a_board_past_the_limit_is_refused_and_a_cut_off_token_can_be_placed_again(yard):
    click(yard.panel, "More for the board")
    choose_menu(None, "Resize the board…")
    fill(None, "Columns", 251, then="Return")
    assert "Columns: expected a number from 1 to 250, found “251”" in texts(None)
    fill(None, "Columns", 5, then="Return")
    assert (yard.board.width, yard.who("Guard").at) == (5, None)
    assert find(yard.panel, "Not on the board: Guard")
    click(yard.panel, "Place…")
    yard.click((3, 5))
    assert yard.who("Guard").at == (3, 5)
    assert not find_all(yard.panel, "Place…")


def test_a_picture_lies_under_the_grid_and_a_broken_one_is_named(yard, tmp_path):
    (tmp_path / "broken.png").write_bytes(b"no picture")
    choose_menu(yard.menu((4, 1)), "Picture under the grid…")
    answer_file_dialog(tmp_path / "broken.png")
    assert any(text.startswith("broken.png: it is not a PNG") for text in texts(None))
    click(None, "Close")
    image = QImage(40, 28, QImage.Format.Format_ARGB32)
    image.fill(QColor("#00aa00"))
    image.save(str(tmp_path / "map.png"))
    choose_menu(yard.menu((4, 1)), "Picture under the grid…")
    answer_file_dialog(tmp_path / "map.png")
    assert yard.store.workspace.picture(yard.board.picture)
    assert yard.view.grab().toImage().pixelColor(yard.at((4, 1))).name() == "#00aa00"


def test_each_terrain_has_its_own_pattern_without_colour():
    def shape(cell):
        image = tile(cell, 24, 1.0, False).toImage()
        return [image.pixelColor(x, y).alpha() > 127 for x in range(24) for y in range(24)]

    cells = [entry.cell for entry in PALETTE]
    shapes = [shape(cell) for cell in {*cells, *(cell.toggled() for cell in cells)}]
    differences = [sum(map(bool.__ne__, a, b)) for a in shapes for b in shapes if a is not b]
    assert min(differences) > 10


def test_a_label_with_no_room_beside_its_token_covers_none():
    token, mark = QRectF(50, 50, 50, 50), TargetOdds(Cover.HALF, "")
    around = [token.translated(x, y) for x, y in ((50, 0), (-50, 0), (0, 50), (0, -50))]
    page = QPixmap(150, 150)
    with QPainter(page) as painter:
        assert paint_odds(painter, token, mark, True, False, around).isNull()
        assert paint_odds(painter, token, mark, True, False, around[1:]).left() == token.right()


def test_copies_of_two_kinds_with_one_first_letter_take_two():
    names = ("Goblin 1", "Ghast 1", "Orc 1", "Gwen")
    assert list(initials(names).values()) == ["Go1", "Gh1", "O1", "Gw"]
