"""The `dice` of a step, by the keys under which the engine asks for them."""

import re
from collections.abc import Iterator, Mapping

from broquel.core import sheet
from broquel.core.ability_fields import STAYS, THEN
from broquel.core.errors import BadInput, at
from broquel.core.fields import MAX_NAME, Record, entries, expected, whole
from broquel.core.fight import roster, turns
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.items import further_effects
from broquel.core.messages import msg
from broquel.core.names import fold, suggesting, unknown_name
from broquel.core.rolling import Roller, RollRequest, RollResult
from broquel.exchange.script import naming

_ROLLS = ("attack", "added", "defence", "damage", "heal", "stealth", "death_save", "check")
_WITHOUT_ROLLS = ("next", "move", "damage")
_COUNT = re.compile(r"[<>]?=[0-9]+$")
"""After a roll's key, as in `attack=1`: how many of its dice show those faces."""
_BY_COMBATANT = {
    "saves": "save",
    "added_to_saves": "added",
    "concentration": "concentration",
    "opposed": "opposed",
    "rerolls": "reroll",
    "die": "die",
    "initiative": "initiative",
}


class Rolls:
    """The dice of one who joins before the start are kept until initiative is rolled."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._early: dict[str, int] = {}

    def typed(self, fight: Fight, step: Record) -> dict[str, int]:
        return (self._early if step["do"] == "start" else {}) | dict(
            _given(self._game, fight, step)
        )

    def remember(self, fight: Fight, step: Record) -> None:
        """Take note of a step that was played on `fight`."""
        if step["do"] == "join" and not fight.round:
            self._early.pop(_newcomer_key(fight), None)  # An undone join had the same id.
            self._early.update(_given(self._game, fight, step))


class StepDice:
    """The dice that a step gives, and the rest rolled.

    A trigger or an effect on a hit takes those under its name in `for`, and the step's `saves`.
    A step that rolls nothing itself leaves each of its other dice to the first trigger that asks.
    """

    def __init__(self, given: Mapping[str, int], rest: Roller, verb: str = "") -> None:
        self._given, self._rest = given, rest
        self._spare = set(given) if verb in _WITHOUT_ROLLS else set()

    def roll(self, ask: RollRequest) -> RollResult:
        keys = [ask.key]
        if ask.within:
            key = ask.key.rpartition("#")[0].rpartition("/")[2]
            keys = [_key_for(ask.within, key)]
            if key.partition(".")[0] in _BY_COMBATANT.values() and "." in key:
                keys.append(key)
            elif key in self._spare and keys[0] not in self._given:
                self._spare.remove(key)
                keys.append(key)
        elif ask.key.startswith("death_save."):
            keys.append("death_save")
        for key in keys:
            if key in self._given:
                return RollResult(ask.check(self._given[key]))
        return self._rest.roll(ask)


def _key_for(name: str, key: str) -> str:
    return f"{key}#{fold(name)}"


def _newcomer_key(fight: Fight) -> str:
    return turns.initiative_key(roster.next_id(fight))


def _given(game: Game, fight: Fight, step: Record) -> Iterator[tuple[str, int]]:
    given, verb = step.get("dice"), step["do"]
    if given is None:
        return
    if verb == "join" and not isinstance(given, Mapping):
        yield _newcomer_key(fight), whole(given)
        return
    for name, shown in _by_name(given):
        with at(name[:MAX_NAME]):
            if verb == "join":
                yield _newcomer_key(fight), whole(shown)
            elif verb == "start":
                yield turns.initiative_key(naming.combatant(fight, name).id), whole(shown)
            elif name == "for":
                yield from _nested_rolls(game, fight, shown)
            else:
                yield from _rolls(game, fight, name, shown)


def _nested_rolls(game: Game, fight: Fight, given: object) -> Iterator[tuple[str, int]]:
    kinds = (sheet.TRIGGERS, sheet.ON_HIT, THEN)
    known = {
        each.name
        for fighter in fight.combatants.values()
        for profile in fighter.profiles
        for each in (profile, *further_effects(profile))
        if each.kind in kinds or STAYS.of(each.values)
    } | {trigger.name for listed in game.triggers.values() for trigger in listed}
    known.update(game.own_effects)
    for name, rolls in _by_name(given):
        if fold(name) not in map(fold, known):
            raise unknown_name(name[:MAX_NAME], known)
        with at(name):
            for roll, shown in _by_name(rolls):
                yield from ((_key_for(name, key), n) for key, n in _rolls(game, fight, roll, shown))


def _rolls(game: Game, fight: Fight, key: str, shown: object) -> Iterator[tuple[str, int]]:
    if key in _BY_COMBATANT:
        for name, die in _by_name(shown):
            yield f"{_BY_COMBATANT[key]}.{naming.combatant(fight, name).id}", whole(die)
    elif key == "damage" and isinstance(shown, list):
        for number, part in enumerate(entries(shown), 1):
            yield "damage" if number == 1 else f"damage.{number}", whole(part)
    elif _COUNT.sub("", key) in (*_ROLLS, *game.own_rolls):
        yield key, whole(shown)
    else:
        raise BadInput(
            suggesting(
                msg("there is no roll called “{name}”", name=key),
                key,
                (*_ROLLS, *game.own_rolls, *_BY_COMBATANT),
            )
        )


def _by_name(value: object) -> list[tuple[str, object]]:
    if not isinstance(value, Mapping):
        raise expected(msg("names with numbers"), value)
    return [(name, shown) for name, shown in value.items() if shown is not None]
