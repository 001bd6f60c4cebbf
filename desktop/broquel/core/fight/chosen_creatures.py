"""The creature that an ability asks for, to summon it or to give its form."""

from collections.abc import Iterator

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import alone
from broquel.core.items import Profile
from broquel.core.messages import Message, msg


def asks_for_one(ability: Profile) -> bool:
    return bool(fields.CREATURE.of(ability.values))


def summons(ability: Profile) -> bool:
    return fields.SUMMONS.key in ability.values and asks_for_one(ability)


def gives_form(ability: Profile) -> bool:
    return asks_for_one(ability) and not summons(ability)


def _about(use: Situation, creature: Record) -> Situation:
    """Bare names are the creature's. The user and the target keep their roles."""
    fighter = alone(creature)
    return replace(use, holder=replace(fighter, health=use.game.health.entering(fighter)))


def suits(use: Situation, creature: Record) -> bool:
    assert use.ability
    return _about(use, creature).holds(fields.CREATURE.of(use.ability.values))


def most_summoned(use: Situation, creature: Record) -> int:
    assert use.ability
    return _about(use, creature).amount(fields.SUMMONS, use.ability.values)


def objections(use: Situation, creature: Record, count: int | None) -> Iterator[Message]:
    assert use.ability
    spell, name = use.ability.title, sheet.NAME.of(creature)
    if not suits(use, creature):
        yield msg("{spell} does not allow {creature}.", spell=spell, creature=name)
    elif count and summons(use.ability) and count > (most := most_summoned(use, creature)):
        yield msg("{spell} brings at most {n} of {creature}.", spell=spell, n=most, creature=name)
