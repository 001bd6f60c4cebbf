"""The sheet of the actor, or of whoever the GM has picked."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from broquel.core.fight.actions import Override
from broquel.core.game import Stat
from broquel.core.messages import tr
from broquel.ui.combat import wording
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.panels.stat_block import StatBlock, StatCache
from broquel.ui.kit.buttons import icon_button
from broquel.ui.kit.charts import HealthBar
from broquel.ui.kit.layouts import column, row
from broquel.ui.kit.linked_text import LinkedText, TypeSize
from broquel.ui.kit.text import ElidedLabel
from broquel.ui.kit.working import WorkingPopup


class SheetPanel(QWidget):
    menu_wanted = Signal(QPoint)

    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self._id = ""
        self._unfolded: set[str] = set()
        self._stats = StatCache()
        self.setAccessibleName(tr("Sheet"))
        self._name, self._health = ElidedLabel("", "heading"), HealthBar(tr("Health"))
        self._health.setFixedWidth(140)
        self._back = icon_button("chevron-left", tr("Back to the actor's sheet"), combat.show_actor)
        more = icon_button("more", tr("Change this combatant"))
        more.clicked.connect(
            lambda: self.menu_wanted.emit(more.mapToGlobal(more.rect().bottomLeft()))
        )
        for control in (self._back, more):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._text = LinkedText(tr("Stat block"))
        head = row(self._back, (self._name, 1), self._health, more, spacing=4)
        head.setContentsMargins(5, 0, 0, 0)  # As the text is set in.
        column(head, (self._text, 1), spacing=0, on=self).setContentsMargins(5, 4, 2, 0)

    def refresh(self, is_abridged: bool = False, folds_end: bool = False) -> None:
        combat, fighter = self._combat, self._combat.selected
        self.setVisible(fighter is not None)
        if fighter is None:
            return
        health = combat.game.health
        gauge, state = health.gauge(fighter), health.state(fighter, combat.fight.rulings)
        self._name.setText(fighter.name)
        self._back.setVisible(combat.actor not in (None, fighter))
        self._health.set_health(gauge.left, gauge.full, wording.health_of(gauge, state))
        if fighter.id != self._id:
            self._id = fighter.id
            self._text.verticalScrollBar().setValue(0)
        stats = self._stats.of(combat.game, fighter, combat.fight.rulings)
        block = StatBlock(combat, fighter, stats, self._unfolded, self._explain, is_abridged)
        self._text.show_blocks(block.blocks(folds_end))

    def fit(self, sizes: Sequence[TypeSize]) -> bool:
        return self._text.fit(sizes)

    def _explain(self, stat: Stat) -> None:
        id = self._id
        WorkingPopup(
            self._text.clicked_link,
            stat.term,
            lambda value: self._combat.do(Override(id, stat.key, value)),
            overridden=stat.key in self._combat.fight.combatants[id].overrides,
            signed=stat.signed,
        )
