"""The fight as it stands, indexed for planning: who is in which state, and which cells they fill.

It follows a fight from step to step, and then the next fight of the same forecast, looking again
only at the combatants that have changed.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from broquel.core.ability_fields import REACTION
from broquel.core.board.floor import Cells, Floor, floor_of
from broquel.core.board.grid import Body, Grid
from broquel.core.fight import budget
from broquel.core.fight.state import Fight
from broquel.forecast.members import Look, Member, Status, look_key
from broquel.forecast.repertoire import Repertoire, Repertoires
from broquel.forecast.replay.memory import Memory
from broquel.forecast.replay.states import (
    AT,
    BASE,
    BOARD,
    HEALTH,
    MOVED,
    ORDER,
    SETTING,
    SPENT,
    USED,
    Base,
    Row,
    State,
    changed,
)
from broquel.forecast.values import Valuer

T = TypeVar("T")

_MOST_KNOWN = 50_000
_MOST_BASES = 10_000
_MOST_LAYOUTS = 10_000
_MOST_IN_A_LAYOUT = 10
"""With more combatants, one hardly ever comes again."""
_CROWD = 16
_REACTION = REACTION.key
_NOBODY: Row = [None] * 9


class Lineup:
    def __init__(self, valuer: Valuer, memory: Memory, start: Fight) -> None:
        self._valuer, self._game, self.memory = valuer, valuer.game, memory
        self.members: dict[str, Member] = {}
        self.decided = self.is_crowded = False
        self.floor: Floor | None = None
        """That for bodies of one cell."""
        self.restless: set[Member] = set()
        self.minding_turns: set[Member] = set()
        self.watched: set[Member] = set()
        """These three are as `Status` has them."""
        self.timed: dict[str, set[Member]] = {}
        """Those whose conditions count the turns of each id."""
        self.reacted: frozenset[Member] = frozenset()
        """Those who have used their reaction."""
        self.renewed: dict[Member, Status] = {}
        """Those whose status has changed since this was cleared, with what it was."""
        self._by_row: list[Member] = []
        self._everyone: dict[str, Member] = {}
        self._looks: dict[Hashable, Look] = {}
        self._statuses: dict[Base, Status] = {}
        self._weights: dict[Hashable, tuple[int, dict[Hashable, Any]]] = {}
        self._known: dict[Hashable, dict[Hashable, Any]] = {}
        self._repertoires = Repertoires(valuer.scorer)
        self._teams: dict[Hashable, list[Member]] = {}
        self._cells: dict[Hashable, Cells] = {}
        self._reaches: dict[str, int] = {}
        self._overlap = False
        self._footings: dict[Hashable, int] = {}
        self._places: list[Hashable] = []
        """The board, and then each row's place and the number of its footing."""
        self._layouts: dict[Hashable, dict[Hashable, Any]] = {}
        self._layout: dict[Hashable, Any] | None = None
        self.state: State = [_NOBODY]
        self.enter(start)

    @property
    def fight(self) -> Fight:
        return self.memory.states.fight(self.state)

    @property
    def layout(self) -> dict[Hashable, Any]:
        """For what follows from the board, and from everyone's place and footing."""
        if self._layout is None:
            if len(self._layouts) > _MOST_LAYOUTS:
                self._layouts.clear()
            is_small = len(self.members) <= _MOST_IN_A_LAYOUT
            self._layout = self._layouts.setdefault(tuple(self._places), {}) if is_small else {}
        return self._layout

    def ask(self, key: Hashable, question: Callable[[Fight], T]) -> T:
        """As `Memory.ask`."""
        return self.memory.ask(self.state, key, question)

    def enter(self, fight: Fight) -> None:
        """Follow a fight that was played elsewhere."""
        self.follow(self.memory.states.entered(fight))

    def follow(self, state: State, rows: Iterable[int] | None = None) -> None:
        """`rows` are the numbers of all that may differ."""
        before, self.state = self.state[0], state
        if (own := state[0]) is not before:
            if own[BOARD] is not before[BOARD]:
                self.floor = floor_of(own[BOARD], 1) if isinstance(own[BOARD], Grid) else None
                self._places[:1], self._layout = [self.floor], None
            if own[SETTING] is not before[SETTING]:
                self._begin()
                return
        has_changed, members = False, self._by_row
        for number in range(len(state)) if rows is None else rows:
            if number and (row := state[number]) is not (member := members[number]).row:
                has_changed |= self._update(member, row)
        if has_changed:
            self._count_teams()

    def attempt(self, work: Callable[..., Any], *arguments: Hashable, waits: bool = False) -> bool:
        """Play a part as `Memory.attempt` does, and follow it."""
        played = self.memory.attempt(self.state, work, arguments, waits)
        if played is None:
            return False
        state, end = played
        if end.rows:
            self.follow(state, end.rows)
        return True

    def set_order(self, order: tuple[str, ...]) -> None:
        self.state = changed(self.state, [(0, [(ORDER, order)])])

    def pass_turn(self, turn: str | None, waiting: tuple[str, ...], number: int) -> None:
        self.state = state = self.state.copy()
        setting, board, obstacles, order, _, _, _ = state[0]
        state[0] = [setting, board, obstacles, order, waiting, turn, number]

    def refresh(self, member: Member) -> None:
        """Give it back its movement and its budget."""
        self.state = state = self.state.copy()
        member.row = row = state[member.number] = member.row.copy()
        member.used = row[USED] = self.memory.states.unused
        row[MOVED] = 0
        if member in self.reacted:
            self.reacted -= {member}

    def _begin(self) -> None:
        """Each id keeps its member, since what is known refers to it."""
        self.restless, self.minding_turns, self.watched = set(), set(), set()
        self.timed, self.members = {}, {}
        self._places = [self.floor] * len(self.state)
        for id, number in self.state[0][SETTING].rows.items():
            member = self.members[id] = self._everyone.setdefault(id, Member(id))
            member.row, member.number = _NOBODY, number
            self._update(member, self.state[number])
        self.is_crowded = len(self.members) > _CROWD
        self._by_row = [Member(""), *self.members.values()]
        self._count_teams()

    def _update(self, member: Member, row: Row) -> bool:
        """Says whether it has fallen, risen, or otherwise changed its place in the teams."""
        was, member.row, member.used = member.row, row, row[USED]
        if (_REACTION in member.used) != (member in self.reacted):
            self.reacted ^= {member}
        if row[BASE] is was[BASE]:
            if row[HEALTH] is not was[HEALTH]:
                self._weigh(member)
            if row[SPENT] is not was[SPENT]:
                member.repertoire = None
            if row[AT] is not was[AT]:
                self._move(member)
            return False
        old = member.status if was[BASE] else None
        self._renew(member, old)
        self._weigh(member)
        if old and row[AT] == member.at and row[BASE].body(row[AT]) == member.body:
            if old.footing != member.status.footing:
                self._place(member)
            return old.look.place_in_teams != member.look.place_in_teams
        self._place(member)
        return True

    def _renew(self, member: Member, old: Status | None) -> None:
        base = member.row[BASE]
        member.status = status = self._statuses.get(base) or self._status(base)
        member.look, member.repertoire = status.look, None
        if old:
            self.renewed.setdefault(member, old)
            for id in old.timed_by:
                self.timed[id].remove(member)
            self.restless.discard(member)
            self.minding_turns.discard(member)
            self.watched.discard(member)
        for id in status.timed_by:
            self.timed.setdefault(id, set()).add(member)
        if status.is_restless:
            self.restless.add(member)
        if status.minds_turns:
            self.minding_turns.add(member)
        if status.is_watched:
            self.watched.add(member)

    def _status(self, base: Base) -> Status:
        if len(self._statuses) > _MOST_BASES:
            self._statuses.clear()
        if (key := look_key(self._valuer, base.fighter)) not in self._looks:
            self._looks[key] = Look(self._valuer, base.fighter)
        status = self._statuses[base] = Status(
            self._valuer, base.fighter, self._looks[key], self._footings
        )
        return status

    def _weigh(self, member: Member) -> None:
        found = self._weights.get(key := (member, member.look, member.row[HEALTH]))
        if found is None:
            if len(self._weights) > _MOST_KNOWN:
                self._weights.clear()
                self._known.clear()
            health, fighter = self._game.health, member.fighter
            reserve = health.reserve(fighter)
            reserve = max(1, health.gauge(fighter).left if reserve is None else reserve)
            found = reserve, self._known.setdefault((member, member.look, reserve), {})
            self._weights[key] = found
        member.reserve, member.known = found

    def _place(self, member: Member) -> None:
        member.at = at = member.row[AT]
        member.body = body = member.row[BASE].body(at)
        member.cells = self.floor.near(body, 0) if body and self.floor else 0
        self._places[member.number], self._layout = (at, member.status.footing), None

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
            known, spent = member.status.repertoires, member.row[SPENT]
            if spent not in known:
                known[spent] = self._repertoires.of(member.fighter)
            member.repertoire = known[spent]
        return member.repertoire

    def left(self, member: Member, part: str) -> int:
        """How many it has of a part of its budget."""
        known, key = member.status.known, (part, member.used)
        found: int | None = known.get(key)
        if found is None:
            found = known[key] = budget.left(self._game, member.fighter, part)
        return found

    def takes_turn(self, member: Member) -> bool:
        if member.look.in_play:
            return True
        known, health = member.status.known, member.row[HEALTH]
        found: bool | None = known.get(health)
        if found is None:
            rulings = self.state[0][SETTING].fight.rulings
            found = known[health] = self._game.health.takes_turn(member.fighter, rulings)
        return found

    def can_move(self, member: Member) -> bool:
        """Whether the game's own rules let it."""
        game, id = self._game, member.id
        return not game.forbids_moves or self.ask(
            ("can move", id), lambda f: not any(game.move_objections(f, f.combatants[id]))
        )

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
        return [m.body for m in found if m.body and m.status.fighter.gives_cover]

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
