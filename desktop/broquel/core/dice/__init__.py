"""Dice: reading them as people write them, and their exact distributions."""

from broquel.core.dice.compiling import ExplainedDice
from broquel.core.dice.distributions import Weights, convolve, mean, typical, weights
from broquel.core.dice.expression import (
    MAX_BITS,
    MAX_DICE,
    MAX_EXPLOSIONS,
    MAX_KEPT_FROM,
    MAX_SPREAD,
    MAX_TOTAL,
    Dice,
    Faces,
    Group,
    check_size,
    plain,
    within_limits,
)
from broquel.core.dice.reading import MAX_BRACKETS, MAX_LENGTH, parse

__all__ = [
    "MAX_BITS",
    "MAX_BRACKETS",
    "MAX_DICE",
    "MAX_EXPLOSIONS",
    "MAX_KEPT_FROM",
    "MAX_LENGTH",
    "MAX_SPREAD",
    "MAX_TOTAL",
    "Dice",
    "ExplainedDice",
    "Faces",
    "Group",
    "Weights",
    "check_size",
    "convolve",
    "mean",
    "parse",
    "plain",
    "typical",
    "weights",
    "within_limits",
]
