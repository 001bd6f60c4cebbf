"""YAML as plain data. No tag builds anything, and aliases cannot multiply it without limit.

Every scalar stays text, so `no`, `010` and `1:30` reach the grammars as they were typed.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg
from broquel.exchange.strict_json import MAX_DEPTH

MAX_ALIASED = 1_000_000
"""The characters that the aliases of one file may stand for, in all."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE = "<<"
_LINE_END = re.compile("[\n\x85\u2028\u2029]")
_COMMENT = re.compile(r"(?<!\S)#")
_LONE_DASH = re.compile(r"^(\w{1,40}: +)-(?= *$)", re.MULTILINE)
"""People write `languages: -` for none, which YAML takes for a list that is out of place."""
_LEAST_SIZE = 8
"""What a value counts for towards the limit, besides its text."""


class Document(Struct, frozen=True):
    value: object
    comments: tuple[str, ...]
    entry_lines: tuple[int, ...]
    """If it is a list, the line of each entry."""


class YamlReader:
    """Reads the documents of one file, which share the limit on aliases."""

    def __init__(self) -> None:
        self.aliased = 0

    def read(self, text: str, first_line: int = 1) -> Document:
        """Raises `BadInput`, with the line counted from `first_line`."""
        try:
            builder = _Builder(self, yaml.parse(text, _LOADER), first_line)
            value = builder.document()
        except yaml.MarkedYAMLError as error:
            if _LONE_DASH.search(text):
                return self.read(_LONE_DASH.sub(r'\1"-"', text), first_line)
            mark = error.context_mark if "quoted" in (error.context or "") else error.problem_mark
            line = first_line + (mark.line if mark else 0)
            raise BadInput(_cause(error), msg("line {n}", n=line)) from None
        except (yaml.YAMLError, UnicodeError):
            raise BadInput(msg("it has a character that YAML does not allow")) from None
        comments = tuple(_comments(text, builder.scalars)) if "#" in text else ()
        return Document(value, comments, tuple(builder.entry_lines))


class _Builder:
    def __init__(self, reader: YamlReader, events: Iterator[Any], first_line: int) -> None:
        self._reader, self._events, self._first_line = reader, events, first_line
        self._anchors: dict[str, tuple[object, int, int]] = {}
        """Each with its size and the levels that it holds."""
        self._size = self._deepest = 0
        self.scalars: list[Any] = []
        self.entry_lines: list[int] = []

    def document(self) -> object:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if value is not None:
                    raise self._error(msg("a second YAML document begins here"), event)
                value = self._node(event, 0)
        return value

    def _error(self, cause: Message, event: Any) -> BadInput:
        return BadInput(cause, msg("line {n}", n=self._first_line + event.start_mark.line))

    def _node(self, event: Any, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event, depth)
        self._reach(depth, event)
        size = self._size
        self._size += _LEAST_SIZE
        value: object
        if isinstance(event, yaml.ScalarEvent):
            self.scalars.append(event)
            self._size += len(event.value)
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(each, depth + 1) for each in self._inner(is_top_list=not depth)]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size, self._deepest - depth
        return value

    def _reach(self, depth: int, event: Any) -> None:
        if depth > MAX_DEPTH:
            raise self._error(msg("it is nested more than {n} deep", n=MAX_DEPTH), event)
        self._deepest = max(self._deepest, depth)

    def _aliased(self, event: Any, depth: int) -> object:
        if event.anchor not in self._anchors:
            raise self._error(msg("text that starts with * goes between quotes"), event)
        value, size, levels = self._anchors[event.anchor]
        self._reach(depth + levels if isinstance(value, list | dict) else depth, event)
        self._size += size
        self._reader.aliased += size
        if self._reader.aliased > MAX_ALIASED:
            too_many = msg("its aliases stand for more than {n} characters", n=MAX_ALIASED)
            raise self._error(too_many, event)
        return value

    def _inner(self, is_top_list: bool = False) -> Iterator[Any]:
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if is_top_list:
                self.entry_lines.append(self._first_line + event.start_mark.line)
            yield event

    def _mapping(self, depth: int) -> dict[str, object]:
        found: dict[str, object] = {}
        merged: dict[str, object] = {}
        for event in self._inner():
            key = self._node(event, depth)
            if isinstance(key, list | dict):
                raise self._error(msg("text with brackets or braces goes between quotes"), event)
            key, value = str(key or ""), self._node(next(self._events), depth)
            bases = value if isinstance(value, list) else [value]
            if key == _MERGE and all(isinstance(base, dict) for base in bases):
                for base in reversed(bases):
                    merged |= base
            elif found.setdefault(key, value) != value:
                raise self._error(msg("“{key}” is given twice", key=key[:40]), event)
        return merged | found


def _comments(text: str, scalars: list[Any]) -> Iterator[str]:
    """The parser drops them, so they are found as any # that is outside every scalar."""
    starts = [(each.start_mark.line, each.start_mark.column) for each in scalars]
    for number, line in enumerate(_LINE_END.split(text)):
        for mark in _COMMENT.finditer(line):
            before = bisect_right(starts, (number, mark.start())) - 1
            end = scalars[before].end_mark if before >= 0 else None
            if end is None or (end.line, end.column) <= (number, mark.start()):
                if said := line[mark.end() :].strip("# \t"):
                    yield said
                break


def _cause(error: yaml.MarkedYAMLError) -> Message:
    said = f"{error.context} {error.problem}"
    if "quoted scalar" in said and "escape" not in said:
        return msg("a quote is not closed: the file may have been cut short")
    if "escape" in said:
        return msg("a backslash between double quotes is written twice")
    if "mapping values are not allowed" in said:
        return msg("text with a colon goes between quotes, or this line is indented too far")
    if "alias" in said:
        return msg("text that starts with * goes between quotes")
    if "flow" in said:
        return msg("a comma or a closing bracket is missing")
    if "tab" in said or "cannot start any token" in said:
        return msg("YAML is indented with spaces, and text that starts with a sign is quoted")
    return msg("it is not valid YAML: check its indentation and its quotes")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _list(dumper: yaml.SafeDumper, values: list[object]) -> yaml.Node:
    are_numbers = all(isinstance(value, int) for value in values)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=are_numbers)


def _text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
    """On one line, so that no line of it can close a fence or a document."""
    style = '"' if _LINE_END.search(value) or ": " in value else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", value, style)


_Dumper.add_representer(list, _list)
_Dumper.add_representer(str, _text)


def to_yaml(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
