"""What the commands on records may ask of the page that lists them."""

from collections.abc import Sequence

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.campaign import Kind
from broquel.ui.main.page import Page


class SelectionPage(Page):
    def __init__(self, store: CampaignStore, kind: Kind) -> None:
        super().__init__(store)
        self.kind = kind
        self.ids: list[str] = []
        """What the commands act on. A search can hide the one that the editor shows."""

    def reveal(self, ids: Sequence[str]) -> None:
        """Select them, clearing a search or a filter that would hide the first."""
        raise NotImplementedError
