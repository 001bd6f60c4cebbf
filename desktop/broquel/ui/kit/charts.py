"""Numbers as pictures: health, and the spread of a roll."""

from collections.abc import Mapping
from typing import Any, SupportsFloat

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from broquel.core.arithmetic import number
from broquel.core.messages import Words, render
from broquel.core.odds import percent
from broquel.ui.kit.colours import colours
from broquel.ui.kit.text import set_tip
from broquel.ui.kit.theme import font

_MIN_HEIGHT_FOR_TEXT = 12
_AXIS_HEIGHT = 15


def health_colour(left: int, full: int) -> QColor:
    theme = colours()
    return theme.good if left * 2 > full else theme.warn if left * 4 > full else theme.bad


def paint_health(
    painter: QPainter, rect: QRect | QRectF, left: int, full: int, text: str | None = None
) -> None:
    """A bar with `text`, by default `left / full`. One too thin for text is drawn solid."""
    theme, bar = colours(), QRectF(rect)
    colour = health_colour(left, full)
    has_text = bar.height() >= _MIN_HEIGHT_FOR_TEXT
    radius = min(4.0, bar.height() / 2)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.border)
    painter.drawRoundedRect(bar, radius, radius)
    if left > 0 and full > 0:
        width = max(radius, bar.width() * min(1, left / full))
        painter.setBrush(theme.soft(colour, 0.45) if has_text else colour)
        painter.drawRoundedRect(QRectF(bar.x(), bar.y(), width, bar.height()), radius, radius)
    if has_text:
        painter.setPen(theme.text)
        painter.setFont(font(min(12, int(bar.height()) - 2), strong=True))
        painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, _health_text(left, full, text))
    painter.restore()


def _health_text(left: int, full: int, text: str | None) -> str:
    return f"{number(left)} / {full}" if text is None else text


class HealthBar(QWidget):
    def __init__(self, name: Words, left: int = 0, full: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(render(name))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(64)
        self.set_health(left, full)

    def set_health(self, left: int, full: int, text: str | None = None) -> None:
        self._health = (left, full, text)
        self.setAccessibleDescription(_health_text(left, full, text))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(110, 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_health(painter, self.rect(), *self._health)


class BarChart(QWidget):
    """The chance of each outcome, in the order given. Pointing at a bar gives its figure."""

    def __init__(self, name: Words, height: int = 64) -> None:
        super().__init__()
        self._bars: list[tuple[str, float]] = []
        self.setAccessibleName(render(name))
        self.setMinimumWidth(90)
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMouseTracking(True)

    def set_chances(self, chances: Mapping[Any, SupportsFloat]) -> None:
        bars = [(str(outcome), float(chance)) for outcome, chance in chances.items()]
        if bars == self._bars:
            return
        self._bars = bars
        self.setAccessibleDescription(", ".join(map(self._describe, range(len(self._bars)))))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = int(event.position().x() / self._step())
        set_tip(self, self._describe(position) if 0 <= position < len(self._bars) else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        tallest = max((chance for _, chance in self._bars), default=0)
        if not tallest:
            return
        step, floor = self._step(), self.height() - _AXIS_HEIGHT
        gap = min(3.0, step / 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours().accent)
            for position, (_, chance) in enumerate(self._bars):
                height = max(1.0, floor * chance / tallest) if chance else 0
                bar = QRectF(position * step + gap / 2, floor - height, step - gap, height)
                painter.drawRoundedRect(bar, 1.5, 1.5)
            painter.fillRect(QRectF(0, floor, step * len(self._bars), 1), colours().outline)
            self._paint_axis(painter, step)

    def _paint_axis(self, painter: QPainter, step: float) -> None:
        painter.setFont(font(11))
        painter.setPen(colours().muted)
        free = 0.0
        for position, (outcome, _) in enumerate(self._bars):
            width = painter.fontMetrics().horizontalAdvance(outcome)
            x = max(0.0, min((position + 0.5) * step - width / 2, self.width() - width))
            if x >= free:
                painter.drawText(round(x), self.height() - 3, outcome)
                free = x + width + 7

    def _step(self) -> float:
        return min(44.0, self.width() / max(1, len(self._bars)))

    def _describe(self, position: int) -> str:
        outcome, chance = self._bars[position]
        return f"{outcome}: {percent(float(chance))}"
