"""Variants, boxed notes and tables that stand among a stat block's lines, and are not its rules."""

import re
from collections.abc import Sequence
from itertools import groupby

from broquel.core.messages import msg
from broquel.exchange.dnd5e.attacks import HEADING
from broquel.exchange.dnd5e.block import Remark
from broquel.exchange.dnd5e.lines import Line
from broquel.exchange.dnd5e.paragraphs import entry_name
from broquel.exchange.dnd5e.saves import find_save
from broquel.exchange.dnd5e.score_table import is_score_line
from broquel.exchange.grammar.text import flat

_VARIANT = re.compile(
    r"(?:variants?|variantes?|variations?|variacao|variacion|optional|opcional|regra opcional"
    r"|regla opcional|sidebar|alternate|alternative (?:actions?|attacks?|weapons?))\b"
)
_IN_NAME = re.compile(rf"^{_VARIANT.pattern} ?[:-]|\({_VARIANT.pattern}\)")
_OFFERS = re.compile(r"following|below|th(?:is|ese) action|seguintes?|siguientes?|esta ac|:$")


def is_variant(line: Line) -> bool:
    """Whether it is the title of a variant, or opens a paragraph about one."""
    low = flat(line.text[:80])
    if line.heading:
        return bool(_VARIANT.match(low) or re.search(r"\bvariant(?:es?|s)?\b", low))
    is_marked = line.bold or re.match(r"[\w ]{1,24}(?::| -|$)", low)
    return bool(_VARIANT.match(low) and is_marked) and line.text[0].isupper()


def is_name_of_variant(name: str) -> bool:
    """As "Variant: Axe" and "Axe (optional)" are, and "Alternate Form" is not."""
    return bool(_IN_NAME.search(flat(name)))


def set_aside(body: Sequence[Line]) -> tuple[list[Line], list[Remark]]:
    """The block's own lines, and the rest. `body` starts at its first labelled line."""
    own: list[Line] = []
    remarks = []
    seen: set[str] = set()
    tables = {n: list(rows) for n, rows in groupby(body, lambda line: line.table) if n}
    index = 0
    while index < len(body):
        line = body[index]
        end = _aside_end(body, index, own[-1], seen) if own else index
        if end == index and own and _is_after_box(line, body[0], own[-1]):
            end = _prose_end(body, index)
        if end == index and own and line.table and line.table != own[-1].table:
            rows = tables[line.table]
            end += 0 if _is_own_table(rows, own[-1], seen) else len(rows)
        if end > index:
            is_titled = line.table and own[-1].heading and not (own[-1].section or own[-1].label)
            remarks.append(
                _remark(body[index:end], own.pop().text if is_titled and own[1:] else "")
            )
        else:
            own.append(line)
            seen.update(filter(None, (line.label, line.section, line.section and "section")))
            if "hp" in seen and is_score_line(line.text) and re.search(r"\d", line.text):
                seen.add("scores")
        index = max(end, index + 1)
    return own, remarks


def _remark(lines: Sequence[Line], title: str) -> Remark:
    first, text = lines[0], "\n".join(line.text for line in lines)
    if all(line.table for line in lines):
        return Remark("text", title or msg("Table"), text)
    is_sure = is_variant(first) and (first.heading or first.depth or len(lines) == 1)
    if not is_sure and HEADING.search(flat(text)):
        cause = msg("it has an attack, but is taken for a variant or a note: it stays as text")
        return Remark("doubt", msg("Side note"), text, cause)
    return Remark("text", msg("Side note"), text)


def _aside_end(body: Sequence[Line], start: int, last: Line, seen: set[str]) -> int:
    """Where the box or the variant that opens here ends; `start`, if none does."""
    first, end = body[start], start + 1
    is_new_box = first.depth > last.depth or bool(first.box and first.box != last.box)
    if is_new_box and (is_variant(first) or not _continues_block(first, last, seen)):
        while end < len(body) and body[end].box == first.box and body[end].depth >= first.depth:
            end += 1
        return end
    if not is_variant(first):
        return start
    named = entry_name(first)
    is_paragraph = not first.heading and (bool(named and named[1]) or len(first.text) > 80)
    while end < len(body) and not _ends_variant(body[end], first, seen):
        if is_paragraph and entry_name(body[end]) and body[end - 1].text.endswith((".", ":")):
            if not any(_OFFERS.search(flat(line.text)) for line in body[start:end]):
                break
            is_paragraph = False
        end += 1
    return end


def _is_action(line: Line) -> bool:
    named = entry_name(line)
    text = named[1] if named else ""
    return bool(line.section or HEADING.match(flat(text[:80])) or find_save(text))


def _is_after_box(line: Line, opening: Line, last: Line) -> bool:
    """Whether the block's own box has ended. Authors do leave its last lines outside it."""
    has_left = line.depth < opening.depth <= last.depth and line.is_apart and not last.section
    return has_left and not (
        line.label or (line.table and is_score_line(line.text)) or _is_action(line)
    )


def _prose_end(body: Sequence[Line], start: int) -> int:
    later = range(start + 1, len(body))
    ends = (n for n in later if body[n].depth > body[start].depth or body[n].section)
    return next(ends, len(body))


def _continues_block(first: Line, last: Line, seen: set[str]) -> bool:
    """Whether a new box holds more of the block, as after a page break."""
    if first.section or (first.label and first.label not in seen and "section" not in seen):
        return True
    if is_score_line(first.text) and "section" not in seen:
        return True
    return not first.heading and (bool(last.section) or first.depth == last.depth)


def _ends_variant(line: Line, first: Line, seen: set[str]) -> bool:
    if line.depth < first.depth:
        return True
    if line.section:
        return line.section not in seen and not line.heading > first.heading > 0
    return 0 < line.heading <= (first.heading or line.heading)


def _is_own_table(rows: Sequence[Line], last: Line, seen: set[str]) -> bool:
    if any(HEADING.search(flat(row.text)) for row in rows) or (
        len(rows) == 1 and entry_name(rows[0])
    ):
        return True
    if "section" in seen:
        return False
    labels = {row.label for row in rows if row.label}
    if labels:
        return labels.isdisjoint(seen) or len(rows) == 1
    is_due = "scores" not in seen or is_score_line(last.text)
    return is_due and 2 * sum(is_score_line(row.text) for row in rows) >= len(rows)
