"""From a file's bytes to text, whatever saved it and whatever the locale."""

import codecs
import re

from broquel.core.errors import BadInput
from broquel.core.messages import msg

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OLD_ENCODINGS = {"Windows-1252": "cp1252", "Mac Roman": "mac_roman", "DOS 850": "cp850"}
"""Those in which spreadsheets still save, the likeliest first."""
_USUAL = frozenset("áàâãäçéèêëíïñóôõöúüßÁÂÃÇÉÊÍÑÓÔÕÚºª°×½¼¿¡«»‘’“”–—…•€£\xa0")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x88][\x80-\xbf]")
_OTHER_SCRIPT = re.compile(rb"(?:(?![\x85\x95-\x97\xa0])[\x80-\xff]){5}")
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding where that had to be guessed."""
    declared = _declared(content)
    try:
        return tidy(content.decode(declared or "utf-8")), ""
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
    if declared or _UTF8_LETTER.search(content) or _OTHER_SCRIPT.search(content):
        if not declared:
            tidy(content.decode("latin-1"))
        problem = msg("its encoding is mixed or unknown: save it again as UTF-8")
        raise BadInput(problem, msg("line {n}", n=before.count("\n") + 1))
    high = bytes(byte for byte in content if byte > 127)

    def usual(name: str) -> int:
        return sum(letter in _USUAL for letter in high.decode(_OLD_ENCODINGS[name], "replace"))

    name = max(_OLD_ENCODINGS, key=usual)
    return tidy(content.decode(_OLD_ENCODINGS[name], "replace")), name


def _declared(content: bytes) -> str:
    """The encoding that a byte order mark gives away, or the zeros of UTF-16."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:400]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 > 8 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return ""


def tidy(text: str) -> str:
    """With one kind of line end, and without the marks that programs leave at either end."""
    is_marked = text.startswith("\ufeff")  # As an exported CSV is, whose notes may hold anything.
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if not is_marked and _BINARY.search(text):
        raise BadInput(msg("it is not text, a spreadsheet or a library"))
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text
