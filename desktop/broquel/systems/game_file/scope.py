"""The values of a game file's names, for one combatant and perhaps one attack."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.dice import Dice, ExplainedDice, within_limits
from broquel.core.explained import Source, Term, best, briefly, set_aside, total
from broquel.core.fields import MAX_NUMBER, Choice, Choices, Field, Numbers, Record, Text
from broquel.core.fight import pools
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight
from broquel.core.fight.summary import as_carried
from broquel.core.formulas.formula import compiled_dice
from broquel.core.formulas.vocabulary import ATTACKER, TARGET
from broquel.core.game import AbilityContext, AttackContext, Game
from broquel.core.items import Profile
from broquel.core.messages import Words, msg
from broquel.core.names import fold
from broquel.core.notation.syntax import Name
from broquel.systems import shared
from broquel.systems.game_file import terms
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.names import (
    ATTACK,
    COVER_NAMES,
    DAMAGE,
    WEAPON,
    CheckedFormula,
    Stage,
)
from broquel.systems.game_file.terms import NOTHING
from broquel.systems.hit_points import HP as TYPED_HP

_SCORE = Name("score")
_AS_ITEM = {"shown_as": "{item}"}
"""For the fields of the game that a file builds on."""
_NO_FIGHT = Fight()
_NO_DICE = ExplainedDice(Dice())


class Scope(Struct, frozen=True):
    """A name whose subject is missing, such as the weapon of a fall, reads 0."""

    game: Game
    definition: Definition
    holder: Combatant
    rulings: Record
    weapon: Profile | None = None
    subject: str = ""
    """The type of damage that numbers by type are for, or the attribute of those by attribute."""
    context: AbilityContext | None = None
    events: Mapping[Name, Term] = {}
    """What has been rolled so far, and what came of it."""
    fight: Fight = _NO_FIGHT
    is_target: bool = False
    """With no attack to go by, the holder is the target, and not the attacker."""

    def formula(self, text: str) -> CheckedFormula:
        return self.definition.names.formula(text)

    def term(self, formula: CheckedFormula) -> Term:
        return formula.plain.term(self.look_up, self.dice_of)

    def value(self, text: str) -> int:
        return self.formula(text).plain.value(self.value_of, self.dice_of) if text else 0

    def dice(self, formula: CheckedFormula) -> ExplainedDice:
        if not formula.text:
            return _NO_DICE
        worked = formula.rolled.dice(self.look_up, self.dice_of)
        return ExplainedDice(worked.dice, terms.flattened(*worked.terms))

    def value_of(self, name: Name) -> int:
        return self.look_up(name).value

    def look_up(self, name: Name) -> Term:
        if self.events and name in self.events:
            return self.events[name]
        scope = self._of(name.role) if name.role else self
        if scope is None:
            return NOTHING
        return _VALUES[self.definition.names.meaning(name).kind](scope, name)

    def _of(self, role: str) -> "Scope | None":
        if role == WEAPON:
            return self if self.weapon else None
        if self.context is None:
            return self if role == (TARGET if self.is_target else ATTACKER) else None
        other = self.context.attacker if role == ATTACKER else self.context.target
        return self if other is self.holder else replace(self, holder=other)

    # Numbers

    def number(self, key: str) -> Term:
        """One of the game's numbers, with its modifiers."""
        formula = self.definition.names.number(key)
        if formula.reads or formula.stage > Stage.WEAPON or _SCORE in self.events:
            return self._worked_out(key, formula)
        weapon = self.weapon if formula.stage or key == ATTACK else None
        if weapon and not self.can_remember(weapon):
            return self._worked_out(key, formula)
        known, slot = self.known(), (key, weapon and weapon.id, self.subject)
        if slot not in known:
            known[slot] = self._worked_out(key, formula)
        found: Term = known[slot]
        return found

    def can_remember(self, weapon: Profile) -> bool:
        """Whether its id stands for it here, and its damage depends on nothing but the sheet."""
        damage = compiled_dice(sheet.DAMAGE.of(weapon.values), self.game.schema.vocabulary)
        return damage.fixed is not None and any(
            profile is weapon for profile in self.holder.profiles
        )

    def known(self) -> dict[object, Any]:
        """What has been worked out for the holder, while its sheet and its state stay the same."""
        holder = self.holder
        key = self.definition, holder.stances
        kept = holder.derived.get(key)
        if kept is None or (kept[0] is not self.rulings and kept[0] != self.rulings):
            kept = holder.derived[key] = (self.rulings, {})
        known: dict[object, Any] = kept[1]
        return known

    def _worked_out(self, key: str, formula: CheckedFormula) -> Term:
        definition, holder = self.definition, self.holder
        entry = definition.numbers[key]
        if entry.get("per") and not self.subject:
            return NOTHING
        parts = self._typed(key, entry) or (
            *terms.flattened(self.term(formula)),
            *self.house_rule(key, formula.text),
        )
        label = self._label(key, entry)
        if not label:
            term = terms.unnamed(parts, Source(entry["source"]) if entry.get("source") else None)
        else:
            source = definition.source_of(entry)
            term = terms.named(label, parts, source, holder.id)
            term = self._modified(term, key, entry)
        if entry.get("brief"):
            term = briefly(term)
        for test in entry.get("ignored", ()):
            if self.value(test["when"]):
                why = definition.words(test["because"])
                return set_aside(term, why) if term.value else NOTHING
        return term

    def _typed(self, key: str, entry: Record) -> tuple[Term, ...]:
        """What the sheet or the weapon gives in place of a formula, if it does."""
        record = self.weapon.values if key == ATTACK and self.weapon else self.holder.sheet
        value = record.get(entry.get("typed", ""))
        return () if value is None else (Term(msg("typed"), value),)

    def house_rule(self, key: str, text: str) -> tuple[Term, ...]:
        return (terms.house_rule(text),) if key in self.definition.changed else ()

    def _label(self, key: str, entry: Record) -> Words:
        words, fields = self.definition.words, self.definition.fields
        if key == ATTACK and self.weapon:
            return self.weapon.name
        if entry.get("per") == "attribute":
            ability = fields.attributes.label_of(self.subject)
            return words(entry.get("each") or "{attribute}", attribute=ability, ability=ability)
        if entry.get("per"):
            return words(entry.get("each") or "{type}", type=self.subject)
        return words.optional(entry.get("name")) or ""

    def _modified(self, term: Term, key: str, entry: Record) -> Term:
        if key == ATTACK and self.weapon:
            return shared.modified_attack(self.holder, self.weapon, term)
        if entry.get("per"):
            return self.holder.modified(term, key, f"{key}.{self.subject}")
        return self.holder.modified(term, key)

    def _provided(self, name: Name) -> Term:
        provided = self.definition.names.meaning(name).provided
        assert provided
        return provided.value(self, name.argument or name.key)

    def _number(self, name: Name) -> Term:
        if name.argument is not None:
            return replace(self, subject=name.argument).number(name.key)
        return self.number(name.key)

    # Dice

    def dice_of(self, name: Name) -> ExplainedDice | None:
        names = self.definition.names
        if not names.is_dice(name) or name in self.events:
            return None
        scope, meaning = self._of(name.role) if name.role else self, names.meaning(name)
        if scope is None:
            return _NO_DICE
        if meaning.kind == "number":
            return scope.number_dice(name.key)
        if meaning.kind == "gear":
            rolled = [scope._typed_dice(f, piece.values) for f, piece in scope._pieces(name)]
            summed = within_limits(sum((each.dice for each in rolled), Dice()))
            return ExplainedDice(summed, tuple(t for each in rolled for t in each.terms))
        assert meaning.field
        return scope._typed_dice(meaning.field, scope._record_of(name))

    def number_dice(self, key: str) -> ExplainedDice:
        formula = self.definition.names.number(key)
        is_fixed = not (formula.reads or formula.stage > Stage.WEAPON or _SCORE in self.events)
        if not is_fixed or (self.weapon and not self.can_remember(self.weapon)):
            return self._rolled_number(key, formula)
        known, slot = self.known(), (key, self.weapon and self.weapon.id, self.subject, Dice)
        if slot not in known:
            known[slot] = self._rolled_number(key, formula)
        found: ExplainedDice = known[slot]
        return found

    def _rolled_number(self, key: str, formula: CheckedFormula) -> ExplainedDice:
        """Modifiers to damage add dice, or change its bonus: all but the dice as typed."""
        worked, holder = self.dice(formula), self.holder
        parts = (*worked.terms, *self.house_rule(key, formula.text))
        if key != DAMAGE or self.weapon is None:
            return ExplainedDice(worked.dice, parts)
        source = Source.GM if key in self.definition.changed else None
        bonus = total(msg("bonus"), *parts, source=source, owner=holder.id)
        bonus = holder.modified(bonus, DAMAGE, using=self.weapon)
        dice = shared.damage_dice(holder, self.weapon, worked.dice)
        return ExplainedDice(dice, (bonus,) if bonus.parts else ())

    def _typed_dice(self, field: Field[Any], record: Record) -> ExplainedDice:
        formula = compiled_dice(field.of(record), self.game.schema.vocabulary)
        seen = self.context.formulas if self.context else None
        typed = formula.fixed or (seen or self._situation()).dice(field.of(record))
        times = repeats(self.definition, field.key, record)
        if times == 1:
            return typed
        added = tuple(terms.repeated(term, times) for term in typed.terms)
        return ExplainedDice(within_limits(typed.dice.repeated(times)), added)

    # The sheet

    def attribute(self, key: str) -> Term:
        attributes, holder = self.definition.fields.attributes, self.holder
        term = Term(attributes.label_of(key), attributes.get(holder.sheet, key), owner=holder.id)
        changed = holder.modified(term, f"attribute.{key}")
        return term if changed is term else briefly(changed)

    def skill(self, *spellings: str) -> Term:
        """By any of its names. One that the sheet lacks is 0."""
        found = self.definition.fields.skills.find(self.holder.sheet, *spellings)
        name, level = found or (spellings[0], 0)
        term = Term(name or msg("no skill"), level, owner=self.holder.id)
        changed = self.holder.modified(term, "skill", *(f"skill.{name}" for name in spellings))
        return term if changed is term else briefly(changed)

    def _skill(self, name: Name) -> Term:
        if name.argument is not None:
            return self.skill(name.argument)
        return self.skill(*self.definition.names.meaning(name).spellings)

    def _record_of(self, name: Name) -> Record:
        if self.definition.names.meaning(name).kind == "ruling":
            return self.rulings
        return self.weapon.values if name.role == WEAPON and self.weapon else self.holder.sheet

    def _field(self, name: Name) -> Term:
        meaning = self.definition.names.meaning(name)
        field, record = meaning.field, self._record_of(name)
        assert field
        value = field.of(record)
        if name.argument is not None:
            is_chosen = (
                name.argument in value if isinstance(field, Choices) else name.argument == value
            )
            return Term("", int(is_chosen))
        if isinstance(field, Choices):
            return Term("", int(self.subject in value))
        if isinstance(field, Text):
            return self.skill(value)
        if isinstance(field, Choice):
            return self.attribute(value) if value else NOTHING
        if meaning.kind == "ruling":
            return Term(field.label, MAX_NUMBER if value is None else int(value), Source.RULING)
        return self._amount(field, record, self.weapon if name.role == WEAPON else None)

    def _amount(self, field: Field[Any], record: Record, piece: Profile | None) -> Term:
        """A 0 is left out of the working, and an empty limit is beyond any distance."""
        value = field.get(record, self.subject) if isinstance(field, Numbers) else field.of(record)
        if value is None:
            return Term(msg("no limit"), MAX_NUMBER)
        if not value:
            return NOTHING
        label: Words = field.label
        item = piece.name if piece else field.label
        if shown_as := self.definition.entries.get(field.key, _AS_ITEM).get("shown_as"):
            label = item if shown_as == "{item}" else self.definition.words(shown_as, item=item)
        elif piece:
            label = msg("{bonus} of {item}", bonus=field.label, item=item)
        return Term(label, int(value))

    def _pieces(self, name: Name) -> Iterator[tuple[Field[Any], Profile]]:
        """All that it holds with the field that the name asks for."""
        for place in sheet.LISTS:
            for field in self.definition.fields.own.get(place, ()):
                if field.key == name.argument:
                    yield from ((field, piece) for piece in self.holder.held(place))

    def _gear(self, name: Name) -> Term:
        amounts = [self._amount(field, piece.values, piece) for field, piece in self._pieces(name)]
        given = [term for term in amounts if term is not NOTHING]
        return total("", *(best(given) if name.key == "best" else given))

    def _holds(self, name: Name) -> Term:
        """How many entries of a list, or weapons of a kind."""
        if name.argument in sheet.LISTS:
            return Term("", len(self.holder.held(name.argument)))
        weapons = self.holder.held(sheet.WEAPONS)
        return Term("", sum(sheet.KIND.of(weapon.values) == name.argument for weapon in weapons))

    def _lost(self, name: Name) -> Term:
        items = (p.item for p in self.holder.profiles if p.kind == name.argument)
        return Term("", sum(sheet.ID.of(item) in self.holder.lost for item in items))

    # The fight

    def _in_fight(self) -> Combatant:
        return self.holder if self.holder.health else as_carried(self.game, self.holder)

    def _situation(self) -> Situation:
        context, fight = self.context, self.fight
        if context is None:
            return Situation(self.game, fight, self._in_fight(), ability=self.weapon)
        pair = context.attacker, context.target
        return Situation(self.game, fight, self.holder, *pair, self.weapon, context.distance)

    def _fact(self, name: Name) -> Term:
        """Only a fact that reads health needs it, and the maximum is worked out without any."""
        plain = Name(name.key, "", name.argument)
        if self.context is None and not self.definition.names.meaning(name).reads:
            return Situation(self.game, self.fight, self.holder, ability=self.weapon).look_up(plain)
        return self._situation().look_up(plain)

    def _pool(self, name: Name) -> Term:
        wanted = fold(name.argument or "")
        found = (pool for pool in pools.pools(self._in_fight()) if pool.key == wanted)
        return next((Term(pool.name, pool.left) for pool in found), NOTHING)

    def _wounds(self, name: Name) -> Term:
        wound = next(each for each in self.game.health.wounds if each.key == name.argument)
        count = self._in_fight().health.get(wound.key, 0)
        return Term(wound.label, count) if count else NOTHING

    def _with_player(self, name: Name) -> Term:
        """One that has no place yet is with everyone."""
        at = self.holder.at
        return Term(
            "", int(at is None or any(c.is_player and c.at == at for c in self.fight.present))
        )

    def _distance(self, name: Name) -> Term:
        """Where nothing gives one, it is 0 between zones, and as in any other formula on a grid."""
        distance = self.context.distance if self.context else 0
        if distance is None and self.game.space == "grid":
            distance = self._situation().look_up(Name(name.key)).value
        return Term(msg("distance"), distance) if distance else NOTHING

    def _cover(self, name: Name) -> Term:
        if self.context is None:
            return NOTHING
        return total("", *self.context.cover_result.terms(self.cover_bonus))

    def cover_bonus(self, degree: Cover) -> tuple[int, Source]:
        """An attack that the GM forces through total cover meets the next best."""
        key = COVER_NAMES[degree != Cover.HALF]
        if key in self.definition.numbers:
            return self.number(key).value, self.definition.source_of(self.definition.numbers[key])
        ruling = self.definition.fields.rulings.by_key.get(key)
        value = ruling.of(self.rulings) if ruling else 0
        return value if isinstance(value, int) else 0, Source.RULING

    def _about_attack(self, name: Name) -> Term:
        if not isinstance(self.context, AttackContext):
            return NOTHING
        edge = self.context.action.advantage
        holds = {"no_path": self.context.cut_off, "advantage": edge > 0, "disadvantage": edge < 0}
        return Term("", int(holds[name.key]))


def repeats(definition: Definition, key: str, item: Record) -> int:
    """How many times an item's dice field is rolled: once, unless another field says."""
    entry = repeating_field(definition, key, item)
    return max(1, definition.names.weapon_fields[entry["key"]].of(item)) if entry else 1


def repeating_field(definition: Definition, key: str, item: Record) -> Record | None:
    for entry in definition.entries.values():
        if entry.get("repeats") == key:
            kinds = entry.get("kinds")
            if not kinds or sheet.KIND.of(item) in kinds:
                return entry
    return None


_VALUES: Mapping[str, Callable[[Scope, Name], Term]] = {
    "attribute": lambda scope, name: scope.attribute(name.key),
    "score": lambda scope, name: scope.attribute(scope.subject) if scope.subject else NOTHING,
    "skill": Scope._skill,
    "provided": Scope._provided,
    "dc": lambda scope, name: NOTHING,
    "field": Scope._field,
    "ruling": Scope._field,
    "number": Scope._number,
    "stance": lambda scope, name: Term("", int(name.key in scope.holder.stances)),
    "is_player": lambda scope, name: Term("", int(scope.holder.is_player)),
    "typed_hp": lambda scope, name: Term(msg("typed"), TYPED_HP.of(scope.holder.sheet), Source.GM),
    "gear": Scope._gear,
    "best": Scope._gear,
    "holds": Scope._holds,
    "lost": Scope._lost,
    "fact": Scope._fact,
    "pool": Scope._pool,
    "wounds": Scope._wounds,
    "with_player": Scope._with_player,
    "distance": Scope._distance,
    "cover": Scope._cover,
    "no_path": Scope._about_attack,
    "advantage": Scope._about_attack,
    "disadvantage": Scope._about_attack,
    "event": lambda scope, name: scope.events.get(Name(name.key), NOTHING),
}
