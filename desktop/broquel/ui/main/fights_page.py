"""The Fights section: those that are paused, and the logs of those that are over."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.table.fights import LiveFight, delete_fight, fight_heads
from broquel.core.messages import msg, tr
from broquel.storage.fights import FightHead
from broquel.storage.journal import Change, Subject
from broquel.ui import lazy_dialogs
from broquel.ui.kit.buttons import Callback, action, button
from broquel.ui.kit.layouts import boxed, clear, column, row
from broquel.ui.kit.notices import EmptyState
from broquel.ui.kit.text_table import TextTable
from broquel.ui.kit.theme import styled
from broquel.ui.main import page
from broquel.ui.main.fight_report import FightReport, state_of
from broquel.ui.main.open_fights import OpenFights
from broquel.ui.main.page import Offers, Page, SideBySide
from broquel.ui.main.undoing import announce_edit
from broquel.ui.prep.rest_dialog import take_long_rest, take_short_rest


class FightsPage(Page):
    def __init__(self, store: CampaignStore, fights: OpenFights, to_encounters: Callback) -> None:
        super().__init__(store)
        self._fights, self._to_encounters = fights, to_encounters
        self._heads: list[FightHead] = []
        self._table = styled(TextTable(tr("Fights")), role="flat")
        self._table.row_changed.connect(self._show)
        self._table.doubleClicked.connect(self._resume)
        self._table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._table.customContextMenuRequested.connect(
            lambda at: self.open_menu(self, self._table.viewport().mapToGlobal(at))
        )
        resume = action(self._table, "", self._resume, shortcut="Return")
        resume.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.delete_with_key(self._table)
        tip = tr("Wounds and spent pools carry from fight to fight until the party rests.")
        announce = partial(announce_edit, self, store.workspace)
        rest = button(
            tr("Rest the party"),
            lambda: take_long_rest(self, store, announce),
            tip=tip,
        )
        short = button(tr("Short rest…"), lambda: take_short_rest(self, store, announce))
        head = row((rest, 1), short, spacing=4)
        head.setContentsMargins(8, 10, 8, 4)
        self._detail = column()
        listing = boxed(column(head, (self._table, 1), spacing=0), "panel")
        column(SideBySide(listing, boxed(self._detail)), on=self)
        self.setFocusProxy(self._table)
        fights.paused.connect(self._reload)

    @property
    def _head(self) -> FightHead | None:
        row = self._table.currentIndex().row()
        return self._heads[row] if row >= 0 else None

    def place(self) -> tuple[Subject, str]:
        return "fight", self._head.id if self._head else ""

    def go_to(self, subject: Subject, id: str) -> None:
        """With no id, to a fight that is new since the last visit, or else to the same one."""
        chosen, known = self.place()[1], {head.id for head in self._heads}
        self._heads = sorted(fight_heads(self.store), key=lambda head: head.ended)
        wanted = id or next((head.id for head in self._heads if head.id not in known), chosen)
        row = next((n for n, head in enumerate(self._heads) if head.id == wanted), 0)
        with QSignalBlocker(self._table):
            rows = ((head.name, state_of(head)) for head in self._heads)
            self._table.fill((tr("Fight"), tr("State")), rows, stretch=0)
            self._table.select_row(row)
        self._show()

    def offers(self) -> Offers:
        return ((page.PRINT, self._print), (page.DELETE, self._delete)) if self._head else ()

    def follow(self, changes: Sequence[Change]) -> None:
        if any(change.subject == "fight" for change in changes):
            self._reload()

    def _reload(self) -> None:
        """Out of sight, it waits until it is next gone to."""
        if self.isVisible():
            self.go_to("fight", "")

    def _live(self) -> LiveFight:
        return self._fights.live(self.store, self.place()[1])

    def _show(self) -> None:
        clear(self._detail)
        if head := self._head:
            verb = tr("Open") if head.ended else tr("Resume")
            buttons = (
                button(tr("Delete"), self._delete, icon="delete", role="danger"),
                button(tr("Print the log…"), self._print, icon="print"),
                button(verb, self._resume, icon="play", role="" if head.ended else "primary"),
            )
            self._detail.addWidget(
                FightReport(head, self._live().history, self.store.game, buttons)
            )
        else:
            advice = tr("Start one from an encounter. It waits here when you close its window.")
            onward = button(tr("Go to Encounters"), self._to_encounters, role="primary")
            self._detail.addWidget(EmptyState("sword", advice, onward, title=tr("No fights yet")))
        self.moved.emit()

    def _resume(self) -> None:
        if self._head:
            self._fights.open(self._live())

    def _print(self) -> None:
        lazy_dialogs.printing.print_log(self, self._live())

    def _delete(self) -> None:
        if head := self._head:
            delete_fight(self.store, head.id)
            announce_edit(self, self.store.workspace, msg("Deleted: {name}", name=head.name))
