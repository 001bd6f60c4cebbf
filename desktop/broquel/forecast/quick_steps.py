"""Playing the steps of many fights, by replaying what the engine has done before.

They give the engine's own events from the same dice, but for their words and their working. A
property test holds them to that.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from broquel.core.errors import Refused
from broquel.core.fight import engine
from broquel.core.fight.actions import Action, Attack, Cast, Move, Next, Special, Start
from broquel.core.game import Resolution
from broquel.forecast.known_rules import KnownRules
from broquel.forecast.lineup import Lineup
from broquel.forecast.quick_attacks import QuickAttacks
from broquel.forecast.quick_casts import QuickCasts
from broquel.forecast.quick_moves import QuickMoves
from broquel.forecast.quick_turns import QuickTurns
from broquel.forecast.replay.memory import by_rules
from broquel.forecast.replay.resolutions import Replaying
from broquel.forecast.replay.states import HEALTH, OBSTACLES, State
from broquel.forecast.scoring import OptionScorer


class QuickSteps:
    """Each way through an action says whether it has played it and had the lineup follow.

    It can also hand back what is left for the engine to play.
    """

    def __init__(self, scorer: OptionScorer, lineup: Lineup) -> None:
        self._lineup, self._memory = lineup, lineup.memory
        rules = KnownRules(scorer.game, scorer)
        self._memory.attack_rule, self._memory.effect_rule = rules.attack, rules.effect
        turns = QuickTurns(lineup)
        self._ways: dict[type[Action], Callable[[Any], bool | Callable[[Resolution], None]]] = {
            Attack: QuickAttacks(lineup, rules).attack,
            Cast: QuickCasts(lineup).cast,
            Special: lambda action: lineup.attempt(by_rules, action, waits=True),
            Move: QuickMoves(lineup).move,
            Next: turns.next,
            Start: turns.start,
        }

    def play(self, actions: Sequence[Action], force: bool = False) -> None:
        """On the lineup's fight, which then follows. Raises as `engine.resolve` does.

        Its events are added to the memory's, but for some that change nothing.
        """
        lineup, memory = self._lineup, self._memory
        before, drawn, logged = lineup.state, memory.dice.position, len(memory.events)
        if lineup.renewed:
            lineup.renewed.clear()
        way = None if force or len(actions) > 1 else self._ways.get(type(actions[0]))
        try:
            played = way is not None and way(actions[0])
            if played is not True:
                memory.rewind((drawn, 0, logged))
                memory.make_room()
                with self._engine(before, before, logged, force) as resolution:
                    if played:
                        played(resolution)
                        _finish(resolution)
                    else:
                        engine.play(resolution, actions)
            elif (
                lineup.restless
                or lineup.state[0][OBSTACLES]
                or (lineup.renewed and self._is_unsettled())
            ):
                with self._engine(before, lineup.state, logged, force) as resolution:
                    _finish(resolution)
        except Refused:
            del memory.events[logged:]
            lineup.follow(before)
            raise

    @contextmanager
    def _engine(self, before: State, now: State, logged: int, force: bool) -> Iterator[Resolution]:
        """The step so far, which has the events from `logged` on, for the engine to go on with."""
        memory, states, events = self._memory, self._memory.states, self._memory.events
        memory.events = events[logged:]
        resolution = Replaying(memory, states.fight(before), force)
        resolution.fight = states.fight(now)
        try:
            yield resolution
        finally:
            events[logged:], memory.events = memory.events, events
        self._lineup.follow(states.of(resolution.fight))

    def _is_unsettled(self) -> bool:
        """Whether anything can follow from the changes to anyone's base."""
        lineup, memory = self._lineup, self._memory
        if lineup.watched:
            return True
        for member, was in lineup.renewed.items():
            known = member.status.known
            if (is_new := known.get(was)) is None:
                is_new = known[was] = engine.has_new_numbers(was.fighter, member.status.fighter)
            if is_new and not member.look.gone and (key := (was, member.row[HEALTH])) not in known:
                trial = Resolution(memory.game, lineup.fight, memory.dice)
                memory.game.health.refit(trial, trial[member.id])
                if trial.events:
                    return True
                known[key] = False
        return False


def _finish(resolution: Resolution) -> None:
    engine.settle(resolution, 0)
    engine.conclude(resolution)
