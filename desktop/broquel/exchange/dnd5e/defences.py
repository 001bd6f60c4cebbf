"""Resistances, immunities and vulnerabilities, from their line of a stat block."""

import re

from broquel.core.fields import Record
from broquel.exchange.dnd5e.words import DAMAGE_TYPE, DAMAGE_TYPES, flat
from broquel.systems.d20.sheet import MAGICAL

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_TYPE = re.compile(rf"\b{DAMAGE_TYPE}\b")
_FILLER = re.compile(r"\b(?:and|damage|e|y|danos?|de|por)\b|[\s,.&-]")
_EXCEPTIONS = {
    MAGICAL: re.compile(r"\b(?:non|nao|no|not)[- ]?(?:sejam |sean )?magic\w{0,3}"),
    "silvered": re.compile(r"\b(?:non-?)?(?:silver|prat|plat)\w{0,6}"),
    "adamantine": re.compile(r"\b(?:non-?)?adamant\w{0,4}"),
}
_NEGATION = re.compile(r"\b(?:no[nt]?|nao|nem|aren't|isn't)")
_WORDING = re.compile(
    r"\b(?:from|attacks?|weapons?|that|aren't|isn't|are|is|not|made|with|or|ataques?|armas?|que"
    r"|nao|no|nem|ou|sejam|sao|sean|esten|co[mn]|(?:feit|hech|causad|realizad)[oa]s?)\b|/"
)


def read_defences(line: str) -> tuple[list[Record], str]:
    """The entries that a line gives, and the part of it that no entry can express."""
    found: list[Record] = []
    left = []
    for clause in line.split(";"):
        pieces = [piece.strip() for piece in clause.split(",") if flat(piece).strip(" -")]
        physical = [piece for piece in pieces if set(_types(piece)) & set(_PHYSICAL)]
        # A qualifier covers all the physical types of its clause, and never the others.
        grouped = physical if any(map(_qualifier, physical)) else []
        if grouped and pieces[-1] != grouped[-1] and not _types(pieces[-1]):
            grouped = [*grouped, pieces[-1]]
        together = set(grouped)
        phrases = [piece for piece in pieces if piece not in together]
        unread = []
        for phrase in (*phrases, *([", ".join(grouped)] if grouped else [])):
            entries = _entries(phrase)
            found += [entry for entry in entries if entry not in found]
            if not entries:
                unread.append(phrase)
        left.append(", ".join(unread))
    return found, "; ".join(filter(None, left))


def _types(phrase: str) -> list[str]:
    return [DAMAGE_TYPES[word] for word in _TYPE.findall(flat(phrase))]


def _qualifier(phrase: str) -> str:
    return _FILLER.sub("", _TYPE.sub("", flat(phrase)))


def _entries(phrase: str) -> list[Record]:
    if not _qualifier(phrase):
        return [{"type": type} for type in _types(phrase)]
    rest = low = flat(phrase)
    excepted = [key for key, pattern in _EXCEPTIONS.items() if pattern.search(low)]
    for pattern in (*_EXCEPTIONS.values(), _WORDING):
        rest = pattern.sub(" ", rest)
    if not excepted or _qualifier(rest) or not _NEGATION.search(low):
        return []
    return [{"type": type, "except": excepted} for type in _types(phrase)]
