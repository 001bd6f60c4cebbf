"""The warning that stays on screen while the library cannot be written."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from broquel.app.library.workspace import Workspace
from broquel.app.preferences import change_preferences
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.storage.errors import StorageError
from broquel.ui.kit.following import follow
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Banner, Toast


class WriteErrorBanner(QWidget):
    moved = Signal(Path)
    """The work goes on in a library at this new place."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._gate = workspace.gate
        self._banner: Banner | None = None
        follow(self, self._gate.watchers, self._show)
        self._show(self._gate.trouble)

    def _show(self, trouble: StorageError | None) -> None:
        if trouble:
            if self._banner is None:
                self._banner = Banner()
                column(self._banner, margin=8, on=self)
            self._banner.announce(
                tr("Your last changes are not saved yet. {why}.", why=trouble.cause),
                (tr("Retry"), self._gate.retry),
                (tr("Save elsewhere…"), self._ask_where),
                tone="bad",
            )
        self.setVisible(trouble is not None)

    def _ask_where(self) -> None:
        from broquel.ui.kit.files import ask_to_save

        kinds = [(tr("Broquel library"), "*.broquel")]
        ask_to_save(
            self, tr("Save the library elsewhere"), self._gate.library.path.stem, kinds, self._move
        )

    def _move(self, path: Path) -> None:
        try:
            self._gate.save_elsewhere(path)
            change_preferences(library=str(path))
        except BroquelError as error:
            from broquel.ui.kit.faults import report

            report(error, self.window())
        if self._gate.library.path == path:
            Toast(self.window(), tr("Your work now goes to {file}.", file=str(path)))
            self.moved.emit(path)


def confirm_loss(window: QWidget, workspace: Workspace, on_quit: Callable[[], object]) -> None:
    """The one question that undo cannot replace."""
    from broquel.ui.kit.dialogs import show_message

    show_message(
        window,
        tr("Your last changes are not saved"),
        tr("They will be lost if you quit now. {why}.", why=str(workspace.gate.trouble)),
        (tr("Quit and lose them"), on_quit),
        (tr("Keep working"), lambda: None),
        tone="bad",
    )
