"""Prompts with fields to fill."""

from collections.abc import Callable

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from broquel.core.errors import BroquelError
from broquel.core.messages import Words, tr
from broquel.ui.combat.prompts.prompt import ENTER, Prompt, digit_pad
from broquel.ui.kit.buttons import Callback, button
from broquel.ui.kit.inputs import NumberBox, line_edit
from broquel.ui.kit.layouts import STRETCH, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.unfinished_text import keep_unfinished


class Form(Prompt):
    """`read` checks the fields, raising what is wrong with them, and returns what to do."""

    def __init__(
        self, title: Words, verb: Words, read: Callable[[], Callback], *fields: QWidget
    ) -> None:
        super().__init__(title)
        self._read = read
        self._error = InlineError()
        for field in (*fields, self._error):
            self.body.addWidget(field)
        self.body.addLayout(row(STRETCH, button(verb, self._submit, role="primary")))
        self.body.addStretch(1)
        self.setFocusProxy(fields[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._submit()
        else:
            super().keyPressEvent(event)

    def _submit(self) -> None:
        try:
            for box in self.findChildren(NumberBox):
                box.commit()
                if box.problem:
                    box.setFocus()
                    raise BroquelError(box.problem)
            then = self._read()
        except BroquelError as error:
            self._error.set_error(error)
            return
        self.finish(then)


def text_form(
    title: Words, name: Words, text: str, read: Callable[[str], Callback], *extras: QWidget
) -> Form:
    field = line_edit(name, text, name)
    keep_unfinished(field)
    field.selectAll()
    return Form(title, tr("Apply"), lambda: read(field.text()), field, *extras)


def number_form(
    title: Words, name: Words, value: int, then: Callable[[int], object], most: int = 999
) -> Form:
    box = NumberBox(name, value, -most, most)
    box.selectAll()

    def read() -> Callback:
        return lambda: then(box.value() or 0)

    def type_digit(digit: str) -> None:
        box.lineEdit().insert(digit)

    return Form(title, tr("Apply"), read, box, digit_pad(type_digit, box.lineEdit().clear))
