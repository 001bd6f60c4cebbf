"""Stand-ins for a fight, its combatants and some numbers, which note what the engine reads."""

import operator
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

from msgspec.structs import astuple

from broquel.core.board.grid import Grid
from broquel.core.fight.state import Combatant, Fight
from broquel.forecast.replay.states import (
    AT,
    BASE,
    BOARD,
    COLUMNS,
    FIGHT_COLUMNS,
    Row,
    Setting,
    combatant_of,
)

Comparison = tuple[Callable[[Any, Any], Any], Any]


def _itself(value: object, _: None) -> object:
    return value


WHOLE: Comparison = (_itself, None)


class CannotLearn(Exception):
    """A part has done what no path can hold, such as bringing someone into the fight."""


class Unread:
    """A value that is passed about more often than it is read, such as a roll's margin.

    It calls `note` with the comparison that is made of it, or with `WHOLE`.
    """

    __slots__ = ("_note", "_value")

    def __init__(self, value: Any, note: Callable[[Comparison], None]) -> None:
        self._value, self._note = value, note

    def read(self) -> Any:
        self._note(WHOLE)
        return self._value

    def __pos__(self) -> "Unread":
        return self

    def __bool__(self) -> bool:
        self._note((_is_true, None))
        return bool(self._value)


def _is_true(value: object, _: None) -> bool:
    return bool(value)


def plain(value: Any) -> Any:
    return value.read() if type(value) is Unread else value


def _comparing(test: Callable[[Any, Any], Any]) -> Callable[[Unread, Any], Any]:
    def compare(self: Unread, other: Any) -> Any:
        other = plain(other)
        self._note((test, other) if type(other) is int else WHOLE)
        return test(self._value, other)

    return compare


def _reading(work: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *others: work(self.read(), *map(plain, others))


def _reflected(work: Callable[[Any, Any], Any]) -> Callable[[Unread, Any], Any]:
    return lambda self, other: work(other, self.read())


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Unread, f"__{_name}__", _comparing(getattr(operator, _name)))
for _name in ("add", "sub", "mul", "floordiv", "truediv", "mod"):
    setattr(Unread, f"__{_name}__", _reading(getattr(operator, _name)))
    setattr(Unread, f"__r{_name}__", _reflected(getattr(operator, _name)))
for _work in (
    int,
    hash,
    abs,
    str,
    format,
    iter,
    len,
    operator.index,
    operator.neg,
    operator.getitem,
):
    setattr(Unread, f"__{_work.__name__}__", _reading(_work))


class NotedCombatant(Combatant, frozen=True, dict=True):
    """Its base is taken to be read when it is fetched."""

    reader: Any = None
    """It has the `row` as it stood, and can `note` the read of a column."""


class NotedFight(Fight, frozen=True):
    reader: Any = None

    def separation(self, a: Combatant, b: Combatant) -> tuple[int | None, bool]:
        """On a grid, it reads their distance and not their places.

        No step of a forecast changes the kind of its board.
        """
        board = self.reader.row[BOARD]
        if board is None:
            return None, False
        if isinstance(board, Grid) and _is_in_place(a) and _is_in_place(b):
            return a.reader.apart_from(b.reader), False  # type: ignore[attr-defined]
        return Fight.separation(self, a, b)


def _is_in_place(fighter: Combatant) -> bool:
    at = vars(Combatant)["at"].__get__(fighter)
    return isinstance(fighter, NotedCombatant) and at is fighter.reader.row[AT]


def _noting(field: Any, column: int) -> property:
    def read(self: NotedCombatant | NotedFight) -> Any:
        self.reader.note(column)
        return field.__get__(self)

    return property(read)


for _name, _column in (*COLUMNS.items(), ("body", AT)):
    setattr(NotedCombatant, _name, _noting(vars(Combatant)[_name], _column))
for _name, _column in FIGHT_COLUMNS.items():
    setattr(NotedFight, _name, _noting(vars(Fight)[_name], _column))


def noted(row: Row, reader: object) -> Combatant:
    return combatant_of(row, NotedCombatant(*astuple(row[BASE].fighter), reader))  # type: ignore[call-arg]


class Fetched(MutableMapping[str, Combatant]):
    """A fight's combatants, each made when it is first asked for."""

    __slots__ = ("_fetch", "_setting", "made")

    def __init__(
        self, setting: Setting, fetch: Callable[[int], Combatant], made: dict[str, Combatant]
    ) -> None:
        self._setting, self._fetch, self.made = setting, fetch, made

    def __getitem__(self, id: str) -> Combatant:
        if id not in self.made:
            self.made[id] = self._fetch(self._setting.rows[id])
        return self.made[id]

    def __setitem__(self, id: str, fighter: Combatant) -> None:
        self.made[id] = fighter

    def __delitem__(self, id: str) -> None:
        raise TypeError("Nobody is ever taken out of a fight.")

    def __contains__(self, id: object) -> bool:
        return id in self._setting.rows

    def __iter__(self) -> Iterator[str]:
        if not self._setting.is_whole:
            raise CannotLearn
        return iter(self._setting.rows)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def copy(self) -> "Fetched":
        return Fetched(self._setting, self._fetch, self.made.copy())
