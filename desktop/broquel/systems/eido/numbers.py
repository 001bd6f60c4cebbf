"""The roll bonuses of an Eido sheet."""

from broquel.core import sheet
from broquel.core.explained import Source, Term, best, set_aside, total
from broquel.core.fields import Whole
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import msg
from broquel.core.modifiers import Target
from broquel.systems import shared
from broquel.systems.eido import sheet as s


def _attribute(fighter: Combatant, key: str, source: Source) -> Term:
    return shared.attribute(s.ATTRIBUTES, fighter, key, source)


def _of_gear(field: Whole, *gear: Profile) -> list[Term]:
    return [
        Term(msg("{bonus} of {item}", bonus=field.label, item=piece.name), field.of(piece.values))
        for piece in gear
        if field.of(piece.values)
    ]


def _bonus(fighter: Combatant, target: Target, source: Source, key: str, *gear: Term) -> Term:
    term = total(
        target.label, _attribute(fighter, key, source), *gear, source=source, owner=fighter.id
    )
    return fighter.modified(term, target.key)


def is_ranged(weapon: Profile) -> bool:
    return s.KIND.of(weapon.values) == sheet.RANGED


def attack(fighter: Combatant, weapon: Profile) -> Term:
    gear = _of_gear(s.BLA, weapon)
    if is_ranged(weapon):
        gear = [set_aside(term, msg("a shot adds no bL")) for term in gear]
    fight = _attribute(fighter, s.VL, Source.TEXT)
    term = total(weapon.name, fight, *gear, source=Source.TEXT, owner=fighter.id)
    return shared.modified_attack(fighter, weapon, term)


def defence(fighter: Combatant) -> Term:
    gear = _of_gear(s.BLD, *fighter.held(sheet.WEAPONS), *fighter.held(sheet.SHIELDS))
    return _bonus(fighter, s.DEFENCE, Source.GAME, s.VL, *best(gear))


def escape(fighter: Combatant) -> Term:
    return _bonus(fighter, s.ESCAPE, Source.GAME, s.VE)


def ranged_defence(fighter: Combatant) -> Term:
    return _bonus(fighter, s.RANGED_DEFENCE, Source.TEXT, s.VL)


def target(fighter: Combatant) -> Term:
    gear = _of_gear(s.BLO, *fighter.held(sheet.SHIELDS))
    return _bonus(fighter, s.TARGET, Source.TEXT, s.VE, *best(gear))


def resistance(fighter: Combatant) -> Term:
    gear = _of_gear(s.ARMOUR_NR, *fighter.held(sheet.ARMOUR))
    return _bonus(fighter, s.RESISTANCE, Source.GAME, s.NR, *gear)


def attack_level(fighter: Combatant, weapon: Profile) -> Term:
    """What it adds to the damage roll."""
    parts = _attribute(fighter, s.NA, Source.GAME), *_of_gear(s.WEAPON_NA, weapon)
    term = total(msg("bonus"), *parts, source=Source.GAME, owner=fighter.id)
    return fighter.modified(term, shared.DAMAGE.key, using=weapon)


def can_shoot_back(fighter: Combatant) -> bool:
    return fighter.is_player and any(map(is_ranged, fighter.held(sheet.WEAPONS)))
