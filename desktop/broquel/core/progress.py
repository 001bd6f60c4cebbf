"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""Told the steps done and the steps in all. It stops the work by raising."""


def no_progress(done: int, total: int) -> None:
    """The progress of work that nobody watches."""
