"""Finding the stat blocks in a text, and cutting each into its lines and paragraphs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.block import Block
from broquel.exchange.dnd5e.lines import Line, label_of, lines_of, section_of
from broquel.exchange.dnd5e.paragraphs import entry_name, read_paragraphs
from broquel.exchange.dnd5e.statistics import LABELS, SIZE
from broquel.exchange.dnd5e.words import ABILITIES, ABILITY, flat
from broquel.systems.d20.sheet import ATTRIBUTES

_OPENING = ("ac", "hp", "speed")
_OPENING_LINES = 8
"""AC, hit points and speed lie within this many lines."""
_FIGURE = r"[+-]? ?\d{1,9}|-"
_TABLE_WORD = re.compile(rf"\b({ABILITY})(?![a-z])|\(([^()]{{0,9}})\)|({_FIGURE})")
_TABLE_FILLER = re.compile(r"\b(?:mod|save|sg|tr|salv|score|ability|valor)\b|[\s|:.,;/]")
_PROFICIENCY = re.compile(
    r"\b(?:pb|bp|bc|proficiency bonus|bonus de proficiencia|bonificador por competencia)"
    r":? ?(\+\d{1,2})"
)


def find_blocks(text: str) -> Iterator[tuple[str, int, Callable[[], Block]]]:
    """Each block's name, the number of its first line, and how to read it."""
    lines = lines_of(text)
    heads = list(_heads(lines))
    before: Sequence[Line] = lines[: heads[0][0]] if heads else ()
    for number, (start, opening) in enumerate(heads):
        is_last = number + 1 == len(heads)
        end = len(lines) if is_last else heads[number + 1][0]
        own_end = end if is_last else _own_end(lines, start, opening, end)
        title, body = lines[start:opening], lines[opening:own_end]
        name = _name(title)
        yield name, lines[start].number, partial(_block, name, title, body, before)
        before = lines[own_end:end]


def _heads(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Where each block starts, and where its first labelled line is."""
    index = floor = 0
    while index < len(lines):
        if lines[index].label in (*_OPENING, "initiative"):
            near = lines[index : index + _OPENING_LINES]
            found = {line.label: n for n, line in reversed(list(enumerate(near)))}
            present = [found[key] for key in _OPENING if key in found]
            has_table = any(_is_table(line) for line in lines[index : index + 2 * _OPENING_LINES])
            has_kind = index > floor and _is_kind(lines[index - 1])
            if len(present) + has_table + has_kind >= 3 and len(present) > 1 - has_kind:
                yield _start(lines, index, floor), index
                index = floor = index + max(present) + 1
                continue
        index += 1


def _is_kind(line: Line) -> bool:
    """Whether it reads like "Large fiend, chaotic evil", and not like a name or a sentence."""
    low = flat(line.text)
    return len(low) < 150 and bool(SIZE.search(low[:60])) and not low.endswith(".")


def _start(lines: Sequence[Line], opening: int, floor: int) -> int:
    """A name, then a kind that may be wrapped, come before the first label."""
    for back in (2, 3, 4):
        start = opening - back
        if start >= floor and _is_kind(lines[start + 1]) and not lines[start + 1].heading:
            is_wrapped = back == 2 and _is_kind(lines[start]) and lines[start + 1].text[0].islower()
            if not is_wrapped and not lines[start].text.endswith("."):
                return start
    if opening - 2 >= floor and not lines[opening - 1].heading:
        name, kind = lines[opening - 2], lines[opening - 1]
        if name.heading or ("," in kind.text and not name.text.endswith(".")):
            return opening - 2
    return max(floor, opening - 1)


def _name(title: Sequence[Line]) -> str:
    is_nameless = not title or (len(title) == 1 and _is_kind(title[0]) and "," in title[0].text)
    return "" if is_nameless else title[0].text


def _own_end(lines: Sequence[Line], start: int, opening: int, end: int) -> int:
    """A heading as high as the block's own opens the text about the next one."""
    for index in range(opening, end):
        if 0 < lines[index].heading <= lines[start].heading and not section_of(lines[index]):
            return index
    return end


def _is_table(line: Line) -> bool:
    return not _TABLE_FILLER.sub("", _TABLE_WORD.sub("", flat(line.text)))


def _block(name: str, title: Sequence[Line], body: Sequence[Line], before: Sequence[Line]) -> Block:
    problems: list[tuple[Words, Words]] = []
    labelled, table, rest = _header(body, problems)
    labelled["kind"] = " ".join(line.text for line in title[1:])
    if bonus := _PROFICIENCY.search(flat(labelled.get("challenge", ""))):
        labelled.setdefault("proficiency", bonus[1])
    scores, saves = _abilities(table, problems)
    if saves:
        labelled.setdefault("saves", saves)
    entries, loose = read_paragraphs(rest, problems)
    about = [line.text for line in before if not line.heading]
    description = "\n".join([*about, *loose])
    return Block(name, labelled, scores, entries, description, problems=tuple(problems))


def _header(
    body: Sequence[Line], problems: list[tuple[Words, Words]]
) -> tuple[dict[str, str], str, Sequence[Line]]:
    """The labelled lines, the text of the table of abilities, and the lines after them."""
    found: dict[str, list[str]] = {}
    table = []
    key = ""
    end = len(body)
    for index, line in enumerate(body):
        is_awaited = bool(key) and not any(found[key])
        if line.label and not ("challenge" in found and entry_name(line)):
            key, value = label_of(line.text)
            if key in found:
                problems.append((LABELS[key], msg("it is given twice")))
                value = "; " + value
            found.setdefault(key, []).append(value)
        elif (
            is_awaited
            and not section_of(line)
            and not re.match(ABILITY + r"\b(?! ?[+-])", flat(line.text))
        ):
            found[key].append(line.text)
        elif _is_table(line) and not _continues(found.get(key, [""])[-1], line):
            key = ""
            table.append(line.text)
        elif section_of(line) or line.heading or entry_name(line) or _ends_header(key, line):
            if table or not _has_table(body[index : index + 3]):
                end = index
                break
            table.append(line.text)
        elif key:
            found[key].append(line.text)
        else:
            table.append(line.text)
    lines = {key: " ".join(parts).strip() for key, parts in found.items()}
    return lines, " ".join(table), body[end:]


def _has_table(lines: Sequence[Line]) -> bool:
    return any(map(_is_table, lines))


def _continues(value: str, line: Line) -> bool:
    """Whether figures on a line of their own are the wrapped end of the line before."""
    if not value:
        return False
    return value.endswith((",", "+")) or line.text[0] in "+(" or line.text[0].isdigit()


def _ends_header(key: str, line: Line) -> bool:
    if key in ("challenge", "proficiency"):
        return not re.match(r"\(|(?:xp|pb|px)\b|[+\d]", flat(line.text))
    return bool(key) and line.is_apart and line.text[0].isupper() and len(line.text) > 60


def _rows(table: str) -> list[tuple[str, list[str]]]:
    """Each ability with its figures; nothing, if they cannot be paired."""
    rows: list[tuple[str, list[str]]] = []
    for name, _, figure in _TABLE_WORD.findall(flat(table)):
        if name:
            rows.append((ABILITIES[name], []))
        elif figure and rows:
            rows[-1][1].append(figure.replace(" ", ""))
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
    # The labels come first, and their scores after them.
    listed = [figure for _, figures in rows for figure in figures]
    scores = [figure for figure in listed if figure[0].isdigit() or figure == "-"] or listed
    if len(scores) != len(rows):
        return []
    return [(name, [score]) for (name, _), score in zip(rows, scores, strict=True)]


def _abilities(table: str, problems: list[tuple[Words, Words]]) -> tuple[dict[str, str], str]:
    """The scores, and the saves that differ from their modifiers, as the 2024 table has them."""
    rows = _rows(table)
    if table and (not rows or _TABLE_FILLER.sub("", _TABLE_WORD.sub("", flat(table)))):
        cause = msg("“{text}” is not six abilities with a score each", text=table[:120])
        problems.append((ATTRIBUTES.label, cause))
    saves = (
        f"{name} {row[-1]}"
        for name, row in rows
        if len(row) == (3 if row[0].isdigit() else 2) and row[-2].lstrip("+") != row[-1].lstrip("+")
    )
    # A figure in brackets is a modifier, where the table gives no score.
    scores = {name: f"({row[0]})" if re.match(r"[+-]\d", row[0]) else row[0] for name, row in rows}
    return scores, ", ".join(saves)
