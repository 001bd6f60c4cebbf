"""Many fights by the real engine, which leaves out nothing that the rules model."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import cast

from msgspec import UNSET
from msgspec.structs import replace

from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Fight
from broquel.core.game import Resolution
from broquel.core.garbage import rare_collections
from broquel.core.rolling import Roller
from broquel.forecast.autoplay import SimulatedFight
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.quick_steps import QuickSteps
from broquel.forecast.replay.total_dice import TotalDice
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import Tactician
from broquel.forecast.tally import HEALTH_BANDS, Tally


class Simulator:
    def __init__(self, scorer: OptionScorer, request: ForecastRequest) -> None:
        self._game, self._request = scorer.game, request
        self._tactician = Tactician(scorer, request.fight, request.tactics)
        self._lineup = self._tactician.lineup
        self._steps = QuickSteps(scorer, self._lineup)
        self._first = self._lineup.state
        self._ids = [fighter.id for fighter in request.fighters]
        self._party = {f.id for f in request.fighters if f.team == request.party}
        self._wounds = {wound.key for wound in self._game.health.wounds}

    @rare_collections()
    def play(
        self, numbers: Iterable[int], check_cancelled: Callable[[], object] = lambda: None
    ) -> Tally:
        """Each fight's dice follow from the seed and its number, however the work is shared out.

        `check_cancelled` is called after every turn, and stops the work by raising.
        """
        tally = Tally()
        for number in numbers:
            random = Random(f"{self._request.seed} {number}")
            dice = TotalDice(random)
            start = self.start(dice)
            rounds = self.play_one(start, dice, random, check_cancelled)
            changes = [event for event in self._steps.events if type(event.change) is Update]
            self._count_harm(tally, start, changes)
            if self._wounds:
                tally.wounds.update(set(self._wounds_taken(start, changes)))
            self._count_end(tally, start, self.fight, rounds)
            self._count_costs(tally, start, self.fight)
        return tally

    def _count_harm(self, tally: Tally, start: Fight, events: list[Event]) -> None:
        fallen = dict.fromkeys(id for id in self._ids if start.combatants[id].out)
        already_out = len(fallen)
        for event in events:
            change = cast(Update, event.change)
            if event.harm or change.out is True:
                tally.dealt[event.by] += event.harm
                tally.taken[change.who] += event.harm
                if change.out is True:
                    fallen[change.who] = None
        for id in fallen:
            tally.falls[id] += 1
        for id in [id for id in list(fallen)[already_out:] if id in self._party][:1]:
            tally.falls_first[id] += 1
        tally.party_fallen[len(self._party.intersection(fallen))] += 1

    def play_one(
        self, start: Fight, dice: TotalDice, random: Random, after_turn: Callable[[], object]
    ) -> int:
        """Returns the rounds that it took."""
        if start is self._request.fight:
            self._lineup.follow(self._first)
        else:
            self._lineup.enter(start)
        self._lineup.memory.dice, self._steps.events = dice, []
        simulated = SimulatedFight(self._tactician, self._steps, random)
        simulated.play(after_turn)
        return simulated.rounds

    @property
    def fight(self) -> Fight:
        """The last one, as it ended."""
        return self._lineup.fight

    def _count_costs(self, tally: Tally, start: Fight, end: Fight) -> None:
        is_harmed = False
        for id in self._party:
            was, now = start.combatants[id], end.combatants[id]
            has_died = now.dead and not was.dead
            tally.deaths[id] += has_died
            is_harmed |= has_died or bool(self._wounds and now.out and not was.out)
            for key, spent in now.spent.items():
                tally.spent[id, key] += max(0, spent - was.spent.get(key, 0))
        tally.lasting_harm += is_harmed

    def start(self, dice: Roller) -> Fight:
        fight, health = self._request.fight, self._game.health
        for id in self._request.rolled:
            fighter = fight.combatants[id]
            if rolled := health.rolled_sheet(Resolution(self._game, fight, dice), fighter):
                fighter = replace(fighter, sheet=dict(rolled[0]))
                entering = health.entering(fighter)
                fighter = replace(fighter, health=entering, out=health.is_out(entering))
                fight = replace(fight, combatants={**fight.combatants, id: fighter})
        return fight

    def _wounds_taken(self, start: Fight, events: list[Event]) -> Iterator[tuple[str, str]]:
        """A wound is a count in its health that has risen, or a condition that it has gained."""
        health = {id: fighter.health for id, fighter in start.combatants.items()}
        held = {id: fighter.conditions for id, fighter in start.combatants.items()}
        for event in events:
            change = cast(Update, event.change)
            if change.health is not UNSET:
                was, health[change.who] = health.get(change.who, {}), change.health
                risen = (key for key, count in change.health.items() if count > was.get(key, 0))
                yield from ((change.who, key) for key in risen if key in self._wounds)
            if change.conditions is not UNSET:
                had, held[change.who] = held.get(change.who, ()), change.conditions
                gained = {c.name for c in change.conditions if not c.lasting}
                for key in (gained & self._wounds).difference(c.name for c in had):
                    yield change.who, key

    def _count_end(self, tally: Tally, start: Fight, end: Fight, rounds: int) -> None:
        tally.fights += 1
        tally.rounds[rounds] += 1
        if end.decided:
            tally.wins.update(end.teams_standing)
        else:
            tally.stalemates += 1
        gauge, party_lost, party_full = self._game.health.gauge, 0, 0
        for id in self._ids:
            first = gauge(start.combatants[id])
            lost = max(0, first.left - gauge(end.combatants[id]).left)
            tally.lost[id] += lost
            if id in self._party:
                party_lost, party_full = party_lost + lost, party_full + first.full
        tally.party_lost[party_lost * HEALTH_BANDS // max(1, party_full)] += 1
