"""A library with something in it, and ways to make its disk fail."""

import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.messages import msg
from broquel.exchange.reading import read_file
from broquel.storage import backups
from broquel.storage.library_file import CHECKED_AT_ONCE
from tests.table import CASES

EDIT = msg("Edit")


def duel_store(path):
    workspace = Workspace(path, create=True)
    plan = plan_import(workspace, read_file(CASES / "2d6-duel.json").campaign)
    carry_out(workspace, plan)
    return CampaignStore(workspace, plan.head.id)


def reopened(store):
    store.workspace.close()
    return CampaignStore(Workspace(store.workspace.library.path), store.id)


def character(store, name):
    return next((c for c in store.everything("characters") if c["name"] == name), None)


@contextmanager
def full_disk(workspace):
    """SQLite's own “disk is full”, for any write to the file that needs another page."""
    library = workspace.library
    library.file.database.connection.execute("PRAGMA max_page_count = 1")
    yield
    if library is workspace.library:
        library.file.database.connection.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def failing_writes(workspace):
    """Every write to the file fails, as on a disk that has turned read-only."""
    connection = workspace.library.file.database.connection
    connection.execute("PRAGMA query_only = ON")
    yield
    connection.execute("PRAGMA query_only = OFF")


def on_disk(path, campaign=None):
    """The campaign as the file has it, whatever a program that has it open thinks."""
    with closing(Workspace(path, read_only=True)) as workspace:
        return load_campaign(CampaignStore(workspace, campaign or workspace.campaigns()[0].id))


def names_in(path):
    return {character["name"] for character in on_disk(path).characters}


def overwrite(path, content):
    """In place, as a sync client does."""
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()


def lose_handles(workspace):
    """Call it before removing an open library, which Windows refuses while a handle is open.

    There the file goes only with its stick or its network share, and so do the handles.
    """
    if sys.platform == "win32":
        file = workspace.library.file
        file.database.connection.close()
        file._name_lock._holder.close()


def other_version(store, folder, name="Theirs"):
    """The bytes of a copy of the library to which another computer has added a character."""
    copy = folder / "theirs.broquel"
    shutil.copy(store.workspace.library.path, copy)
    with closing(Workspace(copy)) as theirs:
        CampaignStore(theirs, store.id).put("characters", {"name": name}, EDIT)
    content = copy.read_bytes()
    copy.unlink()
    return content


def spoil_page(path, name):
    """The first page of a table or an index."""
    with closing(sqlite3.connect(path)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]).fetchone()
        [size] = db.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    return path.read_bytes()


def large_and_damaged(path, table):
    """Make a library too large to be checked on opening, back it up, and spoil one page of it."""
    with closing(duel_store(path).workspace) as workspace:
        workspace.keep_picture(bytes(CHECKED_AT_ONCE))
    backups.back_up(path, "start")
    return spoil_page(path, table)
