"""Letting the tactics play turns, as ordinary steps."""

from collections.abc import Callable
from random import Random

from PySide6.QtCore import QTimer

from broquel.core.fight.actions import Next
from broquel.core.fight.state import Combatant, Fight
from broquel.forecast.tactics import turn_actions
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import Callback


def play_turn(
    combat: CombatController, tactic_for: Callable[[Combatant], str], then: Callback | None = None
) -> None:
    """The actor's step, and then the turn passes."""
    fight, actor = combat.fight, combat.fight.actor
    if actor is None:
        return

    def move_on() -> None:
        now = combat.fight
        is_due = (now.round, now.turn) == (fight.round, actor.id)
        has_decided = now.decided and not fight.decided
        combat.perform([Next()] if is_due and not has_decided else [], then=then)

    actions = turn_actions(combat.game, fight, actor.id, tactic_for(actor), Random())
    combat.perform(actions, then=move_on)


def play_enemies(combat: CombatController, tactic_for: Callable[[Combatant], str]) -> None:
    """Until a player has the turn, the fight is decided, or each has played once."""
    played: set[str] = set()

    def play() -> None:
        fight, actor = combat.fight, combat.fight.actor
        if actor and not (actor.is_player or actor.id in played or (played and fight.decided)):
            played.add(actor.id)
            play_turn(combat, tactic_for, later)

    def later() -> None:
        # The window paints between turns, and whatever the GM does meanwhile ends the run.
        left = combat.fight
        QTimer.singleShot(0, combat, lambda: play_on(left))

    def play_on(left: Fight) -> None:
        if combat.fight is left and not combat.prompt:
            play()

    play()
