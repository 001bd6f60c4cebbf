"""What a row has no column for, but its other cells leave in no doubt."""

from typing import Any

from broquel.core import sheet
from broquel.core.fields import Numbers, Record, Text
from broquel.core.game import Game
from broquel.core.names import fold

_BEYOND_REACH = {"grid": 4}
"""A weapon with this range is no melee weapon. Off a grid, any range will do."""


def complete_weapon(game: Game, weapon: dict[str, Any], owner: Record) -> None:
    """A bow with a range is ranged, and a sword is used with its owner's skill of that name."""
    is_far = (weapon.get(sheet.RANGE.key) or 0) >= _BEYOND_REACH.get(game.space, 1)
    if is_far and "reach" not in weapon:
        weapon.setdefault(sheet.KIND.key, sheet.RANGED)
    name = f" {fold(sheet.NAME.of(weapon))} "
    for field in game.schema.own_fields(sheet.WEAPONS):
        if not isinstance(field, Text) or field.key in weapon:
            continue
        skills = game.schema.character.by_key.get(field.refers)
        if isinstance(skills, Numbers):
            alike = [s for s in skills.of(owner) if f" {fold(s).removesuffix('s')} " in name]
            if alike:
                weapon[field.key] = max(alike, key=len)
