"""Ways on from a library whose file has failed. None of them changes that file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from broquel.app.library.auto_backup import back_up
from broquel.app.library.gate import Gate
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import Rescue, change_preferences, default_library
from broquel.core.errors import BadInput
from broquel.core.messages import tr
from broquel.storage import backups, copying
from broquel.storage.backups import Backup
from broquel.storage.errors import Damaged, Replaced, StorageError


class Restored(Struct, frozen=True):
    library: Path
    newer_work: Path | None = None
    """Where the work since the backup is, if it could not simply be backed up."""


def rescue(gate: Gate) -> Rescue:
    """Carry on with all the work in a new file, which is also the one to open at the next start."""
    old, was_replaced = gate.library.path.absolute(), isinstance(gate.trouble, Replaced)
    with suppress(StorageError):  # So that the old place's backups also end with all the work.
        back_up(gate, "work")
    new = _beside(old, tr("rescued"), gate.save_elsewhere)
    done = Rescue(str(old), str(new), was_replaced)
    with suppress(BadInput):
        change_preferences(library=str(new), rescue=done)
    gate.rescues.tell(done)
    return done


def rescue_from_last_run(workspace: Workspace) -> None:
    """Where the program died with writes pending, make a library of the backup that has them."""
    path = workspace.library.path.absolute()
    if backup := backups.unsaved_work(path, workspace.library.file.first_revision):
        new = _beside(path, tr("rescued"), lambda new: copying.copy(backup.path, new))
        done = Rescue(str(path), str(new), was_replaced=False)
        with suppress(BadInput):
            change_preferences(rescue=done)
        workspace.gate.rescues.tell(done)


def restore(workspace: Workspace, backup: Backup) -> Restored:
    """Put a backup in place of an open library, which is backed up first.

    Where the file cannot be written, or cannot be backed up, the backup and the present work each
    become a new library.
    """
    gate, path = workspace.gate, workspace.library.path
    # Copied aside, since the new backup may rotate the chosen one away.
    chosen = backup.path.with_name(f".chosen{copying.DRAFT_SUFFIX}")
    try:
        copying.copy(backup.path, chosen)
    except Damaged:
        raise
    except StorageError:  # No backup can be made there either.
        chosen = backup.path
    try:
        with suppress(StorageError):
            back_up(gate, "restore")
            if gate.retry():
                workspace.restore(chosen)
                return Restored(path)
        newer_work = _beside(path, tr("newer work"), gate.save_copy)
        return Restored(restore_beside(path, chosen), newer_work)
    finally:
        if chosen != backup.path:
            chosen.unlink(missing_ok=True)


def restore_beside(library: Path, backup: Path) -> Path:
    restored = _beside(library, tr("restored"), lambda new: copying.copy(backup, new))
    backups.inherit(library, restored)
    return restored


def _beside(library: Path, note: str, make: Callable[[Path], object]) -> Path:
    """Make a new library in the old one's folder, or where that fails, in the user's own."""
    if library.parent.is_dir():
        with suppress(StorageError):
            make(new := unused_name(library, note, library.parent))
            return new
    make(new := unused_name(library, note, default_library().parent))
    return new


def unused_name(library: Path, note: str, folder: Path) -> Path:
    """Such as `Campaigns (restored).broquel`, for a copy that overwrites nothing."""
    stem = library.stem.partition(f" ({note}")[0][:100]
    names = (f"{stem} ({note}{f' {n}' if n > 1 else ''}).broquel" for n in range(1, 10_000))
    return next(path for name in names if not (path := folder / name).exists())


def is_lost(library: Path) -> bool:
    """Whether it is gone and has left a backup, so that an empty one must not take its place."""
    return not library.exists() and backups.newest_good(library) is not None
