"""The creatures that the GM can choose from, for an ability that summons one or gives its form."""

from msgspec import Struct

from broquel.app.prep import bestiary
from broquel.app.table.fights import LiveFight
from broquel.core.campaign import read_record
from broquel.core.fields import Record
from broquel.core.fight import chosen_creatures, effects
from broquel.core.fight.actions import Cast
from broquel.core.game import Game
from broquel.core.names import fold
from broquel.core.refitting import refitted
from broquel.systems.starters import Kit


class CreatureOption(Struct, frozen=True):
    creature: bestiary.Creature
    is_allowed: bool
    most: int
    """How many of it the ability summons; 0 for a form."""

    def sheet(self, game: Game) -> Record:
        fitted = refitted(game.schema, game.schema.character, self.creature.sheet())
        return read_record(game, "characters", {"id": self.creature.name, **fitted})


def creature_options(live: LiveFight, action: Cast) -> list[CreatureOption]:
    """The campaign's, and then others of other names. The strongest come first."""
    game, aim = live.game, effects.aim(live.game, live.fight, action)
    uses = effects.creature_uses(game, live.fight, aim)
    sheets = (*game.made_creatures(), *live.store.everything("characters"))
    everyone = [*bestiary.creatures(game), *(bestiary.listed(Kit(each)) for each in sheets)]

    def option(creature: bestiary.Creature) -> CreatureOption:
        is_allowed = all(chosen_creatures.suits(use, creature.outline) for use in uses)
        most = 0
        if is_allowed and chosen_creatures.summons(aim.effect):
            most = chosen_creatures.most_summoned(uses[0], creature.outline)
        return CreatureOption(creature, is_allowed, most)

    by_name = {fold(creature.name): creature for creature in everyone}
    ranked = sorted(by_name.items(), key=lambda entry: (-(entry[1].rating or 0), entry[0]))
    return [option(creature) for _, creature in ranked]
