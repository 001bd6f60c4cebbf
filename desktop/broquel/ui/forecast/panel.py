"""The live forecast of an encounter, or of a fight from where it stands."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from broquel.app.forecast.forecaster import Answer
from broquel.app.forecast.tactics import tactics_of
from broquel.app.library.campaign_store import CampaignStore
from broquel.core import encounter, sheet
from broquel.core.errors import BroquelError
from broquel.core.fields import Record
from broquel.core.fight.state import Fight
from broquel.core.messages import render, tr
from broquel.forecast.balance import enemy_kinds
from broquel.forecast.forecast_request import (
    ForecastRequest,
    about_encounter,
    check_sides,
    hurt,
    rested,
)
from broquel.forecast.report import Forecast
from broquel.storage.journal import Change
from broquel.ui.forecast.balance import BalanceDialog
from broquel.ui.forecast.day import DayDialog
from broquel.ui.forecast.explanation import ExplanationDialog
from broquel.ui.forecast.figures import Figures
from broquel.ui.forecast.runner import Runner
from broquel.ui.forecast.tactics import TacticsChooser
from broquel.ui.kit.buttons import button, check_box
from broquel.ui.kit.layouts import STRETCH, column, row
from broquel.ui.kit.text import ElidedLabel, muted
from broquel.ui.kit.watching import watch_while_alive

_DELAY_MILLISECONDS = 150


class ForecastPanel(QWidget):
    """It works only while it can be seen, and only once the edits pause."""

    balanced = Signal(object)
    """How many of each character the GM has agreed to use, by id."""

    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self.setAccessibleName(tr("Forecast"))
        self.forecast: Forecast | None = None
        """The figure on show."""
        self._store = store
        self._subject: Callable[[], ForecastRequest] | None = None
        self._is_encounter = False
        self._request = ForecastRequest(Fight())
        self._is_answered = False
        self._runner = Runner(self)
        self._runner.answered.connect(self._show_answer)
        self._delay_timer = QTimer(self, interval=_DELAY_MILLISECONDS, singleShot=True)
        self._delay_timer.timeout.connect(self._ask)
        self._reason = muted(wrap=True)
        self._tactics = TacticsChooser(store, lambda: self._request.fight)
        self._tactics.changed.connect(self._schedule_update)
        tip = tr("Find how many enemies make a fight of the difficulty that you want")
        self._balance = button(tr("Balance…"), self._open_balance, tip=tip)
        tip = tr("Who deals and takes the harm, and what would change the result most")
        self._why = button(
            tr("Why…"), lambda: ExplanationDialog(self, self._request).open(), tip=tip
        )
        tip = tr("Several encounters in a row, with wounds carried and rests between them")
        self._day = button(tr("A whole day…"), self._open_day, tip=tip)
        self._figures = Figures(store.game, self._why, self._day)
        self._rested = check_box(tr("As if the party were rested"))
        self._rested.toggled.connect(self._schedule_update)
        column(
            row(
                (ElidedLabel(tr("Forecast"), "heading"), 1), self._tactics, self._balance, spacing=4
            ),
            self._rested,
            self._reason,
            self._figures,
            STRETCH,
            spacing=8,
            on=self,
        )
        for widget in (
            self._reason,
            self._figures,
            self._tactics,
            self._balance,
            self._rested,
        ):
            widget.hide()
        watch_while_alive(self, store.workspace.watchers, self._library_changed)

    @property
    def is_settled(self) -> bool:
        """Whether it shows the final answer to the latest request."""
        return self._is_answered and not self._delay_timer.isActive()

    def show_encounter(self, record: Record) -> None:
        self._subject, self._is_encounter = lambda: self._request_for(record), True
        self._schedule_update()

    def show_fight(self, fight: Fight) -> None:
        self._subject, self._is_encounter = lambda: ForecastRequest(fight), False
        self._schedule_update()

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule_update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._delay_timer.stop()
        self._runner.close()

    def _library_changed(self, changes: Sequence[Change]) -> None:
        """A change to the encounter itself comes through `show_encounter`."""
        ours = (change for change in changes if change.campaign == self._store.id)
        if self._is_encounter and any(change.subject != "encounters" for change in ours):
            self._schedule_update()

    def _schedule_update(self) -> None:
        self._runner.cancel()
        if self.isVisible():
            self._delay_timer.start()

    def _request_for(self, record: Record) -> ForecastRequest:
        store = self._store
        ids = map(encounter.CHARACTER.of, encounter.COMBATANTS.of(record))
        characters, conditions = store.several("characters", ids), store.everything("conditions")
        return about_encounter(store.game, record, characters, store.head.rulings, conditions)

    def _ask(self) -> None:
        if self._subject is None:
            return
        before, self._request = self._request, ForecastRequest(Fight())
        try:
            self._request = self._subject()
            self._request = replace(self._request, tactics=self._tactics.tactics)
            game = self._store.game
            is_hurt = self._is_encounter and self._request.fighters and hurt(game, self._request)
            self._rested.setVisible(bool(is_hurt))
            if is_hurt and self._rested.isChecked():
                self._request = rested(game, self._request)
            check_sides(self._request)
        except BroquelError as error:
            self._show_answer(Answer(reason=str(error)))
            return
        if self._request != before or not self._is_answered:
            self._is_answered = False
            self._figures.status.setText(tr("Working…"))
            self._figures.mark_outdated()
            self._reason.setText(tr("Working…"))
            self._reason.setVisible(self.forecast is None)
            self._runner.ask(self._request)
        self._show_tools(has_sides=True)

    def _show_answer(self, answer: Answer) -> None:
        self._is_answered = answer.is_last
        self._figures.status.setText("" if answer.is_last else tr("Refining…"))
        self.forecast = answer.result if isinstance(answer.result, Forecast) else None
        if self.forecast:
            self._figures.show_forecast(self.forecast)
        self._figures.setVisible(self.forecast is not None)
        self._reason.setText(render(answer.reason))
        self._reason.setVisible(self.forecast is None)
        self._show_tools(has_sides=self.forecast is not None)

    def _show_tools(self, has_sides: bool) -> None:
        # A fight's window has a button of its own for tactics.
        self._tactics.setVisible(self._is_encounter)
        self._tactics.setEnabled(has_sides)
        self._balance.setVisible(self._is_encounter)
        self._balance.setEnabled(has_sides and bool(enemy_kinds(self._request)))
        self._day.setVisible(self._is_encounter)

    def _open_day(self) -> None:
        def request_for(record: Record) -> ForecastRequest:
            request = self._request_for(record)
            request = replace(request, tactics=tactics_of(self._store, request.fight))
            is_rested = self._rested.isChecked() and request.fighters
            return rested(self._store.game, request) if is_rested else request

        encounters = self._store.everything("encounters")
        DayDialog(self, encounters, self._request.fight.encounter, request_for).open()

    def _bestiary(self) -> tuple[Record, ...]:
        """The campaign's creatures that are not in the encounter."""
        present = {sheet.ID.of(fighter.sheet) for fighter in self._request.fighters}
        return tuple(
            character
            for character in self._store.everything("characters")
            if sheet.SIDE.of(character) != sheet.PLAYER and sheet.ID.of(character) not in present
        )

    def _open_balance(self) -> None:
        if self._delay_timer.isActive():
            self._delay_timer.stop()
            self._ask()
        if self._balance.isEnabled():
            BalanceDialog(self, self._request, self.balanced.emit, self._bestiary()).open()
