"""The values of a formula's names at one moment of a fight, and modifiers that have a "when"."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import modifiers, not_played, sheet
from broquel.core.ability_fields import ENDS_ITSELF, LEVEL, THEN
from broquel.core.board import reach
from broquel.core.dice import Dice, ExplainedDice
from broquel.core.explained import Term, briefly, total
from broquel.core.fields import MAX_NUMBER, Field, Record
from broquel.core.fight import conditions, sustained
from broquel.core.fight.pair_cover import cover_result, covered_from
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.fight.step_builder import Occasion
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import compiled, compiled_dice
from broquel.core.formulas.vocabulary import ATTACKER, GIVER, TARGET
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.modifiers import Modifier
from broquel.core.names import fold
from broquel.core.notation.syntax import Name


class Situation(Struct, frozen=True):
    """A name whose subject is missing, such as the attacker of a fall, reads 0."""

    game: Game
    fight: Fight
    holder: Combatant
    """Whose rule is being read."""
    attacker: Combatant | None = None
    target: Combatant | None = None
    ability: Profile | None = None
    distance: int | None = None
    occasion: Occasion | None = None
    level: int = 0
    """The level at which the ability whose formula it is was paid for."""
    shares: int = 1
    advantage: int = 0
    condition: Condition | None = None
    """The holder's condition whose formula it is."""

    @staticmethod
    def at(
        game: Game, fight: Fight, occasion: Occasion, holder: Combatant | None = None
    ) -> "Situation":
        everyone, o = fight.combatants, occasion
        attacker, target = everyone.get(o.attacker), everyone.get(o.target)
        distance = o.distance
        if distance is None and attacker and target:
            distance, _ = fight.separation(attacker, target)
        holder = holder or everyone[o.holder]
        return Situation(
            game, fight, holder, attacker, target, o.ability, distance, o, advantage=o.advantage
        )

    def term(self, formula: str) -> Term:
        return compiled(formula, self.game.schema.vocabulary).term(self.look_up)

    def dice(self, text: str) -> ExplainedDice:
        return compiled_dice(text, self.game.schema.vocabulary).dice(self.look_up)

    def whole_dice(self, text: str) -> Dice:
        """The same, with what its names come to as part of the constant."""
        explained = self.dice(text)
        return explained.dice + Dice(constant=explained.bonus)

    def explained(self, field: Amount, values: Record) -> Term:
        value = field.of(values)
        if not isinstance(value, str):
            return Term(field.label, value or 0)
        term = self.term(value)
        is_in_range = field.limited(term.value) == term.value
        return (
            total(field.label, term)
            if is_in_range
            else Term(field.label, field.limited(term.value))
        )

    def amount(self, field: Amount, values: Record) -> int:
        return self.explained(field, values).value

    def fixed(self, field: Field[Any], values: Record) -> object:
        """The field's value, with a formula replaced by what it comes to now."""
        return self.amount(field, values) if isinstance(field, Amount) else field.of(values)

    def holds(self, when: str) -> bool:
        return not when or compiled(when, self.game.schema.vocabulary).value(self.value_of) != 0

    def value_of(self, name: Name) -> int:
        """That of `look_up`, faster."""
        fact = _FACTS.get(name.key)
        if fact is None or name.key in self.game.schema.vocabulary.own:
            return self.look_up(name).value
        subject = self._subject(name.role) if name.role else self.holder
        # `+` makes a bool a number; `int()` would also read a forecast's unread value.
        return +fact(self, subject, fold(name.argument or "")) if subject else 0

    def look_up(self, name: Name) -> Term:
        subject = self._subject(name.role)
        if subject is None:
            return Term(str(name), 0)
        if name.key in self.game.schema.vocabulary.own:
            return self.game.number(self.fight, subject, name)
        if fact := _FACTS.get(name.key):
            value = int(fact(self, subject, fold(name.argument or "")))
            return Term(str(name), value, owner=subject.id)
        if field := self.game.schema.vocabulary.numbers.get(name.key):
            return Term(field.label, field.of(subject.sheet), owner=subject.id)
        return self._attribute(subject, name.argument or name.key)

    def _subject(self, role: str) -> Combatant | None:
        if role == GIVER:
            return self.fight.combatants.get(self.condition.by) if self.condition else self.holder
        return {"": self.holder, ATTACKER: self.attacker, TARGET: self.target}[role]

    def other_than(self, subject: Combatant) -> Combatant | None:
        """The other one of the attacker and the target."""
        return self.target if self.attacker and self.attacker.id == subject.id else self.attacker

    def _attribute(self, subject: Combatant, key: str) -> Term:
        """Only modifiers with no "when" count here, so no rule can depend on itself."""
        attributes = self.game.schema.vocabulary.attributes
        key, value = attributes.find(subject.sheet, key) or (key, attributes.each)
        term = Term(attributes.label_of(key), value, owner=subject.id)
        return briefly(subject.modified(term, f"attribute.{key}"))


def situated(situation: Situation) -> Combatant:
    """The holder, with each modifier whose "when" holds now made to count."""
    holder = situation.holder
    if not holder.is_situational:
        return holder

    def holds(modifier: Modifier) -> bool:
        is_spent = modifier.once and holder.has_used(situation.fight, modifier.once_key)
        return not is_spent and situation.holds(modifier.when)

    other = situation.other_than(holder)
    return holder.with_whens_met(holds, other.id if other else "")


def _beside(fight: Fight, first: Combatant, second: Combatant) -> bool:
    """Within one cell with no wall between, or in the same zone."""
    if fight.grid and first.body and second.body:
        return reach.within_reach(fight.grid, first.body, second.body)
    return fight.separation(first, second)[0] == 0


def _ally_beside_target(situation: Situation, holder: Combatant, _: str) -> bool:
    """With no board, or a target that is not on it, any ally that can act will do."""
    fight = situation.fight
    target = fight.combatants.get(situation.target.id) if situation.target else None
    if target is None:
        return False
    is_placed = fight.board is not None and target.at is not None
    return any(
        (not is_placed or _beside(fight, ally, target)) and ally.can_act
        for ally in fight.combatants.values()
        if ally.team == holder.team and ally.id not in (holder.id, target.id)
    )


def has_enemy_beside(fight: Fight, fighter: Combatant) -> bool:
    """One that can act."""
    fighter = fight.combatants.get(fighter.id, fighter)
    enemies = (other for other in fight.combatants.values() if other.team != fighter.team)
    return any(enemy.can_act and _beside(fight, enemy, fighter) for enemy in enemies)


def _has(situation: Situation, subject: Combatant, name: str) -> int:
    """How many conditions of that name the subject has."""
    spellings = situation.game.spellings(name)
    return sum(fold(c.name) in spellings for c in subject.conditions if not c.lasting)


def _gave(situation: Situation, subject: Combatant, name: str) -> bool:
    other, spellings = situation.other_than(subject), situation.game.spellings(name)
    held = other.conditions if other else ()
    return any(c.by == subject.id and fold(c.name) in spellings and not c.lasting for c in held)


def _holding(situation: Situation, subject: Combatant, name: str) -> int:
    """How many others have that condition from it."""
    spellings = situation.game.spellings(name)
    return sum(
        any(c.by == subject.id and fold(c.name) in spellings for c in other.conditions)
        for other in situation.fight.combatants.values()
        if other.id != subject.id and not other.gone
    )


def taken_key(fight: Fight, by: str) -> str:
    """In `Combatant.used`: the damage that it has taken from that one in this turn."""
    return f"taken {by} {fight.turn_number}"


def _taken(situation: Situation, holder: Combatant, _: str) -> int:
    by = situation.occasion.attacker if situation.occasion else ""
    return holder.used.get(taken_key(situation.fight, by), 0)


def _damage_of(situation: Situation, _: Combatant, name: str) -> int:
    occasion, spellings = situation.occasion, _type_spellings(situation, name)
    if occasion is None:
        return 0
    dealt = zip(occasion.types, occasion.amounts or (occasion.damage,), strict=False)
    return sum(amount for type, amount in dealt if fold(type) in spellings)


def _ally_distance(situation: Situation, subject: Combatant, _: str) -> int:
    """To its nearest standing ally, which is beside it where no board says otherwise."""
    fight = situation.fight
    if subject.at is None:  # A forecast's odds are for a copy that is off the board.
        subject = fight.combatants.get(subject.id, subject)
    allies = (c for c in fight.present if c.standing and c.team == subject.team)
    found = (fight.separation(subject, ally)[0] for ally in allies if ally.id != subject.id)
    return min((1 if distance is None else distance for distance in found), default=MAX_NUMBER)


def _approached(situation: Situation, *_: object) -> int:
    """The cells by which the attacker's last straight run has brought it nearer to the target."""
    attacker, target = situation.attacker, situation.target
    if not (attacker and attacker.moved and attacker.ran_from and attacker.body):
        return 0
    if not (target and target.body):
        return 0
    before = reach.distance(replace(attacker.body, at=attacker.ran_from), target.body)
    return max(0, min(attacker.moved, before - reach.distance(attacker.body, target.body)))


def _is(situation: Situation, subject: Combatant, name: str) -> bool:
    """Its sheet's name, a word of its kind, one of its tags, or the name of one of its traits."""
    if name == fold(sheet.NAME.of(subject.sheet)):
        return True
    words = re.findall(r"\w+", fold(str(subject.sheet.get("creature", ""))))
    kind = situation.game.kinds({*words, *map(fold, sheet.TAGS.of(subject.sheet))})
    return name in kind or any(fold(t.name) == name for t in subject.held(sheet.TRAITS))


def _weapon_is(situation: Situation, _: Combatant, name: str) -> bool:
    """One of the item's tags, or the attribute that this use of it names."""
    ability = situation.ability
    if ability is None:
        return False
    return name in map(fold, (*sheet.TAGS.of(ability.item), ability.values.get("ability", "")))


def _covered(situation: Situation, subject: Combatant, _: str) -> bool:
    other = situation.other_than(subject)
    return other is not None and bool(cover_result(situation.fight, other, subject).degree)


def _gives(situation: Situation, _: Combatant, name: str) -> bool:
    """The ability gives that condition, or is a save to end it."""
    ability = situation.ability
    if ability is None:
        return False
    is_ending = ability.values.get(ENDS_ITSELF.key)
    given = sheet.NAME.of(ability.item) if is_ending else sheet.CONDITION.of(ability.values)
    further = (sheet.CONDITION.of(each) for each in ability.values.get(THEN, ()))
    return any(fold(each) in situation.game.spellings(name) for each in (given, *further))


def _using(situation: Situation, _: Combatant, name: str) -> bool:
    """The ability's name, or one of its tags."""
    ability = situation.ability
    return ability is not None and name in map(fold, (ability.name, *sheet.TAGS.of(ability.item)))


def _deals(situation: Situation, _: Combatant, name: str) -> bool:
    values = situation.ability.values if situation.ability else {}
    types = (part.get("type", "") for part in (values, *values.get("extra_damage", ())))
    return not _type_spellings(situation, name).isdisjoint(map(fold, types))


def _ally(situation: Situation, *_: object) -> bool:
    attacker, target = situation.attacker, situation.target
    return attacker is not None and target is not None and attacker.team == target.team


def _ruling(situation: Situation, _: Combatant, name: str) -> int:
    field = situation.game.schema.rulings.by_key.get(name)
    value = field.of(situation.fight.rulings) if field else 0
    return value if isinstance(value, int) else 0


def _is_spell(situation: Situation, *_: object) -> bool:
    ability = situation.ability
    return ability is not None and any(LEVEL.key in r for r in (ability.values, ability.item))


def _is_magic(situation: Situation, *_: object) -> bool:
    ability, attacker = situation.ability, situation.attacker
    if ability is None:
        return False
    if ability.kind != sheet.WEAPONS:
        return bool(ability.values.get("magical", True))
    is_enchanted = "magical" in ability.values.get("properties", ())
    if _kind(situation) == sheet.MAGIC or is_enchanted or _is_spell(situation):
        return True
    return attacker is not None and bool(attacker.modifying(modifiers.MAGICAL_ATTACKS.key))


def _can_matter(situation: Situation, *_: object) -> bool:
    ability = situation.ability
    if ability is None:
        return False
    return ability.kind == sheet.WEAPONS or not_played.can_matter(ability.values, ability.item)


def _type_spellings(situation: Situation, name: str) -> set[str]:
    types = situation.game.health.types
    options = types.options if types else ()
    return {name, *(fold(o.key) for o in options if name in map(fold, o.aliases))}


def _damage_type(situation: Situation, _: Combatant, name: str) -> bool:
    dealt = situation.occasion.types if situation.occasion else ()
    return not _type_spellings(situation, name).isdisjoint(map(fold, dealt))


def _kind(situation: Situation) -> str:
    """An effect is neither melee nor ranged."""
    ability = situation.ability
    if ability is None:
        return ""
    return sheet.KIND.of(ability.values) if ability.kind == sheet.WEAPONS else sheet.MAGIC


def _distance(situation: Situation, *_: object) -> int:
    """Where nothing gives one, a melee attack is made from beside, and any other from beyond."""
    if situation.distance is not None:
        return situation.distance
    return 1 if _kind(situation) == sheet.MELEE else 2


_FACTS: Mapping[str, Callable[[Situation, Combatant, str], int]] = {
    "hp": lambda s, subject, _: s.game.health.gauge(subject).left,
    "max_hp": lambda s, subject, _: s.game.health.gauge(subject).full,
    "has": _has,
    "moved": lambda s, subject, _: subject.moved,
    "approached": _approached,
    "enemy_beside": lambda s, subject, _: has_enemy_beside(s.fight, subject),
    "own_turn": lambda s, subject, _: s.fight.turn == subject.id,
    "round": lambda s, *_: s.fight.round,
    "ally_beside_target": _ally_beside_target,
    "distance": _distance,
    "melee": lambda s, *_: _kind(s) == sheet.MELEE,
    "ranged": lambda s, *_: _kind(s) == sheet.RANGED,
    "magic": _is_magic,
    "weapon_is": _weapon_is,
    "spell": _is_spell,
    "weapon_attack": lambda s, *_: _kind(s) in (sheet.MELEE, sheet.RANGED) and not _is_spell(s),
    "spell_level": lambda s, *_: s.occasion.spell_level if s.occasion else s.level,
    "slot_level": lambda s, *_: s.level,
    "shares": lambda s, *_: s.shares,
    "advantage": lambda s, *_: s.advantage > 0,
    "disadvantage": lambda s, *_: s.advantage < 0,
    "natural": lambda s, *_: s.occasion.natural if s.occasion else 0,
    "can_act": lambda s, subject, _: subject.can_act,
    "is_player": lambda s, subject, _: subject.is_player,
    "is": _is,
    "gave": _gave,
    "holding": _holding,
    "taken": _taken,
    "damage_of": _damage_of,
    "waiting": lambda s, subject, _: subject.id in s.fight.waiting,
    "ally_distance": _ally_distance,
    "covered": _covered,
    "in_cover": lambda s, subject, _: bool(covered_from(s.fight, subject)),
    "gives": _gives,
    "deals": _deals,
    "ally": _ally,
    "enemy": lambda s, *_: s.attacker is not None and s.target is not None and not _ally(s),
    "ruling": _ruling,
    "margin": lambda s, *_: s.occasion.margin if s.occasion else 0,
    "critical": lambda s, *_: s.occasion is not None and s.occasion.critical,
    "damage": lambda s, *_: s.occasion.damage if s.occasion else 0,
    "damage_type": _damage_type,
    "using": _using,
    "can_matter": _can_matter,
    "immune": lambda s, subject, name: conditions.is_immune(s.game, subject, name),
    "concentrating": lambda s, subject, _: sustained.concentration_of(subject) is not None,
    "strongest_spell": lambda s, subject, _: max(
        (c.level or 0 for c in sustained.spells_on(subject)), default=0
    ),
    "kept_up": lambda s, *_: s.ability is not None and s.holder.sustaining(s.ability) is not None,
}
