"""Numbers, lengths and dice as people type them in cells. Each comes with the text left over."""

import re
import unicodedata
from fractions import Fraction

from broquel.core import dice
from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.messages import msg
from broquel.exchange.lengths import FEET_A_CELL, METRES_A_CELL
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.words import phrase

_PER_CELL = {words.FEET: FEET_A_CELL, words.METRES: METRES_A_CELL, words.CELLS: Fraction(1)}
_SIGNS = str.maketrans("−–—‐‑⁄", "-----/")
_NUMBER = re.compile(
    r"([+-]?) ?([0-9]{1,18}(?:[.,][0-9]{1,18})?|[.,][0-9]{1,18})(e[+-]?[0-9]{1,2}\b)?", re.I
)
_ASIDE = re.compile(r"$|\s*[(\[*†]|\s*[,;]\s|\s+\+?\s*[^\W\d_]{2}")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}|[0-9]{1,2}[-/][^\W\d]{3}\b")
_FRACTION = re.compile(r"([0-9]{1,4}) ?/ ?([1-9][0-9]{0,3})")
_UNIT = re.compile(r"\s*(?:/\s*[0-9.,]{1,8}\s*)?(?:([^\W\d_]+)\.?|(['’′]))?")
_TERM = r"(?:[0-9]* ?[dD] ?(?:[0-9]+|%)|[0-9]+)"
_DICE = re.compile(rf"{_TERM}(?:\s*[-+x×*]\s*{_TERM})*")
_AFTER_DICE = re.compile(r"$|\s*[(\[*/]|\s*[,;]\s|\s+[^\W\d]|\s*\+\s*[^\W\d]{2}")


def _normal(cell: str) -> str:
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_SIGNS)
    text = text.removeprefix("'").removeprefix("=").strip('"')
    if _DATE.match(text):
        raise BadInput(
            msg("“{cell}” is a date: format the column as text, and type it again", cell=cell[:40])
        )
    if cell.startswith(("=", "#")) and not re.fullmatch(r"[+-]?[0-9]+", text):
        raise BadInput(msg("it has a formula with an error, or with no result saved"))
    return text


def is_number(cell: str) -> bool:
    try:
        number(cell)
    except BadInput:
        return False
    return True


def _leading(cell: str) -> tuple[Fraction, str]:
    text = _normal(cell)
    found = _NUMBER.match(text)
    if not found:
        raise expected(msg("a number"), cell)
    sign, digits, exponent = found.groups("")
    if _THOUSANDS.fullmatch(digits) and not exponent:
        raise BadInput(
            msg(
                "“{cell}” could be thousands or decimals: type it with no separator, or with "
                "fewer decimals",
                cell=cell[:40],
            )
        )
    return Fraction(sign + digits.replace(",", ".") + exponent), text[found.end() :]


def number(cell: str) -> tuple[Fraction, str]:
    """`15`, `+2`, `1,5`, `1/4` or `15 (leather armour)`."""
    text = _normal(cell)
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


def length(cell: str, unit: str) -> tuple[int, str]:
    """In cells. `unit` is that of a bare number. Of "80/320 ft", the first counts."""
    start = re.match(r"[^\W\d]+ (?=[0-9])", cell)
    value, rest = _leading(cell[start.end() :] if start else cell)
    found = _UNIT.match(rest)
    assert found
    given = words.FEET if found[2] else words.UNITS.get("".join(phrase(found[1] or "")))
    if given or not found[1]:
        rest = rest[found.end() :]
    if not _ASIDE.match(rest) or (found[1] and not given):
        raise expected(msg("a length in cells, feet or metres"), cell)
    size = value / _PER_CELL[given or unit or words.CELLS]
    if size.denominator != 1 and (given or unit or words.CELLS) == words.CELLS:
        raise expected(msg("a whole number of cells, or a length such as 1.5 m"), cell)
    is_all_said = size.denominator == 1 and not start and "/" not in found[0]
    return int(size), rest.strip() if is_all_said else cell


def dice_in(cell: str) -> tuple[str, str]:
    """`1d8 + 2`, `1d8 slashing`, or `7 (2d4 + 2)` as stat blocks have it."""
    text = _normal(cell) if cell.startswith(("=", "#", "'")) or _DATE.match(cell) else cell
    try:
        dice.parse(text)
    except BadInput:
        text = re.sub(r"^[0-9]+ ?\(([^()]*[dD][0-9][^()]*)\)", r"\1", _normal(text))
        text = re.sub(r"^([0-9]+)[.,]0+$", r"\1", text)
        found = _DICE.match(text[: dice.MAX_LENGTH])
        if not found or not _AFTER_DICE.match(text, found.end()):
            raise
        dice.parse(found[0])
        return found[0], text[found.end() :].strip()
    return text, ""


def average(text: str) -> int:
    rolled = dice.parse(text)
    return max(1, (rolled.lowest + rolled.highest) // 2)
