"""An attack's target, and what every game forbids about it."""

from collections.abc import Iterator

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.errors import Refused
from broquel.core.fight import conditions, gear, pools
from broquel.core.fight.actions import Attack
from broquel.core.fight.pair_cover import CoverResult, cover_result
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Fight, separation
from broquel.core.fight.step_builder import present
from broquel.core.game import AttackContext, AttackRule, Game
from broquel.core.items import Profile
from broquel.core.messages import Message, msg


def profile_of(fighter: Combatant, id: str, *kinds: str) -> Profile:
    profile = fighter.profile(id)
    if profile is None or profile.kind not in kinds:
        raise Refused(msg("{who} has no such weapon or spell.", who=fighter.who), forceable=False)
    return profile


def rule_for(
    game: Game, fight: Fight, action: Attack, surroundings: Fight | None = None
) -> AttackRule:
    """Formulas see the others in `surroundings`, where `fight` holds only the two."""
    attacker, target = present(fight, action.who), present(fight, action.target)
    weapon = profile_of(attacker, action.using, sheet.WEAPONS)
    cover = CoverResult()
    if game.has_cover:
        cover = cover_result(fight, attacker, target, weapon, action.cover)
    distance, cut_off = separation(fight, attacker, target)
    if action.distance is not None:
        distance, cut_off = action.distance, False
    if attacker.whens or target.whens:
        seen = Situation(game, surroundings or fight, attacker, attacker, target, weapon, distance)
        attacker, target = situated(seen), situated(replace(seen, holder=target))
    return game.attack_rule(
        AttackContext(
            fight=fight,
            attacker=attacker,
            target=target,
            ability=weapon,
            cover_result=cover,
            distance=distance,
            action=action,
            cut_off=cut_off,
        )
    )


def why_cannot_act(fighter: Combatant, profile: Profile) -> Iterator[Message]:
    """Why it cannot use a weapon or an effect on anyone."""
    yield from conditions.incapacities(fighter)
    yield from gear.missing_items(fighter, profile.item)
    yield from pools.shortfalls(fighter, profile)


def out_of_range(profile: Profile, target: Combatant, distance: int, limit: int) -> Message:
    return msg(
        "{target} is {distance} away, and {weapon} reaches {limit}.",
        target=target.who,
        distance=distance,
        weapon=profile.name,
        limit=limit,
    )


def in_total_cover(target: Combatant) -> Message:
    return msg("{target} has total cover, and cannot be targeted.", target=target.who)


def objections(game: Game, attack_rule: AttackRule) -> Iterator[Message]:
    context = attack_rule.context
    yield from why_cannot_act(context.attacker, context.weapon)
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
