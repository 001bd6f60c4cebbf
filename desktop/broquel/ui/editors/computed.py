"""A character's computed numbers, each one click from its working and from an override."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QLabel, QSizePolicy, QWidget

from broquel.core.arithmetic import equation, number
from broquel.core.explained import Term
from broquel.core.game import Stat
from broquel.core.messages import render, tr
from broquel.ui.editors.rows import paint_row, set_shown, write
from broquel.ui.kit.colours import colours
from broquel.ui.kit.layouts import clear, column
from broquel.ui.kit.stat import StatButton
from broquel.ui.kit.text import label, set_tip
from broquel.ui.kit.theme import font
from broquel.ui.kit.working import WorkingPopup

_ACROSS = 3
_LONG_CAPTION = 12
_LINE_CAPTION = 19
"""A caption of more letters than this has a line to itself."""


class ComputedPanel(QWidget):
    def __init__(self, on_override: Callable[[Stat, int | None], object]) -> None:
        super().__init__()
        self._on_override = on_override
        self._groups: list[_Group] = []
        self._lines = column(spacing=10)
        hint = label(tr("Click a number to see its working, or to override it."), "caption", True)
        column(self._lines, hint, None, spacing=10, margin=12, on=self)

    def show_stats(self, stats: Sequence[Stat], overrides: Mapping[str, int]) -> None:
        runs = [list(run) for _, run in groupby(stats, lambda stat: stat.group)]
        while len(self._groups) < len(runs):
            self._groups.append(_Group(self._on_override))
            self._lines.addWidget(self._groups[-1])
        for position, group in enumerate(self._groups):
            if position < len(runs):
                group.show_stats(runs[position], overrides)
            set_shown(group, position < len(runs))


class _Group(QWidget):
    """Its widgets are kept for as long as the same kinds of number stand in the same places."""

    def __init__(self, on_override: Callable[[Stat, int | None], object]) -> None:
        super().__init__()
        self._on_override = on_override
        self._title = label("", "strong")
        self._body = column(spacing=4)
        column(self._title, self._body, spacing=4, on=self)
        self._plan: object = None

    def show_stats(self, stats: Sequence[Stat], overrides: Mapping[str, int]) -> None:
        self._stats = stats
        self._title.setText(render(stats[0].group))
        lengths = [len(render(stat.term.label)) for stat in stats]
        is_wordy = max(lengths) > _LONG_CAPTION
        is_list = any(stat.detail for stat in stats)
        across = 1 if is_list else _ACROSS - is_wordy
        spans = [across if length > _LINE_CAPTION else 1 for length in lengths]
        plan = (across, spans, [(stat.signed, len(stat.states)) for stat in stats])
        if plan != self._plan:
            self._plan = plan
            self._build(across, spans)
        states = iter(self._states)
        for position, stat in enumerate(stats):
            shown = (stat, stat.key in overrides)
            if shown != self._shown.get(position):
                self._buttons[position].set_term(stat.term, stat.key in overrides)
                if self._details:
                    self._details[position].setText(render(stat.detail))
            self._shown[position] = shown
            for term in stat.states:
                next(states).set_term(stat, term)

    def _build(self, across: int, spans: Sequence[int]) -> None:
        clear(self._body)
        self._shown: dict[int, tuple[Stat, bool]] = {}
        self._buttons: list[StatButton] = []
        self._details: list[QLabel] = []
        self._states: list[_State] = []
        grid = QGridLayout()
        grid.setSpacing(4)
        self._body.addLayout(grid)
        place = 0
        for position, (stat, span) in enumerate(zip(self._stats, spans, strict=True)):
            number = StatButton(stat.term, partial(self._override, position), signed=stat.signed)
            number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._buttons.append(number)
            place += -place % span
            grid.addWidget(number, *divmod(place, across), 1, span)
            place += span
            if across == 1:
                self._details.append(label("", "caption", wrap=True))
                self._details[-1].setIndent(4)
                self._details[-1].setMinimumWidth(1)
                grid.addWidget(self._details[-1], position, 1)
            self._states += [_State() for _ in stat.states]
        for each, stretch in enumerate((5, 6) if across == 1 else (1,) * across):
            grid.setColumnStretch(each, stretch)
        self._body.addLayout(column(*self._states, spacing=0))

    def _override(self, position: int, value: int | None) -> None:
        self._on_override(self._stats[position], value)


class _State(QAbstractButton):
    """A number in other circumstances, such as Defence with the shield lost."""

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(22)
        self._term: Term | None = None
        self.clicked.connect(self._explain)

    def set_term(self, stat: Stat, term: Term) -> None:
        if term != self._term:
            self._term, self._signed = term, stat.signed
            self._name = tr("{number} · {state}", number=stat.term.label, state=term.label)
            self.setAccessibleName(render(term.label))
            self.setAccessibleDescription(number(term.value, stat.signed))
            set_tip(self, f"{self._name}\n{equation(term)}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_row(painter, self)
            room = self.rect().adjusted(9, 0, -9, 0)
            write(painter, room.adjusted(0, 0, -26, 0), self._name, font(13), colours().muted)
            painter.setFont(font(strong=True))
            painter.setPen(colours().text)
            at = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(room, at, self.accessibleDescription())

    def _explain(self) -> None:
        if self._term:
            WorkingPopup(self, self._term, signed=self._signed)
