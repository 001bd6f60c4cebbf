"""What an effect does to one target besides damage, once its test is over."""

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.board.grid import Point
from broquel.core.explained import Source, Term, total
from broquel.core.fight import conditions, effects, movement, pools, sustained
from broquel.core.fight.effects import Aim, immunity_key
from broquel.core.fight.events import Event, Update
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Condition
from broquel.core.game import AbilityContext, Harm, Resolution
from broquel.core.lengths import length
from broquel.core.messages import msg
from broquel.core.rolling import PreparedRoll, Roller


def healing(context: AbilityContext, roller: Roller) -> Term | None:
    text = sheet.HEAL.of(context.ability.values)
    if not text:
        return None
    label = msg("Healing")
    roll = PreparedRoll("heal", context.attacker.who, label, context.formulas.dice(text))
    return total(label, *roll.terms(roller), source=Source.GM, owner=context.attacker.id)


def heal(resolution: Resolution, context: AbilityContext, amount: Term) -> None:
    values = context.ability.values
    harm = Harm(
        amount,
        by=context.attacker.id,
        temporary=fields.TEMPORARY.of(values),
        revives=fields.LIFE.of(values) == fields.REVIVES,
        is_natural=not values.get("magical", True),
        keeps_up=_answers_own_fall(resolution, context.target),
    )
    resolution.game.health.heal(resolution, resolution[context.target.id], harm)
    if not (harm.temporary or harm.is_natural):
        conditions.end_at(resolution, context.target.id, moments.HEALED)


def _answers_own_fall(resolution: Resolution, target: Combatant) -> bool:
    return target.out and any(
        (target.id, trigger.id) in resolution.running
        for trigger in target.triggers
        if fields.ON.of(trigger.values) == moments.FALLS.key
    )


def end_conditions(resolution: Resolution, situation: Situation, context: AbilityContext) -> None:
    values, target = context.ability.values, context.target.id
    for name in filter(None, fields.ENDS.of(values).split(",")):
        conditions.end_named(resolution, target, name.strip())
    if fields.ENDS_ITSELF.of(values) and (own := context.condition):
        conditions.end(resolution, context.attacker.id, lambda c: _is_same(c, own))
    if fields.ENDS_SPELLS.of(values) is not None:
        most = situation.amount(fields.ENDS_SPELLS, values)
        weaker = [c for c in sustained.spells_on(resolution[target]) if (c.level or 0) <= most]
        conditions.end(resolution, target, weaker.__contains__)


def _is_same(first: Condition, second: Condition) -> bool:
    return (first.id, first.name) == (second.id, second.name)


def apply_outcome(resolution: Resolution, situation: Situation, context: AbilityContext) -> None:
    """What comes of a hit, a failed save or a passed test."""
    values, target, health = context.ability.values, context.target.id, resolution.game.health
    if fields.STOPS.of(values):
        resolution.is_stopped = True
    if fields.REROLLS.of(values):
        resolution.rerolls = True
    if fields.ENDS_CONCENTRATION.of(values) and (
        kept := sustained.concentration_of(resolution[target])
    ):
        conditions.end(resolution, target, kept.__eq__)
    if name := fields.RESTORES.of(values):
        pools.restore(resolution, target, name, situation.amount(fields.RESTORED, values))
    if key := fields.TALLY.of(values):
        count = situation.amount(fields.TALLY_COUNT, values)
        health.tally(resolution, resolution[target], key, count)
    if fields.LIFE.of(values) == fields.KILLS:
        health.kill(resolution, resolution[target], context.by)
    if fields.SPLITS.of(values):
        resolution.splitting.append(target)
    if fields.LEAVES.of(values) and not conditions.leaves_condition(values):
        resolution.leaving.append(target)
    if cells := fields.PUSH.of(values):
        _push(resolution, context, cells)


def make_immune(resolution: Resolution, aim: Aim, target: str, has_saved: bool) -> None:
    after = fields.IMMUNE_AFTER.of(aim.effect.values)
    if after == fields.AFTER_ANY_USE or (after and has_saved):
        known = (*resolution.fight.combatants[target].immunities, immunity_key(aim))
        resolution.emit(Event("condition", change=Update(target, immunities=known)))


def _push(resolution: Resolution, context: AbilityContext, cells: int) -> None:
    """Straight away from the user, or towards it, until something is in the way."""
    mover, source = resolution[context.target.id], context.attacker.body
    if mover.body is None or source is None:
        text = msg(
            "{who} is moved {length}, which is left to the GM.",
            who=mover.who,
            length=length(resolution.fight.rulings, cells),
        )
        resolution.emit(Event("warning", text, private=True))
        return
    across, down = (
        2 * (mover.body.at[axis] - source.at[axis]) + mover.body.size - source.size
        for axis in (0, 1)
    )
    longest, sign = max(abs(across), abs(down), 1), 1 if cells > 0 else -1
    step = sign * round(across / longest), sign * round(down / longest)
    route = [mover.body.at]
    for _ in range(abs(cells) if any(step) else 0):
        to = (route[-1][0] + step[0], route[-1][1] + step[1])
        if not movement.can_step(resolution.fight, replace(mover, at=route[-1]), to):
            break
        route.append(to)
    if route[1:]:
        x, y = route[-1]
        text = msg("{who} is forced to [{x}, {y}].", who=mover.who, x=x, y=y)
        resolution.emit(Event("move", text, Update(mover.id, at=route[-1]), route=tuple(route)))


def teleport(resolution: Resolution, id: str, to: Point) -> None:
    movement.check_place(resolution, replace(resolution[id], at=to))
    text = msg("{who} appears at [{x}, {y}].", who=resolution[id].who, x=to[0], y=to[1])
    resolution.emit(Event("move", text, Update(id, at=to)))


def weakest(
    resolution: Resolution,
    aim: effects.Aim,
    reached: list[tuple[Combatant, CoverResult]],
    roller: Roller,
) -> list[tuple[Combatant, CoverResult]]:
    """Those whom a roll of so many hit points affects."""
    user, label = aim.caster, msg("Hit points affected")
    seen = effects.situation(resolution.game, resolution.fight, aim, user)
    dice = seen.whole_dice(fields.UP_TO_HP.of(aim.effect.values))
    roll = PreparedRoll("damage", user.who, label, dice).terms(roller)
    amount = total(label, *roll, source=Source.GM, owner=user.id)
    text = msg("It affects up to {n} hit points.", n=amount.value)
    resolution.emit(Event("no_effect", text, working=(amount,)))
    left, gauge, affected = amount.value, resolution.game.health.gauge, []
    for target, cover in sorted(reached, key=lambda entry: gauge(entry[0]).left):
        if target.standing and gauge(target).left <= left:
            left -= gauge(target).left
            affected.append((target, cover))
    return affected
