"""Equipment in the shape of 5e-database, as entries of the gear list."""

import re
from collections.abc import Sequence
from typing import Any

from broquel.core import sheet
from broquel.core.errors import BadInput, at
from broquel.core.fields import Record
from broquel.core.messages import msg, tr
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.block import WholeRecord
from broquel.exchange.dnd5e.json_values import Json, inner, number, objects, text, texts
from broquel.exchange.dnd5e.words import sentences
from broquel.exchange.grammar.lengths import cells
from broquel.exchange.grammar.text import flat
from broquel.systems.d20.sheet import DEX, LONG_RANGE, MAGICAL, PROPERTIES, STR

_Fields = dict[str, Any]
_CATEGORIES = ("category_range", "armor_category", "gear_category", "tool_category")
_EXTRA_DICE = re.compile(r"\b(?:extra|additional|plus) \d{1,3}d\d")
_WEAPON_BONUS = re.compile(
    r"you (?:gain|have) a \+(\d) bonus to attack (?:rolls )?and damage rolls made with "
    r"(?:it|this (?:magic )?\w{1,12})\.?"
)
_WORN = r"while (?:you (?:wear|are wearing)|wearing|holding) this \w{1,12}"
_ARMOUR_BONUS = re.compile(
    rf"(?:{_WORN}, )?you (?:gain|have) a \+(\d) bonus to (?:ac|armor class)"
    rf"(?P<saves> and saving throws)?(?: {_WORN})?\.?"
)


def is_equipment(value: Json) -> bool:
    return "equipment_category" in value or "equipment_categories" in value


def read_equipment(item: Json) -> WholeRecord:
    return WholeRecord(read_item(item))


def read_item(item: Json, is_magic: bool = False, modifiers: Sequence[Record] = ()) -> Record:
    """An unchecked entry. What is neither weapon nor armour is carried as a trait."""
    kinds = texts(item, "equipment_category") + texts(item, "equipment_categories")
    tags = kinds + [name for key in (*_CATEGORIES, "vehicle_category") for name in texts(item, key)]
    if "weapon_range" in item or "damage" in item:
        said = flat(" ".join([text(item, "weapon_range"), *kinds]))
        is_ranged = "ranged" in said or "distancia" in said
        fields = {CATEGORY: sheet.WEAPONS, **weapon_fields(item, is_ranged)}
    elif "armor_class" in item:
        fields = _armour(item, flat(" ".join([*tags, text(item, "index")])))
    else:
        fields = {CATEGORY: sheet.TRAITS}
    # A weapon's notes are shown at every hit, so its price and weight go among its tags.
    facts = _facts(item)
    notes = [line for key in ("desc", "description", "special") for line in texts(item, key)]
    if is_magic or modifiers:
        fields = _with_magic(fields, "\n".join(notes), is_magic, modifiers)
    if fields[CATEGORY] == sheet.WEAPONS:
        if _EXTRA_DICE.search(flat(" ".join(notes))):
            fields[sheet.NOT_PLAYED.key] = [{}]
        tags += texts(item, "properties") + texts(item, "mastery") + facts
    else:
        notes += facts
    return {"name": text(item, "name"), **fields, "tags": tags, "notes": "\n".join(notes) or None}


def _with_magic(
    fields: _Fields, description: str, is_magic: bool, given: Sequence[Record]
) -> _Fields:
    """A sentence that is only a bonus becomes a modifier. What else its text says is not played."""
    is_weapon = fields[CATEGORY] == sheet.WEAPONS
    stated: list[Record] = []
    has_more = False
    for start, end in sentences(description):
        low = " ".join(flat(description[start:end]).split())
        if is_weapon and not stated and (bonus := _WEAPON_BONUS.fullmatch(low)):
            stated += ({"to": key, "add": int(bonus[1])} for key in ("attack", "damage"))
        elif not stated and (bonus := _ARMOUR_BONUS.fullmatch(low)):
            keys = ("defence", "save") if bonus["saves"] else ("defence",)
            stated += ({"to": key, "add": int(bonus[1])} for key in keys)
        else:
            has_more = has_more or low.endswith(".")
    fields = {**fields, "modifiers": list(given or stated) or None}
    if is_weapon and is_magic:
        magical = {PROPERTIES.key: [MAGICAL]}
        uses = [use | magical for use in fields["as_weapon"] or ()]
        fields |= {**magical, "as_weapon": uses or None}
    if is_magic and has_more and (fields["modifiers"] or fields[CATEGORY] != sheet.TRAITS):
        fields[sheet.NOT_PLAYED.key] = [{}]
    return fields


def _damage(item: Json, key: str) -> _Fields:
    damage = inner(item, key)
    with at(key):
        dice = text(damage, "damage_dice")
        if count := number(damage, "dice_count"):  # As early editions of the file have it.
            faces = number(damage, "dice_value") or 1
            dice = f"{count}d{faces}" if faces > 1 else str(count)
        return {"damage": dice, "type": text(damage, "damage_type")}


def _range(item: Json, key: str) -> _Fields:
    ranges = inner(item, key)
    with at(key):
        feet, long = number(ranges, "normal"), number(ranges, "long")
    further = {LONG_RANGE.key: cells(str(long))} if long else {}
    return {"kind": sheet.RANGED, "range": feet and cells(str(feet)), **further}


def weapon_fields(item: Json, is_ranged: bool) -> _Fields:
    properties = {
        flat(text(each, "index") or text(each, "name")) for each in objects(item, "properties")
    }
    damage = _damage(item, "damage")
    melee = {"kind": sheet.MELEE, "reach": 2 if "reach" in properties else 1}
    main = (_range(item, "range") if is_ranged else melee) | damage
    uses = []
    if "two_handed_damage" in item:
        uses.append(main | _damage(item, "two_handed_damage") | {"name": tr("two-handed")})
    if "throw_range" in item and not is_ranged:
        uses.append(_range(item, "throw_range") | damage | {"name": tr("thrown"), "ability": STR})
    if "finesse" in properties:
        thrown = [
            use | {"name": tr("thrown, finesse"), "ability": DEX} for use in uses if "range" in use
        ]
        uses += [main | {"name": tr("finesse"), "ability": STR if is_ranged else DEX}, *thrown]
    return {**main, "as_weapon": uses or None}


def _armour(item: Json, kinds: str) -> _Fields:
    armour = inner(item, "armor_class")
    with at("armor_class"):
        base, most = number(armour, "base"), number(armour, "max_bonus")
        if base is None:
            raise BadInput(msg("“{key}” is missing", key="base"))
    if "shield" in kinds or "escudo" in kinds:
        return {CATEGORY: sheet.SHIELDS, "bonus": base}
    return {CATEGORY: sheet.ARMOUR, "base": base, "max_dex": most if armour.get("dex_bonus") else 0}


def _amount(item: Json, key: str) -> str:
    amount = inner(item, key)
    with at(key):
        return f"{text(amount, 'quantity')} {text(amount, 'unit')}".strip()


def _facts(item: Json) -> list[str]:
    contents = ", ".join(
        f"{text(entry, 'quantity')} × {text(entry, 'item')}" for entry in objects(item, "contents")
    )
    long = text(inner(item, "throw_range"), "long") or text(inner(item, "range"), "long")
    facts = (
        (cost := _amount(item, "cost")) and tr("Costs {price}", price=cost),
        (weight := text(item, "weight")) and tr("Weighs {n} lb.", n=weight),
        long and tr("Long range {n} ft.", n=long),
        (count := text(item, "quantity")) and tr("Comes in lots of {n}", n=count),
        (speed := _amount(item, "speed")) and tr("Speed {speed}", speed=speed),
        (load := text(item, "capacity")) and tr("Carries {load}", load=load),
        item.get("str_minimum") and tr("Needs STR {n}", n=text(item, "str_minimum")),
        item.get("stealth_disadvantage") and tr("Disadvantage on Stealth"),
        contents and tr("Holds {contents}", contents=contents),
    )
    return [fact for fact in facts if fact]
