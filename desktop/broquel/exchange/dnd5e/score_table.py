"""The table of a stat block's six abilities, in any layout."""

import re

from msgspec import Struct

from broquel.exchange.dnd5e.words import ABILITIES, ABILITY
from broquel.exchange.grammar.text import flat

_WORD = re.compile(
    rf"({ABILITY})(?=(?:{ABILITY})*+(?![a-z]))|\(([^()]{{0,9}})\)|([+-]? ?\d{{1,9}}|-)"
    r"|(?:mod(?:ifier)?|save|sg|tr|salv|scores?|ability|valor)\b|([^\W\d]+)"
)


class ScoreTable(Struct, frozen=True):
    scores: dict[str, str]
    """As `Block.scores`. Empty, if the labels and the figures cannot be paired."""
    saves: str
    """Those that differ from their modifiers, as the table of 2024 has them."""
    has_more: bool


def is_score_line(text: str) -> bool:
    """Whether it has only abilities and figures."""
    return not any(word[4] for word in _WORD.finditer(flat(text)))


def read_score_table(text: str) -> ScoreTable:
    words = _WORD.findall(flat(text))
    said = [word for word in words if any(word)]
    half = len(said) // 2
    if sum(bool(word[0]) for word in said) == 12 and said[:half] == said[half:]:
        said = said[:half]
    rows = _rows(said)
    saves = (
        f"{name} {row[-1]}"
        for name, row in rows
        if len(row) == (3 if row[0].isdigit() else 2)
        and not row[-1].startswith("(")
        and row[-2].strip("+()") != row[-1].lstrip("+")
    )
    scores = {name: _score(row) for name, row in rows}
    has_more = any(word[3] for word in words) or any(len(row) > 3 for _, row in rows)
    return ScoreTable(scores, ", ".join(saves), has_more)


def _score(row: list[str]) -> str:
    first, *others = (figure.strip("()") for figure in row)
    if re.match(r"[+-]\d", first):
        is_score = others and row[1].startswith("(") and others[0].isdigit()  # "+4 (18)".
        return f"{others[0]} ({first})" if is_score else f"({first})"
    return f"{first} ({others[0]})" if others else first


def _rows(words: list[tuple[str, str, str, str]]) -> list[tuple[str, list[str]]]:
    """Each ability with its figures; nothing, if they cannot be paired."""
    rows: list[tuple[str, list[str]]] = []
    for name, bracketed, figure, _ in words:
        if name:
            rows.append((ABILITIES[name], []))
        elif (figure or bracketed) and not rows:
            return []
        elif figure or bracketed:
            rows[-1][1].append(figure.replace(" ", "") or f"({bracketed})")
    # A converted table may repeat the start of a row: "CON 29, CON 29 +9 +9".
    rows = [
        (name, figures)
        for (name, figures), (next_name, more) in zip(rows, [*rows[1:], ("", [])], strict=False)
        if name != next_name or figures != more[: len(figures)]
    ]
    if len(dict(rows)) != len(rows):
        return []
    if all(figures for _, figures in rows):
        return rows
    listed = _columns([figure for _, figures in rows for figure in figures], len(rows))
    return [(name, row) for (name, _), row in zip(rows, listed, strict=False)]


def _columns(figures: list[str], count: int) -> list[list[str]]:
    """The figures of each of `count` labels that all came first."""
    starts = [n for n, figure in enumerate(figures) if figure[0].isdigit() or figure == "-"]
    if starts[:count] == list(range(count)) or not starts:  # A row of scores, a row of modifiers.
        is_whole = len(figures) % count == 0 and len(figures) <= 3 * count
        return [figures[n::count] for n in range(count)] if figures and is_whole else []
    if len(starts) != count:
        return []
    return [figures[a:b] for a, b in zip(starts, [*starts[1:], len(figures)], strict=True)]
