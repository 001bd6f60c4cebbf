"""Making a formula's working read as a rulebook would write it."""

from msgspec.structs import replace

from broquel.core.explained import Source, Term, multiplied, noted, total
from broquel.core.messages import Words, msg

NOTHING = Term("", 0)
"""A value of 0 that no working lists."""
_BASE = msg("base")


def flattened(*terms: Term) -> tuple[Term, ...]:
    """As the parts of one sum, with no sums inside it that have no name, and no `NOTHING`."""
    found: list[Term] = []
    _flatten(terms, found)
    return tuple(found)


def _flatten(terms: tuple[Term, ...], found: list[Term]) -> None:
    for term in terms:
        if term.label or term.source or term.shown or term.unused is not None:
            found.append(term)
        elif not term.parts:
            if term.value:
                found.append(term)
        elif term.times == term.divisor == 1 and not term.halved:
            _flatten(term.parts, found)
        elif not (parts := flattened(*term.parts)):
            continue
        elif term.times == -1:  # A subtracted term wraps exactly one.
            inner = unnamed(parts)
            found.append(replace(term, label=inner.label, parts=(inner,)))
        else:
            found.append(replace(term, parts=parts))


def unnamed(parts: tuple[Term, ...], source: Source | None = None) -> Term:
    if len(parts) == 1 and parts[0].unused is None and not (source and parts[0].source):
        return replace(parts[0], source=source) if source else parts[0]
    return total("", *parts, source=source) if parts else NOTHING


def named(label: Words, parts: tuple[Term, ...], source: Source, owner: str) -> Term:
    """A bare number takes the name, and one that others are added to is called the base."""
    if parts and parts[0].unused is None and not (parts[0].label or parts[0].parts):
        if len(parts) == 1:
            return Term(label, parts[0].value, source, owner)
        parts = (Term(_BASE, parts[0].value), *parts[1:])
    return total(label, *parts, source=source, owner=owner)


def repeated(term: Term, times: int) -> Term:
    return multiplied("", times, term) if term.unused is None else term


def house_rule(rule: Words) -> Term:
    """A term of 0 that puts a house rule into every form of a working."""
    return noted(Term(msg("house rule"), 0, Source.GM), rule)
