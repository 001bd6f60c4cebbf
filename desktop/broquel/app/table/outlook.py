"""What a board shows about the next attack or effect. Every number is asked of the core."""

from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from broquel.app.table.aiming import Edge, open_answer
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Point
from broquel.core.board.reach import front_cells
from broquel.core.board.sight import Line, deciding_lines
from broquel.core.fight import effects
from broquel.core.fight.actions import Attack, Cast
from broquel.core.fight.prospects import Exposure, Prospect, exposures
from broquel.core.fight.shelter import Shelter, blockers
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg, tr
from broquel.core.odds import percent


class Plan(Struct, frozen=True):
    """Who means to use which weapon or effect, and where its area is aimed."""

    who: str | None = None
    using: str | None = None
    origin: Point | None = None
    edge: Edge = 0
    answer: str = ""
    """The defender's, for those to whom it is open."""


class Mark(Struct, frozen=True):
    """One target's odds."""

    cover: Cover
    text: Message
    chance: Fraction | None = None
    """To hit, or to save against an effect. None where it cannot be targeted or affected."""
    defence: str = ""
    needs_turn: bool = False
    is_save: bool = False


class Outlook:
    """A plan's marks, each worked out when first asked for. A stale plan has none."""

    def __init__(self, game: Game, fight: Fight, plan: Plan) -> None:
        self._game, self.fight, self.plan = game, fight, plan
        planner = fight.combatants.get(plan.who or "")
        self.actor = planner if planner and not planner.gone else fight.actor
        profile = planner.profile(plan.using or "") if planner and not planner.gone else None
        is_usable = profile and profile.kind in (sheet.WEAPONS, sheet.EFFECTS)
        self.profile = profile if is_usable else None
        self._marks: dict[str, Mark | None] = {}
        self._reaching: dict[str, list[tuple[str, Fraction]]] = {}

    @property
    def has_area(self) -> bool:
        """Whether the plan is for an effect that is aimed at a cell."""
        if not (self.profile and self.actor and self.actor.body and self.fight.grid):
            return False
        return self.profile.kind == sheet.EFFECTS and effects.has_area(self.profile)

    @property
    def front(self) -> frozenset[Point]:
        if self._game.has_facing and self.actor and self.actor.body and self.actor.standing:
            return front_cells(self.actor.body, self.actor.facing)
        return frozenset()

    @property
    def area(self) -> frozenset[Point]:
        return self._aimed[0].cells if self._aimed else frozenset()

    @property
    def objection(self) -> Message | None:
        """Why the area cannot be aimed there."""
        return next(iter(self._aimed[0].objections), None) if self._aimed else None

    @property
    def catch(self) -> Words:
        if not (self._aimed and self.profile):
            return ""
        reached = [e for e in self._aimed[1] if e.shelter.degree < Cover.TOTAL]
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
            return [exposure.target.id for exposure in self._aimed[1]] if self._aimed else []
        if not (self.actor and self.profile):
            return []
        return [enemy.id for enemy in self.fight.enemies(self.actor) if enemy.at is not None]

    def mark(self, id: str) -> Mark | None:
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
                (w.name, self._prospect(self.actor, w, id)) for w in self.actor.held(sheet.WEAPONS)
            ]
            self._reaching[id] = [(name, each.hit) for name, each in odds if each.allowed]
        return self._reaching.get(id, [])

    def _prospect(self, actor: Combatant, weapon: Profile, id: str) -> Prospect:
        answer = open_answer(self._game, self.fight.combatants[id], weapon, self.plan.answer)
        attack = Attack(actor.id, id, weapon.id, answer=answer, edge=self.plan.edge)
        return Prospect(self._game, self.fight, attack)

    def _is_other(self, id: str) -> bool:
        other = self.fight.combatants.get(id)
        return bool(other and not other.gone and self.actor and id != self.actor.id)

    @cached_property
    def _aimed(self) -> tuple[effects.Aim, list[Exposure]] | None:
        grid, origin = self.fight.grid, self.plan.origin
        if not (self.has_area and self.actor and self.profile and grid and origin):
            return None
        if not grid.contains(origin):
            return None
        return exposures(self._game, self.fight, Cast(self.actor.id, self.profile.id, (), origin))

    def _mark(self, id: str) -> Mark | None:
        if self.has_area:
            caught = self._aimed[1] if self._aimed else []
            return next((_exposed(e) for e in caught if e.target.id == id), None)
        if not (self.actor and self.profile and self._is_other(id)):
            return None
        if self.profile.kind == sheet.WEAPONS:
            return _attacked(self._game, self._prospect(self.actor, self.profile, id))
        aim, (exposure,) = exposures(
            self._game, self.fight, Cast(self.actor.id, self.profile.id, (id,))
        )
        if aim.objections:
            return Mark(exposure.shelter.degree, aim.objections[0])
        return _exposed(exposure)


def _attacked(game: Game, prospect: Prospect) -> Mark:
    target, cover = prospect.engagement.target, prospect.engagement.shelter.degree
    if not prospect.is_open:
        return Mark(cover, prospect.objections[-1])
    defence = prospect.blow.defence
    value = number(defence.value, game.rolls_defence)
    text = msg(
        "{target}: {defence} {n}, {needs}, {chance} to hit.",
        target=_sheltered(target, prospect.engagement.shelter)
        if game.space == "grid"
        else target.who,
        defence=defence.label,
        n=value,
        needs=prospect.needs,
        chance=percent(prospect.hit),
    )
    if not prospect.allowed:
        text = msg("{odds} It takes a turn to face it, which is free.", odds=text)
    shown = f"{defence.label} {value}"
    return Mark(cover, text, prospect.hit, shown, needs_turn=not prospect.allowed)


def _exposed(exposure: Exposure) -> Mark:
    target, cover = exposure.target, exposure.shelter.degree
    if cover == Cover.TOTAL:
        return Mark(cover, msg("{who} is safe in total cover.", who=target.who))
    who, chance = _sheltered(target, exposure.shelter), percent(exposure.escapes)
    text = msg("{target}: {chance} to save.", target=who, chance=chance)
    return Mark(cover, text, exposure.escapes, is_save=True)


def _sheltered(target: Combatant, shelter: Shelter) -> Message:
    """Where the cover is not what the lines show, it says why."""
    cover = shelter.degree.label
    if shelter.passed_over:
        why = shelter.passed_over[-1][1]
        return msg("{who}, with {cover} ({why})", who=target.who, cover=cover, why=why)
    return msg("{who}, with {cover}", who=target.who, cover=cover)
