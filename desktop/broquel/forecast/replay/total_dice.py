"""Dice for many fights."""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate
from random import Random

from broquel.core.dice import Dice
from broquel.core.messages import Who
from broquel.core.rolling import RollRequest, RollResult

Table = tuple[list[int], list[float]]
"""A roll's totals, and the chance of showing no more than each but the last."""


class TotalDice:
    """Draws each roll's total by its exact odds, and says nothing of the single dice.

    With `position` set back, the same rolls show the same again.
    """

    __slots__ = ("_draw", "drawn", "position")

    def __init__(self, random: Random) -> None:
        self._draw, self.drawn, self.position = random.random, list[float](), 0

    def roll(self, ask: RollRequest) -> RollResult:
        return RollResult(self.total(table_of(ask)))

    def total(self, table: Table) -> int:
        position, drawn = self.position, self.drawn
        if position == len(drawn):
            drawn.append(self._draw())
        self.position = position + 1
        return table[0][bisect(table[1], drawn[position])]


def table_of(ask: RollRequest) -> Table:
    return _table(ask.dice, ask.advantage, ask.ways)


@lru_cache(maxsize=4096)
def _table(dice: Dice, advantage: int, ways: tuple[tuple[int, int], ...]) -> Table:
    ask = RollRequest("", Who("", ""), "", dice, advantage=advantage, ways=ways)
    weights = sorted(ask.weights().items())
    *passed, whole = accumulate(count for _, count in weights)
    return [total for total, _ in weights], [count / whole for count in passed]
