"""Lists of records, without their bodies: searched, filtered, sorted and a page at a time."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, select, tuple_

from broquel.core.campaign import Kind
from broquel.core.names import fold
from broquel.storage.records import live
from broquel.storage.tables import records

MAX_WORDS = 12
"""Further words of a search are passed over, since SQLite limits the depth of a condition."""
_NO_LIMIT = -1

Order = Literal["name", "category", "rating"]


class Listed(Struct, frozen=True):
    id: str
    name: str
    category: str
    """A character's side, or the list that a piece of gear is carried in."""
    rating: float | None
    tags: tuple[str, ...] = ()


class Query(Struct, frozen=True):
    """Which records of a campaign, and in what order. Text is blind to case and accents."""

    campaign: str
    kind: Kind
    text: str = ""
    """Words that the name holds, in any order."""
    category: str = ""
    tags: tuple[str, ...] = ()
    """It has all of them."""
    lowest: float | None = None
    highest: float | None = None
    """With `lowest`, the range of ratings."""
    order: Order = "name"
    descending: bool = False


def _words(query: Query) -> dict[str, str]:
    """The parameters that its text fills."""
    return {f"word{n}": word for n, word in enumerate(fold(query.text).split()[:MAX_WORDS])}


def _conditions(query: Query, words: Iterable[str]) -> list[ColumnElement[bool]]:
    c = records.c
    found = [live(query.campaign, query.kind)]
    # `instr` has no wildcards, so `%` and `_` are text.
    found += [func.instr(c.folded, bindparam(word)) > 0 for word in words]
    if query.category:
        found.append(c.category == query.category)
    found += [func.instr(c.tags, f"\n{fold(tag)}\t") > 0 for tag in query.tags]
    if query.lowest is not None:
        found.append(c.rating >= query.lowest)
    if query.highest is not None:
        found.append(c.rating <= query.highest)
    return found


def _sort_keys(query: Query) -> list[ColumnElement[Any]]:
    c = records.c
    keys: list[ColumnElement[Any]] = [c.folded, c.serial]
    if query.order == "name":
        return keys
    return [c.category if query.order == "category" else func.coalesce(c.rating, -1), *keys]


def _tags(stored: str) -> tuple[str, ...]:
    return tuple(entry.partition("\t")[2] for entry in stored.split("\n")[1:])


@lru_cache(maxsize=32)
def _paging(query: Query, words: tuple[str, ...]) -> Executable:
    """Kept from one keystroke to the next, since building it takes longer than running it."""
    c = records.c
    order = [key.desc() if query.descending else key for key in _sort_keys(query)]
    rows = select(c.id, c.name, c.category, c.rating, c.tags).where(*_conditions(query, words))
    return rows.order_by(*order).offset(bindparam("start")).limit(bindparam("limit"))


def page(db: Connection, query: Query, start: int = 0, limit: int | None = None) -> list[Listed]:
    words = _words(query)
    statement = _paging(replace(query, text=""), tuple(words))
    span = {"start": start, "limit": _NO_LIMIT if limit is None else limit}
    found = db.execute(statement, {**words, **span}).all()
    return [Listed(id, name, side, rating, _tags(tags)) for id, name, side, rating, tags in found]


def find(
    db: Connection, campaign: str, kind: Kind, text: str = "", limit: int | None = None
) -> list[Listed]:
    """Those whose name holds the words of `text`, by name."""
    return page(db, Query(campaign, kind, text), 0, limit)


def count(db: Connection, query: Query, *besides: ColumnElement[bool]) -> int:
    words = _words(query)
    counting = select(func.count()).select_from(records).where(*_conditions(query, words), *besides)
    return db.execute(counting, words).scalar_one()


def position(db: Connection, query: Query, id: str) -> int | None:
    """A record's row in the list, if it is there."""
    keys = _sort_keys(query)
    # Asked for by its unique key, or SQLite would walk the index of names to find it.
    serial = select(records.c.serial).filter_by(campaign=query.campaign, kind=query.kind, id=id)
    is_it = records.c.serial == serial.correlate(None).scalar_subquery()
    words = _words(query)
    own = db.execute(select(*keys).where(is_it, *_conditions(query, words)), words).first()
    if own is None:
        return None
    sooner = tuple_(*keys) > tuple(own) if query.descending else tuple_(*keys) < tuple(own)
    return count(db, query, sooner)


def tags_in_use(db: Connection, campaign: str, kind: Kind) -> list[str]:
    """One spelling of each, in order."""
    stored = db.scalars(select(records.c.tags).where(live(campaign, kind)).distinct())
    spellings = {fold(tag): tag for tags in stored for tag in _tags(tags)}
    return [spellings[folded] for folded in sorted(spellings)]


def ratings_in_use(db: Connection, campaign: str, kind: Kind) -> list[float]:
    stored = db.scalars(select(records.c.rating).where(live(campaign, kind)).distinct())
    return sorted(rating for rating in stored if rating is not None)
