"""Initiative, the order, and passing the turn.

The turn belongs to a combatant, and `Fight.waiting` holds those still due in this round. Changing
the order touches neither, so nobody acts twice or is skipped.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.explained import total
from broquel.core.fight import conditions, pools, terrain
from broquel.core.fight.actions import Delay, End, Next, Reorder, SetInitiative, Start
from broquel.core.fight.events import Amend, Event, Update
from broquel.core.fight.scene import Scene
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.rolling import Ask, rolled


def initiative_key(id: str) -> str:
    return f"initiative.{id}"


def start(scene: Scene, action: Start) -> None:
    if scene.fight.round:
        raise Refused(msg("The fight has already started."), forceable=False)
    if not scene.fight.present:
        raise Refused(msg("There is nobody in the fight."), forceable=False)
    scene.emit(Event(msg("The fight starts."), tone="action"))
    for fighter in scene.fight.present:
        if fighter.initiative is None:
            roll_initiative(scene, fighter.id, action.grouped)
    fighters = [scene.fight.combatants[id] for id in scene.fight.order]
    leaders: dict[str, int] = {}
    for position, fighter in enumerate(fighters):
        leaders.setdefault(fighter.group or fighter.id, position)
    fighters.sort(key=lambda f: (scene.game.rank(f), leaders[f.group or f.id]))
    scene.emit(Event(change=Amend(order=tuple(fighter.id for fighter in fighters))))
    _new_round(scene)
    _hand_on(scene)


def group_of(fighter: Combatant) -> str:
    """Like creatures of one team can share a roll. A player's character never does."""
    return "" if fighter.is_player else f"{sheet.ID.of(fighter.sheet)} {fighter.team}"


def roll_initiative(scene: Scene, id: str, grouped: bool) -> None:
    dice, fighter = scene.game.initiative_dice, scene[id]
    if dice is None:
        return
    group = group_of(fighter) if grouped else ""
    leader = next((c for c in scene.fight.present if group and c.group == group), None)
    if leader and leader.initiative is not None:
        text = msg("{who} acts with {leader}.", who=fighter.who, leader=leader.who)
        scene.emit(Event(text, Update(id, initiative=leader.initiative, group=group)))
        return
    bonus, label = scene.game.initiative(fighter), msg("Initiative")
    die = rolled(scene, Ask(initiative_key(id), fighter.who, label, dice, bonus.value))
    roll = total(label, die, bonus, source=bonus.source, owner=id)
    text = msg("{who} has initiative {n}.", who=fighter.who, n=roll.value)
    scene.emit(Event(text, Update(id, initiative=roll.value, group=group), (roll,)))


def placed(game: Game, fight: Fight, fighter: Combatant) -> tuple[str, ...]:
    """The order with `fighter` in its place: after its group, or else after its equals."""
    others = [fight.combatants[id] for id in fight.order if id != fighter.id]
    kin = [i for i, other in enumerate(others) if fighter.group and other.group == fighter.group]
    rank = game.rank(fighter)
    later = (i for i, other in enumerate(others) if fight.round and game.rank(other) > rank)
    position = kin[-1] + 1 if kin else next(later, len(others))
    ids = [other.id for other in others]
    return (*ids[:position], fighter.id, *ids[position:])


def next_turn(scene: Scene, action: Next) -> None:
    if not scene.fight.round:
        raise Refused(msg("The fight has not started."), forceable=False)
    if scene.fight.turn is None and not _anyone_can_act(scene):
        raise Refused(msg("Nobody is left to take a turn."), forceable=False)
    pass_turn(scene)


def pass_turn(scene: Scene) -> None:
    if scene.fight.turn:
        _mark(scene, scene.fight.turn, "end")
    _hand_on(scene)


def up_next(game: Game, fight: Fight) -> Combatant | None:
    """Who takes the next turn, as things stand."""
    waiting = set(fight.waiting)
    due = [id for id in fight.order if id in waiting] + list(fight.order)
    fighters = (fight.combatants[id] for id in due)
    return next((f for f in fighters if game.health.takes_turn(f, fight.rulings)), None)


def _anyone_can_act(scene: Scene) -> bool:
    takes_turn, fight = scene.game.health.takes_turn, scene.fight
    return any(takes_turn(fighter, fight.rulings) for fighter in fight.combatants.values())


def _new_round(scene: Scene) -> None:
    number = scene.fight.round + 1
    change = Amend(round=number, waiting=scene.fight.order)
    scene.emit(Event(msg("Round {n}", n=number), change, tone="round"))


def _hand_on(scene: Scene) -> None:
    """Go through the places that come up, until one belongs to someone who takes a turn."""
    waiting = set(scene.fight.waiting)
    due = [id for id in scene.fight.order if id in waiting]
    while _anyone_can_act(scene):
        if not due:
            _new_round(scene)
            due = list(scene.fight.order)
        fighter = scene.fight.combatants[due.pop(0)]
        if scene.game.health.takes_turn(fighter, scene.fight.rulings):
            text = msg("The turn of {who}", who=fighter.who)
            scene.emit(Event(text, Amend(turn=fighter.id, waiting=tuple(due)), tone="turn"))
            _begin(scene, fighter)
            return
        _begin(scene, fighter)
        _mark(scene, fighter.id, "end")
    over = Amend(turn=None, waiting=tuple(due))
    scene.emit(Event(msg("Nobody is left standing: the fight is over."), over))


def _begin(scene: Scene, fighter: Combatant) -> None:
    if fighter.delayed:  # Its turn began before the delay, and must not count twice.
        scene.emit(Event(change=Update(fighter.id, delayed=False)))
        return
    if fighter.moved:
        scene.emit(Event(change=Update(fighter.id, moved=0)))
    if not fighter.gone:
        conditions.harm_each_turn(scene, fighter.id)
    _mark(scene, fighter.id, "start")
    if scene.fight.combatants[fighter.id].standing:
        pools.recharge(scene, fighter.id)


def _mark(scene: Scene, place: str, moment: conditions.Moment) -> None:
    conditions.tick(scene, place, moment)
    terrain.tick(scene, place, moment)


def delay(scene: Scene, action: Delay) -> None:
    fight, actor = scene.fight, scene.fight.actor
    due = [c.id for c in fight.present if c.id in fight.waiting and c.standing]
    if actor is None or not due:
        raise Refused(msg("Nobody is still to act in this round."), forceable=False)
    other = scene[action.after or due[0]]
    if other.id not in fight.waiting:
        raise Refused(msg("{who} has already had its turn.", who=other.who), forceable=False)
    order = [id for id in fight.order if id != actor.id]
    order.insert(order.index(other.id) + 1, actor.id)
    text = msg("{who} delays until after {other}.", who=actor.who, other=other.who)
    change = Update(actor.id, delayed=True, initiative=other.initiative, group="")
    scene.emit(Event(text, change, tone="action"))
    scene.emit(Event(change=Amend(order=tuple(order), waiting=(*fight.waiting, actor.id))))
    _hand_on(scene)


def reorder(scene: Scene, action: Reorder) -> None:
    if action.before in action.who:
        return
    order = [id for id in scene.fight.order if id not in action.who]
    position = order.index(action.before) if action.before else len(order)
    order[position:position] = action.who
    _leave_groups(scene, action.who)
    for id in action.who:
        scene.emit(Event(msg("{who} is moved in the order.", who=scene[id].who)))
    scene.emit(Event(change=Amend(order=tuple(order))))


def _leave_groups(scene: Scene, moved: Sequence[str]) -> None:
    """One who is moved away from its group no longer shares its turn."""
    staying = {c.group for c in scene.fight.present if c.id not in moved}
    for id in moved:
        if scene[id].group and scene[id].group in staying:
            scene.emit(Event(change=Update(id, group="")))


def set_initiative(scene: Scene, action: SetInitiative) -> None:
    group = scene[action.who].group if action.grouped else ""
    moved = [c for c in scene.fight.present if c.id == action.who or (group and c.group == group)]
    for fighter in moved:
        text = msg("The GM sets the initiative of {who} to {n}.", who=fighter.who, n=action.total)
        scene.emit(Event(text, Update(fighter.id, initiative=action.total, group=group)))
    for fighter in scene.fight.combatants.values():
        if group and fighter.gone and fighter.group == group:  # Its place stays where it was.
            scene.emit(Event(change=Update(fighter.id, group="")))
    if scene.fight.round:
        ids = [fighter.id for fighter in moved]
        order = tuple(id for id in scene.fight.order if id not in ids)
        for id in ids:
            order = placed(scene.game, replace(scene.fight, order=order), scene[id])
        scene.emit(Event(change=Amend(order=order)))


def end(scene: Scene, action: End) -> None:
    scene.emit(Event(msg("The fight ends."), Amend(ended=True), tone="action"))
