"""The shape of a game file and of house rules, from which they are checked and edited.

Without a game, a shape checks only the kind of each value. With one, it also checks formulas and
modifiers against that game's names.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from broquel.core import ability_fields, sheet
from broquel.core.errors import BadInput, at
from broquel.core.explained import Source
from broquel.core.fields import (
    MAX_NUMBER,
    Checked,
    Choice,
    Choices,
    DiceText,
    Field,
    Flag,
    Option,
    OptionalWhole,
    Record,
    Records,
    Shape,
    Text,
    Whole,
    entries,
    expected,
    whole,
)
from broquel.core.languages import LANGUAGES
from broquel.core.messages import Message, msg, msg_in
from broquel.core.names import fold, suggesting
from broquel.core.notation.parser import Mistake, parse
from broquel.core.notation.syntax import Name
from broquel.core.schema import Fields
from broquel.systems import shared
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.house_rules import ATTACK_FORMULAS, STAGES, formula_keys
from broquel.systems.game_file.names import GameNames, Stage
from broquel.systems.game_file.sheet_fields import CHARACTER
from broquel.systems.wound_track import MERGES, OUT, SPILLS

VERSION = 1
MAX_FORMULA = 1_000
MAX_PROSE = 5_000
MAX_LISTED = 100
MAX_RESULTS = 30


class Section(Field[Record], frozen=True):
    """One record inside another, such as `[attack]`."""

    default: Record = {}  # noqa: RUF012
    shape: Shape = Shape()

    def read(self, value: object) -> Record:
        return self.shape.read(value)

    def write(self, value: Record) -> object:
        return self.shape.write(value)


class GameFormula(Text, frozen=True):
    """A formula of a game, kept as it was typed."""

    stage: Stage = Stage.SHEET
    """The latest names that it can use."""
    may_roll: bool = False
    names: GameNames | None = None
    only_spelling: bool = False
    """Mistakes in the numbers that it names are not yet looked for."""

    def read(self, value: object) -> str:
        text = str(whole(value)) if type(value) is int else value
        if not isinstance(text, str):
            raise expected(msg("text"), value)
        if len(text) > MAX_FORMULA:
            raise BadInput(msg("it is longer than {n} characters", n=MAX_FORMULA))
        text = " ".join(text.split())
        if self.required and not text:
            raise BadInput(msg("it cannot be empty"))
        if self.names and self.only_spelling:
            self.names.compiled(text)
        elif self.names:
            formula = self.names.formula(text, self.stage == Stage.HARMED)
            self.names.check_stage(formula, self.stage)
            if formula.has_dice and not self.may_roll:
                raise Mistake(msg("dice cannot be rolled here"), (0, len(text)))
        return text


class Formulas(Field[Mapping[str, str]], frozen=True):
    """Formulas by the key of the one that each replaces."""

    default: Mapping[str, str] = {}
    fields: Mapping[str, GameFormula] | None = None
    """With none, any key will do."""

    def read(self, value: object) -> dict[str, str]:
        if not isinstance(value, Mapping):
            raise expected(msg("an object"), value)
        found = {}
        for typed, text in entries(list(value.items()), MAX_LISTED):
            key = _KEY.read(typed)
            field = GameFormula(key, self.label) if self.fields is None else self.fields.get(key)
            if field is None:
                unknown = msg("the game has no formula called “{name}”", name=key)
                raise BadInput(suggesting(unknown, key, self.fields or ()))
            with at(key):
                found[key] = replace(field, required=True).read(text)
        return found


class Setting(Text, frozen=True):
    """A value for a field of any kind."""

    def read(self, value: object) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return super().read(str(whole(value)) if isinstance(value, int) else value)


class _Prose(Text, frozen=True):
    multiline: bool = True

    def read(self, value: object) -> str:
        if isinstance(value, str) and len(value) > MAX_PROSE:
            raise BadInput(msg("it is longer than {n} characters", n=MAX_PROSE))
        return super().read(value)


class _Word(Text, frozen=True):
    """A key that formulas can name."""

    def read(self, value: object) -> str:
        text = super().read(value)
        try:
            is_name = parse(text).tree == Name(text)
        except BadInput:
            is_name = False
        if not is_name:
            raise expected(msg("one word that is not dice, such as max_load"), text)
        return text


def _read_translations(value: object) -> dict[str, dict[str, object]]:
    if not isinstance(value, Mapping):
        raise expected(msg("an object"), value)
    language = Choice("", _TRANSLATIONS, required=True, options=_options(*LANGUAGES))
    found = {}
    for code, texts in value.items():
        with at(str(code)[:20]):
            if not isinstance(texts, Mapping):
                raise expected(msg("an object"), texts)
            listed = entries(list(texts.items()), 10 * MAX_LISTED)
            found[language.read(code)] = {text: _translation(text, own) for text, own in listed}
    return found


def _translation(text: str, value: object) -> object:
    """A text, or a singular and a plural."""
    with at(text[:40]):
        if isinstance(value, list) and len(value) == 2:
            return [_TEXT.read(form) for form in value]
        return _TEXT.read(value)


def _options(*keys: str) -> tuple[Option, ...]:
    return tuple(Option(key, key) for key in keys)


def _choice(key: str, label: Message, **options: Message) -> Choice:
    """The first option is the default."""
    listed = tuple(Option(name, words) for name, words in options.items())
    return Choice(key, label, listed[0].key, options=listed)


def _list(
    key: str, label: Message, one: Message, *fields: Field[Any], most: int = MAX_LISTED
) -> Records:
    return Records(key, label, shape=Shape(*fields, COMMENT), one=one, most=most)


def _section(key: str, label: Message, *fields: Field[Any]) -> Section:
    return Section(key, label, shape=Shape(*fields, COMMENT))


COMMENT = _Prose("comment", msg("Comment"), advanced=True)
FORMAT = Whole("broquel_game", msg("Format"), VERSION, required=True, hidden=True, lowest=1)
_TRANSLATIONS = msg("Translations")
_KEY = Text("key", msg("Key"), required=True, hint=msg("Its name in files"))
_WORD = _Word("key", _KEY.label, required=True, hint=msg("Its name in formulas"))
_NAME = Text("name", msg("Name"))
_ALSO = Choices("also", msg("Other names"), open=True, advanced=True)
_HINT = Text("hint", msg("Hint"), advanced=True)
_TEXT = _Prose("text", msg("Line in the log"))
_DESCRIPTION = _Prose("description", msg("Description"))
_SOURCE = Choice(
    "source",
    msg("Source"),
    options=tuple(Option(source.value, source.label) for source in Source),
    empty=msg("as the rest of the game"),
    advanced=True,
)
_SIGNED = Flag("signed", msg("Written with a sign"))
_KINDS = Choices(
    "kinds", msg("Only for these kinds of weapon"), options=sheet.KIND.options, advanced=True
)
_LISTS = tuple(
    Option(kind.key, kind.label)
    for kind in (shared.WEAPONS, shared.SHIELDS, shared.ARMOUR, shared.SPELLS, shared.TRAITS)
)
_HOLDS = {
    "number": msg("a whole number"),
    "dice": msg("dice or a number"),
    "flag": msg("true or false"),
    "limit": msg("a limit, or none"),
    "choice": msg("one of some choices"),
}
_DEFAULT = Setting("default", msg("Value where none is given"))
_LIMITS = tuple(
    OptionalWhole(key, label, lowest=-MAX_NUMBER, highest=MAX_NUMBER, advanced=True)
    for key, label in (("lowest", msg("Lowest")), ("highest", msg("Highest")))
)
_CHOICES = Choices("choices", msg("Choices"), open=True, when=("holds", ("choice",)))
_EACH = Text("each", msg("Name of each"), hint=msg("Such as IP-{{type}}"), advanced=True)


def _holds(**more: Message) -> Choice:
    options = tuple(Option(key, label) for key, label in {**_HOLDS, **more}.items())
    return Choice("holds", msg("Holds"), options=options, empty=msg("the usual for its key"))


_ATTRIBUTES = _list(
    "attributes",
    msg("Attributes"),
    msg("Attribute"),
    replace(_KEY, hint=_WORD.hint),
    _NAME,
    Whole("default", _DEFAULT.label),
    _ALSO,
)
_SKILLS = _list("skills", msg("Skills"), msg("Skill"), replace(_KEY, hint=_WORD.hint), _ALSO)
_TYPES = _list("types", msg("Types of damage"), msg("Damage type"), _KEY, _NAME, _ALSO)
_FIELDS = _list(
    "fields",
    msg("Fields"),
    msg("Field"),
    _WORD,
    _NAME,
    Choices("on", msg("Belongs to"), options=(Option(CHARACTER, msg("Character")), *_LISTS)),
    _holds(
        per_type=msg("a number for each type of damage"),
        type=msg("a type of damage"),
        skill=msg("the name of a skill"),
        attribute=msg("the name of an attribute"),
        text=msg("text"),
    ),
    _CHOICES,
    _DEFAULT,
    *_LIMITS,
    _HINT,
    _KINDS,
    _EACH,
    Text("shown_as", msg("Name in a working"), advanced=True),
    Text("repeats", msg("Rolls this field so many times"), advanced=True),
    replace(_ALSO, label=msg("Earlier keys")),
    _SOURCE,
)
_RULINGS = _list(
    "rulings",
    msg("Rulings"),
    msg("Ruling"),
    _WORD,
    _NAME,
    _holds(wounds=msg("Table of wounds")),
    _CHOICES,
    _DEFAULT,
    Setting("new", msg("Value in a new campaign")),
    _SIGNED,
    *_LIMITS,
    _HINT,
)
COUNTS_AS = Choice(
    "counts_as",
    msg("Counts as"),
    options=(
        Option("miss", msg("a miss")),
        Option("hit", msg("a hit")),
        Option("critical", msg("a critical hit")),
    ),
    empty=msg("a hit or a miss, as usual"),
)
AFTER = _choice(
    ability_fields.AFTER.key,
    ability_fields.AFTER.label,
    hit=msg("a hit"),
    critical=msg("a critical hit"),
    miss=msg("a miss"),
    always=msg("any attack"),
)
LOSES = Choice(
    "loses",
    msg("Disarms"),
    options=(
        Option("weapon", msg("the attacker loses its weapon")),
        Option(sheet.WEAPONS, msg("the target loses a weapon")),
        Option(sheet.SHIELDS, msg("the target loses a shield")),
        Option(sheet.ARMOUR, msg("the target loses a piece of armour")),
    ),
    empty=msg("nobody"),
)
WHEN_FULL = _choice(
    "when_full",
    msg("When its boxes are full"),
    **{
        OUT: msg("the victim is out"),
        MERGES: msg("they make one of the next"),
        SPILLS: msg("any more count as the next"),
    },
)
_SWITCH = Shape(
    replace(_WORD, key="step", label=msg("Step in scripts"), hint=None), sheet.NAME, _TEXT
)
_STANCES = _list(
    "stances",
    msg("Stances"),
    msg("Stance"),
    _WORD,
    Section("start", msg("Taking it"), required=True, shape=_SWITCH),
    Section("end", msg("Leaving it"), required=True, shape=_SWITCH),
    most=10,
)
_PANEL = (
    _choice(
        "show",
        msg("Shows"),
        fields=msg("Fields"),
        rulings=msg("Rulings"),
        number=msg("Computed number"),
        states=msg("Other circumstances"),
        layers=msg("A number by type, in columns"),
        health=msg("Health"),
        attacks=msg("Attacks"),
        effects=msg("Spells"),
        pools=msg("Pools"),
        gear=msg("Gear"),
    ),
    Text("title", msg("Title")),
    Choices("of", msg("Keys"), open=True),
)
_PAPER = _section(
    "paper",
    msg("Layout on paper"),
    Choices("headline", msg("Numbers at the top"), open=True),
    *(
        _list(key, label, msg("Panel"), replace(_PANEL[0], required=True), *_PANEL[1:], most=20)
        for key, label in (("side", msg("Narrow column")), ("main", msg("Wide column")))
    ),
    Choices("covered", msg("Fields that a working already shows"), open=True),
    Choices("weapon_fields", msg("Further fields of weapons"), open=True),
)
_NPCS = _section(
    "npcs",
    msg("Making NPCs"),
    _list(
        "spreads",
        msg("Numbers that vary"),
        msg("Number that varies"),
        Text("of", msg("Field"), required=True),
        Choices("only", msg("Only these"), open=True),
        Whole("by", msg("By up to"), lowest=0),
        Whole("percent", msg("And by this percentage"), lowest=0, highest=100),
    ),
    _Prose("given_names", msg("Given names")),
    _Prose("family_names", msg("Family names")),
)
_BOARD = _section(
    "board",
    msg("Board"),
    _choice("kind", msg("Kind"), grid=msg("Grid"), zones=msg("Zones")),
    replace(
        _choice("called", msg("Its zones are called"), zones=msg("Zones"), eidos=msg("Eidos")),
        when=("kind", ("zones",)),
    ),
    Flag("cover", msg("Cover counts"), when=("kind", ("grid",))),
    Flag("facing", msg("Melee reaches only in front"), when=("kind", ("grid",))),
)
_SHEET = _section(
    "sheet",
    msg("Sheet"),
    Flag("open_attributes", msg("A character can have other attributes too")),
    Flag("has_skills", msg("Characters have skills")),
    replace(_KINDS, key="weapon_kinds", label=msg("Kinds of weapon"), advanced=False),
    Text("attributes_hint", msg("Hint for attributes"), advanced=True),
    Text("skills_hint", msg("Hint for skills"), advanced=True),
    Text("weapons_name", msg("Name of the list of weapons"), advanced=True),
    Text("effects_name", msg("Name of the list of spells"), advanced=True),
)


class _Shapes:
    """The parts that have formulas or modifiers, as one game has them."""

    def __init__(self, game: DefinedGame | None, only_spelling: bool) -> None:
        self._game, self._only_spelling = game, only_spelling

    def formula(self, key: str, label: Message, stage: Stage, **more: Any) -> GameFormula:
        names = self._game.definition.names if self._game else None
        return GameFormula(
            key, label, stage=stage, names=names, only_spelling=self._only_spelling, **more
        )

    def when(self, stage: Stage, required: bool = False) -> GameFormula:
        return self.formula("when", msg("Only if"), stage, required=required)

    def attack_formula(self, key: str) -> GameFormula:
        label, stage = ATTACK_FORMULAS[key]
        return self.formula(key, label, stage, may_roll=key in ("roll", "against", "protection"))

    def number_formula(self, key: str) -> GameFormula:
        stage = STAGES.get(key, Stage.ROLLED)
        return self.formula("formula", msg("Formula"), stage, may_roll=key not in STAGES)

    def _of_schema(self, field: Field[Any] | None, key: str, label: Message) -> Field[Any]:
        if field is None:
            return Checked(key, label, (), reader=_objects)
        return replace(field, advanced=False)

    def modifiers(self) -> Field[Any]:
        own = self._game.schema.modifiers if self._game else None
        return self._of_schema(own, "modifiers", msg("Modifiers"))

    def _further_effects(self) -> Field[Any]:
        """As a weapon's, but they always follow."""
        own = None
        if self._game:
            then = self._game.schema.lists[sheet.WEAPONS].shape.by_key[ability_fields.THEN]
            assert isinstance(then, Records)
            fields = (f for f in then.shape.fields if f.key != ability_fields.AFTER.key)
            own = replace(then, shape=Shape(*fields, check=then.shape.check), topic=None)
        return self._of_schema(own, ability_fields.THEN, msg("Further effects"))

    def numbers(self) -> Records:
        kind = Choice("", _KEY.label, options=_LISTS, empty=msg("nothing"))
        listed = _list(
            "numbers",
            msg("Computed numbers"),
            msg("Computed number"),
            _WORD,
            replace(_NAME, hint=msg("With none, it is only a part of other formulas")),
            replace(self.number_formula(""), required=True),
            _SIGNED,
            Choice(
                "per",
                msg("Has a value for each"),
                options=(Option("type", msg("Damage type")), Option("attribute", msg("Attribute"))),
                empty=msg("only one value"),
                advanced=True,
            ),
            _EACH,
            Choice(
                "rolled_by",
                msg("Rolled once in an attack, by"),
                options=(
                    Option("attacker", msg("the attacker")),
                    Option("target", msg("the target")),
                ),
                empty=msg("nobody"),
                advanced=True,
            ),
            Text("typed", msg("Field that replaces it where it is filled in"), advanced=True),
            Flag("hidden", msg("Left off the sheet"), advanced=True),
            self.formula("shown_when", msg("On the sheet only if"), Stage.SHEET, advanced=True),
            Text("group", msg("Heading on the sheet"), advanced=True),
            Flag("brief", msg("One line of working gives only its total"), advanced=True),
            Text("in_words", msg("On a blank sheet"), advanced=True),
            replace(
                _list(
                    "ignored",
                    msg("When it does not count"),
                    msg("Reason"),
                    self.when(Stage.ROLLED, required=True),
                    Text("because", msg("Reason"), required=True),
                    most=10,
                ),
                advanced=True,
            ),
            replace(
                _list(
                    "states",
                    msg("Other circumstances"),
                    msg("Circumstance"),
                    sheet.NAME,
                    self.when(Stage.SHEET),
                    replace(kind, key="without", label=msg("Without its")),
                    replace(kind, key="lost", label=msg("Having lost its")),
                    Text("stance", msg("Stance")),
                    most=10,
                ),
                advanced=True,
            ),
            _SOURCE,
        )
        return replace(listed, shape=Shape(*listed.shape.fields, check=self._check_number))

    def _check_number(self, entry: Record) -> None:
        with at("formula"):
            self.number_formula(entry["key"]).read(entry["formula"])
            if self._game and not self._only_spelling:
                self._game.definition.names.number(entry["key"])

    def pools(self) -> Records:
        most = self.formula("max", msg("Maximum"), Stage.SHEET, required=True)
        recharge = replace(sheet.RECHARGE, advanced=False)
        return _list("pools", msg("Pools"), msg("Pool"), sheet.NAME, most, recharge, most=20)

    def ties(self) -> Records:
        first = self.formula("first", msg("Higher goes first"), Stage.SHEET, required=True)
        listed = _list("ties", msg("Ties in the order"), msg("Tie-breaker"), first, most=10)
        return replace(listed, shorthand=first.key)

    def _effects(self) -> Fields:
        """What an attack, a result and a row of its table can each do."""
        return (
            self.attack_formula("protection"),
            replace(self.attack_formula("minimum"), advanced=True),
            replace(self.attack_formula("taken"), advanced=True),
            self.formula("lasts", msg("Lands on this many turns"), Stage.ROLLED, advanced=True),
            Text("wears", msg("Wears down the target's pool"), refers="pools", advanced=True),
            self.formula("wear", msg("By how much"), Stage.HARMED, unless=("wears", ("",))),
            self.formula("leaves", msg("The attacker then leaves if"), Stage.HARMED, advanced=True),
            replace(_TEXT, key="leaves_text", unless=("leaves", ("",))),
        )

    def results(self) -> Records:
        damage = self.formula(
            "damage", msg("Damage"), Stage.ROLLED, may_roll=True, hint=msg("Such as damage + 1d6")
        )
        outcome = (_TEXT, damage, LOSES, self._further_effects(), *self._effects())
        start = Whole("from", msg("From the roll of"), required=True)
        rows = _list("rows", msg("Rows"), msg("Row"), start, *outcome, most=MAX_RESULTS)
        return _list(
            "results",
            msg("Criticals, fumbles and tables"),
            msg("Result"),
            _KEY,
            _NAME,
            replace(self.when(Stage.ROLLED), hint=msg("Such as natural = 12")),
            COUNTS_AS,
            *outcome,
            DiceText("table", msg("Then roll on a table")),
            replace(rows, unless=("table", ("",))),
            _SOURCE,
            most=MAX_RESULTS,
        )

    def consequences(self) -> Records:
        hint = msg("Dice, or a formula such as mod(roll, 10)")
        wearing = (field for field in self._effects() if field.key in ("wears", "wear"))
        does = (_TEXT, LOSES, self._further_effects(), *wearing)
        start = Whole("from", msg("From the roll of"), required=True)
        rows = _list("rows", msg("Rows"), msg("Row"), start, *does, most=MAX_RESULTS)
        return _list(
            "consequences",
            msg("Consequences"),
            msg("Consequence"),
            _KEY,
            _NAME,
            AFTER,
            replace(self.when(Stage.HARMED), hint=msg("Such as taken >= 5. With none, always")),
            *does,
            self.formula(
                "table", msg("Then roll on a table"), Stage.HARMED, may_roll=True, hint=hint
            ),
            replace(rows, unless=("table", ("",))),
            _SOURCE,
            most=MAX_RESULTS,
        )

    def traits(self) -> Records:
        """Their triggers and effects are those of any trait, but get their ids from the game."""
        own = self._game.schema.lists[sheet.TRAITS].shape.by_key if self._game else {}
        parts = []
        for key, label, one in (
            (sheet.TRIGGERS, msg("Triggers"), msg("Trigger")),
            (sheet.PROFILE_KEYS[sheet.EFFECTS], msg("Actions"), msg("Action")),
        ):
            if isinstance(field := own.get(key), Records):
                fields = (each for each in field.shape.fields if each.key != sheet.ID.key)
                shape = Shape(*fields, check=field.shape.check)
                field = replace(field, label=label, one=one, shape=shape)
            parts.append(self._of_schema(field, key, label))
        when = replace(self.when(Stage.SHEET), hint=msg("Who has it. With none, everyone"))
        return _list(
            "traits",
            msg("Traits that everyone has"),
            msg("Trait"),
            sheet.NAME,
            _DESCRIPTION,
            when,
            *parts,
            most=10,
        )

    def house_rules(self) -> Shape:
        fields = None
        if self._game:
            fields = {
                key: self.attack_formula(key)
                if key in ATTACK_FORMULAS
                else self.number_formula(key)
                for key in formula_keys(self._game.book)
            }
        return Shape(
            Formulas("formulas", msg("Formulas"), hidden=True, fields=fields),
            _ATTRIBUTES,
            _SKILLS,
            _TYPES,
            _FIELDS,
            self.numbers(),
            self.pools(),
            self.results(),
            self.consequences(),
            self.traits(),
            self.ties(),
        )

    def _attack(self) -> Section:
        formulas = map(self.attack_formula, ("roll", "against", "hits", "reach"))
        return _section("attack", msg("Attack"), *formulas, *self._effects(), _SOURCE)

    def _wounds(self) -> Records:
        return _list(
            "wounds",
            msg("Wounds"),
            msg("Wound"),
            _KEY,
            _NAME,
            Whole("from", msg("From the roll of"), 1),
            self.formula("plus", msg("Plus, for the victim"), Stage.SHEET, advanced=True),
            self.formula("boxes", msg("Boxes"), Stage.SHEET),
            replace(WHEN_FULL, unless=("boxes", ("", "0"))),
            sheet.CONDITION,
            replace(_TEXT, advanced=True),
            Text("count", msg("Name of a number of them"), advanced=True),
            _ALSO,
            most=12,
        )

    def _templates(self) -> Records:
        weapon: Field[Any] = Checked("weapon", msg("Weapon"), {}, reader=_an_object)
        if self._game:
            own = Shape(sheet.NAME, *self._game.schema.own_fields(sheet.WEAPONS))
            weapon = Section(weapon.key, weapon.label, shape=own, advanced=True)
        return _list(
            "templates",
            msg("Templates"),
            msg("Template"),
            sheet.NAME,
            _DESCRIPTION,
            self.modifiers(),
            weapon,
        )

    def _reference(self) -> Records:
        rules = _list(
            "rules",
            msg("Rules"),
            msg("Rule"),
            sheet.NAME,
            replace(_TEXT, label=msg("Text"), required=True),
            _SOURCE,
            replace(self.when(Stage.SHEET), advanced=True),
            Choices("about", msg("Left out when a house rule changes"), open=True, advanced=True),
        )
        title = Text("title", msg("Title"), required=True)
        grid = Flag("with_grid", msg("Ends with the rules of the grid"), advanced=True)
        return _list(
            "reference", msg("GM's reference"), msg("Chapter"), title, rules, grid, most=20
        )

    def game(self) -> Shape:
        acts = _choice(
            "to",
            msg("Forbids it to"),
            attack=msg("attack"),
            move=msg_in("verb", "move"),
            join=msg("join"),
        )
        reason = replace(_TEXT, label=msg("Reason"), required=True)
        against = replace(self.attack_formula("against"), required=True)
        protection = self.formula(
            "protection", msg("Protection from harm with no attack"), Stage.SHEET
        )
        return Shape(
            FORMAT,
            _GameKey(_KEY.key, _KEY.label, required=True, hint=_KEY.hint),
            sheet.NAME,
            replace(_SOURCE, empty=Source.GAME.label),
            Choice("builds_on", msg("Builds on"), options=_options("d20"), hidden=True),
            COMMENT,
            _BOARD,
            _SHEET,
            _ATTRIBUTES,
            _SKILLS,
            _TYPES,
            _FIELDS,
            _RULINGS,
            self.numbers(),
            self.pools(),
            _section(
                "turns",
                msg("Order of play"),
                self.formula("roll", msg("Initiative roll"), Stage.SHEET, may_roll=True),
                Flag("each_round", msg("The order is found anew each round")),
                self.ties(),
            ),
            self._attack(),
            _list(
                "answers",
                msg("Answers to an attack"),
                msg("Answer"),
                _KEY,
                _NAME,
                self.when(Stage.TARGET),
                against,
                most=10,
            ),
            self.results(),
            self.consequences(),
            _section(
                "harm",
                msg("Harm"),
                protection,
                Text("overflow", msg("Harm past 0 hit points comes off")),
            ),
            self._wounds(),
            _section(
                "saves",
                msg("Saves"),
                self.formula("roll", msg("Roll"), Stage.ROLLED, may_roll=True),
                self.formula("passes", msg("It saves when"), Stage.ROLLED),
                _SOURCE,
            ),
            _STANCES,
            _list(
                "forbidden",
                msg("What is forbidden"),
                msg("Rule"),
                acts,
                self.when(Stage.TARGET, required=True),
                reason,
            ),
            _list(
                "conditions",
                msg("Conditions"),
                msg("Condition"),
                sheet.NAME,
                _DESCRIPTION,
                self.modifiers(),
                ability_fields.ENDS_ON,
                _ALSO,
                _SOURCE,
            ),
            self.traits(),
            self._templates(),
            _NPCS,
            _PAPER,
            self._reference(),
            Checked("translations", _TRANSLATIONS, {}, reader=_read_translations),
        )


class _GameKey(Text, frozen=True):
    def read(self, value: object) -> str:
        return fold(super().read(value))


def _an_object(value: object) -> object:
    if not isinstance(value, Mapping):
        raise expected(msg("an object"), value)
    with at(_NAME.key):
        _NAME.read(value.get(_NAME.key, ""))
    return value


def _objects(value: object) -> list[object]:
    return [_an_object(entry) for entry in entries(value, MAX_LISTED)]


def game_shape(game: DefinedGame | None = None, only_spelling: bool = False) -> Shape:
    return _Shapes(game, only_spelling).game()


def house_rules_shape(game: DefinedGame | None = None, only_spelling: bool = False) -> Shape:
    """`game` has the house rules already, so that they can name each other."""
    return _Shapes(game, only_spelling).house_rules()
