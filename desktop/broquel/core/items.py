"""Items and their profiles: a tonfa is one item, with a weapon's profile and a shield's."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import Message, Words
from broquel.core.names import new_id
from broquel.core.schema import CATEGORY


class Profile(Struct, frozen=True):
    """One use of an item."""

    id: str
    name: str
    kind: str
    """The list that it counts as, or `sheet.ON_HIT` or `sheet.TRIGGERS`."""
    values: Record
    item: Record
    label: Message | None = None
    """Its name in each language, if it is the game's own."""

    @property
    def title(self) -> Words:
        return self.label or self.name


def items(character: Record) -> Iterator[tuple[str, Record]]:
    """All that a character has, each with the key of its list."""
    for key in sheet.LISTS:
        for item in character.get(key, ()):
            yield key, item


def profiles(key: str, item: Record) -> Iterator[Profile]:
    """The uses of an item from the list `key`: its own, then those that it has besides."""
    name = sheet.NAME.of(item)
    yield from _with_on_hit(Profile(sheet.ID.of(item), name, key, item, item))
    for values in item.get(sheet.TRIGGERS, ()):
        yield Profile(
            sheet.ID.of(values), sheet.NAME.of(values) or name, sheet.TRIGGERS, values, item
        )
    for kind, profile_key in sheet.PROFILE_KEYS.items():
        for number, values in enumerate(item.get(profile_key, ()), 2 if kind == key else 1):
            use = sheet.NAME.of(values) or (str(number) if number > 1 else "")
            full = f"{name} ({use})" if use else name
            yield from _with_on_hit(Profile(sheet.ID.of(values), full, kind, values, item))


def _with_on_hit(profile: Profile) -> Iterator[Profile]:
    yield profile
    for values in profile.values.get(sheet.ON_HIT, ()):
        name = sheet.NAME.of(values) or profile.name
        yield Profile(sheet.ID.of(values), name, sheet.ON_HIT, values, profile.item)


def at_level(ability: Profile, level: int) -> Profile:
    """With the area and the duration that a slot of that level gives it."""
    if fields.HIGHER.key not in ability.values:
        return ability
    values = dict(ability.values)
    for step in sorted(fields.HIGHER.of(values), key=fields.HIGHER_FROM.of):
        if fields.HIGHER_FROM.of(step) <= level:
            values |= {key: value for key, value in step.items() if key != fields.HIGHER_FROM.key}
    if values.get(fields.CONCENTRATION.key):
        values[fields.CONCENTRATION.key] = fields.CONCENTRATION.of(ability.values)
    return replace(ability, values=values)


def further_effects(ability: Profile, degree: int | None = None) -> Iterator[Profile]:
    """Those that follow from an outcome of its test, or all of them."""
    for number, values in enumerate(ability.values.get(fields.THEN, ())):
        after = fields.AFTER.of(values)
        if degree is None or after in _FOLLOWING[min(degree, 2)]:
            name = sheet.NAME.of(values)
            label = None if name else ability.label
            id = f"{ability.id} {number}"
            yield Profile(id, name or ability.name, fields.THEN, values, ability.item, label)


_FOLLOWING = (
    (fields.ALWAYS, fields.MISS),
    (fields.ALWAYS, fields.HIT),
    (fields.ALWAYS, fields.HIT, fields.CRITICAL),
)


def carried(entry: Record) -> Record:
    """A character's own copy of an entry of the gear list, which remembers where it came from."""
    item = {key: value for key, value in with_new_ids(entry).items() if key != CATEGORY}
    return {**item, sheet.ORIGIN.key: sheet.ID.of(entry)}


def with_new_ids(item: Record) -> Record:
    uses = {key: [with_new_ids(use) for use in item[key]] for key in sheet.NESTED if key in item}
    return {**item, **uses, sheet.ID.key: new_id()}
