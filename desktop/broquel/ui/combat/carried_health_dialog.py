"""Choosing between the health on a hero's sheet and the health that a fight gives it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from broquel.app.table import carried_health
from broquel.app.table.carried_health import HealthOffer
from broquel.app.table.fights import LiveFight
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.fight.pools import pools
from broquel.core.fight.state import alone
from broquel.core.fight.summary import as_carried
from broquel.core.game import Game
from broquel.core.messages import render, tr
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.layouts import STRETCH, boxed, column, scrolling
from broquel.ui.kit.text import ElidedLabel, escape_mnemonics, label

_ROW_HEIGHT = 44
_MOST_ROWS = 7


def health_text(game: Game, character: Record) -> str:
    """Its health, and each pool that is not full."""
    fighter = alone(character)
    fighter = as_carried(game, fighter)
    lines = [render(game.health.gauge(fighter).label)]
    lines += (
        tr("{pool}: {left} of {full} left", pool=pool.name, left=pool.left, full=pool.full)
        for pool in pools(fighter)
        if pool.left < pool.full
    )
    return "\n".join(lines)


class CarriedHealthDialog(Dialog):
    """Closing it leaves every sheet as it is."""

    def __init__(self, parent: QWidget, live: LiveFight, offers: Sequence[HealthOffer]) -> None:
        super().__init__(parent, tr("Carried health"))
        self._live = live
        self._taken: dict[str, QRadioButton] = {}
        self.setMinimumWidth(520)
        explanation = tr(
            "These sheets may have changed outside this fight, as by another fight or a rest."
            " Choose the health that each hero carries on."
        )
        theirs = tr("After this fight") if live.fight.ended else tr("Before this fight")
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(10)
        for position, title in enumerate((tr("On the sheet now"), theirs), 1):
            grid.addWidget(label(title, "caption"), 0, position)
        for position in range(3):
            grid.setColumnStretch(position, 1)
        for line, offer in enumerate(offers, 1):
            self._add_row(grid, line, offer)
        area = scrolling(boxed(column(grid, STRETCH)))
        area.setMinimumHeight(30 + _ROW_HEIGHT * min(len(offers), _MOST_ROWS))
        self.body.addWidget(label(tr("Carried health"), "heading"))
        self.body.addWidget(label(explanation, wrap=True))
        self.body.addWidget(area, 1)
        self.add_button(tr("Leave the sheets"), self.reject)
        self.add_button(tr("Apply"), self._apply, "primary")

    def _add_row(self, grid: QGridLayout, line: int, offer: HealthOffer) -> None:
        name, game, group = sheet.NAME.of(offer.stored), self._live.game, QButtonGroup(self)
        grid.addWidget(ElidedLabel(name, "strong"), line, 0)
        keep = QRadioButton(escape_mnemonics(health_text(game, offer.stored)))
        keep.setAccessibleName(tr("Keep the sheet's health for {name}", name=name))
        take = self._taken[offer.id] = QRadioButton(
            escape_mnemonics(health_text(game, offer.offered))
        )
        take.setAccessibleName(tr("Take this fight's health for {name}", name=name))
        for position, choice in enumerate((keep, take), 1):
            choice.setAccessibleDescription(choice.text())
            group.addButton(choice)
            grid.addWidget(choice, line, position)
        keep.setChecked(True)

    def _apply(self) -> None:
        live = self._live
        ids = {id for id, choice in self._taken.items() if choice.isChecked()}
        offers = carried_health.open_offers(live.store, live.fight)
        carried_health.accept(live.store, live.id, [offer for offer in offers if offer.id in ids])
        self.accept()
