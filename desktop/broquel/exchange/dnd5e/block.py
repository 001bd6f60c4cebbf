"""A stat block as every format gives it, and the sheet that is being made from it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.fields import MAX_ENTRIES, MAX_NAME, Record
from broquel.core.messages import Words, msg, render
from broquel.exchange.report import Finding, FindingKind
from broquel.systems.d20.sheet import SCHEMA

Section = Literal["trait", "action", "bonus action", "reaction", "legendary", "lair"]


class Step(Struct, frozen=True):
    """One part of a multiattack, as a file lists it."""

    name: str
    count: int | str
    at_range: bool = False


class Entry(Struct, frozen=True):
    """A named paragraph: a trait, or an action of some kind."""

    section: Section
    name: str
    text: str
    figures: Record = {}
    """Fields of a weapon or effect that the file gives apart from the prose."""
    options: tuple[tuple[Step, ...], ...] = ()
    """A multiattack's routines, where the file gives them apart from the prose."""


class Block(Struct, frozen=True):
    name: str
    lines: Mapping[str, str]
    """The text of each labelled line, by the keys of `statistics.LABELS`."""
    scores: Mapping[str, str] = {}
    """By ability: the score, or else its modifier in brackets."""
    entries: tuple[Entry, ...] = ()
    description: str = ""
    is_player: bool = False
    place: tuple[Words, ...] = ()
    problems: tuple[tuple[Words, Words], ...] = ()
    """The parts that the format's own reader could not read, each with the cause."""


class Draft:
    """A character in the making. Each value is checked as it is put in."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.values: dict[str, Any] = {}
        self.notes: list[str] = []
        self.findings: list[Finding] = []

    def report(self, fate: FindingKind, field: Words, detail: Words = "") -> None:
        name = self.block.name[:MAX_NAME]
        self.findings.append(Finding(fate, name, field, detail, self.block.place))

    def put(self, key: str, value: object) -> None:
        self.values[key] = SCHEMA.character.by_key[key].read(value)

    def add(self, key: str, *entries: Record) -> None:
        checked: Any = SCHEMA.character.by_key[key].read(entries)
        held = self.values.setdefault(key, [])
        if len(held) + len(checked) > MAX_ENTRIES:
            raise BadInput(msg("it has more than {n} entries", n=MAX_ENTRIES))
        held += checked

    def note(self, field: Words, text: str) -> None:
        """Keep what is not modelled."""
        self.notes.append(f"{render(field)}: {text}")
        self.report("text", field)

    @contextmanager
    def reading(self, field: Words, text: str) -> Iterator[None]:
        """If the part is bad, report it and keep its text."""
        try:
            yield
        except BadInput as error:
            self.notes.append(f"{render(field)}: {text}")
            self.report("unread", field, error.cause)
