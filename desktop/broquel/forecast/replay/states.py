"""A fight as rows of values that are quick to copy and to look up, and the way there and back.

Row 0 is the fight's own, and each combatant has one after it. A row is never changed once it is in
a state. Equal values are, as far as memory allows, the same object.
"""

from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import json
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.grid import Body
from broquel.core.caching import shared
from broquel.core.fight.state import Combatant, Fight, Place

Row = list[Any]
State = list[Row]
Changes = Sequence[tuple[int, Sequence[tuple[int, Any]]]]
"""By the number of a row, new values for some of its columns."""

BASE, HEALTH, SPENT, USED, AT, FACING, MOVED, RAN_FROM, INITIATIVE = range(9)
COLUMNS = {
    name: column
    for column, name in enumerate(
        ("health", "spent", "used", "at", "facing", "moved", "ran_from", "initiative"), 1
    )
}
"""The fields of a combatant that have a column. The rest are in its `Base`."""
SETTING, BOARD, OBSTACLES, ORDER, WAITING, TURN, ROUND = range(7)
FIGHT_COLUMNS = {
    name: column
    for column, name in enumerate(("board", "obstacles", "order", "waiting", "turn", "round"), 1)
}

_MOST_KNOWN = 50_000
_BASE_FIELDS = [name for name in Combatant.__struct_fields__ if name not in (*COLUMNS, "sheet")]
_IN_BASE = attrgetter(*_BASE_FIELDS)
_IN_FIGHT_ROW = attrgetter(*FIGHT_COLUMNS)
_SHARED = [name for name, value in vars(Combatant).items() if isinstance(value, shared)]


class Counts(dict[str, int]):
    """Health, or what is spent or used, as a key. It is never changed."""

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]


class Base:
    """All of one combatant that seldom changes: its sheet, team and conditions, being out, and
    whether it has a place.
    """

    __slots__ = ("_bodies", "fighter")

    def __init__(self, fighter: Combatant) -> None:
        self.fighter = fighter
        """The fields of it that have columns mean nothing."""
        self._bodies: dict[Place | None, Body | None] = {}
        for name in _SHARED:  # Every copy then has them.
            getattr(fighter, name)

    def body(self, at: Place | None) -> Body | None:
        if at not in self._bodies:
            f, size = self.fighter, sheet.SIZE.of(self.fighter.sheet)
            self._bodies[at] = Body(f.id, at, size, f.elevation) if isinstance(at, tuple) else None
        return self._bodies[at]


class Setting:
    """All of a fight that seldom changes: its rules, and who is in it."""

    __slots__ = ("fight", "is_whole", "rows")

    def __init__(self, fight: Fight, is_whole: bool = True) -> None:
        """Without `is_whole`, there are others in the fight, whom no part may look for."""
        self.fight, self.is_whole = replace(fight, combatants={}), is_whole
        self.rows = {id: number for number, id in enumerate(fight.combatants, 1)}


def changed(state: State, changes: Changes) -> State:
    state = state.copy()
    for number, values in changes:
        row = state[number] = state[number].copy()
        for column, value in values:
            row[column] = value
    return state


def combatant_of(row: Row, like: Combatant | None = None) -> Combatant:
    """`like` is a copy of its base's, of another class."""
    base, health, spent, used, at, facing, moved, ran_from, initiative = row
    fighter: Combatant = replace(
        like or base.fighter,
        health=health,
        spent=spent,
        used=used,
        at=at,
        facing=facing,
        moved=moved,
        ran_from=ran_from,
        initiative=initiative,
    )
    fighter.__dict__.update(base.fighter.__dict__, body=base.body(at))
    return fighter


class States:
    """It turns fights into states and back, working only on what differs from the last."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, Counts] = {}
        self._bases: dict[Hashable, Base] = {}
        self._settings: dict[Hashable, Setting] = {}
        self._memos: dict[int, tuple[dict[object, Any], object]] = {}
        self.unused = self.counts({})
        self._state: State = [[Setting(Fight())]]
        self._fight = Fight()

    def counts(self, values: dict[str, int]) -> Counts:
        if type(values) is Counts:
            return values
        found = self._counts.get(key := tuple(values.items()))
        if found is None:
            if len(self._counts) > _MOST_KNOWN:
                self._counts = {(): self.unused}
            found = self._counts[key] = Counts(values)
        return found

    def base(self, fighter: Combatant) -> Base:
        """The engine tells a condition's triggers by its `rules` object, so that counts too."""
        rules = [id(condition.rules) for condition in fighter.conditions]
        is_placed = vars(Combatant)["at"].__get__(fighter) is not None
        key = id(fighter.sheet), is_placed, json.encode(values := _IN_BASE(fighter)), *rules
        if key not in self._bases:
            if len(self._bases) > _MOST_KNOWN // 10:
                self._bases.clear()
                self._memos.clear()
            own = Combatant(sheet=fighter.sheet, **dict(zip(_BASE_FIELDS, values, strict=True)))
            # What is worked out here holds stand-ins, which must never reach a real fight.
            memo, _ = self._memos.setdefault(id(fighter.sheet), ({}, fighter.sheet))
            own.__dict__["memo"] = memo.setdefault(fighter.id, {})
            self._bases[key] = Base(own)
        return self._bases[key]

    def values(self, fighter: Combatant, names: set[str]) -> list[tuple[int, Any]]:
        """The columns that hold those fields, with their values. A stand-in notes no read."""
        found: list[tuple[int, Any]] = []
        for name in names & COLUMNS.keys():
            column, value = COLUMNS[name], vars(Combatant)[name].__get__(fighter)
            found.append((column, value if column > USED else self.counts(value)))
        is_all = len(found) == len(names) and "at" not in names
        return found if is_all else [*found, (BASE, self.base(fighter))]

    def entered(self, fight: Fight) -> State:
        """As `of`, for a fight from outside, whose own combatants are then never used."""
        state = self.of(fight)
        self._state, self._fight = [[Setting(Fight())]], Fight()
        return state

    def of(self, fight: Fight) -> State:
        before, rows = self._fight, self._state
        if fight is before:
            return rows
        setting: Setting = rows[0][SETTING]
        if not _is_alike(fight, setting):
            key = *map(id, _settled(fight)), fight.ended, *fight.combatants
            if len(self._settings) > _MOST_KNOWN:
                self._settings.clear()
            setting = self._settings.setdefault(key, Setting(fight))
        state = [[setting, *_IN_FIGHT_ROW(fight)]]
        numbers, known = rows[0][SETTING].rows, before.combatants
        for who, fighter in fight.combatants.items():
            was = known.get(who)
            row = rows[numbers[who]] if was else None
            state.append(row if row and fighter is was else self._row(fighter, was, row))
        self._state, self._fight = state, fight
        return state

    def _row(self, f: Combatant, was: Combatant | None, row: Row | None) -> Row:
        is_same = was and f.sheet is was.sheet and f.conditions is was.conditions
        is_same = was and is_same and (f.at is None) == (was.at is None)
        base = row[BASE] if row and is_same and _IN_BASE(f) == _IN_BASE(was) else self.base(f)
        counts = self.counts(f.health), self.counts(f.spent), self.counts(f.used)
        return [base, *counts, f.at, f.facing, f.moved, f.ran_from, f.initiative]

    def fight(self, state: State) -> Fight:
        rows = self._state
        if state is rows:
            return self._fight
        setting, board, obstacles, order, waiting, turn, round = state[0]
        if setting is rows[0][SETTING]:
            everyone = self._fight.combatants.copy()
            for id, number in setting.rows.items():
                if state[number] is not rows[number]:
                    everyone[id] = combatant_of(state[number])
        else:
            everyone = {id: combatant_of(state[number]) for id, number in setting.rows.items()}
        fight: Fight = replace(
            setting.fight,
            combatants=everyone,
            board=board,
            obstacles=obstacles,
            order=order,
            waiting=waiting,
            turn=turn,
            round=round,
        )
        self._state, self._fight = state, fight
        return fight


def _settled(fight: Fight) -> tuple[object, ...]:
    return fight.rulings, fight.conditions, fight.rules


def _is_alike(fight: Fight, setting: Setting) -> bool:
    own = setting.fight
    is_same = fight.rulings is own.rulings and fight.conditions is own.conditions
    is_same = is_same and fight.rules is own.rules and fight.ended == own.ended
    return is_same and fight.combatants.keys() == setting.rows.keys()
