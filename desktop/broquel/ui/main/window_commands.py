"""The menus' commands that need no selection."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication

from broquel.app.library.workspace import Workspace
from broquel.app.preferences import change_preferences, default_library, prefer_library
from broquel.core.errors import BadInput
from broquel.core.file_writing import is_database
from broquel.core.messages import tr
from broquel.storage.errors import StorageError
from broquel.ui import lazy_dialogs
from broquel.ui.board import on_demand as board_on_demand
from broquel.ui.guide.help_key import open_guide
from broquel.ui.kit.notices import Toast
from broquel.ui.main import on_demand
from broquel.ui.main.appearance import set_language, set_theme
from broquel.ui.main.base_window import BaseWindow
from broquel.ui.main.undoing import announce_edit


def add_campaign(window: BaseWindow) -> None:
    on_demand.campaign_dialogs.NewCampaignDialog(
        window, window.workspace, window.show_campaign
    ).open()


def add_samples(window: BaseWindow) -> None:
    window.show_campaign(on_demand.samples.install_samples(window.workspace)[0])


def new_library(window: BaseWindow) -> None:
    def create(path: Path) -> None:
        if path.exists():
            raise BadInput(
                tr("it already exists, and a new library never replaces a file"), str(path)
            )
        switch_library(window, path, create=True)

    lazy_dialogs.files.ask_to_save(window, tr("New library"), tr("Campaigns"), _libraries(), create)


def open_library(window: BaseWindow) -> None:
    lazy_dialogs.files.ask_to_open(
        window, tr("Open a library"), _libraries(), lambda path: switch_library(window, path)
    )


def open_default_library(window: BaseWindow) -> None:
    switch_library(
        window, default_library(), create=not on_demand.recovery.is_lost(default_library())
    )


def _libraries() -> list[tuple[str, str]]:
    return [(tr("Broquel library"), "*.broquel")]


def switch_library(window: BaseWindow, path: Path, create: bool = False) -> None:
    if path.resolve() != window.workspace.library.path.resolve():
        try:
            workspace = _checked(path, create)
        except StorageError as error:
            on_demand.opening.offer_recovery(
                window, error, lambda other: switch_library(window, other, create=True)
            )
            return
        try:
            window.save()
            if not window.workspace.gate.is_safe_to_close():
                on_demand.recovery.rescue(window.workspace.gate)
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
    def restored(path: Path) -> None:
        if path == window.workspace.library.path:
            window.rebuild()
        else:
            window.use_workspace(Workspace(path))
            prefer_library(path)

    window.save()
    on_demand.backups.show_backups(window, window.workspace, restored)


def show_bin(window: BaseWindow) -> None:
    on_demand.bin.show_bin(window, window.workspace)


def import_files(window: BaseWindow, paths: Sequence[Path] = ()) -> None:
    def show_encounter(campaign: str, id: str) -> None:
        window.show_campaign(campaign)
        window.show_record("encounters", id)

    def import_map(path: Path) -> None:
        dialogs = board_on_demand.map_dialog
        dialogs.import_map(window, window.workspace, window.store, path, show_encounter)

    lazy_dialogs.transfer.import_files(
        window, window.workspace, window.store, paths, window.show_campaign, import_map
    )


def import_folder(window: BaseWindow) -> None:
    title = tr("Import a folder")
    lazy_dialogs.files.ask_for_folder(window, title, lambda folder: import_files(window, [folder]))


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def import_dropped(window: BaseWindow, paths: Sequence[Path], text: str) -> None:
    """What was dropped or pasted: a library is opened, and anything else is imported."""
    if len(paths) == 1 and is_database(paths[0]):
        switch_library(window, paths[0])
    elif paths:
        import_files(window, paths)
    elif text.strip():
        lazy_dialogs.transfer.import_text(
            window, window.workspace, window.store, text, window.show_campaign
        )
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
    if window.store:
        lazy_dialogs.transfer.export_campaign(window, window.store)


def save_empty_sheet(window: BaseWindow) -> None:
    if window.store:
        lazy_dialogs.transfer.save_empty_sheet(window, window.store)


def print_blank_sheet(window: BaseWindow) -> None:
    if window.store:
        lazy_dialogs.printing.print_characters(window, window.store, [])


def print_reference(window: BaseWindow) -> None:
    if window.store:
        lazy_dialogs.printing.print_reference(window, window.store)


def rest(window: BaseWindow) -> None:
    if window.store:
        announce = partial(announce_edit, window, window.workspace)
        lazy_dialogs.rests.take_long_rest(window, window.store, announce)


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
    open_guide(window)


def show_about(window: BaseWindow) -> None:
    on_demand.help.open_about(window)
