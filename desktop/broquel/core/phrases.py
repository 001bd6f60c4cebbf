"""Small shapes of text, the same in the window, on paper and in the terminal."""

from collections.abc import Iterable

from broquel.core.messages import Message, Words, msg, render


def joined(*parts: Words | None) -> str:
    """The parts that are there, with dots between them."""
    return " · ".join(render(part) for part in parts if part)


def listed(parts: Iterable[Words | None]) -> Words:
    """The parts that are there, with commas between them."""
    line: Words = ""
    for part in filter(None, parts):
        line = msg("{first}, {second}", first=line, second=part) if line else part
    return line


def capital(words: Words) -> str:
    """With a capital, unless it starts with an abbreviation such as nA or bLD."""
    text = render(words)
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def decimal(value: float) -> Message:
    """To one place, with the language's own decimal mark."""
    whole, tenths = divmod(round(value * 10), 10)
    return msg("{whole}.{tenths}", whole=whole, tenths=tenths)
