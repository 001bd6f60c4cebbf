"""Challenge ratings and levels: `1/4 (50 XP)`, `3 (XP 700; PB +2)`, `Fighter 3, Rogue 2`."""

import re

from msgspec import Struct

from broquel.core.messages import Words, msg
from broquel.exchange.grammar.text import Parsed, flat, without
from broquel.systems.d20 import numbers
from broquel.systems.d20.experience import BY_RATING
from broquel.systems.d20.sheet import CHALLENGE

_FRACTIONS = str.maketrans({"½": "1/2", "¼": "1/4", "⅛": "1/8", "⁄": "/"})
_LABEL = r"(?:cr|nd|vd|challenge(?: rating)?|(?:nivel de |valor de )?desafio)[.:]{0,2} ?"
_NUMBER = r"\d{1,3}(?: ?/ ?\d{1,2}|[.,]\d{1,3})?"
_RATING = re.compile(rf"(?:{_LABEL})?({_NUMBER})(?![\w/])")
_POINTS = r"\d{1,3}(?:[,. ]?\d{3})?"
_EXPERIENCE = re.compile(rf"({_POINTS}) ?(?:xp|px|pe)\b|\b(?:xp|px):? ({_POINTS})")
_PROFICIENCY = re.compile(
    r"\b(?:pb|bp|bc|proficiency bonus|bonus de proficiencia|bonificador por competencia)"
    r":? ?(\+\d{1,2})"
)
_TOTAL_LEVEL = re.compile(
    r"(?:(?:level|lvl?|nivel|nv)[.:]? ?)?\d{1,2}(?:st|nd|rd|th)?(?:[- ]level)?(?P<bracket> ?\()?"
)
_ROLES = "ambusher|artillery|brute|controller|leader|minion|skirmisher|soldier|solo|support"
_IN_TITLE = re.compile(
    rf"(?<=\S)(?P<before>[ ,;:|-]{{0,3}})(?P<open>[(\[])?\b{_LABEL}"
    rf"(?P<rating>(?:{_NUMBER}|[½¼⅛])(?:[ ,;]{{1,2}}\(?(?:{_EXPERIENCE.pattern})(?(open)|\)?))?"
    rf"(?: (?:{_ROLES})\b)?)"
    r"(?(open)[)\]]|(?=$|[,;)]))"
)


class Rank(Struct, frozen=True):
    challenge: float | None
    proficiency: int | None


def read_rating(text: str) -> Parsed[Rank]:
    """The experience is only checked, since it follows from the rating."""
    low = flat(text.translate(_FRACTIONS))
    stated = _PROFICIENCY.search(low)
    bonus = int(stated[1]) if stated else None
    if low.startswith(("-", "none", "nenhum", "ningun", "?")):
        return Parsed(Rank(None, bonus), text)
    found = _RATING.match(low)
    rating = CHALLENGE.read(found[1] if found else text)
    assert found
    read = [found.span(), stated.span() if stated else (0, 0)]
    doubts: list[Words] = []
    if experience := _EXPERIENCE.search(low, found.end()):
        points = int(re.sub(r"\D", "", experience[0]))
        if points == BY_RATING.get(rating) or points == rating == 0:
            read.append(experience.span())
        elif rating in BY_RATING:
            doubts.append(
                msg("this rating is worth {usual} XP, not {n}", usual=BY_RATING[rating], n=points)
            )
    rank = Rank(rating, numbers.proficiency_at(rating) if bonus is None else bonus)
    return Parsed(rank, text if without(low, read) else "", tuple(doubts))


def without_rating(title: str) -> tuple[str, str]:
    """A name or a kind without the rating beside it, as in "Hag (CR 3)"; and that rating."""
    found = _IN_TITLE.search(flat(title[:300]))
    if not found:
        return title, ""
    return (title[: found.start()] + title[found.end() :]).strip(), title[
        slice(*found.span("rating"))
    ]


def read_level(text: str) -> int:
    """The sum of its classes' levels; or the total, where that is given first. 0 if it has none."""
    levels = [
        int(level) for level in re.findall(r"(?<![\d/])\d{1,2}(?!\d)|(?<=/)\d{1,2}(?!\d)", text)
    ]
    total = _TOTAL_LEVEL.match(flat(text))
    is_sum = len(levels) > 2 and levels[0] == sum(levels[1:])
    return levels[0] if total and (is_sum or total["bracket"]) else sum(levels)
