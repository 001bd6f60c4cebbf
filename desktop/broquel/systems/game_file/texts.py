"""The texts of a game's record that people read, and that can therefore be translated."""

from collections.abc import Iterator, Mapping

from broquel.core.fields import Record
from broquel.core.messages import Message
from broquel.systems.game_file.wording import CAPTION, placeholders

_TEXT_KEYS = (
    *("name", "hint", "text", "leaves_text", "title", "description", "because", "group", "each"),
    *("shown_as", "in_words", "attributes_hint", "skills_hint", "weapons_name", "effects_name"),
    *("given_names", "family_names"),
)
_NOT_TRANSLATED = ("pools", "traits", "translations")


def messages_of(record: Record) -> Iterator[tuple[str, tuple[Message, ...]]]:
    """Each text with its message; or with two, for one and for many, where it has a count."""
    for key, value in record.items():
        if key == "attributes":
            names = (entry["name"] for entry in value if entry.get("name"))
            yield from ((name, (Message(name, context=CAPTION),)) for name in names)
        elif key == "count":
            yield value, tuple(Message(value, {"n": n}, value) for n in (1, 2))
        elif key in _TEXT_KEYS and value not in (f"{{{name}}}" for name in placeholders(value)):
            yield value, (Message(value),)
        elif key not in _NOT_TRANSLATED:
            for entry in value if isinstance(value, list) else [value]:
                if isinstance(entry, Mapping):
                    yield from messages_of(entry)
