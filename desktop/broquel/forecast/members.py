"""The combatants of a simulated fight, with what planning and playing often ask about each."""

from collections.abc import Hashable
from typing import Any

from broquel.core import ability_fields as fields
from broquel.core import modifiers, moments, sheet
from broquel.core.board.floor import Cells
from broquel.core.board.grid import Body, Point
from broquel.core.caching import cached
from broquel.core.fight import conditions, endings, movement, pools, staying_areas, triggers
from broquel.core.fight.effect_areas import is_around_user
from broquel.core.fight.state import Combatant, Condition, Fight, Place
from broquel.core.items import Profile
from broquel.forecast.repertoire import Repertoire
from broquel.forecast.replay.states import Counts, Row, combatant_of
from broquel.forecast.values import Valuer, is_shut_off

_HELPLESS = 0.6
"""One who cannot act can wait."""
_CONCENTRATING = 1.3
_OF_COVER = [
    target.key
    for target in (
        modifiers.HAS_COVER,
        modifiers.OWN_COVER,
        modifiers.TARGET_COVER,
        modifiers.IGNORES_COVER,
    )
]
_BY_PLACES = frozenset({moments.GIVER_LEAVES.key, moments.LOSES_COVER.key})


class Look:
    """What holds for every combatant of one kind and team, in one state but for its health."""

    def __init__(self, valuer: Valuer, fighter: Combatant) -> None:
        self._valuer, self._fighter = valuer, fighter
        self.team, self.out, self.gone = fighter.team, fighter.out, fighter.gone
        self.standing, self.can_act = fighter.standing, fighter.can_act
        self.in_play, self.can_rise, self.dead = fighter.in_play, fighter.can_rise, fighter.dead
        self.is_shut_off = is_shut_off(fighter)
        self.conditions = frozenset(condition.name for condition in fighter.conditions)
        self.varies = valuer.scorer.is_particular(fighter)
        self.varies_as_target = valuer.scorer.is_particular(fighter, as_target=True)
        self.watches = bool(triggers.waiting_for(valuer.game, fighter, moments.LEAVES_REACH))
        """It can answer an enemy who leaves its reach."""
        self.passes_by = bool(fighter.modifying(modifiers.UNAFFECTED.key, unmet=True))
        """Some effects do not affect it."""
        self.reach = fighter.reach
        self.place_in_teams = self.team, self.out, self.gone, self.in_play, self.reach, self.watches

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


def look_key(valuer: Valuer, f: Combatant) -> Hashable:
    names = frozenset(condition.name for condition in f.conditions)
    kept = tuple(c.name for c in f.conditions if c.sustains)
    answers = frozenset(f.triggers_on), conditions.ending_moments(valuer.game, f), kept
    return valuer.scorer.look(f), f.team, f.gone, f.dead, names, _is_concentrating(f), answers


def _is_concentrating(fighter: Combatant) -> bool:
    return any(c.sustains and c.sustains.concentration for c in fighter.conditions)


def _is_harmful(area: Profile) -> bool:
    return bool(sheet.DAMAGE.of(area.values) or area.values.get("save"))


def _hazard(own: Condition, area: Profile) -> tuple[tuple[Point, ...], int | None, bool]:
    """Its cells, or its radius round its user; and whether it is taken to spare allies."""
    radius = sheet.BURST.of(area.values) if is_around_user(area) else None
    is_choosy = fields.ONLY.of(area.values) or fields.AFFECTS.of(area.values) == fields.ENEMIES
    return own.sustains.cells if own.sustains else (), radius, bool(is_choosy)


class Status:
    """What follows from one combatant's `Base`, such as where the engine must attend to it."""

    def __init__(
        self, valuer: Valuer, fighter: Combatant, look: Look, footings: dict[Hashable, int]
    ) -> None:
        game, held, self.look, self.fighter = valuer.game, fighter.conditions, look, fighter
        self.timed_by = frozenset(c.timer.of for c in held if c.timer and not fighter.gone)
        """The ids of those whose turns its conditions count."""
        self.answers = {
            moment
            for moment in (moments.TURN_START, moments.TURN_END, moments.JOINS, moments.AFFECTED)
            if triggers.is_waiting(game, fighter, moment)
        }
        budgeting = (part.target.key for part in game.schema.budget)
        self.is_plain = not (held or fighter.triggers or fighter.modifying(*budgeting))
        """Nothing of its own gives it more to do in a turn."""
        self.recharges = fighter.standing and any(pool.recharge for pool in pools.pools(fighter))
        self.has_usual_turns = not (
            fighter.delayed or fighter.modifying(modifiers.ANOTHER_TURN.key)
        )
        ending = conditions.ending_moments(game, fighter)
        areas = staying_areas.staying(Fight(combatants={fighter.id: fighter}))
        self.hazards = tuple(_hazard(own, area) for _, own, area in areas if _is_harmful(area))
        stays = {moment for _, _, area in areas for moment in fields.STAYS.of(area.values)}
        self.minds_turns = bool(
            stays & {moments.TURN_START.key, moments.TURN_END.key}
            or fighter.modifying(modifiers.REACTS_EACH_TURN.key)
        )
        """Something of its own happens in others' turns."""
        self.is_restless = bool(areas or not _BY_PLACES.isdisjoint(ending))
        """Any step, by anyone, can change something of it."""
        is_safe = fighter.can_act and moments.GIVER_CANNOT_ACT.key not in ending
        is_safe = is_safe and not any(fields.ENDS_WITH.of(c.rules) for c in held)
        self.is_watched = bool(held) and (
            fighter.gone or (endings.is_watched(game, fighter) and not is_safe)
        )
        """A change to anyone's base can end one of its conditions."""
        footing = (
            fighter.id,
            *look.place_in_teams,
            look.can_act,
            look.dead,
            repr((fighter.cover, fighter.modifying(*_OF_COVER))),
            look.speed,
            self.hazards,
            fighter.elevation,
            fighter.gives_cover,
            valuer.scorer.kind(fighter),
        )
        self.footing = footings.setdefault(footing, len(footings))
        """Equal where all that plans about places read of it is, besides its place."""
        self.repertoires: dict[Counts, Repertoire] = {}
        """By what it has spent."""
        self.known: dict[Hashable, Any] = {}


class Member:
    """One combatant. Its fields are kept up to date by the lineup."""

    __slots__ = (
        "_made",
        "at",
        "body",
        "cells",
        "id",
        "known",
        "look",
        "number",
        "repertoire",
        "reserve",
        "row",
        "status",
        "used",
    )

    row: Row
    number: int
    """That of its row."""
    status: Status
    look: Look
    reserve: int
    """The harm that would put it out."""
    used: Counts
    at: Place | None
    body: Body | None
    cells: Cells
    known: dict[Hashable, Any]
    """For the planner: what it has worked out against this one, with this look and reserve."""
    repertoire: Repertoire | None

    def __init__(self, id: str) -> None:
        self.id = id
        self._made: tuple[Row, Combatant] | None = None

    @property
    def fighter(self) -> Combatant:
        if self._made is None or self._made[0] is not self.row:
            self._made = self.row, combatant_of(self.row)
        return self._made[1]
