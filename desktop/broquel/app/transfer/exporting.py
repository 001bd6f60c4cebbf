"""Taking part of a campaign out, with all that it needs."""

from collections.abc import Iterable

from msgspec.structs import replace

from broquel.app.loading import picture_ids
from broquel.core import encounter, sheet
from broquel.core.campaign import KINDS, Campaign, Kind
from broquel.core.fields import Record
from broquel.core.items import items, profiles
from broquel.core.names import fold


def selection(campaign: Campaign, kind: Kind, ids: Iterable[str]) -> Campaign:
    """The chosen records. Encounters bring their characters, and those their gear and pictures."""
    wanted: dict[Kind, set[str]] = {each: set() for each in KINDS} | {kind: set(ids)}

    def chosen(each: Kind) -> tuple[Record, ...]:
        return tuple(r for r in campaign.records(each) if sheet.ID.of(r) in wanted[each])

    steps = [s for r in chosen("encounters") for s in encounter.SCRIPT.of(r) if isinstance(s, dict)]
    entries = [e for record in chosen("encounters") for e in encounter.COMBATANTS.of(record)]
    cast = {fold(str(encounter.CHARACTER.of(entry))) for entry in (*entries, *steps)}
    wanted["characters"] |= _named(campaign.characters, cast)
    carried = [entry for character in chosen("characters") for entry in items(character)]
    wanted["gear"] |= {sheet.ORIGIN.of(item) for _, item in carried}
    uses = (use for key, item in carried for use in profiles(key, item))
    given = {fold(sheet.CONDITION.of(use.values)) for use in uses}
    given |= {fold(str(sheet.NAME.of(step))) for step in steps}
    wanted["conditions"] |= _named(campaign.conditions, given)
    part = replace(campaign, fights=(), **{str(each): chosen(each) for each in KINDS})
    shown = picture_ids(part)
    return replace(
        part, pictures={id: campaign.pictures[id] for id in campaign.pictures if id in shown}
    )


def _named(records: Iterable[Record], references: set[str]) -> set[str]:
    """The ids of those whose folded id or name is among `references`."""
    return {
        sheet.ID.of(record)
        for record in records
        if references & {fold(sheet.ID.of(record)), fold(sheet.NAME.of(record))}
    }
