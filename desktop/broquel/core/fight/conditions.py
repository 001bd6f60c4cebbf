"""Conditions: giving them, and when they end."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields, modifiers, moments, sheet
from broquel.core.ability_fields import ENDS_ON
from broquel.core.errors import Refused
from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.core.fight.actions import AddCondition, RemoveCondition
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import MAX_CONDITIONS, Combatant, Condition, Fight, Timer
from broquel.core.game import Game, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, counted, msg
from broquel.core.names import fold
from broquel.core.phrases import listed

TurnEdge = Literal["start", "end"]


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
    for c in game.conditions:
        rules = {"id": c.name, "name": c.name, "modifiers": [dict(m) for m in c.modifiers]}
        known.setdefault(
            fold(c.name), KnownCondition(c.name, c.label, c.description, rules, c.source)
        )
    return list(known.values())


def _own(record: Record) -> KnownCondition:
    name = sheet.NAME.of(record)
    return KnownCondition(name, name, sheet.NOTES.of(record), record, Source.GM)


def look_up(game: Game, fight: Fight, name: str) -> KnownCondition:
    """By its name in files or on screen. An unknown name is a condition with no rules."""
    everything = catalogue(game, fight.conditions)
    standard = (c.name for c in game.conditions if fold(name) in map(fold, c.aliases))
    for spelling in map(fold, (name, *standard)):
        for known in everything:
            if spelling in (fold(known.name), fold(str(known.label))):
                return known
    return _label(name)


def _label(name: str) -> KnownCondition:
    return KnownCondition(name, name, "", {}, Source.GM)


def add(resolution: Resolution, action: AddCondition) -> None:
    rules = action.rules
    known = _own(rules) if rules else look_up(resolution.game, resolution.fight, action.name)
    condition = Condition(
        "", known.name, known.label, dict(known.rules), known.source, action.timer
    )
    if action.name != known.name:
        condition = replace(condition, given_as=action.name)
    give(resolution, action.target, condition)


def give_from(resolution: Resolution, ability: Profile, owner: str, target: str) -> None:
    """Start what an ability leaves on its target: a condition, modifiers, or both as one."""
    values = ability.values
    name, given = sheet.CONDITION.of(values), values.get(ability_fields.GIVES, ())
    if not (name or given):
        return
    known = look_up(resolution.game, resolution.fight, name) if name else _label(ability.name)
    rules = dict(known.rules)
    for key, more in (("modifiers", given), (ENDS_ON.key, ENDS_ON.of(values))):
        if added := [each for each in more if each not in rules.get(key, ())]:
            rules[key] = [*rules.get(key, ()), *added]
    turns = sheet.TURNS.of(values)
    until: TurnEdge = "start" if ability_fields.UNTIL.of(values) == "start" else "end"
    timer = Timer(until, target, turns) if turns else None
    given_as = name if name != known.name else ""
    condition = Condition("", known.name, known.label, rules, known.source, timer, owner)
    condition = replace(condition, given_as=given_as)
    held = (replace(c, id="") for c in resolution[target].conditions)
    if ability.kind != sheet.TRIGGERS or condition not in held:  # A trigger's would pile up.
        give(resolution, target, condition)


def give(resolution: Resolution, id: str, condition: Condition) -> None:
    """Each one given keeps its own timer, and the modifiers of a name count once."""
    target = resolution[id]
    if len(target.conditions) >= MAX_CONDITIONS:
        full = msg("{who} can have at most {n} conditions.", who=target.who, n=MAX_CONDITIONS)
        raise Refused(full, forceable=False)
    serial = max((int(c.id) for c in target.conditions), default=0) + 1
    text = msg(
        "{who} has {condition}, {duration}.",
        who=target.who,
        condition=condition.label,
        duration=lasts(resolution.fight, condition),
    )
    conditions = (*target.conditions, replace(condition, id=str(serial)))
    resolution.emit(Event("condition", text, Update(id, conditions=conditions)))


def remove(resolution: Resolution, action: RemoveCondition) -> None:
    end(resolution, action.target, lambda condition: condition.id == action.condition)


def end(resolution: Resolution, id: str, ending: Callable[[Condition], bool]) -> None:
    for condition in filter(ending, resolution[id].conditions):
        left = tuple(c for c in resolution[id].conditions if c.id != condition.id)
        text = msg("{condition} ends for {who}.", condition=condition.label, who=resolution[id].who)
        resolution.emit(Event("condition", text, Update(id, conditions=left)))


def end_named(resolution: Resolution, id: str, name: str) -> None:
    names = fold(name), fold(look_up(resolution.game, resolution.fight, name).name)
    end(resolution, id, lambda condition: fold(condition.name) in names)


def endings(game: Game, condition: Condition) -> list[str]:
    """The keys of the moments that end it."""
    standard = (m.key for c in game.conditions if c.name == condition.name for m in c.ends_on)
    return [*ENDS_ON.of(condition.rules), *standard]


def end_at(resolution: Resolution, id: str, moment: moments.Moment) -> None:
    end(resolution, id, lambda condition: moment.key in endings(resolution.game, condition))


def lasts(fight: Fight, condition: Condition) -> Words:
    """Its timer, and the moments at which its own rules end it."""
    labels = [ENDS_ON.label_of(key) for key in ENDS_ON.of(condition.rules)]
    ending = msg("until: {moments}", moments=listed(labels)) if labels else None
    if ending and not condition.timer:
        return ending
    return listed([duration(fight, condition.timer), ending])


def duration(fight: Fight, timer: Timer | None) -> Message:
    if timer is None:
        return msg("until removed")
    who = fight.combatants[timer.of].who
    if timer.turns == 0:
        return msg("until the end of this turn of {who}", who=who)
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
    def runs_out(condition: Condition) -> bool:
        return condition.timer is not None and ticked(condition.timer, place, moment) is None

    for holder in resolution.fight.present:
        if holder.conditions and any(c.timer and c.timer.of == place for c in holder.conditions):
            end(resolution, holder.id, runs_out)
            left = resolution[holder.id].conditions
            aged = tuple(replace(c, timer=c.timer and ticked(c.timer, place, moment)) for c in left)
            if aged != left:
                resolution.emit(Event("condition", change=Update(holder.id, conditions=aged)))
