"""Playing a fight to its end with the real engine, every combatant by its tactic."""

from collections.abc import Iterator, Sequence
from random import Random

from broquel.core import moments
from broquel.core.errors import Refused
from broquel.core.fight import triggers
from broquel.core.fight.actions import Action, Move, Next, Special, Start
from broquel.core.fight.choices import ChoiceRequest
from broquel.core.fight.events import Step
from broquel.core.fight.history import History
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.rolling import Roller
from broquel.forecast.planning import Plan
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import SOUND, Tactician, Tactics

MAX_ROUNDS = 200
"""A fight that is undecided after this many is a stalemate."""
_NEXT = (Next(),)


class SimulatedFight:
    """One fight being played. `rounds` counts those that it took, the present one included."""

    def __init__(
        self, tactician: Tactician, fight: Fight, tactics: Tactics, roller: Roller, random: Random
    ) -> None:
        self.fight = fight
        self.rounds = 0
        self._tactician, self._lineup, self._tactics = tactician, tactician.lineup, tactics
        self._roller, self._random = roller, random
        self._before = max(0, fight.round - 1)
        self._could_change = True
        self._steps: list[Step] = []

    def steps(self) -> Iterator[Step]:
        for steps in self.turns():
            yield from steps

    def turns(self) -> Iterator[list[Step]]:
        """The steps of each turn, until it is decided or can be seen to be a stalemate."""
        if self.fight.ended or not self.fight.present:
            return
        lineup, was_started, seen = self._lineup, self.fight.round > 0, None
        lineup.follow(self.fight)
        if not was_started:
            self._do([Start()])
        while not lineup.decided:
            fight = lineup.fight
            if fight.round - self._before > self.rounds:
                self.rounds = fight.round - self._before
                state = (fight.combatants, fight.obstacles)
                if self.rounds > MAX_ROUNDS or (state == seen and self._is_stuck()):
                    self.rounds = MAX_ROUNDS
                    break
                # A round that was joined part of the way through proves nothing.
                seen, self._could_change = state, self.rounds == 1 and was_started
            self._turn()
            steps, self._steps, self.fight = self._steps, [], lineup.fight
            yield steps
        self.rounds, self.fight = max(1, self.rounds), lineup.fight
        if self._steps:
            yield self._steps

    def _is_stuck(self) -> bool:
        """A round changed nothing, and no luck could have made it."""
        recharging = (
            pool.recharge and pool.left < pool.full
            for fighter in self.fight.present
            if fighter.standing
            for pool in pools(fighter)
        )
        triggered = (
            triggers.waiting_for(self._tactician.game, fighter, moment)
            for fighter in self.fight.present
            if fighter.standing
            for moment in (moments.TURN_START, moments.TURN_END)
        )
        return not (self._could_change or any(recharging) or any(triggered))

    def _turn(self) -> None:
        lineup, tactician = self._lineup, self._tactician
        if who := lineup.fight.turn:
            actor = lineup.members[who]
            for plan in tactician.turn(who, self._tactics.of(actor.fighter), self._random):
                self._could_change |= plan.worth > 0
                self._attempt(plan)
            if lineup.decided or actor.look.gone:
                return
            for plan in tactician.between_turns(self._tactics) if tactician.legendary else ():
                self._attempt(plan)
                if lineup.decided or lineup.fight.turn != who:
                    return
        self._do(_NEXT)
        if lineup.decided:  # By harm that landed as a turn began.
            self.rounds = lineup.fight.round - self._before

    def _attempt(self, plan: Plan) -> None:
        """As much of a plan as the rules allow, since its first part can rule out its last."""
        actions = plan.actions
        while len(actions) > 1 and isinstance(actions[0], Move | Special):
            try:
                self._do(actions[:1], plan.is_forced)
            except Refused:
                return
            actions = actions[1:]
        while actions:
            try:
                self._do(actions, plan.is_forced)
            except Refused:
                actions = actions[:-1]
            else:
                return

    def _do(self, actions: Sequence[Action], force: bool = False) -> None:
        self._steps.append(self._tactician.steps.play(actions, self._roller, force, self._takes))

    def _takes(self, request: ChoiceRequest) -> bool:
        chooser = self._lineup.fight.combatants.get(request.who.id)
        tactic = self._tactics.of(chooser) if chooser else self._tactics.usual
        return self._tactician.takes(request, tactic)


def play_out(
    game: Game, history: History, roller: Roller, seed: int | None, tactic: str = SOUND
) -> None:
    """Fight on until one team is left or it is a stalemate, starting the fight if need be."""
    fight = history.fight
    tactician = Tactician(OptionScorer(game, fight), fight)
    for step in SimulatedFight(
        tactician, fight, Tactics(usual=tactic), roller, Random(seed)
    ).steps():
        history.push(step)
