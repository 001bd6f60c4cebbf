"""The preview's list of records, each with the numbers that it will have."""

from collections.abc import Sequence

from msgspec import Struct

from broquel.app.transfer.fight_merging import EXPLANATIONS, FightFate, FightOutcome
from broquel.app.transfer.importing import Plan
from broquel.app.transfer.merging import HealthDifference, Outcome
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.encounter import COMBATANTS
from broquel.core.fight.state import alone
from broquel.core.game import Game
from broquel.core.items import profiles
from broquel.core.messages import Words, counted, msg, msg_in, tr
from broquel.core.phrases import joined
from broquel.core.schema import CATEGORY
from broquel.exchange.report import Reading
from broquel.ui.kit.text_table import Row, TextTable

_KINDS = {
    "characters": msg("Character"),
    "encounters": msg("Encounter"),
    "conditions": msg("Condition"),
    "templates": msg("Template"),
}
_FATES = {
    "new": msg_in("import", "New"),
    "update": msg_in("import", "Updated"),
    "same": msg_in("import", "Unchanged"),
    "skip": msg_in("import", "Skipped"),
    "keep": msg_in("import", "Second copy"),
}
_FIGHT_FATES: dict[FightFate, Words] = {
    "new": _FATES["new"],
    "same": _FATES["same"],
    "longer": _FATES["update"],
    "skipped": _FATES["skip"],
    "shorter": _FATES["skip"],
    "undone": _FATES["skip"],
    "second": _FATES["keep"],
    "diverged": _FATES["keep"],
    "restored": msg_in("import", "Brought back"),
}


class _AboutRules(Struct, frozen=True):
    name: str
    text: Words


_Line = Outcome | FightOutcome | HealthDifference | _AboutRules


class RecordList(TextTable):
    def __init__(self) -> None:
        columns = (tr("Name"), 210), (tr("Kind"), 130), (tr("Result"), 110), (tr("Details"), 200)
        super().__init__(tr("Records"), columns)
        self._lines: Sequence[_Line] = ()

    def name_at(self, row: int) -> Words:
        return self._lines[row].name

    def show_plan(self, plan: Plan | None, readings: Sequence[Reading]) -> None:
        """First come the rules, health, fights and records that the GM should look at."""
        lines: list[_Line] = []
        faulty = {f.record for reading in readings for f in (*reading.unread, *reading.doubts)}
        if plan:
            lines += (_AboutRules(plan.head.name, text) for text in plan.rule_notes)
            lines += (*plan.health, *(fight for fight in plan.fights if fight.is_notable))
            lines += sorted(plan.outcomes, key=lambda outcome: outcome.name not in faulty)
            lines += (fight for fight in plan.fights if not fight.is_notable)
        self._lines = lines

        def row_at(position: int) -> Row:
            line = lines[position]
            if isinstance(line, _AboutRules):
                return (line.name, tr("Rules"), "", line.text), True
            if isinstance(line, HealthDifference):
                fate = _FATES["update" if line.is_taken else "skip"]
                return (line.name, tr("Carried health"), fate, line.explanation), line.is_taken
            if isinstance(line, FightOutcome):
                cells = line.name, tr("Fight"), _FIGHT_FATES[line.fate], EXPLANATIONS[line.fate]
                return cells, False
            return _line(line, faulty)

        self.show_rows(len(lines), row_at)


def _line(outcome: Outcome, faulty: set[str]) -> Row:
    game, record = outcome.game, outcome.record
    kind = game.schema.lists[record[CATEGORY]].one if outcome.kind == "gear" else None
    cells = sheet.NAME.of(record), kind or _KINDS[outcome.kind], _FATES[outcome.fate]
    return (*cells, _numbers(game, outcome)), outcome.name in faulty


def _numbers(game: Game, outcome: Outcome) -> Words:
    record = outcome.record
    if outcome.kind == "encounters":
        return counted("{n} combatant", "{n} combatants", len(COMBATANTS.of(record)))
    if outcome.kind == "gear" and (key := record[CATEGORY]) != sheet.TRAITS:
        return game.describe(alone({key: [record]}), next(profiles(key, record)))
    if outcome.kind != "characters":
        return sheet.NOTES.of(record)
    fighter = alone(record)
    stats = game.stats(fighter, {})
    parts = [
        f"{stat.term.label} {number(stat.term.value, stat.signed)}"
        for stat in stats
        if stat.group == stats[0].group
    ]
    for weapon in fighter.held(sheet.WEAPONS):
        bonus, does = game.attack_bonus(fighter, weapon).value, game.describe(fighter, weapon)
        parts.append(f"{weapon.name} {number(bonus, game.signs_attack)} ({does})")
    return joined(*parts)
