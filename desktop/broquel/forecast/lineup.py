"""The fight as it stands, indexed for planning: who is in which state, and which cells they fill.

It follows a fight from step to step, and then the next fight of the same forecast, looking again
only at the combatants that have changed.
"""

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from broquel.core import modifiers, moments
from broquel.core.board.floor import Cells, Floor, floor_of
from broquel.core.board.grid import Body
from broquel.core.caching import cached
from broquel.core.fight import conditions, endings, movement, pools, triggers
from broquel.core.fight.state import Combatant, Fight
from broquel.forecast.repertoire import Repertoire, Repertoires
from broquel.forecast.values import Valuer, is_shut_off

_MOST_KNOWN = 50_000
_HELPLESS = 0.6
"""One who cannot act can wait."""
_CONCENTRATING = 1.3
_BEHIND_LOOK = attrgetter(
    "conditions", "out", "gone", "dead", "team", "sheet", "lost", "stances", "overrides", "cover"
)


class Look:
    """What holds for every combatant of one kind and team, in one state but for its health."""

    def __init__(self, valuer: Valuer, fighter: Combatant) -> None:
        self._valuer, self._fighter = valuer, fighter
        self.team, self.out, self.gone = fighter.team, fighter.out, fighter.gone
        self.standing, self.can_act = fighter.standing, fighter.can_act
        self.in_play, self.can_rise = fighter.in_play, fighter.can_rise
        self.is_shut_off = is_shut_off(fighter)
        self.conditions = frozenset(condition.name for condition in fighter.conditions)
        self.varies = valuer.scorer.is_particular(fighter)
        self.varies_as_target = valuer.scorer.is_particular(fighter, as_target=True)
        self.watches = bool(triggers.waiting_for(valuer.game, fighter, moments.LEAVES_REACH))
        """It can answer an enemy who leaves its reach."""
        self.reach = fighter.reach
        self.place_in_teams = self.team, self.out, self.gone, self.in_play, self.reach, self.watches
        edges = (moments.TURN_START, moments.TURN_END)
        self.has_plain_turns = not (
            any(triggers.waiting_for(valuer.game, fighter, moment) for moment in edges)
            or fighter.modifying(modifiers.ANOTHER_TURN.key)
            or any(pool.recharge for pool in pools.pools(fighter))
        )
        """Nothing of its own happens as its turn starts or ends, timers apart."""
        self.is_watched = bool(
            any(condition.sustains for condition in fighter.conditions)
            or endings.is_watched(valuer.game, fighter)
            or fighter.modifying(modifiers.REACTS_EACH_TURN.key)
        )
        """What others do, or their turns, can change something of it."""

    @cached
    def threat(self) -> float:
        return self._valuer.threat(self._fighter)

    @cached
    def stake(self) -> float:
        """What putting it out is worth."""
        fighter, threat = self._fighter, self.threat
        if fighter.out:
            return threat * _HELPLESS / 4
        if not fighter.can_act:
            wakes = moments.DAMAGED.key in conditions.ending_moments(self._valuer.game, fighter)
            return threat * (_HELPLESS / 4 if wakes else _HELPLESS)
        return threat * _CONCENTRATING if _is_concentrating(fighter) else threat

    @cached
    def closes_in(self) -> bool:
        return self._valuer.closes_in(self._fighter)

    @cached
    def harm_from_afar(self) -> float:
        return self._valuer.harm_by_range(self._fighter)[1]

    @cached
    def speed(self) -> int:
        return movement.speed(self._fighter).value


def _is_concentrating(fighter: Combatant) -> bool:
    return any(c.sustains and c.sustains.concentration for c in fighter.conditions)


class Member:
    """One combatant. Its fields are kept up to date by the lineup."""

    __slots__ = (
        "basis",
        "body",
        "cells",
        "fighter",
        "id",
        "known",
        "look",
        "repertoire",
        "reserve",
    )

    id: str
    fighter: Combatant
    basis: object
    look: Look
    reserve: int
    """The harm that would put it out."""
    body: Body | None
    cells: Cells
    known: dict[Hashable, Any]
    """For the planner: what it has worked out against this one, with this look and reserve."""
    repertoire: Repertoire | None


class Lineup:
    def __init__(self, valuer: Valuer, start: Fight) -> None:
        self._valuer, self._scorer, self._game = valuer, valuer.scorer, valuer.game
        self.members: dict[str, Member] = {}
        self.decided = False
        self.floor: Floor | None = None
        """That for bodies of one cell."""
        self.watched: set[str] = set()
        """The ids of those whom the engine must look at after every action."""
        self.timing: set[str] = set()
        """The ids of those by whose turns any condition is timed."""
        self._timers: dict[str, set[str]] = {}
        self._everyone: dict[str, Member] = {}
        self._looks: dict[Hashable, Look] = {}
        self._seen: dict[Hashable, tuple[Look, object]] = {}
        self._known: dict[Hashable, dict[Hashable, Any]] = {}
        self._repertoires = Repertoires(valuer.scorer)
        self._teams: dict[Hashable, list[Member]] = {}
        self._cells: dict[Hashable, Cells] = {}
        self._reaches: dict[str, int] = {}
        self._overlap = False
        self.fight = Fight()
        self.follow(start)

    def follow(self, fight: Fight) -> None:
        before, self.fight = self.fight, fight
        if fight.board is not before.board:
            self.floor = floor_of(fight.grid, 1) if fight.grid else None
        if fight.combatants is before.combatants:
            return
        has_changed = len(fight.combatants) != len(self.members)
        if not has_changed:
            for member, fighter in zip(self.members.values(), fight.combatants.values()):  # noqa: B905
                if fighter is not member.fighter:
                    if fighter.id != member.id:
                        break
                    has_changed |= self._update(member, fighter)
            else:
                if has_changed:
                    self._count_teams()
                return
        self.watched, self.timing, self._timers = set(), set(), {}
        self.members = {id: self._member(fighter) for id, fighter in fight.combatants.items()}
        self._count_teams()

    def change(self, member: Member, values: dict[str, Any]) -> None:
        """Follow a change to its place, its facing, or what it has used of its turn."""
        member.fighter = fighter = member.fighter.updated(values)
        self.fight = replace(self.fight, combatants={**self.fight.combatants, member.id: fighter})
        if "at" in values:
            self._move(member)

    def _member(self, fighter: Combatant) -> Member:
        """The same one each time, since what is known refers to it."""
        member = self._everyone.setdefault(fighter.id, Member())
        member.id, member.fighter, member.basis = fighter.id, fighter, None
        self._update(member, fighter)
        return member

    def _update(self, member: Member, fighter: Combatant) -> bool:
        """Says whether it has fallen, risen, or otherwise changed its place in the teams."""
        was, member.fighter, basis = member.fighter, fighter, _BEHIND_LOOK(fighter)
        if basis == member.basis:
            if fighter.health is not was.health:
                self._weigh(member)
            if fighter.spent is not was.spent:
                member.repertoire = None
            if fighter.at is not was.at or fighter.elevation != was.elevation:
                self._move(member)
            return False
        old, look = member.look if member.basis else None, self._look(fighter)
        member.basis, member.look, member.repertoire = basis, look, None
        self._note_conditions(member)
        self._weigh(member)
        if old and fighter.at == was.at and fighter.sheet is was.sheet:
            member.body = fighter.body
            return old.place_in_teams != look.place_in_teams
        self._place(member)
        return True

    def _note_conditions(self, member: Member) -> None:
        held = member.fighter.conditions
        if member.look.is_watched or (held and member.look.gone):
            self.watched.add(member.id)
        else:
            self.watched.discard(member.id)
        timed_by = {condition.timer.of for condition in held if condition.timer}
        if timed_by != self._timers.get(member.id, set()):
            self._timers[member.id] = timed_by
            self.timing = set().union(*self._timers.values())

    def _look(self, fighter: Combatant) -> Look:
        f = fighter
        seen = id(f.derived), f.out, f.gone, f.dead, f.team, f.stances, *f.cover.items()
        if seen not in self._seen:
            if len(self._seen) > _MOST_KNOWN:
                self._seen.clear()
            names = frozenset(condition.name for condition in f.conditions)
            kept = tuple(c.name for c in f.conditions if c.sustains)
            answers = frozenset(f.triggers_on), conditions.ending_moments(self._game, f), kept
            key = self._scorer.look(f), f.team, f.gone, f.dead, names, _is_concentrating(f), answers
            if key not in self._looks:
                self._looks[key] = Look(self._valuer, f)
            self._seen[seen] = self._looks[key], f.derived
        return self._seen[seen][0]

    def _weigh(self, member: Member) -> None:
        health = self._game.health
        reserve = health.reserve(member.fighter)
        if reserve is None:
            reserve = health.gauge(member.fighter).left
        member.reserve = reserve = reserve if reserve > 1 else 1
        known = self._known.get(key := (member, member.look, reserve))
        if known is None:
            if len(self._known) > _MOST_KNOWN:
                self._known.clear()
            known = self._known[key] = {}
        member.known = known

    def _place(self, member: Member) -> None:
        member.body = body = member.fighter.body
        member.cells = self.floor.near(body, 0) if body and self.floor else 0

    def _move(self, member: Member) -> None:
        """Where nobody shares a cell, each set that held its cells holds its new ones instead."""
        old, sets = member.cells, self._cells
        self._place(member)
        if self._overlap or not old or _TAKEN not in sets or member.cells & sets[_TAKEN] & ~old:
            sets.clear()
        elif not member.look.gone:
            for key, cells in sets.items():
                if cells & old:
                    sets[key] = cells ^ old | member.cells

    def _count_teams(self) -> None:
        self._teams.clear()
        self._cells.clear()
        self._reaches.clear()
        self.decided = len({m.look.team for m in self.members.values() if m.look.in_play}) <= 1

    def repertoire(self, member: Member) -> Repertoire:
        if member.repertoire is None:
            member.repertoire = self._repertoires.of(member.fighter)
        return member.repertoire

    def enemies(self, team: str) -> list[Member]:
        """Those of other teams who stand, or may yet rise."""
        found = self._teams.get(team)
        if found is None:
            found = self._teams[team] = [
                m
                for m in self.members.values()
                if (look := m.look).team != team
                and not look.gone
                and (look.in_play or not look.out)
            ]
        return found

    def allies(self, team: str) -> list[Member]:
        """The fallen too."""
        found = self._teams.get(key := (team, "allies"))
        if found is None:
            everyone = self.members.values()
            found = self._teams[key] = [
                m for m in everyone if m.look.team == team and not m.look.gone
            ]
        return found

    def taken(self) -> Cells:
        """The cells of all who have not left."""
        if _TAKEN not in self._cells:
            taken, self._overlap = 0, False
            for member in self.members.values():
                if not member.look.gone:
                    self._overlap |= bool(taken & member.cells)
                    taken |= member.cells
            self._cells[_TAKEN] = taken
        return self._cells[_TAKEN]

    def taken_by_others(self, me: Member) -> Cells:
        taken = self.taken()
        if not self._overlap:
            return taken & ~me.cells
        return cells_of([m for m in self.members.values() if m is not me and not m.look.gone])

    def blockers(self, cells: Cells) -> list[Body]:
        """Those who fill any of these cells, and can give cover."""
        found = [m for m in self.members.values() if m.cells & cells and m.look.standing]
        return [m.body for m in found if m.body and m.fighter.gives_cover]

    def enemy_cells(self, team: str) -> Cells:
        """Those of other teams' standing members."""
        if (key := (team,)) not in self._cells:
            self._cells[key] = cells_of([m for m in self.enemies(team) if m.look.standing])
        return self._cells[key]

    def watched_cells(self, team: str) -> Cells:
        """At least those within the reach of an enemy who can answer one who leaves it."""
        if (reach := self._reaches.get(team)) is None:
            reaches = [m.look.reach for m in self.enemies(team) if m.look.watches]
            reach = self._reaches[team] = max(reaches, default=0)
        if not (reach and self.floor):
            return 0
        cells = self.enemy_cells(team)
        for _ in range(reach):
            cells = self.floor.around(cells)
        return cells


_TAKEN = "taken"


def cells_of(members: list[Member]) -> Cells:
    cells = 0
    for member in members:
        cells |= member.cells
    return cells
