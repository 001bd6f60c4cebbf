"""What a fight came to."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.fields import Record, changed
from broquel.core.fight.events import Update
from broquel.core.fight.history import History
from broquel.core.fight.state import Combatant, Fight, alone
from broquel.core.game import Game


class Tally(Struct, frozen=True):
    """Harm is in hit points, or in wounds."""

    combatant: Combatant
    dealt: int
    taken: int
    fell_in: int | None
    """The round in which it first went out."""


class Summary(Struct, frozen=True):
    rounds: int
    winner: str | None
    """The only team left standing."""
    tallies: tuple[Tally, ...]


def summary(history: History) -> Summary:
    dealt: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    fell: dict[str, int] = {}
    for number, step in enumerate(history.done, 1):
        for event in step.events:
            if isinstance(event.change, Update):
                dealt[event.by] += event.harm
                taken[event.change.who] += event.harm
                if event.change.out is True:
                    fell.setdefault(event.change.who, history.state(number).round)
    fight = history.fight
    tallies = (
        Tally(c, dealt[c.id], taken[c.id], fell.get(c.id)) for c in fight.combatants.values()
    )
    teams = fight.teams_standing
    return Summary(fight.round, teams[0] if len(teams) == 1 else None, tuple(tallies))


def round_ends(history: History) -> list[Fight]:
    """The fight as it began, then as each round left it."""
    states = [history.state(number) for number in range(1, history.cursor + 1)]
    return list({state.round: state for state in states}.values())


def rested(character: Record) -> Record:
    return changed(character, (sheet.PRESENT.key,), None)


def with_carried_health(game: Game, character: Record, fighter: Combatant) -> Record:
    """The character, with the wounds and spent pools that its combatant ended the fight with."""
    fighter = fighter.as_itself
    whole = game.health.entering(alone(rested(fighter.sheet)))
    if fighter.health == whole and not fighter.spent:
        return rested(character)
    state = {sheet.HEALTH.key: dict(fighter.health), sheet.SPENT.key: dict(fighter.spent)}
    return changed(character, (sheet.PRESENT.key,), state)


def as_carried(game: Game, fighter: Combatant) -> Combatant:
    """With the wounds and spent pools that its sheet carries from its last fight."""
    spent = dict(sheet.SPENT.of(sheet.PRESENT.of(fighter.sheet)))
    own = dict(game.with_common_parts(fighter.sheet))
    return replace(fighter, sheet=own, health=game.health.entering(fighter), spent=spent)
