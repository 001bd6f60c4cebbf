"""Starting a fight and passing the turn, with the engine asked only where something happens."""

from functools import lru_cache
from typing import cast

from broquel.core import moments
from broquel.core.fight import abilities, conditions, pools, turns
from broquel.core.fight.actions import Next, Start
from broquel.core.fight.events import Amend, Event
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Resolution
from broquel.core.messages import Who
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.replay.memory import by_rules
from broquel.forecast.replay.states import (
    INITIATIVE,
    MOVED,
    OBSTACLES,
    ORDER,
    ROUND,
    SPENT,
    TURN,
    USED,
)


class QuickTurns:
    def __init__(self, lineup: Lineup) -> None:
        self._lineup, self._memory, self._game = lineup, lineup.memory, lineup.memory.game

    def start(self, action: Start) -> bool:
        lineup, own = self._lineup, self._lineup.state[0]
        if lineup.watched or own[OBSTACLES] or own[ROUND] or action.grouped:
            return False
        if not self._game.rolls_initiative:
            return lineup.attempt(by_rules, action)
        everyone = [lineup.members[id] for id in own[ORDER]]
        for member in everyone:
            if member.look.gone:
                return False
            is_due = member.row[INITIATIVE] is None
            if is_due and not lineup.attempt(turns.roll_initiative, member.id, False):
                return False
        event = turns.new_order([(m.id, m.status.fighter.group, self._rank(m)) for m in everyone])
        order = cast(tuple[str, ...], cast(Amend, event.change).order)
        self._memory.events.append(event)
        lineup.set_order(order)
        for id in order:
            if moments.JOINS in lineup.members[id].status.answers and not lineup.attempt(_join, id):
                return False
        self._memory.events.append(_new_round(1, order))
        return self._pass_turn(1, order)

    def _rank(self, member: Member) -> tuple[int, ...]:
        id, rank = member.id, self._game.rank
        return self._lineup.ask(("rank", id), lambda fight: rank(fight.combatants[id]))

    def next(self, action: Next) -> bool:
        lineup = self._lineup
        _, _, obstacles, order, waiting, turn, number = lineup.state[0]
        if (
            not turn
            or obstacles
            or lineup.minding_turns
            or waiting != order[len(order) - len(waiting) :]
        ):
            return False
        member = lineup.members[turn]
        if moments.TURN_END in member.status.answers and not lineup.attempt(_end_turn, turn):
            return False
        if lineup.timed.get(turn) and not self._tick(turn, "end"):
            return False
        return member.status.has_usual_turns and self._pass_turn(number, waiting)

    def _pass_turn(self, number: int, waiting: tuple[str, ...]) -> bool:
        lineup, events, is_new_round = self._lineup, self._memory.events, False
        while not (lineup.decided or lineup.minding_turns):
            if not waiting:
                if is_new_round or self._game.orders_each_round:
                    return False
                number, waiting, is_new_round = number + 1, lineup.state[0][ORDER], True
                events.append(_new_round(number, waiting))
            member, waiting = lineup.members[waiting[0]], waiting[1:]
            if member.look.in_play or lineup.takes_turn(member):
                events.append(_turn_of(member.id, waiting))
                lineup.pass_turn(member.id, waiting, number)
                return self._begin(member)
            if lineup.timed.get(member.id) or moments.TURN_START in member.status.answers:
                if number != lineup.state[0][ROUND]:
                    lineup.pass_turn(lineup.state[0][TURN], lineup.state[0][ORDER], number)
                if not (self._begin(member) and self._tick(member.id, "end")):
                    return False
            elif not self._begin(member):
                return False
        return False

    def _begin(self, member: Member) -> bool:
        lineup, status, row, id = self._lineup, member.status, member.row, member.id
        if not status.has_usual_turns:
            return False
        if row[USED] or row[MOVED]:
            self._memory.events.append(turns.fresh_budget(id))
            lineup.refresh(member)
        if moments.TURN_START in status.answers and not lineup.attempt(_start_turn, id):
            return False
        if lineup.timed.get(id) and not self._tick(id, "start"):
            return False
        if member.status.recharges and member.row[SPENT]:
            return lineup.attempt(pools.recharge, id) and not lineup.minding_turns
        return not lineup.minding_turns

    def _tick(self, id: str, edge: conditions.TurnEdge) -> bool:
        lineup = self._lineup
        holders = [member.id for member in lineup.timed.get(id, ())]
        if len(holders) > 1:
            holders.sort(key=lineup.state[0][ORDER].index)
        return not lineup.minding_turns and all(lineup.attempt(_tick, h, id, edge) for h in holders)


def _join(resolution: Resolution, id: str) -> None:
    abilities.respond(resolution, Occasion(moments.JOINS, id))


def _start_turn(resolution: Resolution, id: str) -> None:
    resolution.starting = id
    turns.answer_edge(resolution, moments.TURN_START, id)


def _end_turn(resolution: Resolution, id: str) -> None:
    turns.answer_edge(resolution, moments.TURN_END, id)


def _tick(resolution: Resolution, holder: str, id: str, edge: conditions.TurnEdge) -> None:
    resolution.starting = id if edge == "start" else ""
    conditions.tick_one(resolution, holder, id, edge)


_new_round = lru_cache(maxsize=4096)(turns.new_round)


@lru_cache(maxsize=4096)
def _turn_of(id: str, waiting: tuple[str, ...]) -> Event:
    return turns.turn_of(Who(id, ""), waiting)
