"""What a trigger's formulas can read about the use of an ability, and about damage taken."""

from broquel.core import ability_fields as fields
from broquel.core import moments
from broquel.core.fight.events import Event, Update
from broquel.core.fight.situation import taken_key
from broquel.core.fight.state import Combatant
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import AbilityRule, AttackRule, Dealt, Outcome, Resolution

_NOTHING = Dealt()


def of_rule(
    moment: moments.Moment,
    holder: Combatant,
    rule: AbilityRule,
    outcome: Outcome | None = None,
    dealt: Dealt = _NOTHING,
) -> Occasion:
    context, outcome = rule.context, outcome or Outcome(0)
    return Occasion(
        moment,
        holder.id,
        context.attacker.id,
        context.target.id,
        context.ability,
        context.distance,
        margin=outcome.margin,
        critical=outcome.degree > 1,
        damage=dealt.damage,
        types=dealt.types,
        working=outcome.working,
        natural=outcome.natural,
        spell_level=context.level,
        amounts=dealt.amounts,
        advantage=rule.advantage if isinstance(rule, AttackRule) else 0,
    )


def result_of(rule: AbilityRule, outcome: Outcome, dealt: Dealt = _NOTHING) -> Occasion:
    """What the effects that follow from one target's outcome can read."""
    return of_rule(moments.HITS, rule.context.attacker, rule, outcome, dealt)


def count_damage(resolution: Resolution, occasion: Occasion) -> None:
    """Only for one whose triggers ask how much it has taken from someone in the turn."""
    holder = resolution.fight.combatants[occasion.holder]
    if any("taken" in fields.WHEN.of(trigger.values).lower() for trigger in holder.triggers):
        key = taken_key(resolution.fight, occasion.attacker)
        used = {**holder.used, key: holder.used.get(key, 0) + occasion.damage}
        resolution.emit(Event("resource", change=Update(holder.id, used=used)))
