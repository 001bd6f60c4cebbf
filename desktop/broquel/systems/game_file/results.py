"""Which of a game's results an attack's dice give: a miss, a hit, a critical, a row of a table."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import dice
from broquel.core.ability_fields import THEN
from broquel.core.caching import cached
from broquel.core.dice import ExplainedDice
from broquel.core.dice.compiling import Compiler
from broquel.core.explained import Source, Term, plus, total
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.formulas.vocabulary import TARGET
from broquel.core.game import AttackContext, Outcome
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg
from broquel.core.notation.syntax import Name, Node, Roll, children, walk
from broquel.core.rolling import PreparedRoll, Roller, TypedDice
from broquel.systems import shared
from broquel.systems.game_file import consequences, terms
from broquel.systems.game_file.definition import USUAL_HITS, Definition
from broquel.systems.game_file.names import TABLE_ROLL, CheckedFormula, Stage
from broquel.systems.game_file.scope import Scope, ScopeCompiler

MAX_WAYS = 100_000
TOO_MANY_WAYS = msg(
    "its dice can fall in more than {n} ways, which is too many for exact odds", n=MAX_WAYS
)
DEGREES = {"miss": 0, "hit": 1, "critical": 2}
_NO_ROW: Record = {}
_NO_DICE = TypedDice()
ROLL, AGAINST = "roll", "against"
HARM_FORMULAS = ("damage", "protection", "minimum", "lasts")
AFTER_HARM_FORMULAS = ("taken", "wear", "leaves")


class Result(Struct, frozen=True, eq=False):
    """What follows from one outcome of the dice."""

    values: Record
    """The attack's formulas, then the result's in their place, and then the row's."""
    entry: Record
    """The result in the file. It is empty for a plain hit or miss."""
    row: Record
    events: tuple[Name, ...]
    """The rolls that its formulas read, on a hit."""
    events_of_miss: tuple[Name, ...]
    is_house_rule: bool
    has_consequences: bool


class Results:
    """A game's results, in the order in which they are tried."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._compiler = _ThrowCompiler(definition)
        self.hits = definition.names.formula(definition.attack.get("hits") or USUAL_HITS)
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
        read = {*self.events_in(*self.tests), *(name for each in self.all for name in each.events)}
        has_tables = any(result.row for result in self.all)
        self.read_only_margin = read <= {Name("margin"), Name("hits")} and not has_tables
        self.tests_read_sheets = any(test.names - read for test in self.tests)
        self.by_margin: dict[int, Outcome] = {}
        """The outcomes found so far, where the margin alone decides them."""
        self._scopes: dict[str, Callable[[Throw], Scope]] = {}
        self._readers: dict[tuple[Result, bool], tuple[list[Reader], list[Reader]]] = {}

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

    def readers(self, result: Result, is_hit: bool) -> tuple[list["Reader"], list["Reader"]]:
        """Of the rolls that its formulas read, and of the values that its harm takes from them."""
        if (result, is_hit) not in self._readers:
            of_harm, _ = self.formulas(result.values)
            if text := result.values.get("taken"):
                of_harm.append(self._definition.names.formula(text, after_harm=True))
            parts = (part for each in of_harm for part in self._rolled_parts(each.tree))
            events = result.events if is_hit else result.events_of_miss
            self._readers[result, is_hit] = (
                list(map(self._compiler.name_value, events)),
                list(map(self._compiler.value, dict.fromkeys(parts))) if is_hit else [],
            )
        return self._readers[result, is_hit]

    def _rolled_parts(self, node: Node) -> Iterator[Node]:
        """The largest parts of a formula that read the rolls, and are numbers before any harm."""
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
            yield node

    def _result(self, entry: Record, row: Record) -> Result:
        definition = self._definition
        values = {k: v for each in (definition.attack, entry, row) for k, v in each.items() if v}
        of_harm, after = self.formulas(values)
        added = definition.house_rules.get("results", ())
        is_house_rule = any(each["key"] == entry.get("key") for each in added)
        events = self.events_in(*of_harm, *after)
        of_miss, does_more = self.events_in(*after), consequences.has_any(values)
        return Result(values, entry, row, events, of_miss, is_house_rule, does_more)

    def further_effects(self, weapon: Profile, outcome: Outcome | None) -> Iterator[Profile]:
        """Those of the outcome's result and of its row, or of all."""
        found = result_of(outcome) if outcome else None
        for result in self.all if outcome is None else found[:1] if found else ():
            key = result.entry.get("key", "")
            listed = (*result.entry.get(THEN, ()), *result.row.get(THEN, ()))
            for number, values in enumerate(listed):
                name = values.get("name") or result.entry.get("name") or key
                id, label = f"{key} {number}", self._definition.words(name)
                yield Profile(id, name, THEN, values, weapon.item, label)

    def formulas(self, values: Record) -> tuple[list[CheckedFormula], list[CheckedFormula]]:
        """Those of its harm, and those that are read after it."""
        formula = self._definition.names.formula
        of_harm = [formula(values.get("damage", "damage"))]
        of_harm += [formula(values[key]) for key in HARM_FORMULAS[1:] if key in values]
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


class Throw:
    """One attack's rolls, each made when a formula first reads it."""

    def __init__(self, judge: "Judge", roller: Roller) -> None:
        self.judge, self._roller = judge, roller
        self.rolled: dict[str, tuple[int, int]] = {}
        """What each roll that has been made showed, and its total."""

    def roll(self, key: str) -> tuple[int, int]:
        if (found := self.rolled.get(key)) is None:
            found = self.rolled[key] = self.judge.roll_named(key, self).values(self._roller)
        return found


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
            return lambda throw: throw.judge.value_of(name)
        if key in definition.numbers or key in (ROLL, AGAINST):
            return lambda throw: throw.roll(key)[1]
        if key == "natural":
            whose = AGAINST if name.role == TARGET else ROLL
            return lambda throw: throw.roll(whose)[0]
        if key == "margin":
            return lambda throw: throw.roll(ROLL)[1] - throw.roll(AGAINST)[1]
        return lambda throw: 1 if throw.judge.results.is_hit(throw) else 0

    def _late_number(self, name: Name) -> Reader:
        """One that reads the rolls. Where nothing modifies it, it needs no terms."""
        names, entry = self._definition.names, self._definition.numbers.get(name.key)
        scope_of = self.scope_reader(names.behind(name))

        def explained(throw: Throw) -> int:
            return scope_of(throw).look_up(name).value

        if entry is None or name.role or any(map(entry.get, ("per", "typed", "ignored"))):
            return explained
        plain = self.value(names.number(name.key).tree)
        return lambda throw: (explained if name.key in throw.judge.modified else plain)(throw)

    def scope_reader(self, names: Iterable[Name]) -> Callable[[Throw], Scope]:
        """The attack's scope, with those of the names that are rolls."""
        meaning = self._definition.names.meaning
        events = sorted((name for name in names if meaning(name).kind == "event"), key=str)
        readers = [(name, self.name_value(name)) for name in events]
        return lambda throw: replace(
            throw.judge.scope,
            events={name: event_term(name, read(throw)) for name, read in readers},
        )


def event_term(name: Name, value: int) -> Term:
    return Term(msg("difference") if name.key == "margin" else name.key, value)


class Judge:
    """The results of one attack on one target."""

    def __init__(self, scope: Scope, results: Results, rolls: Mapping[str, AttackRoll]) -> None:
        """`rolls` has `ROLL` and `AGAINST`."""
        self.scope, self.results, self._rolls = scope, results, rolls
        self._values: dict[Name, int] = {}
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
        roll = PreparedRoll(key, scope.holder.who, label, scope.dice(formula.text))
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
            degree, _, variant = self.decide(throw, _NO_DICE)
            found = known[margin] = Outcome(degree, variant=variant)
        return found

    def for_odds(self, roller: Roller) -> Outcome:
        """Of all the throws that lead to the same harm, the outcome of the first stands for all."""
        throw = Throw(self, roller)
        degree, result, variant = self.decide(throw, roller)
        key = degree, result, *[read(throw) for read in self.results.readers(result, degree > 0)[1]]
        if (found := self._alike.get(key)) is None:
            found = self._alike[key] = Outcome(degree, variant=variant)
        return found

    def decide(
        self, throw: Throw, roller: Roller, usual: int | None = None
    ) -> tuple[int, Result, Hashable]:
        """The degree, the result, and the variant that `result_of` reads.

        `usual` is the degree where no result sets one, if `hits` is not to decide it.
        """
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
            result = next((r for r in reversed(rows) if r.row.get("from", 0) <= total), rows[0])
        if not result.events:
            return degree, result, (result,)
        events, _ = results.readers(result, degree > 0)
        return degree, result, (result, *[read(throw) for read in events])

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
    """The result that `Judge.decide` found, and the rolls that its formulas read."""
    if not isinstance(outcome.variant, tuple):
        return None
    result, *values = outcome.variant
    names = result.events if outcome.degree else result.events_of_miss
    return result, {name: event_term(name, n) for name, n in zip(names, values, strict=False)}
