"""A half-entered action. It takes the place of the actor's panel, and Esc goes back."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPushButton, QWidget

from broquel.core.board.grid import Point
from broquel.core.messages import Words, render, tr
from broquel.ui.kit.buttons import Callback, button, icon_button
from broquel.ui.kit.layouts import STRETCH, column, row
from broquel.ui.kit.text import label
from broquel.ui.kit.theme import styled

SIDE_WIDTH = 340
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Prompt(QFrame):
    closed = Signal()
    """It is abandoned, with the prompts that led to it."""
    stepped_back = Signal()
    answered = Signal(object)
    """With what to do next."""

    waits = True
    """Letters and clicks on combatants are its answers, and not commands."""
    area: tuple[str, str, int | None, Point | None] | None = None
    """The caster, effect and slot whose area the board shows, and where, until it is pointed at."""

    def __init__(self, title: Words) -> None:
        super().__init__()
        styled(self, role="card", selected=True)
        self.setAccessibleName(render(title))
        cancel = icon_button("close", tr("Cancel"), self.closed.emit)
        heading = row((label(title, "heading", wrap=True), 1), column(cancel, STRETCH))
        self.body = column(heading, spacing=6, margin=8, on=self)

    def finish(self, then: Callback) -> None:
        self.answered.emit(then)

    def begin_with(self, key: str) -> None:
        """The GM opened it by typing the first key of an attack roll."""

    def point_at(self, id: str) -> None:
        """The GM clicked this combatant elsewhere in the window."""

    def aim_at(self, point: Point, end: Point | None = None) -> None:
        """The GM clicked this cell for `area`; for a wall, also the cell where it ends."""


class PromptField(QLineEdit):
    """A field that first offers each key to `take`, which says whether it used it."""

    def __init__(self, name: Words, take: Callable[[QKeyEvent], bool], hint: Words = "") -> None:
        super().__init__()
        self._take = take
        self.setAccessibleName(render(name))
        self.setPlaceholderText(render(hint))

    def event(self, event: QEvent) -> bool:
        """While it is empty, it has no use for the chords that edit text, such as Ctrl+Z."""
        if event.type() == QEvent.Type.ShortcutOverride and not self.text():
            assert isinstance(event, QKeyEvent)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._take(event):
            super().keyPressEvent(event)


def pad(keys: list[tuple[Words, Callback]], columns: int) -> QWidget:
    """Small buttons for the trackpad, which leave the focus in the field that they stand for."""
    holder = QWidget()
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    for position, (words, on_click) in enumerate(keys):
        key = unfocused(button(words, on_click))
        key.setMinimumWidth(30)
        grid.addWidget(key, *divmod(position, columns))
    for position in range(columns):
        grid.setColumnStretch(position, 1)
    return holder


def digit_pad(on_digit: Callable[[str], object], on_clear: Callback) -> QWidget:
    def typing(digit: str) -> Callback:
        return lambda: on_digit(digit)

    keys: list[tuple[Words, Callback]] = [(digit, typing(digit)) for digit in "1234567890"]
    holder = pad(keys, 6)
    grid = holder.layout()
    assert isinstance(grid, QGridLayout)
    grid.addWidget(unfocused(button(tr("Clear"), on_clear)), 1, 4, 1, 2)
    return holder


def unfocused(control: QPushButton) -> QPushButton:
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return control


class Refusal(Prompt):
    """Why an action was not done, with the offer to force it where that makes sense.

    One that `waits` stands in for a list, and keeps the name that is typed next from being taken
    for commands.
    """

    def __init__(self, reason: str, force: Callback | None = None, waits: bool = False) -> None:
        super().__init__(tr("The rules forbid it") if force else tr("That cannot be done"))
        self._force, self.waits = force, waits
        back = button(tr("Go back"), self.stepped_back.emit, role="primary")
        offers = [button(tr("Force it"), self._overrule, role="danger")] if force else []
        self.body.addWidget(label(reason, "warn", wrap=True))
        self.body.addLayout(row(*offers, STRETCH, back))
        if force:
            hint = tr("F forces it, and the log says so. Esc goes back.")
            self.body.addWidget(label(hint, "caption", wrap=True))
        elif waits:
            self.body.addWidget(label(tr("Enter or Esc goes back."), "caption", wrap=True))
        self.body.addStretch(1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def event(self, event: QEvent) -> bool:
        """F is for forcing here, whatever it is elsewhere."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(bool(self._force) and event.key() == Qt.Key.Key_F)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F:
            self._overrule()
        elif event.key() in ENTER:
            self.stepped_back.emit()
        else:
            super().keyPressEvent(event)

    def _overrule(self) -> None:
        if self._force:
            self.finish(self._force)
