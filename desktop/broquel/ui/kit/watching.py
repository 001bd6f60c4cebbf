"""Subscribing a widget to changes until it is destroyed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from broquel.app.library.watchers import Watchers

T = TypeVar("T")


def watch_while_alive(
    owner: QObject, watchers: Watchers[T], callback: Callable[[T], object]
) -> None:
    stop = watchers.add(callback)
    owner.destroyed.connect(lambda: stop())
