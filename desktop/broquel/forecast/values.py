"""What an ability is worth on a target, from the exact odds that the rules give.

The unit is harm a round: putting an enemy out is worth the harm that it would have done each
round, and half its health is worth half that. A condition is worth the share of that which it
takes away, found by giving it to a copy of the target and asking for the odds again.
"""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from operator import attrgetter

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import modifiers, moments, sheet
from broquel.core.board.cover import Cover
from broquel.core.errors import BroquelError
from broquel.core.explained import Term
from broquel.core.fight import abilities, budget, conditions, effects, giving, movement, pools
from broquel.core.fight.attack_odds import AbilityOdds, SaveOdds
from broquel.core.fight.descriptions import OnSheet
from broquel.core.fight.effect_areas import has_area
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import CommonAbility, Harm, Resolution
from broquel.core.items import Profile, further_effects
from broquel.forecast.scoring import MedianDice, OptionScorer, Uses

ROUNDS = 3
"""How long a fight is taken to go on, for what lasts."""
FAR = 1_000
"""The reach of what has no limit."""
CLOSING_IN = 1.5
"""One closes in where what it could do there is worth this many times what it can do now."""
_ARMS_LENGTH = 4
_KILL = 0.3
"""A sure kill is worth this much more than the same harm spread about."""
_BRIEF = frozenset(m.key for m in (moments.ATTACKS, moments.DAMAGED, moments.WAS_ATTACKED))
_MOST_KNOWN = 50_000
_IS_OUT = attrgetter("out")

Chances = Mapping[int, float]


class Effects:
    """What some uses do to one target."""

    def __init__(self, chances: Chances) -> None:
        self.chances = chances
        self.mean = sum(amount * chance for amount, chance in chances.items())
        self.gain = 0.0
        """The share by which its conditions raise the target's worth to its team. It can be < 0."""
        self.gives: frozenset[str] = frozenset()
        """The names of those conditions."""
        self.shuts_off = False
        """They put the target out of everyone's reach."""
        self.healing = 0.0
        self.prevents = 0.0
        """The healing that it keeps the target from at its next turn, as fire does a troll."""
        self.stops: frozenset[str] = frozenset()
        """The names of the conditions that do so."""
        self._shares: dict[int, float] = {}

    def share(self, reserve: int) -> float:
        """The share of a target with so much health left that its harm removes."""
        if reserve not in self._shares:
            self._shares[reserve] = sum(
                chance * (1 + _KILL if amount >= reserve else amount / reserve)
                for amount, chance in self.chances.items()
                if amount > 0
            )
        return self._shares[reserve]


def by_health(worth: float, left: int) -> float:
    """Of two targets that are worth the same, the one with less health comes first."""
    return worth * (1 - left * 1e-9)


def is_shut_off(fighter: Combatant) -> bool:
    """It has total cover from everyone, wherever they stand."""
    covers = fighter.modifying(modifiers.HAS_COVER.key)
    return any(modifier.degree == Cover.TOTAL for modifier in covers)


def _summed(first: Chances, second: Chances) -> Chances:
    summed: dict[int, float] = {}
    for a, p in first.items():
        for b, q in second.items():
            summed[a + b] = summed.get(a + b, 0) + p * q
    return summed


def _chances(odds: AbilityOdds) -> Chances:
    return {amount: float(chance) for amount, chance in odds.in_all.items()}


class Valuer:
    """Weapons are valued as the two stand now. Other abilities are valued as they began the fight,
    since a caster has too many for their odds to be worked out again after every condition.
    """

    def __init__(self, scorer: OptionScorer, start: Fight) -> None:
        self.scorer, self.game = scorer, scorer.game
        rested = {
            id: replace(c, conditions=(), spent={}, at=None) for id, c in start.combatants.items()
        }
        self._start = replace(start, board=None, combatants=rested, turn=None)
        self._fixed = scorer.during(self._start)
        self._begun: dict[Hashable, Combatant] = {}
        self._given: dict[Hashable, tuple[Combatant, float]] = {}
        self._regains: dict[Hashable, tuple[int, frozenset[str]]] = {}
        self._threats: dict[Hashable, float] = {}
        self._effects: dict[Hashable, Effects] = {}
        self._ranges: dict[Hashable, tuple[float, float]] = {}
        self._reaches: dict[Hashable, int] = {}
        self._factors: dict[Hashable, float] = {}

    def _as_begun(self, fighter: Combatant) -> Combatant:
        """One stands for all of a kind and team, since values are kept by kind, whoever asks first.

        A kind that has joined since, as another form can, is taken as it would enter.
        """
        kind, team = key = self.scorer.kind(fighter), fighter.team
        if key not in self._begun:
            present = (c for c in self._start.combatants.values() if not c.gone)
            alike = sorted((c for c in present if self.scorer.kind(c) == kind), key=_IS_OUT)
            if alike:
                first = alike[0]
            else:
                first = Combatant("", fighter.name, fighter.sheet)
                first = replace(first, health=self.game.health.entering(first))
            id = next((c.id for c in alike if c.team == team), f"{team} {kind}")
            self._begun[key] = replace(first, id=id, team=team, out=False, cover={})
        return self._begun[key]

    def _with(self, *fighters: Combatant) -> Fight:
        """The start, with them in it."""
        everyone = {**self._start.combatants, **{each.id: each for each in fighters}}
        return replace(self._start, combatants=everyone)

    def _usual_enemy(self, fighter: Combatant) -> Combatant | None:
        everyone = self._start.combatants.values()
        enemy = next((c for c in everyone if c.team != fighter.team and not c.gone), None)
        return enemy and self._as_begun(enemy)

    def _harm_a_round(self, fighter: Combatant, enemy: Combatant) -> float:
        """Weapons, where it has any, stand for all that a condition changes."""
        scorer = self.scorer.during(replace(self._start, turn=fighter.id))
        ready = scorer.ready(fighter)
        armed = [uses for uses in ready if all(use.kind == sheet.WEAPONS for use in uses)]
        means = (sum(scorer.worth(fighter, use, enemy) for use in uses) for uses in armed or ready)
        return max(means, default=0)

    def threat(self, fighter: Combatant) -> float:
        """The harm that it does in a round: between its best, and what it can always do."""
        key = self.scorer.kind(fighter), fighter.team
        if key not in self._threats:
            begun, enemy, threat = self._as_begun(fighter), self._usual_enemy(fighter), 0.0
            if enemy and (options := self._fixed.turn_options(begun, enemy, ROUNDS)):
                lasting = (o for o in options if not any(pools.costs(begun, u) for u in o.uses))
                threat = (options[0].worth + next((o.worth for o in lasting), 0)) / 2
            self._threats[key] = max(threat, 0.5)
        return self._threats[key]

    def of_weapons(
        self, scorer: OptionScorer, user: Combatant, uses: Uses, level: int, target: Combatant
    ) -> Effects:
        key = scorer.pair(user, target), tuple(use.id for use in uses), level
        if key not in self._effects:
            if len(self._effects) > _MOST_KNOWN:
                self._effects.clear()
            parts = [self._of_weapon(scorer, user, use, level, target) for use in uses]
            chances = parts[0].chances
            for part in parts[1:]:
                chances = _summed(chances, part.chances)
            found = self._effects[key] = Effects(chances)
            found.gain = min(part.gain for part in parts)
            found.gives = frozenset().union(*(part.gives for part in parts))
            found.prevents = max(part.prevents for part in parts)
            found.stops = frozenset().union(*(part.stops for part in parts))
        return self._effects[key]

    def _of_weapon(
        self, scorer: OptionScorer, user: Combatant, use: Profile, level: int, target: Combatant
    ) -> Effects:
        if use.kind != sheet.WEAPONS:
            return self.of_effect(user, use, level, target)
        odds = scorer.attack_odds(user, use, target, level=level)
        if not odds.allowed:
            return Effects({0: 1})
        found = Effects(_chances(odds))
        self._add_conditions(found, user, use, level, target, float(odds.hit))
        self._add_prevented(found, use, target)
        return found

    def of_effect(self, user: Combatant, use: Profile, level: int, target: Combatant) -> Effects:
        kind = self.scorer.kind
        key = kind(user), use.id, level, kind(target), target.team == user.team
        if key not in self._effects:
            self._effects[key] = self._of_effect(
                self._as_begun(user), use, level, self._as_begun(target)
            )
        return self._effects[key]

    def _of_effect(self, user: Combatant, use: Profile, level: int, target: Combatant) -> Effects:
        game, values, aim = self.game, use.values, effects.Aim(user, use, level=level)
        start = self._with(user, target)
        if fields.DIVIDED.of(values):
            aim = replace(aim, shares={target.id: effects.most_targets(game, start, aim) or 1})
        odds = SaveOdds(game, start, aim, target, CoverResult())
        found = Effects(_chances(odds))
        if text := sheet.HEAL.of(values):
            dice = effects.situation(game, start, aim, target).whole_dice(text)
            found.healing = (dice.lowest + dice.highest) / 2
        self._add_conditions(found, user, use, level, target, float(odds.hit))
        self._add_prevented(found, use, target)
        if fields.LIFE.of(values) == fields.KILLS:
            found.gain = -(1 + _KILL) * float(odds.hit)
        return found

    def _add_conditions(
        self,
        found: Effects,
        user: Combatant,
        use: Profile,
        level: int,
        target: Combatant,
        chance: float,
    ) -> None:
        """A part that has a save of its own is taken to hold half the time."""
        following = (*user.on_hit(use), *further_effects(use, 1))
        parts = [
            (part, chance / 2 if part.values.get("save") and part is not use else chance)
            for part in (use, *following)
            if conditions.leaves_condition(part.values)
            if part is use or not {fields.WHEN.key, fields.AFFECTS.key} & part.values.keys()
        ]
        user, target = self._as_begun(user), self._as_begun(target)
        for part, holds in parts:
            key = self.scorer.kind(user), part.id, level, self.scorer.kind(target), target.team
            if key not in self._given:
                after = self._after(user, part, level, target)
                self._given[key] = after, self._gain(target, after)
            after, gain = self._given[key]
            given = after.conditions
            found.shuts_off |= is_shut_off(after)
            lasts = max((self._rounds(c, holds) for c in given), default=0)
            found.gain += holds * gain * lasts / ROUNDS
            found.gives |= {c.name for c in given[:1]}

    def _add_prevented(self, found: Effects, use: Profile, target: Combatant) -> None:
        on = target.triggers_on
        if not (found.mean and moments.DAMAGED.key in on and moments.TURN_START.key in on):
            return
        usual, _ = self._regained(target, "")
        for part in (use.values, *use.values.get("extra_damage", ())):
            regained, stops = self._regained(target, part.get("type", ""))
            if (prevented := (usual - regained) * (1 - found.chances.get(0, 0))) > found.prevents:
                found.prevents, found.stops = prevented, stops

    def _regained(self, fighter: Combatant, type: str) -> tuple[int, frozenset[str]]:
        """What it heals in its turn after harm of a type, and the conditions that it got."""
        key, health = (self.scorer.kind(fighter), type), self.game.health
        if key not in self._regains:
            self._regains[key] = 0, frozenset()
            begun = self._as_begun(fighter)
            begun = replace(begun, health=health.entering(begun))
            resolution = Resolution(self.game, self._with(begun), MedianDice())
            with suppress(BroquelError):
                harm = Harm(Term("", health.gauge(begun).left // 3), type)
                health.suffer(resolution, begun, harm)
                abilities.respond_to_harm(resolution)
                hurt = resolution[begun.id]
                abilities.respond(resolution, Occasion(moments.TURN_START, begun.id))
                healed = health.gauge(resolution[begun.id]).left - health.gauge(hurt).left
                self._regains[key] = healed, frozenset(c.name for c in hurt.conditions)
        return self._regains[key]

    def _after(self, user: Combatant, use: Profile, level: int, target: Combatant) -> Combatant:
        """The target, with the condition that the ability leaves."""
        resolution = Resolution(self.game, self._with(user, target), MedianDice())
        aim = effects.Aim(user, use, level=level)
        seen = effects.situation(self.game, resolution.fight, aim, target)
        with suppress(BroquelError):
            giving.give(resolution, use, seen, target.id, Condition("", "", "", by=user.id))
        return replace(resolution.fight.combatants[target.id], out=False)

    def _rounds(self, condition: Condition, chance: float) -> float:
        if not _BRIEF.isdisjoint(conditions.endings(self.game, condition)):
            return 1
        rounds = min(ROUNDS, max(1, condition.timer.turns)) if condition.timer else ROUNDS
        if fields.SAVE_ENDS.of(condition.rules) or fields.ESCAPE.of(condition.rules):
            return sum(chance**n for n in range(rounds))
        return rounds

    def _gain(self, before: Combatant, after: Combatant) -> float:
        """One who does twice the harm, or lasts twice as long, is worth twice as much."""
        enemy = self._usual_enemy(before)
        if enemy is None or not after.conditions:
            return 0
        if not after.can_act or after.team != before.team:
            return -1
        does, did = (self._harm_a_round(each, enemy) for each in (after, before))
        takes, took = (self._harm_a_round(enemy, each) for each in (after, before))
        ratio = (does / did if did else 1) * (took / max(takes, took / 2) if took else 1)
        main = self.game.schema.budget[0].key
        actions, had = (budget.left(self.game, replace(c, used={}), main) for c in (after, before))
        return min(1, ratio * actions / max(1, had) - 1)

    def extra_speed(self, user: Combatant, ability: CommonAbility) -> int:
        """What an ability on oneself adds to speed."""
        key = "speed", self.scorer.kind(user), ability.key
        if key not in self._reaches:
            begun = self._as_begun(user)
            after = self._after(begun, ability.profile({}), 0, begun)
            self._reaches[key] = movement.speed(after).value - movement.speed(begun).value
        return self._reaches[key]

    def harm_by_range(self, fighter: Combatant) -> tuple[float, float]:
        """The most harm that it does in a round at close quarters, and from afar."""
        key = self.scorer.kind(fighter), fighter.team
        if key not in self._ranges:
            begun, enemy, most = self._as_begun(fighter), self._usual_enemy(fighter), [0.0, 0.0]
            for option in self._fixed.turn_options(begun, enemy) if enemy else ():
                is_far = enemy and self.reach(begun, option.uses[-1], enemy) > _ARMS_LENGTH
                most[bool(is_far)] = max(most[bool(is_far)], option.worth)
            self._ranges[key] = most[0], most[1]
        return self._ranges[key]

    def closes_in(self, fighter: Combatant) -> bool:
        """It does much more at close quarters than from afar."""
        near, far = self.harm_by_range(fighter)
        return near > CLOSING_IN * far

    def reach(self, user: Combatant, use: Profile, target: Combatant) -> int:
        """The furthest that the rules let it be used from."""
        key = self.scorer.kind(user), use.id, self.scorer.kind(target)
        if key not in self._reaches:
            self._reaches[key] = self._reach(self._as_begun(user), use, self._as_begun(target))
        return self._reaches[key]

    def _reach(self, user: Combatant, use: Profile, target: Combatant) -> int:
        if use.kind != sheet.WEAPONS:
            furthest = effects.furthest(use)
            return FAR if furthest is None else furthest
        rule = self._fixed.attack_odds

        def is_too_far(distance: int) -> bool:
            return any(rule(user, use, target, distance).attack_rule.objections())

        beyond = next((n for n in _doublings() if is_too_far(n)), None)
        if beyond is None:
            return FAR
        return next((n for n in range(beyond - 1, 0, -1) if not is_too_far(n)), 0)

    def hindrance(
        self,
        user: Combatant,
        weapon: Profile,
        target: Combatant,
        distance: int | None = None,
        cover: Cover = Cover.NONE,
        is_beside: bool = False,
    ) -> float:
        """The share of its chance to hit that distance, cover or an enemy beside it leaves."""
        kind = self.scorer.kind
        key = kind(user), weapon.id, kind(target), distance, cover, is_beside
        if key not in self._factors:
            user, target, odds = (
                self._as_begun(user),
                self._as_begun(target),
                self._fixed.attack_odds,
            )
            usual = odds(user, weapon, target).hit
            here = odds(user, weapon, target, distance, cover=cover, is_beside=is_beside).hit
            self._factors[key] = min(1, float(here / usual)) if usual else 0
        return self._factors[key]

    def affected_health(self, user: Combatant, use: Profile) -> float:
        """The mean of the hit points that it can affect, where it has such a limit."""
        dice = OnSheet(self.game, user, use).dice(fields.UP_TO_HP.of(use.values))
        return (dice.lowest + dice.highest) / 2 if dice else 0


def _doublings() -> Iterator[int]:
    return (2**n for n in range(9))


def repeats(use: Profile) -> float:
    """How many times its harm is taken to land, for what stays or can be used again for free."""
    values = use.values
    if fields.STAYS.of(values) and has_area(use):
        return 1.3 if fields.WAITS.of(values) else 1.8
    return 1.5 if fields.AGAIN.of(values) not in ("", fields.ACTION.key) else 1
