"""Undo in the main window belongs to the library, wherever the focus is."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from broquel.app.library.workspace import Workspace
from broquel.core.messages import Words
from broquel.storage.journal import Change
from broquel.ui.kit.notices import Toast
from broquel.ui.main.base_window import BaseWindow

UNDO_KEYS = ("Ctrl+Z",)
REDO_KEYS = ("Ctrl+Shift+Z", "Ctrl+Y")


class UndoKeys(QObject):
    """Keeps a window's fields from claiming the undo keys for their own text.

    It watches only the focused widget: a filter on the application would see every paint.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._keys = [QKeySequence(keys) for keys in (*UNDO_KEYS, *REDO_KEYS)]
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return QKeySequence(event.keyCombination()) in self._keys

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and new.window() is self._window:
            new.installEventFilter(self)


def step(workspace: Workspace, redo: bool) -> list[Change]:
    """Undo or redo one edit, and return what that changed."""
    changed: list[Change] = []
    stop = workspace.watchers.add(changed.extend)
    try:
        workspace.redo() if redo else workspace.undo()
    finally:
        stop()
    return changed


def change_to_show(changes: Sequence[Change], shown: str) -> Change | None:
    """What to bring into view: the record in view if it changed, else one that came back."""
    kept = [change for change in changes if change.after is not None]
    return min(kept, key=lambda c: (c.id != shown, c.before is not None), default=None)


def announce_edit(near: QWidget, workspace: Workspace, news: Words) -> None:
    """A toast that offers to undo the edit just made, until another edit comes after it."""
    window = near.window()
    if isinstance(window, BaseWindow):
        toast = Toast(window, news, window.undo)
        stop = workspace.watchers.add(lambda _: toast.close())
        toast.destroyed.connect(lambda: stop())
