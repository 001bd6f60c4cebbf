"""What both editors of rules are: pages of forms, what they would change, and a bar to apply it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.suggestions import referred
from broquel.app.rules.draft import RulesDraft
from broquel.app.rules.trial import Trial
from broquel.core import sheet
from broquel.core.ability_fields import ENDS
from broquel.core.errors import BadInput
from broquel.core.fields import Field, Option, Path, Record, Shape
from broquel.core.messages import Message, msg, render, tr
from broquel.storage.journal import Change
from broquel.systems import game_of
from broquel.ui.editors.editor import FORM_WIDTH, Editor
from broquel.ui.editors.focus import select
from broquel.ui.kit.buttons import button
from broquel.ui.kit.dialogs import show_message
from broquel.ui.kit.icons import icon
from broquel.ui.kit.layouts import Card, boxed, clear, column, row, rule, scrolling
from broquel.ui.kit.side_panel import WithSidePanel
from broquel.ui.kit.text import label
from broquel.ui.kit.theme import styled
from broquel.ui.kit.typing_timer import TypingTimer
from broquel.ui.rules.forms import Forms
from broquel.ui.rules.side_panel import AttackTrial, SheetChanges

_PAUSE_MILLISECONDS = 450
_CONTENTS_WIDTH = 216
_SIDE_WIDTH = 300
_PAGE_WIDTH = 820


class Topic(Struct, frozen=True):
    """One page of an editor."""

    key: str
    title: Message
    icon: str
    parts: tuple[str, ...]
    """The keys of the record that it shows."""


class PageContents:
    """The cards of the page in view, and what keeps each up to date."""

    def __init__(self, forms: Forms, shape: Shape) -> None:
        self.forms, self.shape = forms, shape
        self.cards: list[QWidget] = []
        self.refreshers: list[Callable[[], object]] = []


class RulesEditor(Editor):
    moved = Signal()
    """What can be undone has changed."""
    applied = Signal()

    def __init__(self, store: CampaignStore, part: str) -> None:
        super().__init__(store)
        self.rules = RulesDraft(store, part)
        self._setting = f"page of {part} {store.id}"
        self._topics: Sequence[Topic] = ()
        self._topic = str(store.workspace.setting(self._setting, ""))
        self._page = PageContents(Forms(self.rules, self._finished), Shape())
        self._is_stale = True
        self._now: Trial | None = None
        self._compared: Record = {}
        """The rules that the side panel shows."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._paused)
        self._keeping = TypingTimer(self, self.rules.keep)
        self._contents = styled(QListWidget(), role="flat")
        self._contents.setAccessibleName(tr("Parts of the rules"))
        self._contents.setIconSize(QSize(18, 18))
        self._contents.setWordWrap(True)
        self._contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._contents.currentRowChanged.connect(self._topic_chosen)
        self._cards = column(spacing=10)
        inner = boxed(column(self._cards, None, margin=12))
        inner.setMaximumWidth(_PAGE_WIDTH)
        self._area = scrolling(inner)
        self.trial, self._changes = AttackTrial(store), SheetChanges(store)
        self.tools = column(spacing=4)
        left = boxed(column((self._contents, 1), self.tools, margin=8), "panel")
        left.setFixedWidth(_CONTENTS_WIDTH)
        shown = boxed(column(self.trial, rule(), self._changes, None, spacing=12, margin=12))
        right = boxed(column(scrolling(shown)), "panel")
        middle = boxed(column((self._area, 1), rule(), self._make_bar(), spacing=0))
        page = WithSidePanel(middle, right, tr("Show the trial attack"), _SIDE_WIDTH, FORM_WIDTH)
        row(left, rule(True), (page, 1), spacing=0, on=self)
        self.setFocusProxy(self._contents)
        self._open()

    def _make_bar(self) -> QWidget:
        self._status = label("", wrap=True)
        self._status.setAccessibleName(tr("State of the rules"))
        self._status.setMinimumWidth(1)
        self._locate = button(tr("Show the mistake"), self._reveal_problem, role="quiet")
        self._discard = button(tr("Discard the changes"), self._discard_changes)
        self._apply = button(tr("Apply"), self._apply_changes, role="primary")
        self._apply.setMinimumWidth(90)
        bar = row(4, (self._status, 1), self._locate, self._discard, self._apply, margin=8)
        return boxed(bar, "panel")

    def topics(self) -> Sequence[Topic]:
        raise NotImplementedError

    def fill(self, topic: Topic, page: PageContents) -> None:
        for key in topic.parts:
            self.add_form(page, key)

    @property
    def shown_topic(self) -> str:
        return self._topic

    def topic_of(self, path: Path) -> str:
        return next((t.key for t in self._topics if path and path[0] in t.parts), self._topic)

    def add_form(self, page: PageContents, *keys: str) -> Card:
        form = page.forms.form(self.root, page.shape, keys)
        page.refreshers.append(form.refresh)
        page.cards.append(card := Card("", form))
        return card

    def add_built_in(self, card: Card, key: str) -> None:
        """Name the attributes or the types that the game has besides those of the draft."""
        game = self.rules.game
        own = (*game.rules.get(self.rules.part, {}).get(key, ()), *self.rules.record.get(key, ()))
        added = game.definition.house_rules.get(key, ())
        listed, fields = {entry["key"] for entry in (*own, *added)}, game.definition.fields
        options = (fields.attributes if key == "attributes" else fields.types).options
        if names := ", ".join(option.key for option in options if option.key not in listed):
            note = tr("The book already has {names}.", names=names)
            card.body.addWidget(label(note, "caption", wrap=True))

    # The draft

    def save(self, before: Record, after: Record, label: Message, merge: str) -> None:
        self.rules.change(after, label, self._topic, merge)
        self._changed(at_once=not merge)

    def suggest(self, field: Field[Any]) -> list[Option]:
        """With the conditions and pools of the draft, which the campaign may not have yet."""
        game, found = self.rules.game, super().suggest(field)
        own = []
        if field.key in (sheet.CONDITION.key, ENDS.key):
            own = [Option(each.name, each.label) for each in game.conditions]
        elif referred(field) == sheet.POOLS.key:
            own = [Option(pool["name"], pool["name"]) for pool in game.record.get("pools", ())]
        return list({option.key: option for option in (*own, *found)}.values())

    def amend(self, before: Record, after: Record) -> Record:
        return self.rules.amended(before, after)

    def replace_draft(self, record: Record, label: Message) -> None:
        self.rules.change(record, label)
        self._reopen()

    def step(self, redo: bool) -> Message:
        """Undo or redo a change to the draft, and say what it was."""
        edit = self.rules.step(redo)
        if edit.page == self._topic:
            self._changed(at_once=True)
            self.draft.follow(self.rules.record)
        else:
            self._topic = edit.page or self._topic
            self._reopen()
        return edit.label

    def _reopen(self) -> None:
        self._open()
        self._changed(at_once=True)

    def _open(self) -> None:
        self._page.refreshers.clear()
        self.rules.check()
        self.draft.open(self.rules.loose_shape, self.rules.record)
        self._show_topics()
        self._show_status()

    def _changed(self, at_once: bool) -> None:
        self._is_stale = True
        self._keeping.typed()
        self._pause.start(0 if at_once else _PAUSE_MILLISECONDS)
        self._show_status()
        self.moved.emit()

    def refresh(self) -> None:
        for refresh in self._page.refreshers:
            refresh()

    def follow(self, changes: Sequence[Change]) -> None:
        """A change to the stored rules builds the whole page again, so only the rest matter."""
        self._is_stale, self._now = True, None
        if self.isVisible():
            self._pause.start(0)

    def commit(self) -> None:
        super().commit()
        self._keeping.flush()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start(0)

    # Pages

    def _show_topics(self) -> None:
        self._topics = self.topics()
        keys = [topic.key for topic in self._topics]
        with QSignalBlocker(self._contents):
            self._contents.clear()
            for topic in self._topics:
                self._contents.addItem(QListWidgetItem(icon(topic.icon), render(topic.title)))
            self._contents.setCurrentRow(keys.index(self._topic) if self._topic in keys else 0)
        self._topic_chosen(self._contents.currentRow())

    def _topic_chosen(self, position: int) -> None:
        self.commit()
        self.rules.check()
        topic = self._topics[position]
        self._topic = topic.key
        self.store.workspace.remember(self._setting, topic.key)
        self._page = PageContents(Forms(self.rules, self._finished), self.rules.shape())
        self.fill(topic, self._page)
        clear(self._cards)
        for card in self._page.cards:
            self._cards.addWidget(card)
            card.show()
        self._area.verticalScrollBar().setValue(0)
        self.draft.show()
        self._pause.start(0)

    # Checking and applying

    def _finished(self) -> None:
        if self._is_stale:
            self._pause.start(0)

    def _focus_moved(self) -> None:
        super()._focus_moved()
        self._finished()

    def _paused(self) -> None:
        if QApplication.activePopupWidget():  # A name is being chosen, so it is no mistake yet.
            self._pause.start(_PAUSE_MILLISECONDS)
        elif self.isVisible():
            self._check()

    def _check(self) -> None:
        self._pause.stop()
        self.rules.check()
        self._page.forms.show_problem(self.rules.problem)
        self._show_status()
        self._is_stale = False
        if self._now is None or self._compared != self.rules.game.rules:
            self._compared = self.rules.game.rules
            now = self._now = self._now or Trial(self.store, game_of(self.store.head))
            is_other = self.rules.game.rules != now.game.rules
            draft = Trial(self.store, self.rules.game) if is_other else now
            self.trial.compare(now, draft)
            self._changes.compare(now, draft)

    def _show_status(self) -> None:
        rules = self.rules
        text, role = tr("These rules are in force."), "muted"
        if rules.problem:
            text, role = str(rules.problem), "error"
        elif rules.is_changed:
            text, role = tr("Not applied yet. A fight under way keeps the rules that it has."), ""
        styled(self._status, role=role).setText(text)
        self._locate.setVisible(bool(rules.problem and rules.problem.path))
        self._discard.setVisible(rules.is_changed)
        self._apply.setEnabled(rules.is_changed)

    def _reveal_problem(self) -> None:
        if problem := self.rules.problem:
            keys = [topic.key for topic in self._topics]
            self._contents.setCurrentRow(keys.index(self.topic_of(problem.path)))
            self._page.forms.reveal(problem.path)
            self._page.forms.show_problem(problem)

    def _discard_changes(self) -> None:
        self.replace_draft(self.rules.stored, msg("Discard the changes"))

    def is_sound(self) -> bool:
        """Whether the draft can be used. If not, the GM is taken to the mistake."""
        self.commit()
        self._check()
        if refused := self._page.forms.refused:
            select(refused.widget)
        else:
            self._reveal_problem()
        return not (refused or self.rules.problem)

    def _apply_changes(self) -> None:
        if not self.is_sound():
            return
        try:
            change = self.rules.apply()
        except BadInput as error:
            show_message(self, tr("These rules cannot be applied"), str(error), tone="warn")
            return
        self._reopen()
        self.applied.emit()
        if change.kept:
            lines = [*map(render, change.kept), "", tr("A kept value comes back if its rule does.")]
            show_message(self, tr("The rules are applied"), "\n".join(lines))
