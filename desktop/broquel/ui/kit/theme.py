"""Choosing the light or the dark look, and the font."""

from enum import StrEnum
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from broquel.ui.kit.colours import DARK, LIGHT, Colours
from broquel.ui.kit.icons import application_icon
from broquel.ui.kit.stylesheet import stylesheet
from broquel_resources import FONTS

W = TypeVar("W", bound=QWidget)

_FAMILY = "Source Sans 3"
_TEXT_PIXELS = 14
_HAVE_SYSTEM_FONTS = ("QAbstractItemView", "QMenu", "QTipLabel")


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def apply_theme(application: QApplication, theme: Theme = Theme.SYSTEM) -> None:
    """Set the look. Call it before the first window, and again whenever the GM changes it."""
    if application.property("theme") is None:
        _install_font(application)
        application.setWindowIcon(application_icon())
        application.styleHints().colorSchemeChanged.connect(lambda: _apply_colours(application))
    application.setProperty("theme", theme.value)
    _apply_colours(application)


def font(pixels: int = _TEXT_PIXELS, strong: bool = False) -> QFont:
    """The interface's font, for custom painting."""
    result = QFont(_FAMILY)
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return result


def styled(widget: W, **properties: str | bool) -> W:
    """Set properties that the stylesheet reads, such as `role`, and show the change."""
    changed = {key: value for key, value in properties.items() if widget.property(key) != value}
    for key, value in changed.items():
        widget.setProperty(key, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QWidget.update(widget)
    return widget


def set_stylesheet(application: QApplication, sheet: str) -> None:
    """Qt then gives lists, menus and tooltips the system's fonts, so ours is set again."""
    application.setStyleSheet(sheet)
    ours = application.font()
    # PySide6 takes the name of a class as text, though its stub asks for bytes.
    if any(application.font(name) != ours for name in _HAVE_SYSTEM_FONTS):  # type: ignore[call-overload]
        application.setFont(ours)  # It drops the system's fonts, and tells only the windows.
        for widget in application.allWidgets():
            application.sendEvent(widget, QEvent(QEvent.Type.ApplicationFontChange))


def _install_font(application: QApplication) -> None:
    for weight in ("Regular", "Semibold"):
        QFontDatabase.addApplicationFont(str(FONTS / f"SourceSans3-{weight}.ttf"))
    text = QFont(_FAMILY)
    text.setPointSizeF(_TEXT_PIXELS * 72 / application.primaryScreen().logicalDotsPerInch())
    application.setFont(text)


def _apply_colours(application: QApplication) -> None:
    theme = application.property("theme")
    dark = theme == Theme.DARK
    if theme == Theme.SYSTEM:
        dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    if application.property("dark") != dark:
        application.setProperty("dark", dark)
        colours = DARK if dark else LIGHT
        application.setPalette(_palette(colours))
        set_stylesheet(application, stylesheet(colours))


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colours.surface, colours.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.text, texts),
        (colours.surface, (role.Base, role.Button, role.ToolTipBase)),
        (colours.window, (role.Window, role.AlternateBase)),
        (colours.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (colours.on_accent, (role.HighlightedText,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.border, (role.Mid, role.Midlight, role.Light)),
        (colours.outline, (role.Dark,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.disabled)
    return palette
