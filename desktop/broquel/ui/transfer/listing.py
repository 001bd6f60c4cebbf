"""A read-only table whose rows are worded only when they come into view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from broquel.core.messages import Words, render
from broquel.ui.kit.icons import icon
from broquel.ui.kit.text import tooltip

Index = QModelIndex | QPersistentModelIndex
Line = tuple[Sequence[Words], bool]
"""A row's cells, and whether it has a fault."""

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_LONGEST = 400


class _Lines(QAbstractTableModel):
    def __init__(self, headers: Sequence[Words], parent: QTableView) -> None:
        super().__init__(parent)
        self._headers = headers
        self.show_lines(0, lambda _: ((), False))

    def show_lines(self, count: int, line: Callable[[int], Line]) -> None:
        self.beginResetModel()
        self._count, self._line = count, lru_cache(200)(line)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return render(self._headers[section]) if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        cells, is_faulty = self._line(index.row())
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = render(cells[index.column()])[:_LONGEST]
            return " ".join(text.split()) if role == _Role.DisplayRole else tooltip(text)
        if role == _Role.DecorationRole and is_faulty and index.column() == 0:
            return icon("warning", "bad")
        return None


class Listing(QTableView):
    def __init__(self, name: Words, columns: Sequence[tuple[Words, int]]) -> None:
        """Each column has its title and its width. The last takes what room is left."""
        super().__init__()
        self.setAccessibleName(render(name))
        self._lines = _Lines([title for title, _ in columns], self)
        self.setModel(self._lines)
        plain_table(self, [width for _, width in columns])
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)

    def show_lines(self, count: int, line: Callable[[int], Line]) -> None:
        self._lines.show_lines(count, line)


def plain_table(view: QTableView, widths: Sequence[int], row_height: int = 28) -> None:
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
