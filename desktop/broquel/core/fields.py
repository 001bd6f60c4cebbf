"""Field descriptions. One description checks a file, builds an editor and gives typed access.

A *record* is a JSON object in the shape of the exchange file, with absent keys at their defaults.
Records are never changed in place: `changed` makes a new one.
"""

import math
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from msgspec import Struct

from broquel.core import dice
from broquel.core.errors import BadInput, at
from broquel.core.messages import Message, Words, msg
from broquel.core.names import fold, new_id, suggesting

Record = Mapping[str, Any]
Path = tuple[str | int, ...]
T = TypeVar("T")

MAX_NAME = 200
MAX_TEXT = 1_000_000
MAX_NUMBER = 1_000_000
MAX_ENTRIES = 500


def changed(record: Record, path: Path, value: object) -> Record:
    """A copy of `record` with `value` at `path`. None removes the key or the list entry."""
    return cast(Record, _changed(record, path, value))


def _changed(holder: Any, path: Path, value: object) -> object:
    key, rest = path[0], path[1:]
    copy: Any = list(holder) if isinstance(key, int) else dict(holder)
    if rest:
        value = _changed(copy[key] if isinstance(key, int) else copy.get(key, {}), rest, value)
    if value is not None:
        copy[key] = value
    elif isinstance(key, int) or key in copy:
        del copy[key]
    return copy


def expected(what: Message, value: object) -> BadInput:
    found: Words = f"“{str(value)[:40]}”"
    if isinstance(value, list):
        found = msg("a list")
    elif isinstance(value, dict):
        found = msg("an object")
    return BadInput(msg("expected {what}, found {found}", what=what, found=found))


class Option(Struct, frozen=True):
    key: str
    label: Words
    aliases: tuple[str, ...] = ()
    """Other spellings that a file may use."""


class Field(Struct, Generic[T], frozen=True):
    key: str
    label: Message
    default: Any = None
    hint: Message | None = None
    required: bool = False
    when: tuple[str, tuple[object, ...]] | None = None
    """Shown only while the named field of the same record has one of these values."""
    unless: tuple[str, tuple[object, ...]] | None = None
    """The reverse of `when`."""
    with_any: tuple[str, ...] = ()
    """Shown only while one of the fields with these keys has a value."""
    advanced: bool = False
    """Most GMs leave it alone: an editor folds it away until it has a value."""
    hidden: bool = False
    """Kept by the program, and never offered for typing."""
    topic: Message | None = None
    """What an editor folds it away under, with its like."""

    def of(self, record: Record) -> T:
        value: T = record.get(self.key, self.default)  # Called too often to afford `cast`.
        return value

    def read(self, value: object) -> object:
        """The value as a record holds it, or `BadInput`."""
        raise NotImplementedError

    def write(self, value: Any) -> object:
        """The value as a file holds it."""
        return value


class Text(Field[str], frozen=True):
    default: str = ""
    multiline: bool = False
    refers: str = ""
    """The key of the character's field whose entries it names."""

    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise expected(msg("text"), value)
        limit = MAX_TEXT if self.multiline else MAX_NAME
        if len(value) > limit:
            raise BadInput(msg("it is longer than {n} characters", n=limit))
        text = unicodedata.normalize("NFC", value if self.multiline else " ".join(value.split()))
        if self.required and not text:
            raise BadInput(msg("it cannot be empty"))
        return text


def whole(value: object, lowest: int = -MAX_NUMBER, highest: int = MAX_NUMBER) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise expected(msg("a whole number"), value)
    if not lowest <= value <= highest:
        raise expected(msg("a number from {low} to {high}", low=lowest, high=highest), value)
    return value


class _Ranged(Field[T], frozen=True):
    lowest: int = -999
    highest: int = 999

    def read(self, value: object) -> int:
        return whole(value, self.lowest, self.highest)


class Whole(_Ranged[int], frozen=True):
    default: int = 0


class OptionalWhole(_Ranged[int | None], frozen=True):
    """A whole number whose absence means something; `empty` says what."""

    empty: Message | None = None


class Rating(Field[float | None], frozen=True):
    """A number from 0 that may be a fraction, such as a challenge rating of 1/4."""

    def read(self, value: object) -> float:
        if isinstance(value, str):
            top, _, bottom = value.replace(",", ".").partition("/")
            try:
                value = float(top) / float(bottom or 1)
            except (ValueError, ZeroDivisionError):
                raise expected(msg("a number such as 2, 0.5 or 1/4"), value) from None
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1000:
            raise expected(msg("a number such as 2, 0.5 or 1/4"), value)
        return int(value) if value == int(value) else value

    @staticmethod
    def show(value: float) -> str:
        is_unit_fraction = 1 / MAX_NUMBER <= value < 1 and math.isclose(1 / value, round(1 / value))
        return f"1/{round(1 / value)}" if is_unit_fraction else f"{value:g}"


class Flag(Field[bool], frozen=True):
    default: bool = False

    def read(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise expected(msg("true or false"), value)
        return value


_folded = lru_cache(maxsize=4096)(fold)


@lru_cache(maxsize=4096)
def _spellings(key: str, aliases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, (key, *aliases)))


class _Optioned(Field[T], frozen=True):
    options: tuple[Option, ...] = ()
    open: bool = False
    """The GM may give names that are not among the options."""

    def label_of(self, key: str) -> Words:
        return next((option.label for option in self.options if option.key == key), key)

    def _key(self, value: object) -> str:
        for option in self.options:
            if value == option.key:
                return option.key
        typed = Text(self.key, self.label, required=True).read(value)
        folded = fold(typed)
        for option in self.options:
            if folded in _spellings(option.key, option.aliases):
                return option.key
        if self.open:
            return typed
        keys = ", ".join(option.key for option in self.options)
        raise expected(msg("one of {options}", options=keys), value)


class Choice(_Optioned[str], frozen=True):
    """One option. Where the default is "", `empty` says what having none means."""

    default: str = ""
    empty: Message | None = None

    def read(self, value: object) -> str:
        return "" if value == "" and not self.default and not self.required else self._key(value)


class Choices(_Optioned[Sequence[str]], frozen=True):
    """Any number of options. Open and with no options, it holds tags."""

    default: tuple[str, ...] = ()
    ends_its_label: bool = False
    """Its label and an option read as one phrase, with no colon."""

    def read(self, value: object) -> list[str]:
        return list(dict.fromkeys(self._key(entry) for entry in entries(value)))


class Numbers(_Optioned[Mapping[str, int]], frozen=True):
    """Whole numbers by name, such as attributes or skills. An absent one is as in `default`,
    or else `each`.
    """

    each: int = 0
    usual: tuple[tuple[str, ...], ...] = ()
    """Names that the rules read, each with its other spellings. An editor offers the first."""
    lowest: int = -999
    highest: int = 999

    def of(self, record: Record) -> Mapping[str, int]:
        given: Mapping[str, int] = record.get(self.key, {})
        return {**self.default, **given} if self.default else given

    def find(self, record: Record, *names: str) -> tuple[str, int] | None:
        """The first entry with one of `names`, whatever its case and accents."""
        wanted = _spellings(names[0], names[1:])
        for entry in self.of(record).items():
            if _folded(entry[0]) in wanted:
                return entry
        return None

    def get(self, record: Record, key: str) -> int:
        return self.of(record).get(key, self.each)

    def read(self, value: object) -> dict[str, int]:
        if not isinstance(value, dict):
            raise expected(msg("names with numbers"), value)
        numbers: dict[str, int] = {}
        seen: set[str] = set()
        for name, number in entries(list(value.items())):
            with at(str(name)[:MAX_NAME]):
                key = self._key(name)
                if fold(key) in seen:
                    raise BadInput(msg("it is given twice"))
                seen.add(fold(key))
                numbers[key] = whole(number, self.lowest, self.highest)
        return numbers


class DiceText(Field[str], frozen=True):
    """A dice expression or a constant, kept as it was typed."""

    default: str = ""

    def dice(self, record: Record) -> dice.Dice:
        return dice.parse(self.of(record) or "0")

    def read(self, value: object) -> str:
        if not isinstance(value, str | int | float):
            raise expected(msg("dice or a number"), value)
        text = value.strip() if isinstance(value, str) else str(whole(value))
        self.check(text)
        return text

    def check(self, text: str) -> None:
        dice.parse(text or "0")


class Checked(Field[Any], frozen=True):
    """A value with a reader of its own, and no generic editor."""

    hidden: bool = True
    reader: Callable[[object], object] = lambda value: value

    def read(self, value: object) -> object:
        return self.reader(value)


def entries(value: object, limit: int = MAX_ENTRIES) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise expected(msg("a list"), value)
    if len(value) > limit:
        raise BadInput(msg("it has more than {n} entries", n=limit))
    return list(value)


ID = Text("id", msg("Id"), hidden=True)
NAME = Text("name", msg("Name"), required=True)


class Shape:
    """The fields of one kind of record, and a `check` of how they fit together."""

    def __init__(self, *fields: Field[Any], check: Callable[[Record], None] | None = None) -> None:
        self.fields = fields
        self.by_key = {field.key: field for field in fields}
        self.check = check

    def read(self, value: object) -> Record:
        """A checked copy of `value`. A record that has an `id` field and no id is given one."""
        if not isinstance(value, Mapping):
            raise expected(msg("an object"), value)
        record = {}
        for key, entry in value.items():
            if key not in self.by_key:
                unknown = msg("“{key}” is not a known field", key=str(key)[:MAX_NAME])
                raise BadInput(suggesting(unknown, str(key)[:MAX_NAME], self.by_key))
            if entry is not None:
                with at(key):
                    record[key] = self.by_key[key].read(entry)
        for field in self.fields:
            if field.required and field.key not in record:
                raise BadInput(msg("“{key}” is missing", key=field.key))
        if ID.key in self.by_key and not record.get(ID.key):
            record[ID.key] = new_id()
        if self.check:
            self.check(record)
        return record

    def write(self, record: Record) -> dict[str, object]:
        """The record as a file holds it, with its keys in the order of the fields."""
        return {f.key: f.write(record[f.key]) for f in self.fields if f.key in record}

    def shows(self, field: Field[Any], record: Record) -> bool:
        """Whether an editor or a sheet should offer `field` for this record."""

        def holds(key: str, values: tuple[object, ...]) -> bool:
            """Whether the field has one of these values. One that the shape lacks is None."""
            return self.by_key[key].of(record) in values if key in self.by_key else None in values

        if field.hidden or (field.unless and holds(*field.unless)):
            return False
        if field.with_any and not any(record.get(key) for key in field.with_any):
            return False
        return field.when is None or holds(*field.when)


def place_of(entry: object, position: int) -> Message:
    """How an error names the entry at `position` of a list."""
    name = entry.get("name") or entry.get("key") if isinstance(entry, Mapping) else None
    if isinstance(name, str) and name:
        return msg("no. {n} “{name}”", n=position + 1, name=name[:MAX_NAME])
    return msg("no. {n}", n=position + 1)


class Records(Field[Sequence[Record]], frozen=True):
    """A list of records of one shape."""

    default: tuple[Record, ...] = ()
    shape: Shape = Shape()
    one: Message | None = None
    """What a single entry is called."""
    most: int = MAX_ENTRIES
    shorthand: str = ""
    """In a file, a bare text stands for an entry with only this key."""

    def read(self, value: object) -> list[Record]:
        records = []
        ids = set()
        for position, entry in enumerate(entries(value, self.most)):
            with at(place_of(entry, position)):
                is_short = self.shorthand and isinstance(entry, str)
                record = self.shape.read({self.shorthand: entry} if is_short else entry)
                if ID.key in record and record[ID.key] in ids:
                    raise BadInput(msg("its id “{id}” is used twice", id=record[ID.key]))
            ids.add(record.get(ID.key))
            records.append(record)
        return records

    def write(self, value: Sequence[Record]) -> list[object]:
        return [
            entry[self.shorthand] if list(entry) == [self.shorthand] else self.shape.write(entry)
            for entry in value
        ]
