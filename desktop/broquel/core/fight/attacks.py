"""An attack: what every game forbids, and the order of its stages."""

from collections.abc import Iterator

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.errors import Refused
from broquel.core.fight import conditions, gear, pools
from broquel.core.fight.actions import Attack
from broquel.core.fight.events import Event, FollowUp
from broquel.core.fight.pair_cover import CoverResult, cover_result
from broquel.core.fight.resolution import Resolution, present
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Fight, separation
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
    has_cover = game.space == "grid"
    cover = (
        cover_result(fight, attacker, target, weapon, action.cover) if has_cover else CoverResult()
    )
    distance, cut_off = separation(fight, attacker, target)
    if action.distance is not None:
        distance, cut_off = action.distance, False
    if attacker.whens or target.whens:
        seen = Situation(game, surroundings or fight, attacker, attacker, target, weapon, distance)
        attacker, target = situated(seen), situated(replace(seen, holder=target))
    return game.attack_rule(
        AttackContext(fight, attacker, target, weapon, action, cover, distance, cut_off)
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
    e = attack_rule.context
    yield from why_cannot_act(e.attacker, e.weapon)
    if e.attacker.id == e.target.id:
        yield msg("{who} cannot attack itself.", who=e.attacker.who)
    yield from attack_rule.objections()
    if e.cover_result.degree == Cover.TOTAL:
        yield in_total_cover(e.target)
    chosen = next((a for a in game.all_answers[1:] if a.key == e.action.answer), None)
    if chosen and chosen not in game.answers(e.target, e.weapon):
        yield msg("“{answer}” is not open to {target}.", answer=chosen.label, target=e.target.who)


def attack(resolution: Resolution, action: Attack) -> None:
    if _cut_short(resolution, action):
        return
    attack_rule = rule_for(resolution.game, resolution.fight, action)
    e = attack_rule.context
    resolution.forbid(*objections(resolution.game, attack_rule))
    resolution.note_turn(e.attacker)
    text = msg(
        "{who} attacks {target} with {weapon}.",
        who=e.attacker.who,
        target=e.target.who,
        weapon=e.weapon.name,
    )
    resolution.emit(Event("attack", text))
    pools.pay(resolution, action.who, e.weapon)
    hit_result = attack_rule.land(resolution)
    has_more = sheet.NOTES.of(e.weapon.values) or e.weapon.values.get(sheet.ON_HIT)
    resolution.emit(
        Event(
            "hit" if hit_result.degree else "miss",
            hit_result.text,
            working=hit_result.working,
            follow_up=FollowUp(action.who, action.target, action.using)
            if hit_result.degree and has_more
            else None,
        )
    )
    harms = (
        [stage(resolution) for stage in attack_rule.harms(hit_result.degree)]
        if hit_result.degree
        else []
    )
    attack_rule.settle(resolution, hit_result.degree, harms)


def _cut_short(resolution: Resolution, action: Attack) -> bool:
    """In a step of several attacks, none is wasted on or by someone whom it has already downed."""
    for id in (action.who, action.target):
        before, now = resolution.before.combatants.get(id), resolution.fight.combatants[id]
        if before and before.standing and not now.standing:
            resolution.emit(
                Event(
                    "no_effect", msg("An attack is not made: {who} is down or gone.", who=now.who)
                )
            )
            return True
    return False
