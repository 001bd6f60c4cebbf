"""Showing a PDF on screen, and sending it to a printer."""

from PySide6.QtCore import QBuffer, QByteArray, QMargins, QObject, QRectF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPalette
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtPrintSupport import QPrinter

from broquel.core.errors import BroquelError
from broquel.core.messages import msg, tr
from broquel.core.progress import Progress
from broquel.ui.kit.colours import colours

_PRINT_DPI = 300
_POINTS_PER_INCH = 72


def document_of(content: bytes, owner: QObject) -> QPdfDocument:
    document = QPdfDocument(owner)
    buffer = QBuffer(document)
    buffer.setData(QByteArray(content))
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    document.load(buffer)
    return document


class Preview(QPdfView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setPageMode(QPdfView.PageMode.MultiPage)
        self.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self.setDocumentMargins(QMargins(12, 12, 12, 12))
        self.setPageSpacing(10)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Dark, colours().border)
        self.setPalette(palette)

    def show_pdf(self, content: bytes) -> None:
        self._replace(document_of(content, self))

    def clear(self) -> None:
        self._replace(QPdfDocument(self))

    def _replace(self, document: QPdfDocument) -> None:
        earlier = self.document()
        self.setDocument(document)
        self.verticalScrollBar().setValue(0)
        if earlier:
            earlier.deleteLater()

    def show_whole_page(self, is_whole: bool) -> None:
        self.setZoomMode(QPdfView.ZoomMode.FitInView if is_whole else QPdfView.ZoomMode.FitToWidth)


def new_printer(title: str, paper: str) -> QPrinter:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    size = QPageSize.PageSizeId.Letter if paper == "letter" else QPageSize.PageSizeId.A4
    printer.setDocName(title)
    printer.setPageSize(QPageSize(size))
    # The document has margins of its own, and cards must keep their size.
    printer.setFullPage(True)
    return printer


def _chosen_pages(printer: QPrinter, count: int) -> list[int]:
    ranges = printer.pageRanges()
    pages = [page for page in range(count) if ranges.isEmpty() or ranges.contains(page + 1)]
    if printer.pageOrder() == QPrinter.PageOrder.LastPageFirst:
        pages.reverse()
    return pages if printer.supportsMultipleCopies() else pages * printer.copyCount()


def send(content: bytes, printer: QPrinter, progress: Progress) -> None:
    """Print the pages that `printer` asks for. It touches no widget, so it can run as a job."""
    owner, painter = QObject(), QPainter()
    document = document_of(content, owner)
    pages = _chosen_pages(printer, document.pageCount())
    if not pages:
        raise BroquelError(msg("The document has none of those pages."))
    if not painter.begin(printer):
        raise BroquelError(msg("The printer did not take the job. Check that it is switched on."))
    try:
        for done, page in enumerate(pages):
            progress(done, len(pages))
            if done:
                printer.newPage()
            size = document.pagePointSize(page)
            image = document.render(page, (size * _PRINT_DPI / _POINTS_PER_INCH).toSize())
            paper = printer.paperRect(QPrinter.Unit.DevicePixel).size()
            fitted = size.scaled(paper, Qt.AspectRatioMode.KeepAspectRatio)
            painter.drawImage(QRectF(0, 0, fitted.width(), fitted.height()), image)
    except BaseException:
        printer.abort()
        raise
    finally:
        painter.end()
