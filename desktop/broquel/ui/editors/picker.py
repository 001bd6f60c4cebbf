"""Choosing an entry of the gear list by typing its name, or making one that is not there."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from broquel.core import sheet
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import Words, tr
from broquel.core.names import fold
from broquel.ui.kit.colours import colours
from broquel.ui.kit.geometry import place_beside
from broquel.ui.kit.icons import icon
from broquel.ui.kit.inputs import line_edit
from broquel.ui.kit.layouts import column
from broquel.ui.kit.theme import styled

MAX_LISTED = 200
_SIZE = (420, 300)


class GearPicker(QFrame):
    """Opens at once beside `anchor`. `on_new` gets the name that was typed, which may be empty."""

    def __init__(
        self,
        anchor: QWidget,
        kind: Words,
        entries: Sequence[Record],
        describe: Callable[[Record], str],
        on_entry: Callable[[Record], object],
        on_new: Callable[[str], object],
    ) -> None:
        super().__init__(anchor.window(), Qt.WindowType.Popup)
        styled(self, role="popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries = sorted(entries, key=lambda entry: fold(sheet.NAME.of(entry)))
        self._kind, self._describe, self._on_entry, self._on_new = kind, describe, on_entry, on_new
        placeholder = tr("Search the gear list, or name a new one")
        self._search = line_edit(tr("Find or make"), placeholder=placeholder, icon="search")
        self._search.setMaxLength(MAX_NAME)
        self._list = styled(QTreeWidget(), role="flat")
        self._list.setAccessibleName(tr("Gear list"))
        self._list.setColumnCount(2)
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        column(self._search, self._list, margin=8, on=self)
        self._search.textChanged.connect(self._fill)
        self._list.itemClicked.connect(self._take)
        self._fill("")
        self.resize(*_SIZE)
        place_beside(self, anchor)
        self.show()
        self._search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self, text: str) -> None:
        wanted = fold(text)
        found = [entry for entry in self._entries if wanted in fold(sheet.NAME.of(entry))]
        found.sort(key=lambda entry: not fold(sheet.NAME.of(entry)).startswith(wanted))
        self._found: list[Record | None] = [*found[:MAX_LISTED]]
        self._found.insert(len(self._found) if wanted else 0, None)
        self._list.clear()
        for entry in self._found:
            item = QTreeWidgetItem(self._list)
            if entry:
                item.setText(0, sheet.NAME.of(entry))
                item.setText(1, " ".join(self._describe(entry).split()))
                item.setForeground(1, colours().muted)
            else:
                name = text.strip()
                new = tr("Make “{name}”", name=name) if name else tr("New: {kind}", kind=self._kind)
                item.setText(0, new)
                item.setIcon(0, icon("add", "accent"))
                item.setFirstColumnSpanned(True)
        self._list.setCurrentIndex(self._list.model().index(0, 0))

    def _take(self) -> None:
        entry, name = self._found[self._list.currentIndex().row()], self._search.text().strip()
        self.close()
        if entry:
            self._on_entry(entry)
        else:
            self._on_new(name)
