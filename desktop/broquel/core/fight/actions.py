"""What can be done in a fight. Combatants, items and profiles are named by id."""

from typing import Literal

from msgspec import Struct

from broquel.core.board.cover import Cover
from broquel.core.board.files import Board
from broquel.core.board.grid import Cell, Point
from broquel.core.board.reach import Facing
from broquel.core.board.walls import Position, Wall
from broquel.core.fields import Record
from broquel.core.fight.state import EVERYONE, Place, Timer
from broquel.core.messages import Message


class Action(Struct, frozen=True):
    pass


class Start(Action, frozen=True):
    """Roll initiative for all who have none. With `grouped`, like NPCs share one roll."""

    grouped: bool = False


class Next(Action, frozen=True):
    pass


class Delay(Action, frozen=True):
    """The one who has the turn takes it after `after`, or else after whoever is next."""

    after: str | None = None


class Reorder(Action, frozen=True):
    """Move combatants to just before `before`, or to the end."""

    who: tuple[str, ...]
    before: str | None


class SetInitiative(Action, frozen=True):
    who: str
    total: int
    grouped: bool = False
    """Its whole group takes the new initiative, and stays a group."""


class End(Action, frozen=True):
    pass


class Attack(Action, frozen=True):
    who: str
    target: str
    using: str
    cover: Cover | None = None
    distance: int | None = None
    answer: str = ""
    """The defender's, in a game that gives it a choice."""
    advantage: Literal[-1, 0, 1] = 0
    """Disadvantage or advantage, by the GM's word."""
    on_hit_waits: bool = False
    """What a hit brings is left for a later `Cast`."""
    level: int | None = None
    """The slot to spend. With none, the lowest free one that serves."""


class Cast(Action, frozen=True):
    """Use an effect: on `targets`, or on whoever its area catches at (or towards) `origin`."""

    who: str
    using: str
    targets: tuple[str, ...] = ()
    origin: Point | None = None
    cover: dict[str, Cover] = {}
    level: int | None = None
    saves_first: bool = False
    """The dice of all its saves are asked for before those of its damage."""
    towards: Point | None = None
    """The far end of a wall that starts at `origin`."""
    creature: Record | None = None
    """The one that it summons, or whose form it gives."""
    count: int | None = None
    """How many it summons. With none, as many as it can."""


class Hazard(Action, frozen=True):
    """An effect that nobody uses, such as a trap. `rules` have the shape `Schema.hazard`."""

    targets: tuple[str, ...]
    rules: Record
    label: Message | None = None
    """What to call it, where `rules` give no name."""
    saves_first: bool = False


class Special(Action, frozen=True):
    """One of the game's own actions, from `Game.common` or `Game.specials`."""

    who: str
    key: str
    target: str = ""


class Move(Action, frozen=True):
    who: str
    to: Place | None = None
    facing: Facing | None = None
    elevation: int | None = None
    route: tuple[Point, ...] = ()
    """The way to go, from its place to `to`. With none, or one that is barred, the cheapest."""


class Lose(Action, frozen=True):
    who: str
    item: str


class PickUp(Action, frozen=True):
    who: str
    item: str


class Equip(Action, frozen=True):
    who: str
    item: str
    on: bool = True


class Pin(Action, frozen=True):
    """Make a trait a reminder at the start of its owner's turns."""

    who: str
    item: str
    on: bool = True


class Damage(Action, frozen=True):
    """Harm by hand: an `amount`, which meets protection if it has a `type`, or a `wound`."""

    target: str
    amount: int = 0
    type: str = ""
    wound: str = ""


class Heal(Action, frozen=True):
    target: str
    amount: int = 0
    wound: str = ""
    temporary: bool = False


class AddCondition(Action, frozen=True):
    """`rules` is a condition of the GM's own; without it, `name` is looked up."""

    target: str
    name: str
    timer: Timer | None = None
    rules: Record | None = None


class RemoveCondition(Action, frozen=True):
    target: str
    condition: str


class Spend(Action, frozen=True):
    """Spend from a pool by hand. A negative amount restores it."""

    who: str
    pool: str
    amount: int


class SetUsed(Action, frozen=True):
    """Say by hand how much of one part of its budget it has spent."""

    who: str
    part: str
    used: int


class Join(Action, frozen=True):
    character: Record
    name: str = ""
    team: str = ""
    count: int = 1
    at: Place | None = None
    """On a grid, copies after the first stand as near to it as they can."""
    facing: Facing = "N"
    elevation: int = 0
    secret: bool = False
    grouped: bool = False
    """Share the initiative of its kind, where one is in the fight."""
    roll_health: bool = False


class Leave(Action, frozen=True):
    who: str


class Adjust(Action, frozen=True):
    who: str
    name: str | None = None
    team: str | None = None
    secret: bool | None = None
    gives_cover: bool | None = None


class UpdateSheet(Action, frozen=True):
    """Give a combatant another copy of its sheet. Its harm and conditions stay."""

    who: str
    character: Record


class Override(Action, frozen=True):
    """Set a computed number for this fight, by its `Stat.key`. None clears it."""

    who: str
    key: str
    value: int | None


class SetCover(Action, frozen=True):
    """Cover by hand, until it is changed. None gives it back to the board."""

    target: str
    cover: Cover | None
    against: str = EVERYONE


class Paint(Action, frozen=True):
    cells: tuple[tuple[Point, Cell], ...]


class ChangeWalls(Action, frozen=True):
    """Draw, move or erase thin walls."""

    removed: tuple[Wall, ...] = ()
    added: tuple[Wall, ...] = ()


class SetDoor(Action, frozen=True):
    """Open or close the door that is nearest to `at`."""

    at: Position
    open: bool


class AttackObstacle(Action, frozen=True):
    """Attack what an ability has raised at a cell."""

    who: str
    at: Point
    using: str
    advantage: Literal[-1, 0, 1] = 0
    level: int | None = None


class DamageObstacle(Action, frozen=True):
    """Harm what an ability has raised at a cell."""

    at: Point
    amount: int


class EndObstacle(Action, frozen=True):
    at: Point


class SetBoard(Action, frozen=True):
    """Replace the board. Whoever's place is not on the new one is left off it."""

    board: Board | None
    renamed: dict[str, str] = {}
    """Zones that have a new name, so that those in them stay there."""


class SetRulings(Action, frozen=True):
    rulings: Record


class Note(Action, frozen=True):
    text: str
    public: bool = False
