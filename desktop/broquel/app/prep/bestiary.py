"""Creatures that any campaign can take: Broquel's own stock, and the SRD's once it is here."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep import srd_files
from broquel.app.prep.starting import kit_changes
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.game import Game
from broquel.core.messages import counted, msg
from broquel.core.names import fold
from broquel.exchange.dnd5e import formats
from broquel.exchange.dnd5e.wording import SIZES
from broquel.systems import starters
from broquel.systems.d20.sheet import CHALLENGE, CREATURE
from broquel.systems.starters import Kit


class Creature(msgspec.Struct, frozen=True):
    name: str
    rating: float | None
    kind: str
    is_srd: bool
    kit: Callable[[], Kit]
    """Reading all of the SRD's takes seconds, so each is read when it is wanted."""
    outline: Record = {}
    """Its sheet, or as much of it as says what it is."""

    def sheet(self) -> Record:
        return self.kit().equipped()


def takes_srd(game: Game) -> bool:
    return CHALLENGE in game.schema.character.fields


def creatures(game: Game) -> list[Creature]:
    """By name."""
    found = [listed(kit) for kit in starters.npcs(game)]
    if takes_srd(game) and (content := srd_files.FILES["monsters"].stored()):
        found += _srd_creatures(content)
    return sorted(found, key=lambda creature: fold(creature.name))


def listed(kit: Kit) -> Creature:
    npc = kit.character
    name = sheet.NAME.of(npc)
    return Creature(name, CHALLENGE.of(npc), CREATURE.of(npc), False, lambda: kit, npc)


@lru_cache(maxsize=1)
def _srd_creatures(content: bytes) -> list[Creature]:
    return [
        Creature(m["name"], m["challenge_rating"], m["type"], True, partial(_read, m), _outline(m))
        for m in msgspec.json.decode(content)
    ]


def _outline(monster: dict[str, Any]) -> Record:
    return {
        sheet.NAME.key: monster["name"],
        CHALLENGE.key: monster["challenge_rating"],
        CREATURE.key: f"{monster['size']} {monster['type']}",
        sheet.SIZE.key: SIZES[monster["size"].lower()],
        sheet.NOTES.key: ", ".join(f"{mode} {far}" for mode, far in monster["speed"].items()),
    }


def _read(monster: dict[str, Any]) -> Kit:
    reading = formats.read_json([monster], monster["name"])
    assert reading is not None  # The file has its checksum.
    return Kit(reading.campaign.characters[0])


def add_creatures(store: CampaignStore, chosen: Sequence[Creature]) -> list[str]:
    """Returns their ids. Where the campaign has an NPC of that name already, that one serves."""
    known = {fold(c.name): c.id for c in store.find("characters") if c.category != sheet.PLAYER}
    new = {fold(c.name): c.kit() for c in chosen if fold(c.name) not in known}
    changes = kit_changes(store, list(new.values()))
    added = [change for change in changes if change.subject == "characters"]
    known |= {name: change.id for name, change in zip(new, added, strict=True)}
    label = counted("Add {n} creature", "Add {n} creatures", len(new))
    if len(chosen) == 1:
        label = msg("Add {name}", name=chosen[0].name)
    store.workspace.edit(label, changes)
    return [known[fold(creature.name)] for creature in chosen]
