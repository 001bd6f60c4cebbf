"""A library that will not open is named, left untouched, and met with a way forward."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from broquel.app.library import recovery
from broquel.app.preferences import default_library
from broquel.core.messages import tr
from broquel.storage import backups, copying
from broquel.storage.errors import InUse, Newer, ReadOnly, StorageError
from broquel.ui.kit.dates import local_time
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.files import ask_to_open
from broquel.ui.kit.text import label, muted
from broquel.ui.safety.backups import choose_backup, described


def offer_recovery(
    parent: QWidget | None, error: StorageError, on_library: Callable[[Path], object]
) -> Dialog:
    """`on_library` gets a library to open instead, which may have to be created."""
    dialog, path = Dialog(parent, tr("The library cannot be opened")), error.path
    dialog.body.addWidget(label(tr("The library cannot be opened"), "heading"))
    dialog.body.addWidget(label(f"{error}.", wrap=True))
    dialog.setMinimumWidth(560)

    def go_on(library: Path) -> None:
        on_library(library)
        dialog.accept()

    def open_another() -> None:
        ask_to_open(dialog, tr("Open a library"), [(tr("Broquel library"), "*.broquel")], go_on)

    def work_on_a_copy() -> None:
        copy = recovery.unused_name(path, tr("copy"), default_library().parent)
        copying.copy(path, copy)
        go_on(copy)

    def start_anew() -> None:
        """Where it was asked for, unless a file is there, or the place is on a missing disk."""
        is_free = path.parent.is_dir() and not path.exists()
        go_on(path if is_free else recovery.unused_name(path, tr("new"), default_library().parent))

    def restore(backup: backups.Backup) -> None:
        go_on(recovery.restore_beside(path, backup.path))

    dialog.add_button(tr("Close"), dialog.reject)
    dialog.add_button(tr("Open another…"), open_another)
    if isinstance(error, ReadOnly | InUse) and path.exists():
        dialog.add_button(
            tr("Work on a copy"), work_on_a_copy, "" if isinstance(error, InUse) else "primary"
        )
        if isinstance(error, InUse):
            dialog.add_button(tr("Try again"), lambda: go_on(path), "primary")
    elif not isinstance(error, Newer) and (good := backups.newest_good(path)):
        offer = tr(
            "Its newest good backup is from {date}. {contents}",
            date=local_time(good.made),
            contents=described(good),
        )
        note = (
            tr("The backup opens as a new library, and the file is left as it is.")
            if path.exists()
            else tr("The file is gone. The backup opens as a new library.")
        )
        dialog.body.addWidget(label(offer, wrap=True))
        dialog.body.addWidget(muted(note, wrap=True))
        if not path.exists():
            dialog.add_button(tr("Start a new library"), start_anew)
        dialog.add_button(tr("Other backups…"), lambda: choose_backup(dialog, path, note, restore))
        dialog.add_button(tr("Restore the backup"), lambda: restore(good), "primary")
    else:
        dialog.add_button(tr("Start a new library"), start_anew)
    dialog.open()
    return dialog
