"""The names that d20 adds to formulas, which `sheet.NAMES` declares."""

import re
from collections.abc import Callable, Mapping

from broquel.core import sheet
from broquel.core.explained import Source, Term, total
from broquel.core.fight.pair_cover import covered_from
from broquel.core.fight.state import ESCAPE_BONUS, Combatant, Fight
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.systems.d20 import health
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.numbers import D20Numbers

SKILLS = {
    ("Athletics", "Atletismo"): s.STR,
    ("Acrobatics", "Acrobacia", "Acrobacias"): s.DEX,
    ("Sleight of Hand", "Prestidigitação", "Prestidixitación"): s.DEX,
    s.STEALTH: s.DEX,
    ("Arcana", "Arcanismo"): s.INT,
    ("History", "História"): s.INT,
    ("Investigation", "Investigação", "Investigación"): s.INT,
    ("Nature", "Natureza"): s.INT,
    ("Religion", "Religião", "Relixión"): s.INT,
    ("Animal Handling", "Adestrar Animais", "Lidar com Animais"): s.WIS,
    ("Insight", "Intuição", "Intuición"): s.WIS,
    ("Medicine", "Medicina"): s.WIS,
    s.PERCEPTION: s.WIS,
    ("Survival", "Sobrevivência", "Supervivencia"): s.WIS,
    ("Deception", "Enganação", "Engano"): s.CHA,
    ("Intimidation", "Intimidação", "Intimidación"): s.CHA,
    ("Performance", "Atuação", "Actuación"): s.CHA,
    ("Persuasion", "Persuasão", "Persuasión"): s.CHA,
}
"""Each skill's spellings, and the ability that serves where a sheet lacks the skill."""
_MODES = {"fly": "fly|voo|voar|vuelo|volar", "swim": "swim|natacao|natacion|nadar|nado"}
_UNRATED = 99
_CANTRIP_LEVELS = (5, 11, 17)


def skill(numbers: D20Numbers, fighter: Combatant, name: str) -> Term:
    for spellings, ability in SKILLS.items():
        if fold(name) in map(fold, spellings):
            return numbers.skill(fighter, spellings, ability)
    return Term(*(s.SKILLS.find(fighter.sheet, name) or (name, 0)), owner=fighter.id)


def _modifier(numbers: D20Numbers, fighter: Combatant, name: str) -> Term:
    for ability in numbers.abilities:
        if fold(name) in map(fold, (ability.key, *ability.aliases)):
            return numbers.modifier(fighter, ability.key)
    return Term(name, 0)


def _passive_perception(numbers: D20Numbers, watcher: Combatant) -> Term:
    label, bonus = msg("Passive Perception"), numbers.skill(watcher, s.PERCEPTION, s.WIS)
    return total(label, Term(msg("base"), 10), bonus, source=Source.GAME, owner=watcher.id)


def _hiding_dc(numbers: D20Numbers, fight: Fight, fighter: Combatant) -> Term:
    """The best passive Perception among the enemies that it has cover from, or else among all."""
    watchers = covered_from(fight, fighter) or fight.enemies(fighter)
    return max(
        (_passive_perception(numbers, each) for each in watchers), key=_value, default=Term("", 0)
    )


def _base_defence(numbers: D20Numbers, fighter: Combatant) -> Term:
    """Its typed AC, or that of its armour and DEX alone."""
    kept = (s.ATTRIBUTES.key, s.AC.key, sheet.ARMOUR)
    bare = {key: value for key, value in fighter.sheet.items() if key in kept}
    return numbers.armour_class(Combatant(fighter.id, fighter.name, bare, lost=fighter.lost))


def _value(term: Term) -> int:
    return term.value


def _cantrip_dice(fighter: Combatant) -> Term:
    level = s.CASTER_LEVEL.of(fighter.sheet)
    count = 1 + sum(level >= step for step in _CANTRIP_LEVELS)
    return Term(msg("dice at caster level {n}", n=level), count, Source.GAME, fighter.id)


def _challenge(fighter: Combatant, times: int = 1) -> Term:
    """Rounded down. One that has no rating counts its level, or else is above every limit."""
    rating = s.CHALLENGE.of(fighter.sheet)
    if rating is None:
        rating = s.CLASS_LEVEL.of(fighter.sheet) if s.CLASS.of(fighter.sheet) else _UNRATED
    return Term(s.CHALLENGE.label, int(rating * times), owner=fighter.id)


def _has_speed(fighter: Combatant, mode: str) -> Term:
    """A sheet has one speed. Its notes keep the others, as `fly 60 ft.`"""
    words = _MODES.get(fold(mode), re.escape(fold(mode)))
    found = re.search(rf"\b(?:{words}):? ?[1-9]", fold(sheet.NOTES.of(fighter.sheet)))
    return Term(mode, int(bool(found)), owner=fighter.id)


VALUES: Mapping[str, Callable[[D20Numbers, Fight, Combatant, str], Term]] = {
    "modifier": lambda numbers, _, fighter, name: _modifier(numbers, fighter, name),
    "skill": lambda numbers, _, fighter, name: skill(numbers, fighter, name),
    "has_speed": lambda _, __, fighter, mode: _has_speed(fighter, mode),
    "defence": lambda numbers, _, fighter, __: numbers.armour_class(fighter),
    "spell_modifier": lambda numbers, _, fighter, __: numbers.spell_modifier(fighter),
    s.SPELL_DC.key: lambda numbers, _, fighter, __: numbers.spell_dc(fighter),
    s.SPELL_ATTACK.key: lambda numbers, _, fighter, __: numbers.spell_attack(fighter),
    "cantrip_dice": lambda numbers, _, fighter, __: _cantrip_dice(fighter),
    "passive_perception": lambda numbers, _, fighter, __: _passive_perception(numbers, fighter),
    ESCAPE_BONUS: lambda numbers, _, fighter, __: max(
        skill(numbers, fighter, "Athletics"), skill(numbers, fighter, "Acrobatics"), key=_value
    ),
    "hiding_dc": lambda numbers, fight, fighter, _: _hiding_dc(numbers, fight, fighter),
    "dying": lambda numbers, fight, fighter, _: Term(
        "", int(health.is_dying(fighter, fight.rulings))
    ),
    "dead": lambda numbers, fight, fighter, _: Term(
        "", int(health.counts_as_dead(fighter, fight.rulings))
    ),
    "challenge_eighths": lambda numbers, _, fighter, __: _challenge(fighter, 8),
    "base_defence": lambda numbers, _, fighter, __: _base_defence(numbers, fighter),
    s.CHALLENGE.key: lambda numbers, _, fighter, __: _challenge(fighter),
}
