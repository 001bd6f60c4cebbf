"""Rotating backups, kept in the user's data folder, away from a library on a stick.

Each place that a library has been in has a folder. A backup's name holds its number in the
library's sequence, which orders them whatever the clock said, and the library's id, by which they
are found after a move.
"""

import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal

from msgspec import Struct

from broquel.core.user_folders import data_folder
from broquel.storage import copying, identity
from broquel.storage.errors import Damaged

Reason = Literal[
    "start", "daily", "work", "unsaved", "fight", "quit", "import", "migration", "restore"
]

KEEP_LATEST = 10
KEEP_DAYS = 14
KEEP_MIGRATIONS = 3
_STAMP = "%Y%m%dT%H%M%S%f"
_NAME = re.compile(r"(?P<made>\w+)-(?P<reason>[a-z]+)(-(?P<number>[0-9]+)-(?P<id>\w*))?")
_PLACE, _INHERITED = "place.txt", "inherited.txt"
_DAY = 24 * 60 * 60


class Backup(Struct, frozen=True):
    path: Path
    made: datetime
    reason: str
    number: int = 0
    """0 for those of format 1's time, which are older than any that has a number."""
    library_id: str = ""


class Contents(Struct, frozen=True):
    """Of one campaign in a backup."""

    name: str
    characters: int
    encounters: int
    fights: int


def folder_for(library: Path) -> Path:
    place = sha256(bytes(library.resolve())).hexdigest()[:10]
    return data_folder() / "backups" / f"{library.stem[:40]}-{place}"


def _in_folder(folder: Path) -> Iterator[Backup]:
    for path in folder.glob("*.broquel"):
        with suppress(ValueError):
            if name := _NAME.fullmatch(path.stem):
                made = datetime.strptime(name["made"], _STAMP).replace(tzinfo=UTC)
                yield Backup(path, made, name["reason"], int(name["number"] or 0), name["id"] or "")


def _id_of(library: Path) -> str | None:
    """None where it cannot be read."""
    try:
        with closing(copying.connect(library, "ro")) as connection:
            connection.execute("PRAGMA busy_timeout = 200")
            return identity.id_of(connection)
    except sqlite3.Error:
        return None


def _has_left(folder: Path, ids: set[str]) -> bool:
    """Whether the library is no longer at this folder's place. If it is, ours is only a copy."""
    try:
        place = Path(os.fsdecode((folder / _PLACE).read_bytes()))
        return not place.exists() or _id_of(place) not in {*ids, None}
    except OSError:
        return True


def inherit(old: Path, new: Path) -> None:
    """List the backups that a library has now under a new one that was made from it."""
    names = [f"{backup.path.parent.name}/{backup.path.name}" for backup in backups_of(old)]
    with suppress(OSError):
        folder_for(new).mkdir(parents=True, exist_ok=True)
        (folder_for(new) / _INHERITED).write_bytes(os.fsencode("\n".join(names)))


def _inherited(folder: Path) -> list[Backup]:
    try:
        names = os.fsdecode((folder / _INHERITED).read_bytes()).split("\n")
    except OSError:
        return []
    paths = {folder.parent / name for name in names if name}
    folders = {path.parent for path in paths}
    return [backup for each in folders for backup in _in_folder(each) if backup.path in paths]


def backups_of(library: Path) -> list[Backup]:
    """The newest first: those made at this place, and at the places that it has moved from."""
    own = folder_for(library)
    found = list(_in_folder(own))
    ids = {_id_of(library) or "", *(backup.library_id for backup in found)} - {""}
    others = {path.parent for id in ids for path in own.parent.glob(f"*/*-{id}.broquel")} - {own}
    for folder in others:
        if _has_left(folder, ids):
            found += (backup for backup in _in_folder(folder) if backup.library_id in {*ids, ""})
    found += _inherited(own)
    return sorted(set(found), key=lambda backup: (backup.number, backup.made), reverse=True)


def back_up(library: Path, reason: Reason, each_step: Callable[[], None] = lambda: None) -> Backup:
    """Safe on any thread: it reads the file through a connection of its own."""
    return make(library, reason, lambda draft: copying.fill_from(library, draft, None, each_step))


def make(library: Path, reason: Reason, fill: Callable[[sqlite3.Connection], None]) -> Backup:
    """Older ones go only after this one has been checked, so the last good one always stays."""
    folder = folder_for(library)

    def fill_and_name(draft: sqlite3.Connection) -> Path:
        fill(draft)
        # An unreadable row must not keep a library from being upgraded, and so opened and mended.
        if reason != "migration" and not copying.has_readable_rows(draft):
            raise Damaged(library)
        number = 1 + max((backup.number for backup in backups_of(library)), default=0)
        stamp = datetime.now(UTC).strftime(_STAMP)
        return folder / f"{stamp}-{reason}-{number}-{identity.id_of(draft)}.broquel"

    path = copying.make(folder / f"{library.stem[:40]}.broquel", fill_and_name)
    new = next(backup for backup in _in_folder(folder) if backup.path == path)
    with suppress(OSError):
        (folder / _PLACE).write_bytes(bytes(library.resolve()))
        _rotate(library, new)
    return new


def _rotate(library: Path, new: Backup) -> None:
    """Those of another library that was once at this place are left alone."""
    folder = new.path.parent
    ours = [
        backup
        for backup in backups_of(library)
        if backup.path.parent == folder and backup.library_id in (new.library_id, "")
    ]
    # These come every few seconds while a disk fails, and each holds all that the last one did.
    superseded = {b for b in ours[1:2] if b.reason == new.reason == "unsaved"}
    for old in set(ours) - kept([b for b in ours if b not in superseded]) - {new}:
        old.path.unlink()
    for draft in folder.glob(f".*{copying.DRAFT_SUFFIX}"):
        if draft.stat().st_mtime < time.time() - _DAY:
            draft.unlink()


def kept(newest_first: list[Backup]) -> set[Backup]:
    """The latest few, the first of each recent day that has any, and those before migrations."""
    firsts = {backup.made.date(): backup for backup in newest_first}
    migrations = [backup for backup in newest_first if backup.reason == "migration"]
    days = list(firsts.values())
    return {*newest_first[:KEEP_LATEST], *days[:KEEP_DAYS], *migrations[:KEEP_MIGRATIONS]}


_CONTENTS = """
    SELECT name,
        (SELECT count(*) FROM records
            WHERE campaign = c.id AND kind = 'characters' AND deleted IS NULL),
        (SELECT count(*) FROM records
            WHERE campaign = c.id AND kind = 'encounters' AND deleted IS NULL),
        (SELECT count(*) FROM fights WHERE campaign = c.id AND deleted IS NULL)
    FROM campaigns AS c WHERE deleted IS NULL ORDER BY name
"""


def contents(backup: Backup) -> list[Contents] | None:
    """None where it can no longer be read."""
    try:
        with closing(copying.connect(backup.path, "ro")) as connection:
            return [Contents(*row) for row in connection.execute(_CONTENTS)]
    except sqlite3.Error:
        return None


def is_good(backup: Backup) -> bool:
    try:
        with closing(copying.connect(backup.path, "ro")) as connection:
            return copying.is_sound(connection) and contents(backup) is not None
    except sqlite3.Error:
        return False


def newest_good(library: Path, id: str = "") -> Backup | None:
    """With `id`, of that library and no other that has been at its place."""
    found = (backup for backup in backups_of(library) if not id or backup.library_id in (id, ""))
    return next(filter(is_good, found), None)


def unsaved_work(library: Path, revision: str) -> Backup | None:
    """The newest backup, if it holds writes that never reached this revision of the file."""
    for backup in backups_of(library)[:1]:
        with suppress(sqlite3.Error), closing(copying.connect(backup.path, "ro")) as connection:
            if backup.reason == "unsaved" and identity.parent_of(connection) == revision:
                return backup
    return None
