"""The targets of an effect, such as a spell or a breath: named ones, or all in an area."""

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import PLUS
from broquel.core.board import areas, reach
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.sight import cover_between, cover_from_point
from broquel.core.errors import BadInput, Refused
from broquel.core.explained import Term
from broquel.core.fight import attacks
from broquel.core.fight.actions import Cast
from broquel.core.fight.pair_cover import CoverResult, blockers, cover_result
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Fight, separation
from broquel.core.fight.step_builder import Occasion, present
from broquel.core.game import AbilityContext, EffectRule, Game
from broquel.core.items import Profile
from broquel.core.messages import Message, msg


class Aim(Struct, frozen=True):
    """Where an ability falls, and on whom."""

    caster: Combatant
    effect: Profile
    cells: frozenset[Point]
    caught: tuple[tuple[Combatant, CoverResult], ...]
    """Those in total cover are among them, and are not affected."""
    objections: tuple[Message, ...]


def has_area(effect: Profile) -> bool:
    return any(f.of(effect.values) is not None for f in (sheet.BURST, sheet.CONE, sheet.LINE))


def aim(fight: Fight, action: Cast) -> Aim:
    caster = present(fight, action.who)
    effect = attacks.profile_of(caster, action.using, sheet.EFFECTS, sheet.ON_HIT, sheet.TRIGGERS)
    if action.origin is None:
        return _aim_at_targets(fight, caster, effect, action)
    if not (fight.grid and caster.body):
        reason = msg("{who} is not on a grid: choose the targets instead.", who=caster.who)
        raise Refused(reason, forceable=False)
    if not fight.grid.contains(action.origin):
        x, y = action.origin
        raise BadInput(msg("[{x}, {y}] is off the board", x=x, y=y))
    return _Area(fight, fight.grid, caster, caster.body, effect, action.origin).aim(action)


def _aim_at_targets(fight: Fight, caster: Combatant, effect: Profile, action: Cast) -> Aim:
    if not action.targets:
        raise Refused(msg("{spell} has no target.", spell=effect.name), forceable=False)
    targets = [present(fight, id) for id in dict.fromkeys(action.targets)]
    if effect.kind != sheet.EFFECTS:  # What set it off has already got past range and cover.
        return Aim(caster, effect, frozenset(), tuple((t, CoverResult()) for t in targets), ())
    objections = list(attacks.why_cannot_act(caster, effect))
    limit = furthest(effect)
    caught = []
    for target in targets:
        # An area with no origin is measured from the caster too, so that no wall is ignored.
        cover = cover_result(fight, caster, target, effect, action.cover.get(target.id))
        distance, _ = separation(fight, caster, target)
        if has_area(effect):
            cover = _spread(cover) if sheet.SPREADS.of(effect.values) else cover
        elif target.id == caster.id:
            cover = CoverResult()
        elif cover.degree == Cover.TOTAL:
            objections.append(attacks.in_total_cover(target))
            cover = cover.changed(Cover.NONE, msg("the GM forced it"))
        if distance is not None and limit is not None and distance > limit:
            objections.append(attacks.out_of_range(effect, target, distance, limit))
        caught.append((target, cover))
    return Aim(caster, effect, frozenset(), tuple(caught), tuple(objections))


def furthest(effect: Profile) -> int | None:
    """How far from its caster it can catch someone."""
    values = effect.values
    if length := sheet.CONE.of(values) or sheet.LINE.of(values):
        return length
    limit = sheet.RANGE.of(values)
    return None if limit is None else limit + (sheet.BURST.of(values) or 0)


def _spread(cover: CoverResult) -> CoverResult:
    if cover.degree != Cover.TOTAL:
        return cover
    return cover.changed(Cover.THREE_QUARTERS, msg("the effect spreads round it"))


class _Area:
    """A burst around `origin`, or a cone or line from the caster towards it."""

    def __init__(
        self,
        fight: Fight,
        grid: Grid,
        caster: Combatant,
        body: Body,
        effect: Profile,
        origin: Point,
    ) -> None:
        self.fight, self.grid, self.caster, self.body = fight, grid, caster, body
        self.effect, self.origin = effect, origin
        self.blockers = blockers(fight)
        cone, line = sheet.CONE.of(effect.values), sheet.LINE.of(effect.values)
        self.from_caster = bool(cone or line)
        if cone:
            self.cells = areas.cone(grid, body, origin, cone)
        elif line:
            self.cells = areas.line(grid, body, origin, line)
        else:
            self.cells = areas.burst(grid, origin, sheet.BURST.of(effect.values) or 0)

    def aim(self, action: Cast) -> Aim:
        spreads = sheet.SPREADS.of(self.effect.values)
        starts = self.body.cells if self.from_caster else [self.origin]
        reached = areas.spread(self.grid, self.cells, starts) if spreads else frozenset()
        caught = []
        for target in self.fight.present:
            if target.body and not self.cells.isdisjoint(target.body.cells):
                by_hand = action.cover.get(target.id)
                measured = self._measure(target.body)
                cover = cover_result(
                    self.fight, self.caster, target, self.effect, by_hand, measured
                )
                is_reached = not reached.isdisjoint(target.body.cells)
                caught.append((target, _spread(cover) if is_reached else cover))
        objections = (*attacks.why_cannot_act(self.caster, self.effect), *self._objections())
        return Aim(self.caster, self.effect, self.cells, tuple(caught), objections)

    def _measure(self, target: Body) -> Cover:
        if self.from_caster:
            return cover_between(self.grid, self.body, target, self.blockers)
        return cover_from_point(self.grid, self.origin, target, self.blockers)

    def _objections(self) -> list[Message]:
        if self.from_caster or self.origin in self.body.cells:
            return []
        spot, (x, y) = Body("", self.origin), self.origin
        distance, limit = reach.distance(self.body, spot), sheet.RANGE.of(self.effect.values)
        found = []
        if limit is not None and distance > limit:
            found.append(
                msg(
                    "[{x}, {y}] is {distance} away, and {spell} reaches {limit}.",
                    x=x,
                    y=y,
                    distance=distance,
                    spell=self.effect.name,
                    limit=limit,
                )
            )
        stand_in = Combatant("", "", {}, at=self.origin)
        if cover_result(self.fight, self.caster, stand_in, self.effect).degree == Cover.TOTAL:
            found.append(
                msg("[{x}, {y}] has total cover from {who}.", x=x, y=y, who=self.caster.who)
            )
        return found


def rule_for(
    game: Game,
    fight: Fight,
    aimed: Aim,
    target: Combatant,
    cover: CoverResult,
    occasion: Occasion | None = None,
) -> EffectRule:
    """The effect on one target. `occasion` is the moment that it answers, if it is a trigger."""
    caster, effect = aimed.caster, aimed.effect
    distance, _ = separation(fight, caster, target)
    situation = Situation(game, fight, caster, caster, target, effect, distance)
    plus: tuple[Term, ...] = ()
    if formula := PLUS.of(effect.values):
        is_trigger = effect.kind == sheet.TRIGGERS
        seen = Situation.at(game, fight, occasion) if occasion and is_trigger else situation
        plus = (seen.term(formula),)
    if target.whens:
        target = situated(replace(situation, holder=target))
    return game.effect_rule(
        AbilityContext(
            fight=fight,
            attacker=caster,
            target=target,
            ability=effect,
            cover_result=cover,
            distance=distance,
            plus=plus,
            condition=caster.condition_with(effect) if effect.kind == sheet.TRIGGERS else None,
        )
    )
