"""The rows of a picker: matching them to what is typed, and painting them."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from broquel.core.messages import Words, render
from broquel.core.names import fold
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.models import Index
from broquel.ui.kit.painting import write

MARK_WIDTH = 30


class Choice(Struct, frozen=True):
    value: Any
    label: Words
    detail: Words = ""
    aside: Words = ""
    """At the right: a chance, or a shortcut."""
    hotkey: str = ""
    """The key that picks it at once."""
    icon: str = ""
    dim: bool = False
    who: str = ""
    """The combatant that it stands for, so that a click on a card or a token picks it."""


class Query(Struct, frozen=True):
    """What is typed: `5 gob` has a number and a name."""

    number: int | None
    name: str

    @staticmethod
    def read(text: str, numbered: bool) -> "Query":
        found = re.fullmatch(r"\s*([0-9]{1,18})(.*)", text, re.DOTALL) if numbered else None
        return Query(int(found[1]), found[2].strip()) if found else Query(None, text.strip())


def matching(choices: Iterable[Choice], typed: str) -> list[Choice]:
    """Those that hold every typed word, with whole words before beginnings and middles."""
    wanted = fold(typed)

    def distance(choice: Choice) -> int | None:
        name = fold(render(choice.label))
        words, found = re.findall(r"\w+", name), 0
        for part in wanted.split():
            if part not in name:
                return None
            found += 0 if part in words else 1 if any(w.startswith(part) for w in words) else 4
        return -1 if name == wanted else found

    ranked = [(far, choice) for choice in choices if (far := distance(choice)) is not None]
    return [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])]


class ChoiceDelegate(QStyledItemDelegate):
    """`ticked` is None where only one row can be picked."""

    choices: list[Choice]
    ticked: list[Any] | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(80, 42 if self.choices[index.row()].detail else 28)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, theme, rect = self.choices[index.row()], colours(), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_current = option.state & QStyle.StateFlag.State_Selected
            painter.setBrush(theme.soft(theme.accent, 0.18) if is_current else theme.hover)
            painter.drawRoundedRect(rect, 5, 5)
        has_mark = self._paint_mark(painter, QRect(rect.x() + 6, rect.y() + 5, 18, 18), choice)
        line = rect.adjusted(MARK_WIDTH if has_mark else 8, 4, -8, 0)
        line.setHeight(20)
        ink = theme.muted if choice.dim else theme.text
        taken = write(painter, line, render(choice.aside), ink, strong=True, right=True)
        write(painter, line.adjusted(0, 0, -taken - 6, 0), render(choice.label), ink)
        write(painter, line.translated(0, 17), render(choice.detail), theme.muted, size=12)
        painter.restore()

    def _paint_mark(self, painter: QPainter, box: QRect, choice: Choice) -> bool:
        theme = colours()
        if self.ticked is not None:
            is_on = choice.value in self.ticked
            painter.setPen(theme.accent if is_on else theme.disabled)
            painter.setBrush(theme.accent if is_on else theme.field)
            painter.drawRoundedRect(box.adjusted(2, 2, -2, -2), 4, 4)
            if is_on:
                paint_icon(painter, box.adjusted(3, 3, -3, -3), "check", theme.on_accent)
        elif choice.icon:
            paint_icon(painter, box.adjusted(1, 1, -1, -1), choice.icon, theme.muted)
        elif choice.hotkey:
            painter.setPen(theme.outline)
            painter.setBrush(theme.surface)
            painter.drawRoundedRect(box, 4, 4)
            write(painter, box.adjusted(6, 0, 0, 0), choice.hotkey, theme.muted, 12, strong=True)
        return self.ticked is not None or bool(choice.icon or choice.hotkey)
