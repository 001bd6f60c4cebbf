"""One that can hardly walk moves by its flying or swimming speed, which a trait then gives it."""

from broquel.core import modifiers, sheet
from broquel.core.fields import Record
from broquel.core.messages import msg, render
from broquel.exchange.dnd5e.block import Draft
from broquel.exchange.grammar.lengths import FEET
from broquel.exchange.grammar.speed import other_speeds, unit_of_speeds

_TAG = "speed"
_NAMES = {"fly": msg("Flying speed"), "swim": msg("Swimming speed")}
_SLOWEST_WALK = 2


def add_other_speed(draft: Draft) -> None:
    walk, text = sheet.SPEED.of(draft.values), draft.block.lines.get("speed", "")
    if walk >= _SLOWEST_WALK or any(map(is_other_speed, draft.values.get(sheet.TRAITS, ()))):
        return
    speeds = other_speeds(text, unit_of_speeds([text], may_be_metric=True) or FEET)
    if mode := next((mode for mode in _NAMES if speeds.get(mode, 0) > walk), None):
        modifier = {"to": modifiers.SPEED.key, "add": speeds[mode] - walk}
        trait = {"name": render(_NAMES[mode]), "modifiers": [modifier], "tags": [_TAG]}
        draft.add(sheet.TRAITS, trait)


def is_other_speed(trait: Record) -> bool:
    return _TAG in sheet.TAGS.of(trait) and not sheet.NOTES.of(trait)
