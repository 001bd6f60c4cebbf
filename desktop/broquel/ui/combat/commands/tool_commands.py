"""Commands that explain, note, roll and print."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame, QWidget

from broquel.core import dice, sheet
from broquel.core.arithmetic import equation, number
from broquel.core.errors import BadInput
from broquel.core.explained import Source, total
from broquel.core.fields import MAX_NUMBER
from broquel.core.fight.actions import Note, Override
from broquel.core.game import Stat
from broquel.core.messages import Who, msg, msg_in, tr
from broquel.core.rolling import PreparedRoll
from broquel.ui import lazy_dialogs
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.forms import number_form
from broquel.ui.combat.prompts.picker import short_menu
from broquel.ui.combat.prompts.prompt import ENTER, SIDE_WIDTH, Prompt, PromptField, pad, unfocused
from broquel.ui.kit.buttons import Callback, button
from broquel.ui.kit.choices import Choice
from broquel.ui.kit.geometry import within
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, scrolling
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label, muted
from broquel.ui.kit.theme import styled
from broquel.ui.kit.working import WorkingView

_POPUP_WIDTH = 400
_USUAL_DICE = ("1d4", "1d6", "2d6", "1d8", "1d10", "1d12", "1d20", "1d100")


def explain(combat: CombatController) -> None:
    """The rolls of the step in view; or else all the numbers that are on show."""
    if combat.viewing and (terms := [t for event in combat.step.events for t in event.working]):
        _show_workings(combat, [WorkingView(term) for term in terms])
    else:
        _show_workings(combat, [*_attack_workings(combat), *_sheet_workings(combat)])


def explain_attack(combat: CombatController) -> None:
    _show_workings(combat, _attack_workings(combat) or _sheet_workings(combat))


def _attack_workings(combat: CombatController) -> list[QWidget]:
    actor, target, use = combat.actor, combat.target, combat.use
    weapon = use and use.weapon
    if not (actor and target and weapon):
        return []
    attack_rule = combat.aiming.attack_odds(combat.fight, actor, target, weapon).attack_rule
    return [
        label(f"{actor.name} → {target.name}", "title", wrap=True),
        WorkingView(attack_rule.bonus, combat.game.signs_attack),
        WorkingView(attack_rule.defence, combat.game.rolls_defence),
    ]


def _sheet_workings(combat: CombatController) -> list[QWidget]:
    if not (fighter := combat.selected):
        return []
    stats = combat.game.stats(fighter, combat.fight.rulings)
    views = (WorkingView(stat.term, stat.signed) for stat in stats)
    return [label(fighter.name, "title", wrap=True), *views]


def _show_workings(combat: CombatController, views: list[QWidget]) -> None:
    """To the left of the attack and the sheet, which stay in sight."""
    if not views:
        return
    popup = styled(QFrame(combat.window, Qt.WindowType.Popup), role="popup")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    popup.setAccessibleName(tr("Why these numbers?"))
    content = boxed(column(*views, spacing=12, margin=6))
    area = scrolling(content)
    column(area, margin=6, on=popup)
    popup.ensurePolished()
    room = combat.window.geometry().adjusted(0, 36, -SIDE_WIDTH - 16, -12)
    height = content.heightForWidth(_POPUP_WIDTH - 26) + 16
    popup.setGeometry(within(QRect(room.right(), room.top(), _POPUP_WIDTH, height), room))
    popup.show()
    area.setFocus()


def override(combat: CombatController) -> None:
    if not (fighter := combat.selected):
        return

    def ask_value(stat: Stat) -> None:
        def apply(value: int) -> None:
            combat.do(Override(fighter.id, stat.key, value))

        name = stat.term.label
        title = tr("{who}: {what}", who=fighter.who, what=name)
        combat.ask(number_form(title, name, stat.term.value, apply, MAX_NUMBER))

    rows = []
    for stat in combat.game.stats(fighter, combat.fight.rulings):
        shown = number(stat.term.value, stat.signed)
        rows.append(Choice(partial(ask_value, stat), stat.term.label, aside=shown))
        if stat.key in fighter.overrides:
            words = tr("Clear the override of {number}", number=stat.term.label)
            rows.append(Choice(partial(combat.do, Override(fighter.id, stat.key, None)), words))
    title = tr("Override a number of {who}", who=fighter.who)
    combat.ask(short_menu(title, rows, lambda then: then()))


def print_log(combat: CombatController) -> None:
    lazy_dialogs.printing.print_log(combat.window, combat.live)


class DiceBox(Prompt):
    """Any other roll. It stays open for more, and logs one only when asked."""

    def __init__(self, combat: CombatController) -> None:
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
        roll = unfocused(
            button(msg_in("verb", "Roll"), lambda: self._roll(self._field.text()), role="primary")
        )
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
            throw = PreparedRoll("", Who("", ""), "", dice.parse(text))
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
