"""The copy of a sheet that an exported stat block carries, where its text cannot say everything.

It holds a checksum of that text. Once the text has been edited, the text counts instead.
"""

import hashlib
import re

from msgspec import json

from broquel.core.fields import Record
from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.block import Remark, WholeRecord
from broquel.exchange.dnd5e.json_values import Json, untracked
from broquel.exchange.dnd5e.records import UnreadRecord

KEY = "broquel"
EDITED = Remark(
    "doubt",
    msg("Broquel's own copy"),
    "",
    msg("the block has changed since it was exported, so only its text counts"),
)
_NAME = re.compile(r'\{"name":("(?:[^"\\]|\\.){0,1200}")')
_UNSAFE = re.compile("[<>`%\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=-)-")
"""What could end a comment, a fence or a line."""


def _checksum(shown: str) -> str:
    return hashlib.sha256(" ".join(shown.split()).encode(errors="replace")).hexdigest()[:16]


def sealed(sheet: Record, shown: str) -> str:
    """One line, to be kept beside the text `shown`."""
    text = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.encode(sheet).decode())
    return f"{_checksum(shown)} {text}"


def unsealed(line: str, shown: str, place: tuple[Words, ...]) -> UnreadRecord | None:
    """The sheet that `line` holds, unless `shown` is no longer the text that it was sealed with."""
    checksum, _, sheet = line.strip().partition(" ")
    if checksum != _checksum(shown):
        return None
    name = _NAME.match(sheet)
    return UnreadRecord(name[1][1:-1] if name else "", place, _read, sheet)


def _read(sheet: Json) -> WholeRecord:
    return WholeRecord({key: untracked(sheet, key) for key in sheet})
