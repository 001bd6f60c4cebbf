"""Names and ids: matching, numbering and suggesting."""

import os
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which names are matched and sorted: no case, no accents, single spaces."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.casefold().split())


def new_id() -> str:
    return os.urandom(6).hex()


def numbered(base: str, taken: Iterable[str], count: int) -> list[str]:
    """Names for `count` new copies. A number is never reused, and a lone first has none."""
    pattern = re.compile(re.escape(base) + r"(?: ([0-9]{1,9}))?")
    used = [int(match[1] or 1) for name in taken if (match := pattern.fullmatch(name))]
    if not used and count == 1:
        return [base]
    first = max(used, default=0) + 1
    return [f"{base} {number}" for number in range(first, first + count)]


def suggesting(problem: Message, typed: str, known: Iterable[str]) -> Message:
    """`problem`, followed by the known name that `typed` most resembles, if there is one."""
    import difflib  # Only errors need it, so start-up does not pay for it.

    by_fold = {fold(name): name for name in known}
    close = difflib.get_close_matches(fold(typed), by_fold, n=1)
    if not close:
        return problem
    return msg("{problem}; did you mean “{name}”?", problem=problem, name=by_fold[close[0]])


def unknown_name(name: str, known: Iterable[str]) -> BadInput:
    return BadInput(suggesting(msg("“{name}” is not a known name", name=name), name, known))
