"""Keeping a widget told for as long as it lives."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from broquel.app.library.watchers import Watchers

T = TypeVar("T")


def follow(owner: QObject, watchers: Watchers[T], on_news: Callable[[T], object]) -> None:
    stop = watchers.add(on_news)
    owner.destroyed.connect(lambda: stop())
