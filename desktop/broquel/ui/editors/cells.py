"""A control with its caption, hint and error, and how many columns of a form they take."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from broquel.core.messages import render
from broquel.ui.editors.controls import Control
from broquel.ui.kit.text import label, set_tip
from broquel.ui.kit.theme import font

COLUMNS = 12
GAP = 8
COLUMN_WIDTH = 50
"""With its gap, in the narrowest place that a form is given: an unfolded item on a small screen."""
_SHORT_HINT = 18
_HINTED_SPAN = 5


class Cell:
    """A control with its caption, its hint and its error."""

    def __init__(self, control: Control[Any], with_hint: bool) -> None:
        self.control = control
        field, widget = control.field, control.widget
        hint = render(field.hint or "")
        is_short = len(hint) <= _SHORT_HINT
        is_block = not control.width
        self.caption: QLabel | None = None
        self.hint: QLabel | None = None
        self.error: QLabel | None = None
        width = control.width
        if control.has_caption:
            words = f"{field.label} · {hint}" if hint and is_short else render(field.label)
            self.caption = _wrapping(label(words, "caption"))
            self.caption.setContentsMargins(0, 4, 0, 0)
            width = max(width, _small_width(words))
        self.span = COLUMNS if is_block else _span(width)
        if hint and not is_block:
            set_tip(widget, hint)
            if with_hint and not (is_short and self.caption):
                self.hint = _wrapping(label(hint, "caption", wrap=True))
                self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
                self.span = max(self.span, min(_HINTED_SPAN, _span(_small_width(hint))))
        policy = widget.sizePolicy()
        if policy.horizontalPolicy() != QSizePolicy.Policy.Maximum:
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            widget.setSizePolicy(policy)

    @property
    def widgets(self) -> list[QWidget]:
        parts = (self.caption, self.control.widget, self.hint, self.error)
        return [part for part in parts if part]

    def show_problem(self) -> None:
        if self.error is None:
            self.error = _wrapping(label("", "error", wrap=True))
        self.error.setText(self.control.problem)


def _small_width(text: str) -> int:
    return QFontMetrics(font(12)).horizontalAdvance(text)


def _span(width: int) -> int:
    return min(COLUMNS, ceil((width + GAP) / COLUMN_WIDTH))


def _wrapping(text: QLabel) -> QLabel:
    """Text that takes the width of its columns, rather than setting it."""
    policy = text.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    text.setSizePolicy(policy)
    return text


def in_lines(cells: Sequence[Cell]) -> list[list[Cell]]:
    lines: list[list[Cell]] = []
    for cell in cells:
        if not lines or sum(each.span for each in lines[-1]) + cell.span > COLUMNS:
            lines.append([])
        lines[-1].append(cell)
    return lines
