"""The standing party: those who go into most encounters."""

from collections.abc import Sequence

from broquel.app.library.desk import Desk
from broquel.app.prep.bulk import retagged
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import msg
from broquel.storage import search
from broquel.storage.search import Query

PARTY_TAG = "party"
"""Stored in files, so it is the same in every language."""


def party_query(desk: Desk) -> Query:
    """The characters tagged `party`, or all the players' characters where none is."""
    tagged = Query(desk.id, "characters", tags=(PARTY_TAG,))
    with desk.workspace.library.reading() as db:
        is_chosen = bool(search.page(db, tagged, 0, 1))
    return tagged if is_chosen else Query(desk.id, "characters", category=sheet.PLAYER)


def standing_party(desk: Desk) -> list[Record]:
    """In order of name."""
    query = party_query(desk)
    with desk.workspace.library.reading() as db:
        ids = [listed.id for listed in search.page(db, query)]
    found = desk.several("characters", ids)
    return [found[id] for id in ids]


def set_membership(desk: Desk, ids: Sequence[str], belongs: bool) -> None:
    """The rest of a party that nobody has tagged yet is tagged too, so that it stays in."""
    chosen = desk.several("characters", ids)
    rest = [c for c in standing_party(desk) if sheet.ID.of(c) not in chosen]
    inside, outside = (rest + list(chosen.values()), []) if belongs else (rest, [*chosen.values()])
    revised = [retagged(character, [PARTY_TAG], []) for character in inside]
    revised += [retagged(character, [], [PARTY_TAG]) for character in outside]
    label = msg("Add to the party") if belongs else msg("Remove from the party")
    desk.workspace.edit(label, desk.changes("characters", revised))
