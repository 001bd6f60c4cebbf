"""Labels and tooltips in which a GM's text stays text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import QLabel, QWidget

from broquel.core.messages import Words, render
from broquel.ui.kit.theme import styled


def escape_mnemonics(words: Words) -> str:
    """For buttons, menus and tabs, where Qt takes `&` to mark a shortcut and a tab to start one."""
    return render(words).replace("&", "&&").replace("\t", " ")


def tooltip(words: Words) -> str:
    """For `setToolTip` and `ToolTipRole`, which would read a GM's `<b>` as HTML."""
    text = render(words)
    return GuiQt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal) if text else ""


def set_tip(target: QWidget | QAction, words: Words) -> None:
    target.setToolTip(tooltip(words))


def label(words: Words = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: title, heading, strong, muted, caption, error, warn, good."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(render(words))
    result.setWordWrap(wrap)
    return styled(result, role=role)


def heading(words: Words) -> QLabel:
    return label(words, "heading")


def muted(words: Words = "", wrap: bool = False) -> QLabel:
    return label(words, "muted", wrap)


def badge(words: Words, tone: str = "") -> QLabel:
    """A small pill. Tones: accent, good, warn, bad."""
    result = styled(label(words, "badge"), tone=tone)
    result.setFixedHeight(18)
    return result


class ElidedLabel(QLabel):
    """One line that ends in … when it does not fit, and then has the whole in its tooltip."""

    def __init__(self, words: Words = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        styled(self, role=role)
        self.setText(render(words))

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._update_tooltip()

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), 30), hint.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_tooltip()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._elided())

    def _elided(self) -> str:
        # The hint is in whole pixels, so text that was given its hint may need a fraction more.
        room = self.contentsRect().width() + 1
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)

    def _update_tooltip(self) -> None:
        set_tip(self, self.text() if self.parent() and self._elided() != self.text() else "")
