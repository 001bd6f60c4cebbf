"""Asking for a roll of physical dice."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit

from broquel.app.library.workspace import Workspace
from broquel.app.table.pending_step import Answers, PendingStep
from broquel.app.table.summed_damage import SummedDamage, can_be_summed, damage_rolls
from broquel.app.table.table_settings import TOTALS
from broquel.core.arithmetic import number
from broquel.core.dice import weights
from broquel.core.dice.instructions import instructions
from broquel.core.errors import BadInput
from broquel.core.messages import msg, tr
from broquel.core.rolling import Roller, RollRequest, RollResult
from broquel.ui.combat import wording
from broquel.ui.combat.prompts.prompt import ENTER, Prompt, PromptField, digit_pad, pad, unfocused
from broquel.ui.kit.buttons import Callback, button
from broquel.ui.kit.inputs import Segmented
from broquel.ui.kit.layouts import STRETCH, clear, column, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label
from broquel.ui.kit.theme import styled

_MOST_BUTTONS = 30
_OPPOSED = ("attack", "defence")


def dice_or_total(workspace: Workspace, on_change: Callback) -> Segmented:
    """The choice of what every roll's field wants."""

    def change(totals: object) -> None:
        TOTALS.set(workspace, bool(totals))
        on_change()

    options = [(False, tr("Dice")), (True, tr("Total"))]
    control = Segmented(tr("What is typed"), options, TOTALS.holds(workspace))
    control.chosen.connect(change)
    return control


def wanted(ask: RollRequest, as_total: bool) -> str:
    low, high = number(ask.dice.lowest), number(ask.dice.highest)
    if ask.ways:
        return tr("how many, {low} to {high}", low=ask.ways[0][0], high=ask.ways[-1][0])
    if as_total:
        return tr("the total")
    if all(group.successes is not None for group in ask.dice.groups):
        return tr("successes, {low} to {high}", low=low, high=high)
    return tr("dice, {low} to {high}", low=low, high=high)


class BeyondTheDice(BadInput):
    """The dice cannot show what was typed for them, which is most likely a total."""


def read_roll(ask: RollRequest, text: str, as_total: bool) -> RollResult:
    """Any total is taken. After `=`, it is a total whatever the field wants."""
    found = re.fullmatch(r"\s*(=?)\s*([+-]?[0-9]{1,6})\s*", text.replace("−", "-"))
    if found is None:
        raise BadInput(msg("Type a whole number, such as {n}.", n=ask.dice.highest))
    typed, is_told = int(found[2]), bool(found[1])
    shown = typed - ask.bonus if as_total or is_told else typed
    if not is_told and shown in weights(ask.dice):
        return RollResult(shown)
    if as_total or is_told:
        return RollResult(shown, is_told=True)
    problem = msg(
        "{dice} cannot show {n}. Press Enter again to take {n} as the total.",
        dice=str(ask.dice),
        n=number(typed),
    )
    raise BeyondTheDice(problem)


def show_problem(field: QLineEdit, line: InlineError, problem: BadInput) -> None:
    """Leaves the field so that typing replaces its text, and Enter takes a likely total."""
    if isinstance(problem, BeyondTheDice):
        field.setText(f"={field.text().strip()}")
    line.set_error(problem)
    field.selectAll()


class RollPrompt(Prompt):
    def __init__(
        self,
        workspace: Workspace,
        step: PendingStep,
        answers: Answers,
        ask: RollRequest,
        dice: Roller,
        on_roll: Callable[[Answers], object],
    ) -> None:
        types = damage_rolls(step, answers, ask)
        is_summed = len(types) > 1 and can_be_summed(step, answers, types)
        self._summed = SummedDamage(types) if is_summed else None
        ask = self._summed.ask if self._summed else ask
        super().__init__(tr("{who}: {roll}", who=ask.who, roll=ask.label))
        self._workspace, self._step, self._answers = workspace, step, answers
        self._ask, self._dice, self._on_roll = ask, dice, on_roll
        self._context = wording.roll_context(step, answers, ask)
        self._field = styled(PromptField(tr("Roll"), self._take), role="title")
        self._field.setText(step.texts.get((ask.key, ask.dice), ""))
        self._field.textEdited.connect(self._typed)
        self._error = InlineError(self._field)
        self._needs, self._wants = label(wrap=True), label("", "strong", wrap=True)
        self._reading = label("", "muted")
        self._mode = dice_or_total(workspace, self._show_mode)
        self._pad = column()
        self._hint = label("", "caption", wrap=True)
        for words in self._context.story:
            self.body.addWidget(label(words, wrap=True))
        if len(types) > 1 and not is_summed:
            apart = tr("The types of damage count differently here, so give each one separately.")
            self.body.addWidget(label(apart, "warn", wrap=True))
        self.body.addWidget(self._needs)
        self.body.addLayout(row((self._wants, 1), self._mode))
        for instruction in instructions(ask.dice):
            self.body.addWidget(label(instruction, wrap=True))
        self.body.addLayout(row((self._field, 1), self._reading))
        self.body.addWidget(self._error)
        self.body.addLayout(self._pad)
        automatic = unfocused(button(tr("Roll for me"), self._roll, icon="dice"))
        confirm = unfocused(button(tr("Enter the roll"), self._confirm, role="primary"))
        self.body.addLayout(row(automatic, STRETCH, confirm))
        self.body.addWidget(self._hint)
        self.body.addStretch(1)
        self.setFocusProxy(self._field)
        self._show_mode()

    def showEvent(self, event: QShowEvent) -> None:
        self._field.selectAll()

    def begin_with(self, key: str) -> None:
        if self._ask.key.rpartition("/")[2] == "attack":
            self._field.setText(key)
            self._typed()

    @property
    def _as_total(self) -> bool:
        return TOTALS.holds(self._workspace)

    @property
    def _is_instant(self) -> bool:
        """Two rolls come before a miss where both sides roll, so one small die needs no Enter."""
        is_small = self._ask.dice.lowest >= 0 and self._ask.dice.highest <= 9
        return is_small and not self._as_total and self._ask.key.rpartition("/")[2] in _OPPOSED

    def _show_mode(self) -> None:
        ask, as_total = self._ask, self._as_total
        added = ask.bonus if as_total else 0
        self._needs.setText(self._context.for_total if as_total else self._context.for_dice)
        self._needs.setVisible(bool(self._needs.text()))
        self._wants.setText(
            tr("The total of {dice} {bonus}", dice=ask.name, bonus=number(added, True))
            if added
            else tr("What {dice} shows", dice=ask.name)
        )
        self._field.setPlaceholderText(wanted(ask, as_total))
        self._error.set_error("")
        hints = [tr("Type the roll that is kept.")] if ask.advantage else []
        if self._is_instant:
            hints.append(tr("One digit is enough, with no Enter."))
        hints.append(tr("R rolls it for you. T switches between dice and total."))
        if not as_total:
            hints.append(tr("For one total as the player tells it, type =18."))
        self._hint.setText(" ".join(hints))
        clear(self._pad)
        shown = sorted(weights(ask.dice))
        if len(shown) <= _MOST_BUTTONS and not as_total:
            keys = [(number(n), partial(self._enter, number(n))) for n in shown]
            self._pad.addWidget(pad([*keys], 7 if len(keys) > 12 else 6))
        else:
            self._pad.addWidget(digit_pad(self._field.insert, self._field.clear))
        self._field.setFocus()
        self._show_reading()

    def _take(self, event: QKeyEvent) -> bool:
        if event.key() in ENTER:
            self._confirm()
        elif event.key() == Qt.Key.Key_R:
            self._roll()
        elif event.key() == Qt.Key.Key_T:
            TOTALS.set(self._workspace, not self._as_total)
            self._mode.set_key(self._as_total)
            self._show_mode()
        else:
            return False
        return True

    def _typed(self) -> None:
        self._error.set_error("")
        self._show_reading()
        if self._is_instant and re.fullmatch("[0-9]", self._field.text()):
            self._confirm()

    def _show_reading(self) -> None:
        """How the typed number is understood, before it is entered."""
        reading = ""
        with suppress(BadInput):
            result = read_roll(self._ask, self._field.text(), self._as_total)
            if result.is_told:
                reading = tr("the total, as told")
            elif self._ask.bonus and self._as_total:
                reading = tr("{n} on the dice", n=number(result.total))
            elif self._ask.bonus:
                reading = tr("a total of {n}", n=number(result.total + self._ask.bonus))
        self._reading.setText(reading)

    def _enter(self, text: str) -> None:
        self._field.setText(text)
        self._confirm()

    def _confirm(self) -> None:
        # An empty field rolls nothing, since Enter may come by habit after a die that needs none.
        if not self._field.text().strip():
            return
        try:
            result = read_roll(self._ask, self._field.text(), self._as_total)
        except BadInput as error:
            show_problem(self._field, self._error, error)
            self._show_reading()
            return
        self._give(result)

    def _roll(self) -> None:
        answers, shown = self._answers, 0
        for ask in self._summed.parts if self._summed else [self._ask]:
            result = self._dice.roll(ask)
            answers, shown = answers.with_roll(ask, result), shown + result.total
        self._field.setText(number(shown + (self._ask.bonus if self._as_total else 0)))
        self._go_on(answers)

    def _give(self, result: RollResult) -> None:
        if self._summed:
            self._go_on(self._summed.answered(self._answers, result))
        else:
            self._go_on(self._answers.with_roll(self._ask, result))

    def _go_on(self, answers: Answers) -> None:
        self._step.texts[self._ask.key, self._ask.dice] = self._field.text()
        self.finish(lambda: self._on_roll(answers))
