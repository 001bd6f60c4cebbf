"""The fields of an ability's cost, targets, effects and trigger, for every game.

`ability_shapes.py` puts them together with a game's own fields for tests and damage.
"""

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.fields import (
    MAX_NUMBER,
    Choice,
    Choices,
    DiceText,
    Flag,
    Option,
    OptionalWhole,
    Records,
    Shape,
    Text,
    Whole,
)
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import FormulaText
from broquel.core.messages import Message, msg
from broquel.core.modifiers import Target

SUMMARY = Text(
    "summary",
    msg("In a few words"),
    hint=msg("Sheets show this in place of a list of its effects"),
    advanced=True,
)

# Cost


class BudgetPart(Struct, frozen=True):
    """Something that a combatant can do so many times between the starts of its turns."""

    key: str
    label: Message
    amount: int = 1
    """How much of it everyone has."""
    between_turns: bool = False
    """It is spent as others' turns end."""
    on_initiative: int | None = None
    """It is spent as the round comes to this count, losing ties."""
    rival: str = ""
    """The key of the part that it rules out, for one who takes only one kind of action."""
    limits_spells: bool = False
    """One who casts a spell with it can cast no other in that turn, but for a cantrip."""

    @property
    def is_out_of_turn(self) -> bool:
        return self.between_turns or self.on_initiative is not None

    @property
    def target(self) -> Target:
        label = msg("Each round: {what}", what=self.label)
        return Target(f"budget.{self.key}", label, takes_when=False)


ACTION = BudgetPart("action", msg("Action"))
REACTION = BudgetPart("reaction", msg("Reaction"))
FREE = "free"
TAKES = Choice("takes", msg("Takes"), ACTION.key, advanced=True)
TRIGGER_TAKES = replace(TAKES, default=FREE, advanced=False)
TAKES_COUNT = Whole(
    "takes_count", msg("How many it takes"), 1, lowest=1, highest=MAX_NUMBER, advanced=True
)
LEVEL = OptionalWhole(
    "level",
    msg("Spell level"),
    hint=msg("0 is a cantrip"),
    lowest=0,
    highest=9,
    empty=msg("no spell"),
    advanced=True,
)
NO_SLOT = Flag("no_slot", msg("Spends no slot"), unless=(LEVEL.key, (None, 0)), advanced=True)
WHEN = FormulaText(
    "when",
    msg("Only if"),
    hint=msg("A formula. With none, always"),
    examples=(
        'not has("Burned")',
        'damage_type("fire") or damage_type("acid")',
        "margin < 5 and not critical",
        "melee",
        "hp <= half(max_hp)",
    ),
)
WHEN_OUT = Flag("when_out", msg("Works even when it is out"), advanced=True)

# Targets

SELF, OTHER, ENEMIES, ALLIES = "self", "other", "enemies", "allies"
_ITSELF = Option(SELF, msg("Itself"))
AFFECTS = Choice(
    "affects",
    msg("Affects"),
    OTHER,
    options=(
        Option(OTHER, msg("Those chosen")),
        _ITSELF,
        Option(ENEMIES, msg("Every enemy")),
        Option(ALLIES, msg("Its whole team")),
    ),
    advanced=True,
)
FOLLOWER_AFFECTS = replace(
    AFFECTS, options=(Option(OTHER, msg("The target")), _ITSELF), advanced=False
)
ONLY = FormulaText(
    "only",
    msg("Affects only those for whom"),
    hint=msg("A formula. With none, all"),
    examples=("enemy", "ally", 'not target.is("undead")', "target.hp <= 100"),
    advanced=True,
)
TARGET_COUNT = Amount(
    "target_count",
    msg("Targets or rays"),
    hint=msg("A number or a formula"),
    examples=("slot_level + 1",),
    lowest=1,
    highest=50,
    advanced=True,
)
DIVIDED = Flag(
    "divided",
    msg("One target can take several"),
    hint=msg("Its damage then reads how many as “shares”"),
    unless=(TARGET_COUNT.key, (None,)),
    advanced=True,
)
UP_TO_HP = DiceText(
    "up_to_hp",
    msg("Affects hit points up to"),
    hint=msg("The weakest first, until the roll runs out"),
    advanced=True,
)
AROUND = Flag(
    "around", msg("Centred on its user"), unless=(sheet.BURST.key, (None,)), advanced=True
)
FROM_USER = Flag(
    "from_user", msg("Its cube starts beside its user"), with_any=(sheet.CUBE.key,), advanced=True
)
SPARES_USER = Flag("spares_user", msg("Spares its user"), advanced=True)
AFTER_A_SAVE, AFTER_ANY_USE = "save", "always"
IMMUNE_AFTER = Choice(
    "immune_after",
    msg("A target is then immune to it"),
    options=(Option(AFTER_A_SAVE, msg("If it saves")), Option(AFTER_ANY_USE, msg("Any outcome"))),
    empty=msg("never"),
    advanced=True,
)
IMMUNE_TO_KIND = Flag(
    "immune_to_kind", msg("Whichever copy uses it"), with_any=(IMMUNE_AFTER.key,), advanced=True
)

# Test

ROLL = Text("roll", msg("Its die in scripts"), hidden=True)

# Effects

TEMPORARY = Flag(
    "temporary", msg("As temporary hit points"), unless=(sheet.HEAL.key, ("",)), advanced=True
)
KILLS, REVIVES, SPARES = "kills", "revives", "spares"
LIFE = Choice(
    "life",
    msg("Life and death"),
    options=(
        Option(KILLS, msg("It kills")),
        Option(REVIVES, msg("It can heal the dead")),
        Option(SPARES, msg("It leaves at least 1 hit point")),
    ),
    empty=msg("no change"),
    advanced=True,
)
TALLY = Choice("tally", msg("Marks"), empty=msg("nothing"), advanced=True)
TALLY_COUNT = Amount(
    "tally_count", msg("How many it marks"), 1, unless=(TALLY.key, ("",)), lowest=0, advanced=True
)
PUSH = Whole(
    "push", msg("Pushes"), hint=msg("In cells. Below 0 it pulls"), lowest=-99, advanced=True
)
SPLITS = Flag("splits", msg("Splits it in two"), advanced=True)
TELEPORTS = Flag("teleports", msg("Moves its user to the cell aimed at"), advanced=True)
LEAVES = Flag(
    "leaves",
    msg("Its target leaves the fight"),
    hint=msg("If it gives a condition, when that ends"),
    advanced=True,
)
RESTORES = Text("restores", msg("Restores the pool"), advanced=True)
RESTORED = Amount(
    "restored", msg("How much it restores"), 1, unless=(RESTORES.key, ("",)), advanced=True
)
ENDS = Text(
    "ends",
    msg("Ends the condition"),
    hint=msg("Where there is a save, on a success. Commas go between several"),
    advanced=True,
)
FREES = Flag("frees", msg("Ends the conditions that help can end"), advanced=True)
ENDS_ITSELF = Flag("ends_itself", msg("Ends the condition that it belongs to"), advanced=True)
ENDS_SPELLS = Amount(
    "ends_spells", msg("Ends spells up to level"), examples=("slot_level",), lowest=0, advanced=True
)
ENDS_CONCENTRATION = Flag("ends_concentration", msg("Breaks concentration"), advanced=True)
STOPS = Flag(
    "stops",
    msg("Stops what it answers"),
    hint=msg("The attack misses, the save succeeds, or the spell fails"),
    advanced=True,
)
REROLLS = Flag("rerolls", msg("The save is rolled again"), advanced=True)

# Another creature

CREATURE = FormulaText(
    "creature",
    msg("Asks for a creature for which"),
    hint=msg("A formula about that creature. Its user is the “attacker”"),
    examples=('is("beast") and challenge <= 2', 'is("Skeleton")', "1"),
    advanced=True,
)
SUMMONS = Amount(
    "summons",
    msg("Summons so many of it"),
    hint=msg("With none, the target takes its form"),
    examples=("1", "slot_level - 2"),
    with_any=(CREATURE.key,),
    lowest=1,
    highest=50,
    advanced=True,
)
KEEPS = Choices(
    "keeps",
    msg("In that form, it keeps"),
    hint=msg(
        "Hit points, abilities, Saves and skills, Resistances, Traits and spells, Attacks, or an"
        " item"
    ),
    open=True,
    with_any=(CREATURE.key,),
    advanced=True,
)

# What it leaves on its target

GIVES = "gives"
"""Modifiers that whoever it affects has for a time."""
GIVES_TRIGGERS = "gives_triggers"
_UNTIMED = (sheet.TURNS.key, (None,))
UNTIL = Choice(
    "until",
    msg("Lasts until"),
    "end",
    options=(Option("start", msg("Start of turn")), Option("end", msg("End of turn"))),
    unless=_UNTIMED,
    advanced=True,
)
USER = "user"
TURNS_OF = Choice(
    "turns_of",
    msg("Counts the turns of"),
    "target",
    options=(Option("target", msg("The target")), Option(USER, msg("Its user"))),
    unless=_UNTIMED,
    advanced=True,
)
ENDS_ON = Choices("ends_on", msg("Also ends when"), options=moments.ENDINGS, advanced=True)
ENDS_WITH = Text("ends_with", msg("Ends with the condition"), advanced=True)
SAVE_ENDS = Choices(
    "save_ends",
    msg("The save is repeated when"),
    options=tuple(m.option for m in (moments.TURN_START, moments.TURN_END, moments.DAMAGED)),
    advanced=True,
)
ESCAPE = Amount(
    "escape",
    msg("DC to escape"),
    examples=("spell_dc",),
    hint=msg("It takes an action"),
    advanced=True,
)
ESCAPE_CHECK = FormulaText(
    "escape_check",
    msg("Bonus to escape"),
    hint=msg("A formula. With none, the game's usual test"),
    unless=(ESCAPE.key, (None,)),
    advanced=True,
)
COUNT = Amount("count", msg("How many times it is given"), 1, lowest=0, highest=20, advanced=True)
JOINS_GIVER = Flag("joins_giver", msg("Its holder fights for the giver's team"), advanced=True)
STACKS = Flag("stacks", msg("Counts again each time it is given"), advanced=True)
OUTLASTS = Flag("outlasts", msg("Stays when the spell ends"), advanced=True)
AGAINST_TARGET = Flag(
    "against_target",
    msg("Counts only against that target"),
    when=(AFFECTS.key, (SELF,)),
    advanced=True,
)

# What its user keeps up

CONCENTRATION = Flag("concentration", msg("Needs concentration"), advanced=True)
AGAIN = Choice(
    "again", msg("While it lasts, using it again takes"), empty=msg("a new use"), advanced=True
)
ENTERS, MOVES = "enters", "moves"
STAYS = Choices(
    "stays",
    msg("Its area stays, and acts on one who"),
    options=(
        Option(ENTERS, msg("enters it")),
        Option(MOVES, msg("moves in it, by “shares” cells")),
        Option(moments.TURN_START.key, msg("starts a turn in it")),
        Option(moments.TURN_END.key, msg("ends a turn in it")),
    ),
    advanced=True,
)
WAITS = Flag("waits", msg("Does nothing as it is cast"), advanced=True)
BARS = FormulaText(
    "bars",
    msg("Nobody can walk into it for whom"),
    examples=("enemy", 'target.is("undead")'),
    with_any=(STAYS.key,),
    advanced=True,
)
HIGHER_FROM = Whole("level", msg("From slot level"), 2, required=True, lowest=1, highest=9)
HIGHER = Records(
    "higher",
    msg("With a higher slot"),
    shape=Shape(
        HIGHER_FROM,
        replace(sheet.BURST, empty=msg("no change")),
        replace(sheet.LASTS, empty=msg("no change"), advanced=False),
        replace(sheet.TURNS, empty=msg("no change"), hint=None),
        Flag(CONCENTRATION.key, msg("Concentration is as at its own level"), True),
    ),
    one=msg("Higher slot"),
    most=8,
    advanced=True,
)

# Further effects

THEN = "then"
"""More effects on each target, each for one outcome of the test."""
HIT, MISS, CRITICAL, ALWAYS = "hit", "miss", "critical", "always"
AFTER = Choice(
    "after",
    msg("After"),
    HIT,
    options=(
        Option(HIT, msg("A hit, a failed save or a passed test")),
        Option(MISS, msg("A miss, a save or a failed test")),
        Option(CRITICAL, msg("A critical hit")),
        Option(ALWAYS, msg("Any outcome")),
    ),
)

# Trigger

ON = Choice("on", msg("When"), required=True, options=moments.OPTIONS)
INTERRUPTING = (ON.key, tuple(m.key for m in moments.MOMENTS.values() if m.interrupts))
OPTIONAL = Flag("optional", msg("Ask first"), unless=INTERRUPTING)
AUTOMATIC = Flag("automatic", msg("Happens without asking"), when=INTERRUPTING)
GIVER, EVERYONE = "giver", "everyone"
TRIGGER_AFFECTS = Choice(
    AFFECTS.key,
    AFFECTS.label,
    SELF,
    options=(
        _ITSELF,
        Option(OTHER, msg("The other one")),
        Option(GIVER, msg("Whoever gave the condition")),
        Option(EVERYONE, msg("Everyone")),
    ),
)
WITH = Text(
    sheet.WITH.key,
    msg("Or uses the attack or spell"),
    hint=msg("In place of the effects here"),
    advanced=True,
)
WITH_MELEE = Flag("with_melee", msg("Or uses its first melee weapon"), advanced=True)
