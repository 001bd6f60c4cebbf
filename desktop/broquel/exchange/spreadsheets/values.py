"""Reading one cell for one field."""

import re
from collections.abc import Callable
from contextlib import suppress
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
    Record,
    Records,
    Text,
    Whole,
    expected,
    whole,
)
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import DiceFormulaText, uses_names
from broquel.core.messages import Words, msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.attack_lists import read_listed
from broquel.exchange.dnd5e.damage import read_damage
from broquel.exchange.dnd5e.defences import read_conditions, read_defences
from broquel.exchange.dnd5e.rows import save_key, score_for
from broquel.exchange.grammar.dice import DICE, SPAN, are_dice, read_dice
from broquel.exchange.grammar.hit_points import is_placeholder, read_hit_points
from broquel.exchange.grammar.initiative import read_initiative
from broquel.exchange.grammar.lengths import CELLS, read_range
from broquel.exchange.grammar.sizes import SIZE, size_in, size_of_abbreviation
from broquel.exchange.grammar.speed import names_a_mode, read_speed
from broquel.exchange.grammar.text import flat, has_words
from broquel.exchange.spreadsheets import numbers, words
from broquel.exchange.spreadsheets.slots import BY_HEADER, LENGTHS, SAVES, Slot, option_named
from broquel.exchange.spreadsheets.words import phrase
from broquel.exchange.strict_json import looks_like_json, parse_json
from broquel.systems.d20.sheet import CREATURE, EXTRA, IMMUNE, LONG_RANGE
from broquel.systems.hit_points import HP, HP_DICE
from broquel.systems.shared import INITIATIVE

_PIECE = re.compile(r"(?:\([^()]{0,200}\)|(?<=[0-9]),(?=[0-9])|[^,;\n])+")
_NAMED_NUMBER = re.compile(
    r"([^\W\d_][^,;\n:=_+0-9−–—]{0,80}?)[ :=_]*([+−–-]?[0-9]+(?:[.,][0-9]+)?\b|[-–—](?!\w))"
)
_SIGNED = re.compile(r"(.*?)[\s:(]*([+−–-]? ?[0-9]{1,3})\)?")
_TYPE = "type"
_OWN_COLUMNS = (sheet.NAME.key, sheet.NOTES.key, "to_hit")
_CRITICAL = re.compile(r"[x×*] ?[234]$|^[234] ?[x×*]")


class Value(Struct, frozen=True):
    value: Any
    """None where the cell gives the field nothing."""
    is_partial: bool = False
    """The cell says more, so it is kept as text too."""
    besides: Record = {}
    """What it says of other fields, which counts unless they have columns of their own."""
    doubts: tuple[Words, ...] = ()


def pieces(cell: str) -> list[str]:
    """The entries of a list, which commas in brackets do not split."""
    return [piece for found in _PIECE.findall(cell) if (piece := found.strip())]


def read_cell(slot: Slot, cell: str, header: str = "") -> Value:
    """The checked value of a cell that is not empty. Raises `BadInput`."""
    field = slot.field
    if slot.option:
        return _one_option(slot, cell, header)
    if field.key == sheet.SIDE.key and phrase(header) in words.PLAYERS:
        # Under "Player" stands a player's name, or a yes or no.
        is_ours = fold(cell) in words.NO or option_named(sheet.SIDE.options, cell) == sheet.ENEMY
        return Value(sheet.ENEMY if is_ours else sheet.PLAYER, not is_ours)
    if isinstance(field, Text):
        size = size_in(cell) if field is CREATURE else None
        return Value(field.read(cell), besides={sheet.SIZE.key: size} if size and size > 1 else {})
    if field.key == sheet.SPEED.key:
        speed = read_speed(cell if names_a_mode(cell) else _figures(cell), slot.unit or CELLS)
        cells = None if speed.value is None else field.read(speed.value)
        return Value(cells, bool(speed.left), doubts=speed.doubts)
    if field.key == sheet.SIZE.key:
        is_iberian = fold(header).startswith(("tam", "porte"))
        if side := size_of_abbreviation(cell, is_iberian):
            return Value(side, side == 1)
    if looks_like_json(cell):
        return Value(field.read(parse_json(cell)))
    if field.key == HP_DICE.key:
        return _hit_dice(cell)
    for kind, reader in _READERS:
        if isinstance(field, kind):
            return reader(field, cell, slot)
    raise expected(msg("JSON, as in an exchange file"), cell)


def _one_option(slot: Slot, cell: str, header: str) -> Value:
    """A column for one of a field's numbers, or for one save."""
    field = slot.field
    if slot.option == INITIATIVE.key:
        read = read_initiative(_figures(cell))
        return Value(field.read({slot.option: read.value}), bool(read.left), doubts=read.doubts)
    if not isinstance(field, Numbers):
        return _one_save(slot.option, cell)
    value, rest = numbers.whole_number(cell)
    name = header if slot.option == BY_HEADER else slot.option
    return Value(field.read({name: score_for(value) if slot.unit else value}), bool(rest))


def _whole(field: Field[Any], cell: str, slot: Slot) -> Value:
    if field.key in LENGTHS:
        length = read_range(_figures(cell), slot.unit or CELLS)
        cells = length.value and field.read(length.value.normal)
        far = length.value.long if length.value and field.key == sheet.RANGE.key else None
        besides = {LONG_RANGE.key: far} if far and LONG_RANGE.key in slot.shape.by_key else {}
        return Value(cells, bool(length.left), besides, length.doubts)
    if field.key == sheet.SIZE.key and not cell[0].isdigit() and (size := size_in(cell)):
        return Value(size, size == 1 or not SIZE.fullmatch(flat(cell)))
    if field.key == HP.key and not re.fullmatch(r"[+-]?[\d.,e]+", cell):
        points = read_hit_points(_figures(cell))
        rolled = {HP_DICE.key: HP_DICE.read(points.value.dice)} if points.value.dice else {}
        return Value(field.read(points.value.points), bool(points.left), rolled, points.doubts)
    first = (*phrase(cell), "")[0]
    if first.isalpha() and is_named(field, first):
        cell = cell[len(first) :].lstrip(" :")
    value, rest = numbers.whole_number(cell)
    if not rest or is_named(field, rest):
        return Value(field.read(value))
    if field.key == "to_hit" and (listed := read_listed(cell, name=field.key)):
        (weapon,) = listed.value.weapons  # "+4 (1d6 + 2)" gives the damage too.
        if sheet.DAMAGE.key in weapon:
            besides = {k: v for k, v in weapon.items() if k not in _OWN_COLUMNS}
            return Value(field.read(value), sheet.NOTES.key in weapon, besides, listed.doubts)
    cap = re.search(r"\bmax\w*\.? \+?([0-9])\b", fold(rest))  # "12 + Dex (max 2)".
    has_cap = "max_dex" in slot.shape.by_key
    more = msg("“{text}” is not added to it", text=rest[:40])
    doubts = (more,) if rest.startswith("+") and not has_cap else ()
    return Value(
        field.read(value), True, {"max_dex": int(cap[1])} if cap and has_cap else {}, doubts
    )


def _figures(cell: str) -> str:
    numbers.check_thousands(cell)
    return numbers.typed(cell)


def is_named(field: Field[Any], text: str) -> bool:
    return phrase(text) in (phrase(field.key), *words.HEADERS.get(field.key, ()))


def _hit_dice(cell: str) -> Value:
    """They give the hit points too, where those have no column."""
    if is_placeholder(cell):
        return Value(None, True)
    if are_dice(cell) and "d" not in cell.lower():
        return Value(cell)
    read = read_hit_points(numbers.typed(cell))
    is_stated = read.value.dice or re.search(r"(?i)hp|pv|pg", cell)
    points = {HP.key: HP.read(read.value.points)} if is_stated else {}
    rolled = HP_DICE.read(read.value.dice) or None
    return Value(rolled, bool(read.left) or not is_stated, points, read.doubts)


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
    if field.key == sheet.CONDITION_IMMUNITIES.key:
        known = read_conditions(cell)
        return Value(field.read([*known.value, *pieces(known.left)]))
    if field.open:
        return Value(field.read(pieces(cell)))
    apart = re.sub(r"(?<=[0-9]) ?/? ?(?=[^\W\d])|(?<=[^\W\d]{3}) ?(?:/| (?:and|e|y) ) ?", ",", cell)
    listed = [(piece, _SIGNED.fullmatch(piece[:80])) for piece in pieces(apart)]
    found = [option_named(field.options, bonus[1] if bonus else piece) for piece, bonus in listed]
    if not any(found):
        raise expected(
            msg("one of {options}", options=", ".join(o.key for o in field.options)), cell
        )
    typed = {
        save_key(key): numbers.whole_number(bonus[2].strip())[0]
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


def _amount(field: Amount, cell: str, slot: Slot) -> Value:
    with suppress(BadInput):
        return Value(field.read(cell))
    return _whole(
        Whole(field.key, field.label, lowest=field.lowest, highest=field.highest), cell, slot
    )


def _dice(field: DiceText, cell: str, slot: Slot) -> Value:
    if isinstance(field, DiceFormulaText):
        with suppress(BadInput):
            if uses_names(field.read(cell) or "0"):
                return Value(field.read(cell))
    text = cell if are_dice(cell) else numbers.typed(cell)
    damages = read_damage(text) if EXTRA.key in slot.shape.by_key else None
    if field.key == sheet.DAMAGE.key and damages and damages.value:
        fields = damages.value[0].fields()
        is_partial = has_words(damages.left) or len(damages.value) > 1 or bool(damages.doubts)
        is_partial = is_partial or bool(damages.value[0].case)
        besides = {key: slot.shape.by_key[key].read(value) for key, value in fields.items()}
        return Value(besides.pop(field.key), is_partial, besides, damages.doubts)
    roll = read_dice(text)
    value, doubts = field.read(roll.value.dice), roll.doubts
    if _CRITICAL.search(roll.value.dice):
        doubts += (msg("“{text}” is multiplied on every hit", text=roll.value.dice),)
    if re.match(rf"/ ?(?:{DICE}|{SPAN})", flat(roll.left)):
        doubts += (msg("“{text}” is not added to the dice", text=roll.left[:40]),)
    types = slot.shape.by_key.get(_TYPE)
    if roll.left and field.key == sheet.DAMAGE.key and isinstance(types, Choice):
        said = (word for word in phrase(roll.left) if (word,) not in words.HEADERS[field.key])
        if key := option_named(types.options, " ".join(w for w in said if w != field.key)):
            return Value(value, False, {types.key: key}, doubts)
    return Value(value, bool(roll.left), doubts=doubts)


def _records(field: Records, cell: str, slot: Slot) -> Value:
    if field.shorthand != _TYPE:
        raise expected(msg("JSON, as in an exchange file"), cell)
    besides, key = {}, sheet.CONDITION_IMMUNITIES.key
    if field.key == IMMUNE.key and key in slot.shape.by_key:  # As in 2024, with conditions.
        conditions = read_conditions(cell)
        besides, cell = {key: conditions.value} if conditions.value else {}, conditions.left
    read = read_defences(cell)
    return Value(field.read(read.value) or None, bool(read.left), besides, read.doubts)


_READERS: tuple[tuple[Any, Callable[[Any, str, Slot], Value]], ...] = (
    (Whole | OptionalWhole, _whole),
    (Amount, _amount),
    (DiceText, _dice),
    (Choice, _choice),
    (Choices, _choices),
    (Numbers, _named_numbers),
    (Rating, _rating),
    (Flag, _flag),
    (Records, _records),
)
