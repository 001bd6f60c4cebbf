"""The labelled lines at the head of a block of text, and its table of abilities."""

import re
from collections.abc import Sequence

from broquel.core.messages import msg
from broquel.exchange.dnd5e.block import Remark
from broquel.exchange.dnd5e.labels import NUMBERED, label_of, lists_attacks
from broquel.exchange.dnd5e.lines import Line
from broquel.exchange.dnd5e.paragraphs import entry_name
from broquel.exchange.dnd5e.score_table import is_score_line
from broquel.exchange.dnd5e.words import ABILITY
from broquel.exchange.grammar.dice import DICE
from broquel.exchange.grammar.text import flat

_CAPTION = re.compile(
    r"(?:abilities|attributes|stats|statistics|defen[sc]es?|offen[sc]e|estatisticas|estadisticas"
    r"|defesa|defensa|puntuaciones de caracteristica|valores de (?:habilidade|atributo)):?"
)
"""Headings that some layouts have among the labelled lines."""
_LISTS = ("saves", "skills", "vulnerable", "resistant", "immune", "conditions")


class Header:
    def __init__(self, body: Sequence[Line]) -> None:
        self.lines: dict[str, list[str]] = {}
        """By key, the text of each time that the line is given."""
        self.remarks: list[Remark] = []
        self._table: list[str] = []
        self._key = ""
        end = next((n for n in range(len(body)) if not self._takes(body, n)), len(body))
        self.table = " ".join(self._table)
        self.rest = self._without_statistics(body[end:])
        """The lines of the traits and the actions."""

    def _takes(self, body: Sequence[Line], index: int) -> bool:
        line, key = body[index], self._key
        value = self.lines[key][-1] if key else ""
        is_awaited = key and not value and not line.section
        if line.label and not ("challenge" in self.lines and _is_entry(line)):
            self._open(line)
        elif is_awaited and not re.match(ABILITY + r"\b(?! ?[+-])", flat(line.text)):
            self._extend(line)
        elif is_score_line(line.text) and not _continues(value, line):
            self._key = ""
            self._table.append(line.text)
        elif _CAPTION.fullmatch(flat(line.text)) or self._heads_table(body, index):
            self._key = ""
            self.remarks.append(Remark("left", msg("Heading"), line.text))
        elif self._table and key in ("", *NUMBERED) and _is_listed_attack(line):
            self._key = ""
            self.lines.setdefault("attacks", []).append(line.text)
        elif line.section or line.heading or entry_name(line) or _ends_header(key, line):
            return False
        elif key:
            self._extend(line)
        elif len(line.text) > 60 and self._table and line.text.endswith("."):
            return False
        else:
            self._table.append(line.text)
        return True

    def _open(self, line: Line) -> None:
        self._key, value = label_of(line.text)
        self.lines.setdefault(self._key, []).append(value)

    def _extend(self, line: Line) -> None:
        texts = self.lines[self._key]
        texts[-1] = f"{texts[-1]} {line.text}".strip()

    def _heads_table(self, body: Sequence[Line], index: int) -> bool:
        is_title = body[index].section or body[index].heading
        after = body[index + 1 : index + 3]
        return bool(is_title) and not self._table and any(is_score_line(a.text) for a in after)

    def _without_statistics(self, rest: Sequence[Line]) -> list[Line]:
        """A labelled line may stray among the traits, or be repeated at the foot of the block."""
        kept: list[Line] = []
        is_own = True
        for line in rest:
            key, value = label_of(line.text) if line.label else ("", "")
            is_own = bool(line.section) or (is_own and not line.heading)
            is_whole = not kept or line.is_apart or line.bold or kept[-1].text.endswith(".")
            is_short = len(value) < 120 and not value.endswith(".") and line.text[0].isupper()
            is_new = key not in self.lines and key in (*NUMBERED, *_LISTS) and is_short and value
            is_known = value in self.lines.get(key, ()) or key == "attacks"
            if key and (is_known or (is_new and is_own and is_whole and not _is_entry(line))):
                self._open(line)
            else:
                kept.append(line)
        return kept


def _is_entry(line: Line) -> bool:
    """Such as "Speed Burst. The…", and not "Speed 30 ft." or "Skills: Stealth +3"."""
    named = entry_name(line)
    return bool(named and named[1] and label_of(named[0])[1] and not re.search(r"\d", named[0]))


def _is_listed_attack(line: Line) -> bool:
    """As a GM's short note has it, under no heading: "Club +4 (1d6+2)"."""
    return lists_attacks(line.text) and bool(re.search(rf"\({DICE}", line.text))


def _continues(value: str, line: Line) -> bool:
    """Whether figures on a line of their own are the wrapped end of the line before."""
    if not value:
        return False
    return value.endswith((",", "+")) or line.text[0] in "+(" or line.text[0].isdigit()


def _ends_header(key: str, line: Line) -> bool:
    if key in ("challenge", "proficiency"):
        return not re.match(r"\(|(?:xp|pb|px)\b|[+\d]", flat(line.text))
    return bool(key) and line.is_apart and line.text[0].isupper() and len(line.text) > 60
