"""The targets of an effect, such as a spell or a breath: named ones, or all in an area."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle, islice

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import modifiers, sheet
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.errors import BadInput, Refused
from broquel.core.fields import Record
from broquel.core.fight import attacks, chosen_creatures, pools
from broquel.core.fight.actions import Cast, Hazard
from broquel.core.fight.effect_areas import Area, has_area, is_around_user, spread
from broquel.core.fight.pair_cover import CoverResult, cover_result
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.fight.step_builder import Occasion, present
from broquel.core.game import AbilityContext, EffectRule, Game
from broquel.core.items import Profile, at_level
from broquel.core.messages import Message, counted, msg

Caught = tuple[tuple[Combatant, CoverResult], ...]


class Aim(Struct, frozen=True):
    """Where an ability falls, and on whom."""

    caster: Combatant
    effect: Profile
    caught: Caught = ()
    """Those in total cover are among them, and are not affected."""
    objections: tuple[Message, ...] = ()
    cells: frozenset[Point] = frozenset()
    origin: Point | None = None
    level: int = 0
    unaffected: tuple[Combatant, ...] = ()
    """Named targets that its filter leaves out."""
    shares: dict[str, int] = {}
    """How many of its darts each target takes."""
    occasion: Occasion | None = None
    """The moment or the outcome that it follows from, which its formulas can read."""
    condition: Condition | None = None
    """The user's condition that it belongs to."""
    creature: Record | None = None
    """The one that it summons, or whose form it gives."""
    count: int | None = None
    """How many it summons, if the GM has said."""


def situation(game: Game, fight: Fight, aimed: Aim, target: Combatant) -> Situation:
    """What the ability's own formulas see. Those of a trigger see the moment that it answers."""
    caster = fight.combatants.get(aimed.caster.id, aimed.caster)
    distance, _ = fight.separation(caster, target)
    seen = Situation(game, fight, caster, caster, target, aimed.effect, distance)
    if (occasion := aimed.occasion) and occasion.attacker + occasion.target:
        seen = Situation.at(game, fight, replace(occasion, holder=caster.id), caster)
        if has_area(aimed.effect) or fields.AFFECTS.of(aimed.effect.values) == fields.EVERYONE:
            seen = replace(seen, attacker=caster, target=target, distance=distance)
    shares = aimed.shares.get(target.id, 1)
    return replace(seen, level=aimed.level, shares=shares, condition=aimed.condition)


def can_affect(game: Game, fight: Fight, aimed: Aim, target: Combatant) -> bool:
    values = aimed.effect.values
    if target.id == aimed.caster.id and fields.SPARES_USER.of(values):
        return False
    if fields.IMMUNE_AFTER.of(values) and immunity_key(aimed) in target.immunities:
        return False
    if _passes_by(game, fight, aimed, target):
        return False
    only = fields.ONLY.of(values)
    return not only or situation(game, fight, aimed, target).holds(only)


def immunity_key(aimed: Aim) -> str:
    values, user = aimed.effect.values, aimed.caster
    whose = sheet.NAME.of(user.sheet) if fields.IMMUNE_TO_KIND.of(values) else user.id
    return f"{whose} {sheet.NAME.of(values) or aimed.effect.name}"


def _passes_by(game: Game, fight: Fight, aimed: Aim, target: Combatant) -> bool:
    if not target.modifying(modifiers.UNAFFECTED.key, unmet=True):
        return False
    seen = Situation(game, fight, target, aimed.caster, target, aimed.effect, level=aimed.level)
    return bool(situated(seen).modifying(modifiers.UNAFFECTED.key))


def aim(game: Game, fight: Fight, action: Cast, occasion: Occasion | None = None) -> Aim:
    """`occasion` is the moment that it answers, if a trigger uses it."""
    caster = present(fight, action.who)
    effect = attacks.profile_of(game, fight, caster, action.using, sheet.EFFECTS, sheet.ON_HIT)
    level = pools.level_of(caster, effect, action.level)
    effect = at_level(effect, level)
    bare = Aim(caster, effect, level=level, condition=caster.condition_with(effect))
    affects = fields.AFFECTS.of(effect.values)
    if action.origin is not None or (is_around_user(effect) and not action.targets and caster.body):
        aimed = _at_cell(game, fight, bare, action)
    elif is_around_user(effect) and not action.targets and not fields.STAYS.of(effect.values):
        aimed = replace(bare, caught=_filtered(game, fight, bare, _uncovered(_near(fight, bare))))
    elif affects == fields.OTHER:
        aimed = _at_targets(game, fight, bare, action)
    else:
        aimed = replace(bare, caught=_filtered(game, fight, bare, _uncovered(_team(fight, bare))))
    if effect.kind != sheet.EFFECTS:  # What set it off has already got past range and cover.
        return aimed
    first = aimed.caught[0][0] if aimed.caught and affects == fields.OTHER else None
    seen = Situation(game, fight, caster, caster, first, effect, level=level)
    own = attacks.why_cannot_use(seen, effect, action.level)
    if chosen_creatures.asks_for_one(effect):
        aimed = _with_creature(game, fight, aimed, action)
    return replace(aimed, objections=(*own, *aimed.objections), occasion=occasion)


def _with_creature(game: Game, fight: Fight, aimed: Aim, action: Cast) -> Aim:
    """Summoning catches nobody, but for the targets beside whom the creatures appear."""
    if chosen_creatures.summons(aimed.effect) and not needs_targets(aimed.effect):
        aimed = replace(aimed, caught=())
    if action.creature is None:
        return aimed
    objections = list(aimed.objections)
    for use in creature_uses(game, fight, aimed):
        found = chosen_creatures.objections(use, action.creature, action.count)
        objections += [objection for objection in found if objection not in objections]
    return replace(
        aimed, objections=tuple(objections), creature=action.creature, count=action.count
    )


def creature_uses(game: Game, fight: Fight, aimed: Aim) -> list[Situation]:
    """What its formula for a creature sees, for each target."""
    targets = [target for target, _ in aimed.caught] or [aimed.caster]
    return [situation(game, fight, aimed, target) for target in targets]


def _team(fight: Fight, aimed: Aim) -> list[Combatant]:
    caster, affects = aimed.caster, fields.AFFECTS.of(aimed.effect.values)
    if affects == fields.ENEMIES:
        return fight.enemies(caster)
    if affects == fields.ALLIES:
        return [other for other in fight.present if other.team == caster.team]
    return [caster]


def _near(fight: Fight, aimed: Aim) -> Iterator[Combatant]:
    """Off the grid, an area around its user reaches the enemies not known to be further."""
    for enemy in fight.enemies(aimed.caster):
        distance, is_cut_off = fight.separation(aimed.caster, enemy)
        if not is_cut_off and (distance or 0) <= (furthest(aimed.effect) or 0):
            yield enemy


def _uncovered(targets: Iterable[Combatant]) -> Caught:
    return tuple((target, CoverResult()) for target in targets)


def _filtered(game: Game, fight: Fight, aimed: Aim, caught: Caught) -> Caught:
    if any(target.out for target, _ in caught) and _passes_over_the_dead(aimed.effect):
        is_past = game.health.is_past_harm
        caught = tuple(entry for entry in caught if not is_past(entry[0], fight.rulings))
    return tuple(entry for entry in caught if can_affect(game, fight, aimed, entry[0]))


def _passes_over_the_dead(effect: Profile) -> bool:
    return has_area(effect) and not sheet.HEAL.of(effect.values)


def _at_cell(game: Game, fight: Fight, bare: Aim, action: Cast) -> Aim:
    caster = bare.caster
    if not (fight.grid and caster.body):
        reason = msg("{who} is not on a grid: choose the targets instead.", who=caster.who)
        raise Refused(reason, forceable=False)
    origin = action.origin or caster.body.at
    if not fight.grid.contains(origin):
        raise BadInput(msg("[{x}, {y}] is off the board", x=origin[0], y=origin[1]))
    area = Area(fight, fight.grid, caster, caster.body, bare.effect, origin, action.towards)
    is_own = fields.AFFECTS.of(bare.effect.values) == fields.SELF
    caught = _uncovered([caster]) if is_own else area.caught(action.cover)
    return replace(
        bare,
        caught=_filtered(game, fight, bare, caught),
        objections=tuple(area.objections()),
        cells=area.reached() if area.leaves_something() else area.cells,
        origin=origin,
    )


def _at_targets(game: Game, fight: Fight, bare: Aim, action: Cast) -> Aim:
    caster, effect = bare.caster, bare.effect
    if not action.targets and needs_targets(effect):
        raise Refused(msg("{spell} has no target.", spell=effect.title), forceable=False)
    named = [present(fight, id) for id in dict.fromkeys(action.targets)]
    targets = [target for target in named if can_affect(game, fight, bare, target)]
    unaffected = tuple(target for target in named if target not in targets)
    if effect.kind != sheet.EFFECTS:
        return replace(bare, caught=_uncovered(targets), unaffected=unaffected)
    objections, caught, limit = [], [], furthest(effect)
    for target in targets:
        # An area with no origin is measured from the caster too, so that no wall is ignored.
        cover = cover_result(fight, caster, target, effect, action.cover.get(target.id))
        distance, _ = fight.separation(caster, target)
        if has_area(effect):
            cover = spread(cover) if sheet.SPREADS.of(effect.values) else cover
        elif target.id == caster.id:
            cover = CoverResult()
        elif cover.degree == Cover.TOTAL:
            objections.append(attacks.in_total_cover(target))
            cover = cover.changed(Cover.NONE, msg("the GM forced it"))
        if distance is not None and limit is not None and distance > limit:
            objections.append(attacks.out_of_range(fight.rulings, effect, target, distance, limit))
        caught.append((target, cover))
    aimed = replace(bare, caught=tuple(caught), unaffected=unaffected)
    objections += _about_targets(game, fight, aimed)
    return replace(aimed, objections=tuple(objections), shares=_shares(game, fight, aimed, action))


_ACTS_ON_TARGETS = frozenset(
    {sheet.DAMAGE.key, sheet.HEAL.key, sheet.CONDITION.key, fields.GIVES, fields.GIVES_TRIGGERS}
    | {"save", fields.ENDS.key, fields.ENDS_SPELLS.key, fields.THEN, fields.LIFE.key}
    | {fields.TALLY.key, fields.PUSH.key, fields.RESTORES.key, fields.FREES.key}
    | {fields.CREATURE.key, fields.LEAVES.key}
    | {fields.ENDS_CONCENTRATION.key, *(field.key for field in sheet.GRID_CHANGES)}
)


def needs_targets(effect: Profile) -> bool:
    """Whether the GM must say on whom. A spell that is only paid for and timed needs none."""
    values = effect.values
    if fields.AFFECTS.of(values) != fields.OTHER or fields.STAYS.of(values):
        return False
    if chosen_creatures.summons(effect):
        return fields.TARGET_COUNT.key in values
    is_spell = fields.LEVEL.of(values) is not None or bool(sheet.LASTS.of(values))
    return not is_spell or any(values.get(key) for key in _ACTS_ON_TARGETS)


def most_targets(game: Game, fight: Fight, aimed: Aim) -> int | None:
    if fields.TARGET_COUNT.of(aimed.effect.values) is None:
        return None
    seen = situation(game, fight, aimed, aimed.caster)
    return seen.amount(fields.TARGET_COUNT, aimed.effect.values)


def _about_targets(game: Game, fight: Fight, aimed: Aim) -> Iterator[Message]:
    most, name = most_targets(game, fight, aimed), aimed.effect.title
    if most is not None and len(aimed.caught) > most:
        yield counted(
            "{spell} has at most {n} target.", "{spell} has at most {n} targets.", most, spell=name
        )
    values = aimed.effect.values
    only_heals = sheet.HEAL.of(values) and fields.LIFE.of(values) != fields.REVIVES
    if only_heals and len(aimed.caught) == 1 and aimed.caught[0][0].dead:
        yield attacks.is_dead(aimed.caught[0][0])


def _shares(game: Game, fight: Fight, aimed: Aim, action: Cast) -> dict[str, int]:
    """Each target's shares of a divided effect, dealt in turn. One named twice gets more."""
    if not fields.DIVIDED.of(aimed.effect.values):
        return {}
    return dict(Counter(islice(cycle(action.targets), most_targets(game, fight, aimed) or 0)))


def furthest(effect: Profile) -> int | None:
    """How far from its caster it can catch someone."""
    values = effect.values
    if length := sheet.CONE.of(values) or sheet.LINE.of(values):
        return length
    if is_around_user(effect):
        return sheet.BURST.of(values)
    if fields.FROM_USER.of(values) and (side := sheet.CUBE.of(values)):
        return side
    limit = sheet.RANGE.of(values)
    radius = sheet.BURST.of(values) or sheet.RING.of(values) or (sheet.CUBE.of(values) or 0) // 2
    return None if limit is None else limit + radius


def trigger_aim(game: Game, fight: Fight, trigger: Profile, occasion: Occasion) -> Aim | None:
    """None where it has nobody to affect.

    With no grid, its area catches the other one; and one that stays holds everybody.
    """
    holder, other = fight.combatants[occasion.holder], fight.combatants.get(occasion.other)
    condition = holder.condition_with(trigger)
    level = pools.level_of(holder, trigger) or (condition and condition.level) or 0
    bare = Aim(holder, trigger, level=level, occasion=occasion, condition=condition)
    is_on_other = fields.TRIGGER_AFFECTS.of(trigger.values) == fields.OTHER
    if has_area(trigger) and fight.grid and holder.body:
        caught = Area(fight, fight.grid, holder, holder.body, trigger, holder.body.at).caught({})
        return replace(bare, caught=_filtered(game, fight, bare, caught))
    is_on_all = fields.TRIGGER_AFFECTS.of(trigger.values) == fields.EVERYONE
    if is_on_all or (has_area(trigger) and fields.STAYS.of(trigger.values)):
        return replace(bare, caught=_filtered(game, fight, bare, _uncovered(fight.present)))
    target = other if is_on_other or has_area(trigger) else holder
    if fields.TRIGGER_AFFECTS.of(trigger.values) == fields.GIVER:
        target = fight.combatants.get(condition.by) if condition else None
    if target is None or target.gone or not can_affect(game, fight, bare, target):
        return None
    return replace(bare, caught=_uncovered([target]))


def staying_aim(game: Game, fight: Fight, user: Combatant, own: Condition, ability: Profile) -> Aim:
    """An area that stays, with those who are in it now. Off the grid, they stay in it."""
    assert own.sustains
    bare = Aim(user, ability, level=own.level or 0, cells=frozenset(own.sustains.cells))
    if is_around_user(ability) and not user.standing:
        return bare
    if is_around_user(ability) and fight.grid and user.body:
        area = Area(fight, fight.grid, user, user.body, ability, user.body.at, by_creatures=False)
        inside = [target for target, cover in area.caught({}) if cover.degree != Cover.TOTAL]
        bare = replace(bare, cells=area.cells)
    elif bare.cells:
        inside = [c for c in fight.present if c.body and not bare.cells.isdisjoint(c.body.cells)]
    else:
        is_aura = ability.kind == sheet.TRIGGERS
        inside = [c for c in fight.present if is_aura or c.id in own.sustains.inside]
    return replace(bare, caught=_filtered(game, fight, bare, _uncovered(inside)))


def hazard_aim(game: Game, fight: Fight, action: Hazard) -> Aim:
    rules = game.schema.hazard.read(action.rules)
    effect = Profile("", sheet.NAME.of(rules), sheet.HAZARD, rules, rules, action.label)
    if not action.targets:
        raise Refused(msg("{spell} has no target.", spell=effect.title), forceable=False)
    caught = _uncovered(present(fight, id) for id in dict.fromkeys(action.targets))
    return Aim(Combatant("", "", {}), effect, caught)


def following(
    game: Game, fight: Fight, first: Aim, effect: Profile, result: Occasion
) -> Aim | None:
    """An effect that follows from one target's `result`. None where its "when" does not hold."""
    user = fight.combatants.get(first.caster.id, first.caster)
    is_own = fields.AFFECTS.of(effect.values) == fields.SELF
    target = user if is_own else fight.combatants[result.target]
    if user.gone or target.gone or not target.id or _passes_by(game, fight, first, target):
        return None
    if first.occasion:
        result = replace(result, spell_level=first.occasion.spell_level)
    aimed = Aim(user, effect, _uncovered([target]), level=first.level, occasion=result)
    aimed = replace(aimed, condition=first.condition)
    when = fields.WHEN.of(effect.values)
    return aimed if not when or situation(game, fight, aimed, target).holds(when) else None


def rule_for(
    game: Game, fight: Fight, aimed: Aim, target: Combatant, cover: CoverResult
) -> EffectRule:
    """The effect on one target."""
    return game.effect_rule(context_for(game, fight, aimed, target, cover))


def context_for(
    game: Game, fight: Fight, aimed: Aim, target: Combatant, cover: CoverResult
) -> AbilityContext:
    seen = situation(game, fight, aimed, target)
    caster, effect = seen.holder, aimed.effect
    distance, _ = fight.separation(caster, target)
    if target.is_situational or caster.is_situational:
        pair = Situation(game, fight, caster, caster, target, effect, distance, level=aimed.level)
        caster, target = situated(pair), situated(replace(pair, holder=target))
    return AbilityContext(
        fight=fight,
        attacker=caster,
        target=target,
        ability=effect,
        cover_result=cover,
        distance=distance,
        formulas=seen,
        level=aimed.level,
        condition=aimed.condition,
    )
