"""Resistances, immunities and vulnerabilities: "cold; slashing from nonmagical attacks"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from broquel.core.fields import Record
from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.words import CONDITIONS, DAMAGE_TYPES
from broquel.exchange.grammar.text import Parsed, any_of, flat, has_words
from broquel.systems.d20 import sheet as d20

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_ALL = tuple(option.key for option in d20.DAMAGE_TYPES)
_NEGATION = (
    r"no[nt]?|nao|nem|ni|nor|neither|aren'?t|isn'?t|except|unless|without|but|other than|exceto"
    r"|excepto|salvo|menos|sem|sin|bypassed|overcome"
)
_TOKEN = re.compile(
    r"(?P<physical>\b(?:physical|fisic[oa]s?|[bps](?:[/,& ]{0,2}(?:and )?[bps]){2})\b)"
    rf"|\b(?P<type>{any_of(DAMAGE_TYPES)})\b"
    r"|(?P<mundane>\b(?:mundane|normal|ordinary|unenchanted|mundan[oa]s?|normais|normales|comuns)\b)"
    rf"|(?P<no>\b(?:{_NEGATION})\b|\b(?:non|un)(?=magic|silver|adamant))"
    r"|(?P<magical>magic\w{0,5}|maxic\w{0,3}|magia|enchanted)"
    r"|(?P<silvered>(?:silver|prat|plat)\w{0,6})"
    r"|(?P<adamantine>adamant\w{0,4})|(?P<weapons>\b(?:attacks?|weapons?|ataques?|armas?)\b)"
    r"|(?P<all>\b(?:all|tod[oa]s?)\b)"
    r"|(?P<filler>\b(?:and|or|damages?|dmg|from|by|to|of|against|vs|that|which|are|is|made|dealt"
    r"|with|sources?|effects?|types?|an?|the|it|they|e|y|ou?|danos?|de|por|contra|que|sejam?|sao"
    r"|sean?|son|esten|co[mn]|fontes|fuentes|(?:feit|hech|causad|realizad)[oa]s?)\b)"
    rf"|(?P<condition>\b(?:{any_of(CONDITIONS)}|exhaust\w{{0,3}}|exaust\w{{0,2}}|cansancio)\b)"
    r"|(?P<word>\w+)"
)
_AND = re.compile(r"(?<=\w) (?:and|e|y) ")
_EXHAUSTION = re.compile(r"exhaust(?:ion|ed)|exaust(?:ao|[oa])|cansancio|agotamiento")
_PROPERTIES = (d20.MAGICAL, "silvered", "adamantine")
_PIECE = re.compile(r"(?:\([^()]{0,200}\)|\b[bps], ?(?=(?:and )?[bps]\b)|[^,])+", re.IGNORECASE)


def read_defences(line: str) -> Parsed[list[Record]]:
    """The entries that a line gives. Conditions, and phrases that no entry expresses, are left."""
    found: list[Record] = []
    left: list[str] = []
    doubts: list[Words] = []
    for clause in _clauses(line):
        unread = []
        for phrase in _phrases(clause):
            entries = _entries(phrase)
            found += [entry for entry in entries if entry not in found]
            if not entries:
                unread.append(phrase)
        left.append(", ".join(unread))
        odd = [phrase for phrase in unread if _types(phrase) or "condition" not in _kinds(phrase)]
        if odd:
            doubts.append(
                msg("no rule covers “{text}”: it stays as text", text=", ".join(odd)[:80])
            )
    return Parsed(found, "; ".join(filter(None, left)), tuple(doubts[:5]))


def read_conditions(line: str) -> Parsed[list[str]]:
    """The conditions that a list names. One with a remark, such as "(while raging)", is left."""
    found, left = [], []
    for clause in line.split(";"):
        pieces = [piece.strip(" .") for piece in _PIECE.findall(clause)]
        named = [[_condition(word) for word in _AND.split(flat(piece))] for piece in pieces]
        found += [name for names in named if all(names) for name in names]
        left.append(", ".join(p for p, names in zip(pieces, named, strict=True) if not all(names)))
    if not found:
        return Parsed([], line)
    return Parsed(list(dict.fromkeys(found)), "; ".join(filter(has_words, left)))


def names_a_type(text: str) -> bool:
    """Whether it has a type of damage in it, though no rule may cover the rest."""
    return bool(_types(text[:200]))


def _condition(word: str) -> str:
    word = word.strip().removeprefix("and ")
    return "Exhaustion" if _EXHAUSTION.fullmatch(word) else CONDITIONS.get(word, "")


@lru_cache(maxsize=256)
def _tokens(phrase: str) -> tuple[re.Match[str], ...]:
    return tuple(_TOKEN.finditer(flat(phrase)))


def _kinds(phrase: str) -> set[str]:
    return {str(token.lastgroup) for token in _tokens(phrase)}


def _types(phrase: str) -> list[str]:
    types: list[str] = []
    for token in _tokens(phrase):
        if token["physical"]:
            types += _PHYSICAL
        elif token["type"]:
            types.append(DAMAGE_TYPES[token["type"]])
    return list(dict.fromkeys(types))


def _is_physical(phrase: str) -> bool:
    return not set(_types(phrase)).isdisjoint(_PHYSICAL)


def _is_qualified(phrase: str) -> bool:
    return bool(_kinds(phrase) - {"type", "physical", "filler"})


def _only_qualifies(phrase: str) -> bool:
    return not _types(phrase) and not _kinds(phrase).isdisjoint((*_PROPERTIES, "mundane"))


def _clauses(line: str) -> list[str]:
    """The parts between semicolons, but for those that cut the three physical types apart."""
    clauses: list[str] = []
    for clause in filter(has_words, re.split(r"[;\n|]|(?<=\w)\. ", line)):
        earlier = clauses[-1] if clauses and len(clauses[-1]) < 200 else ""
        is_open = _is_physical(earlier) and not _is_qualified(earlier)
        is_lone = len(_types(earlier)) < 3 and set(_types(earlier)) <= set(_PHYSICAL)
        goes_on = len(_types(clause)) == 1 and _is_physical(clause) and is_lone
        completes = len({*_types(earlier), *_types(clause)}) == 3 or not _is_qualified(clause)
        if is_open and (_only_qualifies(clause) or (goes_on and completes)):
            clauses[-1] += f",{clause}"
        else:
            clauses.append(clause)
    return clauses


def _phrases(clause: str) -> Iterator[str]:
    """A qualifier covers all the physical types of its clause, and never the others."""
    pieces = [piece.strip() for piece in _PIECE.findall(clause) if has_words(piece)]
    if pieces and "all" in _kinds(pieces[0]) and not _types(pieces[0].partition("exce")[0]):
        yield clause.strip()
        return
    grouped = _physical_group(pieces)
    yield from (piece for number, piece in enumerate(pieces) if number not in grouped)
    if grouped:
        yield ", ".join(pieces[number] for number in sorted(grouped))


def _physical_group(pieces: Sequence[str]) -> set[int]:
    """The positions of the physical types and of their qualifier, if they share one."""
    group = {number for number, piece in enumerate(pieces) if _is_physical(piece)}
    if len(group) > 1 and all(_is_qualified(pieces[number]) for number in group):
        return set()
    after = max(group, default=len(pieces)) + 1
    while after < len(pieces) and _only_qualifies(pieces[after]):
        group.add(after)
        after += 1
    is_qualified = any(_is_qualified(pieces[number]) for number in group)
    if is_qualified and after == len(pieces) - 1 and _kinds(pieces[-1]) >= {"word", "filler"}:
        group.add(after)
    return group if is_qualified else set()


def _entries(phrase: str) -> list[Record]:
    """Nothing, unless every word is understood."""
    kinds = [str(token.lastgroup) for token in _tokens(phrase)]
    types = _types(phrase)
    if "word" in kinds or "condition" in kinds:
        return []
    excepted = [key for key in _PROPERTIES if key in kinds]
    if excepted and "no" not in kinds[: kinds.index(max(excepted, key=kinds.index))]:
        return []
    if "mundane" in kinds and d20.MAGICAL not in excepted:
        excepted.insert(0, d20.MAGICAL)
    if not excepted:
        return [{"type": type} for type in _unqualified(kinds, types)]
    if d20.MAGICAL in kinds and "no" not in kinds[: kinds.index(d20.MAGICAL)]:
        return []
    types = types or (list(_PHYSICAL) if "weapons" in kinds else [])
    covered = [type for type in types if type in _PHYSICAL] or types
    return [{"type": t, "except": excepted} if t in covered else {"type": t} for t in types]


def _unqualified(kinds: Sequence[str], types: Sequence[str]) -> Sequence[str]:
    if "all" in kinds and (not types or "no" in kinds):  # "All except psychic".
        is_plain = "weapons" not in kinds and bool(types) == ("no" in kinds)
        return [type for type in _ALL if type not in types] if is_plain else ()
    return () if "no" in kinds else types
