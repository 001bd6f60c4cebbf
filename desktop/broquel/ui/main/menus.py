"""The menu bar, and keeping its entries true to what is selected."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from broquel.app.preferences import load_preferences
from broquel.core.languages import LANGUAGES
from broquel.core.messages import Message, Words, msg, msg_in, tr
from broquel.ui.kit.buttons import action
from broquel.ui.kit.text import literal, set_tip
from broquel.ui.kit.theme import Theme
from broquel.ui.main import page
from broquel.ui.main import window_commands as commands
from broquel.ui.main.page import Command
from broquel.ui.main.sections import SECTIONS, TITLES
from broquel.ui.main.undoing import REDO_KEYS, UNDO_KEYS

if TYPE_CHECKING:
    from broquel.ui.main.window import MainWindow

_LONGEST_LABEL = 60
_THEMES = {
    Theme.SYSTEM.value: msg("As the system"),
    Theme.LIGHT.value: msg_in("theme", "Light"),
    Theme.DARK.value: msg_in("theme", "Dark"),
}


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._of_pages: dict[Command, QAction] = {}
        self._of_campaign: list[QAction] = []
        # In a title, `&` marks the letter that opens the menu with Alt.
        self._fill_file(self.addMenu(tr("&File")))
        self._fill_edit(self.addMenu(tr("&Edit")))
        self._fill_view(self.addMenu(tr("&View")))
        self._fill_help(self.addMenu(tr("&Help")))

    @property
    def most_used(self) -> list[QAction]:
        return [self._undo, self._redo, self._import, self._of_pages[page.PRINT]]

    def show_offers(self) -> None:
        shown = self._window.page
        offered = [command for command, _ in shown.offers()] if shown else []
        for command, entry in self._of_pages.items():
            entry.setEnabled(command in offered)
        for entry in self._of_campaign:
            entry.setEnabled(shown is not None)

    def show_history(self) -> None:
        workspace = self._window.workspace
        undone, redone = workspace.undo_label(), workspace.redo_label()
        _name(self._undo, msg("Undo: {edit}", edit=undone) if undone else None, tr("Undo"))
        _name(self._redo, msg("Redo: {edit}", edit=redone) if redone else None, tr("Redo"))

    def _fill_file(self, menu: QMenu) -> None:
        self._add(menu, tr("New campaign…"), commands.add_campaign, "add", "Ctrl+Shift+N")
        self._add(menu, tr("New library…"), commands.new_library)
        self._add(menu, tr("Open a library…"), commands.open_library, "folder", "Ctrl+O")
        self._add(menu, tr("Open the default library"), commands.open_default_library)
        self._add(menu, tr("Backups…"), commands.show_backups)
        self._add(menu, tr("Bin…"), commands.show_bin, "delete")
        menu.addSeparator()
        self._import = self._add(menu, tr("Import…"), commands.import_files, "import", "Ctrl+I")
        self._offer(menu, page.EXPORT)
        self._of_campaign += [
            self._add(menu, tr("Export the campaign…"), commands.export_campaign),
            self._add(menu, tr("Save an empty spreadsheet…"), commands.save_empty_sheet),
        ]
        menu.addSeparator()
        self._offer(menu, page.PRINT)
        self._of_campaign += [
            self._add(menu, tr("Print a blank sheet…"), commands.print_blank_sheet),
            self._add(menu, tr("Print the GM's reference…"), commands.print_reference),
        ]
        menu.addSeparator()
        leave = action(menu, tr("Quit"), self._window.close, shortcut="Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        self._undo = action(menu, tr("Undo"), self._window.undo, icon="undo")
        self._redo = action(menu, tr("Redo"), self._window.redo, icon="redo")
        self._undo.setShortcuts([QKeySequence(keys) for keys in UNDO_KEYS])
        self._redo.setShortcuts([QKeySequence(keys) for keys in REDO_KEYS])
        menu.addSeparator()
        self._offer(menu, page.NEW, page.FIND)
        self._add(menu, tr("Paste stat blocks or rows"), commands.paste, shortcut="Ctrl+V")
        menu.addSeparator()
        self._offer(menu, *page.EDITS)
        self._of_campaign.append(self._add(menu, tr("Rest the party"), commands.rest, "moon"))
        menu.addSeparator()
        self._offer(menu, page.DELETE)
        # Only the lists answer to Del: on a board or a button it must not delete the record.
        self._of_pages[page.DELETE].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _fill_view(self, menu: QMenu) -> None:
        for number, (section, (title, icon)) in enumerate(zip(SECTIONS, TITLES, strict=True), 1):
            go = partial(self._window.show_section, section)
            self._of_campaign.append(action(menu, title, go, icon=icon, shortcut=f"Ctrl+{number}"))
        menu.addSeparator()
        chosen = load_preferences()
        languages: dict[str, Words] = {"": _THEMES[Theme.SYSTEM], **LANGUAGES}
        self._choice(menu, tr("Theme"), _THEMES, chosen.theme, commands.choose_theme)
        self._choice(menu, tr("Language"), languages, chosen.language, commands.choose_language)

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, tr("Guide"), commands.show_guide, "help", "F1")
        self._add(menu, tr("About Broquel"), commands.show_about, "info")

    def _add(
        self,
        menu: QMenu,
        words: Words,
        run: Callable[["MainWindow"], object],
        icon: str = "",
        shortcut: str = "",
    ) -> QAction:
        def trigger() -> None:
            self._window.commit()
            run(self._window)

        return action(menu, words, trigger, icon=icon, shortcut=shortcut)

    def _offer(self, menu: QMenu, *offered: Command) -> None:
        for command in offered:
            run = partial(self._run, command)
            entry = action(menu, command.label, run, icon=command.icon, shortcut=command.shortcut)
            self._of_pages[command] = entry

    def _run(self, command: Command) -> None:
        if self._window.page:
            self._window.page.run(command)

    def _choice(
        self,
        menu: QMenu,
        title: Words,
        options: Mapping[str, Words],
        chosen: str,
        choose: Callable[["MainWindow", str], object],
    ) -> None:
        inner = menu.addMenu(literal(title))
        group = QActionGroup(inner)
        for key, words in options.items():
            run = partial(choose, self._window, key)
            group.addAction(action(inner, words, run, checked=key == chosen))


def _name(entry: QAction, words: Message | None, plain: str) -> None:
    text = str(words or plain)
    entry.setText(literal(text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…"))
    entry.setEnabled(words is not None)
    set_tip(entry, text)
