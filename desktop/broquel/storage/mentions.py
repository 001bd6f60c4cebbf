"""Finding the records that refer to an id, without decoding all the others."""

import msgspec
from sqlalchemy import Connection, func, select

from broquel.core.campaign import Kind
from broquel.core.fields import Record
from broquel.storage.records import live
from broquel.storage.rows import encoded
from broquel.storage.tables import records


def mentioning(db: Connection, campaign: str, kind: Kind, id: str) -> list[Record]:
    """Those that hold `id` as a value anywhere. The caller checks where."""
    query = select(records.c.body).where(
        live(campaign, kind), func.instr(records.c.body, encoded(id)) > 0
    )
    return [msgspec.json.decode(body) for body in db.scalars(query)]
