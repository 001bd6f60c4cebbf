"""The spells of 5e-database and Open5e, Open5e's equipment, and the other lists of both."""

import re
from typing import Any

from broquel.core import sheet
from broquel.core.errors import at
from broquel.core.messages import tr
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e import equipment, spell_records
from broquel.exchange.dnd5e.block import WholeRecord
from broquel.exchange.dnd5e.json_values import Json, is_set, listed, number, text, texts
from broquel.exchange.dnd5e.open5e import is_open5e, names
from broquel.exchange.dnd5e.spell_text import SpellText
from broquel.exchange.grammar.text import flat

_COMPONENTS = {"verbal": "V", "somatic": "S", "material": "M"}
_RANGE = re.compile(r"(\d{1,4})(?:\.0)? ?/ ?(\d{1,4})")
_DICE = re.compile(r"\d{1,2}d\d{1,3}")
_FLAGS = ("finesse", "heavy", "light", "reach", "thrown", "two_handed", "versatile")


def is_spell(value: Json) -> bool:
    return "casting_time" in value and "name" in value


def read_spell(spell: Json) -> WholeRecord:
    return spell_records.read_spell(spell_text(spell))


def spell_text(spell: Json) -> SpellText:
    """Only its prose counts: the figures beside it are wrong or partial for many spells."""
    duration = text(spell, "duration")
    concentrates = [is_set(spell, key) for key in ("concentration", "requires_concentration")]
    if any(concentrates) and "concentration" not in flat(duration):
        duration = f"Concentration, {duration[:1].lower()}{duration[1:]}"
    classes = names(spell, "classes") + text(spell, "dnd_class").split(",")
    reaction = text(spell, "reaction_condition")
    return SpellText(
        name=text(spell, "name"),
        level=text(spell, "level_int") or text(spell, "level"),
        time=", ".join(filter(None, (text(spell, "casting_time"), reaction))),
        range=text(spell, "range_text") or text(spell, "range"),
        duration=duration,
        text="\n".join(texts(spell, "desc") + texts(spell, "higher_level")),
        components=_components(spell),
        is_ritual=is_set(spell, "ritual"),
        tags=(*(school.title() for school in names(spell, "school")), *classes),
    )


def _components(spell: Json) -> str:
    if "components" in spell:
        letters, material = ", ".join(texts(spell, "components")), text(spell, "material")
    else:
        letters = ", ".join(letter for key, letter in _COMPONENTS.items() if is_set(spell, key))
        material = text(spell, "material_specified")
    return f"{letters} ({material.rstrip('.')})" if material else letters


def is_open5e_item(value: Json) -> bool:
    marks = ("damage_dice", "base_ac", "ac_base", "rarity", "weapon")
    return is_open5e(value) and any(key in value for key in marks)


def read_open5e_item(item: Json) -> WholeRecord:
    """A weapon or a suit of armour, alone or inside an item; or any other item."""
    weapon, armour = (
        item[key] if isinstance(item.get(key), dict) else item for key in ("weapon", "armor")
    )
    kinds = names(item, "category") + names(item, "type")
    rarity = names(item, "rarity")
    attunement = tr("Needs attunement") if _needs_attunement(item) else ""
    given: dict[str, Any] = {
        "name": text(item, "name"),
        "equipment_categories": kinds + rarity,
        "desc": [text(item, "desc"), attunement],
        "weight": _trimmed(text(item, "weight").removesuffix("lb.")),
    }
    if price := _trimmed(text(item, "cost")):
        given["cost"] = {"quantity": price, "unit": "gp" if price[-1].isdigit() else ""}
    if "damage_dice" in weapon:
        given |= _weapon(weapon, flat(" ".join(kinds)))
    elif "base_ac" in armour or "ac_base" in armour:
        given |= _armour(armour, "shield" in flat(" ".join((*kinds, given["name"]))))
    return WholeRecord(equipment.read_item(given, bool(rarity) or is_set(item, "is_magic_item")))


def _needs_attunement(item: Json) -> bool:
    return is_set(item, "requires_attunement") or "requires" in str(item.get("requires_attunement"))


def _trimmed(amount: str) -> str:
    amount = re.sub(r"\.0+$|(?<=\.\d)0+$", "", amount.strip())
    return "" if amount == "0" else amount


def _properties(weapon: Json) -> list[str]:
    """In words, as "thrown (range 20/60)"."""
    found = [flag.replace("_", "-") for flag in _FLAGS if is_set(weapon, f"is_{flag}")]
    for each in listed(weapon, "properties"):
        holder = each if isinstance(each, dict) else {"property": each}
        with at("properties"):
            detail = text(holder, "detail")
            found.append(text(holder, "property") + (f" ({detail})" if detail else ""))
    return found


def _weapon(weapon: Json, kinds: str) -> Json:
    properties = _properties(weapon)
    said, type = flat("; ".join(properties)), "".join(names(weapon, "damage_type"))
    given: dict[str, Any] = {
        "damage": {"damage_dice": text(weapon, "damage_dice"), "damage_type": type},
        "properties": [{"name": each.partition(" (")[0].title()} for each in properties],
    }
    versatile = _DICE.search(f"{text(weapon, 'versatile_dice')} {said.partition('versatile')[2]}")
    if versatile:
        given["two_handed_damage"] = {"damage_dice": versatile[0], "damage_type": type}
    stated = _RANGE.search(said)
    normal = number(weapon, "range") or (stated and stated[1])
    is_ranged = "ranged" in kinds or bool(normal and "thrown" not in said)
    if normal:
        long = number(weapon, "long_range") or (stated and stated[2])
        given["range" if is_ranged else "throw_range"] = {"normal": normal, "long": long}
    return {**given, "weapon_range": "Ranged" if is_ranged else "Melee"}


def _armour(armour: Json, is_shield: bool) -> Json:
    base = (number(armour, "base_ac") or number(armour, "ac_base") or 0) + (
        number(armour, "plus_flat_mod") or 0
    )
    adds_dex = is_set(armour, "plus_dex_mod") or is_set(armour, "ac_add_dexmod")
    most = number(armour, "plus_max") or number(armour, "ac_cap_dexmod")
    strength = text(armour, "strength_requirement") or text(armour, "strength_score_required")
    is_noisy = [is_set(armour, f"{start}stealth_disadvantage") for start in ("", "grants_")]
    return {
        "armor_class": {"base": base, "dex_bonus": adds_dex, "max_bonus": most},
        "index": "shield" if is_shield else "",
        "str_minimum": strength,
        "stealth_disadvantage": any(is_noisy),
    }


def is_reference(value: Json) -> bool:
    """A class, a level, a skill, a condition or any other entry of the two collections."""
    return is_open5e(value) or ("index" in value and str(value.get("url")).startswith("/api/"))


def read_reference(entry: Json) -> WholeRecord:
    """Kept as text, to be looked up or carried."""
    owner = text(entry, "subclass") or text(entry, "class") if "level" in entry else ""
    name = text(entry, "full_name") or text(entry, "name") or f"{owner} {text(entry, 'level')}"
    lines = texts(entry, "desc")
    if die := text(entry, "hit_die"):
        lines.append(tr("Hit die: d{n}", n=die))
    lines += (", ".join(texts(entry, key)) for key in ("features", "proficiencies"))
    notes = "\n".join(filter(None, lines))
    return WholeRecord({CATEGORY: sheet.TRAITS, "name": name.strip(), "notes": notes or None})
