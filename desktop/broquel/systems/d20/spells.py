"""The spell compendium, whose files and their format are in `broquel_resources/spells`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.compendium import CompendiumEntry
from broquel.core.errors import at
from broquel.core.fields import Record
from broquel.core.languages import ENGLISH, LANGUAGES, current_language
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.systems.d20 import sheet as s
from broquel_resources import FOLDER

LEVELS = range(10)
_ALSO, _CHOICES, _LIKE, _ROUNDS, _NOT_PLAYED = "also", "choices", "like", "rounds", "not_played"
_OWN_NAME = "{spell}"
_FURTHER_USES = (sheet.PROFILE_KEYS[sheet.WEAPONS], sheet.PROFILE_KEYS[sheet.EFFECTS])
_TEXTS = (fields.SUMMARY.key, sheet.NOTES.key)
_OF_THE_ITEM = {*_FURTHER_USES, sheet.TRIGGERS, "modifiers", *_TEXTS, _NOT_PLAYED}
"""The keys that a choice does not take from its spell."""


class Spell(Struct, frozen=True):
    name: str
    """As the SRD has it."""
    level: int
    written: Record
    """Its table in the file."""

    @property
    def category(self) -> str:
        """The key of the list that it goes in: weapons if it has an attack roll, else effects."""
        return sheet.WEAPONS if sheet.KIND.key in self.written else sheet.EFFECTS

    @property
    def title(self) -> str:
        """Its name in the language of the interface."""
        return next(iter(_translated_names(self.name, current_language())), self.name)

    @property
    def names(self) -> tuple[str, ...]:
        """All that it is known by."""
        translated = (name for code in LANGUAGES for name in _translated_names(self.name, code))
        return (self.name, *self.written.get(_ALSO, ()), *translated)

    @property
    def classes(self) -> tuple[str, ...]:
        """The English names of the classes that have it on their list."""
        return tuple(name for name, spells in _file("classes").items() if self.name in spells)

    def item(self, name: str = "") -> Record:
        """A checked copy with ids of its own, called `name` or else by its title."""
        name = name.replace('"', "") or self.title
        record = _expanded({k: v for k, v in self.written.items() if k != _ALSO}, name)
        if choices := record.pop(_CHOICES, None):
            usual = {key: value for key, value in record.items() if key not in _OF_THE_ITEM}
            key = sheet.PROFILE_KEYS[self.category]
            record[key] = [*({**usual, **choice} for choice in choices), *record.get(key, ())]
        for use in uses_of(record):
            use.setdefault(fields.LEVEL.key, self.level)
        if record.get(_NOT_PLAYED):
            record[_NOT_PLAYED] = [{"on": "used"}]
        for key in _TEXTS:
            if text := _translation(current_language()).get(key, {}).get(self.name):
                record[key] = text
        # Other spells' formulas know it by these tags, and so do its triggers if it is renamed.
        if fold(name) != fold(self.name) or sheet.TRIGGERS in record:
            record[sheet.TAGS.key] = [self.name, name] if sheet.TRIGGERS in record else [self.name]
        with at(self.name):
            return s.SCHEMA.lists[self.category].shape.read({sheet.NAME.key: name, **record})

    def gear(self, name: str = "") -> Record:
        """The same, as an entry of the gear list."""
        return {CATEGORY: self.category, **self.item(name)}


def uses_of(item: Mapping[str, Any]) -> Iterator[Any]:
    """The ways to cast a spell: its own, and then its further ones."""
    yield item
    for key in _FURTHER_USES:
        yield from item.get(key, ())


@cache
def all_spells() -> tuple[Spell, ...]:
    """By level, and then by English name."""
    return tuple(
        Spell(name, level, written)
        for level in LEVELS
        for name, written in _file(f"level-{level}").items()
    )


def compendium_entries() -> list[CompendiumEntry]:
    def entry(spell: Spell) -> CompendiumEntry:
        group = msg("Level {n}", n=spell.level) if spell.level else msg("Cantrip")
        classes = tuple(s.CLASS.label_of(name.lower()) for name in spell.classes)
        return CompendiumEntry(spell.title, spell.category, group, spell.item, spell.names, classes)

    entries = ((spell.level, entry(spell)) for spell in all_spells())
    return [each for _, each in sorted(entries, key=lambda pair: (pair[0], fold(pair[1].name)))]


def made_creatures() -> list[Record]:
    """Checked sheets, with their English names as tags."""

    def made(name: str, written: Record) -> Record:
        creature = _expanded({sheet.NAME.key: name, **written}, name)
        return s.SCHEMA.character.read({**creature, sheet.ID.key: name, sheet.TAGS.key: [name]})

    return [made(*entry) for entry in _file("creatures").items()]


def find(name: str) -> Spell | None:
    """By any of its names, whatever their case, accents, spaces and punctuation."""
    return _by_name().get(_letters(name))


@cache
def _by_name() -> dict[str, Spell]:
    others = {_letters(name): spell for spell in all_spells() for name in spell.names}
    return others | {_letters(spell.name): spell for spell in all_spells()}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "spells" / f"{name}.toml").read_text(encoding="utf-8"))


def _translation(code: str) -> dict[str, Any]:
    return {} if code == ENGLISH else _file(code)


def _translated_names(name: str, code: str) -> list[str]:
    names = _translation(code).get("names", {}).get(name, [])
    return [names] if isinstance(names, str) else names


def _use_names() -> dict[str, str]:
    names: dict[str, str] = _translation(current_language()).get("uses", {})
    return names


def _in_language(formula: str) -> str:
    """A formula that names one of the spell's own parts follows its translation."""
    if _OWN_NAME not in formula:
        return formula
    return re.sub(r'(?<=")[^"]+(?=")', lambda text: _use_names().get(text[0], text[0]), formula)


def _expanded(value: Any, name: str) -> Any:
    """A copy with the files' shorthands written out."""
    if isinstance(value, str):
        return _in_language(value).replace(_OWN_NAME, name)
    if isinstance(value, list):
        return [_expanded(entry, name) for entry in value]
    if not isinstance(value, dict):
        return value
    shared = _file("parts")[value[_LIKE]] if _LIKE in value else {}
    table = {k: _expanded(v, name) for k, v in {**shared, **value}.items() if k != _LIKE}
    if use := value.get(sheet.NAME.key):
        table[sheet.NAME.key] = _expanded(_use_names().get(use, use), name)
    if s.SAVE.key in table:
        table.setdefault(s.DC.key, "giver.spell_dc" if fields.ON.key in table else "spell_dc")
    if _ROUNDS in table:
        timer = {fields.TURNS_OF.key: fields.USER, fields.UNTIL.key: "start"}
        table |= {sheet.TURNS.key: table.pop(_ROUNDS), **timer}
    return table
