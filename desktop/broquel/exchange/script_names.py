"""A script names combatants. In a library, those names are tied to the characters' ids.

"Goblin 2" is stored as "@‹id› 2", so the script still plays once the goblin has another name.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from broquel.core import encounter, sheet
from broquel.core.campaign import Campaign
from broquel.core.fields import Record
from broquel.core.messages import tr
from broquel.core.names import fold

Rename = Callable[[str], str]

_MARK = "@"
_GENERATED_ID = re.compile("[0-9a-f]{12}")
_NAMING = ("who", "target", "of", "after", "against", "targets", "react")
_JOINER = encounter.CHARACTER.key


def tied(record: Record, characters: Mapping[str, Record], ids: Mapping[str, str]) -> Record:
    """The encounter with its script tied. `ids` has the id in the library of each character."""
    if not encounter.SCRIPT.of(record):
        return record
    joins = [s for s in encounter.SCRIPT.of(record) if isinstance(s, dict) and _JOINER in s]
    entries = [*encounter.COMBATANTS.of(record), *joins]
    aliases = {fold(str(encounter.ALIAS.of(entry))) for entry in entries}
    by_name = _lookup((sheet.NAME.of(character), id) for id, character in characters.items())

    def id_of(reference: str) -> str:
        return reference if reference in characters else by_name(reference) or ""

    cast = filter(None, (id_of(str(e[_JOINER])) for e in entries if not encounter.ALIAS.of(e)))
    mark_of = _lookup((sheet.NAME.of(characters[id]), _MARK + ids[id]) for id in cast)

    def tie(name: str) -> str:
        return name if fold(name) in aliases else _renamed(name, mark_of)

    return _rewritten(record, tie, lambda reference: ids.get(id_of(reference), reference))


def _lookup(pairs: Iterable[tuple[str, str]]) -> Callable[[str], str | None]:
    """Finds a value by its name: spelt exactly, or else blind to case and accents."""
    exact = dict(pairs)
    folded = {fold(name): value for name, value in exact.items()}
    return lambda name: exact.get(name) or folded.get(fold(name))


def with_aliases_tied(record: Record, entries: Iterable[Record]) -> Record:
    """The encounter with its script naming these combatants by id, where they have own names."""
    marks = {
        fold(encounter.ALIAS.of(e)): _MARK + e[_JOINER] for e in entries if encounter.ALIAS.of(e)
    }
    return _rewritten(record, lambda name: marks.get(fold(name), name), str)


def with_present_names(campaign: Campaign, deleted: Mapping[str, str]) -> Campaign:
    """The campaign with its scripts naming everyone as they are now called.

    A step for someone who is no longer in the encounter becomes a note, so the rest still plays.
    `deleted` has the names of the characters in the bin, by id.
    """
    living = campaign.characters_by_id
    names = {**deleted, **{id: sheet.NAME.of(c) for id, c in living.items()}}
    encounters = (_IdsToNames(e, names, living).encounter() for e in campaign.encounters)
    return replace(campaign, encounters=tuple(encounters))


class _IdsToNames:
    """Turns the ids in one encounter's script back into names."""

    def __init__(
        self, record: Record, names: Mapping[str, str], living: Mapping[str, Record]
    ) -> None:
        self._record, self._names, self._living = record, names, living
        joins = [s for s in encounter.SCRIPT.of(record) if isinstance(s, dict) and _JOINER in s]
        entries = [*encounter.COMBATANTS.of(record), *joins]
        self._joiners = {str(step[_JOINER]) for step in joins if not encounter.ALIAS.of(step)}
        self._cast = {str(e[_JOINER]) for e in entries if not self._is_deleted(e[_JOINER])}
        aliases = [
            (fold(str(encounter.ALIAS.of(e))), str(e[_JOINER]) in self._cast) for e in entries
        ]
        self._aliases = {alias for alias, is_here in aliases if is_here}
        self._absent_aliases = {alias for alias, _ in aliases if alias} - self._aliases

    def encounter(self) -> Record:
        if not (script := encounter.SCRIPT.of(self._record)):
            return self._record
        steps = [self._playable(step) if isinstance(step, dict) else step for step in script]
        return {**self._record, encounter.SCRIPT.key: steps}

    def _is_id(self, text: str) -> bool:
        """An export of Broquel 0.1.0 may hold the id of a character that this library never had."""
        return text in self._names or bool(_GENERATED_ID.fullmatch(text))

    def _is_deleted(self, reference: object) -> bool:
        return (
            isinstance(reference, str) and reference not in self._living and self._is_id(reference)
        )

    def _is_absent(self, name: object) -> bool:
        if not isinstance(name, str) or fold(name) in self._aliases:
            return False
        id = _renamed(name, self._id_in, numbered=False)
        return fold(name) in self._absent_aliases or (id != name and id not in self._cast)

    def _id_in(self, mark: str) -> str | None:
        return mark[1:] if mark.startswith(_MARK) and self._is_id(mark[1:]) else None

    @cached_property
    def _first_copies(self) -> dict[str, str]:
        """What each character's first combatant is called: it may have gained a number."""
        listed = [e for e in encounter.COMBATANTS.of(self._record) if e[_JOINER] in self._living]
        names = encounter.combatant_names({encounter.COMBATANTS.key: listed}, self._living)
        pairs = [(e[_JOINER], name, e) for e, name in zip(listed, names, strict=True)]
        pairs.sort(key=lambda pair: bool(encounter.ALIAS.of(pair[2])))
        return {id: name for id, name, _ in reversed(pairs) if id not in self._joiners}

    def _present_name(self, name: str) -> str:
        if first := self._first_copies.get(self._id_in(name) or ""):
            return first
        return _renamed(name, lambda mark: self._names.get(self._id_in(mark) or ""))

    def _playable(self, step: Record) -> Record:
        def without_absent(value: object) -> object:
            if isinstance(value, dict):
                return {name: each for name, each in value.items() if not self._is_absent(name)}
            if isinstance(value, list):
                return [name for name in value if not self._is_absent(name)]
            return value

        kept = _with_names(step, without_absent)
        is_void = (
            self._is_deleted(step.get(_JOINER))
            or any(self._is_absent(step.get(key)) for key in _NAMING)
            or (step.get("targets") and not kept["targets"])
        )
        if kept == step and not is_void:
            return _rewritten_step(step, self._present_name, str)
        original = _rewritten_step(step, self._present_name, lambda id: self._names.get(id, id))
        note = tr(
            "This step named someone who is no longer in the encounter: {step}",
            step=json.dumps(original, ensure_ascii=False),
        )
        rest = {"do": "note"} if is_void else _rewritten_step(kept, self._present_name, str)
        return {**rest, "note": note}


def with_joiners(record: Record, refer: Rename) -> Record:
    """The encounter with another reference to each character who joins in its script."""
    return _rewritten(record, str, refer)


def _renamed(name: str, find: Callable[[str], str | None], numbered: bool = True) -> str:
    """What `find` gives for the name, or for it less its number, which `numbered` puts back."""
    base, _, number = name.rpartition(" ")
    if whole := find(name):
        return whole
    if number.isdecimal() and (found := find(base)):
        return f"{found} {number}" if numbered else found
    return name


def _rewritten(record: Record, rename: Rename, refer: Rename) -> Record:
    """`rename` is for combatants' names, and `refer` for the characters who join."""
    if not (script := encounter.SCRIPT.of(record)):
        return record
    steps = [_rewritten_step(s, rename, refer) if isinstance(s, dict) else s for s in script]
    return {**record, encounter.SCRIPT.key: steps}


def _rewritten_step(step: Record, rename: Rename, refer: Rename) -> Record:
    def renamed(value: object) -> object:
        if isinstance(value, dict):
            return {rename(name): entry for name, entry in value.items()}
        if isinstance(value, list):
            return [rename(name) if isinstance(name, str) else name for name in value]
        return rename(value) if isinstance(value, str) else value

    result = _with_names(step, renamed)
    if isinstance(step.get(_JOINER), str):
        result[_JOINER] = refer(step[_JOINER])
    return result


def _with_names(step: Record, change: Callable[[object], object]) -> dict[str, object]:
    """The step with `change` made to each value that names combatants.

    Steps are checked only when they are played, so any value may be of any type.
    """
    result = {key: change(value) if key in _NAMING else value for key, value in step.items()}
    if isinstance(step.get("cover"), dict):
        result["cover"] = change(step["cover"])
    if isinstance(rolls := step.get("dice"), dict):
        is_initiative = step.get("do") in ("start", "join")
        result["dice"] = change(rolls) if is_initiative else _rolls_with_names(rolls, change)
    return result


def _rolls_with_names(rolls: object, change: Callable[[object], object]) -> object:
    """An object among a step's dice is by combatant, but `for` holds more dice, by trigger."""
    if not isinstance(rolls, dict):
        return rolls
    result = dict(rolls)
    for key, shown in rolls.items():
        if isinstance(shown, dict) and key == "for":
            result[key] = {name: _rolls_with_names(own, change) for name, own in shown.items()}
        elif isinstance(shown, dict):
            result[key] = change(shown)
    return result
