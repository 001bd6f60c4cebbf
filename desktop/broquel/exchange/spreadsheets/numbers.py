"""Numbers as people type them in cells. Each comes with the text left over."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.messages import msg

_SIGNS = str.maketrans("−–—‐‑⁄", "-----/")
_NUMBER = re.compile(
    r"([+-]?) ?([0-9]{1,18}(?:[.,][0-9]{1,18})?|[.,][0-9]{1,18})(e[+-]?[0-9]{1,2}\b)?", re.I
)
_ASIDE = re.compile(r"$|\s*[(\[*†]|\s*[,;]\s|\s+\+?\s*[^\W\d_]{2}")
_THOUSANDS = re.compile(r"['=+−-]{0,2} ?[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9])")
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}|[0-9]{1,2}[-/][^\W\d]{3}\b")
_FRACTION = re.compile(r"([0-9]{1,4}) ?/ ?([1-9][0-9]{0,3})")


def typed(cell: str) -> str:
    """The cell as it was typed. Raises `BadInput` if a spreadsheet has made it something else."""
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_SIGNS)
    text = text.removeprefix("'").removeprefix("=").strip('"')
    if _DATE.match(text):
        raise BadInput(
            msg("“{cell}” is a date: format the column as text, and type it again", cell=cell[:40])
        )
    if cell.startswith(("=", "#")) and not re.fullmatch(r"[+-]?[0-9]+", text):
        raise BadInput(msg("it has a formula with an error, or with no result saved"))
    return text


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    try:
        number(cell)
    except BadInput:
        return False
    return True


def check_thousands(cell: str) -> None:
    if _THOUSANDS.match(cell):
        raise BadInput(
            msg(
                "“{cell}” could be thousands or decimals: type it with no separator, or with "
                "fewer decimals",
                cell=cell[:40],
            )
        )


def _leading(cell: str) -> tuple[Fraction, str]:
    text = typed(cell)
    found = _NUMBER.match(text)
    if not found:
        raise expected(msg("a number"), cell)
    sign, digits, exponent = found.groups("")
    if not exponent:
        check_thousands(cell)
    return Fraction(sign + digits.replace(",", ".") + exponent), text[found.end() :]


def number(cell: str) -> tuple[Fraction, str]:
    """`15`, `+2`, `1,5`, `1/4` or `15 (leather armour)`."""
    text = typed(cell)
    if found := _FRACTION.match(text):
        value, rest = Fraction(int(found[1]), int(found[2])), text[found.end() :]
        if value >= 1:  # "12/12" is hit points left and full, and no fraction.
            raise expected(msg("a number"), cell)
    else:
        value, rest = _leading(cell)
    if not _ASIDE.match(rest):
        raise expected(msg("a number"), cell)
    return value, rest.strip()


def whole_number(cell: str) -> tuple[int, str]:
    if cell.isascii() and cell.isdecimal() and len(cell) < 10:
        return int(cell), ""
    value, rest = number(cell)
    if value.denominator != 1:
        raise expected(msg("a whole number"), cell)
    return int(value), rest
