"""The menus' commands that need no selection. Each imports its dialog when it is used."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication

from broquel.app.library import recovery
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import change_preferences, default_library, prefer_library
from broquel.core.errors import BadInput
from broquel.core.file_writing import is_database
from broquel.core.messages import tr
from broquel.storage.errors import StorageError
from broquel.ui.kit.notices import Toast
from broquel.ui.main.appearance import set_language, set_theme
from broquel.ui.main.base_window import BaseWindow


def add_campaign(window: BaseWindow) -> None:
    from broquel.ui.main.campaign_dialogs import NewCampaignDialog

    NewCampaignDialog(window, window.workspace, window.show_campaign).open()


def add_samples(window: BaseWindow) -> None:
    from broquel.app.samples import install_samples

    window.show_campaign(install_samples(window.workspace)[0])


def new_library(window: BaseWindow) -> None:
    from broquel.ui.kit.files import ask_to_save

    def create(path: Path) -> None:
        if path.exists():
            raise BadInput(
                tr("it already exists, and a new library never replaces a file"), str(path)
            )
        switch_library(window, path, create=True)

    ask_to_save(window, tr("New library"), tr("Campaigns"), _libraries(), create)


def open_library(window: BaseWindow) -> None:
    from broquel.ui.kit.files import ask_to_open

    ask_to_open(
        window, tr("Open a library"), _libraries(), lambda path: switch_library(window, path)
    )


def open_default_library(window: BaseWindow) -> None:
    switch_library(window, default_library(), create=not recovery.is_lost(default_library()))


def _libraries() -> list[tuple[str, str]]:
    return [(tr("Broquel library"), "*.broquel")]


def switch_library(window: BaseWindow, path: Path, create: bool = False) -> None:
    if path.resolve() != window.workspace.library.path.resolve():
        try:
            workspace = _checked(path, create)
        except StorageError as error:
            from broquel.ui.safety.opening import offer_recovery

            offer_recovery(window, error, lambda other: switch_library(window, other, create=True))
            return
        try:
            window.save()
            if not window.workspace.gate.retry():
                recovery.rescue(window.workspace.gate)
        except BaseException:
            workspace.close()
            raise
        window.use_workspace(workspace)
    prefer_library(path)


def _checked(path: Path, create: bool) -> Workspace:
    """Damage must show before the window lets go of the library that it has."""
    workspace = Workspace(path, create)
    try:
        workspace.library.check_whole()
    except StorageError:
        workspace.close()
        raise
    return workspace


def show_backups(window: BaseWindow) -> None:
    from broquel.ui.safety import backups

    def restored(path: Path) -> None:
        if path == window.workspace.library.path:
            window.rebuild()
        else:
            window.use_workspace(Workspace(path))
            prefer_library(path)

    window.save()
    backups.show_backups(window, window.workspace, restored)


def show_bin(window: BaseWindow) -> None:
    from broquel.ui.safety import bin

    bin.show_bin(window, window.workspace)


def import_files(window: BaseWindow, paths: Sequence[Path] = ()) -> None:
    from broquel.ui.transfer import commands

    commands.import_files(window, window.workspace, window.store, paths, window.show_campaign)


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def import_dropped(window: BaseWindow, paths: Sequence[Path], text: str) -> None:
    """What was dropped or pasted: a library is opened, and anything else is imported."""
    from broquel.ui.transfer.commands import import_text

    if len(paths) == 1 and is_database(paths[0]):
        switch_library(window, paths[0])
    elif paths:
        import_files(window, paths)
    elif text.strip():
        import_text(window, window.workspace, window.store, text, window.show_campaign)
    else:
        Toast(window, tr("Copy some stat blocks or spreadsheet rows first."))


def open_from_system(window: BaseWindow, paths: Sequence[Path]) -> None:
    """Files opened from the Finder or dropped on the Dock, as if dropped on the window."""
    window.commit()
    import_dropped(window, paths, "")


def paste(window: BaseWindow) -> None:
    data = QGuiApplication.clipboard().mimeData() or QMimeData()
    import_dropped(window, files_in(data), data.text())


def export_campaign(window: BaseWindow) -> None:
    from broquel.ui.transfer import commands

    if window.store:
        commands.export_campaign(window, window.store)


def save_empty_sheet(window: BaseWindow) -> None:
    from broquel.ui.transfer import commands

    if window.store:
        commands.save_empty_sheet(window, window.store)


def print_blank_sheet(window: BaseWindow) -> None:
    from broquel.ui.printing import commands

    if window.store:
        commands.print_characters(window, window.store, [])


def print_reference(window: BaseWindow) -> None:
    from broquel.ui.printing import commands

    if window.store:
        commands.print_reference(window, window.store)


def rest(window: BaseWindow) -> None:
    from broquel.ui.main.fights_page import rest_party_with_notice

    if window.store:
        rest_party_with_notice(window, window.store)


def choose_theme(window: BaseWindow, theme: str) -> None:
    set_theme(theme)
    change_preferences(theme=theme)


def choose_language(window: BaseWindow, code: str) -> None:
    window.commit()
    set_language(code)
    # Later, since the menu that is running this is among what is replaced.
    QTimer.singleShot(0, window, window.rebuild)
    change_preferences(language=code)


def show_guide(window: BaseWindow) -> None:
    from broquel.ui.main.help import open_guide

    open_guide(window)


def show_about(window: BaseWindow) -> None:
    from broquel.ui.main.help import open_about

    open_about(window)
