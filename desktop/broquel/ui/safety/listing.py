"""The plain table that the backups and the bin are listed in."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from broquel.core.languages import current_language
from broquel.core.messages import Words, render
from broquel.ui.kit.text import tooltip


def when(moment: datetime) -> str:
    """In the GM's own time zone."""
    system = QLocale.system()
    locale = system if system.name().startswith(current_language()) else QLocale(current_language())
    return locale.toString(
        QDateTime.fromSecsSinceEpoch(int(moment.timestamp())), "d MMM yyyy, HH:mm"
    )


def table(name: Words, header: Sequence[Words], rows: Iterable[Sequence[Words]]) -> QTreeWidget:
    view = QTreeWidget()
    view.setAccessibleName(render(name))
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setHeaderLabels([render(title) for title in header])
    for cells in rows:
        item = QTreeWidgetItem(view, [render(cell) for cell in cells])
        item.setToolTip(len(cells) - 1, tooltip(cells[-1]))
    for column in range(len(header) - 1):
        view.resizeColumnToContents(column)
        view.setColumnWidth(column, min(view.columnWidth(column) + 16, 260))
    if first := view.topLevelItem(0):
        view.setCurrentItem(first)
    view.setMinimumSize(680, 300)
    return view


def chosen_rows(view: QTreeWidget) -> list[int]:
    return [view.indexOfTopLevelItem(item) for item in view.selectedItems()]
