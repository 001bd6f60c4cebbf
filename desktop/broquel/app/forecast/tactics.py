"""The GM's choice of tactics, kept for an encounter and the fights that are begun from it."""

from broquel.app.library.campaign_store import CampaignStore
from broquel.forecast.tactics import Tactics


def _key(store: CampaignStore, encounter: str) -> str:
    return f"tactics.{store.id}.{encounter}"


def tactics_of(store: CampaignStore, encounter: str) -> Tactics:
    """`encounter` is its name, which is all that a fight knows of where it came from."""
    return Tactics(*store.workspace.setting(_key(store, encounter), ()))


def keep_tactics(store: CampaignStore, encounter: str, tactics: Tactics) -> None:
    store.workspace.remember(_key(store, encounter), [dict(tactics.teams), dict(tactics.creatures)])


def follow_rename(store: CampaignStore, old: str, new: str) -> None:
    """The old name keeps them too, for undo and for the fights that were begun under it."""
    if new != old and (tactics := tactics_of(store, old)) != Tactics():
        keep_tactics(store, new, tactics)
