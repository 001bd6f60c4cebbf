"""Dice as a value, how they are written, and the limits of one roll."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, gcd, log2

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg

MAX_DICE = 200
MAX_SPREAD = 2_000
"""The widest gap between the lowest and the highest roll; exact odds cost its square."""
MAX_TOTAL = 1_000_000
MAX_EXPLOSIONS = 9
"""How often one die rolls again. With an end to it, its odds are exact."""
MAX_KEPT_FROM = 20
"""The most dice among which some are kept."""
MAX_BITS = 2_000_000
"""The size of the exact weights, which rerolls and explosions make long."""


class Faces(Struct, frozen=True):
    """The faces from `low` to `high`. With `low` above `high`, there are none."""

    low: int
    high: int

    def __contains__(self, face: int) -> bool:
        return self.low <= face <= self.high

    def __bool__(self) -> bool:
        return self.low <= self.high


NO_FACES = Faces(1, 0)


class Group(Struct, frozen=True):
    """`count` like dice, whose result is multiplied by `times` (−1 subtracts them).

    Each die is rerolled, then scored, then explodes. Of the dice's scores, some are then kept.
    """

    count: int
    sides: int
    times: int = 1
    fudge: bool = False
    """Its three sides score −1, 0 and +1."""
    rerolled: Faces = NO_FACES
    rerolls_forever: bool = False
    """Otherwise the second roll stands."""
    explodes: bool = False
    keep: int = 0
    """So many of the highest count or, if negative, of the lowest. With 0, all."""
    successes: Faces | None = None
    """In a pool, these faces score 1, `failures` score −1, and the rest 0."""
    failures: Faces = NO_FACES
    among: "tuple[Dice, ...]" = ()
    """In place of like dice, whole rolls of which one is kept. `count` is then all their dice."""

    @property
    def is_plain(self) -> bool:
        return self == Group(self.count, self.sides, self.times)

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.count

    def score(self, face: int) -> int:
        if self.successes is not None:
            return (face in self.successes) - (face in self.failures)
        return face - 2 if self.fudge else face

    def with_count(self, count: int) -> "Group":
        if self.among:
            return self
        return replace(self, count=count, keep=self.keep if abs(self.keep) < count else 0)


@lru_cache(maxsize=1024)
def _bounds(group: Group) -> tuple[int, int]:
    """The lowest and the highest result, found without listing the faces of a huge die."""
    if group.among:
        choose = max if group.keep > 0 else min
        scores = [choose(d.lowest for d in group.among), choose(d.highest for d in group.among)]
    else:
        scores = _extreme_scores(group)
    low, high = (group.kept * group.times * score for score in (min(scores), max(scores)))
    return min(low, high), max(low, high)


def _extreme_scores(group: Group) -> list[int]:
    """Some that one die can have, with its lowest and its highest among them."""
    ranges = (Faces(1, group.sides), group.rerolled, group.successes or NO_FACES, group.failures)
    edges = {edge + step for r in ranges for edge in (r.low, r.high) for step in (-1, 0, 1)}
    barred = group.rerolled if group.rerolls_forever else NO_FACES
    faces = [face for face in edges if 1 <= face <= group.sides and face not in barred]
    scores = [group.score(face) for face in faces]
    if group.explodes and group.sides in faces:
        top, ends = group.score(group.sides), [group.score(f) for f in faces if f != group.sides]
        scores = [*ends, *(MAX_EXPLOSIONS * top + score for score in scores)]
    return scores


class Dice(Struct, frozen=True, cache_hash=True):
    """Groups of dice and a constant.

    What the dice *show* is their result before the constant and before `factor`: `1d4 × 10 + 2`
    shows 1 to 4, which is what a GM reads off the table and types.
    """

    groups: tuple[Group, ...] = ()
    constant: int = 0

    @property
    def factor(self) -> int:
        if len(self.groups) == 1:
            return abs(self.groups[0].times) or 1
        return gcd(*[group.times for group in self.groups]) or 1

    @property
    def bare(self) -> "Dice":
        """Only what is rolled: no constant and no common factor."""
        factor = self.factor
        if factor == 1:
            return Dice(self.groups) if self.constant else self
        return Dice(tuple(replace(g, times=g.times // factor) for g in self.groups))

    @property
    def lowest(self) -> int:
        return self.constant + sum(_bounds(group)[0] for group in self.groups)

    @property
    def highest(self) -> int:
        return self.constant + sum(_bounds(group)[1] for group in self.groups)

    def __add__(self, other: "Dice") -> "Dice":
        if not (self.groups and other.groups):
            return Dice(self.groups or other.groups, self.constant + other.constant)
        groups = list(self.groups)
        for group in other.groups:
            for position, like in enumerate(groups):
                if not group.keep and replace(like, count=group.count) == group:
                    groups[position] = replace(like, count=like.count + group.count)
                    break
            else:
                groups.append(group)
        return Dice(tuple(groups), self.constant + other.constant)

    def scaled(self, times: int) -> "Dice":
        """One roll, multiplied."""
        groups = tuple(replace(g, times=g.times * times) for g in self.groups if times)
        return Dice(groups, self.constant * times)

    def repeated(self, times: int) -> "Dice":
        """The whole expression rolled `times` times and summed."""
        groups: list[Group] = []
        for group in self.groups if times > 0 else ():
            if group.keep:  # Each roll keeps its own dice. One too many is enough to be refused.
                groups += [group] * min(times, MAX_DICE + 1)
            else:
                groups.append(replace(group, count=group.count * times))
        return Dice(tuple(groups), self.constant * times)

    def __str__(self) -> str:
        return _written(self)


def plain(count: int, sides: int) -> Dice:
    return Dice((Group(count, sides),))


def best_of(rolls: Sequence[Dice], highest: bool) -> Dice:
    """All are rolled, and the highest or the lowest counts."""
    count = sum(group.count for dice in rolls for group in dice.groups)
    if not count:
        return Dice(constant=(max if highest else min)(dice.constant for dice in rolls))
    return Dice((Group(count, 1, keep=1 if highest else -1, among=tuple(rolls)),))


@lru_cache(maxsize=512)
def _written(dice: Dice) -> str:
    text = ""
    for group in dice.groups:
        text += f" {'−' if group.times < 0 else '+'} {_written_group(group)}"
        if abs(group.times) != 1:
            text += f" × {abs(group.times)}"
    if dice.constant or not dice.groups:
        text += f" {'−' if dice.constant < 0 else '+'} {abs(dice.constant)}"
    return text.strip().removeprefix("+ ")


def _written_group(group: Group) -> str:
    def written(faces: Faces, equals: str) -> str:
        if faces.low == faces.high and not (equals and faces.high == group.sides):
            return f"{equals}{faces.low}"
        return f"≥{faces.low}" if faces.high == group.sides else f"≤{faces.high}"

    if group.among:
        return f"{'max' if group.keep > 0 else 'min'}({', '.join(map(str, group.among))})"
    text = f"{group.count}d{'F' if group.fudge else group.sides}"
    if group.rerolled:
        text += ("rr" if group.rerolls_forever else "r") + written(group.rerolled, "")
    if group.explodes:
        text += "!"
    if group.keep:
        text += f"{'kh' if group.keep > 0 else 'kl'}{group.kept}"
    if group.successes is not None:
        text += written(group.successes, "cs=" if text.endswith("!") else "=")
    if group.failures:
        text += "f" + written(group.failures, "")
    return text


@lru_cache(maxsize=1024)
def _passed_limit(dice: Dice) -> Message | None:
    if sum(group.count for group in dice.groups) > MAX_DICE:
        return msg("{dice} has more than {n} dice", dice=str(dice), n=MAX_DICE)
    if any(group.keep and group.count > MAX_KEPT_FROM for group in dice.groups):
        return msg("{dice} keeps from more than {n} dice", dice=str(dice), n=MAX_KEPT_FROM)
    if inner := [p for group in dice.groups for p in map(_passed_limit, group.among) if p]:
        return inner[0]
    is_huge = any(group.sides > MAX_SPREAD + 1 for group in dice.groups)
    if is_huge or dice.bare.highest - dice.bare.lowest > MAX_SPREAD:
        return msg("{dice} has more than {n} totals", dice=str(dice), n=MAX_SPREAD)
    if max(dice.highest, -dice.lowest, dice.factor) > MAX_TOTAL:
        return msg("{dice} can go past {n}", dice=str(dice), n=MAX_TOTAL)
    bits = sum(map(_bits_per_total, dice.groups))
    if bits and bits * (dice.bare.highest - dice.bare.lowest) > MAX_BITS:
        return msg("{dice} can fall in too many ways for exact odds", dice=str(dice))
    return None


def _bits_per_total(group: Group) -> int:
    """Dice that are rolled only once are bounded by the other limits."""
    if group.among:
        return sum(_bits_per_total(inner) for dice in group.among for inner in dice.groups)
    rolls = (2 if group.rerolled else 1) * (MAX_EXPLOSIONS + 1 if group.explodes else 1)
    return group.count * ceil(rolls * log2(group.sides)) if rolls > 1 else 0


def check_size(dice: Dice) -> Dice:
    if problem := _passed_limit(dice):
        raise BadInput(problem)
    return dice


def within_limits(dice: Dice) -> Dice:
    """As many of the dice as one roll may have, from the left. It serves in play, never failing."""
    if not _passed_limit(dice):
        return dice
    fitting = Dice(constant=max(-MAX_TOTAL, min(dice.constant, MAX_TOTAL)))
    for group in dice.groups:
        for count in range(min(group.count, MAX_KEPT_FROM if group.keep else MAX_DICE), 0, -1):
            longer = Dice((*fitting.groups, group.with_count(count)), fitting.constant)
            if not _passed_limit(longer):
                fitting = longer
                break
    return fitting
