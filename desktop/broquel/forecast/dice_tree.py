"""Dice for many fights, and results remembered by the dice that gave them."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, Generic, TypeVar

from broquel.core.dice import Dice
from broquel.core.messages import Who
from broquel.core.rolling import Roller, RollRequest, RollResult

T = TypeVar("T")

_MOST_BRANCHES = 500
"""For one roll. Many dice seldom fall the same way twice."""


class TotalDice:
    """Draws each roll's total by its exact odds, and says nothing of the single dice."""

    def __init__(self, random: Random) -> None:
        self._draw = random.random

    def roll(self, ask: RollRequest) -> RollResult:
        results, limits = _table(ask.dice, ask.advantage)
        return results[bisect(limits, self._draw())]


@lru_cache(maxsize=4096)
def _table(dice: Dice, advantage: int) -> tuple[list[RollResult], list[float]]:
    weights = sorted(RollRequest("", Who("", ""), "", dice, advantage=advantage).weights().items())
    *passed, ways = accumulate(count for _, count in weights)
    return [RollResult(total) for total, _ in weights], [count / ways for count in passed]


class DiceTree(Generic[T]):
    """What a function of the dice alone has come to, for each way that they have fallen so far."""

    __slots__ = ("_first", "_work")

    def __init__(self, work: Callable[[Roller], T]) -> None:
        self._work = work
        self._first: list[Any] = []
        """Empty, a result, or a roll and the same again for each way that it fell."""

    def roll(self, roller: Roller) -> T:
        node, shown = self._first, []
        while len(node) == 2:
            ask, branches = node
            shown.append(result := roller.roll(ask))
            if (node := branches.get(result)) is None:
                node = []
                if len(branches) < _MOST_BRANCHES:
                    branches[result] = node
        if not node:
            recorder = _Recorder(roller, shown, node)
            found = self._work(recorder)
            node = recorder.node
            node.append(found)
        known: T = node[0]
        return known


class _Recorder:
    """Shows again what has been rolled, and then notes each further roll under `node`."""

    def __init__(self, roller: Roller, shown: list[RollResult], node: list[Any]) -> None:
        self._roller, self._shown, self.node = roller, shown[::-1], node

    def roll(self, ask: RollRequest) -> RollResult:
        if self._shown:
            return self._shown.pop()
        result, onward = self._roller.roll(ask), list[Any]()
        self.node += [ask, {result: onward}]
        self.node = onward
        return result
