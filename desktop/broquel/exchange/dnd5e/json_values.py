"""Other programs' JSON, whose keys may be absent and whose values may be of any type."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from broquel.core.errors import BadInput, at
from broquel.core.fields import entries, expected, whole
from broquel.core.messages import msg
from broquel.exchange.dnd5e.markup import plain

Json = Mapping[str, Any]


class KeyTrackingDict(dict[str, Any]):
    """An object that knows which of its keys were read, so that the others can be reported."""

    __slots__ = ("was_read",)

    def __init__(self, values: Json) -> None:
        super().__init__(values)
        self.was_read: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        if key not in self.was_read:
            self.was_read.add(key)
            if isinstance(value, list):
                value = self[key] = [
                    KeyTrackingDict(v) if isinstance(v, dict) else v for v in value
                ]
            elif isinstance(value, dict):
                value = self[key] = KeyTrackingDict(value)
        return value

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def unread(self) -> Iterator[tuple[str, object]]:
        """The path and the value of all that says something, and that nobody has looked at."""
        for key, value in self.items():
            if key in self.was_read:
                for each in value if isinstance(value, list) else [value]:
                    if isinstance(each, KeyTrackingDict):
                        yield from ((f"{key}.{path}", inner) for path, inner in each.unread())
            elif value is not False and value not in (None, "", [], {}):
                yield key, value


def text_of(value: object) -> str:
    """A text or a number, or the name of what an object refers to."""
    if isinstance(value, dict) and isinstance(value.get("name"), str):
        value = value["name"]
    if isinstance(value, dict | list):
        raise expected(msg("text"), value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else plain(str(value))


def text(holder: Json, key: str) -> str:
    with at(key):
        return text_of(holder.get(key))


def number(holder: Json, key: str) -> int | None:
    """A whole number, which may be written as text."""
    written = text(holder, key)
    with at(key):
        if re.fullmatch(r"[+-]?[0-9]{1,9}", written):
            return int(written)
        return whole(holder[key]) if written else None


def texts(holder: Json, key: str) -> list[str]:
    value = holder.get(key)
    with at(key):
        return list(filter(None, map(text_of, value if isinstance(value, list) else [value])))


def decoded(value: object) -> object:
    """A record may be JSON inside a text, as browsers store it."""
    if not isinstance(value, str):
        return value
    try:
        return msgspec.json.decode(value)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        raise BadInput(msg("it is not valid JSON")) from None


def object_of(value: object) -> Json:
    if not isinstance(value, dict):
        raise expected(msg("an object"), value)
    return value


def inner(holder: Json, key: str) -> Json:
    with at(key):
        return object_of(holder.get(key) or {})


def objects(holder: Json, key: str) -> list[Json]:
    with at(key):
        return [object_of(entry) for entry in entries(holder.get(key) or [])]


def untracked(holder: Json, key: str) -> Any:
    """The value, all of which then counts as read."""
    if not isinstance(holder, KeyTrackingDict):
        return holder.get(key)
    holder.was_read.add(key)
    return dict.get(holder, key)


def is_set(holder: Json, key: str) -> bool:
    """A flag, which XML and YAML give as text. Any other word is left to be reported."""
    said = str(dict.get(holder, key) if isinstance(holder, dict) else "").lower()
    if said in ("true", "yes", "1", "false", "no", "0"):
        holder.get(key)
    return said in ("true", "yes", "1")


def listed(holder: Json, key: str) -> list[Any]:
    """The entries of a list; or a lone value, as a list of one."""
    value = holder.get(key)
    with at(key):
        found = entries(value) if isinstance(value, list) else [value]
    return [entry for entry in found if entry not in (None, "")]
