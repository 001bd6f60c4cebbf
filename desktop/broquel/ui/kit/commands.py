"""What a window can be told to do. One `Command` gives a menu entry, its keys and its button."""

import sys
from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from broquel.core.messages import Message
from broquel.ui.kit.buttons import Callback, action
from broquel.ui.kit.text import escape_mnemonics

T = TypeVar("T", contravariant=True)

IS_MAC = sys.platform == "darwin"
DELETE_KEY, FULL_SCREEN_KEY = "Del", "F11"
"""Each also stands for the system's standard keys for that job."""


def always(subject: object) -> bool:
    return True


class Command(Struct, Generic[T], frozen=True, eq=False):
    """Its functions are given its subject: the main window, or a fight's controller."""

    label: Message
    keys: tuple[str, ...]
    run: Callable[[T], object]
    icon: str = ""
    when: Callable[[T], object] = always
    """Whether it can be run now."""
    offered: Callable[[T], object] = always
    """Whether this game, or this fight, has such a thing at all."""
    checked: Callable[[T], object] | None = None
    read_only: bool = False
    """It changes nothing, so an earlier step of a fight can stay in view."""
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    """macOS moves an entry to the program's menu by this; without it, Qt guesses from the label."""

    def can_run(self, subject: T) -> bool:
        return bool(self.offered(subject) and self.when(subject))

    @property
    def key_text(self) -> str:
        """Its first key, as this system writes it."""
        return key_text(self.keys[0]) if self.keys else ""

    @property
    def sequences(self) -> list[QKeySequence]:
        return [sequence for keys in self.keys for sequence in key_sequences(keys)]


def key_sequences(keys: str) -> list[QKeySequence]:
    """What to press for `keys` on this system, the usual one first."""
    if keys == FULL_SCREEN_KEY:
        standard = QKeySequence.keyBindings(QKeySequence.StandardKey.FullScreen)
        return standard if QKeySequence(keys) in standard else [*standard, QKeySequence(keys)]
    # The key marked "delete" on a Mac is Backspace to Qt, and its laptops have no other.
    mac = []
    if IS_MAC and keys.endswith(DELETE_KEY):
        mac = [QKeySequence(keys.replace(DELETE_KEY, "Backspace"))]
    if keys == DELETE_KEY:
        # Only the first: on Linux the second is Ctrl+D, which duplicates.
        return [*mac, QKeySequence(QKeySequence.StandardKey.Delete)]
    return [*mac, QKeySequence(keys)]


def key_text(keys: str) -> str:
    return key_sequences(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)


def add_shortcuts(owner: QWidget, command: Command[T], run: Callback) -> list[QShortcut]:
    """Make its keys work in the window of `owner`."""
    shortcuts = [QShortcut(keys, owner) for keys in command.sequences]
    for shortcut in shortcuts:
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(run)
    return shortcuts


def add_entry(menu: QMenu, command: Command[T], run: Callback, binds_keys: bool = False) -> QAction:
    """Unless it `binds_keys`, the entry only names them, and a shortcut must do the rest.

    On macOS the keys that an entry binds fire wherever the focus is, before any shortcut.
    """
    bound = command.keys[0] if command.keys and binds_keys else ""
    entry = action(menu, command.label, run, icon=command.icon, shortcut=bound)
    if bound:
        entry.setShortcuts(command.sequences)
    elif command.keys:
        entry.setText(f"{escape_mnemonics(command.label)}\t{command.key_text}")
    entry.setCheckable(command.checked is not None)
    entry.setMenuRole(command.role)
    return entry


def update_entry(entry: QAction, command: Command[T], subject: T) -> None:
    is_offered = bool(command.offered(subject))
    entry.setVisible(is_offered)
    if is_offered:
        entry.setEnabled(bool(command.when(subject)))
        if command.checked:
            entry.setChecked(bool(command.checked(subject)))
