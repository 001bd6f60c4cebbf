"""What "Add" puts in each list of a game or of house rules: something that already works."""

from collections.abc import Iterable, Sequence
from typing import Any

from broquel.app.rules.renaming import key_for, unused
from broquel.app.rules.ties import comparison_in
from broquel.core.dice import Dice
from broquel.core.fields import Choice, Field, Record, Records, Shape, Whole
from broquel.core.fight.state import alone
from broquel.core.messages import Message, msg, render, tr
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import USUAL_HITS
from broquel.systems.game_file.names import INITIATIVE
from broquel.systems.game_file.shapes import GameFormula, Section

_SHOWN_BY_KEY = ("attributes", "skills", "types")
_FIRST_VALUES = {"max": "3", "of": "attributes"}
_TIE_BREAKERS: list[tuple[Message, Record]] = [
    (msg("Players first"), {"first": "is_player"}),
    (msg("Enemies first"), {"first": "not is_player"}),
    (msg("The higher of a formula"), {"first": "max_hp"}),
]


def choices(
    game: DefinedGame, field: Records, present: Sequence[Record], taken: Iterable[str]
) -> list[tuple[Message, Record]]:
    """Each entry that can be added, with what to call it in a menu."""
    one = field.one or field.label
    starts: list[tuple[Message, Record]] = [(one, {})]
    if field.key == "results":
        starts = [*_results(game), (msg("Another result"), {"when": "0"})]
    elif field.key == "consequences":
        starts = _consequences()
    elif field.key == "fields":
        starts = _fields(game)
    elif field.key == "attributes" and (usual := game.definition.fields.attributes.each):
        starts = [(one, {"default": usual})]
    elif field.key == "ties":
        starts = _TIE_BREAKERS
    elif field.key == "wounds":
        starts = [(one, {"from": 1 + 3 * len(present), "boxes": "3"})]
    elif field.key == "answers":
        starts = [(one, {"against": game.definition.attack.get("against") or "0"})]
    taken = [*taken, *(entry.get("name", "") for entry in present)]
    found = [(name, _completed(field, name, start, present, taken)) for name, start in starts]
    if field.key == "numbers" and INITIATIVE not in game.definition.numbers:
        found.append((msg("Initiative"), {"key": INITIATIVE, "formula": "0", "signed": True}))
    return found


def _completed(
    field: Records, called: Message, start: Record, present: Sequence[Record], taken: list[str]
) -> Record:
    entry, name = dict(start), render(called)
    if field.key in _SHOWN_BY_KEY:
        return {**entry, "key": unused(name if field.key == "types" else name.split()[0], taken)}
    if "name" in field.shape.by_key:
        name = entry["name"] = unused(name, (each.get("name", "") for each in present), " ")
    return {**_required(field.shape, name, present, taken), **entry}


def _required(shape: Shape, name: str, present: Sequence[Record], taken: list[str]) -> Record:
    def first_value(field: Field[Any]) -> object:
        if field.key in ("key", "step"):
            taken.append(key_for(name, taken))
            return taken[-1]
        if isinstance(field, Section):
            return _required(field.shape, render(field.label), (), taken)
        if isinstance(field, Whole):
            return max((entry.get(field.key, 0) for entry in present), default=0) + 1
        if isinstance(field, Choice):
            return field.options[0].key
        return _FIRST_VALUES.get(field.key, "0" if isinstance(field, GameFormula) else name)

    return {field.key: first_value(field) for field in shape.fields if field.required}


def _fields(game: DefinedGame) -> list[tuple[Message, Record]]:
    found: list[tuple[Message, Record]] = [
        (msg("A number on characters"), {"holds": "number"}),
        (msg("A number on weapons"), {"holds": "number", "on": ["weapons"]}),
        (msg("A number on armour"), {"holds": "number", "on": ["armour"]}),
        (msg("A tick on weapons"), {"holds": "flag", "on": ["weapons"]}),
    ]
    if game.definition.fields.types.options:
        found.append((msg("Protection by type"), {"holds": "per_type", "on": ["armour"]}))
    return found


def _results(game: DefinedGame) -> list[tuple[Message, Record]]:
    best, worst = _extremes(game)
    rows = [
        {"from": 1, "text": tr("A glancing blow.")},
        {"from": 4, "text": tr("A deep cut."), "damage": "damage + 1d6"},
    ]
    critical = {"when": best, "counts_as": "critical", "damage": "damage + damage"}
    if game.record.get("builds_on"):  # It has a critical on 20 already, which doubles the dice.
        critical = {"when": "natural >= 19", "counts_as": "critical"}
    return [
        (msg("Critical hit"), critical),
        (msg("Fumble"), {"when": worst, "counts_as": "miss", "loses": "weapon"}),
        (msg("Table of results"), {"when": best, "counts_as": "hit", "table": "1d6", "rows": rows}),
    ]


def _consequences() -> list[tuple[Message, Record]]:
    rows = [
        {"from": 1, "text": tr("It lands on a leg.")},
        {"from": 3, "text": tr("It lands on the body.")},
        {"from": 6, "text": tr("It lands on the head.")},
    ]
    heavy = {"when": "taken >= 5", "text": tr("{{target}} reels from the blow.")}
    return [
        (msg("Heavy blow"), heavy),
        (msg("Hit location"), {"table": "1d6", "rows": rows}),
        (msg("Another consequence"), {}),
    ]


def _extremes(game: DefinedGame) -> tuple[str, str]:
    """Tests for the attacker's best roll and its worst, as this game rolls."""
    attack = game.definition.attack
    if game.record.get("builds_on"):
        return "margin >= 10", "natural = 1"
    if not attack.get("roll"):
        return "target.hp <= half(target.max_hp)", "hp = 1"
    scope = game.scope(alone({}))
    dice = Dice(scope.dice(attack["roll"]).dice.groups).bare
    if not dice.groups or any(group.successes or group.explodes for group in dice.groups):
        return "margin >= 3", "margin <= -3"
    high, low = f"natural = {dice.highest}", f"natural = {dice.lowest}"
    comparison = comparison_in(attack.get("hits") or USUAL_HITS)
    return (low, high) if comparison and comparison.rolls_under else (high, low)
