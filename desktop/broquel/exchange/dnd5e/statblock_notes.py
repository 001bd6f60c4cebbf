"""Finding the creatures of Fantasy Statblocks: in YAML alone, or in the notes of Obsidian.

A note has them between `statblock` fences, or in its front matter. One may build on another.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from broquel.core.errors import BadInput
from broquel.core.messages import Words, msg
from broquel.core.names import fold
from broquel.exchange.dnd5e import own_copy
from broquel.exchange.dnd5e.block import Remark
from broquel.exchange.dnd5e.comments import without_comments
from broquel.exchange.dnd5e.fantasy_statblocks import read_creature
from broquel.exchange.dnd5e.json_values import Json
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.records import UnreadRecord, as_text, name_of
from broquel.exchange.report import Finding
from broquel.exchange.safe_yaml import YamlReader

_FENCE = re.compile(
    r"^([ \t>]{0,40})(`{3,9}|~{3,9})[ \t]*statblock(?:[ \t]([^\n`]*))?$", re.MULTILINE
)
_BREAK = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_KEY = r"""^[ \t]{{0,8}}(?:- )?["']?(?:{})["']?[ \t]?:"""
_OWN_KEY = re.compile(
    _KEY.format("skillsaves|hit_dice|extends|monster")
    + "|"
    + _KEY.format("stats")
    + r"\s*(?:[\[{*&]|- |\w+: )"
    + "|"
    + _KEY.format("statblock")
    + r" ?[\"']?true",
    re.MULTILINE,
)
_OPENS_WITH_KEY = re.compile(
    r"""(?:\s*+[#%][^\n]*+\n)*+\s*+(?:-\s+)?(?:&\w+\s+)?["']?[\w-]{1,40}["']? ?:"""
)
_STATED = re.compile(_KEY.format("stats") + "|" + _KEY.format("statblock") + r" ?[\"']?true", re.M)
_NAME = re.compile(_KEY.format("name") + r"""[ \t]*["']?([^\n"']{1,200})""", re.MULTILINE)
_COMMENT_MARK = re.compile(r"%%|<!--|-->")
_BASES = ("monster", "creature", "extends")
_DISPLAY = ("layout", "columns", "forceColumns", "columnWidth", "columnHeight", "dice", "render")
_MOST_BASES = 20
_CUT_SHORT = msg("its fence is not closed: the file may have been cut short")


class Written(Struct):
    """A creature as a file has it, before those that it builds on are known."""

    place: tuple[Words, ...]
    text: str
    value: Any
    """Its keys, or the `BadInput` that its text gave."""
    remarks: tuple[Remark, ...] = ()


def find_creatures(text: str, file: tuple[Words, ...] = ()) -> list[Written]:
    """Nothing, if the text has none. `file` goes before the place of each."""
    return _Note(text, file).creatures


class _Note:
    def __init__(self, text: str, file: tuple[Words, ...]) -> None:
        self._file, self._yaml = file, YamlReader()
        self.creatures: list[Written] = []
        self._waiting: list[Remark] = []
        """What lies before the next creature."""
        has_fences = "statblock" in text and _FENCE.search(text)
        if not has_fences and not _OWN_KEY.search(text):
            return
        pieces = list(_documents(text))
        if not has_fences and all(_OPENS_WITH_KEY.match(piece) for _, piece in pieces):
            for line, piece in pieces:
                self._add(piece, line)
        else:
            self._read_note(text, bool(has_fences))
        if self.creatures:
            self.creatures[-1].remarks += tuple(self._waiting)

    def _read_note(self, text: str, has_fences: bool) -> None:
        opening = _BREAK.match(text)
        closing = _BREAK.search(text, opening.end()) if opening else None
        position = 0
        if opening and closing and _OPENS_WITH_KEY.match(text, opening.end()):
            matter, position = text[opening.end() : closing.start()], closing.end()
            if _STATED.search(matter):
                self._add(matter, 2)
            else:
                self._waiting.append(Remark("left", msg("Front matter"), matter.strip()))
        if self.creatures or has_fences:
            self._read_fences(text, position)

    def _read_fences(self, text: str, position: int) -> None:
        line, counted, searched, in_comment = 1, 0, position, False
        while fence := _FENCE.search(text, searched):
            for mark in _COMMENT_MARK.findall(text, searched, fence.start()):
                in_comment = not in_comment if mark == "%%" else mark == "<!--"
            searched = fence.end()
            if in_comment:
                continue
            self._add_prose(text[position : fence.start()])
            line, counted = line + text.count("\n", counted, fence.start()), fence.start()
            margin = rf"[ \t>]{{0,{len(fence[1]) + 1}}}"
            closing = re.compile(rf"^{margin}{fence[2]}+[ \t]*$", re.MULTILINE)
            end = closing.search(text, fence.end())
            inside = text[fence.end() : end.start() if end else len(text)]
            if quotes := fence[1].count(">"):
                inside = re.sub(rf"(?m)^(?: {{0,3}}> ?){{1,{quotes}}}", "", inside)
            if title := (fence[3] or "").strip():
                self._waiting.append(Remark("left", msg("Heading"), title))
            self._add(inside, line)
            if not end and self.creatures:
                self.creatures[-1].remarks += (Remark("unread", "statblock", "", _CUT_SHORT),)
            position = searched = end.end() if end else len(text)
        self._add_prose(text[position:])

    def _add_prose(self, text: str) -> None:
        shown, comments = without_comments(text)
        self._waiting += (remark for _, remark in comments)
        lines = []
        for raw in shown.split("\n"):
            said = plain(raw.lstrip("> \t").lstrip("#"))
            if re.match(r"[> ]*(?:#{1,6}\s|\^[\w-]+$|\[!|[`~]{3})", raw):
                self._waiting += [Remark("left", msg("Heading"), said)] if said else ()
            elif said.strip("-_| :"):
                lines.append(said)
        if lines:
            self._waiting.append(Remark("text", msg("Description"), "\n".join(lines)))

    def _add(self, text: str, line: int) -> None:
        try:
            document = self._yaml.read(text, line)
        except BadInput as error:
            self._append(line, text, error)
            return
        self._waiting += (Remark("left", msg("Comment"), said) for said in document.comments)
        value = document.value
        if isinstance(value, dict) and len(value) == 1 and not value.keys() & _BASES:
            (inner,) = value.values()
            if isinstance(inner, list) and all(isinstance(each, dict) for each in inner):
                value = inner  # As under "monsters:".
        if isinstance(value, list):
            lines = document.entry_lines or [line] * len(value)
            for first, entry in zip(lines, value, strict=True):
                self._append(first, "", entry)
        elif value is not None:
            self._append(line, text, value)

    def _append(self, line: int, text: str, value: object) -> None:
        if isinstance(value, str):
            value = BadInput(msg("“{text}” is not a creature's keys", text=value[:60]))
        place = (*self._file, msg("line {n}", n=line))
        self.creatures.append(Written(place, text.strip("\n"), value, tuple(self._waiting)))
        self._waiting = []


def _documents(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not empty, each with its first line."""
    line = 1
    for piece in _BREAK.split(text):
        if piece.strip():
            yield line, piece
        line += piece.count("\n") + 1


def resolved(creatures: Sequence[Written], findings: list[Finding]) -> Iterator[UnreadRecord]:
    """Each with the keys of those that it builds on. Those that only show another are reported."""
    by_name: dict[str, Json] = {}
    for each in creatures:
        if isinstance(each.value, dict) and not _only_shows(each.value):
            by_name.setdefault(fold(_name(each.value)), each.value)
    kept: list[Written] = []
    for each in creatures:
        last = kept[-1] if kept and kept[-1].place[:-1] == each.place[:-1] else None
        if last and _repeats(each.value, last.value):
            last.remarks += each.remarks
        elif isinstance(each.value, dict) and _only_shows(each.value):
            said = [as_text(each.value), *(remark.text for remark in each.remarks)]
            shows = msg("It only shows “{name}”", name=", ".join(_bases(each.value)))
            findings.append(Finding("left", "", shows, "\n".join(said), each.place))
        else:
            kept.append(each)
    return (_found(each, by_name) for each in kept)


def _name(creature: Json) -> str:
    return plain(name_of(creature))


def _bases(creature: Json) -> list[str]:
    given = [creature[key] for key in _BASES if creature.get(key)]
    names = (each for value in given for each in (value if isinstance(value, list) else [value]))
    return [plain(as_text(name)).strip('[]"') for name in names]


def _only_shows(creature: Json) -> bool:
    return bool(_bases(creature)) and not creature.keys() - {*_BASES, *_DISPLAY}


def _repeats(value: object, last: object) -> bool:
    """Whether a fence only shows the creature of its note's front matter, or says it again."""
    if not isinstance(value, dict) or not isinstance(last, dict):
        return False
    if _only_shows(value):
        return list(map(fold, _bases(value))) == [fold(_name(last))]
    return "statblock" in last and all(last.get(key) == value[key] for key in value)


def _found(written: Written, by_name: dict[str, Json]) -> UnreadRecord:
    value, name = written.value, ""
    remarks = written.remarks
    if isinstance(value, dict):
        name = _name(value)
        titles = (Remark("left", msg("Heading"), name),)
        remarks = tuple(remark for remark in remarks if remark not in titles)
        if isinstance(line := value.get(own_copy.KEY), str):
            if copy := own_copy.unsealed(line, shown_keys(value), written.place):
                return replace(copy, remarks=remarks)
            remarks += (own_copy.EDITED,)
            value = {key: each for key, each in value.items() if key != own_copy.KEY}
        try:
            value = _with_bases(value, by_name)
            name = _name(value)
        except BadInput as error:
            value = error
    elif named := _NAME.search(written.text):
        name = named[1].strip()
    text = written.text or ("" if isinstance(written.value, BadInput) else as_text(written.value))
    return UnreadRecord(
        name, written.place, read_creature, value, text, partial(_mended, by_name), remarks
    )


def shown_keys(creature: Json) -> str:
    """All but Broquel's own copy, in a form that no change of layout or quoting alters."""
    shown = {key: value for key, value in creature.items() if key != own_copy.KEY}
    return json.encode(shown, order="sorted").decode()


def _mended(by_name: dict[str, Json], text: str) -> object:
    value = YamlReader().read(text).value
    return _with_bases(value, by_name) if isinstance(value, dict) else [value]


def _with_bases(creature: Json, by_name: dict[str, Json]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for each in _lineage(creature, by_name, []):
        for key, value in each.items():
            if key.endswith(("+", "-")):
                merged[key[:-1]] = _changed_list(merged.get(key[:-1]), value, key[-1] == "+")
            elif key not in _BASES and key != own_copy.KEY:
                merged[key] = value
    return merged


def _lineage(creature: Json, by_name: dict[str, Json], visited: list[Json]) -> Iterator[Json]:
    """Those that it builds on, the furthest first, and then itself."""
    visited.append(creature)
    if len(visited) > _MOST_BASES:
        raise BadInput(msg("it builds on more than {n} creatures, or on itself", n=_MOST_BASES))
    for name in _bases(creature):
        base = by_name.get(fold(name))
        if base is None or base is creature:
            raise BadInput(
                msg("it builds on “{name}”: import them together, as a folder", name=name[:200])
            )
        yield from _lineage(base, by_name, visited)
    yield creature


def _changed_list(held: object, given: object, adds: bool) -> list[object]:
    """`actions+` adds to a list, and `actions-` takes out its entries of those names."""
    entries, changes = (_as_list(each) for each in (held, given))
    if adds:
        return [*entries, *changes]
    gone = set(_names(changes))
    return [each for each, name in zip(entries, _names(entries), strict=True) if name not in gone]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _names(entries: Iterable[object]) -> Iterator[str]:
    for each in entries:
        if isinstance(each, dict):
            yield fold(as_text(each.get("name", next(iter(each), "")) or ""))
        else:
            yield fold(as_text(each))
