"""Exact odds, by running a rule once for every way that its dice can fall."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import lcm
from typing import Generic, TypeVar

from msgspec import Struct

from broquel.core.dice import Weights
from broquel.core.rolling import Roller, RollRequest, RollResult

T = TypeVar("T")


class Branch(Struct, Generic[T], frozen=True):
    """One way for the dice to fall, with a chance of `ways` in `out_of`."""

    result: T
    shown: tuple[int, ...]
    ways: int
    out_of: int


class _EnumeratingDice:
    """Dice that show every combination in turn, like an odometer."""

    def __init__(self) -> None:
        self.wheels: list[tuple[list[tuple[int, int]], int]] = []
        self._depth = 0

    def roll(self, ask: RollRequest) -> RollResult:
        if self._depth == len(self.wheels):
            weights = ask.weights()
            self.wheels.append((list(weights.items()), sum(weights.values())))
        self._depth += 1
        return RollResult(self.wheels[self._depth - 1][0][-1][0])

    def advance(self) -> bool:
        self._depth = 0
        while self.wheels:
            left = self.wheels[-1][0]
            left.pop()
            if left:
                return True
            self.wheels.pop()
        return False


def branches(rule: Callable[[Roller], T]) -> Iterator[Branch[T]]:
    """Every outcome of `rule`, which must depend on nothing but its dice."""
    walk = _EnumeratingDice()
    while True:
        result = rule(walk)
        shown, ways, out_of = [], 1, 1
        for left, whole in walk.wheels:
            shown.append(left[-1][0])
            ways *= left[-1][1]
            out_of *= whole
        yield Branch(result, tuple(shown), ways, out_of)
        if not walk.advance():
            return


def distribution(rule: Callable[[Roller], int]) -> Weights:
    """The results of `rule`, with equal ones merged."""
    return merged([(b.result, b.ways, b.out_of) for b in branches(rule)])


def merged(shares: list[tuple[int, int, int]]) -> Weights:
    """Weights over one denominator, from (result, ways, out of)."""
    whole = lcm(*{out_of for _, _, out_of in shares})
    weights: dict[int, int] = {}
    for result, ways, out_of in shares:
        weights[result] = weights.get(result, 0) + ways * (whole // out_of)
    return weights


def chances(weights: Weights) -> dict[int, Fraction]:
    whole = sum(weights.values())
    return {result: Fraction(weights[result], whole) for result in sorted(weights)}


def percent(chance: Fraction | float) -> str:
    """A whole percentage that reads 0% or 100% only when it is certain."""
    rounded = int((chance * 200 + 1) // 2)
    if rounded == 0 and chance > 0:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"
