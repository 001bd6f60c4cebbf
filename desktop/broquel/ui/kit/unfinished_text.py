"""Fields whose text means nothing until it is finished, such as a list of skills to add."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLineEdit
from shiboken6 import isValid

from broquel.ui.kit.typing_timer import TypingTimer


class UnfinishedText(QObject):
    """Collects them for its parent window and all that the window owns."""

    changed = Signal(object)
    """Pairs of a field's name and its text."""

    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        self._fields: list[QLineEdit] = []
        self._timer = TypingTimer(self, self._report)

    def add(self, field: QLineEdit) -> None:
        if field not in self._fields:
            self._fields.append(field)
        self._timer.typed()

    def _report(self) -> None:
        self._fields = [
            field
            for field in self._fields
            if isValid(field) and field.isVisible() and field.isModified() and field.text().strip()
        ]
        self.changed.emit([[_name_of(field), field.text()] for field in self._fields])
        if self._fields:  # To notice when they are finished.
            self._timer.typed()


def _name_of(field: QLineEdit) -> str:
    """The text of a number box or a combo box has no name of its own."""
    return field.accessibleName() or (field.parentWidget() or field).accessibleName()


def keep_unfinished(field: QLineEdit) -> None:
    """Have what is typed in `field` outlive a crash."""

    def typed() -> None:
        owner: QObject | None = field
        while owner := owner and owner.parent():
            only_children = Qt.FindChildOption.FindDirectChildrenOnly
            if collector := owner.findChild(UnfinishedText, options=only_children):
                return collector.add(field)
        return None

    field.textEdited.connect(typed)
