"""What the modules that read and write rows have in common."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

from broquel.core.progress import Progress

T = TypeVar("T")

_BATCH = 500


def in_batches(items: Sequence[T], progress: Progress) -> Iterator[Sequence[T]]:
    """Few enough for one statement's parameters."""
    for done in range(0, len(items), _BATCH):
        progress(done, len(items))
        yield items[done : done + _BATCH]
    progress(len(items), len(items))


def encoded(value: object) -> str:
    return msgspec.json.encode(value).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
