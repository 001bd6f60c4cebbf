"""The 2d6 text names no conditions, so these are rulings. A campaign's own replace them."""

from broquel.core.explained import Source
from broquel.core.game import StandardCondition
from broquel.core.messages import msg

CONDITIONS = (
    StandardCondition(
        "Knocked down",
        msg("Knocked down"),
        msg("On the ground: −2 to its attacks and its Defence."),
        ({"to": "attack", "add": -2}, {"to": "defence", "add": -2}),
        Source.RULING,
    ),
    StandardCondition(
        "Sightless",
        msg("Sightless"),
        msg("Fights without seeing: −3 to its attacks and its Defence."),
        ({"to": "attack", "add": -3}, {"to": "defence", "add": -3}),
        Source.RULING,
    ),
    StandardCondition(
        "Held",
        msg("Held"),
        msg("Gripped or tangled: it cannot move, and has −2 to its Defence."),
        ({"to": "speed", "set": 0}, {"to": "defence", "add": -2}),
        Source.RULING,
    ),
    StandardCondition(
        "Shaken",
        msg("Shaken"),
        msg("Afraid or sick: −1 to its attacks."),
        ({"to": "attack", "add": -1},),
        Source.RULING,
    ),
    StandardCondition(
        "Senseless",
        msg("Senseless"),
        msg("Stunned or asleep: it cannot act."),
        ({"to": "cannot_act"},),
        Source.RULING,
    ),
)
