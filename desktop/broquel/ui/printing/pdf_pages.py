"""A PDF's pages as images, through PDFium."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock

from pypdfium2 import PdfDocument
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage

_PDFIUM = Lock()
"""PDFium allows one call at a time in a process, and a print job runs beside the preview."""


class PdfPages:
    """It keeps nothing of PDFium's open, since any thread's garbage collection would close it."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        with self._opened() as document:
            self.sizes = [QSizeF(*document.get_page_size(page)) for page in range(len(document))]
            """In points."""

    def image(self, page: int, pixels_per_point: float) -> QImage:
        with self._opened() as document, closing(document[page]) as opened:
            bitmap = opened.render(pixels_per_point, rev_byteorder=True, prefer_bgrx=True)
            with closing(bitmap):
                shape = bitmap.width, bitmap.height, bitmap.stride
                return QImage(bytes(bitmap.buffer), *shape, QImage.Format.Format_RGBX8888).copy()

    @contextmanager
    def _opened(self) -> Iterator[PdfDocument]:
        with _PDFIUM, closing(PdfDocument(self.content)) as document:
            yield document
