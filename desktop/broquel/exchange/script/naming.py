"""What the names in a script stand for: exact spellings first, then blind to case and accents."""

from collections.abc import Callable, Iterable

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.fight import multiattack
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile, items
from broquel.core.messages import msg
from broquel.core.names import fold, suggesting


def combatant(fight: Fight, name: str) -> Combatant:
    """One who is present comes before one who left under the same name."""
    everyone = sorted(fight.combatants.values(), key=lambda c: c.gone)
    found = [c for c in everyone if c.name == name] or [
        c for c in everyone if fold(c.name) == fold(name)
    ]
    if not found:
        unknown = msg("nobody in the fight is called “{name}”", name=name)
        raise BadInput(suggesting(unknown, name, (c.name for c in everyone)))
    return found[0]


def profiles(fighter: Combatant, name: str, *kinds: str) -> list[Profile]:
    """Those that it holds come first."""
    if found := multiattack.named(fighter, name, *kinds):
        return sorted(found, key=lambda profile: not fighter.holds(profile.item))
    raise lacks(fighter, name, (p.name for p in fighter.profiles if p.kind in kinds), "with")


def item_ids(fighter: Combatant, name: str, preferred: Callable[[Record], bool]) -> list[str]:
    """One item of the name from each list, since a file may list a tonfa in two."""
    owned = list(items(fighter.sheet))
    alike = [e for e in owned if sheet.NAME.of(e[1]) == name] or [
        e for e in owned if fold(sheet.NAME.of(e[1])) == fold(name)
    ]
    if not alike:
        raise lacks(fighter, name, (sheet.NAME.of(item) for _, item in owned), "item")
    chosen = [entry for entry in alike if preferred(entry[1])] or alike[:1]
    return list({key: sheet.ID.of(item) for key, item in chosen[::-1]}.values())


def stat_key(fighter: Combatant, name: str) -> str:
    """A weapon's number is kept by the weapon's id, and a script knows its name."""
    head, dot, rest = name.partition(".")
    weapons = multiattack.named(fighter, rest, sheet.WEAPONS) if head == "attack" and dot else []
    return f"{head}.{weapons[0].id}" if weapons else name


def lacks(fighter: Combatant, name: str, known: Iterable[str], key: str) -> BadInput:
    unknown = msg("{who} has nothing called “{name}”", who=fighter.who, name=name)
    return BadInput(suggesting(unknown, name, known), key)
