"""Breaking text into lines. There is no markup, so a GM's text can only ever be text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from broquel.pdf.fonts import printable, width_of
from broquel.pdf.marks import Flow, Group, Line, Mark, Strip, Style, Text
from broquel.pdf.styles import scaled

Span = tuple[str, Style]
Align = Literal["left", "centre", "right"]

_SHARES = {"left": 0, "centre": 0.5, "right": 1}
_WORDS = re.compile(r" +|[^ ]+")
_TOLERANCE = 0.01


def _pieces(spans: Sequence[Span], width: float) -> Iterator[tuple[str, Style, float]]:
    """Words and single spaces, with their widths. A word wider than a line comes as letters."""
    for text, style in spans:
        for found in _WORDS.findall(printable(text)):
            word = " " if found[0] == " " else found
            size = width_of(word, style)
            if size <= width + _TOLERANCE:
                yield word, style, size
            else:
                yield from ((letter, style, width_of(letter, style)) for letter in word)


def wrap(spans: Sequence[Span], width: float) -> list[Line]:
    lines: list[Line] = []
    runs: list[tuple[float, Style, list[str]]] = []
    x = space = 0.0

    def finish() -> None:
        lines.append(Line([Text(at, 0, "".join(words), style) for at, style, words in runs], x))
        runs.clear()

    for word, style, size in _pieces(spans, width):
        if word == " ":
            space = size if runs else 0
            continue
        if runs and x + space + size > width + _TOLERANCE:
            finish()
            x = space = 0
        if runs and runs[-1][1] is style:
            space = space and width_of(" ", style)
            runs[-1][2].append(f" {word}" if space else word)
        else:
            runs.append((x + space, style, [word]))
        x, space = x + space + size, 0
    if runs:
        finish()
    return lines


def placed(line: Line, x: float, baseline: float, width: float = 0, align: Align = "left") -> Mark:
    return Group(x + (width - line.width) * _SHARES[align], baseline, line.marks)


def baseline_of(style: Style) -> float:
    """Where the baseline lies in a line of this style."""
    return style.leading / 2 + style.size * 0.32


def together(flow: Flow) -> Flow:
    """The same strips, with no break after the first or before the last."""
    for position in (0, len(flow) - 2) if len(flow) > 1 else ():
        flow[position] = replace(flow[position], keep=True)
    return flow


def paragraph(
    spans: Sequence[Span], width: float, align: Align = "left", indent: float = 0
) -> Flow:
    """Lines on the leading of the first span."""
    if not spans:
        return []
    style = spans[0][1]
    baseline, room = baseline_of(style), width - indent
    return together(
        [
            Strip(style.leading, (placed(line, indent, baseline, room, align),))
            for line in wrap(spans, room)
        ]
    )


def prose(
    text: str, style: Style, width: float, lead: Sequence[Span] = (), indent: float = 0
) -> Flow:
    """A GM's text with its own line breaks. `lead` runs into its first line."""
    flow: Flow = []
    for line in text.strip().splitlines() or [""]:
        if lines := paragraph([*lead, (line, style)], width, indent=indent):
            flow += lines
        elif flow and flow[-1].marks:
            flow.append(Strip(style.leading / 2))
        lead = ()
    return flow


def shortened(text: str, style: Style, width: float) -> str:
    """For a running head or a label, whose whole text is printed elsewhere."""
    text = printable(text)
    if width_of(text, style) <= width:
        return text
    while text and width_of(f"{text}…", style) > width:
        text = text[:-1]
    return f"{text.rstrip()}…"


def label(
    text: str, style: Style, x: float, baseline: float, width: float, align: Align = "left"
) -> Text:
    """One line, cut short if it must be."""
    text = shortened(text, style, width)
    return Text(x + (width - width_of(text, style)) * _SHARES[align], baseline, text, style)


def squeezed(text: str, style: Style, middle: float, centre: float, width: float) -> Text:
    """One line around a point, in smaller type if it must be."""
    text = printable(text)
    natural = width_of(text, style)
    if natural > width:
        style = scaled(style, width / natural)
    return Text(middle - min(natural, width) / 2, centre + style.size * 0.33, text, style)
