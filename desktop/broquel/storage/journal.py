"""Edits to the library, kept with what they replaced so that undo survives a restart."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row, delete, insert, select, update

from broquel.core import sheet
from broquel.core.campaign import Kind
from broquel.core.fields import Record, changed
from broquel.core.messages import Message
from broquel.core.progress import Progress
from broquel.storage import fights, records
from broquel.storage.rows import encoded, in_batches
from broquel.storage.tables import edits

MAX_EDITS = 500
_WITH = "swapped with"

Subject = Kind | Literal["campaign", "fight"]


class Change(Struct, frozen=True):
    """One thing before and after an edit; None where it does not exist.

    A campaign's value is its `CampaignHead` as a record. A fight's steps are not journalled, so
    its value is an empty record; but see `log_swap`.
    """

    campaign: str
    subject: Subject
    id: str
    before: Record | None
    after: Record | None


def log_swap(campaign: str, fight: str, other: str) -> Change:
    """Two fights swap their logs. Undo swaps them back, and so keeps any steps made since.

    The edit that adds `other` must make the first swap itself.
    """
    return Change(campaign, "fight", fight, {_WITH: other}, {_WITH: other})


def swaps_log(change: Change) -> bool:
    return change.subject == "fight" and _WITH in (change.after or {})


def record(
    db: Connection, label: Message, changes: Sequence[Change], merge: str, progress: Progress
) -> None:
    """Apply `changes` as one edit. Edits in a row with the same `merge` undo as one."""
    for batch in in_batches(changes, progress):
        _apply(db, batch)
    had_undone = db.execute(delete(edits).filter_by(undone=True)).rowcount
    last = _neighbour(db, undone=False) if merge and not had_undone else None
    if last and last.merge == merge:
        first = {(c.subject, c.id): c for c in _changes(last)}
        for c in changes:
            before = first.get((c.subject, c.id), c).before
            first[c.subject, c.id] = Change(c.campaign, c.subject, c.id, before, c.after)
        if left := [c for c in first.values() if c.before != c.after]:
            db.execute(update(edits).filter_by(serial=last.serial).values(body=encoded(left)))
        else:
            db.execute(delete(edits).filter_by(serial=last.serial))
        return
    row = {"undone": False, "merge": merge, "label": encoded(label), "body": encoded(changes)}
    serial = db.execute(insert(edits).returning(edits.c.serial), row).scalar_one()
    db.execute(delete(edits).where(edits.c.serial <= serial - MAX_EDITS))


def next_label(db: Connection, undone: bool) -> Message | None:
    """What redo (with `undone`) or undo would do."""
    order = edits.c.serial if undone else edits.c.serial.desc()
    label = db.scalar(select(edits.c.label).filter_by(undone=undone).order_by(order).limit(1))
    return msgspec.json.decode(label, type=Message) if label else None


def step(db: Connection, undone: bool, progress: Progress) -> list[Change]:
    """Redo (with `undone`) or undo one edit, and return what that changed."""
    row = _neighbour(db, undone)
    if row is None:
        return []
    # Decoded as they are written, or a large edit would be slow to show any progress.
    parts = msgspec.json.decode(row.body, type=list[msgspec.Raw])
    changes: list[Change] = []
    for some in in_batches(parts if undone else parts[::-1], progress):
        batch = [msgspec.json.decode(part, type=Change) for part in some]
        if not undone:
            batch = [Change(c.campaign, c.subject, c.id, c.after, c.before) for c in batch]
        _apply(db, batch)
        changes += batch
    db.execute(update(edits).filter_by(serial=row.serial).values(undone=not undone, merge=""))
    return changes


def _neighbour(db: Connection, undone: bool) -> Row[Any] | None:
    order = edits.c.serial if undone else edits.c.serial.desc()
    return db.execute(select(edits).filter_by(undone=undone).order_by(order).limit(1)).first()


def _changes(row: Row[Any]) -> list[Change]:
    return msgspec.json.decode(row.body, type=list[Change])


def _apply(db: Connection, changes: Sequence[Change]) -> None:
    for (campaign, subject), run in groupby(changes, lambda c: (c.campaign, c.subject)):
        batch = list(run)
        if subject == "campaign":
            for change in batch:
                if change.after is None:
                    records.delete_head(db, change.id)
                else:
                    records.put_head(db, records.CampaignHead(**change.after))
        elif subject == "fight":
            for change in batch:
                if change.after and swaps_log(change):
                    fights.swap_logs(db, change.id, change.after[_WITH])
                else:
                    fights.set_deleted(db, change.id, change.after is None)
        else:
            stored = records.get(
                db, campaign, subject, (c.id for c in batch if c.before and c.after)
            )
            kept = [_patched(stored.get(c.id), c.before, c.after) for c in batch if c.after]
            records.put(db, campaign, subject, kept)
            records.delete(db, campaign, subject, (c.id for c in batch if c.after is None))


def _patched(stored: Record | None, before: Record | None, after: Record) -> Record:
    """Only the keys that the edit changed, so that it leaves alone what has been written since."""
    if stored is None or before is None:
        return after
    if sheet.PRESENT.of(stored) != sheet.PRESENT.of(before):
        # A fight has changed the carried health since. Undoing an older edit must not undo that.
        before, after = (changed(r, (sheet.PRESENT.key,), None) for r in (before, after))
    kept = {key: value for key, value in stored.items() if key in after or key not in before}
    return kept | {key: value for key, value in after.items() if before.get(key) != value}
