"""A computed number, one click away from its working."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton

from broquel.core.arithmetic import equation, number
from broquel.core.explained import Term
from broquel.core.messages import Words, render, tr
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.text import set_tip
from broquel.ui.kit.theme import font, styled
from broquel.ui.kit.working import WorkingPopup


class StatButton(QPushButton):
    def __init__(
        self,
        term: Term,
        on_override: Callable[[int | None], object] | None = None,
        *,
        name: Words = "",
        signed: bool = False,
        overridden: bool = False,
    ) -> None:
        super().__init__()
        self._on_override, self._name, self._signed = on_override, name, signed
        styled(self, role="stat")
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_term(term, overridden)
        self.clicked.connect(self.explain)

    def set_term(self, term: Term, overridden: bool = False) -> None:
        self.term, self._overridden = term, overridden
        self.shown = number(term.value, self._signed)
        self.setAccessibleName(render(self._name or term.label))
        description = tr("{value}, overridden", value=self.shown) if overridden else self.shown
        self.setAccessibleDescription(description)
        set_tip(self, equation(term))
        styled(self, overridden=overridden)
        self.updateGeometry()
        self.update()

    def explain(self) -> None:
        WorkingPopup(
            self, self.term, self._on_override, overridden=self._overridden, signed=self._signed
        )

    def sizeHint(self) -> QSize:
        caption = QFontMetrics(font(12)).horizontalAdvance(self.accessibleName())
        return QSize(max(self.minimumSizeHint().width(), min(caption, 150) + 20), 48)

    def minimumSizeHint(self) -> QSize:
        value = QFontMetrics(font(20, strong=True)).horizontalAdvance(self.shown)
        return QSize(max(48, value + (36 if self._overridden else 20)), 48)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, inside = colours(), self.rect().adjusted(9, 4, -7, -2)
        with QPainter(self) as painter:
            painter.setFont(font(12))
            painter.setPen(theme.muted)
            caption = painter.fontMetrics().elidedText(
                self.accessibleName(), Qt.TextElideMode.ElideRight, inside.width()
            )
            painter.drawText(inside, Qt.AlignmentFlag.AlignTop, caption)
            painter.setFont(font(20, strong=True))
            painter.setPen(theme.text)
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, self.shown)
            if self._overridden:
                mark = QRect(inside.right() - 12, inside.bottom() - 18, 13, 13)
                paint_icon(painter, mark, "edit", theme.warn)
