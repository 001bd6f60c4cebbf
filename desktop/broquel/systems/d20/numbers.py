"""The computed numbers of a d20 sheet. Their formulas are in the game's file."""

from collections.abc import Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.board.cover import Cover
from broquel.core.dice import plain
from broquel.core.explained import Source, Term, best, plus, replaced, set_aside, total
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import Words, msg
from broquel.core.modifiers import modified
from broquel.systems import shared
from broquel.systems.d20 import sheet as s
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.names import ATTACK, DEFENCE, HP, ProvidedName, Stage
from broquel.systems.game_file.scope import Scope

D20 = plain(1, 20)
MODIFIER, DAMAGE_BONUS = "modifier", "damage_bonus"
_AVERAGE_SCORE = 10


def lowest_score(bonus: int) -> int:
    """The lowest score whose modifier is `bonus`, in a stat block."""
    return max(1, 2 * bonus + _AVERAGE_SCORE)


def proficiency_at(rank: float) -> int:
    """What a challenge rating or a level implies."""
    return 2 + max(0, int(rank) - 1) // 4


def cover_bonus(rulings: Record, degree: Cover) -> tuple[int, Source]:
    """An attack that the GM forces through total cover meets the next best."""
    if degree == Cover.HALF:
        return 2, Source.TEXT
    bonus = s.THREE_QUARTERS_COVER.of(rulings)
    is_text = bonus == s.THREE_QUARTERS_COVER.default and degree == Cover.THREE_QUARTERS
    return bonus, Source.TEXT if is_text else Source.RULING


def advantage(ups: Sequence[Words], downs: Sequence[Words]) -> tuple[int, list[Term]]:
    """Advantage and disadvantage cancel, however many there are. The terms give their reasons."""
    result = bool(ups) - bool(downs)
    ahead, behind = msg("gives advantage"), msg("gives disadvantage")
    if not result:
        ahead = behind = msg("advantage and disadvantage cancel")
    reasons = [(label, ahead) for label in ups] + [(label, behind) for label in downs]
    return result, [set_aside(Term(label, 0, Source.GAME), why) for label, why in reasons]


def _modifier(scope: Scope, ability: str) -> Term:
    return replace(scope, subject=ability).number(MODIFIER)


def _armoured(scope: Scope, armour: Profile) -> Term:
    dex, cap = _modifier(scope, s.DEX), s.MAX_DEX.of(armour.values)
    if cap == 0:
        dex = set_aside(dex, msg("{armour} takes nothing from DEX", armour=armour.name))
    elif cap is not None and dex.value > cap:
        why = msg("{armour} allows at most {n}", armour=armour.name, n=cap)
        dex = replaced(dex, Term(msg("most from DEX"), cap), why)
    return total(armour.name, Term(armour.name, s.BASE.of(armour.values)), dex)


def _armour(scope: Scope, _: str) -> Term:
    suits = best([_armoured(scope, armour) for armour in scope.holder.held(sheet.ARMOUR)])
    return total("", *(suits[0].parts if len(suits) == 1 else suits))


def _weapon_modifier(scope: Scope, _: str) -> Term:
    values = scope.weapon.values if scope.weapon else {}
    usual = s.STR if sheet.KIND.of(values) == sheet.MELEE else s.DEX
    return _modifier(scope, s.ABILITY.of(values) or usual)


def _spell_modifier(scope: Scope, _: str) -> Term:
    chosen = s.SPELL_ABILITY.of(scope.holder.sheet)
    options = (_modifier(scope, key) for key in ((chosen,) if chosen else (s.INT, s.WIS, s.CHA)))
    return max(options, key=lambda term: term.value)


def _proficiency(scope: Scope, _: str) -> Term:
    return Term(msg("proficiency"), s.PROFICIENCY.of(scope.holder.sheet))


PROVIDED = {
    "armour": ProvidedName(_armour, uses=(MODIFIER,)),
    "weapon_modifier": ProvidedName(_weapon_modifier, Stage.WEAPON, (MODIFIER,)),
    "spell_modifier": ProvidedName(_spell_modifier, uses=(MODIFIER,)),
    s.PROFICIENCY.key: ProvidedName(_proficiency),
}
"""The names that the file's formulas can use, besides those of any game."""


class D20Numbers:
    def __init__(self, game: DefinedGame) -> None:
        self._scope = game.scope
        self.abilities = game.definition.fields.attributes.options

    def modifier(self, fighter: Combatant, ability: str) -> Term:
        return self._scope(fighter, None, ability).number(MODIFIER)

    def hit_points(self, fighter: Combatant) -> Term:
        return self._scope(fighter).number(HP)

    def armour_class(self, fighter: Combatant) -> Term:
        """A typed AC is final: no shield, held or lost, changes it."""
        if (typed := s.AC.of(fighter.sheet)) is None:
            return self._scope(fighter).number(DEFENCE)
        shields, why = fighter.held(sheet.SHIELDS), msg("a typed AC is final")
        ignored = (set_aside(Term(each.name, s.BONUS.of(each.values)), why) for each in shields)
        parts = Term(msg("typed"), typed), *ignored
        worn = {sheet.ID.of(piece.item) for piece in shields + fighter.held(sheet.ARMOUR)}
        modifiers = fighter.modifying(s.ARMOUR_CLASS.key, unmet=True)
        term = total(s.ARMOUR_CLASS.label, *parts, source=Source.GAME, owner=fighter.id)
        return modified(term, [modifier for modifier in modifiers if modifier.item not in worn])

    def spell_modifier(self, fighter: Combatant) -> Term:
        return _spell_modifier(self._scope(fighter), "")

    def spell_attack(self, fighter: Combatant) -> Term:
        return self._scope(fighter).number(s.SPELL_ATTACK.key)

    def spell_dc(self, fighter: Combatant) -> Term:
        return self._scope(fighter).number(s.SPELL_DC.key)

    def attack_bonus(self, fighter: Combatant, weapon: Profile) -> Term:
        if (typed := s.TO_HIT.of(weapon.values)) is not None:
            part = Term(msg("to hit"), typed)
        elif LEVEL.of(weapon.values) is not None and not s.ABILITY.of(weapon.values):
            part = self.spell_attack(fighter)
        else:
            return self._scope(fighter, weapon).number(ATTACK)
        term = total(weapon.name, part, source=Source.GAME, owner=fighter.id)
        return shared.modified_attack(fighter, weapon, term)

    def damage_bonuses(self, fighter: Combatant, weapon: Profile) -> tuple[Term, ...]:
        """The damage of a spell, or of an attack with a typed `to_hit`, is complete as typed."""
        bonus = total(msg("bonus"), owner=fighter.id)
        if s.TO_HIT.of(weapon.values) is None and LEVEL.of(weapon.values) is None:
            own = self._scope(fighter, weapon).number(DAMAGE_BONUS)
            bonus = plus(replace(bonus, source=own.source), *own.parts or (own,))
        bonus = fighter.modified(bonus, shared.DAMAGE.key, using=weapon)
        return (bonus,) if bonus.parts else ()

    def save(self, fighter: Combatant, ability: str) -> Term:
        if ability != s.PLAIN.key:
            return self._scope(fighter, None, ability).number(s.ALL_SAVES.key)
        plain_save = total(s.SAVE.label, source=Source.GAME, owner=fighter.id)
        return fighter.modified(plain_save, s.ALL_SAVES.key)

    def skill(self, fighter: Combatant, names: tuple[str, ...], ability: str) -> Term:
        """The sheet's bonus for a skill, or else the ability's modifier."""
        found = s.SKILLS.find(fighter.sheet, *names)
        bonus = Term(*found) if found else self.modifier(fighter, ability)
        return total("", bonus, owner=fighter.id)
