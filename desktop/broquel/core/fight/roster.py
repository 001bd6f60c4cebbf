"""Who is in the fight: joining, leaving, and what the GM changes about a combatant."""

from collections.abc import Iterable

from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.errors import BadInput, Refused
from broquel.core.fight import abilities, movement, turns
from broquel.core.fight.actions import Adjust, Join, Leave, Override, UpdateSheet
from broquel.core.fight.events import Amend, Enter, Event, Update
from broquel.core.fight.state import MAX_COMBATANTS, Combatant, Fight
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Resolution
from broquel.core.messages import Message, Words, msg
from broquel.core.names import fold, numbered, suggesting

_TEAMS = {sheet.PLAYER: msg("Party"), sheet.ENEMY: msg("Enemies")}


def team_label(team: str) -> Words:
    return _TEAMS.get(team, team)


def known_teams(fighters: Iterable[Combatant]) -> list[str]:
    """The party and its enemies, and then any other that these fight for."""
    return list(dict.fromkeys((*_TEAMS, *(fighter.team for fighter in fighters))))


def next_id(fight: Fight) -> str:
    return f"c{len(fight.combatants) + 1}"


def join(resolution: Resolution, action: Join) -> None:
    if action.name:
        action = replace(action, name=sheet.NAME.read(action.name))
    for copy, name in enumerate(names_for(resolution.fight, action)):
        fighter = newcomer(resolution, action, name)
        if copy:
            fighter = replace(fighter, at=movement.room_near(resolution.fight, fighter))
        movement.check_place(resolution, fighter)
        resolution.forbid(*resolution.game.join_objections(resolution.fight, fighter))
        enter(resolution, fighter, action)


def set_up(resolution: Resolution, action: Join) -> None:
    """As `join`, for those who are there from the first: a wrong place is a fault of the file."""
    fighter = newcomer(resolution, action, names_for(resolution.fight, action)[0])
    if problem := movement.place_problem(resolution.fight, fighter):
        raise BadInput(problem)
    enter(resolution, fighter, action)


def check_room(fight: Fight, count: int) -> None:
    if len(fight.combatants) + count > MAX_COMBATANTS:
        raise BadInput(msg("a fight has at most {n} combatants", n=MAX_COMBATANTS))


def names_for(fight: Fight, action: Join) -> list[str]:
    check_room(fight, action.count)
    if action.name and action.count == 1:
        return [_unused(fight, action.name)]
    base = action.name or sheet.NAME.of(action.character)
    # Someone who left under the plain name may come back under it.
    taken = [c.name for c in fight.combatants.values() if not (c.gone and c.name == base)]
    return numbered(base, taken, action.count)


def _unused(fight: Fight, name: str, but: str = "") -> str:
    if any(other.name == name and other.id != but for other in fight.present):
        raise BadInput(msg("someone in the fight is already called “{name}”", name=name))
    return name


def newcomer(resolution: Resolution, action: Join, name: str) -> Combatant:
    return Combatant(
        next_id(resolution.fight),
        name,
        dict(resolution.game.with_common_parts(action.character)),
        team=action.team or sheet.SIDE.of(action.character),
        spent=dict(sheet.SPENT.of(sheet.PRESENT.of(action.character))),
        at=action.at,
        facing=action.facing,
        elevation=action.elevation,
        secret=action.secret,
    )


def enter(resolution: Resolution, fighter: Combatant, action: Join) -> None:
    rules = resolution.game.health
    rolled = rules.rolled_sheet(resolution, fighter) if action.roll_health else None
    if rolled:
        fighter = replace(fighter, sheet=dict(rolled[0]))
    health = rules.entering(fighter)
    fighter = replace(fighter, health=health, out=rules.is_out(health))
    text = msg("{who} joins the fight.", who=fighter.who)
    resolution.emit(Event("join", text, Enter(fighter), rolled[1:] if rolled else ()))
    if resolution.fight.round:
        turns.roll_initiative(resolution, fighter.id, action.grouped)
    fight = resolution.fight
    order = turns.placed(resolution.game, fight, resolution[fighter.id])
    is_due = fight.turn is not None and order.index(fighter.id) > order.index(fight.turn)
    waiting = (*fight.waiting, fighter.id) if is_due else fight.waiting
    resolution.emit(Event("order", change=Amend(order=order, waiting=waiting)))
    if fight.round:
        abilities.respond(resolution, Occasion(moments.JOINS, fighter.id))


def leave(resolution: Resolution, action: Leave) -> None:
    depart(resolution, action.who, msg("{who} leaves the fight.", who=resolution[action.who].who))


def depart(resolution: Resolution, id: str, text: Message) -> None:
    resolution.emit(Event("leave", text, Update(id, gone=True)))
    if resolution.fight.turn == id:
        turns.pass_turn(resolution)


def adjust(resolution: Resolution, action: Adjust) -> None:
    id, who = action.who, resolution[action.who].who
    if action.name is not None:
        name = _unused(resolution.fight, sheet.NAME.read(action.name), but=id)
        text = msg("{old} is now called {name}.", old=who.name, name=name)
        resolution.emit(Event("adjustment", text, Update(id, name=name), private=True))
    if action.team is not None:
        team = sheet.NAME.read(action.team)
        known = (c.team for c in resolution.fight.present if fold(c.team) == fold(team))
        team = next(known, team)
        text = msg("{who} goes over to {team}.", who=who, team=team_label(team))
        resolution.emit(Event("adjustment", text, Update(id, team=team, group="")))
    if action.secret is not None:
        text = (
            msg("{who} is kept secret from the players.", who=who)
            if action.secret
            else msg("{who} is shown to the players.", who=who)
        )
        resolution.emit(Event("adjustment", text, Update(id, secret=action.secret), private=True))
    if action.gives_cover is not None:
        text = (
            msg("{who} gives cover again.", who=who)
            if action.gives_cover
            else msg("{who} gives no cover.", who=who)
        )
        resolution.emit(Event("adjustment", text, Update(id, gives_cover=action.gives_cover)))


def update_sheet(resolution: Resolution, action: UpdateSheet) -> None:
    text = msg("The sheet of {who} is brought up to date.", who=resolution[action.who].who)
    change = Update(action.who, sheet=dict(resolution.game.with_common_parts(action.character)))
    resolution.emit(Event("adjustment", text, change, private=True))


def override(resolution: Resolution, action: Override) -> None:
    fighter = resolution[action.who]
    stats = resolution.game.stats(fighter, resolution.fight.rulings)
    stat = next((stat for stat in stats if stat.key == action.key), None)
    if stat is None:
        unknown = msg("{who} has no number called “{key}”", who=fighter.who, key=action.key)
        raise BadInput(suggesting(unknown, action.key, (stat.key for stat in stats)))
    overrides = {key: value for key, value in fighter.overrides.items() if key != action.key}
    if action.value is not None:
        overrides[action.key] = action.value
        text = msg(
            "The GM overrides {number} for {who}: {n}.",
            number=stat.term.label,
            who=fighter.who,
            n=action.value,
        )
    elif action.key in fighter.overrides:
        text = msg(
            "The GM clears the override of {number} for {who}.",
            number=stat.term.label,
            who=fighter.who,
        )
    else:
        reason = msg("This number has no override in this fight.")
        raise Refused(reason, forceable=False)
    resolution.emit(
        Event(
            "adjustment",
            text,
            Update(fighter.id, overrides=overrides),
            private=not fighter.is_player,
        )
    )
