"""The one kind of modifier that gear, traits, conditions, templates and overrides share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from broquel.core.board.cover import Cover
from broquel.core.errors import BadInput
from broquel.core.explained import Source, Term, plus, replaced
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


def modifiers_field(targets: Sequence[Target]) -> Records:
    def keys_of(kind: str) -> tuple[str, tuple[str, ...]]:
        return ("to", tuple(target.key for target in targets if target.kind == kind))

    def check(modifier: Record) -> None:
        known = [target.key for target in targets]
        if modifier["to"].partition(".")[0] not in {key.partition(".")[0] for key in known}:
            unknown = msg("nothing called “{name}” can be modified", name=modifier["to"])
            raise BadInput(suggesting(unknown, modifier["to"], known), "to")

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


def modified(term: Term, modifiers: Iterable[Modifier]) -> Term:
    """`term` with each modifier in turn. One that sets a value replaces all that came before."""
    for modifier in modifiers:
        if modifier.set is not None:
            why = msg("replaced by {what}", what=modifier.label)
            term = replaced(term, Term(modifier.label, modifier.set, modifier.source), why)
        elif modifier.add:
            term = plus(term, Term(modifier.label, modifier.add, modifier.source))
    return term
