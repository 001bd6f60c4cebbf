"""A game's record, with its fields, its numbers and its names worked out from it."""

from collections.abc import Callable, Mapping
from typing import Any

from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.systems.game_file.names import (
    ATTACK,
    DAMAGE,
    DEFENCE,
    HP,
    INITIATIVE,
    GameNames,
    ProvidedName,
)
from broquel.systems.game_file.sheet_fields import SheetFields, bare_fields, with_added_fields
from broquel.systems.game_file.wording import Wording

USUAL_HITS = "margin >= 0"
USUAL_NUMBERS: Mapping[str, Record] = {
    DEFENCE: {"key": DEFENCE, "name": "Defence", "formula": "0"},
    HP: {"key": HP, "name": "Hit points", "formula": "typed_hp"},
    ATTACK: {"key": ATTACK, "formula": "0"},
    DAMAGE: {"key": DAMAGE, "formula": "0"},
}
"""The numbers of a file that does not give them."""


def counts_wounds(record: Record) -> bool:
    return bool(record.get("wounds"))


def _given(entry: Record) -> Record:
    return {key: value for key, value in entry.items() if value}


def numbers_of(record: Record) -> dict[str, Record]:
    """By key, with the usual ones that it leaves out."""
    numbers = {entry["key"]: entry for entry in record.get("numbers", ())}
    for key, usual in USUAL_NUMBERS.items():
        if key != HP or not counts_wounds(record):
            numbers[key] = {**usual, **_given(numbers.get(key, {}))}
    if numbers.get(HP, {}).get("formula") == "typed_hp":
        numbers[HP] = {**numbers[HP], "source": Source.GM.value}
    if INITIATIVE in numbers:
        numbers[INITIATIVE] = {"name": "Initiative", **_given(numbers[INITIATIVE])}
    return numbers


class Definition:
    def __init__(
        self,
        record: Record,
        house_rules: Record,
        base: Callable[[Record, Wording], SheetFields] = bare_fields,
        provided: Mapping[str, ProvidedName] = {},
    ) -> None:
        """`record` has `house_rules` merged in. `base` gives the fields that it adds to."""
        self.record = record
        self.house_rules = house_rules
        self.words = Wording(record.get("translations", {}))
        self.source = Source(record.get("source") or Source.GAME)
        self.fields = with_added_fields(base(record, self.words), record, self.words)
        self.attribute_labels = {each.key: each.label for each in self.fields.attributes.options}
        self.numbers = numbers_of(record)
        self.names = GameNames(record, self.fields, self.numbers, provided)
        self.attack: Record = record.get("attack", {})
        self.entries: Mapping[str, Record] = {
            entry["key"]: entry for entry in record.get("fields", ())
        }
        """The file's own fields, by key."""
        added = (entry["key"] for entry in house_rules.get("numbers", ()))
        self.changed = frozenset({*house_rules.get("formulas", ()), *added})
        """The keys of the formulas that are house rules."""
        self.repeating: list[Record] = [
            entry for entry in self.entries.values() if entry.get("repeats")
        ]
        """The fields that say how many times another is rolled."""
        self.compiled: dict[object, Any] = {}
        """Where `scope.py` keeps the functions that it has made of the formulas."""

    def source_of(self, entry: Record) -> Source:
        return Source(entry["source"]) if entry.get("source") else self.source
