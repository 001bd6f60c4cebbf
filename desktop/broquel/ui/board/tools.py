"""The row of tools over each kind of board."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from broquel.app.table.brushes import Brush, described
from broquel.core import encounter
from broquel.core.board.grid import OPEN
from broquel.core.board.palette import PALETTE
from broquel.core.messages import Words, tr
from broquel.ui.board.grid import GridView
from broquel.ui.board.grid_gestures import BRUSH, LINE, RECTANGLE
from broquel.ui.board.terrain_layer import tile
from broquel.ui.board.view import BoardView
from broquel.ui.board.zone_gestures import LINK
from broquel.ui.board.zones import ZonesView
from broquel.ui.kit.buttons import button, check_box, icon_button
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import icon
from broquel.ui.kit.inputs import ComboBox, NumberBox
from broquel.ui.kit.layouts import STRETCH, row
from broquel.ui.kit.text import set_tip, tooltip

_SWATCH = 18


class Tools(QWidget):
    """Buttons of which one is on: what a press on the board does."""

    def __init__(self, view: BoardView, *tools: tuple[str, Words]) -> None:
        super().__init__()
        self._view = view
        self._buttons: dict[str, QToolButton] = {}
        self.line = row(spacing=2, on=self)
        for tool, name in (("", tr("Move tokens")), *tools):
            choose = partial(self._choose, tool)
            self._buttons[tool] = icon_button(tool or "pointer", name, choose, checkable=True)
            self.line.addWidget(self._buttons[tool])
        view.tool_changed.connect(self._show_tool)
        self._show_tool()

    def _choose(self, tool: str) -> None:
        self._view.set_tool(tool)
        self._view.setFocus()

    def _show_tool(self) -> None:
        for tool, each in self._buttons.items():
            each.setChecked(tool == self._view.tool)


class GridTools(Tools):
    def __init__(self, view: GridView) -> None:
        super().__init__(
            view, (BRUSH, tr("Brush")), (LINE, tr("Line")), (RECTANGLE, tr("Rectangle"))
        )
        self._grid = view
        set_tip(self._buttons[RECTANGLE], tr("Rectangle: walls make a room, and Shift fills it"))
        field = encounter.ELEVATION
        options = [*((entry, entry.label) for entry in PALETTE), (None, field.label)]
        self._terrain = ComboBox(tr("Terrain"), options, view.brush.terrain)
        self._terrain.setIconSize(QSize(_SWATCH, _SWATCH))
        self._difficult = check_box(tr("Difficult"))
        self._height = NumberBox(tr("Elevation to paint"), 1, -99, 99, signed=True)
        extras = row(4, self._terrain, self._difficult, self._height, STRETCH)
        self.line.addLayout(extras, 1)
        if view.game.has_facing:
            self.line.addWidget(icon_button("turn", tr("Turn the token (R)"), view.turn))
        self._terrain.chosen.connect(self._pick_terrain)
        self._difficult.toggled.connect(self._update_brush)
        self._height.changed.connect(self._update_brush)
        self._draw_swatches()
        self._update_brush()

    def _pick_terrain(self) -> None:
        self._update_brush()
        self._view.set_tool(self._view.tool or BRUSH)

    def _update_brush(self) -> None:
        terrain = next((entry for entry in PALETTE if entry == self._terrain.key()), None)
        cell = terrain.cell if terrain else OPEN
        can_be_difficult = bool(cell.cover) and not cell.blocks and not cell.difficult
        self._difficult.setVisible(can_be_difficult)
        self._height.setVisible(terrain is None)
        is_difficult = can_be_difficult and self._difficult.isChecked()
        self._grid.brush = Brush(terrain, is_difficult, self._height.value() or 0)
        self._grid.refresh()

    def _draw_swatches(self) -> None:
        for position, cell in enumerate(entry.cell for entry in PALETTE):
            swatch = QIcon(tile(cell, 2 * _SWATCH, 1.0, colours().dark))
            self._terrain.setItemIcon(position, icon("eraser") if cell == OPEN else swatch)
            tip = tooltip(described(cell))
            self._terrain.setItemData(position, tip, Qt.ItemDataRole.ToolTipRole)
        self._terrain.setItemIcon(len(PALETTE), icon("chevron-up"))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw_swatches()


class ZoneTools(Tools):
    def __init__(self, view: ZonesView) -> None:
        super().__init__(view, (LINK, tr("Link zones")))
        self.line.addWidget(button(tr("Add a zone"), view.add_zone, icon="add", role="quiet"))
        self.line.addStretch(1)
