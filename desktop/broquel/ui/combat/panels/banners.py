"""What stays on screen until it is dealt with."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from broquel.app.table.sheet_updates import sheet_updates
from broquel.core import sheet
from broquel.core.errors import BroquelError
from broquel.core.fight.actions import SetRulings, UpdateSheet
from broquel.core.fight.roster import team_label
from broquel.core.messages import Words, counted, tr
from broquel.storage.journal import Change
from broquel.ui.combat import command_table
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.layouts import column
from broquel.ui.kit.notices import Banner


class _Notice(Banner):
    _said: Words = ""

    def say(self, words: Words, *offers: tuple[Words, Callback], tone: str = "accent") -> None:
        """Show the words, or hide the notice if there are none."""
        if words and words != self._said:
            self.announce(words, *offers, tone=tone)
        self._said = words
        self.setVisible(bool(words))


class Banners(QWidget):
    def __init__(self, combat: CombatController) -> None:
        super().__init__()
        self._combat = combat
        self._notices = self._past, self._rulings, self._decided = _Notice(), _Notice(), _Notice()
        self._sheets = _Notice()
        column(*self._notices, self._sheets, margin=4, on=self)
        self.setMinimumHeight(1)  # Qt would reckon it from the text wrapped at its narrowest.
        self._updates: list[UpdateSheet] = []
        self._sheets_seen: list[object] = []
        """The combatants' sheets as they were when `_updates` was worked out."""
        self._kept: list[UpdateSheet] = []
        self._campaign = combat.live.store.head
        self._declined: object = None
        self._plays_on = False
        self.stop_watching = combat.workspace.watchers.add(self._edited)

    def _edited(self, changes: Sequence[Change]) -> None:
        if any(change.subject == "characters" for change in changes):
            self._sheets_seen = []
            self.refresh()
        if any(change.subject == "campaign" for change in changes):
            try:
                self._campaign = self._combat.live.store.head
            except BroquelError:
                return  # The campaign is in the bin, and has no rulings to offer.
            self.refresh()

    def refresh(self) -> None:
        combat = self._combat
        past = combat.viewing and tr(
            "This is step {n} of {last}. Nothing can be changed here.",
            n=combat.viewing,
            last=combat.live.history.cursor,
        )
        self._past.say(past or "", (tr("Back to the present"), lambda: combat.view(None)))
        is_live = not (combat.viewing or combat.fight.ended)
        self._offer_changes(is_live and self._changes() != self._declined)
        is_decided = combat.fight.round and combat.fight.decided
        self._plays_on = self._plays_on and bool(is_decided)
        self._decided.say(
            self._verdict() if is_live and is_decided and not self._plays_on else "",
            (command_table.END.label, lambda: command_table.run(combat, command_table.END)),
            (tr("Play on"), self._play_on),
        )
        self._offer_sheets(is_live and combat.fight.rules == self._campaign.rules)
        self.setVisible(any(not notice.isHidden() for notice in (*self._notices, self._sheets)))

    def _offer_sheets(self, may_offer: bool) -> None:
        fight = self._combat.fight
        sheets: list[object] = [fighter.sheet for fighter in fight.present]
        if may_offer and sheets != self._sheets_seen:
            self._sheets_seen, self._updates = sheets, sheet_updates(self._combat.live)
        due = self._due_updates() if may_offer else []
        names = list(dict.fromkeys(sheet.NAME.of(update.character) for update in due))
        words = counted(
            "The sheet of {names} has been edited since it joined this fight.",
            "The sheets of {names} have been edited since they joined this fight.",
            len(names),
            names=", ".join(names),
        )
        self._sheets.say(
            words if names else "",
            (tr("Update"), lambda: self._combat.perform(self._due_updates())),
            (tr("Not now"), self._keep_sheets),
        )

    def _due_updates(self) -> list[UpdateSheet]:
        return [update for update in self._updates if update not in self._kept]

    def _keep_sheets(self) -> None:
        self._kept = self._updates
        self.refresh()

    def _offer_changes(self, may_offer: bool) -> None:
        """The campaign's rules or rulings, where they are not the fight's."""
        fight, head = self._combat.fight, self._campaign
        fields = self._combat.game.schema.rulings.fields
        words, take = "", tr("Use the new rulings")
        if may_offer and fight.rules != head.rules:
            words = tr("The campaign's rules have changed since this fight began.")
            take = tr("Use the new rules")
        elif may_offer and any(f.of(fight.rulings) != f.of(head.rulings) for f in fields):
            words = tr("The campaign's rulings have changed since this fight began.")
        self._rulings.say(
            words,
            (take, lambda: self._combat.do(SetRulings(self._campaign.rulings))),
            (tr("Keep the old ones"), self._decline),
            tone="warn",
        )

    def _changes(self) -> object:
        return self._campaign.rulings, self._campaign.rules

    def _verdict(self) -> str:
        teams = self._combat.fight.teams_standing
        if not teams:
            return tr("Nobody is left standing: the fight is over.")
        return tr("The fight is decided. Left standing: {team}.", team=team_label(teams[0]))

    def _decline(self) -> None:
        self._declined = self._changes()
        self.refresh()

    def _play_on(self) -> None:
        self._plays_on = True
        self.refresh()
