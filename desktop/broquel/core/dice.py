"""Dice expressions: reading them as people write them, and their exact distributions."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from math import gcd
from typing import NoReturn

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg

MAX_LENGTH = 200
MAX_DICE = 200
MAX_SPREAD = 2_000
"""The widest gap between the lowest and the highest roll; exact odds cost its square."""
MAX_TOTAL = 1_000_000
MAX_BRACKETS = 8

Weights = Mapping[int, int]
"""Each total, and in how many equally likely ways it comes up."""


class Group(Struct, frozen=True):
    """`count` like dice, whose sum is multiplied by `times` (−1 subtracts them)."""

    count: int
    sides: int
    times: int = 1


class Dice(Struct, frozen=True):
    """Groups of dice and a constant.

    What the dice *show* is their sum before the constant and before `factor`: `1d4 × 10 + 2`
    shows 1 to 4, which is what a GM reads off the table and types.
    """

    groups: tuple[Group, ...] = ()
    constant: int = 0

    @property
    def factor(self) -> int:
        return gcd(*(group.times for group in self.groups)) or 1

    @property
    def bare(self) -> "Dice":
        """Only what is rolled: no constant and no common factor."""
        factor = self.factor
        if factor == 1:
            return Dice(self.groups)
        return Dice(tuple(Group(g.count, g.sides, g.times // factor) for g in self.groups))

    @property
    def lowest(self) -> int:
        return self.constant + sum(g.count * min(g.times, g.times * g.sides) for g in self.groups)

    @property
    def highest(self) -> int:
        return self.constant + sum(g.count * max(g.times, g.times * g.sides) for g in self.groups)

    def __add__(self, other: "Dice") -> "Dice":
        counts: dict[tuple[int, int], int] = {}
        for group in (*self.groups, *other.groups):
            kind = (group.sides, group.times)
            counts[kind] = counts.get(kind, 0) + group.count
        groups = tuple(Group(count, *kind) for kind, count in counts.items())
        return Dice(groups, self.constant + other.constant)

    def scaled(self, times: int) -> "Dice":
        """One roll, multiplied."""
        groups = tuple(Group(g.count, g.sides, g.times * times) for g in self.groups if times)
        return Dice(groups, self.constant * times)

    def repeated(self, times: int) -> "Dice":
        """The whole expression rolled `times` times and summed."""
        groups = tuple(Group(g.count * times, g.sides, g.times) for g in self.groups)
        return Dice(groups, self.constant * times)

    def __str__(self) -> str:
        return _written(self)


@lru_cache(maxsize=512)
def _written(dice: Dice) -> str:
    text = ""
    for group in dice.groups:
        text += f" {'−' if group.times < 0 else '+'} {group.count}d{group.sides}"
        if abs(group.times) != 1:
            text += f" × {abs(group.times)}"
    if dice.constant or not dice.groups:
        text += f" {'−' if dice.constant < 0 else '+'} {abs(dice.constant)}"
    return text.strip().removeprefix("+ ")


def plain(count: int, sides: int) -> Dice:
    return Dice((Group(count, sides),))


@lru_cache(maxsize=512)
def weights(dice: Dice) -> Weights:
    result: Weights = {dice.constant: 1}
    for group in dice.groups:
        ways = [1]
        for _ in range(group.count):
            # Adding a die sums a sliding window of the ways so far.
            sums = list(accumulate(ways + [0] * (group.sides - 1)))
            ways = [a - b for a, b in zip(sums, [0] * group.sides + sums, strict=False)]
        totals = {(group.count + i) * group.times: way for i, way in enumerate(ways)}
        result = convolve(result, totals)
    return result


def convolve(first: Weights, second: Weights) -> Weights:
    """The weights of the sum of two independent results."""
    result: dict[int, int] = {}
    for a, ways_a in first.items():
        for b, ways_b in second.items():
            result[a + b] = result.get(a + b, 0) + ways_a * ways_b
    return result


def check_size(dice: Dice) -> Dice:
    if sum(group.count for group in dice.groups) > MAX_DICE:
        raise BadInput(msg("{dice} has more than {n} dice", dice=str(dice), n=MAX_DICE))
    if dice.bare.highest - dice.bare.lowest > MAX_SPREAD:
        raise BadInput(msg("{dice} has more than {n} totals", dice=str(dice), n=MAX_SPREAD))
    if max(dice.highest, -dice.lowest, dice.factor) > MAX_TOTAL:
        raise BadInput(msg("{dice} can go past {n}", dice=str(dice), n=MAX_TOTAL))
    return dice


@lru_cache(maxsize=2048)
def parse(text: str) -> Dice:
    """Read `2d6 + 5`, `D10`, `1d4 − 1`, `2d10+1d8`, `1d4 x 10`, `d%`, `(1d6+1) × 2` or `1`."""
    if len(text) > MAX_LENGTH:
        raise BadInput(msg("a dice expression has at most {n} characters", n=MAX_LENGTH))
    return check_size(_Parser(text).expression())


_SPELLINGS = str.maketrans("−–—‐‑×X*D", "-----xxxd")
_TOKEN = re.compile(r"\s*(?:([0-9]*)\s*d\s*([0-9]+|%)|([0-9]+)|(\S))")


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(_TOKEN.finditer(text.translate(_SPELLINGS)))[::-1]

    def expression(self) -> Dice:
        dice = self._sum(0)
        if self._tokens:
            self._unexpected()
        return dice

    def _sum(self, depth: int) -> Dice:
        sign = self._take("+-")
        dice = Dice()
        while True:
            dice += self._product(depth).scaled(-1 if sign == "-" else 1)
            if not (sign := self._take("+-")):
                return dice

    def _product(self, depth: int) -> Dice:
        dice = self._atom(depth)
        while self._take("x"):
            other = self._atom(depth)
            if dice.groups and other.groups:
                self._fail(msg("dice can be multiplied only by a number"))
            dice = other.scaled(dice.constant) if other.groups else dice.scaled(other.constant)
        return dice

    def _atom(self, depth: int) -> Dice:
        if self._take("("):
            if depth >= MAX_BRACKETS:
                self._fail(msg("its brackets go more than {n} deep", n=MAX_BRACKETS))
            dice = self._sum(depth + 1)
            if not self._take(")"):
                self._fail(msg("a bracket is not closed"))
            return dice
        if not self._tokens or self._tokens[-1][4]:
            self._unexpected()
        count, sides, constant, _ = self._tokens.pop().groups()
        if constant:
            return Dice(constant=int(constant))
        group = Group(int(count or 1), 100 if sides == "%" else int(sides))
        if not group.count or not group.sides:
            self._fail(msg("there must be at least one die, with at least one side"))
        return Dice((group,))

    def _take(self, marks: str) -> str:
        mark = self._tokens[-1][4] if self._tokens else None
        return self._tokens.pop()[4] if mark and mark in marks else ""

    def _unexpected(self) -> NoReturn:
        if not self._tokens:
            self._fail(msg("it ends too soon"))
        rest = self._text[self._tokens[-1].start() :].strip()
        self._fail(msg("“{rest}” is out of place", rest=rest))

    def _fail(self, why: Message) -> NoReturn:
        raise BadInput(msg("“{text}” is not dice like 2d6 + 1: {why}", text=self._text, why=why))
