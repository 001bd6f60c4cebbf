"""An encounter's script: steps that name things as a GM does, played on the engine."""

from collections.abc import Sequence

from msgspec import Struct

from broquel.core.errors import Refused, at
from broquel.core.fields import Record
from broquel.core.fight import engine
from broquel.core.fight.history import History
from broquel.core.game import Game
from broquel.core.messages import Words, msg
from broquel.core.rolling import Roller
from broquel.exchange.native import CharacterIndex
from broquel.exchange.script.rolls import Rolls, StepDice
from broquel.exchange.script.verbs import Verbs
from broquel.exchange.steps import read_step


class Outcome(Struct, frozen=True):
    do: str
    refusal: Words | None = None


def play(
    game: Game, history: History, script: Sequence[object], index: CharacterIndex, roller: Roller
) -> list[Outcome]:
    """Play each step. One that the rules forbid changes nothing; bad input stops the script."""
    rolls = Rolls(game)

    def take(step: Record, following: object) -> None:
        if step["do"] in ("undo", "redo"):
            (history.undo if step["do"] == "undo" else history.redo)()
            return
        fight = history.fight
        verbs = Verbs(game, fight, index, step, following)
        actions, choose = verbs.actions(), verbs.chooser()
        with at("dice"):
            dice = StepDice(rolls.typed(fight, step), roller, step["do"])
        # Even one that changes nothing is kept, so that `undo` never takes back an earlier one.
        history.push(engine.resolve(game, fight, actions, dice, step.get("force", False), choose))
        rolls.remember(fight, step)

    outcomes = []
    for number, value in enumerate(script, 1):
        with at("script", msg("step {n}", n=number)):
            step = read_step(game, value)
            try:
                take(step, script[number] if number < len(script) else None)
            except Refused as refusal:
                outcomes.append(Outcome(step["do"], refusal.cause))
            else:
                outcomes.append(Outcome(step["do"]))
    return outcomes
