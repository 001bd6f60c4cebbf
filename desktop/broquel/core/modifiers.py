"""The one kind of modifier that gear, traits, conditions, templates and overrides share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import dice
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.dice import Dice
from broquel.core.errors import BadInput, at
from broquel.core.explained import Source, Term, half, noted, plus, replaced, set_aside, total
from broquel.core.fields import (
    Choice,
    DiceText,
    Flag,
    Option,
    OptionalWhole,
    Record,
    Records,
    Shape,
    Text,
    Whole,
)
from broquel.core.formulas.formula import FormulaText
from broquel.core.formulas.vocabulary import Needs, Vocabulary
from broquel.core.lengths import short_length
from broquel.core.messages import Message, Words, msg, render, tr
from broquel.core.names import fold, suggesting

COVER_OPTIONS = tuple(Option(degree.key, degree.label) for degree in Cover)


class Target(Struct, frozen=True):
    """Something that a modifier can change. A key may be narrowed after a dot: `skill.Espada`."""

    key: str
    label: Message
    kind: Literal["number", "flag", "degree"] = "number"
    refers: str = ""
    """The key of the character's field whose entries can narrow it."""
    narrowings: tuple[str, ...] | None = ()
    """What else may follow the dot. None is anything."""
    takes_when: bool = True
    """It counts in attacks and saves, where a "when" can be judged."""
    takes_dice: bool = False
    is_damage: bool = False
    """What a modifier adds to it can be of a type of its own, and count once a turn."""

    def accepts(self, key: str) -> bool:
        head, dot, rest = fold(key).partition(".")
        if not dot or head != fold(self.key):
            return fold(key) == fold(self.key)
        return bool(self.refers) or self.narrowings is None or rest in map(fold, self.narrowings)


SPEED = Target("speed", msg("Speed"), takes_when=False)
CANNOT_ACT = Target("cannot_act", msg("Cannot act"), "flag", takes_when=False)
IGNORES_COVER = Target(
    "ignores_cover", msg("Its attacks ignore cover up to"), "degree", takes_when=False
)
HAS_COVER = Target("has_cover", msg("Always has at least"), "degree", takes_when=False)
OWN_COVER = Target("cover", msg("Its own cover, in degrees"), takes_when=False)
TARGET_COVER = Target("target_cover", msg("Its targets' cover, in degrees"), takes_when=False)
MOVES_FREELY = Target(
    "moves_freely", msg("Leaves reach without being attacked"), "flag", takes_when=False
)
IMMUNE_TO = Target("immune_to_condition", msg("Immune to a condition"), "flag", narrowings=None)
UNAFFECTED = Target("unaffected", msg("Is not affected by effects"), "flag")
ONE_ATTACK = Target(
    "one_attack", msg("Makes one attack of a multiattack"), "flag", takes_when=False
)
ONE_ACTION = Target(
    "one_action", msg("Takes only one kind of action in a turn"), "flag", takes_when=False
)
REACTS_EACH_TURN = Target(
    "reacts_each_turn", msg("Has its reaction back in every turn"), "flag", takes_when=False
)
ANOTHER_TURN = Target(
    "another_turn", msg("Takes another turn, which ends this condition"), "flag", takes_when=False
)
AWAY = Target("away", msg("Does not keep the fight going"), "flag", takes_when=False)
SHARES_SPACE = Target("shares_space", msg("Can stand where another does"), "flag", takes_when=False)
TEMPORARY, NATURAL = "temporary", "natural"
CANNOT_HEAL = Target(
    "cannot_heal",
    msg("Cannot be healed"),
    "flag",
    narrowings=(TEMPORARY, NATURAL),
    takes_when=False,
)
"""Narrowed, it bars temporary hit points, or only the healing that is not magical."""
CANNOT_CAST = Target("cannot_cast", msg("Cannot cast spells"), "flag", takes_when=False)
MAGICAL_ATTACKS = Target(
    "magical_attacks", msg("Its attacks are magical"), "flag", takes_when=False
)
COMMON_TARGETS = (
    UNAFFECTED,
    ONE_ATTACK,
    ONE_ACTION,
    REACTS_EACH_TURN,
    ANOTHER_TURN,
    CANNOT_ACT,
    AWAY,
    IMMUNE_TO,
)
GRID_TARGETS = (
    SPEED,
    MOVES_FREELY,
    SHARES_SPACE,
    IGNORES_COVER,
    HAS_COVER,
    OWN_COVER,
    TARGET_COVER,
)

_KEY = "modifiers"
ADD = Whole("add", msg("Adds"))
SET = OptionalWhole("set", msg("Or sets it to"), advanced=True)
DICE = DiceText("dice", msg("Adds dice"), hint=msg("Such as 1d4, or −1d4"))
_WHEN_EXAMPLES = (
    "ally_beside_target",
    "target.hp < target.max_hp",
    "hp <= half(max_hp)",
    'target.has("Prone")',
    "melee",
    "ranged and enemy_beside",
    "magic",
    "round = 1",
    "approached >= 4",
    "distance > 6",
)
_HALVED = ("speed", "hp", "max_hp")
_OVERRIDE = msg("override")


class Modifier(Struct, frozen=True):
    to: str
    """The folded key of its target."""
    label: Words
    """What gives it."""
    source: Source
    add: int = 0
    set: int | None = None
    degree: Cover = Cover.NONE
    item: str = ""
    """The id of the item that gives it, if one does."""
    dice: str = ""
    when: str = ""
    """A formula. While it has one, it does not count: see `Combatant.with_whens_met`."""
    type: str = ""
    halves: bool = False
    once: bool = False
    """It counts for one hit in a turn."""
    against: tuple[str, ...] = ()
    """The ids of those against whom it counts. With none, it counts against all."""

    @property
    def once_key(self) -> str:
        return f"once {self.item or self.label if isinstance(self.label, str) else self.label.key}"


def check_target(targets: Sequence[Target], key: str) -> None:
    """A misspelt key would change nothing, and nobody would know why."""
    if not any(target.accepts(key) for target in targets):
        unknown = msg("nothing called “{name}” can be modified", name=key)
        raise BadInput(suggesting(unknown, key, (target.key for target in targets)))


def modifiers_field(targets: Sequence[Target], vocabulary: Vocabulary) -> Records:
    def keys_of(wanted: Callable[[Target], bool]) -> tuple[str, tuple[str, ...]]:
        return ("to", tuple(target.key for target in targets if wanted(target)))

    @lru_cache(maxsize=512)
    def meant_by(key: str) -> list[Target]:
        with at("to"):
            check_target(targets, key)
        return [target for target in targets if target.accepts(key)]

    def check(modifier: Record) -> None:
        key = modifier["to"]
        meant = meant_by(key)
        if modifier.get("when") and not any(target.takes_when for target in meant):
            problem = msg(
                "“{name}” is not part of an attack or a save, so it has no “when”", name=key
            )
            raise BadInput(problem, "when")
        if modifier.get("dice") and not any(target.takes_dice for target in meant):
            raise BadInput(msg("no dice can be added to “{name}”", name=key), "dice")

    options = tuple(Option(target.key, target.label) for target in targets)
    not_numbers = keys_of(lambda target: target.kind != "number")
    damages = keys_of(lambda target: target.is_damage)
    shape = Shape(
        Choice("to", msg("Changes"), required=True, options=options, open=True),
        replace(ADD, unless=not_numbers),
        replace(SET, unless=not_numbers),
        Flag("halves", msg("Halves it"), when=keys_of(lambda t: t.key in _HALVED), advanced=True),
        Choice(
            "degree",
            msg("Degree"),
            "half",
            options=COVER_OPTIONS,
            when=keys_of(lambda target: target.kind == "degree"),
        ),
        replace(DICE, unless=keys_of(lambda target: not target.takes_dice)),
        Text("type", msg("Of the type"), when=damages, advanced=True),
        Flag("once", msg("Once a turn"), when=damages, advanced=True),
        Whole("from_level", msg("From level"), 1, lowest=1, highest=20, hidden=True),
        FormulaText(
            "when",
            msg("Only when"),
            hint=msg("A formula, such as ally_beside_target. With none, always"),
            unless=keys_of(lambda target: not target.takes_when),
            vocabulary=vocabulary,
            offers=Needs.PAIR | Needs.ABILITY,
            examples=_WHEN_EXAMPLES,
        ),
        check=check,
    )
    return Records(_KEY, msg("Modifiers"), shape=shape, one=msg("Modifier"), advanced=True)


def given_by(
    record: Record, label: Words, source: Source, item: str = "", level: int = 1
) -> Iterator[Modifier]:
    """The modifiers of an item, a trait, or a condition that its holder has `level` times."""
    for entry in record.get(_KEY, ()):
        if entry.get("from_level", 1) <= level:
            once = entry.get("once", False)
            yield Modifier(
                fold(entry["to"]),
                label,
                source,
                entry.get("add", 0),
                entry.get("set"),
                Cover.named(entry.get("degree", "half")),
                item,
                entry.get("dice", ""),
                entry.get("when", "") or ("1" if once else ""),
                entry.get("type", ""),
                entry.get("halves", False),
                once,
            )


def with_added_dice(rolled: Dice, modifiers: Iterable[Modifier]) -> Dice:
    """`rolled` and the modifiers' dice, but for any that would pass the limits of one roll."""
    for modifier in modifiers:
        if modifier.dice:
            with suppress(BadInput):
                rolled = dice.check_size(rolled + dice.parse(modifier.dice))
    return rolled


def overriding(overrides: Mapping[str, int]) -> Iterator[Modifier]:
    for key, value in overrides.items():
        yield Modifier(fold(key), _OVERRIDE, Source.GM, set=value)


@lru_cache(maxsize=1024)
def _folded(keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, keys))


def matching(modifiers: Sequence[Modifier], *keys: str) -> list[Modifier]:
    wanted = _folded(keys)
    return [modifier for modifier in modifiers if modifier.to in wanted]


def modified(term: Term, modifiers: Sequence[Modifier]) -> Term:
    """`term` with each modifier in turn. One that sets a value replaces all that came before.

    The working is never more than a level deeper, however many there are.
    """
    if not modifiers:
        return term
    changed = _added_or_set(term, modifiers)
    halving = next((m for m in modifiers if m.halves and not m.when), None)
    if halving is None:
        return changed
    halved = half(halving.label, changed, source=halving.source)
    return total(term.label, halved, source=term.source, owner=term.owner)


def _added_or_set(term: Term, modifiers: Sequence[Modifier]) -> Term:
    setting = [
        i for i, modifier in enumerate(modifiers) if modifier.set is not None and not modifier.when
    ]
    if not setting:
        return plus(term, *_terms(modifiers))
    first, last = setting[0], setting[-1]
    winner, *later = _terms(modifiers[last:])
    why = msg("replaced by {what}", what=winner.label)
    passed = [set_aside(part, why) for part in _terms(modifiers[first:last])]
    return plus(replaced(plus(term, *_terms(modifiers[:first])), winner, why), *later, *passed)


def _terms(modifiers: Iterable[Modifier]) -> list[Term]:
    terms = []
    for m in modifiers:
        term = Term(m.label, m.add if m.set is None else m.set, m.source)
        if m.when:
            terms.append(set_aside(term, msg("only when {formula}", formula=m.when)))
            continue
        if m.add or m.set is not None:
            terms.append(term)
        if m.dice:
            rolled = msg("adds {dice} to the roll", dice=str(dice.parse(m.dice)))
            terms.append(noted(Term(m.label, 0, m.source), rolled))
    return terms


def described(shape: Shape, entry: Record, rulings: Record | None = None) -> str:
    """A modifier of a record in a few words, such as `Attack rolls +1d4 when melee`."""
    to, degree = shape.by_key["to"], shape.by_key["degree"]
    assert isinstance(to, Choice)
    assert isinstance(degree, Choice)
    key, _, narrowed = to.of(entry).partition(".")
    words = [render(to.label_of(to.of(entry)))]
    if narrowed and words == [to.of(entry)]:
        words = [f"{render(to.label_of(key))} ({narrowed})"]
    if shape.shows(degree, entry):
        words.append(render(degree.label_of(degree.of(entry))))
    elif (value := entry.get("set")) is not None:
        words.append(f"= {value if isinstance(value, str) else number(value)}")
    elif key == SPEED.key and isinstance(cells := entry.get("add"), int) and cells:
        words.append(f"{'+' if cells > 0 else ''}{short_length(rulings or {}, cells)}")
    elif key == SPEED.key and entry.get("add") == SPEED.key:
        words = [tr("Moves its speed again")]
    elif value := entry.get("add"):
        words.append(f"+ ({value})" if isinstance(value, str) else number(value, signed=True))
    if entry.get("halves"):
        words.append("÷ 2")
    if added := entry.get("dice", ""):
        with suppress(BadInput):  # Those that an effect gives can have names.
            added = str(dice.parse(added))
        words.append(added.replace("− ", "−", 1) if added.startswith("−") else f"+{added}")
    text = " ".join(words)
    return (
        tr("{what} when {formula}", what=text, formula=entry["when"]) if entry.get("when") else text
    )
