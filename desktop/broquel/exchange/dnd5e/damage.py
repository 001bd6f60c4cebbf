"""Damage in prose: "7 (1d8 + 3) slashing damage, or 8 (1d10 + 3) … in two hands, plus …"."""

import re
from typing import Any

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.words import DAMAGE_TYPE, DAMAGE_TYPES
from broquel.exchange.grammar.dice import DICE, read_dice
from broquel.exchange.grammar.text import Parsed, flat

MAX_PHRASES = 12
_TYPED = rf"(?P<type>{DAMAGE_TYPE})\b(?: (?:or|ou|o) (?:de )?(?P<other>{DAMAGE_TYPE})\b)?"
_PHRASE = re.compile(
    rf"(?<![\w+-])(?P<amount>(?:(?P<average>\d{{1,4}}) ?)?"
    rf"[(\[](?P<bracketed>(?:[^()\[\]]|\([+-]\d{{1,3}}\)){{1,60}})[)\]]"
    rf"|{DICE}(?: ?\(\d{{1,4}}\))?|\d{{1,4}})"
    rf"(?:[,.:](?= ?(?:de )?(?:{DAMAGE_TYPE}|danos?)\b))? ?(?:points? of |p[ou]ntos? )?(?:de |of )?"
    rf"(?P<before>danos?\b(?: de| por)?(?= {DAMAGE_TYPE}) |danos?\b)?(?:(?:non)?magical )?"
    rf"(?:{_TYPED}|(?P<odd>[a-z]{{3,20}})(?= damage))?(?P<after> ?(?:damage|dmg)\b)?"
)
_PLUS = re.compile(
    r"(?: ?[,.;-])? ?(?:plus|and|as well as|alem de|ademas de|mais|mas|e|y|\+|&) ?"
    r"(?:(?:the target|it) (?:also )?takes )?"
    r"(?:an (?:extra|additional) )?"
)
_OR = re.compile(r" ?[,-]? ?(?:or|ou|o) |, ")
_CASE = re.compile(
    r" \(?((?:if|when|while|with|in|at|against|se|si|quando|cuando|enquanto|com|con|em|en|na|a)"
    r" [^.,;()]{1,120}?)\)?(?=[.,;]|$| ?-(?:plus|or)| (?:or|ou|o|plus|mais|mas) \d)"
)
_BRACKET = re.compile(rf" ?\((?:(?P<dice>{DICE})|(?P<type>{DAMAGE_TYPE}))\)")
_LATER = re.compile(r" (?:at the (?:start|end)|for e|every|each|no (?:inicio|fi)|al (?:pri|fin))")


class Part(Struct, frozen=True):
    dice: str
    type: str


class Damage(Struct, frozen=True):
    parts: tuple[Part, ...]
    case: str = ""
    """When it applies, such as "if used with two hands"."""

    def fields(self) -> dict[str, Any]:
        first, *more = (
            {"damage": part.dice, **({"type": part.type} if part.type else {})}
            for part in self.parts
        )
        return {**first, "extra_damage": more} if more else first


def _is_damage(phrase: re.Match[str] | None) -> bool:
    if not phrase or (phrase["bracketed"] and not re.search(r"\d", phrase["bracketed"])):
        return False
    return bool(phrase["type"] or phrase["before"] or phrase["after"])


def _part(text: str, phrase: re.Match[str], doubts: list[Words]) -> Part:
    """Where the dice cannot be read whole, their printed average stands for them."""
    amount = phrase["amount"]
    type = DAMAGE_TYPES.get(phrase["type"], phrase["odd"] or "")
    if phrase["odd"]:
        doubts.append(msg("“{name}” is not a known type of damage", name=phrase["odd"]))
    try:
        roll = read_dice(amount)
    except BadInput:
        if not phrase["average"]:
            raise
        roll = None
    if roll is None or (roll.left and phrase["average"]):
        typed = text[slice(*phrase.span("amount"))]
        doubts.append(msg("the dice in “{text}” cannot be read: its average counts", text=typed))
        return Part(phrase["average"], type)
    doubts += roll.doubts
    if roll.left and not roll.doubts:
        doubts.append(msg("“{text}” is not added to the dice", text=roll.left.rstrip(")")))
    return Part(roll.value.dice, type)


def _with_bracket(part: Part, low: str, end: int) -> tuple[Part, int]:
    """As in "5 fire damage (1d6 + 2)" and "5 (1d6 + 2) damage (fire)"; and where it all ends."""
    bracket = _BRACKET.match(low, end)
    if bracket and bracket["dice"] and part.dice.isdecimal():
        roll = read_dice(f"{part.dice} ({bracket['dice']})")
        return (part, end) if roll.doubts else (Part(roll.value.dice, part.type), bracket.end())
    if bracket and bracket["type"] and not part.type:
        return Part(part.dice, DAMAGE_TYPES[bracket["type"]]), bracket.end()
    return part, end


def first_damage(text: str) -> int | None:
    """Where the first damage starts, unless it is dealt later, turn by turn."""
    low = flat(text)
    phrase = next(filter(_is_damage, _PHRASE.finditer(low)), None)
    return None if phrase is None or _LATER.match(low, phrase.end()) else phrase.start()


def read_damage(text: str) -> Parsed[list[Damage]]:
    """The damage that `text` opens with, then its alternatives. The rest is left over."""
    low = flat(text)
    found: list[Damage] = []
    doubts: list[Words] = []
    end = 0
    for _ in range(MAX_PHRASES):
        plus = _PLUS.match(low, end) if found else None
        link = plus or (_OR.match(low, end) if found else None)
        phrase = _PHRASE.match(low, link.end() if link else 0) if link or not found else None
        if not phrase or not _is_damage(phrase) or _LATER.match(low, phrase.end()):
            break
        part, after = _with_bracket(_part(text, phrase, doubts), low, phrase.end())
        when = _CASE.match(low, after)
        case = text[when.start(1) : when.end(1)] if when else ""
        if not found:
            found = [Damage((part,), case)]
        elif plus or (link and link[0] == ", " and not case and not found[-1].case):
            found = _added(found, part, case)
        else:
            found.append(Damage(_swapped(found[0].parts, part), case))
        if phrase["other"]:
            other = Part(part.dice, DAMAGE_TYPES[phrase["other"]])
            parts = tuple(other if each is part else each for each in found[-1].parts)
            found.append(Damage(parts, text[phrase.start("other") : phrase.end("other")]))
        end = when.end() if when else after
    return Parsed(found, text[end:], tuple(doubts))


def _added(found: list[Damage], part: Part, case: str) -> list[Damage]:
    last = found[-1]
    if len(found) > 1 and not last.case:  # "A plus B, or C plus D if…": D takes the place of B.
        kept = tuple(each for each in last.parts if each.type != part.type or each is last.parts[0])
        return [*found[:-1], Damage((*kept, part), case)]
    if case:
        return [*found, Damage((*found[0].parts, part), case)]
    return [Damage((*each.parts, part), each.case) for each in found]


def _swapped(parts: tuple[Part, ...], part: Part) -> tuple[Part, ...]:
    index = next((n for n, each in enumerate(parts) if each.type == part.type), 0)
    return (*parts[:index], part, *parts[index + 1 :])
