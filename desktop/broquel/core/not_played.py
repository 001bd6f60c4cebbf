"""What a sheet says and the rules do not play. Sheets, reminders and forecasts all ask here."""

import re
from collections.abc import Iterator

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.items import items
from broquel.core.messages import Message, msg

_REMARK = re.compile(r" \([^()]*\)$|: \d+ × .*")
_AS_EFFECT = sheet.PROFILE_KEYS[sheet.EFFECTS]
_RULES_OF_A_TRAIT = ("modifiers", *sheet.NESTED)
_RULES_OF_AN_EFFECT = (
    *_RULES_OF_A_TRAIT,
    *(
        f.key
        for f in (sheet.DAMAGE, sheet.HEAL, sheet.CONDITION, *sheet.GRID_CHANGES, fields.LEVEL)
    ),
    *(f.key for f in (fields.ENDS, fields.ENDS_SPELLS, fields.PUSH, fields.TELEPORTS)),
    *(
        f.key
        for f in (
            fields.SPLITS,
            fields.CREATURE,
            fields.LEAVES,
            fields.BARS,
            fields.FREES,
            fields.LIFE,
            fields.TALLY,
            fields.RESTORES,
            fields.ENDS_CONCENTRATION,
        )
    ),
    *(fields.GIVES, fields.GIVES_TRIGGERS, fields.THEN),
)
_EFFECTS = tuple(rule for rule in _RULES_OF_AN_EFFECT if rule != fields.LEVEL.key)


class NotPlayed(Struct, frozen=True):
    """Something of an item's or a multiattack's that is left to the GM."""

    name: str
    text: str
    on: str
    """When to remind the GM: the key of a moment, `sheet.WHEN_USED`, or nothing for never."""
    item: Record


def of_item(key: str, item: Record) -> list[NotPlayed]:
    """An item's marks. A trait or an effect that is only text counts as marked, unless it says
    that it needs no rules. `key` is that of its list.
    """
    name, notes = sheet.NAME.of(item), sheet.NOTES.of(item)
    if marks := sheet.NOT_PLAYED.of(item):
        return [
            NotPlayed(name, sheet.LEFT_TO_GM.of(mark) or notes, sheet.REMIND_ON.of(mark), item)
            for mark in marks
        ]
    if sheet.NEEDS_NO_RULES.of(item):
        return []
    if key == sheet.TRAITS and not _has_any(item, _RULES_OF_A_TRAIT):
        return [NotPlayed(name, notes, "", item)]
    if key == sheet.EFFECTS and not _has_any(item, _RULES_OF_AN_EFFECT):
        return [NotPlayed(name, notes, sheet.WHEN_USED, item)]
    return []


def _has_any(item: Record, keys: tuple[str, ...]) -> bool:
    """A further effect that does nothing is only there to be paid for."""
    if any(item.get(key) not in (None, "", [], ()) for key in keys if key != _AS_EFFECT):
        return True
    return any(_has_any(use, _RULES_OF_AN_EFFECT) for use in item.get(_AS_EFFECT, ()))


def can_matter(ability: Record, item: Record) -> bool:
    """Whether using it changes a fight, or may as the GM rules it."""
    return _has_any(ability, _EFFECTS) or bool(sheet.NOT_PLAYED.of(item)) or _goes_on(item)


def _goes_on(item: Record) -> bool:
    """Whether it has a further use that needs it to have been cast."""
    uses = (use for key in sheet.PROFILE_KEYS.values() for use in item.get(key, ()))
    return any(fields.AGAIN.of(use) for use in uses)


def of_character(character: Record) -> Iterator[NotPlayed]:
    """Those of all that it has equipped, and of its multiattacks."""
    for key, item in items(character):
        if sheet.EQUIPPED.of(item):
            yield from of_item(key, item)
    for routine in sheet.MULTIATTACKS.of(character):
        yield from of_item(sheet.MULTIATTACKS.key, routine)


def label(key: str, item: Record) -> Message | None:
    """The item's mark in a few words, if it has one."""
    if not of_item(key, item):
        return None
    has_rules = key not in (sheet.TRAITS, sheet.EFFECTS) or _has_any(item, _EFFECTS)
    return msg("partly played") if has_rules else msg("not played")


def names(character: Record) -> list[str]:
    """Without a remark such as "(3/Day)", and without the attacks that tell multiattacks apart."""
    found = (_REMARK.sub("", mark.name) or mark.name for mark in of_character(character))
    return list(dict.fromkeys(found))
