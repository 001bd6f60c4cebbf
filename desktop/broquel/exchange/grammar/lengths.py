"""Lengths and ranges, in any unit: `10 ft.`, `1,5 m`, `6 squares`, `80/320`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.messages import msg
from broquel.exchange.grammar.text import Parsed, any_of, flat, has_words, spellings, without

FEET, METRES, CELLS, YARDS = "ft", "m", "cells", "yd"
CELL_SIZE = {FEET: Fraction(5), METRES: Fraction(3, 2), CELLS: Fraction(1), YARDS: Fraction(5, 3)}
UNITS = spellings(
    {
        FEET: "ft|feet|foot|fts|pes|pe|pies|pie",
        METRES: "m|mt|mts|metres|meters|metre|meter|metros|metro",
        CELLS: "cells|cell|squares|square|sq|sqs|hexes|hex|tiles|q|quadrados|quadrado|quadros"
        "|cuadros|cuadrados|casas|casa|celas|celulas|casillas|casilla|eidos",
        YARDS: "yd|yds|yards|yard|jardas|yardas",
    }
)
UNIT = rf"(?:(?:ft|sq|yd)\.|{any_of(UNITS)}(?![a-z])|')"
NUMBER = r"\d{1,5}(?:[.,]\d{1,3})?"
DISTANCE = rf"(?<![\d.,])({NUMBER})(?: ?/ ?[\d.,]{{1,7}})?[- ]{{0,2}}({UNIT})"
"""A length in prose. Two groups: the number, or the first of a pair such as 20/60, and the unit."""
RANGE = re.compile(
    rf"(?<![\d/.])(?<!\d,)(?P<normal>{NUMBER})(?:(?:[- ]{{0,2}}(?P<first_unit>{UNIT}))?"
    rf" ?/ ?(?P<long>{NUMBER}))?(?:[- ]{{0,2}}(?P<unit>{UNIT})|(?![\w]))"
)
"""A length, or a normal and a long range, with or without a unit."""
_LABEL = re.compile(r"\b(?:ranged?|reach|alcance|distancia)\b")
_NO_LENGTH = re.compile(
    r"(?:self|touch|melee|sight|special|unlimited|toque|pessoal|persoal|personal|especial"
    r"|corpo|cuerpo)\b(?! ?:? ?\d)"
)
_WORD_AFTER = re.compile(r" ?(?!(?:or|ou|o|and|e|y|reach|range|thrown)\b)[a-z]")


class Range(Struct, frozen=True):
    """In cells."""

    normal: int
    long: int | None = None


def unit_named(word: str) -> str:
    return FEET if word == "'" else UNITS[word.rstrip(".")]


def amount(number: str) -> Fraction:
    """`1,5` is one and a half, and `1,200` is twelve hundred: no length has three decimals."""
    return Fraction(re.sub(r"[.,](?=\d{3})", "", number).replace(",", "."))


def exact_cells(number: str, unit: str) -> Fraction:
    return amount(number) / CELL_SIZE[unit_named(unit)]


def cells(number: str, unit: str = FEET) -> int:
    """The whole cells in a length."""
    return int(exact_cells(number, unit))


def range_of(match: re.Match[str], bare_unit: str) -> Range:
    """From a match of `RANGE`."""
    unit = match["unit"] or match["first_unit"] or bare_unit
    return Range(
        cells(match["normal"], unit), cells(match["long"], unit) if match["long"] else None
    )


def main_range(low: str) -> re.Match[str] | None:
    """The first pair of a normal and a long range, or else the first length."""
    found = list(RANGE.finditer(low))
    return next((each for each in found if each["long"]), found[0] if found else None)


def read_range(text: str, bare_unit: str) -> Parsed[Range | None]:
    """A reach, a range or the size of an area. None for `Self`, `Touch` and the like."""
    low = flat(text)
    if _NO_LENGTH.match(low):
        return Parsed(None, text)
    match = main_range(low)
    has_unit = match and (match["unit"] or match["first_unit"])
    is_negative = match and low[: match.start()].strip() == "-"
    if not match or is_negative or (not has_unit and _WORD_AFTER.match(low, match.end())):
        raise expected(msg("a length in cells, feet or metres"), text)
    unit = has_unit or bare_unit
    size = exact_cells(match["normal"], unit)
    if size.denominator != 1 and unit_named(unit) == CELLS:
        raise not_whole(text)
    rest = without(low, [match.span(), *(label.span() for label in _LABEL.finditer(low))])
    is_all = size.denominator == 1 and not match["long"] and not has_words(rest)
    doubts = []
    if len(RANGE.findall(low)) > 1:
        doubts.append(msg("“{text}” has several lengths: {n} counts", text=text[:60], n=match[0]))
    return Parsed(range_of(match, bare_unit), "" if is_all else text, tuple(doubts))


def not_whole(text: str) -> BadInput:
    return expected(msg("a whole number of cells, or a length such as 1.5 m"), text)


def likely_unit(numbers: Sequence[Fraction], feet_from: int) -> str:
    """The unit of lengths that have none, or "" if they may well be cells.

    They are feet if nearly all are multiples of 5, and one of those is at least `feet_from`.
    """
    fives = [number for number in numbers if number % 5 == 0]
    if fives and 5 * len(fives) >= 4 * len(numbers) and max(fives) >= feet_from:
        return FEET
    are_steps = all(number % CELL_SIZE[METRES] == 0 for number in numbers)
    return METRES if are_steps and any(number.denominator > 1 for number in numbers) else ""
