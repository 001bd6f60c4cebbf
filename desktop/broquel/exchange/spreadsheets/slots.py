"""What a column can fill, worked out from a game's description of its fields.

A slot's key is its path in a record: `hp`, `attributes/AGI`, `weapons/1/damage`.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct, json

from broquel.core import sheet
from broquel.core.fields import Choice, Choices, Field, Numbers, Option, Records, Shape, Text
from broquel.core.game import Game
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import Message, Words, msg, render
from broquel.core.schema import CATEGORY
from broquel.exchange.grammar.lengths import FEET, METRES
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.words import Phrase, phrase
from broquel.systems.shared import INITIATIVE

CHARACTERS, GEAR, NOTHING = "characters", "gear", "nothing"
"""What a sheet's rows can be, besides the entries of one of a character's lists."""
AS_TEXT, LEFT_OUT = "text", "ignore"
BY_HEADER = "*"
"""In place of an option: the column's header is the name of a skill, or the like."""
GAME = Text("system", msg("Broquel game"))
"""It marks a sheet that Broquel wrote, whose text is to be taken just as it stands."""

LENGTHS = frozenset(
    (
        sheet.SPEED.key,
        sheet.RANGE.key,
        "reach",
        "long_range",
        sheet.WIDTH.key,
        *(shape.key for shape in sheet.SHAPES),
    )
)
_IN_UNITS = {FEET: msg("{field}, in feet"), METRES: msg("{field}, in metres")}
SAVES = "saves"
_ONLY_AS = {
    "class": msg("SRD class"),
    "class_level": msg("SRD class level"),
    "fighting_style": msg("SRD fighting style"),
    "xp": msg("Experience earned"),
}
"""A GM's own "Class", "Level" or "XP" can mean anything, so only these headers fill them."""
_CLEARER = {
    CATEGORY: msg("Category"),
    "kind": msg("Attack type"),
    "type": msg("Damage type"),
    **_ONLY_AS,
}
"""For fields whose own labels are too alike to head columns."""


class Slot(Struct, frozen=True):
    field: Field[Any]
    shape: Shape
    """That of the record or the item that has the field."""
    label: Words
    option: str = ""
    """One of the field's numbers, rather than all of them."""
    items: str = ""
    """The character's list that it belongs to."""
    entry: int = 0
    """Which of that list's items, from 1."""
    unit: str = ""

    @property
    def is_whole_item(self) -> bool:
        return self.field.key == self.items

    @property
    def key(self) -> str:
        item = (self.items, str(self.entry)) if self.items else ()
        own = () if self.is_whole_item else (self.field.key, self.option, self.unit)
        return "/".join(filter(None, (*item, *own)))


def contents(game: Game) -> dict[str, Message]:
    """All that a sheet's rows can be."""
    lists = {key: field.label for key, field in game.schema.lists.items()}
    return {CHARACTERS: msg("Characters"), **lists, GEAR: msg("Gear of several kinds")}


def spellings(key: str, *labels: Words | None) -> set[Phrase]:
    """A key and its labels, in each of the interface's languages."""
    return {phrase(key)}.union(*(_translated(json.encode(label)) for label in labels if label))


@cache
def _translated(label: bytes) -> frozenset[Phrase]:
    """The label comes encoded, since a message cannot be a cache's key."""
    text: Words = json.decode(label, type=Words)
    found = set()
    for language in LANGUAGES:
        with in_language(language):
            found.add(phrase(render(text)))
    return frozenset(found)


@cache
def _option_names(key: str, aliases: tuple[str, ...]) -> frozenset[Phrase]:
    return frozenset((phrase(key), *map(phrase, aliases), *words.OPTIONS.get(key, ())))


def option_named(options: tuple[Option, ...], text: str) -> str | None:
    """The key of the option that `text` spells."""
    typed = phrase(text)
    found = [o for o in options if typed in _option_names(o.key, o.aliases)]
    found = found or [o for o in options if typed in spellings(o.key, o.label)]
    return found[0].key if found else None


class Slots:
    """The slots of one kind of record, and the headers that name them."""

    def __init__(self, game: Game, holds: str) -> None:
        self.game, self.holds = game, holds
        schema = game.schema
        self._lists = schema.lists if holds == CHARACTERS else {}
        if holds in (CHARACTERS, NOTHING):
            shapes = [schema.character]
        else:
            shapes = [schema.gear(key) for key in schema.lists if holds in (key, GEAR)]
        own = [slot for shape in shapes for slot in self._of(shape)]
        self.own: dict[str, Slot] = {GAME.key: Slot(GAME, shapes[0], GAME.label)}
        for slot in own:
            self.own.setdefault(slot.key, slot)
        self.by_header = _by_header(list(self.own.values()))
        self._run_together = {"".join(header): header for header in self.by_header}
        self.in_items = {key: _by_header(self.item(key, 1)[1:]) for key in self._lists}
        self.list_names = {
            name: key
            for key, field in self._lists.items()
            for name in spellings(key, field.label, field.one, *game.other_labels(key)).union(
                words.HEADERS.get(key, ())
            )
        }

    def padded(self, header: Phrase) -> list[Slot]:
        """What a header may mean that has idle words or no spaces: "Dex score", "walkspeed"."""
        bare = "".join(word for word in header if word not in words.PADDING)
        padding = (p for p in words.PADDING if len(p) > 3 and p in bare)
        forms = ("".join(header), bare, *(bare.replace(p, "") for p in sorted(padding)))
        known = next((self._run_together[f] for f in forms if f in self._run_together), ())
        return [] if known in words.VAGUE else self.by_header.get(known, [])

    def _of(self, shape: Shape, items: str = "", entry: int = 0) -> Iterator[Slot]:
        for field in shape.fields:
            if field.key in self._lists and not items:
                continue
            for label, option, unit in self._parts(field):
                if items:
                    one = self._lists[items].one or items
                    label = msg("{item} {n}: {field}", item=one, n=entry, field=label)
                yield Slot(field, shape, label, option, items, entry, unit)

    def _parts(self, field: Field[Any]) -> Iterator[tuple[Words, str, str]]:
        yield _CLEARER.get(field.key, field.label), "", ""
        if field is sheet.OVERRIDES and INITIATIVE in self.game.schema.targets:
            yield INITIATIVE.label, INITIATIVE.key, ""
        elif isinstance(field, Numbers):
            yield from ((option.label, option.key, "") for option in field.options)
            for option in field.options if field.each else ():
                yield msg("{field}, as a modifier", field=option.label), option.key, words.MODIFIER
            if field.open and not field.hidden:
                yield msg("{field}: one named by the header", field=field.label), BY_HEADER, ""
        elif isinstance(field, Choices) and field.key == SAVES:
            for option in field.options:
                yield msg("{field}, its save", field=option.label), option.key, ""
        elif field.key in LENGTHS and self.game.space == "grid":
            for unit, label in _IN_UNITS.items():
                yield Message(label.key, {"field": field.label}), "", unit

    def item(self, key: str, entry: int) -> list[Slot]:
        """The slot for a whole item of a character's list, and then those for its fields."""
        field: Records = self._lists[key]
        label = msg("{item} {n}", item=field.one or key, n=entry)
        return [Slot(field, field.shape, label, "", key, entry), *self._of(field.shape, key, entry)]

    def get(self, key: str) -> Slot | None:
        items, entry, *_ = (*key.split("/"), "")
        if items in self._lists and entry.isascii() and entry.isdecimal() and len(entry) < 4:
            return next((s for s in self.item(items, int(entry)) if s.key == key), None)
        return self.own.get(key)

    def offered(self, in_use: list[str]) -> list[tuple[str, Words]]:
        """What a GM can choose for a column, with room for one more item in each list."""
        used = [slot for key in in_use if (slot := self.get(key))]
        slots = list(self.own.values())
        for key in self._lists:
            last = max((slot.entry for slot in used if slot.items == key), default=0)
            slots += [slot for n in range(1, last + 2) for slot in self.item(key, n)]
        return [
            (AS_TEXT, msg("Text, kept in the notes")),
            (LEFT_OUT, msg("Nothing: leave it out")),
            *((s.key, s.label) for s in slots if s.key in in_use or self._is_usual(s)),
        ]

    def _is_usual(self, slot: Slot) -> bool:
        is_typed = slot.option == INITIATIVE.key or slot.field is sheet.MULTIATTACKS
        if slot.field.key == CATEGORY or slot.is_whole_item or is_typed:
            return True
        is_nested = isinstance(slot.field, Records) and not slot.field.shorthand
        return not (slot.field is GAME or slot.field.hidden or slot.field.advanced or is_nested)


@cache
def slots_of(game: Game, holds: str) -> Slots:
    return Slots(game, holds)


def _by_header(slots: list[Slot]) -> dict[Phrase, list[Slot]]:
    """For each header, what it may mean.

    An attribute or a skill of just that name comes first, such as a game's own Size or Move. Then
    come closed choices, since their cells settle it.
    """
    found: dict[Phrase, list[Slot]] = {}
    for slot in sorted(slots, key=lambda s: not isinstance(s.field, Choice) or s.field.open):
        if slot.unit in ("", words.MODIFIER) and slot.field.key != sheet.ID.key:
            for name in _names(slot):
                found.setdefault(name, []).append(slot)
    for name, meanings in found.items():
        if meanings[1:]:
            meanings.sort(key=lambda slot: not _is_score_called(slot, name))
    return found


def _is_score_called(slot: Slot, header: Phrase) -> bool:
    is_attribute = slot.field.key == "attributes" and not slot.unit
    return slot.option == BY_HEADER or (is_attribute and phrase(slot.option) == header)


def _names(slot: Slot) -> set[Phrase]:
    field = slot.field
    if slot.option == INITIATIVE.key:
        return {*words.HEADERS[slot.option], *spellings(slot.option, slot.label)}
    if only := _ONLY_AS.get(field.key):
        return spellings(only.key, only)
    labels = spellings(field.key, field.label, _CLEARER.get(field.key))
    names = {*words.HEADERS.get(field.key, ()), *labels}
    if not slot.option or not isinstance(field, Numbers | Choices):
        return names
    if isinstance(field, Numbers) and slot.option == BY_HEADER:
        return {phrase(name) for alike in field.usual for name in alike}
    option = next(option for option in field.options if option.key == slot.option)
    own = {*_option_names(option.key, option.aliases), *spellings(option.key, option.label)}
    qualifiers = words.MODIFIERS if slot.unit else words.SAVES if field.key == SAVES else ()
    paired = {both for a in qualifiers or names for b in own for both in (a + b, b + a)}
    return paired if qualifiers or option.key.isdecimal() else own | paired
