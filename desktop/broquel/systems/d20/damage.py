"""Damage by type, and what resistance does to it."""

from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import WHEN
from broquel.core.dice import Dice, ExplainedDice, within_limits
from broquel.core.dice.expression import Faces
from broquel.core.explained import Source, Term, at_least, half, multiplied, plus, set_aside, total
from broquel.core.fields import Record, Records
from broquel.core.fight.state import Combatant
from broquel.core.game import AbilityContext
from broquel.core.messages import Words, msg
from broquel.core.modifiers import CANNOT_ACT, SPEED, Modifier, Target, with_added_dice
from broquel.core.names import fold
from broquel.systems.d20 import sheet as s
from broquel.systems.shared import ATTACK

_ABSORBED = msg("absorbed")
_NOT_OF_HARM = frozenset(
    target.key
    for target in (
        *(s.ADVANTAGE, s.ATTACKED_WITH_ADVANTAGE, s.SAVE_ADVANTAGE, s.CHECK_ADVANTAGE),
        *(s.DISADVANTAGE, s.ATTACKED_WITH_DISADVANTAGE, s.SAVE_DISADVANTAGE, s.CHECK_DISADVANTAGE),
        *(s.ALL_SAVES, s.FAILS_SAVE, s.CHECKS, s.HIT_CRITICALLY, ATTACK, SPEED, CANNOT_ACT),
    )
)


def bearing_on_harm(context: AbilityContext) -> str:
    """The modifiers of the two, less those that are known to change no damage."""
    both = (context.attacker.modifiers, context.target.modifiers)
    return repr([[m for m in own if m.to.partition(".")[0] not in _NOT_OF_HARM] for own in both])


def texts_by_type(use: Record) -> dict[str, list[str]]:
    """A weapon's or an effect's dice for each type, as typed, the main type first."""
    found: dict[str, list[str]] = {}
    for part in (use, *s.EXTRA.of(use)):
        if text := sheet.DAMAGE.of(part):
            found.setdefault(_known_as(s.TYPE.of(part), found), []).append(text)
    return found


def _known_as(type: str, known: Iterable[str]) -> str:
    return next((each for each in known if fold(each) == fold(type)), type)


def by_type(context: AbilityContext, added: Sequence[Modifier] = ()) -> dict[str, ExplainedDice]:
    """Its dice for each type in this use, with those of the `added` modifiers."""
    values, found = context.ability.values, {}
    cases = s.INSTEAD.of(values)
    values = next((case for case in cases if context.formulas.holds(WHEN.of(case))), values)
    for type, texts in texts_by_type(values).items():
        parts = [context.formulas.dice(text) for text in texts]
        dice = within_limits(sum((part.dice for part in parts[1:]), parts[0].dice))
        found[type] = ExplainedDice(dice, tuple(term for part in parts for term in part.terms))
    if not found and context.ability.kind == sheet.WEAPONS:
        found[s.TYPE.of(values)] = ExplainedDice(Dice(), ())
    if context.ability.kind == sheet.WEAPONS and context.attacker.modifiers:
        found = {type: _rerolling(context, part) for type, part in found.items()}
    for modifier in added:
        if modifier.dice:
            type = (
                _known_as(s.TYPE.read(modifier.type), found) if modifier.type else next(iter(found))
            )
            part = found.get(type, ExplainedDice(Dice(), ()))
            found[type] = ExplainedDice(with_added_dice(part.dice, [modifier]), part.terms)
    return found


def _rerolling(context: AbilityContext, part: ExplainedDice) -> ExplainedDice:
    """A weapon's own dice, each rolled again once where it shows as little as a modifier says."""
    key, weapon = s.REROLLS_DAMAGE.key, context.ability
    most = context.attacker.modified(Term("", 0), key, using=weapon).value
    groups = tuple(
        replace(group, rerolled=Faces(1, most))
        if group.is_plain and 0 < most < group.sides
        else group
        for group in part.dice.groups
    )
    return ExplainedDice(replace(part.dice, groups=groups), part.terms)


def roll_key(position: int) -> str:
    return f"damage.{position + 1}" if position else "damage"


def label(type: str) -> Words:
    return msg("Damage, {type}", type=s.TYPE.label_of(type)) if type else sheet.DAMAGE.label


def resisting(target: Combatant, type: str, properties: Collection[str]) -> Callable[[Term], Term]:
    """What the target's immunity, resistance and vulnerability do to damage of one type."""
    passed: list[Term] = []

    def applies(field: Records, flag: Target) -> bool:
        if target.modifying(flag.key, f"{flag.key}.{type}"):
            return True
        entries = [e for e in field.of(target.sheet) if fold(s.TYPE.of(e)) == fold(type)]
        excepted = [[p for p in s.EXCEPT.of(entry) if p in properties] for entry in entries]
        if entries and all(excepted):
            why = msg("not against what is {property}", property=s.EXCEPT.label_of(excepted[0][0]))
            name = msg("{kind} {type}", kind=field.label, type=s.TYPE.label_of(type))
            passed.append(set_aside(Term(name, 0, Source.GAME, target.id), why))
        return not all(excepted)

    immune, resistant, vulnerable = map(
        applies, (s.IMMUNE, s.RESISTANT, s.VULNERABLE), (s.IS_IMMUNE, s.RESISTS, s.IS_VULNERABLE)
    )
    absorbs = bool(target.modifying(s.ABSORBS.key, f"{s.ABSORBS.key}.{type}"))
    immune = immune or absorbs
    halving = target.modifying(s.HALVES_TAKEN.key)

    def resisted(damage: Term) -> Term:
        term = first = at_least(0, plus(damage, *passed), Source.GAME)
        if halving:
            term = half(halving[0].label, term)
        if immune:
            term = multiplied(_ABSORBED if absorbs else msg("immunity"), 0, term)
        if resistant and not immune:
            term = half(msg("resistance"), term)
        if vulnerable and not immune:
            term = multiplied(msg("vulnerability"), 2, term)
        return (
            term
            if term is first
            else total(damage.label, term, source=Source.GAME, owner=target.id)
        )

    return resisted


def absorbed(damage: Term) -> int:
    """How much of it `resisting` has set aside to heal the target."""
    if damage.label is _ABSORBED:
        return sum(part.value for part in damage.parts)
    return sum(map(absorbed, damage.parts))


def summed(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else total(sheet.DAMAGE.label, *parts, source=Source.GAME)


def taken_more(target: Combatant) -> tuple[Term, ...]:
    """What its modifiers add to the first type of the damage that it takes."""
    found = target.modifying(s.DAMAGE_TAKEN.key)
    return tuple(Term(m.label, m.add, m.source, target.id) for m in found if m.add)


def types_dealt(types: Iterable[str], harms: Sequence[Term]) -> tuple[str, ...]:
    """The types that did any damage, given each one's in the same order."""
    return tuple(type for type, harm in zip(types, harms, strict=False) if harm.value > 0)
