"""Who is in an encounter."""

from collections.abc import Sequence
from functools import partial

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.encounters import EncounterSetup
from broquel.core.errors import BadInput
from broquel.core.messages import tr
from broquel.ui import lazy_dialogs
from broquel.ui.encounters.rows import BandRow, Edit, keep_rows
from broquel.ui.encounters.search import CharacterSearch
from broquel.ui.kit.buttons import button
from broquel.ui.kit.layouts import Card, column
from broquel.ui.kit.notices import InlineError
from broquel.ui.kit.text import label, muted


class Roster(Card):
    def __init__(self, store: CampaignStore, edit: Edit) -> None:
        party = button(tr("Add the party"), icon="party", role="quiet")
        super().__init__(tr("Combatants"), tools=(party,))
        self._store = store
        party.clicked.connect(self._add_party)
        self._edit = edit
        self.search = CharacterSearch(store)
        self._error = InlineError()
        self._empty = muted(tr("Nobody yet. Add the party, then search for its foes."), wrap=True)
        self._rows: dict[tuple[str, str], BandRow] = {}
        self._list = column(spacing=2)
        order = label(tr("The players' characters take turns in this order."), "caption", wrap=True)
        for widget in (self.search, self._error, self._empty):
            self.body.addWidget(widget)
        self.body.addLayout(self._list)
        self.body.addWidget(order)
        order.setVisible(not store.game.rolls_initiative)
        self.search.chosen.connect(self._add)
        self.search.bestiary_wanted.connect(self._open_bestiary)

    def show_encounter(self, prepared: EncounterSetup) -> None:
        bands = prepared.bands
        keys = [band[0].band for band in bands]
        keep_rows(self._list, self._rows, keys, partial(BandRow, self._edit))
        for key, band in zip(keys, bands, strict=True):
            self._rows[key].show_band(prepared, band, (key == keys[0], key == keys[-1]))
        self._empty.setVisible(not bands)
        self._error.set_error("")

    def commit(self) -> None:
        for band in list(self._rows.values()):
            band.commit()

    def _add(self, character: str, count: int) -> None:
        try:
            self._edit(lambda prepared: prepared.add(character, count))
        except BadInput as error:
            self._error.set_error(error)

    def _open_bestiary(self, wanted: str) -> None:
        def add(ids: Sequence[str], count: int) -> None:
            self.search.clear()
            for id in ids:
                self._add(id, count)

        lazy_dialogs.bestiary.BestiaryDialog(self, self._store, add, wanted).open()

    def _add_party(self) -> None:
        try:
            self._edit(EncounterSetup.add_party)
        except BadInput as error:
            self._error.set_error(error)
