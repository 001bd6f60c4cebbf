"""Commands that explain, note, roll and print."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from broquel.core import dice, sheet
from broquel.core.arithmetic import equation
from broquel.core.errors import BadInput
from broquel.core.explained import Source, Term, total
from broquel.core.fight.actions import Note
from broquel.core.messages import Who, msg, tr
from broquel.core.rolling import Throw
from broquel.ui.combat.control import Combat
from broquel.ui.combat.forms import text_form
from broquel.ui.combat.prompt import ENTER, Prompt, PromptField, pad, unfocused
from broquel.ui.kit.buttons import Callback, button, check_box
from broquel.ui.kit.geometry import within
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, scrolling
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.stat import StatButton
from broquel.ui.kit.text import label, muted
from broquel.ui.kit.theme import styled
from broquel.ui.kit.working import WorkingView

_POPUP_WIDTH = 400
_USUAL_DICE = ("1d4", "1d6", "2d6", "1d8", "1d10", "1d12", "1d20", "1d100")


def explain(combat: Combat) -> None:
    """The number that has the focus; or the step in view; or the attack that is lined up."""
    focus = combat.window.focusWidget()
    if isinstance(focus, StatButton):
        focus.explain()
    elif combat.viewing and (terms := [t for event in combat.step.events for t in event.working]):
        _show_workings(combat.window, terms)
    else:
        explain_attack(combat)


def explain_attack(combat: Combat) -> None:
    actor, target, use, chosen = combat.actor, combat.target, combat.use, combat.selected
    weapon = next((p for p in use.profiles if p.kind == sheet.WEAPONS), None) if use else None
    if actor and target and weapon:
        blow = combat.aiming.prospect(combat.fight, actor, target, weapon).blow
        _show_workings(combat.window, [blow.bonus, blow.defence])
    elif chosen:
        stats = combat.game.stats(chosen, combat.fight.rulings)
        _show_workings(combat.window, [stat.term for stat in stats])


def _show_workings(window: QWidget, terms: Sequence[Term]) -> None:
    popup = styled(QFrame(window, Qt.WindowType.Popup), role="popup")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    popup.setAccessibleName(tr("Why these numbers?"))
    content = boxed(column(*map(WorkingView, terms), spacing=12))
    column(scrolling(content), margin=12, on=popup)
    popup.ensurePolished()
    room = window.geometry().adjusted(0, 40, -12, -12)
    place = room.adjusted(room.width() - _POPUP_WIDTH, 0, 0, 0)
    place.translate(-_POPUP_WIDTH + 48, 0)
    place.setHeight(content.heightForWidth(_POPUP_WIDTH - 26) + 30)
    popup.setGeometry(within(place, room))
    popup.show()


def add_note(combat: Combat) -> None:
    public = check_box(tr("The players may read it"))

    def read(text: str) -> Callback:
        note = Note(text, public.isChecked())
        return lambda: combat.do(note)

    combat.ask(text_form(tr("Add a note to the log"), tr("Note"), "", read, public))


def print_log(combat: Combat) -> None:
    from broquel.ui.printing import commands

    commands.print_log(combat.window, combat.live)


class DiceBox(Prompt):
    """Any other roll. It stays open for more, and logs one only when asked."""

    def __init__(self, combat: Combat) -> None:
        super().__init__(tr("Dice box"))
        self._combat = combat
        self._field = PromptField(
            tr("Dice to roll"),
            lambda event: event.key() in ENTER and self._roll(self._field.text()),
            sheet.DAMAGE.hint or "",
        )
        self._error = InlineError(self._field)
        self._result, self._working = label("", "title"), muted(wrap=True)
        self._keep = button(tr("Put it in the log"), self._log, icon="note")
        self._keep.setEnabled(False)
        roll = unfocused(button(tr("Roll"), lambda: self._roll(self._field.text()), role="primary"))
        usual = pad([(text, self._rolling(text)) for text in _USUAL_DICE], 4)
        self.body.addLayout(row((self._field, 1), roll))
        self.body.addLayout(column(self._error, usual, self._result, self._working))
        self.body.addLayout(row(self._keep, STRETCH))
        self.body.addStretch(1)
        self.setFocusProxy(self._field)

    def _rolling(self, text: str) -> Callback:
        return lambda: self._roll(text)

    def _roll(self, text: str) -> bool:
        self._field.setText(text)
        self._field.selectAll()
        try:
            throw = Throw("", Who("", ""), "", dice.parse(text))
        except BadInput as error:
            self._error.set_error(error)
            return True
        roll = total(msg("Roll"), *throw.terms(self._combat.dice), source=Source.GM)
        self._error.set_error("")
        self._result.setText(str(roll.value))
        self._working.setText(equation(roll))
        self._keep.setEnabled(True)
        return True

    def _log(self) -> None:
        self._combat.do(Note(self._working.text()))
