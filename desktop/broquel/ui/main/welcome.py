"""What a library with no campaign shows: three ways to begin."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from broquel.core.messages import tr
from broquel.ui.kit.buttons import button
from broquel.ui.kit.icons import IconLabel, application_icon
from broquel.ui.kit.layouts import STRETCH, Card, column, row
from broquel.ui.kit.text import heading, label, muted
from broquel.ui.main import window_commands
from broquel.ui.main.base_window import BaseWindow

_EMBLEM = 72
_CARD_WIDTH = 270


class Welcome(QWidget):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__()
        samples = button(
            tr("Open the samples"), lambda: window_commands.add_samples(window), role="primary"
        )
        cards = (
            _card(
                "book",
                tr("Look around first"),
                tr("A sample campaign for each game, with a party, NPCs and a fight ready to run."),
                samples,
            ),
            _card(
                "add",
                tr("Start your own"),
                tr("Name a campaign, choose its game, and make its first character."),
                button(tr("New campaign…"), lambda: window_commands.add_campaign(window)),
            ),
            _card(
                "import",
                tr("Bring what you have"),
                tr("Spreadsheets, stat blocks or monster files. You can drop them here too."),
                button(tr("Import…"), lambda: window_commands.import_files(window)),
            ),
        )
        emblem = QLabel()
        emblem.setPixmap(application_icon().pixmap(_EMBLEM))
        title = label(tr("Welcome to Broquel"), "title")
        promise = muted(tr("Characters, encounters and fights, with every number explained."))
        kept = tr(
            "All that you do is saved at once, in {file}", file=str(window.workspace.library.path)
        )
        footnote = label(kept, "caption", wrap=True)
        for each in (emblem, title, promise, footnote):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(STRETCH, *cards, STRETCH, spacing=12)
        column(
            STRETCH, emblem, title, promise, 20, choices, 20, footnote, STRETCH, margin=24, on=self
        )
        self.setFocusProxy(samples)


def _card(icon: str, title: str, sentence: str, offer: QPushButton) -> Card:
    card = Card("", IconLabel(icon, "accent", 26), heading(title), muted(sentence, True), STRETCH)
    card.body.addSpacing(8)
    card.body.addWidget(offer)
    card.body.setContentsMargins(18, 18, 18, 18)
    card.setFixedWidth(_CARD_WIDTH)
    return card
