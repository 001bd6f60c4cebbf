"""Parts of the GM's reference that more than one game has."""

from broquel.core.explained import Source
from broquel.core.messages import msg
from broquel.core.paper import Chapter, Rule

GRID_RULES = (
    Rule(
        msg("Measuring cover"),
        msg(
            "Draw lines from the attacker's best corner to the target's corners. Cover is total if "
            "walls block them all, three-quarters if three in four meet that much, and half if "
            "half of them meet anything. Nobody is hindered by their own barricade."
        ),
        Source.RULING,
    ),
    Rule(
        msg("Movement"),
        msg(
            "Up to one's speed in cells each turn. Half cover costs double to enter, and heavier "
            "cover or another creature bars the way."
        ),
        Source.RULING,
    ),
)
EVERY_FIGHT = Chapter(
    msg("In every fight"),
    (
        Rule(
            msg("Latecomers"),
            msg(
                "One who joins acts in this round only if its place in the order is still to come."
            ),
            Source.RULING,
        ),
        Rule(
            msg("Durations"),
            msg(
                "A condition runs to the start or the end of someone's turn. That turn's place "
                "still comes up if its owner has fallen or left."
            ),
            Source.RULING,
        ),
        Rule(
            msg("The last word"),
            msg("The GM can override any number, and allow anything that the rules forbid."),
            Source.RULING,
        ),
    ),
)
