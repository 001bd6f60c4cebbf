"""The sheet of one who has taken another creature's form."""

from collections.abc import Iterator, Sequence
from typing import Any

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fields import Field, Record
from broquel.core.items import items
from broquel.core.names import fold
from broquel.systems.d20 import sheet as s
from broquel.systems.hit_points import HP, HP_DICE

_WHO_IT_IS = (
    *(sheet.ID, sheet.NAME, sheet.SIDE, sheet.PORTRAIT, sheet.EXPERIENCE),
    *(s.CHALLENGE, s.CLASS, s.CLASS_LEVEL),
)
_OF_CASTING = (
    *(s.SPELL_ABILITY, s.CASTER_LEVEL, s.SPELL_DC, s.SPELL_ATTACK),
    *(sheet.SLOTS, sheet.SHORT_REST_SLOTS),
)
_DEFENCES = (s.RESISTANT, s.IMMUNE, s.VULNERABLE, sheet.CONDITION_IMMUNITIES)
_NEVER_TAKEN: tuple[Field[Any], ...] = (
    sheet.PRESENT,
    sheet.KEPT,
    s.CLASS_BASIS,
    s.FIGHTING_STYLE,
    sheet.SLOTS,
)
_OUT_OF_TURN = tuple(part for part in s.SCHEMA.budget if part.is_out_of_turn)


def in_form(own: Record, other: Record, keeps: Sequence[str]) -> Record:
    """The other's sheet, with who it is and what it `keeps` from its own."""
    kept: list[Field[Any]] = [*_WHO_IT_IS]
    if HP.key in keeps:
        kept += [HP, HP_DICE]
    if s.FEATURES.key in keeps and any(field.key in own for field in _OF_CASTING):
        kept += _OF_CASTING
    left_out = {field.key for field in (*kept, *_NEVER_TAKEN)}
    merged = {key: value for key, value in other.items() if key not in left_out}
    merged |= {field.key: own[field.key] for field in kept if field.key in own}
    scores = {a.key: s.ATTRIBUTES.get(own, a.key) for a in s.ABILITIES if a.key in keeps}
    merged[s.ATTRIBUTES.key] = {**s.ATTRIBUTES.of(other), **scores}
    if s.PROFICIENCIES.key in keeps:
        merged |= _proficiencies(own, other)
    if s.RESISTANCES.key in keeps:
        merged |= {f.key: _joined(f.of(other), f.of(own)) for f in _DEFENCES}
    merged |= _items(own, other, keeps)
    return {key: value for key, value in merged.items() if value not in ([], {})}


def _joined(first: Sequence[Any], second: Sequence[Any]) -> list[Any]:
    return [*first, *(entry for entry in second if entry not in first)]


def _proficiencies(own: Record, other: Record) -> Record:
    """Those of both, with the better bonus."""
    skills = dict(s.SKILLS.of(own))
    for name, bonus in s.SKILLS.of(other).items():
        name, own_bonus = s.SKILLS.find(own, name) or (name, bonus)
        skills[name] = max(bonus, own_bonus)
    return {
        s.SKILLS.key: skills,
        s.SAVES.key: _joined(s.SAVES.of(own), s.SAVES.of(other)),
        s.PROFICIENCY.key: max(map(s.PROFICIENCY.of, (own, other))),
    }


def _items(own: Record, other: Record, keeps: Sequence[str]) -> Record:
    """The form's come first, so that its attack is the usual one."""
    kept = list(_own_items(own, keeps))
    names = {fold(sheet.NAME.of(item)) for key, item in kept if key != sheet.WEAPONS}
    ids = {sheet.ID.of(item) for _, item in kept}
    lists: dict[str, list[Record]] = {key: [] for key in sheet.LISTS}
    for key, item in items(other):
        is_new = fold(sheet.NAME.of(item)) not in names and sheet.ID.of(item) not in ids
        if is_new and _comes_with_the_body(item, other):
            lists[key].append(item)
    for key, item in kept:
        lists[key].append(item)
    routines = sheet.MULTIATTACKS.of(own) if s.ATTACKS.key in keeps else ()
    own_pools = {fold(sheet.NAME.of(pool)): pool for pool in sheet.POOLS.of(own)}
    used = {fold(sheet.POOL.of(use)) for _, item in kept for use in _uses(item)}
    pools = [pool for pool in sheet.POOLS.of(other) if fold(sheet.NAME.of(pool)) not in used]
    return {
        **lists,
        sheet.MULTIATTACKS.key: _joined(sheet.MULTIATTACKS.of(other), routines),
        sheet.POOLS.key: [*pools, *(pool for name, pool in own_pools.items() if name in used)],
    }


def _own_items(own: Record, keeps: Sequence[str]) -> Iterator[tuple[str, Record]]:
    named = set(map(fold, keeps))
    for key, item in items(own):
        is_spell = fields.LEVEL.key in item
        part = ""
        if key == sheet.TRAITS or is_spell:
            part = s.FEATURES.key
        elif key in (sheet.WEAPONS, sheet.EFFECTS):
            part = s.ATTACKS.key
        name = sheet.NAME.of(item).partition(" (")[0]
        if not named.isdisjoint(map(fold, (part, name, *sheet.TAGS.of(item)))):
            yield key, item


def _uses(item: Record) -> Iterator[Record]:
    yield item
    for key in sheet.NESTED:
        yield from item.get(key, ())


def _comes_with_the_body(item: Record, other: Record) -> bool:
    """Class features, spells from slots, and legendary and lair actions do not."""
    if sheet.ID.of(item).startswith(sheet.CLASS_FEATURE):
        return False
    if fields.LEVEL.key in item and sheet.SLOTS.of(other) and not fields.NO_SLOT.of(item):
        return False
    taken = {fields.TAKES.of(use) for use in _uses(item)}
    given = {modifier["to"] for modifier in item.get("modifiers", ())}
    return not any(part.key in taken or part.target.key in given for part in _OUT_OF_TURN)
