"""Damage of several types, which a player gives as one number."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.app.table.pending_step import Answers, PendingStep
from broquel.core import sheet
from broquel.core.dice import Dice, weights, within_limits
from broquel.core.rolling import RollRequest, RollResult

_TRIAL_DAMAGE = 40
"""Added to one type at a time, to see what becomes of it. Two halvings leave it whole."""


class SummedDamage(Struct, frozen=True):
    parts: Sequence[RollRequest]

    @property
    def ask(self) -> RollRequest:
        """One request that stands for all of them."""
        dice = sum((part.dice for part in self.parts), Dice())
        bonus = sum(part.bonus for part in self.parts)
        return replace(self.parts[0], label=sheet.DAMAGE.label, dice=dice, bonus=bonus)

    def answered(self, answers: Answers, result: RollResult) -> Answers:
        """Each type gets a share of the result, in proportion to its dice."""
        left, rest = result.total, list(self.parts)
        while rest:
            part = rest.pop()
            share = _share(part, rest, left) if rest else left
            is_told = share not in weights(part.dice)
            answers = answers.with_roll(part, RollResult(share, is_told=is_told, is_share=True))
            left -= share
        return answers


def _share(part: RollRequest, others: Sequence[RollRequest], total: int) -> int:
    """One that leaves what the others can show; if possible an even one, which halves exactly."""
    low, high = sum(o.dice.lowest for o in others), sum(o.dice.highest for o in others)
    middle = part.dice.lowest + part.dice.highest
    fair = total * middle / ((middle + low + high) or 1)

    def unfitness(share: int) -> tuple[int, int, float]:
        beyond = max(0, low - (total - share), total - share - high)
        return beyond, (share + part.bonus) % 2, abs(share - fair)

    return min(weights(part.dice), key=unfitness)


def damage_rolls(step: PendingStep, answers: Answers, first: RollRequest) -> list[RollRequest]:
    """`first`, and if it is the first type of some damage, the rolls for the other types."""
    if first.key.rpartition("/")[2] != sheet.DAMAGE.key:
        return [first]
    further = re.compile(rf"{re.escape(first.key)}\.[0-9]+")
    coming = {ask.key: ask for ask in step.rolls_to_come(answers) if further.fullmatch(ask.key)}
    return [first, *coming.values()]


def can_be_summed(step: PendingStep, answers: Answers, parts: Sequence[RollRequest]) -> bool:
    """Whether the damage comes out the same however a total is shared among the types."""
    dice = SummedDamage(parts).ask.dice

    def damage_with_more(raised: RollRequest) -> list[int]:
        tried = answers
        for part in parts:
            more = _TRIAL_DAMAGE if part is raised else 0
            tried = tried.with_roll(part, RollResult(part.dice.highest + more))
        events = step.events_at_lowest(tried)
        return [e.working[0].value for e in events if e.kind == "damage" and e.working]

    first, *others = map(damage_with_more, parts)
    return within_limits(dice) == dice and all(other == first for other in others)
