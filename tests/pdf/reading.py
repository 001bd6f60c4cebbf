"""Reading a PDF back with libraries that had no part in writing it."""

from io import BytesIO

import pypdfium2
from pypdf import PdfReader
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_TEXT

from broquel.core.messages import render

MARGIN = 40
PRINTABLE_MARGIN = 25
"""Cut marks lie in the margin, but within any printer's reach."""
_SLACK = 2
"""A J or an italic letter leans a little out of its line."""


def normalised(words):
    """Without case or spaces, so that a text is found wherever its lines were broken."""
    return "".join(render(words).casefold().split())


class ParsedPdf:
    def __init__(self, content):
        self.content = getattr(content, "content", content)
        self._pdf = pypdfium2.PdfDocument(self.content)
        self.pages = [page.get_textpage().get_text_range() for page in self._pdf]
        self.text = " ".join(" ".join(self.pages).split())
        self._normalised = normalised(self.text)
        self.size = tuple(map(round, self._pdf[0].get_size()))

    def __contains__(self, words):
        return normalised(words) in self._normalised

    def __repr__(self):
        return self.text[:3000]

    def count(self, words):
        return self._normalised.count(normalised(words))

    def missing_texts(self, wanted):
        return [render(words) for words in wanted if words not in self]

    @property
    def structure(self):
        return PdfReader(BytesIO(self.content))

    @property
    def bookmarks(self):
        return [mark.get_title() for mark in self._pdf.get_toc()]

    def boxes(self, page, kind=FPDF_PAGEOBJ_TEXT):
        """(left, bottom, right, top) of each object of a kind."""
        return [o.get_bounds() for o in self._pdf[page].get_objects() if o.type == kind]

    def pictures(self, page=0):
        return self.boxes(page, FPDF_PAGEOBJ_IMAGE)

    def darkness(self, page=0):
        """The share of the page's area that solid black would take the same ink to fill."""
        grey = self._pdf[page].render(scale=0.7, grayscale=True).to_pil().convert("L")
        return 1 - sum(n * level for level, n in enumerate(grey.histogram())) / (
            255 * grey.width * grey.height
        )

    def faults(self):
        """Whatever lies outside the margins, and each text that overlaps another."""
        return [(n + 1, *fault) for n in range(len(self.pages)) for fault in self._faults(n)]

    def _faults(self, number):
        page = self._pdf[number]
        width, height = page.get_size()
        texts = []
        for shown in page.get_objects():
            left, bottom, right, top = box = shown.get_bounds()
            is_text = shown.type == FPDF_PAGEOBJ_TEXT
            margin = MARGIN - _SLACK if is_text else PRINTABLE_MARGIN
            if min(left, bottom, width - right, height - top) < margin:
                yield "outside", box
            if is_text:
                texts.append(box)
        texts.sort(key=lambda box: box[1])
        for position, one in enumerate(texts):
            for other in texts[position + 1 :]:
                if other[1] >= one[3] - _SLACK:
                    break
                if min(one[2], other[2]) - max(one[0], other[0]) > _SLACK:
                    yield "overlap", page.get_textpage().get_text_bounded(*one)
