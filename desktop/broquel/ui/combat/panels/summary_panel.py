"""What the fight came to."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from broquel.app.table import experience
from broquel.app.table.carried_health import HealthOffer, open_offers
from broquel.core.fight.roster import team_label
from broquel.core.fight.summary import Summary, summary
from broquel.core.messages import counted, tr
from broquel.core.phrases import number_or_dash
from broquel.storage.journal import Change
from broquel.ui.combat.carried_health_dialog import CarriedHealthDialog
from broquel.ui.combat.commands import tool_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import button, set_text
from broquel.ui.kit.layouts import STRETCH, boxed, clear, column, row, scrolling
from broquel.ui.kit.text import ElidedLabel, label, muted
from broquel.ui.kit.watching import watch_while_alive


class SummaryPanel(QFrame):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self.setAccessibleName(tr("Summary"))
        self._lines = column(spacing=3)
        self._shown: object = None
        self._carried = muted("", wrap=True)
        self._choose = button(tr("Carried health…"), self._choose_health, icon="heart")
        watch_while_alive(self, combat.live.health_offers, self._ask)
        watch_while_alive(self, combat.workspace.watchers, self._edited)
        paper = button(tr("Print the log…"), lambda: tool_commands.print_log(combat), icon="print")
        close = button(tr("Close"), combat.window.close, role="primary")
        column(
            (scrolling(boxed(column(self._lines, STRETCH))), 1),
            self._carried,
            self._choose,
            row(paper, STRETCH, close),
            spacing=8,
            margin=10,
            on=self,
        )
        self.setFocusProxy(close)

    def refresh(self) -> None:
        if self._shown is not self._combat.live.fight:
            self._shown = self._combat.live.fight
            clear(self._lines)
            for widget in self._rows():
                self._lines.addWidget(widget)
        self._show_carried()

    def _edited(self, changes: Sequence[Change]) -> None:
        if self.isVisible() and any(change.subject == "characters" for change in changes):
            self._show_carried()

    def _offers(self) -> list[HealthOffer]:
        live = self._combat.live
        return [] if live.trial or not live.fight.ended else open_offers(live.store, live.fight)

    def _show_carried(self) -> None:
        offers = self._offers()
        if self._combat.live.trial:
            words = tr("This was a trial run: the party is unhurt.")
        elif offers:
            words = tr("Some sheets do not show the health that this fight ended with.")
        else:
            words = tr("The party's wounds carry to its next fight, until it rests.")
        self._carried.setText(words)
        self._choose.setVisible(bool(offers))

    def _choose_health(self) -> None:
        self._ask(self._offers())

    def _ask(self, offers: list[HealthOffer]) -> None:
        CarriedHealthDialog(self, self._combat.live, offers).open()

    def _rows(self) -> Iterator[QWidget]:
        result = summary(self._combat.live.history)
        winner = result.winner
        yield label(
            tr("Victory: {team}", team=team_label(winner)) if winner else tr("The fight has ended"),
            "title",
            wrap=True,
        )
        yield muted(counted("It lasted {n} round.", "It lasted {n} rounds.", result.rounds))
        unit = "" if self._combat.game.health.counts_points else tr("Harm is in wounds.")
        yield muted(unit or tr("Harm is in hit points."))
        yield boxed(_tallies(result))
        live = self._combat.live
        if award := experience.award(live.game, live.fight):
            yield label(tr("{total} XP: {each} each", total=award.total, each=award.each), "strong")
            if not live.trial:
                yield self._award_button(award)

    def _award_button(self, award: experience.Award) -> QWidget:
        def give() -> None:
            experience.give(self._combat.live.store, award)
            set_text(giver, tr("Added. Add it again"))

        giver = button(tr("Add it to their sheets"), give)
        return giver


def _tallies(result: Summary) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 8, 0, 10)
    grid.setHorizontalSpacing(12)
    grid.setColumnStretch(0, 1)
    for position, title in enumerate((tr("Dealt"), tr("Taken"), tr("Fell")), 1):
        grid.addWidget(label(title, "caption"), 0, position, Qt.AlignmentFlag.AlignRight)
    for line, tally in enumerate(result.tallies, 1):
        fell = "" if tally.fell_in is None else tr("round {n}", n=tally.fell_in)
        grid.addWidget(ElidedLabel(tally.combatant.name), line, 0)
        for position, text in enumerate(
            (*map(number_or_dash, (tally.dealt, tally.taken)), fell), 1
        ):
            grid.addWidget(label(text), line, position, Qt.AlignmentFlag.AlignRight)
    return grid
