"""Switching, adding, renaming and deleting campaigns."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from broquel.app.library.desk import Desk, new_campaign
from broquel.app.library.workspace import Workspace
from broquel.core import sheet
from broquel.core.errors import BadInput, at
from broquel.core.messages import Words, tr
from broquel.core.names import fold
from broquel.systems import GAMES, game_named
from broquel.ui.kit.asking import Asking
from broquel.ui.kit.buttons import action, popup_menu
from broquel.ui.kit.inputs import ComboBox, line_edit
from broquel.ui.kit.layouts import labelled
from broquel.ui.kit.text import muted
from broquel.ui.main import window_commands
from broquel.ui.main.undoing import announce_edit

if TYPE_CHECKING:
    from broquel.ui.main.window import MainWindow


def open_switcher(window: "MainWindow", anchor: QWidget) -> None:
    menu, desk = popup_menu(anchor), window.desk
    menu.setMinimumWidth(anchor.width())
    for head in window.workspace.campaigns():
        is_shown = desk is not None and desk.id == head.id
        entry = action(menu, head.name, partial(window.show_campaign, head.id), checked=is_shown)
        # After a tab, a menu shows text in its column of shortcuts.
        entry.setText(f"{entry.text()}\t{head.system}")
    menu.addSeparator()
    action(menu, tr("New campaign…"), partial(window_commands.add_campaign, window), icon="add")
    action(menu, tr("Add the samples"), partial(window_commands.add_samples, window), icon="book")
    if desk:
        menu.addSeparator()
        action(menu, tr("Rename…"), lambda: RenameDialog(window, desk).open(), icon="edit")
        action(menu, tr("Delete the campaign"), partial(_delete, window, desk), icon="delete")


def _delete(window: "MainWindow", desk: Desk) -> None:
    name = desk.head.name
    desk.discard()
    announce_edit(window, desk.workspace, tr("Deleted: {name}", name=name))


class _Naming(Asking):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: Words, verb: Words, name: str = ""
    ) -> None:
        super().__init__(parent, title, verb)
        self._workspace, self._earlier = workspace, name
        self._name = line_edit(tr("Name"), name)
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


class NewCampaignDialog(_Naming):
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
        desk = new_campaign(self._workspace, name, game_named(str(self._game.key())))
        self._on_made(desk.id)


class RenameDialog(_Naming):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        title = tr("Rename the campaign")
        super().__init__(parent, desk.workspace, title, tr("Rename"), desk.head.name)
        self._desk = desk

    def carry_out(self) -> None:
        with at(sheet.NAME.label):
            self._desk.rename(self.name())
