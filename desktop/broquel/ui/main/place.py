"""Where the GM was: in the library its campaign and record, and on this computer the window."""

from contextlib import suppress

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import change_preferences, load_preferences
from broquel.core.errors import BroquelError
from broquel.storage.journal import Subject
from broquel.ui.kit.geometry import place_on_screen
from broquel.ui.main.page import Page
from broquel.ui.main.sections import SUBJECTS

_FIRST_SIZE = (1340, 820)
_FRAME = (0, 32, 0, 0)
"""Room for a title bar, which a window's geometry leaves out."""
_LARGEST = 100_000


def last_campaign(workspace: Workspace) -> str:
    return str(workspace.setting("campaign", ""))


def last_place(store: CampaignStore) -> tuple[Subject, str]:
    match store.workspace.setting(f"place {store.id}"):
        case [subject, str(id)] if subject in SUBJECTS:
            return subject, id
    return SUBJECTS[0], ""


def remember(page: Page) -> None:
    workspace = page.store.workspace
    workspace.remember("campaign", page.store.id)
    workspace.remember(f"place {page.store.id}", list(page.place()))


def restore_geometry(window: QWidget) -> None:
    saved = load_preferences()
    if saved.geometry and max(map(abs, saved.geometry)) < _LARGEST:
        wanted = QRect(*saved.geometry)
    else:
        room = QGuiApplication.primaryScreen().availableGeometry().adjusted(*_FRAME)
        wanted = QRect(0, 0, *_FIRST_SIZE)
        wanted.setSize(wanted.size().boundedTo(room.size()))
        wanted.moveCenter(room.center())
    place_on_screen(window, wanted)
    if saved.maximised:
        window.setWindowState(Qt.WindowState.WindowMaximized)


def save_geometry(window: QWidget) -> None:
    """A settings folder that cannot be written is no reason to refuse to quit."""
    rect = window.normalGeometry()
    with suppress(BroquelError):
        change_preferences(
            geometry=(rect.x(), rect.y(), rect.width(), rect.height()),
            maximised=window.isMaximized(),
        )
