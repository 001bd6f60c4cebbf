"""The notices that stay on screen while the library cannot be written, or after it has moved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from broquel.app.library.workspace import Workspace
from broquel.app.preferences import Rescue, forget_rescue, load_preferences, prefer_library
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.storage.errors import Damaged, StorageError
from broquel.ui import lazy_dialogs
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.dates import local_time
from broquel.ui.kit.faults import report
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Banner, Toast
from broquel.ui.kit.watching import watch_while_alive


def rescue_text(rescue: Rescue) -> str:
    if rescue.was_replaced:
        return tr(
            "Another program, such as a sync client, has put a different version in {old}."
            " Both are kept: that one is where it was, and your work is in {new}.",
            old=rescue.old,
            new=rescue.new,
        )
    return tr("{old} could not be saved, so your work is in {new}.", old=rescue.old, new=rescue.new)


def repair_text(workspace: Workspace) -> str:
    """What the work may lack, where it had to be read from a damaged file."""
    if not workspace.library.was_repaired:
        return ""
    if backup := workspace.library.repaired_from:
        date = local_time(backup.made)
        return tr("What could not be read is as in the backup of {date}.", date=date)
    return tr("It has no backup, so what could not be read is missing.")


class WriteErrorBanner(QWidget):
    """Only the main window gives `on_backups` and `on_open`."""

    def __init__(
        self,
        workspace: Workspace,
        parent: QWidget | None = None,
        on_backups: Callback | None = None,
        on_open: Callable[[Path], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._gate = workspace, workspace.gate
        self._on_backups, self._on_open = on_backups, on_open
        self._banner: Banner | None = None
        self._rescue = load_preferences().rescue
        watch_while_alive(self, self._gate.watchers, lambda _: self._show())
        watch_while_alive(self, self._gate.rescues, self._rescued)
        self._show()

    def _rescued(self, rescue: Rescue | None) -> None:
        self._rescue = rescue
        self._show()

    def _show(self) -> None:
        if trouble := self._gate.trouble:
            self._show_trouble(trouble)
        elif self._rescue:
            self._show_rescue(self._rescue)
        self.setVisible(bool(trouble or self._rescue))

    def _announce(self, words: str, *offers: tuple[str, Callback], tone: str) -> None:
        if self._banner is None:
            self._banner = Banner()
            column(self._banner, margin=8, on=self)
        self._banner.announce(words, *offers, tone=tone)

    def _show_trouble(self, trouble: StorageError) -> None:
        offers: list[tuple[str, Callback]] = [(tr("Save elsewhere…"), self._ask_where)]
        if isinstance(trouble, Damaged):
            words = tr(
                "{file} is damaged, so nothing more is written to it. Save your work elsewhere.",
                file=str(trouble.path),
            )
            words = f"{words} {repair_text(self._workspace)}".strip()
            if self._on_backups:
                offers.insert(0, (tr("Backups…"), self._on_backups))
        else:
            words = tr("Your last changes are not saved yet. {why}.", why=trouble.cause)
            offers.insert(0, (tr("Retry"), self._gate.retry))
        self._announce(words, *offers, tone="bad")

    def _show_rescue(self, rescue: Rescue) -> None:
        offers: list[tuple[str, Callback]] = [(tr("Dismiss"), self._dismiss)]
        if (on_open := self._on_open) and Path(rescue.new) != self._gate.library.path.absolute():
            offers.insert(0, (tr("Open it"), lambda: on_open(Path(rescue.new))))
        self._announce(rescue_text(rescue), *offers, tone="warn")

    def _dismiss(self) -> None:
        forget_rescue()
        self._gate.rescues.tell(None)

    def _ask_where(self) -> None:
        kinds = [(tr("Broquel library"), "*.broquel")]
        lazy_dialogs.files.ask_to_save(
            self, tr("Save the library elsewhere"), self._gate.library.path.stem, kinds, self._move
        )

    def _move(self, path: Path) -> None:
        try:
            self._gate.save_elsewhere(path)
            prefer_library(path)
        except BroquelError as error:
            report(error, self.window())
        if self._gate.library.path == path:
            Toast(self.window(), tr("Your work now goes to {file}.", file=str(path)))
