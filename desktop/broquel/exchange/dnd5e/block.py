"""A stat block as every format gives it, and the sheet that is being made from it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.fields import MAX_ENTRIES, Record
from broquel.core.messages import Words, msg, render
from broquel.exchange.grammar.text import Parsed
from broquel.exchange.report import Finding, FindingKind, Part, RecordSource
from broquel.systems.d20.sheet import SCHEMA

Section = Literal["trait", "action", "bonus action", "reaction", "legendary", "mythic", "lair"]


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


class Remark(Struct, frozen=True):
    """Some of a file that is neither a labelled line nor an entry: a comment, a box, a key."""

    fate: FindingKind
    """Unless it is `left`, the text goes into the notes."""
    label: Words
    text: str
    cause: Words = ""


class Block(Struct, frozen=True):
    name: str
    lines: Mapping[str, str]
    """The text of each labelled line, by the keys of `statistics.LABELS`."""
    scores: Mapping[str, str] = {}
    """By ability: the score, its modifier in brackets, or both."""
    entries: tuple[Entry, ...] = ()
    description: str = ""
    is_player: bool = False
    remarks: tuple[Remark, ...] = ()
    repeats: Mapping[str, tuple[str, ...]] = {}
    """The further texts of a line that is given more than once."""
    bad_table: str = ""
    """A table of abilities that gave no scores."""
    own_spell: Callable[[str], Record | None] | None = None
    """By its name, a spell that the same file defines, as an entry of the gear list."""


class WholeRecord(Struct, frozen=True):
    """A record that a reader makes whole, yet to be checked. With a category, it is gear."""

    record: Record
    remarks: tuple[Remark, ...] = ()


class Draft:
    """A character in the making. Each value is checked, and put down to the part being read."""

    def __init__(self, block: Block, source: RecordSource, mends: Mapping[str, str]) -> None:
        self.block, self.source, self._mends = block, source, mends
        self.values: dict[str, Any] = {}
        self.notes: list[str] = []
        self._part = Part("", "", "")

    def new_part(self, key: str, label: Words, text: str) -> Part:
        part = Part(key, label, text, self._mends.get(key))
        self.source.parts.append(part)
        return part

    @contextmanager
    def reading(self, part: Part) -> Iterator[None]:
        """If the part is bad, report it and keep its text."""
        self._part = part
        try:
            yield
        except BadInput as error:
            if part.to_read:
                self.notes.append(f"{render(part.label)}: {part.to_read}")
            self.report("unread", error.cause)

    def report(self, fate: FindingKind, detail: Words = "", field: Words = "") -> None:
        source, part = self.source, self._part
        finding = Finding(fate, source.name, field or part.label, detail, source.place)
        if finding not in part.findings:
            part.findings.append(finding)

    def put(self, key: str, value: object) -> None:
        """Names with numbers are added to those that the field has."""
        checked = self._part.values[key] = SCHEMA.character.by_key[key].read(value)
        is_merged = isinstance(checked, dict) and key in self.values
        self.values[key] = self.values[key] | checked if is_merged else checked

    def add(self, key: str, *entries: Record) -> None:
        checked: Any = SCHEMA.character.by_key[key].read(entries)
        held = self.values.setdefault(key, [])
        if len(held) + len(checked) > MAX_ENTRIES:
            raise BadInput(msg("it has more than {n} entries", n=MAX_ENTRIES))
        held += checked
        self._part.values.setdefault(key, []).extend(checked)

    def note(self, text: str) -> None:
        """Keep what is not modelled."""
        self.notes.append(f"{render(self._part.label)}: {text}")
        self.report("text")

    def doubt(self, *causes: Words) -> None:
        for cause in causes:
            self.report("doubt", cause)

    def account_for(self, parsed: Parsed[object]) -> None:
        """Keep what a grammar left over, and report its doubts."""
        self.doubt(*parsed.doubts)
        if parsed.left:
            self.note(parsed.left)
