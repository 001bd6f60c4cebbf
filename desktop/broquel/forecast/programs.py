"""Sound play as tables, for a fight in which it only chooses among plain attacks.

A *program* is what a combatant has still to do in its turn: choose, or make the rest of a
multiattack. The worths are the scorer's own.
"""

from collections.abc import Hashable, Sequence

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fight import pools
from broquel.core.fight.state import Combatant, Fight
from broquel.forecast.repertoire import Repertoires
from broquel.forecast.scoring import OptionScorer, Uses
from broquel.forecast.values import Chances, Valuer, by_health

DONE = -1


class Choice(Struct, frozen=True):
    """What a program does to a target with some amount of health left."""

    worth: float = 0
    harm: int = 0
    """The index of the table of one attack's harm."""
    then: int = DONE


class Programs(Struct, frozen=True):
    first: tuple[int, ...]
    """Each combatant's, as its turn starts."""
    choices: tuple[tuple[Choice, ...], ...]
    """By program: for each combatant in turn, one for each amount of its health, from 0 up."""
    harms: tuple[Chances, ...]


def programs_of(
    scorer: OptionScorer, fight: Fight, fighters: Sequence[Combatant], reserves: Sequence[int]
) -> Programs | None:
    """None where anyone has more to choose from than plain attacks."""
    builder, options = _Builder(scorer, fight, fighters, reserves), []
    for fighter in fighters:
        if (found := _plain_options(scorer, fighter)) is None:
            return None
        options.append(found)
    first = tuple(builder.program(f, uses) for f, uses in zip(fighters, options, strict=True))
    return (
        Programs(first, tuple(builder.choices), tuple(builder.harms)) if builder.is_plain else None
    )


def _plain_options(scorer: OptionScorer, fighter: Combatant) -> tuple[Uses, ...] | None:
    repertoire = Repertoires(scorer).of(fighter)
    budget = (part.target.key for part in scorer.game.schema.budget)
    if fighter.conditions or fighter.modifying(*budget) or repertoire.support:
        return None
    if repertoire.offence.keys() - {repertoire.parts[0]}:
        return None
    ready = repertoire.offence.get(repertoire.parts[0], [])
    for use in (use for each in ready for use in each.uses):
        has_more = fighter.on_hit(use) or use.values.keys() & {fields.THEN, fields.WHEN.key}
        if use.kind != sheet.WEAPONS or has_more or pools.costs(fighter, use):
            return None
    return tuple(each.uses for each in ready) if all(each.kept == 1 for each in ready) else None


class _Builder:
    def __init__(
        self,
        scorer: OptionScorer,
        fight: Fight,
        fighters: Sequence[Combatant],
        reserves: Sequence[int],
    ) -> None:
        self._scorer, self._valuer = scorer, Valuer(scorer, fight)
        self._targets = list(zip(fighters, reserves, strict=True))
        self.choices: list[tuple[Choice, ...]] = []
        self.harms: list[Chances] = []
        self.is_plain = True
        self._programs: dict[Hashable, int] = {}
        self._tables: dict[Hashable, int] = {}

    def program(self, user: Combatant, options: tuple[Uses, ...]) -> int:
        if not any(options):
            return DONE
        ids = tuple(tuple(use.id for use in uses) for uses in options)
        is_named = any(target.cover for target, _ in self._targets)
        key = self._scorer.look(user), user.team, ids, user.id if is_named else None
        if key not in self._programs:
            known: dict[Hashable, list[Choice]] = {}
            row: list[Choice] = []
            for target, reserve in self._targets:
                alike = self._scorer.pair(user, target), target.team, reserve
                if alike not in known:
                    known[alike] = self._against(user, options, target, reserve)
                row += known[alike]
            self._programs[key] = len(self.choices)
            self.choices.append(tuple(row))
        return self._programs[key]

    def _against(
        self, user: Combatant, options: tuple[Uses, ...], target: Combatant, reserve: int
    ) -> list[Choice]:
        best = [Choice()] * (reserve + 1)
        if target.team == user.team or not target.standing:
            return best
        threat = self._valuer.threat(target)
        for uses in options:
            does = self._valuer.of_weapons(self._scorer, user, uses, 0, target)
            harm, then = self._table(user, uses[:1], target), self.program(user, (uses[1:],))
            for left in range(1, reserve + 1):
                if (worth := threat * by_health(does.share(left), left)) > best[left].worth:
                    best[left] = Choice(worth, harm, then)
        return best

    def _table(self, user: Combatant, weapon: Uses, target: Combatant) -> int:
        key = self._scorer.pair(user, target), weapon[0].id
        if key not in self._tables:
            odds = self._scorer.attack_odds(user, weapon[0], target)
            self.is_plain &= odds.attack_rule.only_harms and odds.allowed and odds.mean > 0
            self._tables[key] = len(self.harms)
            self.harms.append({amount: float(chance) for amount, chance in odds.outcomes.items()})
        return self._tables[key]
