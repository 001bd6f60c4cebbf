"""Taking in a battle map, as a new encounter or as the board that is on show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.transfer import map_import
from broquel.core.board.cover import Cover
from broquel.core.board.grid import MAX_SIDE, Grid
from broquel.core.errors import BadInput
from broquel.core.messages import counted, render, tr
from broquel.core.phrases import capital, joined
from broquel.core.pictures import MAP_PATTERNS
from broquel.exchange.maps import BattleMap, PictureGrid, fitted
from broquel.exchange.reading import read_map
from broquel.systems import GAMES
from broquel.ui.board.canvas import ZOOM_STEP
from broquel.ui.board.map_previews import PictureGridPreview, WallsPreview
from broquel.ui.editors.pictures import decoded_picture
from broquel.ui.kit.buttons import check_box, icon_button
from broquel.ui.kit.dialogs import show_message
from broquel.ui.kit.files import ask_to_open
from broquel.ui.kit.form_dialog import FormDialog
from broquel.ui.kit.inputs import ComboBox, NumberBox, line_edit
from broquel.ui.kit.jobs import JobDialog
from broquel.ui.kit.layouts import STRETCH, boxed, column, hidden_holder, labelled, row, scrolling
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label, muted

_SIZE = (980, 660)
_SIDE_WIDTH = 270
_PORTAL_REACH = 22
"""Pixels from a portal within which a click is on it, or on its number."""


def import_map(
    parent: QWidget,
    workspace: Workspace,
    store: CampaignStore | None,
    path: Path,
    on_done: Callable[[str, str], object],
) -> None:
    """As an encounter. `on_done` is given the ids of the campaign and of the encounter."""
    _read(parent, path, lambda found: _ImportDialog(parent, found, workspace, store, on_done))


def load_map(
    parent: QWidget, workspace: Workspace, on_loaded: Callable[[Grid], object], path: Path | None
) -> None:
    """As a board, whose picture is then in the library. With no path, it asks for one."""
    if path is None:
        chosen = partial(load_map, parent, workspace, on_loaded)
        ask_to_open(parent, tr("Load a map"), [(tr("Battle maps"), MAP_PATTERNS)], chosen)
    else:
        _read(parent, path, lambda found: _LoadDialog(parent, found, workspace, on_loaded))


def _read(parent: QWidget, path: Path, dialog: Callable[[BattleMap], FormDialog]) -> None:
    def read(progress: Callable[[int, int], object]) -> BattleMap | BadInput:
        try:
            found = read_map(path)
        except BadInput as problem:
            return problem
        progress(0, 0)
        return found

    def show(found: BattleMap | BadInput) -> None:
        try:
            if isinstance(found, BadInput):
                raise found
            dialog(found).open()
        except BadInput as problem:
            show_message(parent, tr("This map cannot be used"), str(problem), tone="bad")

    JobDialog(parent, tr("Reading…"), read, show)


class _WallChoices(QWidget):
    """What a Universal VTT file leaves open."""

    def __init__(self, battle_map: BattleMap) -> None:
        super().__init__()
        self._map = battle_map
        picture = decoded_picture(battle_map.picture)
        self.preview = WallsPreview(picture, battle_map.grid(), battle_map.portals)
        covers = [(cover, capital(cover.label)) for cover in Cover]
        self._objects = ComboBox(tr("Objects give"), covers, Cover.TOTAL)
        self._window_cover = ComboBox(tr("Windows give"), covers[:-1], Cover.NONE)
        self._windows: list[QCheckBox] = []
        side = column(muted(self._contents(), wrap=True), spacing=10, on=self)
        if battle_map.objects:
            side.addWidget(labelled(tr("Objects give"), self._objects))
        if battle_map.portals:
            for number, portal in enumerate(battle_map.portals, 1):
                is_open = portal.door == "open"
                name = tr("Portal {n}, open", n=number) if is_open else tr("Portal {n}", n=number)
                self._windows.append(check_box(name))
                self._windows[-1].toggled.connect(self._show)
            hint = tr("A portal is a door. Tick those that are windows, or click them on the map.")
            side.addWidget(label(hint, wrap=True))
            side.addWidget(scrolling(boxed(column(*self._windows, STRETCH, spacing=4))), 1)
            side.addWidget(labelled(tr("Windows give"), self._window_cover))
        else:
            side.addStretch(1)
        for box in (self._objects, self._window_cover):
            box.chosen.connect(self._show)
        self.preview.clicked.connect(self._toggle_portal)

    def _contents(self) -> str:
        found, grid = self._map, self.preview.grid
        size = tr("{columns} × {rows} cells", columns=grid.width, rows=grid.height)
        walls = counted("{n} wall", "{n} walls", len(found.walls) + len(found.objects))
        lines = [joined(size, walls, counted("{n} portal", "{n} portals", len(found.portals)))]
        if found.left_out:
            lines.append(f"{capital(found.left_out_notice)}.")
        if not grid.walls:
            lines.append(tr("This map has no walls. You can draw them on the board."))
        return "\n".join(lines)

    def _toggle_portal(self, x: float, y: float) -> None:
        near = [(portal.distance((x, y)), n) for n, portal in enumerate(self._map.portals)]
        if near and min(near)[0] * self.preview.scale <= _PORTAL_REACH:
            self._windows[min(near)[1]].toggle()

    def _show(self) -> None:
        self.preview.grid = self.chosen()[1]
        self.preview.update()

    def chosen(self) -> tuple[BattleMap, Grid]:
        windows = {n for n, box in enumerate(self._windows) if box.isChecked()}
        objects, window_cover = self._objects.key(), self._window_cover.key()
        assert isinstance(objects, Cover)
        assert isinstance(window_cover, Cover)
        return self._map, self._map.grid(objects, windows, window_cover)


class _GridChoices(QWidget):
    """Where the grid lies on a plain picture: by its columns and rows, or by two clicks."""

    def __init__(self, battle_map: BattleMap) -> None:
        super().__init__()
        self._map = battle_map
        self.preview = PictureGridPreview(decoded_picture(battle_map.picture))
        columns, rows = battle_map.size or (None, None)
        self._columns = NumberBox(tr("Columns"), columns, 1, MAX_SIDE, optional=True)
        self._rows = NumberBox(tr("Rows"), rows, 1, MAX_SIDE, optional=True)
        self._apart = NumberBox(tr("Cells between the clicks"), 1, 1, MAX_SIDE)
        self._problem = InlineError()
        hint = tr(
            "Click two crossings of the picture's grid lines. The further apart they are, the "
            "better it fits."
        )
        column(
            label(hint, wrap=True),
            labelled(self._apart.accessibleName(), self._apart),
            label(tr("Or give the size of the whole picture."), wrap=True),
            row(*(labelled(box.accessibleName(), box) for box in (self._columns, self._rows))),
            self._problem,
            STRETCH,
            spacing=10,
            on=self,
        )
        self.preview.clicked.connect(self._click)
        self._apart.changed.connect(self._from_clicks)
        for box in (self._columns, self._rows):
            box.changed.connect(self._from_size)
        self._from_size()

    def _click(self, x: float, y: float) -> None:
        clicks = self.preview.clicks
        self.preview.clicks = [*clicks, (x, y)] if len(clicks) == 1 else [(x, y)]
        self.preview.update()
        self._from_clicks()

    def _from_clicks(self) -> None:
        if len(self.preview.clicks) < 2:
            return
        first, second = self.preview.clicks
        try:
            picture_grid = PictureGrid.through(
                self._map.pixels, first, second, self._apart.value() or 1
            )
        except BadInput as problem:
            self._problem.set_error(problem)
            return
        for box, count in zip((self._columns, self._rows), picture_grid.size, strict=True):
            box.set_value(count)
        self._show(picture_grid)

    def _from_size(self) -> None:
        columns, rows = self._columns.value(), self._rows.value()
        self.preview.clicks = []
        self._show(
            PictureGrid.over(self._map.pixels, (columns, rows)) if columns and rows else None
        )

    def _show(self, picture_grid: PictureGrid | None) -> None:
        self._problem.set_error("")
        self.preview.picture_grid = picture_grid
        self.preview.update()

    def chosen(self) -> tuple[BattleMap, Grid]:
        if self.preview.picture_grid is None:
            raise BadInput(tr("Click two crossings of the grid, or give the columns and rows."))
        battle_map = fitted(self._map, self.preview.picture_grid)
        return battle_map, battle_map.grid()


class _MapDialog(FormDialog):
    def __init__(self, parent: QWidget, battle_map: BattleMap, title: str, verb: str) -> None:
        self.choices = (_GridChoices if battle_map.is_plain else _WallChoices)(battle_map)
        super().__init__(parent, title, verb)
        self.side = column((self.choices, 1), spacing=10)
        side, preview = boxed(self.side), self.choices.preview
        side.setFixedWidth(_SIDE_WIDTH)
        self.body.addLayout(row(side, (boxed(column(preview, margin=1), "card"), 1), spacing=14), 1)
        zooms = (
            icon_button("zoom-out", tr("Zoom out"), partial(preview.zoom_by, 1 / ZOOM_STEP)),
            icon_button("zoom-in", tr("Zoom in"), partial(preview.zoom_by, ZOOM_STEP)),
            icon_button("fit", tr("Fit the board"), preview.fit),
        )
        self.footer.insertLayout(0, row(_SIDE_WIDTH + 14, *zooms, spacing=2))
        screen = self.screen().availableSize()
        self.resize(min(_SIZE[0], screen.width() - 40), min(_SIZE[1], screen.height() - 60))


class _LoadDialog(_MapDialog):
    def __init__(
        self,
        parent: QWidget,
        battle_map: BattleMap,
        workspace: Workspace,
        on_loaded: Callable[[Grid], object],
    ) -> None:
        super().__init__(parent, battle_map, tr("Load a map"), tr("Use as the board"))
        self._workspace, self._on_loaded = workspace, on_loaded

    def carry_out(self) -> None:
        battle_map, grid = self.choices.chosen()
        self._workspace.keep_picture(battle_map.picture)
        self._on_loaded(grid)


class _ImportDialog(_MapDialog):
    def __init__(
        self,
        parent: QWidget,
        battle_map: BattleMap,
        workspace: Workspace,
        store: CampaignStore | None,
        on_done: Callable[[str, str], object],
    ) -> None:
        super().__init__(parent, battle_map, tr("Import a map"), tr("Import"))
        self._workspace, self._on_done = workspace, on_done
        self._store = store if store and store.game.space == "grid" else None
        self._name = line_edit(tr("Encounter"), map_import.free_name(self._store, battle_map.name))
        self.side.insertWidget(0, labelled(tr("Encounter"), self._name))
        self._games = [game for game in GAMES if game.space == "grid"]
        self._game = ComboBox(tr("Game"), [(g.key, render(g.title)) for g in self._games], "d20")
        if self._store is None:
            self.side.insertWidget(1, labelled(tr("In a new campaign of"), self._game))
        else:
            hidden_holder(self, self._game)

    def carry_out(self) -> None:
        battle_map, grid = self.choices.chosen()
        into = self._store or self._games[self._game.currentIndex()]
        named = replace(battle_map, name=self._name.text())
        self._on_done(*map_import.add_encounter(self._workspace, into, named, grid))
