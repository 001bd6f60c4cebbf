"""Playing the steps of many fights, by replaying what the engine has done before.

They give the engine's own events from the same dice, but for their words and their working. A
property test holds them to that.
"""

from collections.abc import Callable, Sequence
from typing import Any

from broquel.core.fight import engine
from broquel.core.fight.actions import Action, Attack, Cast, Move, Next, Special, Start
from broquel.core.fight.events import Event
from broquel.core.game import Resolution
from broquel.forecast.known_rules import KnownRules
from broquel.forecast.lineup import Lineup
from broquel.forecast.quick_attacks import QuickAttacks
from broquel.forecast.quick_casts import QuickCasts
from broquel.forecast.quick_moves import QuickMoves
from broquel.forecast.quick_turns import QuickTurns
from broquel.forecast.replay.memory import by_rules
from broquel.forecast.replay.resolutions import Replaying
from broquel.forecast.replay.states import OBSTACLES, State
from broquel.forecast.scoring import OptionScorer


class QuickSteps:
    """Each way through an action has the lineup follow, or says that the engine must play it."""

    def __init__(self, scorer: OptionScorer, lineup: Lineup) -> None:
        self._lineup, self._memory = lineup, lineup.memory
        rules = KnownRules(scorer.game, scorer)
        self._memory.attack_rule, self._memory.effect_rule = rules.attack, rules.effect
        turns = QuickTurns(lineup)
        self._ways: dict[type[Action], Callable[[Any], bool]] = {
            Attack: QuickAttacks(lineup, rules).attack,
            Cast: QuickCasts(lineup).cast,
            Special: lambda action: lineup.attempt(by_rules, action),
            Move: QuickMoves(lineup).move,
            Next: turns.next,
            Start: turns.start,
        }
        self.events: list[Event] = []
        """Those of the fight so far. Some that change nothing are left out."""

    def play(self, actions: Sequence[Action], force: bool = False) -> None:
        """On the lineup's fight, which then follows. Raises as `engine.resolve` does."""
        lineup, memory, before = self._lineup, self._memory, self._lineup.state
        memory.begin_step()
        if lineup.renewed:
            lineup.renewed.clear()
        way = None if force or len(actions) > 1 else self._ways.get(type(actions[0]))
        try:
            if not (way and way(actions[0])):
                memory.rewind((0, 0, 0))
                resolution = Replaying(memory, memory.states.fight(before), force)
                engine.play(resolution, actions)
                lineup.follow(memory.states.of(resolution.fight))
            elif (
                lineup.restless
                or lineup.state[0][OBSTACLES]
                or (lineup.renewed and self._is_unsettled())
            ):
                self._settle(before)
        except BaseException:
            lineup.follow(before)
            raise
        self.events += memory.events

    def _is_unsettled(self) -> bool:
        """Whether anything can follow from the changes to anyone's base."""
        lineup, memory = self._lineup, self._memory
        if lineup.watched:
            return True
        for member, was in lineup.renewed.items():
            known = member.status.known
            if (is_new := known.get(was)) is None:
                is_new = known[was] = engine.has_new_numbers(was.fighter, member.status.fighter)
            if is_new and not member.look.gone:
                mark = memory.mark()
                played = memory.attempt(lineup.state, _refit, (member.id,))
                if not played or played[1].columns:
                    memory.rewind(mark)
                    return True
        return False

    def _settle(self, before: State) -> None:
        states = self._memory.states
        resolution = Replaying(self._memory, states.fight(before))
        resolution.fight = states.fight(self._lineup.state)
        engine.settle(resolution, 0)
        engine.conclude(resolution)
        self._lineup.follow(states.of(resolution.fight))


def _refit(resolution: Resolution, id: str) -> None:
    resolution.game.health.refit(resolution, resolution[id])
