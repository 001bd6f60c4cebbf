"""The wounds and spent pools that a character carries from its last fight."""

from PySide6.QtWidgets import QWidget

from broquel.core.fight.pools import pools
from broquel.core.fight.state import Combatant
from broquel.core.fight.summary import as_carried
from broquel.core.game import Game
from broquel.core.messages import render, tr
from broquel.ui.kit.buttons import Callback, button
from broquel.ui.kit.charts import HealthBar
from broquel.ui.kit.layouts import column, row, rule
from broquel.ui.kit.text import label


class CarriedHealthPanel(QWidget):
    def __init__(self, game: Game, on_rest: Callback) -> None:
        super().__init__()
        self._game = game
        self._bar = HealthBar(tr("Health"), 1, 1)
        self._pools = label("", "muted", wrap=True)
        rest = button(tr("Rest"), on_rest, icon="moon", tip=tr("Heal all, and refill every pool"))
        head = row((label(tr("From the last fight"), "strong", wrap=True), 1), rest)
        column(head, self._bar, self._pools, 6, rule(), on=self).setContentsMargins(12, 12, 12, 0)

    def show_fighter(self, fighter: Combatant) -> None:
        fighter = as_carried(self._game, fighter)
        gauge = self._game.health.gauge(fighter)
        self._bar.set_health(gauge.left, gauge.full, render(gauge.label))
        lines = [
            tr("{pool}: {left} of {full} left", pool=pool.name, left=pool.left, full=pool.full)
            for pool in pools(fighter)
            if pool.left < pool.full
        ]
        self._pools.setText("\n".join(lines))
        self._pools.setVisible(bool(lines))
