"""The vocabulary of stat blocks, in English, Portuguese and Spanish."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from broquel.core.fields import Option
from broquel.core.names import fold
from broquel.exchange.grammar.text import any_of, flat, spellings
from broquel.systems.d20 import sheet as d20


def _aliases(options: Iterable[Option]) -> dict[str, str]:
    return {fold(word): option.key for option in options for word in (option.key, *option.aliases)}


ABILITIES = _aliases(d20.ABILITIES)
ABILITY = any_of(ABILITIES)
DAMAGE_TYPES = _aliases(d20.DAMAGE_TYPES) | spellings(
    {
        "bludgeoning": "contusao|impacto|esmagamento|contundentes|bludgeon|bludg|blunt",
        "piercing": "perfuracao|perforacion|perfurantes|perforantes|pierce",
        "slashing": "corte|cortantes|slash",
        "force": "forca|fuerza",
        "lightning": "eletricidade|electricidad|electricity|raio|rayo",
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
        "Grappled": "grappled|grabbed|agarrado|agarrada|imobilizado|imobilizada",
        "Incapacitated": "incapacitated|incapacitado|incapacitada",
        "Paralysed": "paralyzed|paralysed|paralisado|paralisada|paralizado|paralizada",
        "Petrified": "petrified|petrificado|petrificada",
        "Poisoned": "poisoned|envenenado|envenenada",
        "Prone": "prone|caido|caida|derrubado|derrubada|derribado|derribada|tumbado|tumbada",
        "Restrained": "restrained|impedido|impedida|contido|contida|apresado|apresada",
        "Stunned": "stunned|atordoado|atordoada|aturdido|aturdida",
        "Unconscious": "unconscious|inconsciente",
    }
)

MULTIATTACK = re.compile(r"multi-? ?(?:attack|ataque)|ataques? multipl|multiple attacks")

COUNTS = {
    word: int(number)
    for word, number in spellings(
        {
            "1": "one|um|uma|un|uno|una|unha",
            "2": "two|dois|duas|dos|dous",
            "3": "three|tres",
            "4": "four|quatro|cuatro|catro",
            "5": "five|cinco",
            "6": "six|seis",
            "7": "seven|sete|siete",
            "8": "eight|oito|ocho",
            "9": "nine|nove|nueve",
            "10": "ten|dez|diez",
            "11": "eleven|onze",
            "12": "twelve|doze|doce",
        }
    ).items()
}

_STOP = re.compile(r"(?<!\bft)[.!?](?=\s|$)|\.(?=\s[A-ZÀ-Ý])|\n")


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends."""
    start = 0
    for end in (*(stop.end() for stop in _STOP.finditer(text)), len(text)):
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), end
        start = end


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A `flat` word, such that a singular and its plural are alike."""
    return re.sub(r"(?<=..)(?:ves|fe?|ies|ys?|oes|ao|es|e|s)$", "", word)


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, re.findall(r"[^\W_]+", flat(text))))


def bare(name: str) -> str:
    """A name without its remarks in brackets."""
    return name.partition("(")[0].strip() or name
