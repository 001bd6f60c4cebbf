"""The editor of a GM's own game, and the page that offers to start one."""

from collections.abc import Callable, Sequence
from pathlib import Path as FilePath

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.rules.own_games import copy_of
from broquel.core.errors import BadInput
from broquel.core.fields import Path, Record, Records
from broquel.core.file_writing import write_file
from broquel.core.messages import Message, msg, render, tr
from broquel.exchange.game_files import built_in_text, game_file_text, read_game_file
from broquel.systems import GAME, game_of
from broquel.systems.game_file.checking import BUILT_ON
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import USUAL_HITS
from broquel.systems.game_file.house_rules import (
    ATTACK_FORMULAS,
    ENGINE_NUMBERS,
    STAGES,
    formulas_of,
)
from broquel.systems.game_file.names import ATTACK, DAMAGE, DEFENCE, HP, INITIATIVE
from broquel.systems.game_file.shapes import GameFormula
from broquel.ui.kit import files
from broquel.ui.kit.buttons import button
from broquel.ui.kit.dialogs import show_message
from broquel.ui.kit.layouts import Card
from broquel.ui.kit.notices import EmptyState, Toast
from broquel.ui.kit.text import label, muted
from broquel.ui.rules import wording
from broquel.ui.rules.editor import PageContents, RulesEditor, Topic
from broquel.ui.rules.formula_rows import FormulaRow, TieChoice
from broquel.ui.rules.translations import TranslationsForm

_ABOUT = ("name", "key", "source", "comment")
_TOPICS = (
    Topic("about", msg("Name and board"), "book", (*_ABOUT, "board")),
    Topic("sheet", msg("Attributes and skills"), "character", ("attributes", "skills", "sheet")),
    Topic("gear", msg("Damage and gear"), "armour", ("fields", "types")),
    Topic("numbers", msg("Numbers and pools"), "chart", ("numbers", "pools")),
    Topic("attack", msg("The attack"), "sword", ("attack", "answers")),
    Topic("results", msg("Criticals and tables"), "dice", ("results", "consequences")),
    Topic("harm", msg("Harm"), "heart", ("harm", "wounds", "saves")),
    Topic("turns", msg("Order of play"), "turn", ("turns",)),
    Topic(
        "conditions",
        msg("Conditions and traits"),
        "condition",
        ("conditions", "traits", "templates"),
    ),
    Topic("options", msg("Rulings and stances"), "settings", ("rulings", "stances", "forbidden")),
    Topic("paper", msg("Paper and NPCs"), "print", ("reference", "paper", "npcs")),
    Topic("translations", msg("Translations"), "note", ("translations",)),
)
_NUMBERS_OF = {
    "attack": (ATTACK, DEFENCE, DAMAGE, "damage_bonus"),
    "harm": (HP,),
    "turns": (INITIATIVE,),
}
"""The numbers that a page shows beside its own parts."""


def _game_files() -> list[files.Kind]:
    return [(tr("Game files"), "*.toml")]


def ask_for_game(parent: QWidget, on_read: Callable[[Record], object]) -> None:
    def read(path: FilePath) -> None:
        try:
            record = read_game_file(path)
        except BadInput as error:
            show_message(parent, tr("That game cannot be imported"), str(error), tone="warn")
        else:
            on_read(record)

    files.ask_to_open(parent, tr("Import a game"), _game_files(), read)


def export_game(parent: QWidget, game: DefinedGame) -> None:
    """As the campaign plays it, with its house rules."""

    def write(path: FilePath) -> None:
        text = game_file_text(game.record) if game.rules else built_in_text(game.key)
        write_file(path, text.encode())
        Toast(parent, tr("Saved: {name}", name=path.name))

    files.ask_to_save(parent, tr("Export the game"), str(game.title), _game_files(), write)


class BookGame(EmptyState):
    """For a campaign that plays one of Broquel's games."""

    def __init__(self, store: CampaignStore, on_start: Callable[[Record, Message], object]) -> None:
        game = game_of(store.head)

        def copy() -> None:
            on_start(copy_of(game.key, store.head.name), msg("Make it my own game"))

        def take(record: Record) -> None:
            on_start(record, msg("Import a game"))

        super().__init__(
            "book",
            tr(
                "House rules change it and add to it. To rename or remove its parts too, or to give"
                " it another kind of attack or harm, make a copy your own."
            ),
            button(tr("Make it my own game"), copy, icon="edit", role="primary"),
            button(tr("Import a game…"), lambda: ask_for_game(self, take), icon="import"),
            button(tr("Export the game…"), lambda: export_game(self, game), icon="export"),
            title=tr("This campaign plays “{game}”", game=game.title),
        )


class GameEditor(RulesEditor):
    def __init__(self, store: CampaignStore) -> None:
        super().__init__(store, GAME)
        self.tools.addWidget(button(tr("Import a game…"), self._import, icon="import"))
        self.tools.addWidget(button(tr("Export the game…"), self._export, icon="export"))

    def _import(self) -> None:
        ask_for_game(self, lambda record: self.replace_draft(record, msg("Import a game")))

    def _export(self) -> None:
        if self.is_sound():
            export_game(self, self.rules.game)

    def topics(self) -> Sequence[Topic]:
        """A game that builds on d20 keeps that game's board, roll and harm."""
        if not self.rules.record:
            return (replace(_TOPICS[0], parts=()),)
        if not self.rules.record.get("builds_on"):
            return _TOPICS
        own = (replace(t, parts=tuple(key for key in t.parts if key in BUILT_ON)) for t in _TOPICS)
        return [topic for topic in own if topic.parts]

    def topic_of(self, path: Path) -> str:
        shown = self.shown_topic
        if path[:1] == ("numbers",) and path[2:] == ("formula",):
            key = self.root.at(*path[:2], "key").get()
            if key in _NUMBERS_OF.get(shown, ()):
                return shown
        return super().topic_of(path)

    def fill(self, topic: Topic, page: PageContents) -> None:
        if topic.key == "translations":
            form = TranslationsForm(self.root)
            page.cards.append(Card("", form))
            page.refreshers.append(form.refresh)
            return
        if note := self._house_rules_over(topic):
            page.cards.append(label(note, "warn", wrap=True))
        if topic.key == "about" and topic.parts:
            self.add_form(page, *_ABOUT)
        if topic.key in ("attack", "numbers"):
            page.cards.append(muted(wording.HOW_TO_TYPE, wrap=True))
        self._add_numbers(_NUMBERS_OF.get(topic.key, ()), page)
        for key in (key for key in topic.parts if key not in _ABOUT):
            card = self.add_form(page, key)
            if key in ("attributes", "types"):
                self.add_built_in(card, key)
            if key == "attack":
                choice = TieChoice(self.root.at("attack", "hits"), USUAL_HITS)
                page.refreshers.append(choice.refresh)
                card.body.addWidget(choice)

    def _house_rules_over(self, topic: Topic) -> str:
        """A change to one of these formulas does nothing in this campaign."""
        game, keys = self.rules.game, _NUMBERS_OF.get(topic.key, ())
        names = [
            render(formula.label)
            for formula in formulas_of(game)
            if formula.key in game.definition.house_rules.get("formulas", ())
            if formula.key in keys
            or topic.key == ("attack" if formula.key in ATTACK_FORMULAS else "numbers")
        ]
        return (
            tr("House rules replace these here: {names}", names=", ".join(names)) if names else ""
        )

    def _add_numbers(self, keys: Sequence[str], page: PageContents) -> None:
        numbers = page.shape.by_key["numbers"]
        assert isinstance(numbers, Records)
        field = numbers.shape.by_key["formula"]
        assert isinstance(field, GameFormula)
        listed = self._number_keys()
        rows = []
        for key in (key for key in keys if key in listed):
            holder, hint = self.root.at("numbers", listed.index(key)), wording.name_in_formulas(key)
            own = replace(field, stage=STAGES.get(key, field.stage))
            name = self.rules.game.definition.words.optional(holder.get().get("name"))
            rows.append(
                FormulaRow(page.forms, holder, own, name or ENGINE_NUMBERS.get(key, key), hint)
            )
            page.refreshers.append(rows[-1].refresh)
        if rows:
            page.cards.append(card := Card("", *rows))
            # A row stands for a place in the list, and the first wound takes hit points out of it.
            page.refreshers.append(lambda: card.setVisible(self._number_keys() == listed))

    def _number_keys(self) -> list[str]:
        return [entry["key"] for entry in self.rules.record.get("numbers", ())]
