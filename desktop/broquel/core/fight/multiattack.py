"""Multiattacks: a sheet's routines, as the actions of one step."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from broquel.core import sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.fight.actions import Action, Attack, Cast
from broquel.core.fight.effect_areas import is_around_user
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.names import fold


class Multiattack(Struct, frozen=True):
    name: str
    uses: tuple[Profile, ...]
    """One entry for each attack or effect, in order."""
    notes: str

    def actions(self, who: str, target: str) -> list[Action]:
        return [
            Attack(who, target, use.id)
            if use.kind == sheet.WEAPONS
            else Cast(who, use.id, () if is_around_user(use) else (target,))
            for use in self.uses
        ]


def named(fighter: Combatant, name: str, *kinds: str) -> list[Profile]:
    """The profiles that a name can mean: their own name or id first, then their item's."""
    profiles = [profile for profile in fighter.profiles if profile.kind in kinds]
    return (
        [profile for profile in profiles if name in (profile.name, profile.id)]
        or [profile for profile in profiles if fold(profile.name) == fold(name)]
        or [profile for profile in profiles if fold(sheet.NAME.of(profile.item)) == fold(name)]
        or [profile for profile in profiles if _is_spell_known_as(profile, name)]
        or [profile for profile in profiles if fold(_without_suffix(profile.name)) == fold(name)]
    )


def _without_suffix(name: str) -> str:
    """A stat block's "Sting (Bite in Beast Form)" is also just "Sting"."""
    return name.partition(" (")[0]


def _is_spell_known_as(profile: Profile, name: str) -> bool:
    """A spell that a sheet has under another name keeps its usual one as a tag."""
    return LEVEL.key in profile.item and fold(name) in map(fold, sheet.TAGS.of(profile.item))


def multiattacks(fighter: Combatant) -> list[Multiattack]:
    """Its multiattacks, without the entries that name nothing that it holds."""
    found = []
    for entry in sheet.MULTIATTACKS.of(fighter.sheet):
        uses: list[Profile] = []
        for part in sheet.ROUTINE.of(entry):
            meant = named(fighter, sheet.WITH.of(part), sheet.WEAPONS, sheet.EFFECTS)
            uses += [p for p in meant if fighter.holds(p.item)][:1] * sheet.COUNT.of(part)
        if uses:
            found.append(Multiattack(sheet.NAME.of(entry), tuple(uses), sheet.NOTES.of(entry)))
    return found


def is_named_by_its_uses(name: str, uses: Sequence[Profile]) -> bool:
    """Whether a name such as “Multiattack: 2 × Claw, Bite” says all that it holds."""
    counts = Counter(use.name for use in uses)
    return all((f"{n} × {each}" if n > 1 else each) in name for each, n in counts.items())
