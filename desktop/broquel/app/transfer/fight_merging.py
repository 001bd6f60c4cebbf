"""Settling a file's fights against those that a campaign has.

No log is ever lost. One that is replaced goes to the bin, and one that differs is kept beside the
library's. Each version of a fight has an id of its own, `‹first id›~‹suffix›`, so all of them are
known again in a later file, whichever computer wrote it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from broquel.app.library.workspace import Workspace
from broquel.app.transfer.merging import Clash
from broquel.core import sheet
from broquel.core.campaign import EncodedFight, SavedFight, encoded_fight
from broquel.core.fields import Record
from broquel.core.fight.events import Enter, Event, Step, Update
from broquel.core.messages import Message, msg, tr
from broquel.core.names import new_id
from broquel.storage import fights, journal
from broquel.storage.journal import Change

Relation = Literal["same", "longer", "shorter", "undone", "diverged"]
"""The file's log, against the library's. `undone`: they differ only in steps that are undone."""
FightFate = Relation | Literal["new", "skipped", "second", "restored"]

_VERSION_SUFFIX = re.compile(r"~[0-9a-f]{12}$")
_CLOSEST_FIRST: tuple[Relation, ...] = ("same", "longer", "undone", "shorter")
EXPLANATIONS: dict[FightFate, Message] = {
    "new": msg("The library does not have this fight."),
    "same": msg("The library has the same log."),
    "longer": msg("The file's log goes further, and is taken. The library's goes to the bin."),
    "skipped": msg("The file's log goes further, but the library's is kept, as you chose."),
    "second": msg("The file's log goes further. Both are kept."),
    "shorter": msg("The library's log goes further, and is kept."),
    "undone": msg("The logs differ only in undone steps. The library's is kept."),
    "diverged": msg("It was played differently in the file. Both are kept."),
    "restored": msg("It was in the bin, and comes back with the longer log."),
}


class FightOutcome(Struct, frozen=True, gc=False):
    """What the import does with one fight."""

    name: str
    fate: FightFate

    @property
    def is_notable(self) -> bool:
        return self.fate not in ("new", "same")


class _FileFight(Struct, frozen=True):
    """One fight of a file. Its log is read only when it is needed."""

    fights: Sequence[SavedFight]
    position: int
    character_ids: Mapping[str, str]

    def encoded(self) -> EncodedFight:
        return encoded_fight(self.fights, self.position)

    def relinked(self) -> SavedFight:
        """With the library's ids, so that its wounds are carried to the right sheets."""
        fight, ids = self.fights[self.position], self.character_ids
        steps = (_relinked(step, lambda id: ids.get(id, id)) for step in fight.steps)
        return replace(fight, steps=tuple(steps))


class NewLog(Struct, frozen=True):
    """A log that the import stores."""

    campaign: str
    id: str
    source: _FileFight
    is_other_version: bool = False
    replaces: str = ""
    """The id of the fight with which it swaps logs; `id` then holds the earlier one, in the bin."""

    def write(self, db: Connection) -> None:
        saved = replace(self.source.relinked(), id=self.id)
        name = tr("{name} (other version)", name=saved.name) if self.is_other_version else ""
        fights.add(db, self.campaign, saved, name)
        if self.replaces:
            fights.set_deleted(db, self.id, True)
            fights.swap_logs(db, self.id, self.replaces)


class _Version:
    """A fight of the library, as it will be once the import is made."""

    def __init__(self, campaign: str, id: str, read: Callable[[], EncodedFight]) -> None:
        self.campaign, self.id, self.read = campaign, id, read
        self.is_stored = self.is_in_bin = self.is_restored = self.is_other_version = False
        self.new_log: _FileFight | None = None

    def take(self, fight: _FileFight) -> None:
        self.new_log, self.read = fight, fight.encoded


class FightMerger:
    def __init__(self, workspace: Workspace | None, clash: Clash) -> None:
        self._workspace, self._clash = workspace, clash
        self._by_id: dict[str, _Version] | None = None
        self._by_first_id: dict[tuple[str, str], list[_Version]] = {}

    def merge(
        self, campaign: str, incoming: Sequence[SavedFight], character_ids: Mapping[str, str]
    ) -> list[FightOutcome]:
        """`character_ids` has the id in the library of each of the file's characters."""
        outcomes: dict[int, FightOutcome] = {}
        matched: set[_Version] = set()  # Two fights of one file are never taken for the same one.
        unsettled = []
        for position in range(len(incoming)):
            fight = encoded_fight(incoming, position)
            live = (v for v in self._versions(campaign, fight.id) if not v.is_in_bin)
            same = (v for v in live if v not in matched and relation(v.read(), fight) == "same")
            if version := next(same, None):
                matched.add(version)
                outcomes[position] = FightOutcome(fight.name, "same")
            else:
                unsettled.append((position, fight.id, fight.name))
        for position, id, name in unsettled:
            source = _FileFight(incoming, position, character_ids)
            outcomes[position] = FightOutcome(name, self._settle(campaign, id, source, matched))
        return [outcomes[position] for position in sorted(outcomes)]

    def _settle(
        self, campaign: str, id: str, source: _FileFight, matched: set[_Version]
    ) -> FightFate:
        versions = [v for v in self._versions(campaign, id) if v not in matched]
        version, fate = _closest(versions, source)
        if version is None or (fate == "longer" and self._clash == "keep"):
            matched.add(self._add(campaign, id, source))
            if all(v.is_in_bin for v in versions):
                return "new"
            return "second" if version else "diverged"
        matched.add(version)
        if fate == "longer" and self._clash == "skip" and not version.is_in_bin:
            return "skipped"
        if fate == "longer":
            version.take(source)
        if version.is_in_bin:
            version.is_in_bin, version.is_restored = False, True
            return "restored"
        return fate

    def _add(self, campaign: str, id: str, source: _FileFight) -> _Version:
        free_id = _version_id(id) if id in self._library() else id
        version = _Version(campaign, free_id, source.encoded)
        version.take(source)
        version.is_other_version = any(not v.is_in_bin for v in self._versions(campaign, id))
        self._index(version)
        return version

    def _versions(self, campaign: str, id: str) -> list[_Version]:
        library = self._library()
        found = list(self._by_first_id.get((campaign, _first_id(id)), ()))
        # Broquel 0.1.0 gave these ids to a fight whose own was in use.
        while id in library:
            id = sha256(f"{campaign} {id}".encode()).hexdigest()[:12]
            found += self._by_first_id.get((campaign, id), ())
        return found

    def _library(self) -> dict[str, _Version]:
        """Every fight by id, in any campaign or in the bin. No log is loaded for this."""
        if self._by_id is None:
            self._by_id = {}
            if workspace := self._workspace:
                with workspace.library.reading() as db:
                    for id, campaign, is_in_bin in fights.all_ids(db):
                        version = _Version(campaign, id, partial(_read_stored, workspace, id))
                        version.is_stored, version.is_in_bin = True, is_in_bin
                        self._index(version)
        return self._by_id

    def _index(self, version: _Version) -> None:
        self._library()[version.id] = version
        self._by_first_id.setdefault((version.campaign, _first_id(version.id)), []).append(version)

    def planned(self) -> tuple[list[NewLog], list[Change]]:
        logs, changes = [], []
        for v in (self._by_id or {}).values():
            if v.new_log and v.is_stored:
                logs.append(log := NewLog(v.campaign, _version_id(v.id), v.new_log, True, v.id))
                changes.append(journal.log_swap(v.campaign, v.id, log.id))
            elif v.new_log:
                logs.append(NewLog(v.campaign, v.id, v.new_log, v.is_other_version))
            if v.is_restored or not v.is_stored:
                changes.append(Change(v.campaign, "fight", v.id, None, {}))
        return logs, changes


def _first_id(id: str) -> str:
    return _VERSION_SUFFIX.sub("", id)


def _version_id(id: str) -> str:
    return f"{_first_id(id)}~{new_id()}"


def _closest(versions: Sequence[_Version], source: _FileFight) -> tuple[_Version | None, Relation]:
    """The version that the file's fight is a stage of. One in the bin comes last."""
    if not versions:
        return None, "diverged"
    theirs = source.encoded()
    related = [(v, r) for v in versions if (r := relation(v.read(), theirs)) != "diverged"]
    related.sort(key=lambda pair: (pair[0].is_in_bin, _CLOSEST_FIRST.index(pair[1])))
    return related[0] if related else (None, "diverged")


def relation(ours: EncodedFight, theirs: EncodedFight) -> Relation:
    """The steps in force decide. Playing on drops undone steps, on whichever computer it is."""
    shared = _shared_steps(ours, theirs)
    if shared < min(ours.cursor, theirs.cursor):
        return "diverged"
    if ours.cursor != theirs.cursor:
        return "longer" if theirs.cursor > ours.cursor else "shorter"
    if shared == len(ours.steps):
        return "same" if shared == len(theirs.steps) else "longer"
    return "undone"


def _shared_steps(ours: EncodedFight, theirs: EncodedFight) -> int:
    """How many they begin with alike. Each library may have its own ids for the characters."""

    def without_ids(step: Step) -> Step:
        return _relinked(step, lambda _: "")

    for count, (one, other) in enumerate(zip(ours.steps, theirs.steps, strict=False)):
        if one != other and without_ids(ours.step(count)) != without_ids(theirs.step(count)):
            return count
    return min(len(ours.steps), len(theirs.steps))


def _read_stored(workspace: Workspace, id: str) -> EncodedFight:
    with workspace.library.reading() as db:
        return fights.load_encoded(db, id)


def _relinked(step: Step, new_id_of: Callable[[str], str]) -> Step:
    def relinked(copy: Record) -> dict[str, object]:
        id = sheet.ID.of(copy)
        return {**copy, sheet.ID.key: new_id_of(id)} if id else dict(copy)

    def events() -> Iterator[Event]:
        for event in step.events:
            change = event.change
            if isinstance(change, Enter):
                fighter = replace(change.combatant, sheet=relinked(change.combatant.sheet))
                yield replace(event, change=replace(change, combatant=fighter))
            elif isinstance(change, Update) and isinstance(change.sheet, dict):
                yield replace(event, change=replace(change, sheet=relinked(change.sheet)))
            else:
                yield event

    return replace(step, events=tuple(events()))
