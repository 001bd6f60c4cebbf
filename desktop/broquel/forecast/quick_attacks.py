"""An attack that has been made before, played without setting it up again.

Its rule, its harm and all that follows a hit are the engine's own. Where anything could come
between the attack and its harm, the engine plays it all.
"""

from collections.abc import Hashable

from broquel.core import ability_fields as fields
from broquel.core import modifiers, moments, sheet
from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body
from broquel.core.fight import abilities, attacks, budget, conditions, pools, sustained, triggers
from broquel.core.fight.actions import Attack
from broquel.core.fight.events import Event
from broquel.core.fight.situation import Situation, has_enemy_beside, situated
from broquel.core.fight.state import Combatant, separation
from broquel.core.game import Game, Resolution
from broquel.core.items import Profile
from broquel.forecast.known_rules import Known, KnownRule, KnownRules, is_melee
from broquel.forecast.lineup import Lineup, Member
from broquel.forecast.views import between, views_on

_MOST_KNOWN = 20_000
_NOT_PLAIN = frozenset(
    field.key
    for field in (
        fields.LEVEL,
        fields.WHEN,
        fields.TARGET_COUNT,
        fields.TELEPORTS,
        *sheet.GRID_CHANGES,
    )
)
_BEFORE_HARM = (moments.TARGETED, moments.WOULD_BE_HIT)
_ON_HARM = (moments.DAMAGED, moments.FALLS)
_ONLY_A_CONDITION = {"on", "when", "condition", "ends_on"}
_OF_THE_ATTACKER = (moments.ATTACKS, moments.HITS, moments.DOWNS)


class _Setup:
    """One attack between two looks, wherever they stand."""

    def __init__(self, game: Game, attacker: Combatant, weapon: Profile, target: Combatant) -> None:
        self.weapon, self.is_melee = weapon, is_melee(weapon)
        self.has_cost = pools.has_cost(weapon)
        self.is_situational = attacker.is_situational or target.is_situational
        self.ends_by_attack = moments.WAS_ATTACKED.key in conditions.ending_moments(game, target)
        self.has_more = bool(
            conditions.ending_moments(game, attacker)
            or any(triggers.waiting_for(game, attacker, moment) for moment in _OF_THE_ATTACKER)
            or triggers.waiting_for(game, target, moments.WAS_ATTACKED)
        )
        """Something can follow it, hit or miss."""
        self.has_more_on_hit = bool(
            attacker.on_hit(weapon) or any(modifier.once for modifier in attacker.modifiers)
        )
        on_harm = (t for m in _ON_HARM for t in triggers.waiting_for(game, target, m))
        self.answers = any(not trigger.values.keys() <= _ONLY_A_CONDITION for trigger in on_harm)
        """Harm can make the target do more than take a condition."""
        self.rules: dict[Hashable, Known | None] = {}
        """By where they stand. None where the rules object."""
        self.spending: dict[Hashable, list[Event]] = {}
        """Its budget's events, by what it had used before."""


class QuickAttacks:
    def __init__(self, game: Game, lineup: Lineup, rules: KnownRules) -> None:
        self._game, self._lineup, self._rules = game, lineup, rules
        self._setups: dict[Hashable, _Setup | None] = {}

    def play(self, resolution: Resolution, action: Attack) -> None:
        fight, members = resolution.fight, self._lineup.members
        known = setup = None
        if (
            fight is self._lineup.fight
            and resolution.action_count == 1
            and fight.turn == action.who
        ):
            me, target = members[action.who], members[action.target]
            key = action, me.look, target.look, me.fighter.name, target.fighter.name
            setup = self._setups.get(key) or self._set_up(key, me.fighter, action, target.fighter)
            known = setup and self._known(setup, me, action, target)
        if not (setup and known):
            abilities.use(resolution, action)
            return
        self._spend(resolution, setup, me.fighter)
        resolution.events.append(known.announcement)
        if setup.has_cost:
            pools.pay(resolution, action.who, setup.weapon)
        outcome, verdict, damage = known.tests.roll(resolution.roller)
        if outcome.text:
            resolution.events.append(verdict)
        if setup.ends_by_attack:
            conditions.end_at(resolution, action.target, moments.WAS_ATTACKED)
        rule, harms = damage.roll(resolution.roller)
        rule.settle(resolution, outcome.degree, harms)
        has_more = setup.has_more or (outcome.degree and setup.has_more_on_hit)
        if (
            has_more
            or any(rule.further_effects(outcome))
            or (resolution.reported and setup.answers)
        ):
            present = attacks.rule_for(self._game, fight, action, None, self._rules)
            assert isinstance(present, KnownRule)
            abilities.follow_attack(resolution, present.settled_by(rule), outcome, harms)
        elif resolution.reported:
            abilities.respond_to_harm(resolution)

    def _set_up(
        self, key: Hashable, attacker: Combatant, action: Attack, target: Combatant
    ) -> _Setup | None:
        if key not in self._setups:
            if len(self._setups) > _MOST_KNOWN:
                self._setups.clear()
            weapon, setup = attacker.profile(action.using), None
            if weapon and self._is_plain(attacker, weapon, target):
                setup = _Setup(self._game, attacker, weapon, target)
            self._setups[key] = setup
        return self._setups[key]

    def _is_plain(self, attacker: Combatant, weapon: Profile, target: Combatant) -> bool:
        game, values = self._game, weapon.values
        endings = conditions.ending_moments(game, target) if target.triggers else ()
        return not (
            target.gone
            or attacker.gone
            or any(key in values for key in _NOT_PLAIN)
            or sustained.is_sustained(weapon)
            or any(triggers.waiting_for(game, target, m) or m.key in endings for m in _BEFORE_HARM)
            or any("advantage" in formula.lower() for formula in attacker.formulas)
            or attacker.modifying(modifiers.ONE_ATTACK.key)
        ) and self._rules.is_steady(attacker, weapon)

    def _known(self, setup: _Setup, me: Member, action: Attack, target: Member) -> Known | None:
        fight, attacker, own, other = self._lineup.fight, me.fighter, me.body, target.body
        if setup.has_cost and any(pools.shortfalls(attacker, setup.weapon)):
            return None
        key: Hashable
        if own and other and self._lineup.floor:
            key = self._on_grid(setup, me, own, target, other)
        else:
            key = attacker.at, target.fighter.at
        if setup.is_situational or self._rules.reads_health:
            key = key, self._circumstances(setup, attacker, target.fighter)
        if key not in setup.rules:
            rule = attacks.rule_for(self._game, fight, action, None, self._rules)
            is_allowed = not any(attacks.objections(self._game, rule))
            setup.rules[key] = rule.known if is_allowed and isinstance(rule, KnownRule) else None
        return setup.rules[key]

    def _on_grid(
        self, setup: _Setup, me: Member, own: Body, target: Member, other: Body
    ) -> Hashable:
        lineup, cover = self._lineup, Cover.NONE
        assert lineup.floor
        grid = lineup.floor.grid
        if self._game.has_cover:
            views = views_on(grid, own.size, own.elevation)
            lane = between(grid.width, own, other) & lineup.taken() & ~(me.cells | target.cells)
            blockers = lineup.blockers(lane) if lane else None
            cover = (
                views.cover(own, other, blockers)
                if blockers
                else views.of(other).cover_of_it(own.at)
            )
        if not setup.is_melee:
            is_near = lineup.floor.near(own, 1) & lineup.enemy_cells(me.look.team)
            is_beside = bool(is_near) and has_enemy_beside(lineup.fight, me.fighter)
            return cover, reach.distance(own, other), is_beside
        if self._game.has_facing:
            return cover, me.fighter.facing, own.at[0] - other.at[0], own.at[1] - other.at[1]
        return cover, reach.distance(own, other)

    def _circumstances(self, setup: _Setup, attacker: Combatant, target: Combatant) -> Hashable:
        """Which of their modifiers count, and their health where the game reads it."""
        fight, found = self._lineup.fight, list[Hashable]()
        for holder in (attacker, target):
            if holder.is_situational:
                distance, _ = separation(fight, attacker, target)
                seen = Situation(
                    self._game, fight, holder, attacker, target, setup.weapon, distance
                )
                found.append(tuple([not m.when for m in situated(seen).modifiers]))
            if self._rules.reads_health:
                found.append((*holder.health.values(), *holder.spent.items()))
        return tuple(found)

    def _spend(self, resolution: Resolution, setup: _Setup, attacker: Combatant) -> None:
        key = tuple(attacker.used.items())
        if key in setup.spending:
            for event in setup.spending[key]:
                resolution.emit(event)
        else:
            budget.spend_for(resolution, attacker, setup.weapon, None)
            setup.spending[key] = list(resolution.events)
