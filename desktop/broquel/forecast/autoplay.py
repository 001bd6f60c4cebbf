"""Playing a fight to its end with the real engine, every combatant by its tactic."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol

from broquel.core import moments
from broquel.core.errors import Refused
from broquel.core.fight import engine, triggers
from broquel.core.fight.actions import Action, Move, Next, Special, Start
from broquel.core.fight.events import Step
from broquel.core.fight.history import History
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.rolling import Roller
from broquel.forecast.planning import Plan
from broquel.forecast.replay.states import OBSTACLES, ROUND, SETTING, TURN
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import SOUND, Tactician, Tactics

MAX_ROUNDS = 200
"""A fight that is undecided after this many is a stalemate."""
_START, _NEXT = (Start(),), (Next(),)
_ON_THEIR_OWN = (Move, Special)


class Steps(Protocol):
    def play(self, actions: Sequence[Action], force: bool = False) -> None:
        """On the lineup's fight, which then follows. Raises as `engine.resolve` does."""


class ExplainedSteps:
    """Steps as the window plays them, with all their words and working."""

    def __init__(self, tactician: Tactician, fight: Fight, roller: Roller) -> None:
        self._tactician, self._roller, self.fight = tactician, roller, fight
        self.steps: list[Step] = []

    def play(self, actions: Sequence[Action], force: bool = False) -> None:
        game, takes = self._tactician.game, self._tactician.takes
        step, self.fight = engine.advance(game, self.fight, actions, self._roller, force, takes)
        self.steps.append(step)
        self._tactician.lineup.enter(self.fight)


class SimulatedFight:
    """The lineup's fight being played. `rounds` counts those that it took, this one included."""

    def __init__(self, tactician: Tactician, steps: Steps, random: Random) -> None:
        self.rounds = 0
        self._tactician, self._lineup = tactician, tactician.lineup
        self._play, self._random = steps.play, random
        self._before = max(0, self._lineup.state[0][ROUND] - 1)
        self._could_change = True

    def play(self, after_turn: Callable[[], object] = lambda: None) -> None:
        """Until it is decided, or can be seen to be a stalemate."""
        lineup, seen = self._lineup, None
        was_started = lineup.state[0][ROUND] > 0
        if lineup.state[0][SETTING].fight.ended or (lineup.decided and not lineup.fight.present):
            return
        if not was_started:
            self._play(_START)
        while not lineup.decided:
            own = lineup.state[0]
            if own[ROUND] - self._before > self.rounds:
                self.rounds = own[ROUND] - self._before
                state = own[OBSTACLES], lineup.state[1:]
                if self.rounds > MAX_ROUNDS or (state == seen and self._is_stuck()):
                    self.rounds = MAX_ROUNDS
                    break
                # A round that was joined part of the way through proves nothing.
                seen, self._could_change = state, self.rounds == 1 and was_started
            self._turn(own[TURN])
            after_turn()
        self.rounds = max(1, self.rounds)

    def _is_stuck(self) -> bool:
        """A round changed nothing, and no luck could have made it."""
        recharging = (
            pool.recharge and pool.left < pool.full
            for fighter in self._lineup.fight.present
            if fighter.standing
            for pool in pools(fighter)
        )
        triggered = (
            triggers.waiting_for(self._tactician.game, fighter, moment)
            for fighter in self._lineup.fight.present
            if fighter.standing
            for moment in (moments.TURN_START, moments.TURN_END)
        )
        return not (self._could_change or any(recharging) or any(triggered))

    def _turn(self, who: str | None) -> None:
        lineup, tactician = self._lineup, self._tactician
        if who:
            actor = lineup.members[who]
            for plan in tactician.turn(actor, self._random):
                if plan.worth > 0:
                    self._could_change = True
                self._attempt(plan)
            if lineup.decided or actor.look.gone:
                return
            if tactician.legendary and not self._between_turns(who):
                return
        self._play(_NEXT)
        if lineup.decided:  # By harm that landed as a turn began.
            self.rounds = lineup.state[0][ROUND] - self._before

    def _between_turns(self, who: str) -> bool:
        """Says whether the turn is still to be passed on."""
        for plan in self._tactician.between_turns():
            self._attempt(plan)
            if self._lineup.decided or self._lineup.state[0][TURN] != who:
                return False
        return True

    def _attempt(self, plan: Plan) -> None:
        """As much of a plan as the rules allow, since its first part can rule out its last."""
        actions = plan.actions
        while len(actions) > 1 and isinstance(actions[0], _ON_THEIR_OWN):
            try:
                self._play(actions[:1], plan.is_forced)
            except Refused:
                return
            actions = actions[1:]
        while actions:
            try:
                self._play(actions, plan.is_forced)
            except Refused:
                actions = actions[:-1]
            else:
                return


def play_out(
    game: Game, history: History, roller: Roller, seed: int | None, tactic: str = SOUND
) -> None:
    """Fight on until one team is left or it is a stalemate, starting the fight if need be."""
    fight = history.fight
    tactician = Tactician(OptionScorer(game, fight), fight, Tactics(usual=tactic))
    explained = ExplainedSteps(tactician, fight, roller)
    try:
        SimulatedFight(tactician, explained, Random(seed)).play()
    finally:
        for step in explained.steps:
            history.push(step)
