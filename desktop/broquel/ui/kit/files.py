"""Asking for a file. The callback runs only if the GM chooses one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pathvalidate import sanitize_filename
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QFileDialog,
    QFileSystemModel,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QWidget,
)

from broquel.core.languages import current_language
from broquel.core.messages import Words, render, tr
from broquel.ui.kit.models import Index

_TYPE_COLUMN = 2

Kind = tuple[Words, str]
"""What a kind of file is called, and its patterns: `(tr("Spreadsheets"), "*.csv *.xlsx")`."""


def safe_file_name(text: str, suffix: str) -> str:
    """A name that every system allows, as close to `text` as it can be. `suffix` has its dot."""
    stem = sanitize_filename(text, " ", platform="universal", max_len=120)
    return (" ".join(stem.split()).strip(". ") or tr("Untitled")) + suffix


def ask_to_open(
    parent: QWidget, title: Words, kinds: Sequence[Kind], on_chosen: Callable[[Path], object]
) -> QFileDialog:
    dialog = _picker(parent, title, [*kinds, (tr("All files"), "*")], lambda p: on_chosen(p[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()
    return dialog


def ask_to_open_several(
    parent: QWidget, title: Words, kinds: Sequence[Kind], on_chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = _picker(parent, title, [*kinds, (tr("All files"), "*")], on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()
    return dialog


def ask_for_folder(
    parent: QWidget, title: Words, on_chosen: Callable[[Path], object]
) -> QFileDialog:
    dialog = _picker(parent, title, (), lambda paths: on_chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
    return dialog


def ask_to_save(
    parent: QWidget,
    title: Words,
    name: str,
    kinds: Sequence[Kind],
    on_chosen: Callable[[Path], object],
) -> QFileDialog:
    """Suggest `name`, which may be any text. A name with no suffix gets the chosen kind's."""
    dialog = _picker(parent, title, kinds, lambda paths: on_chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffixes = {_filter(kind): kind[1].split()[0].lstrip("*") for kind in kinds}
    first = next(iter(suffixes.values()))
    dialog.setDefaultSuffix(first)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(safe_file_name(name, first))
    dialog.open()
    return dialog


class _TypeBySuffix(QStyledItemDelegate):
    """Qt's own picker names a file's type in English, whatever the language."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        file = index.data(QFileSystemModel.Roles.FileInfoRole)
        if file and not file.isDir():
            option.text = file.suffix().upper()


def _filter(kind: Kind) -> str:
    return f"{render(kind[0])} ({kind[1]})"


def _picker(
    parent: QWidget, title: Words, kinds: Sequence[Kind], on_chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent.window(), render(title))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if QGuiApplication.platformName() == "offscreen":
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    # Qt's own catalogues lack these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
    if (files := dialog.findChild(QTreeView)) and current_language() != "en":
        files.setItemDelegateForColumn(_TYPE_COLUMN, _TypeBySuffix(files))
    dialog.setNameFilters([_filter(kind) for kind in kinds])
    # `accepted` comes once the picker has closed, so the callback can open a dialog of its own.
    dialog.accepted.connect(lambda: on_chosen(list(map(Path, dialog.selectedFiles()))))
    return dialog
