"""The vocabulary of stat blocks, in English, Portuguese and Spanish.

Patterns are matched against `flat` text. Their repeats are bounded, so a search stays linear.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from broquel.core.fields import Option
from broquel.core.names import fold
from broquel.exchange.lengths import FEET_A_CELL, METRES_A_CELL
from broquel.systems.d20 import sheet as d20

_MARKS = dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("’‘`", "'") | {"\n": " "}


@lru_cache(maxsize=1024)
def _plain(letter: str) -> str:
    return _MARKS.get(letter) or unicodedata.normalize("NFD", letter.lower())[0]


def flat(text: str) -> str:
    """`text` with no case, accents or odd dashes, and every character still at its index."""
    return text.lower().replace("\n", " ") if text.isascii() else "".join(map(_plain, text))


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


def spellings(table: Mapping[str, str]) -> dict[str, str]:
    """From each key with its spellings between bars, each spelling with its key."""
    return {word: key for key, words in table.items() for word in words.split("|")}


def _aliases(options: Iterable[Option]) -> dict[str, str]:
    return {fold(word): option.key for option in options for word in (option.key, *option.aliases)}


ABILITIES = _aliases(d20.ABILITIES)
ABILITY = any_of(ABILITIES)
DAMAGE_TYPES = _aliases(d20.DAMAGE_TYPES) | spellings(
    {
        "bludgeoning": "contusao|impacto|esmagamento",
        "piercing": "perfuracao",
        "slashing": "corte",
        "force": "forca|fuerza",
        "lightning": "eletricidade|raio|rayo",
        "thunder": "trovoada",
    }
)
DAMAGE_TYPE = any_of(DAMAGE_TYPES)

CONDITIONS = spellings(
    {
        "Blinded": "blinded|cego|cega|cegado|cegada",
        "Charmed": "charmed|enfeiticado|enfeiticada|hechizado|hechizada",
        "Deafened": "deafened|surdo|surda|ensordecido|ensordecida",
        "Frightened": "frightened|amedrontado|amedrontada|asustado|asustada",
        "Grappled": "grappled|agarrado|agarrada|imobilizado|imobilizada",
        "Incapacitated": "incapacitated|incapacitado|incapacitada",
        "Paralysed": "paralyzed|paralysed|paralisado|paralisada|paralizado|paralizada",
        "Petrified": "petrified|petrificado|petrificada",
        "Poisoned": "poisoned|envenenado|envenenada",
        "Prone": "prone|caido|caida|derrubado|derrubada|derribado|derribada",
        "Restrained": "restrained|impedido|impedida|contido|contida|apresado|apresada",
        "Stunned": "stunned|atordoado|atordoada|aturdido|aturdida",
        "Unconscious": "unconscious|inconsciente",
    }
)

MULTIATTACK = re.compile(r"multi-? ?(?:attack|ataque)|ataques? multipl")

_FEET = r"feet|foot|ft\b\.?|pes\b|pies\b|'"
DISTANCE = (
    rf"(?<![\d.,])(\d{{1,4}}(?:[.,]\d{{1,3}})?)(?: ?/ ?[\d.,]{{1,7}})?[- ]{{0,2}}"
    rf"({_FEET}|metros?\b|meters?\b|metres?\b|m\b)"
)
"""Two groups: the number, or the first of a pair such as 20/60, and the unit."""


def cells(number: str, unit: str = "ft") -> int:
    """The whole cells in a distance."""
    if unit.startswith("m"):
        return int(float(number.replace(",", ".")) / METRES_A_CELL)
    return int(float(re.sub(r"[.,](?=\d{3})", "", number).replace(",", ".")) / FEET_A_CELL)


_STOP = re.compile(r"(?<!\bft)[.!?](?=\s|$)|\.(?=\s[A-ZÀ-Ý])|\n")


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends."""
    start = 0
    for end in (*(stop.end() for stop in _STOP.finditer(text)), len(text)):
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), end
        start = end


def stems(text: str) -> tuple[str, ...]:
    """Its words, such that a singular and its plural are alike."""
    return tuple(
        re.sub(r"(?<=..)(?:ves|fe?|ies|y|oes|ao|es|e|s)$", "", word)
        for word in re.findall(r"[^\W_]+", flat(text))
    )


def bare(name: str) -> str:
    """A name without its remarks in brackets."""
    return name.partition("(")[0].strip() or name
