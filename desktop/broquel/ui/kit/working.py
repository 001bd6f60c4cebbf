"""The breakdown of a number into its terms."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from broquel.core.arithmetic import equation, number
from broquel.core.explained import Row, Source, Term, rows
from broquel.core.fields import MAX_NUMBER
from broquel.core.messages import render, tr
from broquel.ui.kit.buttons import button
from broquel.ui.kit.geometry import place_beside
from broquel.ui.kit.inputs import NumberBox
from broquel.ui.kit.layouts import STRETCH, clear, column, row, rule, scrolling
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import badge, label
from broquel.ui.kit.theme import styled

Override = Callable[[int | None], object]
"""Takes the GM's number, or None to go back to the computed one."""

_TONES = {Source.TEXT: "accent", Source.GAME: "", Source.RULING: "warn", Source.GM: "good"}
_INDENT = 16
_POPUP_WIDTH = 380
_POPUP_HEIGHT = 440


class WorkingView(QWidget):
    """Every term of a number, with its source, and with the reason if it does not count."""

    def __init__(self, term: Term | None = None, signed: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(tr("Working"))
        self._lines = column(spacing=3, on=self)
        if term is not None:
            self.set_term(term, signed)

    def set_term(self, term: Term, signed: bool = False) -> None:
        clear(self._lines)
        self.setAccessibleDescription(equation(term))
        top, *parts = rows(term)
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        _add_line(grid, top, signed, with_source=not parts)
        if parts:
            grid.addWidget(rule(), grid.rowCount(), 0, 1, 3)
        for part in filter(_says_anything, parts):
            _add_line(grid, part, signed=True, with_source=True)
        self._lines.addLayout(grid)
        self._lines.addStretch(1)


def _says_anything(line: Row) -> bool:
    """False for an unnamed sum that holds only a note."""
    term = line.term
    return bool(term.label or term.value or not term.parts or _notes(term))


def _add_line(grid: QGridLayout, line: Row, signed: bool, with_source: bool) -> None:
    term, at = line.term, grid.rowCount()
    role = "heading" if line.depth == 0 else "" if line.counts else "muted"
    name = label(f"{term.label} [{term.shown}]" if term.shown else term.label, role, wrap=True)
    # Only the outermost terms add up to the total, so the inner ones are quieter.
    value = label(number(term.value, signed), "muted" if line.depth > 1 else role or "strong")
    if term.is_note:
        value = label(number(term.value) if term.value else "", "muted")
    if not line.counts:
        _strike_out(name)
        _strike_out(value)
    notes = [label(note, "caption", wrap=True) for note in _notes(term)]
    texts = column(*([name] if term.label or not notes else []), *notes, spacing=0)
    texts.setContentsMargins(_INDENT * max(0, line.depth - 1), 0, 0, 0)
    grid.addLayout(texts, at, 0)
    corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
    if with_source:
        tone = _TONES[line.source] if line.counts else ""
        grid.addWidget(badge(line.source.label, tone), at, 1, corner)
    grid.addWidget(value, at, 2, corner)


def _notes(term: Term) -> list[str]:
    inner = number(sum(part.value for part in term.parts if part.unused is None))
    notes = []
    if term.halved:
        notes.append(tr("half of {sum}, rounded down", sum=inner))
    if term.divisor != 1:
        notes.append(tr("{sum} ÷ {n}, rounded down", sum=inner, n=number(term.divisor)))
    if term.times == -1:
        notes.append(tr("subtracted"))
    elif term.times != 1:
        notes.append(f"{inner} × {number(term.times)}")
    if term.unused is not None:
        why = render(term.unused)
        notes.append(why if term.is_note else tr("Not counted: {why}", why=why))
    return notes


def _strike_out(text: QLabel) -> None:
    struck = text.font()
    struck.setStrikeOut(True)
    text.setFont(struck)


class WorkingPopup(QFrame):
    """Opens at once beside `anchor`, and deletes itself when it closes."""

    def __init__(
        self,
        anchor: QWidget,
        term: Term,
        on_override: Override | None = None,
        *,
        overridden: bool = False,
        signed: bool = False,
    ) -> None:
        super().__init__(anchor.window(), Qt.WindowType.Popup)
        self._on_override = on_override
        styled(self, role="popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(render(term.label))
        view = WorkingView(term, signed)
        area = scrolling(view)
        layout = column(area, spacing=8, margin=12, on=self)
        if on_override:
            self._box = NumberBox(tr("Override value"), term.value, -MAX_NUMBER, MAX_NUMBER)
            self._error = InlineError(self._box)
            self._box.refused.connect(self._error.set_error)
            undo = button(tr("Clear"), self._clear, tip=tr("Go back to the computed number"))
            undo.setEnabled(overridden)
            confirm = button(tr("Override"), self._override, role="primary")
            layout.addWidget(rule())
            layout.addLayout(row(self._box, confirm, STRETCH, undo))
            layout.addWidget(self._error)
        self.ensurePolished()
        area.setFixedHeight(min(view.heightForWidth(_POPUP_WIDTH - 26) + 2, _POPUP_HEIGHT))
        self.resize(_POPUP_WIDTH, self.sizeHint().height())
        place_beside(self, anchor)
        self.show()
        if on_override:
            self._box.setFocus()
            self._box.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._on_override and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._override()
        else:
            super().keyPressEvent(event)

    def _override(self) -> None:
        self._box.commit()
        if self._box.problem:
            self.resize(self.width(), self.sizeHint().height())
        else:
            self._answer(self._box.value())

    def _clear(self) -> None:
        self._answer(None)

    def _answer(self, value: int | None) -> None:
        self.close()
        if self._on_override:
            self._on_override(value)
