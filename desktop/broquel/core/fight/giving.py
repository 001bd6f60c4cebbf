"""The condition that an ability leaves on its target, with its formulas worked out."""

from typing import Any

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import modifiers, sheet
from broquel.core.fields import Record
from broquel.core.fight import conditions, forms
from broquel.core.fight.events import Event, Update
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Condition, Timer
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import msg


def give(
    resolution: Resolution, ability: Profile, situation: Situation, target: str, like: Condition
) -> None:
    """`like` has what the ability's use decides: its owner, its level, what it is part of.

    A spell or an effect on a hit gives a new condition each time. Anything else, such as a trigger
    or an area that stays, replaces the one that it gave before, so that an aura does not stack.
    """
    values = ability.values
    name = sheet.CONDITION.of(values)
    known = conditions.KnownCondition(ability.name, ability.title, "", {}, like.source)
    if name:
        known = conditions.look_up(resolution.game, resolution.fight, name)
    timed_by = like.by if fields.TURNS_OF.of(values) == fields.USER and like.by else target
    until: conditions.TurnEdge = "start" if fields.UNTIL.of(values) == "start" else "end"
    turns = sheet.TURNS.of(values)
    is_momentary = turns == 0 and not name and target == situation.holder.id
    is_summons = fields.LEAVES.of(values) and fields.SUMMONS.key in values
    condition = replace(
        like,
        name=known.name,
        label=like.label or known.label,
        rules=_rules(known.rules, values, situation),
        source=known.source,
        timer=None if turns is None else Timer(until, timed_by, turns),
        given_as=name if name != known.name else "",
        dismisses=fields.LEAVES.of(values),
        is_quiet=is_momentary or is_summons,
    )
    if fields.OUTLASTS.of(values):
        condition = replace(condition, part_of="", level=None)
    holder = resolution[target]
    if holder.is_situational:
        holder = situated(replace(situation, fight=resolution.fight, holder=holder))
    if conditions.resists(resolution, holder, condition):
        return
    giver = resolution.fight.combatants.get(like.by)
    if fields.JOINS_GIVER.of(values) and giver and giver.team != holder.team:
        condition = replace(condition, team_before=holder.team)
        text = msg("{who} now fights on the side of {other}.", who=holder.who, other=giver.who)
        resolution.emit(Event("condition", text, Update(target, team=giver.team)))
    if fields.COUNT.key in values:
        for _ in range(situation.amount(fields.COUNT, values)):
            conditions.give(resolution, target, condition)
        return
    is_cast = ability.kind in (sheet.EFFECTS, sheet.ON_HIT) and not fields.STAYS.of(values)
    if is_cast or not conditions.renew(resolution, target, condition):
        conditions.give(resolution, target, condition)


def give_form(
    resolution: Resolution,
    ability: Profile,
    situation: Situation,
    target: str,
    like: Condition,
    creature: Record,
) -> bool:
    """The condition, and with it the creature's form in place of any other. Says if it took."""
    conditions.end(resolution, target, lambda condition: condition.is_form)
    label = msg("{spell} ({creature})", spell=ability.title, creature=sheet.NAME.of(creature))
    give(resolution, ability, situation, target, replace(like, label=label, is_form=True))
    has_taken = any(condition.is_form for condition in resolution[target].conditions)
    if has_taken:
        forms.take(resolution, target, creature, ability)
    return has_taken


def _rules(standard: Record, values: Record, situation: Situation) -> dict[str, Any]:
    rules = dict(standard)
    added = {
        "modifiers": [_worked_out(entry, situation) for entry in values.get(fields.GIVES, ())],
        sheet.TRIGGERS: values.get(fields.GIVES_TRIGGERS, ()),
        fields.ENDS_ON.key: fields.ENDS_ON.of(values),
        fields.SAVE_ENDS.key: fields.SAVE_ENDS.of(values),
    }
    for key, more in added.items():
        if new := [each for each in more if each not in rules.get(key, ())]:
            rules[key] = [*rules.get(key, ()), *new]
    if fields.SAVE_ENDS.of(values):
        for field in situation.game.schema.repeated_save:
            if field.key in values:
                rules[field.key] = situation.fixed(field, values)
    if fields.ESCAPE.of(values) is not None:
        rules[fields.ESCAPE.key] = situation.fixed(fields.ESCAPE, values)
    for field in (fields.ESCAPE_CHECK, fields.STACKS, fields.ENDS_WITH):
        if field.of(values):
            rules[field.key] = values[field.key]
    return rules


def _worked_out(modifier: Record, situation: Situation) -> Record:
    fixed = dict(modifier)
    for field in (modifiers.ADD, modifiers.SET):
        if isinstance(formula := modifier.get(field.key), str):
            value = situation.term(formula).value
            fixed[field.key] = max(field.lowest, min(field.highest, value))
    if text := modifiers.DICE.of(modifier):
        fixed[modifiers.DICE.key] = str(situation.whole_dice(text))
    return fixed
