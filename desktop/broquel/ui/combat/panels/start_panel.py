"""Before the first round: initiative, typed in any order, and rolled where it is left empty."""

from itertools import pairwise

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from broquel.app.table.table_settings import GROUPED, TOTALS, rolls_by_hand, rolls_needed
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.errors import BadInput
from broquel.core.fight.actions import Start
from broquel.core.fight.turns import group_of
from broquel.core.messages import tr
from broquel.core.rolling import RollRequest, RollResult
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.prompt import ENTER, PromptField, digit_pad
from broquel.ui.combat.prompts.roll_prompt import dice_or_total, read_roll, show_problem, wanted
from broquel.ui.kit.buttons import button, check_box
from broquel.ui.kit.layouts import STRETCH, boxed, clear, column, hidden_holder, row, scrolling
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import ElidedLabel, heading, muted
from broquel.ui.kit.unfinished_text import keep_unfinished


class _Entry:
    def __init__(self, ask: RollRequest, field: QLineEdit, by_hand: bool) -> None:
        self.ask, self.field, self.by_hand = ask, field, by_hand
        self.error = InlineError(field)
        keep_unfinished(field)
        field.textEdited.connect(lambda: self.error.set_error(""))


class StartPanel(QFrame):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self._entries: list[_Entry] = []
        self._key: object = None
        self.setAccessibleName(tr("Before the fight"))
        workspace = combat.workspace
        self._mode = dice_or_total(workspace, self.refresh)
        self._grouped = check_box(tr("Like creatures share one roll"), GROUPED.holds(workspace))
        self._grouped.toggled.connect(self._regroup)
        self._rows = column(spacing=4)
        self._go = button(tr("Start the fight"), self.start, icon="play", role="primary")
        self._area = scrolling(boxed(column(self._rows, STRETCH)))
        self._area.setMinimumHeight(60)
        self._pad = digit_pad(
            lambda digit: self._field().insert(digit), lambda: self._field().clear()
        )
        layout = column(spacing=8, margin=10, on=self)
        if combat.game.rolls_initiative:
            layout.addLayout(row(heading(tr("Initiative")), STRETCH, self._mode))
            advice = tr("Type what the players rolled. A field left empty is rolled for you.")
            for widget in (muted(advice, wrap=True), self._area, self._grouped, self._pad):
                layout.addWidget(widget, widget is self._area)
        else:
            advice = tr("Nobody rolls for the order here. Drag the names in the order to set it.")
            layout.addWidget(heading(tr("Before the fight")))
            layout.addWidget(muted(advice, wrap=True))
            layout.addStretch(1)
            hidden_holder(self, self._mode, self._area, self._grouped, self._pad)
        layout.addWidget(self._go)

    def refresh(self) -> None:
        combat, workspace = self._combat, self._combat.workspace
        fight, as_total = combat.fight, TOTALS.holds(workspace)
        action = Start(GROUPED.holds(workspace))
        asks = rolls_needed(combat.game, fight, [action]) if fight.present else []
        asks = [ask for ask in asks if ask.key.startswith("initiative.")]
        hands = [rolls_by_hand(workspace, fight.combatants[a.who.id].is_player) for a in asks]
        self.setEnabled(combat.viewing is None)
        if (key := (asks, hands, as_total, action, len(fight.present))) == self._key:
            return
        self._key = key
        self._dice_differ = len({ask.dice for ask in asks}) > 1
        self._mode.set_key(as_total)
        typed = {entry.ask.key: entry.field.text() for entry in self._entries}
        had_focus = any(entry.field is self.window().focusWidget() for entry in self._entries)
        clear(self._rows)
        pairs = sorted(zip(asks, hands, strict=True), key=lambda pair: not pair[1])
        self._entries = [self._add(ask, hand, typed.get(ask.key, "")) for ask, hand in pairs]
        self._pad.setEnabled(bool(asks))
        if asks:
            chain = [self._mode, *(entry.field for entry in self._entries), self._grouped, self._go]
            for first, second in pairwise(chain):
                QWidget.setTabOrder(first, second)
        due = (entry.field for entry in self._entries if entry.by_hand and not entry.field.text())
        self.setFocusProxy(next(due, self._go))
        if had_focus:
            self.setFocus()

    def _add(self, ask: RollRequest, by_hand: bool, text: str) -> _Entry:
        fight, as_total = self._combat.fight, TOTALS.holds(self._combat.workspace)
        fighter = fight.combatants[ask.who.id]
        group = group_of(fighter)
        count = sum(group_of(other) == group for other in fight.present)
        is_group = group and count > 1 and self._grouped.isChecked()
        name = f"{sheet.NAME.of(fighter.sheet)} × {count}" if is_group else fighter.name
        hint = wanted(ask, as_total) if by_hand else tr("rolled for you")
        field = PromptField(tr("The initiative of {who}", who=name), self._take, hint)
        field.setText(text)
        field.setFixedWidth(140)
        entry = _Entry(ask, field, by_hand)
        added = number(ask.bonus, signed=True)
        bonus = muted(f"{ask.dice} {added}" if self._dice_differ else added)
        self._rows.addLayout(row((ElidedLabel(name), 1), bonus, field))
        self._rows.addWidget(entry.error)
        field.show()  # Now, not when the layout next runs, so that it can take the focus.
        return entry

    def _regroup(self, on: bool) -> None:
        GROUPED.set(self._combat.workspace, on)
        self.refresh()

    def _field(self) -> QLineEdit:
        fields = [entry.field for entry in self._entries]
        return next((field for field in fields if field.hasFocus()), fields[0])

    def _read(self, entry: _Entry) -> RollResult | None:
        """Raises `BadInput` once it is shown beside the field."""
        if not entry.field.text().strip():
            return None
        try:
            return read_roll(entry.ask, entry.field.text(), TOTALS.holds(self._combat.workspace))
        except BadInput as error:
            show_problem(entry.field, entry.error, error)
            self._focus(entry)
            raise

    def _focus(self, entry: _Entry) -> None:
        entry.field.setFocus()
        entry.field.selectAll()
        self._area.ensureWidgetVisible(entry.field)

    def _take(self, event: QKeyEvent) -> bool:
        """Enter goes on to the next roll that is still to be typed, and after the last, starts."""
        if event.key() not in ENTER:
            return False
        position = next(n for n, e in enumerate(self._entries) if e.field is self._field())
        try:
            self._read(self._entries[position])
        except BadInput:
            return True
        due = [e for e in self._entries[position + 1 :] if e.by_hand and not e.field.text()]
        if due:
            self._focus(due[0])
        else:
            self.start()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.start()
        else:
            super().keyPressEvent(event)

    def start(self) -> None:
        try:
            rolls = {entry.ask.key: self._read(entry) for entry in self._entries}
        except BadInput:
            return
        typed = {key: shown for key, shown in rolls.items() if shown is not None}
        self._combat.perform([Start(GROUPED.holds(self._combat.workspace))], typed=typed)
