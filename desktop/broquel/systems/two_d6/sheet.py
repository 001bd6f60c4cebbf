"""The 2d6 sheet, as data."""

from msgspec.structs import replace

from broquel.core import dice, sheet
from broquel.core.errors import at
from broquel.core.fields import Choice, Numbers, Option, Record, Shape, Text, Whole
from broquel.core.messages import msg, msg_in
from broquel.core.modifiers import GRID_TARGETS, Target
from broquel.core.schema import Group, Schema
from broquel.systems import shared
from broquel.systems.hit_points import HP, HP_DICE, HP_TARGET

FR, DES, AGI, PER, FOV = "FR", "DES", "AGI", "PER", "FOV"
ATTRIBUTES = Numbers(
    "attributes",
    msg("Attributes"),
    options=tuple(Option(key, key) for key in (FR, DES, AGI, PER, FOV)),
    open=True,
)
SHIELD_SKILL, DODGE_SKILL = ("Escudo", "Shield"), ("Esquiva", "Dodge")
SKILLS = Numbers(
    "skills",
    msg("Skills"),
    hint=msg("Defence uses Escudo (Shield) or Esquiva (Dodge)"),
    open=True,
    usual=(SHIELD_SKILL, DODGE_SKILL),
)

TYPE_KEYS = ("P", "C", "E", "M", "Esp")
_TYPE_LABELS = (
    msg("piercing (P)"),
    msg("cutting (C)"),
    msg("crushing (E)"),
    msg("magical (M)"),
    msg("special (Esp)"),
)
_TYPES = tuple(map(Option, TYPE_KEYS, _TYPE_LABELS))
_IP_TYPES = tuple(Option(key, f"IP-{key}") for key in TYPE_KEYS)
SKIN = Numbers("skin", msg("Skin"), hint=msg("Natural protection"), options=_IP_TYPES)
IP = Numbers("ip", msg("Protection"), options=_IP_TYPES)

SKILL = Text("skill", msg("Skill"), refers=SKILLS.key)
TYPE = Choice("type", msg("Type"), options=_TYPES, empty=msg_in("damage type", "none"))
_FOR_MAGIC = (sheet.KIND.key, (sheet.MAGIC,))
INTENSITY = Whole("intensity", msg("Intensity"), 1, when=_FOR_MAGIC, lowest=1, highest=100)
DURATION = Whole("duration", msg("Duration"), 1, msg("In turns"), when=_FOR_MAGIC, lowest=1)

HALF_COVER = Whole("half_cover", msg("Half cover adds to Defence"))
THREE_QUARTERS_COVER = Whole("three_quarters_cover", msg("Three-quarters cover adds to Defence"))

DEFENCE = Target("defence", msg("Defence"))
ALL_IP = Target("ip", msg("IP of every type"))


def _check_weapon(weapon: Record) -> None:
    with at(INTENSITY.key):
        dice.check_size(sheet.DAMAGE.dice(weapon).repeated(INTENSITY.of(weapon)))


SCHEMA = Schema(
    groups=(
        Group(shared.BASICS, (HP, HP_DICE, sheet.SIZE, sheet.SPEED)),
        Group(ATTRIBUTES.label, (ATTRIBUTES,)),
        Group(SKILLS.label, (SKILLS,)),
        Group(SKIN.label, (SKIN,)),
    ),
    kinds=(
        replace(
            shared.WEAPONS,
            label=msg("Weapons and attack spells"),
            fields=(
                sheet.KIND,
                SKILL,
                sheet.DAMAGE,
                TYPE,
                replace(sheet.RANGE, unless=(sheet.KIND.key, (sheet.MELEE,))),
                INTENSITY,
                DURATION,
                sheet.IGNORES_COVER,
            ),
            check=_check_weapon,
        ),
        replace(shared.SHIELDS, fields=(IP,)),
        replace(shared.ARMOUR, fields=(IP,)),
        replace(
            shared.SPELLS,
            label=msg("Other spells"),
            fields=(sheet.HEAL, sheet.CONDITION, sheet.TURNS, *sheet.AREA),
        ),
        shared.TRAITS,
    ),
    targets=(
        DEFENCE,
        *shared.ATTACK_TARGETS,
        shared.INITIATIVE,
        HP_TARGET,
        ALL_IP,
        *(Target(f"ip.{key}", msg("IP-{type}", type=key)) for key in TYPE_KEYS),
        *shared.attribute_targets(ATTRIBUTES),
        Target("skill", msg("Every skill"), refers=SKILLS.key),
        *GRID_TARGETS,
    ),
    rulings=Shape(HALF_COVER, THREE_QUARTERS_COVER),
    trigger_fields=(sheet.DAMAGE, TYPE, sheet.HEAL),
    condition_fields=(replace(sheet.DAMAGE, label=msg("Damage each turn")), TYPE),
)
