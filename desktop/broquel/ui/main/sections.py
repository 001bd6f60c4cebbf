"""The sections of one campaign. Each page is built when it is first opened."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.campaign import Kind
from broquel.core.messages import msg
from broquel.storage.journal import Subject
from broquel.ui.main import on_demand
from broquel.ui.main.kinds import WORDING
from broquel.ui.main.open_fights import OpenFights
from broquel.ui.main.page import Page
from broquel.ui.main.record_page import RecordPage

_LISTS: tuple[Kind, ...] = ("characters", "gear", "encounters")
SECTIONS: tuple[Subject, ...] = (*_LISTS, "fight", "campaign")
TITLES = (
    *((WORDING[kind].title, WORDING[kind].icon) for kind in _LISTS),
    (msg("Fights"), "sword"),
    (msg("Campaign"), "book"),
)
SUBJECTS: tuple[Subject, ...] = (*SECTIONS, "conditions", "templates")


def section_of(subject: Subject) -> Subject:
    return subject if subject in SECTIONS else "campaign"


class Sections(QStackedWidget):
    moved = Signal()

    def __init__(
        self, store: CampaignStore, fights: OpenFights, on_import: Callable[[], object]
    ) -> None:
        super().__init__()
        self.store = store
        self._fights, self._on_import = fights, on_import
        self._pages: dict[Subject, Page] = {}

    @property
    def page(self) -> Page | None:
        shown = self.currentWidget()
        return shown if isinstance(shown, Page) else None

    def go_to(self, subject: Subject, id: str = "") -> None:
        if self.page:
            self.page.commit()
        section = section_of(subject)
        if section not in self._pages:
            self._pages[section] = self._make(section)
            self.addWidget(self._pages[section])
            self._pages[section].moved.connect(self.moved)
        self.setCurrentWidget(self._pages[section])
        self._pages[section].go_to(subject, id)
        self.moved.emit()

    def _make(self, section: Subject) -> Page:
        if section == "campaign":
            from broquel.ui.main.campaign_page import CampaignPage

            return CampaignPage(self.store)
        if section == "fight":
            return on_demand.fights_page.FightsPage(
                self.store, self._fights, lambda: self.go_to("encounters")
            )
        records = RecordPage(self.store, section)
        records.fight_begun.connect(self._fights.open)
        records.import_wanted.connect(self._on_import)
        return records
