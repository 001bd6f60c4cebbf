"""How many dice of a roll show some faces, and the chances of that once its total is known.

A die counts by the face that it stops on after any reroll. Dice that an explosion adds do not.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import add
from typing import TypeVar

from broquel.core.dice.distributions import Weights, by_first_face
from broquel.core.dice.expression import MAX_TOTAL, Dice, Faces, Group
from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg

_MOST_STEPS = 1_000_000
_FACES = re.compile(r"\s*(<=|>=|≤|≥|<|>|=|)\s*([0-9]{1,4})\s*")

Counts = tuple[int, ...]
T = TypeVar("T")
_Joint = Mapping[tuple[T, Counts], int]
"""In how many ways each result comes up together with each count of the faces."""


def read_faces(text: str) -> Faces:
    """From `1`, `>=9` or `<3`."""
    if (found := _FACES.fullmatch(text)) is None:
        raise BadInput(msg('give a face or a range of faces, as in roll("1") or roll(">=9")'))
    test, n = found[1], int(found[2])
    low = {"<": 1, "<=": 1, "≤": 1, ">": n + 1}.get(test, n)
    return Faces(low, {">": MAX_TOTAL, ">=": MAX_TOTAL, "≥": MAX_TOTAL, "<": n - 1}.get(test, n))


def faces_in_words(faces: Faces) -> Message | int:
    if faces.low == faces.high:
        return faces.low
    if faces.high == MAX_TOTAL:
        return msg("{n} or more", n=faces.low)
    return msg("{n} or less", n=faces.high)


def _groups(dice: Dice) -> Iterator[Group]:
    for group in dice.groups:
        yield from (inner for roll in group.among for inner in _groups(roll))
        if not group.among:
            yield group


def as_pool(dice: Dice, faces: Faces) -> Dice:
    """Those of the dice that have such faces, with them as their successes."""
    own = ((g, Faces(max(1, faces.low), min(g.sides, faces.high))) for g in _groups(dice))
    return Dice(tuple(Group(g.count, g.sides, successes=shown) for g, shown in own if shown))


def count_weights(
    dice: Dice, total: int | None, known: Mapping[Faces, int], faces: Faces
) -> Weights:
    """Of the count of `faces`, given the dice's total and the counts of other faces.

    What a GM has typed need not be possible, and is then left out.
    """
    by_total, given = _by_total(dice, (*known, faces)), tuple(known.values())
    found: Counter[int] = Counter()
    for counts, ways in by_total.get(total, {}).items():
        if counts[:-1] == given:
            found[counts[-1]] += ways
    if not found:
        for counts, ways in by_total[None].items():
            found[counts[-1]] += ways
    return dict(sorted(found.items()))


@lru_cache(maxsize=64)
def _by_total(dice: Dice, counted: tuple[Faces, ...]) -> dict[int | None, Counter[Counts]]:
    """Under None, whatever the total."""
    found: dict[int | None, Counter[Counts]] = {None: Counter()}
    for (total, counts), ways in _Counting(dice, counted).of_roll(dice).items():
        found.setdefault(total, Counter())[counts] += ways
        found[None][counts] += ways
    return found


class _Counting:
    def __init__(self, whole: Dice, counted: tuple[Faces, ...]) -> None:
        self._whole, self._counted, self._steps = whole, counted, 0
        self._none = (0,) * len(counted)

    def of_roll(self, dice: Dice) -> _Joint[int]:
        found: _Joint[int] = {(dice.constant, self._none): 1}
        for group in dice.groups:
            own = {(n * group.times, c): ways for (n, c), ways in self._of_group(group).items()}
            found = self._joined(found, own, add)
        return found

    def _of_group(self, group: Group) -> _Joint[int]:
        if group.among:
            best = max if group.keep > 0 else min
            return reduce(lambda a, b: self._joined(a, b, best), map(self.of_roll, group.among))
        die: Counter[tuple[int, Counts]] = Counter()
        for (face, score), ways in by_first_face(group).items():
            die[score, tuple(int(face in faces) for faces in self._counted)] += ways
        if not group.keep:
            return reduce(lambda a, b: self._joined(a, b, add), [dict(die)] * group.count)

        def keep(kept: Counts, score: int) -> Counts:
            return tuple(sorted((*kept, score), reverse=group.keep > 0)[: group.kept])

        kept: _Joint[Counts] = {((), self._none): 1}
        for _ in range(group.count):
            kept = self._joined(kept, die, keep)
        summed: Counter[tuple[int, Counts]] = Counter()
        for (scores, counts), ways in kept.items():
            summed[sum(scores), counts] += ways
        return summed

    def _joined(
        self, first: _Joint[T], second: _Joint[int], combine: Callable[[T, int], T]
    ) -> _Joint[T]:
        self._steps += len(first) * len(second)
        if self._steps > _MOST_STEPS:
            dice = str(self._whole)
            raise BadInput(msg("{dice} can fall in too many ways for exact odds", dice=dice))
        found: Counter[tuple[T, Counts]] = Counter()
        for (a, counts_a), ways_a in first.items():
            for (b, counts_b), ways_b in second.items():
                found[combine(a, b), tuple(map(add, counts_a, counts_b))] += ways_a * ways_b
        return found
