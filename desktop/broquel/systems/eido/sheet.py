"""The Eido sheet, as data."""

from itertools import pairwise

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import DiceText, Flag, Numbers, Option, Record, Shape, Whole
from broquel.core.messages import msg, msg_in
from broquel.core.modifiers import Target
from broquel.core.schema import Group, Schema
from broquel.systems import shared

VL, VE, NA, NR = "VL", "VE", "nA", "nR"
ATTRIBUTES = Numbers(
    "attributes",
    msg("Attributes"),
    hint=msg("VL fight, VE escape, nA attack level, nR resistance"),
    options=tuple(Option(key, key) for key in (VL, VE, NA, NR)),
)

KIND = replace(sheet.KIND, options=(sheet.MELEE_OPTION, sheet.RANGED_OPTION))
BLA = Whole("bLA", msg("bLA"), hint=msg("To melee attacks: short 0, medium 1, long 2"))
BLD = Whole("bLD", msg("bLD"), hint=msg("To defence: long weapon 1, small shield 2, large 3"))
BLO = Whole("bLO", msg("bLO"), hint=msg("Against shots: small shield 1, large 2"))
WEAPON_NA = Whole("nA", msg("nA"), hint=msg("To the damage roll"))
ARMOUR_NR = Whole("nR", msg("nR"), hint=msg("Taken from damage rolls"))
RANGE = Whole(
    "range",
    msg("Range"),
    hint=msg("In Eidos"),
    when=(KIND.key, (sheet.RANGED,)),
    lowest=0,
    highest=3,
)

SHOCK, LIGHT, GRAVE, MORTAL, KILLING = "shock", "light", "grave", "mortal", "killing"
WOUNDS = (
    Option(SHOCK, msg("shock")),
    Option(LIGHT, msg("light wound")),
    Option(GRAVE, msg("grave wound")),
    Option(MORTAL, msg("mortal wound")),
    Option(KILLING, msg("killing wound")),
)
NO_WOUND = Option("none", msg_in("wound", "none"))

DIE = DiceText("die", msg("The die"), "1d6")
STAY_AFTER_HIT = Flag("creatures_stay_after_hit", msg("DX creatures stay after they hit"))
TABLE = Numbers(
    "wounds",
    msg("Table of wounds"),
    {SHOCK: 1, LIGHT: 3, GRAVE: 6, MORTAL: 9, KILLING: 11},
    msg("The lowest damage roll that gives each"),
    options=WOUNDS,
)
_MOST_FACES = 100

DEFENCE = Target("defence", msg("Defence roll"))
ESCAPE = Target("escape", msg("Escape roll"))
RANGED_DEFENCE = Target("ranged_defence", msg("Ranged defence roll"))
TARGET = Target("target", msg("Target roll"))
RESISTANCE = Target("resistance", msg("Resistance"))


def _check_rulings(rulings: Record) -> None:
    die = DIE.dice(rulings)
    if not die.groups or die != die.bare or die.highest - die.lowest >= _MOST_FACES:
        problem = msg("give plain dice such as 1d6, with at most {n} totals", n=_MOST_FACES)
        raise BadInput(problem, DIE.key)
    if any(a > b for a, b in pairwise(TABLE.get(rulings, wound.key) for wound in WOUNDS)):
        raise BadInput(msg("a worse wound cannot start at a lower roll"), TABLE.key)


SCHEMA = Schema(
    groups=(Group(ATTRIBUTES.label, (ATTRIBUTES,)),),
    kinds=(
        replace(
            shared.WEAPONS,
            fields=(KIND, replace(BLA, when=(KIND.key, (sheet.MELEE,))), BLD, WEAPON_NA, RANGE),
        ),
        replace(shared.SHIELDS, fields=(BLD, BLO)),
        replace(shared.ARMOUR, fields=(ARMOUR_NR,)),
        replace(shared.SPELLS, fields=(sheet.CONDITION, sheet.TURNS)),
        shared.TRAITS,
    ),
    targets=(
        DEFENCE,
        ESCAPE,
        RANGED_DEFENCE,
        TARGET,
        RESISTANCE,
        *shared.ATTACK_TARGETS,
        *shared.attribute_targets(ATTRIBUTES),
    ),
    rulings=Shape(DIE, STAY_AFTER_HIT, TABLE, check=_check_rulings),
)
