"""Format 1 kept tactics under an encounter's name. `busy.broquel` has some for each board."""

import shutil

import pytest

from broquel.app.forecast.tactics import tactics_of
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight, fight_heads, resume_fight
from broquel.core.messages import msg
from tests.formats.keep import FOLDER

CHOSEN = {"enemy": "weakest"}


@pytest.fixture
def store(tmp_path):
    shutil.copy(FOLDER / "1" / "busy.broquel", tmp_path)
    workspace = Workspace(tmp_path / "busy.broquel")
    yield CampaignStore(workspace, workspace.campaigns()[0].id)
    workspace.close()


def test_an_encounter_keeps_its_own_even_if_it_swaps_names_with_another(store):
    first, second = store.everything("encounters")
    swapped = [
        store.put("encounters", record | {"name": other["name"]}, msg("Edit"))
        for record, other in ((first, second), (second, first))
    ]
    assert [tactics_of(store, begin_fight(store, e).fight).teams for e in swapped] == [CHOSEN, {}]


def test_a_paused_fight_keeps_its_own(store):
    fights = [resume_fight(store, head.id).fight for head in fight_heads(store)]
    found = {bool(fight.board): tactics_of(store, fight).teams for fight in fights}
    assert found == {True: CHOSEN, False: {}}
