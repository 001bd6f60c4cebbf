"""A library with something in it, and ways to make its disk fail."""

from contextlib import contextmanager

from broquel.app.library.desk import Desk
from broquel.app.library.workspace import Workspace
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.messages import msg
from broquel.exchange.reading import read_file
from tests.table import CASES

EDIT = msg("Edit")


def duel_desk(path):
    workspace = Workspace(path, create=True)
    plan = plan_import(workspace, read_file(CASES / "2d6-duel.json").campaign)
    carry_out(workspace, plan)
    return Desk(workspace, plan.head.id)


def reopened(desk):
    desk.workspace.close()
    return Desk(Workspace(desk.workspace.library.path), desk.id)


def character(desk, name):
    return next((c for c in desk.everything("characters") if c["name"] == name), None)


@contextmanager
def full_disk(workspace):
    """SQLite's own “disk is full”, for any write that needs another page."""
    connection = workspace.library._connection
    connection.execute("PRAGMA max_page_count = 1")
    yield
    if connection is workspace.library._connection:
        connection.execute("PRAGMA max_page_count = 1000000")
