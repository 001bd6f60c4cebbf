"""The cover that counts for a pair: the board's, then specific text, then the GM's word."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import modifiers, sheet
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body
from broquel.core.board.sight import cover_between
from broquel.core.explained import Source, Term, set_aside
from broquel.core.fight.obstacle_cells import without_transparent
from broquel.core.fight.state import EVERYONE, Combatant, Fight
from broquel.core.items import Profile
from broquel.core.messages import Message, msg

_BY_ATTACKER = (modifiers.TARGET_COVER.key,)
_BY_TARGET = (modifiers.HAS_COVER.key, modifiers.OWN_COVER.key)


class CoverResult(Struct, frozen=True):
    degree: Cover = Cover.NONE
    passed_over: tuple[tuple[Cover, Message], ...] = ()
    """Degrees that do not count, each with the reason."""

    def changed(self, degree: Cover, why: Message) -> "CoverResult":
        if degree == self.degree:
            return self
        return CoverResult(degree, (*self.passed_over, (self.degree, why)))

    def terms(self, bonus: Callable[[Cover], tuple[int, Source]]) -> list[Term]:
        """As terms of a defence, given what the game adds for each degree. None is a 0."""
        terms = [set_aside(Term(c.label, *bonus(c)), why) for c, why in self.passed_over if c]
        if self.degree:
            terms.append(Term(self.degree.label, *bonus(self.degree)))
        return [term for term in terms if term.value]


def blockers(fight: Fight) -> list[Body]:
    """The creatures that can give cover."""
    return [c.body for c in fight.combatants.values() if c.standing and c.gives_cover and c.body]


def cover_result(
    fight: Fight,
    attacker: Combatant,
    target: Combatant,
    using: Profile | None = None,
    by_hand: Cover | None = None,
    measured: Cover | None = None,
) -> CoverResult:
    """The target's cover. `measured` is the grid's answer where the origin is not the attacker.

    On a grid, cover by hand overrules the measure and has the last word. With no grid it stands
    in for the measure, so specific text still applies to it.
    """
    if by_hand is None:
        by_hand = target.cover.get(attacker.id, target.cover.get(EVERYONE))
    if measured is None and fight.grid and attacker.body and target.body:
        same = attacker.id == target.id
        others = blockers(fight)
        measured = (
            Cover.NONE if same else cover_between(fight.grid, attacker.body, target.body, others)
        )
    if measured is None:
        return _specific_text(CoverResult(by_hand or Cover.NONE), attacker, target, using)
    found = _specific_text(CoverResult(measured), attacker, target, using)
    return found if by_hand is None else found.changed(by_hand, msg("the GM set the cover"))


def covered_from(fight: Fight, fighter: Combatant) -> list[Combatant]:
    """The standing enemies from whom it has any cover that cannot be seen through."""
    if fight.obstacles and fight.grid:
        fight = replace(fight, board=without_transparent(fight, fight.grid))
    return [enemy for enemy in fight.enemies(fighter) if cover_result(fight, enemy, fighter).degree]


def _specific_text(
    found: CoverResult, attacker: Combatant, target: Combatant, using: Profile | None
) -> CoverResult:
    if not (found.degree or attacker.modifying(*_BY_ATTACKER) or target.modifying(*_BY_TARGET)):
        return found
    for modifier in target.modifying(modifiers.HAS_COVER.key):
        why = msg("only the best counts, and {what} gives more", what=modifier.label)
        found = found.changed(max(found.degree, modifier.degree), why)
    shifts = target.modifying(modifiers.OWN_COVER.key)
    for modifier in shifts + attacker.modifying(modifiers.TARGET_COVER.key, using=using):
        degree = found.degree + modifier.add if modifier.set is None else modifier.set
        shifted = Cover(max(Cover.NONE, min(Cover.TOTAL, degree)))
        found = found.changed(shifted, msg("changed by {what}", what=modifier.label))
    ignoring = attacker.modifying(modifiers.IGNORES_COVER.key, using=using)
    limits = [(modifier.degree, modifier.label) for modifier in ignoring]
    if using:
        limits.append((Cover.named(sheet.IGNORES_COVER.of(using.values)), using.name))
    for limit, label in limits:
        if found.degree and found.degree <= limit:
            found = found.changed(Cover.NONE, msg("ignored by {what}", what=label))
    return found
