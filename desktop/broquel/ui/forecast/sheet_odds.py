"""A sheet's odds against one opponent, so that a new weapon or shield shows its worth."""

from collections.abc import Iterator, Sequence
from itertools import count

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import Words, msg, tr
from broquel.forecast.matchups import Cell, Group, Matchups, duel
from broquel.storage.journal import Change
from broquel.ui.forecast.odds_table import figure_names, figures
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import clear, column
from broquel.ui.kit.text import ElidedLabel, label
from broquel.ui.kit.watching import watch_while_alive

_DELAY_MILLISECONDS = 200
_WIDEST = 440
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetOdds(QWidget):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self._record: Record | None = None
        self._setting = f"opponents.{store.id}"
        self._listed: list[tuple[str, str]] = []
        self._lines: Iterator[None] = iter(())
        self._opponent = ComboBox(tr("Opponent"))
        self._opponent.setSizeAdjustPolicy(
            ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._opponent.chosen.connect(self._choose)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(10)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        column(self._opponent, self._grid, on=self)
        self.setMaximumWidth(_WIDEST)
        self._delay_timer = QTimer(self, interval=_DELAY_MILLISECONDS, singleShot=True)
        self._delay_timer.timeout.connect(self._begin)
        # A line at a time, so that a sheet of many weapons never holds up typing.
        self._stepper = QTimer(self, interval=0)
        self._stepper.timeout.connect(self._step)
        watch_while_alive(self, store.workspace.watchers, self._library_changed)

    def show_character(self, record: Record) -> None:
        self._record = record
        self._schedule_update()

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule_update()

    def _library_changed(self, changes: Sequence[Change]) -> None:
        if any(change.campaign == self._store.id for change in changes):
            self._schedule_update()

    def _schedule_update(self) -> None:
        self._stepper.stop()
        if self.isVisible():
            self._delay_timer.start()

    def _choose(self, id: str) -> None:
        """The last two are kept, so that the opponent's own sheet has an opponent too."""
        earlier = [
            other for other in self._store.workspace.setting(self._setting, []) if other != id
        ]
        self._store.workspace.remember(self._setting, [id, *earlier[:1]])
        self._begin()

    def _begin(self) -> None:
        record, store = self._record, self._store
        if record is None or all(head.id != store.id for head in store.workspace.campaigns()):
            return
        opponent = self._find_opponent(record)
        self._opponent.setVisible(opponent is not None)
        if opponent is None:
            clear(self._grid)
            self._remark(0, tr("Add another character, to see the odds between the two."))
            return
        fight = duel(store.game, record, opponent, store.head.rulings)
        self._lines = self._fill(Matchups(store.game, fight))
        self._stepper.start()

    def _find_opponent(self, record: Record) -> Record | None:
        store = self._store
        others = [entry for entry in store.find("characters") if entry.id != sheet.ID.of(record)]
        listed = [(entry.id, entry.name) for entry in others]
        if listed != self._listed:
            self._listed = listed
            self._opponent.set_options(listed)
        chosen = [id for id in store.workspace.setting(self._setting, []) if id in dict(listed)]
        # With none chosen yet, someone from the other side is the likeliest opponent.
        others.sort(key=lambda entry: entry.category == sheet.SIDE.of(record))
        id = next(iter([*chosen, *(entry.id for entry in others)]), "")
        self._opponent.set_key(id)
        return store.get("characters", id)

    def _step(self) -> None:
        if next(self._lines, True):
            self._stepper.stop()

    def _fill(self, matchups: Matchups) -> Iterator[None]:
        """Work out the lines, pausing after each, and then show them all at once."""
        ours, theirs = matchups.targets
        blocks = []
        for title, attacker, target in (
            (msg("Attacking"), ours, theirs),
            (msg("Attacked"), theirs, ours),
        ):
            cells = []
            for row in (row for row in matchups.rows if row.attacker is attacker):
                cells.append((row.weapon.name, matchups.cell(row, target)))
                yield
            blocks.append((title, attacker, cells))
        self._lay_out(blocks)

    def _lay_out(self, blocks: Sequence[tuple[Words, Group, list[tuple[str, Cell]]]]) -> None:
        clear(self._grid)
        lines = count()
        for title, attacker, cells in blocks:
            allowed = [(name, cell) for name, cell in cells if not cell.refusal]
            names = figure_names(self._store.game) if allowed else ()
            self._line(next(lines), title, names, "caption")
            for name, cell in allowed:
                self._line(next(lines), name, figures(cell))
            if not allowed:
                unarmed = msg("{who} holds no weapon.", who=attacker.fighter.who)
                self._remark(next(lines), (cells[0][1].refusal if cells else None) or unarmed)

    def _line(self, line: int, name: Words, values: Sequence[Words], role: str = "") -> None:
        self._grid.addWidget(ElidedLabel(name, role), line, 0)
        for place, value in enumerate(values, 1):
            self._grid.addWidget(label(value, role or "strong"), line, place, _RIGHT)

    def _remark(self, line: int, words: Words) -> None:
        self._grid.addWidget(label(words, "muted", wrap=True), line, 0, 1, 4)
