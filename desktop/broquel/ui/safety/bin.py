"""The bin of deleted things."""

from datetime import datetime

from PySide6.QtWidgets import QAbstractItemView, QWidget

from broquel.app.library.bin import deleted_items, undelete
from broquel.app.library.workspace import Workspace
from broquel.core.messages import msg, tr
from broquel.ui.kit.dates import local_time
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.notices import EmptyState
from broquel.ui.kit.text_table import TextTable

_SUBJECTS = {
    "campaign": msg("Campaign"),
    "characters": msg("Character"),
    "gear": msg("Gear"),
    "encounters": msg("Encounter"),
    "conditions": msg("Condition"),
    "templates": msg("Template"),
    "fight": msg("Fight"),
}


def show_bin(window: QWidget, workspace: Workspace) -> Dialog:
    dialog, items = Dialog(window, tr("Bin")), deleted_items(workspace)
    dialog.add_button(tr("Close"), dialog.reject)
    if not items:
        sentence = tr("Whatever you delete waits here, for as long as you keep the library.")
        dialog.body.addWidget(EmptyState("delete", sentence, title=tr("The bin is empty")))
    else:
        rows = (
            (
                i.name,
                _SUBJECTS[i.subject],
                local_time(datetime.fromisoformat(i.deleted)),
                i.campaign_name,
            )
            for i in items
        )
        view = TextTable(tr("Deleted things"))
        view.fill((tr("Name"), tr("Kind"), tr("Deleted"), tr("Campaign")), rows)
        view.select_row(0)
        view.setMinimumSize(680, 300)
        view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        dialog.body.addWidget(view, 1)

        def restore() -> None:
            undelete(workspace, [items[row] for row in view.selected_rows()])
            dialog.accept()

        dialog.add_button(tr("Bring back"), restore, "primary")
    dialog.open()
    return dialog
