"""A PDF on screen, page under page. Only the pages in view are drawn and kept."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from broquel.core.messages import tr
from broquel.ui.kit.colours import colours
from broquel.ui.printing.pdf_pages import PdfPages

_MARGIN = 12
_SCROLL_STEP = 20


class Preview(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.pages: PdfPages | None = None
        self._shows_whole_pages = False
        self._scale = 1.0
        self._places: list[QRect] = []
        self._images: dict[int, QImage] = {}
        self.setAccessibleName(tr("Preview"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(_SCROLL_STEP)

    def show_pdf(self, content: bytes) -> None:
        self.pages = PdfPages(content)
        self._lay_out()
        self.verticalScrollBar().setValue(0)

    def clear(self) -> None:
        self.pages = None
        self._lay_out()

    def show_whole_page(self, is_whole: bool) -> None:
        self._shows_whole_pages = is_whole
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, top = self.viewport().rect(), self.verticalScrollBar().value()
        in_view = view.translated(0, top)
        shown = [page for page, place in enumerate(self._places) if place.intersects(in_view)]
        self._images = {page: self._image(page) for page in shown}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(view, colours().border)
            for page, image in self._images.items():
                painter.drawImage(self._places[page].translated(0, -top).topLeft(), image)

    def _image(self, page: int) -> QImage:
        assert self.pages
        image, ratio = self._images.get(page), self.devicePixelRatioF()
        if image is None or image.devicePixelRatio() != ratio:
            image = self.pages.image(page, self._scale * ratio)
            image.setDevicePixelRatio(ratio)
        return image

    def _lay_out(self) -> None:
        """Fit the pages to the view, and keep the same part of the document at its top."""
        sizes = self.pages.sizes if self.pages else []
        view, bar = self.viewport(), self.verticalScrollBar()
        reached = bar.value() / self._places[-1].bottom() if self._places else 0
        room = (view.size() - QSize(_MARGIN, _MARGIN) * 2).expandedTo(QSize(_MARGIN, _MARGIN))
        fits = [room.width() / size.width() for size in sizes]
        if self._shows_whole_pages:
            fits += [room.height() / size.height() for size in sizes]
        self._scale, self._places, self._images = min(fits, default=1), [], {}
        top = _MARGIN
        for size in sizes:
            width, height = round(size.width() * self._scale), round(size.height() * self._scale)
            self._places.append(QRect((view.width() - width) // 2, top, width, height))
            top += height + _MARGIN
        bar.setRange(0, max(0, top - view.height()))
        bar.setPageStep(view.height() - _MARGIN)
        bar.setValue(round(reached * (top - _MARGIN)))
        view.update()
