"""Other programs' JSON, whose keys may be absent and whose values may be of any type."""

import re
from collections.abc import Mapping
from typing import Any

from broquel.core.errors import at
from broquel.core.fields import entries, expected, whole
from broquel.core.messages import msg
from broquel.exchange.dnd5e.markup import plain

Json = Mapping[str, Any]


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
