"""The fields that the sheets of every game share."""

from msgspec.structs import replace

from broquel.core import fields, moments
from broquel.core.fields import (
    MAX_NUMBER,
    Checked,
    Choice,
    Choices,
    DiceText,
    Flag,
    Numbers,
    Option,
    OptionalWhole,
    Records,
    Shape,
    Text,
    Whole,
)
from broquel.core.messages import msg, msg_in
from broquel.core.modifiers import COVER_OPTIONS

ID = fields.ID
NAME = fields.NAME
NOTES = Text("notes", msg("Notes"), multiline=True)

PLAYER, ENEMY = "player", "enemy"
SIDE = Choice(
    "side",
    msg("Played by"),
    ENEMY,
    options=(Option(PLAYER, msg("A player")), Option(ENEMY, msg("The GM"))),
)
SIZE = Whole("size", msg("Size"), 1, msg("Cells a side"), lowest=1, highest=20)
SPEED = Whole("speed", msg("Speed"), 6, msg("Cells a turn"), lowest=0)
TAGS = Choices("tags", msg("Tags"), open=True)
PORTRAIT = Text("portrait", msg("Portrait"), hidden=True)
"""The id of one of the campaign's pictures."""
OVERRIDES = Numbers(
    "overrides", msg("Overrides"), open=True, hidden=True, lowest=-MAX_NUMBER, highest=MAX_NUMBER
)
"""The GM's own values for computed numbers, by the key of the number."""


class _SpentPools(Numbers, frozen=True):
    """Its keys are folded names, which reading them as typed text could change or refuse."""

    def _key(self, value: object) -> str:
        return str(value)


HEALTH = Numbers("health", msg("Health"), open=True, lowest=0, highest=MAX_NUMBER)
SPENT = _SpentPools("spent", msg("Spent"), open=True, lowest=0, highest=MAX_NUMBER)
PRESENT = Checked("present", msg("Present state"), {}, reader=Shape(HEALTH, SPENT).read)
"""Health and pools as the last fight left them. Absent, the character is rested."""


def _kept(value: object) -> list[object]:
    for entry in (listed := fields.entries(value, 10 * fields.MAX_ENTRIES)):
        is_whole = isinstance(entry, dict) and entry.keys() == {"at", "value"}
        if not (
            is_whole
            and entry["at"]
            and all(type(k) is str for k in fields.entries(entry["at"], 20))
        ):
            raise fields.expected(msg("an object with “at” and “value”"), entry)
    return listed


KEPT = Checked("kept", msg("Kept from earlier rules"), (), reader=_kept)
"""Values that the game no longer has a place for: see `core/refitting.py`."""

# The lists of items. `PROFILE_KEYS` are where an item says that it also serves as one of these.
WEAPONS, SHIELDS, ARMOUR, EFFECTS, TRAITS = "weapons", "shields", "armour", "effects", "traits"
LISTS = (WEAPONS, SHIELDS, ARMOUR, EFFECTS, TRAITS)
PROFILE_KEYS = {WEAPONS: "as_weapon", SHIELDS: "as_shield", EFFECTS: "as_effect"}
ON_HIT = "on_hit"
"""A weapon's effects on whoever it hits, such as a save against poison."""
TRIGGERS = "triggers"
"""Effects that wait for a moment of the fight. Any item or condition can have them."""
HAZARD = "hazard"
"""An effect that the GM calls for, which is on no sheet."""
NESTED = (*PROFILE_KEYS.values(), ON_HIT, TRIGGERS)
"""The lists inside an item whose entries have ids of their own."""
AUTOMATIC_ON_HIT = Flag("automatic_on_hit", msg("In a script, what a hit brings follows by itself"))
THROUGH_ALLIES = Flag(
    "through_allies",
    msg("One can walk through an ally, at double cost"),
    hint=msg("Also through the fallen, and through an enemy two cells larger or smaller"),
)

CLASS_FEATURE = "class-"
"""What the id of a trait starts with, if the character's class gave it."""
EQUIPPED = Flag("equipped", msg("Equipped"), True)
ORIGIN = Text("origin", msg("From the gear list"), hidden=True)
"""The id of the gear list's entry that a carried item is a copy of."""
PINNED = Flag("pinned", msg("Remind me at the start of its turn"))

WHEN_USED = "used"
LEFT_TO_GM = Text("text", msg("What is left to the GM"), multiline=True)
REMIND_ON = Choice(
    "on",
    msg("Remind me when"),
    options=(Option(WHEN_USED, msg("This is used")), *moments.OPTIONS),
    empty=msg("never"),
)
NOT_PLAYED = Records(
    "not_played",
    msg("Not played"),
    shape=Shape(LEFT_TO_GM, REMIND_ON),
    one=msg("Part that is not played"),
    most=20,
    advanced=True,
)
"""What an item's text says and its fields do not. `core/not_played.py` reads these."""
NEEDS_NO_RULES = Flag(
    "needs_no_rules",
    msg("Needs no rules of its own"),
    hint=msg("It does not bear on a fight, or the rest of the sheet plays it"),
    advanced=True,
)

MELEE, RANGED, MAGIC = "melee", "ranged", "magic"
MELEE_OPTION, RANGED_OPTION = Option(MELEE, msg("Melee")), Option(RANGED, msg("Ranged"))
KIND = Choice(
    "kind", msg("Kind"), MELEE, options=(MELEE_OPTION, RANGED_OPTION, Option(MAGIC, msg("Magic")))
)
DAMAGE = DiceText("damage", msg("Damage"), hint=msg("Dice or a number, such as 1d6 + 1"))
RANGE = OptionalWhole("range", msg("Range"), hint=msg("In cells"), lowest=0, empty=msg("no limit"))
IGNORES_COVER = Choice(
    "ignores_cover", msg("Ignores cover up to"), "none", options=COVER_OPTIONS, advanced=True
)

POOL = Text("pool", msg("Spends from the pool"), advanced=True)
COST = Whole("cost", msg("Cost"), 1, lowest=0, advanced=True)
USES = OptionalWhole("uses", msg("Uses per rest"), lowest=1, empty=msg("no limit"), advanced=True)
RECHARGE = OptionalWhole(
    "recharge",
    msg("Recharges on"),
    hint=msg("This or more on 1d6, at the start of its turn"),
    lowest=1,
    highest=6,
    empty=msg("never"),
    advanced=True,
)
SHORT_REST = Flag("short_rest", msg("Back after a short rest"), advanced=True)
COSTS = (POOL, COST, USES, replace(SHORT_REST, with_any=(USES.key,)), RECHARGE)
MAXIMUM = Whole("max", msg("Maximum"), 1, lowest=0, highest=MAX_NUMBER)
POOLS = Records(
    "pools", msg("Pools"), shape=Shape(NAME, MAXIMUM, RECHARGE, SHORT_REST), one=msg("Pool")
)

EXPERIENCE = Whole("xp", msg("Experience points"), lowest=0, highest=MAX_NUMBER, advanced=True)
SLOTS = Numbers(
    "slots",
    msg("Spell slots"),
    options=tuple(Option(str(level), str(level)) for level in range(1, 10)),
    lowest=0,
    highest=99,
    advanced=True,
)
SHORT_REST_SLOTS = Flag(
    "short_rest_slots",
    msg("Slots come back after a short rest"),
    with_any=(SLOTS.key,),
    advanced=True,
)
CONDITION_IMMUNITIES = Choices(
    "immune_conditions", msg("Immune to the conditions"), open=True, advanced=True
)

WITH = Text("with", msg("Attack or spell"), required=True)
COUNT = Whole("count", msg("Times"), 1, lowest=1, highest=20)
ROUTINE = Records("attacks", msg("Attacks"), shape=Shape(WITH, COUNT), one=msg("Attack"))
MULTIATTACKS = Records(
    "multiattacks",
    msg("Multiattacks"),
    shape=Shape(NAME, ROUTINE, NOTES, NOT_PLAYED),
    one=msg("Multiattack"),
)

HEAL = DiceText("heal", msg("Heals"))
CONDITION = Text("condition", msg("Gives the condition"))
TURNS = OptionalWhole(
    "turns",
    msg("For turns"),
    hint=msg("Until the end of this many of the target's turns. 0 is the present one"),
    lowest=0,
    highest=MAX_NUMBER,
    empty=msg("until removed"),
)

_NO_AREA = msg_in("area", "none")
BURST = OptionalWhole("burst", msg("Burst radius"), lowest=0, highest=200, empty=_NO_AREA)
CONE = OptionalWhole("cone", msg("Cone length"), lowest=1, highest=200, empty=_NO_AREA)
LINE = OptionalWhole("line", msg("Line length"), lowest=1, highest=200, empty=_NO_AREA)
CUBE = OptionalWhole("cube", msg("Cube side"), lowest=1, highest=200, empty=_NO_AREA, advanced=True)
WALL = OptionalWhole(
    "wall",
    msg("Wall length"),
    hint=msg("A line placed anywhere within range"),
    lowest=1,
    highest=200,
    empty=_NO_AREA,
    advanced=True,
)
RING = OptionalWhole(
    "ring",
    msg("Ring radius"),
    hint=msg("With a wall length too, the user picks one"),
    lowest=1,
    highest=200,
    empty=_NO_AREA,
    advanced=True,
)
SHAPES = (BURST, CONE, LINE, CUBE, WALL, RING)
WIDTH = Whole("width", msg("Width of a line or wall"), 1, lowest=1, highest=20, advanced=True)
SPREADS = Flag("spreads", msg("Spreads round corners"), advanced=True)
CREATES = Choice(
    "creates",
    msg("Turns its area into"),
    hint=msg("“No cover” destroys the obstacles there"),
    options=COVER_OPTIONS,
    empty=msg("no change"),
    advanced=True,
)
LASTS = OptionalWhole(
    "lasts",
    msg("Lasts, in rounds"),
    lowest=1,
    highest=MAX_NUMBER,
    empty=msg("for good"),
    advanced=True,
)
OBSTACLE_HP = OptionalWhole(
    "obstacle_hp",
    msg("Hit points of what it raises"),
    lowest=1,
    empty=_NO_AREA,
    unless=(CREATES.key, ("", None, "none")),
    advanced=True,
)
OBSTACLE_SECTION = OptionalWhole(
    "obstacle_section",
    msg("Cells to a section"),
    hint=msg("Each section has those hit points, and falls alone"),
    lowest=1,
    empty=msg("all in one"),
    unless=(OBSTACLE_HP.key, (None,)),
    advanced=True,
)
OBSTACLE_DEFENCE = OptionalWhole(
    "obstacle_defence",
    msg("Defence of what it raises"),
    hint=msg("Its AC, or what the game has in place of one"),
    empty=msg("always hit"),
    unless=(OBSTACLE_HP.key, (None,)),
    advanced=True,
)
TRANSPARENT = Flag(
    "transparent",
    msg("Can be seen through"),
    hint=msg("It still gives its cover, but hides nobody"),
    unless=(CREATES.key, ("", None, "none")),
    advanced=True,
)
DIFFICULT = Flag("difficult", msg("Makes difficult ground"), advanced=True)
OBSCURES = Flag(
    "obscures",
    msg("Blocks sight"),
    hint=msg("In the fog of the players' window. It changes no roll"),
    advanced=True,
)
GRID_CHANGES = (CREATES, DIFFICULT, OBSCURES)
_OF_OBSTACLES = (OBSTACLE_HP, OBSTACLE_SECTION, OBSTACLE_DEFENCE, TRANSPARENT)
AREA = (RANGE, *SHAPES, WIDTH, SPREADS, IGNORES_COVER, *GRID_CHANGES, *_OF_OBSTACLES, LASTS)
