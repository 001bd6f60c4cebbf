"""A fight as plain tables for the kernel, where the rules' declared reads prove them exact."""

from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import dice, sheet
from broquel.core.ability_fields import THEN
from broquel.core.fight import pools
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.conditions import endings
from broquel.core.fight.state import Combatant
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.planning import keeps_turn_when_out
from broquel.forecast.programs import Programs, programs_of
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import RUTHLESS, SIMPLE, SOUND, target_priority

MAX_STATES = 100_000
"""Tables hold a state for each point of each combatant's health. Past this, there are none."""

Chances = dict[int, float]


class KernelCombatant(Struct, frozen=True):
    """A combatant, as the kernel sees it."""

    id: str
    team: str
    tactic: str
    reserve: int
    """The harm that puts it out."""
    left: int
    """Its gauge at the start, which any reserve above it shields."""
    full: int
    harm_tables: dict[int, int]
    """For each combatant that it can harm, the index of the table of a turn's harm."""
    ranks: dict[tuple[int, ...], float]
    """The chance of each place in the order; lower acts first."""
    has_acted: bool
    """Its turn in the present round has gone by."""


class Tables(Struct, frozen=True):
    combatants: tuple[KernelCombatant, ...]
    harms: tuple[Chances, ...]
    party: str
    programs: Programs | None = None
    """Where everyone plays by the scorer. They then stand in for the combatants' harm tables."""


def target_priorities(combatant: KernelCombatant, tactic: str) -> list[float]:
    """How a tactic rates the combatant with each amount of its reserve left, from 1 up."""
    return [
        target_priority(tactic, min(n, combatant.left), combatant.full)
        for n in range(1, combatant.reserve + 1)
    ]


def tables_of(scorer: OptionScorer, request: ForecastRequest) -> Tables | None:
    """None where tables would leave something out, be too large, or hold no harm."""
    reserves = [scorer.game.health.reserve(fighter) for fighter in request.fighters]
    known = [reserve for reserve in reserves if reserve is not None]
    if len(known) < len(reserves) or sum(known) > MAX_STATES:
        return None
    if any(_more_than_tables(scorer, request)):
        return None
    return _Builder(scorer, request).tables(known)


def _more_than_tables(scorer: OptionScorer, request: ForecastRequest) -> Iterator[bool]:
    game, fight = scorer.game, request.fight
    yield bool(request.rolled or game.orders_each_round or game.reads & Reads.CHANGING)
    for fighter in request.fighters:
        yield fight.board is not None and fighter.at is not None
        yield keeps_turn_when_out(game, fight, fighter)
        yield bool(fighter.triggers or scorer.reads(fighter) & Reads.CHANGING)
        yield any(modifier.once for modifier in fighter.modifiers)
        yield any(c.timer or endings(game, c) for c in fighter.conditions)
        yield any(sheet.HEAL.of(effect.values) for effect in fighter.held(sheet.EFFECTS))
        yield any(pool.recharge and pool.left < pool.full for pool in pools.pools(fighter))


class _Builder:
    def __init__(self, scorer: OptionScorer, request: ForecastRequest) -> None:
        self._scorer, self._game, self._request = scorer, scorer.game, request
        self._fight, self._fighters = request.fight, request.fighters
        self._harms: list[Chances] = []
        self._indexes: dict[Hashable, int | None] = {}
        self._ranks: dict[Hashable, dict[tuple[int, ...], float]] = {}
        self._is_exact = True

    def tables(self, reserves: Sequence[int]) -> Tables | None:
        combatants = tuple(map(self._combatant, self._fighters, reserves))
        tactics, programs = {combatant.tactic for combatant in combatants}, None
        if tactics <= {SOUND, RUTHLESS}:
            programs = programs_of(self._scorer, self._fight, self._fighters, reserves)
        if not (self._is_exact and self._harms and (programs or tactics <= {*SIMPLE})):
            return None
        return Tables(combatants, tuple(self._harms), self._request.party, programs)

    def _combatant(self, fighter: Combatant, reserve: int) -> KernelCombatant:
        fight, gauge = self._fight, self._game.health.gauge(fighter)
        enemies = len(fight.enemies(fighter))
        harm_tables = {
            position: index
            for position, target in enumerate(self._fighters)
            if target.standing and target.team != fighter.team
            if (index := self._table(fighter, target, enemies)) is not None
        }
        return KernelCombatant(
            fighter.id,
            fighter.team,
            self._request.tactics.of(fighter),
            reserve,
            gauge.left,
            gauge.full,
            harm_tables,
            self._ranks_of(fighter),
            has_acted=bool(fight.round) and fighter.id not in (fight.turn, *fight.waiting),
        )

    def _ranks_of(self, fighter: Combatant) -> dict[tuple[int, ...], float]:
        game, place = self._game, self._fight.order.index(fighter.id)
        if self._fight.round:
            return {(place,): 1}
        if not game.rolls_initiative or fighter.initiative is not None:
            return {(*game.rank(fighter), place): 1}
        look = self._scorer.look(fighter)
        if look not in self._ranks:
            self._ranks[look] = _rolled_ranks(game, fighter, game.initiative_dice(fighter).whole)
        return {(*rank, place): chance for rank, chance in self._ranks[look].items()}

    def _table(self, attacker: Combatant, target: Combatant, enemies: int) -> int | None:
        key = (self._scorer.pair(attacker, target), self._scorer.supplies(attacker), enemies)
        if key not in self._indexes:
            self._indexes[key] = None
            if attacks := self._best_attacks(attacker, target, enemies):
                self._indexes[key] = len(self._harms)
                self._harms.append(_summed(attacks))
        return self._indexes[key]

    def _best_attacks(
        self, attacker: Combatant, target: Combatant, enemies: int
    ) -> list[AttackOdds]:
        """The attacks of its best option."""
        scorer = self._scorer
        options = scorer.turn_options(attacker, target, enemies)
        uses = options[0].uses if options else ()
        self._is_exact &= all(self._only_harms(attacker, use, target) for use in uses)
        return [
            scorer.attack_odds(attacker, use, target)
            for use in uses
            if use.kind == sheet.WEAPONS and scorer.worth(attacker, use, target)
        ]

    def _only_harms(self, attacker: Combatant, use: Profile, target: Combatant) -> bool:
        if use.kind != sheet.WEAPONS or pools.costs(attacker, use):
            return False
        if attacker.on_hit(use) or use.values.get(THEN):
            return False
        return self._scorer.attack_odds(attacker, use, target).attack_rule.only_harms


def _rolled_ranks(game: Game, fighter: Combatant, die: dice.Dice) -> dict[tuple[int, ...], float]:
    bonus, weights = game.initiative(fighter).value, dice.weights(die)
    ranks: dict[tuple[int, ...], float] = {}
    for total, ways in weights.items():
        rank = game.rank(replace(fighter, initiative=total + bonus))
        ranks[rank] = ranks.get(rank, 0) + ways / sum(weights.values())
    return ranks


def _summed(attacks: Sequence[AttackOdds]) -> Chances:
    summed: Chances = {0: 1}
    for attack_odds in attacks:
        before, summed = summed, {}
        for outcome, chance in attack_odds.outcomes.items():
            share = float(chance)
            for harm, so_far in before.items():
                summed[harm + outcome] = summed.get(harm + outcome, 0) + share * so_far
    return summed
