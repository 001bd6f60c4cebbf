"""Ways of telling the GM something without stopping them."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from broquel.core.messages import Words, render, tr
from broquel.ui.kit.buttons import Callback, button, icon_button
from broquel.ui.kit.icons import IconLabel
from broquel.ui.kit.layouts import STRETCH, clear, column, row
from broquel.ui.kit.text import ElidedLabel, label, muted
from broquel.ui.kit.theme import styled

_TOAST_MILLISECONDS = 7000


class InlineError(QLabel):
    """What is wrong with `field`. Place it beside the field; it takes no room while all is well."""

    def __init__(self, field: QWidget | None = None) -> None:
        super().__init__()
        self._field = field
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        styled(self, role="error")
        self.hide()

    def set_error(self, problem: Words | Exception) -> None:
        """Show `problem`, or nothing if it is empty."""
        text = str(problem)
        self.setText(text)
        self.setVisible(bool(text))
        if self._field is not None:
            styled(self._field, invalid=bool(text)).setAccessibleDescription(text)


class EmptyState(QWidget):
    """What a view shows when it has nothing: a sentence, and buttons for what to do next."""

    def __init__(self, icon: str, sentence: Words, *buttons: QWidget, title: Words = "") -> None:
        super().__init__()
        self.setAccessibleName(render(title or sentence))
        self.sentence = muted(sentence, wrap=True)
        texts = [label(title, "heading", wrap=True)] if title else []
        texts.append(self.sentence)
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(STRETCH, IconLabel(icon, "disabled", 40), STRETCH)
        offers = row(STRETCH, *buttons, STRETCH)
        column(STRETCH, picture, *texts, 4, offers, STRETCH, margin=16, on=self)


class Banner(QFrame):
    """A notice that stays until it is hidden. It starts hidden."""

    def __init__(self) -> None:
        super().__init__()
        styled(self, role="banner")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._icon = IconLabel("warning")
        self._text = label(wrap=True)
        self._buttons = row()
        row(2, self._icon, (self._text, 1), self._buttons, spacing=8, margin=6, on=self)
        self.hide()

    def announce(self, words: Words, *offers: tuple[Words, Callback], tone: str = "warn") -> None:
        """Tones: warn, bad, and accent for information."""
        self._icon.set_icon("info" if tone == "accent" else "warning", tone)
        self._text.setText(render(words))
        self.setAccessibleName(render(words))
        clear(self._buttons)
        for name, callback in offers:
            self._buttons.addWidget(button(name, callback))
        styled(self, tone=tone).show()


class Toast(QFrame):
    """A brief message at the window's bottom. It replaces the last, and never takes the focus."""

    def __init__(self, near: QWidget, words: Words, undo: Callback | None = None) -> None:
        window = near.window()
        for old in window.findChildren(Toast, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.close()
        super().__init__(window)
        self._undo = undo
        styled(self, role="toast")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(render(words))
        buttons: list[QWidget] = [icon_button("close", tr("Dismiss"), self.close)]
        if undo:
            buttons.insert(0, button(tr("Undo"), self._run_undo, icon="undo", role="quiet"))
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        row(8, ElidedLabel(words), 6, *buttons, spacing=2, margin=4, on=self)
        window.installEventFilter(self)
        timer = QTimer(self)
        timer.timeout.connect(self._expire)
        timer.start(_TOAST_MILLISECONDS)
        self._place()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room = self.window().size()
        self.ensurePolished()
        self.resize(min(self.sizeHint().width(), room.width() - 32), self.sizeHint().height())
        self.move((room.width() - self.width()) // 2, room.height() - self.height() - 20)

    def _expire(self) -> None:
        if not self.underMouse():
            self.close()

    def _run_undo(self) -> None:
        self.close()
        if self._undo:
            self._undo()
