"""Compiling a tree that has no dice into a function, for its `Term` or only for its value.

There are only whole numbers: a comparison gives 1 or 0, and any number but 0 counts as true.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from broquel.core.errors import BadInput
from broquel.core.explained import (
    Term,
    divided,
    half,
    minus,
    multiplied,
    replaced,
    set_aside,
    total,
)
from broquel.core.messages import msg
from broquel.core.names import suggesting
from broquel.core.notation.syntax import BOUNDS, Call, Name, Node, Number

MAX_PRODUCT = 1_000_000
FUNCTIONS = ("half", "min", "max", "abs", "mod", "if", *BOUNDS)

Lookup = Callable[[Name], Term]
Env = TypeVar("Env")
"""What a compiled formula is called with, and reads its names from."""
T = TypeVar("T")


class NumberCompiler(ABC, Generic[Env]):
    """Names are read only as they are needed: `if`, `and` and `or` stop early."""

    @abstractmethod
    def name_term(self, name: Name) -> Callable[[Env], Term]: ...

    @abstractmethod
    def bound(self, call: Call) -> Callable[[Env], Term]:
        """A `highest` or a `lowest`, which takes dice."""

    def name_value(self, name: Name) -> Callable[[Env], int]:
        term = self.name_term(name)
        return lambda env: term(env).value

    def term(self, node: Node) -> Callable[[Env], Term]:
        if isinstance(node, Name):
            return self.name_term(node)
        if isinstance(node, Number):
            constant = Term("", node.value)
            return lambda env: constant
        assert isinstance(node, Call)
        if node.function == "if":
            return self.branching(node.operands, self.term)
        if node.function in BOUNDS:
            return self.bound(node)
        if is_test(node):
            holds = self.value(node)
            return lambda env: _TRUE if holds(env) else _FALSE
        operation, parts = _OPERATIONS[node.function], [self.term(each) for each in node.operands]
        first, last = parts[0], parts[-1]
        if len(parts) == 1:
            return lambda env: operation(first(env))
        if len(parts) == 2:
            return lambda env: operation(first(env), last(env))
        return lambda env: operation(*[part(env) for part in parts])

    def value(self, node: Node) -> Callable[[Env], int]:
        """That of `term`, without the working and many times as fast."""
        if isinstance(node, Name):
            return self.name_value(node)
        if isinstance(node, Number):
            constant = node.value
            return lambda env: constant
        assert isinstance(node, Call)
        if node.function == "if":
            return self.branching(node.operands, self.value)
        if node.function in BOUNDS:
            bound = self.bound(node)
            return lambda env: bound(env).value
        return _calculation(node.function, [self.value(each) for each in node.operands])

    def branching(
        self, operands: Sequence[Node], compile: Callable[[Node], Callable[[Env], T]]
    ) -> Callable[[Env], T]:
        """Of `if(test, a, other_test, b, otherwise)`, what follows the first test that holds."""
        tests, branches = map(self.value, operands[:-1:2]), map(compile, operands[1::2])
        cases, otherwise = list(zip(tests, branches, strict=True)), compile(operands[-1])

        def chosen(env: Env) -> T:
            for test, branch in cases:
                if test(env):
                    return branch(env)
            return otherwise(env)

        return chosen


def _calculation(function: str, parts: list[Callable[[Env], int]]) -> Callable[[Env], int]:
    first, last = parts[0], parts[-1]
    if function == "and":
        return lambda env: 1 if first(env) and last(env) else 0
    if function == "or":
        return lambda env: 1 if first(env) or last(env) else 0
    if function in ("min", "max"):
        choose = min if function == "min" else max
        return lambda env: choose([part(env) for part in parts])
    if len(parts) == 1:
        unary = _UNARY[function]
        return lambda env: unary(first(env))
    if test := _TESTS.get(function):
        return lambda env: 1 if test(first(env), last(env)) else 0
    binary = _BINARY[function]
    return lambda env: binary(first(env), last(env))


_FALSE, _TRUE = Term("", 0), Term("", 1)
_UNARY: Mapping[str, Callable[[int], int]] = {
    "-": operator.neg,
    "abs": abs,
    "half": lambda n: n // 2,
    "not": lambda n: 0 if n else 1,
}
_BINARY: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: max(-MAX_PRODUCT, min(left * right, MAX_PRODUCT)),
    "/": lambda left, right: left // right if right else 0,
    "mod": lambda left, right: left % right if right else 0,
}


def is_test(node: Node) -> bool:
    return isinstance(node, Call) and node.function in (*_TESTS, "and", "or")


def check_call(call: Call) -> None:
    name, count = call.function, len(call.operands)
    if name not in _OPERATIONS and name not in FUNCTIONS and not is_test(call):
        problem = msg(
            '“{name}” is not a function of numbers; a text goes in quotes, as in has("Prone")',
            name=name,
        )
        raise BadInput(suggesting(problem, name, FUNCTIONS))
    if name == "half" and count != 1:
        raise BadInput(msg("half takes one number"))
    if name == "mod" and count != 2:
        raise BadInput(msg("mod takes two numbers, as in mod(roll, 10)"))
    if name in ("abs", *BOUNDS) and count != 1:
        raise BadInput(msg("{function} takes one value", function=name))
    if name == "if" and (count < 3 or count % 2 == 0):
        raise BadInput(msg("if takes a test and two values, as in if(critical, 2, 1)"))
    if name in ("and", "or") and count != 2:
        raise BadInput(msg("“{rest}” is out of place", rest=name))


def _add(left: Term, right: Term) -> Term:
    if left.unused is None and right.unused is None:  # As `total`, which takes twice as long.
        return Term("", left.value + right.value, None, "", (left, right))
    return total("", left, right)


def _subtract(*terms: Term) -> Term:
    return total("", *terms[:-1], minus(terms[-1]))


def multiply(left: Term, right: Term) -> Term:
    """A product is capped, so that no formula can outgrow what a log stores."""
    if abs(left.value * right.value) > MAX_PRODUCT:
        capped = Term("", MAX_PRODUCT if left.value * right.value > 0 else -MAX_PRODUCT)
        return replaced(left, capped, msg("the product is too large"))
    if not left.label and not left.parts:
        left, right = right, left
    return multiplied(right.label, right.value, left)


def _divide(left: Term, right: Term) -> Term:
    if not right.value:
        # The log remarks only on terms that have a name.
        named = left if left.label else Term(f"{left.value} ÷ 0", 0)
        return replaced(named, Term("", 0), msg("a division by zero gives 0"))
    return divided(right.label, right.value, left)


def _remainder(left: Term, right: Term) -> Term:
    if not right.value:
        return _divide(left, right)
    label = msg("remainder of {a} ÷ {b}", a=left.value, b=right.value)
    return Term(label, left.value % right.value)


def _choosing(choose: Callable[[list[int]], int]) -> Callable[..., Term]:
    def chosen(*terms: Term) -> Term:
        values = [term.value for term in terms]
        kept, why = values.index(choose(values)), msg("another value is chosen")
        return total("", *(t if i == kept else set_aside(t, why) for i, t in enumerate(terms)))

    return chosen


_OPERATIONS: Mapping[str, Callable[..., Term]] = {
    "+": _add,
    "-": _subtract,
    "*": multiply,
    "/": _divide,
    "mod": _remainder,
    "half": lambda term: half("", term),
    "abs": lambda term: minus(term) if term.value < 0 else term,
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
}
