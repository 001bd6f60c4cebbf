"""The shape of each step that a script can have."""

from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from broquel.core import encounter, sheet
from broquel.core.board.files import read_point, read_position
from broquel.core.errors import BadInput, at
from broquel.core.fields import (
    MAX_NUMBER,
    Checked,
    Choice,
    Flag,
    Option,
    Record,
    Shape,
    Text,
    Whole,
    entries,
    expected,
)
from broquel.core.fight import common_abilities
from broquel.core.fight.state import MAX_COMBATANTS
from broquel.core.game import Game
from broquel.core.messages import Message, msg
from broquel.core.modifiers import COVER_OPTIONS
from broquel.core.names import suggesting
from broquel.core.schema import Fields

_UNSEEN = Message("")
"""Steps have no editor, and errors name their fields by key."""


def _name(key: str, required: bool = True) -> Text:
    return Text(key, _UNSEEN, required=required)


def _one_of(key: str, *keys: str) -> Choice:
    return Choice(key, _UNSEEN, keys[0], options=tuple(Option(k, k) for k in keys))


def _number(key: str, lowest: int = -MAX_NUMBER, required: bool = False) -> Whole:
    return Whole(key, _UNSEEN, required=required, lowest=lowest, highest=MAX_NUMBER)


_WHO, _TARGET, _ITEM = _name("who"), _name("target"), _name("item")
_TARGETS = Checked("targets", _UNSEEN, reader=lambda names: list(map(_TARGET.read, entries(names))))
_CELL = Checked("at", _UNSEEN, required=True, reader=read_point)
_LEVEL = Whole("level", _UNSEEN, lowest=0, highest=9)
_COVER = Choice("cover", _UNSEEN, "none", options=COVER_OPTIONS)


def _reactions(value: object) -> dict[str, str]:
    """The trigger that each combatant uses, by their names."""
    if not isinstance(value, Mapping):
        raise expected(msg("an object"), value)
    return {_WHO.read(who): _WHO.read(name) for who, name in entries(list(value.items()))}


_COMMON = (
    _name("do"),
    Text("note", _UNSEEN, multiline=True),
    Flag("force", _UNSEEN),
    Checked("dice", _UNSEEN),
    Checked("react", _UNSEEN, reader=_reactions),
)


def _covers(value: object) -> object:
    """One degree for all targets, or a degree for each by name."""
    if isinstance(value, Mapping):
        return {name: _COVER.read(degree) for name, degree in value.items()}
    return _COVER.read(value)


@cache
def step_shapes(game: Game) -> Mapping[str, Shape]:
    harm: Fields = (_number("amount", 0, required=True),)
    if not game.health.counts_points:
        harm = (Choice("wound", _UNSEEN, required=True, options=game.health.wounds),)
    answer = (Choice("answer", _UNSEEN, options=game.all_answers),) if game.all_answers else ()
    advantage = (
        (_one_of("edge", "none", "advantage", "disadvantage"),) if game.has_advantage else ()
    )
    types = (game.health.types,) if game.health.types else ()
    own = tuple(
        field for field in game.schema.condition.fields if field not in (sheet.ID, sheet.KEPT)
    )
    steps: dict[str, Fields] = {
        **{
            own.key: (_WHO, _TARGET) if common_abilities.needs_target(game, own.key) else (_WHO,)
            for own in common_abilities.everything(game)
        },
        "start": (Flag("grouped", _UNSEEN),),
        "attack": (
            _WHO,
            _TARGET,
            _name("with"),
            _COVER,
            _number("distance", 0),
            _LEVEL,
            *answer,
            *advantage,
        ),
        "multiattack": (_WHO, _TARGET, _name("with", False)),
        "effect": (
            _WHO,
            _name("with"),
            Checked("origin", _UNSEEN, reader=read_point),
            Checked("towards", _UNSEEN, reader=read_point),
            _TARGETS,
            Checked("cover", _UNSEEN, reader=_covers),
            _name("creature", False),
            Whole("count", _UNSEEN, lowest=1, highest=MAX_COMBATANTS),
            _LEVEL,
        ),
        "save": (replace(_TARGETS, required=True), *game.schema.hazard.fields),
        "move": (_WHO, replace(encounter.AT, key="to"), encounter.FACING, encounter.ELEVATION),
        "door": (
            Checked("at", _UNSEEN, required=True, reader=read_position),
            Flag("open", _UNSEEN, True),
        ),
        "attack_wall": (_WHO, _CELL, _name("with"), _LEVEL, *advantage),
        "damage_wall": (_CELL, _number("amount", 0, required=True)),
        "lose": (_WHO, _ITEM),
        "pick_up": (_WHO, _ITEM),
        "equip": (_WHO, _ITEM, sheet.EQUIPPED),
        "damage": (_TARGET, *harm, *types),
        "heal": (_TARGET, *harm, Flag("temporary", _UNSEEN)),
        "condition": (
            _TARGET,
            *own,
            _one_of("until", "start", "end"),
            _name("of", False),
            _number("turns", 1),
        ),
        "end_condition": (_TARGET, _name("name")),
        "join": encounter.COMBATANT.fields,
        "leave": (_WHO,),
        "cover": (_TARGET, _COVER, _name("against", False)),
        "override": (_WHO, _name("number"), _number("value")),
        "spend": (_WHO, _name("pool"), _number("amount")),
        "initiative": (_WHO, _number("total", required=True)),
        "delay": (_name("after", False),),
        "note": (Flag("public", _UNSEEN),),
        **dict.fromkeys(("next", "undo", "redo", "end"), ()),
    }
    return {verb: Shape(*_COMMON, *fields) for verb, fields in steps.items()}


def read_step(game: Game, value: object) -> Record:
    if not isinstance(value, Mapping):
        raise expected(msg("an object"), value)
    if "do" not in value:
        raise BadInput(msg("“{key}” is missing", key="do"))
    shapes = step_shapes(game)
    with at("do"):
        verb = _COMMON[0].read(value["do"])
        if verb not in shapes:
            raise BadInput(
                suggesting(msg("this game has no step “{name}”", name=verb), verb, shapes)
            )
    return shapes[verb].read(value)
