"""The d20 sheet, as data."""

from contextlib import suppress

from msgspec.structs import replace

from broquel.core import dice, sheet
from broquel.core.ability_fields import ACTION, REACTION, WHEN, BudgetPart
from broquel.core.errors import BadInput, at
from broquel.core.fields import (
    Checked,
    Choice,
    Choices,
    DiceText,
    Flag,
    Numbers,
    Option,
    OptionalWhole,
    Rating,
    Record,
    Records,
    Shape,
    Text,
    Whole,
)
from broquel.core.fight.state import ESCAPE_BONUS
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import FormulaText
from broquel.core.formulas.vocabulary import Fact, Reads
from broquel.core.lengths import FEET, METRES, UNIT
from broquel.core.messages import Message, msg, msg_in
from broquel.core.modifiers import CANNOT_CAST, CANNOT_HEAL, GRID_TARGETS, MAGICAL_ATTACKS, Target
from broquel.core.schema import Group, Preset, Schema
from broquel.systems import shared
from broquel.systems.hit_points import HP, HP_DICE, HP_LIMIT, HP_TARGET

STR, DEX, CON, INT, WIS, CHA = "STR", "DEX", "CON", "INT", "WIS", "CHA"
ABILITIES = (
    Option(STR, msg("STR"), ("Strength", "FOR", "Força", "Forza", "Fuerza", "FUE")),
    Option(DEX, msg("DEX"), ("Dexterity", "DES", "Destreza")),
    Option(CON, msg("CON"), ("Constitution", "Constituição", "Constitución")),
    Option(INT, msg("INT"), ("Intelligence", "Inteligência", "Intelixencia", "Inteligencia")),
    Option(WIS, msg("WIS"), ("Wisdom", "SAB", "Sabedoria", "Sabiduría")),
    Option(CHA, msg("CHA"), ("Charisma", "CAR", "Carisma")),
)
DAMAGE_TYPES = (
    Option("bludgeoning", msg("bludgeoning"), ("contundente", "concussão")),
    Option("piercing", msg("piercing"), ("perfurante", "perforante")),
    Option("slashing", msg("slashing"), ("cortante",)),
    Option("acid", msg("acid"), ("ácido",)),
    Option("cold", msg("cold"), ("frio", "gélido")),
    Option("fire", msg("fire"), ("fogo", "ígneo", "lume", "fuego")),
    Option("force", msg("force"), ("energia", "energético", "enerxía")),
    Option("lightning", msg("lightning"), ("elétrico", "eléctrico", "relâmpago")),
    Option("necrotic", msg("necrotic"), ("necrótico",)),
    Option("poison", msg("poison"), ("veneno", "venenoso")),
    Option("psychic", msg("psychic"), ("psíquico",)),
    Option("radiant", msg("radiant"), ("radiante",)),
    Option("thunder", msg("thunder"), ("trovejante", "trovão", "trono", "trueno")),
)
MAGICAL = "magical"
_PROPERTIES = (
    Option(MAGICAL, msg("magical")),
    Option("silvered", msg("silvered")),
    Option("adamantine", msg("adamantine")),
)
_COMPUTED = msg("computed")

ATTRIBUTES = Numbers("attributes", msg("Abilities"), options=ABILITIES, each=10, lowest=0)
PROFICIENCY = Whole("proficiency", msg("Proficiency"))
AC = OptionalWhole(
    "ac", msg("Typed AC"), hint=msg("Final: gear does not change it"), empty=_COMPUTED
)
CHALLENGE = Rating("challenge", msg("Challenge rating"))
CREATURE = Text("creature", msg("Kind of creature"))
SAVES = Choices("saves", msg("Proficient saves"), options=ABILITIES)
STEALTH, PERCEPTION = ("Stealth", "Furtividade"), ("Perception", "Percepção", "Percepción")
SKILLS = Numbers(
    "skills",
    msg("Skills"),
    hint=msg("The whole bonus, as in a stat block"),
    open=True,
    usual=(STEALTH, PERCEPTION),
)

CLASS = Choice(
    "class",
    msg("Class"),
    options=(
        Option("barbarian", msg("Barbarian"), ("Bárbaro",)),
        Option("bard", msg("Bard"), ("Bardo",)),
        Option("cleric", msg("Cleric"), ("Clérigo",)),
        Option("druid", msg("Druid"), ("Druida",)),
        Option("fighter", msg("Fighter"), ("Guerreiro",)),
        Option("monk", msg("Monk"), ("Monge", "Monxe")),
        Option("paladin", msg("Paladin"), ("Paladino", "Paladín")),
        Option("ranger", msg("Ranger"), ("Patrulheiro", "Explorador")),
        Option("rogue", msg("Rogue"), ("Ladino", "Pícaro")),
        Option("sorcerer", msg("Sorcerer"), ("Feiticeiro",)),
        Option("warlock", msg("Warlock"), ("Bruxo",)),
        Option("wizard", msg("Wizard"), ("Mago",)),
    ),
    empty=msg_in("class", "none"),
)
CLASS_LEVEL = Whole(
    "class_level", msg_in("class", "Level"), 1, with_any=(CLASS.key,), lowest=1, highest=20
)
FIGHTING_STYLE = Choice(
    "fighting_style",
    msg("Fighting style"),
    options=(
        Option("archery", msg("Archery")),
        Option("defence", msg_in("fighting style", "Defence"), ("defense",)),
        Option("duelling", msg("Duelling"), ("dueling",)),
        Option("great_weapon", msg("Great weapons")),
        Option("protection", msg_in("fighting style", "Protection")),
        Option("two_weapons", msg("Two weapons")),
    ),
    empty=msg_in("class", "none"),
    when=(CLASS.key, ("fighter", "paladin", "ranger")),
)
_ARMED_WITH = Shape(
    sheet.NAME,
    sheet.KIND,
    Text("damage", sheet.DAMAGE.label),
    Text("type", sheet.DAMAGE.label),
    Choices("is", sheet.TAGS.label, open=True),
)
CLASS_BASIS = Checked(
    "class_basis",
    msg("What its class's features were worked out from"),
    {},
    reader=Shape(
        replace(CLASS, required=True),
        CLASS_LEVEL,
        FIGHTING_STYLE,
        Text("language", msg("Language")),
        Numbers("modifiers", msg("Abilities"), options=ABILITIES),
        Choices("state", sheet.TAGS.label, open=True),
        Records("weapons", msg("Weapons"), shape=_ARMED_WITH),
    ).read,
)
"""See `classes.py`."""

SPELL_ABILITY = Choice(
    "spell_ability", msg("Casts with"), options=ABILITIES, empty=msg("its best"), advanced=True
)
CASTER_LEVEL = Whole("caster_level", msg("Caster level"), lowest=0, highest=30, advanced=True)
SPELL_DC = OptionalWhole("spell_dc", msg("Spell save DC"), empty=_COMPUTED, advanced=True)
SPELL_ATTACK = OptionalWhole("spell_attack", msg("Spell attack"), empty=_COMPUTED, advanced=True)

TYPE = Choice(
    "type", msg("Type"), options=DAMAGE_TYPES, open=True, empty=msg_in("damage type", "none")
)
EXCEPT = Choices(
    "except", msg("Except from weapons that are"), options=_PROPERTIES, ends_its_label=True
)


def _types(key: str, label: Message) -> Records:
    shape = Shape(replace(TYPE, required=True), EXCEPT)
    return Records(key, label, shape=shape, one=msg("Damage type"), shorthand=TYPE.key)


RESISTANT = _types("resistant", msg("Resistant to"))
IMMUNE = _types("immune", msg("Immune to"))
VULNERABLE = _types("vulnerable", msg("Vulnerable to"))

ABILITY = Choice("ability", msg("Ability"), options=ABILITIES, empty=msg("by its kind"))
TO_HIT = OptionalWhole(
    "to_hit", msg("Typed to hit"), hint=msg("The damage is then complete as typed"), empty=_COMPUTED
)
REACH = Whole(
    "reach", msg("Reach"), 1, msg("In cells"), when=(sheet.KIND.key, (sheet.MELEE,)), lowest=0
)
LONG_RANGE = OptionalWhole(
    "long_range",
    msg("Long range"),
    hint=msg("Beyond its range and up to this, with disadvantage"),
    lowest=0,
    empty=msg_in("long range", "none"),
    unless=(sheet.KIND.key, (sheet.MELEE,)),
    advanced=True,
)
PROPERTIES = Choices(
    "properties", msg("It is"), options=_PROPERTIES, advanced=True, ends_its_label=True
)
EXTRA = Records(
    "extra_damage",
    msg("Further damage"),
    shape=Shape(sheet.DAMAGE, TYPE),
    one=sheet.DAMAGE.label,
    most=8,
    advanced=True,
)
INSTEAD = Records(
    "instead",
    msg("Other damage in some cases"),
    shape=Shape(replace(WHEN, required=True), sheet.DAMAGE, TYPE, EXTRA),
    one=sheet.DAMAGE.label,
    most=8,
    advanced=True,
)

BONUS = Whole("bonus", msg("AC bonus"))
BASE = Whole("base", msg("Base AC"))
MAX_DEX = OptionalWhole("max_dex", msg("Most from DEX"), lowest=0, empty=msg("no limit"))

PLAIN = Option("plain", msg("d20 alone"))
SAVE = Choice("save", msg_in("roll", "Save"), options=(*ABILITIES, PLAIN), empty=msg("no save"))
OR_SAVE = Choice(
    "or_save",
    msg("Or, if it is better"),
    options=ABILITIES,
    empty=msg("no save"),
    unless=(SAVE.key, ("",)),
    advanced=True,
)
CHECK = FormulaText(
    "check",
    msg("Or its user rolls d20 plus"),
    examples=('skill("Athletics")', "spell_modifier", 'modifier("STR")'),
    when=(SAVE.key, ("",)),
    advanced=True,
)
OPPOSED = FormulaText(
    "opposed",
    msg("Against the target's d20 plus"),
    examples=('target.skill("Acrobatics")',),
    with_any=(CHECK.key,),
    advanced=True,
)
DIE = DiceText(
    "die",
    msg("Or it only rolls"),
    hint=msg("Dice that nothing modifies. Further effects read them as “natural”"),
    when=(SAVE.key, ("",)),
    advanced=True,
)
EDGE = FormulaText(
    "edge",
    msg("Advantage on that roll"),
    hint=msg("A formula. Above 0 is advantage, and below 0 disadvantage"),
    examples=("enemy", '-target.is("undead")'),
    with_any=(SAVE.key, CHECK.key),
    advanced=True,
)
NO_SAVE = FormulaText(
    "no_save",
    msg("There is no save if"),
    examples=("ally", 'target.has("Restrained")'),
    unless=(SAVE.key, ("",)),
    advanced=True,
)
DC = Amount(
    "dc",
    msg("DC"),
    0,
    msg("A number or a formula"),
    with_any=(SAVE.key, CHECK.key, DIE.key),
    examples=("spell_dc", '8 + proficiency + modifier("CON")', "5 + damage"),
)
HALF = Flag("half", msg("Half damage on a save"), unless=(SAVE.key, ("",)))
HALF_ON_MISS = Flag(HALF.key, msg("Half damage on a miss"), advanced=True)
IS_MAGICAL = Flag("magical", msg("Counts as magical"), True, advanced=True)

THREE_QUARTERS_COVER = Whole(
    "three_quarters_cover",
    msg("Three-quarters cover adds"),
    4,
    msg("To AC and Dexterity saves. Tables that play the SRD set 5"),
)
DEATH_SAVES = Flag("death_saves", msg("Players' characters make death saves"))
SHOTS_IN_MELEE = Flag("shots_in_melee", msg("A shot has disadvantage beside an enemy"))
STRICT_HIDING = Flag("strict_hiding", msg("Hiding counts against each enemy separately"))
AUTOMATIC_CONDITIONS = Flag(
    "automatic_conditions",
    msg("The helpless fail STR and DEX saves, and take critical hits"),
    hint=msg("The petrified also resist all damage. With this off, those are left to the GM"),
)
SUCCESSES = Option("successes", msg("Death saves made"))
FAILURES = Option("failures", msg("Death saves failed"))

PROFICIENCIES = Option("proficiencies", msg("Saves and skills"))
RESISTANCES = Option("resistances", msg("Resistances"))
FEATURES = Option("features", msg("Traits and spells"))
ATTACKS = Option("attacks", msg("Attacks"))

JUTSU, SPELLS = "jutsu", "spells"
SPELL_WORD = Choice(
    "spell_word",
    msg("Magic is called"),
    JUTSU,
    options=(Option(JUTSU, msg("Jutsu")), Option(SPELLS, msg("Spells"))),
)
_CORRECTIONS = (sheet.AUTOMATIC_ON_HIT, SHOTS_IN_MELEE, STRICT_HIDING, AUTOMATIC_CONDITIONS)
_CORRECTED = {flag.key: True for flag in _CORRECTIONS}
RULE_TEXT = Preset(
    "jutsu",
    msg("Jutsu"),
    msg("As the rule text has it: three-quarters cover adds 4, metres, and no death saves."),
    {
        THREE_QUARTERS_COVER.key: 4,
        UNIT.key: METRES,
        SPELL_WORD.key: JUTSU,
        DEATH_SAVES.key: False,
        sheet.THROUGH_ALLIES.key: False,
        **_CORRECTED,
    },
)
FIFTH_EDITION = Preset(
    "fifth",
    msg("Fifth edition"),
    msg("As the SRD has it: three-quarters cover adds 5, feet, spells, and death saves."),
    {
        THREE_QUARTERS_COVER.key: 5,
        UNIT.key: FEET,
        SPELL_WORD.key: SPELLS,
        DEATH_SAVES.key: True,
        sheet.THROUGH_ALLIES.key: True,
        **_CORRECTED,
    },
)

ARMOUR_CLASS = Target("defence", msg("AC"))
ALL_SAVES = Target("save", msg("Every save"), takes_dice=True)
ADVANTAGE = Target("advantage", msg("Attacks with advantage"), "flag")
DISADVANTAGE = Target("disadvantage", msg("Attacks with disadvantage"), "flag")
NEAR, FAR = _SPANS = ("near", "far")
_SAVED = tuple(ability.key for ability in ABILITIES)
ATTACKED_WITH_ADVANTAGE = Target(
    "attacked_with_advantage", msg("Is attacked with advantage"), "flag", narrowings=_SPANS
)
ATTACKED_WITH_DISADVANTAGE = Target(
    "attacked_with_disadvantage", msg("Is attacked with disadvantage"), "flag", narrowings=_SPANS
)
SAVE_ADVANTAGE = Target("save_advantage", msg("Saves with advantage"), "flag", narrowings=_SAVED)
SAVE_DISADVANTAGE = Target(
    "save_disadvantage", msg("Saves with disadvantage"), "flag", narrowings=_SAVED
)
FAILS_SAVE = Target("fails_save", msg("Fails its saves"), "flag", narrowings=_SAVED)
EVASION = Target(
    "evasion", msg("No damage on a save, and half on a failure"), "flag", narrowings=_SAVED
)
CHECKS = Target("check", msg("Ability checks"), takes_dice=True)
CHECK_ADVANTAGE = Target("check_advantage", msg("Checks with advantage"), "flag")
CHECK_DISADVANTAGE = Target("check_disadvantage", msg("Checks with disadvantage"), "flag")
CRITICAL_ON = Target("critical_on", msg("Lowest roll for a critical"))
REROLLS_DAMAGE = Target("rerolls_damage", msg("Rerolls damage dice that show up to"))
HIT_CRITICALLY = Target("hit_critically", msg("Hits on it are critical"), "flag", narrowings=_SPANS)
HITS_CRITICALLY = Target("hits_critically", msg("Its hits are critical"), "flag")
HITS_SURELY = Target("hits_surely", msg("Hits without a roll"), "flag")
CRITICAL_DICE = Target("critical_dice", msg("How many times a critical rolls the dice"))
ABSORBS = Target("absorbs", msg("Is healed by damage"), "flag", narrowings=None, takes_when=False)
SHARES_DAMAGE = Target(
    "shares_damage",
    msg("Passes half its damage to one that has this condition from it"),
    "flag",
    narrowings=None,
    takes_when=False,
)
RESISTS = Target("resistant", msg("Resists damage"), "flag", narrowings=None)
IS_IMMUNE = Target("immune", msg("Is immune to damage"), "flag", narrowings=None)
IS_VULNERABLE = Target("vulnerable", msg("Is vulnerable to damage"), "flag", narrowings=None)
DAMAGE_TAKEN = Target("damage_taken", msg("Damage that it takes"))
HALVES_TAKEN = Target("halves_damage_taken", msg("Takes half damage"), "flag")
HALVES_DEALT = Target("halves_damage_dealt", msg("Its attacks deal half damage"), "flag")

NAMES = (
    Fact("modifier", of_creature=True, takes_text=True),
    Fact("skill", of_creature=True, takes_text=True),
    Fact("has_speed", of_creature=True, takes_text=True),
    Fact("defence", of_creature=True),
    Fact("base_defence", of_creature=True),
    Fact("spell_modifier", of_creature=True),
    Fact(SPELL_DC.key, of_creature=True),
    Fact(SPELL_ATTACK.key, of_creature=True),
    Fact("cantrip_dice", of_creature=True),
    Fact("passive_perception", of_creature=True),
    Fact(ESCAPE_BONUS, of_creature=True),
    Fact("hiding_dc", Reads.PLACES, of_creature=True),
    Fact(CHALLENGE.key, of_creature=True),
    Fact("challenge_eighths", of_creature=True),
    Fact("dying", Reads.HEALTH, of_creature=True),
    Fact("dead", Reads.HEALTH, of_creature=True),
)
"""What `names.py` works out for formulas."""


def _check_damage(use: Record) -> None:
    """Dice with names are held to the limits as they are rolled."""
    plain = dice.Dice()
    for part in (use, *EXTRA.of(use)):
        with suppress(BadInput):
            plain += sheet.DAMAGE.dice(part)
    with at(EXTRA.key):
        dice.check_size(plain)


def _check_effect(effect: Record) -> None:
    _check_damage(effect)
    shapes = {field.key for field in sheet.SHAPES if field.of(effect) is not None}
    if len(shapes) > 1 and shapes != {sheet.WALL.key, sheet.RING.key}:
        raise BadInput(msg("an area has only one shape"))


SCHEMA = Schema(
    groups=(
        Group(
            shared.BASICS,
            (
                HP,
                HP_DICE,
                AC,
                PROFICIENCY,
                sheet.SIZE,
                sheet.SPEED,
                CHALLENGE,
                CREATURE,
                CLASS,
                CLASS_LEVEL,
                FIGHTING_STYLE,
                CLASS_BASIS,
                sheet.EXPERIENCE,
            ),
        ),
        Group(ATTRIBUTES.label, (ATTRIBUTES, SAVES)),
        Group(SKILLS.label, (SKILLS,)),
        Group(msg("Resistances"), (RESISTANT, IMMUNE, VULNERABLE, sheet.CONDITION_IMMUNITIES)),
        Group(
            msg("Spellcasting"),
            (
                SPELL_ABILITY,
                CASTER_LEVEL,
                SPELL_DC,
                SPELL_ATTACK,
                sheet.SLOTS,
                sheet.SHORT_REST_SLOTS,
            ),
        ),
    ),
    kinds=(
        replace(
            shared.WEAPONS,
            label=msg("Weapons and attack Jutsu"),
            fields=(
                sheet.KIND,
                sheet.DAMAGE,
                TYPE,
                ABILITY,
                TO_HIT,
                REACH,
                replace(sheet.RANGE, unless=(sheet.KIND.key, (sheet.MELEE,))),
                LONG_RANGE,
                EXTRA,
                INSTEAD,
                HALF_ON_MISS,
                PROPERTIES,
                sheet.IGNORES_COVER,
            ),
            check=_check_damage,
        ),
        replace(shared.SHIELDS, fields=(BONUS,)),
        replace(shared.ARMOUR, fields=(BASE, MAX_DEX)),
        replace(
            shared.SPELLS,
            label=msg("Jutsu and effects"),
            one=msg("Jutsu or effect"),
            fields=(
                SAVE,
                OR_SAVE,
                CHECK,
                OPPOSED,
                DIE,
                DC,
                EDGE,
                NO_SAVE,
                sheet.DAMAGE,
                TYPE,
                HALF,
                EXTRA,
                IS_MAGICAL,
                sheet.HEAL,
                sheet.CONDITION,
                sheet.TURNS,
                *sheet.AREA,
            ),
            check=_check_effect,
        ),
        shared.TRAITS,
    ),
    targets=(
        ARMOUR_CLASS,
        *shared.ATTACK_TARGETS,
        shared.INITIATIVE,
        HP_TARGET,
        ALL_SAVES,
        *(
            Target(f"save.{a.key}", msg("{ability} save", ability=a.label), takes_dice=True)
            for a in ABILITIES
        ),
        *shared.attribute_targets(ATTRIBUTES),
        ADVANTAGE,
        DISADVANTAGE,
        ATTACKED_WITH_ADVANTAGE,
        ATTACKED_WITH_DISADVANTAGE,
        SAVE_ADVANTAGE,
        SAVE_DISADVANTAGE,
        FAILS_SAVE,
        EVASION,
        CHECKS,
        CHECK_ADVANTAGE,
        CHECK_DISADVANTAGE,
        CRITICAL_ON,
        REROLLS_DAMAGE,
        HIT_CRITICALLY,
        HITS_CRITICALLY,
        HITS_SURELY,
        CRITICAL_DICE,
        ABSORBS,
        SHARES_DAMAGE,
        RESISTS,
        IS_IMMUNE,
        IS_VULNERABLE,
        DAMAGE_TAKEN,
        HALVES_TAKEN,
        HALVES_DEALT,
        MAGICAL_ATTACKS,
        HP_LIMIT,
        CANNOT_HEAL,
        CANNOT_CAST,
        *GRID_TARGETS,
    ),
    rulings=Shape(
        THREE_QUARTERS_COVER,
        UNIT,
        SPELL_WORD,
        DEATH_SAVES,
        sheet.AUTOMATIC_ON_HIT,
        SHOTS_IN_MELEE,
        STRICT_HIDING,
        AUTOMATIC_CONDITIONS,
        sheet.THROUGH_ALLIES,
    ),
    trigger_fields=(
        *(SAVE, OR_SAVE, CHECK, OPPOSED, DIE, DC, EDGE, NO_SAVE),
        *(sheet.DAMAGE, TYPE, HALF, IS_MAGICAL, sheet.HEAL),
    ),
    repeated_save=(SAVE, DC, IS_MAGICAL),
    tallies=(SUCCESSES, FAILURES),
    names=NAMES,
    presets=(RULE_TEXT, FIFTH_EDITION),
    kept_in_form=(
        Option(HP.key, HP.label),
        *ABILITIES,
        PROFICIENCIES,
        RESISTANCES,
        FEATURES,
        ATTACKS,
    ),
    budget=(
        replace(ACTION, rival="bonus_action"),
        BudgetPart("bonus_action", msg("Bonus action"), rival=ACTION.key, limits_spells=True),
        REACTION,
        BudgetPart("legendary_action", msg("Legendary action"), 0, between_turns=True),
        BudgetPart("lair_action", msg("Lair action"), 0, on_initiative=20),
    ),
    condition_fields=(replace(sheet.DAMAGE, label=msg("Damage each turn")), TYPE),
)
