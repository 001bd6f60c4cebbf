"""Which triggers answer a moment. `abilities.respond` plays them."""

from collections.abc import Iterator

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.fight import attacks, budget, conditions, effects, multiattack, pools
from broquel.core.fight.actions import Attack, Cast
from broquel.core.fight.choices import WithSlot
from broquel.core.fight.effect_areas import has_area, is_aimed_at_cell, is_around_user
from broquel.core.fight.events import Event
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Game, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Words, counted, msg
from broquel.core.phrases import listed

MAX_DEPTH = 4
"""How many triggers can run one inside another."""
MAX_IN_A_STEP = 1_000

_LONGEST_SHOWN = 48
"""A longer formula would crowd a trigger's effects out of its one line."""
_OF_ITS_WEAPON = (moments.HITS, moments.ATTACKS, moments.DOWNS)
_IN_AN_ATTACK = (moments.TARGETED.key, moments.WOULD_BE_HIT.key)


def waiting_for(game: Game, fighter: Combatant, moment: moments.Moment) -> tuple[Profile, ...]:
    """Its own, and then those that the game gives to everyone."""
    return fighter.triggers_on.get(moment.key, ()) + game.triggers.get(moment.key, ())


def is_waiting(game: Game, fighter: Combatant, moment: moments.Moment) -> bool:
    """Whether the moment can fire any trigger of its, or end any of its conditions."""
    if waiting_for(game, fighter, moment):
        return True
    return bool(fighter.conditions) and moment.key in conditions.ending_moments(game, fighter)


def is_game_trigger(game: Game, trigger: Profile) -> bool:
    return trigger in game.triggers.get(fields.ON.of(trigger.values), ())


def can_interrupt(fighter: Combatant) -> bool:
    """Whether it has an answer to an attack."""
    return any(fields.ON.of(t.values) in _IN_AN_ATTACK for t in fighter.triggers)


def is_choice(trigger: Profile) -> bool:
    moment = moments.MOMENTS[fields.ON.of(trigger.values)]
    if moment.interrupts:
        return not fields.AUTOMATIC.of(trigger.values)
    return fields.OPTIONAL.of(trigger.values)


def used_by(holder: Combatant, trigger: Profile) -> Profile | None:
    """The weapon or effect that the trigger uses, if the holder has it."""
    if fields.WITH_MELEE.of(trigger.values):
        return next((w for w in holder.held(sheet.WEAPONS) if _is_plain_melee(w)), None)
    name = fields.WITH.of(trigger.values)
    named = multiattack.named(holder, name, sheet.WEAPONS, sheet.EFFECTS) if name else []
    if name and name in sheet.TAGS.of(trigger.item):  # Its own spell, by the name that it once had.
        named = [p for p in holder.profiles if p.values is trigger.item] or named
    return next((profile for profile in named if holder.holds(profile.item)), None)


def _is_plain_melee(weapon: Profile) -> bool:
    values = weapon.values
    is_usual = fields.TAKES.of(values) == fields.ACTION.key and not fields.WHEN.of(values)
    return is_usual and sheet.KIND.of(values) == sheet.MELEE and fields.LEVEL.of(values) is None


def _uses_another(trigger: Profile) -> bool:
    return bool(fields.WITH.of(trigger.values) or fields.WITH_MELEE.of(trigger.values))


def firing(
    resolution: Resolution, occasion: Occasion
) -> Iterator[tuple[Profile, Attack | Cast | effects.Aim]]:
    """The holder's triggers that fire, in the order of its sheet, each with what it does.

    Each is judged only once those before it have been played.
    """
    game = resolution.game
    for trigger in waiting_for(game, resolution.fight.combatants[occasion.holder], occasion.moment):
        holder = resolution.fight.combatants[occasion.holder]
        if not _is_due(resolution, occasion, holder, trigger):
            continue
        action = _action(resolution, occasion, holder, trigger)
        if action is None or _is_loop(resolution, holder, trigger):
            continue
        if not is_within_limits(resolution):
            continue
        answer = not is_choice(trigger) or resolution.chooses(occasion, trigger)
        if isinstance(answer, WithSlot):
            yield trigger, replace(action, level=answer.level)
        elif answer:
            yield trigger, action


def _is_due(
    resolution: Resolution, occasion: Occasion, holder: Combatant, trigger: Profile
) -> bool:
    game = resolution.game
    if not _is_able(holder, trigger, occasion.moment):
        return False
    if trigger not in holder.triggers and not is_game_trigger(game, trigger):
        return False
    if resolution.running[-1:] == [(holder.id, trigger.id)]:
        return False
    if occasion.moment in _OF_ITS_WEAPON and _belongs_to_another_weapon(holder, trigger, occasion):
        return False
    if budget.taken_by(trigger) != fields.FREE and not holder.can_act:
        return False
    is_free = budget.taken_by(trigger) == fields.FREE and not pools.has_cost(trigger)
    if not is_free and (
        budget.warning(game, holder, trigger) or any(pools.shortfalls(holder, trigger))
    ):
        return False
    if not fields.WHEN.of(trigger.values):
        return True
    condition = holder.condition_with(trigger)
    level = pools.level_of(holder, used_by(holder, trigger) or trigger)
    situation = replace(
        Situation.at(game, resolution.fight, occasion),
        level=level or (condition and condition.level) or 0,
        condition=condition,
    )
    return situation.holds(fields.WHEN.of(trigger.values))


def _is_able(holder: Combatant, trigger: Profile, moment: moments.Moment) -> bool:
    """A condition goes on acting each turn on one who is out, but a lasting hit does not."""
    if holder.gone:
        return False
    if moment is moments.FALLS:
        return holder.out
    if not holder.out:
        return True
    if fields.WHEN_OUT.of(trigger.values):
        return not holder.dead
    condition = holder.condition_with(trigger)
    return moment is moments.TURN_START and condition is not None and not condition.lasting


def _belongs_to_another_weapon(holder: Combatant, trigger: Profile, occasion: Occasion) -> bool:
    if any(trait.item is trigger.item for trait in holder.held(sheet.TRAITS)):
        return False
    is_weapons = any(p.item is trigger.item for p in holder.held(sheet.WEAPONS))
    used = occasion.ability and sheet.ID.of(occasion.ability.item)
    return is_weapons and used != sheet.ID.of(trigger.item)


def _action(
    resolution: Resolution, occasion: Occasion, holder: Combatant, trigger: Profile
) -> Attack | Cast | effects.Aim | None:
    """None where it has nobody to affect, or the rules forbid what it would use."""
    if _uses_another(trigger):
        return named_use(resolution, holder, trigger, occasion.other)
    aim = effects.trigger_aim(resolution.game, resolution.fight, trigger, occasion)
    if aim is None and has_area(trigger) and not occasion.other:
        text = msg(
            "{trait} of {who} has an area, and with no grid it is left to the GM.",
            trait=trigger.title,
            who=holder.who,
        )
        resolution.emit(Event("warning", text, private=True))
    return aim if aim and (aim.caught or fields.STAYS.of(trigger.values)) else None


def named_use(
    resolution: Resolution, holder: Combatant, trigger: Profile, other: str
) -> Attack | Cast | None:
    """The attack or effect that a trigger or a further effect uses, where the rules allow it."""
    game, fight = resolution.game, resolution.fight
    name, used = fields.WITH.of(trigger.values), used_by(holder, trigger)
    if used is None:
        if name:
            text = msg(
                "{trait} needs {name}, which {who} does not hold.",
                trait=trigger.name,
                name=name,
                who=holder.who,
            )
            resolution.emit(Event("warning", text, private=True))
        return None
    is_attack = used.kind == sheet.WEAPONS
    usual = fields.SELF if trigger.kind == sheet.TRIGGERS else fields.OTHER
    is_on_other = is_attack or trigger.values.get(fields.AFFECTS.key, usual) == fields.OTHER
    target = fight.combatants.get(other) if is_on_other else holder
    if target is None or target.gone:
        return None
    if is_attack:
        attack = Attack(holder.id, target.id, used.id)
        objections = attacks.objections(game, attacks.rule_in(resolution, attack))
        return None if target.out or any(objections) else attack
    cast = Cast(holder.id, used.id, (target.id,))
    if holder.body and target.body and (is_around_user(used) or is_aimed_at_cell(used)):
        cast = Cast(holder.id, used.id, origin=target.body.at)
    return None if effects.aim(game, fight, cast).objections else cast


def _is_loop(resolution: Resolution, holder: Combatant, trigger: Profile) -> bool:
    """Whether the trigger has been set off by its own effects. If so, the GM is warned."""
    if (holder.id, trigger.id) not in resolution.running:
        return False
    text = msg(
        "{trait} of {who} is set off by its own effects, and does not fire again.",
        trait=trigger.title,
        who=holder.who,
    )
    if not any(event.text == text for event in resolution.events):
        resolution.emit(Event("warning", text, private=True))
    return True


def is_within_limits(resolution: Resolution) -> bool:
    if len(resolution.running) < MAX_DEPTH and resolution.nested < MAX_IN_A_STEP:
        return True
    text = msg(
        "Too many triggers follow “{name}”: the rest are left to the GM.", name=resolution.latest
    )
    if not any(getattr(event.text, "key", "") == text.key for event in resolution.events):
        resolution.emit(Event("warning", text, private=True))
    return False


def announcement(holder: Combatant, trigger: Profile) -> Event:
    condition, who = holder.condition_with(trigger), holder.who
    if condition is None:
        return Event("trigger", msg("{who} uses {spell}.", who=who, spell=trigger.title))
    values, label = trigger.values, condition.label
    is_own = fields.TRIGGER_AFFECTS.of(values) == fields.SELF and not has_area(trigger)
    if not is_own:
        text = msg("{who} uses {spell}.", who=who, spell=label)
    elif sheet.DAMAGE.of(values):
        text = msg("{condition} harms {who}.", condition=label, who=who)
    elif condition.sustains:
        text = msg("{who} tries to keep up {spell}.", who=who, spell=condition.name)
    elif fields.ENDS_ITSELF.of(values):
        text = msg("{who} tries to shake off {condition}.", who=who, condition=label)
    else:
        text = msg("{condition} acts on {who}.", condition=label, who=who)
    return Event("condition", text)


def described(game: Game, holder: Combatant, trigger: Profile) -> Words:
    """Such as `Its turn starts, if hp < 5: heals 10`."""
    values = trigger.values
    moment: Words = fields.ON.label_of(fields.ON.of(values))
    if len(when := fields.WHEN.of(values)) > _LONGEST_SHOWN:
        moment = msg("{moment}, in some cases", moment=moment)
    elif when:
        moment = msg("{moment}, if {formula}", moment=moment, formula=when)
    return msg("{field}: {value}", field=moment, value=effects_of(game, holder, trigger))


def effects_of(game: Game, holder: Combatant, trigger: Profile) -> Words:
    """What it does and what it takes, in one line."""
    values, used = trigger.values, used_by(holder, trigger)
    does = game.described(holder, trigger)
    if used and used.name == trigger.name:
        does = game.described(holder, used)
    elif _uses_another(trigger):
        does = msg("uses {name}", name=used.name if used else fields.WITH.of(values))
    is_on_other = fields.TRIGGER_AFFECTS.of(values) == fields.OTHER
    is_its_spell = bool(used and used.name == trigger.name)
    other = msg("on the other one") if is_on_other and not is_its_spell else None
    takes = (part.label for part in game.schema.budget if part.key == budget.taken_by(trigger))
    turns = sheet.TURNS.of(values)
    lasts = counted("for {n} turn", "for {n} turns", turns) if turns else None
    return listed([does, lasts, other, *(() if is_its_spell else takes)])
