"""A copy from a page or a PDF may lose its line ends. This finds where they were."""

import re
from collections.abc import Iterator

from broquel.core.fields import MAX_TEXT
from broquel.exchange.dnd5e.attacks import HEADING
from broquel.exchange.dnd5e.labels import LABEL, NUMBERED, SECTION, key_of, label_of
from broquel.exchange.dnd5e.words import ABILITY, MULTIATTACK
from broquel.exchange.grammar.sizes import SIZE
from broquel.exchange.grammar.text import flat

_WORD = r"[A-ZÀ-Ý](?:[a-zà-ÿ'’-]|(?<=-)[A-Z]){1,20}"
_TITLE = re.compile(
    r"(?:(?<=[.)!\d] )|(?<=[.)!\d])|^)"
    r"(?!(?:Hit|Acerto|Impacto|The|It|Its|If|On|This|That|Each|El|La|Ele|Ela|Se|Si|Os|As)\b"
    r"|\w{1,12} (?:damage|sav|check))"
    rf"{_WORD}(?:(?: (?:[a-zà]{{1,4}} ){{0,2}}{_WORD}){{0,3}}|(?: [a-zà-ÿ]{{1,12}}){{1,3}})"
    r"(?P<remark> \([^()]{1,60}\))?\.\.? ?(?=[A-ZÀ-Ý])"
)
_AFTER_NO_STOP = re.compile(
    rf"(?<=[a-zà-ÿ] ){_WORD}(?: {_WORD}){{0,2}}(?P<remark> \([^()]{{1,60}}\))?\. ?(?=[A-ZÀ-Ý])"
)
"""An action's name, where the paragraph before it lacks its full stop."""
_BEFORE_ATTACK = re.compile(
    rf"(?:(?<=[.:)] )|^)(?!Melee|Ranged|Ataque|Hit\b){_WORD}"
    rf"(?: (?!Melee|Ranged|Ataque){_WORD}){{0,2}}"
    r"[:,]? ?(?=Melee|Ranged|Ataque)"
)
_LIMIT = re.compile(r"rech|recar|\d ?/ ?d")
_TABLE_START = re.compile(r"(?:MOD SAVE ?){1,3}$|\b(?:STR|FOR|FUE)(?: \d{1,2}(?: \(.{2,3}\))?)?$")
_FIGURE = re.compile(r"\d{1,2} ?\([+-]\d{1,2}\) ")
_SCORES = re.compile(rf"{ABILITY}[ :]{{0,2}}(?:\d{{1,2}}(?!\d)[^a-z]{{0,16}})?{ABILITY}")
_HAS_NUMBER = re.compile(r"(?:[a-z]{1,12} ){0,2}[+-]?[\d½¼⅛]")
_RATING_END = re.compile(r"[\d/½¼⅛]{1,4}(?: ?\([^()]{1,60}\))?\.?")
_OPENING = re.compile(
    r"(?:armou?r class|class?e de armadura|ac|ca):? ?\d{1,2}"
    r"(?=.{0,120}?(?:hit points|hp|p[ou]ntos de (?:vida|golpe)|pv|pg):? ?\d)"
)
_ENGLISH_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity"
    "|ooze|plant|undead|swarm|animal|outsider|vermin|magical beast|monstrous humanoid"
)
_IBERIAN_TYPES = (
    "aberracao|aberracion|besta|bestia|fera|celestial|constructo|construto|automata|dragao|dragon"
    "|elemental|fada|feeric[oa]|corruptor|infero|infernal|demonio|gigante|humanoide|monstruosidade?"
    "|limo|gosma|cieno|planta|morto-vivo|morto vivo|no muerto|muerto viviente|enxame|enjambre"
)
_ENGLISH_SIZES = r"(?:tiny|small|medium|large|huge|gargantuan)\b"
_SIZE = SIZE.pattern.removeprefix(r"\b")
_KIND = re.compile(
    rf"(?<! of )(?<! or )(?<! de )(?:{_SIZE}(?: or {_SIZE})? (?:{_ENGLISH_TYPES})\b"
    rf"|(?:{_IBERIAN_TYPES})(?: \([^()]{{1,30}}\))? (?!{_ENGLISH_SIZES}){_SIZE})"
)
_MID_LINE = re.compile(
    r"(?<=[\w).] )(?:Armou?r\sClass|Hit\sPoints|Speed|STR|Challenge|Class?e\sde\s[Aa]rmadura"
    r"|P[ou]ntos\sde|Deslocamento|Velocidad|FOR|FUE|Desaf[ií]o|AC|HP|CR)\b"
)
_BULLET = re.compile(r" [·•] (?=\S)")


def unwrapped(text: str) -> str:
    """A block that was run together may then have been wrapped. Its lines are joined again.

    Each paragraph keeps its number of line ends, so that the lines after it keep their numbers.
    """
    return "\n\n".join(map(_unwrapped, text.split("\n\n")))


def _unwrapped(paragraph: str) -> str:
    lines = [line.strip() for line in paragraph.strip().split("\n")]
    width = max(map(len, lines))
    is_filled = 10 * sum(len(line) > width - 25 for line in lines[:-1]) > 9 * (len(lines) - 1)
    if not is_filled or len(paragraph) > MAX_TEXT or len(_MID_LINE.findall(paragraph)) < 2:
        return paragraph
    joined = re.sub(r"(?<=\w-)\n(?=[a-z])", "", "\n".join(lines)).replace("\n", " ")
    return joined + "\n" * paragraph.count("\n") if _OPENING.search(flat(joined)) else paragraph


def cut_apart(text: str) -> list[str]:
    """The lines that `text` holds. Most are only themselves."""
    if len(text) < 10:
        return [text]
    if label_of(text)[0] and len(pieces := _BULLET.split(text)) > 1:
        return [line for piece in pieces for line in cut_apart(piece)]
    low = flat(text)
    starts = [
        match.start() for match in _OPENING.finditer(low) if _opens_block(text, low, match.start())
    ]
    is_labelled = text[0].isupper() and label_of(text)[0] not in ("", "attacks")
    if is_labelled or _SCORES.match(low) or _FIGURE.match(low):
        starts = [0, *filter(None, starts)]
    cuts = set(_entry_starts(text, low, 0, starts[0] if starts else len(text), False))
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        body = _header_end(text, low, start, end)
        cuts |= {start, body, *_label_starts(text, low, start, body)}
        cuts.update(_entry_starts(text, low, body, end, True))
    ends = sorted({*cuts, len(text)})
    *lines, last = (text[a:b].strip(" ;|") for a, b in zip([0, *ends], ends, strict=False))
    lines = [*(line.rstrip(",") for line in lines), last]  # A comma at the end shows a wrap.
    return list(filter(None, lines)) or [text]


def cut_title(text: str) -> list[str]:
    """The line above a block's AC may hold earlier prose, then the name, then the kind."""
    start = max(0, len(text) - 200)
    kinds = [m.start() for m in _KIND.finditer(flat(text), start) if text[m.start()].isupper()]
    # A kind of the GM's own has a size first, and an alignment after a comma.
    sizes = (m.start() for m in SIZE.finditer(flat(text), start) if text[m.start()].isupper())
    kinds = kinds or [size for size in sizes if re.match(r"\w+ [a-z][^,]{1,40},", text[size:])]
    if not kinds or not kinds[-1] or (text.endswith(".") and len(text) - kinds[-1] > 50):
        return [text]
    before, kind = text[: kinds[-1]].rstrip(" ,-–—"), text[kinds[-1] :]
    if before.endswith("(") or ("," not in kind and kind.istitle()):
        return [text]
    prose = re.match(r".*[a-zà-ÿ)]{3}[.!](?= ?[A-ZÀ-Ý])", before)
    name = before[prose.end() :].strip() if prose else before
    return list(filter(None, (prose[0] if prose else "", name, kind)))


def _starts_word(text: str, position: int) -> bool:
    """A capital starts a word even where the space before it is lost."""
    return text[position].isupper() and not text[max(0, position - 1) : position].isupper()


def _is_bracketed(text: str, position: int) -> bool:
    near = max(0, position - 120)
    return text.rfind("(", near, position) > text.rfind(")", near, position)


def _opens_block(text: str, low: str, position: int) -> bool:
    """An action may give the AC and hit points of a web, but hardly its size or speed."""
    if not _starts_word(text, position) or _is_bracketed(text, position):
        return False
    has_kind = _KIND.search(low, max(0, position - 100), position)
    has_scores = _SCORES.search(low, position, position + 300)
    return bool(has_scores or (has_kind and "." not in low[has_kind.end() : position]))


def _header_end(text: str, low: str, start: int, end: int) -> int:
    """Where the traits or the actions begin."""
    titles = (
        m for m in _TITLE.finditer(text, start + 1, end) if not _is_bracketed(text, m.start())
    )
    title = next((m.start() for m in titles if not _opens_statistic(low, m.start())), end)
    return min(title, next(_section_spans(text, low, start, end, True), (end, end))[0])


def _opens_statistic(low: str, position: int) -> bool:
    label = LABEL.match(low, position)
    return bool(label) and not re.match(r"resistencia (?:a magia|magica|l)", low[position:][:20])


def _label_starts(text: str, low: str, start: int, end: int) -> Iterator[int]:
    for match in LABEL.finditer(low, start, end):
        key, position = key_of(match), match.start()
        if not _starts_word(text, position) or _is_bracketed(text, position) or key == "kind":
            continue
        is_word = len(match[1]) > 2 or text[position : position + 2].isupper()
        has_value = key not in NUMBERED or _HAS_NUMBER.match(low, match.end())
        if is_word and has_value and (key != "attacks" or label_of(text[position:end][:200])[0]):
            yield position
            rating = _RATING_END.match(low, match.end()) if key == "challenge" else None
            if rating and text[rating.end() : end][:3].strip()[:1].isupper():
                yield rating.end()
    yield from _table_start(text, low, start, end)


def _table_start(text: str, low: str, start: int, end: int) -> Iterator[int]:
    scores = (m.start() for m in _SCORES.finditer(low, start, end) if _starts_word(text, m.start()))
    first = next(scores, None)
    if first and not re.search(r"(?:saves|throws|salv\w*)\W*$", low[max(0, first - 20) : first]):
        marks = re.search(r"(?:mod save ?){1,3}$", low[max(0, first - 30) : first])
        yield first - len(marks[0]) if marks else first
    opening = None if first is not None else _TABLE_START.search(text, max(start, end - 30), end)
    if opening and re.search(r"\d", text[start : opening.start()]):
        yield opening.start()


def _section_spans(
    text: str, low: str, start: int, end: int, in_block: bool
) -> Iterator[tuple[int, int]]:
    """A section's heading is followed by an entry's name, or by nothing."""
    for match in SECTION.finditer(low, start, end):
        before, after = text[: match.start()][-3:].rstrip(), text[match.end() : end][:120]
        if not _starts_word(text, match.start()) or _is_bracketed(text, match.start()):
            continue
        if match[0].endswith("s") and (in_block or not before or before[-1] in ".)"):
            is_last = not after.strip(" :") and (not before or before[-1] in ".)")
            is_legendary = in_block and re.match(r" ?(?:The|O|A|El|La) ", after)
            if is_last or is_legendary or _opens_entry(after.lstrip(" :")):
                yield match.start(), match.end() + after.startswith(":")


def _opens_entry(text: str) -> bool:
    return bool(_TITLE.match(text) or _BEFORE_ATTACK.match(text))


def _entry_starts(text: str, low: str, start: int, end: int, in_block: bool) -> Iterator[int]:
    """An ordinary paragraph is cut only if another action is sure to begin inside it."""
    for span in _section_spans(text, low, start, end, in_block):
        yield from span
    for name in _BEFORE_ATTACK.finditer(text, start, end):
        if (in_block or name.start() > start + 40) and HEADING.match(low, name.end()):
            yield name.start()
    titles = list(_TITLE.finditer(text, start, end))
    own_name_end = start if text[start : start + 1].islower() else start + 20
    later = (title for title in titles if title.start() > own_name_end)
    if in_block or any(_is_action(low, title) for title in later):
        yield from (title.start() for title in titles)
    if in_block:
        ends = {title.end() for title in titles}
        for name in _AFTER_NO_STOP.finditer(text, start, end):
            is_named = HEADING.match(low, name.end()) or MULTIATTACK.match(low, name.start())
            if is_named and name.end() not in ends and not _is_its_own(low, name.start()):
                yield name.start()


def _is_its_own(low: str, position: int) -> bool:
    """As in "it uses Multiattack. Then…", or after a section's heading."""
    before = low[max(0, position - 12) : position]
    return bool(re.search(r"\b(?:its|uses?|the|of|with|a|or|and|takes?|actions|acoes) $", before))


def _is_action(low: str, title: re.Match[str]) -> bool:
    is_limited = _LIMIT.search(flat(title["remark"] or ""))
    return bool(
        is_limited or HEADING.match(low, title.end()) or MULTIATTACK.match(low, title.start())
    )
