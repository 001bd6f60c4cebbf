"""The look of every document: dark type, hairlines, and one colour that still reads as grey."""

from msgspec.structs import replace

from broquel.pdf.marks import Pen, Style

SANS, STRONG, ITALIC = "SourceSans3-Regular", "SourceSans3-Semibold", "SourceSans3-It"
SERIF, SERIF_STRONG = "SourceSerif4-Regular", "SourceSerif4-Semibold"

BLACK = (0.1, 0.1, 0.1)
GREY = (0.36, 0.36, 0.36)
MID = (0.6, 0.6, 0.6)
PALE = (0.78, 0.78, 0.78)
WASH = (0.94, 0.94, 0.94)
WHITE = (1.0, 1.0, 1.0)
ACCENT = (0.47, 0.13, 0.1)

TITLE = Style(SERIF_STRONG, 27, 31, BLACK)
SUBTITLE = Style(ITALIC, 10.5, 14, GREY)
KICKER = Style(STRONG, 7.5, 11, ACCENT, 0.7)
HEADING = Style(STRONG, 8.5, 12, ACCENT, 0.6)
NAME = Style(SERIF_STRONG, 13, 15.5, BLACK)
NUMBER = Style(SERIF_STRONG, 20, 22, BLACK)
BODY = Style(SANS, 9, 11.8, BLACK)
BOLD = replace(BODY, font=STRONG)
QUIET = replace(BODY, ink=GREY)
PROSE = Style(SERIF, 8.8, 12, BLACK)
DENSE = Style(SANS, 8, 10, BLACK)
DENSE_BOLD = replace(DENSE, font=STRONG)
DENSE_QUIET = replace(DENSE, font=ITALIC, ink=GREY)
SMALL = Style(SANS, 7, 8.8, GREY)
SMALL_ITALIC = replace(SMALL, font=ITALIC)
LABEL = replace(SMALL, font=STRONG)

HEAVY = Pen(ACCENT, 1.4)
RULE = Pen(ACCENT, 0.6)
HAIR = Pen(PALE, 0.4)
OUTLINE = Pen(BLACK, 0.9)
PENCIL = Pen(GREY, 0.5)

GUTTER = 18
SECTION_GAP = 11


def scaled(style: Style, share: float) -> Style:
    return replace(style, size=style.size * share, leading=style.leading * share)
