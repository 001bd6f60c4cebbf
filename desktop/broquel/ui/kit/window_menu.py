"""The commands that every window has, and a menu bar for a window that shows none."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar, QWidget

from broquel.core.messages import msg, tr
from broquel.ui.kit.commands import FULL_SCREEN_KEY, Command, add_entry, add_shortcuts


def quit_from(window: QWidget) -> None:
    """Close the main window, which saves the work and closes the others."""
    while (parent := window.parentWidget()) is not None:
        window = parent
    window.close()


def toggle_full_screen(window: QWidget) -> None:
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)


FULL_SCREEN = Command(msg("Full screen"), (FULL_SCREEN_KEY,), toggle_full_screen, "fit")
CLOSE = Command[QWidget](msg("Close"), ("Ctrl+W",), QWidget.close)
QUIT = Command(msg("Quit"), ("Ctrl+Q",), quit_from, role=QAction.MenuRole.QuitRole)


def add_window_menu(window: QWidget, *commands: Command[QWidget]) -> None:
    """Give `window` these commands, Close and Quit. The bar shows only where it is the system's.

    macOS keeps the last window's bar for a window that has none, and that bar's keys with it.
    """
    bar = QMenuBar(window)
    menu = bar.addMenu(tr("Window"))
    for command in (*commands, CLOSE, QUIT):
        run = partial(command.run, window)
        add_entry(menu, command, run)
        add_shortcuts(window, command, run)
    if not bar.isNativeMenuBar():
        bar.hide()
