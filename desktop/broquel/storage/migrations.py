"""Bringing a library of an earlier format up to the present one.

To change the format, change `tables`, append a function to `MIGRATIONS`, and keep a library and an
exchange file of the new format in tests/formats. A released migration is never edited.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from broquel.storage import identity

if TYPE_CHECKING:
    from alembic.operations import Operations

Migration = Callable[["Operations"], None]

FIRST_FORMAT = 1


def _to_format_2(operations: "Operations") -> None:
    """Give the library an id, and key each encounter's tactics by its id."""
    operations.execute(identity.CREATE)
    operations.execute("""
        INSERT OR IGNORE INTO settings (key, body)
        SELECT 'encounter tactics.' || r.campaign || '.' || r.id, s.body
        FROM records r JOIN settings s ON s.key = 'tactics.' || r.campaign || '.' || r.name
        WHERE r.kind = 'encounters'
    """)


def _to_format_3(operations: "Operations") -> None:
    """Give each campaign a place for its own game and house rules."""
    operations.execute("ALTER TABLE campaigns ADD COLUMN rules TEXT DEFAULT '{}' NOT NULL")


def _to_format_4(operations: "Operations") -> None:
    """Records and logs have new fields, all with defaults, which an older Broquel would misread."""


MIGRATIONS: Sequence[Migration] = (_to_format_2, _to_format_3, _to_format_4)
"""The first takes format 1 to format 2, and so on. The format is SQLite's `user_version`."""
_ONLY_FOR_WRITERS = (_to_format_2, _to_format_4)


def is_readable_as_is(version: int) -> bool:
    return all(step in _ONLY_FOR_WRITERS for step in MIGRATIONS[version - FIRST_FORMAT :])


def present_format() -> int:
    return FIRST_FORMAT + len(MIGRATIONS)


def stored_format(db: Connection) -> int:
    return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())


def stamp(db: Connection) -> None:
    db.exec_driver_sql(f"PRAGMA user_version = {present_format()}")


def migrate(db: Connection) -> bool:
    """Run those that are due, and say whether every row still has its parent.

    The caller holds the transaction, begun with foreign keys off: with them on, rebuilding a table
    deletes its children.
    """
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    operations = Operations(MigrationContext.configure(db))
    for migration in MIGRATIONS[stored_format(db) - FIRST_FORMAT :]:
        migration(operations)
    stamp(db)
    return db.exec_driver_sql("PRAGMA foreign_key_check").first() is None
