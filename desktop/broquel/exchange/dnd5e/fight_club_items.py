"""The items and feats of a compendium for Fight Club 5e, as entries of the gear list."""

import re
from collections.abc import Iterator
from typing import Any

from broquel.core import sheet
from broquel.core.errors import at
from broquel.core.fields import Record, expected
from broquel.core.messages import msg, tr
from broquel.exchange.dnd5e import equipment
from broquel.exchange.dnd5e.block import Remark, WholeRecord
from broquel.exchange.dnd5e.fight_club import said, values
from broquel.exchange.dnd5e.json_values import Json, is_set, listed, text_of
from broquel.exchange.dnd5e.words import ABILITIES
from broquel.exchange.grammar.text import flat
from broquel.exchange.safe_xml import TEXT

_TYPES = {
    "LA": "Light Armor",
    "MA": "Medium Armor",
    "HA": "Heavy Armor",
    "S": "Shield",
    "M": "Melee Weapon",
    "R": "Ranged Weapon",
    "A": "Ammunition",
    "RD": "Rod",
    "ST": "Staff",
    "WD": "Wand",
    "RG": "Ring",
    "P": "Potion",
    "SC": "Scroll",
    "W": "Wondrous Item",
    "G": "Adventuring Gear",
    "$": "Money",
}
_MOST_FROM_DEX = {"LA": None, "MA": 2, "HA": 0, "S": 0}
_DAMAGE_TYPES = {
    "B": "bludgeoning",
    "P": "piercing",
    "S": "slashing",
    "A": "acid",
    "C": "cold",
    "F": "fire",
    "FC": "force",
    "L": "lightning",
    "N": "necrotic",
    "PS": "poison",
    "PY": "psychic",
    "R": "radiant",
    "T": "thunder",
}
_PROPERTIES = {
    "A": "Ammunition",
    "F": "Finesse",
    "H": "Heavy",
    "L": "Light",
    "LD": "Loading",
    "R": "Reach",
    "S": "Special",
    "T": "Thrown",
    "2H": "Two-Handed",
    "V": "Versatile",
    "M": "Martial",
}
_BONUSES: dict[str, Record] = {
    "ac": {"to": "defence"},
    "saving throws": {"to": "save"},
    "initiative": {"to": "initiative"},
    "hp": {"to": "hp"},
    "weapon attacks": {"to": "attack", "when": "not magic"},
    "melee attacks": {"to": "attack.melee"},
    "ranged attacks": {"to": "attack.ranged"},
    "weapon damage": {"to": "damage", "when": "not magic"},
    "melee damage": {"to": "damage", "when": "melee"},
    "ranged damage": {"to": "damage", "when": "ranged"},
}
_MODIFIER = re.compile(r"([a-z ]{1,40}?) ?([+-] ?\d{1,3})")


def read_item(item: Json) -> WholeRecord:
    code = said(item, "type").upper()
    given: dict[str, Any] = {
        "name": said(item, "name"),
        "equipment_category": _TYPES.get(code, code),
        "desc": [said(item, "detail"), said(item, "prerequisite"), said(item, "text", "\n")],
        "weight": _plain_number(said(item, "weight")),
        "str_minimum": said(item, "strength"),
        "stealth_disadvantage": is_set(item, "stealth"),
    }
    if price := _plain_number(said(item, "value")):
        given["cost"] = {"quantity": price, "unit": "gp"}
    if code in ("M", "R") or (code != "A" and said(item, "dmg1")):
        given |= _weapon(item, code)
    elif code in _MOST_FROM_DEX and (base := said(item, "ac")):
        most = _MOST_FROM_DEX[code]
        given["armor_class"] = {"base": base, "dex_bonus": most != 0, "max_bonus": most}
    remarks: list[Remark] = []
    modifiers = list(_modifiers(item, "damage" in given, remarks))
    entry = equipment.read_item(given, is_set(item, "magic"), modifiers)
    return WholeRecord(entry, tuple(remarks))


def _plain_number(text: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", text)


def _weapon(item: Json, code: str) -> Json:
    type = said(item, "dmgType")
    type = _DAMAGE_TYPES.get(type.upper(), type)
    codes = [each.strip() for each in ",".join(values(item, "property")).split(",") if each.strip()]
    given: dict[str, Any] = {
        "weapon_range": "Ranged" if code == "R" else "Melee",
        "damage": {"damage_dice": said(item, "dmg1"), "damage_type": type},
        "properties": [{"name": _PROPERTIES.get(each.upper(), each)} for each in codes],
    }
    if dice := said(item, "dmg2"):
        given["two_handed_damage"] = {"damage_dice": dice, "damage_type": type}
    if text := said(item, "range"):
        feet = re.fullmatch(r"(\d{1,5})(?: ?/ ?(\d{1,5}))?(?: ?f(?:ee)?t\.?)?", text)
        if not feet:
            with at("range"):
                raise expected(msg("a range in feet, such as 20/60"), text)
        given["range" if code == "R" else "throw_range"] = {"normal": feet[1], "long": feet[2]}
    return given


def _modifiers(item: Json, is_weapon: bool, remarks: list[Remark]) -> Iterator[Record]:
    """From `<modifier category="bonus">ac +1</modifier>`. A weapon's count only for itself."""
    seen = []
    for element in listed(item, "modifier"):
        given = element if isinstance(element, dict) else {TEXT: element}
        category, text = flat(text_of(given.get("@category"))), text_of(given.get(TEXT))
        found = _MODIFIER.fullmatch(flat(text))
        modifier = _modifier(category, found[1], int(found[2].replace(" ", ""))) if found else None
        if modifier is None:
            remarks.append(Remark("text", tr("Modifier"), f"{text} ({category})"))
            continue
        head = modifier["to"].partition(".")[0]
        if is_weapon and head in ("attack", "damage"):
            modifier = {"to": head, "add": modifier["add"]}
        if not is_weapon or modifier not in seen:
            seen.append(modifier)
            yield modifier


def _modifier(category: str, name: str, amount: int) -> Record | None:
    if category in ("bonus", "") and name in _BONUSES:
        return {**_BONUSES[name], "add": amount}
    if category in ("bonus", "") and name == sheet.SPEED.key and amount % 5 == 0:
        return {"to": name, "add": amount // 5}
    prefix = {"ability score": "attribute", "saving throw": "save"}.get(category)
    return (
        {"to": f"{prefix}.{ABILITIES[name]}", "add": amount}
        if prefix and name in ABILITIES
        else None
    )
