"""Quitting while the library's file does not hold all the work."""

import sys

from PySide6.QtWidgets import QWidget

from broquel.app.library import recovery
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import forget_rescue
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.dialogs import show_message
from broquel.ui.safety.write_errors import rescue_text


def rescue_and_ask(
    window: QWidget, workspace: Workspace, on_quit: Callback, on_loss: Callback
) -> None:
    """Save it in a new file and say where. If that fails too, ask before losing it."""
    try:
        rescue = recovery.rescue(workspace.gate)
    except BroquelError:
        show_message(
            window,
            tr("Your last changes are not saved"),
            tr("They will be lost if you quit now. {why}.", why=str(workspace.gate.trouble)),
            (tr("Quit and lose them"), on_loss),
            (tr("Keep working"), lambda: None),
            tone="bad",
        )
        return

    def quit_now() -> None:
        forget_rescue()
        on_quit()

    title = tr("Your work is in a new file")
    show_message(window, title, rescue_text(rescue), (tr("Quit"), quit_now), tone="warn")


def rescue_unattended(workspace: Workspace) -> None:
    """Nobody is there to answer, so the next start says where the work went."""
    try:
        words = rescue_text(recovery.rescue(workspace.gate))
    except BroquelError as error:
        words = tr("Your last changes are not saved") + f": {error}"
    if sys.stderr:
        print(f"broquel: {words}", file=sys.stderr)
