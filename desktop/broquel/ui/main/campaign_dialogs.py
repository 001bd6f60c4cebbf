"""Switching, adding, renaming and deleting campaigns."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from broquel.app.library.campaign_store import CampaignStore, new_campaign
from broquel.app.library.workspace import Workspace
from broquel.core import sheet
from broquel.core.errors import BadInput, at
from broquel.core.messages import Words, tr
from broquel.core.names import fold
from broquel.systems import GAMES, game_named
from broquel.ui.kit.buttons import action, popup_menu
from broquel.ui.kit.form_dialog import FormDialog
from broquel.ui.kit.inputs import ComboBox, line_edit
from broquel.ui.kit.layouts import labelled
from broquel.ui.kit.text import muted
from broquel.ui.kit.unfinished_text import keep_unfinished
from broquel.ui.main import window_commands
from broquel.ui.main.undoing import announce_edit

if TYPE_CHECKING:
    from broquel.ui.main.window import MainWindow


def open_switcher(window: "MainWindow", anchor: QWidget) -> None:
    menu, store = popup_menu(anchor), window.store
    menu.setMinimumWidth(anchor.width())
    for head in window.workspace.campaigns():
        is_shown = store is not None and store.id == head.id
        entry = action(menu, head.name, partial(window.show_campaign, head.id), checked=is_shown)
        # After a tab, a menu shows text in its column of shortcuts.
        entry.setText(f"{entry.text()}\t{head.system}")
    menu.addSeparator()
    action(menu, tr("New campaign…"), partial(window_commands.add_campaign, window), icon="add")
    action(menu, tr("Add the samples"), partial(window_commands.add_samples, window), icon="book")
    if store:
        menu.addSeparator()
        action(menu, tr("Rename…"), lambda: RenameDialog(window, store).open(), icon="edit")
        action(menu, tr("Delete the campaign"), partial(_delete, window, store), icon="delete")


def _delete(window: "MainWindow", store: CampaignStore) -> None:
    name = store.head.name
    store.discard()
    announce_edit(window, store.workspace, tr("Deleted: {name}", name=name))


class _NameDialog(FormDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: Words, verb: Words, name: str = ""
    ) -> None:
        super().__init__(parent, title, verb)
        self._workspace, self._earlier = workspace, name
        self._name = line_edit(tr("Name"), name)
        keep_unfinished(self._name)
        self._name.selectAll()
        self.body.addWidget(labelled(tr("Name"), self._name))
        self._name.setFocus()

    def name(self) -> str:
        """Imports and commands find a campaign by its name, so no two share one."""
        name = sheet.NAME.read(self._name.text())
        taken = {fold(head.name) for head in self._workspace.campaigns()} - {fold(self._earlier)}
        if fold(name) in taken:
            raise BadInput(tr("the library already has a campaign called “{name}”", name=name))
        return name


class NewCampaignDialog(_NameDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, on_made: Callable[[str], object]
    ) -> None:
        super().__init__(parent, workspace, tr("New campaign"), tr("Create"))
        self._on_made = on_made
        self._game = ComboBox(tr("Game"), [(game.key, game.title) for game in GAMES])
        self.body.addWidget(labelled(tr("Game"), self._game))
        self.body.addWidget(muted(tr("A campaign keeps the game that it starts with."), wrap=True))

    def carry_out(self) -> None:
        with at(sheet.NAME.label):
            name = self.name()
        store = new_campaign(self._workspace, name, game_named(str(self._game.key())))
        self._on_made(store.id)


class RenameDialog(_NameDialog):
    def __init__(self, parent: QWidget, store: CampaignStore) -> None:
        title = tr("Rename the campaign")
        super().__init__(parent, store.workspace, title, tr("Rename"), store.head.name)
        self._store = store

    def carry_out(self) -> None:
        with at(sheet.NAME.label):
            self._store.rename(self.name())
