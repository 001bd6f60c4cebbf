"""A section of records: their list at the left, and the editor of the chosen one at the right."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.core import sheet
from broquel.core.campaign import Kind
from broquel.core.fields import Record
from broquel.core.messages import counted, tr
from broquel.storage.journal import Change, Subject
from broquel.storage.records import RATING
from broquel.ui import lazy_dialogs
from broquel.ui.kit.buttons import action, button, icon_button, popup_menu
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Toast
from broquel.ui.main import on_demand, page, record_commands
from broquel.ui.main.kinds import WORDING, new_record_defaults
from broquel.ui.main.page import Offers, SideBySide
from broquel.ui.main.record_list import RecordList
from broquel.ui.main.selection_page import SelectionPage
from broquel.ui.main.undoing import announce_edit

if TYPE_CHECKING:
    from broquel.ui.editors.character import CharacterEditor
    from broquel.ui.editors.record import RecordEditor
    from broquel.ui.encounters.page import EncounterPage

    Editor = CharacterEditor | RecordEditor | EncounterPage

_LISTED_KEYS = (sheet.NAME.key, sheet.SIDE.key, sheet.TAGS.key, RATING)


def _shows_in_list(change: Change) -> bool:
    before, after = change.before, change.after
    return not before or not after or any(before.get(k) != after.get(k) for k in _LISTED_KEYS)


class RecordPage(SelectionPage):
    fight_begun = Signal(object)
    import_wanted = Signal()

    def __init__(self, store: CampaignStore, kind: Kind) -> None:
        super().__init__(store, kind)
        self._row = 0
        self._editor: Editor | None = None
        self._notice: QWidget | None = None
        self._new = button(WORDING[kind].new, self.runner(page.NEW), icon="add")
        self._more = icon_button("more", tr("More actions"), lambda: self.open_menu(self._more))
        self._generate = None
        if kind == "characters":
            tip = tr("Make varied, named NPCs from the selected character")
            self._generate = button(
                tr("Generate…"), self.runner(page.GENERATE), icon="dice", tip=tip
            )
        first: list[QWidget] = [self._new, self._more]
        second: list[QWidget] = []
        if self._generate:
            bestiary = button(page.BESTIARY.label, self.runner(page.BESTIARY), icon="book")
            second = [bestiary, self._generate]
        if self._has_compendium:
            second = [button(page.COMPENDIUM.label, self.runner(page.COMPENDIUM), icon="book")]
        if self._has_classes:
            first.insert(1, button(tr("Hero…"), self.runner(page.HERO), tip=page.HERO.label))
        self.list = RecordList(store, kind, first, second)
        self._detail = QStackedWidget()
        column(SideBySide(self.list, self._detail), on=self)
        table = self.list.table
        table.picked.connect(self._picked)
        table.customContextMenuRequested.connect(
            lambda at: self.open_menu(table, table.viewport().mapToGlobal(at))
        )
        self.delete_with_key(table)
        self.list.requeried.connect(lambda: self._choose(self.ids[:1], scroll=False))
        self.setFocusProxy(table)

    def commit(self) -> None:
        if self._editor:
            self._editor.commit()

    def place(self) -> tuple[Subject, str]:
        return self.kind, next(iter(self.ids), "")

    def go_to(self, subject: Subject, id: str) -> None:
        self.commit()
        if id and self.store.get(self.kind, id):
            self.reveal([id])
        else:
            self._choose(self.ids or self._nearest())

    def reveal(self, ids: Sequence[str]) -> None:
        if self.list.is_filtered and self.list.table.listing.row_of(ids[0]) is None:
            self.list.show_all()
        self._choose(ids)

    def offers(self) -> Offers:
        own = [(page.NEW, self._begin), (page.FIND, self.list.focus_search)]
        if self.kind == "characters":
            own.append((page.BESTIARY, self._open_bestiary))
        if self._has_classes:
            own.append((page.HERO, self._add_hero))
        if self._has_compendium:
            own.append((page.COMPENDIUM, self._open_compendium))
        if self.kind == "gear":
            own.append((page.STARTER_GEAR, self._add_starter_gear))
        return [*own, *record_commands.offers(self)]

    @property
    def _has_classes(self) -> bool:
        return self.kind == "characters" and "class" in self.store.game.schema.character.by_key

    @property
    def _has_compendium(self) -> bool:
        return self.kind == "gear" and self.store.game.has_compendium

    def _open_compendium(self) -> None:
        self.commit()
        on_demand.gear_compendium.open_compendium(self, self.store, self.reveal)

    def _open_bestiary(self) -> None:
        lazy_dialogs.bestiary.BestiaryDialog(
            self, self.store, lambda ids, _: self.reveal(ids)
        ).open()

    def _add_hero(self) -> None:
        lazy_dialogs.hero.HeroDialog(self, self.store, self.reveal).open()

    def _add_starter_gear(self) -> None:
        if count := on_demand.starting.add_starter_gear(self.store):
            news = counted("{n} entry was added.", "{n} entries were added.", count)
            announce_edit(self, self.store.workspace, news)
        else:
            Toast(self, tr("There is no starter gear that the list lacks."))

    def follow(self, changes: Sequence[Change]) -> None:
        ours = [change for change in changes if change.subject == self.kind]
        if any(map(_shows_in_list, ours)):
            self.list.reload()
            gone = {change.id for change in ours if change.after is None}
            self._choose([id for id in self.ids if id not in gone] or self._nearest())

    def _nearest(self) -> list[str]:
        listing = self.list.table.listing
        return listing.ids(min(self._row, listing.count - 1), 1) if listing.count else []

    def _picked(self, ids: list[str]) -> None:
        # Storing a new name reloads the list, which then needs its selection back.
        listing = self.list.table.listing
        self.commit()
        if listing is not self.list.table.listing:
            self.list.table.select(ids, scroll=False)
        self._row = max(0, self.list.table.currentIndex().row())
        self._show(ids)

    def _choose(self, ids: Sequence[str], scroll: bool = True) -> None:
        self._row = self.list.table.select(ids, scroll) or 0
        if not ids or list(ids) != self.ids:
            self._show(ids)

    def _show(self, ids: Sequence[str]) -> None:
        self.ids = list(ids)
        if self._notice:
            self._detail.removeWidget(self._notice)
            self._notice.deleteLater()
            self._notice = None
        if len(ids) == 1:
            self._edit(ids[0])
        else:
            has_records = bool(self.list.table.listing.count) or self.list.is_filtered
            self._notice = on_demand.selection_notice.notice_for(
                self, has_records, self.import_wanted.emit
            )
            self._detail.setCurrentIndex(self._detail.addWidget(self._notice))
        self._more.setEnabled(bool(ids))
        if self._generate:
            self._generate.setEnabled(len(ids) == 1)
        self.moved.emit()

    def _edit(self, id: str) -> None:
        if self._editor is None:
            self._editor = self._make_editor()
            self._detail.addWidget(self._editor)
        self._editor.show_record(id)
        self._detail.setCurrentWidget(self._editor)

    def _make_editor(self) -> "Editor":
        if self.kind == "characters":
            return on_demand.character_editor.CharacterEditor(self.store)
        if self.kind == "encounters":
            editor = on_demand.encounter_page.EncounterPage(self.store)
            editor.fight_begun.connect(self.fight_begun)
            return editor
        return on_demand.record_editor.RecordEditor(self.store, self.kind)

    def _begin(self) -> None:
        choices = new_record_defaults(self.store.game, self.kind)
        if len(choices) == 1:
            self._add(choices[0][1])
            return
        menu = popup_menu(self._new)
        for name, record in choices:
            action(menu, name).triggered.connect(lambda _=False, record=record: self._add(record))

    def _add(self, record: Record) -> None:
        added = self.store.put(self.kind, record, WORDING[self.kind].new)
        self.reveal([sheet.ID.of(added)])
        if self._editor:
            self._editor.focus_name()
