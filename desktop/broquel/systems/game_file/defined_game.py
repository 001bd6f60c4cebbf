"""What any game takes from its file: its numbers, its turn order, its pools, what it forbids."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from functools import cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import THEN
from broquel.core.dice import ExplainedDice
from broquel.core.explained import Term
from broquel.core.fields import MAX_NUMBER, Record, changed
from broquel.core.fight.state import Combatant, Fight, alone
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import AbilityContext, Game, HealthRules, Stat
from broquel.core.items import Profile
from broquel.core.messages import Message
from broquel.core.names import fold
from broquel.core.notation.syntax import Name
from broquel.systems import shared
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.names import (
    ATTACK,
    DAMAGE,
    DEFENCE,
    HP,
    INITIATIVE,
    PROTECTION,
    TABLE_ROLL,
    CheckedFormula,
    Stage,
)
from broquel.systems.game_file.scope import Scope
from broquel.systems.game_file.sheet_fields import read_setting
from broquel.systems.game_file.terms import NOTHING

if TYPE_CHECKING:
    from broquel.systems.game_file.results import Results

_OF_SHEETS = ("numbers", "pools", "traits", "turns", "wounds")
"""The parts of a game whose formulas are worked out for a sheet alone."""
_GAMES_TRAIT = "game-"
"""How the ids of the traits that a game gives start."""
_TAKEN_IN_REPORTS = ("name", "attacks", DEFENCE)


class DefinedGame(Game):
    rulings: Record = {}  # noqa: RUF012
    """For the numbers of a sheet, where a caller has no fight to give its own."""

    def __init__(self, definition: Definition, book: Record, rules: Record) -> None:
        self.definition, self.rules = definition, rules
        self.book = book
        """Its record without the house rules."""
        self.record = record = definition.record
        self.key = record["key"]
        self.title = definition.words(record["name"])
        rolled = (key for key, entry in definition.numbers.items() if entry.get("rolled_by"))
        later = record.get("consequences", ())
        self.own_rolls = (PROTECTION, TABLE_ROLL, *rolled, *(entry["key"] for entry in later))
        entries = (*record.get("results", ()), *later)
        rows = (each for entry in entries for each in (entry, *entry.get("rows", ())))
        named = (effect.get("name") for each in rows for effect in each.get(THEN, ()))
        own = (entry.get("name") or entry["key"] for entry in entries)
        self.own_effects = (*filter(None, named), *own)
        self._turns: Record = record.get("turns", {})
        self.rolls_initiative = bool(self._turns.get("roll"))
        self.orders_each_round = bool(self._turns.get("each_round"))
        fields = definition.fields.rulings.by_key
        self.new_rulings = {
            **self.new_rulings,
            **{
                entry["key"]: read_setting(fields[entry["key"]], entry["new"])
                for entry in record.get("rulings", ())
                if entry.get("new") not in (None, "")
            },
        }

    def under(self, rulings: Record) -> Self:
        """The same game, for a campaign with these rulings."""
        if not self._sheet_reads_rulings:
            return self
        game = copy(self)
        game.rulings = rulings
        game.health = game.health_rules()
        return game

    @abstractmethod
    def health_rules(self) -> HealthRules:
        """Those that read this game's formulas."""

    @cached_property
    def results(self) -> "Results":
        from broquel.systems.game_file.results import Results  # No sheet needs it at start-up.

        return Results(self.definition)

    def attack_formulas(self) -> Iterator[CheckedFormula]:
        """All that the odds of an attack or a save, or whether it is allowed, depend on."""
        record, names = self.record, self.definition.names
        yield from map(names.number, self.definition.numbers)
        yield from self.results.tests
        for result in self.results.all:
            of_harm, after = self.results.formulas(result.values)
            yield from (*of_harm, *after)
        rules = (rule for rule in record.get("forbidden", ()) if rule.get("to", ATTACK) == ATTACK)
        sections = (record.get(key, {}) for key in ("attack", "saves", "harm", "turns"))
        for entry in (*sections, *rules, *record.get("answers", ()), *record.get("wounds", ())):
            keys = ("roll", "against", "reach", "when", "plus", "passes", "protection")
            yield from (names.formula(entry[key]) for key in keys if entry.get(key))

    @cached_property
    def reads(self) -> Reads:  # type: ignore[override]
        return reduce(or_, (formula.reads for formula in self.attack_formulas()), Reads.DISTANCE)

    @cached_property
    def rolls_read_distance(self) -> bool:  # type: ignore[override]
        from broquel.systems.game_file import consequences

        forbidding = {rule["when"] for rule in self.record.get("forbidden", ())}
        found = Counter(f.text for f in self.attack_formulas() if Reads.DISTANCE in f.reads)
        entries = self.record.get("consequences", ())
        later = (f for entry in entries for f in consequences.formulas_of(self.definition, entry))
        return bool(found - Counter(forbidding)) or any(Reads.DISTANCE in f.reads for f in later)

    @cached_property
    def _health_names(self) -> tuple[list[str], bool]:
        """The pools that its attacks read, and whether they read health itself."""
        meaning = self.definition.names.meaning
        names = {name for formula in self.attack_formulas() for name in formula.names}
        read = [name for name in names if Reads.HEALTH in meaning(name).reads]
        pools = sorted({fold(name.argument or "") for name in read if meaning(name).kind == "pool"})
        return pools, any(meaning(name).kind != "pool" for name in read)

    def health_read(self, fighter: Combatant) -> Hashable:
        pools, reads_health = self._health_names
        spent = tuple([fighter.spent.get(key, 0) for key in pools])
        return (*spent, fighter.out, *fighter.health.values()) if reads_health else spent

    def number(self, fight: Fight, fighter: Combatant, name: Name) -> Term:
        rulings = fight.rulings if fight.system else self.rulings
        resolved, _ = self.definition.names.resolve(Name(name.key, "", name.argument))
        return Scope(self, self.definition, fighter, rulings, fight=fight).look_up(resolved)

    @cached_property
    def _sheet_reads_rulings(self) -> bool:
        texts = fold(" ".join(str(self.record.get(key, "")) for key in _OF_SHEETS))
        return any(fold(key) in texts for key in self.definition.fields.rulings.by_key)

    def scope(self, fighter: Combatant, weapon: Profile | None = None, subject: str = "") -> Scope:
        if weapon and not subject:
            subject = weapon.values.get("type", "")
        return Scope(self, self.definition, fighter, self.rulings, weapon, subject)

    def scope_in(self, context: AbilityContext) -> Scope:
        fight, weapon = context.fight, context.ability
        type = weapon.values.get("type", "")
        return Scope(
            self, self.definition, context.attacker, fight.rulings, weapon, type, context, {}, fight
        )

    def object_sheet(self, name: str, hp: int, defence: int) -> Record:
        quick = self.health.quick_sheet(name, hp)
        return changed(quick, (sheet.OVERRIDES.key, DEFENCE), defence)

    def defence(self, fighter: Combatant) -> Term:
        return self.scope(fighter).number(DEFENCE)

    def initiative(self, fighter: Combatant) -> Term:
        if INITIATIVE not in self.definition.numbers:
            return NOTHING
        return self.scope(fighter).number(INITIATIVE)

    def initiative_dice(self, fighter: Combatant) -> ExplainedDice:
        return self.scope(fighter).dice(self._turns.get("roll", ""))

    def attack_bonus(self, fighter: Combatant, weapon: Profile) -> Term:
        return self.scope(fighter, weapon).number(ATTACK)

    def rank(self, fighter: Combatant) -> tuple[int, ...]:
        rolled = fighter.initiative or 0
        first = rolled if self.rolls_initiative else self.initiative(fighter).value
        scope, ties = self.scope(fighter), self._turns.get("ties", ())
        return (-first, *(-scope.value(tie["first"]) for tie in ties))

    @cached_property
    def shown_numbers(self) -> dict[str, Record]:
        """Those that a sheet can show."""
        definition = self.definition
        return {
            key: entry
            for key, entry in definition.numbers.items()
            if entry.get("name") and key not in (ATTACK, DAMAGE)
            if not (entry.get("hidden") or entry.get("rolled_by"))
            if (formula := definition.names.number(key)).stage == Stage.SHEET
            if not formula.has_dice
        }

    def subjects(self, entry: Record) -> list[str]:
        """The types or the attributes that a number has a value for."""
        fields = self.definition.fields
        named = fields.types if entry["per"] == "type" else fields.attributes
        return [option.key for option in named.options]

    def stats(self, fighter: Combatant, rulings: Record) -> list[Stat]:
        """The plain numbers, the attacks, and then the numbers by type or by attribute."""
        definition, words = self.definition, self.definition.words
        plain, by_subject = [], []
        for key, entry in self.shown_numbers.items():
            scope, signed = Scope(self, definition, fighter, rulings), entry.get("signed", False)
            if (when := entry.get("shown_when")) and not scope.value(when):
                continue
            group = words.optional(entry.get("group"))
            if not entry.get("per"):
                states = tuple(self.states(scope, key))
                plain.append(
                    Stat(
                        key,
                        self.defence(fighter) if key == DEFENCE else scope.number(key),
                        group or shared.BASICS,
                        signed,
                        "",
                        states,
                    )
                )
                continue
            for subject in self.subjects(entry):
                term = Scope(self, definition, fighter, rulings, None, subject).number(key)
                by_subject.append(
                    Stat(f"{key}.{subject}", term, group or words(entry["name"]), signed)
                )
        return [*plain, *shared.attack_stats(self, fighter), *by_subject]

    def states(self, scope: Scope, key: str) -> Iterator[Term]:
        """One number in the other circumstances that the file lists for it."""
        for state in self.definition.numbers[key].get("states", ()):
            if not state.get("when") or scope.value(state["when"]):
                term = replace(scope, holder=_in_state(scope.holder, state)).number(key)
                yield replace(term, label=self.definition.words(state["name"]))

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        numbers = self.definition.numbers
        found: dict[str, object] = {}
        for key in dict.fromkeys(
            [*(k for k in (HP, INITIATIVE) if k in numbers), *self.shown_numbers]
        ):
            if key in _TAKEN_IN_REPORTS:
                continue
            found[key] = self.scope(fighter).number(key).value
            if numbers[key].get("per"):
                subjects = self.subjects(numbers[key])
                found[key] = {s: self.scope(fighter, None, s).number(key).value for s in subjects}
        return found

    def with_common_parts(self, character: Record) -> Record:
        return self._with_traits(self._with_pools(character))

    @cached_property
    def common_traits(self) -> list[tuple[str, Record]]:
        """Each as a sheet would have it, after the formula that says who does."""
        found: list[tuple[str, Record]] = []
        for number, entry in enumerate(self.record.get("traits", ()), 1):
            id = f"{_GAMES_TRAIT}{number}"
            trait = {sheet.ID.key: id, sheet.NAME.key: entry["name"]}
            if entry.get("description"):
                trait[sheet.NOTES.key] = entry["description"]
            for key in (key for key in sheet.NESTED if entry.get(key)):
                uses = enumerate(entry[key], 1)
                trait[key] = [{**use, sheet.ID.key: f"{id}-{key}-{n}"} for n, use in uses]
            found.append((entry.get("when") or "1", trait))
        return found

    def _with_traits(self, character: Record) -> Record:
        """They replace those of any earlier rules. A sheet's own of the same name stays instead."""
        listed = character.get(sheet.TRAITS, ())
        own = [trait for trait in listed if not sheet.ID.of(trait).startswith(_GAMES_TRAIT)]
        if not self.common_traits and len(own) == len(listed):
            return character
        scope, taken = self.scope(alone(character)), {fold(sheet.NAME.of(each)) for each in own}
        for when, trait in self.common_traits:
            if fold(sheet.NAME.of(trait)) not in taken and scope.value(when):
                own.append(trait)
        return changed(character, (sheet.TRAITS,), own or None)

    def _with_pools(self, character: Record) -> Record:
        """A pool that the sheet has by the same name stays as it is."""
        if not (entries := self.record.get("pools")):
            return character
        scope, own = self.scope(alone(character)), list(sheet.POOLS.of(character))
        taken = {fold(sheet.NAME.of(pool)) for pool in own}
        for entry in entries:
            most = min(scope.value(entry["max"]), MAX_NUMBER)
            if most > 0 and fold(entry["name"]) not in taken:
                given = {key: entry[key] for key in ("name", "recharge") if key in entry}
                own.append({**given, sheet.MAXIMUM.key: most})
        return {**character, sheet.POOLS.key: own} if own else character

    def join_objections(self, fight: Fight, fighter: Combatant) -> Iterator[Message]:
        return self._forbidden("join", fight, fighter)

    @cached_property
    def forbids_moves(self) -> bool:  # type: ignore[override]
        return any(rule.get("to") == "move" for rule in self.record.get("forbidden", ()))

    def move_objections(self, fight: Fight, fighter: Combatant) -> Iterator[Message]:
        return self._forbidden("move", fight, fighter)

    def _forbidden(self, act: str, fight: Fight, fighter: Combatant) -> Iterator[Message]:
        for rule in self.record.get("forbidden", ()):
            scope = Scope(self, self.definition, fighter, fight.rulings, fight=fight)
            if rule.get("to") == act and scope.value(rule["when"]):
                yield self.definition.words(rule["text"], who=fighter.who, zone=str(fighter.at))


def _in_state(fighter: Combatant, state: Record) -> Combatant:
    if stance := state.get("stance"):
        fighter = replace(fighter, stances=(*fighter.stances, stance))
    if kind := state.get("lost"):
        ids = (sheet.ID.of(piece.item) for piece in fighter.held(kind))
        fighter = replace(fighter, lost=(*fighter.lost, *ids))
    if kind := state.get("without"):
        items = [piece.item for piece in fighter.held(kind)]
        kept = {
            key: [i for i in fighter.sheet.get(key, ()) if i not in items] for key in sheet.LISTS
        }
        fighter = replace(fighter, sheet={**fighter.sheet, **kept})
    return fighter
