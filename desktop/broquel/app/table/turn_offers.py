"""What the window offers unasked: actions between turns, and the rolls of the dying."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from broquel.app.table.attack_selection import AttackOption, attack_options
from broquel.core import ability_fields as fields
from broquel.core import moments
from broquel.core.ability_fields import ACTION, BudgetPart
from broquel.core.fields import Option
from broquel.core.fight import budget, common_abilities
from broquel.core.fight.actions import Cast
from broquel.core.fight.events import Step
from broquel.core.fight.history import History
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game


class OutOfTurn(Struct, frozen=True):
    """A combatant's legendary actions, its lair actions, or their like."""

    fighter: Combatant
    share: budget.Share
    options: tuple[AttackOption, ...]


def out_of_turn_actions(game: Game, fight: Fight) -> Iterator[OutOfTurn]:
    """All that anyone has, whether or not they are due."""
    parts = [part for part in game.schema.budget if part.is_out_of_turn]
    for fighter in fight.present if parts else ():
        if not any(fighter.modifying(part.target.key) for part in parts) or not fighter.can_act:
            continue
        for share in budget.shares(game, fighter):
            options = tuple(o for o in attack_options(game, fighter) if o.takes == share.part.key)
            if share.part in parts and options:
                yield OutOfTurn(fighter, share, options)


def spells_bought_by(game: Game, fighter: Combatant, option: AttackOption) -> list[AttackOption]:
    """For a use between turns that gives an action until it casts: its spells, highest first."""
    effect = option.profiles[0]
    given = (entry["to"] for entry in effect.values.get(fields.GIVES, ()))
    is_for_spell = moments.CASTS.key in fields.ENDS_ON.of(effect.values)
    if budget.needs_own_turn(game, effect) or not (is_for_spell and ACTION.target.key in given):
        return []
    first = (Cast(fighter.id, option.id),)
    spells = (o for o in attack_options(game, fighter) if o.spell_level is not None)
    bought = (replace(spell, bought_with=first) for spell in spells if spell.takes == ACTION.key)
    return sorted(bought, key=lambda spell: -(spell.spell_level or 0))


def due_out_of_turn(game: Game, history: History) -> list[OutOfTurn]:
    fight = history.fight
    return [
        offer
        for offer in out_of_turn_actions(game, fight)
        if offer.share.left
        if _is_its_moment(fight, offer.fighter, offer.share.part)
        if not _has_been_used(history, offer)
    ]


def _is_its_moment(fight: Fight, fighter: Combatant, part: BudgetPart) -> bool:
    if part.on_initiative is None:
        return fight.turn not in (None, fighter.id)
    order = [c for c in fight.present if c.in_play]
    later = [c for c in order if (c.initiative or 0) < part.on_initiative] or order[-1:]
    return fight.turn == later[0].id


def _steps_of_this_turn(history: History) -> Iterator[tuple[Fight, Step, Fight]]:
    """Latest first, each between the states before and after it."""
    now = history.fight
    for number in range(history.cursor, 1, -1):
        before = history.state(number - 1)
        if (before.round, before.turn) != (now.round, now.turn):
            return
        yield before, history.steps[number - 1], history.state(number)


def _has_been_used(history: History, offer: OutOfTurn) -> bool:
    """In this turn. One used before the actor has stirred belongs to the end of the last turn."""
    id, part = offer.fighter.id, offer.share.part
    for before, _, after in _steps_of_this_turn(history):
        was, actor = before.combatants.get(id), before.actor
        if was and after.combatants[id].used.get(part.key, 0) > was.used.get(part.key, 0):
            return not part.between_turns or bool(actor and (actor.used or actor.moved))
    return False


def roll_while_out(game: Game, history: History) -> Option | None:
    """The roll that the actor still owes while it is out, such as a death save."""
    fight, actor = history.fight, history.fight.actor
    if actor is None or fight.ended or not actor.out:
        return None
    steps = list(_steps_of_this_turn(history))
    if steps and not steps[-1][0].combatants[actor.id].out:  # It fell during its own turn.
        return None
    said = [event.text for _, step, _ in steps for event in step.events]
    for option in common_abilities.offered(game, fight, actor):
        if (
            option.key in game.common
            and game.common[option.key].announcement(actor.who) not in said
        ):
            return option
    return None
