"""A table over a `Listing`, which asks only for the rows that it paints."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyleOptionViewItem,
    QTableView,
)

from broquel.app.prep.listing import Listing
from broquel.core.messages import Words, render
from broquel.storage.errors import StorageError
from broquel.storage.search import Listed, Order
from broquel.ui.kit.colours import colours
from broquel.ui.kit.text import tooltip
from broquel.ui.kit.theme import styled

Index = QModelIndex | QPersistentModelIndex

_ROW_HEIGHT = 28
_PADDING = 7
_TAG_GAP = 8
_LEAST_FOR_TAGS = 30
_SORT_ARROW = 30
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_ROLE = Qt.ItemDataRole
_ROOT = QModelIndex()


class Column(Struct, frozen=True):
    title: Words
    order: Order
    text: Callable[[Listed], str]
    samples: tuple[Words, ...] = ()
    """Its longest texts, which set its width."""


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], listing: Listing) -> None:
        super().__init__()
        self.columns = columns
        self.listing = listing

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.listing.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def listed(self, index: Index) -> Listed | None:
        """A row that cannot be read is left blank: a message for each paint would bury the GM."""
        try:
            return self.listing.at(index.row())
        except StorageError:
            return None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        if (listed := self.listed(index)) is None:
            return None
        if role == _ROLE.ToolTipRole:
            return tooltip(f"{listed.name}\n{', '.join(listed.tags)}".strip())
        return self.columns[index.column()].text(listed)

    def headerData(self, section: int, side: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        return render(self.columns[section].title) if role == _ROLE.DisplayRole else None


class _Painter(QAbstractItemDelegate):
    """A name with its tags after it. One call a cell, where the stock delegate makes seven.

    The view paints the background of a selected row itself.
    """

    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (listed := self._model.listed(index)) is None:
            return
        theme, is_name = colours(), index.column() == 0
        room = option.rect.adjusted(_PADDING, 0, -2, 0)
        metrics, cut = option.fontMetrics, Qt.TextElideMode.ElideRight
        text = metrics.elidedText(
            self._model.columns[index.column()].text(listed), cut, room.width()
        )
        painter.setPen(theme.text if is_name else theme.muted)
        painter.drawText(room, _LEFT, text)
        if is_name and listed.tags:
            room.setLeft(room.left() + metrics.horizontalAdvance(text) + _TAG_GAP)
            if room.width() >= _LEAST_FOR_TAGS:
                painter.setPen(theme.muted)
                tags = " ".join(f"#{tag}" for tag in listed.tags)
                painter.drawText(room, _LEFT, metrics.elidedText(tags, cut, room.width()))


class RecordTable(QTableView):
    picked = Signal(list)
    """The ids that the GM has selected."""
    sorted = Signal()

    def __init__(self, name: Words, columns: Sequence[Column], listing: Listing) -> None:
        super().__init__()
        self._model = _Model(columns, listing)
        self._model.setParent(self)
        self._is_selecting = False
        styled(self, role="flat").setAccessibleName(render(name))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model))
        self._set_up_header(columns)
        self.selectionModel().selectionChanged.connect(self._announce)

    @property
    def listing(self) -> Listing:
        return self._model.listing

    def sorting(self) -> tuple[Order, bool]:
        """The order, and whether it descends."""
        header = self.horizontalHeader()
        is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return self._model.columns[header.sortIndicatorSection()].order, is_descending

    def show_listing(self, listing: Listing) -> None:
        self._model.beginResetModel()
        self._model.listing = listing
        self._model.endResetModel()

    def select(self, ids: Sequence[str], scroll: bool) -> int | None:
        """Select those that are listed, with no signal. Returns the first one's row."""
        rows = self._rows_of(ids)
        selection, last = QItemSelection(), len(self._model.columns) - 1
        members = set(rows)
        starts = (row for row in rows if row - 1 not in members)
        ends = (row for row in rows if row + 1 not in members)
        for start, end in zip(starts, ends, strict=True):
            selection.select(self._model.index(start, 0), self._model.index(end, last))
        flag = QItemSelectionModel.SelectionFlag
        self._is_selecting = True
        self.setAutoScroll(scroll)
        if rows:
            self.selectionModel().setCurrentIndex(self._model.index(rows[0], 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)
        self.setAutoScroll(True)
        self._is_selecting = False
        if rows and scroll:
            self.scrollTo(self._model.index(rows[0], 0))
        return rows[0] if rows else None

    def moveCursor(self, move: QTableView.CursorAction, keys: Qt.KeyboardModifier) -> QModelIndex:
        """Home and End go to the ends of the list, as with Ctrl, and not of the row."""
        if move in (QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd):
            keys |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(move, keys)

    def _rows_of(self, ids: Sequence[str]) -> list[int]:
        if len(ids) <= 1:
            return [row for row in map(self.listing.row_of, ids) if row is not None]
        wanted = set(ids)
        listed = self.listing.ids(0, self.listing.count)
        return [row for row, id in enumerate(listed) if id in wanted]

    def _set_up_header(self, columns: Sequence[Column]) -> None:
        header = self.horizontalHeader()
        header.setDefaultAlignment(_LEFT)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        width_of = self.fontMetrics().horizontalAdvance
        for number, column in enumerate(columns[1:], 1):
            widths = [width_of(render(sample)) + 2 * _PADDING for sample in column.samples]
            header.resizeSection(
                number, max([width_of(render(column.title)) + _SORT_ARROW, *widths])
            )
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(lambda: self.sorted.emit())
        # A table's header would otherwise select the whole column that is clicked.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()

    def _announce(self) -> None:
        if not self._is_selecting:
            selection = self.selectionModel().selection()
            spans = sorted((span.top(), span.height()) for span in selection.toList())
            ids = (id for span in spans for id in self.listing.ids(*span))
            self.picked.emit(list(dict.fromkeys(ids)))
