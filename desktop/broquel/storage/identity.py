"""A library's id and its revision, which are rows of its settings.

The id stays the same when the file is renamed or moved, so its backups can be found. The revision
is a random token that every write replaces, so any other version of the file can be told from ours.
"""

import sqlite3

from broquel.core.names import new_id

_ID, _REVISION, _PARENT = "library.id", "library.revision", "library.parent"
_RANDOM_JSON = "'\"' || lower(hex(randomblob(8))) || '\"'"

CREATE = f"""
    INSERT OR IGNORE INTO settings (key, body)
    VALUES ('{_ID}', {_RANDOM_JSON}), ('{_REVISION}', {_RANDOM_JSON})
"""


def _value(connection: sqlite3.Connection, key: str) -> str:
    rows = connection.execute("SELECT body FROM settings WHERE key = ?", [key]).fetchall()
    return "".join(filter(str.isalnum, str(rows[0][0])))[:32] if rows else ""


def id_of(connection: sqlite3.Connection) -> str:
    """Empty for a library of format 1."""
    return _value(connection, _ID)


def revision_of(connection: sqlite3.Connection) -> str:
    return _value(connection, _REVISION)


def parent_of(connection: sqlite3.Connection) -> str:
    """For a copy of the work, the revision that the file had when the copy was made."""
    return _value(connection, _PARENT)


def _put(connection: sqlite3.Connection, key: str, value: str) -> None:
    connection.execute(
        "INSERT INTO settings (key, body) VALUES (?, ?)"
        " ON CONFLICT (key) DO UPDATE SET body = excluded.body",
        [key, f'"{value}"'],
    )


def new_revision(connection: sqlite3.Connection) -> str:
    _put(connection, _REVISION, revision := new_id())
    return revision


def set_id(connection: sqlite3.Connection, id: str) -> None:
    _put(connection, _ID, id)


def set_parent(connection: sqlite3.Connection, revision: str) -> None:
    _put(connection, _PARENT, revision)
