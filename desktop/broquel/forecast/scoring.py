"""What each weapon, spell and multiattack is worth against a target, asked of the rules."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from operator import or_

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Grid
from broquel.core.dice import typical
from broquel.core.dice.compiling import BY_VALUE, ValueOf
from broquel.core.fields import Record
from broquel.core.fight import attacks, effects, multiattack, pools
from broquel.core.fight.actions import Attack
from broquel.core.fight.attack_odds import AttackOdds, SaveOdds
from broquel.core.fight.effect_areas import has_area
from broquel.core.fight.pair_cover import CoverResult, cover_result
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight, Place
from broquel.core.formulas.formula import changing_parts, names_in
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.rolling import RollRequest, RollResult

_MOST_SIGHTS = 50_000
_MOST_SHEETS = 2_000

_Changing = tuple[list[Callable[[ValueOf], int]], Reads]
Uses = tuple[Profile, ...]
"""What one turn can be spent on: a weapon, an effect, or the parts of a multiattack."""


class MedianDice:
    """Dice that always show the total nearest their mean."""

    def roll(self, ask: RollRequest) -> RollResult:
        return RollResult(typical(ask.dice))


class TurnOption(Struct, frozen=True):
    uses: Uses
    worth: float
    """The mean outcome, summed over its uses."""


def crowd(effect: Profile) -> int:
    """How many enemies an area is taken to catch, where no grid can say."""
    burst, cone, line, cube, wall, _ = (shape.of(effect.values) or 0 for shape in sheet.SHAPES)
    return max(1, burst, cube // 2, -(-cone // 2), -(-(line or wall) // 6))


def usable_profiles(game: Game, fighter: Combatant) -> list[Uses]:
    """All that it might spend its own turn on, whatever its pools hold."""
    parts = [part.key for part in game.schema.budget if part.amount and part != fields.REACTION]
    singles = (*fighter.held(sheet.WEAPONS), *fighter.held(sheet.EFFECTS))
    return [
        *(routine.uses for routine in multiattack.multiattacks(fighter)),
        *(
            (use,) * attacks.rays(game, fighter, use)
            for use in singles
            if fields.TAKES.of(use.values) in (*parts, fields.FREE)
        ),
    ]


def affordable(fighter: Combatant, uses: Uses) -> Iterator[Profile]:
    spent: Counter[str] = Counter()
    paid: set[str] = set()
    for use in uses:
        costs = [] if use.id in paid else pools.costs(fighter, use)
        if all(spent[pool.key] + amount <= pool.left for pool, amount in costs):
            spent.update({pool.key: amount for pool, amount in costs})
            if fields.TARGET_COUNT.of(use.values):
                paid.add(use.id)
            yield use


def means(fighter: Combatant) -> Hashable:
    """What it keeps up, and of each pool as much as one choice could take."""
    most = fighter.derived.get("most paid")
    if most is None:
        singles = ((use,) for use in fighter.profiles)
        choices = (*(routine.uses for routine in multiattack.multiattacks(fighter)), *singles)
        paid = [[use.values for use in uses if pools.has_cost(use)] for uses in choices]
        points = (sum(max(1, sheet.COST.of(values)) for values in each) for each in paid)
        most = fighter.derived["most paid"] = max(points, default=0), max(map(len, paid), default=0)
    kept = [
        (c.id, c.name, c.level)
        for c in fighter.conditions
        if c.sustains or fields.ESCAPE.key in c.rules
    ]
    return *(min(pool.left, most[pool.level > 0]) for pool in pools.pools(fighter)), *kept


class OptionScorer:
    """Odds off the board, each remembered under the values of all that its rules say they read."""

    def __init__(self, game: Game, fight: Fight) -> None:
        self.game = game
        self._open = self._now = replace(fight, board=None)
        self._kinds: dict[bytes, int] = {}
        self._sheets: dict[int, tuple[int, Record]] = {}
        for fighter in fight.combatants.values():
            self.kind(fighter)
        self._attack_odds: dict[Hashable, AttackOdds] = {}
        self._worths: dict[Hashable, float] = {}
        self._turn_options: dict[Hashable, list[TurnOption]] = {}
        self._sights: dict[Hashable, bool] = {}
        self._ready: dict[Hashable, list[Uses]] = {}
        self._parts: dict[tuple[str, ...], _Changing] = {}
        self._game_reads_health = Reads.HEALTH in game.reads
        self._game_reads_fight = bool(game.reads & (Reads.PLACES | Reads.TURN))

    def during(self, fight: Fight) -> "OptionScorer":
        """The same scorer and memory, with formulas judged as `fight` stands."""
        scorer = object.__new__(OptionScorer)
        scorer.__dict__ = {**self.__dict__, "_now": fight}
        return scorer

    def kind(self, fighter: Combatant) -> int:
        """Equal for combatants whose sheets are equal, but for hit points, which can be rolled."""
        found = self._sheets.get(id(fighter.sheet))
        if found is None:
            if len(self._sheets) > _MOST_SHEETS:
                self._sheets.clear()
            text = msgspec.json.encode({**fighter.sheet, "hp": 0})
            kind = self._kinds.setdefault(text, len(self._kinds))
            found = self._sheets[id(fighter.sheet)] = kind, fighter.sheet
        return found[0]

    def _changing(self, formulas: tuple[str, ...]) -> _Changing:
        """The parts of them that read the state of the fight, and what they read."""
        if formulas not in self._parts:
            vocabulary, parts, reads = self.game.schema.vocabulary, [], Reads.NOTHING
            for text in formulas:
                parts += changing_parts(text, vocabulary)
                reads = reduce(or_, names_in(text, vocabulary).values(), reads)
            self._parts[formulas] = list(map(BY_VALUE.value, dict.fromkeys(parts))), reads
        return self._parts[formulas]

    def reads(self, fighter: Combatant) -> Reads:
        """What its formulas read."""
        return self._changing(fighter.formulas)[1]

    def circumstances(self, attacker: Combatant, target: Combatant) -> Hashable:
        """The present values of all that the pair's rules read and `look` leaves out."""
        values: list[Hashable] = []
        if self._game_reads_health:
            for each in (attacker, target):
                values += [*each.health.items(), frozenset(each.spent.items())]
        if self._game_reads_fight:
            values += self._bearing(attacker, target), self._bearing(target, attacker)
        for holder, formulas in ((attacker, attacker.harm_formulas), (target, target.whens)):
            if formulas and (parts := self._changing(formulas)[0]):
                value_of = Situation(self.game, self._now, holder, attacker, target).value_of
                values += [int(part(value_of)) for part in parts]  # No stand-in stays unread.
        return tuple(values)

    def _bearing(self, fighter: Combatant, other: Combatant) -> Hashable:
        """What a game's own formulas can read of it, with only the two there and no board."""
        id, start = fighter.id, self._open
        given = [(c.name, c.by == other.id, c.level) for c in fighter.conditions]
        return fighter.team, fighter.moved, start.turn == id, id in start.waiting, *given

    def varies(self, fighter: Combatant, as_target: bool = False) -> bool:
        """Whether `circumstances` can hold anything because of it."""
        formulas = fighter.whens if as_target else fighter.harm_formulas
        by_game = self._game_reads_health or self._game_reads_fight
        return by_game or bool(formulas and self._changing(formulas)[0])

    def is_particular(self, fighter: Combatant, as_target: bool = False) -> bool:
        """Whether its odds depend on more than the two looks."""
        is_named = fighter.cover or any(condition.against for condition in fighter.conditions)
        return bool(is_named) or self.varies(fighter, as_target)

    def look(self, fighter: Combatant) -> Hashable:
        """Equal for combatants whose odds are the same, given and taken, if they can pay."""
        f, kind = fighter, self.kind(fighter)
        if not (f.conditions or f.lost or f.stances or f.overrides or f.cover):
            return kind, f.out
        return (
            kind,
            f.out,
            f.states,
            f.lost,
            f.stances,
            *f.overrides.items(),
            None,
            *f.cover.items(),
        )

    def supplies(self, fighter: Combatant) -> Hashable:
        """Equal for combatants who have the same look and abilities, and can pay for the same."""
        if not (fighter.spent or fighter.conditions):
            return self.look(fighter)
        return self.look(fighter), means(fighter)

    def pair(self, attacker: Combatant, target: Combatant) -> Hashable:
        key: Hashable = self.look(attacker), self.look(target)
        # Cover by hand and hiding can name one combatant among several of a kind.
        if target.cover or any(c.against for c in (*attacker.conditions, *target.conditions)):
            key = key, attacker.id, target.id
        if self.varies(attacker) or self.varies(target, as_target=True):
            return key, self.circumstances(attacker, target)
        return key

    def attack_odds(
        self,
        attacker: Combatant,
        weapon: Profile,
        target: Combatant,
        distance: int | None = None,
        level: int | None = None,
        cover: Cover = Cover.NONE,
        is_beside: bool = False,
    ) -> AttackOdds:
        """The attack's odds against the defender's best answer, with nothing in between."""
        level = pools.level_of(attacker, weapon) if level is None else level
        key = (self.pair(attacker, target), weapon.id, distance, level, cover, is_beside)
        if key not in self._attack_odds:
            pair = [replace(each, at=None, spent={}, used={}) for each in (attacker, target)]
            fight = self._open
            if is_beside:
                side = sheet.SIZE.of(attacker.sheet)
                fight = replace(fight, board=Grid.blank(side + sheet.SIZE.of(target.sheet), 20))
                pair = [replace(pair[0], at=(0, 0)), replace(pair[1], at=(side, 0))]
            both = {each.id: each for each in pair}
            fight = replace(fight, combatants=both, order=tuple(both))
            answers = [answer.key for answer in self.game.answers(target, weapon)] or [""]
            action = Attack(
                attacker.id, target.id, weapon.id, cover or None, distance, level=level or None
            )
            found = [
                AttackOdds(self.game, fight, replace(action, answer=a), self._now) for a in answers
            ]
            self._attack_odds[key] = min(found, key=lambda p: p.hit) if found[1:] else found[0]
        return self._attack_odds[key]

    def worth(
        self, attacker: Combatant, use: Profile, target: Combatant, distance: int | None = None
    ) -> float:
        """The mean outcome of one use on one target; 0 where it is not allowed."""
        is_weapon = use.kind == sheet.WEAPONS
        key = (
            self.pair(attacker, target),
            use.id,
            distance if is_weapon else None,
            pools.level_of(attacker, use),
        )
        if key not in self._worths:
            self._worths[key] = (
                self._weapon_worth(attacker, use, target, distance)
                if is_weapon
                else self._effect_worth(attacker, use, target)
            )
        return self._worths[key]

    def _weapon_worth(
        self, attacker: Combatant, weapon: Profile, target: Combatant, distance: int | None
    ) -> float:
        attack_odds = self.attack_odds(attacker, weapon, target, distance)
        if not attack_odds.allowed or not attack_odds.hit:
            return 0
        # Unless a formula reads it, distance is taken to change only the chance to hit.
        is_read = Reads.DISTANCE in self.reads(attacker) | self.reads(target)
        near = self.attack_odds(attacker, weapon, target)
        if distance is not None and near.hit and not is_read:
            return self.worth(attacker, weapon, target) * float(attack_odds.hit / near.hit)
        after = sum(self.worth(attacker, effect, target) for effect in attacker.on_hit(weapon))
        return float(attack_odds.mean) + float(attack_odds.hit) * after

    def _effect_worth(self, caster: Combatant, effect: Profile, target: Combatant) -> float:
        """Harm that it would do to its user, or only to an ally, is worth nothing."""
        aim = effects.Aim(caster, effect, level=pools.level_of(caster, effect))
        if fields.AFFECTS.of(effect.values) in (fields.SELF, fields.ALLIES):
            return 0
        if not effects.can_affect(self.game, self._now, aim, target):
            return 0
        if fields.DIVIDED.of(effect.values):
            aim = replace(
                aim, shares={target.id: effects.most_targets(self.game, self._now, aim) or 1}
            )
        return float(SaveOdds(self.game, self._now, aim, target, CoverResult()).mean)

    def in_sight(
        self,
        grid: Grid | None,
        attacker: Combatant,
        use: Profile,
        target: Combatant,
        spot: Place | None,
    ) -> bool:
        """Whether the target lacks total cover from `spot`. Creatures never give that much."""
        if not self.game.has_cover:
            return True
        key = (grid, self.pair(attacker, target), use.id, spot, attacker.elevation, target.body)
        if key not in self._sights:
            if len(self._sights) > _MOST_SIGHTS:
                self._sights.clear()
            cover = cover_result(Fight(board=grid), replace(attacker, at=spot), target, use)
            self._sights[key] = cover.degree != Cover.TOTAL
        return self._sights[key]

    def ready(self, fighter: Combatant) -> list[Uses]:
        """Its repertoire, less what it cannot pay for or do now."""
        key = self.supplies(fighter)
        if key not in self._ready:
            fighter = fighter.updated({"used": {}})
            paid = (
                tuple(affordable(fighter, uses)) for uses in usable_profiles(self.game, fighter)
            )
            self._ready[key] = [
                uses for uses in paid if uses and not any(attacks.why_cannot_act(fighter, uses[0]))
            ]
        return self._ready[key]

    def turn_options(
        self, attacker: Combatant, target: Combatant, enemies: int = 1
    ) -> Sequence[TurnOption]:
        """What can harm the target, best first. An area counts for up to `enemies` like it."""
        key = (self.pair(attacker, target), self.supplies(attacker), enemies)
        if key not in self._turn_options:

            def worth(use: Profile) -> float:
                caught = min(enemies, crowd(use)) if has_area(use) else 1
                return caught * self.worth(attacker, use, target)

            found = (TurnOption(uses, sum(map(worth, uses))) for uses in self.ready(attacker))
            self._turn_options[key] = sorted((p for p in found if p.worth), key=lambda p: -p.worth)
        return self._turn_options[key]
