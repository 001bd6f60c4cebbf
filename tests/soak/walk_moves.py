"""One random action on whatever is in front. Each move is told to `note` before it is made."""

import re
import time
from fnmatch import fnmatch

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QSplitterHandle,
    QTabBar,
    QTextEdit,
    QWidget,
)

from broquel.ui.board.view import BoardView
from broquel.ui.combat.command_table import EVERY
from broquel.ui.combat.dialog import CombatDialog
from tests.soak import walk_input as inputs
from tests.soak import walk_texts as texts
from tests.ui.driving import LEFT, PLAIN, answer_file_dialog, settle

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_MODIFIERS = (*[PLAIN] * 6, _SHIFT, _CONTROL)
_FIELDS = (QLineEdit, QPlainTextEdit, QTextEdit)
_CONTROLS = (QAbstractButton, QAbstractItemView, QComboBox, QTabBar, QSplitterHandle, *_FIELDS)
_ARROWS = ("Up", "Down", "Left", "Right")
_KEYS = (
    *_ARROWS,
    *("Return", "Return", "Return", "Tab", "Shift+Tab", "Esc", "Space", "Backspace", "Del"),
    *("Home", "End", "PgDown", "Shift+Down", "Ctrl+A", "Menu", "F2"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+N", "Ctrl+D"),
)
_BOARD_KEYS = (
    *_ARROWS,
    *(f"Shift+{arrow}" for arrow in _ARROWS),
    *("R", "PgUp", "PgDown", "Ctrl++", "Ctrl+-", "Ctrl+0", "Return", "Esc", "Menu", "Ctrl+Z"),
)
_COMMAND_ODDS = {
    "Ctrl+Q": 0.02,
    **dict.fromkeys(("Ctrl+E", "Ctrl+W", "Ctrl+P", "F1"), 0.1),
    **dict.fromkeys(("A", "N", "Ctrl+Return"), 8),
    **dict.fromkeys(("S", "M", "G", "X", "Ctrl+Z"), 4),
}


def _name(widget):
    return f"{type(widget).__name__} {widget.accessibleName()[:40]!r}"


def _usable(window, kinds):
    found = (widget for widget in window.findChildren(QWidget) if isinstance(widget, kinds))
    return [w for w in found if w.isVisible() and w.isEnabled() and w.window() is window]


class Moves:
    def __init__(self, chance, files, note):
        self.chance, self.files, self.note = chance, files, note
        self.saved = 0

    def any(self, window):
        if isinstance(window, QFileDialog):
            return self.answer_picker(window)
        if isinstance(window, QMenu):
            return self.choose_entry(window)
        odds = {
            self.use_control: 55,
            self.key: 14,
            self.write: 8,
            self.random_click: 6,
            self.pause: 0.5,
        }
        if window.findChild(QMenuBar):
            odds[self.open_menu] = 4
        if _usable(window, BoardView):
            odds[self.use_board] = 70
        if isinstance(window, CombatDialog):
            odds[self.answer_prompt if window.combat.prompt else self.command] = (
                500 if window.combat.prompt else 130
            )
        elif window.windowType() == Qt.WindowType.Popup:
            odds[self.key], odds[self.leave] = 50, 50
        elif window.isModal():
            odds[self.confirm], odds[self.leave] = 15, 5
        return self.chance.choices(list(odds), list(odds.values()))[0](window)

    def _point(self, rect):
        spread = self.chance.randrange
        return rect.topLeft() + QPoint(spread(max(1, rect.width())), spread(max(1, rect.height())))

    def press(self, *chords):
        self.note("keys", chords)
        inputs.press(*chords)

    def key(self, window):
        self.press(self.chance.choice(_KEYS))

    def leave(self, window):
        self.press("Esc")

    def confirm(self, window):
        self.press("Return")

    def command(self, window):
        """Mostly one that can be run now."""
        odds = {
            c.keys[0]: _COMMAND_ODDS.get(c.keys[0], 1) * (1 if c.can_run(window.combat) else 0.1)
            for c in EVERY
            if c.keys
        }
        self.press(*self.chance.choices(list(odds), list(odds.values())))

    def write(self, window):
        text, then = texts.typed(self.chance), self.chance.choice(("Return", "Return", "Tab", ""))
        self.note("text", text[:40], then)
        inputs.write(text)
        if then:
            inputs.press(then)

    def answer_prompt(self, window):
        if self.chance.random() < 0.4:
            return self.write(window)
        before = self.chance.choice(((), (), ("Down",), ("Down", "Down"), (",", "Down"), ("R",)))
        return self.press(*before, self.chance.choice(("Return",) * 5 + ("Esc", "F")))

    def pause(self, window):
        """Long enough for what waits until the GM stops typing."""
        self.note("pauses")
        for _ in range(9):
            time.sleep(0.05)
            settle()

    def random_click(self, window):
        self._point_at(window, self._point(window.rect()))

    def _point_at(self, widget, at, name=""):
        name, modifiers = name or _name(widget), self.chance.choice(_MODIFIERS)
        kind = self.chance.choices(
            ("clicks", "double clicks", "right clicks", "drags", "wheel turns"), (10, 2, 3, 3, 1)
        )[0]
        self.note(kind, name, at.toTuple(), modifiers.name)
        if kind == "drags":
            inputs.drag(widget, [at, *(self._point(widget.rect()) for _ in range(2))], modifiers)
        elif kind == "wheel turns":
            inputs.wheel(widget, at, self.chance.choice((-3, -1, 1, 3)), modifiers)
        else:
            button = inputs.RIGHT if kind == "right clicks" else LEFT
            inputs.click(widget, at, button, modifiers, double=kind == "double clicks")

    def use_control(self, window):
        controls = _usable(window, _CONTROLS)
        if not controls:
            return self.key(window)
        if self.chance.random() < 0.5:  # Or a sheet's hundred fields would crowd out its one list.
            kind = self.chance.choice(list(dict.fromkeys(map(type, controls))))
            controls = [control for control in controls if type(control) is kind]
        control = self.chance.choice(controls)
        inputs.scroll_to(control)
        if isinstance(control, QAbstractItemView):
            return self._point_at(control.viewport(), self._row(control), _name(control))
        if isinstance(control, QTabBar | QSplitterHandle):
            return self._point_at(control, self._point(control.rect()))
        inner = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        is_field = isinstance(control, _FIELDS) and not control.isReadOnly()
        at = self._point(inner.rect())
        if isinstance(control, QAbstractButton):
            at = QPoint(min(10, control.width() // 2), control.height() // 2)
        self.note("clicks", _name(control))
        inputs.click(inner, at)
        if is_field:
            if self.chance.random() < 0.8:
                inputs.press("Ctrl+A")
            self.write(window)
        return None

    def _row(self, view):
        points = [self._point(view.viewport().rect()) for _ in range(8)]
        return next((at for at in points if view.indexAt(at).isValid()), points[0])

    def use_board(self, window):
        board = self.chance.choice(_usable(window, BoardView))
        tokens = [rect for f in board.fight.present if (rect := board.token_rect(f))]
        spots = [rect.center().toPoint() for rect in tokens]
        spots = [at for at in spots if board.rect().contains(at)]
        is_on_token = spots and self.chance.random() < 0.6
        at = self.chance.choice(spots) if is_on_token else self._point(board.rect())
        roll = self.chance.random()
        if roll < 0.4:
            near = at + QPoint(self.chance.randint(-120, 120), self.chance.randint(-120, 120))
            key = self.chance.choice((None,) * 8 + ("Esc", "Ctrl+Z", "R", "N"))
            self.note("drags", _name(board), at.toTuple(), near.toTuple(), key, board=True)
            inputs.drag(board, [at, (at + near) / 2, near], self.chance.choice(_MODIFIERS), key)
        elif roll < 0.6:
            key = self.chance.choice(_BOARD_KEYS)
            self.note("keys", _name(board), at.toTuple(), key, board=True)
            inputs.click(board, at)
            inputs.press(key)
        else:
            button = self.chance.choice((LEFT, inputs.RIGHT))
            self.note("clicks", _name(board), at.toTuple(), button.name, board=True)
            inputs.click(board, at, button)

    def open_menu(self, window):
        self.choose_entry(self.chance.choice(_usable(window, QMenuBar) or [window]))

    def choose_entry(self, menu):
        is_menu = isinstance(menu, QMenu | QMenuBar)
        entries = [a for a in menu.actions() if a.isEnabled() and a.isVisible() and a.text()]
        if not (is_menu and entries) or self.chance.random() < 0.08:
            return self.press("Esc")
        entry = self.chance.choice(entries)
        self.note("menu entries", entry.text()[:40])
        return inputs.click(menu, menu.actionGeometry(entry).center())

    def answer_picker(self, picker):
        """Only ever with a file in the walk's own folder."""
        if self.chance.random() < 0.15:
            self.note("files", "cancel")
            return picker.reject()
        if picker.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.saved += 1
            path = self.files / f"Sessão & {self.saved}"
        else:
            every = sorted(path for path in self.files.iterdir() if path.is_file())
            patterns = re.findall(r"\*\.\w+", picker.selectedNameFilter())
            fitting = [path for path in every if any(fnmatch(path.name, p) for p in patterns)]
            path = self.chance.choice(fitting if fitting and self.chance.random() < 0.8 else every)
        self.note("files", path.name)
        return answer_file_dialog(path)
