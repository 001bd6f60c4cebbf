"""The read-only table of text. A row's text is asked for only when it comes into view."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from broquel.core.messages import Words, render
from broquel.ui.kit.icons import icon
from broquel.ui.kit.models import ROOT, Index
from broquel.ui.kit.text import tooltip

Row = tuple[Sequence[Words], bool]
"""A row's cells, and whether it is marked with a warning."""

_Role = Qt.ItemDataRole
_MAX_CHARACTERS = 400
_MAX_FITTED_WIDTH = 260
_COLUMN_GAP = 12


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.show_rows((), 0, lambda _: ((), False))

    def show_rows(self, titles: Sequence[Words], count: int, row_at: Callable[[int], Row]) -> None:
        self.beginResetModel()
        self.titles, self._count, self._row_at = titles, count, lru_cache(200)(row_at)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return render(self.titles[section]) if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        cells, has_warning = self._row_at(index.row())
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = render(cells[index.column()])[:_MAX_CHARACTERS]
            return " ".join(text.split()) if role == _Role.DisplayRole else tooltip(text)
        if role == _Role.DecorationRole and has_warning and index.column() == 0:
            return icon("warning", "bad")
        return None


class TextTable(QTableView):
    """Use `fill` for a few rows, and `columns` with `show_rows` for many."""

    row_changed = Signal(int)

    def __init__(self, name: Words, columns: Sequence[tuple[Words, int]] = ()) -> None:
        """Each of `columns` is a title and a width. The last takes the room that is left."""
        super().__init__()
        self.setAccessibleName(render(name))
        self._model = _Model(self)
        self._model.titles = [title for title, _ in columns]
        self.setModel(self._model)
        style_table(self, [width for _, width in columns])
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.selectionModel().currentRowChanged.connect(self._current_row_changed)

    def _current_row_changed(self, index: Index) -> None:
        self.row_changed.emit(index.row())

    def show_rows(self, count: int, row_at: Callable[[int], Row]) -> None:
        self._model.show_rows(self._model.titles, count, row_at)

    def fill(
        self, titles: Sequence[Words], rows: Iterable[Sequence[Words]], stretch: int = -1
    ) -> None:
        """Fit each column to its text. The one numbered `stretch` takes the room that is left."""
        listed = list(rows)
        self._model.show_rows(titles, len(listed), lambda row: (listed[row], False))
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(header.sectionSizeHint(stretch % len(titles)))
        for column in range(len(titles)):
            if column == stretch % len(titles):
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Interactive)
                needed = max(self.sizeHintForColumn(column), header.sectionSizeHint(column))
                header.resizeSection(column, min(needed + _COLUMN_GAP, _MAX_FITTED_WIDTH))

    def select_row(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(row, 0))

    def selected_rows(self) -> list[int]:
        return [index.row() for index in self.selectionModel().selectedRows()]


def style_table(view: QTableView, widths: Sequence[int], row_height: int = 28) -> None:
    """No grid, no row numbers and no editing."""
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(row_height)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    header = view.horizontalHeader()
    header.setStretchLastSection(True)
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    for position, width in enumerate(widths):
        header.resizeSection(position, width)
