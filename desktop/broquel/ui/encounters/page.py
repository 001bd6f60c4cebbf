"""The encounter builder: who fights, where, and how it is likely to go."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.encounters import EncounterSetup
from broquel.app.table.fights import begin_fight
from broquel.core import encounter, sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Record, changed
from broquel.core.messages import msg, render, tr
from broquel.storage.journal import Change
from broquel.ui import lazy_dialogs
from broquel.ui.editors.focus import Page
from broquel.ui.encounters.roster import Roster
from broquel.ui.encounters.setup_board import SetupBoard
from broquel.ui.forecast.odds_table import OddsTable
from broquel.ui.forecast.panel import ForecastPanel
from broquel.ui.kit.buttons import action, button, icon_button
from broquel.ui.kit.inputs import line_edit
from broquel.ui.kit.layouts import STRETCH, Card, boxed, column, row, scrolling
from broquel.ui.kit.notices import Banner, InlineError
from broquel.ui.kit.text import escape_mnemonics
from broquel.ui.kit.theme import styled
from broquel.ui.kit.typing_timer import TypingTimer
from broquel.ui.kit.watching import watch_while_alive

_SIDE_WIDTH = 336
_WIDE_ENOUGH = 940


def _changes_only_texts(change: Change) -> bool:
    before, after = change.before, change.after
    if change.subject != "encounters" or before is None or after is None:
        return False
    return all(f.of(before) == f.of(after) for f in (encounter.BOARD, encounter.COMBATANTS))


class EncounterPage(Page):
    fight_begun = Signal(object)

    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store, self._id = store, ""
        self._prepared: EncounterSetup | None = None
        # A large board makes a record too slow to store at every letter.
        self._typing = TypingTimer(self, self._store_texts)
        self._is_storing = False
        self._error_banner = Banner()
        head = self._head()
        self._roster_side = self._side()
        self._columns = row(self._roster_side, (self._build_tabs(), 1), spacing=8)
        self._work = boxed(self._columns)
        self._content = boxed(column(head, self._error_banner, (self._work, 1), spacing=8))
        self._content.hide()
        column(self._content, margin=12, on=self)
        watch_while_alive(self, store.workspace.watchers, self._follow)

    def minimumSizeHint(self) -> QSize:
        return QSize(_SIDE_WIDTH, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where they do not fit beside the board, the combatants are a tab."""
        side, is_narrow = self._roster_side, self.width() < _WIDE_ENOUGH
        if is_narrow == (self._tabs.indexOf(side) >= 0):
            return
        self._setup_board.set_narrow(is_narrow)
        side.setMaximumWidth(_WIDE_ENOUGH if is_narrow else _SIDE_WIDTH)
        if is_narrow:
            self._columns.removeWidget(side)
            self._tabs.insertTab(0, side, escape_mnemonics(encounter.COMBATANTS.label))
            self._tabs.setCurrentIndex(0)
        else:
            self._tabs.removeTab(0)
            self._columns.insertWidget(0, side)
            side.show()

    def _head(self) -> QWidget:
        self._name = styled(line_edit(sheet.NAME.label), role="title")
        self._name_error = InlineError(self._name)
        self._name.textEdited.connect(self._typing.typed)
        self._name.editingFinished.connect(self._typing.flush)
        trial = button(tr("Trial run"), lambda: self._start_fight(trial=True))
        start = button(tr("Start the fight"), self._start_fight, icon="play", role="primary")
        for starter, words, keys in (
            (trial, tr("A fight that leaves the party unhurt"), "Ctrl+Shift+Return"),
            (start, tr("Start the fight"), "Ctrl+Return"),
        ):
            starter.setToolTip(action(starter, words, starter.click, shortcut=keys).toolTip())
        self._start_buttons = (
            icon_button("print", tr("Print the pack"), self._print),
            trial,
            start,
        )
        return boxed(
            column(row((self._name, 1), *self._start_buttons), self._name_error, spacing=2)
        )

    def _side(self) -> QWidget:
        self._roster = Roster(self._store, self._edit)
        self.forecast = ForecastPanel(self._store)
        self.forecast.balanced.connect(lambda counts: self._edit(lambda p: p.balance(counts)))
        side = scrolling(boxed(column(self._roster, Card("", self.forecast), STRETCH, spacing=8)))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(_SIDE_WIDTH)
        return side

    def _build_tabs(self) -> QWidget:
        self._setup_board = SetupBoard(self._store, self._edit)
        self._odds = OddsTable(self._store.game)
        self._notes = styled(QPlainTextEdit(), role="flat")
        self._notes.setAccessibleName(render(sheet.NOTES.label))
        self._notes.setPlaceholderText(tr("What happens here, what the foes want, the loot…"))
        self._notes.setTabChangesFocus(True)
        self._notes.textChanged.connect(self._typing.typed)
        self._notes_error = InlineError()
        self._tabs = QTabWidget()
        self._tabs.setAccessibleName(tr("Encounter"))
        self._tabs.addTab(self._setup_board, escape_mnemonics(encounter.BOARD.label))
        self._odds_tab = boxed(column(self._odds, margin=8))
        self._tabs.addTab(self._odds_tab, escape_mnemonics(tr("Odds")))
        notes = boxed(column(self._notes, self._notes_error, margin=8))
        self._tabs.addTab(notes, escape_mnemonics(sheet.NOTES.label))
        self._tabs.setCornerWidget(self._setup_board.chooser)
        self._tabs.currentChanged.connect(self._show_chooser)
        return boxed(column(self._tabs, margin=1), "card")

    def show_record(self, id: str) -> None:
        if id != self._id:
            self.commit()
            self._id = id
            self._load()
            self._setup_board.panel.view.set_tool("")
            self._setup_board.panel.view.fit()
            if self._prepared and self._tabs.currentWidget() in (self._setup_board, self._odds_tab):
                has_only_odds = self._prepared.members and self._prepared.fight.board is None
                self._tabs.setCurrentWidget(self._odds_tab if has_only_odds else self._setup_board)

    def focus_name(self) -> None:
        self._name.setFocus()
        self._name.selectAll()

    def commit(self) -> None:
        self._typing.flush()
        self._roster.commit()

    def _follow(self, changes: Sequence[Change]) -> None:
        ours = [change for change in changes if change.campaign == self._store.id]
        if any(change.subject == "campaign" and change.after is None for change in ours):
            return
        if any(change.subject == "characters" for change in ours):
            self._roster.search.refill()
        cast = {member.band[0] for member in self._prepared.members} if self._prepared else set()
        watched = {self._id, *cast}
        relevant = [c for c in ours if c.id in watched or c.subject in ("campaign", "conditions")]
        if relevant:
            self._load(only_texts=all(map(_changes_only_texts, relevant)))

    def _load(self, only_texts: bool = False) -> None:
        """A change to a name or to notes interrupts neither a drag nor a forecast."""
        record = self._store.get("encounters", self._id)
        earlier, self._prepared = self._prepared, None
        self._content.setVisible(record is not None)
        if record is None:
            return
        self._show_texts(record)
        try:
            self._prepared = prepared = EncounterSetup(self._store, record, earlier)
        except BadInput as error:
            self._error_banner.announce(
                tr("This encounter cannot be opened: {why}", why=str(error))
            )
        else:
            if only_texts:
                if not earlier:
                    self.forecast.show_encounter(prepared.record)
                return
            self._error_banner.hide()
            self._roster.show_encounter(prepared)
            self._setup_board.show_fight(prepared.fight)
            self._odds.show_fight(prepared.fight)
            self.forecast.show_encounter(prepared.record)
        self._work.setEnabled(self._prepared is not None)
        for starter in self._start_buttons:
            starter.setEnabled(bool(self._prepared and self._prepared.members))
        self._show_chooser()

    def _show_chooser(self) -> None:
        has_tokens = bool(self._prepared and self._prepared.fight.board and self._prepared.members)
        board = self._setup_board
        board.chooser.setVisible(has_tokens and self._tabs.currentWidget() is board)

    def _show_texts(self, record: Record) -> None:
        """An echo of what is being typed leaves the field, and its cursor, alone."""
        if self._typing.isActive() or self._is_storing:
            return
        if " ".join(self._name.text().split()) != sheet.NAME.of(record):
            self._name.setText(sheet.NAME.of(record))
            self._name.setCursorPosition(0)
            self._name_error.set_error("")
        if self._notes.toPlainText() != sheet.NOTES.of(record):
            self._notes.setPlainText(sheet.NOTES.of(record))
            self._typing.stop()

    def _store_texts(self) -> None:
        record = self._store.get("encounters", self._id)
        if record is None:
            return
        for field, text, error in (
            (sheet.NAME, self._name.text(), self._name_error),
            (sheet.NOTES, self._notes.toPlainText(), self._notes_error),
        ):
            try:
                record = changed(record, (field.key,), field.read(text) or None)
            except BadInput as problem:
                error.set_error(problem)
            else:
                error.set_error("")
        self._is_storing = True  # Or a name that is empty for a moment would be put back.
        try:
            self._store.put("encounters", record, msg("Edit the encounter"), f"texts {self._id}")
        finally:
            self._is_storing = False

    def _edit(self, change: Callable[[EncounterSetup], object]) -> None:
        self._typing.flush()
        if self._prepared:
            change(self._prepared)

    def _start_fight(self, trial: bool = False) -> None:
        self.commit()
        if self._prepared:
            self.fight_begun.emit(begin_fight(self._store, self._prepared.record, trial))

    def _print(self) -> None:
        self.commit()
        lazy_dialogs.printing.print_encounter(self, self._store, self._id)
