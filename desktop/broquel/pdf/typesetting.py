"""Breaking text into lines. There is no markup, so a GM's text can only ever be text."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from broquel.pdf.fonts import printable, width_of
from broquel.pdf.marks import Flow, Group, Line, Mark, Strip, Style, Text
from broquel.pdf.styles import scaled

Span = tuple[str, Style]
Align = Literal["left", "centre", "right"]

_SHARES = {"left": 0, "centre": 0.5, "right": 1}
_TOLERANCE = 0.01


def _words(spans: Sequence[Span]) -> Iterator[list[Span]]:
    """What lies between spaces. A word can change its style midway."""
    word: list[Span] = []
    for text, style in spans:
        for position, part in enumerate(printable(text).split(" ")):
            if position and word:
                yield word
                word = []
            if part:
                word.append((part, style))
    if word:
        yield word


class _Lines:
    def __init__(self, width: float) -> None:
        self._width = width + _TOLERANCE
        self._runs: list[tuple[float, Style, list[str]]] = []
        self._x = 0.0
        self._spaced: tuple[Style | None, float] = None, 0
        """The style last used, and the width of its space."""
        self.done: list[Line] = []

    def add_word(self, word: list[Span]) -> None:
        """One that is wider than a line is broken wherever it must be."""
        sizes = [width_of(text, style) for text, style in word]
        if sum(sizes) <= self._width:
            self._add(word, sizes, is_spaced=True)
            return
        letters = ((letter, style) for text, style in word for letter in text)
        for position, letter in enumerate(letters):
            self._add([letter], [width_of(*letter)], is_spaced=not position)

    def _add(self, parts: list[Span], sizes: list[float], is_spaced: bool) -> None:
        space = self._space(parts[0][1]) if is_spaced and self._runs else 0
        if self._runs and self._x + space + sum(sizes) > self._width:
            self.finish()
            space = 0
        for (text, style), size in zip(parts, sizes, strict=True):
            if not self._runs or self._runs[-1][1] is not style:
                self._runs.append((self._x, style, []))
            self._runs[-1][2].append(f" {text}" if space else text)
            self._x += space + size
            space = 0

    def _space(self, style: Style) -> float:
        if style is not self._spaced[0]:
            self._spaced = style, width_of(" ", style)
        return self._spaced[1]

    def finish(self) -> None:
        if self._runs:
            texts = [Text(x, 0, "".join(parts), style) for x, style, parts in self._runs]
            self.done.append(Line(texts, self._x))
        self._runs, self._x = [], 0


def wrap(spans: Sequence[Span], width: float) -> list[Line]:
    lines = _Lines(width)
    for word in _words(spans):
        lines.add_word(word)
    lines.finish()
    return lines.done


def placed_line(
    line: Line, x: float, baseline: float, width: float = 0, align: Align = "left"
) -> Mark:
    return Group(x + (width - line.width) * _SHARES[align], baseline, line.marks)


def baseline_of(style: Style) -> float:
    """Where the baseline lies in a line of this style."""
    return style.leading / 2 + style.size * 0.32


def without_widows(flow: Flow) -> Flow:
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
    return without_widows(
        [
            Strip(style.leading, (placed_line(line, indent, baseline, room, align),))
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


def shrunk_to_fit(text: str, style: Style, middle: float, centre: float, width: float) -> Text:
    """One line around a point, in smaller type if it must be."""
    text = printable(text)
    natural = width_of(text, style)
    if natural > width:
        style = scaled(style, width / natural)
    return Text(middle - min(natural, width) / 2, centre + style.size * 0.33, text, style)
