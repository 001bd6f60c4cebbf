"""The GM's choice of tactics, kept for an encounter and the fights that are begun from it."""

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.fight.state import Fight
from broquel.forecast.tactics import Tactics


def _key(store: CampaignStore, fight: Fight) -> str:
    if fight.encounter:
        return f"encounter tactics.{store.id}.{fight.encounter}"
    # A fight begun in format 1 knows only its encounter's name, and its tactics are still there.
    return f"tactics.{store.id}.{fight.name}"


def tactics_of(store: CampaignStore, fight: Fight) -> Tactics:
    return Tactics(*store.workspace.setting(_key(store, fight), ()))


def keep_tactics(store: CampaignStore, fight: Fight, tactics: Tactics) -> None:
    store.workspace.remember(_key(store, fight), [dict(tactics.teams), dict(tactics.creatures)])
