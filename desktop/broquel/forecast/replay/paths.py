"""The paths that parts of a step have taken, and replaying them.

A part is a function of a `Resolution` and of fixed arguments. Each time that the engine plays it,
all that it reads, rolls and calls is noted in order, with what came of each. These paths make a
tree. Where a state and the dice lead to a leaf, the part can only do what it did before.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.board import reach
from broquel.core.fight.events import Event
from broquel.core.fight.step_builder import Occasion
from broquel.forecast.replay.states import (
    AT,
    BASE,
    SETTING,
    Base,
    Changes,
    Counts,
    Setting,
    State,
    changed,
)
from broquel.forecast.replay.total_dice import TotalDice

READ, ROLL, PART, DETAIL, DISTANCE, END = range(6)
Operation = tuple[int, Any, Any, Any]
"""Its kind, and three values. A time is 0 at first, and 2 more after each inner part.

- `READ`: a time, a row and a column.
- `ROLL`: the use that remembers it, or None; the roll's number; and its table.
- `PART`: the changes and the events that come before it, an inner part, and the use that it is for.
- `DETAIL`: a time, the number of a detail of that inner part's `End`, and a comparison.
- `DISTANCE`: the `Whereabouts` of two bodies, and a comparison.
"""
Node = list[Any]
"""An operation; its first result, and the node for that; those for others; and the node before."""
_FIRST, _NEXT, _OTHERS, _BEFORE = range(4, 8)
_NO_RESULT = object()
_NO_OTHERS: dict[Hashable, Node | None] = {}
ROOT: Operation = (READ, 0, 0, SETTING)
NO_STATE: State = [[None]]
"""For a part that reads nothing but the dice."""

GIVEN_USE = 0
"""The use of an ability that a part is played for. Those that it begins count on by `NEXT_USE`."""
NEXT_USE = 1 << 24
"""More than there can be numbers of rolls."""
_USES_IN_A_PART = 4096 * NEXT_USE
_FEW_PATHS = 4
_HITS_A_PATH = 3
"""Learning a path costs about what so many replays save."""


class Outlined(Struct, frozen=True):
    """A part's result, of which callers seldom read the fields named in `details`."""

    value: Any
    outline: Hashable
    """All the rest of it that the rules can read."""
    details: tuple[str, ...] = ()


class End:
    """What a part came to."""

    __slots__ = (
        "changes",
        "columns",
        "details",
        "events",
        "flags",
        "is_complete",
        "is_constant",
        "names",
        "outline",
        "reported",
        "rows",
        "value",
    )

    def __init__(
        self,
        result: Any,
        changes: Changes,
        events: list[Event],
        columns: Iterable[tuple[int, int]],
        reported: list[Occasion],
        flags: tuple[Any, ...],
        number: Callable[[Hashable], int],
    ) -> None:
        """`changes` and `events` are those since its last inner part, and `columns` all of them.

        An event keeps the words and the working of the first time. `flags` is what else the part
        leaves in the step, ending with those who are to split and to leave.
        """
        result = result if isinstance(result, Outlined) else Outlined(result, result)
        self.value, self.names = result.value, result.details
        self.changes, self.events, self.reported, self.flags = changes, events, reported, flags
        self.columns = frozenset(columns)
        self.rows = sorted({row for row, _ in self.columns})
        self.is_complete = not (reported or any(flags[-2:]))
        """It leaves nothing for the step to answer."""
        self.is_constant = False
        """Its part reads nothing and does nothing."""
        moments = [replace(occasion, damage=0) for occasion in reported]
        self.outline = number((result.outline, self.columns, flags, *moments))
        """Equal for ends that differ only in their `details` and in the values that they set."""
        amounts = [occasion.damage for occasion in reported[::-1]]
        self.details = (*[getattr(self.value, name) for name in self.names], *amounts)


class Part:
    __slots__ = ("arguments", "context", "met", "misses", "paths", "root", "runs", "work")

    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...], context: Any) -> None:
        """`context` is what it can read of the step round it. With None, it reads only dice."""
        self.work, self.arguments, self.context = work, arguments, context
        self.root: Node = [*ROOT, _NO_RESULT, None, _NO_OTHERS, None]
        self.paths = self.runs = self.misses = 0
        self.met: dict[Hashable, int] = {}
        """How often each result that has no path has come up, at each node."""


class Player(ABC):
    """Plays parts, with the dice and the events of one fight at a time."""

    def __init__(self) -> None:
        self.dice = TotalDice(Random(0))
        self.events: list[Event] = []
        self.remembered: dict[int, int] = {}
        """The totals of the rolls so far, by the sum of the numbers of the use and of the roll."""
        self.nodes = 0
        self._uses = 0

    def mark(self) -> tuple[int, int, int]:
        return self.dice.position, len(self.remembered), len(self.events)

    def rewind(self, mark: tuple[int, int, int]) -> None:
        self.dice.position, kept, logged = mark
        del self.events[logged:]
        if not kept:
            self.remembered.clear()
        while len(self.remembered) > kept:
            self.remembered.popitem()

    def new_uses(self) -> int:
        """A number from which uses of abilities can be counted."""
        self._uses += _USES_IN_A_PART
        return self._uses

    def play(
        self, part: Part, state: State, use: int = 0, waits: bool = False
    ) -> tuple[State, End] | None:
        """With `waits`, the result is None for a new path that may not come again."""
        dice, events = self.dice, self.events
        part.runs += 1
        drawn, kept, logged = dice.position, len(self.remembered), len(events)
        self._uses = own = self._uses + _USES_IN_A_PART
        times: list[Any] = [state]
        node, result = part.root, state[0][SETTING]
        _, _, _, _, first, following, others, _ = node
        while following := following if result is first else others.get(result):
            node = following
            kind, a, b, c, first, following, others, _ = node
            if kind == READ:
                result = times[a][b][c]
            elif kind == END:
                if a.events:
                    events += a.events
                    state = changed(state, a.changes)
                return state, a
            elif kind == PART:
                if a:
                    events += a[1]
                    state = changed(state, a[0])
                given = NO_STATE if b.context is None else state
                after, end = self.play(b, given, own + c if c else use)  # type: ignore[misc]
                state = state if given is NO_STATE else after
                times += end, state
                result = end.outline
            elif kind == ROLL:
                if a is None:
                    result = dice.total(c)
                elif (result := self.remembered.get(key := (own + a if a else use) + b)) is None:
                    result = self.remembered[key] = dice.total(c)
            elif kind == DETAIL:
                result = c[0](times[a - 1].details[b], c[1])
            else:
                result = c[0](distance(times, a, b), c[1])
        self.rewind((drawn, kept, logged))
        if waits and not self._is_worth_learning(part, node, result):
            return None
        state, end, path = self._learn(part, times[0], use)
        part.paths += 1
        self._add(node, result, path, end)
        return state, end

    def _is_worth_learning(self, part: Part, node: Node, result: Hashable) -> bool:
        """It is while the part's paths have paid for themselves, or once it has come often."""
        part.misses += 1
        if part.misses > 1 and part.paths < _FEW_PATHS + (part.runs - part.misses) // _HITS_A_PATH:
            return True
        key = id(node), result
        met = part.met[key] = part.met.get(key, 0) + 1
        self.nodes += met == 1
        return met > 1 + part.paths // 2

    @abstractmethod
    def _learn(
        self, part: Part, state: State, use: int
    ) -> tuple[State, End, Iterable[tuple[Operation, Hashable]]]:
        """Have the engine play it."""

    def _add(
        self, last: Node, result: Hashable, path: Iterable[tuple[Operation, Hashable]], end: End
    ) -> None:
        """After `last`, the rest of the path. The engine's caches can vary the order of reads."""
        asked, played, node = set(), 0, last
        while node:
            if node[0] in (ROLL, PART):
                played += 1
            else:
                asked.add(tuple(node[:_FIRST]))
            node = node[_BEFORE]
        for operation, outcome in (*path, ((END, end, None, None), None)):
            if operation[0] in (ROLL, PART) and played:
                played -= 1
            elif operation[0] in (ROLL, PART) or operation not in asked:
                node = [*operation, _NO_RESULT, None, _NO_OTHERS, last]
                _link(last, result, node)
                last, result, self.nodes = node, outcome, self.nodes + 1


def _link(node: Node, result: Hashable, following: Node) -> None:
    """Most nodes only ever have one result, and need no dictionary where that is one object."""
    if node[_FIRST] is _NO_RESULT:
        node[_FIRST], node[_NEXT] = result, following
        if isinstance(result, Base | Setting | Counts | bool):
            return
    if node[_OTHERS] is _NO_OTHERS:
        node[_OTHERS] = {}
    node[_OTHERS][result] = following


Whereabouts = tuple[int, int, int]
"""The times of a combatant's base and of its place, and its row."""


def distance(states: list[Any], first: Whereabouts, second: Whereabouts) -> int | None:
    a = states[first[0]][first[2]][BASE].body(states[first[1]][first[2]][AT])
    b = states[second[0]][second[2]][BASE].body(states[second[1]][second[2]][AT])
    return reach.distance(a, b) if a and b else None
