"""Checking a formula, and working it out as a `Term`.

There are only whole numbers: a comparison gives 1 or 0, and any number but 0 counts as true.
"""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.explained import Term, half, minus, multiplied, replaced, set_aside, total
from broquel.core.fields import MAX_NUMBER, Text, whole
from broquel.core.formulas.syntax import Call, Name, Node, Number
from broquel.core.formulas.vocabulary import Needs, Reads, Vocabulary
from broquel.core.messages import msg
from broquel.core.names import suggesting

MAX_DEPTH = 30

Lookup = Callable[[Name], Term]


class Formula(Struct, frozen=True):
    tree: Node
    names: Mapping[Name, Reads]
    """Every name in it, with what that name reads."""
    needs: Mapping[Name, Needs]

    def term(self, lookup: Lookup) -> Term:
        return _evaluate(self.tree, lookup)

    def check_needs(self, offered: Needs) -> None:
        for name, needs in self.needs.items():
            if needs not in offered:
                raise BadInput(msg("“{name}” has no value here", name=str(name)))


@lru_cache(maxsize=1024)
def compiled(text: str, vocabulary: Vocabulary) -> Formula:
    from broquel.core.formulas.parser import parse  # lark stays out of start-up.

    names: dict[Name, Reads] = {}
    needs: dict[Name, Needs] = {}

    def checked(node: Node, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise BadInput(msg("it has more than {n} levels of operations", n=MAX_DEPTH))
        if isinstance(node, Number):
            return Number(whole(node.value))
        if isinstance(node, Name):
            name, fact = vocabulary.resolve(node)
            names[name] = fact.reads
            needs[name] = fact.needs | Needs.PAIR if name.role else fact.needs
            return name
        _check_call(node)
        return Call(node.function, tuple(checked(each, depth + 1) for each in node.operands))

    return Formula(checked(parse(text), 0), names, needs)


_FUNCTIONS = ("half", "min", "max")


def _check_call(call: Call) -> None:
    name = call.function
    if name not in _OPERATIONS and name not in _TESTS:
        problem = msg(
            '“{name}” is not a function of numbers; a text goes in quotes, as in has("Prone")',
            name=name,
        )
        raise BadInput(suggesting(problem, name, _FUNCTIONS))
    if name == "half" and len(call.operands) != 1:
        raise BadInput(msg("half takes one number"))


def _subtract(*terms: Term) -> Term:
    return total("", *terms[:-1], minus(terms[-1]))


def _multiply(left: Term, right: Term) -> Term:
    """A product is capped, so that no formula can outgrow what a log stores."""
    if abs(left.value * right.value) > MAX_NUMBER:
        capped = Term("", MAX_NUMBER if left.value * right.value > 0 else -MAX_NUMBER)
        return replaced(left, capped, msg("the product is too large"))
    if not left.label and not left.parts:
        left, right = right, left
    return multiplied(right.label, right.value, left)


def _choosing(choose: Callable[[list[int]], int]) -> Callable[..., Term]:
    def chosen(*terms: Term) -> Term:
        values = [term.value for term in terms]
        kept, why = values.index(choose(values)), msg("another value is chosen")
        return total("", *(t if i == kept else set_aside(t, why) for i, t in enumerate(terms)))

    return chosen


_OPERATIONS: Mapping[str, Callable[..., Term]] = {
    "+": lambda left, right: total("", left, right),
    "-": _subtract,
    "*": _multiply,
    "half": lambda term: half("", term),
    "min": _choosing(min),
    "max": _choosing(max),
}
_TESTS: Mapping[str, Callable[..., object]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "and": lambda left, right: left and right,
    "or": lambda left, right: left or right,
}


def _evaluate(node: Node, lookup: Lookup) -> Term:
    if isinstance(node, Number):
        return Term("", node.value)
    if isinstance(node, Name):
        return lookup(node)
    operands = [_evaluate(operand, lookup) for operand in node.operands]
    if test := _TESTS.get(node.function):
        return Term("", 1 if test(*(term.value for term in operands)) else 0)
    return _OPERATIONS[node.function](*operands)


class FormulaText(Text, frozen=True):
    """A formula, kept as it was typed."""

    vocabulary: Vocabulary = Vocabulary(())
    offers: Needs = Needs.NOTHING
    examples: tuple[str, ...] = ()

    def read(self, value: object) -> str:
        text = super().read(value)
        if text:
            compiled(text, self.vocabulary).check_needs(self.offers)
        return text
