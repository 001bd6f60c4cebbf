"""A whole campaign as one value: what an exchange file holds, and what a library stores."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Literal

import msgspec
from msgspec import Struct

from broquel.core import sheet
from broquel.core.encounter import ENCOUNTER
from broquel.core.fields import Record, Shape
from broquel.core.fight.events import Step, after
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.schema import CATEGORY
from broquel.core.spool import SpooledDict, SpooledList

Kind = Literal["characters", "gear", "encounters", "conditions", "templates"]
KINDS: tuple[Kind, ...] = ("gear", "conditions", "templates", "characters", "encounters")
"""The kinds of record in a campaign. A template has the shape of a trait."""


def shape_of(game: Game, kind: Kind, record: Record) -> Shape:
    if kind == "gear":
        return game.schema.gear(record[CATEGORY])
    return {
        "characters": game.schema.character,
        "encounters": ENCOUNTER,
        "conditions": game.schema.condition,
        "templates": game.schema.lists[sheet.TRAITS].shape,
    }[kind]


def read_record(game: Game, kind: Kind, value: object) -> Record:
    """A checked copy of `value`, with an id."""
    if kind == "gear":
        return game.schema.read_gear(value)
    record = shape_of(game, kind, {}).read(value)
    return game.completed(record) if kind == "characters" else record


class SavedFight(Struct, frozen=True):
    id: str
    steps: tuple[Step, ...]
    cursor: int
    trial: bool = False
    """A rehearsal, whose wounds are not carried over."""
    started: str = ""
    """When, in ISO 8601."""

    @property
    def name(self) -> str:
        """That of the encounter that it began as."""
        return after(Fight(), self.steps[0]).name

    def state(self) -> Fight:
        """The fight as it stands at the cursor."""
        return reduce(after, self.steps[: self.cursor], Fight())


class EncodedFight(Struct, frozen=True):
    """A fight whose steps are still JSON: enough to list and compare thousands quickly."""

    id: str
    steps: list[msgspec.Raw]
    cursor: int

    def step(self, position: int) -> Step:
        return msgspec.json.decode(self.steps[position], type=Step)

    @property
    def name(self) -> str:
        return after(Fight(), self.step(0)).name


def encoded_fight(fights: Sequence[SavedFight], position: int) -> EncodedFight:
    if isinstance(fights, SpooledList):
        return msgspec.json.decode(fights.encoded(position), type=EncodedFight)
    return msgspec.json.decode(msgspec.json.encode(fights[position]), type=EncodedFight)


def spooled_fights() -> SpooledList[SavedFight]:
    return SpooledList(msgspec.json.encode, msgspec.json.Decoder(SavedFight).decode)


def spooled_pictures() -> SpooledDict[bytes]:
    return SpooledDict(bytes, bytes)


class Campaign(Struct, frozen=True):
    name: str
    system: str
    rulings: Record = {}
    gear: tuple[Record, ...] = ()
    conditions: tuple[Record, ...] = ()
    templates: tuple[Record, ...] = ()
    characters: tuple[Record, ...] = ()
    encounters: tuple[Record, ...] = ()
    fights: Sequence[SavedFight] = ()
    """The oldest first. There may be more than memory holds, so take them one at a time."""
    pictures: Mapping[str, bytes] = {}
    """Portraits and boards' pictures, by id."""
    rules: Record = {}
    """The GM's own game, under `game`, and `house_rules`. With neither, it plays by the book."""

    def records(self, kind: Kind) -> tuple[Record, ...]:
        found: tuple[Record, ...] = getattr(self, kind)
        return found

    @property
    def characters_by_id(self) -> dict[str, Record]:
        return {sheet.ID.of(character): character for character in self.characters}
