"""Adding a note to the log. One that is half typed is kept until it is added or abandoned."""

from PySide6.QtCore import QTimer

from broquel.core.fight.actions import Note
from broquel.core.messages import tr
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.forms import Form
from broquel.ui.kit.buttons import Callback, check_box
from broquel.ui.kit.inputs import line_edit
from broquel.ui.kit.typing_timer import TypingTimer


def _setting(combat: CombatController) -> str:
    return f"note {combat.live.id}"


def add_note(combat: CombatController) -> None:
    combat.ask(None)
    text, is_public = combat.workspace.setting(_setting(combat)) or ("", False)
    field = line_edit(tr("Note"), text, tr("Note"))
    public = check_box(tr("The players may read it"))
    public.setChecked(is_public)

    def read() -> Callback:
        note = Note(field.text(), public.isChecked())
        return lambda: combat.do(note)

    def keep() -> None:
        draft = [field.text(), public.isChecked()] if field.text().strip() else None
        combat.workspace.remember(_setting(combat), draft)

    def forget() -> None:
        if combat.prompt is not form:
            combat.prompted.disconnect(forget)
            timer.stop()
            combat.workspace.remember(_setting(combat), None)

    form = Form(tr("Add a note to the log"), tr("Apply"), read, field, public)
    timer = TypingTimer(form, keep)
    field.textEdited.connect(timer.typed)
    public.toggled.connect(timer.typed)
    combat.ask(form)
    combat.prompted.connect(forget)
    # The focus selects the whole of a kept note, which the next key would then erase.
    QTimer.singleShot(0, field, field.deselect)


def resume_note(combat: CombatController) -> None:
    """Show the note that was being typed when the fight's window last closed."""
    if combat.workspace.setting(_setting(combat)):
        add_note(combat)
