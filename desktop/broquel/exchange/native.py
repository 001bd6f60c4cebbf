"""The exchange file: a campaign as readable JSON."""

from collections.abc import Mapping, Sequence

import msgspec

from broquel.core import encounter, sheet
from broquel.core.campaign import KINDS, Campaign, Kind, read_record, shape_of
from broquel.core.errors import BadInput, at
from broquel.core.fields import Checked, Record, Shape, Text, Whole, entries, place_of
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.names import fold, suggesting
from broquel.core.rolling import RandomDice
from broquel.exchange.pictures import read_pictures
from broquel.exchange.saved_fights import read_fights
from broquel.exchange.script_names import with_joiners
from broquel.systems import game_named

FORMAT = 1
MAX_RECORDS = 50_000
MAX_ITEMS = 500_000
MAX_COMBATANTS_IN_ALL = 50_000
"""Each encounter is set up once, to check it."""

_VERSION = Whole("broquel", msg("Format"), FORMAT, lowest=1)
_SYSTEM = Text("system", msg("Game"))
_NAME = Text("name", msg("Name"))
_PARTS = ("$schema", "rulings", *KINDS, "fights", "pictures")
_FILE = Shape(_VERSION, _SYSTEM, _NAME, *(Checked(key, msg("Contents")) for key in _PARTS))


def is_exchange_file(data: Mapping[str, object]) -> bool:
    has_lists = any(isinstance(data.get(kind), list) for kind in KINDS)
    return _VERSION.key in data or isinstance(data.get(_SYSTEM.key), str) or has_lists


def read_campaign(data: Mapping[str, object], name: str, system: str | None = None) -> Campaign:
    """The campaign in a parsed file. `name` and `system` settle what the file leaves open."""
    version = data.get(_VERSION.key)
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(
            msg(
                "it was written by a newer Broquel (format {n}): update Broquel to open it",
                n=version,
            )
        )
    file = _FILE.read(data)
    with at(_SYSTEM.key):
        if not (key := _SYSTEM.of(file) or system):
            raise BadInput(msg("the file does not say which game it is for"))
        game = game_named(key)
    with at("rulings"):
        rulings = game.schema.rulings.read(file.get("rulings", {}))
    listed = (file[kind] for kind in KINDS if isinstance(file.get(kind), list))
    check_items(sum(items_in(record) for records in listed for record in records))
    lists = {kind: _read_list(game, kind, file.get(kind, [])) for kind in KINDS}
    if sum(len(encounter.COMBATANTS.of(e)) for e in lists["encounters"]) > MAX_COMBATANTS_IN_ALL:
        too_many = msg("it has more than {n} entries", n=MAX_COMBATANTS_IN_ALL)
        raise BadInput(too_many, "encounters", encounter.COMBATANTS.key)
    index = CharacterIndex(lists["characters"])
    campaign = Campaign(
        _NAME.of(file) or name,
        game.key,
        rulings,
        lists["gear"],
        lists["conditions"],
        lists["templates"],
        lists["characters"],
        tuple(
            _linked(record, position, index) for position, record in enumerate(lists["encounters"])
        ),
        read_fights(game, file.get("fights", [])),
        read_pictures(file.get("pictures", {})),
    )
    for position, record in enumerate(campaign.encounters):
        with at("encounters", place_of(record, position)):
            encounter.opening(game, record, index.by_id, RandomDice(0))
    return campaign


def items_in(record: object) -> int:
    """The entries of its lists, which cost more to read than all else."""
    values = record.values() if isinstance(record, dict) else ()
    return sum(len(value) for value in values if isinstance(value, list))


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise BadInput(msg("it has more than {n} entries", n=MAX_ITEMS))


def _read_list(game: Game, kind: Kind, value: object) -> tuple[Record, ...]:
    records: dict[str, Record] = {}
    with at(kind):
        for position, entry in enumerate(entries(value, MAX_RECORDS)):
            with at(place_of(entry, position)):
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


def _linked(record: Record, position: int, index: CharacterIndex) -> Record:
    """The encounter with each of its combatants' characters given by id."""
    linked = []
    for number, entry in enumerate(encounter.COMBATANTS.of(record)):
        with at("encounters", place_of(record, position), "combatants", place_of(entry, number)):
            character = index.find(encounter.CHARACTER.of(entry))
        linked.append({**entry, encounter.CHARACTER.key: sheet.ID.of(character)})
    return {**record, encounter.COMBATANTS.key: linked}


def write_campaign(campaign: Campaign) -> dict[str, object]:
    game, index = game_named(campaign.system), CharacterIndex(campaign.characters)
    data: dict[str, object] = {
        _VERSION.key: FORMAT,
        _SYSTEM.key: campaign.system,
        _NAME.key: campaign.name,
        "rulings": game.schema.rulings.write(campaign.rulings),
    }
    for kind in KINDS:
        records = campaign.records(kind)
        if kind == "encounters":
            records = tuple(_unlinked(record, index) for record in records)
        if records or kind in ("gear", "characters", "encounters"):
            data[kind] = [shape_of(game, kind, record).write(record) for record in records]
    if campaign.fights:
        data["fights"] = msgspec.to_builtins(campaign.fights)
    if campaign.pictures:
        data["pictures"] = msgspec.to_builtins(dict(campaign.pictures))
    return data


def _unlinked(record: Record, index: CharacterIndex) -> Record:
    key = encounter.CHARACTER.key
    listed = [{**e, key: index.reference(e[key])} for e in encounter.COMBATANTS.of(record)]
    return with_joiners(
        {**record, encounter.COMBATANTS.key: listed},
        lambda id: index.reference(id) if id in index.by_id else id,
    )


def to_json(campaign: Campaign) -> bytes:
    return msgspec.json.format(msgspec.json.encode(write_campaign(campaign)), indent=1) + b"\n"
