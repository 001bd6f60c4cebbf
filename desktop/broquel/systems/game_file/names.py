"""The names in a game file's formulas, and what a formula needs in order to have a value."""

from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.dice.counting import read_faces
from broquel.core.errors import BadInput
from broquel.core.explained import Term
from broquel.core.fields import (
    Choice,
    Choices,
    DiceText,
    Field,
    Numbers,
    Rating,
    Record,
    Records,
    Text,
)
from broquel.core.formulas.formula import DiceFormula, Formula, compiled, compiled_dice
from broquel.core.formulas.vocabulary import ATTACKER, FACTS, TARGET, Fact, Needs, Reads, Vocabulary
from broquel.core.messages import msg
from broquel.core.names import fold, unknown_name
from broquel.core.notation.parser import Mistake, Span, parse
from broquel.core.notation.syntax import BOUNDS, Call, Name, Node, children, has_dice, walk
from broquel.systems.game_file.sheet_fields import CHARACTER, SheetFields

_ROLES = (ATTACKER, TARGET)
WEAPON = "weapon"
"""The role of the weapon's own fields, as in `weapon.damage`."""
HP, INITIATIVE, DEFENCE, ATTACK, DAMAGE = "hp", "initiative", "defence", "attack", "damage"
"""The numbers that the engine asks every game for."""
PROTECTION, TABLE_ROLL = "protection", "table"
COVER_NAMES = ("half_cover", "three_quarters_cover")
"""The numbers or rulings that `cover` reads."""

MAX_PARTS = 500
MAX_LEVELS = 50
"""Both count a formula with every number that it names written out in it."""
_TOO_DEEP = msg("it has more than {n} levels of operations", n=MAX_LEVELS)


class Stage(IntEnum):
    """How far an attack must have got for a name to have a value. Each has all of the last's."""

    SHEET = 0
    WEAPON = 1
    TARGET = 2
    ROLLED = 3
    HARMED = 4


class ProvidedName(Struct, frozen=True):
    """A name whose value the base game computes in Python, from a `Scope` and its argument."""

    value: Callable[[Any, str], Term]
    stage: Stage = Stage.SHEET
    uses: tuple[str, ...] = ()
    """The numbers that it reads."""


class Meaning(Struct, frozen=True):
    kind: str
    """`attribute`, `skill`, `field`, `ruling`, `stance`, `number`, `provided`, `fact` (one that
    the core knows), `event` (one that a roll gives), or for the rest of `_OWN`, the name itself."""
    stage: Stage = Stage.SHEET
    reads: Reads = Reads.NOTHING
    field: Field[Any] | None = None
    spellings: tuple[str, ...] = ()
    provided: ProvidedName | None = None


_EVENT = Meaning("event", Stage.ROLLED)
_OUTCOME = Meaning("event", Stage.HARMED)
_OWN = {
    "is_player": Meaning("is_player"),
    "typed_hp": Meaning("typed_hp"),
    "score": Meaning("score"),
    "dc": Meaning("dc", Stage.ROLLED),
    "with_player": Meaning("with_player", reads=Reads.PLACES),
    "distance": Meaning("distance", Stage.TARGET, Reads.DISTANCE),
    "no_path": Meaning("no_path", Stage.TARGET, Reads.DISTANCE),
    "cover": Meaning("cover", Stage.TARGET),
    "advantage": Meaning("advantage", Stage.TARGET),
    "disadvantage": Meaning("disadvantage", Stage.TARGET),
    **dict.fromkeys(("roll", "natural", "against", "margin", "hits"), _EVENT),
    **dict.fromkeys(("hit", "critical", PROTECTION, "taken"), _OUTCOME),
}
_OWN_WITH_TEXT = {
    **{key: Meaning(key) for key in ("skill", "gear", "best", "holds", "lost")},
    **dict.fromkeys(("roll", "against"), _EVENT),
    "pool": Meaning("pool", reads=Reads.HEALTH),
    "wounds": Meaning("wounds", reads=Reads.HEALTH),
}
_FACT_STAGES = {Needs.NOTHING: Stage.SHEET, Needs.ABILITY: Stage.WEAPON, Needs.PAIR: Stage.TARGET}


class CheckedFormula(Struct, frozen=True, eq=False):
    """A formula, with what it and the numbers that it names need."""

    text: str
    tree: Node
    spans: Mapping[Name, Span]
    """Where each of its own names first stands."""
    names: frozenset[Name]
    """Its own, and those of the numbers that it names."""
    stage: Stage
    reads: Reads
    has_dice: bool
    parts: int
    levels: int

    def names_key(self, key: str) -> bool:
        return any(name.key == key for name in self.names)


class GameNames(Vocabulary):
    """A game's own names hide Broquel's, but `Magic` and `magic` can both be used."""

    def __init__(
        self,
        record: Record,
        fields: SheetFields,
        numbers: Mapping[str, Record],
        provided: Mapping[str, ProvidedName],
    ) -> None:
        super().__init__(())
        self._record, self._fields, self._numbers = record, fields, numbers
        self._plain: dict[str, Meaning] = {}
        self._with_text: dict[str, Meaning] = {}
        for key, fact in FACTS.items():
            if fact.needs in _FACT_STAGES:
                meaning = Meaning("fact", _FACT_STAGES[fact.needs], fact.reads)
                (self._with_text if fact.takes_text else self._plain)[key] = meaning
        self._plain |= _OWN
        self._with_text |= _OWN_WITH_TEXT
        self._spellings: dict[str, str] = {}
        for key, meaning in self._own_meanings(provided):
            if not _takes_text(meaning.field, fields) or _lists_attributes(meaning.field, fields):
                self._plain[key] = meaning
            is_by_attribute = numbers.get(key, {}).get("per") == "attribute"
            if _takes_text(meaning.field, fields) or is_by_attribute or meaning is _EVENT:
                self._with_text[key] = meaning
            self._spellings |= {fold(name): key for name in (*meaning.spellings, key)}
        if "skill" in provided:
            self._with_text["skill"] = self._plain.pop("skill")
        self.weapon_fields = {field.key: field for field in fields.own.get(sheet.WEAPONS, ())}
        self._meanings: dict[Name, Meaning] = {}
        self._are_dice: dict[Name, bool] = {}
        self._formulas: dict[tuple[str, bool], CheckedFormula] = {}
        self._analysed_numbers: dict[str, CheckedFormula] = {}
        self._working_on: list[str] = []

    def _own_meanings(self, provided: Mapping[str, ProvidedName]) -> Iterator[tuple[str, Meaning]]:
        fields = self._fields
        for spellings in fields.skills.usual:
            kind = "provided" if "skill" in provided else "skill"
            yield spellings[0], Meaning(kind, spellings=spellings, provided=provided.get("skill"))
        for option in fields.attributes.options:
            yield option.key, Meaning("attribute", spellings=option.aliases)
        for field in fields.own.get(CHARACTER, ()):
            if field.key != HP and _has_value(field):
                yield field.key, Meaning("field", field=field)
        for field in fields.rulings.fields:
            if not isinstance(field, Numbers) and _has_value(field):
                yield field.key, Meaning("ruling", field=field)
        for stance in self._record.get("stances", ()):
            yield stance["key"], Meaning("stance")
        for key, each in provided.items():
            yield key, Meaning("provided", each.stage, provided=each)
        for key, number in self._numbers.items():
            if key != HP:  # `hp` is what is left, and `max_hp` is this number.
                yield key, _EVENT if number.get("rolled_by") else Meaning("number")

    def resolve(self, name: Name) -> tuple[Name, Fact]:
        role = fold(name.role)
        if role and role not in (*_ROLES, WEAPON):
            raise unknown_name(name.role, (*_ROLES, WEAPON))
        if role == WEAPON:
            key, meaning = self._weapon_name(name)
        else:
            known = self._plain if name.argument is None else self._with_text
            key = name.key if name.key in known else self._spellings.get(fold(name.key), "")
            key = key if key in known else fold(name.key)
            if key not in known:
                raise self._unknown_name(name)
            meaning = known[key]
        resolved = Name(key, role, name.argument)
        self._check_argument(resolved, meaning)
        self._meanings[resolved] = meaning
        return resolved, Fact(key)

    def _weapon_name(self, name: Name) -> tuple[str, Meaning]:
        usable = {key: field for key, field in self.weapon_fields.items() if _has_value(field)}
        key = next((key for key in usable if fold(key) == fold(name.key)), None)
        if key is None:
            raise unknown_name(str(name), (f"{WEAPON}.{key}" for key in usable))
        if _takes_text(usable[key], self._fields) != (name.argument is not None):
            raise _misspelt(name)
        return key, Meaning("field", Stage.WEAPON, field=usable[key])

    def _unknown_name(self, name: Name) -> BadInput:
        if name.key in self._plain or name.key in self._with_text:
            return _misspelt(name)
        return unknown_name(name.key, (*self._plain, *self._with_text))

    def _check_argument(self, name: Name, meaning: Meaning) -> None:
        if meaning is _EVENT and name.argument is not None:
            read_faces(name.argument)
        own = self._fields.own
        gear = [f.key for key in sheet.LISTS for f in own.get(key, ()) if _is_amount(f)]
        allowed = {
            "gear": gear,
            "best": [key for key in gear if not self.is_dice_gear(key)],
            "holds": [*sheet.LISTS, *(option.key for option in sheet.KIND.options)],
            "lost": list(sheet.LISTS),
            "wounds": [wound["key"] for wound in self._record.get("wounds", ())],
        }.get(meaning.kind)
        if isinstance(meaning.field, Choice | Choices) and name.argument is not None:
            allowed = [option.key for option in meaning.field.options]
        if meaning.kind == "number" and name.argument is not None:
            allowed = [option.key for option in self._fields.attributes.options]
        if allowed is not None and name.argument not in allowed:
            raise unknown_name(name.argument or "", allowed)

    def meaning(self, name: Name) -> Meaning:
        """Of a name in one of its formulas."""
        return self._meanings[name]

    def is_roll(self, key: str) -> bool:
        """Whether it names a roll, whose faces can be counted."""
        return self._with_text.get(key) is _EVENT

    def is_dice_gear(self, key: str) -> bool:
        listed = (field for place in sheet.LISTS for field in self._fields.own.get(place, ()))
        return any(field.key == key and isinstance(field, DiceText) for field in listed)

    def is_dice(self, name: Name) -> bool:
        if name not in self._are_dice:
            self._are_dice[name] = self._is_dice(name)
        return self._are_dice[name]

    def _is_dice(self, name: Name) -> bool:
        meaning = self._meanings[name]
        if meaning.kind == "number":
            return name.key == DAMAGE or self.number(name.key).has_dice
        if meaning.kind == "gear":
            return self.is_dice_gear(name.argument or "")
        return isinstance(meaning.field, DiceText)

    def offered(self, stage: Stage) -> list[str]:
        """What a formula at that stage can name, as it is typed."""
        typed = [*self._plain, *(f'{key}("")' for key in self._with_text)]
        meanings = [*self._plain.values(), *self._with_text.values()]
        found = [
            text
            for text, meaning in zip(typed, meanings, strict=True)
            if meaning.stage <= stage and (text not in self._numbers or self._fits(text, stage))
        ]
        if stage >= Stage.TARGET:
            found += [f"target.{key}" for key in dict.fromkeys(self._spellings.values())]
        if stage >= Stage.WEAPON:
            found += [f"{WEAPON}.{k}" for k, f in self.weapon_fields.items() if _has_value(f)]
        return found

    def _fits(self, key: str, stage: Stage) -> bool:
        return self.number(key).stage <= stage

    def number(self, key: str) -> CheckedFormula:
        """The formula of one of the game's numbers, with what its `ignored` tests need too."""
        if key in self._analysed_numbers:
            return self._analysed_numbers[key]
        if key in self._working_on:
            circle = " → ".join([*self._working_on[self._working_on.index(key) :], key])
            raise BadInput(msg("these formulas need each other: {circle}", circle=circle))
        if len(self._working_on) > MAX_LEVELS:
            raise BadInput(_TOO_DEEP)
        self._working_on.append(key)
        try:
            entry = self._numbers[key]
            whole = self.formula(entry.get("formula", ""))
            for test in (self.formula(each["when"]) for each in entry.get("ignored", ())):
                whole = replace(
                    whole,
                    names=whole.names | test.names,
                    stage=max(whole.stage, test.stage),
                    reads=whole.reads | test.reads,
                    parts=whole.parts + test.parts,
                    levels=max(whole.levels, test.levels),
                )
        finally:
            self._working_on.pop()
        self._analysed_numbers[key] = whole
        return whole

    def formula(self, text: str, after_harm: bool = False) -> CheckedFormula:
        """An empty text is 0. With `after_harm`, `damage` is no longer dice, but what they gave."""
        if (found := self._formulas.get((text, after_harm))) is None:
            found = self._formulas[text, after_harm] = self._analysed(text, after_harm)
        return found

    def compiled(self, text: str) -> Formula | DiceFormula:
        """With its own spelling checked, and not that of the numbers that it names."""
        text = text or "0"
        try:
            return compiled(text, self)
        except Mistake:
            if not has_dice(parse(text).tree):
                raise
            return compiled_dice(text, self)

    def _analysed(self, text: str, after_harm: bool) -> CheckedFormula:
        plain = self.compiled(text)
        names, stage, reads = set(plain.names), Stage.SHEET, Reads.NOTHING
        dice_names, inner = set(), {}
        for name in plain.names:
            if after_harm and name in (Name(DAMAGE), Name(PROTECTION)):
                stage = Stage.HARMED
                continue
            meaning = self._meanings[name]
            inner[name] = used = self._formulas_behind(name, plain.spans[name])
            stage = max(stage, self._own_stage(name), *(formula.stage for formula in used))
            for formula in used:
                names |= formula.names
                reads |= formula.reads
            reads |= meaning.reads
            if self.is_dice(name):
                dice_names.add(name)
        if misplaced := next(_misplaced_dice(plain.tree, dice_names), None):
            problem = msg(
                "“{name}” is dice, which can only be added, subtracted, or multiplied by a number",
                name=str(misplaced),
            )
            raise Mistake(problem, plain.spans[misplaced])
        nodes = list(walk(plain.tree))
        named = [f for node in nodes if isinstance(node, Name) for f in inner.get(node, ())]
        parts = len(nodes) + sum(formula.parts for formula in named)
        levels = _levels(plain.tree) + max((formula.levels + 1 for formula in named), default=0)
        if parts > MAX_PARTS:
            raise BadInput(msg("written out, it has more than {n} parts", n=MAX_PARTS))
        if levels > MAX_LEVELS:
            raise BadInput(_TOO_DEEP)
        rolls = has_dice(plain.tree) or not dice_names.isdisjoint(_outside_bounds(plain.tree))
        return CheckedFormula(
            text, plain.tree, plain.spans, frozenset(names), stage, reads, rolls, parts, levels
        )

    def behind(self, name: Name) -> frozenset[Name]:
        """The names in the formulas that are worked out when this one is read."""
        return frozenset(
            each for used in self._formulas_behind(name, (0, 0)) for each in used.names
        )

    def stage_of(self, name: Name, span: Span = (0, 0)) -> Stage:
        """With the formulas behind it."""
        behind = (formula.stage for formula in self._formulas_behind(name, span))
        return max([self._own_stage(name), *behind])

    def _own_stage(self, name: Name) -> Stage:
        stage = self._meanings[name].stage
        return max(stage, Stage.TARGET) if name.role in _ROLES else stage

    def _formulas_behind(self, name: Name, span: Span) -> list[CheckedFormula]:
        """Those that are worked out when the name is read."""
        kind = self._meanings[name].kind
        keys = [name.key] if name.key in self._numbers and kind in ("number", "event") else []
        if provided := self._meanings[name].provided:
            keys = [key for key in provided.uses if key in self._numbers]
        if kind == "cover":
            keys = [key for key in COVER_NAMES if key in self._numbers]
        try:
            return [self.number(key) for key in keys]
        except BadInput as error:
            raise Mistake(error.cause, span) from None

    def check_stage(self, formula: CheckedFormula, latest: Stage) -> None:
        """Raise at the first name that has no value so early."""
        if formula.stage <= latest:
            return
        for name, span in formula.spans.items():
            if self.stage_of(name, span) > latest:
                raise Mistake(msg("“{name}” has no value here", name=str(name)), span)


def _has_value(field: Field[Any]) -> bool:
    is_prose = isinstance(field, Text) and not field.refers
    return not is_prose and not isinstance(field, Records | Rating)


def _is_amount(field: Field[Any]) -> bool:
    is_name = isinstance(field, Text | Choice | Choices)
    return _has_value(field) and not is_name and field.key != DAMAGE


def _takes_text(field: Field[Any] | None, fields: SheetFields) -> bool:
    """A choice is tested, as in `weapon.grip("two hands")`, unless it is of an attribute."""
    if isinstance(field, Choice):
        return not _lists_attributes(field, fields)
    return isinstance(field, Choices)


def _lists_attributes(field: Field[Any] | None, fields: SheetFields) -> bool:
    options = field.options if isinstance(field, Choice | Choices) else ()
    return bool(options) and options[0] in fields.attributes.options


def _misplaced_dice(node: Node, dice: set[Name], may_roll: bool = True) -> Iterator[Name]:
    """The names of dice that stand where only a number can."""
    if isinstance(node, Name) and node in dice and not may_roll:
        yield node
    function = node.function if isinstance(node, Call) else ""
    operands, has_rolled = children(node), False
    may_roll = may_roll or function in BOUNDS
    for position, operand in enumerate(operands):
        is_branch = function == "if" and (position % 2 == 1 or position == len(operands) - 1)
        is_free = (
            is_branch or function in ("+", "-", *BOUNDS) or (function == "*" and not has_rolled)
        )
        if function == "*" and any(map(has_dice, operands)) and not has_dice(operand):
            is_free = False
        yield from _misplaced_dice(operand, dice, may_roll and is_free)
        has_rolled = has_rolled or not dice.isdisjoint(_outside_bounds(operand))


def _outside_bounds(node: Node) -> Iterator[Node]:
    """The node and those inside it, but for the dice of `highest` and `lowest`."""
    if not (isinstance(node, Call) and node.function in BOUNDS):
        yield node
        for child in children(node):
            yield from _outside_bounds(child)


def _levels(node: Node) -> int:
    return 1 + max(map(_levels, children(node)), default=0)


def _misspelt(name: Name) -> BadInput:
    right = replace(name, argument="…" if name.argument is None else None)
    return BadInput(msg("write “{right}”, not “{wrong}”", right=str(right), wrong=str(name)))
