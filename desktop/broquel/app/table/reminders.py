"""Reminders of what is left to the GM, each at the moment that its mark names."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.app.table.attack_selection import AttackOption, hits_with_more
from broquel.core import moments, not_played, sheet
from broquel.core.fields import Record
from broquel.core.fight import gear
from broquel.core.fight.events import Enter, Event, Step, Update
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile
from broquel.core.messages import Argument, Message, mentioned


class Reminder(Struct, frozen=True):
    who: str
    """The name of the combatant whose it is."""
    name: str
    text: str


class _Moment(Struct, frozen=True):
    holder: str
    key: str
    ability: str = ""
    """The name of the weapon or effect that it concerns."""


def reminders(before: Fight, step: Step, fight: Fight) -> list[Reminder]:
    """For the step that led from `before` to `fight`, and for the turn that is going on."""
    found = [
        Reminder(fight.combatants[hit.who].name, weapon.name, sheet.NOTES.of(weapon.values))
        for hit, weapon in hits_with_more(fight, step)
        if sheet.NOTES.of(weapon.values) and not sheet.NOT_PLAYED.of(weapon.item)
    ]
    came = list(_moments_of(before, step, fight))
    if actor := fight.actor:
        pinned = gear.reminders(actor)
        found += (Reminder(actor.name, sheet.NAME.of(t), sheet.NOTES.of(t)) for t in pinned)
        found += _of_spells_on(actor, fight)
        came += (_Moment(actor.id, each.key) for each in (moments.TURN_START, moments.TURN_END))
    for moment in came:
        if holder := fight.combatants.get(moment.holder):
            found += _marked(holder, moment)
    return list(dict.fromkeys(found))


def _of_spells_on(actor: Combatant, fight: Fight) -> Iterator[Reminder]:
    """What is not played of the spells that others keep up on it."""
    for condition in actor.conditions:
        owner = fight.combatants.get(condition.by) if condition.part_of else None
        for own in owner.conditions if owner and owner is not actor else ():
            if owner and own.id == condition.part_of and own.sustains:
                for mark in _marked(owner, _Moment(owner.id, sheet.WHEN_USED, own.name)):
                    yield Reminder(actor.name, mark.name, mark.text)


def before_attack(actor: Combatant, option: AttackOption, target: Combatant) -> list[Reminder]:
    """For the attack that is lined up, while there is still time to allow for them."""
    if option.weapon is None:
        return []
    own = _marked(actor, _Moment(actor.id, moments.ATTACKS.key, option.weapon.name))
    return [*own, *_marked(target, _Moment(target.id, moments.TARGETED.key))]


def _marked(holder: Combatant, moment: _Moment) -> Iterator[Reminder]:
    if "not played" not in holder.memo:
        holder.memo["not played"] = [m for m in not_played.of_character(holder.sheet) if m.on]
    for mark in holder.memo["not played"]:
        if mark.on == moment.key and _concerns(holder, mark.item, moment):
            yield Reminder(holder.name, mark.name, mark.text)


def _concerns(holder: Combatant, item: Record, moment: _Moment) -> bool:
    """The mark of a weapon or an effect waits for that one's use, and a trait's for any."""
    if item in sheet.MULTIATTACKS.of(holder.sheet):
        names = [sheet.WITH.of(part) for part in sheet.ROUTINE.of(item)]
        return not moment.ability or moment.ability in names
    uses = [p for p in holder.profiles if p.item is item and _is_used(p)]
    if moment.key == sheet.WHEN_USED:
        return moment.ability in (sheet.NAME.of(item), *(use.name for use in uses))
    return not (uses and moment.ability) or any(use.name == moment.ability for use in uses)


def _is_used(profile: Profile) -> bool:
    return profile.kind in (sheet.WEAPONS, sheet.EFFECTS)


def _moments_of(before: Fight, step: Step, fight: Fight) -> Iterator[_Moment]:
    """Logs store outcomes and not moments, so these are read back from the events."""
    user, ability = "", ""
    for event in step.events:
        named = list(mentioned(event.text or ""))
        if event.kind in ("attack", "cast", "trigger") and named:
            user, ability = named[0], _ability_name(event)
            yield _Moment(user, sheet.WHEN_USED, ability)
        yield from _of_event(event, named, user, ability)
        if event.kind == "start":
            yield from (_Moment(each.id, moments.JOINS.key) for each in fight.present)
        elif event.kind == "cast" and named:
            enemies = fight.enemies(fight.combatants[user])
            yield from (_Moment(enemy.id, moments.ENEMY_CASTS.key) for enemy in enemies)
        elif event.route and named and named[0] in before.combatants:
            yield from _reaches_left(before, fight, named[0])


def _ability_name(event: Event) -> str:
    name: Argument = event.text or ""
    while isinstance(name, Message) and ("weapon" in name.args or "spell" in name.args):
        name = name.args.get("weapon") or name.args["spell"]
    return str(name)


def _of_event(event: Event, named: list[str], user: str, ability: str) -> Iterator[_Moment]:
    change, subject = event.change, named[-1] if named else ""
    if event.kind == "attack":
        yield _Moment(user, moments.ATTACKS.key, ability)
        yield _Moment(subject, moments.TARGETED.key)
        yield _Moment(subject, moments.WAS_ATTACKED.key)
    elif event.kind == "cast":
        yield _Moment(user, moments.CASTS.key, ability)
    elif event.kind == "hit":
        yield _Moment(user, moments.HITS.key, ability)
        yield _Moment(subject, moments.WOULD_BE_HIT.key)
    elif event.kind == "save_failed":
        yield _Moment(subject, moments.FAILS_SAVE.key)
    if isinstance(change, Enter):
        yield _Moment(change.combatant.id, moments.JOINS.key)
    elif isinstance(change, Update):
        if event.kind == "damage":
            yield _Moment(change.who, moments.DAMAGED.key)
        if change.out is True:
            yield _Moment(change.who, moments.FALLS.key)
            yield _Moment(event.by or user, moments.DOWNS.key, ability)
        elif change.out is False and event.kind != "damage":
            yield _Moment(change.who, moments.RECOVERS.key)


def _reaches_left(before: Fight, fight: Fight, mover: str) -> Iterator[_Moment]:
    for enemy in before.enemies(before.combatants[mover]):
        was, now = (each.separation(enemy, each.combatants[mover])[0] for each in (before, fight))
        if was is not None and now is not None and was <= enemy.reach < now:
            yield _Moment(enemy.id, moments.LEAVES_REACH.key)
