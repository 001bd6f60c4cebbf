"""The control for a list whose entries are mostly one choice each, such as resistances."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from broquel.core.fields import Choice, Record, Records
from broquel.core.messages import Words, render, tr
from broquel.ui.editors.lists import Entry, InlineEntry, ListControl
from broquel.ui.editors.summaries import summary
from broquel.ui.kit.buttons import action, button, popup_menu, set_text
from broquel.ui.kit.layouts import FlowLayout, column, row
from broquel.ui.kit.text import label, set_tip
from broquel.ui.kit.theme import styled

_TITLE_WIDTH = 104


def chosen_by(field: Records) -> Choice | None:
    """The choice that stands for a whole entry, if one does."""
    choice = field.shape.by_key.get(field.shorthand)
    return choice if isinstance(choice, Choice) else None


class ChipsControl(ListControl):
    """A chip opens its entry below. One that says more than its choice has a footnote."""

    def lay_out(self) -> None:
        choice = chosen_by(self.field)
        assert choice
        self._choice = choice
        self.adder.setAccessibleName(tr("Add: {kind}", kind=self.field.label))
        styled(self.title, role="muted").setMinimumWidth(_TITLE_WIDTH)
        self.title.setFixedHeight(28)
        self._flow = FlowLayout(spacing=4)
        self.marks: dict[str, str] = {}
        self._footnotes = label("", "caption", wrap=True)
        self._footnotes.hide()
        self._open: InlineEntry | None = None
        self._seen = (0, 0)
        self._middle = column(self._flow, self._footnotes, spacing=2)
        line = row(column(self.title, None), (self._middle, 1), column(self.adder, None))
        column(line, on=self.widget).setContentsMargins(0, 2, 0, 0)
        self.widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show(self, holder: Record) -> None:
        entries = self.field.of(holder)
        seen, self._seen = self._seen, (self.draft_field.draft.openings, len(entries))
        if seen != self._seen:
            self.open(None)
        notes = (summary(self.field.shape, entry, self._choice.key) for entry in entries)
        self.marks = {note: "*" * n for n, note in enumerate(dict.fromkeys(filter(None, notes)), 1)}
        self._footnotes.setText("\n".join(f"{mark} {note}" for note, mark in self.marks.items()))
        self._footnotes.setVisible(bool(self.marks))
        super().show(holder)
        if self._open:
            self._open.show_entry(entries[self._open.position])

    def new_row(self, position: int) -> Entry:
        return _Chip(self, position)

    def place(self, entry: Entry) -> None:
        self._flow.addWidget(entry)

    def name_of(self, entry: Record) -> Words:
        return self._choice.label_of(self._choice.of(entry))

    def ask_to_add(self) -> None:
        menu = popup_menu(self.adder)
        taken = {self._choice.of(entry) for entry in self.draft_field.get() or ()}
        for option in self._choice.options:
            entry = {self._choice.key: option.key}
            if option.key not in taken:
                action(menu, option.label, partial(self.add, entry, edit=False))
        if self._choice.open:
            menu.addSeparator()
            action(menu, tr("Another…"), lambda: self.add({self._choice.key: render(self.one)}))

    def open(self, position: int | None) -> None:
        if self._open:
            self._open.hide()
            self._open.deleteLater()
        self._open = None if position is None else InlineEntry(self, position)
        for chip in self.rows:
            assert isinstance(chip, _Chip)
            chip.button.setChecked(chip.position == position)
        if self._open:
            self._middle.addWidget(self._open)
            self._open.show_entry(self._open.draft_field.get())
            self._open.show()
            self._open.begin_editing()


class _Chip(Entry):
    owner: ChipsControl

    def __init__(self, owner: ChipsControl, position: int) -> None:
        super().__init__(owner, position)
        self.button = button("", self._clicked)
        self.button.setCheckable(True)
        row(self.button, on=self)

    def show_entry(self, entry: Record) -> None:
        note = summary(self.owner.field.shape, entry, self.owner.field.shorthand)
        set_text(self.button, f"{self.owner.name_of(entry)}{self.owner.marks.get(note, '')}")
        set_tip(self.button, note)

    def begin_editing(self) -> None:
        self.owner.open(self.position)

    def _clicked(self) -> None:
        self.owner.open(self.position if self.button.isChecked() else None)
