"""A formula or dice, checked against a game's names, and the fields that hold them."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.caching import cached
from broquel.core.dice import ExplainedDice, reading
from broquel.core.dice.compiling import BY_LOOKUP, BY_VALUE, ValueOf, constant_dice
from broquel.core.errors import BadInput
from broquel.core.explained import Term
from broquel.core.fields import DiceText, Text, whole
from broquel.core.formulas.vocabulary import Needs, Reads, Vocabulary
from broquel.core.messages import msg
from broquel.core.notation.evaluation import Lookup, check_call
from broquel.core.notation.parser import Mistake, Parsed, Span, parse
from broquel.core.notation.syntax import (
    Call,
    Name,
    Node,
    Number,
    Roll,
    has_dice,
    has_names,
    walk,
)

__all__ = [
    "DiceFormula",
    "DiceFormulaText",
    "Formula",
    "FormulaText",
    "Lookup",
    "changing_parts",
    "compiled",
    "compiled_dice",
    "names_in",
    "renamed",
    "uses_names",
]

MAX_DEPTH = 30


class _Checked(Struct, frozen=True, dict=True):
    tree: Node
    names: Mapping[Name, Reads]
    """Every name in it, with what that name reads."""
    needs: Mapping[Name, Needs]
    spans: Mapping[Name, Span]
    """Where each name first stands."""

    def check_needs(self, offered: Needs) -> None:
        for name, needs in self.needs.items():
            if needs not in offered:
                raise Mistake(msg("“{name}” has no value here", name=str(name)), self.spans[name])


class Formula(_Checked, frozen=True):
    @cached
    def term(self) -> Callable[[Lookup], Term]:
        return BY_LOOKUP.term(self.tree)

    @cached
    def value(self) -> Callable[[ValueOf], int]:
        """That of `term`, without its working."""
        return BY_VALUE.value(self.tree)


class DiceFormula(_Checked, frozen=True):
    """Dice that may use names, such as `1d6 + HON` or `(level + 5)d6`."""

    fixed: ExplainedDice | None = None
    """The dice, if it has no names."""

    @cached
    def dice(self) -> Callable[[Lookup], ExplainedDice]:
        fixed = self.fixed
        return (lambda lookup: fixed) if fixed else BY_LOOKUP.roll(self.tree)


@lru_cache(maxsize=2048)
def compiled(text: str, vocabulary: Vocabulary) -> Formula:
    parsed = parse(text)
    checker = _Checker(parsed, vocabulary)
    tree = checker.checked(parsed.tree)
    if has_dice(tree):
        roll = next(node for node in walk(parsed.tree) if isinstance(node, Roll))
        raise Mistake(msg("dice cannot be rolled here"), parsed.span(roll))
    reading.check_operations(parsed)
    return Formula(tree, checker.names, checker.needs, checker.spans)


@lru_cache(maxsize=2048)
def compiled_dice(text: str, vocabulary: Vocabulary) -> DiceFormula:
    """An empty text is 0."""
    text = text or "0"
    parsed = reading.parse_tree(text)
    reading.check_tree(text, parsed)
    if not has_names(parsed.tree):
        return DiceFormula(parsed.tree, {}, {}, {}, constant_dice(parsed.tree))
    checker = _Checker(parsed, vocabulary)
    return DiceFormula(checker.checked(parsed.tree), checker.names, checker.needs, checker.spans)


@lru_cache(maxsize=2048)
def uses_names(text: str) -> bool:
    """For a formula or dice that have been checked."""
    return has_names(parse(text).tree)


def names_in(text: str, vocabulary: Vocabulary) -> dict[Name, Reads]:
    """Those of a formula or dice that have been checked, each with what it reads."""
    resolved = (vocabulary.resolve(n) for n in walk(parse(text).tree) if isinstance(n, Name))
    return {name: fact.reads for name, fact in resolved}


def changing_parts(text: str, vocabulary: Vocabulary) -> list[Node]:
    """Its largest parts that read the state of a fight, and nothing of the ability being used.

    A cache can keep odds under their values: `hp < 10` has two, where `hp` has many. It must know
    by itself who is out.
    """
    checker = _Checker(parse(text), vocabulary)
    tree = checker.checked(parse(text).tree)

    def parts(node: Node) -> list[Node]:
        inside = list(walk(node))
        names = [each for each in inside if isinstance(each, Name)]
        if not any(checker.names[name] & ~Reads.STANDING for name in names):
            return []
        is_of_use = any(
            checker.needs[n] & ~Needs.PAIR
            or checker.names[n] == Reads.DISTANCE
            or n.key == "slot_level"
            for n in names
        )
        if not is_of_use and not any(isinstance(each, Roll) for each in inside):
            return [node]
        if isinstance(node, Roll):
            return [
                *parts(node.count),
                *parts(node.sides),
                *(p for s in node.suffixes for p in parts(s.amount)),
            ]
        if isinstance(node, Call):
            return [part for operand in node.operands for part in parts(operand)]
        return [node] if checker.names[names[0]] != Reads.DISTANCE else []

    return parts(tree)


class _Checker:
    """Gives each name its usual spelling, and collects what the names declare."""

    def __init__(self, parsed: Parsed, vocabulary: Vocabulary) -> None:
        self._parsed, self._vocabulary = parsed, vocabulary
        self.names: dict[Name, Reads] = {}
        self.needs: dict[Name, Needs] = {}
        self.spans: dict[Name, Span] = {}

    def checked(self, node: Node, depth: int = 0) -> Node:
        with self._parsed.marking(node):
            if depth > MAX_DEPTH:
                raise BadInput(msg("it has more than {n} levels of operations", n=MAX_DEPTH))
            if isinstance(node, Number):
                return Number(whole(node.value))
            if isinstance(node, Name):
                return self._name(node)
            if isinstance(node, Roll):
                count, sides = (self.checked(each, depth + 1) for each in (node.count, node.sides))
                suffixes = (
                    replace(suffix, amount=self.checked(suffix.amount, depth + 1))
                    for suffix in node.suffixes
                )
                return Roll(count, sides, node.fudge, tuple(suffixes))
            check_call(node)  # A wrong function explains the unknown name inside it.
            return Call(node.function, tuple(self.checked(n, depth + 1) for n in node.operands))

    def _name(self, typed: Name) -> Name:
        name, fact = self._vocabulary.resolve(typed)
        self.names[name] = fact.reads
        self.needs[name] = fact.needs | Needs.PAIR if name.role else fact.needs
        self.spans.setdefault(name, self._parsed.span(typed))
        return name


def renamed(text: str, rename: Callable[[Name], Name]) -> str:
    """A formula or dice with each name passed through `rename`, and the rest as it was typed."""
    try:
        parsed = parse(text)
    except BadInput:
        return text
    names = [node for node in walk(parsed.tree) if isinstance(node, Name)]
    for name in sorted(names, key=parsed.span, reverse=True):
        if (new := rename(name)) != name:
            start, end = parsed.span(name)
            text = f"{text[:start]}{new}{text[end:]}"
    return text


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


class DiceFormulaText(DiceText, frozen=True):
    """Dice that may use a game's names, kept as they were typed. Rules ask `compiled_dice`."""

    vocabulary: Vocabulary = Vocabulary(())
    offers: Needs = Needs.NOTHING

    def check(self, text: str) -> None:
        compiled_dice(text, self.vocabulary).check_needs(self.offers)
