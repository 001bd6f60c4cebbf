"""Pictures from the GM's files: checked, scaled down, and kept in the library."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPixmap
from PySide6.QtWidgets import QWidget

from broquel.app.library.workspace import Workspace
from broquel.core.errors import BadInput, at
from broquel.core.messages import Words, msg, tr
from broquel.core.pictures import MAX_MEGAPIXELS, PICTURE_FORMATS, read_picture_file
from broquel.ui import lazy_dialogs
from broquel.ui.kit.dialogs import show_message

PORTRAIT_SIDE = 512
"""In pixels: the longer side of a portrait as it is kept."""

_PATTERNS = "*.png *.jpg *.jpeg *.webp *.gif *.bmp"
_JPEG_QUALITY = 88


def read_picture(path: Path, longest_side: int) -> bytes:
    """The picture as a PNG or JPEG, upright and no larger than `longest_side`, or `BadInput`."""
    with at(path.name):
        image = _decoded(read_picture_file(path))
    if max(image.width(), image.height()) > longest_side:
        shrink = longest_side / max(image.width(), image.height())
        image = image.scaled(
            max(1, round(image.width() * shrink)),
            max(1, round(image.height() * shrink)),
            mode=Qt.TransformationMode.SmoothTransformation,
        )
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png" if image.hasAlphaChannel() else b"jpeg")
    if not image.hasAlphaChannel():
        writer.setQuality(_JPEG_QUALITY)
    writer.write(image)
    return bytes(buffer.data().data())


def choose_picture(
    parent: QWidget,
    workspace: Workspace,
    title: Words,
    longest_side: int,
    on_kept: Callable[[str], object],
) -> None:
    """Ask for a file, and give `on_kept` the picture's id. A bad file gets a message instead."""

    def keep(path: Path) -> None:
        try:
            content = read_picture(path, longest_side)
        except BadInput as error:
            show_message(parent, tr("This picture cannot be used"), str(error), tone="bad")
        else:
            on_kept(workspace.keep_picture(content))

    lazy_dialogs.files.ask_to_open(parent, title, [(tr("Pictures"), _PATTERNS)], keep)


def kept_picture(workspace: Workspace, id: str) -> QPixmap | None:
    """None if the library lacks it, or if it came damaged in an exchange file."""
    content = workspace.picture(id) if id else None
    try:
        return decoded_picture(content) if content else None
    except BadInput:
        return None


def decoded_picture(content: bytes) -> QPixmap:
    return QPixmap.fromImage(_decoded(content))


def _decoded(content: bytes) -> QImage:
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    buffer.open(QIODevice.OpenModeFlag.ReadOnly)
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    if bytes(reader.format().data()).decode().upper() not in PICTURE_FORMATS:
        raise BadInput(msg("it is not a PNG, JPEG, WebP, GIF or BMP picture"))
    size = reader.size()
    if size.width() * size.height() > MAX_MEGAPIXELS * 1_000_000:
        too_large = msg(
            "it is {width} × {height} pixels, and a picture can have at most {n} million",
            width=size.width(),
            height=size.height(),
            n=MAX_MEGAPIXELS,
        )
        raise BadInput(too_large)
    image = reader.read()
    if image.isNull():
        raise BadInput(msg("the picture is damaged or incomplete"))
    return image
