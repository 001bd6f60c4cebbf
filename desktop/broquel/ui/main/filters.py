"""The filters under a list's search field."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.listing import Listing, rating_field
from broquel.app.prep.party import party_query
from broquel.core import sheet
from broquel.core.campaign import Kind
from broquel.core.fields import Rating
from broquel.core.messages import Words, msg_in, tr
from broquel.storage.search import Query
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import column, labelled, row
from broquel.ui.main.kinds import categories

_PARTY = "the party"
_ANY = msg_in("filter", "Any")


class Filters(QWidget):
    changed = Signal()

    def __init__(self, store: CampaignStore, kind: Kind) -> None:
        super().__init__()
        self._store = store
        self._is_rated = rating_field(store.game, kind) is not None
        sorts: dict[str, Words] = categories(store.game, kind)
        if kind == "characters":
            sorts = {_PARTY: tr("The party"), sheet.PLAYER: tr("PCs"), sheet.ENEMY: tr("NPCs")}
        title = tr("Side") if kind == "characters" else tr("Kind")
        self._category = ComboBox(title, [(None, _ANY), *sorts.items()])
        self._tag = ComboBox(tr("Tag"))
        self._lowest, self._highest = ComboBox(tr("CR from")), ComboBox(tr("CR up to"))
        lines = [[self._category, self._tag] if sorts else [self._tag]]
        if self._is_rated:
            lines.append([self._lowest, self._highest])
        layout = column(on=self)
        for boxes in lines:
            layout.addLayout(row(*((labelled(b.accessibleName(), b), 1) for b in boxes)))
            for box in boxes:
                box.chosen.connect(lambda: self.changed.emit())
        for box in (self._category, self._lowest, self._highest):
            if box.parent() is None:  # This list has no use for it.
                box.setParent(self)
                box.hide()

    def offer(self, listing: Listing) -> None:
        """Offer the tags and ratings that are in use. A choice that is gone becomes Any."""
        tags = [(tag, tag) for tag in listing.tags()]
        self._tag.set_options([(None, _ANY), *tags], self._tag.key())
        if self._is_rated:
            ratings = [(rating, Rating.show(rating)) for rating in listing.ratings()]
            for box in (self._lowest, self._highest):
                box.set_options([(None, _ANY), *ratings], box.key())

    def clear(self) -> None:
        for box in (self._category, self._tag, self._lowest, self._highest):
            box.set_key(None)

    def filtered(self, query: Query) -> Query:
        category, tags = self._category.key() or "", [self._tag.key()]
        if category == _PARTY:
            party = party_query(self._store)
            category, tags = party.category, [*tags, *party.tags]
        return replace(
            query,
            category=category,
            tags=tuple(filter(None, tags)),
            lowest=self._lowest.key(),
            highest=self._highest.key(),
        )

    def follow_in_tab_order(self, before: QWidget) -> None:
        for box in self.findChildren(ComboBox):
            QWidget.setTabOrder(before, box)
            before = box
