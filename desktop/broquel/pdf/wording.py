"""Fields and explained numbers as text for printing."""

import re
from collections.abc import Iterable
from typing import Any

from broquel.core import fields
from broquel.core.arithmetic import number, remarks, working
from broquel.core.explained import Source, Term, rows
from broquel.core.fields import Field, Record
from broquel.core.messages import Words, render, tr
from broquel.core.phrases import joined

_BREAKABLE_SPACE = re.compile(r"(?<=[^\W\d]|:) (?=[−+]?\d)| (?=[·|])")
_PART = re.compile(r"(?:[^,()]|,(?! )|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[()])+")
_INTRICATE = re.compile(r'"|_|\b(?:target|attacker)\.\w|\+\(|\([^()]*\(|\([^()]{40}')


def campaign_and_game(campaign: str, game: Words) -> str:
    """A GM's own game is often named as its campaign is."""
    return joined(*dict.fromkeys((campaign, render(game))))


def parts_of(text: str) -> list[str]:
    """Of a list with commas, whose parts may have lists of their own in brackets."""
    return [part.strip() for part in _PART.findall(text)]


def is_intricate(part: str) -> bool:
    """Whether it spells out a formula, or nests too much to be read at a glance."""
    return bool(_INTRICATE.search(part))


def size_text(cells: int) -> str:
    """Nothing for the usual size."""
    return tr("{n} × {n} cells", n=cells) if cells > 1 else ""


def pair(name: str, value: str) -> str:
    return tr("{name}: {value}", name=name, value=value) if value else name


def field_text(field: Field[Any], record: Record) -> str:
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
            return _entries(field.shape, value)
        case fields.Rating():
            return field.show(value)
    return number(value) if isinstance(value, int) else str(value)


def named_numbers(field: fields.Numbers, record: Record) -> list[tuple[str, int]]:
    return [(render(field.label_of(key)), field.get(record, key)) for key in keys_of(field, record)]


def keys_of(field: fields.Numbers, record: Record) -> list[str]:
    """The game's own names in their order, then the GM's."""
    return list(dict.fromkeys([*(option.key for option in field.options), *field.of(record)]))


def _entries(shape: fields.Shape, entries: Iterable[Record]) -> str:
    """Each by its first field. Those that are alike in the rest are named together."""
    alike: dict[str, list[str]] = {}
    for entry in entries:
        first, *others = (field for field in shape.fields if shape.shows(field, entry))
        rest = ", ".join(
            mention[:1].lower() + mention[1:] for mention in non_default_fields(others, entry)
        )
        alike.setdefault(f" ({rest})" if rest else "", []).append(field_text(first, entry))
    return "; ".join(", ".join(names) + rest for rest, names in alike.items())


def with_no_break_spaces(text: str) -> str:
    """With no line break between a short name and its number, or before a dot in a list."""
    return _BREAKABLE_SPACE.sub("\u00a0", text)


def non_default_fields(among: Iterable[Field[Any]], record: Record) -> list[str]:
    """The fields that are not at their defaults, each with its name."""
    found = []
    for field in among:
        if field.of(record) not in (field.default, [], {}):
            value = (
                ""
                if isinstance(field, fields.Flag) and field.of(record)
                else field_text(field, record)
            )
            is_phrase = isinstance(field, fields.Choices) and field.ends_its_label
            label = render(field.label)
            found.append(f"{label} {value}" if is_phrase else pair(label, value))
    return found


def explanation(term: Term) -> str:
    """The arithmetic, then what did not count."""
    return with_no_break_spaces(joined(working(term), *remarks(term))) if term.parts else ""


def sources(*terms: Term) -> str:
    """The sources of the terms that count in these numbers."""
    found = {row.source for term in terms for row in rows(term) if row.counts}
    return ", ".join(source_name(source) for source in Source if source in found)


def source_name(source: Source) -> str:
    return render(source.label).replace(" ", "\u00a0")
