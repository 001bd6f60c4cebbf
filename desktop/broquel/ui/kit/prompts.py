"""Small questions. A wrong answer is explained beside its field, and the dialog stays open."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from broquel.core.errors import BadInput
from broquel.core.messages import Words, tr
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.inputs import NumberBox, line_edit
from broquel.ui.kit.layouts import labelled, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import heading, muted


def ask_name(parent: QWidget, title: Words, name: str, on_named: Callable[[str], object]) -> None:
    """`on_named` may raise `BadInput`."""
    field = line_edit(tr("Name"), name)
    field.selectAll()
    _ask(parent, title, "", [field], lambda: on_named(field.text()))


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
    _ask(parent, title, hint, boxes, give)


def _ask(
    parent: QWidget,
    title: Words,
    hint: Words,
    fields: Sequence[QWidget],
    give: Callable[[], object],
) -> None:
    dialog, error = Dialog(parent, title), InlineError()

    def accept() -> None:
        try:
            give()
        except BadInput as problem:
            error.set_error(problem)
        else:
            dialog.accept()

    dialog.setMinimumWidth(340)
    dialog.body.addWidget(heading(title))
    if hint:
        dialog.body.addWidget(muted(hint, wrap=True))
    dialog.body.addLayout(row(*(labelled(field.accessibleName(), field) for field in fields)))
    dialog.body.addWidget(error)
    dialog.add_button(tr("Cancel"), dialog.reject)
    dialog.add_button(tr("OK"), accept, "primary")
    fields[0].setFocus()
    dialog.open()
