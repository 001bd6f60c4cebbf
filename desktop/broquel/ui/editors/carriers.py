"""Who carries an entry of the gear list, and the choice of whose copies to update."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep import gear
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import counted, render, tr
from broquel.core.schema import CATEGORY
from broquel.ui.kit.buttons import button, set_text
from broquel.ui.kit.layouts import column, row
from broquel.ui.kit.text import label, muted, tooltip
from broquel.ui.kit.theme import styled

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class CarriersPanel(QWidget):
    """A copy that was like the entry starts ticked. One that the GM had changed does not."""

    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self._store = store
        self._entry: Record = {}
        self._carriers: list[gear.Carrier] = []
        self._chosen: set[str] = set()
        self._differing: set[str] = set()
        self._summary = muted(wrap=True)
        self._list = styled(QListWidget(), role="flat")
        self._list.setAccessibleName(tr("Carried by"))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemChanged.connect(self._ticked)
        self._update = button("", self._update_chosen, role="primary")
        self._all = button(tr("Tick all"), self._tick_all, role="quiet")
        title = label(tr("Carried by"), "strong")
        actions = row(self._update, None, self._all)
        column(title, self._summary, actions, (self._list, 1), spacing=8, margin=12, on=self)

    def open(self, entry: Record) -> None:
        self._entry = entry
        self._chosen.clear()
        self.reload()

    def reload(self) -> None:
        self._carriers = gear.carriers(self._store, sheet.ID.of(self._entry))
        self._list.clear()
        self._list.addItems([carrier.name for carrier in self._carriers])
        self.show_entry(self._entry)

    def show_entry(self, entry: Record) -> None:
        self._entry = entry
        shape = self._store.game.schema.lists[entry[CATEGORY]].shape
        self._differing.clear()
        with QSignalBlocker(self._list):
            for position, carrier in enumerate(self._carriers):
                labels = (
                    d for copy in carrier.copies for d in gear.differences(shape, copy, entry)
                )
                fields = ", ".join(dict.fromkeys(map(render, labels)))
                (self._differing if fields else self._chosen).add(carrier.id)
                self._describe(self._list.item(position), carrier, fields)
        self._show_summary()

    def _describe(self, item: QListWidgetItem, carrier: gear.Carrier, fields: str) -> None:
        state = tr("Differs in: {fields}", fields=fields) if fields else tr("Up to date")
        item.setText(f"{carrier.name}\n{state}")
        item.setData(Qt.ItemDataRole.AccessibleTextRole, carrier.name)
        item.setToolTip(tooltip(item.text()))
        tick = _TICKED if carrier.id in self._chosen else _UNTICKED
        item.setData(Qt.ItemDataRole.CheckStateRole, tick if fields else None)

    def _show_summary(self) -> None:
        differing, chosen = len(self._differing), len(self._chosen & self._differing)
        if differing:
            news = counted(
                "{n} character has a different copy. Tick whom to update.",
                "{n} characters have a different copy. Tick whom to update.",
                differing,
            )
            self._summary.setText(render(news))
        elif self._carriers:
            self._summary.setText(tr("Each has a copy. After a change, you choose whom to update."))
        else:
            self._summary.setText(tr("Nobody carries this yet. Add it from a character's sheet."))
        set_text(self._update, counted("Update {n} character", "Update {n} characters", chosen))
        self._update.setEnabled(bool(chosen))
        self._update.setVisible(bool(differing))
        self._all.setVisible(chosen < differing)

    def _ticked(self, item: QListWidgetItem) -> None:
        id = self._carriers[self._list.row(item)].id
        (self._chosen.add if item.checkState() == _TICKED else self._chosen.discard)(id)
        self._show_summary()

    def _tick_all(self) -> None:
        self._chosen |= self._differing
        self.show_entry(self._entry)

    def _update_chosen(self) -> None:
        gear.update_carriers(self._store, self._entry, self._chosen & self._differing)
