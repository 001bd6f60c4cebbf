"""From a character to a stat block, in the English that other tools and `character.py` read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.explained import Source, Term
from broquel.core.fields import Rating, Record
from broquel.core.fight.state import Combatant, alone
from broquel.core.languages import ENGLISH, LANGUAGES, in_language
from broquel.core.messages import render
from broquel.exchange.dnd5e.block import Block
from broquel.exchange.dnd5e.entry_writing import entries_of, feet
from broquel.exchange.dnd5e.other_speed import is_other_speed
from broquel.exchange.dnd5e.statistics import LABELS
from broquel.exchange.grammar.lengths import FEET
from broquel.exchange.grammar.sizes import size_in
from broquel.exchange.grammar.speed import read_speed
from broquel.systems import hit_points, shared
from broquel.systems.d20 import numbers
from broquel.systems.d20 import sheet as d20
from broquel.systems.d20.experience import BY_RATING
from broquel.systems.d20.game import D20

_SIZES = ("Medium", "Large", "Huge", "Gargantuan")
_AS_TEXT = ("senses", "languages", "gear", "source")
_DEFENCES = {"vulnerable": d20.VULNERABLE, "resistant": d20.RESISTANT, "immune": d20.IMMUNE}
_FROM_NOTES = ("ac", "speed", "conditions", "challenge", *_AS_TEXT, *_DEFENCES)


def block_of(game: D20, character: Record) -> Block:
    """Its numbers are totals, with its gear and its traits counted in."""
    noted, description = _noted_lines(sheet.NOTES.of(character))
    fighter = alone(character)
    with in_language(ENGLISH):
        lines = {
            "kind": _kind(character),
            "ac": _armour_class(game, fighter, noted),
            "hp": _hit_points(game, fighter),
            "speed": _speed(fighter, noted),
            **_bonuses(game, fighter),
            **{
                key: _defences(field.of(character), noted.pop(key, ""))
                for key, field in _DEFENCES.items()
            },
            "conditions": noted.pop("conditions", "")
            or ", ".join(sheet.CONDITION_IMMUNITIES.of(character)).lower(),
            **{key: noted.pop(key, "") for key in _AS_TEXT},
            **_rank(character, noted),
        }
        scores = {
            each.key: str(shared.attribute(d20.ATTRIBUTES, fighter, each.key, Source.GAME).value)
            for each in d20.ABILITIES
        }
        unplaced = [f"{render(LABELS[key])}: {text}" for key, text in noted.items()]
        return Block(
            sheet.NAME.of(character),
            {key: text for key, text in lines.items() if text},
            scores,
            tuple(entries_of(game, fighter)),
            "\n".join((*unplaced, *description)),
            sheet.SIDE.of(character) == sheet.PLAYER,
        )


@cache
def _line_keys() -> dict[str, str]:
    """By the label that an import gave it in the notes, in any language."""
    found: dict[str, str] = {}
    for code in LANGUAGES:
        with in_language(code):
            found |= {render(LABELS[key]): key for key in _FROM_NOTES}
    return found


def _noted_lines(notes: str) -> tuple[dict[str, str], list[str]]:
    """The lines of a block that the notes hold, and the rest of the notes."""
    noted: dict[str, str] = {}
    rest = []
    for line in notes.splitlines():
        label, _, text = line.partition(": ")
        if (key := _line_keys().get(label)) and key not in noted and text:
            noted[key] = text
        elif line.strip():
            rest.append(line)
    return noted, rest


def _kind(character: Record) -> str:
    kind, size = d20.CREATURE.of(character), sheet.SIZE.of(character)
    if size_in(kind) == size:
        return kind
    return f"{_SIZES[min(size, len(_SIZES)) - 1]} {kind or 'creature'}"


def _armour_class(game: D20, fighter: Combatant, noted: dict[str, str]) -> str:
    value = game.defence(fighter).value
    if re.match(rf"{value}\b", noted.get("ac", "")):
        return noted.pop("ac")
    worn = ", ".join(p.name for key in (sheet.ARMOUR, sheet.SHIELDS) for p in fighter.held(key))
    return f"{value} ({worn})" if worn else str(value)


def _hit_points(game: D20, fighter: Combatant) -> str:
    points, dice = game.numbers.hit_points(fighter).value, hit_points.HP_DICE.of(fighter.sheet)
    return f"{points} ({dice})" if dice else str(points)


def _speed(fighter: Combatant, noted: dict[str, str]) -> str:
    speed = fighter.modified(Term("", sheet.SPEED.of(fighter.sheet)), sheet.SPEED.key).value
    has_other = any(map(is_other_speed, fighter.sheet.get(sheet.TRAITS, ())))
    walk = sheet.SPEED.of(fighter.sheet) if has_other else speed
    with suppress(BadInput):
        if "speed" in noted and read_speed(noted["speed"], FEET).value == walk:
            return noted.pop("speed")
    return f"{feet(speed)} ft."


def _bonuses(game: D20, fighter: Combatant) -> dict[str, str]:
    saves = []
    for key in (ability.key for ability in d20.ABILITIES):
        bonus = game.numbers.save(fighter, key).value
        if key in d20.SAVES.of(fighter.sheet) or bonus != game.numbers.modifier(fighter, key).value:
            saves.append(f"{key.title()} {bonus:+}")
    skills = (f"{name} {bonus:+}" for name, bonus in d20.SKILLS.of(fighter.sheet).items())
    initiative = game.initiative(fighter).value
    is_usual = initiative == game.numbers.modifier(fighter, d20.DEX).value
    return {
        "initiative": "" if is_usual else f"{initiative:+}",
        "saves": ", ".join(saves),
        "skills": ", ".join(skills),
    }


def _defences(entries: Sequence[Record], noted: str) -> str:
    return "; ".join(filter(None, (*_defence_phrases(entries), noted)))


def _defence_phrases(entries: Sequence[Record]) -> Iterator[str]:
    by_exceptions: dict[tuple[str, ...], list[str]] = {}
    for entry in entries:
        by_exceptions.setdefault(tuple(d20.EXCEPT.of(entry)), []).append(d20.TYPE.of(entry))
    for excepted, types in by_exceptions.items():
        phrase = ", ".join(types)
        if excepted:
            phrase += " from nonmagical attacks" if d20.MAGICAL in excepted else " from attacks"
        if materials := [each for each in excepted if each != d20.MAGICAL]:
            phrase += f" that aren't {' or '.join(materials)}"
        yield phrase


def _rank(character: Record, noted: dict[str, str]) -> dict[str, str]:
    rating, bonus = d20.CHALLENGE.of(character), d20.PROFICIENCY.of(character)
    if rating is None:
        return {"proficiency": f"{bonus:+}" if bonus else ""}
    points = f" ({BY_RATING[rating]:,} XP)" if rating in BY_RATING else ""
    is_usual = bonus == numbers.proficiency_at(rating)
    shown = Rating.show(rating)
    is_noted = noted.get("challenge", "").partition(" ")[0] == shown
    return {
        "challenge": noted.pop("challenge") if is_noted else shown + points,
        "proficiency": "" if is_usual else f"{bonus:+}",
    }
