"""The two rows over the fight: the usual commands, and the round with its order."""

from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QWidget

from broquel.core.fight.turns import up_next
from broquel.core.messages import tr
from broquel.ui.combat import command_table as commands
from broquel.ui.combat import menus, wording
from broquel.ui.combat.controller import CombatController
from broquel.ui.forecast.tactics import TacticsButton
from broquel.ui.kit.layouts import column, row, rule
from broquel.ui.kit.text import ElidedLabel, badge, escape_mnemonics
from broquel.ui.kit.theme import styled

_USUAL = (commands.DAMAGE, commands.HEAL, commands.CONDITION, commands.CALL, commands.JOIN)
_RARE = (commands.FORECAST, commands.DICE, commands.PLAYERS, commands.SHEET)


def _show_text(control: QAbstractButton, is_shown: bool) -> None:
    text = escape_mnemonics(control.accessibleName()) if is_shown else ""
    if text != control.text():
        control.setText(text)


class ToolBar(QWidget):
    """It shares a row with the menus, and gives up its words where they leave it no room."""

    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        undo, redo, find, *self._rare = (
            menus.command_button(combat, command, "icon")
            for command in (commands.UNDO, commands.REDO, commands.PALETTE, *_RARE)
        )
        self._usual = [menus.command_button(combat, command, "quiet") for command in _USUAL]
        between = rule(vertical=True), *self._usual, rule(vertical=True)
        row(undo, redo, *between, find, *self._rare, 2, spacing=1, on=self)

    def fit(self, room: int) -> bool:
        """Says whether its width has changed."""
        before = self.sizeHint()
        for has_text, has_rare in ((True, True), (False, True), (False, False)):
            for control in self._usual:
                _show_text(control, has_text)
            for control in self._rare:
                control.setVisible(has_rare)
            if self.sizeHint().width() <= room:
                break
        return self.sizeHint() != before


class RoundBar(QFrame):
    """The round, the order while that is a strip, and the buttons that pass the turn."""

    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        styled(self, role="panel")
        self._round, self._up_next = ElidedLabel("", "heading"), ElidedLabel("", "caption")
        self._keys = ElidedLabel(menus.first_keys(), "caption")
        self.tactics = TacticsButton(combat.live)
        self._automatic = [
            menus.command_button(combat, command, "quiet")
            for command in (commands.PLAY, commands.PLAY_ALL)
        ]
        trial = [badge(tr("Trial run"), "warn")] if combat.live.trial else []
        self.strip = row()
        pass_turn = menus.command_button(combat, commands.NEXT)
        row(
            column(self._round, self._up_next, spacing=0),
            *trial,
            4,
            (self.strip, 1),
            (self._keys, 1),
            self.tactics,
            *self._automatic,
            pass_turn,
            spacing=4,
            on=self,
        ).setContentsMargins(10, 0, 6, 0)
        self._keys.setContentsMargins(24, 0, 0, 0)
        self.setFixedHeight(46)

    def arrange(self, has_strip: bool) -> None:
        for control in self._automatic:
            _show_text(control, not has_strip)
        for part in (self._keys, self.tactics, self._up_next):
            part.setVisible(not has_strip)
        layout = self.layout()
        assert isinstance(layout, QHBoxLayout)
        layout.setStretchFactor(self.strip, has_strip)

    def refresh(self) -> None:
        fight = self._combat.fight
        self._round.setText(wording.round_of(fight))
        if not self._up_next.isHidden():
            coming = up_next(self._combat.game, fight) if fight.round and not fight.ended else None
            self._up_next.setText(tr("Next: {who}", who=coming.who) if coming else fight.name)
