"""Making backups while the window is open, and restoring one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from broquel.app.library import auto_backup
from broquel.app.library.workspace import Workspace
from broquel.core.messages import Message, counted, msg, tr
from broquel.storage import backups
from broquel.storage.backups import Backup
from broquel.storage.errors import Damaged
from broquel.ui.kit.dates import local_time
from broquel.ui.kit.dialogs import Dialog, show_message
from broquel.ui.kit.notices import EmptyState
from broquel.ui.kit.text import muted
from broquel.ui.kit.text_table import TextTable

_POLL_MILLISECONDS = 5_000
_REASONS = {
    "start": msg("At start"),
    "daily": msg("Daily"),
    "work": msg("During work"),
    "import": msg("Before an import"),
    "migration": msg("Before an upgrade"),
    "restore": msg("Before a restore"),
}


class BackupWatch(QObject):
    """Keeps backups coming, and says so once if they cannot be made."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window = window
        self.auto_backup = auto_backup.AutoBackup(workspace.gate)
        self._has_warned = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.poll)
        self._timer.start(_POLL_MILLISECONDS)
        self.poll()

    def poll(self) -> None:
        problem = self.auto_backup.problem
        if problem and not self._has_warned:
            advice = (
                tr("Choose Backups in the File menu to go back to a good one.")
                if isinstance(problem, Damaged)
                else tr("Your earlier backups are still there.")
            )
            title = tr("The library could not be backed up")
            show_message(self._window, title, f"{problem}.\n\n{advice}", tone="warn")
        self._has_warned = problem is not None
        self.auto_backup.poll()

    def stop(self) -> None:
        self._timer.stop()
        self.auto_backup.stop()
        self.deleteLater()


def described(backup: Backup) -> str:
    campaigns = backups.contents(backup)
    if campaigns is None:
        return tr("This backup is damaged.")
    return "; ".join(str(_campaign(contents)) for contents in campaigns) or tr("No campaigns")


def _campaign(contents: backups.Contents) -> Message:
    return msg(
        "{name}: {characters}, {encounters}, {fights}",
        name=contents.name,
        characters=counted("{n} character", "{n} characters", contents.characters),
        encounters=counted("{n} encounter", "{n} encounters", contents.encounters),
        fights=counted("{n} fight", "{n} fights", contents.fights),
    )


def choose_backup(
    parent: QWidget | None, library: Path, note: str, on_chosen: Callable[[Backup], object]
) -> Dialog:
    dialog, found = Dialog(parent, tr("Backups")), backups.backups_of(library)
    dialog.add_button(tr("Close"), dialog.reject)
    if not found:
        sentence = tr("One is made at each start, daily, and before each import.")
        dialog.body.addWidget(EmptyState("folder", sentence, title=tr("No backups yet")))
    else:
        rows = [(local_time(b.made), _REASONS.get(b.reason, b.reason), described(b)) for b in found]
        view = TextTable(tr("Backups"))
        view.fill((tr("Made"), tr("Why"), tr("Contents")), rows)
        view.select_row(0)
        view.setMinimumSize(680, 300)
        dialog.body.addWidget(view, 1)
        dialog.body.addWidget(muted(note, wrap=True))
        dialog.body.addWidget(
            muted(tr("They are kept in {folder}", folder=str(found[0].path.parent)), wrap=True)
        )

        def restore() -> None:
            for row in view.selected_rows():
                on_chosen(found[row])
                dialog.accept()

        dialog.add_button(tr("Restore"), restore, "primary")
    dialog.open()
    return dialog


def show_backups(
    window: QWidget, workspace: Workspace, on_restored: Callable[[Path], object]
) -> Dialog:
    """`on_restored` gets the library to open afresh."""

    def restore(backup: Backup) -> None:
        library = auto_backup.restore(workspace, backup)
        QTimer.singleShot(0, lambda: on_restored(library))

    note = tr("Restoring backs up the library as it is now, so you can come back to it.")
    return choose_backup(window, workspace.library.path, note, restore)
