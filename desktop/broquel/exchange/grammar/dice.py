"""Dice as files give them: `2d6 + 5`, `12 (2d6 + 5)`, `2d6+5 (12)`, `1d8 plus 2`, `2-8`."""

import re
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from broquel.core import dice
from broquel.core.errors import BadInput
from broquel.core.messages import Words, msg
from broquel.exchange.grammar.text import Parsed, flat, has_words

_DIE = r"\d{0,4} ?d ?(?:\d{1,4}|%)"
_SIGN = r"[+-](?: ?[+-])?"
DICE = (
    rf"\d{{0,3}}d(?:\d{{1,3}}|%)"
    rf"(?: ?{_SIGN} ?(?:(?:\d{{0,3}}d)?\d{{1,4}}|\([+-]\d{{1,3}}\))){{0,6}}"
)
"""Dice in prose, where `x3` is a critical hit's and no factor."""
_TERM = rf"(?:{_DIE}|\d{{1,7}}|\([+-]\d{{1,3}}\))"
_SUM = (
    rf"{_TERM}(?: *(?:{_SIGN}|[x×*]) *{_TERM}){{0,20}}"
    r"(?: (?:plus|minus|mais|mas|menos) \d{1,4}(?= ?(?:$|[().,;])))?"
)
_FORMS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?P<average>\d{{1,7}}) ?[(\[] ?(?=[^()]{{0,40}}d ?[\d%])(?P<sum>{_SUM})(?: ?[)\]])?",
        rf"(?=[^()]{{0,40}}d ?[\d%])(?P<sum>{_SUM}) ?\((?P<average>\d{{1,7}})\)",
        rf"[(\[]{{1,2}} ?(?P<sum>{_SUM})(?: ?[)\]]{{1,2}})?",
        rf"(?P<sum>{_SUM})(?:[.,]0+\b)?",
    )
)
_MAY_FOLLOW = re.compile(r"$|\s*[(\[*/]|\s*[,;.](?:\s|$)|\s+[^\W\d]|\s*[+-]\s*[^\W\d]{2}")
_SIGNED_WORD = re.compile(r"\s*[+-]\s*[^\W\d]{2}")
_NOT_ARITHMETIC = re.compile(r"/|[-+−–—‐‑xX×*]\s*[-+−–—‐‑]")
"""In other people's files, `10/20` is no division, and `+ -1` is to be tidied."""
SPAN = r"[1-9]\d? ?- ?[1-9]\d{0,2}(?![\w%+-]| ?[+-] ?\d| d ?\d)"
"""The lowest and the highest result, as the oldest editions give damage."""
_SIDES = (3, 4, 6, 8, 10, 12, 20)
_WORD_SIGNS = {"plus": "+", "mais": "+", "mas": "+", "minus": "-", "menos": "-"}


class Roll(Struct, frozen=True):
    dice: str
    """An expression that `core.dice` reads: as it was typed, unless that had to be tidied."""
    average: int | None = None
    """The figure that is printed beside it."""


@lru_cache(maxsize=2048)
def are_dice(text: str) -> bool:
    try:
        _parse(text)
    except BadInput:
        return False
    return True


def _parse(text: str) -> None:
    dice.parse(text)
    if found := _NOT_ARITHMETIC.search(text):
        why = msg("“{rest}” is out of place", rest=text[found.start() :])
        raise BadInput(msg("“{text}” is not dice like 2d6 + 1: {why}", text=text, why=why))


@lru_cache(maxsize=2048)
def mean(text: str) -> Fraction:
    return dice.mean(dice.parse(text))


@lru_cache(maxsize=2048)
def read_dice(text: str) -> Parsed[Roll]:
    """The dice or the number that `text` opens with. What follows them is left over."""
    text = text.strip()
    if spanned := _read_span(text):
        return spanned
    if are_dice(text):
        is_bracketed = text[0] + text[-1] == "()" and are_dice(text[1:-1])
        return Parsed(Roll(text[1:-1].strip() if is_bracketed else text))
    low = flat(text[: dice.MAX_LENGTH])
    match = next(filter(None, (form.match(low) for form in _FORMS)), None)
    if not match or not _MAY_FOLLOW.match(text, match.end()):
        _parse(text)  # It raises the error that says what is out of place.
    assert match
    typed = text[slice(*match.span("sum"))]
    rolled = typed if are_dice(typed) else _tidied(match["sum"])
    dice.parse(rolled)
    printed = match.groupdict().get("average")
    rest = text[match.end() :].strip()
    doubts: list[Words] = []
    if _SIGNED_WORD.match(flat(rest)):
        doubts.append(msg("“{text}” is not added to the dice", text=rest[:40].rstrip(")")))
    elif printed and abs(int(printed) - mean(rolled)) > 1:
        doubts.append(
            msg(
                "{dice} averages {mean}, not {n}: the dice count",
                dice=rolled,
                mean=int(mean(rolled)),
                n=printed,
            )
        )
    roll = Roll(rolled, int(printed) if printed else None)
    return Parsed(roll, rest if has_words(rest) else "", tuple(doubts))


def _read_span(text: str) -> Parsed[Roll] | None:
    """`2-8` is 2d4, and no sum that comes to less than nothing."""
    match = re.match(rf"\(?({SPAN})\)?", flat(text[:20]))
    if not match:
        return None
    low, high = map(int, match[1].split("-"))
    if low >= high:
        return None
    counts = (n for n in range(low, 0, -1) if Fraction(high - low + n, n) in _SIDES)
    count = next(counts, 1)
    rolled = f"{count}d{(high - low + count) // count}{f'+{low - count}' if low > count else ''}"
    doubt = msg("“{text}” is taken to be {dice}", text=match[1], dice=rolled)
    rest = text[match.end() :].strip()
    return Parsed(Roll(rolled), rest if has_words(rest) else "", (doubt,))


def _tidied(low: str) -> str:
    """With one sign for each term."""
    text = re.sub(r"[a-z]{3,5}", lambda word: _WORD_SIGNS[word[0]], re.sub(r"[ ()]", "", low))
    return re.sub(r"[+-]{2,}", lambda signs: "-" if "-" in signs[0] else "+", text)
