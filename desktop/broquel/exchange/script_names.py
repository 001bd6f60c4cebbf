"""A script names combatants. In a library, those names are tied to the characters' ids.

"Goblin 2" is stored as "@‹id› 2", so the script still plays once the goblin has another name.
"""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from broquel.core import encounter, sheet
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.names import fold

Rename = Callable[[str], str]

_MARK = "@"
_NAMING = ("who", "target", "of", "after", "against", "targets")
_JOINER = encounter.CHARACTER.key


def tied(record: Record, characters: Mapping[str, Record], ids: Mapping[str, str]) -> Record:
    """The encounter with its script tied. `ids` has the id in the library of each character."""
    if not encounter.SCRIPT.of(record):
        return record
    joins = [s for s in encounter.SCRIPT.of(record) if isinstance(s, dict) and _JOINER in s]
    entries = [*encounter.COMBATANTS.of(record), *joins]
    aliases = {fold(str(encounter.ALIAS.of(entry))) for entry in entries}
    by_name = {fold(sheet.NAME.of(character)): id for id, character in characters.items()}

    def id_of(reference: str) -> str:
        return reference if reference in characters else by_name.get(fold(reference), "")

    cast = filter(None, (id_of(str(e[_JOINER])) for e in entries if not encounter.ALIAS.of(e)))
    marks = {fold(sheet.NAME.of(characters[id])): _MARK + ids[id] for id in cast}

    def tie(name: str) -> str:
        return name if fold(name) in aliases else _renamed(name, lambda n: marks.get(fold(n)))

    return _recast(record, tie, lambda reference: ids.get(id_of(reference), reference))


def with_present_names(campaign: Campaign) -> Campaign:
    """The campaign with its scripts naming everyone as they are now called."""
    names = {_MARK + id: sheet.NAME.of(c) for id, c in campaign.characters_by_id.items()}
    named = (_recast(e, lambda name: _renamed(name, names.get), str) for e in campaign.encounters)
    return replace(campaign, encounters=tuple(named))


def with_joiners(record: Record, refer: Rename) -> Record:
    """The encounter with another reference to each character who joins in its script."""
    return _recast(record, str, refer)


def _renamed(name: str, find: Callable[[str], str | None]) -> str:
    base, _, number = name.rpartition(" ")
    if whole := find(name):
        return whole
    return f"{found} {number}" if number.isdecimal() and (found := find(base)) else name


def _recast(record: Record, rename: Rename, refer: Rename) -> Record:
    if not (script := encounter.SCRIPT.of(record)):
        return record
    steps = [_step(step, rename, refer) if isinstance(step, dict) else step for step in script]
    return {**record, encounter.SCRIPT.key: steps}


def _step(step: Record, rename: Rename, refer: Rename) -> Record:
    """Steps are checked only when they are played, so any value may be of any type."""

    def names(value: object) -> object:
        if isinstance(value, dict):
            return {rename(name): entry for name, entry in value.items()}
        if isinstance(value, list):
            return [rename(name) if isinstance(name, str) else name for name in value]
        return rename(value) if isinstance(value, str) else value

    recast = {key: names(value) if key in _NAMING else value for key, value in step.items()}
    if isinstance(step.get("cover"), dict):
        recast["cover"] = names(step["cover"])
    if isinstance(step.get(_JOINER), str):
        recast[_JOINER] = refer(step[_JOINER])
    if isinstance(rolls := step.get("dice"), dict):
        by_roll = {key: names(shown) if key == "saves" else shown for key, shown in rolls.items()}
        recast["dice"] = names(rolls) if step.get("do") in ("start", "join") else by_roll
    return recast
