"""A drawing that zooms, pans and fits."""

from PySide6.QtCore import QEvent, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

ZOOM_STEP = 1.25
_MARGIN = 8
_NOTCH = 120


def strips_around(outer: QRect, inner: QRect) -> list[QRect]:
    """The strips of `outer` that `inner` does not cover."""
    inner = inner.intersected(outer)
    if inner.isEmpty():
        return [outer]
    strips = (
        outer.adjusted(0, 0, 0, inner.top() - outer.bottom() - 1),
        outer.adjusted(0, inner.bottom() + 1 - outer.top(), 0, 0),
        QRect(outer.left(), inner.top(), inner.left() - outer.left(), inner.height()),
        QRect(inner.right() + 1, inner.top(), outer.right() - inner.right(), inner.height()),
    )
    return [strip for strip in strips if not strip.isEmpty()]


class Canvas(QWidget):
    """It keeps the whole drawing in view until the GM zooms or pans."""

    scales = (1.0, 1.0, 1.0)
    """Pixels to a unit of the drawing: the minimum, the maximum when fitting, and the maximum."""

    margin = _MARGIN
    """Pixels left round the drawing when it is fitted."""

    def __init__(self) -> None:
        super().__init__()
        self.scale = self._zoom = 1.0
        self.origin = QPointF()
        """Where the drawing's (0, 0) is on the widget."""
        self.is_fitted = True
        self.fixed_scale: float | None = None
        """A scale that neither fitting nor zooming changes."""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 100)

    def extent(self) -> QRectF:
        raise NotImplementedError

    def snapped(self, scale: float) -> float:
        """The scale to draw at, when `scale` is wanted."""
        return scale

    def sizeHint(self) -> QSize:
        return QSize(560, 360)

    def to_drawing(self, at: QPointF) -> QPointF:
        return (at - self.origin) / self.scale

    def to_widget(self, x: float, y: float) -> QPointF:
        return self.origin + QPointF(x, y) * self.scale

    def fit(self) -> None:
        extent = self.extent()
        self.is_fitted = True
        if not extent.isEmpty():
            across = (self.width() - 2 * self.margin) / extent.width()
            down = (self.height() - 2 * self.margin) / extent.height()
            self._zoom = max(0.01, min(across, down, self.scales[1]))
            self.scale = self.fixed_scale or self.snapped(self._zoom)
            self._set_origin(QRectF(self.rect()).center() - extent.center() * self.scale)

    def refit(self) -> None:
        """Follow a change in the size of the drawing or of the widget."""
        if self.is_fitted:
            self.fit()
        else:
            self._set_origin(self.origin)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        if self.fixed_scale:
            return
        around = QRectF(self.rect()).center() if around is None else around
        held = self.to_drawing(around)
        least = min(self.scales[0], self._zoom)
        self._zoom = min(max(self._zoom * factor, least), self.scales[2])
        self.scale, self.is_fitted = self.snapped(self._zoom), False
        self._set_origin(around - held * self.scale)

    def pan_by(self, shift: QPointF) -> None:
        before, self.is_fitted = self.origin, False
        self.origin = self._within_limits(before + shift)
        if self.origin != before:
            self.show_pan((self.origin - before).toPoint())

    def show_pan(self, shift: QPoint) -> None:
        """Repaint after the drawing has moved by so many pixels."""
        self.update()

    def reveal(self, rect: QRectF) -> None:
        """Pan no more than it takes to show a part of the widget that is now out of sight."""
        # At a fixed scale there may be miniatures on the screen, which would not follow.
        if not self.fixed_scale and not QRectF(self.rect()).contains(rect):
            room = QRectF(self.rect()).marginsRemoved(QMarginsF(*[3 * _MARGIN] * 4))
            across = max(0, room.left() - rect.left()) or min(0, room.right() - rect.right())
            down = max(0, room.top() - rect.top()) or min(0, room.bottom() - rect.bottom())
            self.pan_by(QPointF(across, down))

    def _set_origin(self, origin: QPointF) -> None:
        self.origin = self._within_limits(origin)
        self.update()

    def _within_limits(self, origin: QPointF) -> QPointF:
        """Some of the drawing always stays at the middle of the widget, so it cannot be lost."""
        extent, middle = self.extent(), QRectF(self.rect()).center()
        low, high = (middle - c * self.scale for c in (extent.bottomRight(), extent.topLeft()))
        x, y = min(max(origin.x(), low.x()), high.x()), min(max(origin.y(), low.y()), high.y())
        return QPointF(round(x), round(y))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / _NOTCH), event.position())
        elif self.fixed_scale or not self.is_fitted:
            pixels = event.pixelDelta()
            self.pan_by(QPointF(event.angleDelta()) / 2 if pixels.isNull() else QPointF(pixels))
        event.accept()

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)
