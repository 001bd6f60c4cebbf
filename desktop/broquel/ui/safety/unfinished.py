"""Handing back the text that was half typed when the program last stopped."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from broquel.app.library.workspace import Workspace
from broquel.core.messages import tr
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Banner

UNFINISHED_SETTING = "unfinished text"
_SHOWN = "unfinished text shown"


def unfinished_banner(workspace: Workspace) -> QWidget | None:
    """It comes back at each start until it is dismissed."""
    entries = [*(workspace.setting(_SHOWN) or ()), *(workspace.setting(UNFINISHED_SETTING) or ())]
    if not entries:
        return None
    workspace.remember(_SHOWN, entries)
    workspace.remember(UNFINISHED_SETTING, None)
    holder, banner = QWidget(), Banner()
    column(banner, margin=8, on=holder)

    def copy() -> None:
        QGuiApplication.clipboard().setText("\n".join(text for _, text in entries))

    def dismiss() -> None:
        workspace.remember(_SHOWN, None)
        holder.hide()

    typed = "; ".join(f"{name}: “{text[:200]}”" for name, text in entries[-8:])
    words = tr("This was being typed when Broquel stopped. {typed}", typed=typed)
    banner.announce(words, (tr("Copy"), copy), (tr("Dismiss"), dismiss), tone="accent")
    return holder
