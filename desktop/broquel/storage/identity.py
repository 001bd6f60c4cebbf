"""A library's id and its revision, which are two rows of its settings.

The id stays the same when the file is renamed or moved, so its backups can be found. The revision
is a random token that every write replaces, so any other version of the file can be told from ours.
"""

import sqlite3

from broquel.core.names import new_id

_ID, _REVISION = "library.id", "library.revision"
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


def new_revision(connection: sqlite3.Connection) -> str:
    revision = new_id()
    connection.execute(
        "INSERT INTO settings (key, body) VALUES (?, ?)"
        " ON CONFLICT (key) DO UPDATE SET body = excluded.body",
        [_REVISION, f'"{revision}"'],
    )
    return revision
