"""Shares as rows of small bars."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from broquel.core.messages import Words, render
from broquel.core.odds import percent
from broquel.ui.kit.colours import colours
from broquel.ui.kit.text import ElidedLabel, label


class MeterRow(NamedTuple):
    name: Words
    share: float
    """How much of the bar is filled."""
    figure: Words
    remark: Words = ""


class _Meter(QWidget):
    def __init__(self, share: float, is_danger: bool) -> None:
        super().__init__()
        self._share, self._is_danger = share, is_danger
        self.setFixedHeight(6)
        self.setMinimumWidth(40)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        fill = theme.bad if self._is_danger else theme.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.border)
            painter.drawRoundedRect(self.rect(), 3, 3)
            if self._share:
                painter.setBrush(fill)
                width = max(3, self.width() * self._share)
                painter.drawRoundedRect(QRectF(0, 0, width, 6), 3, 3)


def chances(entries: Sequence[tuple[Words, float, Words]], is_danger: bool) -> QLayout:
    """A name, a meter and a figure for each, with any remark below."""
    rows = [MeterRow(name, chance, percent(chance), remark) for name, chance, remark in entries]
    return meters(rows, is_danger)


def meters(rows: Sequence[MeterRow], is_danger: bool) -> QLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(8)
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(0, 4)
    grid.setColumnStretch(1, 3)
    grid.setColumnMinimumWidth(2, 38)
    for line, (name, share, words, remark) in enumerate(rows):
        figure = label(words, "strong")
        figure.setAccessibleName(render(name))
        grid.addWidget(ElidedLabel(name), 2 * line, 0)
        grid.addWidget(_Meter(share, is_danger), 2 * line, 1)
        grid.addWidget(figure, 2 * line, 2, Qt.AlignmentFlag.AlignRight)
        if remark:
            caption = label(remark, "caption", wrap=True)
            caption.setContentsMargins(0, 0, 0, 5)  # Nearer to its own row than to the next.
            grid.addWidget(caption, 2 * line + 1, 0, 1, 3)
    return grid
