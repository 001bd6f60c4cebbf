"""A number and its explanation as one value.

Terms are built only by the functions here, so a value always equals the arithmetic of its parts.
"""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.messages import Message, Words, msg


class Source(StrEnum):
    """Who says that a term counts."""

    TEXT = "text"
    GAME = "game"
    RULING = "ruling"
    GM = "gm"

    @property
    def label(self) -> Message:
        return _SOURCE_LABELS[self]


_SOURCE_LABELS = {
    Source.TEXT: msg("rule text"),
    Source.GAME: msg("game's rules"),
    Source.RULING: msg("ruling"),
    Source.GM: msg("GM"),
}


class Term(Struct, frozen=True, omit_defaults=True):
    """A number. With `parts`, it is their sum, multiplied by `times`, then halved or divided."""

    label: Words
    value: int
    source: Source | None = None
    """None takes the source of the term that holds this one; `rows` fills it in."""
    owner: str = ""
    """The id of the combatant whose number this is; inherited like `source`."""
    parts: "tuple[Term, ...]" = ()
    times: int = 1
    halved: bool = False
    unused: Words | None = None
    """Why the term does not count, if it does not."""
    shown: str = ""
    """For dice: what they showed."""
    brief: bool = False
    """One-line arithmetic gives the label and value, and leaves the parts to the full working."""
    divisor: int = 1
    is_note: bool = False
    """It adds nothing but is in force, as a count of dice is. `unused` says what it does."""


def _sum(parts: tuple[Term, ...]) -> int:
    return sum([part.value for part in parts if part.unused is None])  # Faster than a generator.


def total(label: Words, *parts: Term, source: Source | None = None, owner: str = "") -> Term:
    return Term(label, _sum(parts), source, owner, parts)


def half(label: Words, *parts: Term, source: Source | None = None) -> Term:
    """Half the sum, rounded down: half of −1 is −1."""
    return Term(label, _sum(parts) // 2, source, "", parts, halved=True)


def divided(label: Words, divisor: int, *parts: Term) -> Term:
    """The sum over `divisor`, rounded down."""
    return Term(label, _sum(parts) // divisor, None, "", parts, divisor=divisor)


def multiplied(label: Words, times: int, *parts: Term, source: Source | None = None) -> Term:
    return Term(label, _sum(parts) * times, source, "", parts, times)


def minus(term: Term) -> Term:
    return Term(term.label, -term.value, term.source, term.owner, (term,), -1)


def plus(term: Term, *extra: Term) -> Term:
    """The same number with more terms added."""
    if not extra:
        return term
    is_nothing = not (term.value or term.shown)  # A sum of no terms, which need not be listed.
    is_sum = (term.parts or is_nothing) and term.times == term.divisor == 1 and not term.halved
    parts = (*term.parts, *extra) if is_sum else (term, *extra)
    return Term(term.label, _sum(parts), term.source, term.owner, parts, brief=term.brief)


def at_least(lowest: int, term: Term, source: Source) -> Term:
    if term.value >= lowest:
        return term
    return plus(
        term, Term(msg("(to reach the minimum of {n})", n=lowest), lowest - term.value, source)
    )


def set_aside(term: Term, why: Words) -> Term:
    """A term that stays in the explanation, with the reason that it does not count."""
    return replace(term, unused=why)


def noted(term: Term, what: Words) -> Term:
    """A term that is not added, with the part that it plays instead."""
    return replace(term, unused=what, is_note=True)


def replaced(term: Term, by: Term, why: Words) -> Term:
    """`by` in place of all that `term` added up."""
    parts = (set_aside(term, why), by)
    return Term(term.label, by.value, by.source, term.owner, parts, brief=term.brief)


def best(terms: list[Term]) -> list[Term]:
    """The same terms, with all but the highest set aside."""
    top = max(terms, key=lambda term: term.value, default=None)
    return [term if term is top else set_aside(term, msg("only the best counts")) for term in terms]


def briefly(term: Term) -> Term:
    return replace(term, brief=True)


class Row(Struct, frozen=True):
    """One line of a full working."""

    depth: int
    term: Term
    source: Source
    owner: str
    counts: bool


def rows(term: Term) -> Iterator[Row]:
    """The term and all inside it, depth first, each with its source and owner filled in."""
    return _rows(term, Row(-1, term, Source.RULING, "", True))


def _rows(term: Term, above: Row) -> Iterator[Row]:
    counts = above.counts and (term.unused is None or term.is_note)
    row = Row(above.depth + 1, term, term.source or above.source, term.owner or above.owner, counts)
    yield row
    # A subtracted term wraps one part of the same name, which would only repeat the line.
    parts = term.parts[0].parts if term.times == -1 else term.parts
    for part in parts:
        yield from _rows(part, row)
