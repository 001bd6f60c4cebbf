"""What the party sees of a grid, and has seen. It follows from the log, so undo takes it back."""

from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board import standing
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.reach import distance
from broquel.core.board.sight import centres_see_each_other, cover_between
from broquel.core.board.walls import Position
from broquel.core.fight import movement
from broquel.core.fight.history import History
from broquel.core.fight.obstacle_cells import standing_cells, without_transparent
from broquel.core.fight.state import Combatant, Fight

if TYPE_CHECKING:
    from broquel.core.board.vision import Outline


class FieldOfView:
    """What is seen from one point. Its outline is worked out only if it is drawn."""

    def __init__(self, grid: Grid, eye: Position) -> None:
        self.grid, self.eye = grid, eye

    @cached_property
    def outline(self) -> "Outline":
        from broquel.core.board.vision import outline

        return outline(self.grid, self.eye)


class _Viewer:
    """One of the party at one place. It is kept for as long as neither it nor the grid changes."""

    def __init__(self, grid: Grid, body: Body) -> None:
        self._grid, self._body = grid, body
        self._sees: dict[Body, bool] = {}
        points = [p for corners in standing.points_of(grid, body).values() for p in corners]
        outermost = (
            max(points, key=lambda p: across * p[0] + down * p[1])
            for across in (-1, 1)
            for down in (-1, 1)
        )
        eyes = list(dict.fromkeys(outermost))
        if grid.walls:  # A gap that is narrower than a cell can hide from every corner.
            eyes.append(standing.centre(grid, body.at, body.size))
        self.fields = [FieldOfView(grid, eye) for eye in eyes]

    def sees(self, other: Body) -> bool:
        if other not in self._sees:
            grid, own = self._grid, self._body
            self._sees[other] = cover_between(grid, own, other, ()) < Cover.TOTAL or (
                bool(grid.walls) and centres_see_each_other(grid, own, other)
            )
        return self._sees[other]


class Fog:
    """The party's sight at one moment of a fight on a grid that has fog."""

    def __init__(
        self, fight: Fight, grid: Grid, before: "Fog | None", remembers: bool = True
    ) -> None:
        self._fight: Fight = fight
        self._cloud: frozenset[Point] = frozenset(
            point for o in fight.obstacles if o.obscures for point in standing_cells(grid, o)
        )
        self._without_cloud: Grid = without_transparent(fight, grid)
        grid = self._without_cloud
        if before and before._without_cloud is grid and before._cloud == self._cloud:
            grid = before.grid
        elif self._cloud:
            solid = (
                (p, replace(grid.cell(p), cover=Cover.TOTAL, low=False, door=""))
                for p in self._cloud
            )
            grid = grid.painted(solid)
        self.grid: Grid = grid
        """As it is to the eye: what blocks sight is solid."""
        known = before._viewers if before and before.grid is grid else {}
        party = [c for c in fight.present if c.body and _is_in_party(c) and not c.secret]
        awake = [c for c in party if c.standing] or party
        self._viewers: dict[Body, _Viewer] = {
            c.body: known.get(c.body) or _Viewer(grid, c.body) for c in awake if c.body
        }
        self.now = tuple(field for viewer in self._viewers.values() for field in viewer.fields)
        self.seen: tuple[FieldOfView, ...] = self.now
        """All that it has seen, the oldest first, with what it sees now."""
        # Until the fight starts, the GM is still deciding where the party stands.
        if remembers and before and before._fight.round and _is_same_map(before.grid, grid):
            new = [f for body, v in self._viewers.items() if body not in known for f in v.fields]
            self.seen = (*before.seen, *self._on_the_way(before), *new)
        self.unseen = frozenset(
            c.id
            for c in fight.combatants.values()
            if not _is_in_party(c) and not (c.body and self.shows(c.body))
        )
        """The ids of those who are out of sight. One who has no place yet is among them."""

    def shows(self, body: Body) -> bool:
        """Whether it is in sight. What the GM has revealed or hidden has the last word."""
        marks = {self.grid.cell(cell).fog for cell in body.cells}
        if "revealed" in marks or marks == {"hidden"}:
            return "revealed" in marks
        is_in_cloud = self._cloud.issuperset(body.cells)
        return any(
            viewer.sees(body)
            for own, viewer in self._viewers.items()
            if not is_in_cloud or distance(own, body) <= 1
        )

    def saw(self, id: str) -> bool:
        return id in self._fight.combatants and id not in self.unseen

    def _on_the_way(self, before: "Fog") -> list[FieldOfView]:
        """What was seen from each place that a walk has just passed through."""
        passed: list[tuple[Point, int]] = []
        for body in self._viewers:
            walker = before._fight.combatants.get(body.id)
            if walker and walker.body and walker.at != body.at:
                route = movement.route(before._fight, walker, body.at)
                passed += [(cell, body.size) for cell in route.cells[1:-1]] if route else []
        return [FieldOfView(before.grid, standing.centre(before.grid, *place)) for place in passed]


_FOGS: WeakKeyDictionary[History, list[tuple[Fight, Fog | None]]] = WeakKeyDictionary()
"""Each fog builds on the one before, so a step costs the same however long the fight is."""


def fogs(history: History) -> list[Fog | None]:
    """The fog after each number of steps, from none up to the cursor; None where there is none."""
    known = _FOGS.setdefault(history, [])
    del known[history.cursor + 1 :]
    while known and known[-1][0] is not history.state(len(known) - 1):
        known.pop()
    for number in range(len(known), history.cursor + 1):
        fight, before = history.state(number), known[-1][1] if known else None
        grid = fight.grid
        known.append((fight, Fog(fight, grid, before) if grid and grid.has_fog else None))
    return [fog for _, fog in known]


def _is_in_party(fighter: Combatant) -> bool:
    return fighter.is_player or fighter.team == sheet.PLAYER


def _is_same_map(before: Grid, now: Grid) -> bool:
    return (before.width, before.height, before.picture) == (now.width, now.height, now.picture)
