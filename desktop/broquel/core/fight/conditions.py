"""Conditions: giving them, and when they end."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields, modifiers, moments, sheet
from broquel.core.ability_fields import ENDS_ON
from broquel.core.errors import Refused
from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.core.fight import forms
from broquel.core.fight.actions import AddCondition, RemoveCondition
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import MAX_CONDITIONS, Combatant, Condition, Fight, Timer
from broquel.core.game import Game, Resolution, StandardCondition
from broquel.core.messages import Message, Words, counted, msg
from broquel.core.names import fold
from broquel.core.phrases import listed

TurnEdge = Literal["start", "end"]
_FEW_TURNS = 10
"""From so many, it does not matter on whose turn a condition ends."""


class KnownCondition(Struct, frozen=True):
    """A condition that can be given by name."""

    name: str
    label: Words
    description: Words
    rules: Record
    source: Source


def catalogue(game: Game, own: tuple[Record, ...]) -> list[KnownCondition]:
    """The campaign's own conditions, then the game's that they do not replace."""
    known = {fold(sheet.NAME.of(record)): _own(record) for record in own}
    for standard in game.conditions:
        known.setdefault(fold(standard.name), _standard(standard))
    return list(known.values())


def _standard(c: StandardCondition) -> KnownCondition:
    rules = {"id": c.name, "name": c.name, "modifiers": [dict(m) for m in c.modifiers]}
    return KnownCondition(c.name, c.label, c.description, rules, c.source)


def _own(record: Record) -> KnownCondition:
    name = sheet.NAME.of(record)
    return KnownCondition(name, name, sheet.NOTES.of(record), record, Source.GM)


def look_up(game: Game, fight: Fight, name: str) -> KnownCondition:
    """By its name in files or on screen. An unknown name is a condition with no rules."""
    is_own = any(fold(sheet.NAME.of(own)) == fold(name) for own in fight.conditions)
    if not is_own and name in game.conditions_by_name:
        return _standard(game.conditions_by_name[name])
    everything = catalogue(game, fight.conditions)
    standard = (c.name for c in game.conditions if fold(name) in map(fold, c.aliases))
    for spelling in map(fold, (name, *standard)):
        for known in everything:
            if spelling in (fold(known.name), fold(str(known.label))):
                return known
    labelled = (
        key for key, label in game.condition_labels.items() if fold(str(label)) == fold(name)
    )
    name = name if name in game.condition_labels else next(labelled, name)
    return KnownCondition(name, game.condition_label(name), "", {}, Source.GM)


def add_by_hand(resolution: Resolution, action: AddCondition) -> None:
    """Forced, it overrules an immunity."""
    add(resolution, action, heeds_immunity=resolution.is_refusing)


def add(resolution: Resolution, action: AddCondition, heeds_immunity: bool = True) -> None:
    rules = action.rules
    known = _own(rules) if rules else look_up(resolution.game, resolution.fight, action.name)
    condition = Condition(
        "", known.name, known.label, dict(known.rules), known.source, action.timer
    )
    if action.name != known.name:
        condition = replace(condition, given_as=action.name)
    give(resolution, action.target, condition, heeds_immunity)


def give(resolution: Resolution, id: str, condition: Condition, heeds_immunity: bool = True) -> str:
    """Each one given keeps its own timer, and the modifiers of a name count once.

    Returns its id, or nothing for one to which the combatant is immune.
    """
    target = resolution[id]
    if heeds_immunity and resists(resolution, target, condition):
        return ""
    if len(target.conditions) >= MAX_CONDITIONS:
        full = msg("{who} can have at most {n} conditions.", who=target.who, n=MAX_CONDITIONS)
        raise Refused(full, forceable=False)
    serial = str(max((int(c.id) for c in target.conditions), default=0) + 1)
    told = condition
    if (timer := condition.timer) and timer.of == resolution.starting:
        told = replace(condition, timer=ticked(timer, timer.of, "start") or timer)
    standard = resolution.game.conditions_by_name.get(condition.name)
    who, label, long = target.who, condition.label, lasts(resolution.game, resolution.fight, told)
    if standard and standard.is_adjective and label == standard.label:
        text = msg("{who} is {condition}, {duration}.", who=who, condition=label, duration=long)
    else:
        text = msg("{who} has {condition}, {duration}.", who=who, condition=label, duration=long)
    given = target.with_cached_rules(replace(condition, id=serial))
    change = Update(id, conditions=(*target.conditions, given))
    is_told = not (condition.sustains or condition.is_quiet)
    resolution.emit(Event("condition", text if is_told else None, change))
    for name in standard.brings if standard else ():
        if not resolution[id].has_condition(name):
            add(resolution, AddCondition(id, name))
    return serial


def resists(resolution: Resolution, target: Combatant, condition: Condition) -> bool:
    """Whether it is immune to the condition, in which case the log says so."""
    if condition.lasting or not is_immune(resolution.game, target, condition.name):
        return False
    text = msg("{who} is immune to {condition}.", who=target.who, condition=condition.label)
    resolution.emit(Event("no_effect", text))
    return True


def is_immune(game: Game, fighter: Combatant, name: str) -> bool:
    listed = sheet.CONDITION_IMMUNITIES.of(fighter.sheet)
    if not (listed or fighter.modifiers):
        return False
    spellings = game.spellings(name)
    if not spellings.isdisjoint(map(fold, listed)):
        return True
    return bool(fighter.modifying(*(f"{modifiers.IMMUNE_TO.key}.{each}" for each in spellings)))


def renew(resolution: Resolution, id: str, condition: Condition) -> bool:
    """Replace the same condition from the same owner. Returns whether there was one."""
    held = resolution[id].conditions

    def is_like(old: Condition) -> bool:
        return (old.name, old.by, old.rules) == (condition.name, condition.by, condition.rules)

    old = next(filter(is_like, held), None)
    if old is None or ability_fields.STACKS.of(condition.rules):
        return False
    against = tuple(dict.fromkeys((*old.against, *condition.against))) if old.against else ()
    _change(resolution, id, replace(condition, id=old.id, rules=old.rules, against=against))
    return True


def narrow(resolution: Resolution, id: str, condition: Condition, left_out: set[str]) -> None:
    """Remove `left_out` from the combatants against whom the condition counts."""
    against = tuple(other for other in condition.against if other not in left_out)
    _change(resolution, id, replace(condition, against=against))


def _change(resolution: Resolution, id: str, condition: Condition) -> None:
    held = resolution[id].conditions
    if condition not in held:
        changed = tuple(condition if c.id == condition.id else c for c in held)
        resolution.emit(Event("condition", change=Update(id, conditions=changed)))


def remove(resolution: Resolution, action: RemoveCondition) -> None:
    end(resolution, action.target, lambda condition: condition.id == action.condition)


def end(resolution: Resolution, id: str, ending: Callable[[Condition], bool]) -> None:
    """All that one of them kept up ends with it."""
    for condition in list(filter(ending, resolution.fight.combatants[id].conditions)):
        holder = resolution.fight.combatants[id]
        if condition not in holder.conditions:
            continue
        left = tuple(c for c in holder.conditions if c.id != condition.id)
        text = msg("{condition} ends for {who}.", condition=condition.label, who=holder.who)
        is_told = not (condition.is_quiet or condition.dismisses)
        resolution.emit(Event("condition", text if is_told else None, Update(id, conditions=left)))
        _undo(resolution, id, condition)
        if condition.sustains:
            for other in resolution.fight.present:
                end(resolution, other.id, partial(_is_part, id, condition.id))
        elif condition.part_of:
            end_if_idle(resolution, condition.by, condition.part_of)


def _undo(resolution: Resolution, id: str, ended: Condition) -> None:
    """Take back the team, the form or the place in the fight that it gave."""
    if ended.team_before:
        resolution.emit(Event("condition", change=Update(id, team=ended.team_before)))
    if ended.dismisses:
        resolution.leaving.append(id)
    if ended.is_form:
        forms.revert(resolution, id)
        holder = resolution.fight.combatants[id]
        end(resolution, id, lambda c: bool(c.sustains and not holder.profile(c.sustains.ability)))


def _is_part(owner: str, of: str, condition: Condition) -> bool:
    return (condition.by, condition.part_of) == (owner, of)


def end_if_idle(resolution: Resolution, id: str, own: str) -> None:
    """A spell that was only there to keep conditions up is over once none of them is left."""
    user = resolution.fight.combatants[id]
    kept = next((c.sustains for c in user.conditions if c.id == own), None)
    ability = user.profile(kept.ability) if kept else None
    if ability is None or (id, ability.id) in resolution.casting or not _only_gives(ability.values):
        return
    everyone = (c for other in resolution.fight.present for c in other.conditions)
    if not any(_is_part(id, own, condition) for condition in everyone):
        end(resolution, id, lambda condition: condition.id == own)


def leaves_condition(values: Record) -> bool:
    keys = (sheet.CONDITION.key, ability_fields.GIVES, ability_fields.GIVES_TRIGGERS)
    is_form = values.get(ability_fields.CREATURE.key) and ability_fields.SUMMONS.key not in values
    return bool(is_form) or any(values.get(key) for key in keys)


def _only_gives(values: Record) -> bool:
    goes_on = (ability_fields.AGAIN, ability_fields.STAYS, *sheet.GRID_CHANGES)
    parts = (values, *values.get(ability_fields.THEN, ()))
    holds_any = any(leaves_condition(p) and not ability_fields.OUTLASTS.of(p) for p in parts)
    return holds_any and not any(field.of(values) for field in goes_on)


def end_named(resolution: Resolution, id: str, name: str) -> None:
    names = fold(name), fold(look_up(resolution.game, resolution.fight, name).name)
    end(resolution, id, lambda condition: fold(condition.name) in names)


def endings(game: Game, condition: Condition) -> list[str]:
    """The keys of the moments that end it."""
    standard = game.conditions_by_name.get(condition.name)
    own = list(ENDS_ON.of(condition.rules))
    return [*own, *(m.key for m in standard.ends_on)] if standard and standard.ends_on else own


def ending_moments(game: Game, holder: Combatant) -> frozenset[str]:
    """The same, for all of its conditions."""
    found: frozenset[str] | None = holder.derived.get(("endings", game))
    if found is None:
        keys = (key for condition in holder.conditions for key in endings(game, condition))
        found = holder.derived["endings", game] = frozenset(keys)
    return found


def end_at(resolution: Resolution, id: str, moment: moments.Moment) -> None:
    if moment.key in ending_moments(resolution.game, resolution.fight.combatants[id]):
        end(resolution, id, lambda condition: moment.key in endings(resolution.game, condition))


def lasts(game: Game, fight: Fight, condition: Condition) -> Words:
    """Its timer, and all else that ends it."""
    labels: list[Words] = [moments.UNTIL[key] for key in ENDS_ON.of(condition.rules)]
    if parent := ability_fields.ENDS_WITH.of(condition.rules):
        labels.append(msg("until {condition} ends", condition=game.condition_label(parent)))
    ending = listed(labels) if labels and not condition.sustains else None
    saved = msg("until it saves") if ability_fields.SAVE_ENDS.of(condition.rules) else None
    owner = fight.combatants.get(condition.by) if condition.part_of else None
    if owner and condition.timer:
        is_from_aura = any(c.is_aura and c.id == condition.part_of for c in owner.conditions)
        owner = None if is_from_aura else owner
    kept = msg("while {who} keeps it up", who=owner.who) if owner else None
    timed = (
        duration(fight, condition.timer)
        if condition.timer or not (ending or saved or kept)
        else None
    )
    if condition.timer and game.rounds_in_a_minute:
        timed = _by_the_clock(condition.timer.turns / game.rounds_in_a_minute) or timed
    return listed([timed, kept, saved, ending])


def _by_the_clock(minutes: float) -> Message | None:
    """To the nearest unit. Under two minutes, rounds say it better."""
    if minutes < 2:
        return None
    if round(minutes) < 60:
        return counted("for {n} more minute", "for {n} more minutes", round(minutes))
    if (hours := round(minutes / 60)) < 48:
        return counted("for {n} more hour", "for {n} more hours", hours)
    return counted("for {n} more day", "for {n} more days", round(hours / 24))


def duration(fight: Fight, timer: Timer | None) -> Message:
    if timer is None:
        return msg("until removed")
    who = fight.combatants[timer.of].who
    if timer.turns == 0:
        return msg("until the end of this turn of {who}", who=who)
    if timer.turns >= _FEW_TURNS:
        return counted("for {n} more round", "for {n} more rounds", timer.turns)
    if timer.until == "start":
        return counted(
            "until the next turn of {who} starts",
            "until {n} more turns of {who} have started",
            timer.turns,
            who=who,
        )
    return counted(
        "until the next turn of {who} ends",
        "until {n} more turns of {who} have ended",
        timer.turns,
        who=who,
    )


def incapacities(fighter: Combatant) -> Iterator[Message]:
    """Why it cannot act."""
    if fighter.out:
        yield msg("{who} is out, and cannot act.", who=fighter.who)
    for modifier in fighter.modifying(modifiers.CANNOT_ACT.key):
        yield msg("{who} cannot act: {why}.", who=fighter.who, why=modifier.label)


def ticked(timer: Timer, place: str, moment: TurnEdge) -> Timer | None:
    """The timer once the turn of `place` starts or ends, or None if that runs it out."""
    if timer.of != place:
        return timer
    if moment == "start":
        timer = replace(timer, turns=timer.turns - 1)
    return None if timer.until == moment and timer.turns <= 0 else timer


def tick(resolution: Resolution, place: str, moment: TurnEdge) -> None:
    everyone = resolution.fight.combatants
    timed = [
        holder.id
        for holder in everyone.values()
        if holder.conditions
        for condition in holder.conditions
        if condition.timer and condition.timer.of == place and not holder.gone
    ]
    if timed:
        for id in sorted(set(timed), key=resolution.fight.order.index):
            tick_one(resolution, id, place, moment)


def tick_one(resolution: Resolution, id: str, place: str, moment: TurnEdge) -> None:
    """Count a turn of `place` on the conditions of `id`."""
    end(resolution, id, lambda c: c.timer is not None and ticked(c.timer, place, moment) is None)
    left = resolution[id].conditions
    if moment == "start" and any(c.timer and c.timer.of == place for c in left):
        aged = tuple(replace(c, timer=c.timer and ticked(c.timer, place, moment)) for c in left)
        resolution.emit(Event("condition", change=Update(id, conditions=aged)))
