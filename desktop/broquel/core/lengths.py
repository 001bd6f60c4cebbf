"""Lengths as a campaign writes them. They are stored in cells, and formulas count cells."""

from typing import Any

from broquel.core.arithmetic import number
from broquel.core.fields import Choice, Field, Option, OptionalWhole, Record, Whole
from broquel.core.messages import Words, counted, msg

CELLS, METRES, FEET = "cells", "m", "ft"
UNIT = Choice(
    "unit",
    msg("Lengths are in"),
    CELLS,
    msg("A cell is 1.5 m or 5 ft. Formulas always count cells"),
    options=(
        Option(CELLS, msg("Cells")),
        Option(METRES, msg("Metres"), ("metres", "meters")),
        Option(FEET, msg("Feet"), ("feet",)),
    ),
)
"""A ruling. A game that lacks it counts cells."""

WORDING_RULINGS = (UNIT.key, "spell_word")
"""The keys of the rulings that change how a sheet reads, and none of its numbers."""

_FEET_IN_A_CELL = 5
_KEYS = frozenset(
    {"speed", "range", "long_range", "reach", "push", "burst", "cone", "line", "cube"}
    | {"width", "wall", "ring"}
)


def length(rulings: Record, cells: int) -> Words:
    """Such as `30 ft`, `4.5 m` or `6 cells`."""
    unit = UNIT.of(rulings)
    if unit == FEET:
        return msg("{n} ft", n=number(cells * _FEET_IN_A_CELL))
    if unit == CELLS:
        return counted("{n} cell", "{n} cells", cells)
    whole, has_half = divmod(3 * abs(cells), 2)
    metres = number(whole if cells >= 0 else -whole)
    return msg("{n}.5 m", n=metres) if has_half else msg("{n} m", n=metres)


def short_length(rulings: Record, cells: int) -> Words:
    """The same, but cells are a bare number, as in `Speed +2`."""
    return number(cells) if UNIT.of(rulings) == CELLS else length(rulings, cells)


def is_in_units(rulings: Record, field: Field[Any]) -> bool:
    """Whether the field is a length that the campaign shows otherwise than in cells."""
    return is_length(field) and UNIT.of(rulings) != CELLS


def is_length(field: Field[Any]) -> bool:
    return isinstance(field, Whole | OptionalWhole) and field.key in _KEYS
