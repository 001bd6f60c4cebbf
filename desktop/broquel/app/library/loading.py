"""A stored campaign as one value, for files, paper and commands."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.encounters import openable
from broquel.core import encounter, sheet
from broquel.core.campaign import KINDS, Campaign, SavedFight
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.fight.events import Amend, Enter
from broquel.exchange.script_names import with_present_names
from broquel.storage import extras, fights, records


def load_campaign(store: CampaignStore) -> Campaign:
    head = store.head
    with store.workspace.library.reading() as db:
        lists = {kind: tuple(records.everything(db, store.id, kind)) for kind in KINDS}
        saved = tuple(fights.load(db, fight.id) for fight in fights.heads(db, store.id)[::-1])
        campaign = Campaign(head.name, head.system, head.rulings, fights=saved)
        campaign = replace(campaign, **{str(kind): found for kind, found in lists.items()})
        pictures = extras.get_pictures(db, picture_ids(campaign))
    encounters = tuple(_openable(store, record) for record in campaign.encounters)
    return with_present_names(replace(campaign, pictures=pictures, encounters=encounters))


def _openable(store: CampaignStore, record: Record) -> Record:
    """A file is refused if it puts someone where a change of size has left no room."""
    if any(encounter.AT.of(entry) is not None for entry in encounter.COMBATANTS.of(record)):
        with suppress(BadInput):  # The encounter's page says what else is wrong with it.
            return openable(store, record)
    return record


def picture_ids(campaign: Campaign) -> list[str]:
    """The pictures that its characters, boards and fights show."""
    ids = [sheet.PORTRAIT.of(character) for character in campaign.characters]
    ids += [(encounter.BOARD.of(record) or {}).get("picture", "") for record in campaign.encounters]
    ids += [id for fight in campaign.fights for id in _shown_in(fight)]
    return sorted(set(ids) - {""})


def _shown_in(fight: SavedFight) -> Iterator[str]:
    for change in (event.change for step in fight.steps for event in step.events):
        if isinstance(change, Enter):
            yield sheet.PORTRAIT.of(change.combatant.sheet)
        elif isinstance(change, Amend):
            yield getattr(change.board, "picture", "")
