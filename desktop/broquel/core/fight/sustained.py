"""What the user of an ability keeps up: concentration, an area that stays, a spell that it can use
again. It is a condition of the user's, and all that the ability gave ends with it.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import moments, sheet
from broquel.core.board.grid import Point
from broquel.core.explained import Source
from broquel.core.fight import conditions
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, Condition, Sustained, Timer
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import Words, msg

_KEYS = frozenset(f.key for f in (fields.CONCENTRATION, fields.AGAIN, fields.STAYS, sheet.LASTS))


def is_sustained(ability: Profile) -> bool:
    """Whether its user keeps it up. An obstacle with only a duration has its own timer."""
    values = ability.values
    if _KEYS.isdisjoint(values):
        return False
    is_timed = sheet.LASTS.of(values) and not sheet.CREATES.of(values)
    needs_user = (f.of(values) for f in (fields.CONCENTRATION, fields.AGAIN, fields.STAYS))
    return bool(is_timed or any(needs_user))


def concentration_of(fighter: Combatant) -> Condition | None:
    return next((c for c in fighter.conditions if c.sustains and c.sustains.concentration), None)


def spells_on(fighter: Combatant) -> list[Condition]:
    """The spells that affect it. One that it keeps up counts only if centred on itself."""

    def is_on_it(kept: Sustained) -> bool:
        ability = fighter.profile(kept.ability)
        values = ability.values if ability else {}
        return fields.AROUND.of(values) or fields.AFFECTS.of(values) == fields.SELF

    spells = (c for c in fighter.conditions if c.level is not None)
    return [c for c in spells if c.sustains is None or is_on_it(c.sustains)]


def start(resolution: Resolution, id: str, ability: Profile, level: int) -> str:
    """Returns the id of the user's new condition. A second concentration ends the first."""
    values = ability.values
    concentrates = fields.CONCENTRATION.of(values)

    def is_replaced(other: Condition) -> bool:
        if other.sustains is None:
            return False
        is_same = other.sustains.ability == ability.id
        is_single = bool(fields.AGAIN.of(values)) or ability.kind == sheet.TRIGGERS
        return (concentrates and other.sustains.concentration) or (is_same and is_single)

    conditions.end(resolution, id, is_replaced)
    rules: dict[str, object] = {}
    label: Words = msg("{spell} in play", spell=ability.title)
    if concentrates:
        label = msg("Concentration on {spell}", spell=ability.title)
        rules = {**resolution.game.concentration, fields.ENDS_ON.key: [moments.CANNOT_ACT.key]}
    rounds = sheet.LASTS.of(values)
    condition = Condition(
        "",
        ability.name,
        label,
        rules,
        Source.GAME,
        Timer("start", id, rounds) if rounds else None,
        by=id,
        lasting=True,
        level=None if fields.LEVEL.of(values) is None else level,
        sustains=Sustained(ability.id, concentrates),
    )
    return conditions.give(resolution, id, condition)


def place(
    resolution: Resolution, id: str, own: str, cells: Iterable[Point], inside: Iterable[str]
) -> None:
    """Say where the area of the user's condition `own` lies, and who is in it."""
    held = resolution[id].conditions
    area = {"cells": tuple(sorted(cells)), "inside": tuple(inside)}
    changed = tuple(
        replace(c, sustains=replace(c.sustains, **area)) if c.id == own and c.sustains else c
        for c in held
    )
    if changed != held:
        resolution.emit(Event("condition", change=Update(id, conditions=changed)))
