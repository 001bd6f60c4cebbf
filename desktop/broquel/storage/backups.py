"""Rotating backups, kept in the user's data folder, away from a library on a stick."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal

from msgspec import Struct

from broquel.core.user_folders import data_folder
from broquel.storage import copying

Reason = Literal["start", "daily", "work", "import", "migration", "restore"]

KEEP_LATEST = 10
KEEP_DAYS = 14
KEEP_MIGRATIONS = 3
_STAMP = "%Y%m%dT%H%M%S%f"
_DAY = 24 * 60 * 60


class Backup(Struct, frozen=True):
    path: Path
    made: datetime
    reason: str


class Contents(Struct, frozen=True):
    """Of one campaign in a backup."""

    name: str
    characters: int
    encounters: int
    fights: int


def folder_for(library: Path) -> Path:
    place = sha256(bytes(library.resolve())).hexdigest()[:10]
    return data_folder() / "backups" / f"{library.stem[:40]}-{place}"


def backups_of(library: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in folder_for(library).glob("*.broquel"):
        stamp, _, reason = path.stem.partition("-")
        with suppress(ValueError):
            found.append(Backup(path, datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason))
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def back_up(library: Path, reason: Reason, each_step: Callable[[], None] = lambda: None) -> Backup:
    """Older ones go only after this one has been checked, so the last good one always stays."""
    made = datetime.now(UTC)
    new = Backup(folder_for(library) / f"{made.strftime(_STAMP)}-{reason}.broquel", made, reason)
    copying.copy(library, new.path, each_step=each_step)
    with suppress(OSError):
        for old in set(backups_of(library)) - kept(backups_of(library)) - {new}:
            old.path.unlink()
        for draft in new.path.parent.glob(f".*{copying.DRAFT_SUFFIX}"):
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()
    return new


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


def newest_good(library: Path) -> Backup | None:
    return next(filter(is_good, backups_of(library)), None)
