"""What the author of a text has hidden from its readers."""

import re

from broquel.core.messages import msg
from broquel.exchange.dnd5e.block import Remark

_OPENING = re.compile(
    r"<!--|%%|~~(?=[^\s~])(?<!~~~)|<(?:style|script|del|s)\b[^<>]{0,200}>"
    r"|^[ >]{0,9}\[(?://|comment)\]: ?(?:#|<>)|\A---\n(?=[\w-]{1,40}: )",
    re.MULTILINE,
)
_STATISTIC = re.compile(r"(?im)^(?:ac|armou?r.class|hp|hit.points):")


def without_comments(text: str) -> tuple[str, list[tuple[int, Remark]]]:
    """The text with all its line ends, and each comment with the number of its first line."""
    kept, comments, unclosed = [], [], set()
    position = searched = 0
    line = 1
    while opening := _OPENING.search(text, searched):
        searched, closing = opening.end(), _closing(opening[0])
        limit = searched + 500 if closing == "~~" else len(text)
        end = -1 if closing in unclosed else text.find(closing, searched, limit)
        if end < 0 and closing == "\n":
            end = len(text)
        if end < 0 or (closing == "\n---" and _STATISTIC.search(text, searched, end)):
            unclosed |= {closing} - {"~~"}
            continue
        line += text.count("\n", position, opening.start())
        stop = end if closing == "\n" else end + len(closing)
        breaks = text.count("\n", opening.start(), stop)
        kept += [text[position : opening.start()], "\n" * breaks]
        if said := text[searched:end].strip():
            comments.append((line, Remark("left", msg("Comment"), said)))
        position, searched, line = stop, stop, line + breaks
    return "".join((*kept, text[position:])), comments


def _closing(opening: str) -> str:
    if tag := re.match(r"<(\w+)", opening):
        return f"</{tag[1]}>"
    return {"<!--": "-->", "%%": "%%", "~~": "~~", "---\n": "\n---"}.get(opening, "\n")
