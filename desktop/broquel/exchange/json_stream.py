"""Reading a JSON object that is too large for memory, an entry at a time.

Only the outer brackets are read here. Each entry is cut out and given to `strict_json`, so a large
file is held to the same rules as a small one, and its errors have the same line and column.
"""

import codecs
import io
import json
import re
import string
from collections.abc import Collection, Iterator
from typing import IO, Any, NoReturn

import msgspec

from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg
from broquel.core.progress import Progress
from broquel.core.spool import SpooledDict, SpooledList
from broquel.exchange import strict_json
from broquel.exchange.strict_json import CUT_SHORT, MAX_DEPTH, parse_json

MAX_ENTRY = 100_000_000
"""Characters in one record, fight or picture."""

_CHUNK = 2**20
_QUOTED = 40
_SUSPICIOUSLY_LONG = 4_000_000
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_NEXT_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING})*+(?:([\[{{])|[\]}}])', re.DOTALL)
_SCALAR = re.compile(rf'{_STRING}|(?:[0-9][0-9.eE+-]*+|[^"0-9][^\s,\]}}]*+)(?=.)', re.DOTALL)
_SPACE = re.compile(r"[ \t\n]*")
_PART_OF_A_TOKEN = string.ascii_letters + string.digits + "\\.+-"


class NotUnicode(BadInput):
    """The file is in none of the encodings that JSON allows."""


def read_object(
    file: IO[bytes], size: int, keys: Collection[str], progress: Progress, skip: Collection[str]
) -> dict[str, object] | None:
    """The file's object, with its lists and objects spooled; None if it holds no object.

    Reading stops at a key that is not among `keys`, which is given the value None. The lists under
    the keys in `skip` are left out. `progress` counts megabytes.
    """
    reader = _Reader(_text_of(file, size, progress))
    if reader.peek() != "{":
        return None
    data: dict[str, object] = {}
    for key in reader.keys():  # noqa: SIM118
        if key not in keys:
            return {**data, key: None}
        if reader.peek() == "[" and key in skip:
            for _ in reader.entries():
                reader.skip_value()
        elif reader.peek() == "[":
            data[key] = entries = SpooledList[Any](msgspec.json.encode, msgspec.json.decode)
            for _ in reader.entries():
                entries.append(reader.value())
        elif reader.peek() == "{":
            data[key] = members = SpooledDict[Any](msgspec.json.encode, msgspec.json.decode)
            for name in reader.keys():  # noqa: SIM118
                members[name] = reader.value()
        else:
            data[key] = reader.value()
    reader.finish()
    return data


def check_entry(encoded: bytes) -> None:
    """Raise what reading this entry would, if it is too large."""
    if len(encoded) > MAX_ENTRY:
        raise BadInput(_too_long())
    if len(encoded) > strict_json.MAX_VALUES:
        strict_json.check_values(encoded.decode())


def _too_long() -> Message:
    return msg("it is longer than {n} characters", n=MAX_ENTRY)


def _text_of(file: IO[bytes], size: int, progress: Progress) -> Iterator[str]:
    content, lines = file.read(max(_CHUNK, 4)), 1
    decoder = codecs.getincrementaldecoder(json.detect_encoding(content))()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    while content:
        progress(file.tell() // 10**6, size // 10**6)
        try:
            text = newlines.decode(decoder.decode(content))
        except UnicodeDecodeError as error:
            lines += error.object[: error.start].count(b"\n")
            problem = msg("its encoding is mixed or unknown: save it again as UTF-8")
            raise NotUnicode(problem, msg("line {n}", n=lines)) from None
        lines += text.count("\n")
        yield text
        content = file.read(_CHUNK)


class _Reader:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text, self._position = "", 0
        self._line = self._column = 1
        self._depth = 0

    def peek(self) -> str:
        """The next character that is not white space; "" at the end of the file."""
        while True:
            space = _SPACE.match(self._text, self._position)
            self._take(len(space[0]) if space else 0)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def entries(self) -> Iterator[None]:
        """Stops before each entry of a list, which the caller then reads."""
        return self._separated("]", after_entry="[0 ")

    def keys(self) -> Iterator[str]:
        """Stops before each value of an object, which the caller then reads."""
        seen = set()
        for _ in self._separated("}", after_entry='{"":0 '):
            if self.peek() != '"':
                self._fail("{")
            place = self._place()
            key = str(self.value())
            if key in seen:
                raise BadInput(msg("“{key}” is given twice", key=key[:40]), *place)
            seen.add(key)
            if self.peek() != ":":
                self._fail('{""')
            self._take(1)
            yield key

    def _separated(self, closing: str, after_entry: str) -> Iterator[None]:
        self._take(1)
        self._depth += 1
        while self.peek() != closing:
            yield
            if self.peek() == ",":
                self._take(1)
                if self.peek() in ("]", "}"):
                    self._fail(after_entry + ",")
            elif self.peek() != closing:
                self._fail(after_entry)
        self._take(1)
        self._depth -= 1

    def value(self) -> object:
        length = self._value_length()
        start = self._line, self._column
        return parse_json(self._take(length), start, self._depth)

    def skip_value(self) -> None:
        self._take(self._value_length())

    def finish(self) -> None:
        if self.peek() not in ("", "\0", "\x1a"):  # Some programs leave those at a file's end.
            self._fail("0 ")

    def _value_length(self) -> int:
        """Up to its closing bracket; or, where it has none, up to the end of the file."""
        first, depth, length = self.peek(), 0, 0
        if first in ("", ",", "]", "}"):
            self._fail('{"":')
        pattern = _NEXT_BRACKET if first in "[{" else _SCALAR
        while True:
            while found := pattern.match(self._text, self._position + length):
                length = found.end() - self._position
                depth += 1 if found.lastindex else -1
                if not 0 < depth <= MAX_DEPTH:
                    return length
            self._check_unfinished()
            if not self._read_more():
                return len(self._text) - self._position

    def _check_unfinished(self) -> None:
        """A missing bracket or quote makes the rest of the file one entry: name that fault."""
        length = len(self._text) - self._position
        if length > _SUSPICIOUSLY_LONG:
            start = self._text[self._position : self._position + _SUSPICIOUSLY_LONG]
            try:
                parse_json(start.rstrip(_PART_OF_A_TOKEN), (self._line, self._column), self._depth)
            except BadInput as error:
                if error.cause != CUT_SHORT:
                    raise
        if length > MAX_ENTRY:
            raise BadInput(_too_long(), *self._place())

    def _read_more(self) -> bool:
        """At least doubles what is unread, so that a long entry is copied only a few times."""
        parts = [self._text[self._position :]]
        wanted, added = min(len(parts[0]), MAX_ENTRY - len(parts[0])), 0
        for chunk in self._chunks:
            parts.append(chunk)
            if (added := added + len(chunk)) > wanted:
                break
        self._text, self._position = "".join(parts), 0
        return added > 0

    def _take(self, length: int) -> str:
        taken = self._text[self._position : self._position + length]
        self._position += length
        if lines := taken.count("\n"):
            self._line, self._column = self._line + lines, length - taken.rfind("\n")
        else:
            self._column += length
        return taken

    def _place(self) -> tuple[Message, Message]:
        return msg("line {n}", n=self._line), msg("column {n}", n=self._column)

    def _fail(self, context: str) -> NoReturn:
        """`context` is JSON that expects what is expected here, so the parser names the cause."""
        while self._read_more() and len(self._text) < _QUOTED:
            pass
        parse_json(context + self._text[:_QUOTED], (self._line, self._column - len(context)))
        raise BadInput(msg("it is not valid JSON"), *self._place())
