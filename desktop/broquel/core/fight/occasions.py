"""What a trigger's formulas can read about the use of an ability, and about damage taken."""

from collections.abc import Sequence

from broquel.core import ability_fields as fields
from broquel.core import moments
from broquel.core.explained import Term
from broquel.core.fight.events import Event, Update
from broquel.core.fight.situation import taken_key
from broquel.core.fight.state import Combatant
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import AbilityRule, AttackRule, Outcome, Resolution


def of_rule(
    moment: moments.Moment,
    holder: Combatant,
    rule: AbilityRule,
    outcome: Outcome | None = None,
    harms: Sequence[Term] = (),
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
        damage=sum(max(0, harm.value) for harm in harms),
        types=rule.types(harms) if harms else (),
        working=outcome.working,
        natural=outcome.natural,
        spell_level=context.level,
        amounts=tuple(harm.value for harm in harms if harm.value > 0),
        advantage=rule.advantage if isinstance(rule, AttackRule) else 0,
    )


def result_of(rule: AbilityRule, outcome: Outcome, harms: Sequence[Term] = ()) -> Occasion:
    """What the effects that follow from one target's outcome can read."""
    return of_rule(moments.HITS, rule.context.attacker, rule, outcome, harms)


def count_damage(resolution: Resolution, occasion: Occasion) -> None:
    """Only for one whose triggers ask how much it has taken from someone in the turn."""
    holder = resolution.fight.combatants[occasion.holder]
    if any("taken" in fields.WHEN.of(trigger.values).lower() for trigger in holder.triggers):
        key = taken_key(resolution.fight, occasion.attacker)
        used = {**holder.used, key: holder.used.get(key, 0) + occasion.damage}
        resolution.emit(Event("resource", change=Update(holder.id, used=used)))
