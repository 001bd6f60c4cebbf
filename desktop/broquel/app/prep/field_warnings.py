"""Values that a sheet accepts, but that will not do what the GM most likely means."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.fields import Choice, Option, Path, Record, Records, Shape, Text, changed
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Combatant, alone
from broquel.core.game import Game
from broquel.core.messages import Message, msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY

_TYPE, _SAVE, _DC, _TO_HIT, _AC = "type", "save", "dc", "to_hit", "ac"
_SPELL_DC, _ATTRIBUTES, _PROFICIENCY = "spell_dc", "attributes", "proficiency"
_WEAPON_LISTS = (sheet.WEAPONS, sheet.PROFILE_KEYS[sheet.WEAPONS])
_CHANGES_AC = (_ATTRIBUTES, sheet.ARMOUR, sheet.SHIELDS)
_CHECK = msg("check this")
_CHANGES_BONUS = (_ATTRIBUTES, _PROFICIENCY)
_AMOUNTS = ("add", "set", "dice", "halves")


class Fix(Struct, frozen=True):
    """One change that settles a warning."""

    label: Message
    path: Path
    value: object


class FieldWarning(Struct, frozen=True):
    key: str
    """That of the field that it stands beside."""
    text: Message
    fix: Fix | None = None
    mark: Message | None = _CHECK
    """What the item's folded row says. With None, it is only a hint beside the field."""


class _Place(Struct, frozen=True):
    path: Path
    shape: Shape
    record: Record
    kind: str
    """The key of the list that it is an entry of."""

    def offers(self, key: str) -> bool:
        field = self.shape.by_key.get(key)
        return field is not None and self.shape.shows(field, self.record)


class FieldWarnings:
    """For one state of a record that is being edited."""

    def __init__(
        self,
        game: Game,
        record: Record,
        opened: Record | None,
        conditions: Callable[[], Sequence[Option]],
    ) -> None:
        """`opened` is the sheet as it was opened, or None if the record is no character."""
        self._game, self.record, self._opened = game, record, opened
        self._conditions = conditions

    @cached_property
    def _fighter(self) -> Combatant:
        return alone(self.record)

    def at(
        self, path: Path, shape: Shape, record: Record, with_hints: bool = True
    ) -> list[FieldWarning]:
        """Those of the record at `path`, without those of the entries inside it.

        Some hints are slow to work out, and a folded row has no use for them.
        """
        keys = [step for step in path if isinstance(step, str)]
        place = _Place(path, shape, record, keys[-1] if keys else record.get(CATEGORY, ""))
        found = [*self._harm(place), *self._test(place), *self._gear(place)]
        if with_hints:
            found += self._named(place)
        if self._opened is not None:
            found += self._whole_sheet(place) if not path else self._on_sheet(place, with_hints)
        return [warning for warning in found if place.offers(warning.key)]

    def mark(self, path: Path, shape: Shape, record: Record) -> Message | None:
        """For an item's row: the first of its own, or of an entry inside it."""
        if own := next(
            (each.mark for each in self.at(path, shape, record, False) if each.mark), None
        ):
            return own
        for key, value in record.items():
            if isinstance(field := shape.by_key.get(key), Records):
                for position, entry in enumerate(value):
                    if inner := self.mark((*path, key, position), field.shape, entry):
                        return inner
        return None

    def _harm(self, place: _Place) -> Iterator[FieldWarning]:
        record, types = place.record, place.shape.by_key.get(_TYPE)
        is_weapon = place.kind in _WEAPON_LISTS
        damage = record.get(sheet.DAMAGE.key)
        does_more = any(record.get(key) for key in (sheet.ON_HIT, fields.THEN, sheet.NOTES.key))
        is_idle = is_weapon and not damage and not does_more
        if is_idle:
            yield FieldWarning(sheet.DAMAGE.key, msg("It deals no damage yet."))
        if isinstance(types, Choice) and not record.get(_TYPE) and (damage or is_idle):
            if "resistant" in self._game.schema.character.by_key:
                text = msg("With no type, no resistance or immunity counts against it.")
            else:
                text = msg("With no type, no armour counts against it.")
            yield FieldWarning(_TYPE, text)

    def _test(self, place: _Place) -> Iterator[FieldWarning]:
        record = place.record
        is_rolled = record.get(_SAVE) or (record.get("check") and not record.get("opposed"))
        if is_rolled and not record.get(_DC):
            fix = Fix(msg("Use the spell save DC"), (*place.path, _DC), _SPELL_DC)
            has_spells = _SPELL_DC in self._game.schema.character.by_key
            text = msg("With a DC of 0, nearly every roll succeeds.")
            yield FieldWarning(_DC, text, fix if has_spells and record.get(_SAVE) else None)
        is_modifier = place.kind in ("modifiers", fields.GIVES)
        if is_modifier and not any(record.get(key) is not None for key in _AMOUNTS):
            yield FieldWarning("add", msg("It changes nothing yet."))

    def _gear(self, place: _Place) -> Iterator[FieldWarning]:
        record = place.record
        if place.kind == sheet.ARMOUR and not record.get("base"):
            text = msg("The base takes the place of the usual 10, so this armour lowers the AC.")
            yield FieldWarning("base", text)
        is_shield = place.kind in (sheet.SHIELDS, sheet.PROFILE_KEYS[sheet.SHIELDS])
        if is_shield and not record.get("bonus") and not record.get("modifiers"):
            yield FieldWarning("bonus", msg("It changes nothing yet."))
        reach = place.shape.by_key.get(sheet.RANGE.key)
        is_shot = place.kind in _WEAPON_LISTS and sheet.KIND.of(record) == sheet.RANGED
        if is_shot and reach and reach.of(record) == 0:
            yield FieldWarning(reach.key, msg("With a range of 0, it reaches nobody further off."))

    def _named(self, place: _Place) -> Iterator[FieldWarning]:
        name = place.record.get(sheet.CONDITION.key)
        more = (fields.LEAVES, fields.JOINS_GIVER, fields.CREATURE)
        keys = (fields.GIVES, fields.GIVES_TRIGGERS, *(field.key for field in more))
        gives_more = any(map(place.record.get, keys))
        if name and not gives_more and not self._is_condition(name):
            text = msg("No condition is called “{name}”, so it is only a label.", name=name)
            yield FieldWarning(sheet.CONDITION.key, text, mark=None)

    def _is_condition(self, name: str) -> bool:
        return fold(name) in self._condition_names

    @cached_property
    def _condition_names(self) -> set[str]:
        return {fold(str(name)) for each in self._conditions() for name in (each.key, each.label)}

    def _on_sheet(self, place: _Place, with_hints: bool) -> Iterator[FieldWarning]:
        """What an item names, and its sheet lacks."""
        yield from self._costs(place)
        record = place.record
        if (name := record.get(sheet.WITH.key)) and not self._has_use(name):
            text = msg("This sheet has no attack or spell called “{name}”.", name=name)
            yield FieldWarning(sheet.WITH.key, text)
        skill = place.shape.by_key.get("skill")
        if isinstance(skill, Text) and skill.refers and place.kind in _WEAPON_LISTS:
            known = map(fold, self.record.get(skill.refers, ()))
            if not (name := skill.of(record)):
                yield FieldWarning(skill.key, msg("With no skill, none adds to the attack."))
            elif fold(name) not in known:
                text = msg("This sheet has no skill “{name}”, so it counts as 0.", name=name)
                yield FieldWarning(skill.key, text, mark=None)
        if record.get(_TO_HIT) is not None and (with_hints or self._has_changed(*_CHANGES_BONUS)):
            yield from self._typed_bonus(place)

    def _has_use(self, name: str) -> bool:
        return any(fold(name) in (fold(use.name), fold(use.id)) for use in self._fighter.profiles)

    def _costs(self, place: _Place) -> Iterator[FieldWarning]:
        record = place.record
        if name := record.get(sheet.POOL.key):
            held = sheet.POOLS.of(self.record)
            if fold(name) not in (fold(sheet.NAME.of(pool)) for pool in held):
                pool = {sheet.NAME.key: name, sheet.MAXIMUM.key: max(1, sheet.COST.of(record))}
                fix = Fix(msg("Add the pool"), (sheet.POOLS.key,), [*held, pool])
                text = msg("This sheet has no pool “{name}”, so it costs nothing.", name=name)
                yield FieldWarning(sheet.POOL.key, text, fix, msg("no such pool"))
        if name := record.get(fields.RESTORES.key):
            known = (each for p in pools(self._fighter) for each in (p.key, fold(str(p.name))))
            if fold(name) not in known:
                text = msg("This sheet has no pool “{name}”.", name=name)
                yield FieldWarning(fields.RESTORES.key, text, mark=None)
        if (level := fields.LEVEL.of(record)) and not fields.NO_SLOT.of(record):
            highest = max((int(k) for k, n in sheet.SLOTS.of(self.record).items() if n), default=0)
            if not highest:
                text = msg("This sheet has no spell slots, so it can be cast without limit.")
                yield FieldWarning(fields.LEVEL.key, text, mark=None)
            elif highest < level:
                text = msg("This sheet has no slot of level {n} or higher.", n=level)
                yield FieldWarning(fields.LEVEL.key, text)

    def _typed_bonus(self, place: _Place) -> Iterator[FieldWarning]:
        """Its row is marked once an edit has changed what the sheet would give."""
        now = self._computed_bonus(self.record, place.record)
        is_stale = (
            self._has_changed(*_CHANGES_BONUS)
            and self._computed_bonus(self._opened or {}, place.record) != now
            and now != place.record[_TO_HIT]
        )
        shown = number(now, signed=True)
        text = msg("It is typed, so it does not follow the abilities, which give {n}.", n=shown)
        mark = msg("typed; the abilities give {n}", n=shown)
        yield FieldWarning(_TO_HIT, text, mark=mark if is_stale else None)

    def _has_changed(self, *keys: str) -> bool:
        return any(self.record.get(key) != (self._opened or {}).get(key) for key in keys)

    def _computed_bonus(self, character: Record, weapon: Record) -> int:
        own = {k: v for k, v in character.items() if k not in sheet.LISTS}
        untyped = {k: v for k, v in weapon.items() if k != _TO_HIT and k not in sheet.NESTED}
        fighter = alone({**own, sheet.WEAPONS: [{**untyped, sheet.EQUIPPED.key: True}]})
        return self._game.attack_bonus(fighter, fighter.held(sheet.WEAPONS)[0]).value

    def _whole_sheet(self, place: _Place) -> Iterator[FieldWarning]:
        record = self.record
        if (typed := record.get(_AC)) is not None and self._has_changed(*_CHANGES_AC):
            now, before = (
                self._game.defence(alone(changed(each, (_AC,), None))).value
                for each in (record, self._opened or {})
            )
            if now not in (before, typed):
                text = msg(
                    "It is typed, so it does not follow DEX and gear, which give {n}.", n=now
                )
                yield FieldWarning(_AC, text, Fix(msg("Use that"), (_AC,), None))
        computed = (each for each in record.get(sheet.WEAPONS, ()) if _TO_HIT not in each)
        if _PROFICIENCY not in record and (record.get("saves") or any(computed)):
            text = msg("At 0, it adds nothing to attacks and saves. A beginner has 2.")
            yield FieldWarning(_PROFICIENCY, text)
