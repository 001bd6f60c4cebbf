"""The controls of a game's record: formulas, sections, and lists whose entries fold."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from broquel.app.prep.drafts import DraftField
from broquel.app.rules import new_entries
from broquel.app.rules.draft import Problem, RulesDraft
from broquel.app.rules.meanings import names_in_game
from broquel.core.fields import Field, Path, Record, Records, Shape
from broquel.core.messages import Words, render, tr
from broquel.systems.game_file.house_rules import ENGINE_NUMBERS
from broquel.systems.game_file.shapes import COMMENT, GameFormula, Section
from broquel.systems.game_file.sheet_fields import held_by
from broquel.ui.editors.controls import Control
from broquel.ui.editors.focus import select
from broquel.ui.editors.form import Form, control_for, form_for
from broquel.ui.editors.formula_edit import FormulaEdit
from broquel.ui.editors.lists import Entry, FoldingEntry, InlineEntry, ListControl
from broquel.ui.kit.buttons import action, popup_menu
from broquel.ui.kit.layouts import column
from broquel.ui.kit.text import label, muted
from broquel.ui.rules import wording

_WHOLE_LINE = 590
_SHORT_FORMULA = 180
_SHORT = ("max", "plus", "wear", "lasts", "minimum", "boxes")
_INLINE = ("attributes", "skills", "types", "ties", "pools", "spreads", "ignored", "side", "main")


class Forms:
    """Makes the forms of one page, and knows which of their controls stands for each path."""

    def __init__(self, rules: RulesDraft, on_finished: Callable[[], object]) -> None:
        """`on_finished` is called when the GM leaves a formula, or presses Enter in it."""
        self.rules, self.on_finished = rules, on_finished
        self._controls: list[Control[Any]] = []

    def form(self, at: DraftField, shape: Shape, keys: Sequence[str] | None = None) -> Form:
        holder = next((step for step in reversed(at.path) if isinstance(step, str)), "")
        fields = wording.arranged(holder, shape.fields)
        if keys is not None:
            fields = [field for key in keys for field in fields if field.key == key]
        if holder in _INLINE:
            fields = [field for field in fields if field.key != COMMENT.key]
        if holder in ("fields", "rulings"):  # With none given, show what it holds all the same.
            usual = held_by({"key": at.get()["key"]})
            fields = [replace(f, default=usual) if f.key == "holds" else f for f in fields]
        if holder == "numbers" and at.get()["key"] in ENGINE_NUMBERS:
            fields = [field for field in fields if field.key != "key"]
        return Form(at, shape, fields, self.control)

    def control(self, at: DraftField, field: Field[Any]) -> Control[Any]:
        made: Control[Any]
        if isinstance(field, GameFormula):
            made = FormulaControl(at, field, self)
        elif isinstance(field, Section):
            made = SectionControl(at, field, self)
        elif isinstance(field, Records) and COMMENT.key in field.shape.by_key:
            made = RuleList(at, field, self)
        elif isinstance(field, Records):
            made = ListControl(at, field, partial(form_for, make=self.control))
        else:
            made = control_for(at, field)
        self._controls.append(made)
        return made

    def _shown(self) -> list[Control[Any]]:
        self._controls = [control for control in self._controls if isValid(control.widget)]
        return [control for control in self._controls if control.widget.isVisible()]

    def _nearest(self, path: Path) -> Control[Any] | None:
        """A problem with a whole entry is shown at its key, if that is in view."""
        by_path = {control.draft_field.path: control for control in self._shown()}
        paths = ((*path, "key"), *(path[:n] for n in range(len(path), 0, -1)))
        return next((by_path[each] for each in paths if each in by_path), None)

    def show_problem(self, problem: Problem | None) -> None:
        nearest = self._nearest(problem.path) if problem else None
        for control in self._shown():
            is_exact = problem is not None and control.draft_field.path == problem.path
            if isinstance(control, FormulaControl):
                control.edit.mark(problem.span if problem and is_exact else None)
            is_at_fault = problem and control is nearest
            control.set_standing_problem(render(problem.cause) if problem and is_at_fault else "")

    def reveal(self, path: Path) -> None:
        """Unfold the entries that lead to `path`, and put the focus there."""
        for depth, position in enumerate(path):
            for control in self._shown() if isinstance(position, int) else ():
                if isinstance(control, RuleList) and control.draft_field.path == path[:depth]:
                    control.rows[int(position)].begin_editing()
        if nearest := self._nearest(path):
            select(nearest.widget)
            if isinstance(nearest, FormulaControl):  # The next key must not replace it all.
                nearest.edit.moveCursor(QTextCursor.MoveOperation.End)

    @property
    def refused(self) -> Control[Any] | None:
        """A control whose text is so wrong that the draft does not hold it."""
        return next((c for c in self._shown() if c.problem and not c.standing_problem), None)


class FormulaControl(Control[GameFormula]):
    stretches = True

    def __init__(self, draft_field: DraftField, field: GameFormula, forms: Forms) -> None:
        self._forms = forms
        super().__init__(draft_field, field)

    def build(self) -> None:
        rules, field = self._forms.rules, self.field
        self.widget = self.edit = FormulaEdit(
            field.label, lambda: names_in_game(rules.game, field.stage)
        )
        self.width = _SHORT_FORMULA if field.key in _SHORT else _WHOLE_LINE
        self._cause = ""
        self.edit.edited.connect(self._typed)
        self.edit.finished.connect(self._finished)

    def display(self, value: str) -> None:
        self._cause = ""
        self.edit.set_text(value)

    def _typed(self, text: str) -> None:
        self._cause = self.offer(" ".join(text.split()), typed=True)
        if text.strip():  # An empty field is on its way to another formula.
            self.show_error(self._cause)

    def _finished(self) -> None:
        if not self.edit.text().strip():
            self.display(self.draft_field.get() or self.field.default)
        self.show_error(self._cause)
        self._forms.on_finished()


def _heading(field: Field[Any], depth: int) -> list[QWidget]:
    purpose = wording.PURPOSES.get(field.key)
    title = label(field.label, "heading" if depth == 1 else "strong")
    return [title, muted(purpose, wrap=True)] if purpose else [title]


class SectionControl(Control[Section]):
    has_caption = False

    def __init__(self, draft_field: DraftField, field: Section, forms: Forms) -> None:
        self._forms = forms
        super().__init__(draft_field, field)

    def build(self) -> None:
        self.widget = QWidget()
        self._form = self._forms.form(self.draft_field, self.field.shape)
        heading = _heading(self.field, len(self.draft_field.path))
        column(*heading, self._form, spacing=4, on=self.widget)

    def show(self, holder: Record) -> None:
        self._form.refresh()


class RuleList(ListControl):
    def __init__(self, draft_field: DraftField, field: Records, forms: Forms) -> None:
        self._rules = forms.rules
        super().__init__(draft_field, replace(field, advanced=False), forms.form)

    def lay_out(self) -> None:
        super().lay_out()
        title, *purpose = _heading(self.field, len(self.draft_field.path))
        self.title.setProperty("role", title.property("role"))
        for text in purpose:
            self._lines.addWidget(text)
            self._lines.addSpacing(4)

    def new_row(self, position: int) -> Entry:
        return (InlineEntry if self.field.key in _INLINE else _RuleEntry)(self, position)

    def ask_to_add(self) -> None:
        rules, present = self._rules, self.draft_field.get() or ()
        found = new_entries.choices(rules.game, self.field, present, rules.taken_names())
        if len(found) == 1:
            return self.add(found[0][1])
        menu = popup_menu(self.adder)
        for name, entry in found:
            action(menu, name, partial(self.add, entry))
        return None

    def name_of(self, entry: Record) -> Words:
        if self.field.key == "rows":
            return tr("From {n}", n=entry.get("from", 0))
        if self.field.key in ("attributes", "types"):
            return str(entry["key"])
        own = entry.get("name") or entry.get("title")
        name = self._rules.game.definition.words.optional(own)
        return name or wording.usual_name(self.field.key, entry) or self.one


class _RuleEntry(FoldingEntry):
    _count = 0

    def show_entry(self, entry: Record) -> None:
        # These entries have no ids: one that takes another's place must not stay unfolded.
        count = len(self.owner.draft_field.get())
        if count < self._count:
            self.button.setChecked(False)
        self._count = count
        super().show_entry(entry)

    def describe(self, entry: Record) -> None:
        summary = wording.summary(self.owner.field, entry)
        self.button.describe(render(self.owner.name_of(entry)), summary)
