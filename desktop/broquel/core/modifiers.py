"""The one kind of modifier that gear, traits, conditions, templates and overrides share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from broquel.core.board.cover import Cover
from broquel.core.errors import BadInput, at
from broquel.core.explained import Source, Term, plus, replaced, set_aside
from broquel.core.fields import Choice, Option, OptionalWhole, Record, Records, Shape, Whole
from broquel.core.messages import Message, Words, msg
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

    def accepts(self, key: str) -> bool:
        head, dot, rest = fold(key).partition(".")
        if not dot or head != fold(self.key):
            return fold(key) == fold(self.key)
        return bool(self.refers) or self.narrowings is None or rest in map(fold, self.narrowings)


SPEED = Target("speed", msg("Speed"))
CANNOT_ACT = Target("cannot_act", msg("Cannot act"), "flag")
IGNORES_COVER = Target("ignores_cover", msg("Its attacks ignore cover up to"), "degree")
HAS_COVER = Target("has_cover", msg("Always has at least"), "degree")
OWN_COVER = Target("cover", msg("Its own cover, in degrees"))
TARGET_COVER = Target("target_cover", msg("Its targets' cover, in degrees"))
GRID_TARGETS = (SPEED, IGNORES_COVER, HAS_COVER, OWN_COVER, TARGET_COVER)

_KEY = "modifiers"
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


def check_target(targets: Sequence[Target], key: str) -> None:
    """A misspelt key would change nothing, and nobody would know why."""
    if not any(target.accepts(key) for target in targets):
        unknown = msg("nothing called “{name}” can be modified", name=key)
        raise BadInput(suggesting(unknown, key, (target.key for target in targets)))


def modifiers_field(targets: Sequence[Target]) -> Records:
    def keys_of(kind: str) -> tuple[str, tuple[str, ...]]:
        return ("to", tuple(target.key for target in targets if target.kind == kind))

    def check(modifier: Record) -> None:
        with at("to"):
            check_target(targets, modifier["to"])

    options = tuple(Option(target.key, target.label) for target in targets)
    plain = tuple(target.key for target in targets if target.kind != "number")
    shape = Shape(
        Choice("to", msg("Changes"), required=True, options=options, open=True),
        Whole("add", msg("Adds"), unless=("to", plain)),
        OptionalWhole("set", msg("Or sets it to"), unless=("to", plain), advanced=True),
        Choice("degree", msg("Degree"), "half", options=COVER_OPTIONS, when=keys_of("degree")),
        check=check,
    )
    return Records(_KEY, msg("Modifiers"), shape=shape, one=msg("Modifier"), advanced=True)


def given_by(record: Record, label: Words, source: Source, item: str = "") -> Iterator[Modifier]:
    """The modifiers of an item, a trait or a condition."""
    for entry in record.get(_KEY, ()):
        degree = Cover.named(entry.get("degree", "half"))
        to = fold(entry["to"])
        yield Modifier(to, label, source, entry.get("add", 0), entry.get("set"), degree, item)


def overriding(overrides: Mapping[str, int]) -> Iterator[Modifier]:
    for key, value in overrides.items():
        yield Modifier(fold(key), _OVERRIDE, Source.GM, set=value)


def matching(modifiers: Sequence[Modifier], *keys: str) -> list[Modifier]:
    if not modifiers:
        return []
    wanted = {fold(key) for key in keys}
    return [modifier for modifier in modifiers if modifier.to in wanted]


def modified(term: Term, modifiers: Sequence[Modifier]) -> Term:
    """`term` with each modifier in turn. One that sets a value replaces all that came before.

    The working is never more than a level deeper, however many there are.
    """
    if not modifiers:
        return term
    setting = [i for i, modifier in enumerate(modifiers) if modifier.set is not None]
    if not setting:
        return plus(term, *_terms(modifiers))
    first, last = setting[0], setting[-1]
    winner, *later = _terms(modifiers[last:])
    why = msg("replaced by {what}", what=winner.label)
    passed = [set_aside(part, why) for part in _terms(modifiers[first:last])]
    return plus(replaced(plus(term, *_terms(modifiers[:first])), winner, why), *later, *passed)


def _terms(modifiers: Iterable[Modifier]) -> list[Term]:
    return [
        Term(m.label, m.add if m.set is None else m.set, m.source)
        for m in modifiers
        if m.add or m.set is not None
    ]
