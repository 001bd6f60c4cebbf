"""Sources of dice. A rule asks for a roll, and never knows whether it is random or typed."""

from bisect import bisect
from collections.abc import Hashable, Mapping
from itertools import accumulate
from random import Random
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.arithmetic import number
from broquel.core.dice import (
    MAX_EXPLOSIONS,
    MAX_TOTAL,
    Dice,
    ExplainedDice,
    Faces,
    Group,
    Weights,
    counting,
    weights,
)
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
    counted: tuple[Faces, ...] = ()
    """The faces whose count the rule may want too."""
    ways: tuple[tuple[int, int], ...] = ()
    """Where it is such a count, of dice that are already rolled: its weights, given their total."""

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
        single = dict(self.ways) if self.ways else weights(self.dice)
        if not self.advantage:
            return single
        kept, passed = {}, 0
        for total in sorted(single, reverse=self.advantage < 0):
            kept[total] = (passed + single[total]) ** 2 - passed**2
            passed += single[total]
        return kept

    def check(self, shown: int) -> int:
        """`shown`, if these dice can show it."""
        if shown in weights(self.dice):
            return shown
        dice, low, high = str(self.dice), self.dice.lowest, self.dice.highest
        if low < shown < high:  # Such as 6 on 1d6!, which rolls again.
            problem = msg("{dice} never stops at {n}", dice=dice, n=shown)
        else:
            problem = msg(
                "{dice} cannot show {n}: it gives {low} to {high}",
                dice=dice,
                n=shown,
                low=low,
                high=high,
            )
        raise BadInput(problem, msg("{roll} of {who}", roll=self.label, who=self.who))


class RollResult(Struct, frozen=True):
    total: int
    faces: str = ""
    """The single dice, where they are known."""
    is_told: bool = False
    """A player gave the total, and `total` is what is left of it without the bonus. The dice need
    not be able to show that."""
    is_share: bool = False
    """A player gave one number for several rolls, and this is the part that falls to one."""
    counts: tuple[int, ...] = ()
    """For each of the request's `counted`, where the single dice are known."""

    def natural(self, ask: RollRequest) -> int:
        """What the dice showed. For a total that was told, a middling roll, so that it is never
        taken for a critical or a fumble.
        """
        return (ask.dice.lowest + ask.dice.highest) // 2 if self.is_told else self.total

    def term(self, ask: RollRequest) -> Term:
        if self.is_told or self.is_share:
            label = msg("{dice} as told", dice=str(ask.dice))
            if self.is_share:
                label = msg("share of {dice}", dice=str(ask.dice))
            return Term(label, self.total, Source.GM, shown=number(self.total))
        return Term(ask.name, self.total, shown=self.faces or str(self.total))


class Roller(Protocol):
    def roll(self, ask: RollRequest) -> RollResult: ...


def rolled(roller: Roller, ask: RollRequest) -> Term:
    return roller.roll(ask).term(ask)


class PreparedRoll:
    """A whole expression, constant and factor included, ready to be rolled as terms."""

    def __init__(
        self,
        key: str,
        who: Who,
        label: Words,
        dice: Dice | ExplainedDice,
        bonus: int = 0,
        counted: tuple[Faces, ...] = (),
    ) -> None:
        """`counted` are the faces that `showing` may be asked for."""
        named: tuple[Term, ...] = ()
        if isinstance(dice, ExplainedDice):
            named, bonus, dice = dice.terms, bonus + dice.bonus, dice.dice
        self._factor = dice.factor
        added = dice.constant + bonus if self._factor == 1 else 0
        # Dice with a factor are asked for with no bonus, though a total that is told includes it.
        self._unasked = dice.constant + bonus - added
        self._ask = None
        if dice.groups:
            self._ask = RollRequest(key, who, label, dice.bare, added, counted=counted)
        self._constant = named
        self._added = dice.constant + sum([term.value for term in named if term.unused is None])
        if dice.constant or not (dice.groups or named):
            self._constant = (Term("", dice.constant), *named)

    @property
    def outline(self) -> Hashable:
        """Equal for rolls whose `values` are the same."""
        return self._ask and self._ask.dice, self._factor, self._added

    def totals(self, more: int = 0) -> Weights:
        """Each sum of `terms` and `more`, and in how many ways it comes up."""
        factor, added = self._factor, self._added + more
        if self._ask is None:
            return {added: 1}
        return {n * factor + added: ways for n, ways in self._ask.weights().items()}

    def values(self, roller: Roller) -> tuple[int, int]:
        """What the dice show, and the sum of `terms`."""
        if self._ask is None:
            return 0, self._added
        thrown = roller.roll(self._ask)
        if thrown.is_told:
            return thrown.natural(self._ask), thrown.total - self._unasked + self._added
        return thrown.total, thrown.total * self._factor + self._added

    def terms(self, roller: Roller) -> tuple[Term, ...]:
        return self.terms_of(roller.roll(self._ask)) if self._ask else self._constant

    def showing(self, roller: Roller, faces: Faces, known: Mapping[Faces, int]) -> int:
        """How many of its dice show these faces. `known` are the counts that were read before.

        `roller` must remember the roll. Where it has only the total, the count is a further roll.
        """
        if (ask := self._ask) is None:
            return 0
        thrown = roller.roll(ask)
        if thrown.counts:
            return thrown.counts[ask.counted.index(faces)]
        ways = counting.count_weights(
            ask.dice, None if thrown.is_told else thrown.total, known, faces
        )
        if len(ways) == 1:
            return next(iter(ways))
        shown = counting.faces_in_words(faces)
        label = msg("{roll}: dice that show {faces}", roll=ask.label, faces=shown)
        key, pool = count_key(ask.key, faces), counting.as_pool(ask.dice, faces)
        return roller.roll(RollRequest(key, ask.who, label, pool, ways=tuple(ways.items()))).total

    def thrown(self, roller: Roller) -> RollResult | None:
        """None where it has no dice."""
        return roller.roll(self._ask) if self._ask else None

    def terms_of(self, thrown: RollResult | None) -> tuple[Term, ...]:
        if self._ask is None or thrown is None:
            return self._constant
        if thrown.is_told:
            thrown = replace(thrown, total=thrown.total - self._unasked)
        term = thrown.term(self._ask)
        if self._factor != 1 and not thrown.is_told:
            term = multiplied("", self._factor, term)
        return (term, *self._constant)


def count_key(roll: str, faces: Faces) -> str:
    """Such as `attack=1` or `defence>=9`."""
    if faces.low == faces.high:
        return f"{roll}={faces.low}"
    return f"{roll}>={faces.low}" if faces.high == MAX_TOTAL else f"{roll}<={faces.high}"


def typed_amount(amount: int) -> Term:
    return Term("", amount, Source.GM)


_MOST_FACES_SHOWN = 12


class RandomDice:
    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)

    def roll(self, ask: RollRequest) -> RollResult:
        if ask.counted or ask.ways:
            return self._counting(ask)
        first = self._once(ask.dice)
        if not ask.advantage:
            return first
        second = self._once(ask.dice).total
        keep = max if ask.advantage > 0 else min
        return RollResult(keep(first.total, second), f"{first.total} | {second}")

    def _counting(self, ask: RollRequest) -> RollResult:
        if ask.ways:
            reached = list(accumulate(ways for _, ways in ask.ways))
            return RollResult(ask.ways[bisect(reached, self._random.randrange(reached[-1]))][0])
        shown: list[int] = []
        result = self._once(ask.dice, shown)
        counts = (sum(face in faces for face in shown) for faces in ask.counted)
        return replace(result, counts=tuple(counts))

    def _once(self, dice: Dice, shown: list[int] | None = None) -> RollResult:
        """`shown` is given each die's face, before any explosion."""
        total, count, texts = 0, 0, list[str]()
        for group in dice.groups:
            count += group.count
            if group.is_plain and shown is None:
                faces = [self._face(group) * group.times for _ in range(group.count)]
                total += sum(faces)
                texts += map(str, faces)
                continue
            score, text = self._with_rules(group, shown)
            total += score * group.times
            if len(dice.groups) > 1 or group.times != 1:
                text = f"({text})" if abs(group.times) == 1 else f"({text})×{abs(group.times)}"
            texts.append(f"-{text}" if group.times < 0 else text)
        listed = "+".join(texts).replace("+-", "−")
        return RollResult(total, listed if count <= _MOST_FACES_SHOWN else "")

    def _face(self, group: Group) -> int:
        return self._random.randrange(group.sides) + 1

    def _with_rules(self, group: Group, shown: list[int] | None) -> tuple[int, str]:
        """The result, and the dice written out: `6+5+3 (1)` dropped a 1; `6 2 5 = 2` is a pool."""
        if group.among:
            rolls = [(self._once(each, shown), each.constant) for each in group.among]
            best = (max if group.keep > 0 else min)(roll.total + added for roll, added in rolls)
            return best, " | ".join(_with_constant(roll, added) for roll, added in rolls)
        dice = [self._die(group, shown) for _ in range(group.count)]
        if group.keep:
            dice.sort(key=lambda die: die[0], reverse=group.keep > 0)
        total = sum(score for score, _ in dice[: group.kept])
        texts = [text for _, text in dice]
        is_sum = group.successes is None and not group.fudge
        listed = ("+" if is_sum else " ").join(texts[: group.kept])
        if group.keep:
            listed += f" ({' '.join(texts[group.kept :])})"
        return total, listed if is_sum else f"{listed} = {number(total)}"

    def _die(self, group: Group, shown: list[int] | None) -> tuple[int, str]:
        """One die's score, and its rolls: `1→4` was rerolled, and `6!2` exploded."""
        score, rolls = 0, list[str]()
        for _ in range(MAX_EXPLOSIONS + 1):
            face = self._face(group)
            before = f"{face}→" if face in group.rerolled else ""
            if before:
                face = self._face(group)
            while group.rerolls_forever and face in group.rerolled:
                face = self._face(group)
            if shown is not None and not rolls:
                shown.append(face)
            score += group.score(face)
            rolls.append("−0+"[face - 1] if group.fudge else f"{before}{face}")
            if not group.explodes or face < group.sides:
                break
        return score, "!".join(rolls)


def _with_constant(roll: RollResult, constant: int) -> str:
    if roll.faces and constant:
        return f"{roll.faces}{number(constant, signed=True)}"
    return roll.faces or number(roll.total + constant)


class RememberedDice:
    """Dice that show the same whenever one roll is asked for again.

    Other dice under a known key are another roll, with a key such as `damage~2`.
    """

    def __init__(self, roller: Roller) -> None:
        self._roller = roller
        self._known: dict[str, dict[Dice, RollResult]] = {}

    def roll(self, ask: RollRequest) -> RollResult:
        known = self._known.setdefault(ask.key, {})
        if ask.dice not in known:
            another = replace(ask, key=f"{ask.key}~{len(known) + 1}") if known else ask
            known[ask.dice] = self._roller.roll(another)
        return known[ask.dice]


class NeedRoll(Exception):
    """The step cannot go on until someone types this roll. Add it, and resolve the step again."""

    def __init__(self, ask: RollRequest) -> None:
        super().__init__(ask.key)
        self.ask = ask


class TypedDice:
    """Rolls that are given by key, and checked. `rest` rolls the others, each only once."""

    def __init__(self, typed: Mapping[str, int] | None = None, rest: Roller | None = None) -> None:
        self._known = {key: RollResult(total) for key, total in (typed or {}).items()}
        self._rest = rest

    def roll(self, ask: RollRequest) -> RollResult:
        if ask.key not in self._known:
            if self._rest is None:
                raise NeedRoll(ask)
            self._known[ask.key] = self._rest.roll(ask)
        ask.check(self._known[ask.key].total)
        return self._known[ask.key]
