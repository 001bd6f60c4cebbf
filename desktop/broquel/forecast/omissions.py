"""What no method plays: text on the sheets that the rules do not read."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.core import sheet
from broquel.core.fight.multiattack import multiattacks
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.forecast.forecast_request import ForecastRequest

_DECISIVE_TAGS = frozenset({"legendary", "spellcasting", "lair"})


class Omission(Struct, frozen=True):
    character: str
    names: tuple[str, ...]
    flatters: bool
    """Spells or legendary actions of an enemy are among them, so the party's odds are too good."""


def omissions(request: ForecastRequest) -> tuple[Omission, ...]:
    found: dict[tuple[str, bool], Omission] = {}
    for fighter in request.fighters:
        key = (sheet.NAME.of(fighter.sheet), fighter.team != request.party)
        if fighter.standing and key not in found:
            unplayed = list(_unplayed(fighter))
            names = tuple(dict.fromkeys(profile.name for profile in unplayed))
            found[key] = Omission(key[0], names, key[1] and any(map(_is_decisive, unplayed)))
    return tuple(omission for omission in found.values() if omission.names)


def _is_decisive(profile: Profile) -> bool:
    return profile.kind == sheet.EFFECTS or bool(_DECISIVE_TAGS & {*sheet.TAGS.of(profile.item)})


def _unplayed(fighter: Combatant) -> Iterator[Profile]:
    in_routines = {use.id for routine in multiattacks(fighter) for use in routine.uses}
    for profile in fighter.profiles:
        values = profile.values
        if not fighter.holds(profile.item):
            continue
        if profile.kind == sheet.TRAITS:
            has_rules = any(values.get(key) for key in ("modifiers", *sheet.NESTED))
            if not has_rules or _is_decisive(profile):
                yield profile
        elif profile.kind == sheet.EFFECTS:
            is_used = profile.id in in_routines or sheet.DAMAGE.of(values) or sheet.HEAL.of(values)
            if not is_used:
                yield profile
