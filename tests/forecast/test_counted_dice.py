"""A forecast's dice, where a rule counts the faces of dice whose total it has already read."""

from random import Random

from broquel.core.dice import Faces, parse
from broquel.core.messages import Who
from broquel.core.rolling import PreparedRoll, RememberedDice
from broquel.forecast.replay.total_dice import TotalDice


def test_the_count_of_sixes_agrees_with_the_total():
    """Of 2d6, a total under 7 has no six, 7 to 10 has one or none, 11 has one and 12 has two."""
    sixes, dice, seen = Faces(6, 6), TotalDice(Random(1)), set()
    roll = PreparedRoll("attack", Who("", ""), "", parse("2d6"), counted=(sixes,))
    for _ in range(2_000):
        remembered = RememberedDice(dice)
        seen.add((roll.values(remembered)[0], roll.showing(remembered, sixes, {})))
    none, one = (
        {(total, n) for total in totals} for n, totals in enumerate((range(2, 11), range(7, 12)))
    )
    assert seen == {*none, *one, (12, 2)}
