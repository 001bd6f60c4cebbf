"""What a combatant can still do before its next turn starts. It is counted, and refuses nothing."""

from msgspec import Struct

from broquel.core import ability_fields, modifiers, sheet
from broquel.core.ability_fields import FREE, BudgetPart
from broquel.core.explained import Term
from broquel.core.fight import pools
from broquel.core.fight.actions import SetUsed
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import AbilityRule, AttackContext, Game, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg


class Share(Struct, frozen=True):
    part: BudgetPart
    left: int
    full: int


def _share(fighter: Combatant, part: BudgetPart) -> Share:
    full = fighter.derived.get(key := ("budget", part.key, part.amount))
    if full is None:
        whole = fighter.modified(Term(part.label, part.amount), part.target.key)
        full = fighter.derived[key] = max(0, whole.value)
    left = max(0, full - fighter.used.get(part.key, 0))
    if fighter.used.get(part.rival) and fighter.modifying(modifiers.ONE_ACTION.key):
        left = 0
    return Share(part, left, full)


def restore_reactions(resolution: Resolution) -> None:
    """At the start of any turn, restore the reaction of those who can react on every turn."""
    key = ability_fields.REACTION.key
    for fighter in resolution.fight.combatants.values():
        if key in fighter.used and fighter.modifying(modifiers.REACTS_EACH_TURN.key):
            used = {part: n for part, n in fighter.used.items() if part != key}
            resolution.emit(Event("resource", change=Update(fighter.id, used=used)))


def shares(game: Game, fighter: Combatant) -> list[Share]:
    """The parts of the game's budget that it has any of."""
    found = (_share(fighter, part) for part in game.schema.budget)
    return [share for share in found if share.full]


def left(game: Game, fighter: Combatant, key: str) -> int:
    for part in game.schema.budget:
        if part.key == key:
            return _share(fighter, part).left
    return 0


def taken_by(ability: Profile) -> str:
    """The key of the part that one use takes, or `FREE`."""
    if ability.kind == sheet.TRIGGERS:
        return ability_fields.TRIGGER_TAKES.of(ability.values)
    return FREE if ability.kind == sheet.ON_HIT else ability_fields.TAKES.of(ability.values)


def needs_own_turn(game: Game, ability: Profile) -> bool:
    key = taken_by(ability)
    return not any(part.key == key and part.is_out_of_turn for part in game.schema.budget)


def is_bound_to_turn(resolution: Resolution, id: str, ability: Profile) -> bool:
    """Whether it needs its user's turn: not if the step has spent, say, a legendary action."""
    between = (part.key for part in resolution.game.schema.budget if part.is_out_of_turn)
    if resolution.budget_spent and any((id, key) in resolution.budget_spent for key in between):
        return False
    return needs_own_turn(resolution.game, ability)


def next_use(fighter: Combatant, ability: Profile, asked: int | None = None) -> tuple[str, int]:
    """The part that its next use takes, and how many of it."""
    if not pools.goes_on(fighter, ability, asked):
        return taken_by(ability), ability_fields.TAKES_COUNT.of(ability.values)
    has_rays = fighter.used.get(f"rays {ability.id}")
    return FREE if has_rays else ability_fields.AGAIN.of(ability.values), 1


def warning(game: Game, fighter: Combatant, ability: Profile) -> Message | None:
    """A warning if the ability exceeds the turn's budget, or its limit on spells."""
    return _shortage(game, fighter, *next_use(fighter, ability)) or spell_warning(
        game, fighter, ability
    )


def _shortage(game: Game, fighter: Combatant, key: str, count: int) -> Message | None:
    for part in game.schema.budget:
        if part.key == key and (has := _share(fighter, part).left) < count:
            if has:
                return msg(
                    "{what}: {who} has only {n} left.", what=part.label, who=fighter.who, n=has
                )
            return msg("{what}: {who} has none left.", what=part.label, who=fighter.who)
    return None


_LIMITING, _LEVELLED = "limiting spell", "levelled spell"
"""In `Combatant.used`: it has cast one with a part that `limits_spells`, or one with its action."""


def _kind_of_casting(game: Game, fighter: Combatant, ability: Profile, asked: int | None) -> str:
    level, key = ability_fields.LEVEL.of(ability.values), taken_by(ability)
    if level is None or pools.goes_on(fighter, ability, asked):
        return ""
    if any(part.key == key and part.limits_spells for part in game.schema.budget):
        return _LIMITING
    return _LEVELLED if level and key == ability_fields.ACTION.key else ""


def spell_warning(
    game: Game, fighter: Combatant, ability: Profile, asked: int | None = None
) -> Message | None:
    """Says so, where a spell that it has cast in this turn rules this one out."""
    if _LIMITING not in fighter.used and _LEVELLED not in fighter.used:
        return None
    kind = _kind_of_casting(game, fighter, ability, asked)
    if kind == _LIMITING or (kind and _LIMITING in fighter.used):
        return msg("With a bonus-action spell, {who} can cast only a cantrip.", who=fighter.who)
    return None


def _has_limiting_spell(game: Game, fighter: Combatant) -> bool:
    if _LIMITING not in fighter.memo:
        keys = {part.key for part in game.schema.budget if part.limits_spells}
        spells = (p for p in fighter.profiles if ability_fields.LEVEL.key in p.values)
        fighter.memo[_LIMITING] = any(taken_by(spell) in keys for spell in spells)
    return bool(fighter.memo[_LIMITING])


def _note_casting(resolution: Resolution, id: str, ability: Profile, asked: int | None) -> None:
    game, fighter = resolution.game, resolution[id]
    if _has_limiting_spell(game, fighter) and (
        kind := _kind_of_casting(game, fighter, ability, asked)
    ):
        if text := spell_warning(game, fighter, ability, asked):
            resolution.emit(Event("warning", text, private=True))
        _record(resolution, id, {kind: 1})


def spend(resolution: Resolution, id: str, trigger: Profile) -> None:
    _spend(resolution, id, *next_use(resolution[id], trigger))


def spend_for(
    resolution: Resolution, fighter: Combatant, ability: Profile, level: int | None
) -> None:
    """All that one combatant does in one step, such as a multiattack, is one use of a part."""
    key, count = next_use(fighter, ability, level)
    if (fighter.id, key) not in resolution.budget_spent:
        resolution.budget_spent.add((fighter.id, key))
        if ability_fields.LEVEL.key in ability.values:
            _note_casting(resolution, fighter.id, ability, level)
        is_limited = key != ability_fields.ACTION.key and not needs_own_turn(
            resolution.game, ability
        )
        if is_limited and (text := _shortage(resolution.game, fighter, key, count)):
            resolution.emit(Event("warning", text, private=True))
        _spend(resolution, fighter.id, key, count)


def _spend(resolution: Resolution, id: str, key: str, count: int) -> None:
    if key != FREE:
        _record(resolution, id, {key: resolution[id].used.get(key, 0) + count})


def _record(resolution: Resolution, id: str, values: dict[str, int]) -> None:
    used = {key: n for key, n in {**resolution[id].used, **values}.items() if n}
    resolution.emit(Event("resource", change=Update(id, used=used)))


def count_ray(resolution: Resolution, context: AttackContext) -> None:
    """An attack with several rays is paid for once, and the rest follow until its next turn."""
    weapon = context.weapon
    if ability_fields.TARGET_COUNT.of(weapon.values) is None:
        return
    id, key = context.attacker.id, f"rays {weapon.id}"
    is_same_use = context.level == context.attacker.used.get(f"level {weapon.id}", 0)
    left = context.attacker.used.get(key, 0) if is_same_use else 0
    left = left or context.formulas.amount(ability_fields.TARGET_COUNT, weapon.values)
    _record(resolution, id, {key: left - 1, f"level {weapon.id}": context.level})


def use_for_this_turn(resolution: Resolution, id: str, key: str) -> None:
    _record(resolution, id, {key: resolution.fight.turn_number})


def use_modifiers(resolution: Resolution, rule: AbilityRule) -> None:
    """After a hit: spend those of the attacker's that count once a turn."""
    for modifier in rule.attacker_modifiers:
        if modifier.once and not modifier.when:
            use_for_this_turn(resolution, rule.context.attacker.id, modifier.once_key)


def set_used(resolution: Resolution, action: SetUsed) -> None:
    fighter = resolution[action.who]
    (part,) = (part for part in resolution.game.schema.budget if part.key == action.part)
    used = {key: n for key, n in {**fighter.used, part.key: action.used}.items() if n > 0}
    share = _share(fighter.updated({"used": used}), part)
    text = msg(
        "{pool}: {who} has {left} of {full} left.",
        who=fighter.who,
        left=share.left,
        full=share.full,
        pool=part.label,
    )
    change = Update(fighter.id, used=used)
    resolution.emit(Event("resource", text, change, private=not fighter.is_player))
