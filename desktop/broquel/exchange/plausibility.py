"""Numbers that were read without fault, but that hardly any creature has.

A doubt is only reported: the GM knows the creature, and may well mean it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from broquel.core import sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.arithmetic import number
from broquel.core.errors import BadInput
from broquel.core.fields import Field, Record, Records, Shape
from broquel.core.game import Game
from broquel.core.messages import Words, msg
from broquel.exchange.grammar.dice import mean
from broquel.exchange.report import Finding, RecordSource
from broquel.systems import shared
from broquel.systems.hit_points import HP, HP_DICE

_ON_A_GRID = {"speed": (0, 20), "size": (1, 8), "reach": (0, 12), "range": (1, 240)}
"""The lowest and the highest usual value of each field, in cells."""
_D20 = {
    **_ON_A_GRID,
    "hp": (1, 2_000),
    "ac": (3, 40),
    "base": (10, 25),
    "proficiency": (1, 10),
    "challenge": (0, 30),
    "to_hit": (-6, 35),
    "dc": (5, 35),
    "attributes": (0, 45),
    "skills": (-20, 60),
    "overrides": (-10, 30),
}
_SCORES = "attributes"
_HIGHEST_MODIFIER = 6
_MOST_INITIATIVE = 20
_MOST_ATTACKS = 8
_MOST_DAMAGE = 200


def check_plausibility(game: Game, record: Record, source: RecordSource) -> None:
    """Add each doubt to the part that gave the number."""
    usual = _D20 if "to_hit" in game.schema.lists[sheet.WEAPONS].shape.by_key else _ON_A_GRID
    shape = game.schema.lists[source.category].shape if source.category else game.schema.character
    scored = next((part for part in source.parts if _SCORES in part.values), None)
    for part in source.parts:
        causes = list(_unusual(shape, part.values, usual)) if game.space == "grid" else []
        if HP_DICE.key in part.values and (cause := _far_from_dice(record)):
            causes.append(cause)
        if part is scored and usual is _D20 and _seem_modifiers(record.get(_SCORES, {})):
            causes.append(msg("all its scores are so low that they may be modifiers"))
        for cause in causes:
            doubt = Finding("doubt", source.name, part.label, cause, part.place or source.place)
            if doubt not in part.findings:
                part.findings.append(doubt)


def _seem_modifiers(scores: Mapping[str, int]) -> bool:
    return len(scores) > 3 and max(scores.values()) <= _HIGHEST_MODIFIER


def _far_from_dice(record: Record) -> Words:
    """Tables round, and add a little; a quarter more or less is a slip or a choice."""
    points, rolled = HP.of(record), HP_DICE.of(record)
    if not rolled or abs(points - mean(rolled)) <= max(3.0, float(mean(rolled)) / 4):
        return ""
    return msg(
        "{n} hit points are far from the {mean} that {dice} averages",
        n=points,
        mean=int(mean(rolled)),
        dice=rolled,
    )


def _unusual(shape: Shape, values: Record, usual: Mapping[str, tuple[int, int]]) -> Iterator[Words]:
    if LEVEL.key in values:  # A spell has formulas, and ranges of its own.
        return
    for key, value in values.items():
        field = shape.by_key.get(key)
        if field is sheet.ROUTINE:
            if (count := sum(map(sheet.COUNT.of, value))) > _MOST_ATTACKS:
                yield msg("{n} attacks in one action are unusually many", n=count)
        elif isinstance(field, Records):
            for entry in value:
                yield from _unusual(field.shape, entry, usual)
        elif key == sheet.DAMAGE.key and value and _is_too_much(value):
            yield msg("{field} {n} is unusually high", field=sheet.DAMAGE.label, n=value)
        elif field and key in usual and not isinstance(value, str):
            yield from _outside(field, value, *usual[key])


def _is_too_much(damage: str) -> bool:
    try:
        return mean(damage) > _MOST_DAMAGE
    except BadInput:
        return False  # It has names, which only a sheet gives a value.


def _outside(field: Field[Any], value: Any, lowest: int, highest: int) -> Iterator[Words]:
    for name, each in value.items() if isinstance(value, dict) else [("", value)]:
        label: Words = name or field.label
        if name == shared.INITIATIVE.key:
            label = shared.INITIATIVE.label
        if each > (_MOST_INITIATIVE if name == shared.INITIATIVE.key else highest):
            if field.key in _ON_A_GRID:
                yield msg("{field} of {n} cells is unusually high", field=label, n=each)
            else:
                yield msg("{field} {n} is unusually high", field=label, n=str(each))
        elif each < lowest:
            yield msg("{field} {n} is unusually low", field=label, n=number(each))
