"""What happened in a fight. This is the stored format of logs: add to it, and never rename.

An event holds its outcome, so replaying a log needs no rules, and fixing a rule never rewrites an
old fight.
"""

from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import astuple, force_setattr, replace

from broquel.core.board.cover import Cover
from broquel.core.board.files import Board
from broquel.core.board.grid import Cell, Point
from broquel.core.board.reach import Facing
from broquel.core.board.walls import Wall
from broquel.core.explained import Term
from broquel.core.fight import event_kinds
from broquel.core.fight.event_kinds import HEADLINES, TONES, Kind, Tone
from broquel.core.fight.state import (
    Combatant,
    Condition,
    Fight,
    Health,
    Obstacle,
    Place,
    StoredRecord,
    TrueForm,
)
from broquel.core.messages import Message, Words


class Enter(Struct, frozen=True, tag="enter"):
    combatant: Combatant


class Update(Struct, frozen=True, tag="update"):
    """New values for some of a combatant's fields."""

    who: str
    name: str | UnsetType = UNSET
    sheet: StoredRecord | UnsetType = UNSET
    team: str | UnsetType = UNSET
    health: Health | UnsetType = UNSET
    out: bool | UnsetType = UNSET
    gone: bool | UnsetType = UNSET
    initiative: int | UnsetType | None = UNSET
    group: str | UnsetType = UNSET
    conditions: tuple[Condition, ...] | UnsetType = UNSET
    lost: tuple[str, ...] | UnsetType = UNSET
    stances: tuple[str, ...] | UnsetType = UNSET
    spent: dict[str, int] | UnsetType = UNSET
    overrides: dict[str, int] | UnsetType = UNSET
    at: Place | UnsetType | None = UNSET
    facing: Facing | UnsetType = UNSET
    elevation: int | UnsetType = UNSET
    moved: int | UnsetType = UNSET
    ran_from: Point | UnsetType | None = UNSET
    cover: dict[str, Cover] | UnsetType = UNSET
    gives_cover: bool | UnsetType = UNSET
    secret: bool | UnsetType = UNSET
    delayed: bool | UnsetType = UNSET
    used: dict[str, int] | UnsetType = UNSET
    dead: bool | UnsetType = UNSET
    immunities: tuple[str, ...] | UnsetType = UNSET
    true_form: TrueForm | UnsetType | None = UNSET


class Amend(Struct, frozen=True, tag="amend"):
    """New values for some of the fight's own fields."""

    name: str | UnsetType = UNSET
    system: str | UnsetType = UNSET
    rulings: StoredRecord | UnsetType = UNSET
    conditions: tuple[StoredRecord, ...] | UnsetType = UNSET
    board: Board | UnsetType | None = UNSET
    obstacles: tuple[Obstacle, ...] | UnsetType = UNSET
    order: tuple[str, ...] | UnsetType = UNSET
    waiting: tuple[str, ...] | UnsetType = UNSET
    turn: str | UnsetType | None = UNSET
    round: int | UnsetType = UNSET
    ended: bool | UnsetType = UNSET
    encounter: str | UnsetType = UNSET
    rules: StoredRecord | UnsetType = UNSET


class Painted(Struct, frozen=True, tag="painted"):
    cells: tuple[tuple[Point, Cell], ...]


class WallsChanged(Struct, frozen=True, tag="walls"):
    removed: tuple[Wall, ...]
    added: tuple[Wall, ...]


Change = Enter | Update | Amend | Painted | WallsChanged


class FollowUp(Struct, frozen=True, omit_defaults=True):
    """A hit by a weapon that has more to it: its text, or effects on whoever it hits."""

    who: str
    target: str
    weapon: str
    followed: bool = False
    """Its effects came in the same step."""


class Event(Struct, frozen=True, omit_defaults=True):
    kind: Kind = ""
    text: Words | None = None
    """Its line in the log; None for bookkeeping. It never gives away an NPC's numbers."""
    change: Change | None = None
    working: tuple[Term, ...] = ()
    tone: Tone = "plain"
    """Follows from the kind: rules never set it. It is stored for readers of exchange files."""
    detail: Words | None = None
    """More about the combatant that it changes, which players see only for their own."""
    private: bool = False
    """For the GM's eyes only."""
    harm: int = 0
    """Hit points or wounds that it took from the combatant that it changes."""
    by: str = ""
    follow_up: FollowUp | None = None
    route: tuple[Point, ...] = ()
    """The cells of a move, from first to last."""

    def __post_init__(self) -> None:
        if not self.kind:
            force_setattr(self, "kind", _format_1_kind(self))
        elif self.kind in TONES:
            force_setattr(self, "tone", TONES[self.kind])


def _format_1_kind(event: Event) -> Kind:
    key = event.text.key if isinstance(event.text, Message) else ""
    if kind := event_kinds.FORMAT_1_MESSAGES.get(key) or event_kinds.FORMAT_1_TONES.get(event.tone):
        return kind
    if isinstance(event.change, Enter):
        return "join"
    if isinstance(event.change, Painted):
        return "board"
    for field, kind in event_kinds.FORMAT_1_FIELDS.items():
        if getattr(event.change, field, UNSET) is not UNSET:
            return kind
    return "adjustment"


class Step(Struct, frozen=True):
    """One gesture of the GM's: one transaction, and one undo."""

    events: tuple[Event, ...]

    @property
    def label(self) -> Words:
        """The line that best says what the step was."""
        told = [event for event in self.events if event.text is not None]
        main = [event for event in told if event.kind in HEADLINES]
        return next((event.text for event in main or told), None) or ""


_OFTEN = (
    "health",
    "used",
    "moved",
    "at",
    "ran_from",
    "conditions",
    "out",
    "turn",
    "waiting",
    "initiative",
)
_FIELDS = {
    kind: [name for name in dict.fromkeys(_OFTEN + names) if name in names and name != "who"]
    for kind, names in ((Update, Update.__struct_fields__), (Amend, Amend.__struct_fields__))
}
"""Those that change most come first, so that the search for them is short."""


def values_of(change: Update | Amend) -> dict[str, Any]:
    """The fields that it sets."""
    names, values = _FIELDS[type(change)], {}
    left = len(names) - astuple(change).count(UNSET)
    for name in names if left else ():
        if (value := getattr(change, name)) is not UNSET:
            values[name] = value
            if not (left := left - 1):
                break
    return values


def changes_numbers(change: Change | None) -> bool:
    """Whether it can change what a combatant's numbers are worked out from."""
    if type(change) is not Update:
        return type(change) is Enter
    return not (change.conditions is change.sheet is change.lost is change.overrides is UNSET)


def applied(fight: Fight, change: Change | None) -> Fight:
    if type(change) is Update:
        everyone = fight.combatants.copy()
        everyone[change.who] = everyone[change.who].updated(values_of(change))
        return replace(fight, combatants=everyone)
    match change:
        case Amend():
            return replace(fight, **values_of(change))
        case Enter(combatant):
            return replace(fight, combatants={**fight.combatants, combatant.id: combatant})
        case Painted(cells) if fight.grid:
            return replace(fight, board=fight.grid.painted(cells))
        case WallsChanged(removed, added) if fight.grid:
            return replace(fight, board=fight.grid.with_walls(removed, added))
    return fight


def after(fight: Fight, step: Step) -> Fight:
    for event in step.events:
        fight = applied(fight, event.change)
    return fight
