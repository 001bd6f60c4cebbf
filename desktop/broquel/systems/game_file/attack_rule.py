"""An attack in a game that is a file: what forbids it, and what follows from it."""

from collections.abc import Hashable, Iterator, Sequence

from broquel.core import sheet
from broquel.core.board.reach import faces
from broquel.core.dice import MAX_TOTAL, Weights
from broquel.core.errors import BadInput
from broquel.core.explained import Term
from broquel.core.fight import attacks, conditions
from broquel.core.fight.state import Condition, Timer
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import AttackContext, AttackRule, DamageStage, Outcome, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg
from broquel.core.notation.syntax import Name
from broquel.core.rolling import Roller
from broquel.systems.game_file import consequences
from broquel.systems.game_file.names import ATTACK, DAMAGE, PROTECTION
from broquel.systems.game_file.prepared_attack import PreparedAttack, PreparedHarm, RolledHarm
from broquel.systems.game_file.results import MAX_WAYS, TOO_MANY_WAYS
from broquel.systems.hit_points import HitPoints
from broquel.systems.wound_track import WoundTrack


class _WayCounter:
    """Stops odds that would take too long."""

    def __init__(self, weapon: str) -> None:
        self._weapon = weapon
        self.restart()

    def restart(self) -> None:
        self._left = 2 * MAX_WAYS

    def count(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise BadInput(TOO_MANY_WAYS, self._weapon)


class FileAttack(AttackRule):
    def __init__(
        self,
        context: AttackContext,
        prepared: PreparedAttack,
        harm: PreparedHarm | None = None,
        ways: _WayCounter | None = None,
    ) -> None:
        """`harm` is that of one outcome, once there is one."""
        self.context, self._prepared = context, prepared
        self.bonus, self.defence = prepared.bonus, prepared.defence
        self.adds_dice = bool(prepared.added)
        self._harm = harm or prepared.usual_harm
        self._ways = ways or _WayCounter(context.ability.name)
        self._rolled: RolledHarm | None = None
        self._due: Sequence[Profile] = ()
        """The further effects of the consequences that it has had."""

    @property
    def only_harms(self) -> bool:  # type: ignore[override]
        scope, results = self._prepared.scope, self._prepared.results
        lasts = {result.values.get("lasts", "") for result in results.all} - {""}
        return not any(result.has_consequences for result in results.all) and all(
            not results.events_in(scope.formula(text)) and scope.value(text) <= 1 for text in lasts
        )

    @property
    def lands(self) -> int:  # type: ignore[override]
        return self._harm.lands

    @property
    def distance_class(self) -> Hashable:
        return self.context.distance if self._prepared.scope.game.rolls_read_distance else None

    def objections(self) -> Iterator[Message]:
        """A rule of the file about distance takes the place of the usual ones."""
        context, scope = self.context, self._prepared.scope
        is_too_far = False
        for rule in scope.definition.record.get("forbidden", ()):
            if rule.get("to", ATTACK) == ATTACK and scope.value(rule["when"]):
                is_too_far |= Reads.DISTANCE in scope.formula(rule["when"]).reads
                yield self._prepared.picker.told(rule["text"])
        if is_too_far or (context.distance is None and not context.cut_off):
            return
        who, target, distance = context.attacker.who, context.target.who, context.distance
        reach = scope.definition.attack.get("reach")
        if distance is None:
            yield msg("No path joins the zones of {who} and {target}.", who=who, target=target)
        elif reach and distance > (limit := scope.value(reach)):
            yield attacks.out_of_range(
                context.fight.rulings, context.weapon, context.target, distance, limit
            )
        elif scope.game.has_facing and not self._is_in_front():
            yield msg("{target} is not in front of {who}.", target=target, who=who)

    def _is_in_front(self) -> bool:
        context = self.context
        own, other = context.attacker.body, context.target.body
        is_melee = sheet.KIND.of(context.weapon.values) == sheet.MELEE
        if not is_melee or context.action.distance is not None or not (own and other):
            return True
        return faces(own, context.attacker.facing, other)

    def test(self, roller: Roller) -> Outcome:
        self._ways.count()
        return self._prepared.test(roller)

    def judge(self, roller: Roller) -> Outcome:
        self._ways.count()
        return self._prepared.picker.for_odds(roller)

    def outcome_weights(self) -> list[tuple[Outcome, int]] | None:
        return self._prepared.outcome_weights(self.judge)

    def given(self, outcome: Outcome) -> "FileAttack":
        harm = self._prepared.harm_of(outcome)
        if harm is self._harm:
            return self
        return FileAttack(self.context, self._prepared, harm, self._ways)

    def further_effects(self, outcome: Outcome | None) -> Iterator[Profile]:
        yield from super().further_effects(outcome)
        if (results := self._prepared.results).special:
            yield from results.further_effects(self.context.weapon, outcome)
        yield from self._due

    def harms(self, degree: int) -> Sequence[DamageStage]:
        return (self._roll_harm,)

    def _roll_harm(self, roller: Roller) -> Term:
        self._ways.count()
        self._rolled = self._harm.roll(roller)
        return self._rolled.taken

    def harm_weights(self, degree: int) -> Weights | None:
        return self._harm.weights if degree else None

    def outcome(self, harm: int) -> int:
        health = self._prepared.scope.game.health
        if health.counts_points:
            return harm
        assert isinstance(health, WoundTrack)
        return self._prepared.rank_of(health, harm)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        self._ways.restart()  # A forecast plays one rule any number of times.
        context, health, rolled = self.context, resolution.game.health, self._rolled
        if harms and rolled:
            target, by = resolution[context.target.id], context.attacker.id
            if isinstance(health, WoundTrack):
                health.inflict(resolution, target, self.outcome(harms[0].value), by, tuple(harms))
            elif isinstance(health, HitPoints):
                health.take(resolution, target, harms[0], by, self.types(harms), degree > 1)
                self._make_it_last(resolution, rolled.damage)
        scope, values = self._harm.scope, self._harm.result.values
        if self._harm.result.has_consequences:
            events = dict(scope.events)
            if harms and rolled:
                named = {DAMAGE: rolled.damage, PROTECTION: rolled.protection, "taken": harms[0]}
                events |= {Name(key): term for key, term in named.items()}
            self._due = consequences.follow(resolution, scope, events, values, degree)

    def _make_it_last(self, resolution: Resolution, amount: Term) -> None:
        """It lands again, against protection, as each of the target's next turns starts."""
        context, turns = self.context, self.lands - 1
        if turns > 0:
            # Stored as a dice expression, which must stay one that can be read back.
            rules = {DAMAGE: str(max(-MAX_TOTAL, min(MAX_TOTAL, amount.value)))}
            if resolution.game.health.types:
                rules["type"] = context.weapon.values.get("type", "")
            timer, name = Timer("start", context.target.id, turns), context.weapon.name
            source, by = self._harm.source, context.attacker.id
            lasting = Condition("", name, name, rules, source, timer, by, lasting=True)
            conditions.give(resolution, context.target.id, lasting)
