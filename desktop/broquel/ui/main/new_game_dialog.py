"""The dialog that starts a GM's own game, in a campaign of its own."""

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.rules.own_games import copy_of, new_campaign_for
from broquel.core import sheet
from broquel.core.errors import at
from broquel.core.fields import Record
from broquel.core.messages import msg, render, tr
from broquel.systems import GAME, STARTER_KEYS, TEXT_KEYS, game_named
from broquel.ui.kit.buttons import button, check_box
from broquel.ui.kit.inputs import ComboBox
from broquel.ui.kit.layouts import column, row
from broquel.ui.kit.text import label, muted
from broquel.ui.main.base_window import BaseWindow
from broquel.ui.main.campaign_dialogs import NameDialog
from broquel.ui.main.campaign_tab import open_next_on
from broquel.ui.rules.own_game import ask_for_game

_FROM_FILE = ""
_HOW_IT_ROLLS = {
    "percentile": msg("Roll 1d100 under a skill. The target can dodge."),
    "pool": msg("Each side rolls a handful of dice, and counts its successes."),
    "no-roll": msg("Every attack hits, and only its damage is rolled."),
    "opposed": msg("Both sides roll and add a skill. The difference adds to the damage."),
    "2d6": msg("Roll dice and a bonus against a fixed Defence. Armour protects by type."),
    "d20": msg("The fifth edition's attacks, saves and spells. Its numbers can be changed."),
    "eido": msg("Opposed rolls, wounds in place of hit points, and zones in place of a grid."),
}


class NewGameDialog(NameDialog):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window, window.workspace, tr("New game"), tr("Create"))
        self._window = window
        self._imported: Record = {}
        self._options = [(key, game_named(key).title) for key in (*STARTER_KEYS, *TEXT_KEYS)]
        self._base = ComboBox(tr("Start from"), self._options)
        self._base.currentIndexChanged.connect(self._describe)
        choose_file = button(tr("A file…"), lambda: ask_for_game(self, self._take), icon="import")
        self._description = muted(wrap=True)
        self._description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._sample = check_box(tr("With the sample's characters, to try it on"), True)
        choice = row((self._base, 1), choose_file)
        self.body.addLayout(column(label(tr("Start from"), "caption"), choice, spacing=2))
        self.body.addWidget(self._description)
        self.body.addWidget(self._sample)
        self._describe()

    def _describe(self) -> None:
        key = str(self._base.key())
        self._description.setText(render(_HOW_IT_ROLLS.get(key, "")))
        self._sample.setVisible(key != _FROM_FILE)

    def _take(self, record: Record) -> None:
        self._imported = record
        self._base.set_options([*self._options, (_FROM_FILE, record["name"])], _FROM_FILE)
        self._describe()
        if not self._name.text():
            self._name.setText(record["name"])

    def carry_out(self) -> None:
        with at(sheet.NAME.label):
            name = self.name()
        key = str(self._base.key())
        record = self._imported if key == _FROM_FILE else copy_of(key, name)
        id = new_campaign_for(
            self._workspace, name, record, key if self._sample.isChecked() else ""
        )
        open_next_on(CampaignStore(self._workspace, id), GAME)
        self._window.show_campaign(id)
        self._window.show_section("campaign")
