"""The traits and actions of a block of text, whose lines may be wrapped in mid-sentence."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.block import Entry, Section
from broquel.exchange.dnd5e.lines import Line, section_of
from broquel.exchange.dnd5e.prose import BARE_BONUS, HEADING
from broquel.exchange.dnd5e.words import ABILITIES, MULTIATTACK, flat

_NAME = re.compile(r"([^\W\d_][^.:()]{0,60}(?:\([^()]{1,90}\) ?){0,2})([.:])(?: |$)")
_SMALL = re.compile(
    r"of|the|and|or|an?|in|on|to|with|from|for|by|at|de|d[ao]s?|e|em|n[ao]|com|aos?|as|o|ou|por"
    r"|para|contra|del|las?|el|los|y|en|con|al"
)
_SENTENCE_OPENERS = re.compile(
    r"the|an?|its?|if|on|in|each|this|that|these|they|s?he|his|her|when|while|at|any|no|otherwise"
    r"|hit|failure|success|os?|as|uma?|el[ea]?|se|em|cada|es[st][ea]|la|si|una?|acerto"
)
_SPELL_LIST = re.compile(r"(?:cantrips|at will|truques|a vontade|trucos|a voluntad|\d)[^:.]{0,40}:")
_STRAY_RATING = re.compile(r"[\d/]{1,4} \((?:[\d,. ]{1,8} (?:xp|px)|xp \d)")
_HEADING_END = re.compile(r"\b(?:attack|roll|arma|magia|conjuro|corpo|cuerpo|distancia)$")
"""What a wrap may leave of the words that open an attack."""
_MOST_WORDS = 7


def _opens_attack(text: str) -> bool:
    low = flat(text[:80])
    return bool(HEADING.match(low) or BARE_BONUS.match(low))


def entry_name(line: Line) -> tuple[str, str] | None:
    """The name that a line opens with, if it could be a trait's or an action's, and the rest."""
    text = line.text
    if line.bold and text.startswith(line.bold) and not _SPELL_LIST.match(flat(text[:60])):
        rest = text[len(line.bold) :]
        if line.bold[-1] == "." or rest[:1] == "." or (not rest and line.bold[-1] != ":"):
            return line.bold.rstrip(". "), rest.lstrip(". ")
    match = _NAME.match(text)
    if not match or not text[0].isupper() or HEADING.match(flat(text[:80])):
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
    if match[2] == ":" and (not line.bold or first in ABILITIES):
        return None
    is_title = all(not word[0].islower() or _SMALL.fullmatch(flat(word)) for word in words)
    return (name, rest) if is_title or (rest and len(words) <= 4) else None


def _joined(lines: Sequence[Line]) -> str:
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
    if not held or line.bold or _opens_attack(rest):
        return True
    last = held[-1].text
    if last.endswith((".", "!", "?", ".)", "”", '"')):
        return bool(rest) or line.is_apart or len(line.text.split()) < 5
    in_list = any(_SPELL_LIST.match(flat(each.text[:60])) for each in held[-4:])
    return bool(rest) and (line.is_apart or (in_list and not last.endswith(",")))


def _is_bare_name(line: Line) -> bool:
    is_short = re.fullmatch(r"[A-ZÀ-Ý][^.:]{0,40}", line.text)
    is_wrapped_heading = flat(line.text).endswith(" or")  # "Melee or", then "Ranged…"
    return bool(is_short) and not (
        is_wrapped_heading or line.heading or line.label or section_of(line)
    )


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    """The lines, with each name joined to what runs on to the next line."""
    whole: list[Line] = []
    for line in lines:
        last = whole[-1] if whole else None
        if last and re.fullmatch(r"[A-ZÀ-Ý][^.:()]{0,60}\([^().]{0,60}", last.text):
            whole[-1] = Line(last.number, f"{last.text} {line.text}", 0, "", last.is_apart)
        elif last and _is_bare_name(last) and HEADING.match(flat(line.text[:80])):
            whole[-1] = Line(last.number, f"{last.text}. {line.text}", 0, "", last.is_apart)
        else:
            whole.append(line)
    return whole


def read_paragraphs(
    lines: Sequence[Line], problems: list[tuple[Words, Words]]
) -> tuple[tuple[Entry, ...], list[str]]:
    """The entries, and the paragraphs that belong to none."""
    found: list[tuple[Section | None, str, list[Line]]] = [("trait", "", [])]
    section: Section | None = "trait"
    level = 0
    for line in _unwrapped(lines):
        held = found[-1][2]
        if line.label == "challenge" and _STRAY_RATING.search(flat(line.text[:60])):
            cause = msg("another stat block seems to begin before line {n}", n=line.number)
            problems.append((line.text[:40], cause))
        if opened := section_of(line):
            section, level = opened, line.heading
            found.append((section, line.text if opened in ("legendary", "lair") else "", []))
        elif line.heading and section and line.heading > level > 0:
            found.append((section, line.text.rstrip("."), []))
        elif line.heading:
            section = None
            found.append((None, "", [line]))
        elif section and (named := entry_name(line)) and _can_open(line, held, named[1]):
            found.append((section, named[0], [Line(line.number, named[1])] if named[1] else []))
        elif line.bold and line.is_apart and held and ":" not in line.text[: len(line.bold) + 1]:
            found.append((None, "", [line]))
        else:
            held.append(line)
    entries, loose = [], []
    for kind, name, held in found:
        text = _joined(held)
        if kind and name and (text or not section_of(Line(0, name))):
            entries.append(Entry(kind, name, text))
        elif text:
            loose.append(text)
            if HEADING.search(flat(text)):
                problems.append((text[:40], msg("this attack has no name, or is under no heading")))
    return tuple(_with_actions(entries)), loose


def _with_actions(entries: Sequence[Entry]) -> Iterator[Entry]:
    """In a copy that has lost its Actions heading, the actions begin at the first attack."""
    is_headed = any(entry.section == "action" for entry in entries)
    has_begun = False
    for entry in entries:
        is_attack = HEADING.match(flat(entry.text[:80])) or MULTIATTACK.match(flat(entry.name))
        has_begun = bool(is_attack) or (has_begun and not is_headed)
        yield replace(entry, section="action") if has_begun and entry.section == "trait" else entry
