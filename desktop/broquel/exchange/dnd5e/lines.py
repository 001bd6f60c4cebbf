"""The lines of a text, each with what its markup and its first words say about it."""

import re

from msgspec import Struct

from broquel.exchange.dnd5e.block import Section
from broquel.exchange.dnd5e.labels import label_of, section_of
from broquel.exchange.dnd5e.markup import plain, without_tags
from broquel.exchange.dnd5e.run_together import cut_apart, unwrapped

_MARGIN = re.compile(r"([\s>]*+)(?:(#{1,6})\s*+|[-*+•]\s++(?=\D)|(\[![\w-]{1,20}\][+-]?))?")
_STYLE = re.compile(r"\{\{[^\s{}]{0,200}|\}\}|\{[^\s{}]{1,200}\}|::++|\|(?![^\[\]]{0,200}\]\])")
"""Homebrewery's frames and styles, and the bars of a table."""
_BOLD = re.compile(r"(?:[*_]{2,3}|<(?:b|strong)>(?:<(?:i|em)>)?)([^*_<]{1,150})[*_<]")
_FRAME = re.compile(r"\{\{[^\s{}]{0,200}|\}\}|</?(?:div|aside|blockquote|details)\b[^<>]{0,300}>")
_BOX = re.compile(
    r"monster|stat-?block|note|descriptive|quote|aside|sidebar|variant|callout|details"
)
_RATING_FIRST = re.compile(r"^[(\[]?((?:CR|ND|VD) ?[\d/½¼⅛]{1,4})(?:[)\]]|:| [-–—]) ([^\W\d].*)$")
_CALLOUT_LEVEL = 6
_NO_WORDS = re.compile(r"[\s|:=_~{}\\-]*+|\\(?:page|column)\w*+")


class Line(Struct, frozen=True):
    number: int
    text: str
    heading: int = 0
    """Its level as a Markdown heading."""
    bold: str = ""
    """The words in bold that open it."""
    is_apart: bool = False
    """A blank line or a break comes before it."""
    label: str = ""
    """The key of the statistic that it opens with."""
    section: Section | None = None
    """That which it heads."""
    depth: int = 0
    """How many quotes and frames it is inside."""
    box: int = 0
    """Which of the text's outermost boxes it is in, from 1."""
    table: int = 0
    """Which of the text's tables it is a row of, from 1."""


class _Layout:
    """Follows the boxes and tables of a text, line by line."""

    def __init__(self) -> None:
        self.depth = self.box = self.table = 0
        self._frames: list[bool] = []
        self._boxes = self._tables = 0
        self._in_html_table = False

    def enter(self, quotes: int, raw: str) -> None:
        framed = sum(self._frames)
        for mark in _FRAME.findall(raw):
            if not mark.startswith(("}}", "</")):
                self._frames.append(bool(_BOX.search(mark)))
            elif self._frames:
                self._frames.pop()
        del self._frames[20:]
        self.depth = quotes + max(framed, sum(self._frames))
        self._boxes += bool(self.depth and not self.box)
        self.box = self._boxes if self.depth else 0
        is_row = self._in_html_table or "<table" in raw or raw.startswith("|") or " | " in raw
        self._in_html_table = (self._in_html_table or "<table" in raw) and "</table" not in raw
        self._tables += is_row and not self.table
        self.table = self._tables if is_row else 0


def _as_one_title(heading: str) -> str:
    """A name may be broken before a small word, and may have its rating in front."""
    heading = re.sub(r"\n(?=(?:of|the|d[aeo]s?|del) )", " ", heading)
    return _RATING_FIRST.sub(r"\2 (\1)", heading)


def lines_of(text: str) -> list[Line]:
    """The lines that have words in them. One that was run together is cut into several."""
    lines: list[Line] = []
    layout, is_apart = _Layout(), True
    for number, raw in enumerate(unwrapped(text).split("\n"), 1):
        margin = _MARGIN.match(raw)
        assert margin
        heading, raw = _CALLOUT_LEVEL if margin[3] else len(margin[2] or ""), raw[margin.end() :]
        layout.enter(margin[1].count(">"), raw)
        shown = plain(_STYLE.sub(" ", without_tags(raw)))
        if heading and not any(label_of(piece)[0] for piece in shown.split("\n")[1:]):
            shown = _as_one_title(shown)
        if raw.startswith("```") or (shown != "-" and _NO_WORDS.fullmatch(shown)):
            is_apart = True
            continue
        bold = plain(match[1]) if (match := _BOLD.match(raw)) else ""
        for piece in (piece for whole in shown.split("\n") for piece in cut_apart(whole)):
            piece = piece.rstrip("# ") or piece if heading else piece
            section = section_of(piece)
            label = "" if section else label_of(piece)[0]
            where = layout.depth, layout.box, layout.table
            lines.append(Line(number, piece, heading, bold, is_apart, label, section, *where))
            heading, bold, is_apart = 0, "", True
        is_apart = raw.rstrip().endswith(("<br>", "</p>")) or bool(margin[2] or margin[3])
    return lines
