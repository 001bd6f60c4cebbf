"""What a board shows about the next attack or effect. Every number is asked of the core."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

from msgspec import Struct

from broquel.app.table.attack_selection import Advantage, open_answer
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.board.reach import front_cells
from broquel.core.board.sight import Line, deciding_lines
from broquel.core.fight import effects
from broquel.core.fight.actions import Attack, Cast
from broquel.core.fight.attack_odds import AttackOdds, SaveOdds, save_odds
from broquel.core.fight.effect_areas import Area, has_area, is_aimed_at_cell, is_aimed_at_place
from broquel.core.fight.pair_cover import CoverResult, blockers
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg, tr
from broquel.core.odds import percent

_MOST_CELLS_TRACED = 1500
"""A larger area is shown whole, since measuring to each cell would slow the pointer."""


class Plan(Struct, frozen=True):
    """Who means to use which weapon or effect, and where its area is aimed."""

    who: str | None = None
    using: str | None = None
    origin: Point | None = None
    advantage: Advantage = 0
    answer: str = ""
    """The defender's, for those to whom it is open."""
    towards: Point | None = None
    """The far end of a wall that starts at `origin`."""
    level: int | None = None


class TargetOdds(Struct, frozen=True):
    """One target's odds."""

    cover: Cover
    words: Message | Callable[[], Message]
    """A function puts off the work, since the board reads out only one target's."""
    chance: Fraction | None = None
    """To hit, or to save against an effect. None where it cannot be targeted or affected."""
    defence: str = ""
    needs_turn: bool = False
    is_save: bool = False

    @property
    def text(self) -> Message:
        return self.words if isinstance(self.words, Message) else self.words()


class BoardOdds:
    """A plan's marks, each worked out when first asked for. A stale plan has none."""

    def __init__(self, game: Game, fight: Fight, plan: Plan) -> None:
        self._game, self.fight, self.plan = game, fight, plan
        planner = fight.combatants.get(plan.who or "")
        self.actor = planner if planner and not planner.gone else fight.actor
        profile = planner.profile(plan.using or "") if planner and not planner.gone else None
        is_usable = profile and profile.kind in (sheet.WEAPONS, sheet.EFFECTS)
        self.profile = profile if is_usable else None
        self._marks: dict[str, TargetOdds | None] = {}
        self._reaching: dict[str, list[tuple[str, Fraction]]] = {}

    @property
    def has_area(self) -> bool:
        """Whether the plan is for an effect that is aimed at a cell."""
        if not (self.profile and self.actor and self.actor.body and self.fight.grid):
            return False
        return self.profile.kind == sheet.EFFECTS and is_aimed_at_cell(self.profile)

    @property
    def front(self) -> frozenset[Point]:
        if self._game.has_facing and self.actor and self.actor.body and self.actor.standing:
            return front_cells(self.actor.body, self.actor.facing)
        return frozenset()

    @property
    def has_two_ends(self) -> bool:
        """Whether the plan is for a wall, which takes a click at each end."""
        return bool(self.has_area and self.profile and sheet.WALL.of(self.profile.values))

    @cached_property
    def area(self) -> frozenset[Point]:
        """The cells that it would affect: none that has total cover from it."""
        if self._aimed is None:
            return frozenset()
        aim, grid = self._aimed[0], self.fight.grid
        is_whole = sheet.CREATES.of(aim.effect.values) or len(aim.cells) > _MOST_CELLS_TRACED
        if is_whole or not (grid and aim.caster.body and aim.origin):
            return aim.cells
        area = Area(
            self.fight, grid, aim.caster, aim.caster.body, aim.effect, aim.origin, self.plan.towards
        )
        return area.reached() | self._cells_of_those_caught(aim)

    def _cells_of_those_caught(self, aim: effects.Aim) -> frozenset[Point]:
        """Specific text or the GM may let it reach someone behind a wall."""
        bodies = (target.body for target, cover in aim.caught if cover.degree != Cover.TOTAL)
        return aim.cells.intersection(cell for body in bodies if body for cell in body.cells)

    @property
    def objection(self) -> Message | None:
        """Why the area cannot be aimed there."""
        return next(iter(self._aimed[0].objections), None) if self._aimed else None

    @property
    def catch(self) -> Words:
        if not (self._aimed and self.profile):
            return ""
        if is_aimed_at_place(self.profile) and not has_area(self.profile):
            return self.profile.title
        reached = [e for e in self._aimed[1] if e.cover_result.degree < Cover.TOTAL]
        caught = [
            tr("{who} (saves {chance})", who=e.target.who, chance=percent(e.escapes))
            if e.escapes
            else e.target.name
            for e in reached
        ]
        if not caught:
            return msg("{spell} catches nobody.", spell=self.profile.name)
        return msg("It catches {n}: {names}.", n=len(caught), names=", ".join(caught))

    @cached_property
    def targets(self) -> list[str]:
        """Those whose marks are shown unasked: whoever an area catches, or else the enemies."""
        if self.has_area:
            return [target_odds.target.id for target_odds in self._aimed[1]] if self._aimed else []
        if not (self.actor and self.profile):
            return []
        return [enemy.id for enemy in self.fight.enemies(self.actor) if enemy.at is not None]

    def mark(self, id: str) -> TargetOdds | None:
        if id not in self._marks:
            self._marks[id] = self._mark(id)
        return self._marks[id]

    def lines(self, id: str) -> tuple[Line, ...]:
        """The lines that decided a target's cover."""
        grid, source = self.fight.grid, self.actor.body if self.actor else None
        target = self.fight.combatants[id].body if self._is_other(id) else None
        if not (grid and source and target) or self.has_area:
            return ()
        return deciding_lines(grid, source, target, blockers(self.fight))

    def reaching(self, id: str) -> list[tuple[str, Fraction]]:
        """Each of the actor's weapons that may attack a target now, with its chance to hit."""
        if id not in self._reaching and self.actor and self._is_other(id):
            odds = [
                (w.name, self._attack_odds(self.actor, w, id))
                for w in self.actor.held(sheet.WEAPONS)
            ]
            self._reaching[id] = [(name, each.hit) for name, each in odds if each.allowed]
        return self._reaching.get(id, [])

    def _attack_odds(self, actor: Combatant, weapon: Profile, id: str) -> AttackOdds:
        answer = open_answer(self._game, self.fight.combatants[id], weapon, self.plan.answer)
        attack = Attack(actor.id, id, weapon.id, answer=answer, advantage=self.plan.advantage)
        return AttackOdds(self._game, self.fight, attack)

    def _is_other(self, id: str) -> bool:
        other = self.fight.combatants.get(id)
        return bool(other and not other.gone and self.actor and id != self.actor.id)

    @cached_property
    def _aimed(self) -> tuple[effects.Aim, list[SaveOdds]] | None:
        grid, origin = self.fight.grid, self.plan.origin
        if not (self.has_area and self.actor and self.profile and grid and origin):
            return None
        if not grid.contains(origin):
            return None
        cast = Cast(
            self.actor.id,
            self.profile.id,
            (),
            origin,
            level=self.plan.level,
            towards=self.plan.towards,
        )
        return save_odds(self._game, self.fight, cast)

    def _mark(self, id: str) -> TargetOdds | None:
        if self.has_area:
            caught = self._aimed[1] if self._aimed else []
            return next((_against_effect(e) for e in caught if e.target.id == id), None)
        if not (self.actor and self.profile and self._is_other(id)):
            return None
        if self.profile.kind == sheet.WEAPONS:
            return _against_attack(self._game, self._attack_odds(self.actor, self.profile, id))
        aim, (target_odds,) = save_odds(
            self._game, self.fight, Cast(self.actor.id, self.profile.id, (id,))
        )
        if aim.objections:
            return TargetOdds(target_odds.cover_result.degree, aim.objections[0])
        return _against_effect(target_odds)


def _against_attack(game: Game, attack_odds: AttackOdds) -> TargetOdds:
    cover = attack_odds.context.cover_result.degree
    if not attack_odds.is_open:
        return TargetOdds(cover, attack_odds.objections[-1])
    defence = attack_odds.attack_rule.defence
    shown = f"{defence.label} {number(defence.value, game.rolls_defence)}"
    words = partial(_attack_in_words, game, attack_odds)
    return TargetOdds(cover, words, attack_odds.hit, shown, needs_turn=not attack_odds.allowed)


def _attack_in_words(game: Game, attack_odds: AttackOdds) -> Message:
    target, defence = attack_odds.context.target, attack_odds.attack_rule.defence
    text = msg(
        "{target}: {defence} {n}, {needs}, {chance} to hit.",
        target=_with_cover(target, attack_odds.context.cover_result)
        if game.has_cover
        else target.who,
        defence=defence.label,
        n=number(defence.value, game.rolls_defence),
        needs=attack_odds.needs,
        chance=percent(attack_odds.hit),
    )
    if not attack_odds.allowed:
        text = msg("{odds} It takes a turn to face it, which is free.", odds=text)
    return text


def _against_effect(target_odds: SaveOdds) -> TargetOdds:
    target, cover = target_odds.target, target_odds.cover
    if cover == Cover.TOTAL:
        return TargetOdds(cover, msg("{who} is safe in total cover.", who=target.who))
    is_irrelevant = cover != target_odds.cover_result.degree
    who = target.who if is_irrelevant else _with_cover(target, target_odds.cover_result)
    chance = percent(target_odds.escapes)
    text = msg("{target}: {chance} to save.", target=who, chance=chance)
    return TargetOdds(cover, text, target_odds.escapes, is_save=True)


def _with_cover(target: Combatant, cover_result: CoverResult) -> Message:
    """Where the cover is not what the lines show, it says why."""
    cover = cover_result.degree.label
    why = cover_result.passed_over[-1][1] if cover_result.passed_over else None
    if not cover_result.degree:
        if why:
            return msg("{who}, with no cover ({why})", who=target.who, why=why)
        return msg("{who}, with no cover", who=target.who)
    if why:
        return msg("{who}, with {cover} ({why})", who=target.who, cover=cover, why=why)
    return msg("{who}, with {cover}", who=target.who, cover=cover)
