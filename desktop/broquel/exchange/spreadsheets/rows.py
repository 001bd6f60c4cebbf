"""Turning one row into one record."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from broquel.core import sheet
from broquel.core.campaign import read_record
from broquel.core.errors import BadInput
from broquel.core.fields import Numbers, Record, Text
from broquel.core.game import Game
from broquel.core.items import carried
from broquel.core.messages import Words, msg, render
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e import rows as dnd5e_rows
from broquel.exchange.report import Finding, FindingKind
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.implied import complete_weapon
from broquel.exchange.spreadsheets.listings import read_items
from broquel.exchange.spreadsheets.markup import plain
from broquel.exchange.spreadsheets.slots import GAME, Slot
from broquel.exchange.spreadsheets.table import Table, column_name
from broquel.exchange.spreadsheets.values import Value, read_cell
from broquel.exchange.spreadsheets.words import phrase

_PROPERTIES = (("properties",), *words.HEADERS["properties"])

Values = dict[str, Any]
GearList = Mapping[tuple[str, str], Record]
"""The file's own gear, by category and folded name, for characters that only name an item."""


class Source(Struct, frozen=True):
    """A column that is read."""

    position: int
    header: str
    slot: Slot | None
    """None keeps its cells as text."""
    if_bare: Values = {}
    """What a cell that is only a number says of other fields."""

    @property
    def title(self) -> Words:
        return self.header or column_name(self.position)


class Row:
    """A record being put together. A bad cell is reported, and its text is kept in the notes."""

    def __init__(self, table: Table, number: int, name: str, verbatim: bool) -> None:
        self._table, self._number, self._name, self._verbatim = table, number, name, verbatim
        self._first = number
        self.findings: list[Finding] = []
        self._values: Values = {}
        self._entries: dict[tuple[str, int, int], Values] = {}
        self._listed: list[tuple[Source, Values, str, Sequence[Record]]] = []
        self._besides: list[tuple[Values, Values]] = []
        self._notes: list[str] = []
        self._attacks: set[tuple[str, str]] = set()
        self._properties: list[str] = []

    def go_on(self, number: int) -> None:
        """The cells that follow are from a row with no name, which adds items to this one."""
        self._number = number

    def imply(self, values: Values) -> None:
        """They count unless they have columns of their own."""
        self._besides.append((self._values, values))

    def take(self, source: Source, cell: str) -> None:
        slot = source.slot
        text = cell if self._verbatim else plain(cell)
        is_literal = self._verbatim and slot and isinstance(slot.field, Text)
        if not text or (not is_literal and len(text) < 8 and fold(text) in words.NOTHING):
            return
        if not self._verbatim and phrase(source.header) in _PROPERTIES:
            self._properties.append(text)
        if slot is None:
            self._keep(source, text, "text")
            return
        try:
            read = self._fill(source, slot, text)
        except BadInput as error:
            self._keep(source, text, "unread", error)
            return
        if slot.field is not GAME and (read.value is not None or read.besides):
            self._tell("text" if slot.field.key == sheet.NOTES.key else "rules", source)
        if read.is_partial:
            self._keep(source, text, "text")

    def _fill(self, source: Source, slot: Slot, text: str) -> Value:
        if slot.is_whole_item:
            read = read_items(slot, text)
            self._listed.append((source, self._entry(slot), text, read.value))
            return read
        read = read_cell(slot, text, source.header)
        if slot.field is GAME:
            return read
        holder = self._entry(slot) if slot.items else self._values
        if read.value is not None:
            holder[slot.field.key] = _joined(slot, holder.get(slot.field.key), read.value)
        if besides := source.if_bare if source.if_bare and text.isdecimal() else read.besides:
            self._besides.append((holder, besides))
        return read

    def _entry(self, slot: Slot) -> Values:
        return self._entries.setdefault((slot.items, self._number, slot.entry), {})

    def _tell(self, fate: FindingKind, source: Source, detail: Words = "") -> None:
        self.findings.append(Finding(fate, self._name, source.title, detail))

    def _keep(
        self, source: Source, text: str, fate: FindingKind, error: BadInput | None = None
    ) -> None:
        self._notes.append(f"{render(source.title)}: {text}")
        if error:
            place = (*self._table.place(self._number, source.position), *error.place)
            self.findings.append(Finding(fate, self._name, source.title, error.cause, place))
        else:
            self._tell(fate, source, text[:200])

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
        if self._notes:
            parts = filter(None, (sheet.NOTES.of(values), "\n".join(self._notes)))
            values[sheet.NOTES.key] = "\n\n".join(parts)
        try:
            return read_record(game, "gear" if category else "characters", values)
        except BadInput as error:
            place = (*self._table.place(self._first), *error.place)
            lost = Finding("unread", self._name, msg("The whole row"), error.cause, place)
            self.findings = [f for f in self.findings if f.fate == "unread"] + [lost]
            return None

    def _completed(self, game: Game, values: Values) -> Values:
        is_weapon = values.get(CATEGORY) == sheet.WEAPONS
        is_dnd5e = "to_hit" in game.schema.gear(sheet.WEAPONS).by_key
        for text in self._properties if is_weapon and is_dnd5e else ():
            values = dnd5e_rows.implied_by_properties(values, text) | values
        for weapon in [values] if is_weapon else values.get(sheet.WEAPONS, ()):
            complete_weapon(game, weapon, values)
        return dict(dnd5e_rows.with_computed_saves(dnd5e_rows.with_proficiency(values)))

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
        self, source: Source, entry: Values, text: str, found: Sequence[Record], gear: GearList
    ) -> list[tuple[str, Values]]:
        """Merge a cell's first item with the columns of its number, and return the others."""
        assert source.slot
        key = source.slot.items
        is_sifted = not entry and not self._verbatim
        own = [item for item in found if not is_sifted or self._is_wanted(key, item, gear)]
        if len(own) < len(found) and f"{render(source.title)}: {text}" not in self._notes:
            self._keep(source, text, "text")
        entry |= {**own[0], **entry} if own else {}
        return [(key, dict(item)) for item in own[1:]]

    def _is_wanted(self, key: str, item: Record, gear: GearList) -> bool:
        name = fold(sheet.NAME.of(item))
        if sheet.DAMAGE.key in item or "to_hit" in item:
            # A "Full attack" column repeats "Attack", with "claws" for "claw".
            attack = name.removesuffix("s"), sheet.KIND.of(item)
            is_new = attack not in self._attacks
            self._attacks.add(attack)
            return is_new
        # Armour with no numbers would leave its wearer worse off than none.
        has_numbers = bool(item.keys() - {sheet.ID.key, sheet.NAME.key})
        return key != sheet.ARMOUR or has_numbers or (key, name) in gear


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
