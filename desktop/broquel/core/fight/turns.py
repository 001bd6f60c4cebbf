"""Initiative, the order, and passing the turn.

The turn belongs to a combatant, and `Fight.waiting` holds those still due in this round. Changing
the order touches neither, so nobody acts twice or is skipped.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.errors import Refused
from broquel.core.explained import total
from broquel.core.fight import abilities, budget, conditions, obstacles, pools, staying_areas
from broquel.core.fight.actions import Delay, End, Next, Reorder, SetInitiative, Start
from broquel.core.fight.events import Amend, Event, Update
from broquel.core.fight.state import Combatant, Fight
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Game, Resolution
from broquel.core.messages import Who, msg
from broquel.core.modifiers import ANOTHER_TURN, given_by, matching
from broquel.core.rolling import PreparedRoll


def initiative_key(id: str) -> str:
    return f"initiative.{id}"


def start(resolution: Resolution, action: Start) -> None:
    if resolution.fight.round:
        raise Refused(msg("The fight has already started."), forceable=False)
    if not resolution.fight.present:
        raise Refused(msg("There is nobody in the fight."), forceable=False)
    resolution.emit(Event("start", msg("The fight starts.")))
    for fighter in resolution.fight.present:
        if fighter.initiative is None:
            roll_initiative(resolution, fighter.id, action.grouped)
    _sort(resolution)
    for fighter in resolution.fight.present:
        abilities.respond(resolution, Occasion(moments.JOINS, fighter.id))
    _new_round(resolution)
    _pass_turn(resolution)


def _sort(resolution: Resolution) -> None:
    fighters = map(resolution.fight.combatants.__getitem__, resolution.fight.order)
    resolution.emit(new_order([(f.id, f.group, resolution.game.rank(f)) for f in fighters]))


def new_order(ranked: Sequence[tuple[str, str, tuple[int, ...]]]) -> Event:
    """From each one's id, group and rank, in the order so far. A group stays together."""
    leaders: dict[str, int] = {}
    places = [
        (rank, leaders.setdefault(group or id, position), position, id)
        for position, (id, group, rank) in enumerate(ranked)
    ]
    return Event("order", change=Amend(order=tuple([place[-1] for place in sorted(places)])))


def _order_again(resolution: Resolution) -> None:
    """A group keeps sharing one roll. One who takes no turn keeps its last."""
    game, leaders = resolution.game, dict[str, str]()
    for fighter in resolution.fight.present if game.rolls_initiative else ():
        if fighter.group in leaders:
            _act_with(resolution, fighter, resolution[leaders[fighter.group]])
        elif game.health.takes_turn(fighter, resolution.fight.rulings):
            _roll(resolution, fighter, fighter.group)
            if fighter.group:
                leaders[fighter.group] = fighter.id
    _sort(resolution)


def group_of(fighter: Combatant) -> str:
    """Like creatures of one team can share a roll. A player's character never does."""
    return "" if fighter.is_player else f"{sheet.ID.of(fighter.sheet)} {fighter.team}"


def roll_initiative(resolution: Resolution, id: str, grouped: bool) -> None:
    if not resolution.game.rolls_initiative:
        return
    fighter = resolution[id]
    group = group_of(fighter) if grouped else ""
    leader = (
        next((c for c in resolution.fight.present if c.group == group), None) if group else None
    )
    if leader and leader.initiative is not None:
        _act_with(resolution, fighter, leader)
    else:
        _roll(resolution, fighter, group)


def _act_with(resolution: Resolution, fighter: Combatant, leader: Combatant) -> None:
    text = msg("{who} acts with {leader}.", who=fighter.who, leader=leader.who)
    change = Update(fighter.id, initiative=leader.initiative, group=leader.group)
    resolution.emit(Event("initiative", text, change))


def _roll(resolution: Resolution, fighter: Combatant, group: str) -> None:
    game, id, label = resolution.game, fighter.id, msg("Initiative")
    bonus, dice = game.initiative(fighter), game.initiative_dice(fighter)
    rolled = PreparedRoll(initiative_key(id), fighter.who, label, dice, bonus.value)
    roll = total(label, *rolled.terms(resolution), bonus, source=bonus.source, owner=id)
    text = msg("{who} has initiative {n}.", who=fighter.who, n=roll.value)
    resolution.emit(
        Event("initiative", text, Update(id, initiative=roll.value, group=group), (roll,))
    )


def placed(game: Game, fight: Fight, fighter: Combatant) -> tuple[str, ...]:
    """The order with `fighter` in its place: after its group, or else after its equals."""
    others = [fight.combatants[id] for id in fight.order if id != fighter.id]
    kin = [i for i, other in enumerate(others) if fighter.group and other.group == fighter.group]
    rank = game.rank(fighter)
    later = (i for i, other in enumerate(others) if fight.round and game.rank(other) > rank)
    position = kin[-1] + 1 if kin else next(later, len(others))
    ids = [other.id for other in others]
    return (*ids[:position], fighter.id, *ids[position:])


def next_turn(resolution: Resolution, action: Next) -> None:
    if not resolution.fight.round:
        raise Refused(msg("The fight has not started."), forceable=False)
    if resolution.fight.turn is None and not _anyone_can_act(resolution):
        raise Refused(msg("Nobody is left to take a turn."), forceable=False)
    pass_turn(resolution)


def pass_turn(resolution: Resolution) -> None:
    if turn := resolution.fight.turn:
        _respond(resolution, moments.TURN_END, turn, "end")
        if _takes_another_turn(resolution, turn):
            return
    _pass_turn(resolution)


def _takes_another_turn(resolution: Resolution, id: str) -> bool:
    """If a condition gives it another turn, end the condition and begin that turn."""
    fighter = resolution.fight.combatants[id]
    if not (fighter.modifying(ANOTHER_TURN.key) and fighter.can_act):
        return False
    for condition in fighter.conditions:
        if matching(list(given_by(condition.rules, "", condition.source)), ANOTHER_TURN.key):
            left = tuple(c for c in fighter.conditions if c is not condition)
            text = msg("{who} takes another turn.", who=fighter.who)
            resolution.emit(Event("turn", text, Update(id, conditions=left)))
            _begin(resolution, resolution[id])
            return True
    return False


def up_next(game: Game, fight: Fight) -> Combatant | None:
    """Who takes the next turn, as things stand."""
    waiting = set(fight.waiting)
    due = [id for id in fight.order if id in waiting]
    if not game.orders_each_round:
        due += fight.order
    fighters = (fight.combatants[id] for id in due)
    return next((f for f in fighters if game.health.takes_turn(f, fight.rulings)), None)


def _anyone_can_act(resolution: Resolution) -> bool:
    takes_turn, fight = resolution.game.health.takes_turn, resolution.fight
    if fight.turn and takes_turn(fight.combatants[fight.turn], fight.rulings):
        return True
    return any(takes_turn(fighter, fight.rulings) for fighter in fight.combatants.values())


def _new_round(resolution: Resolution) -> None:
    resolution.emit(new_round(resolution.fight.round + 1, resolution.fight.order))


def new_round(number: int, order: tuple[str, ...]) -> Event:
    return Event("round", msg("Round {n}", n=number), Amend(round=number, waiting=order))


def turn_of(who: Who, waiting: tuple[str, ...]) -> Event:
    return Event("turn", msg("The turn of {who}", who=who), Amend(turn=who.id, waiting=waiting))


@lru_cache(maxsize=1024)
def fresh_budget(id: str) -> Event:
    return Event("resource", change=Update(id, moved=0, used={}))


def _pass_turn(resolution: Resolution) -> None:
    """Go through the places that come up, until one belongs to someone who takes a turn."""
    order, waiting = resolution.fight.order, resolution.fight.waiting
    due = list(waiting)
    if waiting != order[len(order) - len(waiting) :]:
        due = list(filter(set(waiting).__contains__, order))
    while _anyone_can_act(resolution):
        if not due:
            if resolution.game.orders_each_round:
                _order_again(resolution)
            _new_round(resolution)
            due = list(resolution.fight.order)
        fighter = resolution.fight.combatants[due.pop(0)]
        if resolution.game.health.takes_turn(fighter, resolution.fight.rulings):
            resolution.emit(turn_of(fighter.who, tuple(due)))
            _begin(resolution, fighter)
            return
        _begin(resolution, fighter)
        conditions.tick(resolution, fighter.id, "end")
        obstacles.tick(resolution, fighter.id, "end")
    over = Amend(turn=None, waiting=tuple(due))
    resolution.emit(Event("no_one_left", msg("Nobody is left standing: the fight is over."), over))


def _begin(resolution: Resolution, fighter: Combatant) -> None:
    if fighter.delayed:  # Its turn began before the delay, and must not count twice.
        resolution.emit(Event("order", change=Update(fighter.id, delayed=False)))
        return
    if fighter.moved or fighter.used:
        resolution.emit(fresh_budget(fighter.id))
    budget.restore_reactions(resolution)
    _respond(resolution, moments.TURN_START, fighter.id, "start")
    fighter = resolution.fight.combatants[fighter.id]
    if fighter.spent and fighter.standing:
        pools.recharge(resolution, fighter.id)


def answer_edge(resolution: Resolution, moment: moments.Moment, id: str) -> None:
    """Play its triggers for the start or the end of its turn."""
    if resolution.fight.combatants[id].triggers or moment.key in resolution.game.triggers:
        abilities.respond(resolution, Occasion(moment, id))


def _respond(
    resolution: Resolution, moment: moments.Moment, id: str, edge: conditions.TurnEdge
) -> None:
    resolution.starting = id if edge == "start" else ""
    answer_edge(resolution, moment, id)
    if resolution.fight.has_conditions:
        staying_areas.at_turn_edge(resolution, moment, id)
        conditions.tick(resolution, id, edge)
    resolution.starting = ""
    if resolution.fight.obstacles:
        obstacles.tick(resolution, id, edge)


def delay(resolution: Resolution, action: Delay) -> None:
    fight, actor = resolution.fight, resolution.fight.actor
    due = [c.id for c in fight.present if c.id in fight.waiting and c.standing]
    if actor is None or not due:
        raise Refused(msg("Nobody is still to act in this round."), forceable=False)
    other = resolution[action.after or due[0]]
    if other.id not in fight.waiting:
        raise Refused(msg("{who} has already had its turn.", who=other.who), forceable=False)
    order = [id for id in fight.order if id != actor.id]
    order.insert(order.index(other.id) + 1, actor.id)
    text = msg("{who} delays until after {other}.", who=actor.who, other=other.who)
    change = Update(actor.id, delayed=True, initiative=other.initiative, group="")
    resolution.emit(Event("action", text, change))
    resolution.emit(
        Event("order", change=Amend(order=tuple(order), waiting=(*fight.waiting, actor.id)))
    )
    _pass_turn(resolution)


def reorder(resolution: Resolution, action: Reorder) -> None:
    if action.before in action.who:
        return
    order = [id for id in resolution.fight.order if id not in action.who]
    position = order.index(action.before) if action.before else len(order)
    order[position:position] = action.who
    _leave_groups(resolution, action.who)
    for id in action.who:
        resolution.emit(Event("order", msg("{who} is moved in the order.", who=resolution[id].who)))
    resolution.emit(Event("order", change=Amend(order=tuple(order))))


def _leave_groups(resolution: Resolution, moved: Sequence[str]) -> None:
    """One who is moved away from its group no longer shares its turn."""
    staying = {c.group for c in resolution.fight.present if c.id not in moved}
    for id in moved:
        if resolution[id].group and resolution[id].group in staying:
            resolution.emit(Event("order", change=Update(id, group="")))


def set_initiative(resolution: Resolution, action: SetInitiative) -> None:
    group = resolution[action.who].group if action.grouped else ""
    moved = [
        c for c in resolution.fight.present if c.id == action.who or (group and c.group == group)
    ]
    for fighter in moved:
        text = msg("The GM sets the initiative of {who} to {n}.", who=fighter.who, n=action.total)
        resolution.emit(
            Event("initiative", text, Update(fighter.id, initiative=action.total, group=group))
        )
    for fighter in resolution.fight.combatants.values():
        if group and fighter.gone and fighter.group == group:  # Its place stays where it was.
            resolution.emit(Event("order", change=Update(fighter.id, group="")))
    if resolution.fight.round:
        ids = [fighter.id for fighter in moved]
        order = tuple(id for id in resolution.fight.order if id not in ids)
        for id in ids:
            order = placed(resolution.game, replace(resolution.fight, order=order), resolution[id])
        resolution.emit(Event("order", change=Amend(order=order)))


def end(resolution: Resolution, action: End) -> None:
    resolution.emit(Event("end", msg("The fight ends."), Amend(ended=True)))
