"""Which slot each column fills, judged by its header, its neighbours and its cells."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, Choice, Choices, Numbers, Records, Text
from broquel.core.names import fold
from broquel.exchange.dnd5e.defences import names_a_type
from broquel.exchange.grammar import lengths
from broquel.exchange.grammar.initiative import LOWEST_ROLL
from broquel.exchange.grammar.speed import names_a_mode, unit_of_speeds
from broquel.exchange.grammar.text import flat
from broquel.exchange.spreadsheets import numbers, words
from broquel.exchange.spreadsheets.headers import item_meanings, readings, unit_of
from broquel.exchange.spreadsheets.slots import (
    AS_TEXT,
    BY_HEADER,
    CHARACTERS,
    GAME,
    LEFT_OUT,
    LENGTHS,
    Slot,
    Slots,
)
from broquel.exchange.spreadsheets.values import read_cell
from broquel.exchange.spreadsheets.words import Phrase, phrase
from broquel.systems import KEYS
from broquel.systems.hit_points import HP
from broquel.systems.shared import INITIATIVE

_FEET_FROM = {"reach": 5, sheet.RANGE.key: 60, sheet.BURST.key: 15, "cone": 15, "line": 30}
"""A column of bare multiples of 5 is in feet if one is at least this."""
_METRIC = re.compile(r"desloc|desl\b|veloc|vel\b|movi|desp|camin")
"""Headers of speeds in the languages whose rulebooks use metres."""
_COUNT_SIGN = re.compile(r"^# ?(?=(?:of |de )?at(?:[takq]|$))", re.IGNORECASE)
_MAXIMUM = re.compile(r"\bmax")
_NAMED_ATTACK = re.compile(
    r"\+?\d{1,2} ?x? (?!to hit|melee|ranged|vs)[^\W\d]{3}.{0,60}?(?: [+-]\d|\dd\d)"
)
"""It opens with a number, as "2 claws +9" and "+1 sword (1d8)" do, and is none."""
_BELOW_ZERO_OR_SIGNED = re.compile(r"[+−–-] ?[0-9]")


class Matcher:
    """Takes a table's columns from left to right."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self.familiar = 0
        """How many headers it has known."""
        self._taken: set[str] = set()
        self._last: Slot | None = None
        self._entries: dict[str, int] = {}

    def match(self, header: str, cells: Sequence[str], chosen: str | None = None) -> str:
        """The key of the column's slot. `cells` are some of those that are not empty."""
        if chosen in (AS_TEXT, LEFT_OUT):
            self._last = None
            return str(chosen)
        slot = self.slots.get(chosen or "") or self._known(header, cells)
        self.familiar += slot is not None
        slot = self._last = slot or self._skill(header, cells)
        if slot is None:
            return LEFT_OUT if _is_index(header, cells) else AS_TEXT
        self._taken.add(slot.key if slot.unit == words.MODIFIER else replace(slot, unit="").key)
        if slot.items:
            self._entries[slot.items] = slot.entry
        return slot.key

    def _known(self, header: str, cells: Sequence[str]) -> Slot | None:
        if "/" in header and (slot := self.slots.get(header.removeprefix("/"))):
            return slot
        for reading in readings(_COUNT_SIGN.sub("number ", header)):
            meanings = list(self._meanings(reading))
            fitting = [slot for slot in meanings if _fits(slot, cells, self.slots.game.key)]
            # A closed choice that is all the header can mean has bad cells, and no other meaning.
            if not fitting and meanings and all(isinstance(s.field, Choice) for s in meanings):
                fitting = meanings[-1:] if reading not in words.VAGUE else []
            if not _are_numbers(cells):  # "Armour" is a number or a thing, as its cells say.
                fitting.sort(key=lambda slot: not slot.is_whole_item)
            if fitting:
                slot = next((slot for slot in fitting if self._is_free(slot)), fitting[0])
                return self._with_unit(slot, header, cells)
        for reading in readings(header) if self.slots.holds == CHARACTERS else ():
            for slot in self.slots.padded(reading):
                if self._is_free(slot) and _fits(slot, cells, self.slots.game.key):
                    return self._with_unit(slot, header, cells)
        return None

    def _is_free(self, slot: Slot) -> bool:
        if slot.is_whole_item:
            return not self._taken & {slot.key, f"{slot.key}/{sheet.NAME.key}"}
        return slot.option == BY_HEADER or slot.key not in self._taken

    def _meanings(self, header: Phrase) -> Iterator[Slot]:
        """What the header may mean, the likeliest first."""
        slots, last = self.slots, self._last
        beside = []
        if last and last.items:
            alike = slots.in_items[last.items].get(header, ())
            beside = [s for s in self._at(alike, last.entry) if self._is_free(s)]
        if header in words.VAGUE or (header[0] == "ip" and len(header) > 1):
            yield from beside
        yield from slots.by_header.get(header, ())
        if slots.holds != CHARACTERS:
            yield from self._of_gear(header)
            return
        for _, entry, alike in item_meanings(slots, header):
            yield from self._at(alike, entry)
        yield from (slot for slot in beside if self._is_own(slot))
        yield from self._of_weapon(header)

    def _of_gear(self, header: Phrase) -> Iterator[Slot]:
        """In a sheet of weapons, "Weapon" and "Weapon name" head the names."""
        for name in words.HEADERS.get(self.slots.holds, ()):
            for rest in (header[len(name) :], header[: -len(name)]):
                if header in (name + rest, rest + name):
                    yield from self.slots.by_header.get(rest or (sheet.NAME.key,), ())

    def _of_weapon(self, header: Phrase) -> Iterator[Slot]:
        """A bare "Damage" or "Damage 2" is a weapon's."""
        entry = int(header[-1]) if header[-1].isdecimal() and len(header[-1]) < 4 else 0
        rest = header[:-1] if entry else header
        alike = [
            s for s in self.slots.in_items.get(sheet.WEAPONS, {}).get(rest, ()) if self._is_own(s)
        ]
        if not entry and rest in words.VAGUE:
            alike = [s for s in alike if isinstance(s.field, Choice) and not s.field.open]
        yield from self._at(alike, entry)

    def _is_own(self, slot: Slot) -> bool:
        own = self.slots.game.schema.own_fields(slot.items)
        return any(field.key == slot.field.key for field in own)

    def _at(self, alike: Sequence[Slot], entry: int) -> Iterator[Slot]:
        """With no number, a column is the last item's, or else starts the next item."""
        for slot in alike:
            slot = replace(slot, entry=entry or self._entries.get(slot.items, 1))
            yield slot if entry or self._is_free(slot) else replace(slot, entry=slot.entry + 1)

    def _with_unit(self, slot: Slot, header: str, cells: Sequence[str]) -> Slot:
        if slot.field.key not in LENGTHS or self.slots.game.space != "grid":
            return slot
        unit = unit_of(header)
        if not unit and GAME.key not in self._taken:
            unit = _likely_unit(slot.field.key, header, cells)
        return replace(slot, unit="" if unit == lengths.CELLS else unit)

    def _skill(self, header: str, cells: Sequence[str]) -> Slot | None:
        """Where weapons name the skill that they use, any column of numbers may be a skill."""
        first = (*phrase(header), "")[0]
        if self.slots.holds != CHARACTERS or not first.isalpha() or first in words.NO_SKILLS:
            return None
        if len(header) > MAX_NAME or not cells or not _are_numbers(cells):
            return None
        fields = self.slots.game.schema.own_fields(sheet.WEAPONS)
        named = (field.refers for field in fields if isinstance(field, Text) and field.refers)
        return self.slots.get(f"{next(named, '')}/{BY_HEADER}")


def _are_numbers(cells: Sequence[str]) -> bool:
    return 2 * sum(map(numbers.is_number, cells)) >= len(cells)


def _fits(slot: Slot, cells: Sequence[str], game: str) -> bool:
    """Whether the cells are of the slot's sort. One number field suits as well as another."""
    field = slot.field
    if not cells:
        return True
    if slot.is_whole_item:
        are_attacks = slot.items == sheet.WEAPONS and any(map(_NAMED_ATTACK.match, cells))
        return are_attacks or not _are_numbers(cells)
    if field is GAME:
        return all(fold(cell) in (*KEYS, game) for cell in cells)
    if slot.option == INITIATIVE.key:  # A tracker's column has what was rolled, and no bonus.
        plain = [
            int(cell) for cell in cells if cell.isascii() and cell.isdecimal() and len(cell) < 4
        ]
        return len(plain) < len(cells) or 2 * sum(n >= LOWEST_ROLL for n in plain) < len(plain)
    if (
        slot.option
        or field is sheet.MULTIATTACKS
        or not isinstance(field, Choice | Choices | Numbers | Records)
    ):
        return True
    if isinstance(field, Records) and field.shorthand == "type" and any(map(names_a_type, cells)):
        return True
    return any(_gives(slot, cell) for cell in dict.fromkeys(cells))


def _gives(slot: Slot, cell: str) -> bool:
    try:
        return read_cell(slot, cell).value is not None
    except BadInput as error:
        return bool(error.place) and slot.field.key == "attributes"


def _likely_unit(key: str, header: str, cells: Sequence[str]) -> str:
    """That of a column's bare lengths, or "" for cells."""
    if key == sheet.SPEED.key:
        return unit_of_speeds(cells, may_be_metric=bool(_METRIC.match(flat(header))))
    found = filter(None, (lengths.main_range(flat(cell[:200])) for cell in cells))
    bare = [match for match in found if not match["unit"] and not match["first_unit"]]
    amounts = [lengths.amount(match["normal"]) for match in bare]
    has_pair = any(match["long"] for match in bare)
    return lengths.likely_unit(amounts, 5 if has_pair else _FEET_FROM[key])


def _is_index(header: str, cells: Sequence[str]) -> bool:
    """A program's numbering of the rows."""
    is_nameless = phrase(header)[:1] in ((), ("unnamed",), ("index",))
    return is_nameless and any(
        list(cells) == [str(n) for n in range(first, first + len(cells))] for first in (0, 1)
    )


def match_columns(
    slots: Slots, columns: Mapping[str, tuple[str, Sequence[str]]], chosen: Mapping[str, str]
) -> tuple[list[str], int]:
    """Each column's slot, and how many were known. `columns` has headers and cells, by key."""
    matcher = Matcher(slots)
    targets = [matcher.match(*column, chosen.get(key)) for key, column in columns.items()]
    ends = {target.rpartition("/")[2] for target in targets}
    if not ends & {sheet.POOL.key, GAME.key}:
        # With no pool to spend from, "Cost" is a price.
        targets = [
            AS_TEXT if target.endswith(sheet.COST.key) and key not in chosen else target
            for key, target in zip(columns, targets, strict=True)
        ]
    if sheet.NAME.key not in targets:  # "Party member name" will do, for want of a plainer one.
        for position, (key, (header, _)) in enumerate(columns.items()):
            is_name = any(not words.NAMES.isdisjoint(reading) for reading in readings(header))
            if is_name and targets[position] == AS_TEXT and key not in chosen:
                targets[position] = sheet.NAME.key
                break
    for position, (key, (header, cells)) in enumerate(columns.items()):
        is_open = key not in chosen and GAME.key not in targets and not unit_of(header)
        if targets[position] == sheet.SPEED.key and is_open and slots.game.space == "grid":
            # A slow walk says little of its unit, and a column of flying speeds may say more.
            others = [
                cell for name, some in columns.values() if names_a_mode(name) for cell in some
            ]
            if unit := others and unit_of_speeds([*cells, *others]):
                targets[position] += f"/{unit}"
    targets = _without_present_hp(targets, columns, chosen)
    return _with_modifiers(slots, targets, columns, chosen), matcher.familiar


def _without_present_hp(
    targets: list[str], columns: Mapping[str, tuple[str, Sequence[str]]], chosen: Mapping[str, str]
) -> list[str]:
    """Beside "Max HP", a plain "HP" is what is left of them."""
    keys = [key for key, target in zip(columns, targets, strict=True) if target == HP.key]
    maxima = [key for key in keys if _MAXIMUM.search(flat(columns[key][0]))]
    present = {key for key in keys if maxima and key not in maxima and key not in chosen}
    return [AS_TEXT if key in present else t for key, t in zip(columns, targets, strict=True)]


def may_be_other_than_cells(header: str, cells: Sequence[str]) -> bool:
    """Whether a column of bare speeds would suit feet or metres as well."""
    if (
        unit_of(header)
        or not cells
        or not all(cell.isascii() and cell.isdecimal() for cell in cells)
    ):
        return False
    speeds = {int(cell[:9]) for cell in cells}
    steps = (5, 3) if _METRIC.match(flat(header)) else (5,)
    return max(speeds) > 6 and any(all(n % step == 0 for n in speeds) for step in steps)


def _with_modifiers(
    slots: Slots,
    targets: list[str],
    columns: Mapping[str, tuple[str, Sequence[str]]],
    chosen: Mapping[str, str],
) -> list[str]:
    """Scores that are small, and signed, are modifiers. Beside its score, a modifier is text."""
    suffix = f"/{words.MODIFIER}"
    scores = {
        key: target
        for key, target in zip(columns, targets, strict=True)
        if target + suffix in slots.own and key not in chosen
    }
    cells = [cell for key in scores for cell in columns[key][1] if numbers.is_number(cell)]
    is_signed = any(map(_BELOW_ZERO_OR_SIGNED.match, cells))
    are_modifiers = is_signed and all(numbers.number(cell)[0] < 10 for cell in cells)
    settled = []
    for key, target in zip(columns, targets, strict=True):
        if target.endswith(suffix) and target.removesuffix(suffix) in targets and key not in chosen:
            settled.append(AS_TEXT)
        else:
            settled.append(target + suffix if are_modifiers and key in scores else target)
    return settled
