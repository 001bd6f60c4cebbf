"""The traits and actions of a block of text, whose lines may be wrapped in mid-sentence."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from broquel.core.messages import msg
from broquel.exchange.dnd5e.attacks import BARE_BONUS, HEADING
from broquel.exchange.dnd5e.block import Entry, Remark, Section
from broquel.exchange.dnd5e.labels import section_of
from broquel.exchange.dnd5e.lines import Line
from broquel.exchange.dnd5e.words import ABILITIES, MULTIATTACK
from broquel.exchange.grammar.text import flat

_NAME = re.compile(
    r"((?:\+\d )?[^\W\d_][^.:()]{0,60}(?:\([^()]{1,90}\) ?){0,2})([.:])\.?(?: |$|(?=[A-ZÀ-Ý+]))"
)
_BEFORE_ATTACK = re.compile(
    r"((?:\+\d )?[A-ZÀ-Ý][^.:()]{0,60}?(?:\([^()]{1,90}\) ?){0,2})[ ,;–—-]*"
)
_SMALL = re.compile(
    r"of|the|and|or|an?|in|on|to|with|from|for|by|at|de|d[ao]s?|e|em|n[ao]|com|aos?|as|o|ou|por"
    r"|para|contra|del|las?|el|los|y|en|con|al"
)
_SENTENCE_OPENERS = re.compile(
    r"the|an?|its?|if|on|in|each|this|that|these|they|s?he|his|her|when|while|at|any|no|otherwise"
    r"|hit|failure|success|os?|as|uma?|el[ea]?|se|em|cada|es[st][ea]|la|si|una?|acerto"
)
_SPELL_LIST = re.compile(r"(?:cantrips|at will|truques|a vontade|trucos|a voluntad|\d)[^:.]{0,40}:")
_LIMIT = re.compile(r"\((?:rech|recar|\d ?/ ?d|costs? \d|cu(?:e)?sta \d)")
_CAPTION = re.compile(
    r"miss|damage|effect|trigger|response|range|reach|targets?|notes?|dano|falha|sucesso|fracasso"
    r"|efeito|gatilho|resposta|alcance|impacto|acierto|fallo|exito|efecto|nota"
)
"""Words that label a part of an entry."""
_STRAY_RATING = re.compile(r"[\d/]{1,4} \((?:[\d,. ]{1,8} (?:xp|px)|xp \d)")
_HEADING_END = re.compile(r"\b(?:attack|roll|arma|magia|conjuro|corpo|cuerpo|distancia)$")
"""What a wrap may leave of the words that open an attack."""
_LISTS_ATTACKS = re.compile(r"[+-]\d{1,2}\b[^.]{0,30}?\dd\d")
_BONUS_AND_DICE = re.compile(r"[+-]\d{1,2}[,;] \(?\d{1,2}d\d")
_BEFORE_DASH = re.compile(r"([A-ZÀ-Ý][^.:()]{1,40}?) [-–—] (?=[+-]\d)")
_NAMED_ATTACK = re.compile(r"(?:\d )?[a-z ]{3,30} [+-]\d{1,2}(?: melee| ranged)? \(\d{1,2}d\d")
_OFFERS_OPTIONS = re.compile(r"(?:following|seguintes|siguientes)[^.:]{0,40}:$")
_MOST_WORDS = 7
_INTRODUCED = ("legendary", "mythic", "lair")
"""Sections whose first paragraph is about all their actions."""


def _opens_attack(text: str) -> bool:
    low = flat(text[:80])
    return bool(HEADING.match(low) or BARE_BONUS.match(low) or _BONUS_AND_DICE.match(low))


def _is_title(name: str) -> bool:
    words = name.partition("(")[0].split()
    return all(not word[0].islower() or _SMALL.fullmatch(flat(word)) for word in words)


def _unstopped_name(text: str) -> tuple[str, str] | None:
    """As in "Bite Melee Weapon Attack: …", "Bite — Melee…" or "BiteMelee…"."""
    spaced = re.sub(r"(?<=[a-zà-ÿ)])(?=Melee|Ranged|Ataque)", " ", text[:160], count=1)
    heading = HEADING.search(flat(spaced))
    name = _BEFORE_ATTACK.fullmatch(spaced, 0, heading.start()) if heading else None
    if not heading or not name or not _is_title(name[1]) or not spaced[heading.start()].isupper():
        return None
    if re.search(r"\b(?:melee|ranged|or)$", flat(name[1])):
        return None
    return name[1].strip(), text[heading.start() - (len(spaced) - len(text[:160])) :]


def entry_name(line: Line, with_colons: bool = False) -> tuple[str, str] | None:
    """The name that a line opens with, if it could be a trait's or an action's, and the rest.

    `with_colons` says that the block's names end with a colon.
    """
    text = line.text
    if line.bold and text.startswith(line.bold) and not _SPELL_LIST.match(flat(text[:60])):
        rest = text[len(line.bold) :]
        if line.bold[-1] == "." or rest[:1] == "." or (not rest and line.bold[-1] != ":"):
            return line.bold.rstrip(". "), rest.lstrip(". ")
    dashed = _BEFORE_DASH.match(text)
    if dashed and _is_title(dashed[1]) and _opens_attack(text[dashed.end() :]):
        return dashed[1], text[dashed.end() :]
    match = _NAME.match(text)
    if not (match and match[2] == ".") and (named := _unstopped_name(text)):
        return named
    if not match or text[0].islower() or HEADING.match(flat(text[:80])):
        return None
    name, rest = match[1].strip(), text[match.end() :]
    if _opens_attack(rest) and not (match[2] == ":" and _HEADING_END.search(flat(name))):
        return name, rest
    words = name.partition("(")[0].split()
    first = flat(words[0])
    if (
        len(words) > _MOST_WORDS
        or _SENTENCE_OPENERS.fullmatch(first)
        or "," in name.partition("(")[0]
    ):
        return None
    is_known = line.bold or MULTIATTACK.match(flat(name)) or re.match(r"[+-]\d+ ?\(\d*d", rest)
    is_likely = (with_colons or _LIMIT.search(flat(name))) and not _SPELL_LIST.match(
        flat(text[:60])
    )
    is_caption = first in ABILITIES or _CAPTION.fullmatch(flat(name))
    if match[2] == ":" and (is_caption or not (is_known or is_likely)):
        return None
    return (name, rest) if _is_title(name) or (rest and len(words) <= 4) else None


def joined(lines: Sequence[Line]) -> str:
    """Wrapped lines as one text, with a line for each paragraph."""
    pieces: list[str] = []
    for line in lines:
        if not pieces:
            gap = ""
        elif pieces[-1].endswith("-") and line.text[:1].islower():
            # A word that was broken loses its hyphen, and "60-foot-radius" keeps it.
            is_compound = re.search(r"(?:\d|foot|non|corpo|-a|nao)-$", flat(pieces[-1][-8:]))
            pieces[-1], gap = pieces[-1] if is_compound else pieces[-1][:-1], ""
        else:
            is_new = line.is_apart and pieces[-1].endswith((".", ":")) and line.text[:1].isupper()
            gap = "\n" if is_new or _SPELL_LIST.match(flat(line.text[:60])) else " "
        pieces += [gap, line.text]
    return "".join(pieces).strip()


def _can_open(line: Line, held: Sequence[Line], rest: str) -> bool:
    """Whether the paragraph so far is finished, so that `line` is no wrapped end of it."""
    if not held or line.bold or _opens_attack(rest) or MULTIATTACK.match(flat(line.text[:20])):
        return True
    last = held[-1].text
    if last.endswith((".", "!", "?", ".)", "”", '"')):
        return bool(rest) or line.is_apart or len(line.text.split()) < 5
    if rest and _OFFERS_OPTIONS.search(flat(" ".join(each.text for each in held[-2:]))):
        return True
    in_list = any(_SPELL_LIST.match(flat(each.text[:60])) for each in held[-4:])
    return bool(rest) and (line.is_apart or (in_list and not last.endswith(",")))


def _is_bare_name(line: Line) -> bool:
    is_short = re.fullmatch(r"[A-ZÀ-Ý][^.:]{0,40}", line.text)
    is_wrapped_heading = flat(line.text).endswith(" or")  # "Melee or", then "Ranged…"
    return bool(is_short) and not (is_wrapped_heading or line.heading or line.label or line.section)


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    """The lines, with each name joined to what runs on to the next line."""
    whole: list[Line] = []
    for line in lines:
        last = whole[-1] if whole else None
        if last and re.fullmatch(r"[A-ZÀ-Ý][^.:()]{0,60}\([^().]{0,60}", last.text):
            whole[-1] = replace(last, text=f"{last.text} {line.text}", heading=0, bold="")
        elif last and _is_bare_name(last) and HEADING.match(flat(line.text[:80])):
            whole[-1] = replace(last, text=f"{last.text}. {line.text}", bold="")
        else:
            whole.append(line)
    return whole


def read_paragraphs(lines: Sequence[Line]) -> tuple[tuple[Entry, ...], list[Remark], list[str]]:
    """The entries; the attacks that are none, and signs of another block; and other paragraphs."""
    entries, remarks, loose = [], [], []
    for line in lines:
        if line.label == "challenge" and _STRAY_RATING.search(flat(line.text[:60])):
            cause = msg("another stat block seems to begin before line {n}", n=line.number)
            remarks.append(Remark("unread", line.text[:40], line.text, cause))
    for section, name, held in _paragraphs(lines):
        text = joined(held)
        has_attack = HEADING.search(flat(text)) if not name else None
        if section and (
            has_attack or (name and (text or section == "mythic" or not section_of(name)))
        ):
            entries.append(Entry(section, name, text))
        elif has_attack:
            cause = msg("it has an attack, but is under no heading of actions: it stays as text")
            remarks.append(Remark("doubt", text[:40], text, cause))
        elif _lists_attacks(section, flat(text)):
            entries.append(Entry("action", "", "\n".join(line.text for line in held)))
        elif text:
            loose.append(text)
    return tuple(_with_actions(entries)), remarks, loose


def _lists_attacks(section: Section | None, low: str) -> bool:
    """A block in one line has its attacks under no heading."""
    if section == "trait":
        return bool(_NAMED_ATTACK.match(low))
    return section == "action" and bool(_LISTS_ATTACKS.search(low))


def _paragraphs(lines: Sequence[Line]) -> list[tuple[Section | None, str, list[Line]]]:
    """The section, name and lines of each. Under a heading that is no section's, it has none."""
    found: list[tuple[Section | None, str, list[Line]]] = [("trait", "", [])]
    section: Section | None = "trait"
    level, with_colons = 0, False
    for line in _unwrapped(lines):
        held = found[-1][2]
        if line.section:
            section, level = line.section, line.heading
            found.append((section, line.text if section in _INTRODUCED else "", []))
        elif line.heading and section and line.heading > level > 0:
            found.append((section, line.text.rstrip("."), []))
        elif line.heading:
            section = None
            found.append((None, "", [line]))
        elif (
            section and (named := entry_name(line, with_colons)) and _can_open(line, held, named[1])
        ):
            with_colons = line.text.startswith(f"{named[0]}:")
            found.append((section, named[0], [replace(line, text=named[1])] if named[1] else []))
        elif line.bold and line.is_apart and held and not _is_caption(line):
            found.append((None, "", [line]))
        else:
            held.append(line)
    return found


def _is_caption(line: Line) -> bool:
    return ":" in line.text[: len(line.bold) + 1]


def _with_actions(entries: Sequence[Entry]) -> Iterator[Entry]:
    """In a copy that has lost its Actions heading, the actions begin at the first attack."""
    is_headed = any(entry.section == "action" for entry in entries)
    has_begun = False
    for entry in entries:
        is_attack = HEADING.match(flat(entry.text[:80])) or MULTIATTACK.match(flat(entry.name))
        has_begun = bool(is_attack) or (has_begun and not is_headed)
        yield replace(entry, section="action") if has_begun and entry.section == "trait" else entry
