"""The editor of a campaign's house rules."""

from collections.abc import Sequence

from msgspec.structs import replace

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.fields import Record
from broquel.core.messages import Message, msg, tr
from broquel.systems import HOUSE_RULES
from broquel.systems.game_file.definition import numbers_of
from broquel.systems.game_file.house_rules import (
    ATTACK_FORMULAS,
    ENGINE_NUMBERS,
    ChangeableFormula,
    formulas_of,
)
from broquel.systems.game_file.names import ATTACK, DAMAGE, INITIATIVE, Stage
from broquel.systems.game_file.shapes import Formulas
from broquel.ui.kit.buttons import button
from broquel.ui.kit.layouts import Card
from broquel.ui.kit.text import label, muted
from broquel.ui.rules import wording
from broquel.ui.rules.editor import PageContents, RulesEditor, Topic
from broquel.ui.rules.formula_rows import FormulaRow, TieChoice

_TOPICS = (
    Topic("formulas", msg("Formulas"), "edit", ("formulas",)),
    Topic("attributes", msg("Attributes and skills"), "character", ("attributes", "skills")),
    Topic("numbers", msg("Numbers and pools"), "chart", ("numbers", "pools")),
    Topic("types", msg("Damage and gear"), "armour", ("types", "fields")),
    Topic("results", msg("Criticals and tables"), "dice", ("results", "consequences")),
    Topic("traits", msg("Traits"), "trait", ("traits",)),
    Topic("ties", msg("Ties"), "turn", ("ties",)),
)
_SHEET, _ATTACK = msg("On the sheet"), msg("In an attack")
_PARTS = msg("Parts of other formulas")
_ATTACK_ORDER = (ATTACK, "roll", "against", "hits", DAMAGE, "damage_bonus")


class HouseRulesEditor(RulesEditor):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__(store, HOUSE_RULES)
        self._clear = button(tr("All back to the book"), self._clear_all, icon="undo", role="quiet")
        self.tools.addWidget(self._clear)
        self.moved.connect(self._offer_clearing)
        self._offer_clearing()

    def _offer_clearing(self) -> None:
        self._clear.setEnabled(any(self.rules.record.values()))

    def _clear_all(self) -> None:
        self.replace_draft({}, msg("All back to the book"))

    def topics(self) -> Sequence[Topic]:
        return _TOPICS

    def fill(self, topic: Topic, page: PageContents) -> None:
        if topic.key == "formulas":
            return self._add_formulas(page)
        game = self.rules.game
        if topic.key == "ties":
            hits = next(formula for formula in formulas_of(game) if formula.key == "hits")
            choice = TieChoice(self.root.at("formulas", "hits"), hits.book or "")
            page.cards.append(Card(tr("Ties in an attack"), choice))
            page.refreshers.append(choice.refresh)
        for key in topic.parts:
            card = self.add_form(page, key)
            if key in ("attributes", "types"):
                self.add_built_in(card, key)
            elif note := self._what_the_book_has(key):
                card.body.addWidget(label(note, "caption", wrap=True))
        return None

    def _what_the_book_has(self, key: str) -> str:
        game = self.rules.game
        if key == "ties":
            ties = "; ".join(tie["first"] for tie in game.book.get("turns", {}).get("ties", ()))
            return ties and tr("Yours take the place of the book's: {names}", names=ties)
        names = [_name(entry) for entry in game.book.get(key, ()) if key != "numbers"]
        return tr("The book already has {names}.", names=", ".join(names)) if names else ""

    def _add_formulas(self, page: PageContents) -> None:
        fields = page.shape.by_key["formulas"]
        assert isinstance(fields, Formulas)
        assert fields.fields
        rows: list[tuple[Message, FormulaRow]] = []
        formulas = formulas_of(self.rules.game)
        if all(formula.key != INITIATIVE for formula in formulas):
            formulas.append(
                ChangeableFormula(INITIATIVE, ENGINE_NUMBERS[INITIATIVE], "", "", Stage.SHEET)
            )
        for formula in sorted(formulas, key=_order):
            if formula.key not in fields.fields:
                continue
            hint = wording.HINTS.get(formula.key, "")
            if formula.key not in ATTACK_FORMULAS and formula.label != formula.key:
                hint = wording.name_in_formulas(formula.key)
            holder = self.root.at("formulas")
            field = replace(fields.fields[formula.key], key=formula.key)
            made = FormulaRow(page.forms, holder, field, formula.label, hint, formula.book or "")
            rows.append((self._group(formula), made))
            page.refreshers.append(made.refresh)
        page.cards.append(muted(wording.HOW_TO_TYPE, wrap=True))
        for title in (_SHEET, _ATTACK, _PARTS):
            if own := [made for group, made in rows if group == title]:
                page.cards.append(Card(title, *own))

    def _group(self, formula: ChangeableFormula) -> Message:
        if formula.key in (*_ATTACK_ORDER, *ATTACK_FORMULAS):
            return _ATTACK
        entry = numbers_of(self.rules.game.book).get(formula.key, {})
        return _SHEET if entry.get("name") or formula.key in ENGINE_NUMBERS else _PARTS


def _name(entry: Record) -> str:
    return str(entry.get("key") or entry["name"])


def _order(formula: ChangeableFormula) -> int:
    """Those of an attack, as they are used."""
    if formula.key in _ATTACK_ORDER:
        return _ATTACK_ORDER.index(formula.key)
    return len(_ATTACK_ORDER)
