"""The Hide action: it needs cover and a test, and ends on attacking or losing the cover."""

from broquel.core.explained import Source, Term, total
from broquel.core.fight import conditions
from broquel.core.fight.actions import AddCondition
from broquel.core.fight.events import Event
from broquel.core.fight.scene import Scene
from broquel.core.fight.shelter import shelter
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import msg
from broquel.core.rolling import Ask, rolled
from broquel.systems.d20 import numbers
from broquel.systems.d20 import sheet as s

HIDDEN = "Hidden"


def _covered_from(fight: Fight, fighter: Combatant) -> list[Combatant]:
    return [enemy for enemy in fight.enemies(fighter) if shelter(fight, enemy, fighter).degree]


def _passive_perception(watcher: Combatant) -> Term:
    label = msg("Passive Perception")
    bonus = numbers.skill(watcher, s.PERCEPTION, s.WIS)
    return total(label, Term(msg("base"), 10), bonus, source=Source.GAME, owner=watcher.id)


def hide(scene: Scene, fighter: Combatant) -> None:
    scene.forbid(*conditions.incapacities(fighter))
    watchers = _covered_from(scene.fight, fighter)
    if not watchers:
        scene.forbid(msg("{who} has no cover from any enemy to hide behind.", who=fighter.who))
    scene.note_turn(fighter)
    scene.emit(Event(msg("{who} tries to hide.", who=fighter.who), tone="action"))
    label, bonus = msg("Stealth"), numbers.skill(fighter, s.STEALTH, s.DEX)
    die = rolled(scene, Ask("stealth", fighter.who, label, numbers.D20, bonus.value))
    roll = total(label, die, bonus, source=Source.GAME)
    passives = map(_passive_perception, watchers or scene.fight.enemies(fighter))
    keenest = max(passives, key=lambda term: term.value, default=None)
    working = (roll, keenest) if keenest else (roll,)
    if keenest and roll.value < keenest.value:
        scene.emit(Event(msg("{who} is noticed.", who=fighter.who), working=working, tone="miss"))
        return
    scene.emit(Event(msg("{who} goes unnoticed.", who=fighter.who), working=working, tone="hit"))
    if not fighter.has_condition(HIDDEN):
        conditions.add(scene, AddCondition(fighter.id, HIDDEN))


def reveal(scene: Scene, id: str) -> None:
    conditions.end(scene, id, lambda condition: condition.name == HIDDEN)


def reveal_uncovered(scene: Scene) -> None:
    for fighter in scene.fight.present:
        before = scene.before.combatants.get(fighter.id)
        if before and fighter.has_condition(HIDDEN) and _covered_from(scene.before, before):
            is_watched = bool(scene.fight.enemies(fighter))
            if is_watched and not _covered_from(scene.fight, fighter):
                reveal(scene, fighter.id)
