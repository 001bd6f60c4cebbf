"""What the window asks of the page of each section, and the commands that a page can offer."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.core.messages import Message, msg, msg_in
from broquel.storage.journal import Change, Subject
from broquel.ui.kit.buttons import Callback, action, popup_menu
from broquel.ui.kit.following import follow

LIST_WIDTH = 290
_NARROWEST_LIST = 220


class Command(Struct, frozen=True, eq=False):
    label: Message
    icon: str
    shortcut: str = ""


NEW = Command(msg("New"), "add", "Ctrl+N")
FIND = Command(msg_in("verb", "Search"), "search", "Ctrl+F")
DUPLICATE = Command(msg("Duplicate"), "duplicate", "Ctrl+D")
TAG = Command(msg("Tags…"), "tag", "Ctrl+T")
CHANGE = Command(msg("Change a field…"), "edit")
TEMPLATE = Command(msg("Apply a template…"), "trait")
GENERATE = Command(msg("Generate NPCs…"), "dice", "Ctrl+G")
JOIN_PARTY = Command(msg("Add to the party"), "party")
LEAVE_PARTY = Command(msg("Remove from the party"), "leave")
PRINT = Command(msg("Print…"), "print", "Ctrl+P")
EXPORT = Command(msg("Export the selection…"), "export", "Ctrl+E")
DELETE = Command(msg("Delete"), "delete", "Del")

EDITS = (DUPLICATE, TAG, CHANGE, TEMPLATE, GENERATE, JOIN_PARTY, LEAVE_PARTY)
ON_SELECTION = (*EDITS, PRINT, EXPORT, DELETE)

Offers = Sequence[tuple[Command, Callback]]


class Page(QWidget):
    moved = Signal()
    """What it shows, or which commands apply, has changed."""

    def __init__(self, store: CampaignStore) -> None:
        super().__init__()
        self.store = store
        follow(self, store.workspace.watchers, self._told)

    def commit(self) -> None:
        """Store what is being typed."""

    def place(self) -> tuple[Subject, str]:
        """What it shows: a subject, and an id or ""."""
        raise NotImplementedError

    def go_to(self, subject: Subject, id: str) -> None:
        """Show that one; with no id, or one that is gone, whatever is nearest."""
        raise NotImplementedError

    def offers(self) -> Offers:
        """The commands that apply now."""
        return ()

    def follow(self, changes: Sequence[Change]) -> None:
        """Catch up with edits to its campaign."""

    def run(self, command: Command) -> None:
        self.commit()
        for offered, callback in self.offers():
            if offered == command:
                callback()

    def open_menu(self, anchor: QWidget, at: QPoint | None = None) -> None:
        """The commands for what is selected."""
        offered = [command for command, _ in self.offers()]
        if commands := [command for command in ON_SELECTION if command in offered]:
            menu = popup_menu(anchor, at)
            for command in commands:
                if command in (PRINT, DELETE):
                    menu.addSeparator()
                action(menu, command.label, self.runner(command), icon=command.icon)

    def runner(self, command: Command) -> Callback:
        return lambda: self.run(command)

    def _told(self, changes: Sequence[Change]) -> None:
        if ours := [change for change in changes if change.campaign == self.store.id]:
            self.follow(ours)


class SideBySide(QSplitter):
    """A list and what it has selected. The list keeps its width as the window grows."""

    def __init__(self, listing: QWidget, detail: QWidget) -> None:
        super().__init__()
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        listing.setMinimumWidth(_NARROWEST_LIST)
        self.addWidget(listing)
        self.addWidget(detail)
        self.setStretchFactor(1, 1)
        self.setSizes([LIST_WIDTH, 1])
