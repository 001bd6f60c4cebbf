"""Lists of records, without their bodies."""

from msgspec import Struct
from sqlalchemy import Connection, select

from broquel.core.campaign import Kind
from broquel.core.names import fold
from broquel.storage.records import live
from broquel.storage.tables import records


class Listed(Struct, frozen=True):
    id: str
    name: str
    category: str
    """A character's side, or the list that a piece of gear is carried in."""
    rating: float | None


def find(
    db: Connection, campaign: str, kind: Kind, text: str = "", limit: int | None = None
) -> list[Listed]:
    """Those whose name holds `text`, blind to case and accents, by name."""
    c = records.c
    query = select(c.id, c.name, c.category, c.rating).where(live(campaign, kind))
    if text:
        query = query.where(c.folded.contains(fold(text), autoescape=True))
    return [Listed(*row) for row in db.execute(query.order_by(c.folded).limit(limit))]
