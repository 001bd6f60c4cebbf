"""Fights, as rows: one for the fight and its cursor, and one for each step."""

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select, update

from broquel.core.campaign import SavedFight
from broquel.core.fight.events import Step
from broquel.core.fight.history import History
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


def exists(db: Connection, id: str) -> bool:
    return db.scalar(select(fights.c.id).filter_by(id=id)) is not None


def load(db: Connection, id: str) -> SavedFight:
    head = db.execute(select(fights).filter_by(id=id)).one()
    bodies = db.scalars(select(steps.c.body).filter_by(fight=id).order_by(steps.c.number))
    decoder = msgspec.json.Decoder(Step)
    return SavedFight(id, tuple(map(decoder.decode, bodies)), head.cursor, head.trial, head.started)


def add(db: Connection, campaign: str, saved: SavedFight) -> None:
    fight = History(saved.steps, saved.cursor).fight
    db.execute(
        insert(fights).values(
            id=saved.id,
            campaign=campaign,
            name=fight.name,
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
