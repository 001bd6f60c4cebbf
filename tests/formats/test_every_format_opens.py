"""What was stored in any released format opens whole, and can be played on."""

import json
import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.fights import fight_heads, resume_fight
from broquel.core.fight.actions import Next
from broquel.core.fight.narration import Narrator
from broquel.core.rolling import RandomDice
from broquel.exchange.reading import read_file
from broquel.storage import tables
from tests.formats.keep import FOLDER, VERSIONS, facts

pytestmark = pytest.mark.parametrize("version", VERSIONS)


def kept_facts(version):
    return json.loads((FOLDER / str(version) / "facts.json").read_bytes())


@pytest.fixture
def workspace(version, tmp_path):
    shutil.copy(FOLDER / str(version) / "library.broquel", tmp_path)
    return Workspace(tmp_path / "library.broquel")


def stores(workspace):
    return [CampaignStore(workspace, head.id) for head in workspace.campaigns()]


def test_the_library_holds_what_it_held(version, workspace):
    assert {
        store.game.key: facts(load_campaign(store)) for store in stores(workspace)
    } == kept_facts(version)


def test_the_exchange_files_hold_what_they_held(version):
    for game, expected in kept_facts(version).items():
        assert facts(read_file(FOLDER / str(version) / f"{game}.json").campaign) == expected


def test_its_tables_end_as_a_new_librarys(workspace):
    with workspace.library.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []


def test_its_paused_fights_read_redo_and_go_on(workspace):
    for store in stores(workspace):
        live = resume_fight(store, next(head.id for head in fight_heads(store) if not head.ended))
        live.redo()
        live.do([Next()], RandomDice(1))
        narrator = Narrator(live.fight)
        assert "Rain" in [line.text for step in live.history.done for line in narrator.lines(step)]


def test_its_last_edit_can_be_undone(workspace):
    workspace.undo()
    assert sum("portrait" in c for d in stores(workspace) for c in d.everything("characters")) == 2
