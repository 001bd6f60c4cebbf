"""Bringing a fight over to the campaign's present rulings and rules."""

from msgspec import UNSET
from msgspec.structs import replace

from broquel.core.board.grid import Grid
from broquel.core.errors import Refused
from broquel.core.fields import Record
from broquel.core.fight.actions import SetRulings
from broquel.core.fight.events import Amend, Event, Update
from broquel.core.fight.state import Combatant, StoredRecord, TrueForm
from broquel.core.game import Game, Resolution
from broquel.core.messages import msg
from broquel.core.refitting import refitted


def set_rulings(resolution: Resolution, action: SetRulings) -> None:
    """The fight also takes the rules of the game that resolves this step."""
    game, fight = resolution.game, resolution.fight
    rulings = dict(game.schema.rulings.read(action.rulings))
    if game.rules == fight.rules:
        text = msg("The GM changes the rulings.")
        resolution.emit(Event("adjustment", text, Amend(rulings=rulings)))
        return
    if fight.board and isinstance(fight.board, Grid) != (game.space == "grid"):
        raise Refused(msg("The new rules have another kind of board."), forceable=False)
    change = Amend(
        system=game.key,
        rules=dict(game.rules),
        rulings=rulings,
        conditions=tuple(_condition(game, condition) for condition in fight.conditions),
    )
    resolution.emit(Event("adjustment", msg("The GM changes the rules."), change))
    for fighter in fight.combatants.values():
        update = _refitting(game, fighter)
        if own := fighter.true_form:
            true = _refitting(game, fighter.as_itself)
            assert true.sheet is not UNSET
            assert true.health is not UNSET
            health = None if own.health is None else true.health
            update = replace(update, true_form=TrueForm(true.sheet, health))
        resolution.emit(Event("adjustment", change=update))


def _condition(game: Game, rules: Record) -> StoredRecord:
    """The rules of a condition that was given with no name of its own stay without one."""
    fitted = refitted(game.schema, game.schema.condition, {"name": "-", **rules})
    return {key: v for key, v in fitted.items() if key in rules or key not in ("id", "name")}


def _refitting(game: Game, fighter: Combatant) -> Update:
    """Harm that the new rules do not count, such as wounds in place of hit points, is dropped."""
    sheet = game.with_common_parts(refitted(game.schema, game.schema.character, fighter.sheet))
    conditions = tuple(replace(c, rules=_condition(game, c.rules)) for c in fighter.conditions)
    fresh = game.health.entering(replace(fighter, sheet=dict(sheet), conditions=conditions))
    health = {**fresh, **fighter.health} if fresh.keys() & fighter.health.keys() else fresh
    return Update(
        fighter.id,
        sheet=dict(sheet),
        conditions=conditions,
        health=health,
        out=game.health.is_out(health),
    )
