"""Counting how each simulated fight went."""

from collections.abc import Iterator
from typing import cast

from msgspec import UNSET

from broquel.core.fight.events import Event, Update
from broquel.core.game import HealthGauge
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.replay.states import BASE, HEALTH, SETTING, SPENT, Row, State, combatant_of
from broquel.forecast.tally import HEALTH_BANDS, Tally


class OutcomeCounter:
    def __init__(self, lineup: Lineup, request: ForecastRequest) -> None:
        self.tally = Tally()
        self._lineup, self._health = lineup, lineup.memory.game.health
        self._ids = [fighter.id for fighter in request.fighters]
        self._party = {f.id for f in request.fighters if f.team == request.party}
        self._wounds = {wound.key for wound in self._health.wounds}

    def add(self, start: State, events: list[Event], rounds: int) -> None:
        """The lineup's fight, which has ended."""
        tally, lineup = self.tally, self._lineup
        tally.fights += 1
        tally.rounds[rounds] += 1
        if lineup.decided:
            for team in {m.look.team for m in lineup.members.values() if m.look.in_play}:
                tally.wins[team] += 1
        else:
            tally.stalemates += 1
        updates = [event for event in events if type(event.change) is Update]
        self._count_harm(start, updates)
        if self._wounds:
            for wound in set(self._wounds_taken(start, updates)):
                tally.wounds[wound] += 1
        self._count_costs(start)

    def _count_harm(self, start: State, updates: list[Event]) -> None:
        tally, members, fallen = self.tally, self._lineup.members, dict[str, bool]()
        for id in self._ids:
            if start[members[id].number][BASE].fighter.out:
                fallen[id] = False
        for event in updates:
            change: Update = event.change  # type: ignore[assignment]
            if event.harm:
                tally.dealt[event.by] += event.harm
                tally.taken[change.who] += event.harm
            if change.out is True:
                fallen.setdefault(change.who, True)
        heroes = [id for id in fallen if id in self._party]
        for id in fallen:
            tally.falls[id] += 1
        for id in [id for id in heroes if fallen[id]][:1]:
            tally.falls_first[id] += 1
        tally.party_fallen[len(heroes)] += 1

    def _wounds_taken(self, start: State, updates: list[Event]) -> Iterator[tuple[str, str]]:
        """A wound is a count in its health that has risen, or a condition that it has gained."""
        first = {id: start[number] for id, number in start[0][SETTING].rows.items()}
        health = {id: row[HEALTH] for id, row in first.items()}
        held = {id: row[BASE].fighter.conditions for id, row in first.items()}
        for event in updates:
            change = cast(Update, event.change)
            if change.health is not UNSET:
                was, health[change.who] = health.get(change.who, {}), change.health
                for key, count in change.health.items():
                    if count > was.get(key, 0) and key in self._wounds:
                        yield change.who, key
            if change.conditions is not UNSET:
                had, held[change.who] = held.get(change.who, ()), change.conditions
                gained = {c.name for c in change.conditions if not c.lasting}
                for key in (gained & self._wounds).difference(c.name for c in had):
                    yield change.who, key

    def _count_costs(self, start: State) -> None:
        tally, party_lost, party_full, is_harmed = self.tally, 0, 0, False
        for id in self._ids:
            member = self._lineup.members[id]
            was, now = start[member.number], member.row
            first, lost = self._gauge(member, was), 0
            if now[HEALTH] is not was[HEALTH]:
                lost = max(0, first.left - self._gauge(member, now).left)
                tally.lost[id] += lost
            if id not in self._party:
                continue
            party_lost, party_full = party_lost + lost, party_full + first.full
            if member.look.dead and not was[BASE].fighter.dead:
                tally.deaths[id] += 1
                is_harmed = True
            is_harmed |= bool(self._wounds and member.look.out and not was[BASE].fighter.out)
            for key, spent in now[SPENT].items():
                tally.spent[id, key] += max(0, spent - was[SPENT].get(key, 0))
        tally.lasting_harm += is_harmed
        tally.party_lost[party_lost * HEALTH_BANDS // max(1, party_full)] += 1

    def _gauge(self, member: Member, row: Row) -> HealthGauge:
        known, key = member.status.known, ("gauge", row[HEALTH])
        gauge: HealthGauge | None = known.get(key)
        if gauge is None:
            gauge = known[key] = self._health.gauge(combatant_of(row))
        return gauge
