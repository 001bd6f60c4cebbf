"""The values of a game file's names, for one combatant and perhaps one attack."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.caching import cached
from broquel.core.dice import Dice, ExplainedDice, within_limits
from broquel.core.dice.compiling import Compiler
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
from broquel.core.notation.evaluation import T
from broquel.core.notation.syntax import Name, Node
from broquel.systems import shared
from broquel.systems.game_file import terms
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.names import (
    ATTACK,
    COVER_NAMES,
    DAMAGE,
    PROTECTION,
    WEAPON,
    CheckedFormula,
    Meaning,
    Stage,
)
from broquel.systems.game_file.terms import NOTHING
from broquel.systems.hit_points import HP as TYPED_HP

_SCORE = Name("score")
_AS_ITEM = {"shown_as": "{item}"}
"""For the fields of the game that a file builds on."""
_BONUS = msg("bonus")
_NO_FIGHT = Fight()
_NO_DICE = ExplainedDice(Dice())
_GIVEN_BY_EVENTS = ("event", "score", "dc")

Places = Sequence[tuple[str, Field[Any]]]
"""The lists that have a field of some key, each with its own such field."""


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
        return compiled(self.definition, formula).term(self)

    def value(self, text: str, after_harm: bool = False) -> int:
        if not text:
            return 0
        definition = self.definition
        return compiled(definition, definition.names.formula(text, after_harm)).value(self)

    def dice(self, text: str, after_harm: bool = False) -> ExplainedDice:
        if not text:
            return _NO_DICE
        definition = self.definition
        worked = compiled(definition, definition.names.formula(text, after_harm)).dice(self)
        return ExplainedDice(worked.dice, terms.flattened(*worked.terms))

    def look_up(self, name: Name) -> Term:
        kept = self.definition.compiled
        if (read := kept.get(name)) is None:
            read = kept[name] = ScopeCompiler(self.definition).name_term(name)
        found: Term = read(self)
        return found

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
        number: _Number = self.definition.compiled.get(key) or _number(self.definition, key)
        weapon = self.weapon if number.reads_weapon else None
        if not number.is_steady or _SCORE in self.events or (weapon and not self.can_remember()):
            return self._worked_out(number)
        known, slot = self.known(), (key, weapon and weapon.id, self.subject)
        found: Term | None = known.get(slot)
        if found is None:
            found = known[slot] = self._worked_out(number)
        return found

    def can_remember(self) -> bool:
        """Whether its weapon's id stands for it, and its damage depends only on the sheet."""
        weapon, known = self.weapon, self.known()
        assert weapon
        if known.get(weapon.id) is weapon.values:
            return True
        damage = compiled_dice(sheet.DAMAGE.of(weapon.values), self.game.schema.vocabulary)
        if damage.fixed is None or weapon not in self.holder.profiles:
            return False
        known[weapon.id] = weapon.values
        return True

    def known(self) -> dict[object, Any]:
        """What has been worked out for the holder, while its sheet and its state stay the same."""
        holder = self.holder
        key = self.definition, holder.stances
        kept = holder.derived.get(key)
        if kept is None or (kept[0] is not self.rulings and kept[0] != self.rulings):
            kept = holder.derived[key] = (self.rulings, {})
        known: dict[object, Any] = kept[1]
        return known

    def _worked_out(self, number: "_Number") -> Term:
        key, entry, holder = number.key, number.entry, self.holder
        if not self.subject and entry.get("per"):
            return NOTHING
        parts = self._typed(key, entry) if "typed" in entry else ()
        parts = parts or terms.flattened(number.formula.term(self)) + number.house_rule
        label = self.weapon.name if key == ATTACK and self.weapon else number.label(self.subject)
        if not label:
            term = terms.unnamed(parts, number.source if entry.get("source") else None)
        else:
            term = terms.named(label, parts, number.source, holder.id)
            if holder.modifiers:
                term = self._modified(term, key, entry)
        if entry.get("brief"):
            term = briefly(term)
        for holds, why in number.ignored:
            if holds(self):
                if not label:
                    return total("", set_aside(term, why)) if term.value else NOTHING
                return total(label, set_aside(term, why), source=number.source, owner=holder.id)
        return term

    def _typed(self, key: str, entry: Record) -> tuple[Term, ...]:
        """What the sheet or the weapon gives in place of a formula, if it does."""
        record = self.weapon.values if key == ATTACK and self.weapon else self.holder.sheet
        value = record.get(entry.get("typed", ""))
        return () if value is None else (Term(msg("typed"), value),)

    def house_rule(self, key: str, text: str) -> tuple[Term, ...]:
        return (terms.house_rule(text),) if key in self.definition.changed else ()

    def _modified(self, term: Term, key: str, entry: Record) -> Term:
        if key == ATTACK and self.weapon:
            return shared.modified_attack(self.holder, self.weapon, term)
        if entry.get("per"):
            return self.holder.modified(term, key, f"{key}.{self.subject}")
        return self.holder.modified(term, key)

    # Dice

    def _gear_dice(self, places: Places) -> ExplainedDice:
        rolled = [
            self._typed_dice(field, piece.values)
            for place, field in places
            for piece in self.holder.held(place)
        ]
        summed = within_limits(sum((each.dice for each in rolled), Dice()))
        return ExplainedDice(summed, tuple(t for each in rolled for t in each.terms))

    def number_dice(self, key: str) -> ExplainedDice:
        number, weapon = _number(self.definition, key), self.weapon
        if not number.is_steady or _SCORE in self.events or (weapon and not self.can_remember()):
            return self._rolled_number(number)
        known, slot = self.known(), (key, weapon and weapon.id, self.subject, Dice)
        if slot not in known:
            known[slot] = self._rolled_number(number)
        found: ExplainedDice = known[slot]
        return found

    def _rolled_number(self, number: "_Number") -> ExplainedDice:
        """Modifiers to damage add dice, or change its bonus: all but the dice as typed."""
        key, worked, holder = number.key, number.formula.dice(self), self.holder
        parts = terms.flattened(*worked.terms) + number.house_rule
        if key != DAMAGE or self.weapon is None:
            return ExplainedDice(worked.dice, parts)
        source = Source.GM if key in self.definition.changed else None
        bonus = total(_BONUS, *parts, source=source, owner=holder.id)
        dice = worked.dice
        if holder.modifiers:
            bonus = holder.modified(bonus, DAMAGE, using=self.weapon)
            dice = shared.damage_dice(holder, self.weapon, dice)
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
        value = attributes.of(holder.sheet).get(key, attributes.each)
        term = Term(self.definition.attribute_labels.get(key, key), value, None, holder.id)
        if not holder.modifiers:
            return term
        changed = holder.modified(term, f"attribute.{key}")
        return term if changed is term else briefly(changed)

    def skill(self, *spellings: str) -> Term:
        """By any of its names. One that the sheet lacks is 0."""
        holder = self.holder
        found = self.definition.fields.skills.find(holder.sheet, *spellings)
        name, level = found or (spellings[0], 0)
        term = Term(name or msg("no skill"), level, None, holder.id)
        if not holder.modifiers:
            return term
        changed = holder.modified(term, "skill", *(f"skill.{name}" for name in spellings))
        return term if changed is term else briefly(changed)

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

    def _gear(self, places: Places, only_best: bool) -> Term:
        given = [
            term
            for place, field in places
            for piece in self.holder.held(place)
            if (term := self._amount(field, piece.values, piece)) is not NOTHING
        ]
        return total("", *(best(given) if only_best else given)) if given else NOTHING

    def _holds(self, name: Name) -> Term:
        """How many entries of a list, or weapons of a kind."""
        if name.argument in sheet.LISTS:
            return Term("", len(self.holder.held(name.argument)))
        weapons = self.holder.held(sheet.WEAPONS)
        return Term("", sum(sheet.KIND.of(weapon.values) == name.argument for weapon in weapons))

    def _lost(self, name: Name) -> Term:
        if not self.holder.lost:
            return NOTHING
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

    def _fact(self, name: Name, is_changing: bool) -> Term:
        """Only a fact that reads health needs it, and the maximum is worked out without any."""
        if self.context is None and not is_changing:
            return Situation(self.game, self.fight, self.holder, ability=self.weapon).look_up(name)
        return self._situation().look_up(name)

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
        cover = self.context and self.context.cover_result
        if not (cover and (cover.degree or cover.passed_over)):
            return NOTHING
        return total("", *cover.terms(self.cover_bonus))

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
    for entry in definition.repeating:
        if entry["repeats"] == key:
            kinds = entry.get("kinds")
            if not kinds or sheet.KIND.of(item) in kinds:
                return entry
    return None


class ScopeCompiler(Compiler[Scope]):
    """What a name means is looked up once, as its formula is compiled."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def name_term(self, name: Name) -> Callable[[Scope], Term]:
        meaning = self._definition.names.meaning(name)
        read = _for_role(name.role, self._reader(name, meaning), NOTHING)
        if meaning.kind in _GIVEN_BY_EVENTS or name.key in (DAMAGE, PROTECTION):
            return lambda scope: scope.events.get(name) or read(scope)
        return read

    def _reader(self, name: Name, meaning: Meaning) -> Callable[[Scope], Term]:
        key, argument = name.key, name.argument
        if meaning.field:
            return self._field_reader(name, meaning.field, meaning.kind == "ruling")
        if provided := meaning.provided:
            return lambda scope: provided.value(scope, argument or key)
        match meaning.kind:
            case "attribute":
                return lambda scope: scope.attribute(key)
            case "skill":
                spellings = meaning.spellings if argument is None else (argument,)
                return lambda scope: scope.skill(*spellings)
            case "number" if argument is not None:
                return lambda scope: replace(scope, subject=argument).number(key)
            case "number" if self._definition.names.stage_of(name) == Stage.ROLLED:
                # It reads the dice, so it has no value on a sheet.
                return lambda scope: scope.number(key) if scope.context or scope.events else NOTHING
            case "number":
                return lambda scope: scope.number(key)
            case "gear" | "best":
                places = self._places(name)
                return lambda scope: scope._gear(places, key == "best")
            case "fact":
                plain, is_changing = Name(key, "", argument), bool(meaning.reads)
                return lambda scope: scope._fact(plain, is_changing)
        value = _VALUES[meaning.kind]
        return lambda scope: value(scope, name)

    def _field_reader(
        self, name: Name, field: Field[Any], is_ruling: bool
    ) -> Callable[[Scope], Term]:
        record_of, argument = _record_reader(name, is_ruling), name.argument
        if isinstance(field, Choices):
            return lambda scope: Term(
                "", int((argument or scope.subject) in field.of(record_of(scope)))
            )
        if argument is not None:
            return lambda scope: Term("", int(argument == field.of(record_of(scope))))
        if isinstance(field, Text):
            return lambda scope: scope.skill(field.of(record_of(scope)))
        if isinstance(field, Choice):
            return lambda scope: (
                scope.attribute(key) if (key := field.of(record_of(scope))) else NOTHING
            )
        if is_ruling:
            return lambda scope: _ruling(field, scope.rulings)
        if name.role == WEAPON:
            return lambda scope: scope._amount(field, record_of(scope), scope.weapon)
        return lambda scope: scope._amount(field, scope.holder.sheet, None)

    def _places(self, name: Name) -> Places:
        own = self._definition.fields.own
        return [(at, f) for at in sheet.LISTS for f in own.get(at, ()) if f.key == name.argument]

    def name_dice(self, name: Name) -> Callable[[Scope], ExplainedDice] | None:
        if not self._definition.names.is_dice(name):
            return None
        read = _for_role(name.role, self._dice_reader(name), _NO_DICE)
        return lambda scope: (
            ExplainedDice(Dice(), (scope.events[name],)) if name in scope.events else read(scope)
        )

    def _dice_reader(self, name: Name) -> Callable[[Scope], ExplainedDice]:
        meaning = self._definition.names.meaning(name)
        if field := meaning.field:
            record_of = _record_reader(name, meaning.kind == "ruling")
            return lambda scope: scope._typed_dice(field, record_of(scope))
        if meaning.kind == "gear":
            places = self._places(name)
            return lambda scope: scope._gear_dice(places)
        return lambda scope: scope.number_dice(name.key)


def _for_role(role: str, read: Callable[[Scope], T], missing: T) -> Callable[[Scope], T]:
    if not role:
        return read
    return lambda scope: read(own) if (own := scope._of(role)) else missing


def _record_reader(name: Name, is_ruling: bool) -> Callable[[Scope], Record]:
    if is_ruling:
        return lambda scope: scope.rulings
    if name.role == WEAPON:
        return lambda scope: scope.weapon.values if scope.weapon else {}
    return lambda scope: scope.holder.sheet


def _ruling(field: Field[Any], rulings: Record) -> Term:
    value = field.of(rulings)
    return Term(field.label, MAX_NUMBER if value is None else int(value), Source.RULING)


_VALUES: Mapping[str, Callable[[Scope, Name], Term]] = {
    "score": lambda scope, name: scope.attribute(scope.subject) if scope.subject else NOTHING,
    "dc": lambda scope, name: NOTHING,
    "stance": lambda scope, name: Term("", int(name.key in scope.holder.stances)),
    "is_player": lambda scope, name: Term("", int(scope.holder.is_player)),
    "typed_hp": lambda scope, name: Term(msg("typed"), TYPED_HP.of(scope.holder.sheet), Source.GM),
    "holds": Scope._holds,
    "lost": Scope._lost,
    "pool": Scope._pool,
    "wounds": Scope._wounds,
    "with_player": Scope._with_player,
    "distance": Scope._distance,
    "cover": Scope._cover,
    "no_path": Scope._about_attack,
    "advantage": Scope._about_attack,
    "disadvantage": Scope._about_attack,
    "event": lambda scope, name: scope.events.get(Name(name.key, "", name.argument), NOTHING),
}


class CompiledFormula:
    """Each of its forms is compiled when it is first needed."""

    def __init__(self, definition: Definition, tree: Node) -> None:
        self._compiler, self._tree = ScopeCompiler(definition), tree

    @cached
    def term(self) -> Callable[[Scope], Term]:
        return self._compiler.term(self._tree)

    @cached
    def value(self) -> Callable[[Scope], int]:
        return self._compiler.value(self._tree)

    @cached
    def dice(self) -> Callable[[Scope], ExplainedDice]:
        return self._compiler.roll(self._tree)


def compiled(definition: Definition, formula: CheckedFormula) -> CompiledFormula:
    found: CompiledFormula | None = definition.compiled.get(formula)
    if found is None:
        found = definition.compiled[formula] = CompiledFormula(definition, formula.tree)
    return found


class _Number:
    """One of a game's numbers, with all about it that is the same for every combatant."""

    def __init__(self, definition: Definition, key: str) -> None:
        self._definition, names = definition, definition.names
        self.key, self.entry = key, definition.numbers[key]
        checked = names.number(key)
        self.formula = compiled(definition, checked)
        self.is_steady = not checked.reads and checked.stage <= Stage.WEAPON
        """It can be remembered, since it reads only the sheet and the weapon."""
        self.reads_weapon = checked.stage > Stage.SHEET or key == ATTACK
        self.source = definition.source_of(self.entry)
        self.house_rule = (terms.house_rule(checked.text),) if key in definition.changed else ()
        self.ignored = [
            (compiled(definition, names.formula(e["when"])).value, definition.words(e["because"]))
            for e in self.entry.get("ignored", ())
        ]
        self._labels: dict[str, Words] = {}

    def label(self, subject: str) -> Words:
        if subject not in self._labels:
            self._labels[subject] = self._label(subject)
        return self._labels[subject]

    def _label(self, subject: str) -> Words:
        words, entry = self._definition.words, self.entry
        if entry.get("per") == "attribute":
            ability = self._definition.fields.attributes.label_of(subject)
            return words(entry.get("each") or "{attribute}", attribute=ability, ability=ability)
        if entry.get("per"):
            return words(entry.get("each") or "{type}", type=subject)
        return words.optional(entry.get("name")) or ""


def _number(definition: Definition, key: str) -> _Number:
    if key not in definition.compiled:
        definition.compiled[key] = _Number(definition, key)
    found: _Number = definition.compiled[key]
    return found
