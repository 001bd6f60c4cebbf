"""Markdown and HTML, reduced to the words that they show."""

import html
import re

_BREAK = re.compile(r"</?(?:br|p|div|li|tr|h[1-6]|hr|table)\b[^<>]{0,300}>", re.IGNORECASE)
_CELL = re.compile(r"</?t[dh]\b[^<>]{0,300}>", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|small|su[bp]|font|img|[uo]l|thead|tbody|center|blockquote"
    r"|html|body|section|article|aside|details|summary|caption|mark|d[ltd])"
    r"\b[^<>]{0,300}>",
    re.IGNORECASE,
)
_LINK = re.compile(r"!?\[([^\[\]]{0,200})\]\([^()]{0,400}\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{0,200})\]\]")
_FOOTNOTE = re.compile(r"\[\^\d{1,3}\](?!:)")
_TOOL_TAG = re.compile(r"\{@(\w{1,20})([^{}|]{0,200})(?:\|[^{}]{0,200})?\}")
_ENTITY = re.compile(r"&#?\w{1,8};")
_EMPHASIS = re.compile(r"[*`\u00ad\u200b\ufeff]|(?<!\w)_++|(?<!_)_++(?!\w)|\\(?=[^\w\s])")
_TYPED_MINUS = re.compile(r"(?<![\w-])--(?= ?\d)|(?<=\d)--(?=\d)")
_CONTROL = re.compile(r"\x1b\[[\d;]{0,12}m|[\x00-\x08\x0e-\x1f\x7f]")
_ANY_MARKUP = re.compile(r"[<\[&*`_\\\x00-\x1f\x7f\x85\u00ad\u200b\ufeff\u2028\u2029ﬀ-ﬄ]|--")
_LIGATURES = str.maketrans({"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"})


def without_tags(text: str) -> str:
    """5etools marks its figures, as in `{@hit 4}` and `{@damage 1d6}`."""
    return _TOOL_TAG.sub(_tag_as_words, text) if "{@" in text else text


def _tag_as_words(match: re.Match[str]) -> str:
    tag, text = match[1], match[2].strip()
    if tag in ("atk", "atkr"):
        ways = [word for letter, word in (("m", "Melee"), ("r", "Ranged")) if letter in text]
        return f"{' or '.join(ways)} {'Spell' if 's' in text else 'Weapon'} Attack:"
    if tag == "hit" and text.isdecimal():
        return f"+{text}"
    if tag == "recharge":
        return f"(Recharge {text}–6)" if text not in ("", "6") else "(Recharge 6)"
    return {"h": "Hit: ", "dc": f"DC {text}"}.get(tag, text)


def plain(text: str) -> str:
    """Paragraphs on a line each, with single spaces and no markup."""
    text = without_tags(text)
    if not _ANY_MARKUP.search(text):
        return " ".join(text.split())
    if "<" in text:
        text = _TAG.sub("", _CELL.sub(" ", _BREAK.sub("\n", text)))
    if "[" in text:
        text = _LINK.sub(r"\1", _WIKI_LINK.sub(r"\1", _FOOTNOTE.sub("", text)))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _CONTROL.sub(" ", _TYPED_MINUS.sub("–", _EMPHASIS.sub("", text))).translate(_LIGATURES)
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))
