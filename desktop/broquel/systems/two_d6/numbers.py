"""The computed numbers of a 2d6 sheet."""

from broquel.core import sheet
from broquel.core.board.cover import Cover
from broquel.core.dice import Dice
from broquel.core.explained import Source, Term, briefly, half, set_aside, total
from broquel.core.fields import Record
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile
from broquel.core.messages import msg
from broquel.systems import shared
from broquel.systems.two_d6 import sheet as s

DECLINED = "declined"
"""The stance of one who chooses not to use its defence skill."""

_BASE_DEFENCE = Term(msg("base"), 7)


def attribute(fighter: Combatant, key: str) -> Term:
    return shared.attribute(s.ATTRIBUTES, fighter, key, Source.TEXT)


def skill(fighter: Combatant, *names: str) -> Term:
    """A skill by any of its names. One that the sheet lacks is 0."""
    name, level = s.SKILLS.find(fighter.sheet, *names) or (names[0], 0)
    term = Term(name or msg("no skill"), level)
    changed = fighter.modified(term, "skill", *(f"skill.{name}" for name in names))
    return term if changed is term else briefly(changed)


def initiative(fighter: Combatant) -> Term:
    bonus = half("", attribute(fighter, s.PER), attribute(fighter, s.FOV))
    term = total(shared.INITIATIVE.label, bonus, source=Source.TEXT, owner=fighter.id)
    return fighter.modified(term, shared.INITIATIVE.key)


def attack_bonus(fighter: Combatant, weapon: Profile) -> Term:
    bonus = half("", attribute(fighter, s.DES), skill(fighter, s.SKILL.of(weapon.values)))
    term = total(weapon.name, bonus, source=Source.TEXT, owner=fighter.id)
    return shared.modified_attack(fighter, weapon, term)


def _guard_skill(fighter: Combatant) -> Term:
    """A shield lost in the fight leaves bare agility, not Esquiva."""
    has_shield = bool(fighter.held(sheet.SHIELDS))
    shields = (p for p in fighter.profiles if p.kind == sheet.SHIELDS)
    if not has_shield and any(sheet.ID.of(shield.item) in fighter.lost for shield in shields):
        return set_aside(skill(fighter, *s.SHIELD_SKILL), msg("the shield is lost"))
    term = skill(fighter, *(s.SHIELD_SKILL if has_shield else s.DODGE_SKILL))
    return set_aside(term, msg("the skill is declined")) if DECLINED in fighter.stances else term


def defence(fighter: Combatant) -> Term:
    skills = [_guard_skill(fighter)]
    if s.SKILLS.find(fighter.sheet, *s.DODGE_SKILL) and fighter.held(sheet.SHIELDS):
        skills.append(set_aside(skill(fighter, *s.DODGE_SKILL), msg("a shield is carried")))
    bonus = half("", attribute(fighter, s.AGI), *skills)
    term = total(s.DEFENCE.label, _BASE_DEFENCE, bonus, source=Source.TEXT, owner=fighter.id)
    return fighter.modified(term, s.DEFENCE.key)


def cover_bonus(rulings: Record, degree: Cover) -> tuple[int, Source]:
    ruling = s.HALF_COVER if degree == Cover.HALF else s.THREE_QUARTERS_COVER
    return ruling.of(rulings), Source.RULING


def protection(fighter: Combatant, type: str) -> Term:
    """The IP of skin, shields, armour and whatever else protects against one type."""
    worn = fighter.held(sheet.SHIELDS) + fighter.held(sheet.ARMOUR)
    layers = [Term(msg("skin"), s.SKIN.get(fighter.sheet, type))]
    layers += [Term(piece.name, s.IP.get(piece.values, type)) for piece in worn]
    label = msg("IP-{type}", type=type)
    term = total(label, *(t for t in layers if t.value), source=Source.TEXT, owner=fighter.id)
    return briefly(fighter.modified(term, s.ALL_IP.key, f"ip.{type}"))


def damage_dice(weapon: Profile) -> Dice:
    dice = sheet.DAMAGE.dice(weapon.values)
    is_magic = sheet.KIND.of(weapon.values) == sheet.MAGIC
    return dice.repeated(s.INTENSITY.of(weapon.values)) if is_magic else dice


def damage_bonuses(fighter: Combatant, weapon: Profile) -> tuple[Term, ...]:
    """FR counts in melee alone."""
    is_melee = sheet.KIND.of(weapon.values) == sheet.MELEE
    bonus = total(msg("bonus"), *([attribute(fighter, s.FR)] if is_melee else []), owner=fighter.id)
    bonus = fighter.modified(bonus, shared.DAMAGE.key, using=weapon)
    return (bonus,) if bonus.parts else ()
