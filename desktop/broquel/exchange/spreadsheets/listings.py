"""A cell that holds whole items: their names, a short form, or a stat block's prose."""

import re
from collections.abc import Iterator
from typing import Any, cast

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, OptionalWhole, Record, Records, Whole
from broquel.core.messages import render
from broquel.exchange.dnd5e.attack_lists import Attacks, read_attacks, read_listed
from broquel.exchange.dnd5e.attacks import MELEE, RANGED
from broquel.exchange.grammar.text import Parsed, flat
from broquel.exchange.spreadsheets.slots import Slot
from broquel.exchange.spreadsheets.values import is_named, pieces, read_cell
from broquel.exchange.strict_json import looks_like_json, parse_json

_DESCRIBED = re.compile(r"([^.:,;]{1,60})[.:]\s+(\S.*)")
_PROSE = re.compile(r"[+-][0-9]{1,3} (?:melee|ranged|to hit)|\. \w.*\.")
_MAGIC_WEAPON = re.compile(r"[^\d,;()]{1,60} \+[123]")
_ONLY_NAME = re.compile(r"[A-ZÀ-Ý][^\s.]*(?: [^\s.(]+){0,3}(?: \([^()]{1,60}\))?")
_FIELD = re.compile(
    r"([^\W\d][^\d:=+-]{0,30}?)[ :=]*([+-]?[0-9]+(?: ?[^\W\d]{1,7}\b(?! ?[:=+\d-]))?)"
)
_SHORT = re.compile(r"(.{1,80}?)\s*(?:[(:]\s*|\s(?=[0-9]*[dD][0-9]|\+[0-9]))(.+?)\)?")


def read_items(slot: Slot, cell: str, header: str) -> Parsed[Attacks]:
    """The unchecked items in the cell. Only weapons make multiattacks."""
    if looks_like_json(cell):
        listed = cast(Records, slot.field).read(parse_json(cell))
        return Parsed(Attacks(list(map(dict, listed))))
    is_gear = re.search(r"weapon|arma", flat(header))
    is_only_names = is_gear and all(map(_is_weapon_name, pieces(cell)))
    if "to_hit" in slot.shape.by_key and not is_only_names:
        kind = re.search(f"{MELEE}|{RANGED}", flat(header))
        read = read_attacks(cell, kind[0] if kind else "")
        if not read.value.weapons and re.match(r"[+\d]", cell):  # Its figures, with no name.
            name = header[:MAX_NAME] or render(slot.label)
            read = read_listed(cell, kind[0] if kind else "", name) or read
        if read.value.weapons or _PROSE.search(cell):
            return _with_names(slot, read)
    found = [item for line in cell.split("\n") for item in _in_line(slot, line.strip())]
    return Parsed(Attacks([dict(item) for item in found if item]), "" if all(found) else cell)


def _is_weapon_name(piece: str) -> bool:
    """Among weapons, "Longsword +1" is a name. Among attacks, "Bite +1" has a bonus."""
    return bool(_MAGIC_WEAPON.fullmatch(piece)) or not re.search(r"[0-9]", piece)


def _with_names(slot: Slot, read: Parsed[Attacks]) -> Parsed[Attacks]:
    """Beside attacks with their figures, a cell may only name others."""
    left = read.left.split("; ")
    names = [piece for piece in left if _ONLY_NAME.fullmatch(piece) and read.value.weapons]
    more = [dict(item) for name in names for item in _in_line(slot, name) if item]
    attacks = Attacks([*read.value.weapons, *more], read.value.routines)
    return Parsed(attacks, "; ".join(piece for piece in left if piece not in names), read.doubts)


def _in_line(slot: Slot, line: str) -> Iterator[Record | None]:
    """None for what is too long to be an item's name."""
    described = _DESCRIBED.fullmatch(line)
    if described and slot.items in (sheet.TRAITS, sheet.EFFECTS):
        yield {sheet.NAME.key: described[1], sheet.NOTES.key: described[2]}
        return
    for piece in pieces(line):
        is_name = len(piece) <= MAX_NAME // 3
        item = _short_form(slot, piece) or _with_fields(slot, piece)
        yield item or ({sheet.NAME.key: piece} if is_name else None)


def _with_fields(slot: Slot, piece: str) -> Record | None:
    """`Lanza (bLA 2, bLD 1)` or `Arco (alcance 2, nA 1)`."""
    found = _SHORT.fullmatch(piece) if len(piece) <= MAX_NAME else None
    if not found or _FIELD.sub("", found[2]).strip(" ,;"):
        return None
    item: dict[str, Any] = {sheet.NAME.key: found[1]}
    for name, shown in _FIELD.findall(found[2]):
        known = (f for f in slot.shape.fields if is_named(f, name) and f.key not in item)
        if not isinstance(field := next(known, None), Whole | OptionalWhole):
            return None
        try:
            item[field.key] = read_cell(Slot(field, slot.shape, field.label), shown).value
        except BadInput:
            return None
    return item


def _short_form(slot: Slot, piece: str) -> Record | None:
    """`Espada (1d6 C)`, `Broquel (P 1, C 1)` or `Shield +2`."""
    found = _SHORT.fullmatch(piece) if len(piece) <= MAX_NAME else None
    main = next((f for f in slot.shape.fields if f.key in (sheet.DAMAGE.key, "ip", "bonus")), None)
    if not found or not main:
        return None
    try:
        read = read_cell(Slot(main, slot.shape, main.label), found[2])
    except BadInput:
        return None
    if read.value is None or (main.key == sheet.DAMAGE.key and found[2].startswith("+")):
        return None
    item: dict[str, Any] = {sheet.NAME.key: found[1], **read.besides, main.key: read.value}
    return {**item, sheet.NOTES.key: piece} if read.is_partial else item
