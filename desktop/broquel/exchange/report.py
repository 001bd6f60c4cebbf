"""What came of reading a file: the campaign in it, and an account of how it was read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.messages import Message, Words, counted, msg

FindingKind = Literal["rules", "text", "left", "doubt", "unread"]
"""It became something that Broquel computes with; it was kept as text; it is only in the report;
it was read, but perhaps not as it was meant; or it was bad."""
FATES: dict[FindingKind, Message] = {
    "unread": msg("Could not be read"),
    "doubt": msg("In doubt"),
    "left": msg("Left out"),
    "text": msg("Stayed as text"),
    "rules": msg("Became a rule"),
}
"""The gravest first."""


class Finding(Struct, frozen=True, gc=False):
    """What became of one part of one record."""

    fate: FindingKind
    record: str
    """The record's name, or "" for the file as a whole."""
    field: Words
    """The part, as the file calls it: a column, a line's label, an action's name."""
    detail: Words = ""
    """For `unread` and `doubt`, the cause. For `left`, the text."""
    place: tuple[Words, ...] = ()
    """Where it is in the file, such as its row."""

    @property
    def is_notice(self) -> bool:
        """It tells what was guessed or passed over in the file as a whole."""
        return not self.record and self.fate in ("rules", "text") and bool(self.detail)

    def as_error(self) -> BadInput:
        names = (msg("“{name}”", name=self.record) if self.record else "", self.field)
        return BadInput(self.detail, *self.place, *filter(None, names))

    def __str__(self) -> str:
        return str(self.as_error())


class Part(Struct, gc=False):
    """A cell, a line or a paragraph of a record, and what was made of it."""

    key: str
    """It names the part in a mend, and is the same down a column. "" if it cannot be mended."""
    label: Words
    text: str
    """As the file has it."""
    mended: str | None = None
    """What the GM has had read in its place."""
    values: dict[str, Any] = {}
    """The fields that it gave, in the shape of the record."""
    findings: list[Finding] = []
    place: tuple[Words, ...] = ()
    """Where it is, if that says more than the record's place."""

    @property
    def to_read(self) -> str:
        return self.text if self.mended is None else self.mended

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fate in ("unread", "doubt")]


class RecordSource(Struct, gc=False):
    """All of a file that belongs to one record, part by part."""

    key: str
    """It names the record in a mend."""
    group: str
    """The same for the records of one file or sheet, whose parts make columns."""
    name: str
    place: tuple[Words, ...]
    parts: list[Part] = []
    id: str = ""
    """That of the record, unless none could be made."""
    category: str = ""
    """For gear, the key of its list."""

    @property
    def findings(self) -> list[Finding]:
        return [finding for part in self.parts for finding in part.findings]


class Column(Struct, frozen=True):
    """How one column of a spreadsheet was read."""

    header: Words
    key: str
    """The header in the form by which a GM's choice for it is remembered."""
    target: str
    """The key of what it fills."""
    examples: tuple[str, ...] = ()


class TableReading(Struct, frozen=True):
    """How one sheet of a spreadsheet was read."""

    name: str
    key: str
    """Its headers, in the form by which a GM's choice of `holds` is remembered."""
    holds: str
    """The key of what its rows are."""
    columns: tuple[Column, ...]


class Reading(Struct, frozen=True):
    campaign: Campaign
    report: tuple[Finding, ...] = ()
    format: Words = ""
    """What kind of file it was."""
    tables: tuple[TableReading, ...] = ()
    is_game_open: bool = False
    """The file does not say which game it is for."""
    is_whole: bool = False
    """The file is a campaign with a name of its own, and no mere list of records."""
    sources: tuple[RecordSource, ...] = ()

    @property
    def unread(self) -> list[Finding]:
        return [finding for finding in self.report if finding.fate == "unread"]

    @property
    def doubts(self) -> list[Finding]:
        return [finding for finding in self.report if finding.fate == "doubt"]

    @property
    def notices(self) -> list[Finding]:
        return [finding for finding in self.report if finding.is_notice]

    @property
    def warnings(self) -> list[Finding]:
        """What a command tells the GM of, and goes on."""
        return [*self.notices, *self.doubts]


def summary(report: Sequence[Finding]) -> Message:
    counts: Counter[str] = Counter(f.fate for f in report if not f.is_notice)
    said = msg(
        "{rules}, {text}, and {unread}.",
        rules=counted("{n} part became a rule", "{n} parts became rules", counts["rules"]),
        text=counted("{n} stayed as text", "{n} stayed as text", counts["text"]),
        unread=counted("{n} could not be read", "{n} could not be read", counts["unread"]),
    )
    for fate, more in (
        ("left", counted("{n} was left out.", "{n} were left out.", counts["left"])),
        ("doubt", counted("{n} is in doubt.", "{n} are in doubt.", counts["doubt"])),
    ):
        if counts[fate]:
            said = msg("{first} {second}", first=said, second=more)
    return said
