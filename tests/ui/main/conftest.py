import pytest

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.core.languages import use_language
from broquel.core.messages import msg
from broquel.systems import game_named
from broquel.ui.main.window import MainWindow
from tests.ui.driving import settle, show


class Program:
    """The window on a real library, which can be quit and started again."""

    def __init__(self, path):
        self.path = path
        self.window = None

    def prepare(self, system="2d6", name="Ponte Vella", **records):
        workspace = Workspace(self.path, create=True)
        store = new_campaign(workspace, name, game_named(system))
        for kind, batch in records.items():
            workspace.edit(msg("Prepare"), store.changes(kind, batch))
        workspace.close()
        return self

    def start(self):
        self.quit()
        self.window = show(MainWindow(Workspace(self.path, create=True)))
        return self.window

    def quit(self):
        if self.window:
            self.window.close()
            self.window.workspace.close()
            self.window.deleteLater()
            self.window = None
            settle()


@pytest.fixture
def program(tmp_path):
    program = Program(tmp_path / "Sessão 1" / "table.broquel")
    yield program
    program.quit()
    use_language("en")


@pytest.fixture
def window(program):
    """A 2d6 campaign of four characters and one encounter."""
    characters = [
        {"id": "iria", "name": "Iria", "side": "player", "hp": 14, "attributes": {"AGI": 5}},
        {"id": "bruxa", "name": "Bruxa", "hp": 9, "tags": ["Pântano"]},
        {"id": "aguia", "name": "Águia", "hp": 4, "tags": ["beast", "pantano"]},
        {"id": "lanca", "name": "Lança", "hp": 12},
    ]
    listed = [{"character": "iria"}, {"character": "bruxa"}]
    encounters = [{"id": "marsh", "name": "The marsh", "combatants": listed}]
    return program.prepare(characters=characters, encounters=encounters).start()
