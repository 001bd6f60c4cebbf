"""Fields and explained numbers as the words that paper gives them."""

from collections.abc import Iterable
from typing import Any

from broquel.core import fields
from broquel.core.arithmetic import number, remarks, working
from broquel.core.explained import Source, Term, rows
from broquel.core.fields import Field, Record
from broquel.core.messages import render, tr
from broquel.pdf.blocks import joined


def sentence(text: str) -> str:
    """With a capital, unless it starts with an abbreviation such as nA or bLD."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def pair(name: str, value: str) -> str:
    return tr("{name}: {value}", name=name, value=value) if value else name


def shown(field: Field[Any], record: Record) -> str:
    """A field's value in one line; nothing, if it has none."""
    value = field.of(record)
    if value is None:
        return ""
    match field:
        case fields.Flag():
            return tr("yes") if value else tr("no")
        case fields.Choice():
            return render(field.label_of(value))
        case fields.Choices():
            return ", ".join(render(field.label_of(key)) for key in value)
        case fields.Numbers():
            return ", ".join(f"{name} {number(n)}" for name, n in named_numbers(field, record))
        case fields.Records():
            return "; ".join(_entry(field.shape, entry) for entry in value)
        case fields.Rating():
            return field.show(value)
    return number(value) if isinstance(value, int) else str(value)


def named_numbers(field: fields.Numbers, record: Record) -> list[tuple[str, int]]:
    return [(render(field.label_of(key)), field.get(record, key)) for key in keys_of(field, record)]


def keys_of(field: fields.Numbers, record: Record) -> list[str]:
    """The game's own names in their order, then the GM's."""
    return list(dict.fromkeys([*(option.key for option in field.options), *field.of(record)]))


def _entry(shape: fields.Shape, entry: Record) -> str:
    first, *others = (field for field in shape.fields if shape.shows(field, entry))
    rest = ", ".join(mentions(others, entry))
    return f"{shown(first, entry)} ({rest})" if rest else shown(first, entry)


def mentions(among: Iterable[Field[Any]], record: Record) -> list[str]:
    """The fields that are not at their defaults, each with its name."""
    found = []
    for field in among:
        if field.of(record) not in (field.default, [], {}):
            value = (
                "" if isinstance(field, fields.Flag) and field.of(record) else shown(field, record)
            )
            found.append(pair(render(field.label), value))
    return found


def explanation(term: Term) -> str:
    """The arithmetic, then what did not count."""
    return joined(working(term), *remarks(term)) if term.parts else ""


def sources(*terms: Term) -> str:
    """Who says so, for all that counts in these numbers."""
    found = {row.source for term in terms for row in rows(term) if row.counts}
    return ", ".join(render(source.label) for source in Source if source in found)
