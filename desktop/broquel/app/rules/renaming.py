"""What else changes in a game's record, or in house rules, when one part of it is edited."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from broquel.core.fields import Field, Record, Records, Shape, changed
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import DiceFormulaText, FormulaText, renamed
from broquel.core.names import fold
from broquel.core.notation.syntax import Name
from broquel.systems.game_file.shapes import Formulas, GameFormula, Section

_NAMED_IN_FORMULAS = ("attributes", "skills", "fields", "rulings", "numbers", "stances")
_ON_SHEETS = ("attributes", "skills", "types", "fields")
"""The lists whose keys sheets hold, and which can give an entry other names."""
_KEYED_BY_NAME = ("fields", "rulings", "numbers", "results", "consequences", "answers", "wounds")
_REFERENCES = {
    "attributes": ("overflow", "only", "save"),
    "skills": ("only", "save"),
    "fields": ("of", "covered", "weapon_fields", "repeats"),
    "rulings": ("of",),
    "numbers": ("of", "headline", "about"),
    "stances": ("stance",),
    "pools": ("wears", "pool", "restores"),
    "conditions": ("condition", "ends", "ends_with"),
}
"""By list, the fields that hold one of its keys as plain text."""
_TEXT_ARGUMENTS = {
    "skills": ("skill",),
    "fields": ("gear", "best"),
    "pools": ("pool",),
    "wounds": ("wounds",),
    "conditions": ("has", "gave", "holding", "gives", "immune"),
}
"""By list, the names that take one of its keys in quotes. Any other can take an attribute's."""
_TARGETS = {"attributes": "attribute.{}", "skills": "skill.{}", "numbers": "{}"}


def key_for(name: str, taken: Iterable[str]) -> str:
    """One word that formulas can use, such as `max_load`."""
    word = "_".join(re.findall(r"\w+", fold(name)))[:40] or "new"
    if re.match(r"\d|d\d|(?:not|and|or)$", word):
        word = f"_{word}"
    return unused(word, taken)


def unused(name: str, taken: Iterable[str], gap: str = "") -> str:
    known = set(map(fold, taken))
    candidates = (name, *(f"{name}{gap}{n}" for n in range(2, len(known) + 3)))
    return next(each for each in candidates if fold(each) not in known)


def with_renames_followed(
    shape: Shape, stored: Record, before: Record, after: Record, taken: Iterable[str]
) -> Record:
    """`after`, where all that named a renamed entry names it still.

    `stored` is the record that the campaign's sheets were made for. The key of an entry that is
    newer than that follows its name, unless the GM has typed one, and avoids `taken`.
    """
    taken = set(taken)
    for key, position, old, new in list(_edited_entries(before, after)):
        is_stored = any(_key_of(each) == _key_of(old) for each in stored.get(key, ()))
        if key in _KEYED_BY_NAME and not is_stored and _has_automatic_key(old, new):
            others = (name for name in taken if fold(name) != fold(old["key"]))
            new = {**new, "key": key_for(new["name"], others)}
            after = changed(after, (key, position), new)
        if _key_of(old) == _key_of(new):
            continue
        if key in _ON_SHEETS:
            also = [*new.get("also", ()), *([old["key"]] if is_stored else [])]
            kept = [name for name in dict.fromkeys(also) if fold(name) != fold(new["key"])]
            after = changed(after, (key, position, "also"), kept or None)
        after = _Renamer(key, _key_of(old), _key_of(new), old, taken).record(shape, after)
    return after


def _key_of(entry: Record) -> str:
    return str(entry.get("key") or entry.get("name", ""))


def _has_automatic_key(old: Record, new: Record) -> bool:
    if old["key"] != new["key"] or not new.get("name") or old.get("name") == new["name"]:
        return False
    return bool(re.fullmatch(re.escape(key_for(old.get("name", ""), ())) + r"\d*", old["key"]))


def _edited_entries(before: Record, after: Record) -> Iterator[tuple[str, int, Record, Record]]:
    for key, entries in after.items():
        earlier = before.get(key)
        if isinstance(entries, list) and isinstance(earlier, list) and len(earlier) == len(entries):
            for position, (old, new) in enumerate(zip(earlier, entries, strict=True)):
                if old != new:
                    yield key, position, old, new


class _Renamer:
    def __init__(self, list_key: str, old: str, new: str, entry: Record, taken: set[str]) -> None:
        self._list, self._old, self._new = list_key, old, new
        self._others = taken - {old}
        """Beside a skill called `Melee`, `melee` is still the kind of attack."""
        places = entry.get("on") or ("character",)
        self._is_on_weapons = list_key == "fields" and "weapons" in places
        self._is_a_name = list_key in _NAMED_IN_FORMULAS and "character" in places

    def record(self, shape: Shape, record: Record) -> Record:
        return {key: self._value(shape.by_key.get(key), value) for key, value in record.items()}

    def _value(self, field: Field[Any] | None, value: Any) -> object:
        if isinstance(field, GameFormula | FormulaText | DiceFormulaText | Amount):
            return renamed(value, self._name) if isinstance(value, str) else value
        if isinstance(field, Formulas):
            return {key: renamed(text, self._name) for key, text in value.items()}
        if isinstance(field, Section):
            return self.record(field.shape, value)
        if isinstance(field, Records):
            return _each(value, Mapping, lambda entry: self.record(field.shape, entry))
        if field and field.key in _REFERENCES.get(self._list, ()):
            return _each(value, str, lambda text: self._new if self._is_old(text) else text)
        target = _TARGETS.get(self._list)
        if field and field.key == "to" and target and value == target.format(self._old):
            return target.format(self._new)
        return value

    def _is_old(self, text: str) -> bool:
        return fold(text) == fold(self._old)

    def _name(self, name: Name) -> Name:
        is_named = self._is_a_name and name.key not in self._others
        if fold(name.role) == "weapon":
            is_named = self._is_on_weapons
        if is_named and self._is_old(name.key) and self._new.isidentifier():
            return replace(name, key=self._new)
        lists = [key for key, names in _TEXT_ARGUMENTS.items() if fold(name.key) in names]
        takes_it = self._list in (lists or ["attributes"])
        if takes_it and self._is_old(name.argument or "") and '"' not in self._new:
            return replace(name, argument=self._new)
        return name


def _each(value: Any, kind: type, change: Callable[[Any], object]) -> object:
    if isinstance(value, list):
        return [change(each) if isinstance(each, kind) else each for each in value]
    return change(value) if isinstance(value, kind) else value
