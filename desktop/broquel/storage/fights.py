"""Fights, as rows: one for the fight and its cursor, and one for each step."""

from collections.abc import Callable, Iterable
from functools import cache

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, case, delete, func, insert, select, update

from broquel.core.campaign import EncodedFight, SavedFight
from broquel.core.fight.events import Event, Step
from broquel.core.fight.state import Fight
from broquel.storage.rows import encoded, now
from broquel.storage.tables import fights, steps


class FightHead(Struct, frozen=True):
    id: str
    name: str
    started: str
    trial: bool
    round: int
    ended: bool


def heads(db: Connection, campaign: str) -> list[FightHead]:
    """The newest first."""
    c = fights.c
    query = select(c.id, c.name, c.started, c.trial, c.round, c.ended)
    query = query.where(c.campaign == campaign, c.deleted.is_(None)).order_by(c.serial.desc())
    return [FightHead(*row) for row in db.execute(query)]


def count(db: Connection, campaign: str) -> int:
    query = select(func.count()).where(fights.c.campaign == campaign, fights.c.deleted.is_(None))
    return db.execute(query).scalar_one()


def all_ids(db: Connection) -> list[tuple[str, str, bool]]:
    """Every fight's id, its campaign's, and whether it is in the bin. The oldest first."""
    rows = db.execute(select(fights.c.id, fights.c.campaign, fights.c.deleted).order_by("serial"))
    return [(id, campaign, deleted is not None) for id, campaign, deleted in rows]


def load(db: Connection, id: str) -> SavedFight:
    head = db.execute(select(fights).filter_by(id=id)).one()
    bodies = db.scalars(select(steps.c.body).filter_by(fight=id).order_by(steps.c.number))
    return SavedFight(id, _decoded(bodies), head.cursor, head.trial, head.started)


class _EncodedEvents(Struct):
    events: list[msgspec.Raw]


def _decoded(bodies: Iterable[str]) -> tuple[Step, ...]:
    """Most of a long fight's events are repeats, which are decoded once and shared."""
    outer = msgspec.json.Decoder(_EncodedEvents)
    event: Callable[[bytes], Event] = cache(msgspec.json.Decoder(Event).decode)
    return tuple(
        Step(tuple([event(bytes(raw)) for raw in outer.decode(body).events])) for body in bodies
    )


def load_encoded(db: Connection, id: str) -> EncodedFight:
    cursor = db.execute(select(fights.c.cursor).filter_by(id=id)).scalar_one()
    bodies = db.scalars(select(steps.c.body).filter_by(fight=id).order_by(steps.c.number)).all()
    return EncodedFight(id, [msgspec.Raw(body.encode()) for body in bodies], cursor)


def add(db: Connection, campaign: str, saved: SavedFight, name: str = "") -> None:
    """It is listed under `name`, or else under its own."""
    fight = saved.state()
    db.execute(
        insert(fights).values(
            id=saved.id,
            campaign=campaign,
            name=name or fight.name,
            started=saved.started or now(),
            trial=saved.trial,
            cursor=saved.cursor,
            round=fight.round,
            ended=fight.ended,
        )
    )
    rows = [
        {"fight": saved.id, "number": n, "body": encoded(s)} for n, s in enumerate(saved.steps, 1)
    ]
    db.execute(insert(steps), rows)


def put_step(db: Connection, id: str, number: int, step: Step) -> None:
    """In place of any steps from `number` on, which have been undone."""
    db.execute(delete(steps).where(steps.c.fight == id, steps.c.number >= number))
    db.execute(insert(steps), {"fight": id, "number": number, "body": encoded(step)})


def move_cursor(db: Connection, id: str, cursor: int, fight: Fight) -> None:
    db.execute(
        update(fights).filter_by(id=id).values(cursor=cursor, round=fight.round, ended=fight.ended)
    )


def set_deleted(db: Connection, id: str, deleted: bool) -> None:
    db.execute(update(fights).filter_by(id=id).values(deleted=now() if deleted else None))


def swap_logs(db: Connection, one: str, other: str) -> None:
    """Give each of two fights the other's steps and cursor. Nothing happens unless both exist."""
    c = fights.c
    query = select(c.id, c.cursor, c.round, c.ended).where(c.id.in_((one, other)))
    rows = db.execute(query).all()
    if len(rows) < 2:
        return
    for row, twin in zip(rows, rows[::-1], strict=True):
        values = {"cursor": twin.cursor, "round": twin.round, "ended": twin.ended}
        db.execute(update(fights).filter_by(id=row.id).values(values))
    # The numbers are negative in between, so that no two rows ever have the same key.
    theirs = update(steps).where(steps.c.fight.in_((one, other)))
    db.execute(theirs.values(number=-steps.c.number))
    swapped = case((steps.c.fight == one, other), else_=one)
    db.execute(theirs.values(fight=swapped, number=-steps.c.number))
