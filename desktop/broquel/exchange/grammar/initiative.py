"""Initiative bonuses: `+3`, `1d20+3`, and with the score of 2024, `+3 (13)` or `13 (+3)`."""

import re

from broquel.core.fields import expected
from broquel.core.messages import msg
from broquel.exchange.grammar.text import Parsed, flat, has_words

LOWEST_ROLL = 12
"""From here up, a number with no sign is more likely a roll than a bonus."""

_END = r"(?![.,/]?\d|\w)"
_FORMS = (
    re.compile(r"(?P<score>\d{1,2}) ?\((?P<bonus>[+-] ?\d{1,2})\)"),
    re.compile(rf"1?d20(?: ?(?P<bonus>[+-] ?\d{{1,3}}))?{_END}(?! ?[+-])"),
    re.compile(rf"(?P<bonus>[+-]? ?\d{{1,7}})(?:[.,]0+)?{_END}(?: ?\((?P<score>\d{{1,2}})\))?"),
)


def read_initiative(text: str) -> Parsed[int]:
    low = flat(text)
    match = next(filter(None, (form.match(low) for form in _FORMS)), None)
    if not match:
        raise expected(msg("a whole number"), text)
    shown, score = match["bonus"] or "+0", match.groupdict().get("score")
    bonus = int(shown.replace(" ", ""))
    has_more = has_words(low[match.end() :]) or (score and int(score) != 10 + bonus)
    doubts = []
    if shown.isdecimal() and bonus >= LOWEST_ROLL and not score:
        doubts.append(msg("{n} has no sign, and may be a roll: it is taken for the bonus", n=bonus))
    return Parsed(bonus, text if has_more else "", tuple(doubts))
