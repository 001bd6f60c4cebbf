"""What came of reading a file: the campaign in it, and an account of how it was read."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.messages import Message, Words, counted, msg

FindingKind = Literal["rules", "text", "unread"]
"""It became something that Broquel computes with; it was kept as text; or it was bad."""
FATES: dict[FindingKind, Message] = {
    "unread": msg("Could not be read"),
    "text": msg("Stayed as text"),
    "rules": msg("Became a rule"),
}


class Finding(Struct, frozen=True, gc=False):
    """What became of one part of one record."""

    fate: FindingKind
    record: str
    """The record's name, or "" for the file as a whole."""
    field: Words
    """The part, as the file calls it: a column, a line's label, an action's name."""
    detail: Words = ""
    """For `unread`, the cause."""
    place: tuple[Words, ...] = ()
    """Where it is in the file, such as its row."""

    @property
    def is_notice(self) -> bool:
        """It tells what was guessed or passed over in the file as a whole."""
        return not self.record and self.fate != "unread" and bool(self.detail)

    def as_error(self) -> BadInput:
        names = (msg("“{name}”", name=self.record) if self.record else "", self.field)
        return BadInput(self.detail, *self.place, *filter(None, names))

    def __str__(self) -> str:
        return str(self.as_error())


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

    @property
    def unread(self) -> list[Finding]:
        return [finding for finding in self.report if finding.fate == "unread"]

    @property
    def notices(self) -> list[Finding]:
        return [finding for finding in self.report if finding.is_notice]


def summary(report: Sequence[Finding]) -> Message:
    counts = Counter(f.fate for f in report if not f.is_notice)
    return msg(
        "{rules}, {text}, and {unread}.",
        rules=counted("{n} part became a rule", "{n} parts became rules", counts["rules"]),
        text=counted("{n} stayed as text", "{n} stayed as text", counts["text"]),
        unread=counted("{n} could not be read", "{n} could not be read", counts["unread"]),
    )
