"""What an attack or an effect may come to, before any roll: from the same stages that roll it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.board.reach import facing_towards
from broquel.core.dice import Weights, convolve
from broquel.core.fight import attacks, effects
from broquel.core.fight.actions import Attack, Cast, Move
from broquel.core.fight.events import Update, applied
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import DamageStage, Game
from broquel.core.messages import Message, msg
from broquel.core.odds import Branch, branches, chances, distribution, merged


class AttackOdds:
    """One attack's odds. Each figure is worked out when it is first asked for."""

    def __init__(
        self, game: Game, fight: Fight, action: Attack, surroundings: Fight | None = None
    ) -> None:
        self._game = game
        self.action = action
        self.attack_rule = attacks.rule_for(game, fight, action, surroundings)
        self.context = self.attack_rule.context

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
    def _hit_results(self) -> list[Branch[int]]:
        return list(branches(lambda roller: self.attack_rule.land(roller).degree))

    @cached_property
    def _degrees(self) -> Weights:
        return merged([(b.result, b.ways, b.out_of) for b in self._hit_results])

    @cached_property
    def hit(self) -> Fraction:
        return 1 - Fraction(self._degrees.get(0, 0), sum(self._degrees.values()))

    @property
    def needs(self) -> Message:
        """What the dice must show."""
        hits = [branch.shown for branch in self._hit_results if branch.result]
        if len(hits) in (0, len(self._hit_results)):
            return msg("cannot miss") if hits else msg("cannot hit")
        if self.attack_rule.adds_dice:
            return msg("depends on the added dice")
        if len(hits[0]) == 1:
            lowest, highest = min(hits)[0], max(hits)[0]
            if highest < max(branch.shown for branch in self._hit_results)[0]:
                return msg("hits on {n} or less", n=highest)
            return msg("needs {n}+", n=lowest)
        margin = min(shown[0] - shown[1] for shown in hits)
        if margin > 0:
            return msg("must roll {n} or more above the defender", n=margin)
        if margin == 0:
            return msg("must roll as high as the defender")
        return msg("may roll up to {n} below the defender", n=-margin)

    @cached_property
    def outcomes(self) -> dict[int, Fraction]:
        """The chance of each outcome, misses included: see `HealthRules.outcome`."""
        whole = sum(self._degrees.values())
        shares = []
        for degree, ways in self._degrees.items():
            harm: Weights = {0: 1}
            for stage in self.attack_rule.harms(degree) if degree else ():
                harm = convolve(harm, _values(stage))
            out_of = whole * sum(harm.values())
            for amount, weight in harm.items():
                shares.append(
                    (self.attack_rule.outcome(amount) if degree else 0, ways * weight, out_of)
                )
        return chances(merged(shares))

    @property
    def mean(self) -> Fraction:
        return sum((outcome * chance for outcome, chance in self.outcomes.items()), Fraction())

    @property
    def drop(self) -> Fraction:
        """The chance that it puts the target out."""
        return self.drop_of(self.context.target)

    def drop_of(self, target: Combatant) -> Fraction:
        """The same for a target that differs only in health."""
        drops = self._game.health.drops
        return sum(
            (c for outcome, c in self.outcomes.items() if drops(target, outcome)), Fraction()
        )

    @cached_property
    def turn_first(self) -> Move | None:
        """The free turn that would make a forbidden attack allowed, if there is one."""
        e = self.context
        if self.allowed or not (self._game.has_facing and e.attacker.body and e.target.body):
            return None
        facing = facing_towards(e.attacker.body, e.target.body)
        if facing is None:
            return None
        turned = applied(e.fight, Update(e.attacker.id, facing=facing))
        is_allowed = AttackOdds(self._game, turned, self.action).allowed
        return Move(e.attacker.id, facing=facing) if is_allowed else None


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


class SaveOdds(Struct, frozen=True):
    """One target's odds against an effect."""

    target: Combatant
    cover_result: CoverResult
    escapes: Fraction
    """The chance that it saves; 1 in total cover, and 0 where there is no save."""
    needs: int | None
    """The lowest roll that saves."""


def save_odds(game: Game, fight: Fight, action: Cast) -> tuple[effects.Aim, list[SaveOdds]]:
    aim = effects.aim(fight, action)
    effect_rule = game.effect_rule(fight, aim.caster, aim.effect)

    def target_odds(target: Combatant, cover: CoverResult) -> SaveOdds:
        if cover.degree == Cover.TOTAL:
            return SaveOdds(target, cover, Fraction(1), None)
        met = effects.as_target(game, fight, aim.caster, aim.effect, target)
        ways = branches(lambda roller: effect_rule.meet(roller, met, cover).affected)
        saves = [branch for branch in ways if not branch.result]
        chance = sum((Fraction(branch.ways, branch.out_of) for branch in saves), Fraction())
        return SaveOdds(target, cover, chance, min((b.shown[0] for b in saves), default=None))

    return aim, [target_odds(target, cover) for target, cover in aim.caught]
