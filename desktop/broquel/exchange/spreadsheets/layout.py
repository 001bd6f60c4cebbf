"""Records as the rows of a sheet that reads back to the same records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput
from broquel.core.fields import Flag, Numbers, Record, Records
from broquel.core.game import Game
from broquel.core.messages import msg, render
from broquel.core.schema import CATEGORY
from broquel.exchange.item_ids import mentioned_ids
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.matching import Matcher
from broquel.exchange.spreadsheets.slots import (
    BY_HEADER,
    CHARACTERS,
    GAME,
    GEAR,
    LENGTHS,
    Slot,
    Slots,
    contents,
    slots_of,
)
from broquel.exchange.spreadsheets.values import read_cell

Cell = str | int | float
_MOST_ITEMS = 25
"""A longer list goes in one cell, as JSON."""
_LEFT_OUT = (sheet.ID.key, sheet.PORTRAIT.key, sheet.ORIGIN.key)


class Layout(Struct, frozen=True):
    title: str
    headers: Sequence[str]
    slots: Sequence[Slot]
    rows: Sequence[Sequence[Cell]] = ()


def lay_out(game: Game, holds: str, records: Iterable[Record]) -> Layout:
    slots = slots_of(game, holds)
    rows = [{GAME.key: game.key, **dict(_cells(slots, record))} for record in records]
    used = {GAME.key, sheet.NAME.key}.union(*rows)
    items = [slot for key in used if (slot := slots.get(key)) and slot.items]
    last = {
        key: max((s.entry for s in items if s.items == key), default=0) for key in slots.in_items
    }
    listed = [s for key in last for n in range(1, last[key] + 1) for s in slots.item(key, n)]
    name, notes = slots.own[sheet.NAME.key], slots.own[sheet.NOTES.key]
    own = [slot for slot in slots.own.values() if slot not in (name, notes)]
    columns = [slot for slot in (name, *own, *listed, notes) if slot.key in used]
    table = [[row.get(slot.key, "") for slot in columns] for row in rows]
    return _headed(slots, columns, table)


def empty_layouts(game: Game) -> list[Layout]:
    """A sheet for characters, with room for two weapons, and one for each kind of gear."""
    people = slots_of(game, CHARACTERS)
    room = {sheet.WEAPONS: 2, sheet.SHIELDS: 1, sheet.ARMOUR: 1}
    carried = [
        s
        for key in people.in_items
        for n in range(room.get(key, 0))
        for s in people.item(key, n + 1)
    ]
    layouts = []
    for holds in (CHARACTERS, *game.schema.lists):
        slots = slots_of(game, holds)
        own = [s for s in slots.own.values() if _is_basic(s) and s.field.key != sheet.NOTES.key]
        if holds == CHARACTERS:
            spare = (sheet.NOTES, sheet.TAGS, sheet.EQUIPPED)
            own += [s for s in carried if _is_basic(s) and s.field not in spare]
        layouts.append(_headed(slots, [*own, slots.own[sheet.NOTES.key]], []))
    return layouts


def _is_basic(slot: Slot) -> bool:
    field = slot.field
    if field is GAME or field.hidden or field.advanced or slot.unit or slot.is_whole_item:
        return False
    if isinstance(field, Numbers):
        return bool(slot.option) == bool(field.options) and slot.option != BY_HEADER
    return not isinstance(field, Records) or bool(field.shorthand)


def _headed(slots: Slots, columns: Sequence[Slot], rows: Sequence[Sequence[Cell]]) -> Layout:
    """Each header is the field's label; or its key, where the label would read back as another."""
    headers: list[str] = []
    for position, slot in enumerate(columns):
        cells = [str(row[position]) for row in rows if row[position] != ""][:40]
        label = slot.label
        if slot.field.key in LENGTHS and slots.game.space == "grid":
            label = msg("{field} (cells)", field=label)
        is_clear = (
            render(label) not in headers and Matcher(slots).match(render(label), cells) == slot.key
        )
        headers.append(render(label) if is_clear else f"/{slot.key}")
    return Layout(render(contents(slots.game)[slots.holds]), headers, columns, rows)


def _cells(slots: Slots, record: Record) -> Iterator[tuple[str, Cell]]:
    if slots.holds != CHARACTERS:
        slots = slots_of(slots.game, record[CATEGORY])
        yield CATEGORY, record[CATEGORY]
    for key, value in _bare(record, mentioned_ids(record)).items():
        if key == CATEGORY:
            continue
        if key not in slots.in_items:
            yield from _field_cells(slots.own[key], value)
        elif len(value) > _MOST_ITEMS:
            yield f"{key}/1", _json(value)
        else:
            for number, item in enumerate(value, 1):
                by_key = {slot.key: slot for slot in slots.item(key, number)}
                for field, held in item.items():
                    yield from _field_cells(by_key[f"{key}/{number}/{field}"], held)


def _bare(value: Any, wanted: set[str]) -> Any:
    """Without ids and links, but for the ids that an override or a modifier names."""
    if isinstance(value, list):
        return [_bare(entry, wanted) for entry in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _bare(held, wanted)
        for key, held in value.items()
        if key not in _LEFT_OUT
        or not isinstance(held, str)
        or (key == sheet.ID.key and held in wanted)
    }


def _field_cells(slot: Slot, value: Any) -> Iterator[tuple[str, Cell]]:
    field = slot.field
    if isinstance(field, Numbers):
        keys = [option.key for option in field.options]
        yield from ((f"{slot.key}/{key}", value[key]) for key in keys if key in value)
        value = {key: number for key, number in value.items() if key not in keys}
    if isinstance(field, Flag):
        yield slot.key, "yes" if value else "no"
    elif isinstance(value, str | int | float):
        yield slot.key, value
    elif value:
        yield slot.key, _listed(slot, value)


def _listed(slot: Slot, value: Any) -> str:
    """As a person would type it, if that reads back the same; or else as JSON."""
    written: Any = slot.field.write(value)
    parts = [f"{k} {n}" for k, n in written.items()] if isinstance(written, dict) else written
    try:
        text = ", ".join(map(str, parts))
        read = read_cell(slot, text)
        if read.value == value and not read.is_partial and text not in words.NOTHING:
            return text
    except BadInput:
        pass
    return _json(written)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def layouts_of(game: Game, campaign: Campaign) -> list[Layout]:
    """Its characters, then its gear. There is always one."""
    gear = [lay_out(game, GEAR, campaign.gear)] if campaign.gear else []
    has_people = campaign.characters or not gear
    return [lay_out(game, CHARACTERS, campaign.characters), *gear] if has_people else gear
