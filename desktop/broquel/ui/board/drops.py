"""Taking a battle map that is dropped on a widget."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent

from broquel.core.pictures import is_map_file


def accept_map(event: QDropEvent) -> Path | None:
    """Accept a drag or a drop of one map, and give its path."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    if len(paths) != 1 or not is_map_file(paths[0]):
        return None
    # Copied, since the program that it came from would delete what was "moved".
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
    return paths[0]
