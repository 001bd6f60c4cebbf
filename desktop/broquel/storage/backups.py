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

Reason = Literal["start", "daily", "work", "fight", "quit", "import", "migration", "restore"]

KEEP_LATEST = 10
KEEP_DAYS = 14
KEEP_MIGRATIONS = 3
_STAMP = "%Y%m%dT%H%M%S%f"
_NAME = re.compile(r"(?P<made>\w+)-(?P<reason>[a-z]+)(-(?P<number>[0-9]+)-(?P<id>\w*))?")
_PLACE = "place.txt"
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


def backups_of(library: Path) -> list[Backup]:
    """The newest first: those made at this place, and at the places that it has moved from."""
    own = folder_for(library)
    found = list(_in_folder(own))
    ids = {_id_of(library) or "", *(backup.library_id for backup in found)} - {""}
    others = {path.parent for id in ids for path in own.parent.glob(f"*/*-{id}.broquel")} - {own}
    for folder in others:
        if _has_left(folder, ids):
            found += (backup for backup in _in_folder(folder) if backup.library_id in {*ids, ""})
    return sorted(found, key=lambda backup: (backup.number, backup.made), reverse=True)


def back_up(library: Path, reason: Reason, each_step: Callable[[], None] = lambda: None) -> Backup:
    """Safe on any thread: it reads the file through a connection of its own."""
    return make(library, reason, lambda draft: copying.fill_from(library, draft, None, each_step))


def make(library: Path, reason: Reason, fill: Callable[[sqlite3.Connection], None]) -> Backup:
    """Older ones go only after this one has been checked, so the last good one always stays."""
    folder = folder_for(library)

    def fill_and_name(draft: sqlite3.Connection) -> Path:
        fill(draft)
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
    for old in set(ours) - kept(ours) - {new}:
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
            return copying.is_whole(connection) and contents(backup) is not None
    except sqlite3.Error:
        return False


def newest_good(library: Path, id: str = "") -> Backup | None:
    """With `id`, of that library and no other that has been at its place."""
    found = (backup for backup in backups_of(library) if not id or backup.library_id in (id, ""))
    return next(filter(is_good, found), None)
