"""Listing a library's backups, and restoring one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from broquel.app.library import recovery
from broquel.app.library.workspace import Workspace
from broquel.core.messages import Message, counted, msg, tr
from broquel.storage import backups
from broquel.storage.backups import Backup
from broquel.ui.kit.dates import local_time
from broquel.ui.kit.dialogs import Dialog, show_message
from broquel.ui.kit.notices import EmptyState, Toast
from broquel.ui.kit.text import muted
from broquel.ui.kit.text_table import TextTable
from broquel.ui.safety.write_errors import repair_text

_REASONS = {
    "start": msg("At start"),
    "daily": msg("Daily"),
    "work": msg("During work"),
    "unsaved": msg("While it could not be saved"),
    "fight": msg("After a fight"),
    "quit": msg("At quit"),
    "import": msg("Before an import"),
    "migration": msg("Before an upgrade"),
    "restore": msg("Before a restore"),
}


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
        sentence = tr(
            "One is made at each start and quit, after each fight, and before each import."
        )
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
        restored = recovery.restore(workspace, backup)
        repair = repair_text(workspace)
        QTimer.singleShot(0, window, lambda: tell(restored, repair))

    def tell(restored: recovery.Restored, repair: str) -> None:
        on_restored(restored.library)
        if (newer := restored.newer_work) is None:
            Toast(window, tr("Restored. The newer work is in the backup “Before a restore”."))
            return
        words = tr(
            "The backup is open, as {restored}. Your newer work is set aside in {newer}.",
            restored=str(restored.library),
            newer=str(newer),
        )
        offer = tr("Open the newer work"), lambda: on_restored(newer)
        show_message(window, tr("The backup is restored"), f"{words} {repair}".strip(), offer)

    note = tr("Restoring first sets your work aside as it is now, so you can come back to it.")
    return choose_backup(window, workspace.library.path, note, restore)
