"""Small read-only tables of text."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from broquel.core.messages import Words, render


class TextTable(QTreeWidget):
    """Each column is as wide as its text, and the one numbered `wide` takes what is left."""

    def __init__(self, name: Words, wide: int = 0) -> None:
        super().__init__()
        self._wide = wide
        self.setAccessibleName(render(name))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)

    def fill(self, titles: Sequence[Words], rows: Iterable[Sequence[Words]]) -> None:
        self.clear()
        self.setColumnCount(len(titles))
        self.setHeaderLabels([render(title) for title in titles])
        self.addTopLevelItems([QTreeWidgetItem([render(cell) for cell in row]) for row in rows])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(self._wide % len(titles), QHeaderView.ResizeMode.Stretch)
