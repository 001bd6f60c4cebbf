"""The engine playing a step, or learning a part of one, with inner parts replayed."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from broquel.core.fight.choices import Chooser
from broquel.core.fight.events import Amend, Enter, Event, Update, values_of
from broquel.core.fight.state import Combatant, Fight, Health
from broquel.core.fight.triggers import MAX_IN_A_STEP
from broquel.core.game import (
    AbilityContext,
    AbilityRule,
    AttackContext,
    AttackRule,
    Game,
    Loss,
    Resolution,
)
from broquel.core.rolling import RememberedDice, RollRequest, RollResult
from broquel.forecast.replay import paths
from broquel.forecast.replay.paths import NO_STATE, End, Operation, Outlined, Part, Player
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
    States,
    changed,
)
from broquel.forecast.replay.total_dice import table_of

Context = tuple[Any, ...]
"""What a part can read of the step around it."""
AT_TOP: Context = ((), frozenset(), "", False, False)
_NO_FIGHT = Fight()


class Rules(Player):
    """What every resolution of one forecast shares."""

    game: Game
    states: States
    choose: Chooser
    attack_rule: Callable[[AttackContext], AttackRule]
    effect_rule: Callable[[AbilityContext], AbilityRule]

    @abstractmethod
    def part(
        self, work: Callable[..., Any], *arguments: Hashable, context: Context | None = AT_TOP
    ) -> Part: ...

    @abstractmethod
    def number(self, value: Hashable) -> int:
        """The same for equal values."""


class UseDice(RememberedDice):
    """The dice of one use of an ability, which remember their rolls from part to part."""

    def __init__(self, resolution: "Replaying", use: int) -> None:
        self.resolution, self.use = resolution, use

    def roll(self, ask: RollRequest) -> RollResult:
        return self.resolution.roll_for(self.use, ask)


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


class Replaying(Resolution):
    """The engine plays, and hands the parts that it comes to over to be replayed."""

    def __init__(self, rules: Rules, fight: Fight, force: bool = False, use: int = 0) -> None:
        Resolution.__init__(self, rules.game, fight, rules.dice, force, rules.choose)
        self._rules, self.events = rules, rules.events
        self._given_use, self._own_uses, self._uses = use, rules.new_uses(), 0
        self.dice = UseDice(self, paths.GIVEN_USE)
        """Those of the use that it is a part of."""

    def attack_rule(self, context: AttackContext) -> AttackRule:
        return self._rules.attack_rule(context)

    def effect_rule(self, context: AbilityContext) -> AbilityRule:
        return self._rules.effect_rule(context)

    def remembered_dice(self) -> UseDice:
        self._uses += paths.NEXT_USE
        return UseDice(self, self._uses)

    def roll(self, ask: RollRequest) -> RollResult:
        return self._rules.dice.roll(ask)

    def roll_for(self, use: int, ask: RollRequest) -> RollResult:
        rules = self._rules
        key = self._use(use) + rules.number((ask.key, ask.dice))
        if key not in rules.remembered:
            rules.remembered[key] = rules.dice.total(table_of(ask))
        return RollResult(rules.remembered[key])

    def _use(self, use: int) -> int:
        return self._own_uses + use if use else self._given_use

    @property
    def _context(self) -> Context:
        running, casting = tuple(self.running), frozenset(self.casting)
        return running, casting, self.starting, self.is_stopped, self.rerolls

    @property
    def flags(self) -> tuple[Any, ...]:
        left = tuple(self.splitting), tuple(self.leaving)
        return self.starting, self.is_stopped, self.rerolls, self.nested, *left

    def _take_up(self, end: End) -> None:
        self.starting, self.is_stopped, self.rerolls, nested, splitting, leaving = end.flags
        self.nested += nested
        self.splitting += splitting
        self.leaving += leaving

    def rolled(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        """A part that reads nothing but the dice."""
        part = self._rules.part(work, *arguments, context=None)
        played = self._rules.play(part, NO_STATE, self._use(dice.use))
        assert played
        return played[1].value

    def played(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        rules, mark = self._rules, self._rules.mark()
        if self._can_hand_over:
            part = rules.part(work, *arguments, context=self._context)
            try:
                played = rules.play(part, rules.states.of(self.fight), self._use(dice.use), True)
            except CannotLearn:
                played = None
                rules.rewind(mark)
            if played:
                self.fight = rules.states.fight(played[0])
                self.reported += played[1].reported
                self._take_up(played[1])
                return played[1].value
        return self._play_here(dice, work, arguments)

    @property
    def _can_hand_over(self) -> bool:
        return not self.reported and self.nested < MAX_IN_A_STEP // 2

    def _play_here(self, dice: UseDice, work: Callable[..., Any], arguments: Any) -> Any:
        outer, self.dice = self.dice, dice
        result = work(self, *arguments)
        self.dice = outer
        return result.value if isinstance(result, Outlined) else result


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
        """For each row and column that an inner part has changed, the time when it last did."""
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
        before = (self._changes, self._logged) if self._logged else None
        self._changes, self._logged = [], []
        self.path.append(((paths.PART, before, part, use), end.outline))
        if end.columns:
            self._columns |= end.columns
            self._times = self._times | dict.fromkeys(end.columns, time)
            if self._fight is not _NO_FIGHT:
                rows, made = self._state[0][SETTING].rows, self._fight.combatants.made  # type: ignore[attr-defined]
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
