"""A dialog that asks for a few values, and then does one thing."""

from PySide6.QtWidgets import QWidget

from broquel.core.errors import BadInput
from broquel.core.messages import Words, tr
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.notices import InlineError

_WIDTH = 420


class FormDialog(Dialog):
    """Fill `body` and write `carry_out`. If that finds bad input, the dialog stays and says so."""

    def __init__(self, parent: QWidget, title: Words, verb: Words) -> None:
        super().__init__(parent, title)
        self._verb = verb
        self.error = InlineError()
        self.setMinimumWidth(_WIDTH)

    def carry_out(self) -> None:
        raise NotImplementedError

    def open(self) -> None:
        # Added last, so that they come last in the order of the Tab key.
        self.body.addWidget(self.error)
        self.add_button(tr("Cancel"), self.reject)
        self.add_button(self._verb, self._confirm, "primary")
        super().open()

    def _confirm(self) -> None:
        try:
            self.carry_out()
        except BadInput as problem:
            self.error.set_error(problem)
        else:
            self.accept()
