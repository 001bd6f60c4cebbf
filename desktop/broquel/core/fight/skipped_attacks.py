"""In a step of several attacks, those that the earlier ones have ruled out."""

from broquel.core import ability_fields as fields
from broquel.core import modifiers
from broquel.core.fight import attacks
from broquel.core.fight.actions import Attack
from broquel.core.fight.effects import Aim
from broquel.core.fight.events import Event
from broquel.core.game import Resolution
from broquel.core.messages import Words, msg


def is_cut_short(resolution: Resolution, action: Attack) -> bool:
    """Whether this step has already downed the attacker or the target. If so, it is logged."""
    for id in (action.who, action.target):
        before, now = resolution.before.combatants.get(id), resolution.fight.combatants[id]
        if before and before.standing and not now.standing:
            text = msg("An attack is not made: {who} is down or gone.", who=now.who)
            resolution.emit(Event("no_effect", text))
            return True
    return False


def is_left_out(resolution: Resolution, action: Attack, aim: Aim) -> bool:
    """Whether the step's earlier attacks, or its "when", rule it out. If so, it is logged."""
    if resolution.action_count == 1 or action.target not in resolution.before.combatants:
        return False
    why: Words | None = None
    limits = aim.caster.modifying(modifiers.ONE_ATTACK.key)
    if limits and any(event.kind == "attack" for event in resolution.events):
        why = limits[0].label
    elif aim.objections:
        at_first = attacks.rule_for(resolution.game, resolution.before, action)
        is_new = not any(attacks.objections(resolution.game, at_first))
        if is_new or fields.WHEN.of(aim.effect.values):
            why = aim.objections[0]
    if why is None or not resolution.is_refusing:
        return False
    text = msg("{weapon} is not used: {why}", weapon=aim.effect.title, why=why)
    resolution.emit(Event("no_effect", text))
    return True
