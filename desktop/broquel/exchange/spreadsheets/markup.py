"""Cells that were copied from a web page."""

import html
import re

_BREAKS = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|h[1-6]|hr|table)\b[^<>]{0,500}>", re.IGNORECASE)
_TAGS = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|font|sub|sup|small|img|td|th|tbody|thead)\b[^<>]{0,2000}>",
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"\*\*([^*]+)\*\*|\[([^\[\]]+)\]\([^()\s]+\)|\[\[([^\[\]{}\",]+)\]\]")
"""A whole cell in bold, or a whole cell that is a link."""
_ENTITY = re.compile(r"&#?\w{1,10};")


def plain(cell: str) -> str:
    """Without HTML. Anything else in angle brackets is the GM's own, and stays."""
    if cell.startswith(("*", "[")) and (marked := _MARKDOWN.fullmatch(cell)):
        cell = marked[marked.lastindex or 0]
    if "<" not in cell and "&" not in cell:
        return cell
    text = _TAGS.sub("", _BREAKS.sub("\n", cell))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if text == cell:
        return cell
    return "\n".join(filter(None, (line.strip() for line in text.split("\n"))))
