"""Small questions. A wrong answer is explained beside its field, and the dialog stays open."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from broquel.core.errors import BadInput
from broquel.core.messages import Words, tr
from broquel.ui.kit.form_dialog import FormDialog
from broquel.ui.kit.inputs import NumberBox, line_edit
from broquel.ui.kit.layouts import labelled, row
from broquel.ui.kit.text import heading, muted
from broquel.ui.kit.unfinished_text import keep_unfinished


def ask_name(parent: QWidget, title: Words, name: str, on_named: Callable[[str], object]) -> None:
    """`on_named` may raise `BadInput`."""
    field = line_edit(tr("Name"), name)
    keep_unfinished(field)
    field.selectAll()
    _PromptDialog(parent, title, "", [field], lambda: on_named(field.text())).open()


def ask_numbers(
    parent: QWidget,
    title: Words,
    hint: Words,
    boxes: Sequence[NumberBox],
    on_given: Callable[..., object],
) -> None:
    """`on_given` takes the value of each box."""

    def give() -> None:
        for box in boxes:
            box.commit()
            if box.problem:
                raise BadInput(box.problem, box.accessibleName())
        on_given(*(box.value() for box in boxes))

    boxes[0].selectAll()
    _PromptDialog(parent, title, hint, boxes, give).open()


class _PromptDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        title: Words,
        hint: Words,
        fields: Sequence[QWidget],
        give: Callable[[], object],
    ) -> None:
        super().__init__(parent, title, tr("OK"))
        self._on_confirm = give
        self.setMinimumWidth(340)
        self.body.addWidget(heading(title))
        if hint:
            self.body.addWidget(muted(hint, wrap=True))
        self.body.addLayout(row(*(labelled(field.accessibleName(), field) for field in fields)))
        fields[0].setFocus()

    def carry_out(self) -> None:
        self._on_confirm()
