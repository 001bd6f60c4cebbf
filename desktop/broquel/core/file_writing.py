"""Writing a file so that a failure leaves the earlier one whole."""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from broquel.core.errors import BadInput
from broquel.core.messages import Words, msg
from broquel.core.names import new_id

if sys.platform == "darwin":
    import fcntl

SQLITE_HEADER = b"SQLite format 3\0"
_CAUSES = {
    errno.ENOSPC: msg("the disk is full"),
    errno.EDQUOT: msg("the disk is full"),
    errno.EACCES: msg("it is locked by another program, or you may not use it"),
    errno.EPERM: msg("it is locked by another program, or you may not use it"),
    errno.EBUSY: msg("it is locked by another program, or you may not use it"),
    errno.EROFS: msg("the disk is read-only"),
    errno.ENOENT: msg("there is no such file or folder"),
    errno.ENOTDIR: msg("there is no such file or folder"),
    errno.EISDIR: msg("it is a folder"),
    errno.ENAMETOOLONG: msg("its name is too long"),
}


def cause_of(error: OSError) -> Words:
    return _CAUSES.get(error.errno or 0) or error.strerror or str(error)


def is_database(path: Path) -> bool:
    """Whether it is an SQLite file, as a library is."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER
    except OSError:
        return False


def sync_file(descriptor: int) -> None:
    """On macOS, `fsync` alone leaves the data in the drive's own cache."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        with suppress(OSError):  # Network disks refuse it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Make a rename in it survive a power cut, on the systems that let a folder be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def write_file(path: Path, content: bytes) -> None:
    write_chunks(path, [content])


def write_chunks(path: Path, chunks: Iterable[bytes]) -> None:
    """Write beside `path`, then replace it. A library is never written over.

    If making the chunks fails or is cancelled, nothing is left behind.
    """
    if is_database(path):
        raise BadInput(msg("it is a library, which is never written over"), str(path))
    draft = None
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with path.open("wb") as device:
                device.writelines(chunks)
            return
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "")
        draft = target.with_name(f".{new_id()}.part")
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            sync_file(file.fileno())
        draft.replace(target)
        sync_folder(target.parent)
    except OSError as error:
        problem = msg("it cannot be written: {why}", why=cause_of(error))
        raise BadInput(problem, str(path)) from error
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()
