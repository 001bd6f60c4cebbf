"""What a turn needs: the attack, what the GM might forget, and the sheet."""

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.panels.attack_card import AttackCard
from broquel.ui.combat.panels.notices import Notices
from broquel.ui.combat.panels.sheet_panel import SheetPanel
from broquel.ui.kit.layouts import column, row, rule
from broquel.ui.kit.linked_text import SMALL, SMALLEST, USUAL


class TurnPanel(QWidget):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self._attack, self.sheet = AttackCard(combat), SheetPanel(combat)
        self._notices = Notices(combat)
        self._fitted_for: object = None
        notices = row(self._notices)
        notices.setContentsMargins(8, 0, 8, 4)
        column(self._attack, notices, rule(), (self.sheet, 1), spacing=0, on=self)

    def refresh(self) -> None:
        combat = self._combat
        turn = combat.fight.round, combat.actor and combat.actor.id, self.height()
        if turn != self._fitted_for:
            self._fitted_for, combat.attack_gives_way = turn, None
        self._attack.refresh()
        self._notices.refresh()
        self.sheet.refresh()
        self._fit()

    def _fit(self) -> None:
        """A long stat block takes smaller type. If the actor's needs more, the attack folds.

        It stays folded for the turn, so that no button moves between two clicks.
        """
        combat = self._combat
        if not self.isVisible():
            return
        _finish_layouts()
        if combat.attack_gives_way is None and self._attack.is_unfolded:
            if self.sheet.fit((USUAL, SMALL)) or combat.selected is not combat.actor:
                return
            combat.attack_gives_way = True
            self._attack.refresh()
            _finish_layouts()
        if self.sheet.fit((USUAL, SMALL, SMALLEST)):
            return
        self.sheet.refresh(is_abridged=True)
        if not self.sheet.fit((SMALL, SMALLEST)):
            self.sheet.refresh(is_abridged=True, folds_end=True)
            self.sheet.fit((SMALLEST,))

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._notices.limit_height(self.height() // 5)
        QTimer.singleShot(0, self, self._refit)

    def _refit(self) -> None:
        if self.isVisible():
            self.refresh()


def _finish_layouts() -> None:
    """A layout that changes size asks the one around it, so it takes a pass for each level."""
    for _ in range(3):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
