"""Finding the stat blocks in a text, and cutting each into its lines and paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.messages import msg
from broquel.exchange.dnd5e.asides import is_variant, set_aside
from broquel.exchange.dnd5e.attacks import HEADING
from broquel.exchange.dnd5e.block import Block, Entry, Remark
from broquel.exchange.dnd5e.comments import without_comments
from broquel.exchange.dnd5e.header import Header
from broquel.exchange.dnd5e.labels import label_of
from broquel.exchange.dnd5e.lines import Line, lines_of
from broquel.exchange.dnd5e.paragraphs import read_paragraphs
from broquel.exchange.dnd5e.ratings import without_rating
from broquel.exchange.dnd5e.run_together import cut_title
from broquel.exchange.dnd5e.score_table import is_score_line, read_score_table
from broquel.exchange.grammar.sizes import SIZE
from broquel.exchange.grammar.text import flat
from broquel.systems.d20.sheet import ATTRIBUTES

_OPENING = ("ac", "hp", "speed")
_OPENING_LINES = 8
"""AC, hit points and speed lie within this many lines."""
_IN_TITLE = ("challenge", "kind", "proficiency")
"""Labelled lines that may stand between the name and the AC."""
_BONUSES = re.compile(r"[^.:\d]{1,40}:? ?[+-] ?\d|[^.:]{1,80}$")

_Placed = list[tuple[int, Remark]]
"""Remarks, each with the number of its line."""


def find_blocks(text: str) -> Iterator[tuple[int, Block]]:
    """Each block, with the number of its first line."""
    text, placed = without_comments(text)
    lines = _in_context(lines_of(text), placed)
    heads = list(_heads(lines))
    firsts = [lines[start].number for start, _ in heads]
    remarks: list[list[Remark]] = [[] for _ in heads]
    for number, remark in placed if heads else ():
        remarks[max(0, bisect_right(firsts, number) - 1)].append(remark)
    before: Sequence[Line] = lines[: heads[0][0]] if heads else ()
    for number, (start, opening) in enumerate(heads):
        is_last = number + 1 == len(heads)
        end = len(lines) if is_last else heads[number + 1][0]
        own_end = _own_end(lines, start, opening, end)
        around = [*before, *(lines[own_end:] if is_last else ())]
        block = _block(lines[start:opening], lines[opening:own_end], around)
        yield firsts[number], replace(block, remarks=(*block.remarks, *remarks[number]))
        before = lines[own_end:end]


def _in_context(lines: Sequence[Line], placed: _Placed) -> list[Line]:
    """The lines, as the next of each shows it to be. One that repeats the last is dropped."""
    found: list[Line] = []
    for line, after in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        if line.text == after.text and _cannot_repeat(line):
            placed.append(
                (after.number, Remark("doubt", line.text[:40], "", msg("it is given twice")))
            )
        elif line.label == "skills" and not label_of(line.text)[1] and not _are_bonuses(after):
            found.append(replace(line, label="", section="trait"))  # "Habilidades" is either.
        elif line.label and _is_kind(after) and not after.label and _is_name(line):
            found.append(replace(line, label=""))
        elif after.label in ("ac", "initiative") and not line.label:
            *above, last = cut_title(line.text)
            found += (replace(line, text=text, is_apart=True) for text in above)
            found.append(replace(line, text=last, heading=0) if above else line)
        else:
            found.append(line)
    return found


def _cannot_repeat(line: Line) -> bool:
    if is_score_line(line.text):
        return (len(line.text.split()) in (6, 12) and "(" not in line.text) or line.text.count(
            "("
        ) > 5
    return _is_kind(line) and "," in line.text


def _are_bonuses(line: Line) -> bool:
    is_other = line.label or line.section or line.heading or is_score_line(line.text)
    return not is_other and bool(_BONUSES.match(flat(line.text)))


def _is_name(line: Line) -> bool:
    """As "Speed Demon" and "Gear Golem" are."""
    return line.label != "kind" and not re.search(r"[\d:,]", line.text) and line.text.istitle()


def _heads(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Where each block starts, and where its first labelled line is."""
    index = floor = 0
    last: Line | None = None
    while index < len(lines):
        if lines[index].label in (*_OPENING, "initiative"):
            above = range(max(floor, index - _OPENING_LINES), index)
            title = [n for n in above if lines[n].label not in _IN_TITLE]
            has_kind = any(lines[n].label == "kind" for n in above[-3:])
            has_kind = has_kind or (bool(title) and _is_kind(lines[title[-1]]))
            near = _near(lines, index) if has_kind or _has_figure(lines[index]) else ()
            labels = {line.label: n for n, line in enumerate(near[:_OPENING_LINES])}
            present = [labels[key] for key in _OPENING if key in labels]
            has_table = any(_has_abilities(line) for line in near)
            if len(present) + has_table + has_kind >= 3 and len(present) > 1 - has_kind:
                start = _start(lines, title, index)
                if has_table or has_kind or not _is_within(lines[start], lines[index], last):
                    yield start, index
                    last = lines[start]
                    index = floor = index + max(present) + 1
                    continue
        index += 1


def _has_figure(line: Line) -> bool:
    """Wrapped prose may open with "hit points" too."""
    value = label_of(line.text)[1]
    return (
        bool(line.bold) or not value or bool(re.match(r"[+−-]?\d", value)) or line.text[0].isupper()
    )


def _has_abilities(line: Line) -> bool:
    return is_score_line(line.text) and bool(re.search(r"[^\W\d]{3}", line.text))


def _near(lines: Sequence[Line], opening: int) -> Sequence[Line]:
    """The lines from `opening` that can be of one block's head."""
    near = lines[opening : opening + 2 * _OPENING_LINES]
    seen: set[str] = set()
    for count, line in enumerate(near):
        starts_again = line.label in _OPENING and line.label in seen and not near[count - 1].label
        if starts_again or (not line.label and _is_kind(line) and "," in line.text):
            return near[:count]
        seen.add(line.label)
    return near


def _is_within(name: Line, opening: Line, last: Line | None) -> bool:
    """Whether an AC, hit points and a speed are those of a thing in the last block's text."""
    if opening.table:
        return True
    return last is not None and (name.heading > last.heading > 0 or opening.depth > last.depth)


def _is_kind(line: Line) -> bool:
    """Whether it reads like "Large fiend, chaotic evil", and not like a name or a sentence."""
    low = flat(line.text[:150])
    if len(low) == 150 or not SIZE.search(low[:60]):
        return False
    return not low.endswith(".") or bool(re.fullmatch(r"\w+ \w+(?: \(\w+\))?, [\w ]{1,24}\.", low))


def _start(lines: Sequence[Line], title: Sequence[int], opening: int) -> int:
    """A name, then a kind that may be wrapped, come before the first label."""
    for back in range(2, min(4, len(title)) + 1):
        name, kind = lines[title[-back]], lines[title[1 - back]]
        if _is_kind(kind) and (
            not kind.heading or (kind.heading > name.heading > 0 and "," in kind.text)
        ):
            is_wrapped = back == 2 and _is_kind(name) and kind.text[0].islower()
            if not is_wrapped and (name.heading or not name.text.endswith(".")) and not name.label:
                return title[-back]
    if len(title) > 1 and not lines[title[-1]].heading:
        name, kind = lines[title[-2]], lines[title[-1]]
        if name.heading or ("," in kind.text and not name.text.endswith(".") and not name.label):
            return title[-2]
    return title[-1] if title and not lines[title[-1]].label else opening


def _own_end(lines: Sequence[Line], start: int, opening: int, end: int) -> int:
    """A heading as high as the block's own opens the text about the next one."""
    for index in range(opening, end):
        line = lines[index]
        is_own = line.section or line.label or line.depth > lines[start].depth or is_variant(line)
        if 0 < line.heading <= lines[start].heading and not is_own:
            return index
    return end


def _block(title: Sequence[Line], body: Sequence[Line], around: Sequence[Line]) -> Block:
    """`around` is the text before it, and after the last block, that no block has."""
    unlabelled = [line for line in title if not line.label]
    is_nameless = len(unlabelled) == 1 and _is_kind(unlabelled[0]) and "," in unlabelled[0].text
    name = "" if is_nameless or not unlabelled else unlabelled.pop(0).text
    own, remarks = set_aside(body)
    header = Header([*(line for line in title if line.label), *own])
    name, beside_name = without_rating(name.removesuffix(":"))
    kind, beside_kind = without_rating(" ".join(line.text for line in unlabelled))
    lines = {key: texts for key, texts in header.lines.items() if key != "attacks"}
    lines["kind"] = [", ".join(filter(None, (kind, *lines.get("kind", ()))))]
    for rating in filter(None, (beside_name, beside_kind)):
        stated = lines.setdefault("challenge", [rating])[0]
        if stated.split()[:1] != rating.split()[:1]:
            cause = msg("its title gives another challenge rating: its own line counts")
            remarks.append(Remark("doubt", sheet.NAME.label, title[0].text, cause))
    table = read_score_table(header.table)
    if table.saves:
        lines.setdefault("saves", []).append(table.saves)
    if table.scores and table.has_more:
        cause = msg("it has more than abilities and their scores")
        remarks.append(Remark("doubt", ATTRIBUTES.label, header.table, cause))
    entries, odd, loose = read_paragraphs(header.rest)
    listed = [Entry("action", "", text) for text in header.lines.get("attacks", ())]
    about = "\n".join(line.text for line in around if not line.heading)
    remarks += (*odd, *header.remarks, *_about_remarks(around, about, name))
    return Block(
        name,
        {key: texts[0] for key, texts in lines.items()},
        table.scores,
        (*listed, *entries),
        "\n".join(filter(None, (about, *loose))),
        remarks=tuple(remarks),
        repeats={key: tuple(texts[1:]) for key, texts in lines.items()},
        bad_table="" if table.scores else header.table,
    )


def _about_remarks(around: Sequence[Line], about: str, name: str) -> Iterator[Remark]:
    for line in around:
        if line.heading and line.text != name:
            yield Remark("left", msg("Heading"), line.text)
    if attack := HEADING.search(flat(about)):
        cause = msg("it has an attack, but is under no heading of actions: it stays as text")
        yield Remark("doubt", about[max(0, attack.start() - 20) :][:40], "", cause)
