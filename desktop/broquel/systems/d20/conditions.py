"""The usual d20 conditions. What no modifier can express is in the description, for the GM."""

from msgspec.structs import replace

from broquel.core import moments
from broquel.core.game import StandardCondition
from broquel.core.messages import msg

_ADVANTAGE = {"to": "advantage"}
_DISADVANTAGE = {"to": "disadvantage"}
_ATTACKED_WITH_ADVANTAGE = {"to": "attacked_with_advantage"}
_ATTACKED_WITH_DISADVANTAGE = {"to": "attacked_with_disadvantage"}
_CANNOT_ACT = {"to": "cannot_act"}
_NO_SPEED = {"to": "speed", "set": 0}
_CHECK_DISADVANTAGE = {"to": "check_disadvantage"}
_RULED = 'ruling("automatic_conditions")'
_HELPLESS = (
    _CANNOT_ACT,
    _NO_SPEED,
    _ATTACKED_WITH_ADVANTAGE,
    {"to": "fails_save.STR", "when": _RULED},
    {"to": "fails_save.DEX", "when": _RULED},
)
_DEFENCELESS = (*_HELPLESS, {"to": "hit_critically.near", "when": _RULED})
_CAN_DODGE = 'can_act and not has("Grappled") and not has("Restrained")'

_CONDITIONS = (
    StandardCondition(
        "Blinded",
        msg("Blinded"),
        msg("Sees nothing. Its attacks have disadvantage; those on it have advantage."),
        (_DISADVANTAGE, _ATTACKED_WITH_ADVANTAGE),
    ),
    StandardCondition(
        "Charmed",
        msg("Charmed"),
        msg("Will not harm whoever charmed it, and is easily swayed by them."),
    ),
    StandardCondition("Deafened", msg("Deafened"), msg("Hears nothing.")),
    StandardCondition(
        "Dodging",
        msg("Dodging"),
        msg("Attacks on it have disadvantage, and its DEX saves have advantage."),
        (
            {**_ATTACKED_WITH_DISADVANTAGE, "when": _CAN_DODGE},
            {"to": "save_advantage.DEX", "when": _CAN_DODGE},
        ),
    ),
    StandardCondition(
        "Exhaustion",
        msg("Exhaustion"),
        msg(
            "Give it once for each level. 1: tests have disadvantage. 2: half speed. 3: attacks "
            "and saves have disadvantage. 4: half its hit points. 5: no speed. 6: it falls."
        ),
        (
            _CHECK_DISADVANTAGE,
            {"to": "speed", "halves": True, "from_level": 2},
            {**_DISADVANTAGE, "from_level": 3},
            {"to": "save_disadvantage", "from_level": 3},
            {"to": "max_hp", "halves": True, "from_level": 4},
            {**_NO_SPEED, "from_level": 5},
            {"to": "max_hp", "set": 0, "from_level": 6},
        ),
        aliases=("Exhausted",),
    ),
    StandardCondition(
        "Frightened",
        msg("Frightened"),
        msg("Its attacks have disadvantage, and it keeps away from what it fears."),
        (_DISADVANTAGE, _CHECK_DISADVANTAGE),
    ),
    StandardCondition("Grappled", msg("Grappled"), msg("Held fast: its speed is 0."), (_NO_SPEED,)),
    StandardCondition(
        "Hidden",
        msg("Hidden"),
        msg(
            "Attacks with advantage and is attacked with disadvantage, until it attacks or "
            "loses its cover."
        ),
        (_ADVANTAGE, _ATTACKED_WITH_DISADVANTAGE),
        ends_on=(moments.ATTACKS, moments.LOSES_COVER),
    ),
    StandardCondition(
        "Incapacitated", msg("Incapacitated"), msg("Does nothing at all."), (_CANNOT_ACT,)
    ),
    StandardCondition(
        "Invisible",
        msg("Invisible"),
        msg("Unseen. Its attacks have advantage; those on it have disadvantage."),
        (_ADVANTAGE, _ATTACKED_WITH_DISADVANTAGE),
    ),
    StandardCondition(
        "Paralysed",
        msg("Paralysed"),
        msg(
            "Rigid: it cannot act, and attacks on it have advantage. Its STR and DEX saves fail, "
            "and hits from next to it are critical."
        ),
        _DEFENCELESS,
        aliases=("Paralyzed",),
    ),
    StandardCondition(
        "Petrified",
        msg("Petrified"),
        msg(
            "Turned to stone: it cannot act, and attacks on it have advantage. Its STR and DEX "
            "saves fail, and it resists all damage."
        ),
        (*_HELPLESS, {"to": "resistant", "when": _RULED}, {"to": "immune.poison", "when": _RULED}),
    ),
    StandardCondition(
        "Poisoned",
        msg("Poisoned"),
        msg("Sick: its attacks and tests have disadvantage."),
        (_DISADVANTAGE, _CHECK_DISADVANTAGE),
    ),
    StandardCondition(
        "Prone",
        msg("Prone"),
        msg(
            "On the ground. Its attacks have disadvantage. Attacks on it have advantage from "
            "next to it, and disadvantage from further off."
        ),
        (
            _DISADVANTAGE,
            {"to": "attacked_with_advantage.near"},
            {"to": "attacked_with_disadvantage.far"},
        ),
    ),
    StandardCondition(
        "Restrained",
        msg("Restrained"),
        msg(
            "Bound: its speed is 0, its attacks and DEX saves have disadvantage, and attacks on"
            " it have advantage."
        ),
        (_NO_SPEED, _DISADVANTAGE, _ATTACKED_WITH_ADVANTAGE, {"to": "save_disadvantage.DEX"}),
    ),
    StandardCondition(
        "Stunned",
        msg("Stunned"),
        msg(
            "Reeling: it cannot act, attacks on it have advantage, and its STR and DEX saves fail."
        ),
        _HELPLESS,
    ),
    StandardCondition(
        "Unconscious",
        msg("Unconscious"),
        msg(
            "Out cold, and prone: it cannot act, and attacks on it have advantage. Its STR and "
            "DEX saves fail, and hits from next to it are critical."
        ),
        _DEFENCELESS,
        brings=("Prone",),
    ),
)
CONDITIONS = tuple(replace(c, is_adjective=c.name != "Exhaustion") for c in _CONDITIONS)

OF_SPELLS = {
    label.key: label
    for label in (
        msg("Attack on a double"),
        msg("Attacks at random"),
        msg("Banished"),
        msg("Cannot attack"),
        msg("Cannot lie"),
        msg("Controlled"),
        msg("Cursed"),
        msg("Diseased"),
        msg("Does nothing"),
        msg("Double destroyed"),
        msg("Drops it"),
        msg("Ethereal"),
        msg("Growing blast"),
        msg("Hardening"),
        msg("Insane"),
        msg("Lethargic"),
        msg("Recovering"),
        msg("Resisting stone"),
        msg("Retching"),
        msg("Sickened"),
        msg("Spent blast"),
        msg("Summoned"),
        msg("Wanders at random"),
        msg("Worsening"),
    )
}
"""The labels of the conditions whose rules are in the spells that give them."""
OF_TRAITS = {
    label.key: label
    for label in (
        msg("Already attacked"),
        msg("Averting its eyes"),
        msg("Berserk"),
        msg("Burning"),
        msg("Charging"),
        msg("Deeper wound"),
        msg("Drained"),
        msg("Enclosed"),
        msg("Engulfed"),
        msg("Enlarged"),
        msg("Fed"),
        msg("Filling it"),
        msg("Free to cast"),
        msg("Grown head"),
        msg("Has roared"),
        msg("Hastened"),
        msg("Hit once"),
        msg("In an antimagic field"),
        msg("In bright light"),
        msg("In darkness"),
        msg("In its other form"),
        msg("In object form"),
        msg("In rocky terrain"),
        msg("In running water"),
        msg("In snowy terrain"),
        msg("In sunlight"),
        msg("In water"),
        msg("Infernal wound"),
        msg("Inside an object"),
        msg("Its one humanoid"),
        msg("Latched onto"),
        msg("Lost head"),
        msg("Lycanthropy"),
        msg("Made of mist"),
        msg("Not regenerating"),
        msg("On a rampage"),
        msg("Seared"),
        msg("Seeing its reflection"),
        msg("Severed head"),
        msg("Surprised"),
        msg("Swallowed"),
        msg("Too small to split"),
        msg("Turning to stone"),
        msg("Underwater"),
        msg("Watchful heads"),
        msg("Weakened"),
    )
}
"""The same for monsters' traits, with those by which the GM says how a creature stands."""
