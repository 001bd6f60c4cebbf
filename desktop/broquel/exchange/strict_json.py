"""JSON, without what parsers disagree about. Every error has its line and column."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NoReturn

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg

MAX_DEPTH = 150
MAX_DIGITS = 18
MAX_VALUES = 4_000_000

CUT_SHORT = msg("the JSON ends too soon: the file may have been cut short")

_START = re.compile(r'\s*(?:\{(?!\{)|\[\s*[\[\]{"]|//|/\*)')
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_STRINGS = re.compile(_STRING, re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[\[\]{{}}]|NaN|-?Infinity|-?[0-9][0-9.eE+-]*", re.DOTALL)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class _AmbiguousJson(Exception):
    """The parser's hooks know no positions, so the text is then searched for the cause."""


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def parse_json(text: str, start: tuple[int, int] = (1, 1), depth: int = 0) -> object:
    """For a part of a file, `start` is its line and column, and `depth` the brackets around it."""
    brackets = _BRACKET.findall(check_values(text))
    max_depth = MAX_DEPTH - depth
    try:
        if max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0) > max_depth:
            _reject()
        data = json.loads(
            text,
            object_pairs_hook=_object,
            parse_constant=_reject,
            parse_int=lambda digits: _reject() if _is_huge(digits) else int(digits),
            parse_float=lambda digits: _reject() if _is_huge(digits) else float(digits),
        )
        if _ESCAPED_SURROGATE.search(text) and _has_surrogate(data):
            _reject()
    except json.JSONDecodeError as error:
        raise _located(text, start, error.pos, _cause(error)) from None
    except _AmbiguousJson:
        position, cause = next(_faults(text, max_depth), (0, msg("it is not valid JSON")))
        raise _located(text, start, position, cause) from None
    return data


def check_values(text: str) -> str:
    """Count its values, since each costs memory once parsed. Returns it without its strings."""
    bare, strings = _STRINGS.subn("", text, count=2 * MAX_VALUES + 1)
    values = sum(map(bare.count, ",[{"))
    if strings > 2 * MAX_VALUES or max(values, sum(map(bare.count, "]}"))) > MAX_VALUES:
        raise BadInput(msg("it has more than {n} values", n=MAX_VALUES))
    return bare


def _has_surrogate(value: object) -> bool:
    if isinstance(value, str):
        return not value.isascii() and bool(_SURROGATE.search(value))
    if isinstance(value, dict):
        return any(map(_has_surrogate, (*value, *value.values())))
    return isinstance(value, list) and any(map(_has_surrogate, value))


def _reject(*_: object) -> NoReturn:
    raise _AmbiguousJson


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    return found if len(found) == len(pairs) else _reject()


def _is_huge(digits: str) -> bool:
    try:
        return abs(float(digits)) >= float(10**MAX_DIGITS)
    except ValueError:
        return False


def _faults(text: str, max_depth: int) -> Iterator[tuple[int, Message]]:
    keys: list[set[str]] = [set()]
    for token in _TOKEN.finditer(text):
        word, start = token[0], token.start()
        if word in ("[", "{"):
            keys.append(set())
            if len(keys) > max_depth + 1:
                yield start, msg("it is nested more than {n} deep", n=MAX_DEPTH)
        elif word in ("]", "}"):
            keys = keys[:-1] or keys
        elif token[1]:
            string = _unquoted(token[1])
            if _SURROGATE.search(string):
                yield start, msg("this text has half of a character (a lone surrogate)")
            if token[2] and string in keys[-1]:
                yield start, msg("“{key}” is given twice", key=string[:40])
            if token[2]:
                keys[-1].add(string)
        elif word.endswith(("NaN", "Infinity")):
            yield start, msg("{word} is not a number", word=word)
        elif _is_huge(word):
            yield start, msg("a number has at most {n} digits", n=MAX_DIGITS)


def _unquoted(string: str) -> str:
    try:
        return str(json.loads(string))
    except ValueError:
        return string


def _cause(error: json.JSONDecodeError) -> Message:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not rest or error.msg.startswith("Unterminated"):
        return CUT_SHORT
    if rest.startswith(("//", "/*", "#")):
        return msg("JSON cannot have comments")
    if (before.endswith(",") and rest[0] in "]}") or "trailing comma" in error.msg:
        return msg("JSON cannot have a comma before a closing bracket")
    if rest[0] in "'“”‘’":
        return msg('text in JSON goes between straight double quotes (")')
    if "control character" in error.msg:
        return msg("a quote is not closed, or a line break or tab is not written as \\n or \\t")
    if "escape" in error.msg:
        return msg("a backslash in JSON is written twice")
    if "','" in error.msg:
        return msg("a comma or a closing bracket is missing")
    return msg("“{rest}” is out of place", rest=rest[:20].partition("\n")[0])


def _located(text: str, start: tuple[int, int], position: int, cause: Message) -> BadInput:
    lines = text.count("\n", 0, position)
    column = position - text.rfind("\n", 0, position) if lines else start[1] + position
    return BadInput(cause, msg("line {n}", n=start[0] + lines), msg("column {n}", n=column))
