"""What a game offers for making NPCs quickly: templates, names, and which numbers may vary."""

from msgspec import Struct

from broquel.core import sheet
from broquel.core.fields import Numbers, Record, Whole
from broquel.core.messages import Message, Words, msg, render

VETERAN, CAPTAIN, ARCHER = msg("Veteran"), msg("Captain"), msg("Archer")
BOW = msg("Bow")
FIRST_HEALTH = 10
"""A new character can stand in a fight before the GM has typed anything."""


class NpcTemplate(Struct, frozen=True):
    label: Message
    description: Message
    modifiers: tuple[Record, ...]
    weapon: tuple[Message, Record] | None = None
    """The name and the values of a weapon that comes with it."""

    def record(self) -> Record:
        """As a trait, in the present language."""
        trait: dict[str, object] = {
            sheet.NAME.key: render(self.label),
            sheet.NOTES.key: render(self.description),
            "modifiers": list(self.modifiers),
        }
        if self.weapon:
            name, values = self.weapon
            trait[sheet.PROFILE_KEYS[sheet.WEAPONS]] = [{sheet.NAME.key: render(name), **values}]
        return trait


class Spread(Struct, frozen=True):
    """How far a number may stray either way: `by` so much, plus a `share` of itself."""

    field: Whole | Numbers
    by: int = 0
    share: float = 0
    entries: tuple[str, ...] = ()
    """Which of a `Numbers`. With none, all its options and whatever else the sheet has."""


class NpcDefaults(Struct, frozen=True):
    templates: tuple[NpcTemplate, ...] = ()
    spreads: tuple[Spread, ...] = ()
    given_names: Words = ""
    family_names: Words = ""
    """Both are separated by spaces. With none, NPCs are numbered copies of their base."""
