"""All of an attack that follows from the two sheets, worked out once: its dice and its harm."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.caching import cached
from broquel.core.dice import Dice, ExplainedDice, Faces, Weights, convolve
from broquel.core.explained import Source, Term, at_least, minus, noted, plus, rows, total
from broquel.core.formulas.vocabulary import TARGET
from broquel.core.game import Outcome
from broquel.core.messages import Words, msg
from broquel.core.notation.syntax import Name
from broquel.core.rolling import PreparedRoll, RememberedDice, Roller, RollResult
from broquel.systems import shared
from broquel.systems.game_file import terms
from broquel.systems.game_file.names import ATTACK, DAMAGE, DEFENCE, PROTECTION
from broquel.systems.game_file.results import (
    AGAINST,
    MAX_WAYS,
    ROLL,
    Result,
    ResultPicker,
    Results,
    Throw,
    Weighted,
    result_of,
)
from broquel.systems.game_file.scope import Scope, compiled, repeating_field
from broquel.systems.wound_track import WoundTrack

_MOST_TURNS = 1_000
_MOST_HARMS = 500
_MOST_REMEMBERED = 100
_DAMAGE, _PROTECTION = Name(DAMAGE), Name(PROTECTION)
_DAMAGE_ROLL, _PROTECTION_ROLL = msg("Damage roll"), msg("Protection")
_DEFENCE_ROLL = msg("Defence roll")


class _WithAddedDice:
    """The attacker's dice, with those that modifiers add."""

    def __init__(self, roll: PreparedRoll, added: shared.AddedDice) -> None:
        self._roll, self._added = roll, added

    def values(self, roller: Roller) -> tuple[int, int]:
        shown, whole = self._roll.values(roller)
        return shown, whole + sum(term.value for term in self._added.terms(roller))

    def showing(self, roller: Roller, faces: Faces, known: Mapping[Faces, int]) -> int:
        return self._roll.showing(roller, faces, known)


class RolledHarm(Struct, frozen=True):
    damage: Term
    protection: Term
    taken: Term


def _with_house_rule(scope: Scope, key: str, text: str) -> ExplainedDice:
    dice = scope.dice(text)
    if key not in scope.definition.changed:
        return dice
    return ExplainedDice(dice.dice, (*dice.terms, terms.house_rule(text)))


def _differences(first: PreparedRoll, second: PreparedRoll) -> Weights:
    """How often the first beats the second by each amount."""
    taken = second.totals()
    if len(taken) == 1:
        return first.totals(-next(iter(taken)))
    return convolve(first.totals(), {-n: ways for n, ways in taken.items()})


class PreparedHarm:
    """The harm of one result. Its scope has the rolls that the result's formulas read."""

    def __init__(self, scope: Scope, result: Result) -> None:
        self.scope, self.result = scope, result
        self._rolled: dict[tuple[RollResult | None, RollResult | None], RolledHarm] = {}

    @cached
    def lands(self) -> int:
        text = self.result.values.get("lasts")
        if not (text and self.scope.game.health.counts_points):
            return 1
        return max(1, min(self.scope.value(text), _MOST_TURNS))

    @cached
    def source(self) -> Source:
        """Who says that the damage is as it is."""
        definition, weapon = self.scope.definition, self.scope.weapon
        if DAMAGE in self.result.values:
            return definition.source_of(self.result.entry)
        repeating = weapon and repeating_field(definition, DAMAGE, weapon.values)
        if repeating and DAMAGE not in definition.changed:
            return definition.source_of(repeating)
        return definition.source_of(definition.numbers[DAMAGE])

    @cached
    def _rolls(self) -> tuple[Words, PreparedRoll, PreparedRoll, int | None]:
        """Its label, its damage, the target's protection, and the least that it does."""
        scope, values = self.scope, self.result.values
        assert scope.context
        counts_points, target = scope.game.health.counts_points, scope.context.target
        label = sheet.DAMAGE.label if counts_points else _DAMAGE_ROLL
        dealt = scope.dice(values.get(DAMAGE, DAMAGE))
        stopped = _with_house_rule(scope, PROTECTION, values.get(PROTECTION, ""))
        return (
            label,
            PreparedRoll("damage", scope.holder.who, label, dealt),
            PreparedRoll(PROTECTION, target.who, _PROTECTION_ROLL, stopped),
            max(0, scope.value(values.get("minimum", ""))) if counts_points else None,
        )

    def roll(self, roller: Roller) -> RolledHarm:
        """Dice that have fallen the same way before have their working ready."""
        _, damage, protection, _ = self._rolls
        thrown = damage.thrown(roller), protection.thrown(roller)
        if (found := self._rolled.get(thrown)) is None:
            found = self._worked_out(*thrown)
            if len(self._rolled) < _MOST_REMEMBERED:
                self._rolled[thrown] = found
        return found

    def _worked_out(self, dealt: RollResult | None, soaked: RollResult | None) -> RolledHarm:
        scope, (label, damage, protection, lowest) = self.scope, self._rolls
        definition = scope.definition
        assert scope.weapon
        name, owner = scope.weapon.name, scope.holder.id
        amount = total(name, *damage.terms_of(dealt), source=self.source, owner=owner)
        stopped = terms.unnamed(terms.flattened(*protection.terms_of(soaked)))
        stops_nothing = not any(
            row.term.value or row.term.shown or row.term.unused for row in rows(stopped)
        )
        parts: tuple[Term, ...] = (amount,) if stops_nothing else (amount, minus(stopped))
        if text := self.result.values.get("taken"):
            after = replace(scope, events={**scope.events, _DAMAGE: amount, _PROTECTION: stopped})
            formula = definition.names.formula(text, after_harm=True)
            own = after.term(formula)
            parts = (*terms.flattened(own), *scope.house_rule("taken", text))
            if _DAMAGE in formula.names and all(row.term.label != name for row in rows(own)):
                compared = replace(amount, label=_DAMAGE_ROLL)
                parts = (*parts, noted(compared, msg("the harm follows from it")))
        source = definition.source_of(definition.numbers[DAMAGE])
        taken = total(label, *parts, source=source)
        if lowest is not None:
            taken = at_least(
                lowest, taken, Source.GM if "minimum" in definition.changed else source
            )
        return RolledHarm(amount, stopped, taken)

    @cached
    def weights(self) -> Weights | None:
        """How often `roll` gives each harm. None where there are too many ways to try."""
        _, damage, protection, lowest = self._rolls
        if text := self.result.values.get("taken"):
            dealt, stopped = damage.totals(), protection.totals()
            if len(dealt) * len(stopped) > MAX_WAYS:
                return None
            harms: Iterable[tuple[int, int]] = self._by_formula(text, dealt, stopped)
        else:
            harms = _differences(damage, protection).items()
        found: dict[int, int] = {}
        for n, ways in harms:
            harm = n if lowest is None or n > lowest else lowest
            found[harm] = found.get(harm, 0) + ways
        return found

    def _by_formula(self, text: str, dealt: Weights, stopped: Weights) -> Iterator[tuple[int, int]]:
        definition, events = self.scope.definition, dict(self.scope.events)
        scope = replace(self.scope, events=events)
        taken = compiled(definition, definition.names.formula(text, after_harm=True)).value
        for protection, protection_ways in stopped.items():
            events[_PROTECTION] = Term("", protection)
            for damage, ways in dealt.items():
                events[_DAMAGE] = Term("", damage)
                yield taken(scope), ways * protection_ways


class PreparedAttack:
    def __init__(self, scope: Scope, results: Results, against: str, answer: Words = "") -> None:
        """`against` is the formula that the roll is compared with, by the target's `answer`."""
        assert scope.context
        self.scope, self.results = scope, results
        self._texts = roll, _ = scope.definition.attack.get(ROLL, ""), against
        attacker, weapon = scope.holder, scope.context.ability
        self.bonus = scope.number(ATTACK)
        rolled = _with_house_rule(scope, ROLL, roll)
        counted = results.counted.get(ROLL, ())
        self._roll = PreparedRoll("attack", attacker.who, shared.ATTACK_ROLL, rolled, 0, counted)
        self.added = shared.attack_dice(attacker, weapon)
        self._prepare_defence(_with_house_rule(scope, AGAINST, against), answer)
        own = _WithAddedDice(self._roll, self.added) if self.added else self._roll
        self.picker = ResultPicker(scope, results, {ROLL: own, AGAINST: self._against})
        self.usual_harm = PreparedHarm(scope, results.plain)
        self._harms: dict[Hashable, PreparedHarm] = {}
        self._weighted: Weighted | None = None
        self._ranks: dict[int, int] = {}

    def _prepare_defence(self, against: ExplainedDice, answer: Words) -> None:
        """The defence on show is what is added to the target's dice, or else its number."""
        scope = self.scope
        assert scope.context
        target, parts = scope.context.target, against.terms
        self._defence_rolls = bool(against.dice.groups)
        constant = (Term("", against.dice.constant),) if against.dice.constant else ()
        first = parts[0] if parts and parts[0].unused is None else terms.NOTHING
        if first.label and first.source and first.owner == target.id:
            self.defence = plus(parts[0], *parts[1:], *constant)
            against, answer = ExplainedDice(Dice(against.dice.groups), (self.defence,)), ""
        elif (self._defence_rolls or not (parts or constant)) and self._reads_defence:
            self.defence = replace(self.scope, holder=target).number(DEFENCE)
        else:
            pools = [group.count for group in against.dice.groups if group.successes]
            shown = (Term(msg("Number of dice"), sum(pools)),) if pools else (*constant, *parts)
            label = answer or (_DEFENCE_ROLL if self._defence_rolls else msg("Needed"))
            self.defence = total(label, *shown, source=scope.definition.source, owner=target.id)
        self._against_label = label = answer or self.defence.label
        counted = self.results.counted.get(AGAINST, ())
        self._against = PreparedRoll("defence", target.who, label, against, 0, counted)

    @property
    def _reads_defence(self) -> bool:
        """With nothing to roll against, the game's defence is on show all the same."""
        formulas = (self.scope.formula(self._texts[1]), *self.results.tests)
        return not self._texts[1] or any(formula.names_key(DEFENCE) for formula in formulas)

    def harm_of(self, outcome: Outcome) -> PreparedHarm:
        key = bool(outcome.degree), outcome.variant
        if outcome.variant in (None, (self.results.plain,)):
            return self.usual_harm
        if key not in self._harms:
            result, events = result_of(outcome) or (self.results.plain, {})
            if len(self._harms) > _MOST_HARMS:
                self._harms.clear()
            self._harms[key] = PreparedHarm(replace(self.scope, events=events), result)
        return self._harms[key]

    def rank_of(self, track: WoundTrack, harm: int) -> int:
        """That of the wound which the harm gives its target."""
        if harm not in self._ranks:
            assert self.scope.context
            self._ranks[harm] = track.rank_of(self.scope.rulings, self.scope.context.target, harm)
        return self._ranks[harm]

    def outcome_weights(self, judge: Callable[[Roller], Outcome]) -> Weighted | None:
        """`judge` gives the outcome of one throw."""
        if self._weighted is None and not self.added:
            if self.results.read_only_margin:
                outcome_of, margins = self.picker.of_margin, _differences(self._roll, self._against)
                self._weighted = [(outcome_of(margin), ways) for margin, ways in margins.items()]
            else:
                rolls = self._roll.outline, self._against.outline
                self._weighted = self.picker.outcome_weights(rolls, judge)
        return self._weighted

    def test(self, roller: Roller) -> Outcome:
        if not isinstance(roller, RememberedDice):
            roller = RememberedDice(roller)
        throw = Throw(self.picker, roller)
        degree, result, variant = self.picker.decide(throw, roller)
        margin = natural = 0
        if ROLL in throw.rolled:
            natural, rolled = throw.rolled[ROLL]
            if AGAINST in throw.rolled or not self._defence_rolls:
                margin = rolled - throw.roll(AGAINST)[1]
        working = self.picker.working(tuple(self._working(throw, roller)), result, throw, roller)
        text = self.picker.verdict(result, degree)
        return Outcome(degree, text, working, margin, natural, variant)

    def _working(self, throw: Throw, roller: Roller) -> Iterator[Term]:
        """The rolls that were made, and the numbers that they were compared with."""
        definition, (shows_bonus, shows_defence) = self.scope.definition, self._compared
        if ROLL in throw.rolled and self._texts[0]:
            own = ROLL not in definition.changed
            source = definition.source_of(definition.attack) if own else Source.GM
            parts = *self._roll.terms(roller), *self.added.terms(roller)
            yield total(shared.ATTACK_ROLL, *parts, source=source)
        if throw.rolled and shows_bonus:
            yield self.bonus
        if AGAINST in throw.rolled and self._defence_rolls:
            by = Source.GM if AGAINST in definition.changed else self.defence.source
            yield total(self._against_label, *self._against.terms(roller), source=by)
        if shows_defence and (AGAINST in throw.rolled or (throw.rolled and not self._texts[1])):
            yield self.defence

    @cached
    def _compared(self) -> tuple[bool, bool]:
        """Whether the bonus and the defence each need a line, since no roll includes them."""
        roll, against = map(self.scope.formula, self._texts)
        tests = self.results.tests
        bonus = not roll.names_key(ATTACK) and any(test.names_key(ATTACK) for test in tests)
        if against.text and not self._defence_rolls:
            return bonus, True
        is_tested = any(Name(DEFENCE, TARGET) in test.names for test in tests)
        return bonus, is_tested and not against.names_key(DEFENCE)
