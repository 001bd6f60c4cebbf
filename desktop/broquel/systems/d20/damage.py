"""Damage by type, and what resistance does to it."""

from collections.abc import Callable, Collection, Sequence

from broquel.core import sheet
from broquel.core.dice import Dice
from broquel.core.explained import Source, Term, at_least, half, multiplied, plus, set_aside, total
from broquel.core.fields import Record, Records
from broquel.core.fight.state import Combatant
from broquel.core.messages import Words, msg
from broquel.core.names import fold
from broquel.systems.d20 import sheet as s


def by_type(use: Record) -> dict[str, Dice]:
    """A weapon's or an effect's dice for each type, the main one first."""
    found: dict[str, Dice] = {}
    for part in (use, *s.EXTRA.of(use)):
        if sheet.DAMAGE.of(part):
            type = next((t for t in found if fold(t) == fold(s.TYPE.of(part))), s.TYPE.of(part))
            found[type] = found.get(type, Dice()) + sheet.DAMAGE.dice(part)
    return found


def roll_key(position: int) -> str:
    return f"damage.{position + 1}" if position else "damage"


def label(type: str) -> Words:
    return msg("Damage, {type}", type=s.TYPE.label_of(type)) if type else sheet.DAMAGE.label


def resisting(target: Combatant, type: str, properties: Collection[str]) -> Callable[[Term], Term]:
    """What the target's immunity, resistance and vulnerability do to damage of one type."""
    passed: list[Term] = []

    def applies(field: Records) -> bool:
        entries = [e for e in field.of(target.sheet) if fold(s.TYPE.of(e)) == fold(type)]
        excepted = [[p for p in s.EXCEPT.of(entry) if p in properties] for entry in entries]
        if entries and all(excepted):
            why = msg("not against what is {property}", property=s.EXCEPT.label_of(excepted[0][0]))
            name = msg("{kind} {type}", kind=field.label, type=s.TYPE.label_of(type))
            passed.append(set_aside(Term(name, 0, Source.GAME, target.id), why))
        return not all(excepted)

    immune, resistant, vulnerable = map(applies, (s.IMMUNE, s.RESISTANT, s.VULNERABLE))

    def resisted(damage: Term) -> Term:
        term = first = at_least(0, plus(damage, *passed), Source.GAME)
        if immune:
            term = multiplied(msg("immunity"), 0, term)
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


def summed(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else total(sheet.DAMAGE.label, *parts, source=Source.GAME)


def types_dealt(use: Record, harms: Sequence[Term]) -> tuple[str, ...]:
    """The types that did any damage, given each one's in the order of `by_type`."""
    types = by_type(use) if len(harms) > 1 or s.EXTRA.of(use) else [s.TYPE.of(use)]
    return tuple(type for type, harm in zip(types, harms, strict=False) if harm.value > 0)
