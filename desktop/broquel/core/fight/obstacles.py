"""What abilities do to the grid: cover raised or destroyed, difficult ground, and clouds.

One that lasts for a time, or has hit points, is kept as an `Obstacle` with the cells under it.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.areas import DIAGONALS, SIDES
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Grid, Point, cell_name
from broquel.core.board.walls import Wall, outside
from broquel.core.errors import Refused
from broquel.core.explained import Term
from broquel.core.fields import MAX_NUMBER, whole
from broquel.core.fight import conditions
from broquel.core.fight.actions import DamageObstacle, EndObstacle
from broquel.core.fight.events import Amend, Event, Painted, WallsChanged
from broquel.core.fight.obstacle_cells import changed_by, obstacle_at, sections
from broquel.core.fight.state import Fight, Obstacle, Timer
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, counted, msg


def changes_grid(ability: Profile) -> bool:
    return any(field.of(ability.values) for field in sheet.GRID_CHANGES)


def place(
    resolution: Resolution, user: str, ability: Profile, area: frozenset[Point], part_of: str
) -> None:
    """`part_of` is the user's condition that it ends with, if there is one.

    Cover rises only where nobody stands. An ability that is kept up and used again moves its own.
    """
    if part_of:
        _end_all(resolution, lambda old: (old.by, old.part_of) == (user, part_of))
    grid, values = resolution.fight.grid, ability.values
    if grid is None:
        return
    creates, rounds = sheet.CREATES.of(values), sheet.LASTS.of(values)
    cover = Cover.named(creates) if creates else None
    if cover:
        area -= {cell for c in resolution.fight.present if c.body for cell in c.body.cells}
    hp = sheet.OBSTACLE_HP.of(values) if cover else None
    section = sheet.OBSTACLE_SECTION.of(values) if hp else None
    obstacle = Obstacle(
        ability.name,
        tuple((point, grid.cell(point)) for point in (_end_to_end if section else sorted)(area)),
        cover,
        Timer("start", user, rounds) if rounds and not part_of else None,
        by=user,
        part_of=part_of,
        hp=hp,
        difficult=sheet.DIFFICULT.of(values),
        obscures=sheet.OBSCURES.of(values),
        broken=_broken(grid, area) if cover == Cover.NONE else ((), ()),
        section=section,
        defence=sheet.OBSTACLE_DEFENCE.of(values) if hp else None,
        transparent=bool(cover) and sheet.TRANSPARENT.of(values),
    )
    cells = tuple(
        (p, new) for p, old in obstacle.before if (new := changed_by(obstacle, old)) != old
    )
    if cells or (cover is not None and not obstacle.broken[0]):
        resolution.emit(Event("board", _what_it_does(obstacle, len(cells)), Painted(cells)))
    if obstacle.broken[0]:
        text = msg("{what} breaks through the walls.", what=obstacle.name)
        resolution.emit(Event("board", text, WallsChanged(*obstacle.broken)))
    if area and (obstacle.timer or part_of or hp or obstacle.obscures or obstacle.transparent):
        _keep(resolution, (*resolution.fight.obstacles, obstacle))


def _what_it_does(obstacle: Obstacle, count: int) -> Message:
    name, cover = obstacle.name, obstacle.cover
    if not count:
        return msg("{what} changes no cell.", what=name)
    if cover is None:
        return counted(
            "{what} makes {n} cell difficult.",
            "{what} makes {n} cells difficult.",
            count,
            what=name,
        )
    if cover == Cover.NONE:
        return counted("{what} clears {n} cell.", "{what} clears {n} cells.", count, what=name)
    return counted(
        "{what} raises {cover} in {n} cell.",
        "{what} raises {cover} in {n} cells.",
        count,
        what=name,
        cover=cover.label,
    )


def _broken(grid: Grid, area: frozenset[Point]) -> tuple[tuple[Wall, ...], tuple[Wall, ...]]:
    left = {wall: outside(wall, area) for wall in grid.wall_index.touching(area)}
    hit = tuple(wall for wall, parts in left.items() if parts != [wall])
    return hit, tuple(part for wall in hit for part in left[wall])


def _end_to_end(area: frozenset[Point]) -> Iterator[Point]:
    """The cells from one end of a wall to the other, or round a ring."""
    left = set(area)

    def beside(point: Point) -> list[Point]:
        near = ((point[0] + across, point[1] + down) for across, down in (*SIDES, *DIAGONALS))
        return [cell for cell in near if cell in left]

    for start in sorted(area, key=lambda point: (len(beside(point)), point)):
        point = start if start in left else None
        while point:
            left.remove(point)
            yield point
            point = next(iter(beside(point)), None)


def with_hp_at(fight: Fight, point: Point) -> Obstacle:
    if found := obstacle_at(fight, point, with_hp=True):
        return found
    raise Refused(msg("Nothing at {cell} has hit points.", cell=cell_name(point)), forceable=False)


def damage_by_hand(resolution: Resolution, action: DamageObstacle) -> None:
    damage(resolution, action.at, Term("", whole(action.amount, 0, MAX_NUMBER)))


def damage(resolution: Resolution, at: Point, harm: Term) -> None:
    """Harm the obstacle at a cell, or the section of it that is there."""
    hit, amount = with_hp_at(resolution.fight, at), max(0, harm.value)
    text = msg("{what} takes {n} damage.", what=hit.name, n=amount)
    resolution.emit(Event("board", text, working=(harm,) if harm.parts else ()))
    if not amount:
        return
    hit = _split_off(resolution, hit, at)
    left = (hit.hp or 0) - amount
    if left > 0:
        all_of_them = resolution.fight.obstacles
        _keep(resolution, (replace(o, hp=left) if o is hit else o for o in all_of_them))
    elif hit.section and len(_parts_of(resolution.fight, hit)) > 1:
        _end(resolution, hit, msg("A section of {what} is destroyed.", what=hit.name))
    else:
        _end(resolution, hit, msg("{what} is destroyed.", what=hit.name))


def _split_off(resolution: Resolution, obstacle: Obstacle, at: Point) -> Obstacle:
    """A section that is damaged becomes an obstacle of its own, which is returned."""
    parts = sections(obstacle)
    if len(parts) == 1:
        return obstacle
    own = next(part for part in parts if at in dict(part))
    section = replace(obstacle, before=own)
    rest = replace(obstacle, before=tuple(cell for p in parts if p is not own for cell in p))
    pieces = ((rest, section) if o is obstacle else (o,) for o in resolution.fight.obstacles)
    _keep(resolution, chain.from_iterable(pieces))
    return section


def _parts_of(fight: Fight, obstacle: Obstacle) -> list[Obstacle]:
    """It, and the other sections that were raised with it."""
    if not obstacle.section:
        return [obstacle]
    origin = attrgetter("name", "by", "part_of", "timer", "section")
    return [other for other in fight.obstacles if origin(other) == origin(obstacle)]


def end_by_hand(resolution: Resolution, action: EndObstacle) -> None:
    if ended := obstacle_at(resolution.fight, action.at):
        cells = {part.before[0][0] for part in _parts_of(resolution.fight, ended)}
        _end_all(resolution, lambda o: o.name == ended.name and o.before[0][0] in cells)


def tick(resolution: Resolution, place: str, moment: conditions.TurnEdge) -> None:
    if not resolution.fight.obstacles:
        return
    _end_all(resolution, lambda o: bool(o.timer and not conditions.ticked(o.timer, place, moment)))
    _keep(
        resolution,
        (
            replace(o, timer=conditions.ticked(o.timer, place, moment)) if o.timer else o
            for o in resolution.fight.obstacles
        ),
    )


def review(resolution: Resolution) -> None:
    """End those whose user no longer keeps them up."""

    def is_dropped(obstacle: Obstacle) -> bool:
        if not obstacle.part_of:
            return False
        user, own = resolution.fight.combatants[obstacle.by], (obstacle.part_of, obstacle.name)
        return user.gone or all((c.id, c.name) != own for c in user.conditions)

    _end_all(resolution, is_dropped)


def _keep(resolution: Resolution, obstacles: Iterable[Obstacle]) -> None:
    if (kept := tuple(obstacles)) != resolution.fight.obstacles:
        resolution.emit(Event("board", change=Amend(obstacles=kept)))


def _end_all(resolution: Resolution, ends: Callable[[Obstacle], bool]) -> None:
    while ended := next(filter(ends, resolution.fight.obstacles), None):
        is_last = len(_parts_of(resolution.fight, ended)) == 1
        _end(resolution, ended, msg("{what} wears off.", what=ended.name) if is_last else None)


def _end(resolution: Resolution, ended: Obstacle, text: Message | None) -> None:
    """Put back what was under it. Later ones stay, and so does what the GM has changed since."""
    grid, obstacles = resolution.fight.grid, resolution.fight.obstacles
    position = next(n for n, obstacle in enumerate(obstacles) if obstacle is ended)
    later = [(obstacle, dict(obstacle.before)) for obstacle in obstacles[position + 1 :]]
    cells = []
    for point, under in ended.before:
        expected, restored = changed_by(ended, under), under
        for obstacle, before in later:
            if point in before:
                before[point] = restored
                expected, restored = changed_by(obstacle, expected), changed_by(obstacle, restored)
        if grid and grid.contains(point) and expected != restored:
            now = grid.cell(point)
            if now == replace(expected, fog=now.fog):
                cells.append((point, replace(restored, fog=now.fog)))
    resolution.emit(Event("board", text, Painted(tuple(cells))))
    whole_walls, pieces = ended.broken
    if grid and whole_walls and set(pieces) <= set(grid.walls):
        resolution.emit(Event("board", change=WallsChanged(pieces, whole_walls)))
    kept = (replace(obstacle, before=tuple(before.items())) for obstacle, before in later)
    _keep(resolution, (*obstacles[:position], *kept))
