"""What a combatant has left to spend before its next turn."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPushButton, QWidget

from broquel.core.fight import budget, movement
from broquel.core.fight.actions import SetUsed
from broquel.core.fight.state import Combatant
from broquel.core.messages import tr
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import button, set_text
from broquel.ui.kit.layouts import STRETCH, column, row
from broquel.ui.kit.text import label, set_tip

_IN_A_LINE = 3


class BudgetRow(QWidget):
    """A click on a part spends one, or gives it all back once none is left."""

    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self._buttons = {part.key: self._button(part.key) for part in combat.game.schema.budget}
        self._movement = label("", "muted")
        self._movement.setContentsMargins(8, 4, 8, 4)  # As the buttons' text is set in.
        parts = combat.game.schema.budget
        usual = [self._buttons[part.key] for part in parts if part.amount]
        rare = [self._buttons[part.key] for part in parts if not part.amount]
        cells = [*usual, self._movement, *rare]
        lines = (cells[start : start + _IN_A_LINE] for start in range(0, len(cells), _IN_A_LINE))
        column(*(row(*line, STRETCH, spacing=0) for line in lines), spacing=0, on=self)

    def _button(self, key: str) -> QPushButton:
        control = button("", lambda: self._spend(key), role="quiet")
        set_tip(control, tr("Click to spend one, or to give them back"))
        return control

    def show_for(self, fighter: Combatant) -> None:
        shares = {share.part.key: share for share in budget.shares(self._combat.game, fighter)}
        for key, control in self._buttons.items():
            control.setVisible(key in shares)
            if share := shares.get(key):
                text = f"{share.part.label} {share.left}/{share.full}"
                before = control.accessibleName()
                if text != before:
                    set_text(control, text)
                if len(text) != len(before):  # With a fixed size, a new count lays nothing out.
                    control.setFixedSize(control.sizeHint() + QSize(2, 0))
        self._movement.setVisible(fighter.body is not None)
        if fighter.body:
            left, full = movement.left_to_move(fighter), movement.speed(fighter).value
            self._movement.setText(tr("Movement {left}/{full}", left=left, full=full))

    def _spend(self, key: str) -> None:
        if fighter := self._combat.selected:
            for share in budget.shares(self._combat.game, fighter):
                if share.part.key == key:
                    used = share.full - share.left + 1 if share.left else 0
                    self._combat.do(SetUsed(fighter.id, key, used))
