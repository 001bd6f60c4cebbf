"""Our typefaces, and the system's for the letters that ours lack."""

import os
import re
import struct
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from broquel.pdf.marks import Style
from broquel.pdf.styles import SANS
from broquel_resources import FONTS

STAND_IN = "?"
"""Printed for a letter that no font has."""

_SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# Fonts of wide coverage, best first. Reading every font of a system would take many seconds.
_FALLBACKS = (
    r"dejavusans|segoeui|seguisym|arial|arial unicode|arialuni",
    r"droidsansfallback.*|yugothr|msgothic|meiryo|msyh|malgun|nirmala|applegothic",
    r"ipa.*|takao.*|vl-.*|wqy-.*|nanumgothic|notosans(jp|sc|tc|kr).*",
    r"noto(sans|emoji).*-regular|symbola.*|freesans|freeserif|unifont.*",
)
_INVISIBLE = ("Cc", "Cf", "Cs")
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f]")


def printable(text: str) -> str:
    """One line of composed letters, without the characters that have no shape."""
    if text.isascii() and text.isprintable():
        return text
    if text.replace("\u00a0", " ").isprintable() and not _VARIATION_SELECTORS.search(text):
        return unicodedata.normalize("NFC", text)
    spaced = re.sub(r"[^\S\u00a0]", " ", _VARIATION_SELECTORS.sub("", text))
    seen = (letter for letter in spaced if unicodedata.category(letter) not in _INVISIBLE)
    return unicodedata.normalize("NFC", "".join(seen))


@cache
def own_font(name: str) -> TTFont:
    font = TTFont(name, str(FONTS / f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return font


@cache
def _system_files() -> list[Path]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _SYSTEM_FOLDERS)
    files = sorted(p for f in folders if f.is_absolute() for p in f.rglob("*.[tT][tT][fFcC]"))
    return [p for names in _FALLBACKS for p in files if re.fullmatch(names, p.stem.lower())]


@cache
def _system_font(path: Path) -> TTFont | None:
    """None for a font that is damaged, has outlines of another kind, or may not be embedded."""
    try:
        font = TTFont(f"fallback {path.stem}", str(path))
    except (TTFError, OSError, ValueError, LookupError, struct.error):
        return None
    pdfmetrics.registerFont(font)
    return font


def _has(font: TTFont, letter: str) -> bool:
    return bool(font.face.charToGlyph.get(ord(letter)))


@lru_cache(maxsize=20_000)
def font_for(letter: str, wanted: str) -> TTFont | None:
    """The font that draws `letter`, if any does."""
    for name in (wanted, SANS):
        if _has(own_font(name), letter):
            return own_font(name)
    fallbacks = map(_system_font, _system_files())
    return next((font for font in fallbacks if font and _has(font, letter)), None)


def runs(text: str, wanted: str) -> list[tuple[TTFont, str]]:
    """`text`, cut wherever the font changes."""
    own = own_font(wanted)
    if text.isascii() or all(font_for(letter, wanted) is own for letter in set(text)):
        return [(own, text)]
    cut = groupby(text, lambda letter: font_for(letter, wanted))
    return [
        (font, "".join(letters)) if font else (own, STAND_IN * len(list(letters)))
        for font, letters in cut
    ]


@lru_cache(maxsize=50_000)
def _unit_width(text: str, wanted: str) -> float:
    return sum(font.stringWidth(part, 1) for font, part in runs(text, wanted))


def width_of(text: str, style: Style) -> float:
    return _unit_width(text, style.font) * style.size + style.tracking * len(text)
