"""Sources of dice. A rule asks for a roll, and never knows whether it is random or typed."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Protocol

from msgspec import Struct

from broquel.core.dice import Dice, Weights, weights
from broquel.core.errors import BadInput
from broquel.core.explained import Source, Term, multiplied
from broquel.core.messages import Who, Words, msg


class RollRequest(Struct, frozen=True):
    """A roll that a rule needs."""

    key: str
    """Tells it from the step's other rolls: `attack`, `damage`, `save.c3`."""
    who: Who
    label: Words
    dice: Dice
    """What is rolled, without constant or factor."""
    bonus: int = 0
    """What is added to the dice, so that a player may give the total instead."""
    advantage: int = 0
    """1 rolls twice and keeps the higher; −1 the lower. What it shows is the roll that is kept."""
    within: str = ""
    """The name of the trigger or the effect on a hit that asks for it, if one does."""
    reason: Words = ""
    """What that one does."""

    @property
    def name(self) -> Words:
        if self.advantage > 0:
            return msg("{dice} with advantage", dice=str(self.dice))
        return (
            msg("{dice} with disadvantage", dice=str(self.dice))
            if self.advantage
            else str(self.dice)
        )

    def weights(self) -> Weights:
        single = weights(self.dice)
        if not self.advantage:
            return single
        kept, passed = {}, 0
        for total in sorted(single, reverse=self.advantage < 0):
            kept[total] = (passed + single[total]) ** 2 - passed**2
            passed += single[total]
        return kept

    def check(self, shown: int) -> int:
        """`shown`, if these dice can show it."""
        if shown not in weights(self.dice):
            raise BadInput(
                msg(
                    "{dice} cannot show {n}: it gives {low} to {high}",
                    dice=str(self.dice),
                    n=shown,
                    low=self.dice.lowest,
                    high=self.dice.highest,
                ),
                msg("{roll} of {who}", roll=self.label, who=self.who),
            )
        return shown


class RollResult(Struct, frozen=True):
    total: int
    faces: str = ""
    """The single dice, where they are known."""


class Roller(Protocol):
    def roll(self, ask: RollRequest) -> RollResult: ...


def rolled(roller: Roller, ask: RollRequest) -> Term:
    thrown = roller.roll(ask)
    return Term(ask.name, thrown.total, shown=thrown.faces or str(thrown.total))


class PreparedRoll:
    """A whole expression, constant and factor included, ready to be rolled as terms."""

    def __init__(self, key: str, who: Who, label: Words, dice: Dice, bonus: int = 0) -> None:
        self._factor = dice.factor
        added = dice.constant + bonus if self._factor == 1 else 0
        self._ask = RollRequest(key, who, label, dice.bare, added) if dice.groups else None
        self._constant = (Term("", dice.constant),) if dice.constant or not dice.groups else ()

    def terms(self, roller: Roller) -> tuple[Term, ...]:
        if self._ask is None:
            return self._constant
        term = rolled(roller, self._ask)
        if self._factor != 1:
            term = multiplied("", self._factor, term)
        return (term, *self._constant)


def typed_amount(amount: int) -> Term:
    return Term("", amount, Source.GM)


_MOST_FACES_SHOWN = 12


class RandomDice:
    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)

    def roll(self, ask: RollRequest) -> RollResult:
        first = self._once(ask.dice)
        if not ask.advantage:
            return first
        second = self._once(ask.dice).total
        keep = max if ask.advantage > 0 else min
        return RollResult(keep(first.total, second), f"{first.total} | {second}")

    def _once(self, dice: Dice) -> RollResult:
        faces = [
            (self._random.randrange(group.sides) + 1) * group.times
            for group in dice.groups
            for _ in range(group.count)
        ]
        listed = "+".join(map(str, faces)).replace("+-", "−")
        return RollResult(sum(faces), listed if len(faces) <= _MOST_FACES_SHOWN else "")


class RememberedDice:
    """Dice that show the same whenever one roll is asked for again."""

    def __init__(self, roller: Roller) -> None:
        self._roller = roller
        self._known: dict[str, RollResult] = {}

    def roll(self, ask: RollRequest) -> RollResult:
        if ask.key not in self._known:
            self._known[ask.key] = self._roller.roll(ask)
        return self._known[ask.key]


class NeedRoll(Exception):
    """The step cannot go on until someone types this roll. Add it, and resolve the step again."""

    def __init__(self, ask: RollRequest) -> None:
        super().__init__(ask.key)
        self.ask = ask


class TypedDice:
    """The dice of one step: those typed so far, and the rest rolled or asked for.

    It remembers what it rolls, so resolving the step again after a `NeedRoll` shows the same dice.
    """

    def __init__(
        self,
        typed: Mapping[str, int] | None = None,
        rest: Roller | None = None,
        by_hand: Callable[[RollRequest], bool] = lambda ask: False,
    ) -> None:
        self._known = {key: RollResult(total) for key, total in (typed or {}).items()}
        self._rest = rest
        self._by_hand = by_hand

    def give(self, ask: RollRequest, thrown: RollResult) -> None:
        ask.check(thrown.total)
        self._known[ask.key] = thrown

    def roll(self, ask: RollRequest) -> RollResult:
        if ask.key not in self._known:
            if self._rest is None or self._by_hand(ask):
                raise NeedRoll(ask)
            self._known[ask.key] = self._rest.roll(ask)
        ask.check(self._known[ask.key].total)
        return self._known[ask.key]
