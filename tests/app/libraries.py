"""A library with something in it, and ways to make its disk fail."""

import sqlite3
from contextlib import closing, contextmanager

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.messages import msg
from broquel.exchange.reading import read_file
from broquel.storage import backups
from broquel.storage.library import CHECKED_AT_ONCE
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
    """SQLite's own “disk is full”, for any write that needs another page."""
    connection = workspace.library._connection
    connection.execute("PRAGMA max_page_count = 1")
    yield
    if connection is workspace.library._connection:
        connection.execute("PRAGMA max_page_count = 1000000")


def large_and_damaged(path, table):
    """Make a library too large to be checked on opening, back it up, and spoil one page of it."""
    with closing(duel_store(path).workspace) as workspace:
        workspace.keep_picture(bytes(CHECKED_AT_ONCE))
    backups.back_up(path, "start")
    with closing(sqlite3.connect(path)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
        [size] = db.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    return path.read_bytes()
