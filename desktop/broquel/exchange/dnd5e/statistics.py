"""The labelled lines of a stat block: AC, hit points, saves and the rest."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.fight.state import Combatant
from broquel.core.messages import msg, msg_in, render
from broquel.exchange.dnd5e.block import Draft
from broquel.exchange.dnd5e.defences import read_conditions, read_defences
from broquel.exchange.dnd5e.ratings import read_level, read_rating
from broquel.exchange.dnd5e.words import ABILITIES
from broquel.exchange.grammar.hit_points import read_hit_points
from broquel.exchange.grammar.initiative import read_initiative
from broquel.exchange.grammar.lengths import FEET
from broquel.exchange.grammar.sizes import size_in
from broquel.exchange.grammar.speed import read_speed, unit_of_speeds
from broquel.exchange.grammar.text import flat, has_words
from broquel.exchange.report import Part
from broquel.systems import game_named, shared
from broquel.systems.d20 import numbers
from broquel.systems.d20 import sheet as d20
from broquel.systems.d20.numbers import D20Numbers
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

_LISTS = ("saves", "skills", "vulnerable", "resistant", "immune", "conditions", "kind")
"""Lines whose repeats add to them. So do those that stay as text."""
_NONE = ("", "none", "n/a", "nenhum", "nenhuma", "ninguno", "ninguna")
_WHOLE = re.compile(r"[+-]?\d{1,7}(?![.,/]?\d|\w)")
_MODIFIER = re.compile(r" ?\(([+-]? ?\d{1,2})\)")
_NAMED_BONUS = re.compile(r"([^\d+:-]{1,60}?):? ?([+-] ?\d{1,3}|\d{1,3})\b\.?")


def read_statistics(draft: Draft) -> None:
    _scores(draft)
    for key, label in LABELS.items():
        texts = [draft.block.lines.get(key, "").strip(), *draft.block.repeats.get(key, ())]
        if not any(texts) and key not in ("ac", "hp", "speed"):
            continue
        with draft.reading(part := draft.new_part(key, label, "\n".join(texts))):
            is_repeated = len(texts) > 1 and part.mended is None
            _line(draft, key, _once(draft, key, texts) if is_repeated else part.to_read, part)


def _once(draft: Draft, key: str, texts: list[str]) -> str:
    """What a line that is given several times comes to. One may be the start of another."""
    said = {flat(text).strip(" ."): text for text in filter(None, texts)}
    different = [
        text
        for low, text in said.items()
        if not any(re.match(rf"{re.escape(low)}\.?(?:, | \()", other) for other in islice(said, 9))
    ]
    if len(different) > 1 and key in _READERS and key not in _LISTS:
        draft.report("unread", msg("it is given twice"))
        draft.note("; ".join(different[1:]))
        return different[0]
    draft.doubt(msg("it is given twice"))
    return "; ".join(different)


def _line(draft: Draft, key: str, text: str, part: Part) -> None:
    if flat(text).strip(" -.") in _NONE:
        if key in ("ac", "hp"):
            raise BadInput(msg("it is missing"))
        if key == "speed" and not text and part.mended is None:
            draft.doubt(msg("it is missing, so it is {n} cells", n=sheet.SPEED.default))
    elif key in _READERS:
        _READERS[key](draft, text)
        if part.values or key == "initiative":
            draft.report("rules")
    else:
        draft.note(text)


def _whole(text: str) -> tuple[int, str]:
    """The number that opens `text`, and the rest."""
    match = _WHOLE.match(flat(text))
    if not match:
        raise expected(msg("a whole number"), text)
    return int(match[0]), text[match.end() :]


def _scores(draft: Draft) -> None:
    block = draft.block
    table = draft.new_part("", d20.ATTRIBUTES.label, block.bad_table) if block.bad_table else None
    parts = [draft.new_part(a.key, a.label, block.scores.get(a.key, "")) for a in d20.ABILITIES]
    if table:
        with draft.reading(table):
            if not all(part.to_read for part in parts):
                text = block.bad_table[:120]
                raise BadInput(msg("“{text}” is not six abilities with a score each", text=text))
            draft.report("left", block.bad_table)
    others = [flat(part.to_read) for part in parts if part.to_read not in ("", "0")]
    are_modifiers = bool(others) and all(re.match(r"\(?[+-] ?\d", text) for text in others)
    for part in parts:
        with draft.reading(part):
            if not part.to_read:
                raise BadInput(msg("it is missing"))
            text = "+0" if are_modifiers and part.to_read == "0" else part.to_read
            draft.put(d20.ATTRIBUTES.key, {part.key: _score(draft, text)})
            draft.report("rules")


def _score(draft: Draft, text: str) -> int:
    low = flat(text)
    if modifier := _MODIFIER.fullmatch(f"({low})" if low.startswith(("+", "-")) else low):
        score = numbers.lowest_score(int(modifier[1].replace(" ", "")))
        draft.doubt(msg("only its modifier is given, so the score is taken to be {n}", n=score))
        return score
    score, rest = _whole(text)
    if modifier := _MODIFIER.fullmatch(flat(rest)):
        if max(1, score - score % 2) != numbers.lowest_score(int(modifier[1].replace(" ", ""))):
            draft.doubt(msg("the score and its modifier disagree: the score counts"))
    elif has_words(rest):
        draft.note(text)
    return score


# Each reader puts its line on the sheet, and keeps the text that no field holds.


def _kind(draft: Draft, text: str) -> None:
    draft.put(d20.CREATURE.key, text.replace(" ,", ","))
    if size := size_in(text):
        draft.put(sheet.SIZE.key, size)


def _armour_class(draft: Draft, text: str) -> None:
    value, rest = _whole(text)
    draft.put(d20.AC.key, value)
    if re.match(r" ?\+", rest):
        draft.doubt(msg("“{text}” is not added to it", text=rest.strip()[:40]))
    if has_words(rest):
        draft.note(text)


def _hit_points(draft: Draft, text: str) -> None:
    read = read_hit_points(text)
    draft.put(HP.key, read.value.points)
    if read.value.dice:
        draft.put(HP_DICE.key, read.value.dice)
    draft.account_for(read)


def _speed(draft: Draft, text: str) -> None:
    unit = unit_of_speeds([text], may_be_metric=True)
    read = read_speed(text, unit or FEET)
    if read.value is not None:
        draft.put(sheet.SPEED.key, read.value)
    if unit not in ("", FEET):
        draft.doubt(msg("“{text}” has no unit, and is taken to be in metres", text=text[:60]))
    draft.account_for(read)


def _challenge(draft: Draft, text: str) -> None:
    read = read_rating(text)
    if read.value.challenge is not None:
        draft.put(d20.CHALLENGE.key, read.value.challenge)
    if read.value.proficiency is not None:
        draft.put(d20.PROFICIENCY.key, read.value.proficiency)
    draft.account_for(read)


def _level(draft: Draft, text: str) -> None:
    if level := read_level(text):
        draft.put(d20.PROFICIENCY.key, numbers.proficiency_at(level))
    else:
        draft.doubt(msg("it gives no level, and so no proficiency bonus"))
    draft.note(text)


def _proficiency(draft: Draft, text: str) -> None:
    value, rest = _whole(text)
    draft.put(d20.PROFICIENCY.key, value)
    if has_words(rest):
        draft.note(text)


def _fighter(draft: Draft) -> Combatant:
    return Combatant("", "", draft.values)


def _initiative(draft: Draft, text: str) -> None:
    read = read_initiative(text)
    if read.value != game_named("d20").initiative(_fighter(draft)).value:
        draft.put(sheet.OVERRIDES.key, {shared.INITIATIVE.key: read.value})
    draft.account_for(read)


def _extra_initiative(draft: Draft, text: str) -> None:
    value, rest = _whole(text)
    modifier = {"to": shared.INITIATIVE.key, "add": value}
    draft.add(sheet.TRAITS, {"name": render(LABELS["extra_initiative"]), "modifiers": [modifier]})
    if has_words(rest):
        draft.note(text)


def _bonuses(draft: Draft, text: str) -> dict[str, int]:
    """The names with a bonus in a list."""
    found: dict[str, int] = {}
    listed = re.sub(r"(?<=\d) ?\([^()]{0,200}\)", "", text)
    has_more = listed != text
    for piece in re.split(r"[,;]|(?<=\d) ?(?=[A-ZÀ-Ý])", listed):
        piece = piece.strip()
        if match := _NAMED_BONUS.fullmatch(flat(piece)):
            name, bonus = piece[: match.end(1)].strip(), int(match[2].replace(" ", ""))
            if found.setdefault(name, bonus) != bonus:
                draft.doubt(msg("“{name}” has two bonuses: the first counts", name=name))
                has_more = True
        elif piece.istitle() and not re.search(r"\d", piece):
            draft.doubt(msg("“{name}” has no bonus: it stays as text", name=piece[:60]))
            has_more = True
        elif has_words(piece):
            raise expected(msg("a name with a bonus"), piece)
    if has_more:
        draft.note(text)
    return found


def _saves(draft: Draft, text: str) -> None:
    saves = {}
    for name, bonus in _bonuses(draft, text).items():
        if flat(name).rstrip(".") not in ABILITIES:
            raise BadInput(msg("“{name}” is not an ability", name=name))
        saves[ABILITIES[flat(name).rstrip(".")]] = bonus
    draft.put(d20.SAVES.key, list(saves))
    typed = {
        f"{d20.ALL_SAVES.key}.{ability}": bonus
        for ability, bonus in saves.items()
        if bonus != D20Numbers(game_named("d20")).save(_fighter(draft), ability).value
    }
    if typed:
        draft.put(sheet.OVERRIDES.key, typed)


def _skills(draft: Draft, text: str) -> None:
    if skills := _bonuses(draft, text):
        draft.put(d20.SKILLS.key, skills)


def _conditions(draft: Draft, text: str) -> None:
    if has_words(rest := _with_conditions_taken(draft, text)):
        draft.note(rest)


def _with_conditions_taken(draft: Draft, text: str) -> str:
    """Make it immune to the conditions that the text lists, and give what is left."""
    read = read_conditions(text)
    if read.value:
        key = sheet.CONDITION_IMMUNITIES.key
        draft.put(key, list(dict.fromkeys((*draft.values.get(key, ()), *read.value))))
    return read.left


def _defences(key: str, draft: Draft, text: str) -> None:
    if key == "immune":  # The 2024 blocks list conditions here too.
        text = _with_conditions_taken(draft, text)
        if not has_words(text):
            return
    read = read_defences(text)
    if read.value:
        draft.put(key, read.value)
    draft.account_for(read if read.value else replace(read, left=text))


_READERS: dict[str, Callable[[Draft, str], None]] = {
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
    "conditions": _conditions,
    **{key: partial(_defences, key) for key in ("vulnerable", "resistant", "immune")},
}
