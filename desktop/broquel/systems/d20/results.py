"""A d20 attack under a game file or house rules that add results, or change when it hits."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.dice import ExplainedDice, Faces, within_limits
from broquel.core.explained import Source, Term
from broquel.core.game import AttackContext, Outcome, Resolution
from broquel.core.items import Profile
from broquel.core.notation.syntax import Name
from broquel.core.rolling import RememberedDice, Roller
from broquel.systems.d20.attack_rule import D20Attack
from broquel.systems.d20.numbers import D20Numbers
from broquel.systems.game_file import consequences
from broquel.systems.game_file.names import DAMAGE
from broquel.systems.game_file.results import AGAINST, ROLL, ResultPicker, Results, Throw, result_of
from broquel.systems.game_file.scope import Scope
from broquel.systems.game_file.terms import NOTHING


class _Known(Struct, frozen=True):
    """A roll that d20's own test has made."""

    shown: int
    total: int

    def values(self, roller: Roller) -> tuple[int, int]:
        return self.shown, self.total

    def showing(self, roller: Roller, faces: Faces, known: Mapping[Faces, int]) -> int:
        return int(self.shown in faces)


class D20AttackWithResults(D20Attack):
    def __init__(
        self, context: AttackContext, numbers: D20Numbers, scope: Scope, results: Results
    ) -> None:
        super().__init__(context, numbers)
        self._scope, self._results, self._result = scope, results, results.plain
        self.only_harms = not any(each.has_consequences for each in results.all)
        self._due: Sequence[Profile] = ()
        self._rolls: dict[str, _Known] = {}
        self._picker = ResultPicker(scope, results, self._rolls)

    @property
    def distance_class(self) -> Hashable:
        return self.context.distance

    @property
    def harm_class(self) -> Hashable:
        return None

    def test(self, roller: Roller) -> Outcome:
        roller = RememberedDice(roller)
        usual, defence = super().test(roller), self.defence.value
        self._rolls[ROLL] = _Known(usual.natural, defence + usual.margin)
        self._rolls[AGAINST] = _Known(0, defence)
        throw, degree = Throw(self._picker, roller), usual.degree
        is_by_total = usual.natural != 1 and usual.natural < min(20, self._critical_on)
        if is_by_total and bool(self._results.is_hit(throw)) != bool(degree):
            degree = 0 if degree else 1 + self._hits_critically
        degree, result, variant = self._picker.decide(throw, roller, degree)
        text = usual.text
        if result.entry or degree != usual.degree:
            text = self._picker.verdict(result, degree)
        working = self._picker.working(usual.working, result, throw, roller)
        return replace(usual, degree=degree, text=text, working=working, variant=variant)

    def given(self, outcome: Outcome) -> "D20AttackWithResults":
        """A result's damage is `damage` and more, which joins the weapon's first type."""
        if (found := result_of(outcome)) is None:
            return self
        rule = copy(self)
        rule._result, rule._scope = found[0], replace(self._scope, events=found[1])
        if outcome.degree and (text := found[0].values.get(DAMAGE)):
            scope = replace(self._scope, events={**found[1], Name(DAMAGE): NOTHING})
            more, (first, own) = scope.dice(text), next(iter(self._dice.items()))
            source = scope.definition.source_of(found[0].entry)
            terms = (replace(t, source=source) if source == Source.GM else t for t in more.terms)
            dice = ExplainedDice(within_limits(own.dice + more.dice), (*own.terms, *terms))
            rule.__dict__["_dice"] = {**self._dice, first: dice}
        return rule

    def further_effects(self, outcome: Outcome | None) -> Iterator[Profile]:
        yield from super().further_effects(outcome)
        yield from self._results.further_effects(self.context.weapon, outcome)
        yield from self._due

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        super().settle(resolution, degree, harms)
        taken = Term("", sum(harm.value for harm in harms))
        events = {**self._scope.events, Name(DAMAGE): taken, Name("taken"): taken}
        values = self._result.values
        self._due = consequences.follow(resolution, self._scope, events, values, degree)
