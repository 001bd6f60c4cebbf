"""The Campaign section: its rulings, and the GM's own conditions and templates."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QTabBar

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.messages import tr
from broquel.storage.journal import Subject
from broquel.ui.editors.rulings import RulingsEditor
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, rule
from broquel.ui.kit.text import escape_mnemonics
from broquel.ui.main.kinds import WORDING
from broquel.ui.main.page import Offers, Page
from broquel.ui.main.record_page import RecordPage

_TABS: tuple[Subject, ...] = ("campaign", "conditions", "templates")


class CampaignPage(Page):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__(store)
        self._rulings = RulingsEditor(store)
        self._lists = RecordPage(store, "conditions"), RecordPage(store, "templates")
        self._tabs, self._stack = QTabBar(), QStackedWidget()
        self._tabs.setAccessibleName(tr("Parts of the campaign"))
        self._tabs.addTab(escape_mnemonics(tr("Rulings")))
        self._stack.addWidget(self._rulings)
        for records in self._lists:
            self._tabs.addTab(escape_mnemonics(WORDING[records.kind].title))
            self._stack.addWidget(records)
            records.moved.connect(self.moved)
        self._tabs.currentChanged.connect(lambda number: self._show(_TABS[number], ""))
        bar = boxed(row(8, self._tabs, STRETCH), "panel")
        column(bar, rule(), (self._stack, 1), spacing=0, on=self)
        self.setFocusProxy(self._tabs)

    @property
    def _list(self) -> RecordPage | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, RecordPage) else None

    def commit(self) -> None:
        (self._list or self._rulings).commit()

    def place(self) -> tuple[Subject, str]:
        return self._list.place() if self._list else ("campaign", self.store.id)

    def go_to(self, subject: Subject, id: str) -> None:
        """The section itself, with no id, opens on the tab where it was left."""
        if id or subject != "campaign":
            self._show(subject, id)

    def offers(self) -> Offers:
        return self._list.offers() if self._list else ()

    def _show(self, subject: Subject, id: str) -> None:
        self.commit()
        with QSignalBlocker(self._tabs):
            self._tabs.setCurrentIndex(_TABS.index(subject))
        self._stack.setCurrentIndex(_TABS.index(subject))
        if self._list:
            self._list.go_to(subject, id)
        self.moved.emit()
