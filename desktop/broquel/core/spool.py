"""Collections that keep their values in a temporary file, and decode one at a time."""

import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import IO, TypeVar, overload

from broquel.core.errors import BadInput
from broquel.core.file_writing import cause_of
from broquel.core.messages import msg

T = TypeVar("T")

_IN_MEMORY = 2**20
"""Up to this many bytes, no file is made."""


class SpooledList(Sequence[T]):
    """A list that only grows. Any thread may read it, and its file goes when it does."""

    def __init__(self, encode: Callable[[T], bytes], decode: Callable[[bytes], T]) -> None:
        self._encode, self._decode = encode, decode
        self._offsets = [0]
        self._file: IO[bytes] | None = None
        self._lock = Lock()

    def append(self, value: T) -> None:
        content = self._encode(value)
        with self._lock:
            try:
                file = self._opened()
                file.seek(self._offsets[-1])
                file.write(content)
                file.flush()
            except OSError as error:
                problem = msg("the temporary folder cannot be written: {why}", why=cause_of(error))
                raise BadInput(problem) from error
            self._offsets.append(self._offsets[-1] + len(content))

    def _opened(self) -> IO[bytes]:
        if self._file is None:
            self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
            weakref.finalize(self, _discard, self._file)
        return self._file

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        return self._decode(self.encoded(index))

    def encoded(self, index: int) -> bytes:
        position = range(len(self))[index]
        start, end = self._offsets[position : position + 2]
        with self._lock:
            file = self._opened()
            file.seek(start)
            return file.read(end - start)

    def __iter__(self) -> Iterator[T]:
        return (self[position] for position in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))


class SpooledDict(Mapping[str, T]):
    def __init__(self, encode: Callable[[T], bytes], decode: Callable[[bytes], T]) -> None:
        self._values = SpooledList(encode, decode)
        self._positions: dict[str, int] = {}

    def __setitem__(self, key: str, value: T) -> None:
        self._values.append(value)
        self._positions[key] = len(self._values) - 1

    def __getitem__(self, key: str) -> T:
        return self._values[self._positions[key]]

    def __contains__(self, key: object) -> bool:
        return key in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing fails as the last write did.
        file.close()
