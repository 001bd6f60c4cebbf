"""Rests: a long one at once, and a short one with each character's hit dice."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep import resting
from broquel.core import rests, sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.fight.state import alone
from broquel.core.fight.summary import as_carried
from broquel.core.messages import msg, render, tr
from broquel.ui.kit.charts import HealthBar
from broquel.ui.kit.form_dialog import FormDialog
from broquel.ui.kit.inputs import NumberBox
from broquel.ui.kit.layouts import STRETCH, boxed, column, scrolling
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.text import ElidedLabel, label, muted

Announce = Callable[[str], object]
"""Tells the GM of an edit that has been made."""

_WIDTH, _ROW_HEIGHT, _MOST_ROWS = 620, 36, 10


def take_long_rest(
    near: QWidget, store: CampaignStore, announce: Announce, ids: Sequence[str] | None = None
) -> None:
    """With no `ids`, for everyone who needs it."""
    resters = resting.needing_rest(store, ids)
    dead = ", ".join(sheet.NAME.of(c) for c in resters if rests.is_dead(store.game, c))
    is_party = ids is None
    if (
        resting.rest_party(store)
        if is_party
        else resting.long_rest(store, resters, msg("Long rest"))
    ):
        news = tr("The party has rested: wounds and pools are reset.")
        announce(news if is_party else tr("The long rest is over."))
    elif dead:
        Toast(
            near, tr("The dead do not rest: {names}. Their sheets can bring them back.", names=dead)
        )
    else:
        Toast(near, tr("Nobody needs a rest."))


def take_short_rest(
    near: QWidget, store: CampaignStore, announce: Announce, ids: Sequence[str] | None = None
) -> None:
    living = [c for c in resting.needing_rest(store, ids) if not rests.is_dead(store.game, c)]
    if any(store.game.health.hit_dice(alone(character)) for character in living):
        ShortRestDialog(near, store, announce, living).open()
    else:
        _report(near, announce, resting.short_rest(store, living, {}))


def _report(near: QWidget, announce: Announce, done: Sequence[rests.ShortRest]) -> None:
    healed = ", ".join(
        f"{sheet.NAME.of(rest.character)} +{rest.healing.value}" for rest in done if rest.dice_spent
    )
    if healed:
        announce(tr("The short rest heals: {healed}", healed=healed))
    elif done:
        announce(tr("The short rest is over."))
    else:
        Toast(near, tr("A short rest would bring nothing back."))


class ShortRestDialog(FormDialog):
    def __init__(
        self, parent: QWidget, store: CampaignStore, announce: Announce, resters: Sequence[Record]
    ) -> None:
        super().__init__(parent, tr("Short rest"), tr("Rest"))
        self._window, self._store, self._resters = parent.window(), store, resters
        self._announce = announce
        self._boxes: dict[str, tuple[NumberBox, NumberBox]] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        titles = tr("Health"), tr("Hit dice left"), tr("Spends"), tr("The dice show")
        for place, title in enumerate(titles, 1):
            grid.addWidget(label(title, "caption"), 0, place)
        for line, character in enumerate(resters, 1):
            for place, widget in enumerate(self._line(character)):
                grid.addWidget(widget, line, place)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        advice = tr(
            "Each hit die heals its roll plus the CON modifier. Type what a player's dice add up"
            " to, or leave them to be rolled. Whatever a short rest restores comes back too."
        )
        lines = scrolling(boxed(column(grid, STRETCH)))
        lines.setMinimumHeight(_ROW_HEIGHT * (min(len(resters), _MOST_ROWS) + 1))
        self.body.addWidget(muted(advice, wrap=True))
        self.body.addWidget(lines, 1)
        self.setMinimumWidth(_WIDTH)
        if first := next(iter(self._boxes.values()), None):
            first[0].setFocus()
            first[0].selectAll()

    def _line(self, character: Record) -> list[QWidget]:
        game, name = self._store.game, sheet.NAME.of(character)
        fighter = as_carried(game, alone(character))
        gauge, hit_dice = game.health.gauge(fighter), game.health.hit_dice(fighter)
        bar = HealthBar(tr("Health"), 1, 1)
        bar.set_health(gauge.left, gauge.full, render(gauge.label))
        left = rests.hit_dice_left(game, fighter)
        if not (hit_dice and left):
            return [ElidedLabel(name, "strong"), bar, muted("0")]
        useful = rests.useful_hit_dice(game, character)
        count = NumberBox(tr("Hit dice of {name}", name=name), useful, 0, left)
        shown = NumberBox(
            tr("Roll of {name}", name=name), None, 0, 9999, optional=True, placeholder=tr("rolled")
        )
        self._boxes[sheet.ID.of(character)] = count, shown
        dice = label(str(hit_dice.die.repeated(left)))
        return [ElidedLabel(name, "strong"), bar, dice, count, shown]

    def carry_out(self) -> None:
        spent = {}
        for id, boxes in self._boxes.items():
            for box in boxes:
                box.commit()
                if box.problem:
                    raise BadInput(box.problem, box.accessibleName())
            spent[id] = resting.HitDiceSpent(boxes[0].value() or 0, boxes[1].value())
        _report(self._window, self._announce, resting.short_rest(self._store, self._resters, spent))
