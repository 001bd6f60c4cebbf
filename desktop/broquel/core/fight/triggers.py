"""Which triggers answer a moment. `abilities.respond` plays them."""

from collections.abc import Iterator

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.fight import attacks, budget, conditions, effects, multiattack, pools
from broquel.core.fight.actions import Attack, Cast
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

_OF_ITS_WEAPON = (moments.HITS, moments.ATTACKS)


def waiting_for(fighter: Combatant, moment: moments.Moment) -> list[Profile]:
    return [t for t in fighter.triggers if fields.ON.of(t.values) == moment.key]


def can_interrupt(fighter: Combatant) -> bool:
    return any(moments.MOMENTS[fields.ON.of(t.values)].interrupts for t in fighter.triggers)


def is_choice(trigger: Profile) -> bool:
    moment = moments.MOMENTS[fields.ON.of(trigger.values)]
    return moment.interrupts or fields.OPTIONAL.of(trigger.values)


def used_by(holder: Combatant, trigger: Profile) -> Profile | None:
    """The weapon or effect that the trigger names, if it names one that the holder has."""
    name = fields.WITH.of(trigger.values)
    named = multiattack.named(holder, name, sheet.WEAPONS, sheet.EFFECTS) if name else []
    return next((profile for profile in named if holder.holds(profile.item)), None)


def firing(resolution: Resolution, occasion: Occasion) -> Iterator[tuple[Profile, Attack | Cast]]:
    """The holder's triggers that fire, in the order of its sheet, each with what it does.

    Each is judged only once those before it have been played.
    """
    for trigger in waiting_for(resolution.fight.combatants[occasion.holder], occasion.moment):
        holder = resolution.fight.combatants[occasion.holder]
        if not _is_due(resolution, occasion, holder, trigger):
            continue
        action = _action(resolution, occasion, holder, trigger)
        if action is None or not _is_within_limits(resolution):
            continue
        if not is_choice(trigger) or resolution.chooses(occasion, trigger):
            yield trigger, action


def _is_due(
    resolution: Resolution, occasion: Occasion, holder: Combatant, trigger: Profile
) -> bool:
    if not _is_able(holder, trigger, occasion.moment):
        return False
    if trigger not in holder.triggers or (holder.id, trigger.id) in resolution.running:
        return False
    if occasion.moment in _OF_ITS_WEAPON and _belongs_to_another_weapon(holder, trigger, occasion):
        return False
    takes_effort = budget.taken_by(trigger) != fields.FREE
    if takes_effort and any(conditions.incapacities(holder)):
        return False
    if budget.warning(resolution.game, holder, trigger) or any(pools.shortfalls(holder, trigger)):
        return False
    situation = Situation.at(resolution.game, resolution.fight, occasion)
    return situation.holds(fields.WHEN.of(trigger.values))


def _is_able(holder: Combatant, trigger: Profile, moment: moments.Moment) -> bool:
    """A condition goes on acting each turn on one who is out."""
    if holder.gone:
        return False
    if moment is moments.FALLS:
        return holder.out
    return not holder.out or (moment is moments.TURN_START and bool(holder.condition_with(trigger)))


def _belongs_to_another_weapon(holder: Combatant, trigger: Profile, occasion: Occasion) -> bool:
    is_weapons = any(p.item is trigger.item for p in holder.held(sheet.WEAPONS))
    used = occasion.ability and sheet.ID.of(occasion.ability.item)
    return is_weapons and used != sheet.ID.of(trigger.item)


def _action(
    resolution: Resolution, occasion: Occasion, holder: Combatant, trigger: Profile
) -> Attack | Cast | None:
    """None where it has nobody to affect, or the rules forbid what it would use."""
    game, fight = resolution.game, resolution.fight
    name, used = fields.WITH.of(trigger.values), used_by(holder, trigger)
    if name and used is None:
        text = msg(
            "{trait} needs {name}, which {who} does not hold.",
            trait=trigger.name,
            name=name,
            who=holder.who,
        )
        resolution.emit(Event("warning", text, private=True))
        return None
    is_attack = used is not None and used.kind == sheet.WEAPONS
    is_on_other = is_attack or fields.AFFECTS.of(trigger.values) == fields.OTHER
    target = fight.combatants.get(occasion.other) if is_on_other else holder
    if target is None or target.gone:
        return None
    if used is None:
        return Cast(holder.id, trigger.id, (target.id,))
    if is_attack:
        attack = Attack(holder.id, target.id, used.id)
        objections = attacks.objections(game, attacks.rule_for(game, fight, attack))
        return None if target.out or any(objections) else attack
    cast = Cast(holder.id, used.id, (target.id,))
    return None if effects.aim(fight, cast).objections else cast


def _is_within_limits(resolution: Resolution) -> bool:
    if len(resolution.running) < MAX_DEPTH and resolution.nested < MAX_IN_A_STEP:
        return True
    text = msg("Too many triggers follow one another: the rest are left to the GM.")
    if (event := Event("warning", text, private=True)) not in resolution.events:
        resolution.emit(event)
    return False


def announcement(holder: Combatant, trigger: Profile) -> Event:
    condition, who = holder.condition_with(trigger), holder.who
    if condition is None:
        return Event("trigger", msg("{who} uses {spell}.", who=who, spell=trigger.name))
    if sheet.DAMAGE.of(trigger.values) and fields.AFFECTS.of(trigger.values) == fields.SELF:
        text = msg("{condition} harms {who}.", condition=condition.label, who=who)
    else:
        text = msg("{condition} acts on {who}.", condition=condition.label, who=who)
    return Event("condition", text)


def described(game: Game, holder: Combatant, trigger: Profile) -> Words:
    """Such as `Its turn starts, if hp < 5: heals 10`."""
    values = trigger.values
    moment: Words = fields.ON.label_of(fields.ON.of(values))
    if when := fields.WHEN.of(values):
        moment = msg("{moment}, if {formula}", moment=moment, formula=when)
    return msg("{field}: {value}", field=moment, value=effects_of(game, holder, trigger))


def effects_of(game: Game, holder: Combatant, trigger: Profile) -> Words:
    """What it does and what it takes, in one line."""
    values = trigger.values
    name = fields.WITH.of(values)
    does = msg("uses {name}", name=name) if name else game.describe(holder, trigger)
    other = msg("on the other one") if fields.AFFECTS.of(values) == fields.OTHER else None
    takes = (part.label for part in game.schema.budget if part.key == budget.taken_by(trigger))
    turns = sheet.TURNS.of(values)
    lasts = counted("for {n} turn", "for {n} turns", turns) if turns else None
    return listed([does, lasts, other, *takes])
