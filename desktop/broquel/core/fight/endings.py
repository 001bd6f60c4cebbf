"""Conditions that end because of how the fight stands, which is looked at after each action."""

from broquel.core import moments
from broquel.core.ability_fields import ENDS_WITH
from broquel.core.fight import conditions
from broquel.core.fight.pair_cover import covered_from
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.game import Game, Resolution
from broquel.core.names import fold

_WATCHED = frozenset(
    moment.key
    for moment in (
        moments.CANNOT_ACT,
        moments.GIVER_CANNOT_ACT,
        moments.GIVER_LEAVES,
        moments.LOSES_COVER,
    )
)


def review(resolution: Resolution) -> None:
    """One ending can bring another, as when a spell that held its victim's foe ends."""
    while _end_one(resolution):
        pass


def _end_one(resolution: Resolution) -> bool:
    for holder in resolution.fight.combatants.values():
        if not (holder.conditions and (holder.gone or is_watched(resolution.game, holder))):
            continue
        for condition in holder.conditions:
            if holder.gone:
                if condition.sustains:
                    conditions.end(resolution, holder.id, condition.__eq__)
                    return True
            elif _has_lost_parent(resolution, holder, condition) or (
                (keys := conditions.endings(resolution.game, condition))
                and _is_over(resolution, holder, condition, keys)
            ):
                conditions.end(resolution, holder.id, condition.__eq__)
                return True
            elif condition.against and moments.LOSES_COVER.key in keys:
                seeing = _newly_seeing(resolution, holder)
                conditions.narrow(resolution, holder.id, condition, seeing)
    return False


def is_watched(game: Game, holder: Combatant) -> bool:
    """Whether any of its conditions can end in one of these ways."""
    found: bool | None = holder.derived.get(("watched", game))
    if found is None:
        has_parent = any(ENDS_WITH.of(condition.rules) for condition in holder.conditions)
        found = has_parent or not _WATCHED.isdisjoint(conditions.ending_moments(game, holder))
        holder.derived["watched", game] = found
    return found


def _has_lost_parent(resolution: Resolution, holder: Combatant, condition: Condition) -> bool:
    """The condition that it ends with is one from the same giver, or from the GM."""
    parent = ENDS_WITH.of(condition.rules)
    if not parent:
        return False
    spellings = resolution.game.spellings(parent)
    return not any(
        fold(c.name) in spellings and c.by in (condition.by, "") for c in holder.conditions
    )


def _is_over(
    resolution: Resolution, holder: Combatant, condition: Condition, keys: list[str]
) -> bool:
    fight = resolution.fight
    giver = fight.combatants.get(condition.by)
    if moments.CANNOT_ACT.key in keys and not holder.can_act:
        return True
    if giver and moments.GIVER_CANNOT_ACT.key in keys and not giver.can_act:
        return True
    if giver and moments.GIVER_LEAVES.key in keys and _have_parted(resolution, giver, holder):
        return True
    if moments.LOSES_COVER.key not in keys:
        return False
    if condition.against:
        return _newly_seeing(resolution, holder).issuperset(condition.against)
    had_cover = _covered(resolution.before, holder.id)
    return bool(had_cover and fight.enemies(holder) and not _covered(fight, holder.id))


def _have_parted(resolution: Resolution, giver: Combatant, holder: Combatant) -> bool:
    """They are further apart than before the step, and than the giver's weapons reach."""
    before = resolution.before
    if giver.id not in before.combatants or holder.id not in before.combatants:
        return False
    was, _ = before.separation(before.combatants[giver.id], before.combatants[holder.id])
    now, _ = resolution.fight.separation(giver, holder)
    return giver.gone or (was is not None and now is not None and now > max(was, giver.reach))


def _covered(fight: Fight, id: str) -> set[str]:
    fighter = fight.combatants.get(id)
    return {enemy.id for enemy in covered_from(fight, fighter)} if fighter else set()


def _newly_seeing(resolution: Resolution, holder: Combatant) -> set[str]:
    """The standing enemies from whom it had cover before the step, and has none now."""
    lost = _covered(resolution.before, holder.id) - _covered(resolution.fight, holder.id)
    return {id for id in lost if resolution.fight.combatants[id].standing}
