"""A game's texts, each with a field for its translation into one language."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from broquel.app.prep.drafts import DraftField
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.languages import ENGLISH, LANGUAGES, in_language
from broquel.core.messages import LANGUAGE, Message, msg, template_of, tr
from broquel.systems.game_file.shapes import MAX_PROSE
from broquel.systems.game_file.texts import messages_of
from broquel.ui.kit.inputs import Segmented, line_edit
from broquel.ui.kit.layouts import STRETCH, clear, column, row
from broquel.ui.kit.text import label, muted, set_tip

_LONGEST_HINT = 32
_KEY = "translations"
_CHANGE = msg("Change a translation")


class TranslationsForm(QWidget):
    def __init__(self, root: DraftField) -> None:
        super().__init__()
        self._root = root
        others = [code for code in LANGUAGES if code != LANGUAGE.get()]
        used = [code for code in root.get().get(_KEY, {}) if code in others]
        self._code = next(iter([*used, *others]), ENGLISH)
        self._language = Segmented(tr("Language"), list(LANGUAGES.items()))
        self._language.set_key(self._code)
        self._language.chosen.connect(self._choose)
        self._error = label("", "error", wrap=True)
        self._error.hide()
        self._rows = column()
        self._lines: dict[str, list[QLineEdit]] = {}
        purpose = tr("An empty field shows what is used now. Words in curly brackets must stay.")
        heading = row(label(tr("Translate into"), "heading"), 8, self._language, STRETCH)
        column(heading, muted(purpose, wrap=True), self._error, self._rows, on=self)
        self._build()

    @property
    def _translated(self) -> Record:
        found: Record = self._root.at(_KEY, self._code).get() or {}
        return found

    def _choose(self, code: str) -> None:
        self._code = code
        self._build()

    def _texts(self) -> Iterator[tuple[str, tuple[Message, ...]]]:
        """The game's, and then those that only its translations still have."""
        own = dict(messages_of(self._root.get()))
        yield from own.items()
        for text, translation in self._translated.items():
            if text not in own:
                yield text, (Message(text),) * len(_forms(translation))

    def _build(self) -> None:
        clear(self._rows)
        self._lines.clear()
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        for position, (text, messages) in enumerate(self._texts()):
            names = [tr("{text} (one)", text=text), tr("{text} (several)", text=text)]
            forms = zip(names if messages[1:] else [text], messages, strict=True)
            self._lines[text] = [self._line(text, *form) for form in forms]
            original = label(text, wrap=True)
            original.setMinimumWidth(1)
            grid.addWidget(original, position, 0, Qt.AlignmentFlag.AlignVCenter)
            grid.addLayout(row(*self._lines[text]), position, 1)
        self._rows.addWidget(table)
        self.refresh()

    def _line(self, text: str, name: str, message: Message) -> QLineEdit:
        line = line_edit(name)
        with in_language(self._code):
            usual = template_of(message)
        line.setPlaceholderText(shorten(usual, _LONGEST_HINT, placeholder="…"))
        set_tip(line, usual if len(usual) > _LONGEST_HINT else "")
        line.setMaxLength(MAX_PROSE)
        line.textEdited.connect(lambda: self._typed(text))
        return line

    def _typed(self, text: str) -> None:
        """Of a singular and a plural, one that is given alone serves for both."""
        typed = [form for line in self._lines[text] if (form := line.text().strip())]
        value = typed if typed[1:] else next(iter(typed), None)
        try:
            self._root.at(_KEY, self._code, text).put(value, _CHANGE, typed=True)
        except BadInput as error:
            self._error.setText(str(error))
            self._error.show()
        else:
            self._error.hide()

    def refresh(self) -> None:
        """What is being typed is left alone."""
        translated = self._translated
        for text, lines in self._lines.items():
            forms = _forms(translated.get(text, ""))
            if forms != ([form for line in lines if (form := line.text().strip())] or [""]):
                for line, form in zip(lines, [*forms, ""], strict=False):
                    line.setText(form)
                    line.setCursorPosition(0)


def _forms(translation: Any) -> list[str]:
    return [translation] if isinstance(translation, str) else list(translation)
