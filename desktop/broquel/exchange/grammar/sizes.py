"""A creature's size, by its name."""

import re

from broquel.exchange.grammar.text import any_of, flat, spellings

_SIDES = spellings(
    {
        "1": "fine|diminutive|tiny|small|medium|miudo|miuda|minusculo|minuscula|diminuto|diminuta"
        "|pequeno|pequena|medio|media|mediano|mediana|menudo|menuda",
        "2": "large|grande",
        "3": "huge|enorme",
        "4": "gargantuan|imenso|imensa|inmenso|inmensa|colossal|colosal|descomunal|gigantesco"
        "|gigantesca|gargantuesco|gargantuesca|gargantua",
    }
)
SIZE = re.compile(rf"\b{any_of(_SIDES)}\b(?!-(?!sized?))")

_ABBREVIATED = spellings({"1": "f|d|t|s|m|sm|med", "2": "l|lg|lrg", "3": "h|hg", "4": "g|c|garg"})
_ABBREVIATED_IBERIAN = spellings({"1": "d|p|m|peq|med", "2": "g|gde", "3": "e", "4": "i|c"})


def size_of_abbreviation(text: str, is_iberian: bool) -> int | None:
    """G is Gargantuan in English, and Grande in Portuguese and Spanish."""
    side = (_ABBREVIATED_IBERIAN if is_iberian else _ABBREVIATED).get(flat(text).rstrip("."))
    return int(side) if side else None


def size_in(text: str) -> int | None:
    """The cells a side of the first size that `text` names, before its type or after it."""
    low = flat(text)
    found = SIZE.search(re.sub(r"\([^()]{0,80}\)", "", low)) or SIZE.search(low)
    return int(_SIDES[found[0]]) if found else None
