"""A cell that holds whole items: their names, a short form, or a stat block's prose."""

import re
from collections.abc import Iterator
from typing import Any, cast

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, OptionalWhole, Record, Records, Whole
from broquel.exchange.dnd5e.prose import read_attacks
from broquel.exchange.spreadsheets.slots import Slot
from broquel.exchange.spreadsheets.values import Value, is_named, pieces, read_cell
from broquel.exchange.strict_json import looks_like_json, parse_json

_DESCRIBED = re.compile(r"([^.:,;]{1,60})[.:]\s+(\S.*)")
_PROSE = re.compile(r"[+-][0-9]{1,3} (?:melee|ranged|to hit)|\. \w.*\.")
_HIT = r"(?: (?:to hit|para \w{1,9}|al ataque))?"
_BONUS = re.compile(rf"(?<=[ (])([+-][0-9]{{1,2}}){_HIT} ?(?=\(?[0-9]*[dD][0-9])")
_AFTER_BONUS = re.compile(rf"([ (][+-][0-9]{{1,2}}{_HIT}) ?[,;/:] ?(?=[0-9]*[dD][0-9])")
_BETWEEN = re.compile(
    r"(?<=[\w)]) (?:/|\||and|or|e|ou|y|o) (?=[^\W\d][^\d,;()]{0,40}[ (]\(?[+-]\d)"
)
_FIELD = re.compile(
    r"([^\W\d][^\d:=+-]{0,30}?)[ :=]*([+-]?[0-9]+(?: ?[^\W\d]{1,7}\b(?! ?[:=+\d-]))?)"
)
_SHORT = re.compile(r"(.{1,80}?)\s*(?:[(:]\s*|\s(?=[0-9]*[dD][0-9]|\+[0-9]))(.+?)\)?")


def read_items(slot: Slot, cell: str) -> Value:
    """The checked items in the cell."""
    field = cast(Records, slot.field)
    if looks_like_json(cell):
        return Value(field.read(parse_json(cell)))
    if "to_hit" in slot.shape.by_key:
        attacks, rest = read_attacks(cell)
        if attacks or _PROSE.search(cell):
            is_partial = bool(rest) or any(sheet.NOTES.key in attack for attack in attacks)
            return Value(field.read(attacks), is_partial)
    found = [item for line in cell.split("\n") for item in _in_line(slot, line.strip())]
    return Value(field.read([item for item in found if item]), not all(found))


def _in_line(slot: Slot, line: str) -> Iterator[Record | None]:
    """None for what is too long to be an item's name."""
    described = _DESCRIBED.fullmatch(line)
    if described and slot.items in (sheet.TRAITS, sheet.EFFECTS):
        yield {sheet.NAME.key: described[1], sheet.NOTES.key: described[2]}
        return
    if "to_hit" in slot.shape.by_key:
        line = _BETWEEN.sub("; ", _AFTER_BONUS.sub(r"\1 ", line))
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
    """`Espada (1d6 C)`, `Bite +4 (1d6)`, `Broquel (P 1, C 1)` or `Shield +2`."""
    bonus = _BONUS.search(piece) if "to_hit" in slot.shape.by_key else None
    text = piece.replace(bonus[0], "", 1) if bonus else piece
    found = _SHORT.fullmatch(text) if len(text) <= MAX_NAME else None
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
    if bonus:
        item["to_hit"] = int(bonus[1])
    return {**item, sheet.NOTES.key: piece} if read.is_partial else item
