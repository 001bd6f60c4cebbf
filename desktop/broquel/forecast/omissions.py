"""What a forecast leaves out: what the rules do not play, and what the tactics never choose."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.core import not_played, sheet
from broquel.core.ability_fields import BARS, CREATURE, ENDS_SPELLS, GIVES, TELEPORTS, THEN
from broquel.core.fields import Record
from broquel.core.fight.conditions import leaves_condition
from broquel.core.fight.effects import needs_targets
from broquel.core.fight.multiattack import multiattacks
from broquel.core.fight.state import Combatant
from broquel.core.modifiers import ANOTHER_TURN
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.repertoire import is_weighed
from broquel.forecast.tactics import RUTHLESS, SOUND

_DECISIVE_TAGS = frozenset({"legendary", "spellcasting", "lair"})
_NOT_WEIGHED = (TELEPORTS, ENDS_SPELLS, sheet.CREATES, CREATURE, BARS)


class Omission(Struct, frozen=True):
    character: str
    names: tuple[str, ...]
    flatters: bool
    """Spells or legendary actions of an enemy are among them, so the party's odds are too good."""


def omissions(request: ForecastRequest) -> tuple[Omission, ...]:
    found: dict[tuple[str, bool], Omission] = {}
    for fighter in request.fighters:
        name, is_enemy = sheet.NAME.of(fighter.sheet), fighter.team != request.party
        if fighter.standing and (name, is_enemy) not in found:
            marked = [mark.item for mark in not_played.of_character(fighter.sheet)]
            is_scored = request.tactics.of(fighter) in (SOUND, RUTHLESS)
            unchosen = list(_never_weighed(fighter) if is_scored else _never_chosen(fighter))
            names = tuple(dict.fromkeys(map(sheet.NAME.of, (*unchosen, *marked))))
            is_decisive = (bool(unchosen) and not is_scored) or any(map(_has_decisive_tag, marked))
            found[name, is_enemy] = Omission(name, names, is_enemy and is_decisive)
    return tuple(omission for omission in found.values() if omission.names)


def _has_decisive_tag(item: Record) -> bool:
    return not _DECISIVE_TAGS.isdisjoint(sheet.TAGS.of(item))


def _never_weighed(fighter: Combatant) -> Iterator[Record]:
    """The items whose effects change the fight in a way that the scorer cannot put a worth on."""
    triggered = [trigger.item for trigger in fighter.triggers]
    for effect in fighter.held(sheet.EFFECTS):
        changes = any(field.of(effect.values) for field in _NOT_WEIGHED)
        changes = changes or _gives_turns(effect.values)
        does_anything = needs_targets(effect) or leaves_condition(effect.values)
        is_left_out = changes or (does_anything and not is_weighed(effect))
        if is_left_out and effect.item not in triggered:
            yield effect.item


def _gives_turns(values: Record) -> bool:
    given = (entry for part in (values, *values.get(THEN, ())) for entry in part.get(GIVES, ()))
    return any(entry["to"] == ANOTHER_TURN.key for entry in given)


def _never_chosen(fighter: Combatant) -> Iterator[Record]:
    """The items whose effects the rules can play, and that the simple tactics never use."""
    in_routines = {use.id for routine in multiattacks(fighter) for use in routine.uses}
    for effect in fighter.held(sheet.EFFECTS):
        values = effect.values
        is_used = effect.id in in_routines or sheet.DAMAGE.of(values) or sheet.HEAL.of(values)
        if not (is_used or sheet.NEEDS_NO_RULES.of(effect.item)):
            yield effect.item
