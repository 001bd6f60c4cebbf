"""Which of a game's results an attack's dice give: a miss, a hit, a critical, a row of a table."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from math import lcm
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import dice
from broquel.core.caching import cached
from broquel.core.dice import ExplainedDice, Faces
from broquel.core.dice.compiling import Compiler
from broquel.core.dice.counting import faces_in_words, read_faces
from broquel.core.explained import Source, Term, plus, total
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.formulas.vocabulary import TARGET
from broquel.core.game import AttackContext, Outcome
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg
from broquel.core.notation.syntax import Call, Name, Node, Roll, children, walk
from broquel.core.odds import branches
from broquel.core.rolling import PreparedRoll, RememberedDice, Roller, TypedDice
from broquel.systems import shared
from broquel.systems.game_file import consequences, terms
from broquel.systems.game_file.definition import USUAL_HITS, Definition
from broquel.systems.game_file.names import TABLE_ROLL, CheckedFormula, Stage
from broquel.systems.game_file.scope import Scope, ScopeCompiler

MAX_WAYS = 100_000
TOO_MANY_WAYS = msg(
    "its dice can fall in more than {n} ways, which is too many for exact odds", n=MAX_WAYS
)
_MOST_KEPT_ODDS = 100_000
Weighted = list[tuple[Outcome, int]]
DEGREES = {"miss": 0, "hit": 1, "critical": 2}
_NO_ROW: Record = {}
_NO_DICE = TypedDice()
ROLL, AGAINST = "roll", "against"
HARM_FORMULAS = ("damage", "protection", "minimum", "lasts")
AFTER_HARM_FORMULAS = ("wear", "leaves")
_EVENT_LABELS: Mapping[str, Words] = {
    "margin": msg("difference"),
    "natural": msg("natural roll"),
    ROLL: shared.ATTACK_ROLL,
    AGAINST: msg("Rolled against"),
}


class Result(Struct, frozen=True, eq=False):
    """What follows from one outcome of the dice."""

    values: Record
    """The attack's formulas, then the result's in their place, and then the row's."""
    entry: Record
    """The result in the file. It is empty for a plain hit or miss."""
    row: Record
    events: tuple[Name, ...]
    """The rolls that its formulas and the consequences read, on a hit."""
    events_of_harm: tuple[Name, ...]
    """The first of those, which are all that its odds need."""
    events_of_miss: tuple[Name, ...]
    is_house_rule: bool
    has_consequences: bool
    definition: Definition


class Results:
    """A game's results, in the order in which they are tried."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._compiler = _ThrowCompiler(definition)
        self.hits = definition.names.formula(definition.attack.get("hits") or USUAL_HITS)
        self._of_consequences = [
            [
                formula
                for entry in consequences.listed_for(definition, degree)
                for formula in consequences.formulas_of(definition, entry)
            ]
            for degree in (DEGREES["miss"], DEGREES["critical"])
        ]
        self.plain = self._result({}, {})
        self.special = [
            (
                definition.names.formula(entry.get("when") or "1"),
                [self._result(entry, row) for row in entry.get("rows") or (_NO_ROW,)],
            )
            for entry in definition.record.get("results", ())
        ]
        self.all = [self.plain, *(result for _, rows in self.special for result in rows)]
        self.tests = [self.hits, *(when for when, _ in self.special)]
        read = {*self.events_in(*self.tests), *(n for r in self.all for n in r.events_of_harm)}
        later = (name for each in self.all for name in (*each.events, *each.events_of_miss))
        self.counted = counted_faces({*read, *later})
        has_tables = any(result.row for result in self.all)
        self.read_only_margin = read <= {Name("margin"), Name("hits")} and not has_tables
        self.tests_read_sheets = any(test.names - read for test in self.tests)
        self.by_margin: dict[int, Outcome] = {}
        """The outcomes found so far, where the margin alone decides them."""
        self.odds: dict[Hashable, dict[tuple[Name, ...], dict[tuple[int, ...], Weighted]]] = {}
        """The cache of `outcome_weights`: by the rolls, the names read, and their values."""
        self.odds_kept = 0
        self._scopes: dict[str, Callable[[Throw], Scope]] = {}
        self._readers: dict[Name, Reader] = {}
        self._harm_readers: dict[Result, list[Reader]] = {}

    @cached
    def is_hit(self) -> "Reader":
        return self._compiler.value(self.hits.tree)

    @cached
    def cases(self) -> list[tuple["Reader", list[Result]]]:
        return [(self._compiler.value(when.tree), rows) for when, rows in self.special]

    def scope_of(self, key: str) -> Callable[["Throw"], Scope]:
        """The scope in which the dice of a number that has `rolled_by` are worked out."""
        if key not in self._scopes:
            names = self._definition.names.number(key).names
            self._scopes[key] = self._compiler.scope_reader(names)
        return self._scopes[key]

    def reader(self, event: Name) -> "Reader":
        if event not in self._readers:
            self._readers[event] = self._compiler.name_value(event)
        return self._readers[event]

    def harm_readers(self, result: Result) -> list["Reader"]:
        """Of the values that its harm takes from the rolls."""
        if result not in self._harm_readers:
            of_harm, _ = self.formulas(result.values)
            parts = (part for each in of_harm for part in self._rolled_parts(each.tree))
            self._harm_readers[result] = list(map(self._compiler.value, dict.fromkeys(parts)))
        return self._harm_readers[result]

    def _rolled_parts(self, node: Node) -> Iterator[Node]:
        """The parts of a formula whose values are all that it takes from the rolls."""
        names, inside = self._definition.names, list(walk(node))
        named = [each for each in inside if isinstance(each, Name)]
        if isinstance(node, Name) and names.is_dice(node):
            if names.meaning(node).kind == "number":
                formula = names.number(node.key)
                is_own = not (node.role or node.argument)
                yield from self._rolled_parts(formula.tree) if is_own else self.events_in(formula)
        elif any(isinstance(each, Roll) for each in inside) or any(
            names.is_dice(name) or names.meaning(name).stage == Stage.HARMED for name in named
        ):
            yield from (part for child in children(node) for part in self._rolled_parts(child))
        elif any(names.stage_of(name) == Stage.ROLLED for name in named):
            inner = [list(self._rolled_parts(child)) for child in children(node)]
            function = node.function if isinstance(node, Call) else ""
            if function == "if" or (function in ("+", "-") and not all(inner)):
                yield from (part for parts in inner for part in parts)
            else:
                yield node

    def _result(self, entry: Record, row: Record) -> Result:
        definition = self._definition
        values = {k: v for each in (definition.attack, entry, row) for k, v in each.items() if v}
        of_harm, after = self.formulas(values)
        added = definition.house_rules.get("results", ())
        is_house_rule = any(each["key"] == entry.get("key") for each in added)
        on_miss, on_hit = self._of_consequences
        first = self.events_in(*of_harm)
        events = tuple(dict.fromkeys((*first, *self.events_in(*after, *on_hit))))
        trees = (formula.tree for formula in (*after, *on_miss))
        read = {n for tree in trees for n in consequences.read_after_miss(definition.names, tree)}
        of_miss = tuple(name for name in self.events_in(*after, *on_miss) if name in read)
        does_more = consequences.has_any(values) or bool(definition.record.get("consequences"))
        return Result(
            values, entry, row, events, first, of_miss, is_house_rule, does_more, definition
        )

    def further_effects(self, weapon: Profile, outcome: Outcome | None) -> Iterator[Profile]:
        """Those of the outcome's result and of its row, or of all."""
        found = result_of(outcome) if outcome else None
        for result in self.all if outcome is None else found[:1] if found else ():
            yield from consequences.further_effects(
                self._definition, weapon, result.entry, result.row
            )

    def formulas(self, values: Record) -> tuple[list[CheckedFormula], list[CheckedFormula]]:
        """Those of its harm, and those that are read after it."""
        formula = self._definition.names.formula
        of_harm = [formula(values.get("damage", "damage"))]
        of_harm += [formula(values[key]) for key in HARM_FORMULAS[1:] if key in values]
        of_harm += [formula(values["taken"], True)] if "taken" in values else []
        return of_harm, [formula(values[key], True) for key in AFTER_HARM_FORMULAS if key in values]

    def events_in(self, *formulas: CheckedFormula) -> tuple[Name, ...]:
        meaning = self._definition.names.meaning
        names = sorted({name for formula in formulas for name in formula.names}, key=str)
        return tuple(
            name
            for name in names
            if meaning(name).kind == "event" and meaning(name).stage == Stage.ROLLED
        )


class AttackRoll(Protocol):
    def values(self, roller: Roller) -> tuple[int, int]:
        """What the dice show, and the total."""

    def showing(self, roller: Roller, faces: Faces, known: Mapping[Faces, int]) -> int: ...


def counted_faces(names: Iterable[Name]) -> dict[str, tuple[Faces, ...]]:
    """By the key of a roll, the faces that these names of rolls count."""
    found: dict[str, dict[Faces, None]] = {}
    for name in sorted(names, key=str):
        if name.argument is not None:
            found.setdefault(name.key, {})[read_faces(name.argument)] = None
    return {key: tuple(faces) for key, faces in found.items()}


def count_term(faces: Faces, count: int) -> Term:
    return Term(msg("Dice showing “{faces}”", faces=faces_in_words(faces)), count)


class Throw:
    """One attack's rolls, each made when a formula first reads it."""

    def __init__(self, picker: "ResultPicker", roller: Roller) -> None:
        self.picker, self._roller = picker, roller
        self.rolled: dict[str, tuple[int, int]] = {}
        """What each roll that has been made showed, and its total."""
        self.counts: dict[str, dict[Faces, int]] = {}

    def roll(self, key: str) -> tuple[int, int]:
        if (found := self.rolled.get(key)) is None:
            found = self.rolled[key] = self.picker.roll_named(key, self).values(self._roller)
        return found

    def showing(self, key: str, faces: Faces) -> int:
        self.roll(key)
        known = self.counts.setdefault(key, {})
        if faces not in known:
            known[faces] = self.picker.roll_named(key, self).showing(self._roller, faces, known)
        return known[faces]


Reader = Callable[[Throw], int]


class _ThrowCompiler(Compiler[Throw]):
    """For the tests that pick a result, which exact odds run for every way that the dice fall."""

    def __init__(self, definition: Definition) -> None:
        self._definition, self._of_scope = definition, ScopeCompiler(definition)

    def name_term(self, name: Name) -> Callable[[Throw], Term]:
        value = self.name_value(name)
        return lambda throw: Term("", value(throw))

    def name_dice(self, name: Name) -> Callable[[Throw], ExplainedDice] | None:
        if (dice := self._of_scope.name_dice(name)) is None:
            return None
        scope_of = self.scope_reader(self._definition.names.behind(name))
        return lambda throw: dice(scope_of(throw))

    def name_value(self, name: Name) -> Reader:
        definition, key = self._definition, name.key
        if definition.names.meaning(name).kind != "event":
            if definition.names.stage_of(name) == Stage.ROLLED:
                return self._late_number(name)
            return lambda throw: throw.picker.value_of(name)
        if name.argument is not None:
            faces = read_faces(name.argument)
            return lambda throw: throw.showing(key, faces)
        if key in definition.numbers or key in (ROLL, AGAINST):
            return lambda throw: throw.roll(key)[1]
        if key == "natural":
            whose = AGAINST if name.role == TARGET else ROLL
            return lambda throw: throw.roll(whose)[0]
        if key == "margin":
            return lambda throw: throw.roll(ROLL)[1] - throw.roll(AGAINST)[1]
        return lambda throw: 1 if throw.picker.results.is_hit(throw) else 0

    def _late_number(self, name: Name) -> Reader:
        """One that reads the rolls. Where nothing modifies it, it needs no terms."""
        names, entry = self._definition.names, self._definition.numbers.get(name.key)
        scope_of = self.scope_reader(names.behind(name))

        def explained(throw: Throw) -> int:
            return scope_of(throw).look_up(name).value

        if entry is None or name.role or any(map(entry.get, ("per", "typed", "ignored"))):
            return explained
        plain = self.value(names.number(name.key).tree)
        return lambda throw: (explained if name.key in throw.picker.modified else plain)(throw)

    def scope_reader(self, names: Iterable[Name]) -> Callable[[Throw], Scope]:
        """The attack's scope, with those of the names that are rolls."""
        meaning = self._definition.names.meaning
        events = sorted((name for name in names if meaning(name).kind == "event"), key=str)
        readers = [(name, self.name_value(name)) for name in events]

        def scope_of(throw: Throw) -> Scope:
            throw.picker.has_read_scope = True
            rolls = {
                name: event_term(self._definition, name, read(throw)) for name, read in readers
            }
            return replace(throw.picker.scope, events=rolls)

        return scope_of


def event_term(definition: Definition, name: Name, value: int) -> Term:
    if name.argument is not None:
        return count_term(read_faces(name.argument), value)
    own = definition.words.optional(definition.numbers.get(name.key, {}).get("name"))
    return Term(own or _EVENT_LABELS.get(name.key, name.key), value)


class ResultPicker:
    """The results of one attack on one target."""

    def __init__(self, scope: Scope, results: Results, rolls: Mapping[str, AttackRoll]) -> None:
        """`rolls` has `ROLL` and `AGAINST`."""
        self.scope, self.results, self._rolls = scope, results, rolls
        self._values: dict[Name, int] = {}
        self.has_read_scope = False
        """It has read more of the sheets than `_values` and its rolls' dice."""
        self._prepared: dict[Hashable, PreparedRoll] = {}
        self._alike: dict[Hashable, Outcome] = {}
        self._verdicts: dict[tuple[Result, int], Message] = {}

    def value_of(self, name: Name) -> int:
        """Of a name that reads no roll."""
        if (value := self._values.get(name)) is None:
            value = self._values[name] = self.scope.look_up(name).value
        return value

    @cached
    def modified(self) -> set[str]:
        """The keys of the attacker's numbers that have modifiers."""
        return {key for key in self.scope.definition.numbers if self.scope.holder.modifying(key)}

    def roll_named(self, key: str, throw: Throw) -> AttackRoll:
        return self._rolls.get(key) or self.own_roll(key, throw)

    def own_roll(self, key: str, throw: Throw) -> PreparedRoll:
        """The roll of a number that has `rolled_by`. Its dice may depend on earlier rolls."""
        definition = self.scope.definition
        entry, formula = definition.numbers[key], definition.names.number(key)
        if key in self._prepared:
            return self._prepared[key]
        scope = replace(self.results.scope_of(key)(throw), holder=self._roller_of(entry))
        label = definition.words(entry.get("name") or key)
        counted = self.results.counted.get(key, ())
        roll = PreparedRoll(key, scope.holder.who, label, scope.dice(formula.text), 0, counted)
        if not scope.events:
            self._prepared[key] = roll
        return roll

    def _roller_of(self, entry: Record) -> Combatant:
        return self.context.target if entry["rolled_by"] == TARGET else self.context.attacker

    @property
    def context(self) -> AttackContext:
        assert isinstance(self.scope.context, AttackContext)
        return self.scope.context

    def of_margin(self, margin: int) -> Outcome:
        """For results that read nothing else of the dice."""
        known = {} if self.results.tests_read_sheets else self.results.by_margin
        if (found := known.get(margin)) is None:
            throw = Throw(self, _NO_DICE)
            throw.rolled = {ROLL: (0, margin), AGAINST: (0, 0)}
            degree, result = self._result(throw, _NO_DICE)
            variant = self._variant(throw, result, result.events_of_harm if degree else ())
            found = known[margin] = Outcome(degree, variant=variant)
        return found

    def outcome_weights(self, rolls: Hashable, judge: Callable[[Roller], Outcome]) -> Weighted:
        """How often `judge` gives each outcome. `rolls` stands for the attack's two rolls.

        They are kept for every attack with such rolls whose names have the same values.
        """
        known = self.results.odds.setdefault((rolls, frozenset(self.modified)), {})
        for names, by_values in known.items():
            if found := by_values.get(tuple(map(self.value_of, names))):
                return found
        tests = list(branches(judge))
        whole, ways = lcm(*{branch.out_of for branch in tests}), Counter[int]()
        for branch in tests:
            ways[id(branch.result)] += branch.ways * (whole // branch.out_of)
        found = [(each, ways[id(each)]) for each in self._alike.values() if id(each) in ways]
        if not self.has_read_scope:
            if self.results.odds_kept > _MOST_KEPT_ODDS:
                self.results.odds.clear()
                self.results.odds_kept = 0
            self.results.odds_kept += len(found)
            known.setdefault(tuple(self._values), {})[tuple(self._values.values())] = found
        return found

    def for_odds(self, roller: Roller) -> Outcome:
        """Of all the throws that lead to the same harm, the outcome of the first stands for all."""
        if self.results.counted:
            roller = RememberedDice(roller)
        throw = Throw(self, roller)
        degree, result = self._result(throw, roller)
        key: Hashable = degree, result
        if events := result.events_of_harm if degree else ():
            # Every roll is made each time, since the odds need the same ones for the same dice.
            self._variant(throw, result, events)
            key = degree, result, *[read(throw) for read in self.results.harm_readers(result)]
        if (found := self._alike.get(key)) is None:
            found = self._alike[key] = Outcome(degree, variant=self._variant(throw, result, events))
        return found

    def decide(
        self, throw: Throw, roller: Roller, usual: int | None = None
    ) -> tuple[int, Result, Hashable]:
        """The degree, the result, and the variant that `result_of` reads.

        `usual` is the degree where no result sets one, if `hits` is not to decide it.
        """
        degree, result = self._result(throw, roller, usual)
        events = result.events if degree else result.events_of_miss
        return degree, result, self._variant(throw, result, events) if events else (result,)

    def _variant(self, throw: Throw, result: Result, events: tuple[Name, ...]) -> Hashable:
        reader = self.results.reader
        return result, *[reader(event)(throw) for event in events]

    def _result(self, throw: Throw, roller: Roller, usual: int | None = None) -> tuple[int, Result]:
        results = self.results
        result, degree = results.plain, usual
        for holds, rows in results.cases:
            if holds(throw):
                result = rows[0]
                degree = DEGREES.get(result.entry.get("counts_as", ""), usual)
                break
        if degree is None:
            degree = 1 if results.is_hit(throw) else 0
        if result.row:
            _, total = self.table_roll(result).values(roller)
            row = consequences.row_for(result.entry, total)
            result = next(each for each in rows if each.row is row)
        return degree, result

    def table_roll(self, result: Result) -> PreparedRoll:
        entry = result.entry
        if (slot := (TABLE_ROLL, entry["key"])) not in self._prepared:
            who, table = self.context.attacker.who, dice.parse(entry["table"])
            self._prepared[slot] = PreparedRoll(TABLE_ROLL, who, self.name_of(result), table)
        return self._prepared[slot]

    def name_of(self, result: Result) -> Message:
        return self.scope.definition.words(result.entry.get("name") or result.entry["key"])

    def told(self, text: str) -> Message:
        who, target = self.context.attacker.who, self.context.target.who
        return self.scope.definition.words(text, who=who, target=target)

    def verdict(self, result: Result, degree: int) -> Message:
        """The attack's line in the log, with the row of its table if it has one."""
        if (result, degree) not in self._verdicts:
            self._verdicts[result, degree] = self._verdict(result, degree)
        return self._verdicts[result, degree]

    def _verdict(self, result: Result, degree: int) -> Message:
        target = self.context.target
        line = shared.verdict(bool(degree), target)
        if text := result.entry.get("text"):
            line = self.told(text)
        elif result.entry and degree:
            line = msg("{result}: it hits {who}.", result=self.name_of(result), who=target.who)
        elif result.entry:
            line = msg("{result}: it misses {who}.", result=self.name_of(result), who=target.who)
        if text := result.row.get("text"):
            line = msg("{sentence} {next}", sentence=line, next=self.told(text))
        return line

    def working(
        self, usual: tuple[Term, ...], result: Result, throw: Throw, roller: Roller
    ) -> tuple[Term, ...]:
        """`usual`, the game's own rolls, and a note of each house rule that had a part."""
        definition, working = self.scope.definition, list(usual)
        for key in [key for key in throw.rolled if key not in self._rolls]:
            entry = definition.numbers[key]
            label, owner = definition.words(entry.get("name") or key), self._roller_of(entry).id
            parts = self.own_roll(key, throw).terms(roller)
            working.append(total(label, *parts, source=definition.source_of(entry), owner=owner))
        if result.row:
            parts, source = (
                self.table_roll(result).terms(roller),
                definition.source_of(result.entry),
            )
            working.append(total(self.name_of(result), *parts, source=source))
        for known in throw.counts.values():
            working += (replace(count_term(*e), source=definition.source) for e in known.items())
        notes: list[Words] = []
        if result.is_house_rule:
            when = result.entry.get("when") or "1"
            notes.append(msg("{what} when {formula}", what=self.name_of(result), formula=when))
        if "hits" in definition.changed:
            notes.append(msg("it hits when {formula}", formula=self.results.hits.text))
        if notes:
            first = working.pop(0) if working else Term(shared.ATTACK_ROLL, 0, Source.GM)
            working.insert(0, plus(first, *map(terms.house_rule, notes)))
        return tuple(working)


def result_of(outcome: Outcome) -> tuple[Result, dict[Name, Term]] | None:
    """The result that `ResultPicker.decide` found, and the rolls that its formulas read."""
    if not isinstance(outcome.variant, tuple):
        return None
    result, *values = outcome.variant
    names = result.events if outcome.degree else result.events_of_miss
    pairs = zip(names, values, strict=False)
    return result, {name: event_term(result.definition, name, n) for name, n in pairs}
