"""What an attack or an effect may come to, before any roll: from the same stages that roll it."""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, reduce
from math import lcm

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import AFFECTS, SELF, THEN
from broquel.core.board.cover import Cover
from broquel.core.board.reach import facing_towards
from broquel.core.dice import Weights, convolve
from broquel.core.errors import Refused
from broquel.core.fight import abilities, attacks, effects, occasions, pools, triggers
from broquel.core.fight.actions import Attack, Cast, Move
from broquel.core.fight.choices import accept
from broquel.core.fight.events import Update, applied
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Fight, formulas_of
from broquel.core.formulas.formula import names_in
from broquel.core.game import AbilityRule, DamageStage, Game, Outcome, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg
from broquel.core.odds import Branch, branches, chances, distribution, merged
from broquel.core.rolling import RememberedDice, Roller, RollRequest, RollResult


class AbilityOdds:
    """An ability's odds on one target, if nobody reacts. Each is worked out on demand."""

    def __init__(self, game: Game, rule: AbilityRule) -> None:
        self._game, self._rule = game, rule

    @cached_property
    def _tests(self) -> list[Branch[Outcome]]:
        return list(branches(self._rule.judge))

    @cached_property
    def _test_ways(self) -> list[tuple[Outcome, int]]:
        """The test's outcomes with their weights, merged where they lead to the same harm."""
        weighted = self._rule.outcome_weights()
        if weighted is None:
            whole = lcm(*{branch.out_of for branch in self._tests})
            weighted = [(b.result, b.ways * (whole // b.out_of)) for b in self._tests]
        found: dict[Hashable, tuple[Outcome, int]] = {}
        for outcome, ways in weighted:
            key = outcome.degree, outcome.variant
            found[key] = outcome, ways + (found[key][1] if key in found else 0)
        return list(found.values())

    @cached_property
    def hit(self) -> Fraction:
        """The chance that it hits, or that its target fails to save."""
        hits = sum(ways for outcome, ways in self._test_ways if outcome.degree)
        return Fraction(hits, sum(ways for _, ways in self._test_ways))

    def _harm_ways(self, outcome: Outcome) -> Weights:
        rule, harm = self._rule.given(outcome), {0: 1}
        stages = rule.stages(outcome.degree)
        if not stages:
            return harm
        summed = rule.harm_weights(outcome.degree) or reduce(convolve, map(_values, stages))
        return merged([(rule.outcome(amount), ways, 1) for amount, ways in summed.items()])

    @cached_property
    def _outcome_ways(self) -> Weights:
        return _mixed((self._harm_ways(outcome), ways) for outcome, ways in self._test_ways)

    @cached_property
    def _followers(self) -> list[Profile]:
        """What can follow from its test and harm the same target."""
        user, ability = self._rule.context.attacker, self._rule.context.ability
        return [
            effect
            for effect in (*user.on_hit(ability), *self._rule.further_effects(None))
            if sheet.DAMAGE.of(effect.values) or effect.values.get(THEN)
            if AFFECTS.of(effect.values) != SELF and not any(pools.shortfalls(user, effect))
        ]

    @cached_property
    def _ways_in_all(self) -> Weights:
        if not (self._test_ways and self._game.health.counts_points):
            return self._outcome_ways
        if not self._followers and self._rule.lands == 1:
            return self._outcome_ways
        if self._read_by_followers.isdisjoint(("margin", "natural")):
            return _mixed((self._with_followers(each), ways) for each, ways in self._test_ways)
        tests = list(branches(self._rule.test))
        whole = lcm(*{branch.out_of for branch in tests})
        known: dict[Hashable, Weights] = {}
        parts = []
        for branch in tests:
            outcome = branch.result
            key = outcome.degree, outcome.variant, outcome.margin, outcome.natural
            if key not in known:
                known[key] = self._with_followers(outcome)
            parts.append((known[key], branch.ways * (whole // branch.out_of)))
        return _mixed(parts)

    @cached_property
    def _read_by_followers(self) -> set[str]:
        texts = (text for effect in self._followers for text in formulas_of(effect.values))
        return {name.key for text in texts for name in names_in(text, self._game.schema.vocabulary)}

    def _with_followers(self, outcome: Outcome) -> Weights:
        """They are taken to meet the target as it stands now, and to find it still standing."""
        own, lands = self._harm_ways(outcome), self._rule.given(outcome).lands
        if "damage" not in self._read_by_followers:
            return convolve({n * lands: w for n, w in own.items()}, self._following(outcome, 0))
        return _mixed(
            (convolve({n * lands: 1}, self._following(outcome, n)), ways) for n, ways in own.items()
        )

    def _following(self, outcome: Outcome, damage: int) -> Weights:
        context, summed = self._rule.context, {0: 1}
        user, ability = context.attacker, context.ability
        due = [
            *(user.on_hit(ability) if outcome.degree else ()),
            *self._rule.further_effects(outcome),
        ]
        result = replace(occasions.result_of(self._rule, outcome), damage=damage)
        first = effects.Aim(user, ability, level=context.level)
        for effect in filter(self._followers.__contains__, due):
            if aim := effects.following(self._game, context.fight, first, effect, result):
                odds = SaveOdds(self._game, context.fight, aim, *aim.caught[0])
                summed = dict(convolve(summed, odds._ways_in_all))
        return summed

    @cached_property
    def in_all(self) -> dict[int, Fraction]:
        """As `outcomes`, with what a hit brings, further effects and later turns."""
        return chances(self._ways_in_all)

    @property
    def mean_in_all(self) -> Fraction:
        return _mean(self._ways_in_all)

    @cached_property
    def outcomes(self) -> dict[int, Fraction]:
        """The chance of each outcome, misses included: see `HealthRules.outcome`."""
        return chances(self._outcome_ways)

    @property
    def mean(self) -> Fraction:
        return _mean(self._outcome_ways)

    @property
    def drop(self) -> Fraction:
        """The chance that it puts the target out."""
        return self.drop_of(self._rule.context.target)

    def drop_of(self, target: Combatant) -> Fraction:
        """The same for a target that differs only in health."""
        drops = self._game.health.drops
        return sum(
            (c for outcome, c in self.outcomes.items() if drops(target, outcome)), Fraction()
        )


class _TestsOnly:
    """What an answer to an attack rolls for damage or healing has no bearing on the hit."""

    def __init__(self, roller: Roller) -> None:
        self._roller = roller

    def roll(self, ask: RollRequest) -> RollResult:
        is_amount = ask.key.startswith(("damage", "heal"))
        return RollResult(ask.dice.lowest) if is_amount else self._roller.roll(ask)


class AttackOdds(AbilityOdds):
    def __init__(
        self, game: Game, fight: Fight, action: Attack, surroundings: Fight | None = None
    ) -> None:
        self.action = action
        self.attack_rule = attacks.rule_for(game, fight, action, surroundings)
        self.context = self.attack_rule.context
        super().__init__(game, self.attack_rule)

    @cached_property
    def objections(self) -> tuple[Message, ...]:
        return tuple(attacks.objections(self._game, self.attack_rule))

    @property
    def allowed(self) -> bool:
        return not self.objections

    @property
    def is_open(self) -> bool:
        """Whether it is allowed, at least after a free turn."""
        return self.allowed or self.turn_first is not None

    @cached_property
    def hit_despite_reactions(self) -> Fraction:
        """The chance to hit a target that takes every choice that the attack gives it."""
        if not triggers.can_interrupt(self.context.target):
            return self.hit

        def hits(roller: Roller) -> int:
            resolution = Resolution(
                self._game, self.context.fight, _TestsOnly(roller), choose=accept
            )
            dice = RememberedDice(resolution)
            return min(1, abilities.test_attack(resolution, self.attack_rule, dice)[1].degree)

        try:
            return chances(distribution(hits)).get(1, Fraction())
        except Refused:  # Such as a reaction by one who has no room for another condition.
            return self.hit

    @property
    def needs(self) -> Message:
        """What the dice must show."""
        hits = [branch.shown for branch in self._tests if branch.result.degree]
        misses = [branch.shown for branch in self._tests if not branch.result.degree]
        if not (hits and misses):
            return msg("cannot miss") if hits else msg("cannot hit")
        if self.attack_rule.adds_dice:
            return msg("depends on the added dice")
        return _needs(hits, misses)

    @cached_property
    def turn_first(self) -> Move | None:
        """The free turn that would make a forbidden attack allowed, if there is one."""
        context = self.context
        if self.allowed or not (
            self._game.has_facing and context.attacker.body and context.target.body
        ):
            return None
        facing = facing_towards(context.attacker.body, context.target.body)
        if facing is None:
            return None
        turned = applied(context.fight, Update(context.attacker.id, facing=facing))
        is_allowed = AttackOdds(self._game, turned, self.action).allowed
        return Move(context.attacker.id, facing=facing) if is_allowed else None


def _needs(hits: list[tuple[int, ...]], misses: list[tuple[int, ...]]) -> Message:
    """The roll that hits, in words, given what the dice show in each hit and each miss."""
    hitting, missing = ({shown[0] for shown in ways} for ways in (hits, misses))
    if min(hitting) > max(missing):
        return msg("needs {n}+", n=min(hitting))
    if max(hitting) < min(missing):
        return msg("hits on {n} or less", n=max(hitting))
    if all(len(shown) > 1 for shown in (*hits, *misses)):
        margin = min(shown[0] - shown[1] for shown in hits)
        if margin > max(shown[0] - shown[1] for shown in misses):
            return _needs_margin(margin)
    if max(hitting) < max(missing):
        return msg("can hit only on {n} or less", n=max(hitting))
    if min(hitting) > min(missing):
        return msg("can hit only on {n}+", n=min(hitting))
    return msg("depends on the dice")


def _needs_margin(margin: int) -> Message:
    if margin > 0:
        return msg("must roll {n} or more above the defender", n=margin)
    if margin == 0:
        return msg("must roll as high as the defender")
    return msg("may roll up to {n} below the defender", n=-margin)


def _mixed(parts: Iterable[tuple[Weights, int]]) -> Weights:
    """The mixture of several distributions, each with its weight."""
    shares = []
    for weights, ways in parts:
        out_of = sum(weights.values())
        shares += [(result, ways * weight, out_of) for result, weight in weights.items()]
    return merged(shares)


def _mean(ways: Weights) -> Fraction:
    return Fraction(sum(outcome * n for outcome, n in ways.items()), sum(ways.values()))


def _values(stage: DamageStage) -> Weights:
    return distribution(lambda roller: stage(roller).value)


def all_attack_odds(game: Game, fight: Fight) -> Iterator[AttackOdds]:
    """Each held weapon on each other combatant, once for each answer open to an allowed one."""
    for attacker in fight.present:
        for target in fight.present:
            for weapon in attacker.held(sheet.WEAPONS) if target is not attacker else ():
                for answer in [a.key for a in game.answers(target, weapon)] or [""]:
                    action = Attack(attacker.id, target.id, weapon.id, answer=answer)
                    attack_odds = AttackOdds(game, fight, action)
                    yield attack_odds
                    if not attack_odds.allowed:
                        break


class SaveOdds(AbilityOdds):
    """One target's odds against an effect."""

    def __init__(
        self, game: Game, fight: Fight, aim: effects.Aim, target: Combatant, cover: CoverResult
    ) -> None:
        super().__init__(game, effects.rule_for(game, fight, aim, target, cover))
        self.target, self.cover_result = target, cover

    @cached_property
    def _tests(self) -> list[Branch[Outcome]]:
        return [] if self._is_safe else super()._tests

    @cached_property
    def _outcome_ways(self) -> Weights:
        return {0: 1} if self._is_safe else super()._outcome_ways

    @property
    def _is_safe(self) -> bool:
        return self.cover_result.degree == Cover.TOTAL

    @property
    def cover(self) -> Cover:
        """Its cover, where that makes a difference."""
        return self.cover_result.degree if self._is_safe or self._rule.counts_cover else Cover.NONE

    @property
    def escapes(self) -> Fraction:
        """The chance that it saves; 1 in total cover, and 0 where there is no save."""
        return Fraction(1) if self._is_safe else 1 - self.hit

    @property
    def needs(self) -> int | None:
        """The lowest roll that can save. None where no dice decide it."""
        saves = (branch.shown for branch in self._tests if not branch.result.degree)
        return min((shown[0] for shown in saves if shown), default=None)

    @property
    def needs_at_most(self) -> int | None:
        """The highest roll that saves, where it is the low ones that do."""
        rolled = [branch for branch in self._tests if branch.shown]
        highest = max((b.shown[0] for b in rolled if not b.result.degree), default=None)
        is_under = highest is not None and any(b.shown[0] > highest for b in rolled)
        return highest if is_under else None

    @property
    def adds_dice(self) -> bool:
        return self._rule.adds_dice


def save_odds(game: Game, fight: Fight, action: Cast) -> tuple[effects.Aim, list[SaveOdds]]:
    aim = effects.aim(game, fight, action)
    return aim, [SaveOdds(game, fight, aim, target, cover) for target, cover in aim.caught]


def all_effect_odds(game: Game, fight: Fight) -> Iterator[tuple[effects.Aim, SaveOdds]]:
    """Each held effect that harms or asks for a save, aimed at each other combatant alone."""
    for user in fight.present:
        for effect in user.held(sheet.EFFECTS):
            if sheet.DAMAGE.of(effect.values) or effect.values.get("save"):
                for target in (other for other in fight.present if other is not user):
                    aim, found = save_odds(game, fight, Cast(user.id, effect.id, (target.id,)))
                    yield from ((aim, odds) for odds in found if odds.target.id == target.id)
