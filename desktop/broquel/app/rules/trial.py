"""Trying rules on a campaign's characters before they are in force."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.refitting import refitted_records, refitted_rulings, set_aside
from broquel.core import sheet
from broquel.core.arithmetic import equation, number
from broquel.core.errors import BroquelError
from broquel.core.fields import Record
from broquel.core.fight import engine
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.narration import Line, Narrator
from broquel.core.fight.state import alone
from broquel.core.items import Profile
from broquel.core.messages import Message, render, tr
from broquel.core.rolling import Roller
from broquel.forecast.matchups import duel
from broquel.forecast.scoring import OptionScorer
from broquel.systems.game_file.defined_game import DefinedGame


class ShownValue(Struct, frozen=True):
    """Something that a sheet shows."""

    label: str
    value: str
    working: str = ""


class Difference(Struct, frozen=True):
    before: ShownValue | None
    after: ShownValue | None


class Trial:
    """A campaign's sheets as they would be under `game`. It remembers each sheet by its id."""

    def __init__(self, store: CampaignStore, game: DefinedGame) -> None:
        self.rulings, self._dropped = refitted_rulings(game, store.head.rulings)
        self.game = game.under(self.rulings)
        self._sheets: dict[str, Record] = {}
        self._odds: dict[tuple[str, str, str], AttackOdds | None] = {}
        self._numbers: dict[str, dict[str, ShownValue]] = {}

    def _fitted(self, character: Record) -> Record:
        if (id := sheet.ID.of(character)) not in self._sheets:
            self._sheets[id] = refitted_records(self.game, "characters", [character])[0]
        return self._sheets[id]

    def weapons(self, character: Record) -> Sequence[Profile]:
        return alone(self._fitted(character)).held(sheet.WEAPONS)

    def set_aside(self, earlier: "Trial", characters: Sequence[Record]) -> list[Message]:
        pairs = ((character, self._fitted(character)) for character in characters)
        return [*self._dropped, *set_aside(earlier.game, self.game, pairs)]

    def differences(self, earlier: "Trial", character: Record) -> list[Difference]:
        before, after = earlier._numbers_of(character), self._numbers_of(character)
        return [
            Difference(before.get(key), after.get(key))
            for key in {**after, **before}
            if key not in before or key not in after or before[key].value != after[key].value
        ]

    def _numbers_of(self, character: Record) -> dict[str, ShownValue]:
        if (id := sheet.ID.of(character)) not in self._numbers:
            self._numbers[id] = dict(self._shown(character))
        return self._numbers[id]

    def _shown(self, character: Record) -> Iterator[tuple[str, ShownValue]]:
        fitted = self.game.with_common_parts(self._fitted(character))
        for stat in self.game.stats(alone(fitted), self.rulings):
            label, value = render(stat.term.label), number(stat.term.value, stat.signed)
            yield stat.key, ShownValue(label, value, equation(stat.term))
            if stat.detail:
                does = tr("{weapon} does", weapon=label)
                yield f"{stat.key} detail", ShownValue(does, render(stat.detail))
        for pool in sheet.POOLS.of(fitted):
            name = sheet.NAME.of(pool)
            yield f"pool {name}", ShownValue(name, str(sheet.MAXIMUM.of(pool)))

    def odds(self, attacker: Record, weapon: str, target: Record) -> AttackOdds | None:
        """Against the target's best answer, with both rested and in reach."""
        if (key := (sheet.ID.of(attacker), weapon, sheet.ID.of(target))) not in self._odds:
            self._odds[key] = self._new_odds(attacker, weapon, target)
        return self._odds[key]

    def first_allowed(self, pairs: Iterable[tuple[Record, Record]]) -> tuple[str, str, str] | None:
        """The ids of an attacker, a weapon and a target to which the rules have no objection."""
        for attacker, target in pairs:
            with suppress(BroquelError):
                for weapon in self.weapons(attacker):
                    if (odds := self.odds(attacker, weapon.id, target)) and odds.allowed:
                        return sheet.ID.of(attacker), weapon.id, sheet.ID.of(target)
        return None

    def _new_odds(self, attacker: Record, weapon: str, target: Record) -> AttackOdds | None:
        fight = duel(self.game, self._fitted(attacker), self._fitted(target), self.rulings)
        first, second = fight.combatants.values()
        fight = replace(fight, round=1, turn=first.id)
        for profile in first.held(sheet.WEAPONS):
            if profile.id == weapon:
                return OptionScorer(self.game, fight).attack_odds(first, profile, second)
        return None

    def roll(self, odds: AttackOdds, dice: Roller) -> list[Line]:
        """The attack's lines in a log."""
        fight = odds.context.fight
        first, second = fight.combatants
        fight = replace(fight, round=1, turn=odds.action.who, order=(first, second))
        step = engine.resolve(self.game, fight, [odds.action], dice, force=True)
        return list(Narrator(fight).lines(step))
