"""Where the GM types over one part of a file, for one record or for its column."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from broquel.core.messages import Words, msg, render, tr
from broquel.exchange.mends import OWN_TEXT, Cell, Scope, cells_in
from broquel.exchange.report import RecordSource
from broquel.ui.kit.buttons import button
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import STRETCH, column, row
from broquel.ui.kit.text import ElidedLabel

_LINES = 3


class _TextBox(QPlainTextEdit):
    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class MendEditor(QWidget):
    mended = Signal(object, object, str)
    """The cells, their new text or None for the file's, and the scope."""

    def __init__(self) -> None:
        super().__init__()
        self._cell: Cell | None = None
        self._sources: Sequence[RecordSource] = ()
        self._shown = ""
        self._hint = ElidedLabel(role="muted")
        self.text = _TextBox()
        self.text.setAccessibleName(tr("Text to read"))
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 18)
        self.text.entered.connect(self.mend)
        self._scope = ComboBox(tr("Mend it in"))
        self._scope.setMinimumWidth(250)
        self._scope.chosen.connect(self._show_hint)
        self._restore = button(tr("As in the file"), lambda: self._emit(None), role="quiet")
        buttons = row(button(tr("Mend"), self.mend, icon="edit"), self._restore, STRETCH)
        controls = column(self._scope, buttons, STRETCH)
        column(self._hint, row((self.text, 1), controls, spacing=8), spacing=4, on=self)

    @property
    def is_edited(self) -> bool:
        """The GM has typed something that is not yet read."""
        return self.isEnabled() and self.text.toPlainText() != self._shown

    def show_cell(self, cell: Cell | None, sources: Sequence[RecordSource]) -> None:
        self._cell, self._sources = cell, sources
        self.setEnabled(bool(cell and cell[1].key))
        self.text.setPlainText(cell[1].to_read if cell else "")
        self._shown = self.text.toPlainText()
        scopes: list[tuple[Scope, Words]] = [("record", msg("This record only"))]
        if cell and cell[1].key:
            whole = cells_in("column", cell, sources)
            alike = sum(part.text == cell[1].text for _, part in whole)
            if 1 < alike < len(whole):
                scopes.append(("alike", msg("All with the same text ({n})", n=alike)))
            if len(whole) > 1:
                scopes.append(("column", msg("The whole column ({n})", n=len(whole))))
        self._scope.set_options(scopes)
        self._restore.setEnabled(bool(cell and cell[1].mended is not None))
        self._show_hint()

    def _show_hint(self) -> None:
        hint = tr("Type what the file should say, and press Enter. The file itself is not changed.")
        if self._scope.key() == "column":
            hint = tr("{mark} stands for each cell's own text, as in “{mark} ft”.", mark=OWN_TEXT)
        elif self._cell and not self._cell[1].key:
            hint = tr("This follows from the other parts: mend those.")
        self._hint.setText(render(hint))

    def mend(self) -> None:
        self._emit(self.text.toPlainText().strip())

    def _emit(self, text: str | None) -> None:
        if self._cell:
            scope = cast(Scope, self._scope.key())
            self.mended.emit(cells_in(scope, self._cell, self._sources), text, scope)
