"""Compiling a checked tree into a function that gives its dice, with what its names add."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.dice.expression import NO_FACES, Dice, Faces, Group, best_of, within_limits
from broquel.core.errors import BadInput
from broquel.core.explained import Term, minus, noted, set_aside, total
from broquel.core.messages import Message, msg
from broquel.core.notation.evaluation import Env, Lookup, NumberCompiler, multiply
from broquel.core.notation.syntax import Call, Name, Node, Roll, Suffix, has_dice, has_names

KEEPING = ("kh", "kl", "dh", "dl")
CHOOSING = ("max", "min")
_REROLLING = ("r", "rr")
_NO_DICE = Dice()


class ExplainedDice(Struct, frozen=True):
    """Dice whose names have been looked up. The result is the roll of `dice` plus `terms`."""

    dice: Dice
    terms: tuple[Term, ...] = ()
    """What the names add, and terms of 0 that say where a count of dice came from."""

    @property
    def bonus(self) -> int:
        return sum([term.value for term in self.terms if term.unused is None])

    @property
    def whole(self) -> Dice:
        """With the terms in its constant: to write out, and for its lowest and highest."""
        return Dice(self.dice.groups, self.dice.constant + self.bonus)


_MINUS_ONE = ExplainedDice(Dice(constant=-1))


class Compiler(NumberCompiler[Env]):
    def name_dice(self, name: Name) -> Callable[[Env], ExplainedDice] | None:
        """The dice that a name stands for, or None if it is a number."""
        return None

    def roll(self, node: Node) -> Callable[[Env], ExplainedDice]:
        """A count of 0 or less rolls nothing, and dice past the limits are left out."""
        dice = self.dice(node)

        def limited(env: Env) -> ExplainedDice:
            worked = dice(env)
            if worked.dice is _NO_DICE or (allowed := within_limits(worked.dice)) is worked.dice:
                return worked
            why = msg("it is past the limits of one roll, so {dice} is rolled", dice=str(allowed))
            note = total("", set_aside(Term(str(worked.dice), 0), why))
            return ExplainedDice(allowed, (*worked.terms, note))

        return limited

    def dice(self, node: Node) -> Callable[[Env], ExplainedDice]:
        """Compile a node to its dice, without applying the limits of one roll."""
        dice: Callable[[Any], ExplainedDice] = self._dice(node)
        if has_names(node):
            return dice
        constant = dice(None)
        return lambda env: constant

    def _dice(self, node: Node) -> Callable[[Env], ExplainedDice]:
        if isinstance(node, Roll):
            return self._rolled(node)
        if isinstance(node, Name):
            return self.name_dice(node) or self._without_dice(node)
        if not isinstance(node, Call):
            return self._without_dice(node)
        if node.function == "if":
            return self.branching(node.operands, self.dice)
        if node.function in CHOOSING and has_dice(node):
            return self._best(node)
        if node.function in ("+", "-"):
            return self._sum(node)
        return self._multiplied(node) if node.function == "*" else self._without_dice(node)

    def _sum(self, call: Call) -> Callable[[Env], ExplainedDice]:
        first, last = self.dice(call.operands[0]), self.dice(call.operands[-1])
        if len(call.operands) == 1:
            return lambda env: _product(last(env), _MINUS_ONE)
        is_subtracted = call.function == "-"

        def summed(env: Env) -> ExplainedDice:
            left, right = first(env), last(env)
            if is_subtracted:
                right = _product(right, _MINUS_ONE)
            dice = left.dice if right.dice is _NO_DICE else left.dice + right.dice
            return ExplainedDice(dice, left.terms + right.terms)

        return summed

    def _multiplied(self, call: Call) -> Callable[[Env], ExplainedDice]:
        """Where both sides come to dice, one is a name that stands for them: its number counts."""
        first, last = map(self.dice, call.operands)
        is_last_rolled = has_dice(call.operands[1])
        number = self._without_dice(call.operands[0 if is_last_rolled else 1])

        def product(env: Env) -> ExplainedDice:
            left, right = first(env), last(env)
            if left.dice.groups and right.dice.groups:
                left, right = right if is_last_rolled else left, number(env)
            return _product(left, right) if left.dice.groups else _product(right, left)

        return product

    def _best(self, call: Call) -> Callable[[Env], ExplainedDice]:
        """What names add to each roll is rolled with it, so the working only tells of that."""
        parts = [self.dice(operand) for operand in call.operands]

        def best(env: Env) -> ExplainedDice:
            rolls = [part(env) for part in parts]
            dice = best_of([roll.whole for roll in rolls], call.function == "max")
            named = [term for roll in rolls for term in roll.terms]
            if any(term.value for term in named):
                return ExplainedDice(dice, _note(msg("Added before choosing"), named, dice))
            return ExplainedDice(dice, tuple(named))

        return best

    def _without_dice(self, node: Node) -> Callable[[Env], ExplainedDice]:
        if has_names(node):
            term = self.term(node)
            return lambda env: ExplainedDice(_NO_DICE, (term(env),))
        value = self.value(node)
        return lambda env: ExplainedDice(Dice(constant=value(env)))

    def bound(self, call: Call) -> Callable[[Env], Term]:
        worked = self.dice(call.operands[0])

        def extreme(env: Env) -> Term:
            dice = within_limits(worked(env).whole)
            if call.function == "highest":
                return Term(msg("highest of {dice}", dice=str(dice)), dice.highest)
            return Term(msg("lowest of {dice}", dice=str(dice)), dice.lowest)

        return extreme

    def _rolled(self, roll: Roll) -> Callable[[Env], ExplainedDice]:
        count_of, sides_of = self.term(roll.count), self.term(roll.sides)
        suffixes = [(suffix, self.value(suffix.amount)) for suffix in roll.suffixes]
        is_count_named, are_sides_named = has_names(roll.count), has_names(roll.sides)

        def rolled(env: Env) -> ExplainedDice:
            count, sides = count_of(env), sides_of(env)
            group = Group(count.value, sides.value, fudge=roll.fudge)
            for suffix, amount in suffixes:
                group = _with_suffix(group, suffix, amount(env))
            dice = Dice((group,)) if group.count > 0 and group.sides > 0 else _NO_DICE
            notes: tuple[Term, ...] = ()
            if is_count_named:
                notes += _note(msg("Number of dice"), [count], dice)
            if are_sides_named:
                notes += _note(msg("Sides of the dice"), [sides], dice)
            return ExplainedDice(dice, notes)

        return rolled


class LookupCompiler(Compiler[Lookup]):
    """For formulas that are called with a function, which gives the term of each name."""

    def name_term(self, name: Name) -> Callable[[Lookup], Term]:
        return lambda lookup: lookup(name)

    def name_value(self, name: Name) -> Callable[[Lookup], int]:
        return lambda lookup: lookup(name).value


ValueOf = Callable[[Name], int]


class ValueCompiler(Compiler[ValueOf]):
    """The same, with a function that gives only values."""

    def name_term(self, name: Name) -> Callable[[ValueOf], Term]:
        return lambda value_of: Term("", value_of(name))

    def name_value(self, name: Name) -> Callable[[ValueOf], int]:
        return lambda value_of: value_of(name)


BY_LOOKUP, BY_VALUE = LookupCompiler(), ValueCompiler()


def _no_names(name: Name) -> Term:
    raise BadInput(msg("“{rest}” is out of place", rest=str(name)))


def constant_dice(node: Node) -> ExplainedDice:
    """Of a tree that has no names."""
    return BY_LOOKUP.dice(node)(_no_names)


def constant_value(node: Node) -> int:
    return BY_LOOKUP.value(node)(_no_names)


def _product(rolled: ExplainedDice, by: ExplainedDice) -> ExplainedDice:
    """`by` has no dice."""
    times = by.whole.constant
    if not by.terms:
        terms = (_scaled(term, times) for term in rolled.terms)
        return ExplainedDice(rolled.dice.scaled(times), tuple(terms))
    factor = _as_term(by)
    added: tuple[Term, ...] = ()
    if rolled.dice.constant or rolled.terms:
        added = (multiply(_as_term(rolled), factor),)
    dice = Dice(rolled.dice.groups).scaled(times)
    return ExplainedDice(dice, (*added, *_note(msg("Multiplier"), [factor], dice)))


def _scaled(term: Term, times: int) -> Term:
    if times == 1 or term.unused is not None or (not term.value and term.parts):
        return term
    return minus(term) if times == -1 else multiply(term, Term("", times))


def _as_term(worked: ExplainedDice) -> Term:
    """All but its dice."""
    constant = (Term("", worked.dice.constant),) if worked.dice.constant else ()
    parts = (*worked.terms, *constant)
    return parts[0] if len(parts) == 1 and parts[0].unused is None else total("", *parts)


def _note(label: Message, parts: list[Term], dice: Dice) -> tuple[Term, ...]:
    """A term of 0 that shows in the working how names made these dice."""
    if not dice.groups:
        return ()
    return (total("", noted(total(label, *parts), msg("it gives {dice}", dice=str(dice)))),)


def _with_suffix(group: Group, suffix: Suffix, amount: int) -> Group:
    if suffix.kind == "!":
        return replace(group, explodes=True)
    if suffix.kind in KEEPING:
        kept = kept_count(suffix.kind, amount, group.count)
        keep = kept if suffix.kind in ("kh", "dl") else -kept
        return replace(group, keep=keep).with_count(group.count if kept > 0 else 0)
    faces = faces_where(suffix.comparison, amount, group.sides)
    if suffix.kind == "cs":
        return replace(group, successes=faces)
    if faces.low > faces.high or (suffix.kind in _REROLLING and faces == Faces(1, group.sides)):
        return group
    if suffix.kind == "f":
        return replace(group, failures=faces)
    return replace(group, rerolled=faces, rerolls_forever=suffix.kind == "rr")


def kept_count(kind: str, amount: int, count: int) -> int:
    return amount if kind.startswith("k") else count - max(0, amount)


def faces_where(comparison: str, n: int, sides: int) -> Faces:
    low = {">=": n, ">": n + 1, "=": n}.get(comparison, 1)
    high = {"<=": n, "<": n - 1, "=": n}.get(comparison, sides)
    low, high = max(low, 1), min(high, sides)
    return Faces(low, high) if low <= high else NO_FACES
