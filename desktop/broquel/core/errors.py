"""The errors that a GM is meant to read. Anything else is a fault of ours."""

from collections.abc import Iterator
from contextlib import contextmanager

from broquel.core.messages import Words, render


class BroquelError(Exception):
    """An error whose `str` is fit to show, in the present language."""

    def __init__(self, cause: Words) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return render(self.cause)


class BadInput(BroquelError):
    """Something typed or read is wrong. `place` runs from the file down to the field."""

    def __init__(self, cause: Words, *place: Words) -> None:
        super().__init__(cause)
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(render(part) for part in self.place)
        return f"{where}: {render(self.cause)}" if where else render(self.cause)


class Refused(BroquelError):
    """The rules forbid an action. Unless it makes no sense at all, the GM can force it."""

    def __init__(self, cause: Words, forceable: bool = True) -> None:
        super().__init__(cause)
        self.forceable = forceable


@contextmanager
def at(*place: Words) -> Iterator[None]:
    """Add `place` to the front of any `BadInput` raised in the block."""
    try:
        yield
    except BadInput as error:
        error.place = (*place, *error.place)
        raise
