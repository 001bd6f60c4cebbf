"""The games, and finding the one that a campaign or a fight plays by."""

import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import msgspec

from broquel.core.errors import BadInput, at
from broquel.core.fields import Record
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.systems.game_file.defined_game import DefinedGame
from broquel_resources import FOLDER

TEXT_KEYS = ("2d6", "d20", "eido")
"""The games of the rule texts. A spreadsheet that names no game is taken for one of them."""
STARTER_KEYS = ("percentile", "pool", "no-roll", "opposed")
KEYS = (*TEXT_KEYS, *STARTER_KEYS)

GAME, HOUSE_RULES = "game", "house_rules"
"""The keys of a campaign's `rules`."""

if TYPE_CHECKING:
    GAMES: list[DefinedGame]
    """Those of `TEXT_KEYS`, built on first use."""
else:

    def __getattr__(name):
        if name == "GAMES":
            return [game_named(key) for key in TEXT_KEYS]
        raise AttributeError(name)


class HasRules(Protocol):
    """A campaign, its head in a library, or a fight."""

    @property
    def system(self) -> str: ...
    @property
    def rulings(self) -> Record: ...
    @property
    def rules(self) -> Record: ...


def game_of(holder: HasRules) -> DefinedGame:
    return game_by(holder.system, holder.rules).under(holder.rulings)


def game_named(key: str) -> DefinedGame:
    """One of `KEYS`, by the book."""
    return _by_the_book(_known_key(key))


def game_by(system: str, rules: Record) -> DefinedGame:
    """The game's own `rules` are as checked. Raises `BadInput`, with the place in them."""
    if not rules:
        return game_named(system)
    try:
        encoded = msgspec.json.encode(rules)
    except (
        TypeError,
        ValueError,
        OverflowError,
        RecursionError,
    ):  # Its checking says what is wrong.
        return _checked(system, rules)
    return _remembered("" if GAME in rules else _known_key(system), encoded)


def game_from(record: Record) -> DefinedGame:
    """A GM's own game."""
    return game_by("", {GAME: record})


def checked_record(value: object) -> Record:
    """The record of a game file."""
    from broquel.systems.game_file.checking import checked_game

    return checked_game(value, _built)


def file_of(key: str) -> Path:
    return FOLDER / "games" / f"{_known_key(key)}.toml"


def _known_key(key: str) -> str:
    if fold(key) not in KEYS:
        options = ", ".join(KEYS)
        raise BadInput(
            msg("there is no game “{name}”: give one of {options}", name=key, options=options)
        )
    return fold(key)


@cache
def _by_the_book(key: str) -> DefinedGame:
    """These files are checked by the tests, and not at each start."""
    checksum, record = msgspec.json.decode(parsed_file_of(key).read_bytes())
    if checksum != _checksum(text := file_of(key).read_text(encoding="utf-8")):
        _, record = parsed(text)
    return _built(record, record, {})


def parsed_file_of(key: str) -> Path:
    """Where `parsed` is kept for one of `KEYS`, since JSON is read many times as fast as TOML."""
    return FOLDER / "games" / "parsed" / f"{key}.json"


def parsed(text: str) -> tuple[int, Record]:
    import tomllib

    return _checksum(text), tomllib.loads(text)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


@lru_cache(maxsize=32)
def _remembered(system: str, rules: bytes) -> DefinedGame:
    return _checked(system, msgspec.json.decode(rules))


def _checked(system: str, rules: Record) -> DefinedGame:
    from broquel.systems.game_file.checking import checked_house_rules
    from broquel.systems.game_file.house_rules import with_house_rules

    checked = {}
    if GAME in rules:
        with at(GAME):
            book = checked[GAME] = checked_record(rules[GAME])
    else:
        book = game_named(system).record
    with at(HOUSE_RULES):
        if rules.get(HOUSE_RULES) and (
            house := checked_house_rules(book, rules[HOUSE_RULES], _built)
        ):
            checked[HOUSE_RULES] = house
    return _built(with_house_rules(book, checked.get(HOUSE_RULES, {})), book, checked)


def _built(record: Record, book: Record, rules: Record) -> DefinedGame:
    """A campaign needs only its own kind of game, so the other stays out of start-up."""
    if record.get("builds_on"):
        from broquel.systems.d20.game import D20

        return D20(record, book, rules)
    from broquel.systems.game_file.game import FileGame

    return FileGame(record, book, rules)
