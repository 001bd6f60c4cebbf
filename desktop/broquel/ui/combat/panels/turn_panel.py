"""What a turn needs: reminders, what the last hit still has to bring, the attack and the sheet."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from broquel.app.table.attack_selection import hits_with_more
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.fight.abilities import waiting_on_hit
from broquel.core.fight.gear import reminders
from broquel.core.messages import Words, tr
from broquel.ui.combat.commands import attack_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.panels.attack_card import AttackCard
from broquel.ui.combat.panels.sheet_panel import Part, SheetPanel, shortened
from broquel.ui.kit.buttons import button
from broquel.ui.kit.icons import IconLabel
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, scrolling
from broquel.ui.kit.text import ElidedLabel, label
from broquel.ui.kit.theme import styled

_NOTICES_WIDTH = 290


def _notice(icon: str, title: Words, text: str, *offers: QWidget) -> QWidget:
    head = row(IconLabel(icon, "accent", 16), (ElidedLabel(title, "strong"), 1))
    body = [label(shortened(text), wrap=True)] if text else []
    notice = boxed(column(head, *offers, *body, spacing=3, margin=8), "banner")
    return styled(notice, tone="accent")


class Notices(QWidget):
    """They stand beside the log, so that the board never shifts for them."""

    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat, self._part = combat, Part()
        self.setFixedWidth(_NOTICES_WIDTH)
        self.setAccessibleName(tr("Reminders"))
        column(scrolling(boxed(column(self._part, STRETCH))), on=self)

    def refresh(self) -> None:
        fight, step = self._combat.fight, self._combat.step
        hits = {
            (weapon.name, sheet.NOTES.of(weapon.values)): None
            for _, weapon in hits_with_more(fight, step)
        }
        has_effects = bool(hits and waiting_on_hit(fight, step))
        pinned = reminders(fight.actor) if fight.actor and not fight.ended else []
        key = hits, has_effects, pinned
        self._part.show_rows(key, lambda: self._rows_for(list(hits), has_effects, pinned))
        self.setVisible(not self._part.isHidden())

    def _rows_for(
        self, hits: list[tuple[str, str]], has_effects: bool, pinned: list[Record]
    ) -> Iterator[QWidget]:
        for position, (weapon, text) in enumerate(hits, 1):
            offers = [self._follow_button()] if has_effects and position == 1 else []
            if text or offers:
                yield _notice("sword", tr("The hit with {weapon}", weapon=weapon), text, *offers)
        for trait in pinned:
            yield _notice("pin", sheet.NAME.of(trait), sheet.NOTES.of(trait))

    def _follow_button(self) -> QWidget:
        words, combat = tr("Roll the save and apply it"), self._combat
        return button(words, lambda: attack_commands.follow_up(combat), icon="dice", tip="X")


class TurnPanel(QWidget):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._attack, self.sheet = AttackCard(combat), SheetPanel(combat)
        column(self._attack, (self.sheet, 1), spacing=8, on=self)

    def refresh(self) -> None:
        self._attack.refresh()
        self.sheet.refresh()
