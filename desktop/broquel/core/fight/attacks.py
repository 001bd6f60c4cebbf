"""An attack's target, and what every game forbids about it."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import modifiers, moments, sheet
from broquel.core.board.cover import Cover
from broquel.core.errors import Refused
from broquel.core.fields import Record
from broquel.core.fight import conditions, gear, pools
from broquel.core.fight.actions import Attack
from broquel.core.fight.events import Event, FollowUp
from broquel.core.fight.pair_cover import CoverResult, cover_result
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Fight
from broquel.core.fight.step_builder import Occasion, present
from broquel.core.game import AttackContext, AttackRule, Game, Outcome, Resolution
from broquel.core.items import Profile
from broquel.core.lengths import length, short_length
from broquel.core.messages import Message, Words, msg


def profile_of(game: Game, fight: Fight, fighter: Combatant, id: str, *kinds: str) -> Profile:
    """One of its own, or one that the game gives to everyone."""
    profile = fighter.profile(id)
    if profile is None and id in game.common:
        profile = game.common[id].profile(fight.rulings)
    if profile is None or profile.kind not in kinds:
        raise Refused(msg("{who} has no such weapon or spell.", who=fighter.who), forceable=False)
    return profile


def rule_for(
    game: Game,
    fight: Fight,
    action: Attack,
    surroundings: Fight | None = None,
    make: Callable[[AttackContext], AttackRule] | None = None,
) -> AttackRule:
    """Formulas see the others in `surroundings`, where `fight` holds only the two."""
    attacker, target = present(fight, action.who), present(fight, action.target)
    weapon = profile_of(game, fight, attacker, action.using, sheet.WEAPONS)
    cover = CoverResult()
    if game.has_cover:
        cover = cover_result(fight, attacker, target, weapon, action.cover)
    distance, cut_off = fight.separation(attacker, target)
    if action.distance is not None:
        distance, cut_off = action.distance, False
    level = pools.level_of(attacker, weapon, action.level)
    seen = Situation(
        game, surroundings or fight, attacker, attacker, target, weapon, distance, level=level
    )

    def rule(seen: Situation) -> AttackRule:
        context = AttackContext(
            fight=fight,
            attacker=situated(seen),
            target=situated(replace(seen, holder=target)) if target.is_situational else target,
            ability=weapon,
            cover_result=cover,
            distance=distance,
            formulas=seen,
            level=level,
            action=action,
            cut_off=cut_off,
        )
        return (make or game.attack_rule)(context)

    first = rule(seen)
    # A "when" that asks about advantage is judged again, once that is known.
    if first.advantage and any("advantage" in when.lower() for when in attacker.formulas):
        return rule(replace(seen, advantage=first.advantage))
    return first


def rule_in(resolution: Resolution, action: Attack) -> AttackRule:
    return rule_for(resolution.game, resolution.fight, action, None, resolution.attack_rule)


def announcement(context: AttackContext, weapon: Words) -> Event:
    who, target = context.attacker.who, context.target.who
    text = msg("{who} attacks {target} with {weapon}.", who=who, target=target, weapon=weapon)
    return Event("attack", text)


def verdict(context: AttackContext, outcome: Outcome) -> Event:
    if not outcome.degree:
        return Event("miss", outcome.text, working=outcome.working)
    action, values, more = context.action, context.weapon.values, None
    if sheet.NOTES.of(values) or values.get(sheet.ON_HIT):
        more = FollowUp(action.who, action.target, action.using, not action.on_hit_waits)
    return Event("hit", outcome.text, working=outcome.working, follow_up=more)


def rays(game: Game, fighter: Combatant, weapon: Profile, level: int | None = None) -> int:
    """How many attacks one use of it makes."""
    if weapon.kind != sheet.WEAPONS or fields.TARGET_COUNT.of(weapon.values) is None:
        return 1
    seen = Situation(game, Fight(), fighter, level=pools.level_of(fighter, weapon, level))
    return seen.amount(fields.TARGET_COUNT, weapon.values)


def why_cannot_act(
    fighter: Combatant, profile: Profile, level: int | None = None
) -> Iterator[Message]:
    """Why it cannot use a weapon or an effect on anyone."""
    if not fields.WHEN_OUT.of(profile.values):
        yield from conditions.incapacities(fighter)
    if fields.LEVEL.of(profile.values) is not None and not pools.goes_on(fighter, profile, level):
        for modifier in fighter.modifying(modifiers.CANNOT_CAST.key):
            yield msg("{who} cannot cast spells: {why}.", who=fighter.who, why=modifier.label)
    yield from gear.missing_items(fighter, profile.item)
    yield from pools.shortfalls(fighter, profile, level)


def why_cannot_use(situation: Situation, profile: Profile, level: int | None) -> Iterator[Message]:
    """The same, and the ability's own "when"."""
    user, when = situation.holder, fields.WHEN.of(profile.values)
    yield from why_cannot_act(user, profile, level)
    if when and not situation.holds(when):
        common = situation.game.common.get(profile.id)
        if common and common.refusal:
            yield replace(common.refusal, args={"who": user.who})
        else:
            yield msg("{spell} can be used only if {formula}.", spell=profile.title, formula=when)


def casting_seen_by(
    fight: Fight, watcher: Combatant, caster: Combatant, spell: Profile
) -> Occasion | None:
    """None where total cover hides the caster."""
    if cover_result(fight, watcher, caster).degree == Cover.TOTAL:
        return None
    distance, _ = fight.separation(watcher, caster)
    return Occasion(moments.ENEMY_CASTS, watcher.id, caster.id, watcher.id, spell, distance)


def is_dead(target: Combatant) -> Message:
    return msg("{who} is dead, and cannot be healed.", who=target.who)


def out_of_range(
    rulings: Record, profile: Profile, target: Combatant, distance: int, limit: int
) -> Message:
    measured = length if target.body else short_length  # Zones have no cells.
    return msg(
        "{target} is {distance} away, and {weapon} reaches {limit}.",
        target=target.who,
        distance=measured(rulings, distance),
        weapon=profile.name,
        limit=measured(rulings, limit),
    )


def in_total_cover(target: Combatant) -> Message:
    return msg("{target} has total cover, and cannot be targeted.", target=target.who)


def objections(game: Game, attack_rule: AttackRule) -> Iterator[Message]:
    context = attack_rule.context
    assert isinstance(context.formulas, Situation)
    yield from why_cannot_use(context.formulas, context.weapon, context.action.level)
    if context.attacker.id == context.target.id:
        yield msg("{who} cannot attack itself.", who=context.attacker.who)
    yield from attack_rule.objections()
    if context.cover_result.degree == Cover.TOTAL:
        yield in_total_cover(context.target)
    chosen = next((a for a in game.all_answers[1:] if a.key == context.action.answer), None)
    if chosen and chosen not in game.answers(context.target, context.weapon):
        yield msg(
            "“{answer}” is not open to {target}.", answer=chosen.label, target=context.target.who
        )
