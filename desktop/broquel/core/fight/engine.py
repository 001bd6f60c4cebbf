"""Resolving a step: a pure function of the fight, the actions and the dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from broquel.core import sheet
from broquel.core.errors import BadInput, Refused
from broquel.core.fields import MAX_NUMBER, whole
from broquel.core.fight import actions as do
from broquel.core.fight import (
    attacks,
    conditions,
    effects,
    gear,
    movement,
    pools,
    roster,
    terrain,
    turns,
)
from broquel.core.fight.events import Amend, Event, Step
from broquel.core.fight.scene import Scene
from broquel.core.fight.state import Fight
from broquel.core.game import Game, Harm
from broquel.core.messages import msg
from broquel.core.rolling import Roller, typed_amount


def resolve(
    game: Game, fight: Fight, actions: Sequence[do.Action], roller: Roller, force: bool = False
) -> Step:
    """What the actions come to, as one step; it has no events if they change nothing.

    Raises `Refused` where the rules forbid one and it is not forced, `BadInput` for an impossible
    roll or value, and whatever `roller` raises to ask for a roll.
    """
    if fight.ended:
        raise Refused(msg("The fight has ended. Undo its end to play on."), forceable=False)
    scene = Scene(game, fight, roller, force)
    for scene.action, action in enumerate(actions):
        _RULES[type(action)](scene, action)
    for id, fighter in scene.fight.combatants.items():
        if not fighter.gone and fighter is not fight.combatants.get(id):
            game.health.refit(scene, fighter)
    game.aftermath(scene)
    return Step(tuple(scene.events))


def _damage(scene: Scene, action: do.Damage) -> None:
    amount = typed_amount(whole(action.amount, 0, MAX_NUMBER))
    scene.game.health.suffer(scene, scene[action.target], Harm(amount, action.type, action.wound))


def _heal(scene: Scene, action: do.Heal) -> None:
    amount = typed_amount(whole(action.amount, 0, MAX_NUMBER))
    harm = Harm(amount, wound=action.wound, temporary=action.temporary)
    scene.game.health.heal(scene, scene[action.target], harm)


def _special(scene: Scene, action: do.Special) -> None:
    if all(option.key != action.key for option in scene.game.all_specials):
        raise BadInput(msg("this game has no action “{name}”", name=action.key))
    scene.game.special(scene, scene[action.who], action.key)


def _set_rulings(scene: Scene, action: do.SetRulings) -> None:
    rulings = dict(scene.game.schema.rulings.read(action.rulings))
    scene.emit(Event(msg("The GM changes the rulings."), Amend(rulings=rulings)))


def _note(scene: Scene, action: do.Note) -> None:
    if text := sheet.NOTES.read(action.text).strip():
        scene.emit(Event(text, tone="note", private=not action.public))


_RULES: Mapping[type[do.Action], Callable[[Scene, Any], None]] = {
    do.Start: turns.start,
    do.Next: turns.next_turn,
    do.Delay: turns.delay,
    do.Reorder: turns.reorder,
    do.SetInitiative: turns.set_initiative,
    do.End: turns.end,
    do.Attack: attacks.attack,
    do.Cast: effects.cast,
    do.Special: _special,
    do.Move: movement.move,
    do.Lose: gear.lose,
    do.PickUp: gear.pick_up,
    do.Equip: gear.equip,
    do.Pin: gear.pin,
    do.Damage: _damage,
    do.Heal: _heal,
    do.AddCondition: conditions.add,
    do.RemoveCondition: conditions.remove,
    do.Spend: pools.spend,
    do.Join: roster.join,
    do.Leave: roster.leave,
    do.Adjust: roster.adjust,
    do.Override: roster.override,
    do.SetCover: terrain.set_cover,
    do.Paint: terrain.paint,
    do.SetBoard: terrain.set_board,
    do.SetRulings: _set_rulings,
    do.Note: _note,
}
