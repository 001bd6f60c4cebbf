"""Keeping a sheet's items tied to a skill or a pool that is renamed."""

from collections.abc import Callable
from typing import Any

from broquel.app.prep.suggestions import referred
from broquel.core import sheet
from broquel.core.fields import Choice, Field, Numbers, Record, Records, Shape, changed
from broquel.core.names import fold
from broquel.core.schema import Schema


def with_renames_followed(schema: Schema, before: Record, after: Record) -> Record:
    """`after`, with the new name wherever it named a skill or pool that has just been renamed."""
    for field in schema.character.fields:
        if isinstance(field, Numbers) or field == sheet.POOLS:
            old, new = _names(field, before), _names(field, after)
            gone, come = old.keys() - new.keys(), new.keys() - old.keys()
            if len(gone) == len(come) == 1:
                after = _renamed(schema, after, field.key, gone.pop(), new[come.pop()])
    return after


def _names(field: Field[Any], character: Record) -> dict[str, str]:
    entries = field.of(character)
    names = map(sheet.NAME.of, entries) if isinstance(field, Records) else entries
    return {fold(name): name for name in names}


def _renamed(schema: Schema, character: Record, key: str, old: str, new: str) -> Record:
    """`old` is folded."""
    narrowed = {fold(f"{t.key}.{old}"): f"{t.key}.{new}" for t in schema.targets if t.refers == key}

    def reword(field: Field[Any], text: str) -> str:
        if isinstance(field, Choice):
            return narrowed.get(fold(text), text)
        return new if referred(field) == key and fold(text) == old else text

    character = _reworded(schema.character, character, reword)
    spent = sheet.SPENT.of(sheet.PRESENT.of(character))
    if key == sheet.POOLS.key and old in spent:
        moved = {fold(new) if name == old else name: used for name, used in spent.items()}
        character = changed(character, (sheet.PRESENT.key, sheet.SPENT.key), moved)
    return character


def _reworded(shape: Shape, record: Record, reword: Callable[[Field[Any], str], str]) -> Record:
    result = dict(record)
    for field in shape.fields:
        value = record.get(field.key)
        if isinstance(field, Records) and value:
            result[field.key] = [_reworded(field.shape, entry, reword) for entry in value]
        elif isinstance(value, str):
            result[field.key] = reword(field, value)
    return result
