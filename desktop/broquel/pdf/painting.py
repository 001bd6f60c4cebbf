"""From pages of marks to the bytes of a PDF."""

import unicodedata
from collections.abc import Sequence
from io import BytesIO
from threading import Lock

from msgspec import Struct
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from broquel.core.languages import current_language
from broquel.core.messages import Message, msg, tr
from broquel.core.progress import Progress, no_progress
from broquel.pdf import fonts, styles
from broquel.pdf.marks import Bookmark, Box, Clipped, Group, Mark, Path, Pen, Picture, Style, Text
from broquel.pdf.pages import FOOT, MARGIN, Page, Pager
from broquel.pdf.typesetting import label

_LANGUAGE_TAGS = {"en": "en-GB", "pt": "pt-BR"}
_MAX_LETTERS_NAMED = 40
# reportlab's fonts are shared by all documents, and keep a read position while they are embedded.
_EMBEDDING = Lock()

rl_config.useA85 = 0  # Binary streams are smaller, and far quicker to write.


class Printed(Struct, frozen=True):
    content: bytes
    pages: int
    warnings: tuple[Message, ...]


class _Painter:
    def __init__(self, canvas: Canvas, height: float) -> None:
        self._canvas, self._height = canvas, height
        self._pen: Pen | None = None
        self._texts: list[tuple[float, float, Text]] = []
        self._bookmarks = 0
        self._level = -1
        self.missing: dict[str, None] = {}
        self.has_right_to_left = False

    def page(self, marks: Sequence[Mark]) -> None:
        self._pen, self._texts = None, []
        self._draw(marks, MARGIN, self._height - MARGIN)
        self._write()
        self._canvas.showPage()

    def _draw(self, marks: Sequence[Mark], x: float, y: float) -> None:
        """From here on y runs upwards, as it does in a PDF."""
        for mark in marks:
            if isinstance(mark, Group):
                self._draw(mark.marks, x + mark.x, y - mark.y)
            elif isinstance(mark, Text):
                self._texts.append((x + mark.x, y - mark.baseline, mark))
            elif isinstance(mark, Box):
                self._box(mark, x + mark.x, y - mark.y - mark.height)
            elif isinstance(mark, Path):
                self._path(mark, x, y)
            elif isinstance(mark, Picture):
                picture, bottom = ImageReader(BytesIO(mark.jpeg)), y - mark.y - mark.height
                self._canvas.drawImage(picture, x + mark.x, bottom, mark.width, mark.height)
            elif isinstance(mark, Clipped):
                self._clipped(mark, x, y)
            else:
                self._bookmark(mark, y)

    def _clipped(self, mark: Clipped, x: float, y: float) -> None:
        self._canvas.saveState()
        box = self._canvas.beginPath()
        box.rect(x, y - mark.height, mark.width, mark.height)
        self._canvas.clipPath(box, stroke=0)
        self._draw(mark.marks, x, y)
        self._canvas.restoreState()
        self._pen = None

    def _use_pen(self, pen: Pen) -> tuple[int, int]:
        """Whether to stroke, and whether to fill."""
        if pen != self._pen:
            self._pen = pen
            self._canvas.setLineWidth(pen.weight)
            self._canvas.setDash(list(pen.dash))
            if pen.stroke:
                self._canvas.setStrokeColorRGB(*pen.stroke)
            if pen.fill:
                self._canvas.setFillColorRGB(*pen.fill)
        return int(pen.stroke is not None), int(pen.fill is not None)

    def _box(self, box: Box, x: float, y: float) -> None:
        stroke, fill = self._use_pen(box.pen)
        if box.radius:
            self._canvas.roundRect(x, y, box.width, box.height, box.radius, stroke, fill)
        else:
            self._canvas.rect(x, y, box.width, box.height, stroke, fill)

    def _path(self, mark: Path, x: float, y: float) -> None:
        path = self._canvas.beginPath()
        for position, (dx, dy) in enumerate(mark.points):
            (path.lineTo if position else path.moveTo)(x + dx, y - dy)
        if mark.closed:
            path.close()
        self._canvas.drawPath(path, *self._use_pen(mark.pen))

    def _bookmark(self, mark: Bookmark, y: float) -> None:
        self._bookmarks += 1
        self._level = min(mark.level, self._level + 1)
        key = str(self._bookmarks)
        self._canvas.bookmarkHorizontalAbsolute(key, y + MARGIN / 2)
        self._canvas.addOutlineEntry(fonts.printable(mark.title) or key, key, self._level, True)

    def _write(self) -> None:
        """All of a page's text, over its drawings and in the order of reading."""
        out = self._canvas.beginText()
        style: Style | None = None
        chosen = None
        for x, y, text in self._texts:
            if text.style is not style:
                style = text.style
                out.setFillColorRGB(*style.ink)
                out.setCharSpace(style.tracking)
            out.setTextOrigin(x, y)
            for font, part in fonts.runs(text.text, style.font):
                if (font, style.size) != chosen:
                    chosen = (font, style.size)
                    out.setFont(font.fontName, style.size)
                out.textOut(part)
            if not text.text.isascii():
                self._check(text)
        self._canvas.drawText(out)

    def _check(self, text: Text) -> None:
        for letter in dict.fromkeys(text.text):
            if fonts.font_for(letter, text.style.font) is None:
                self.missing[letter] = None
            elif unicodedata.bidirectional(letter) in ("R", "AL"):
                self.has_right_to_left = True

    def warnings(self) -> list[Message]:
        found = []
        if self.missing:
            named = [f"{letter} (U+{ord(letter):04X})" for letter in self.missing]
            more = ["…"] if len(named) > _MAX_LETTERS_NAMED else []
            found.append(
                msg(
                    "No TrueType font that Broquel can use on this computer has these letters, "
                    "so each prints as “{mark}”: {letters}",
                    mark=fonts.STAND_IN,
                    letters=", ".join(named[:_MAX_LETTERS_NAMED] + more),
                )
            )
        if self.has_right_to_left:
            found.append(msg("Text that reads from right to left is printed from left to right."))
        return found


def _foot(pager: Pager, page: Page, last: int) -> list[Mark]:
    baseline, width = pager.height + FOOT - 2, pager.width
    number = tr("Page {n} of {total}", n=page.number, total=last)
    return [
        label(page.foot, styles.SMALL, 0, baseline, width * 0.8),
        label(number, styles.SMALL, width * 0.8, baseline, width * 0.2, "right"),
    ]


def _page_counts(pages: Sequence[Page]) -> list[int]:
    """For each page, how many pages its part has."""
    lasts: list[int] = []
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        if following is None or following.number == 1:
            lasts += [page.number] * page.number
    return lasts


class Document:
    """The same pages always give the same bytes: the file holds no date and no random id."""

    def __init__(self, pager: Pager, title: str) -> None:
        language = current_language()
        canvas = self._canvas = Canvas(
            BytesIO(),
            pager.size,
            invariant=True,
            pageCompression=1,
            # Or else the file names Helvetica, which is not embedded. The stubs mistype it.
            initialFontName=fonts.own_font(styles.SANS).fontName,  # type: ignore[arg-type]
            lang=_LANGUAGE_TAGS.get(language, language),
        )
        canvas.setTitle(fonts.printable(title))
        canvas.setCreator("Broquel")
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setViewerPreference("DisplayDocTitle", "true")
        self._pager, self._painter, self._count = pager, _Painter(canvas, pager.size[1]), 0

    def paint(self, pages: Sequence[Page], progress: Progress = no_progress) -> None:
        """Whole parts. Painting each as it is set lets its marks go, which keeps the cost even."""
        for done, (page, last) in enumerate(zip(pages, _page_counts(pages), strict=True)):
            progress(done, len(pages))
            self._painter.page([*page.marks, *_foot(self._pager, page, last)])
        self._count += len(pages)

    def finished(self, warnings: Sequence[Message] = ()) -> Printed:
        with _EMBEDDING:
            content = self._canvas.getpdfdata()  # type: ignore[no-untyped-call]
        return Printed(content, self._count, (*warnings, *self._painter.warnings()))


def render_pdf(pager: Pager, title: str, warnings: Sequence[Message] = ()) -> Printed:
    document = Document(pager, title)
    document.paint(pager.pages, pager.progress)
    return document.finished(warnings)
