"""From a text to `Dice`, and the mistakes that a tree of dice can have."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from broquel.core.dice.compiling import (
    CHOOSING,
    KEEPING,
    constant_dice,
    constant_value,
    faces_where,
    kept_count,
)
from broquel.core.dice.expression import Dice, Faces, check_size, plain
from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg
from broquel.core.notation import parser
from broquel.core.notation.evaluation import check_call, is_test
from broquel.core.notation.parser import Mistake, Parsed
from broquel.core.notation.syntax import (
    BOUNDS,
    Call,
    Name,
    Node,
    Roll,
    Suffix,
    children,
    has_dice,
    has_names,
    walk,
)

MAX_LENGTH = 200
MAX_BRACKETS = 8


@lru_cache(maxsize=2048)
def parse(text: str) -> Dice:
    """Read `2d6 + 5`, `D10`, `1d4 x 10`, `d%`, `(1d6+1) × 2`, `4d6kh3` or `1`, with no names."""
    parsed = parse_tree(text)
    with _not_dice(text):
        for node in walk(parsed.tree):
            if isinstance(node, Name):
                start = parsed.span(node)[0]
                raise Mistake(msg("“{rest}” is out of place", rest=text[start:]), parsed.span(node))
    check_tree(text, parsed)
    return constant_dice(parsed.tree).dice


def parse_tree(text: str) -> Parsed:
    if len(text) > MAX_LENGTH:
        problem = msg("a dice expression has at most {n} characters", n=MAX_LENGTH)
        raise Mistake(problem, (0, len(text)))
    with _not_dice(text):
        return parser.parse(text, MAX_BRACKETS)


@contextmanager
def _not_dice(text: str) -> Iterator[None]:
    try:
        yield
    except Mistake as error:
        problem = msg("“{text}” is not dice like 2d6 + 1: {why}", text=text, why=error.cause)
        raise Mistake(problem, error.span) from None


def check_tree(text: str, parsed: Parsed) -> None:
    """Raise each mistake that can be seen without the values of the names."""
    with _not_dice(text):
        if is_test(parsed.tree) and not has_dice(parsed.tree):
            raise Mistake(msg("it is a test, and not an amount"), parsed.span(parsed.tree))
        check_operations(parsed)
    _check_sizes(parsed.tree, parsed)


def check_operations(parsed: Parsed) -> None:
    """From the inside out, since a check may work out the numbers that it is given."""
    for node in reversed(list(walk(parsed.tree))):
        with parsed.marking(node):
            if isinstance(node, Roll):
                _check_roll(node)
            elif isinstance(node, Call):
                check_call(node)
                _check_dice_in(node)
                if node.function in ("/", "mod") and not _constant(node.operands[1], 1):
                    raise BadInput(msg("it divides by zero"))


def _check_sizes(node: Node, parsed: Parsed) -> None:
    with parsed.marking(node):
        if not has_names(node):
            check_size(constant_dice(node).dice)
        elif isinstance(node, Roll):
            check_size(plain(_constant(node.count, 1), _constant(node.sides, 1)))
        else:
            for child in children(node):
                _check_sizes(child, parsed)


def _check_dice_in(call: Call) -> None:
    """Dice stay a sum of groups, so that one number can be typed for them."""
    with_dice = [has_dice(operand) for operand in call.operands]
    if call.function == "*" and all(with_dice):
        raise BadInput(msg("dice can be multiplied only by a number"))
    if call.function == "if":
        with_dice = with_dice[:-1:2]
    if any(with_dice) and call.function not in ("+", "-", "*", *CHOOSING, *BOUNDS):
        raise BadInput(
            msg("dice can be added, multiplied, or put in if, max or min, but not used here")
        )


def _check_roll(roll: Roll) -> None:
    if any(has_dice(child) for child in children(roll)):
        raise BadInput(msg("the number of dice, and their sides, cannot be rolled"))
    if any(_constant(part, 1) < 1 for part in (roll.count, roll.sides)):
        raise BadInput(msg("there must be at least one die, with at least one side"))
    kinds = [suffix.kind for suffix in roll.suffixes]
    families = ["k" if kind in KEEPING else kind[0] for kind in kinds]
    is_mixed = {"k", "c"} <= set(families) or (roll.fudge and set(families) - {"k"})
    if is_mixed or len(set(families)) < len(families):
        raise BadInput(msg("those rules for dice cannot be used together"))
    if "f" in kinds and "cs" not in kinds:
        raise BadInput(msg("failures are counted only beside successes, as in 5d10>=8f1"))
    for suffix in roll.suffixes:
        if suffix.comparison == "!=":
            raise BadInput(msg("“{rest}” is out of place", rest=suffix.comparison))
        if problem := _impossible(roll, suffix):
            raise BadInput(problem)


def _impossible(roll: Roll, suffix: Suffix) -> Message | None:
    if suffix.kind == "!" or has_names(suffix.amount):
        return None
    amount = _constant(suffix.amount, 0)
    if suffix.kind in KEEPING:
        count = _constant(roll.count, abs(amount) + 1)
        return msg("it keeps no die") if kept_count(suffix.kind, amount, count) < 1 else None
    if has_names(roll.sides):
        return None
    sides = _constant(roll.sides, 0)
    faces = faces_where(suffix.comparison, amount, sides)
    if faces.low > faces.high:
        return msg(
            "no face of a d{sides} is {test} {n}, and each die is tested alone",
            sides=sides,
            test=suffix.comparison,
            n=amount,
        )
    is_endless = suffix.kind == "rr" and faces == Faces(1, sides)
    return msg("it rerolls every face") if is_endless else None


def _constant(node: Node, otherwise: int) -> int:
    return otherwise if has_names(node) else constant_value(node)
