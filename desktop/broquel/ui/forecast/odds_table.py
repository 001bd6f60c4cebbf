"""Every attacker and weapon against every target, as a heat map."""

import time
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from broquel.core.fight.roster import team_label
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.messages import Message, msg, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import joined
from broquel.forecast import wording
from broquel.forecast.matchups import Cell, Matchups
from broquel.ui.kit.colours import colours
from broquel.ui.kit.inputs import ComboBox, Segmented
from broquel.ui.kit.layouts import FlowLayout, boxed, column, row
from broquel.ui.kit.models import ROOT, Index
from broquel.ui.kit.text import label, muted, tooltip

_Role = Qt.ItemDataRole
_SLICE_SECONDS = 0.008
_HIT = 0
_WIDEST_HEADER = 260


def figure_names(game: Game) -> tuple[Message, Message, Message]:
    """What `figures` gives, in order."""
    harm = msg("Mean damage") if game.health.counts_points else msg("Harms")
    return msg("Hits"), harm, msg("Drops")


def figures(cell: Cell) -> tuple[str, str, str]:
    return percent(cell.hit), wording.harm(cell), percent(cell.drop)


class _Model(QAbstractTableModel):
    """Only the cells that are looked at are worked out, a few at a time between events."""

    def __init__(self, game: Game, parent: QWidget) -> None:
        super().__init__(parent)
        self._game, self._shade = game, _HIT
        self._matchups = Matchups(game, Fight())
        self._cells: dict[tuple[int, int], Cell] = {}
        self._wanted: dict[tuple[int, int], None] = {}
        self._scale = (0.0, 0.0)
        self._timer = QTimer(self, interval=0, singleShot=True)
        self._timer.timeout.connect(self._work)

    def set_fight(self, fight: Fight, team: str | None) -> None:
        self.beginResetModel()
        self._matchups = Matchups(self._game, fight, team)
        self._cells, self._wanted = {}, {}
        self.endResetModel()

    def set_shade(self, figure: int) -> None:
        self._shade = figure
        self._emit_changed()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._matchups.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._matchups.targets)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            text = render(self._matchups.targets[section].label)
        else:
            row = self._matchups.rows[section]
            text = joined(row.attacker.label, row.weapon.name)
        return text if role == _Role.DisplayRole else tooltip(text)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        place = (index.row(), index.column())
        cell = self._cells.get(place)
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if cell is None:
            self._wanted[place] = None
            self._timer.start()
            return None
        if role == _Role.DisplayRole:
            return "–" if cell.refusal else joined(*figures(cell))
        if role in (_Role.ToolTipRole, _Role.AccessibleDescriptionRole):
            named = zip(figure_names(self._game), figures(cell), strict=True)
            text = render(cell.refusal or "\n".join(f"{name}: {n}" for name, n in named))
            return tooltip(text) if role == _Role.ToolTipRole else text
        if role == _Role.ForegroundRole and not self._is_shaded(place):
            return colours().muted
        if role == _Role.BackgroundRole and self._is_shaded(place):
            lowest, highest = self._scale
            heat = (self._value(cell) - lowest) / (highest - lowest) if highest > lowest else 0.3
            return colours().soft(colours().bad, 0.05 + 0.45 * heat) if self._value(cell) else None
        return None

    def _is_shaded(self, place: tuple[int, int]) -> bool:
        """Allies have figures, but no shading."""
        attacker, target = self._matchups.rows[place[0]].attacker, self._matchups.targets[place[1]]
        return not self._cells[place].refusal and attacker.fighter.team != target.fighter.team

    def _value(self, cell: Cell) -> float:
        return (cell.hit, cell.harms if cell.mean is None else cell.mean, cell.drop)[self._shade]

    def _work(self) -> None:
        matchups, until = self._matchups, time.perf_counter() + _SLICE_SECONDS
        while self._wanted and time.perf_counter() < until:
            row, target = place = next(iter(self._wanted))
            del self._wanted[place]
            self._cells[place] = matchups.cell(matchups.rows[row], matchups.targets[target])
        if self._wanted:
            self._timer.start()
        self._emit_changed()

    def _emit_changed(self) -> None:
        values = [self._value(c) for place, c in self._cells.items() if self._is_shaded(place)]
        self._scale = min(values, default=0), max(values, default=0)
        if self.rowCount():
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)


class OddsTable(QWidget):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._due: Fight | None = None
        self._model = _Model(game, self)
        names = figure_names(game)
        self._shade = Segmented(tr("Shade by"), list(enumerate(names)), _HIT)
        self._shade.chosen.connect(self._model.set_shade)
        self._fight = Fight()
        self._team = ComboBox(tr("Attackers"))
        self._team.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self._team.chosen.connect(lambda team: self._model.set_fight(self._fight, team))
        self._view = self._table()
        self._empty = muted(tr("Nobody who is standing holds a weapon."), wrap=True)
        legend = tr(
            "Each cell: {figures}, for one attack. "
            "Rows attack columns, with all in reach and the board left out. "
            "The stronger the colour, the higher the figure.",
            figures=" | ".join(map(render, names)),
        )
        if game.all_answers:
            legend += " " + tr("Each defender gives the answer that makes a hit least likely.")
        self._legend = label(legend, "caption", wrap=True)
        shading = FlowLayout(
            boxed(row(muted(tr("Attackers")), self._team)),
            boxed(row(muted(tr("Shade by")), self._shade)),
            spacing=12,
        )
        column(shading, self._empty, (self._view, 1), self._legend, on=self)

    def _table(self) -> QTableView:
        view = QTableView()
        view.setAccessibleName(tr("Odds table"))
        view.setModel(self._model)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.setTabKeyNavigation(False)
        view.setCornerButtonEnabled(False)
        view.setWordWrap(False)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        across, down = view.horizontalHeader(), view.verticalHeader()
        across.setMinimumSectionSize(
            view.fontMetrics().horizontalAdvance(">99% | >99% | >99%") + 12
        )
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(28)
        down.setMaximumWidth(_WIDEST_HEADER)
        for header in (across, down):
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setHighlightSections(False)
        return view

    def show_fight(self, fight: Fight) -> None:
        self._due = fight
        if self.isVisible():
            QTimer.singleShot(0, self, self._update_if_stale)

    def showEvent(self, event: QShowEvent) -> None:
        self._update_if_stale()

    def _update_if_stale(self) -> None:
        if self._due is not None:
            self._fight, self._due = self._due, None
            teams, actor = self._fight.teams_standing, self._fight.actor
            # It follows the turn. With one team left, all of it is shown.
            team = actor.team if actor and actor.team in teams else next(iter(teams), None)
            self._team.set_options(((each, team_label(each)) for each in teams), team)
            self._model.set_fight(self._fight, team if teams[1:] else None)
        self._empty.setVisible(not self._model.rowCount())
