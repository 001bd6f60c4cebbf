"""Asking whether a combatant uses a trigger, such as a reaction, in the middle of a step."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from broquel.app.library.workspace import Workspace
from broquel.app.table.attack_selection import usable_slots
from broquel.app.table.pending_step import Answers, PendingStep
from broquel.app.table.table_settings import set_standing_answer
from broquel.core.ability_fields import LEVEL, ON
from broquel.core.arithmetic import number
from broquel.core.fight import triggers
from broquel.core.fight.choices import Answer, ChoiceRequest, WithSlot
from broquel.core.fight.events import Step, after
from broquel.core.fight.state import Combatant
from broquel.core.messages import render, tr
from broquel.core.moments import MOMENTS
from broquel.core.phrases import capital
from broquel.ui.combat import wording
from broquel.ui.combat.prompts.prompt import ENTER, Prompt, unfocused
from broquel.ui.combat.prompts.slot_bar import SlotBar
from broquel.ui.kit.buttons import button
from broquel.ui.kit.layouts import column, row
from broquel.ui.kit.text import label
from broquel.ui.kit.theme import styled


class ChoicePrompt(Prompt):
    def __init__(
        self,
        workspace: Workspace,
        step: PendingStep,
        answers: Answers,
        request: ChoiceRequest,
        holder: Combatant,
        on_answer: Callable[[Answers], object],
    ) -> None:
        super().__init__(tr("Does {who} use {name}?", who=request.who, name=request.trigger.title))
        self._workspace, self._step, self._answers = workspace, step, answers
        self._request, self._on_answer = request, on_answer
        now = after(step.fight, Step(tuple(step.events_before(answers, request))))
        self._holder = holder = now.combatants.get(holder.id, holder)
        paid = triggers.used_by(holder, request.trigger) or request.trigger
        self._slots = SlotBar(usable_slots(holder, paid), self._show_outcomes)
        self._does = label("", "muted", wrap=True)
        self._taken, self._passed = label("", "good", wrap=True), label(wrap=True)
        totals = ", ".join(f"{render(t.label)} {number(t.value)}" for t in request.working)
        self.body.addWidget(label(request.occasion, wrap=True))
        if totals:
            self.body.addWidget(label(totals, "strong", wrap=True))
        self.body.addLayout(column(self._does, self._slots, self._taken, self._passed))
        self._add_buttons()
        hint = tr("Enter uses it, and Space passes. With Shift, it is not asked again.")
        self._hint = label(hint, "caption", wrap=True)
        self.body.addWidget(self._hint)
        self.body.addStretch(1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._show_outcomes()

    def _add_buttons(self) -> None:
        take = button(tr("Use it"), lambda: self._answer(True), role="primary")
        leave = button(tr("Pass"), lambda: self._answer(False))
        always = button(tr("Always use it"), lambda: self._answer(True, True), role="quiet")
        never = button(tr("Never use it"), lambda: self._answer(False, True), role="quiet")
        for pair in ((take, leave), (always, never)):
            self.body.addLayout(row(*((unfocused(each), 1) for each in pair)))

    @property
    def _yes(self) -> Answer:
        return WithSlot(level) if (level := self._slots.level) else True

    def _show_outcomes(self) -> None:
        trigger, game = self._request.trigger, self._step.game
        if self._slots.level and LEVEL.of(trigger.values):
            trigger = replace(trigger, values={**trigger.values, LEVEL.key: self._slots.level})
        self._does.setText(capital(triggers.effects_of(game, self._holder, trigger)))
        outcomes = self._step.outcomes(self._answers, self._request, self._yes)
        taken, passed = (wording.consequences(events) for events in outcomes)
        moment = MOMENTS.get(ON.of(trigger.values))
        if not (moment and moment.interrupts):  # What follows a pass would follow anyway.
            passed = ""
        self._taken.setText(tr("With it: {outcome}", outcome=taken) if taken else "")
        self._passed.setText(tr("Without it: {outcome}", outcome=passed) if passed else "")
        for line in (self._does, self._taken, self._passed):
            line.setVisible(bool(line.text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER or event.key() == Qt.Key.Key_Space:
            if not event.isAutoRepeat():
                has_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                self._answer(event.key() in ENTER, has_shift)
        elif not self._slots.take_key(event.text()):
            if event.text().isalnum():
                styled(self._hint, role="warn")
            super().keyPressEvent(event)

    def _answer(self, takes: bool, for_good: bool = False) -> None:
        if for_good:
            set_standing_answer(self._workspace, self._holder, self._request.trigger, takes)
        answers = self._answers.with_choice(self._request, self._yes if takes else False)
        self.finish(lambda: self._on_answer(answers))
