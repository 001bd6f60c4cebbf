"""The words of a multiattack, in English, Portuguese and Spanish, and the attacks it can name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import Literal, cast

from msgspec import Struct

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.exchange.dnd5e.words import COUNTS, bare, stem, stems
from broquel.exchange.grammar.text import spellings

Kind = Literal[
    "number", "name", "make", "use", "attack", "times", "and", "or", "pause", "also", "instead",
    "with", "melee", "ranged", "mixed", "different", "replace", "in place of", "any", "unknown",
]  # fmt: skip

_WORDS = spellings(
    {
        "make": "makes|make|making|performs|perform|takes|strikes|faz|fazer|fai|realiza|realizar"
        "|efetua|desfere|ataca|atacar|hace|hacer|efectua|lleva a cabo",
        "use": "uses|use|casts|cast|usa|usar|utiliza|utilizar|emplea|conjura",
        "attack": "attack|attacks|ataque|ataques|golpes",
        "times": "times|vez|vezes|veces",
        "and": "and|plus|as well as|followed by|e|y|mais|mas|&|+",
        "or": "or|ou|or else|o bien|ou entao|/",
        "pause": ",|;|:|-",
        "also": "also|then|additionally|in addition|additional|afterwards|tambem|tambien|depois"
        "|despues|entao|luego|em seguida|a continuacion|alem disso|ademas|adicional",
        "instead": "instead|alternatively|alternately|otherwise|as an alternative|alternativamente"
        "|como alternativa|em vez disso|ao inves disso|no lugar disso|en su lugar|en lugar de eso"
        "|en lugar de ello|en vez de eso|instead of this|instead of that",
        "with": "with|using|by|for|com|con|coa|co|usando|utilizando|por",
        "melee": "melee|corpo a corpo|cuerpo a cuerpo",
        "ranged": "ranged|thrown|a distancia",
        "mixed": "combination|mix|combinacao|combinacion",
        "different": "different|diferente|diferentes|distinta|distintas",
        "replace": "replace|replaces|replaced|replacing|swap|swaps|swapped|swapping|substitute"
        "|substituted|substituting|exchange|exchanged|trade|traded|forgo|forego|give up|substituir"
        "|substitui|substituido|trocar|troca|trocado|sustituir|sustituye|sustituido|sustituirse"
        "|reemplazar|reemplaza|cambiar",
        "in place of": "in place of|instead of|in lieu of|rather than|no lugar de|no lugar da"
        "|no lugar do|em vez de|em vez da|em vez do|ao inves de|en lugar de|en vez de",
        "any": "any|both|each|either|qualquer|cualquier|cualquiera|cada",
        "": "the|its|his|her|their|it|he|she|they|can|may|of|to|in|be|is|are|up|which|these|those"
        "|that|them|this|other|only|single|weapon|weapons|action|a|an|o|os|as|de|da|do|das|em|en|el"
        "|la|los|las|su|sus|seu|sua|seus|suas|ele|ela|pode|puede|podendo|pudiendo|ser|uso|arma"
        "|armas|desses|destes|deles|estos|esos|ellos|quais|cuales|dos quais|apenas"
        "|must|solo|use of|uses of|each one|cada um|cada uno|but|total|turn|on|per|round",
    }
)
_REPEATS = {"once": 1, "twice": 2, "thrice": 3}
_PAIR = re.compile(r"\b(?:an?|one|um|un) (?:pair of|couple of|brace of|par de)\b")
_WORD = re.compile(r"\d+|[^\W\d_]+|[,;:&+/×]|(?<![a-z])-|-(?![a-z])")
_ENGLISH = frozenset(("the", "makes", "attack", "attacks", "it", "its", "can", "with"))
_SPANISH = frozenset(("el", "con", "su", "sus", "hace", "puede", "y", "tres", "dos", "uno", "una"))
_LONGEST_NAME = 6


class Token(Struct, frozen=True):
    kind: Kind
    text: str = ""
    """For a name, that on the sheet."""
    count: int = 0


class Vocabulary:
    """What a creature's multiattack can name."""

    def __init__(self, weapons: Sequence[Record], effects: Sequence[Record]) -> None:
        self._weapons = {weapon["name"]: weapon for weapon in weapons}
        names = [item["name"] for item in (*weapons, *effects)]
        self._by_stems = {_key(name): name for name in reversed(names)}
        # "Its fist" means the Rotting Fist, if nothing else has that word.
        words = Counter(word for key in self._by_stems for word in {*key[:1], *key[-1:]})
        self._by_word = {
            word: name
            for key, name in self._by_stems.items()
            for word in (*key[:1], *key[-1:])
            if words[word] == 1 and len(word) > 2 and (name in self._weapons or word == key[-1])
        }

    def meant(self, name: str, at_range: bool = False) -> str | None:
        """The name on the sheet of what a file calls `name`."""
        found = name if name in self._weapons else self._by_stems.get(_key(name))
        return (self.thrown(found) or found) if found and at_range else found

    def thrown(self, name: str) -> str | None:
        """The name of a weapon's use at range, if it has one."""
        weapon = self._weapons.get(name, {})
        if sheet.KIND.of(weapon) != sheet.MELEE:
            return name
        uses = (use for use in weapon.get("as_weapon", ()) if sheet.KIND.of(use) != sheet.MELEE)
        return next((f"{name} ({use['name']})" for use in uses), None)

    def is_weapon(self, name: str) -> bool:
        return name in self._weapons or name.rpartition(" (")[0] in self._weapons

    def weapons_of(self, kinds: Set[Kind]) -> list[str]:
        """Those that deal damage in melee, at range, or either, as `kinds` says."""
        names = [name for name, weapon in self._weapons.items() if sheet.DAMAGE.of(weapon)]
        if ("melee" in kinds) == ("ranged" in kinds):
            return names
        if "ranged" in kinds:
            return list(filter(None, map(self.thrown, names)))
        return [name for name in names if sheet.KIND.of(self._weapons[name]) == sheet.MELEE]

    def tokens(self, low: str) -> list[Token]:
        """The words of a `flat` sentence that bear on the count, without the creature's name."""
        low = _PAIR.sub("2", low)
        words = _WORD.findall(re.sub(r"\([a-z]\)|'s\b", " ", low))
        tokens = list(self._scanned(words))
        verbs = (n for n, token in enumerate(tokens) if token.kind in ("make", "use", "replace"))
        verb = next(verbs, 0)
        if any(token.kind in ("number", "any", "in place of") for token in tokens[:verb]):
            return tokens
        return [t for t in tokens[:verb] if t.kind in ("or", "also", "instead")] + tokens[verb:]

    def _scanned(self, words: list[str]) -> Iterator[Token]:
        stemmed = tuple(map(stem, words))
        before: list[Token] = []
        index = 0
        while index < len(words):
            name, length = self._name_at(stemmed, index)
            kind, size = _word_at(words, index)
            if name and length >= size and not (kind in ("make", "use") and not _verb_in(before)):
                found, size = [Token("name", name)], length
            else:
                found = self._other(words, index, kind, before) if size < 2 else _of(kind, "")
            before += found
            yield from found
            index += size or 1

    def _name_at(self, stemmed: tuple[str, ...], index: int) -> tuple[str | None, int]:
        for size in range(min(_LONGEST_NAME, len(stemmed) - index), 0, -1):
            if name := self._by_stems.get(stemmed[index : index + size]):
                return name, size
        return None, 0

    def _other(self, words: list[str], index: int, kind: str, before: list[Token]) -> list[Token]:
        word, following = words[index], words[index + 1 : index + 2]
        if word in _REPEATS:
            return [Token("number", count=_REPEATS[word]), Token("times")]
        if word in ("x", "×") and following and following[0].isdecimal():
            words[index : index + 2] = following[0], "times"  # "Claw x2".
            word = following[0]
        if word == "dos" and before and before[-1].kind == "number":  # Portuguese "um dos".
            return []
        if word in COUNTS or (word.isdecimal() and 0 < int(word[:3]) <= sheet.COUNT.highest):
            return [Token("number", count=COUNTS.get(word) or int(word))]
        if word in ("a", "an") and not _ENGLISH.isdisjoint(words) and _counts_one(before):
            return [Token("number", count=1)]
        if word == "o" and before and _is_spanish_or(words, index, before):
            return [Token("or")]
        if word in ("attack", "attacks") and _is_verb(following, before):
            return [Token("make"), Token("attack")]
        if kind == "unknown" and (name := self._by_word.get(stem(word))):
            return [Token("name", name)]
        return [] if word in ("x", "×") else _of(kind, word)


def _key(name: str) -> tuple[str, ...]:
    return tuple(word for word in stems(bare(name)) if not word.isdecimal()) or stems(name)


def _of(kind: str, word: str) -> list[Token]:
    return [Token(cast(Kind, kind), word)] if kind else []


def _word_at(words: Sequence[str], index: int) -> tuple[str, int]:
    """The kind of the longest phrase that starts here, and its length."""
    for size in range(min(4, len(words) - index), 0, -1):
        if (phrase := " ".join(words[index : index + size])) in _WORDS:
            return _WORDS[phrase], size
    return "unknown", 0


def _verb_in(tokens: Sequence[Token]) -> bool:
    return any(token.kind in ("make", "use", "number") for token in tokens)


def _is_verb(following: Sequence[str], before: Sequence[Token]) -> bool:
    """As in "it attacks twice", and not in "two claw attacks"."""
    is_after_link = bool(before) and before[-1].kind in ("and", "or", "also", "instead")
    is_noun = any(token.kind in ("replace", "in place of") for token in before)
    return bool(following) and not is_noun and (is_after_link or not _verb_in(before))


def _counts_one(before: Sequence[Token]) -> bool:
    """In "and a bite attack" the article is a number, and in "two with a sword" it is not."""
    for token in reversed(before):
        if token.kind in ("with", "number", "make", "use"):
            return token.kind != "with"
    return False


def _is_spanish_or(words: Sequence[str], index: int, before: Sequence[Token]) -> bool:
    """In Portuguese, "o" is an article, which follows no noun and comes before no number."""
    if before[-1].kind in ("name", "attack", "melee", "ranged", "times"):
        return True
    is_spanish = not _SPANISH.isdisjoint(words) and "com" not in words
    return is_spanish and words[index - 1] in (",", ";")
