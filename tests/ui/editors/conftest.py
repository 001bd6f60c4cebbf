import pytest

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.core.messages import msg
from broquel.exchange.reading import read_file
from broquel.systems import game_named
from tests.table import CASES

_CASE_OF = {"2d6": "2d6-duel", "d20": "d20-cover", "eido": "eido"}


@pytest.fixture
def workspace(tmp_path):
    opened = Workspace(tmp_path / "library.broquel", create=True)
    yield opened
    opened.close()


@pytest.fixture
def store_for(workspace):
    """A campaign of one game, with the characters of its case."""

    def make(system):
        store = new_campaign(workspace, "Test", game_named(system))
        campaign = read_file(CASES / f"{_CASE_OF[system]}.json").campaign
        workspace.edit(msg("Import"), store.changes("characters", campaign.characters))
        return store

    return make


@pytest.fixture
def store(store_for):
    return store_for("2d6")
