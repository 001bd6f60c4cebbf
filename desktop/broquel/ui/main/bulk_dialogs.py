"""Dialogs that change all the selected records: their tags, one field, or a template."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep import bulk
from broquel.app.prep.templates import apply_template, available_templates
from broquel.core import fields, sheet
from broquel.core.campaign import Kind
from broquel.core.errors import BadInput, at
from broquel.core.fields import MAX_NUMBER, Record
from broquel.core.messages import Words, counted, msg, tr
from broquel.core.names import fold
from broquel.ui.kit.buttons import check_box
from broquel.ui.kit.form_dialog import FormDialog
from broquel.ui.kit.inputs import ComboBox, NumberBox, Segmented, line_edit
from broquel.ui.kit.layouts import FlowLayout, boxed, clear, labelled, row, scrolling
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.text import label, muted
from broquel.ui.kit.unfinished_text import keep_unfinished
from broquel.ui.main.undoing import announce_edit

_TAGS_HEIGHT = 84


class _BulkDialog(FormDialog):
    def __init__(
        self, parent: QWidget, store: CampaignStore, ids: Sequence[str], title: Words
    ) -> None:
        super().__init__(parent, title, tr("Apply"))
        self._store, self._ids, self._window = store, list(ids), parent.window()
        self.body.addWidget(muted(counted("{n} selected", "{n} selected", len(ids))))

    def revise(self) -> int:
        """Make the edit, and say how many records it changed."""
        raise NotImplementedError

    def carry_out(self) -> None:
        if count := self.revise():
            news = counted("{n} entry was changed.", "{n} entries were changed.", count)
            announce_edit(self._window, self._store.workspace, news)
        else:
            Toast(self._window, tr("Nothing needed changing."))


class TagDialog(_BulkDialog):
    def __init__(
        self, parent: QWidget, store: CampaignStore, kind: Kind, ids: Sequence[str]
    ) -> None:
        super().__init__(parent, store, ids, tr("Tags"))
        self._kind = kind
        self._added = line_edit(tr("Add tags"), placeholder=tr("Separated by commas"))
        keep_unfinished(self._added)
        self.body.addWidget(labelled(tr("Add tags"), self._added))
        held = {fold(t): t for r in store.several(kind, ids).values() for t in sheet.TAGS.of(r)}
        self._removed = {held[key]: check_box(held[key]) for key in sorted(held)}
        if held:
            area = scrolling(boxed(FlowLayout(*self._removed.values(), spacing=10)))
            area.setFixedHeight(_TAGS_HEIGHT)
            self.body.addWidget(labelled(tr("Tick those to remove"), area))
        self._added.setFocus()

    def revise(self) -> int:
        typed = [tag for tag in re.split("[,;]", self._added.text()) if tag.strip()]
        with at(sheet.TAGS.label):
            added = sheet.TAGS.read(typed)
        removed = [tag for tag, box in self._removed.items() if box.isChecked()]
        return bulk.revise(
            self._store,
            self._kind,
            self._ids,
            msg("Change tags"),
            lambda record: bulk.retagged(record, added, removed),
        )


class FieldDialog(_BulkDialog):
    def __init__(
        self, parent: QWidget, store: CampaignStore, kind: Kind, ids: Sequence[str]
    ) -> None:
        super().__init__(parent, store, ids, tr("Change a field"))
        self._kind = kind
        self._slots = bulk.shared_fields(store, kind, ids)
        self._field = ComboBox(tr("Field"), enumerate(slot.label for slot in self._slots))
        self._how = Segmented(tr("Change"), [(False, tr("Set to")), (True, tr("Add"))])
        self._holder = row()
        self.body.addWidget(labelled(tr("Field"), self._field))
        self.body.addLayout(row(self._how, (self._holder, 1)))
        self._field.chosen.connect(self._offer)
        self._offer()

    @property
    def _chosen_field(self) -> bulk.BulkField:
        return self._slots[self._field.currentIndex()]

    def _offer(self) -> None:
        clear(self._holder)
        self._value = _input_for(self._chosen_field.field)
        self._holder.addWidget(self._value)
        self._how.setVisible(isinstance(self._value, NumberBox))
        self._how.set_key(False)
        QWidget.setTabOrder(self._how.findChildren(QWidget)[-1], self._value)
        self.error.set_error("")

    def revise(self) -> int:
        with at(self._chosen_field.label):
            value = _value_of(self._value)
        adding = bool(self._how.key()) and value is not None
        return bulk.set_field(self._store, self._kind, self._ids, self._chosen_field, value, adding)


_Input = ComboBox | QCheckBox | NumberBox | QLineEdit


def _input_for(field: fields.Field[object]) -> _Input:
    name = tr("Value")
    if isinstance(field, fields.Choice):
        none = [("", field.empty)] if field.empty else []
        return ComboBox(name, [*none, *((option.key, option.label) for option in field.options)])
    if isinstance(field, fields.Flag):
        return check_box(field.label, field.default)
    if isinstance(field, fields.OptionalWhole):
        empty = field.empty or ""
        return NumberBox(name, None, -MAX_NUMBER, MAX_NUMBER, optional=True, placeholder=empty)
    if isinstance(field, fields.Whole | fields.Numbers):
        return NumberBox(name, 0, -MAX_NUMBER, MAX_NUMBER)
    line = line_edit(name)
    keep_unfinished(line)
    return line


def _value_of(widget: _Input) -> object:
    if isinstance(widget, NumberBox):
        widget.commit()
        if widget.problem:
            raise BadInput(widget.problem)
        return widget.value()
    if isinstance(widget, ComboBox):
        return widget.key()
    return widget.isChecked() if isinstance(widget, QCheckBox) else widget.text().strip() or None


class TemplateChoice(ComboBox):
    """The game's templates and the GM's. `about` says what the chosen one does."""

    def __init__(self, store: CampaignStore, optional: bool = False) -> None:
        self._templates = [*([None] if optional else []), *available_templates(store)]
        names = (sheet.NAME.of(each) if each else tr("No template") for each in self._templates)
        super().__init__(tr("Template"), enumerate(names))
        self.about = label(role="muted", wrap=True)
        self.chosen.connect(self._describe)
        self._describe()

    def template(self) -> Record | None:
        return self._templates[self.currentIndex()] if self._templates else None

    def _describe(self) -> None:
        notes = sheet.NOTES.of(self.template() or {})
        self.about.setText(notes.partition("\n")[0][: fields.MAX_NAME])


class TemplateDialog(_BulkDialog):
    def __init__(self, parent: QWidget, store: CampaignStore, ids: Sequence[str]) -> None:
        super().__init__(parent, store, ids, tr("Apply a template"))
        self._choice = TemplateChoice(store)
        self.body.addWidget(labelled(tr("Template"), self._choice))
        self.body.addWidget(self._choice.about)
        advice = tr("It is added as a trait. Make your own under Campaign, Templates.")
        self.body.addWidget(label(advice, "caption", wrap=True))

    def revise(self) -> int:
        template = self._choice.template()
        return apply_template(self._store, self._ids, template) if template else 0
