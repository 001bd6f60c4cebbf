"""Buttons, actions and menus. Callbacks take no arguments, and `&` is shown as it is."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QMenu, QPushButton, QToolButton, QWidget

from broquel.core.messages import Words, render
from broquel.ui.kit import icons
from broquel.ui.kit.text import escape_mnemonics, set_tip
from broquel.ui.kit.theme import styled

Callback = Callable[[], object]

_ICON_TONES = {"primary": "on_accent", "danger": "bad"}


def set_text(target: QAbstractButton, words: Words) -> None:
    target.setText(escape_mnemonics(words))
    target.setAccessibleName(render(words))


def button(
    words: Words,
    on_click: Callback | None = None,
    *,
    icon: str = "",
    role: str = "",
    tip: Words = "",
) -> QPushButton:
    """Roles: primary (one to a view), quiet, danger."""
    result = styled(QPushButton(), role=role)
    set_text(result, words)
    set_tip(result, tip)
    # In a dialog, Enter in a field would otherwise press whichever button came first.
    result.setAutoDefault(False)
    if icon:
        result.setIcon(icons.icon(icon, _ICON_TONES.get(role, "text")))
    _connect(result, on_click)
    return result


def icon_button(
    icon: str, name: Words, on_click: Callback | None = None, *, checkable: bool = False
) -> QToolButton:
    """A button with no text; `name` is its tooltip and its accessible name."""
    result = QToolButton()
    result.setIcon(icons.icon(icon))
    result.setIconSize(QSize(18, 18))
    result.setAccessibleName(render(name))
    result.setCheckable(checkable)
    set_tip(result, name)
    _connect(result, on_click)
    return result


def check_box(words: Words, checked: bool = False) -> QCheckBox:
    result = QCheckBox()
    set_text(result, words)
    result.setChecked(checked)
    return result


def action(
    owner: QWidget,
    words: Words,
    on_trigger: Callback | None = None,
    *,
    icon: str = "",
    shortcut: str | QKeySequence.StandardKey = "",
    checked: bool | None = None,
) -> QAction:
    """An action added to `owner`: an entry of a menu or toolbar, or a shortcut of a window."""
    result = QAction(escape_mnemonics(words), owner)
    result.setShortcut(QKeySequence(shortcut))
    keys = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    set_tip(result, f"{render(words)} ({keys})" if keys else words)
    result.setIconText(escape_mnemonics(words))
    if icon:
        result.setIcon(icons.icon(icon))
    if checked is not None:
        result.setCheckable(True)
        result.setChecked(checked)
    if on_trigger:
        result.triggered.connect(lambda: on_trigger())
    owner.addAction(result)
    return result


def popup_menu(anchor: QWidget, at: QPoint | None = None) -> QMenu:
    """A menu to fill at once. It opens under `anchor`, or `at` a place on the screen."""
    menu = QMenu(anchor)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    place = anchor.mapToGlobal(anchor.rect().bottomLeft()) if at is None else at
    QTimer.singleShot(0, menu, lambda: menu.popup(place))
    return menu


def submenu(menu: QMenu, title: Words) -> QMenu:
    inner = QMenu(escape_mnemonics(title), menu)
    menu.addMenu(inner)
    return inner


def _connect(target: QAbstractButton, on_click: Callback | None) -> None:
    if on_click:
        target.clicked.connect(lambda: on_click())
