"""Printing: JSON for programs, and tables for people."""

import json
import sys
from collections.abc import Sequence

from broquel.core.messages import Words, render


def print_json(value: object) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    print(json.dumps(value, indent=1, ensure_ascii=not is_unicode))


def printable(text: str) -> str:
    """Users' text, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def print_table(header: Sequence[Words], rows: Sequence[Sequence[Words]]) -> None:
    lines = [[printable(render(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
        )


def warn(words: Words) -> None:
    print(f"broquel: {printable(render(words))}", file=sys.stderr)
