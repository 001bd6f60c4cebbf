"""Which of a weapon's effects on a hit can follow."""

from collections.abc import Iterator

from broquel.core import ability_fields as fields
from broquel.core.fight import pools
from broquel.core.fight.actions import Cast
from broquel.core.fight.events import FollowUp, Step
from broquel.core.fight.state import Fight
from broquel.core.items import Profile


def can_follow(fight: Fight, who: str, target: str, effect: Profile) -> bool:
    attacker = fight.combatants[who]
    struck = fight.combatants[target]
    is_due = struck.standing or (fields.WHEN_OUT.of(effect.values) and not struck.gone)
    is_there = not attacker.gone and is_due
    return is_there and not any(pools.shortfalls(attacker, effect))


def waiting_on_hit(fight: Fight, step: Step) -> list[Cast]:
    """What the hits of `step` have yet to bring, where a script or an old log left it waiting."""

    def casts(hit: FollowUp) -> Iterator[Cast]:
        attacker = fight.combatants[hit.who]
        weapon = attacker.profile(hit.weapon)
        for effect in attacker.on_hit(weapon) if weapon and not hit.followed else ():
            if can_follow(fight, hit.who, hit.target, effect):
                yield Cast(hit.who, effect.id, (hit.target,))

    return [cast for event in step.events if event.follow_up for cast in casts(event.follow_up)]
