"""Areas that stay: who is in them, and playing them on those who enter, start or end a turn."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.fight import abilities, budget, conditions, effects, sustained
from broquel.core.fight.events import Amend, Change, Event, Update, values_of
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.formulas.formula import names_in
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import Game, Resolution
from broquel.core.items import Profile, at_level
from broquel.core.messages import msg

_COUNTS = {"health", "used", "spent", "moved", "turn", "waiting", "round"}


def staying(fight: Fight) -> list[tuple[Combatant, Condition, Profile]]:
    """Each area that stays, as its user, the user's condition, and the ability."""
    return [
        (user, condition, at_level(ability, condition.level or 0))
        for user in fight.combatants.values()
        if user.conditions
        for condition in user.conditions
        if condition.sustains and not user.gone
        if (ability := user.profile(condition.sustains.ability)) and fields.STAYS.of(ability.values)
    ]


def review(resolution: Resolution, events: Sequence[Event]) -> None:
    """After an action with these events. One who only walks through an area has entered it too."""
    areas = staying(resolution.fight)
    if areas and all(_only_counts(event.change) for event in events):
        areas = [each for each in areas if _reads_counts(resolution.game, each[2])]
    for user, own, ability in areas:
        if (area := _area(resolution, user.id, own, ability)) is None or own.sustains is None:
            continue
        if fields.BARS.of(ability.values):
            _keep_out(resolution, area, events)
        before, now = own.sustains.inside, [target.id for target, _ in area.caught]
        sustained.place(resolution, user.id, own.id, own.sustains.cells, now)
        entering = dict.fromkeys(_entering(resolution, area, before, events))
        if moments.LEAVES_AREA.key in fields.ENDS_ON.of(ability.values):
            entering |= dict.fromkeys(id for id in now if id not in before)
        for id in entering if fields.ENTERS in fields.STAYS.of(ability.values) else ():
            _play(resolution, area, own, id, is_entering=True)
        if fields.MOVES in fields.STAYS.of(ability.values):
            for id, cells in _cells_moved(resolution, area, events).items():
                _play(resolution, replace(area, shares={id: cells}), own, id)
        for id in {*before, *entering}.difference(now):
            _leave(resolution, id, user.id, own.id)


def _only_counts(change: Change | None) -> bool:
    """It changes nothing but health, what is spent, or the turn."""
    if isinstance(change, Update | Amend):
        return values_of(change).keys() <= _COUNTS
    return change is None


def _reads_counts(game: Game, ability: Profile) -> bool:
    """Whether such a change can alter whom it affects."""
    only = fields.ONLY.of(ability.values)
    reads = names_in(only, game.schema.vocabulary).values() if only else ()
    return any(each & Reads.CHANGING for each in reads)


def at_turn_edge(resolution: Resolution, moment: moments.Moment, id: str) -> None:
    for user, own, ability in staying(resolution.fight):
        if moment.key in fields.STAYS.of(ability.values):
            area = _area(resolution, user.id, own, ability)
            if area and any(target.id == id and target.standing for target, _ in area.caught):
                _play(resolution, area, own, id)


def _area(
    resolution: Resolution, user: str, own: Condition, ability: Profile
) -> effects.Aim | None:
    """None if an earlier area has just put an end to it."""
    holder = resolution.fight.combatants[user]
    if holder.gone or all(c.id != own.id or c.name != own.name for c in holder.conditions):
        return None
    return effects.staying_aim(resolution.game, resolution.fight, holder, own, ability)


def _keep_out(resolution: Resolution, area: effects.Aim, events: Sequence[Event]) -> None:
    """Forbid a walk into it from outside. One who is pushed spends no movement, and is let in."""
    game, fight = resolution.game, resolution.fight
    for event in events:
        change = event.change
        if not (event.route and isinstance(change, Update)) or change.moved is UNSET:
            continue
        mover = fight.combatants[change.who]
        if mover.body is None or mover.id == area.caster.id:
            continue
        bodies = (replace(mover.body, at=cell) for cell in event.route)
        was_in, *is_in = (not area.cells.isdisjoint(body.cells) for body in bodies)
        seen = effects.situation(game, fight, area, mover)
        if any(is_in) and not was_in and seen.holds(fields.BARS.of(area.effect.values)):
            resolution.forbid(
                msg("{spell} keeps {who} out.", spell=area.effect.title, who=mover.who)
            )


def _entering(
    resolution: Resolution, area: effects.Aim, before: Sequence[str], events: Sequence[Event]
) -> Iterator[str]:
    for event in events:
        change = event.change
        if event.kind != "move" or not isinstance(change, Update) or change.who in before:
            continue
        mover = resolution.fight.combatants[change.who]
        if any(target.id == mover.id for target, _ in area.caught):
            yield mover.id
        elif mover.body and mover.id != area.caster.id:
            bodies = (replace(mover.body, at=cell) for cell in event.route)
            has_crossed = any(not area.cells.isdisjoint(body.cells) for body in bodies)
            if has_crossed and effects.can_affect(resolution.game, resolution.fight, area, mover):
                yield mover.id


def _cells_moved(
    resolution: Resolution, area: effects.Aim, events: Sequence[Event]
) -> Counter[str]:
    """How many of each mover's steps ended in the area."""
    steps: Counter[str] = Counter()
    for event in events:
        if event.route and isinstance(event.change, Update):
            mover = resolution.fight.combatants[event.change.who]
            if mover.body and effects.can_affect(resolution.game, resolution.fight, area, mover):
                bodies = (replace(mover.body, at=cell) for cell in event.route[1:])
                steps.update(mover.id for body in bodies if not area.cells.isdisjoint(body.cells))
    return steps


def _play(
    resolution: Resolution, area: effects.Aim, own: Condition, id: str, is_entering: bool = False
) -> None:
    """Entering counts once a turn, unless the area only gives something while one is in it."""
    target = resolution.fight.combatants[id]
    if target.gone or _is_immune_to_area(resolution, target, area.effect):
        return
    if is_entering and moments.LEAVES_AREA.key not in fields.ENDS_ON.of(area.effect.values):
        key = f"area {area.caster.id} {own.id}"
        if resolution[id].has_used(resolution.fight, key):
            return
        budget.use_for_this_turn(resolution, id, key)
    abilities.play_area(resolution, area, own, id)


def _is_immune_to_area(resolution: Resolution, target: Combatant, ability: Profile) -> bool:
    """The area only gives a condition, to which the target is immune."""
    name = sheet.CONDITION.of(ability.values)
    more = (sheet.DAMAGE.key, fields.THEN, fields.PUSH.key)
    if not name or any(ability.values.get(key) for key in more):
        return False
    return conditions.is_immune(resolution.game, target, name)


def _leave(resolution: Resolution, id: str, user: str, own: str) -> None:
    def is_the_areas(condition: Condition) -> bool:
        is_part = (condition.by, condition.part_of) == (user, own)
        return is_part and moments.LEAVES_AREA.key in fields.ENDS_ON.of(condition.rules)

    if not resolution.fight.combatants[id].gone:
        conditions.end(resolution, id, is_the_areas)
