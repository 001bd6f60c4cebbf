"""The wounds and spent pools that heroes take from one fight to the next.

A fight changes a sheet by itself only where that overwrites nothing that happened elsewhere. Any
other change is an offer, which the GM takes or leaves.
"""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import Connection

from broquel.app.library.campaign_store import CampaignStore
from broquel.core import sheet
from broquel.core.fields import Record, changed
from broquel.core.fight import summary
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import msg
from broquel.storage import extras, records
from broquel.storage.journal import Change
from broquel.systems import game_of


class HealthOffer(Struct, frozen=True):
    """A hero's sheet as it is, and as this fight would have it."""

    stored: Record
    offered: Record

    @property
    def id(self) -> str:
        return sheet.ID.of(self.stored)


def _heroes(fight: Fight) -> dict[str, Combatant]:
    """By character. Several copies of one character share no sheet's health."""
    party = [
        c.as_itself for c in fight.combatants.values() if c.is_player or c.team == sheet.PLAYER
    ]
    copies = Counter(sheet.ID.of(c.sheet) for c in party)
    return {id: c for c in party if copies[id := sheet.ID.of(c.sheet)] == 1}


def _carried(character: Record) -> Record:
    return dict(sheet.PRESENT.of(character))


def _offers(db: Connection, store: CampaignStore, fight: Fight) -> Iterable[HealthOffer]:
    """The health that an ended fight left, or that any other began with."""
    heroes = _heroes(fight)
    for id, stored in records.get(db, store.id, "characters", heroes).items():
        if fight.ended:
            yield HealthOffer(
                stored, summary.with_carried_health(game_of(fight), stored, heroes[id])
            )
        else:
            began = _carried(heroes[id].sheet) or None
            yield HealthOffer(stored, changed(stored, (sheet.PRESENT.key,), began))


def open_offers(store: CampaignStore, fight: Fight) -> list[HealthOffer]:
    """For the heroes whose sheets differ from this fight."""
    with store.workspace.library.reading() as db:
        return [o for o in _offers(db, store, fight) if _carried(o.stored) != _carried(o.offered)]


def _key(store: CampaignStore, character: str) -> str:
    """Of the setting that holds which fight last set a hero's health, and to what."""
    return f"carried {store.id} {character}"


def carry(
    db: Connection, store: CampaignStore, fight_id: str, fight: Fight, is_new_end: bool
) -> list[Change]:
    """Follow a fight's end, or its undo or redo, on the sheets that nothing else has changed."""
    heroes, changes = _heroes(fight), []
    for offer in list(_offers(db, store, fight)):
        key, now = _key(store, offer.id), _carried(offer.stored)
        superseded = f"superseded {fight_id} {offer.id}"
        is_as_it_began = (
            is_new_end
            and now == _carried(heroes[offer.id].sheet)
            and not extras.get_setting(db, superseded)
        )
        if is_as_it_began or extras.get_setting(db, key) == [fight_id, now]:
            extras.put_setting(db, key, [fight_id, _carried(offer.offered)])
            if now != _carried(offer.offered):
                records.put(db, store.id, "characters", [offer.offered])
                changes.append(
                    Change(store.id, "characters", offer.id, offer.stored, offer.offered)
                )
        else:
            # Or after a rest, the sheet would again look as the fight found it.
            extras.put_setting(db, superseded, True)
            if (last := extras.get_setting(db, key)) and last[0] == fight_id:
                extras.put_setting(db, key, None)
    return changes


def accept(store: CampaignStore, fight_id: str, offers: Iterable[HealthOffer]) -> None:
    """As one edit, which can be undone."""
    changes = [Change(store.id, "characters", o.id, o.stored, o.offered) for o in offers]

    def note_source(db: Connection) -> None:
        for change in changes:
            extras.put_setting(db, _key(store, change.id), [fight_id, _carried(change.after or {})])

    store.workspace.edit(msg("Take the health from a fight"), changes, besides=note_source)
