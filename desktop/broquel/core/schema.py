"""A game's description of its records, from which editors, readers and sheets are built."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import ACTION, REACTION, BudgetPart
from broquel.core.ability_shapes import AbilityParts, AbilityShapes
from broquel.core.errors import BadInput, at
from broquel.core.fields import Choice, Field, Option, Record, Records, Shape, Text, expected
from broquel.core.formulas.vocabulary import Fact, Vocabulary
from broquel.core.messages import Message, msg
from broquel.core.modifiers import COMMON_TARGETS, Target, check_target, modifiers_field

Fields = tuple[Field[Any], ...]


class Group(Struct, frozen=True):
    """Fields that belong together on screen and on paper."""

    title: Message
    fields: Fields


class Preset(Struct, frozen=True):
    """A set of rulings that go together."""

    key: str
    label: Message
    description: Message
    rulings: Record


class ItemKind(Struct, frozen=True):
    """One of a character's lists, and the game's own fields for its entries."""

    key: str
    label: Message
    one: Message
    fields: Fields = ()
    check: Callable[[Record], None] | None = None


_PROFILE_NAME = Text("name", msg("Name of this use"))
_PROFILE_LABELS = {
    sheet.WEAPONS: msg("Also a weapon"),
    sheet.SHIELDS: msg("Also a shield"),
    sheet.EFFECTS: msg("Also has an effect"),
}
CATEGORY = "category"
"""The key by which an entry of the gear list names the list that it is carried in."""


class Schema:
    """The shapes of one game's characters, gear, conditions and rulings."""

    def __init__(
        self,
        groups: Sequence[Group],
        kinds: Sequence[ItemKind],
        targets: Sequence[Target],
        rulings: Shape,
        condition_fields: Fields = (),
        trigger_fields: Fields = (),
        budget: Sequence[BudgetPart] = (ACTION, REACTION),
        repeated_save: Fields = (),
        tallies: tuple[Option, ...] = (),
        names: Sequence[Fact] = (),
        presets: Sequence[Preset] = (),
        kept_in_form: tuple[Option, ...] = (),
    ) -> None:
        """See `AbilityParts`. `names` are those that `Game.number` works out for formulas."""
        self.repeated_save, self._kept_in_form = repeated_save, kept_in_form
        self._given = targets, condition_fields, trigger_fields, tallies, names
        self.budget = tuple(budget)
        self.groups = tuple(groups)
        self.targets = (*targets, *COMMON_TARGETS, *(part.target for part in budget))
        self.rulings, self.presets = rulings, tuple(presets)
        self._kinds = {kind.key: kind for kind in kinds}
        grouped = [field for group in groups for field in group.fields]
        self.vocabulary = Vocabulary(grouped, names)
        self.modifiers = modifiers_field(self.targets, self.vocabulary)
        parts = AbilityParts(
            budget,
            trigger_fields,
            repeated_save,
            tallies,
            kept_in_form,
            has_slots=any(field.key == sheet.SLOTS.key for field in grouped),
            has_grid=any(field.key == sheet.SPEED.key for field in grouped),
        )
        self._ability = AbilityShapes(parts, self.vocabulary, self.modifiers)
        self._triggers = self._ability.triggers
        self._uses: dict[tuple[str, bool], Fields] = {}
        self.hazard = self._ability.hazard()
        self.lists = {kind.key: self._list(kind) for kind in kinds}
        unused = [field for field in (sheet.SIZE, sheet.SPEED) if field not in grouped]
        self.character = Shape(
            sheet.ID,
            sheet.NAME,
            sheet.SIDE,
            sheet.TAGS,
            *grouped,
            *self.lists.values(),
            sheet.MULTIATTACKS,
            sheet.POOLS,
            sheet.NOTES,
            sheet.PORTRAIT,
            sheet.OVERRIDES,
            sheet.PRESENT,
            sheet.KEPT,
            *(replace(field, hidden=True) for field in unused),
            check=self._check_overrides,
        )
        self.condition = Shape(
            sheet.ID,
            sheet.NAME,
            sheet.NOTES,
            *self._ability.condition(condition_fields),
            replace(self.modifiers, advanced=False),
            replace(self._triggers, advanced=False),
            *self._profiles(sheet.EFFECTS),
            sheet.KEPT,
        )
        options = tuple(Option(kind.key, kind.one) for kind in kinds)
        self._category = Choice(CATEGORY, msg("Kind"), required=True, hidden=True, options=options)

    def preset_of(self, rulings: Record) -> Preset | None:
        """The one that these rulings agree with."""
        fields = self.rulings.by_key
        agreeing = (
            preset
            for preset in self.presets
            if all(fields[key].of(rulings) == value for key, value in preset.rulings.items())
        )
        return next(agreeing, None)

    def relabelled(self, key: str, label: Message, one: Message) -> "Schema":
        """The same, with other words for one of a character's lists."""
        schema = copy(self)
        schema.lists = {**self.lists, key: replace(self.lists[key], label=label, one=one)}
        fields = (schema.lists.get(field.key, field) for field in self.character.fields)
        schema.character = Shape(*fields, check=self.character.check)
        return schema

    def extended(
        self,
        changed: Callable[[Field[Any]], Field[Any]],
        groups: Sequence[Group],
        item_fields: Mapping[str, Fields],
        targets: Sequence[Target],
        rulings: Shape,
        names: Sequence[Fact],
    ) -> "Schema":
        """Another game's, with each of these fields `changed`, and with more of each part."""
        own_targets, of_conditions, of_triggers, tallies, own_names = self._given

        def each(fields: Fields) -> Fields:
            return tuple(map(changed, fields))

        return Schema(
            [*(replace(group, fields=each(group.fields)) for group in self.groups), *groups],
            [
                replace(kind, fields=(*each(kind.fields), *item_fields.get(key, ())))
                for key, kind in self._kinds.items()
            ],
            [*own_targets, *targets],
            rulings,
            each(of_conditions),
            each(of_triggers),
            self.budget,
            each(self.repeated_save),
            tallies,
            [*own_names, *names],
            self.presets,
            self._kept_in_form,
        )

    def own_fields(self, key: str) -> Fields:
        """The game's own fields for the entries of a list, without those that all items have."""
        return self._kinds[key].fields

    def gear(self, key: str) -> Shape:
        """The shape of an entry of the gear list: the item's, with its category."""
        shape = self.lists[key].shape
        carried = (sheet.EQUIPPED, sheet.ORIGIN)
        fields = (replace(f, hidden=True) if f in carried else f for f in shape.fields)
        return Shape(self._category, *fields, check=shape.check)

    def read_gear(self, value: object) -> Record:
        if not isinstance(value, dict):
            raise expected(msg("an object"), value)
        if CATEGORY not in value:
            missing = msg(
                "“{key}” is missing: give one of {options}", key=CATEGORY, options=self._keys
            )
            raise BadInput(missing)
        category = Shape(self._category).read({CATEGORY: value[CATEGORY]})[CATEGORY]
        return self.gear(category).read(value)

    def _check_overrides(self, character: Record) -> None:
        for key in sheet.OVERRIDES.of(character):
            with at(sheet.OVERRIDES.key):
                check_target([t for t in self.targets if t.kind == "number"], key)

    @property
    def _keys(self) -> str:
        return ", ".join(self.lists)

    def _list(self, kind: ItemKind) -> Records:
        is_trait = kind.key == sheet.TRAITS
        shape = Shape(
            sheet.ID,
            sheet.NAME,
            sheet.EQUIPPED,
            *self._use(kind),
            *((sheet.PINNED,) if is_trait else ()),
            sheet.NOTES,
            replace(self.modifiers, advanced=not is_trait),
            replace(self._triggers, advanced=not is_trait),
            *self._profiles(*sheet.PROFILE_KEYS),
            sheet.NOT_PLAYED,
            *((sheet.NEEDS_NO_RULES,) if kind.key in (sheet.TRAITS, sheet.EFFECTS) else ()),
            sheet.TAGS,
            sheet.ORIGIN,
            sheet.KEPT,
            check=kind.check,
        )
        shorthand = sheet.NAME.key if is_trait else ""
        return Records(kind.key, kind.label, shape=shape, one=kind.one, shorthand=shorthand)

    def _use(self, kind: ItemKind, is_on_hit: bool = False) -> Fields:
        """The fields of one use of an item."""
        if (kind.key, is_on_hit) not in self._uses:
            self._uses[kind.key, is_on_hit] = self._built_use(kind, is_on_hit)
        return self._uses[kind.key, is_on_hit]

    def _built_use(self, kind: ItemKind, is_on_hit: bool) -> Fields:
        if kind.key == sheet.EFFECTS:
            return self._ability.effect(kind.fields, is_on_hit)
        if kind.key != sheet.WEAPONS:
            return kind.fields
        if sheet.EFFECTS not in self._kinds:
            return self._ability.weapon(kind.fields)
        on_hit = self._profile(sheet.ON_HIT, msg("On a hit"), self._kinds[sheet.EFFECTS])
        return (*self._ability.weapon(kind.fields), on_hit)

    def _profiles(self, *keys: str) -> Fields:
        return tuple(
            self._profile(sheet.PROFILE_KEYS[key], _PROFILE_LABELS[key], self._kinds[key])
            for key in keys
            if key in self._kinds
        )

    def _profile(self, key: str, label: Message, kind: ItemKind) -> Records:
        use = self._use(kind, key == sheet.ON_HIT)
        shape = Shape(sheet.ID, _PROFILE_NAME, *use, sheet.NOTES, check=kind.check)
        return Records(key, label, shape=shape, one=kind.one, most=10, advanced=True)
