"""The `Schema` of a game that is a file."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from broquel.core import dice, sheet
from broquel.core.errors import BadInput, at
from broquel.core.fields import Choice, Flag, Numbers, Option, Record
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.vocabulary import FACTS, Fact
from broquel.core.messages import msg, msg_in
from broquel.core.modifiers import GRID_TARGETS, SPEED, Target
from broquel.core.names import fold
from broquel.core.notation.parser import parse
from broquel.core.notation.syntax import has_names
from broquel.core.schema import Fields, Group, ItemKind, Schema
from broquel.systems import shared
from broquel.systems.game_file.definition import Definition, counts_wounds, numbers_of
from broquel.systems.game_file.names import ATTACK, DAMAGE, HP, INITIATIVE, Stage
from broquel.systems.game_file.sheet_fields import CHARACTER, SheetFields, bare_fields
from broquel.systems.game_file.wording import Wording
from broquel.systems.hit_points import HP as TYPED_HP
from broquel.systems.hit_points import HP_DICE, HP_TARGET

SAVE = Choice("save", msg_in("roll", "Save"), open=True, empty=msg("no save"))
DC = Amount("dc", msg("DC"), 0, msg("A number or a formula"), with_any=(SAVE.key,))
HALF = Flag("half", msg("Half damage on a save"), unless=(SAVE.key, ("",)))
ALL_SAVES = Target("save", msg("Every save"))


def is_on_grid(record: Record) -> bool:
    return bool(record.get("board", {}).get("kind") != "zones")


def base_fields(record: Record, words: Wording) -> SheetFields:
    """With the fields that follow from its kinds of harm and of board."""
    own: Fields = () if counts_wounds(record) else (TYPED_HP, HP_DICE)
    if not any("typed_hp" in fold(entry["formula"]) for entry in numbers_of(record).values()):
        own = tuple(replace(field, hidden=True) for field in own)  # A sheet keeps what it has.
    if is_on_grid(record):
        own = (*own, sheet.SIZE, sheet.SPEED)
    return replace(bare_fields(record, words), own={CHARACTER: own})


def schema_of(definition: Definition) -> Schema:
    record, types = definition.record, definition.fields.types
    typed: Fields = (types,) if types.options else ()
    harming: Fields = () if counts_wounds(record) else (sheet.DAMAGE, *typed)
    each_turn = replace(sheet.DAMAGE, label=msg("Damage each turn"))
    return Schema(
        groups=list(_groups(definition)),
        kinds=list(_kinds(definition)),
        targets=list(_targets(definition)),
        rulings=definition.fields.rulings,
        trigger_fields=(
            *_saving(definition, bool(harming)),
            *harming,
            *((sheet.HEAL,) if harming else ()),
        ),
        names=list(shared_names(definition)),
        condition_fields=(each_turn, *typed) if harming else (),
    )


def _saving(definition: Definition, harms: bool) -> Fields:
    if not definition.record.get("saves"):
        return ()
    fields = definition.fields
    skills = (Option(usual[0], usual[0], usual[1:]) for usual in fields.skills.usual)
    save = replace(SAVE, options=(*fields.attributes.options, *skills))
    return (save, DC, HALF) if harms else (save, DC)


def shared_names(definition: Definition) -> Iterator[Fact]:
    """The game's numbers and skills, for the formulas of sheets."""
    if has_skills(definition.record):
        yield Fact("skill", of_creature=True, takes_text=True)
    attributes = {fold(option.key) for option in definition.fields.attributes.options}
    for entry in definition.record.get("skills", ()):
        if fold(entry["key"]) not in (*attributes, *FACTS):
            yield Fact(entry["key"], of_creature=True)
    for key, entry in definition.numbers.items():
        if key not in (HP, ATTACK, DAMAGE) and not (entry.get("per") or entry.get("rolled_by")):
            with suppress(BadInput):  # The checking of the file says what is wrong, and where.
                formula = definition.names.number(key)
                if formula.stage == Stage.SHEET and not formula.has_dice:
                    yield Fact(key, formula.reads, of_creature=True)


def has_skills(record: Record) -> bool:
    return bool(record.get("sheet", {}).get("has_skills") or record.get("skills"))


def _groups(definition: Definition) -> Iterator[Group]:
    fields = definition.fields
    own = fields.own[CHARACTER]
    if plain := tuple(field for field in own if not isinstance(field, Numbers)):
        yield Group(shared.BASICS, plain)
    if fields.attributes.options or fields.attributes.open:
        yield Group(fields.attributes.label, (fields.attributes,))
    if has_skills(definition.record):
        yield Group(fields.skills.label, (fields.skills,))
    yield from (Group(field.label, (field,)) for field in own if isinstance(field, Numbers))


def _kinds(definition: Definition) -> Iterator[ItemKind]:
    record, own, words = definition.record, definition.fields.own, definition.words
    about, board = record.get("sheet", {}), record.get("board", {})
    kinds = about.get("weapon_kinds")
    options = tuple(each for each in sheet.KIND.options if not kinds or each.key in kinds)
    cover: Fields = (sheet.IGNORES_COVER,) if board.get("cover") else ()
    yield replace(
        shared.WEAPONS,
        label=words.optional(about.get("weapons_name")) or shared.WEAPONS.label,
        fields=(replace(sheet.KIND, options=options), *own.get(sheet.WEAPONS, ()), *cover),
        check=_repeats_check(definition),
    )
    if sheet.SHIELDS in own:
        yield replace(shared.SHIELDS, fields=own[sheet.SHIELDS])
    yield replace(shared.ARMOUR, fields=own.get(sheet.ARMOUR, ()))
    healing: Fields = () if counts_wounds(record) else (sheet.HEAL,)
    harming = own.get(sheet.EFFECTS, ())
    is_harmful = any(field.key == DAMAGE for field in harming)
    area: Fields = sheet.AREA if is_on_grid(record) else ()
    yield replace(
        shared.SPELLS,
        label=words.optional(about.get("effects_name")) or shared.SPELLS.label,
        fields=(
            *_saving(definition, is_harmful),
            *harming,
            *healing,
            sheet.CONDITION,
            sheet.TURNS,
            *area,
        ),
    )
    yield replace(shared.TRAITS, fields=own.get(sheet.TRAITS, ()))


def _repeats_check(definition: Definition) -> Callable[[Record], None] | None:
    """Dice that are rolled several times must still fit in one roll."""
    fields = definition.names.weapon_fields
    pairs = [
        (fields[entry["key"]], fields[entry["repeats"]])
        for entry in definition.entries.values()
        if entry.get("repeats")
    ]

    def check(weapon: Record) -> None:
        for times, rolled in pairs:
            text = rolled.of(weapon) or "0"
            if times.key in weapon and not has_names(parse(text).tree):
                with at(times.key):
                    dice.check_size(dice.parse(text).repeated(times.of(weapon)))

    return check if pairs else None


def number_targets(definition: Definition, but: tuple[str, ...]) -> Iterator[Target]:
    """What modifiers call the game's named numbers, apart from those of `but`."""
    words, types = definition.words, definition.fields.types.options
    for key, entry in definition.numbers.items():
        if key in but or not entry.get("name") or entry.get("rolled_by"):
            continue
        yield Target(key, words(entry["name"]))
        for type in types if entry.get("per") == "type" else ():
            yield Target(f"{key}.{type.key}", words(entry.get("each") or "{type}", type=type.key))


def _targets(definition: Definition) -> Iterator[Target]:
    record = definition.record
    yield from number_targets(definition, but=(HP, INITIATIVE, ATTACK, DAMAGE))
    yield from shared.ATTACK_TARGETS
    if INITIATIVE in definition.numbers:
        yield shared.INITIATIVE
    if not counts_wounds(record):
        yield HP_TARGET
    if record.get("saves"):
        yield ALL_SAVES
    yield from shared.attribute_targets(definition.fields.attributes)
    if has_skills(record):
        yield Target("skill", msg("Every skill"), refers=definition.fields.skills.key)
    if is_on_grid(record):
        yield from GRID_TARGETS if record.get("board", {}).get("cover") else (SPEED,)
