"""An attack as a part to replay, with its rule found beforehand from where the two stand."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import cast

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid
from broquel.core.fight import abilities, attacks, obstacles, pools, sustained
from broquel.core.fight.abilities import AbilityUse, Origin
from broquel.core.fight.actions import Attack
from broquel.core.fight.effects import Aim
from broquel.core.fight.situation import Situation, situated
from broquel.core.fight.state import Combatant, Fight
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import AttackRule, Resolution
from broquel.core.items import Profile
from broquel.forecast.crowds import AnonymousPair, AnonymousPairs
from broquel.forecast.known_rules import Known, KnownAttack, KnownRules, is_melee
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.replay.states import BASE, FACING, HEALTH, SPENT
from broquel.forecast.views import between, views_on

_MOST_KNOWN = 20_000


class _Setup:
    """One attack between two looks, wherever they stand."""

    def __init__(self, rules: KnownRules, attacker: Combatant, weapon: Profile, target: Combatant):
        self.weapon, self.is_melee = weapon, is_melee(weapon)
        self.has_level = fields.LEVEL.key in weapon.values
        self.is_situational = attacker.is_situational or target.is_situational
        self.varies = any(reads & Reads.CHANGING for reads in rules.names(weapon).values()) or any(
            "advantage" in formula.lower() for formula in attacker.formulas
        )
        """Its rule must be looked for each time."""
        is_simple = not (
            self.varies or sustained.is_sustained(weapon) or obstacles.changes_grid(weapon)
        )
        self.is_paid_apart = is_simple and pools.has_cost(weapon)
        self.paying: dict[int, Known] = {}
        """By level, the rule that stands for all of them as it is paid for."""
        self.is_between_two = not self.varies
        """It has never been seen to concern anyone else."""
        self.rules: dict[Hashable, Known | None] = {}
        """By where they stand. None where that rules it out."""


class QuickAttacks:
    def __init__(self, lineup: Lineup, rules: KnownRules) -> None:
        self._game, self._lineup, self._rules = lineup.memory.game, lineup, rules
        self._setups: dict[Hashable, _Setup] = {}
        self._pairs = AnonymousPairs(lineup)
        self._cover = lru_cache(maxsize=_MOST_KNOWN)(_cover)

    def attack(self, action: Attack) -> bool | Callable[[Resolution], None]:
        lineup = self._lineup
        me, target = lineup.members[action.who], lineup.members[action.target]
        if lineup.is_crowded and self._in_a_crowd(action, me, target):
            return True
        setup = self._setups.get(key := (action, me.look, target.look))
        setup = setup or self._set_up(key, me, action, target)
        if setup is None or (rule := self._known(setup, me, action, target)) is None:
            return False
        if setup.is_paid_apart:
            is_played = self._pay_and_strike(setup, rule)
        else:
            is_played = lineup.attempt(_attack, rule, waits=True)
        return is_played or partial(_attack, known=rule)

    def _in_a_crowd(self, action: Attack, me: Member, target: Member) -> bool:
        if (pair := self._pairs.between(me, target)) is None:
            return False
        setup = self._setups.get(key := (pair.action(action), *pair.bases))
        setup = setup or self._set_up(key, me, action, target)
        if not (setup and setup.is_between_two):
            return False
        if (rule := self._known(setup, me, action, target, pair)) is None:
            return False
        setup.is_between_two = pair.play(_attack, rule)
        return setup.is_between_two

    def _pay_and_strike(self, setup: _Setup, known: Known) -> bool:
        """As two parts, so that all that its user may have spent does not multiply the paths."""
        lineup, memory = self._lineup, self._lineup.memory
        like = setup.paying.setdefault(known.rule.context.level, known)
        played = memory.attempt(lineup.state, _pay, (like,), waits=True)
        if played is None or any(column == BASE for _, column in played[1].columns):
            return False
        state, end = played
        if end.value is not None:
            played = memory.attempt(state, _strike, (known, end.value), waits=True)
        if played is not None:
            lineup.follow(played[0], [*end.rows, *played[1].rows])
        return played is not None

    def _set_up(self, key: Hashable, me: Member, action: Attack, target: Member) -> _Setup | None:
        weapon = me.status.fighter.profile(action.using)
        if weapon is None or me.look.gone or target.look.gone or not self._rules.can_keep:
            return None
        if len(self._setups) > _MOST_KNOWN:
            self._setups.clear()
        self._setups[key] = _Setup(self._rules, me.status.fighter, weapon, target.status.fighter)
        return self._setups[key]

    def _rule(self, action: Attack, anonymous: AnonymousPair | None) -> Known | None:
        fight = anonymous.among_others() if anonymous else self._lineup.fight
        action = anonymous.action(action) if anonymous else action
        rule = attacks.rule_for(self._game, fight, action, None, self._rules.attack)
        assert isinstance(rule, KnownAttack)
        is_hidden = rule.context.cover_result.degree == Cover.TOTAL
        return None if is_hidden or any(rule.objections()) else rule.known

    def _known(
        self,
        setup: _Setup,
        me: Member,
        action: Attack,
        target: Member,
        anonymous: AnonymousPair | None = None,
    ) -> Known | None:
        if setup.varies:
            return self._rule(action, anonymous)
        own, other = me.body, target.body
        key: Hashable = me.at, target.at
        if own and other:
            layout, pair = self._lineup.layout, (me, target, setup.is_melee, me.row[FACING])
            if (key := layout.get(pair)) is None:
                key = layout[pair] = self._on_grid(setup, me, own, target, other)
        if setup.has_level:
            key = key, self._level(me, setup.weapon)
        if setup.is_situational:
            key = key, self._counting(setup, me, target)
        if self._rules.reads_health:
            key = key, self._health_read(me), self._health_read(target)
        if key not in setup.rules:
            setup.rules[key] = self._rule(action, anonymous)
        return setup.rules[key]

    def _on_grid(
        self, setup: _Setup, me: Member, own: Body, target: Member, other: Body
    ) -> Hashable:
        lineup, cover = self._lineup, Cover.NONE
        assert lineup.floor
        grid = lineup.floor.grid
        if self._game.has_cover:
            lane = between(grid.width, own, other) & lineup.taken() & ~(me.cells | target.cells)
            blockers = lineup.blockers(lane) if lane else ()
            cover = self._cover(grid, own, other, *blockers)
        if not setup.is_melee:
            is_near = lineup.floor.near(own, 1) & lineup.enemy_cells(me.look.team)
            is_beside = bool(is_near) and any(
                enemy.look.can_act and enemy.body and reach.within_reach(grid, enemy.body, own)
                for enemy in lineup.enemies(me.look.team)
                if enemy.cells & is_near
            )
            return cover, reach.distance(own, other), is_beside
        if self._game.has_facing:
            return cover, me.row[FACING], own.at[0] - other.at[0], own.at[1] - other.at[1]
        return cover, reach.distance(own, other)

    def _counting(self, setup: _Setup, me: Member, target: Member) -> Hashable:
        """Which of their modifiers count."""
        game, ids, using = self._game, (me.id, target.id), setup.weapon.id

        def counting(fight: Fight) -> Hashable:
            user, other = pair = [fight.combatants[id] for id in ids]
            distance, _ = fight.separation(user, other)
            seen = Situation(game, fight, user, user, other, user.profile(using), distance)
            both = (situated(replace(seen, holder=each)).modifiers for each in pair)
            return tuple([tuple([not modifier.when for modifier in own]) for own in both])

        return self._lineup.ask(("counting", ids, using), counting)

    def _level(self, me: Member, weapon: Profile) -> Hashable:
        known, key = me.status.known, ("level", weapon.id, me.row[SPENT], me.used)
        if key not in known:
            known[key] = pools.level_of(me.fighter, weapon)
        level: int = known[key]
        return level

    def _health_read(self, member: Member) -> Hashable:
        known, key = member.status.known, ("read", member.row[HEALTH], member.row[SPENT])
        if key not in known:
            known[key] = self._game.health_read(member.fighter)
        read: Hashable = known[key]
        return read


def _cover(grid: Grid, own: Body, other: Body, *blockers: Body) -> Cover:
    views = views_on(grid, own.size, own.elevation)
    return views.cover(own, other, blockers) if blockers else views.of(other).cover_of_it(own.at)


def _in_context(resolution: Resolution, known: Known) -> KnownAttack:
    game, fight, rule = resolution.game, resolution.fight, cast(AttackRule, known.rule)
    old = rule.context
    attacker, target = resolution[old.attacker.id], resolution[old.target.id]
    weapon = attacker.profile(old.ability.id)
    assert weapon
    distance = (
        fight.separation(attacker, target)[0] if old.action.distance is None else old.distance
    )
    seen = Situation(game, fight, attacker, attacker, target, weapon, distance, level=old.level)
    if game.all_answers:  # Only these read modifiers beyond those that the known rule has.
        target = situated(replace(seen, holder=target))
    context = replace(
        old,
        fight=fight,
        attacker=attacker,
        target=target,
        ability=weapon,
        distance=distance,
        formulas=replace(seen, advantage=rule.advantage),
    )
    return KnownAttack(context, known, ())


def _attack(resolution: Resolution, known: Known) -> None:
    rule = _in_context(resolution, known)
    abilities.play_own(
        resolution, AbilityUse.of_attack(resolution, rule), rule.context.action.level
    )
    abilities.respond_to_harm(resolution)


class _Paying(AbilityUse):
    """A use that stops where it would come to its test."""

    reached: Origin | None = None

    def strike(self, attack: AttackRule) -> None:
        self.reached = self._origin


def _pay(resolution: Resolution, known: Known) -> Origin | None:
    """None where it is countered."""
    rule = _in_context(resolution, known)
    use = _Paying(resolution, AbilityUse.of_attack(resolution, rule).aim, attack=rule)
    abilities.play_own(resolution, use, rule.context.action.level)
    return use.reached


def _strike(resolution: Resolution, known: Known, origin: Origin) -> None:
    rule = _in_context(resolution, known)
    context = rule.context
    caught = ((context.target, context.cover_result),)
    aim = Aim(context.attacker, context.ability, caught, level=context.level)
    resolution.casting.add((context.attacker.id, context.ability.id))
    AbilityUse(resolution, aim, origin, rule).strike(rule)
    resolution.casting.clear()
    abilities.respond_to_harm(resolution)
