"""Reading one cell for one field."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from broquel.core import sheet
from broquel.core.errors import BadInput, at
from broquel.core.fields import (
    Choice,
    Choices,
    DiceText,
    Field,
    Flag,
    Numbers,
    Option,
    OptionalWhole,
    Rating,
    Records,
    Shape,
    Text,
    Whole,
    expected,
    whole,
)
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.defences import read_defences
from broquel.exchange.dnd5e.rows import save_key, score_for
from broquel.exchange.spreadsheets import numbers, words
from broquel.exchange.spreadsheets.slots import BY_HEADER, LENGTHS, SAVES, Slot, option_named
from broquel.exchange.spreadsheets.words import phrase
from broquel.exchange.strict_json import looks_like_json, parse_json
from broquel.systems.hit_points import HP, HP_DICE

_PIECE = re.compile(r"(?:\([^()]{0,200}\)|(?<=[0-9]),(?=[0-9])|[^,;\n])+")
_NAMED_NUMBER = re.compile(
    r"([^\W\d_][^,;\n:=_+0-9−–—]{0,80}?)[ :=_]*([+−–-]?[0-9]+(?:[.,][0-9]+)?\b|[-–—](?!\w))"
)
_STATED_HP = re.compile(r"\(?\b([0-9]{1,7}) ?(?:hp|pvs?|pg)\b\)?", re.IGNORECASE)
_LEFT_OF_FULL = re.compile(r"([0-9]{1,7}) ?/ ?([0-9]{1,7})")
_SIGNED = re.compile(r"(.*?)[\s:]*([+−–-] ?[0-9]{1,3})")
_TYPE = "type"


class Value(Struct, frozen=True):
    value: Any
    """None where the cell gives the field nothing."""
    is_partial: bool = False
    """The cell says more, so it is kept as text too."""
    besides: dict[str, object] = {}
    """What it says of other fields, which counts unless they have columns of their own."""


def pieces(cell: str) -> list[str]:
    """The entries of a list, which commas in brackets do not split."""
    return [piece for found in _PIECE.findall(cell) if (piece := found.strip())]


def read_cell(slot: Slot, cell: str, header: str = "") -> Value:
    """The checked value of a cell that is not empty. Raises `BadInput`."""
    field = slot.field
    if isinstance(field, Numbers) and slot.option:
        value, rest = numbers.whole_number(cell)
        name = header if slot.option == BY_HEADER else slot.option
        return Value(field.read({name: score_for(value) if slot.unit else value}), bool(rest))
    if slot.option:
        return _one_save(slot.option, cell)
    if field.key == sheet.SIDE.key and phrase(header) in words.PLAYERS:
        # Under "Player" stands a player's name, or a yes or no.
        is_ours = fold(cell) in words.NO or option_named(sheet.SIDE.options, cell) == sheet.ENEMY
        return Value(sheet.ENEMY if is_ours else sheet.PLAYER, not is_ours)
    if isinstance(field, Text):
        return Value(field.read(cell))
    if looks_like_json(cell):
        return Value(field.read(parse_json(cell)))
    if field.key == HP_DICE.key:
        return _hit_dice(cell)
    for kind, read in _READERS:
        if isinstance(field, kind):
            return read(field, cell, slot)
    raise expected(msg("JSON, as in an exchange file"), cell)


def _whole(field: Field[Any], cell: str, slot: Slot) -> Value:
    first, *others = phrase(cell) or ("",)
    if field.key in LENGTHS:
        if first in words.NO_LENGTHS and not any(map(str.isdecimal, others)):
            return Value(None, True)
        value, rest = numbers.length(cell, slot.unit)
        return Value(field.read(value), bool(rest))
    if field.key == sheet.SIZE.key and first in words.SIZES:
        return Value(words.SIZES[first], bool(others) or words.SIZES[first] == 1)
    if field.key == HP.key and re.match(r"[0-9]* ?[dD][0-9]", cell):
        rolled = _hit_dice(cell)
        return Value(rolled.besides.get(HP.key), True, {HP_DICE.key: rolled.value})
    both = _LEFT_OF_FULL.fullmatch(cell) if field.key == HP.key else None
    if both and int(both[1]) <= int(both[2]):
        return Value(field.read(int(both[2])), both[1] != both[2])
    if first.isalpha() and is_named(field, first):
        cell = cell[len(first) :].lstrip(" :")
    value, rest = numbers.whole_number(cell)
    if not rest or is_named(field, rest):
        return Value(field.read(value))
    return _with_aside(field.read(value), field, rest, slot.shape)


def is_named(field: Field[Any], text: str) -> bool:
    return phrase(text) in (phrase(field.key), *words.HEADERS.get(field.key, ()))


def _with_aside(value: object, field: Field[Any], rest: str, shape: Shape) -> Value:
    """`22 (4d8 + 4)` gives hit dice too, and `12 + Dex (max 2)` a cap."""
    if field.key == HP.key and "d" in rest and (rolled := _hit_dice(rest.strip("()"), False)).value:
        return Value(value, rolled.is_partial, {HP_DICE.key: rolled.value})
    cap = re.search(r"\bmax\w*\.? \+?([0-9])\b", fold(rest))
    return Value(value, True, {"max_dex": int(cap[1])} if cap and "max_dex" in shape.by_key else {})


def _hit_dice(cell: str, must: bool = True) -> Value:
    """`2d8 + 2`, or `1/4 d8 (1 hp)`, whose dice are no dice that can be rolled."""
    stated = _STATED_HP.search(cell)
    try:
        text, rest = numbers.dice_in(_STATED_HP.sub("", cell).replace("plus", "+").strip())
    except BadInput:
        if must and not stated:
            raise
        text, rest = "", cell
    if "d" not in text.lower():
        return Value(
            None if rest else text, bool(rest), {HP.key: HP.read(int(stated[1]))} if stated else {}
        )
    points = HP.read(int(stated[1]) if stated else numbers.average(text))
    return Value(HP_DICE.read(text), bool(rest), {HP.key: points})


def _rating(field: Rating, cell: str, _: Slot) -> Value:
    value, rest = numbers.number(cell)
    return Value(field.read(float(value)), bool(rest))


def _flag(_: Flag, cell: str, __: Slot) -> Value:
    if fold(cell) not in words.YES | words.NO:
        raise expected(msg("yes or no"), cell)
    return Value(fold(cell) in words.YES)


def _choice(field: Choice, cell: str, _: Slot) -> Value:
    if key := option_named(field.options, cell):
        return Value(field.read(key))
    if field.key not in (CATEGORY, sheet.KIND.key):
        return Value(field.read(cell))
    # "Martial ranged weapon" and "Armadura leve" say more than the field holds.
    key, kind = _option_in(field.options, cell), _option_in(sheet.KIND.options, cell)
    is_weapon = field.key == CATEGORY and kind and key in (None, sheet.WEAPONS)
    if is_weapon:
        return Value(sheet.WEAPONS, True, {sheet.KIND.key: kind})
    return Value(field.read(key or cell), True)


def _option_in(options: tuple[Option, ...], cell: str) -> str | None:
    """The one option that some of the cell's words spell, if only one is spelt."""
    said = phrase(cell[:80])
    runs = (" ".join(said[n : n + size]) for size in (1, 2, 3) for n in range(len(said)))
    found = {option_named(options, run) for run in runs} - {None}
    return found.pop() if len(found) == 1 else None


def _choices(field: Choices, cell: str, _: Slot) -> Value:
    if field.open:
        return Value(field.read(pieces(cell)))
    listed = [(piece, _SIGNED.fullmatch(piece[:80])) for piece in pieces(cell)]
    found = [option_named(field.options, bonus[1] if bonus else piece) for piece, bonus in listed]
    if not any(found):
        raise expected(
            msg("one of {options}", options=", ".join(o.key for o in field.options)), cell
        )
    typed = {
        save_key(key): numbers.whole_number(bonus[2])[0]
        for key, (_, bonus) in zip(found, listed, strict=True)
        if key and bonus and field.key == SAVES
    }
    chosen = field.read([key for key in found if key])
    return Value(chosen, not all(found), {sheet.OVERRIDES.key: typed} if typed else {})


def _one_save(ability: str, cell: str) -> Value:
    """Its bonus, or whether it is proficient."""
    if not cell.isdecimal() and fold(cell) in words.YES | words.NO:
        return Value([ability] if fold(cell) in words.YES else None)
    bonus, rest = numbers.whole_number(cell)
    return Value([ability], bool(rest), {sheet.OVERRIDES.key: {save_key(ability): bonus}})


def _named_numbers(field: Numbers, cell: str, _: Slot) -> Value:
    """`Str 15, Dex 12, Con -` or `Espada 4; Arco 1`."""
    found: dict[str, int] = {}
    has_more = bool(re.search(r"[-–—](?!\w)", cell))
    for name, shown in _NAMED_NUMBER.findall(cell):
        key = option_named(field.options, name) or name.strip()
        with at(key):
            if fold(key) in map(fold, found):
                if field.options:
                    raise BadInput(msg("it is given twice"))
                has_more = True
                continue
            if shown not in words.NOTHING:
                found[key] = whole(numbers.whole_number(shown)[0])
    rest = _NAMED_NUMBER.sub("", cell)
    for piece in pieces(rest):
        if key := option_named(field.options, piece.split()[0]):
            raise BadInput(expected(msg("a whole number"), piece).cause, key)
    return Value(field.read(found) or None, has_more or bool(pieces(rest)))


def _dice(field: DiceText, cell: str, slot: Slot) -> Value:
    text, rest = numbers.dice_in(cell)
    types = slot.shape.by_key.get(_TYPE)
    if rest and field.key == sheet.DAMAGE.key and isinstance(types, Choice):
        said = (word for word in phrase(rest) if (word,) not in words.HEADERS[field.key])
        if key := option_named(types.options, " ".join(w for w in said if w != field.key)):
            return Value(field.read(text), False, {types.key: key})
    return Value(field.read(text), bool(rest))


def _records(field: Records, cell: str, _: Slot) -> Value:
    if field.shorthand != _TYPE:
        raise expected(msg("JSON, as in an exchange file"), cell)
    types, rest = read_defences(cell)
    return Value(field.read(types) or None, bool(rest))


_READERS: tuple[tuple[Any, Callable[[Any, str, Slot], Value]], ...] = (
    (Whole | OptionalWhole, _whole),
    (DiceText, _dice),
    (Choice, _choice),
    (Choices, _choices),
    (Numbers, _named_numbers),
    (Rating, _rating),
    (Flag, _flag),
    (Records, _records),
)
