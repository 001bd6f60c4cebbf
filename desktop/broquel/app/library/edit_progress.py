"""How far an edit of thousands of records has come."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from broquel.app.library.watchers import Watchers
from broquel.core.messages import Message, msg

T = TypeVar("T")
ProgressUpdate = tuple[Message, int, int]
"""A stage, the records done, and the records in all."""

READING, CHECKING, SAVING = msg("Reading…"), msg("Checking…"), msg("Saving…")

MANY = 1000
"""Fewer than this are done before a bar could be read."""
_STRIDE = 100


class EditProgress(Watchers[ProgressUpdate]):
    """Its watchers may be told inside a transaction: they can read the library, but not write."""

    def reach(self, stage: Message, done: int, total: int) -> None:
        if total >= MANY:
            self.tell((stage, done, total))

    def through(self, stage: Message, items: Collection[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            if done % _STRIDE == 0:
                self.reach(stage, done, len(items))
            yield item
