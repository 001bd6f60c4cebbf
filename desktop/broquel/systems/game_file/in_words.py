"""A game's formulas as a rulebook would put them, for paper."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.dice.counting import faces_in_words, read_faces
from broquel.core.fields import Choice, Choices, Flag, Numbers
from broquel.core.formulas.vocabulary import ATTACKER, TARGET
from broquel.core.messages import Argument, Message, Words, msg
from broquel.core.notation.evaluation import is_test
from broquel.core.notation.syntax import Call, Name, Node, Number, Roll, Suffix
from broquel.core.phrases import listed
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.house_rules import ENGINE_NUMBERS
from broquel.systems.game_file.names import PROTECTION, WEAPON

_SUM, _PRODUCT, _SINGLE = 1, 2, 3
"""How tightly a phrase holds together. One in words is looser than any of them."""
_SIGNS = {"+": ("+", _SUM), "-": ("−", _SUM), "*": ("×", _PRODUCT), "/": ("÷", _PRODUCT)}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_COMPARISONS = {
    "<": msg("{a} is below {b}"),
    "<=": msg("{a} is at most {b}"),
    ">": msg("{a} is above {b}"),
    ">=": msg("{a} is at least {b}"),
    "=": msg("{a} is {b}"),
    "!=": msg("{a} is not {b}"),
}
_FACES = {
    "<": msg("less than {n}"),
    "<=": msg("{n} or less"),
    ">": msg("more than {n}"),
    ">=": msg("{n} or more"),
}
_SUFFIXES = {
    "kh": msg("keeping the highest {n}"),
    "kl": msg("keeping the lowest {n}"),
    "dh": msg("dropping the highest {n}"),
    "dl": msg("dropping the lowest {n}"),
    "r": msg("rerolling each {n} once"),
    "rr": msg("rerolling each {n}"),
    "cs": msg("counting each {n}"),
    "f": msg("less one for each {n}"),
}
_AMOUNTS = {
    "roll": msg("the roll"),
    "against": msg("what it is rolled against"),
    "margin": msg("the margin"),
    "natural": msg("the natural roll"),
    "score": msg("the attribute or skill"),
    "dc": msg("the DC"),
    PROTECTION: msg("the protection"),
    "taken": msg("the harm taken"),
    "distance": msg("the distance"),
    "cover": msg("Cover"),
    "round": msg("the number of the round"),
    "hp": msg("hit points left"),
    "max_hp": msg("full hit points"),
    "typed_hp": msg("the hit points typed on the sheet"),
    "moved": msg("movement this turn"),
}
_WITH_TEXT = {
    "gear": msg("{what} of all gear"),
    "best": msg("best {what} of any gear"),
    "pool": msg("{what} left"),
    "wounds": msg("count of {what}"),
}
_TESTS: Mapping[str, tuple[Message, Message]] = {
    "melee": (msg("it is a melee attack"), msg("it is not a melee attack")),
    "ranged": (msg("it is a ranged attack"), msg("it is not a ranged attack")),
    "magic": (msg("it is magic"), msg("it is not magic")),
    "hits": (msg("the roll hits"), msg("the roll misses")),
    "hit": (msg("the attack has hit"), msg("the attack has missed")),
    "critical": (msg("it is a critical hit"), msg("it is not a critical hit")),
    "advantage": (msg("there is advantage"), msg("there is no advantage")),
    "disadvantage": (msg("there is disadvantage"), msg("there is no disadvantage")),
    "is_player": (msg("a player plays {who}"), msg("no player plays {who}")),
    "has": (msg("{who} has “{what}”"), msg("{who} does not have “{what}”")),
    "is": (msg("{who} is “{what}”"), msg("{who} is not “{what}”")),
    "holds": (msg("{who} holds any {what}"), msg("{who} holds no {what}")),
    "lost": (msg("{who} has lost any {what}"), msg("{who} has lost no {what}")),
    "ally_beside_target": (
        msg("an ally is beside the target"),
        msg("no ally is beside the target"),
    ),
}
_HOLDS = (msg("“{what}” holds"), msg("“{what}” does not hold"))
_WHO = {"": msg("the combatant"), ATTACKER: msg("the attacker"), TARGET: msg("the target")}
_OWNED = {
    ATTACKER: msg("the attacker's {what}"),
    TARGET: msg("the target's {what}"),
    WEAPON: msg("the weapon's {what}"),
}
_HELD = {
    sheet.WEAPONS: msg("weapon"),
    sheet.SHIELDS: msg("shield"),
    sheet.ARMOUR: msg("armour"),
    sheet.MELEE: msg("melee weapon"),
    sheet.RANGED: msg("ranged weapon"),
}


def _filled(template: Message | str, **args: Argument) -> Message:
    """A plain `template` is only signs, and needs no translation."""
    return Message(template, args) if isinstance(template, str) else replace(template, args=args)


def _bracketed(words: Words) -> Message:
    return _filled("({what})", what=words)


def number_label(definition: Definition, key: str) -> Words:
    name = definition.words.optional(definition.numbers[key].get("name"))
    return name or ENGINE_NUMBERS.get(key) or key.replace("_", " ")


class InWords:
    """For formulas that have been checked."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def _tree(self, text: str) -> Node:
        return self._definition.names.compiled(text).tree

    def amount(self, text: str) -> Words:
        return self._amount(self._tree(text))

    def test(self, text: str) -> Words:
        return self._test(self._tree(text), True)

    def is_test(self, text: str) -> bool:
        return self._is_test(self._tree(text))

    # Amounts

    def _amount(self, node: Node, at_least: int = 0) -> Words:
        words, tightness = self._phrase(node)
        return words if tightness >= at_least else _bracketed(words)

    def _phrase(self, node: Node) -> tuple[Words, int]:
        if isinstance(node, Number):
            return number(node.value), _SINGLE
        if isinstance(node, Roll):
            return self._roll(node)
        if self._is_test(node):
            return msg("{a} if {test}", a=1, test=self._test(node, True)), 0
        if isinstance(node, Name):
            return self._name(node), _SINGLE
        first, last = node.operands[0], node.operands[-1]
        if node.function == "-" and len(node.operands) == 1:
            return _filled("−{a}", a=self._amount(first, _SINGLE)), _SUM
        if node.function in _SIGNS:
            sign, tightness = _SIGNS[node.function]
            right = self._amount(last, tightness if node.function == "+" else tightness + 1)
            left = self._amount(first, tightness)
            return _filled(f"{{a}} {sign} {{b}}", a=left, b=right), tightness
        if node.function == "half":
            return msg("half({sum})", sum=self._amount(first)), _SINGLE
        return self._function(node), 0

    def _function(self, call: Call) -> Words:
        if call.function == "if":
            return self._choice(call.operands)
        *others, last = (self._amount(operand, _SUM) for operand in call.operands)
        if call.function == "mod":
            return msg("remainder of {a} ÷ {b}", a=self._amount(call.operands[0], _SINGLE), b=last)
        if call.function == "abs":
            return msg("{a} without its sign", a=last)
        if call.function == "highest":
            return msg("the most that {a} can give", a=last)
        if call.function == "lowest":
            return msg("the least that {a} can give", a=last)
        if not others:
            return last
        if call.function == "max":
            return msg("the higher of {a} and {b}", a=listed(others), b=last)
        return msg("the lower of {a} and {b}", a=listed(others), b=last)

    def _choice(self, operands: tuple[Node, ...]) -> Words:
        test, branch, *rest = operands
        case = msg("{a} if {test}", a=self._branch(branch), test=self._test(test, True))
        if rest == [Number(0)]:
            return case
        if rest[1:]:
            return _filled("{a}; {b}", a=case, b=self._choice(tuple(rest)))
        return msg("{a}; otherwise {b}", a=case, b=self._branch(rest[0]))

    def _branch(self, node: Node) -> Words:
        """Only a choice inside another needs brackets."""
        is_choice = self._is_test(node) or (isinstance(node, Call) and node.function == "if")
        return self._amount(node, _SUM if is_choice else 0)

    def _roll(self, roll: Roll) -> tuple[Words, int]:
        count, sides = self._amount(roll.count, _SUM), self._amount(roll.sides)
        die: Words = "dF" if roll.fudge else _filled("d{sides}", sides=sides)
        if not isinstance(roll.sides, Number):
            die = _filled("d({sides})", sides=sides)
        is_short = isinstance(roll.count, Number)
        if is_short:
            dice = _filled("{n}{die}", n=count, die=die)
        else:
            dice = msg("as many {die} as {n}", die=die, n=count)
        rules = [suffix for suffix in roll.suffixes if suffix.kind != "!"]
        if len(rules) < len(roll.suffixes):
            dice = (
                msg("exploding {dice}", dice=dice)
                if is_short
                else msg("{dice}, exploding", dice=dice)
            )
        return listed([dice, *map(self._suffix, rules)]), _SINGLE if is_short and not rules else 0

    def _suffix(self, suffix: Suffix) -> Words:
        amount = self._amount(suffix.amount, _SINGLE)
        if suffix.comparison in _FACES:
            amount = _filled(_FACES[suffix.comparison], n=amount)
        return _filled(_SUFFIXES[suffix.kind], n=amount)

    def _name(self, name: Name) -> Words:
        what = self._label(name)
        return _filled(_OWNED[name.role], what=what) if name.role else what

    def _label(self, name: Name) -> Words:
        definition, key, text = self._definition, name.key, name.argument
        meaning = definition.names.meaning(name)
        if meaning.kind == "event" and text is not None:
            faces, roll = (
                faces_in_words(read_faces(text)),
                self._label(replace(name, argument=None)),
            )
            return msg("dice showing {faces} in {roll}", faces=faces, roll=roll)
        if meaning.field:
            return meaning.field.label
        if meaning.kind in ("number", "event") and key in definition.numbers:
            label = number_label(definition, key)
            return label if text is None else msg("{key} ({name})", key=label, name=text)
        if text is not None:
            return (
                _filled(_WITH_TEXT[key], what=self._named(key, text)) if key in _WITH_TEXT else text
            )
        if (key, name.role) == ("natural", TARGET):
            return msg("natural roll")
        is_game_name = meaning.kind in ("attribute", "skill")
        return key if is_game_name else _AMOUNTS.get(key) or key.replace("_", " ")

    def _named(self, key: str, text: str) -> Words:
        """The field, the wound or the pool that a text stands for."""
        definition = self._definition
        if key == "wounds":
            entry = next(each for each in definition.record["wounds"] if each["key"] == text)
            return definition.words(entry.get("name") or text)
        fields = (field for place in sheet.LISTS for field in definition.fields.own.get(place, ()))
        return next((f.label for f in fields if f.key == text and key != "pool"), text)

    # Tests

    def _is_test(self, node: Node) -> bool:
        if not isinstance(node, Name):
            return is_test(node)
        definition = self._definition
        meaning = definition.names.meaning(node)
        if meaning.kind == "number":
            return self._is_test(definition.names.number(node.key).tree)
        if meaning.field:
            is_chosen = node.argument is not None and not isinstance(meaning.field, Numbers)
            return is_chosen or isinstance(meaning.field, Flag | Choices)
        is_game_name = meaning.kind in ("attribute", "skill") or node.key in definition.numbers
        return meaning.kind == "stance" or (node.key in _TESTS and not is_game_name)

    def _test(self, node: Node, holds: bool) -> Words:
        """With `holds` false, its opposite."""
        if isinstance(node, Number):
            return msg("always") if bool(node.value) == holds else msg("never")
        if not self._is_test(node):
            return _filled(_COMPARISONS["!=" if holds else "="], a=self._amount(node, _SUM), b=0)
        if isinstance(node, Name):
            return self._flag(node, holds)
        assert isinstance(node, Call)
        if node.function == "not":
            return self._test(node.operands[0], not holds)
        if node.function in _COMPARISONS:
            operands = node.operands
            if operands == (Name("margin"), Number(0)):
                operands = Name("roll"), Name("against")
            a, b = (self._compared(operand) for operand in operands)
            return _filled(
                _COMPARISONS[node.function if holds else _OPPOSITES[node.function]], a=a, b=b
            )
        a, b = self._clauses(node, holds)
        return (
            msg("{a} and {b}", a=a, b=b)
            if (node.function == "and") == holds
            else msg("{a} or {b}", a=a, b=b)
        )

    def _compared(self, node: Node) -> Words:
        if node in (Name("roll"), Name("against")):  # They need not be among the formula's names.
            assert isinstance(node, Name)
            return _AMOUNTS[node.key]
        return self._amount(node, _SUM)

    def _clauses(self, call: Call, holds: bool) -> Iterator[Words]:
        for operand in call.operands:
            inner = operand.function if isinstance(operand, Call) else ""
            words = self._test(operand, holds)
            yield _bracketed(words) if inner in ("and", "or") and inner != call.function else words

    def _flag(self, name: Name, holds: bool) -> Words:
        meaning, text = self._definition.names.meaning(name), name.argument
        if isinstance(meaning.field, Choice | Choices) and text is not None:
            test = _COMPARISONS["=" if holds else "!="]
            return _filled(test, a=self._name(name), b=meaning.field.label_of(text))
        if meaning.field or meaning.kind in ("number", "stance"):
            return _filled(_HOLDS[not holds], what=self._name(name))
        what = _HELD.get(text or "", text or "") if name.key in ("holds", "lost") else text or ""
        return _filled(_TESTS[name.key][not holds], who=_WHO[name.role], what=what)
