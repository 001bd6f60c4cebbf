"""What happened in a fight. This is the stored format of logs: add to it, and never rename.

An event holds its outcome, so replaying a log needs no rules, and mending a rule never rewrites an
old fight.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import astuple, replace

from broquel.core.board.cover import Cover
from broquel.core.board.files import Board
from broquel.core.board.grid import Cell, Point
from broquel.core.board.reach import Facing
from broquel.core.explained import Term
from broquel.core.fight.state import (
    Combatant,
    Condition,
    Fight,
    Health,
    Obstacle,
    Place,
    StoredRecord,
)
from broquel.core.messages import Words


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
    cover: dict[str, Cover] | UnsetType = UNSET
    gives_cover: bool | UnsetType = UNSET
    secret: bool | UnsetType = UNSET
    delayed: bool | UnsetType = UNSET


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


class Painted(Struct, frozen=True, tag="painted"):
    cells: tuple[tuple[Point, Cell], ...]


Change = Enter | Update | Amend | Painted

Tone = Literal[
    "plain", "round", "turn", "action", "hit", "miss", "harm", "heal", "fall", "warning", "note"
]


class FollowUp(Struct, frozen=True):
    """A hit by a weapon that has more to it: its text, and any effects that can be cast next."""

    who: str
    target: str
    weapon: str


class Event(Struct, frozen=True, omit_defaults=True):
    text: Words | None = None
    """Its line in the log; None for bookkeeping. It never gives away an NPC's numbers."""
    change: Change | None = None
    working: tuple[Term, ...] = ()
    tone: Tone = "plain"
    detail: Words | None = None
    """More about the combatant that it changes, which players see only for their own."""
    private: bool = False
    """For the GM's eyes only."""
    harm: int = 0
    """Hit points or wounds that it took from the combatant that it changes."""
    by: str = ""
    follow_up: FollowUp | None = None


class Step(Struct, frozen=True):
    """One gesture of the GM's: one transaction, and one undo."""

    events: tuple[Event, ...]

    @property
    def label(self) -> Words:
        """The line that best says what the step was."""
        told = [event for event in self.events if event.text is not None]
        main = [event for event in told if event.tone in ("action", "turn")]
        return next((event.text for event in main or told), None) or ""


def _values(change: Update | Amend) -> dict[str, Any]:
    pairs = zip(change.__struct_fields__, astuple(change), strict=True)
    return {name: value for name, value in pairs if value is not UNSET and name != "who"}


def applied(fight: Fight, change: Change | None) -> Fight:
    match change:
        case Update():
            combatant = fight.combatants[change.who].updated(_values(change))
            return replace(fight, combatants={**fight.combatants, change.who: combatant})
        case Amend():
            return replace(fight, **_values(change))
        case Enter(combatant):
            return replace(fight, combatants={**fight.combatants, combatant.id: combatant})
        case Painted(cells) if fight.grid:
            return replace(fight, board=fight.grid.painted(cells))
    return fight


def after(fight: Fight, step: Step) -> Fight:
    for event in step.events:
        fight = applied(fight, event.change)
    return fight
