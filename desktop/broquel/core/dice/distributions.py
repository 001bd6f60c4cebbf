"""The exact distribution of dice."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import ceil, comb, gcd, prod

from msgspec.structs import replace

from broquel.core.dice.expression import MAX_EXPLOSIONS, Dice, Group

Weights = Mapping[int, int]
"""Each total, and in how many equally likely ways it comes up."""


@lru_cache(maxsize=512)
def weights(dice: Dice) -> Weights:
    result: Weights = {dice.constant: 1}
    for group in dice.groups:
        if group.is_plain:
            totals = _plain_sum(group)
        else:
            totals = _best_roll(group) if group.among else _kept_sum(_one_die(group), group)
        result = convolve(result, {total * group.times: ways for total, ways in totals.items()})
    return result


def convolve(first: Weights, second: Weights) -> Weights:
    """The weights of the sum of two independent results."""
    result: dict[int, int] = {}
    for a, ways_a in first.items():
        for b, ways_b in second.items():
            result[a + b] = result.get(a + b, 0) + ways_a * ways_b
    return result


def mean(dice: Dice) -> Fraction:
    if all(group.is_plain for group in dice.groups):
        return Fraction(dice.lowest + dice.highest, 2)
    totals = weights(dice)
    return Fraction(sum(total * ways for total, ways in totals.items()), sum(totals.values()))


@lru_cache(maxsize=512)
def typical(dice: Dice) -> int:
    """The total nearest the mean; of two, the higher."""
    middle = mean(dice)
    if all(group.is_plain for group in dice.groups):
        return ceil(middle)
    return min(weights(dice), key=lambda total: (abs(total - middle), -total))


def _plain_sum(group: Group) -> Weights:
    ways = [1]
    for _ in range(group.count):
        # Adding a die sums a sliding window of the ways so far.
        sums = list(accumulate(ways + [0] * (group.sides - 1)))
        ways = [a - b for a, b in zip(sums, [0] * group.sides + sums, strict=False)]
    return dict(enumerate(ways, group.count))


def _best_roll(group: Group) -> Weights:
    """From the worst total up, the ways in which no roll is better than each."""
    rolls = [weights(dice) for dice in group.among]
    reached, earlier, result = [0] * len(rolls), 0, {}
    for total in sorted({total for roll in rolls for total in roll}, reverse=group.keep < 0):
        reached = [ways + roll.get(total, 0) for ways, roll in zip(reached, rolls, strict=True)]
        if (ways := prod(reached)) > earlier:
            result[total], earlier = ways - earlier, ways
    return result


def _one_die(group: Group) -> Weights:
    """What one die scores, with its rerolls and explosions."""
    scores = _scores(by_first_face(group))
    common = gcd(*scores.values())
    return {score: ways // common for score, ways in scores.items()}


def by_first_face(group: Group) -> dict[tuple[int, int], int]:
    """The weights of one die, by the face that it has before it explodes, and by its score."""
    faces = dict.fromkeys(range(1, group.sides + 1), 1)
    if group.rerolls_forever:
        faces = {face: 1 for face in faces if face not in group.rerolled}
    elif group.rerolled:
        again = group.rerolled.high - group.rerolled.low + 1
        faces = {face: again if face in group.rerolled else again + group.sides for face in faces}
    found = {(face, group.score(face)): ways for face, ways in faces.items()}
    if not (group.explodes and group.sides in faces):
        return found
    top, top_ways = group.score(group.sides), faces[group.sides]
    stopping = {key: ways for key, ways in found.items() if key[0] != group.sides}
    for _ in range(MAX_EXPLOSIONS):
        further = _scores(found)
        whole = further.total()
        found = {(group.sides, top + score): top_ways * ways for score, ways in further.items()}
        found |= {key: ways * whole for key, ways in stopping.items()}
    return found


def _scores(by_face: Mapping[tuple[int, int], int]) -> Counter[int]:
    scores: Counter[int] = Counter()
    for (_, score), ways in by_face.items():
        scores[score] += ways
    return scores


def _kept_sum(die: Weights, group: Group) -> Weights:
    """The sum of the kept dice.

    A list of weights is held as one integer, `width` bytes to each, so that Python's own
    multiplication convolves them. That is tens of times as fast as a loop over the weights.
    """
    if group.keep < 0:
        mirrored = _kept_sum({-n: ways for n, ways in die.items()}, replace(group, keep=group.kept))
        return {-total: ways for total, ways in reversed(list(mirrored.items()))}
    lowest = min(die)
    width = (sum(die.values()) ** group.count).bit_length() // 8 + 1
    shifts = {8 * width * (score - lowest): ways for score, ways in die.items()}
    if group.keep:
        packed = _packed_best(sorted(shifts.items(), reverse=True), group)
    else:
        packed = sum(ways << shift for shift, ways in shifts.items()) ** group.count
    digits = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    ways = (int.from_bytes(digits[i : i + width], "little") for i in range(0, len(digits), width))
    return {total: way for total, way in enumerate(ways, lowest * group.kept) if way}


def _packed_best(scores: list[tuple[int, int]], group: Group) -> int:
    """Gives out the scores from the best down. `given[n]` has the sums once `n` dice have one.

    Sums are counted from the present score, which keeps the integers short.
    """
    count, kept = group.count, group.kept
    given, finished = [1] + [0] * (kept - 1), 0
    worse, last = sum(ways for _, ways in scores), scores[0][0]
    for shift, ways in scores:
        worse -= ways
        given = [sums << (last - shift) * n for n, sums in enumerate(given)]
        finished, last = finished << (last - shift) * kept, shift
        for n, sums in enumerate(given):
            left = count - n
            enough = range(kept - n, left + 1)
            finished += sums * sum(comb(left, k) * ways**k * worse ** (left - k) for k in enough)
        # As in Pascal's triangle, this chooses each number of the other dice to have this score.
        for left in range(count, 0, -1):
            for n in range(min(left, kept - 1)):
                given[n + 1] += given[n] * ways
    return finished
