"""The GM's choice of tactics, kept for an encounter and the fights that are begun from it."""

from broquel.app.library.desk import Desk
from broquel.forecast.tactics import Tactics


def _key(desk: Desk, encounter: str) -> str:
    return f"tactics.{desk.id}.{encounter}"


def tactics_of(desk: Desk, encounter: str) -> Tactics:
    """`encounter` is its name, which is all that a fight knows of where it came from."""
    return Tactics(*desk.workspace.setting(_key(desk, encounter), ()))


def keep_tactics(desk: Desk, encounter: str, tactics: Tactics) -> None:
    desk.workspace.remember(_key(desk, encounter), [dict(tactics.teams), dict(tactics.creatures)])


def follow_rename(desk: Desk, old: str, new: str) -> None:
    """The old name keeps them too, for undo and for the fights that were begun under it."""
    if new != old and (tactics := tactics_of(desk, old)) != Tactics():
        keep_tactics(desk, new, tactics)
