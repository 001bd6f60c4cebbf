"""The labelled lines of a stat block: AC, hit points, saves and the rest."""

import re
from collections.abc import Callable
from functools import partial

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.fight.state import Combatant
from broquel.core.messages import Words, msg, msg_in, render
from broquel.exchange.dnd5e.block import Draft
from broquel.exchange.dnd5e.defences import read_defences
from broquel.exchange.dnd5e.words import ABILITIES, DISTANCE, any_of, cells, flat, spellings
from broquel.systems import shared
from broquel.systems.d20 import numbers
from broquel.systems.d20 import sheet as d20
from broquel.systems.hit_points import HP, HP_DICE

LABELS = {
    "kind": d20.CREATURE.label,
    "ac": d20.ARMOUR_CLASS.label,
    "hp": HP.label,
    "speed": sheet.SPEED.label,
    "challenge": d20.CHALLENGE.label,
    "level": msg("Level"),
    "proficiency": d20.PROFICIENCY.label,
    "initiative": shared.INITIATIVE.label,
    "extra_initiative": msg("Initiative bonus"),
    "saves": msg_in("roll", "Saves"),
    "skills": d20.SKILLS.label,
    "vulnerable": d20.VULNERABLE.label,
    "resistant": d20.RESISTANT.label,
    "immune": d20.IMMUNE.label,
    "conditions": msg("Immune to conditions"),
    "senses": msg("Senses"),
    "languages": msg("Languages"),
    "gear": msg("Gear"),
    "source": msg("Source"),
}
"""In the order in which they are read: saves need the proficiency, and that needs the rating."""

_ALWAYS_RULES = ("ac", "hp", "speed", "saves", "skills")
_SIZES = spellings(
    {
        "1": "tiny|small|medium|miudo|miuda|minusculo|minuscula|diminuto|diminuta|pequeno|pequena"
        "|medio|media|mediano|mediana",
        "2": "large|grande",
        "3": "huge|enorme",
        "4": "gargantuan|imenso|imensa|colossal|gargantuesco|gargantuesca",
    }
)
SIZE = re.compile(rf"\b{any_of(_SIZES)}\b")
_WHOLE = re.compile(r"[+-]?\d{1,7}(?![.,/]?\d|\w)")
_HIT_DICE = re.compile(r" ?\(([^()]{0,60}\d ?d ?\d[^()]{0,60})\)")
_WALK = re.compile(rf"(?:walk(?:ing)?:? |caminhada )?(?:{DISTANCE}|(\d{{1,3}})(?=$|,? ?[a-z(]|, ))")
_OTHER_WAY = re.compile(r"fly|swim|burrow|climb|vo[ol]|nad|nata|esca|exca|trep|\d{1,3} ")
_RATING = re.compile(r"\d{1,3}(?: ?/ ?\d{1,2}|[.,]\d{1,3})?(?![\w/])")
_FRACTIONS = str.maketrans({"½": "1/2", "¼": "1/4", "⅛": "1/8", "⁄": "/"})
_NAMED_BONUS = re.compile(r"([^\d+:-]{1,60}?):? ?([+-] ?\d{1,3}|\d{1,3})\b\.?")


def read_statistics(draft: Draft) -> None:
    block = draft.block
    _scores(draft)
    for key, label in LABELS.items():
        text = block.lines.get(key, "").strip()
        if flat(text).strip(" -.") in ("", "none", "nenhum", "nenhuma"):
            if key in ("ac", "hp"):
                draft.report("unread", label, msg("it is missing"))
        elif key not in _READERS:
            draft.note(label, text)
        else:
            with draft.reading(label, text):
                left = _READERS[key](draft, text)
                if left != text or key in _ALWAYS_RULES:
                    draft.report("rules", label)
                if left:
                    draft.note(label, left)


def _whole(text: str) -> tuple[int, str]:
    """The number that opens `text`, and the rest."""
    match = _WHOLE.match(flat(text))
    if not match:
        raise expected(msg("a whole number"), text)
    return int(match[0]), text[match.end() :]


def _scores(draft: Draft) -> None:
    scores: dict[str, int] = {}
    for ability in d20.ABILITIES:
        text = draft.block.scores.get(ability.key)
        if text is None:
            draft.report("unread", ability.label, msg("it is missing"))
            continue
        with draft.reading(ability.label, text):
            scores |= d20.ATTRIBUTES.read({ability.key: _score(draft, ability.label, text)})
    if scores:
        draft.put(d20.ATTRIBUTES.key, scores)
        draft.report("rules", d20.ATTRIBUTES.label)


def _score(draft: Draft, label: Words, text: str) -> int:
    modifier = re.fullmatch(r"\(([+-]\d{1,2})\)", text)
    if not modifier:
        return _whole(text)[0]
    score = numbers.lowest_score(int(modifier[1]))
    why = msg("only its modifier is given, so the score is taken to be {n}", n=score)
    draft.report("text", label, why)
    return score


# Each reader puts its line on the sheet, and returns the text that must be kept besides.


def _kind(draft: Draft, text: str) -> str:
    draft.put(d20.CREATURE.key, text.replace(" ,", ","))
    if size := SIZE.search(flat(text)):
        draft.put(sheet.SIZE.key, int(_SIZES[size[0]]))
    return ""


def _armour_class(draft: Draft, text: str) -> str:
    value, rest = _whole(text)
    draft.put(d20.AC.key, value)
    return text if rest.strip(" ()") else ""


def _hit_points(draft: Draft, text: str) -> str:
    value, rest = _whole(text)
    draft.put(HP.key, value)
    if dice := _HIT_DICE.match(flat(rest)):
        draft.put(HP_DICE.key, dice[1])
        rest = rest[dice.end() :]
    return text if rest.strip(" ()") else ""


def _speed(draft: Draft, text: str) -> str:
    low = flat(text)
    walk = _WALK.match(low)
    if not walk and not _OTHER_WAY.match(low):
        raise expected(msg("a speed such as 30 ft. or 9 m"), text)
    draft.put(sheet.SPEED.key, cells(walk[1] or walk[3], walk[2] or "ft") if walk else 0)
    return "" if walk and not low[walk.end() :].strip(" .") else text


def _challenge(draft: Draft, text: str) -> str:
    if flat(text).startswith(("-", "none", "nenhum", "ningun")):
        return text
    rating = _RATING.match(text.translate(_FRACTIONS))
    draft.put(d20.CHALLENGE.key, rating[0] if rating else text)
    draft.put(d20.PROFICIENCY.key, numbers.proficiency_at(draft.values[d20.CHALLENGE.key]))
    return ""


def _level(draft: Draft, text: str) -> str:
    if text.isdecimal() and len(text) < 3:
        draft.put(d20.PROFICIENCY.key, numbers.proficiency_at(int(text)))
    return text


def _proficiency(draft: Draft, text: str) -> str:
    draft.put(d20.PROFICIENCY.key, _whole(text)[0])
    return ""


def _override(draft: Draft, key: str, value: int) -> None:
    draft.put(sheet.OVERRIDES.key, {**sheet.OVERRIDES.of(draft.values), key: value})


def _fighter(draft: Draft) -> Combatant:
    return Combatant("", "", draft.values)


def _initiative(draft: Draft, text: str) -> str:
    value = _whole(text)[0]
    if value != numbers.initiative(_fighter(draft)).value:
        _override(draft, shared.INITIATIVE.key, value)
    return ""


def _extra_initiative(draft: Draft, text: str) -> str:
    modifier = {"to": shared.INITIATIVE.key, "add": _whole(text)[0]}
    draft.add(sheet.TRAITS, {"name": render(LABELS["extra_initiative"]), "modifiers": [modifier]})
    return ""


def _bonuses(text: str) -> tuple[dict[str, int], bool]:
    """The names with a bonus in a list, and whether there is more to it than those."""
    found: dict[str, int] = {}
    has_more = "(" in text and bool(re.search(r"\d ?\(", text))
    listed = re.sub(r"(?<=\d) ?\([^()]{0,200}\)", "", text)
    for piece in re.split(r"[,;]|(?<=\d) (?=[A-ZÀ-Ý])", listed):
        piece = piece.strip()
        if match := _NAMED_BONUS.fullmatch(flat(piece)):
            found[piece[: match.end(1)].strip()] = int(match[2].replace(" ", ""))
        elif piece:
            raise expected(msg("a name with a bonus"), piece)
    return found, has_more


def _saves(draft: Draft, text: str) -> str:
    listed, has_more = _bonuses(text)
    saves = {}
    for name, bonus in listed.items():
        if flat(name).rstrip(".") not in ABILITIES:
            raise BadInput(msg("“{name}” is not an ability", name=name))
        saves[ABILITIES[flat(name).rstrip(".")]] = bonus
    draft.put(d20.SAVES.key, list(saves))
    for ability, bonus in saves.items():
        if bonus != numbers.save(_fighter(draft), ability).value:
            _override(draft, f"{d20.ALL_SAVES.key}.{ability}", bonus)
    return text if has_more else ""


def _skills(draft: Draft, text: str) -> str:
    skills, has_more = _bonuses(text)
    draft.put(d20.SKILLS.key, skills)
    return text if has_more else ""


def _defences(key: str, draft: Draft, text: str) -> str:
    entries, left = read_defences(text)
    if entries:
        draft.put(key, entries)
    return left if entries else text


_READERS: dict[str, Callable[[Draft, str], str]] = {
    "kind": _kind,
    "ac": _armour_class,
    "hp": _hit_points,
    "speed": _speed,
    "challenge": _challenge,
    "level": _level,
    "proficiency": _proficiency,
    "initiative": _initiative,
    "extra_initiative": _extra_initiative,
    "saves": _saves,
    "skills": _skills,
    **{key: partial(_defences, key) for key in ("vulnerable", "resistant", "immune")},
}
