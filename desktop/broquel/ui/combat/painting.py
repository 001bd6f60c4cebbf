"""One line of painted text."""

from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from broquel.ui.kit.theme import font

_font = cache(font)
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def write(
    painter: QPainter,
    rect: QRect,
    text: str,
    colour: QColor,
    size: int = 14,
    *,
    strong: bool = False,
    right: bool = False,
) -> int:
    """Cut short to fit. Returns the width that it took."""
    if not text:
        return 0
    painter.setFont(_font(size, strong))
    painter.setPen(colour)
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, _RIGHT if right else _LEFT, text)
    return metrics.horizontalAdvance(text)
