"""Looking for reference cycles less often, during work that makes many objects and few cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
IN_A_FORECAST = 1_000_000
"""Nearly all that a forecast makes is kept."""


@contextmanager
def rare_collections(objects: int = _OBJECTS_BETWEEN_COLLECTIONS) -> Iterator[None]:
    """At the usual rate, they take about a tenth of a forecast's time, or of a command's."""
    usual = gc.get_threshold()
    gc.set_threshold(max(objects, usual[0]))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def skip_last_collection() -> None:
    """Python's own, as it exits. After a long forecast, that takes a tenth as long again."""
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
