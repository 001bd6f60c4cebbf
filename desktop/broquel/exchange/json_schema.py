"""The exchange file's JSON Schema, made from the fields that check the file.

`python -m broquel.exchange.json_schema docs/broquel.schema.json` writes the published copy. It has
the spellings that Broquel writes; the reader takes others too, and checks more, such as dice.
"""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from broquel.core import fields as f
from broquel.core import sheet
from broquel.core.board.files import read_position
from broquel.core.board.grid import MAX_SIDE
from broquel.core.campaign import KINDS, SavedFight
from broquel.core.encounter import ENCOUNTER, SCRIPT
from broquel.core.formulas.amount import Amount
from broquel.core.game import Game
from broquel.core.messages import Message
from broquel.exchange.native import FORMAT
from broquel.exchange.steps import step_shapes
from broquel.systems import GAME, HOUSE_RULES, KEYS, game_named
from broquel.systems.game_file.shapes import (
    Formulas,
    GameFormula,
    Section,
    Setting,
    game_shape,
    house_rules_shape,
)

Json = dict[str, Any]

_TEXT: Json = {"type": "string"}


def _list(items: Json, **limits: int) -> Json:
    return {"type": "array", "items": items, **limits}


def _object(properties: Json, *required: str) -> Json:
    needs = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, **needs, "additionalProperties": False}


def _by_name(values: Json) -> Json:
    return {"type": "object", "additionalProperties": values}


_POINT = _list({"type": "integer"}, minItems=2, maxItems=2)
_PLACE = {"anyOf": [_POINT, _TEXT]}
_ROW = {"type": "string", "pattern": "^[.,hq#]+$", "maxLength": MAX_SIDE}
_CELL = {"type": "object", "properties": {"at": _POINT}, "required": ["at"]}
_ZONE = {"anyOf": [_TEXT, _object({"name": _TEXT, "at": _list({"type": "number"})}, "name")]}
_POSITION = _list({"type": "number"}, minItems=2, maxItems=2)
_FLAG: Json = {"type": "boolean"}
_WALL = _object(
    {"from": _POSITION, "to": _POSITION, "cover": _TEXT, "door": _TEXT, "window": _FLAG},
    "from",
    "to",
)
_GRID = _object(
    {
        "rows": _list(_ROW, maxItems=MAX_SIDE),
        "cells": _list(_CELL),
        "picture": _TEXT,
        "walls": _list(_WALL),
        "fog": _FLAG,
    },
    "rows",
)
_ZONES = _object({"links": _list(_list(_TEXT, minItems=2, maxItems=2)), "zones": _list(_ZONE)})
_FORMULA: Json = {"type": ["string", "integer"]}
_COUNTS = _by_name({"type": "integer", "minimum": 0})
_OWN_READERS: Json = {
    "class_basis": {"type": "object"},
    "weapon": {"type": "object"},
    **{key: _list({"type": "object"}) for key in ("modifiers", "then", "triggers", "as_effect")},
    "translations": _by_name(_by_name({"anyOf": [_TEXT, _list(_TEXT, minItems=2, maxItems=2)]})),
    "board": {"anyOf": [_GRID, _ZONES]},
    "at": _PLACE,
    "to": _PLACE,
    "origin": _POINT,
    "towards": _POINT,
    "react": _by_name(_TEXT),
    "targets": _list(_TEXT),
    "cover": {"anyOf": [_TEXT, _by_name(_TEXT)]},
    "dice": {"type": ["object", "integer"]},
    "kept": _list(_object({"at": _list(_TEXT), "value": {}}, "at", "value")),
    "present": _object({sheet.HEALTH.key: _COUNTS, sheet.SPENT.key: _COUNTS}),
}
"""The `Checked` fields, which no description covers."""
_HAS_OWN_RULES = {"anyOf": [{"required": [key]} for key in (GAME, HOUSE_RULES)]}
"""Such a file's records can have fields that no published schema knows."""


class _Builder:
    """Collects definitions, and gives each different one once."""

    def __init__(self) -> None:
        self.definitions: Json = {}
        self._names: dict[str, str] = {}

    def _defined(self, name: str, schema: Json) -> Json:
        text = json.dumps(schema)
        if text not in self._names:
            while name in self.definitions:
                name += "_"
            self._names[text], self.definitions[name] = name, schema
        return {"$ref": f"#/$defs/{self._names[text]}"}

    def game(self, game: Game) -> Json:
        schema, key = game.schema, game.key
        steps = [
            self.shape(f"{key}.step.{verb}", shape, do={"const": verb})
            for verb, shape in step_shapes(game).items()
        ]
        character = self.shape(f"{key}.character", schema.character)
        gear = [
            self.shape(f"{key}.gear.{kind}", schema.gear(kind), category={"const": kind})
            for kind in schema.lists
        ]
        script = {SCRIPT.key: _list({"anyOf": steps})}
        return {
            "rulings": self.shape(f"{key}.rulings", schema.rulings),
            "gear": _list({"anyOf": gear}),
            "conditions": _list(self.shape(f"{key}.condition", schema.condition)),
            "templates": _list(self.shape(f"{key}.traits", schema.lists[sheet.TRAITS].shape)),
            "characters": _list(character),
            "encounters": _list(self.shape(f"{key}.encounter", ENCOUNTER, **script)),
        }

    def shape(self, name: str, shape: f.Shape, /, **given: Json) -> Json:
        game = name.partition(".")[0]
        properties = {
            field.key: given.get(field.key) or _described(field) | self._field(game, field)
            for field in shape.fields
        }
        return self._defined(
            name, _object(properties, *(x.key for x in shape.fields if x.required))
        )

    def _field(self, game: str, field: f.Field[Any]) -> Json:
        if isinstance(field, f.Records):
            entry = self.shape(f"{game}.{field.key}", field.shape)
            return _list(
                {"anyOf": [_TEXT, entry]} if field.shorthand else entry, maxItems=field.most
            )
        if isinstance(field, Section):
            return self.shape(f"{game}.{field.key}", field.shape)
        if isinstance(field, f.Checked) and field.reader is read_position:
            return _POSITION
        return _OWN_READERS[field.key] if isinstance(field, f.Checked) else _plain(field)


def _described(field: f.Field[Any]) -> Json:
    said: dict[str, Message | None] = {"title": field.label, "description": field.hint}
    return {key: str(words) for key, words in said.items() if words and words.key}


def _plain(field: f.Field[Any]) -> Json:
    match field:
        case Formulas():
            return _by_name(_FORMULA)
        case GameFormula():
            return _FORMULA
        case Setting():
            return {"type": ["string", "integer", "boolean"]}
        case f.Text():
            return {**_TEXT, "maxLength": f.MAX_TEXT if field.multiline else f.MAX_NAME}
        case f.Whole() | f.OptionalWhole():
            return {"type": "integer", "minimum": field.lowest, "maximum": field.highest}
        case f.Rating():
            return {"type": ["number", "string"], "minimum": 0}
        case f.Flag():
            return {"type": "boolean"}
        case f.DiceText() | Amount():
            return {"type": ["string", "integer"]}
        case f.Choice():
            return _option(field, *(() if field.default or field.required else ("",)))
        case f.Choices():
            return _list(_option(field))
        case f.Numbers():
            number = {"type": "integer", "minimum": field.lowest, "maximum": field.highest}
            return {**_by_name(number), "propertyNames": _option(field)}
    raise TypeError(type(field))


def _option(field: f.Choice | f.Choices | f.Numbers, *more: str) -> Json:
    keys = [option.key for option in field.options]
    if field.open:
        return {**_TEXT, "examples": keys} if keys else _TEXT
    return {"enum": [*keys, *more]}


def exchange_schema() -> Json:
    builder = _Builder()
    games = [
        {
            "if": {
                "properties": {"system": {"const": game.key}},
                "required": ["system"],
                "not": _HAS_OWN_RULES,
            },
            "then": {"properties": builder.game(game)},
        }
        for game in map(game_named, KEYS)
    ]
    (fight,), logs = msgspec.json.schema_components([SavedFight])
    properties: Json = {
        "$schema": _TEXT,
        "broquel": {"title": "Format", "const": FORMAT},
        "system": {"title": "Game", **_TEXT, "examples": list(KEYS)},
        "name": {"title": "The campaign's name", **_TEXT},
        "rulings": {"type": "object"},
        GAME: builder.shape("file.game", game_shape()),
        HOUSE_RULES: builder.shape("file.house_rules", house_rules_shape()),
        "formulas": _by_name(_FORMULA),
        **{str(kind): {"type": "array"} for kind in KINDS},
        "fights": _list(fight),
        "pictures": _by_name({**_TEXT, "contentEncoding": "base64"}),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Broquel exchange file",
        **_object(properties),
        "allOf": [
            *games,
            {"if": {"required": [GAME]}, "else": {"properties": {"system": {"enum": list(KEYS)}}}},
        ],
        "$defs": builder.definitions | {name: _unexplained(log) for name, log in logs.items()},
    }


def _unexplained(definition: Json) -> Json:
    """Without its docstring, which is written for those who read the code."""
    return {key: value for key, value in definition.items() if key != "description"}


def schema_text() -> str:
    return json.dumps(exchange_schema(), indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(schema_text(), encoding="utf-8", newline="\n")
