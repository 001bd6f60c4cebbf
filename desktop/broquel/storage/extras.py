"""Settings and pictures."""

from collections.abc import Iterable
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select

from broquel.storage.rows import encoded
from broquel.storage.tables import pictures, settings


def all_settings(db: Connection) -> dict[str, Any]:
    return {row.key: msgspec.json.decode(row.body) for row in db.execute(select(settings))}


def get_setting(db: Connection, key: str) -> Any:
    body = db.scalar(select(settings.c.body).filter_by(key=key))
    return None if body is None else msgspec.json.decode(body)


def put_setting(db: Connection, key: str, value: object) -> None:
    db.execute(insert(settings).prefix_with("OR REPLACE").values(key=key, body=encoded(value)))


def get_pictures(db: Connection, ids: Iterable[str]) -> dict[str, bytes]:
    found = ((id, db.scalar(select(pictures.c.content).filter_by(id=id))) for id in ids)
    return {id: content for id, content in found if content is not None}


def put_picture(db: Connection, id: str, content: bytes) -> None:
    """An id is a hash of the content, so one that is already there is the same picture."""
    db.execute(insert(pictures).prefix_with("OR IGNORE").values(id=id, content=content))
