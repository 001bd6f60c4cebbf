"""What a combatant can do against the raised walls that have hit points."""

from math import dist

from broquel.app.table.attack_selection import Advantage, attack_options
from broquel.core import sheet
from broquel.core.board.grid import Point
from broquel.core.fight.actions import AttackObstacle
from broquel.core.fight.obstacle_cells import standing_cells
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game


def attacks_on(
    game: Game, attacker: Combatant, at: Point, advantage: Advantage = 0
) -> list[tuple[str, list[AttackObstacle]]]:
    """The name of each of its weapons and multiattacks, with the attacks that it makes."""
    options = attack_options(game, attacker) if game.health.counts_points else []
    offers = []
    for option in options:
        weapons = [profile for profile in option.profiles if profile.kind == sheet.WEAPONS]
        if weapons:
            attacks = [AttackObstacle(attacker.id, at, each.id, advantage) for each in weapons]
            offers.append((option.name, attacks))
    return offers


def nearest_cells(fight: Fight, fighter: Combatant) -> list[Point]:
    """For each name of a wall with hit points, its cell that is nearest to the combatant."""
    grid, body = fight.grid, fighter.body
    if grid is None or body is None:
        return []
    by_name: dict[str, set[Point]] = {}
    for obstacle in fight.obstacles:
        if obstacle.hp:
            by_name.setdefault(obstacle.name, set()).update(standing_cells(grid, obstacle))
    return [
        min(sorted(cells), key=lambda cell: dist(cell, body.nearest(cell)))
        for cells in by_name.values()
        if cells
    ]
