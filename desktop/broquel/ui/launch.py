"""Starting the program with its window."""

# ruff: noqa: I001
# SQLAlchemy comes first: imported after PySide6, whose import hook reads each module's source, it
# costs a tenth of a second more.
from broquel.app.workspace import Workspace

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from broquel.app.preferences import default_library, load_preferences
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.ui.kit.faults import install_fault_hook
from broquel.ui.main.appearance import set_language, set_theme
from broquel.ui.main.window import MainWindow


def run(library: Path | None = None) -> int:
    """Open `library`, or else the usual one, until the GM quits. Returns the exit status."""
    application = QApplication.instance() or QApplication(["broquel"])
    application.setApplicationName("Broquel")
    preferences = load_preferences()
    set_language(preferences.language)
    set_theme(preferences.theme)
    remove_hook = install_fault_hook()
    try:
        # One that was chosen earlier is not made anew: it may be on a stick that is not plugged in.
        path = library or Path(preferences.library or default_library())
        workspace = _opened(path, create=library is not None or not preferences.library)
        if workspace is None:
            return 1
        window = MainWindow(workspace)
        window.show()
        status = application.exec()
        window.workspace.close()
        return status
    finally:
        remove_hook()


def _opened(path: Path, create: bool) -> Workspace | None:
    """The library; or, once the GM has read why not, the default one if they want it."""
    try:
        return Workspace(path, create)
    except (BroquelError, OSError) as error:
        problem = str(error)
    from broquel.ui.kit.dialogs import show_message

    print(problem, file=sys.stderr)
    wanted: list[Path] = []
    offer = tr("Open the default library"), lambda: wanted.append(default_library())
    offers = [] if path == default_library() else [offer]
    show_message(None, tr("The library could not be opened"), problem, *offers, tone="bad").exec()
    return _opened(wanted[0], create=True) if wanted else None
