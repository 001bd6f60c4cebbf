"""A mouse and a keyboard. Events enter through the window, so Qt routes them as it does a GM's."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QScrollArea
from shiboken6 import isValid

from tests.ui.driving import LEFT, PLAIN, settle, top

RIGHT = Qt.MouseButton.RightButton


def is_file_picker_open():
    """A random key or click in a file picker could reach any file on this computer."""
    return any(
        isinstance(window, QFileDialog) and window.isVisible()
        for window in QApplication.topLevelWidgets()
    )


def front_window():
    """The window that takes the keys. With no window manager, it has to be given the focus."""
    window = top()
    if window.windowType() != Qt.WindowType.Popup and not window.isActiveWindow():
        window.activateWindow()
        settle()
    return window


def _is_anything_open():
    return any(window.isVisible() for window in QApplication.topLevelWidgets())


def _key(key, modifiers, text):
    if not is_file_picker_open() and _is_anything_open():
        window = (
            front_window()
        )  # Kept, since PySide disowns the handle when its widget's wrapper goes.
        QTest.sendKeyEvent(QTest.KeyAction.Click, window.windowHandle(), key, text, modifiers)
        settle()


def press(*chords):
    for chord in chords:
        keys = QKeySequence(chord)[0]
        modifiers, text = keys.keyboardModifiers(), ""
        if keys.key().value < 128 and modifiers in (PLAIN, Qt.KeyboardModifier.ShiftModifier):
            text = chr(keys.key().value)
        _key(keys.key(), modifiers, text.lower() if modifiers == PLAIN else text)


def write(text):
    """Typed, or pasted if it is long or has several lines."""
    if len(text) > 12 or not text.isprintable():
        QApplication.clipboard().setText(text)
        press("Ctrl+V")
        return
    for letter in text:
        _key(Qt.Key(ord(letter.upper())) if letter.isascii() else Qt.Key.Key_unknown, PLAIN, letter)


def scroll_to(widget):
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(widget)


def _target_point(widget, *points):
    window = widget.window()
    return window, [widget.mapTo(window, point) for point in points]


def _send(event, window, *details):
    if isValid(window) and window.isVisible() and not is_file_picker_open():
        # A tool button's menu holds up the click that opened it, until it is closed.
        closing = QTimer(interval=2_000, timeout=_close_popup)
        closing.start()
        event(window.windowHandle(), *details)
        closing.stop()
        settle()


def _close_popup():
    if popup := QApplication.activePopupWidget():
        print("closed a menu that held up a click:", type(popup.parent()).__name__, flush=True)
        popup.close()


def click(widget, at, button=LEFT, modifiers=PLAIN, double=False):
    window, (at,) = _target_point(widget, at)
    _send(QTest.mouseMove, window, at)
    _send(QTest.mouseDClick if double else QTest.mouseClick, window, button, modifiers, at)


def hover(widget, at):
    window, (at,) = _target_point(widget, at)
    _send(QTest.mouseMove, window, at)


def drag(widget, path, modifiers=PLAIN, meanwhile=None):
    """`meanwhile` is a key that is pressed before the button is let go."""
    window, path = _target_point(widget, *path)
    _send(QTest.mouseMove, window, path[0])
    _send(QTest.mousePress, window, LEFT, modifiers, path[0])
    for point in path[1:]:
        _send(QTest.mouseMove, window, point)
    if meanwhile:
        press(meanwhile)
    if QApplication.mouseButtons() & LEFT and _is_anything_open():
        window = window if isValid(window) and window.isVisible() else top()
        QTest.mouseRelease(window.windowHandle(), LEFT, modifiers, path[-1])
        settle()


def wheel(widget, at, notches, modifiers=PLAIN):
    window, (at,) = _target_point(widget, at)
    _send(QTest.wheelEvent, window, QPointF(at), QPoint(0, 120 * notches), QPoint(), modifiers)
