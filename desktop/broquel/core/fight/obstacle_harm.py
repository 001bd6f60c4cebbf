"""Attacks and areas against an obstacle that has hit points.

The game's own rules work out the roll and the damage, against a stand-in that is in no fight.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.board.sight import cover_between
from broquel.core.errors import Refused
from broquel.core.explained import Source, Term, total
from broquel.core.fight import attacks, budget, conditions, effects, obstacles
from broquel.core.fight.actions import Attack, AttackObstacle
from broquel.core.fight.effect_areas import Area, has_area
from broquel.core.fight.event_kinds import Kind
from broquel.core.fight.events import Event
from broquel.core.fight.obstacle_cells import obstacle_at, sections, standing_cells
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Fight, Obstacle
from broquel.core.fight.step_builder import present
from broquel.core.game import AbilityRule, AttackRule, Game, Outcome, Resolution
from broquel.core.messages import msg
from broquel.core.rolling import Roller


def _with_stand_in(
    game: Game, fight: Fight, obstacle: Obstacle, at: Point
) -> tuple[Fight, Combatant]:
    """The stand-in has the empty id, like the user of a hazard."""
    values = game.object_sheet(obstacle.name, obstacle.hp or 0, obstacle.defence or 0)
    stand_in = Combatant("", obstacle.name, dict(values), at=at, gives_cover=False)
    stand_in = replace(stand_in, health=game.health.entering(stand_in))
    return replace(fight, combatants={**fight.combatants, "": stand_in}), stand_in


def attack_rule(game: Game, fight: Fight, action: AttackObstacle) -> AttackRule:
    """Only total cover counts, or the rest of a wall would cover each of its own cells."""
    obstacle = obstacles.with_hp_at(fight, action.at)
    if not game.health.counts_points:
        reason = msg("In this game, {what} can be damaged only by hand.", what=obstacle.name)
        raise Refused(reason, forceable=False)
    with_it, stand_in = _with_stand_in(game, fight, obstacle, action.at)
    grid, body, cover = fight.grid, present(fight, action.who).body, Cover.NONE
    if grid and body and stand_in.body:
        is_hidden = cover_between(grid, body, stand_in.body, ()) == Cover.TOTAL
        cover = Cover.TOTAL if is_hidden else Cover.NONE
    attack = Attack(
        action.who, "", action.using, cover, advantage=action.advantage, level=action.level
    )
    return attacks.rule_for(game, with_it, attack, surroundings=fight)


def strike(resolution: Resolution, rule: AttackRule, dice: Roller) -> None:
    """An attack's roll and its damage. Whatever else a hit brings is for creatures."""
    attacker, at = rule.context.attacker, rule.context.target.at
    assert isinstance(at, tuple)
    has_defence = obstacles.with_hp_at(resolution.fight, at).defence is not None
    outcome = rule.test(dice) if has_defence else Outcome(1)
    if outcome.text:
        kind: Kind = "hit" if outcome.degree else "miss"
        resolution.emit(Event(kind, outcome.text, working=outcome.working))
    if harm := _harm(rule.given(outcome), outcome.degree, dice):
        obstacles.damage(resolution, at, harm)
    if outcome.degree:
        budget.use_modifiers(resolution, rule)
    conditions.end_at(resolution, attacker.id, moments.ATTACKS)


def catch_in_area(resolution: Resolution, aim: effects.Aim, dice: Roller) -> None:
    """Each section that an area reaches takes its damage, with no save."""
    obstacles.review(resolution)
    game, fight = resolution.game, resolution.fight
    for obstacle, at in list(reached_by(game, fight, aim)):
        with_it, stand_in = _with_stand_in(game, fight, obstacle, at)
        rule = effects.rule_for(game, with_it, aim, stand_in, CoverResult())
        if (harm := _harm(rule, 1, dice)) and obstacle_at(resolution.fight, at, with_hp=True):
            obstacles.damage(resolution, at, harm)


def reached_by(game: Game, fight: Fight, aim: effects.Aim) -> Iterator[tuple[Obstacle, Point]]:
    """A cell of each section with hit points that an area damages.

    One that stays, that chooses whom it affects, or that raises a wall itself, harms none.
    """
    grid, body, values = fight.grid, aim.caster.body, aim.effect.values
    is_harmful = game.health.counts_points and sheet.DAMAGE.of(values) and has_area(aim.effect)
    is_choosy = any(f.of(values) for f in (fields.ONLY, fields.STAYS, sheet.CREATES))
    if not (grid and body and aim.origin and is_harmful) or is_choosy:
        return
    area = Area(fight, grid, aim.caster, body, aim.effect, aim.origin)
    for obstacle in (o for o in fight.obstacles if o.hp):
        inside = standing_cells(grid, obstacle) & aim.cells
        for section in sections(obstacle):
            reached = (point for point, _ in section if point in inside and area.reaches(point))
            if at := next(reached, None):
                yield obstacle, at


def _harm(rule: AbilityRule, degree: int, dice: Roller) -> Term | None:
    harms = [stage(dice) for stage in rule.stages(degree)]
    if len(harms) > 1:
        return total(sheet.DAMAGE.label, *harms, source=Source.GAME)
    return harms[0] if harms else None
