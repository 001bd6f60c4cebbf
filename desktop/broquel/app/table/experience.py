"""Sharing out experience points when a fight has ended."""

from msgspec import Struct

from broquel.app.library.campaign_store import CampaignStore
from broquel.core import sheet
from broquel.core.fields import changed
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.messages import msg


class Award(Struct, frozen=True):
    total: int
    characters: tuple[str, ...]
    """The ids of those who share it."""

    @property
    def each(self) -> int:
        return self.total // len(self.characters)


def award(game: Game, fight: Fight) -> Award | None:
    """For the enemies who are out, unless summoned, among the living heroes."""
    everyone = fight.combatants.values()
    heroes = [c for c in everyone if c.is_player and c.team == sheet.PLAYER and not c.dead]
    beaten = (c for c in everyone if c.out and c.team != sheet.PLAYER and not c.summoner)
    total = sum(map(game.experience, beaten))
    ids = tuple(dict.fromkeys(sheet.ID.of(hero.sheet) for hero in heroes))
    return Award(total, ids) if total and ids else None


def give(store: CampaignStore, award: Award) -> None:
    """As one edit. A character that has since been deleted gets none."""
    field = sheet.EXPERIENCE
    records = [
        changed(character, (field.key,), min(field.highest, field.of(character) + award.each))
        for character in store.several("characters", award.characters).values()
    ]
    store.workspace.edit(msg("Add experience points"), store.changes("characters", records))
