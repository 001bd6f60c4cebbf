"""Choosing by a few typed letters, a digit, the arrows or a click."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from broquel.core.errors import BadInput
from broquel.core.fields import whole
from broquel.core.messages import Words, render, tr
from broquel.core.phrases import joined
from broquel.ui.combat.prompts.prompt import ENTER, Prompt, PromptField, digit_pad, unfocused
from broquel.ui.kit.buttons import button
from broquel.ui.kit.choices import MARK_WIDTH, Choice, ChoiceDelegate, Query, matching
from broquel.ui.kit.layouts import STRETCH, row
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label, muted, tooltip
from broquel.ui.kit.theme import styled

Source = Callable[[Query], list[Choice]]

_MOVES = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -8, Qt.Key.Key_PageDown: 8}


class Picked(Struct, frozen=True):
    values: list[Any]
    number: int | None = None
    swapped: bool = False
    """Shift was held: this once, dice that are usually typed are rolled, or the reverse."""

    @property
    def value(self) -> Any:
        return self.values[0]


class Count(Struct, frozen=True):
    """The number that may be typed before a name."""

    lowest: int
    highest: int
    needed: Words = ""
    """If it cannot be left out, how to ask for it."""


class _Rows(QListWidget):
    def __init__(self, on_click: Callable[[int, bool], None]) -> None:
        super().__init__()
        self._on_click = on_click
        styled(self, role="flat")
        self.setAccessibleName(tr("Choices"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.setMinimumHeight(60)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at = event.position().toPoint()
        if (position := self.indexAt(at).row()) >= 0:
            self._on_click(position, at.x() < MARK_WIDTH)


class Picker(Prompt):
    """`choices` is a list to filter, or a function of what is typed. With `several`, a comma or
    a click on its box ticks a row; `verb` names the button that then confirms. With `ticks_only`,
    any click ticks, and nothing is picked until it is ticked or named."""

    shares = 0
    """How many rays, darts or attacks are dealt among the rows. Each tick gives a row one more."""

    usual: Sequence[object] = ()
    """With `ticks_only`: the values that are picked where none is ticked or named."""

    def __init__(
        self,
        title: Words,
        choices: Iterable[Choice] | Source,
        on_pick: Callable[[Picked], object],
        *,
        verb: Words = "",
        several: bool = False,
        ticks_only: bool = False,
        count: Count | None = None,
        current: object = None,
        placeholder: Words = "",
        hint: Words = "",
        extras: Iterable[QWidget] = (),
    ) -> None:
        super().__init__(title)
        self._source = choices if callable(choices) else _filtering(list(choices))
        self._on_pick, self._count, self._current = on_pick, count, current
        self._ticks_only = ticks_only
        self._field = PromptField(tr("Find"), self._take, placeholder or tr("Type a name"))
        self._error = InlineError(self._field)
        self._rows = _Rows(self._click)
        self._look = ChoiceDelegate(self)
        self._look.ticked = [] if several or ticks_only else None
        self._rows.setItemDelegate(self._look)
        self._nothing = muted(tr("Nothing matches."))
        for widget in (self._field, self._error, *extras, self._nothing):
            self.body.addWidget(widget)
        self.body.addWidget(self._rows, 1)
        if count and (count.needed or verb):
            self.body.addWidget(digit_pad(self._add_digit, self._clear_number))
        note = label(hint, "caption", wrap=True)
        confirm = [unfocused(button(verb, self._confirm, role="primary"))] if verb else []
        self.body.addLayout(row((note, 1) if hint else STRETCH, *confirm))
        self._field.textChanged.connect(self.refill)
        self.setFocusProxy(self._field)
        self.refill()

    def watch_current(self, on_change: Callable[[Any], object]) -> None:
        """`on_change` is given the value of each row that comes to be the current one."""

        def tell(position: int) -> None:
            if 0 <= position < len(self._look.choices):
                on_change(self._look.choices[position].value)

        self._rows.currentRowChanged.connect(tell)
        tell(self._rows.currentRow())

    def point_at(self, id: str) -> None:
        found = (n for n, choice in enumerate(self._look.choices) if choice.who == id)
        if (position := next(found, None)) is not None:
            self._click(position, False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:  # From one of the extras.
            self._take(event)
        else:
            super().keyPressEvent(event)

    @property
    def _query(self) -> Query:
        return Query.read(self._field.text(), self._count is not None)

    def refill(self) -> None:
        query = self._query
        if self._rows.count() and not query.name and self._rows.property("unfiltered"):
            self._current = self._look.choices[self._rows.currentRow()].value
        self._rows.setProperty("unfiltered", not query.name)
        self._error.set_error("")
        self._rows.clear()
        self._look.choices = choices = [self._with_share(each) for each in self._source(query)]
        for choice in choices:
            item = QListWidgetItem(render(choice.label), self._rows)
            said = joined(choice.detail, choice.aside)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, said)
            item.setToolTip(tooltip(choice.detail))
        values = [] if query.name else [choice.value for choice in choices]
        self._rows.setCurrentRow(values.index(self._current) if self._current in values else 0)
        self._nothing.setVisible(not choices)

    def _with_share(self, choice: Choice) -> Choice:
        share = (self._look.ticked or []).count(choice.value) if self.shares > 1 else 0
        return replace(choice, aside=f"× {share}   {render(choice.aside)}") if share else choice

    def set_shares(self, shares: int) -> None:
        self.shares = shares
        if shares > 1 and self._look.ticked:
            del self._look.ticked[shares:]
        self.refill()

    def take_key(self, name: str) -> bool:
        """A key that is pressed while nothing is typed. Says whether it was used."""
        hot = next((choice for choice in self._look.choices if choice.hotkey == name), None)
        if hot:
            self.pick(Picked([hot.value]))
        return hot is not None

    def _take(self, event: QKeyEvent) -> bool:
        key, position = Qt.Key(event.key()), self._rows.currentRow()
        name = QKeySequence(key).toString() if not self._field.text() else None
        if name and self.take_key(name):
            return True
        if key in ENTER:
            self._confirm(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in _MOVES:
            self._rows.setCurrentRow(max(0, min(self._rows.count() - 1, position + _MOVES[key])))
        elif key == Qt.Key.Key_Comma and self._look.ticked is not None:
            self._tick(position)
        else:
            return False
        return True

    def _click(self, position: int, on_box: bool) -> None:
        self._rows.setCurrentRow(position)
        if self._ticks_only or self._look.ticked or (on_box and self._look.ticked is not None):
            self._tick(position)
        elif not (self._count and self._count.needed):
            self._confirm()

    def _tick(self, position: int) -> None:
        ticked = self._look.ticked
        if position < 0 or ticked is None:
            return
        value = self._current = self._look.choices[position].value
        has_room = len(ticked) < self.shares if self.shares > 1 else value not in ticked
        is_refused = not has_room and value not in ticked
        ticked[:] = [*ticked, value] if has_room else [each for each in ticked if each != value]
        scrolled = self._rows.verticalScrollBar().value()
        self._write(self._query.number, "")
        self.refill()
        self._rows.verticalScrollBar().setValue(scrolled)
        if is_refused:
            self._error.set_error(tr("All are assigned. Tick a row again to clear it."))

    def _write(self, number: int | str | None, name: str) -> None:
        self._field.setText(name if number is None else f"{number} {name}")

    def _add_digit(self, digit: str) -> None:
        query = self._query
        self._write(f"{query.number or ''}{digit}", query.name)

    def _clear_number(self) -> None:
        self._write(None, self._query.name)

    def _confirm(self, swapped: bool = False) -> None:
        query, values = self._query, list(self._look.ticked or ())
        if self._look.choices and (query.name or not (values or self._ticks_only)):
            value = self._look.choices[self._rows.currentRow()].value
            if len(values) < self.shares if self.shares > 1 else value not in values:
                values.append(value)
        elif query.name:
            return
        values = values or list(self.usual)
        try:
            if self._ticks_only and not values:
                raise BadInput(tr("Tick at least one."))
            if values:
                self.check(Picked(values, query.number))
        except BadInput as error:
            self._error.set_error(error)
            return
        if values:
            self.pick(Picked(values, query.number, swapped))

    def check(self, picked: Picked) -> None:
        """Raises `BadInput`, which is shown beside the field."""
        if self._count and picked.number is not None:
            whole(picked.number, self._count.lowest, self._count.highest)
        elif self._count and self._count.needed:
            raise BadInput(self._count.needed)

    def pick(self, picked: Picked) -> None:
        self.finish(lambda: self._on_pick(picked))


def _filtering(choices: list[Choice]) -> Source:
    return lambda query: matching(choices, query.name)


def short_menu(
    title: Words,
    choices: Iterable[Choice],
    on_pick: Callable[[Any], object],
    current: object = None,
) -> Picker:
    """A picker whose first nine rows each answer to a digit."""
    numbered = [
        replace(choice, hotkey=str(n)) if n <= 9 and not choice.hotkey else choice
        for n, choice in enumerate(choices, 1)
    ]
    return Picker(
        title,
        numbered,
        lambda picked: on_pick(picked.value),
        current=current,
        placeholder=tr("Press its key, or type a name"),
    )
