"""Telling views that something has changed, without Qt."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Watchers(Generic[T]):
    def __init__(self) -> None:
        self._watchers: list[Callable[[T], object]] = []

    def add(self, watcher: Callable[[T], object]) -> Callable[[], None]:
        """Returns the function that stops it being told."""
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher) if watcher in self._watchers else None

    def tell(self, news: T) -> None:
        for watcher in list(self._watchers):
            if watcher in self._watchers:
                watcher(news)
