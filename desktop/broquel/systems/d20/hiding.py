"""The Hide action: it needs cover and a test, and ends on attacking or losing the cover."""

from broquel.core.ability_fields import ACTION
from broquel.core.explained import Source, Term, total
from broquel.core.fight import budget, conditions
from broquel.core.fight.actions import AddCondition
from broquel.core.fight.events import Event
from broquel.core.fight.pair_cover import cover_result
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Resolution
from broquel.core.messages import msg
from broquel.core.rolling import RollRequest, rolled
from broquel.systems.d20 import numbers
from broquel.systems.d20 import sheet as s

HIDDEN = "Hidden"


def _covered_from(fight: Fight, fighter: Combatant) -> list[Combatant]:
    return [enemy for enemy in fight.enemies(fighter) if cover_result(fight, enemy, fighter).degree]


def _passive_perception(watcher: Combatant) -> Term:
    label = msg("Passive Perception")
    bonus = numbers.skill(watcher, s.PERCEPTION, s.WIS)
    return total(label, Term(msg("base"), 10), bonus, source=Source.GAME, owner=watcher.id)


def hide(resolution: Resolution, fighter: Combatant) -> None:
    resolution.forbid(*conditions.incapacities(fighter))
    watchers = _covered_from(resolution.fight, fighter)
    if not watchers:
        resolution.forbid(msg("{who} has no cover from any enemy to hide behind.", who=fighter.who))
    resolution.note_turn(fighter)
    budget.spend_once(resolution, fighter.id, ACTION.key)
    resolution.emit(Event("action", msg("{who} tries to hide.", who=fighter.who)))
    label, bonus = msg("Stealth"), numbers.skill(fighter, s.STEALTH, s.DEX)
    die = rolled(resolution, RollRequest("stealth", fighter.who, label, numbers.D20, bonus.value))
    roll = total(label, die, bonus, source=Source.GAME)
    passives = map(_passive_perception, watchers or resolution.fight.enemies(fighter))
    keenest = max(passives, key=lambda term: term.value, default=None)
    working = (roll, keenest) if keenest else (roll,)
    if keenest and roll.value < keenest.value:
        resolution.emit(
            Event("check_failed", msg("{who} is noticed.", who=fighter.who), working=working)
        )
        return
    resolution.emit(
        Event("check_passed", msg("{who} goes unnoticed.", who=fighter.who), working=working)
    )
    if not fighter.has_condition(HIDDEN):
        conditions.add(resolution, AddCondition(fighter.id, HIDDEN))


def reveal_uncovered(resolution: Resolution) -> None:
    for fighter in resolution.fight.present:
        before = resolution.before.combatants.get(fighter.id) if fighter.conditions else None
        if before and fighter.has_condition(HIDDEN) and _covered_from(resolution.before, before):
            is_watched = bool(resolution.fight.enemies(fighter))
            if is_watched and not _covered_from(resolution.fight, fighter):
                conditions.end_named(resolution, fighter.id, HIDDEN)
