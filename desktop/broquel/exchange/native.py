"""The exchange file: a campaign as readable JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import msgspec

from broquel.core import encounter, sheet
from broquel.core.campaign import KINDS, Campaign, Kind, SavedFight, read_record, shape_of
from broquel.core.errors import BadInput, at
from broquel.core.fields import Checked, Record, Shape, Text, Whole, expected, place_of
from broquel.core.game import Game
from broquel.core.messages import Words, msg
from broquel.core.names import fold, suggesting
from broquel.core.opening import opening
from broquel.core.progress import Progress, no_progress
from broquel.core.rolling import RandomDice
from broquel.core.spool import SpooledList
from broquel.exchange import file_rules
from broquel.exchange.json_stream import check_entry
from broquel.exchange.pictures import read_pictures
from broquel.exchange.saved_fights import read_fights
from broquel.exchange.script_names import with_joiners
from broquel.systems import GAME, game_of

FORMAT = 1
MAX_RECORDS = 50_000
MAX_ITEMS = 500_000
"""Both are for other programs' files. An exchange file holds as much as a library does."""

_MOST_FAULTS = 1_000

_VERSION = Whole("broquel", msg("Format"), FORMAT, lowest=1)
_SYSTEM = Text("system", msg("Game"))
_NAME = Text("name", msg("Name"))
_PARTS = ("$schema", "rulings", *file_rules.KEYS, *KINDS, "fights", "pictures")
_FILE = Shape(_VERSION, _SYSTEM, _NAME, *(Checked(key, msg("Contents")) for key in _PARTS))
KEYS = frozenset(_FILE.by_key)


def is_exchange_file(data: Mapping[str, object]) -> bool:
    has_lists = any(isinstance(data.get(kind), list | SpooledList) for kind in KINDS)
    return _VERSION.key in data or isinstance(data.get(_SYSTEM.key), str) or has_lists


def read_campaign(
    data: Mapping[str, object],
    name: str,
    system: str | None = None,
    progress: Progress = no_progress,
    faults: list[BadInput] | None = None,
    own_game: Record | None = None,
) -> Campaign:
    """The campaign in a parsed file. `name` and `system` settle what the file leaves open.

    With `faults`, a bad record is left out, and its error is added to them. `own_game` is the
    record of a game to read it by, whatever it says.
    """
    version = data.get(_VERSION.key)
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(
            msg(
                "it was written by a newer Broquel (format {n}): update Broquel to open it",
                n=version,
            )
        )
    file = _FILE.read(data)
    key = _SYSTEM.of(file) or system
    if not (key or own_game or GAME in file):
        raise BadInput(msg("the file does not say which game it is for"), _SYSTEM.key)
    game = file_rules.game_in(file, key or "", own_game)
    with at("rulings"):
        rulings = game.schema.rulings.read(file.get("rulings", {}))
    lists = {kind: _read_list(game, kind, file.get(kind, []), faults) for kind in KINDS}
    index = CharacterIndex(lists["characters"])
    with at("fights"):
        fights = read_fights(game, _entries(file.get("fights", [])), progress)
    encounters = []
    for position, record in enumerate(lists["encounters"]):
        with _left_out_if_bad(faults, "encounters", place_of(record, position)):
            linked = _linked(record, index)
            opening(game, linked, index.by_id, RandomDice(0))
            encounters.append(linked)
    return Campaign(
        _NAME.of(file) or name,
        game.key,
        rulings,
        lists["gear"],
        lists["conditions"],
        lists["templates"],
        lists["characters"],
        tuple(encounters),
        fights,
        read_pictures(file.get("pictures", {})),
        game.rules,
    )


@contextmanager
def _left_out_if_bad(faults: list[BadInput] | None, *place: Words) -> Iterator[None]:
    try:
        with at(*place):
            yield
    except BadInput as error:
        if faults is None:
            raise
        faults.append(error)
        if len(faults) > _MOST_FAULTS:
            raise faults[0] from None


def items_in(record: object) -> int:
    """The entries of its lists, which cost more to read than all else."""
    values = record.values() if isinstance(record, dict) else ()
    return sum(len(value) for value in values if isinstance(value, list))


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise BadInput(msg("it has more than {n} entries", n=MAX_ITEMS))


def _entries(value: object) -> Sequence[object]:
    if not isinstance(value, list | tuple | SpooledList):
        raise expected(msg("a list"), value)
    return value


def _read_list(
    game: Game, kind: Kind, value: object, faults: list[BadInput] | None
) -> tuple[Record, ...]:
    records: dict[str, Record] = {}
    with at(kind):
        listed = _entries(value)
    for position, entry in enumerate(listed):
        with _left_out_if_bad(faults, kind, place_of(entry, position)):
            record = read_record(game, kind, entry)
            if records.setdefault(sheet.ID.of(record), record) is not record:
                raise BadInput(msg("its id “{id}” is used twice", id=sheet.ID.of(record)))
    return tuple(records.values())


class CharacterIndex:
    """A campaign's characters, as files refer to them: by name, or by id where names repeat."""

    def __init__(self, characters: Sequence[Record]) -> None:
        self.by_id = {sheet.ID.of(character): character for character in characters}
        self._by_name: dict[str, list[Record]] = {}
        for character in characters:
            self._by_name.setdefault(fold(sheet.NAME.of(character)), []).append(character)

    def find(self, reference: str) -> Record:
        if reference in self.by_id:
            return self.by_id[reference]
        alike = self._by_name.get(fold(reference), [])
        found = [character for character in alike if sheet.NAME.of(character) == reference] or alike
        if len(found) > 1:
            raise BadInput(
                msg("several characters are called “{name}”: give an id", name=reference)
            )
        if not found:
            unknown = msg("there is no character called “{name}”", name=reference)
            raise BadInput(suggesting(unknown, reference, map(sheet.NAME.of, self.by_id.values())))
        return found[0]

    def reference(self, id: str) -> str:
        name = sheet.NAME.of(self.by_id[id])
        return name if len(self._by_name[fold(name)]) == 1 and name not in self.by_id else id


def _linked(record: Record, index: CharacterIndex) -> Record:
    """The encounter with each of its combatants' characters given by id."""
    linked = []
    for number, entry in enumerate(encounter.COMBATANTS.of(record)):
        with at("combatants", place_of(entry, number)):
            character = index.find(encounter.CHARACTER.of(entry))
        linked.append({**entry, encounter.CHARACTER.key: sheet.ID.of(character)})
    return {**record, encounter.COMBATANTS.key: linked}


def to_json(campaign: Campaign) -> bytes:
    return b"".join(json_chunks(campaign))


def json_chunks(campaign: Campaign, progress: Progress = no_progress) -> Iterator[bytes]:
    """The file, with no more than one record, fight or picture in a chunk."""
    game, index = game_of(campaign), CharacterIndex(campaign.characters)
    head = {
        _VERSION.key: FORMAT,
        _SYSTEM.key: campaign.system,
        _NAME.key: campaign.name,
        "rulings": game.schema.rulings.write(campaign.rulings),
        **file_rules.written_rules(campaign.rules),
    }
    yield _indented(head, 0).removesuffix(b"\n}")
    for kind in KINDS:
        records = campaign.records(kind)
        if kind == "encounters":
            records = tuple(_unlinked(record, index) for record in records)
        if records or kind in ("gear", "characters", "encounters"):
            entries = (_indented(shape_of(game, kind, r).write(r), 2) for r in records)
            yield from _member(kind, b"[]", entries)
    if campaign.fights:
        yield from _member("fights", b"[]", _fight_entries(campaign.fights, progress))
    if campaign.pictures:
        encode, pictures = msgspec.json.encode, campaign.pictures.items()
        yield from _member("pictures", b"{}", (encode(i) + b": " + encode(p) for i, p in pictures))
    yield b"\n}\n"


def _fight_entries(fights: Sequence[SavedFight], progress: Progress) -> Iterator[bytes]:
    for done, fight in enumerate(fights):
        progress(done, len(fights))
        yield _indented(fight, 2)


def _indented(value: object, depth: int) -> bytes:
    text = msgspec.json.format(msgspec.json.encode(value), indent=1)
    return text.replace(b"\n", b"\n" + b" " * depth)


def _member(key: str, brackets: bytes, entries: Iterable[bytes]) -> Iterator[bytes]:
    """One list or object of the file. An entry that could not be read back is refused."""
    yield b',\n "%b": %b' % (key.encode(), brackets[:1])
    count = 0
    for count, entry in enumerate(entries, 1):
        with at(key, msg("no. {n}", n=count)):
            check_entry(entry)
        yield (b",\n  " if count > 1 else b"\n  ") + entry
    yield (b"\n " if count else b"") + brackets[1:]


def _unlinked(record: Record, index: CharacterIndex) -> Record:
    key = encounter.CHARACTER.key
    listed = [{**e, key: index.reference(e[key])} for e in encounter.COMBATANTS.of(record)]
    return with_joiners(
        {**record, encounter.COMBATANTS.key: listed},
        lambda id: index.reference(id) if id in index.by_id else id,
    )
