"""Resolving a step: a pure function of the fight, the actions and the dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.fields import MAX_NUMBER, whole
from broquel.core.fight import (
    abilities,
    attacks,
    budget,
    common_abilities,
    conditions,
    endings,
    gear,
    obstacles,
    pools,
    roster,
    rule_changes,
    splitting,
    staying_areas,
    summoning,
    terrain,
    turns,
    walking,
)
from broquel.core.fight import actions as do
from broquel.core.fight.choices import Chooser, decline
from broquel.core.fight.events import Event, Step, changes_numbers
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game, Harm, Resolution
from broquel.core.messages import msg
from broquel.core.rolling import Roller, typed_amount


def resolve(
    game: Game,
    fight: Fight,
    actions: Sequence[do.Action],
    roller: Roller,
    force: bool = False,
    choose: Chooser = decline,
) -> Step:
    """What the actions come to, as one step; it has no events if they change nothing.

    Raises `Refused` where the rules forbid one and it is not forced, `BadInput` for an impossible
    roll or value, and whatever `roller` and `choose` raise to ask for a roll or a choice.
    """
    return advance(game, fight, actions, roller, force, choose)[0]


def advance(
    game: Game,
    fight: Fight,
    actions: Sequence[do.Action],
    roller: Roller,
    force: bool = False,
    choose: Chooser = decline,
) -> tuple[Step, Fight]:
    """As `resolve`, with the fight after the step, which saves replaying it."""
    resolution = Resolution(game, fight, roller, force, choose)
    play(resolution, actions)
    return Step(tuple(resolution.events)), resolution.fight


def play(resolution: Resolution, actions: Sequence[do.Action]) -> None:
    if resolution.fight.ended:
        raise Refused(msg("The fight has ended. Undo its end to play on."), forceable=False)
    resolution.action_count = len(actions)
    for resolution.action, action in enumerate(actions):
        first = len(resolution.events)
        RULES[type(action)](resolution, action)
        settle(resolution, first)
    conclude(resolution)


def conclude(resolution: Resolution) -> None:
    """After a step's last action has been settled, bring health into line with new modifiers."""
    for event in resolution.events:
        if changes_numbers(event.change):
            _refit(resolution)
            break
    if resolution.reported:
        settle(resolution, len(resolution.events))


def _refit(resolution: Resolution) -> None:
    for id, fighter in resolution.fight.combatants.items():
        before = resolution.before.combatants.get(id)
        if fighter is not before and not fighter.gone and has_new_numbers(before, fighter):
            resolution.game.health.refit(resolution, fighter)


def settle(resolution: Resolution, first: int) -> None:
    """Play what follows from the events from `first` on: harm, areas entered, and endings."""
    if resolution.reported:
        abilities.respond_to_harm(resolution)
    if resolution.splitting:
        splitting.split_all(resolution)
    if resolution.fight.has_conditions:
        endings.review(resolution)
        entered = len(resolution.events)
        staying_areas.review(resolution, resolution.events[first:])
        if len(resolution.events) > entered:
            endings.review(resolution)
    if resolution.fight.obstacles:
        obstacles.review(resolution)
    if resolution.leaving:
        departures = len(resolution.events)
        summoning.dismiss_all(resolution)
        settle(resolution, departures)


def has_new_numbers(before: Combatant | None, now: Combatant) -> bool:
    return before is None or now.sheet is not before.sheet or now.modifiers != before.modifiers


def _damage(resolution: Resolution, action: do.Damage) -> None:
    amount = typed_amount(whole(action.amount, 0, MAX_NUMBER))
    resolution.game.health.suffer(
        resolution, resolution[action.target], Harm(amount, action.type, action.wound)
    )


def _heal(resolution: Resolution, action: do.Heal) -> None:
    amount = typed_amount(whole(action.amount, 0, MAX_NUMBER))
    health, target = resolution.game.health, resolution[action.target]
    harm = Harm(amount, wound=action.wound, temporary=action.temporary, revives=True)
    if target.dead:
        resolution.forbid(attacks.is_dead(target))
    elif bar := health.bar_to_healing(target, harm):
        resolution.forbid(bar)
    health.heal(resolution, target, harm)


def _note(resolution: Resolution, action: do.Note) -> None:
    if text := sheet.NOTES.read(action.text).strip():
        resolution.emit(Event("note", text, private=not action.public))


RULES: Mapping[type[do.Action], Callable[[Resolution, Any], None]] = {
    do.Start: turns.start,
    do.Next: turns.next_turn,
    do.Delay: turns.delay,
    do.Reorder: turns.reorder,
    do.SetInitiative: turns.set_initiative,
    do.End: turns.end,
    do.Attack: abilities.use,
    do.Cast: summoning.cast,
    do.Hazard: abilities.hazard,
    do.Special: common_abilities.use,
    do.Move: walking.move,
    do.Lose: gear.lose,
    do.PickUp: gear.pick_up,
    do.Equip: gear.equip,
    do.Pin: gear.pin,
    do.Damage: _damage,
    do.Heal: _heal,
    do.AddCondition: conditions.add_by_hand,
    do.RemoveCondition: conditions.remove,
    do.Spend: pools.spend,
    do.SetUsed: budget.set_used,
    do.Join: roster.join,
    do.Leave: roster.leave,
    do.Adjust: roster.adjust,
    do.UpdateSheet: roster.update_sheet,
    do.Override: roster.override,
    do.SetCover: terrain.set_cover,
    do.Paint: terrain.paint,
    do.ChangeWalls: terrain.change_walls,
    do.SetDoor: terrain.set_door,
    do.AttackObstacle: abilities.attack_obstacle,
    do.DamageObstacle: obstacles.damage_by_hand,
    do.EndObstacle: obstacles.end_by_hand,
    do.SetBoard: terrain.set_board,
    do.SetRulings: rule_changes.set_rulings,
    do.Note: _note,
}
