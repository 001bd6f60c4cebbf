"""What painted widgets share: a line of text, and pictures that stay sharp."""

from functools import cache, lru_cache
from math import ceil, log2

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap, QPixmapCache

from broquel.ui.kit.theme import font

_font = cache(font)
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def write(
    painter: QPainter,
    rect: QRect | QRectF,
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
    text, width = _elided(text, size, strong, int(rect.width()))
    painter.drawText(rect, _RIGHT if right else _LEFT, text)
    return width


@lru_cache(maxsize=2048)
def _elided(text: str, size: int, strong: bool, room: int) -> tuple[str, int]:
    metrics = QFontMetrics(_font(size, strong))
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return text, metrics.horizontalAdvance(text)


def faded(colour: QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def blank_pixmap(width: float, height: float, ratio: float) -> QPixmap:
    pixmap = QPixmap(max(1, ceil(width * ratio)), max(1, ceil(height * ratio)))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def downscaled(picture: QPixmap, width: float) -> QPixmap:
    """A painter that shrinks a picture by more than half leaves it jagged; this does not."""
    halvings = int(log2(max(1, picture.width() / max(1, width))))
    if not halvings:
        return picture
    key = f"{picture.cacheKey()} / {halvings}"
    smaller = QPixmap()
    if not QPixmapCache.find(key, smaller):
        smooth = Qt.TransformationMode.SmoothTransformation
        smaller = picture.scaledToWidth(picture.width() >> halvings, smooth)
        QPixmapCache.insert(key, smaller)
    return smaller
