"""The standing party: those who go into most encounters."""

from collections.abc import Sequence

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.bulk import retagged
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import msg
from broquel.storage import search
from broquel.storage.search import Query

PARTY_TAG = "party"
"""Stored in files, so it is the same in every language."""


def party_query(store: CampaignStore) -> Query:
    """The characters tagged `party`, or all the players' characters where none is."""
    tagged = Query(store.id, "characters", tags=(PARTY_TAG,))
    with store.workspace.library.reading() as db:
        is_chosen = bool(search.page(db, tagged, 0, 1))
    return tagged if is_chosen else Query(store.id, "characters", category=sheet.PLAYER)


def standing_party(store: CampaignStore) -> list[Record]:
    """In order of name."""
    query = party_query(store)
    with store.workspace.library.reading() as db:
        ids = [listed.id for listed in search.page(db, query)]
    found = store.several("characters", ids)
    return [found[id] for id in ids]


def set_membership(store: CampaignStore, ids: Sequence[str], belongs: bool) -> None:
    """The rest of a party that nobody has tagged yet is tagged too, so that it stays in."""
    chosen = store.several("characters", ids)
    rest = [c for c in standing_party(store) if sheet.ID.of(c) not in chosen]
    inside, outside = (rest + list(chosen.values()), []) if belongs else (rest, [*chosen.values()])
    revised = [retagged(character, [PARTY_TAG], []) for character in inside]
    revised += [retagged(character, [], [PARTY_TAG]) for character in outside]
    label = msg("Add to the party") if belongs else msg("Remove from the party")
    store.workspace.edit(label, store.changes("characters", revised))
