"""Turning one row into one record."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from broquel.core import sheet
from broquel.core.campaign import read_record
from broquel.core.errors import BadInput
from broquel.core.fields import Numbers, Record, Text
from broquel.core.game import Game
from broquel.core.items import carried
from broquel.core.messages import Words, msg, render, tr
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e import rows as dnd5e_rows
from broquel.exchange.dnd5e.attack_lists import Attacks, merged_attacks
from broquel.exchange.dnd5e.multiattack import Multiattack, MultiattackReader, as_records, distinct
from broquel.exchange.plausibility import check_plausibility
from broquel.exchange.report import Finding, FindingKind, Part, RecordSource
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.implied import complete_weapon
from broquel.exchange.spreadsheets.listings import read_items
from broquel.exchange.spreadsheets.markup import plain
from broquel.exchange.spreadsheets.slots import GAME, Slot
from broquel.exchange.spreadsheets.values import Value, read_cell
from broquel.exchange.spreadsheets.words import phrase
from broquel.exchange.strict_json import looks_like_json

_PROPERTIES = (("properties",), *words.HEADERS["properties"])
_LONGEST_KNOWN, _MOST_KNOWN = 40, 500

Values = dict[str, Any]
GearList = Mapping[tuple[str, str], Record]
"""The file's own gear, by category and folded name, for characters that only name an item."""


class ReadColumn(Struct, frozen=True):
    """A column that is read."""

    position: int
    header: str
    slot: Slot | None
    """None keeps its cells as text."""
    if_bare: Values = {}
    """What a cell that is only a number says of other fields."""
    known: dict[str, Value] = {}
    """What its short cells have come to, since a column repeats most of them."""

    def read(self, slot: Slot, cell: str) -> Value:
        if (value := self.known.get(cell)) is None:
            value = read_cell(slot, cell, self.header)
            is_plain = len(cell) < _LONGEST_KNOWN and not looks_like_json(cell)
            if is_plain and len(self.known) < _MOST_KNOWN:
                self.known[cell] = value
        return value


class Row:
    """A record being put together. A bad cell is reported, and its text is kept in the notes."""

    def __init__(self, source: RecordSource, verbatim: bool) -> None:
        self.source, self._verbatim = source, verbatim
        self._line = 0
        self._values: Values = {}
        self._entries: dict[tuple[str, int, int], Values] = {}
        self._listed: list[tuple[Part, str, Values, Attacks]] = []
        self._besides: list[tuple[Values, Record]] = []
        self._notes: list[str] = []
        self._attacks: list[Values] = []
        self._routines: list[Multiattack] = []
        self._multiattacks: list[tuple[Part, str]] = []
        self._properties: list[str] = []

    def go_on(self) -> None:
        """The cells that follow are from a row with no name, which adds items to this one."""
        self._line += 1

    def imply(self, values: Record) -> None:
        """They count unless they have columns of their own."""
        self._besides.append((self._values, values))

    def take(self, column: ReadColumn, part: Part) -> None:
        slot = column.slot
        text = part.to_read if self._verbatim else plain(part.to_read)
        is_literal = self._verbatim and slot and isinstance(slot.field, Text)
        if not text or (not is_literal and len(text) < 8 and fold(text) in words.NOTHING):
            return
        if not self._verbatim and phrase(column.header) in _PROPERTIES:
            self._properties.append(text)
        if slot is None:
            self._keep(part, text)
            return
        if slot.field is sheet.MULTIATTACKS and not looks_like_json(text):
            self._multiattacks.append((part, text))
            return
        try:
            read = self._items_in(column, slot, part, text) or self._field(column, slot, part, text)
        except BadInput as error:
            self._keep(part, text, error)
            return
        if part.values:
            self._tell("text" if slot.field.key == sheet.NOTES.key else "rules", part)
        if read.is_partial:
            self._keep(part, text)
        for cause in () if self._verbatim else read.doubts:
            self._tell("doubt", part, cause)

    def _items_in(self, column: ReadColumn, slot: Slot, part: Part, text: str) -> Value | None:
        if not slot.is_whole_item:
            return None
        read = read_items(slot, text, column.header)
        part.values[slot.items] = slot.field.read(read.value.weapons)
        if read.value.routines:
            records = as_records(tr("Multiattack"), read.value.routines, "")
            part.values[sheet.MULTIATTACKS.key] = sheet.MULTIATTACKS.read(records)
        self._listed.append((part, slot.items, self._entry(slot), read.value))
        has_notes = any("to_hit" in item and sheet.NOTES.key in item for item in read.value.weapons)
        return Value(None, bool(read.left) or (has_notes and not self._verbatim), {}, read.doubts)

    def _field(self, column: ReadColumn, slot: Slot, part: Part, text: str) -> Value:
        read = column.read(slot, text)
        if slot.field is GAME:
            return read
        holder = self._entry(slot) if slot.items else self._values
        given = {}
        if read.value is not None:
            holder[slot.field.key] = _joined(slot, holder.get(slot.field.key), read.value)
            given[slot.field.key] = read.value
        besides = column.if_bare if column.if_bare and text.isdecimal() else read.besides
        if besides and not (self._verbatim and isinstance(slot.field, Text)):
            self._besides.append((holder, besides))
            given |= besides
        part.values = {slot.items: [given]} if slot.items and given else given
        return read

    def _entry(self, slot: Slot) -> Values:
        return self._entries.setdefault((slot.items, self._line, slot.entry), {})

    def _tell(self, fate: FindingKind, part: Part, detail: Words = "", *place: Words) -> None:
        where = (*part.place, *place) if fate in ("unread", "doubt") else ()
        part.findings.append(Finding(fate, self.source.name, part.label, detail, where))

    def _keep(self, part: Part, text: str, error: BadInput | None = None) -> None:
        self._notes.append(f"{render(part.label)}: {text}")
        if error:
            self._tell("unread", part, error.cause, *error.place)
        else:
            self._tell("text", part, text[:200])

    def record(self, game: Game, category: str, gear: GearList) -> Record | None:
        """The checked record; with a `category`, an entry of the gear list."""
        values = self._values
        for holder, besides in self._besides:
            for key, value in besides.items():
                is_merged = key == sheet.OVERRIDES.key
                holder[key] = value | holder.get(key, {}) if is_merged else holder.get(key, value)
        values |= {CATEGORY: category} if category else self._items(game, gear)
        if not self._verbatim:
            values = self._completed(game, values)
        if multiattacks := self._multiattacks_of(values):
            values[sheet.MULTIATTACKS.key] = [*sheet.MULTIATTACKS.of(values), *multiattacks]
        if self._notes:
            parts = filter(None, (sheet.NOTES.of(values), "\n".join(self._notes)))
            values[sheet.NOTES.key] = "\n\n".join(parts)
        try:
            record = read_record(game, "gear" if category else "characters", values)
        except BadInput as error:
            refuse(self.source, BadInput(error.cause, *self.source.place, *error.place))
            return None
        self.source.id, self.source.category = sheet.ID.of(record), category
        if not self._verbatim:
            check_plausibility(game, record, self.source)
        return record

    def _completed(self, game: Game, values: Values) -> Values:
        is_weapon = values.get(CATEGORY) == sheet.WEAPONS
        is_dnd5e = "to_hit" in game.schema.gear(sheet.WEAPONS).by_key
        for text in self._properties if is_weapon and is_dnd5e else ():
            values = dnd5e_rows.implied_by_properties(values, text) | values
        for weapon in [values] if is_weapon else values.get(sheet.WEAPONS, ()):
            complete_weapon(game, weapon, values)
        if not is_dnd5e:
            return values
        character = dnd5e_rows.with_computed_saves(dnd5e_rows.with_proficiency(values))
        return dict(dnd5e_rows.with_computed_initiative(character))

    def _multiattacks_of(self, values: Values) -> list[Record]:
        """Those that its attacks list, and those of a column, which needs all its weapons."""
        title = tr("Multiattack") if self._routines or self._multiattacks else ""
        several = (
            each for each in self._routines if self._verbatim or sum(dict(each).values()) > 1
        )
        records = as_records(title, distinct(several), "")
        for part, text in self._multiattacks:
            if fold(text) in (*words.NO, "1"):
                continue
            reader = MultiattackReader(values.get(sheet.WEAPONS, ()), values.get(sheet.EFFECTS, ()))
            read = reader.read(f"{text} attacks" if text.isdecimal() else text)
            if read.value:
                part.values[sheet.MULTIATTACKS.key] = as_records(title, read.value, text)
                records += part.values[sheet.MULTIATTACKS.key]
                self._tell("rules", part)
            if read.left:
                self._keep(part, text)
            for cause in read.doubts:
                self._tell("doubt", part, cause)
        return records

    def _items(self, game: Game, gear: GearList) -> dict[str, list[Values]]:
        further = [pair for listed in self._listed for pair in self._unpacked(*listed, gear)]
        numbered = [(key, item) for (key, *_), item in sorted(self._entries.items()) if item]
        lists: dict[str, list[Values]] = {}
        for key, item in (*numbered, *further):
            item.setdefault(sheet.NAME.key, render(game.schema.lists[key].one or key))
            stocked = None if self._verbatim else gear.get((key, fold(sheet.NAME.of(item))))
            lists.setdefault(key, []).append({**carried(stocked), **item} if stocked else item)
        return lists

    def _unpacked(
        self, part: Part, key: str, entry: Values, found: Attacks, gear: GearList
    ) -> list[tuple[str, Values]]:
        """Merge a cell's first item with the columns of its number, and return the others."""
        own, routines = found.weapons, found.routines
        if entry or self._verbatim:
            name = sheet.NAME.of(own[0]) if own else ""
            routines = [
                tuple((entry.get("name", name) if used == name else used, n) for used, n in routine)
                for routine in routines
            ]
        elif any(sheet.DAMAGE.key in item or "to_hit" in item for item in own):
            merged, routines = merged_attacks(self._attacks, found)
            for known, extended in zip(self._attacks, merged, strict=False):
                known |= extended
            own = merged[len(self._attacks) :]
        elif key == sheet.ARMOUR:
            own = [item for item in own if _has_numbers(item, gear)]
            if len(own) < len(found.weapons):
                self._keep(part, plain(part.to_read))
        self._routines += routines
        if own:
            entry |= {**own[0], **entry}
            self._attacks += [entry, *own[1:]] if key == sheet.WEAPONS else ()
        return [(key, item) for item in own[1:]]


def refuse(source: RecordSource, error: BadInput) -> None:
    """The row gives no record, so nothing of it became a rule or stayed as text."""
    for part in source.parts:
        part.findings = [finding for finding in part.findings if finding.fate == "unread"]
    whole = msg("The whole row")
    lost = Finding("unread", source.name, whole, error.cause, error.place)
    source.parts.append(Part("", whole, "", findings=[lost]))


def _has_numbers(armour: Record, gear: GearList) -> bool:
    """Armour with no numbers would leave its wearer worse off than none."""
    is_stocked = (sheet.ARMOUR, fold(sheet.NAME.of(armour))) in gear
    return is_stocked or bool(armour.keys() - {sheet.ID.key, sheet.NAME.key})


def _joined(slot: Slot, earlier: Any, value: Any) -> object:
    """What two columns for one field come to."""
    if earlier is None or earlier == value:
        return value
    if isinstance(slot.field, Numbers) and all(earlier.get(k, n) == n for k, n in value.items()):
        return slot.field.read(earlier | value)
    if isinstance(slot.field, Text) and slot.field.multiline:
        return slot.field.read(f"{earlier}\n\n{value}")
    if isinstance(value, list):
        return earlier + [entry for entry in value if entry not in earlier]
    raise BadInput(msg("an earlier column gives another value for the same field"))
