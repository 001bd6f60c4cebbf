"""The step being resolved: the fight so far, the dice, and the events that rules have made."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from broquel.core.errors import Refused
from broquel.core.fight.events import Event, applied
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import Words, msg
from broquel.core.rolling import Roller, RollRequest, RollResult

if TYPE_CHECKING:
    from broquel.core.game import Game


def present(fight: Fight, id: str) -> Combatant:
    combatant = fight.combatants[id]
    if combatant.gone:
        raise Refused(msg("{who} has left the fight.", who=combatant.who), forceable=False)
    return combatant


class Resolution:
    """Nothing outside it changes, so a step that is refused or needs a roll leaves no trace."""

    def __init__(self, game: "Game", fight: Fight, roller: Roller, force: bool = False) -> None:
        self.game = game
        self.before = self.fight = fight
        self.events: list[Event] = []
        self.action = 0
        """Which of the step's actions is being resolved."""
        self._roller = roller
        self._force = force

    def __getitem__(self, id: str) -> Combatant:
        """The combatant as it is now."""
        return present(self.fight, id)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.fight = applied(self.fight, event.change)

    def roll(self, ask: RollRequest) -> RollResult:
        """The rolls of a step's later actions have keys such as `1/attack`."""
        if self.action:
            ask = replace(ask, key=f"{self.action}/{ask.key}")
        return self._roller.roll(ask)

    def forbid(self, *reasons: Words) -> None:
        """Stop the step, unless the GM forces it; then the log says what was overruled."""
        for reason in reasons:
            if not self._force:
                raise Refused(reason)
            text = msg("Forced by the GM: {reason}", reason=reason)
            self.emit(Event("warning", text, private=True))

    def note_turn(self, actor: Combatant) -> None:
        """Acting out of turn is allowed, and logged once a step. A group shares its turn."""
        holder = self.fight.actor
        if holder and (holder.group or holder.id) != (actor.group or actor.id):
            event = Event("warning", msg("{who} acts out of turn.", who=actor.who))
            if event not in self.events:
                self.emit(event)
