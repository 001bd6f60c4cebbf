"""The engine playing a part on stand-ins, so that its path can be noted."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from broquel.core.fight.events import Amend, Enter, Event, Update, values_of
from broquel.core.fight.state import Combatant, Fight, Health
from broquel.core.fight.triggers import MAX_IN_A_STEP
from broquel.core.game import Loss
from broquel.core.rolling import RollRequest, RollResult
from broquel.forecast.replay import paths
from broquel.forecast.replay.paths import NO_STATE, End, Operation, Outlined, Part
from broquel.forecast.replay.resolutions import AT_TOP, Replaying, Rules, UseDice
from broquel.forecast.replay.stand_ins import (
    CannotLearn,
    Comparison,
    Fetched,
    NotedFight,
    Unread,
    noted,
    plain,
)
from broquel.forecast.replay.states import (
    AT,
    BASE,
    FIGHT_COLUMNS,
    HEALTH,
    ORDER,
    SETTING,
    WAITING,
    Row,
    State,
    changed,
)
from broquel.forecast.replay.total_dice import table_of

_NO_FIGHT = Fight()


class Deduction(Struct, frozen=True):
    is_out: bool
    excess: int


def deduction(
    rules: Rules, state: State, number: int, id: str, amount: int, loss: Any, by: str
) -> tuple[State, End, list[tuple[Operation, Hashable]]]:
    """`Resolution.deduct` as a part. It has a path for every health, so none needs stand-ins."""
    lost: Loss = loss(before := state[number][HEALTH], amount)
    health = rules.states.counts(lost.health)
    changes = [(number, [(HEALTH, health)])]
    events = [Event("damage", change=Update(id, health=health), harm=lost.harm, by=by)]
    result = Outlined(Deduction(lost.is_out, lost.excess), lost.is_out, ("excess",))
    end = End(result, changes, events, [(number, HEALTH)], [], (), rules.number)
    rules.events += events
    return changed(state, changes), end, [((paths.READ, 0, number, HEALTH), before)]


class _Reader:
    __slots__ = ("_learning", "_number", "_times", "row")

    def __init__(self, learning: "Learning", times: dict[Any, int], number: int, row: Row) -> None:
        self._learning, self._times, self._number, self.row = learning, times, number, row

    def note(self, column: int) -> None:
        if not self._number and column in (ORDER, WAITING) and not self.row[SETTING].is_whole:
            raise CannotLearn
        time = self._times.get((self._number, column), 0)
        self._learning.note((paths.READ, time, self._number, column), self.row[column])

    @property
    def _whereabouts(self) -> paths.Whereabouts:
        times, number = self._times, self._number
        return times.get((number, BASE), 0), times.get((number, AT), 0), number

    def apart_from(self, other: "_Reader") -> Any:
        learning, both = self._learning, (self._whereabouts, other._whereabouts)
        apart = paths.distance(learning.history, *both)

        def note(comparison: Comparison) -> None:
            learning.note((paths.DISTANCE, *both, comparison), comparison[0](apart, comparison[1]))

        return None if apart is None else Unread(apart, note)


class Learning(Replaying):
    """The engine plays one part on stand-ins, and its path is noted."""

    def __init__(self, rules: Rules, part: Part, state: State, use: int) -> None:
        super().__init__(rules, _NO_FIGHT, use=use)
        running, casting, self.starting, self.is_stopped, self.rerolls = part.context or AT_TOP
        self.running, self.casting = list(running), set(casting)
        self.history: list[Any] = [state]
        """The state at first, and the end and the state after each inner part."""
        self.path: list[tuple[Operation, Hashable]] = []
        self._asked: set[Hashable] = set()
        self._times: dict[tuple[int, int], int] = {}
        """For each row and column that has changed, the first time with its present value."""
        self._columns: set[tuple[int, int]] = set()
        self._state, self._own_events = state, list[Event]()
        self._changes: list[tuple[int, list[tuple[int, Any]]]] = []
        self._logged: list[Event] = []
        """These two are in the state, and not yet on the path."""

    @property
    def before(self) -> Fight:
        raise CannotLearn

    @before.setter
    def before(self, _: Fight) -> None:
        pass

    @property
    def fight(self) -> Fight:
        if self._fight is _NO_FIGHT:
            self._stand_in({})
        return self._fight

    @fight.setter
    def fight(self, fight: Fight) -> None:
        self._fight = fight

    def _stand_in(self, made: dict[str, Combatant]) -> None:
        state, times = self._state, self._times

        def fetch(number: int) -> Combatant:
            reader = _Reader(self, times, number, state[number])
            reader.note(BASE)
            return noted(state[number], reader)

        setting, *values = state[0]
        fight = NotedFight(*astuple(setting.fight), _Reader(self, times, 0, state[0]))  # type: ignore[call-arg]
        everyone = Fetched(setting, fetch, made)
        self._fight = replace(fight, combatants=everyone, **dict(zip(FIGHT_COLUMNS, values)))  # noqa: B905

    def note(self, operation: Operation, result: Hashable) -> None:
        if operation not in self._asked:
            self._asked.add(operation)
            self.path.append((operation, result))

    def emit(self, event: Event) -> None:
        if isinstance(event.change, Enter):
            raise CannotLearn
        super().emit(event)
        if event.change is not None:
            self._own_events.append(event)

    def take_back(self, fight: Fight, first: int, last: int) -> None:
        taken = [event for event in self.events[first:last] if event.change]
        kept = len(self._own_events) - len(taken)
        if kept < 0 or any(event.change for event in self.events[last:]):
            raise CannotLearn
        del self._own_events[kept:]
        super().take_back(fight, first, last)

    def roll(self, ask: RollRequest) -> RollResult:
        result = super().roll(ask)
        self.path.append(((paths.ROLL, None, None, table_of(ask)), result.total))
        return result

    def roll_for(self, use: int, ask: RollRequest) -> RollResult:
        result, number = super().roll_for(use, ask), self._rules.number((ask.key, ask.dice))
        if (use, number) not in self._asked:
            self._asked.add((use, number))
            self.path.append(((paths.ROLL, use, number, table_of(ask)), result.total))
        return result

    def deduct(
        self, id: str, amount: int, loss: Callable[[Health, int], Loss], event: Event
    ) -> tuple[bool, int]:
        part = self._rules.part(
            deduction, self._state[0][SETTING].rows[id], id, amount, loss, event.by
        )
        lost: Deduction = self._inner(part, paths.GIVEN_USE)[0]
        return lost.is_out, lost.excess

    def rolled(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        return self._inner(self._rules.part(work, *arguments, context=None), dice.use)[0]

    def played(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        if not self._can_hand_over:
            return self._play_here(dice, work, arguments)
        value, end = self._inner(
            self._rules.part(work, *arguments, context=self._context), dice.use
        )
        self._take_up(end)
        return value

    def _inner(self, part: Part, use: int) -> tuple[Any, End]:
        self._take_own_changes()
        reads_fight = part.context is not None
        played = self._rules.play(part, self._state if reads_fight else NO_STATE, self._use(use))
        assert played
        self._state, end = played if reads_fight else (self._state, played[1])
        if end.is_constant:
            return end.value, end
        self.history += end, self._state
        time = len(self.history) - 1
        changes, before = self._changes, (self._changes, self._logged) if self._logged else None
        self._changes, self._logged = [], []
        self.path.append(((paths.PART, before, part, use), end.outline))
        own = [(row, column) for row, values in changes for column, _ in values]
        self._times = self._times | dict.fromkeys((*own, *end.columns), time)
        self._columns |= end.columns
        if end.columns and self._fight is not _NO_FIGHT:
            rows, made = self._state[0][SETTING].rows, cast(Fetched, self._fight.combatants).made
            self._stand_in({id: f for id, f in made.items() if rows[id] not in end.rows})
        unread = [
            Unread(detail, partial(self._note_detail, time, number, detail))
            for number, detail in enumerate(end.details)
        ]
        self.reported += [replace(occasion, damage=unread.pop()) for occasion in end.reported]
        if unread:
            return replace(end.value, **dict(zip(end.names, unread, strict=True))), end
        return end.value, end

    def _note_detail(self, time: int, number: int, detail: Any, comparison: Comparison) -> None:
        self.note((paths.DETAIL, time, number, comparison), comparison[0](detail, comparison[1]))

    def _take_own_changes(self) -> None:
        """Bring the state up to date with its own events."""
        events, self._own_events = self._own_events, []
        if not events:
            return
        names: dict[str, set[str]] = {}
        of_fight: set[str] = set()
        for event in events:
            if isinstance(event.change, Update):
                names.setdefault(event.change.who, set()).update(values_of(event.change))
            else:
                of_fight.update(
                    values_of(event.change) if type(event.change) is Amend else ["board"]
                )
        if not of_fight <= FIGHT_COLUMNS.keys():
            raise CannotLearn
        fight, rows, states = self._fight, self._state[0][SETTING].rows, self._rules.states
        changes = [(rows[id], states.values(fight.combatants[id], names[id])) for id in names]
        if of_fight:
            values = [(FIGHT_COLUMNS[name], vars(Fight)[name].__get__(fight)) for name in of_fight]
            changes.append((0, values))
        self._columns.update((row, column) for row, values in changes for column, _ in values)
        self._state = changed(self._state, changes)
        self._changes += changes
        self._logged += events

    def finish(self, result: Any) -> tuple[State, End]:
        if self.nested >= MAX_IN_A_STEP // 2:
            raise CannotLearn
        reported = [replace(occasion, damage=plain(occasion.damage)) for occasion in self.reported]
        self._take_own_changes()
        end = End(
            result,
            self._changes,
            self._logged,
            self._columns,
            reported,
            self.flags,
            self._rules.number,
        )
        end.is_constant = not (self.path or self._logged or reported)
        return self._state, end
