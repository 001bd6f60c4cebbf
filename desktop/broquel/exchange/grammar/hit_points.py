"""Hit points and hit dice: `22`, `22 (4d8 + 4)`, `4d8+4 (22 hp)`, `4d8 + 4`, `9/21`."""

import re

from msgspec import Struct

from broquel.core import dice
from broquel.core.errors import BadInput
from broquel.core.fields import expected
from broquel.core.messages import Words, msg
from broquel.exchange.grammar.dice import mean, read_dice
from broquel.exchange.grammar.text import Parsed, flat, has_words

_UNIT = r"(?:hps?|pvs?|pg|hit points?|p[ou]ntos de (?:vida|golpe))\b"
_NUMBER = re.compile(
    rf"(?:{_UNIT}:? ?)?(?:(?P<left>\d{{1,7}}) ?/ ?)?(?P<points>\d{{1,7}})(?:[.,]0{{1,2}})?"
    rf"(?: ?{_UNIT})?(?![.,/]?\d|\w| ?d ?\d|-\d)"
)
_THOUSANDS = re.compile(r"^([1-9]\d?)[.,](?=\d{3} ?\(\d{2,3}d)")
"""So many hit dice after it show that the separator is no decimal mark."""
_STATED = re.compile(rf"\(?\b(\d{{1,7}}) ?{_UNIT}\)?|\((\d{{1,7}})\)")
_HAS_DICE = re.compile(r"[\s(\[,;:=-]*+(?=[^()]{0,12}d ?\d)")
_PLACEHOLDER = re.compile(r"0+ ?d ?\d|\d* ?d ?[01](?!\d)")


class HitPoints(Struct, frozen=True):
    points: int
    dice: str = ""


def read_hit_points(text: str) -> Parsed[HitPoints]:
    """Dice alone give their average. Dice that only fill a form, such as `1d1+0`, are left over."""
    text = _THOUSANDS.sub(r"\1", text)
    low = flat(text)
    if number := _NUMBER.match(low):
        points = int(number["points"])
        if int(number["left"] or 0) > points:
            raise expected(msg("a number"), text)
        has_more = int(number["left"] or points) != points
        opening = _HAS_DICE.match(low, number.end())
        rest = text[opening.end() if opening else number.end() :]
        if not opening or not re.match(r"[\dd]", flat(rest)):
            if re.match(r" ?\d", rest):
                raise expected(msg("a number"), text)
            more = msg("“{text}” is not added to it", text=rest.strip()[:40])
            doubts = (more,) if re.match(r" ?\+", rest) else ()
            if re.match(r" ?[,;x×*] ?\d", rest):
                doubts = (msg("it has several numbers: the first counts"),)
            return Parsed(HitPoints(points), text if has_more or has_words(rest) else "", doubts)
        read = _with_dice(points, rest, text)
        return Parsed(read.value, text, read.doubts) if has_more else read
    if not _HAS_DICE.match(low):
        raise expected(msg("a number"), text)
    stated = _STATED.search(low)
    if not stated:
        return _with_dice(None, text, text)
    points, rest = int(stated[1] or stated[2]), text[: stated.start()] + text[stated.end() :]
    try:
        return _with_dice(points, rest, text)
    except BadInput:  # "1/4 d8 (1 hp)" has no dice that can be rolled.
        return Parsed(HitPoints(points), text)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.match(flat(text).lstrip("( ")))


def _with_dice(points: int | None, rolled: str, text: str) -> Parsed[HitPoints]:
    if points is not None and is_placeholder(rolled):
        return Parsed(HitPoints(points), text)
    if re.match(r"1/\d", rolled):
        raise expected(msg("a number"), text)
    inner, _, after = re.sub(r"(?<=\d) plus (?=\d{0,3}d\d)", " + ", flat(rolled)).partition(")")
    read = read_dice(f"{inner})" if "(" in inner else inner.rstrip("] "))
    doubts: tuple[Words, ...] = read.doubts
    if points is None:
        points = max(1, int(mean(read.value.dice)))
    has_dice = bool(dice.parse(read.value.dice).groups)
    has_more = read.left or has_words(after) or not has_dice
    value = HitPoints(points, read.value.dice if has_dice else "")
    return Parsed(value, text if has_more else "", doubts)
