"""The character editor: the sheet, and beside it the numbers that follow from it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.drafts import DraftField
from broquel.app.prep.gear import following_names
from broquel.app.prep.item_renames import with_renames_followed
from broquel.app.prep.suggestions import suggestions
from broquel.core import sheet
from broquel.core.explained import Term
from broquel.core.fields import Field, Option, Record, Records, changed
from broquel.core.fight.state import Fight
from broquel.core.game import Stat
from broquel.core.items import items
from broquel.core.messages import Message, msg, tr
from broquel.core.notation.syntax import Name
from broquel.core.npc_defaults import FIRST_HEALTH
from broquel.core.schema import Group
from broquel.storage.journal import Change
from broquel.systems.hit_points import HP
from broquel.ui.editors import on_demand
from broquel.ui.editors.computed import ComputedPanel
from broquel.ui.editors.controls import Control
from broquel.ui.editors.editor import FORM_WIDTH, SIDE_WIDTH, KindEditor
from broquel.ui.editors.folded_group import FoldedGroup
from broquel.ui.editors.form import Form, control_for
from broquel.ui.editors.items import CarriedItems, ItemList, item_summary
from broquel.ui.editors.portrait import Portrait
from broquel.ui.editors.texts import TitleControl
from broquel.ui.kit.buttons import button
from broquel.ui.kit.layouts import Card, Item, Section, boxed, column, row, scrolling
from broquel.ui.kit.side_panel import WithSidePanel
from broquel.ui.kit.text import label

if TYPE_CHECKING:
    from broquel.ui.editors.carried_health import CarriedHealthPanel
    from broquel.ui.editors.class_panel import ClassPanel
    from broquel.ui.forecast.sheet_odds import SheetOdds

_CLASS = "class"
_CLASS_KEYS = (_CLASS, "class_level", "fighting_style")
"""These have a line of their own."""


class CharacterEditor(KindEditor):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__(store, "characters")
        self._rulings = store.head.rulings
        self._carried = CarriedItems(store)
        self._forms: list[Form] = []
        self._folded: list[FoldedGroup] = []
        self._class_place = column()
        self._class: ClassPanel | None = None
        self._present: CarriedHealthPanel | None = None
        self._odds: SheetOdds | None = None
        self._portrait = Portrait(store.workspace, self.root)
        self._computed = ComputedPanel(self._override)
        self._odds_section: Section | None = None
        self._from_game = label("", "caption", wrap=True)
        self._gear = Card("", self._form(*store.game.schema.lists.values()))
        self._gear.body.setSpacing(2)
        if store.game.has_compendium:
            browse = button(
                tr("Add from the compendium…"), self._open_compendium, icon="book", role="quiet"
            )
            self._gear.body.insertLayout(0, row(None, browse))
        self._cards = column(self._own_card(), self._gear, spacing=8)
        self._page = column(self._cards, None, margin=12)
        self._sheet = scrolling(boxed(self._page))
        # Most sheets need it, and finding that out would lay the first one out twice.
        self._sheet.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._reserve_scroll_bar(True)
        self._beside = column(self._computed, spacing=0)
        side = boxed(column(scrolling(boxed(self._beside))), "panel")
        side.setAccessibleName(tr("Computed numbers"))
        name = tr("Show the computed numbers")
        row(WithSidePanel(self._sheet, side, name, SIDE_WIDTH, FORM_WIDTH), on=self.content)

    def focus_name(self) -> None:
        self._head.focus_on(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._odds_section is None:
            QTimer.singleShot(0, self, self._build_lower_part)

    def _build_lower_part(self) -> None:
        """What is at the bottom of a sheet, mostly out of sight, waits for the first paint."""
        if self._odds_section is not None:
            return
        self._odds_section = Section(tr("Odds"), expanded=False)
        self._odds_section.toggled.connect(self._show_odds)
        self._gear.body.addWidget(self._form(sheet.MULTIATTACKS, sheet.POOLS))
        self._gear.body.addWidget(self._from_game)
        self._cards.addWidget(Card("", self._odds_section))
        self._cards.addWidget(Card("", self._form(sheet.NOTES)))
        self.draft.show()
        bar = self._sheet.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: self._reserve_scroll_bar(most > 0))
        self._sheet.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._reserve_scroll_bar(bar.maximum() > 0)

    def _reserve_scroll_bar(self, is_there: bool) -> None:
        """The scroll bar stands in the margin, so that no field moves when it comes or goes."""
        self._page.setContentsMargins(12, 12, 1 if is_there else 12, 12)

    def _open_compendium(self) -> None:
        self.commit()
        game = self.store.game
        on_demand.compendium_dialog.CompendiumDialog(
            self,
            game.compendium(),
            lambda key, item: item_summary(game, self._carried.fighter, key, item),
            self._add_item,
            [(key, sheet.NAME.of(item)) for key, item in items(self.draft.record)],
        ).open()

    def _add_item(self, key: str, item: Record) -> None:
        listed = self.root.at(key)
        listed.put([*(listed.get() or ()), item], msg("Add {name}", name=sheet.NAME.of(item)))

    def _own_card(self) -> Card:
        schema = self.store.game.schema
        self._head = self._form(sheet.NAME, sheet.SIDE, sheet.TAGS)
        head = row(self._portrait, (self._head, 1), spacing=10)
        head.setAlignment(self._portrait, Qt.AlignmentFlag.AlignTop)
        groups: list[Item] = []
        for position, group in enumerate(schema.groups):
            if all(field.advanced for field in group.fields):
                form = Form(self.root, schema.character, group.fields, self._control, hints=False)
                self._folded.append(FoldedGroup(group, form, partial(self._figures, group)))
                groups += [4, self._folded[-1]]
                continue
            # The first group follows the name, and a group may be named by its first field.
            if position and group.title != group.fields[0].label:
                groups += [8, label(group.title, "strong")]
            groups.append(self._form(*(f for f in group.fields if f.key not in _CLASS_KEYS)))
            if of_class := [field for field in group.fields if field.key in _CLASS_KEYS]:
                groups += [self._form(*of_class), self._class_place]
        own = Card("", head, 4, *groups)
        own.body.setSpacing(0)
        return own

    def _figures(self, group: Group) -> list[tuple[Term, bool]]:
        """What those of the group's fields that can be left to the rules come to."""
        game, fighter = self.store.game, self._carried.fighter
        keys = (field.key for field in group.fields if field.key in game.schema.vocabulary.own)
        return [(game.number(Fight(), fighter, Name(key)), not key.endswith("dc")) for key in keys]

    def _form(self, *fields: Field[Any]) -> Form:
        shape = self.store.game.schema.character
        self._forms.append(Form(self.root, shape, fields, self._control, hints=False))
        return self._forms[-1]

    def _control(self, draft_field: DraftField, field: Field[Any]) -> Control[Any]:
        if isinstance(field, Records) and field.key in self.store.game.schema.lists:
            return ItemList(draft_field, field, self._carried)
        return (
            TitleControl(draft_field, field)
            if field == sheet.NAME
            else control_for(draft_field, field)
        )

    def suggest(self, field: Field[Any]) -> list[Option]:
        return suggestions(self.store, self.draft.record, field)

    def amend(self, before: Record, after: Record) -> Record:
        game = self.store.game
        is_first_class = _CLASS in after and _CLASS not in before
        if is_first_class and after.get(HP.key) == FIRST_HEALTH:  # It was never the GM's choice.
            after = changed(after, (HP.key,), None)
        after = following_names(before, game.completed(after))
        return with_renames_followed(game.schema, before, after)

    def opening(self, record: Record) -> None:
        self._carried.made.clear()
        self._sheet.verticalScrollBar().setValue(0)

    def further_changes(self, before: Record, after: Record) -> list[Change]:
        return list(self._carried.changes(before, after))

    def follow(self, changes: Sequence[Change]) -> None:
        subjects = {change.subject for change in changes}
        is_own = changes[0].after is self.draft.record
        if "gear" in subjects and not is_own:
            self._carried.forget_entries()
        if "campaign" in subjects:
            self._rulings = self.store.head.rulings
        super().follow(changes)
        if subjects & {"gear", "campaign"} and not is_own:
            self.draft.show()

    def refresh(self) -> None:
        record = self.draft.record
        self._carried.show(record)
        self._portrait.refresh()
        for form in self._forms:
            form.refresh()
        for group in self._folded:
            group.show_record(record)
        self._show_class(record)
        stats = self.store.game.stats(self._carried.fighter, self._rulings)
        self._computed.show_stats(stats, sheet.OVERRIDES.of(record))
        self._show_present(bool(sheet.PRESENT.of(record)))
        self._show_common_parts(record)
        if self._odds:
            self._odds.show_character(record)

    def _show_common_parts(self, record: Record) -> None:
        """The pools and traits that the game gives it in a fight."""
        if self._odds_section is None:
            return
        whole = self.store.game.with_common_parts(record)
        given = [
            f"{sheet.NAME.of(entry)} {entry.get(sheet.MAXIMUM.key, '')}".strip()
            for key in (sheet.POOLS.key, sheet.TRAITS)
            for entry in whole.get(key, ())
            if entry not in record.get(key, ())
        ]
        self._from_game.setText(tr("The game's rules add: {names}", names=", ".join(given)))
        self._from_game.setVisible(bool(given))

    def _show_class(self, record: Record) -> None:
        """The classes' files wait for the first paint."""
        if _CLASS in record and self._class is None and self._odds_section is not None:
            label = msg("Use the class's values")
            self._class = on_demand.class_panel.ClassPanel(lambda new: self._replace(new, label))
            self._class_place.addWidget(self._class)
        if self._class:
            self._class.setVisible(_CLASS in record)
            self._class.show_character(record)

    def _replace(self, record: Record, label: Message) -> None:
        self.store.put("characters", record, label)

    def _show_present(self, is_carried: bool) -> None:
        if is_carried and self._present is None:
            self._present = on_demand.carried_health.CarriedHealthPanel(self.store)
            self._beside.insertWidget(0, self._present)
        if self._present:
            self._present.setVisible(is_carried)
            self._present.show_fighter(self._carried.fighter)

    def _show_odds(self) -> None:
        if self._odds_section and self._odds is None:
            self._odds = on_demand.sheet_odds.SheetOdds(self.store)
            self._odds_section.body.addWidget(self._odds)
            self._odds.show_character(self.draft.record)

    def _override(self, stat: Stat, value: int | None) -> None:
        overrides = {**sheet.OVERRIDES.of(self.draft.record), stat.key: value}
        kept = {key: number for key, number in overrides.items() if number is not None}
        name = stat.term.label
        cleared = msg("Clear the override of {name}", name=name)
        edit = cleared if value is None else msg("Override {name}", name=name)
        self.root.at(sheet.OVERRIDES.key).put(kept or None, edit)
