"""Many fights by the real engine, which leaves out nothing that the rules model."""

from collections.abc import Callable, Iterable
from random import Random

from msgspec.structs import replace

from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Resolution
from broquel.core.garbage import IN_A_FORECAST, rare_collections
from broquel.core.rolling import Roller
from broquel.forecast.autoplay import SimulatedFight
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.outcomes import OutcomeCounter
from broquel.forecast.quick_steps import QuickSteps
from broquel.forecast.replay.total_dice import TotalDice
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import Tactician
from broquel.forecast.tally import Tally


class Simulator:
    def __init__(self, scorer: OptionScorer, request: ForecastRequest) -> None:
        self._game, self._request = scorer.game, request
        self._tactician = Tactician(scorer, request.fight, request.tactics)
        self._lineup = self._tactician.lineup
        self._steps = QuickSteps(scorer, self._lineup)
        self._first = self._start = self._lineup.state
        self._rolled: dict[tuple[str, int], Combatant] = {}

    @rare_collections(IN_A_FORECAST)
    def play(
        self, numbers: Iterable[int], check_cancelled: Callable[[], object] = lambda: None
    ) -> Tally:
        """Each fight's dice follow from the seed and its number, however the work is shared out.

        `check_cancelled` is called after every turn, and stops the work by raising.
        """
        counter = OutcomeCounter(self._lineup, self._request)
        for number in numbers:
            random = Random(f"{self._request.seed} {number}")
            dice = TotalDice(random)
            start = self.start(dice)
            rounds = self.play_one(start, dice, random, check_cancelled)
            counter.add(self._start, self.events, rounds)
        return counter.tally

    def play_one(
        self, start: Fight, dice: TotalDice, random: Random, after_turn: Callable[[], object]
    ) -> int:
        """Returns the rounds that it took."""
        if start is self._request.fight:
            self._lineup.follow(self._first)
        else:
            self._lineup.enter(start)
        self._start = self._lineup.state
        self._lineup.memory.begin_fight(dice)
        simulated = SimulatedFight(self._tactician, self._steps, random)
        simulated.play(after_turn)
        return simulated.rounds

    @property
    def fight(self) -> Fight:
        """The last one, as it ended."""
        return self._lineup.fight

    @property
    def events(self) -> list[Event]:
        """Those of the last one, but for some that change nothing."""
        return self._lineup.memory.events

    def start(self, dice: Roller) -> Fight:
        """With health rolled for those who roll their own."""
        fight, health = self._request.fight, self._game.health
        for id in self._request.rolled:
            fighter = fight.combatants[id]
            if rolled := health.rolled_sheet(Resolution(self._game, fight, dice), fighter):
                if (key := (id, rolled[1].value)) not in self._rolled:
                    fighter = replace(fighter, sheet=dict(rolled[0]))
                    entering = health.entering(fighter)
                    out = health.is_out(entering)
                    self._rolled[key] = replace(fighter, health=entering, out=out)
                fight = replace(fight, combatants={**fight.combatants, id: self._rolled[key]})
        return fight
