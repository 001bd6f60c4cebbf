"""The shapes of abilities, triggers and further effects, as one game has them.

They nest to a fixed depth: an ability has further effects, those can give triggers, and those can
have further effects again.
"""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from broquel.core import ability_fields as f
from broquel.core import moments, sheet
from broquel.core.errors import BadInput, at
from broquel.core.fields import DiceText, Field, Option, Record, Records, Shape, Text
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import DiceFormulaText, compiled
from broquel.core.formulas.vocabulary import Needs, Vocabulary
from broquel.core.messages import Message, msg
from broquel.core.modifiers import ADD, SET

Fields = tuple[Field[Any], ...]

_NAME = Text("name", msg("Name of this use"), advanced=True)
_NOTES = replace(sheet.NOTES, advanced=True)
_IN_USE = Needs.PAIR | Needs.ABILITY
_EVERY_NEED = ~Needs.NOTHING
_COST, _TARGETS, _EFFECTS = msg("Cost"), msg("Targets"), msg("Effects")
_DURATION, _UPKEEP = msg("Duration"), msg("Areas and spells that last")


class AbilityParts(Struct, frozen=True):
    """What a game adds to every ability."""

    budget: Sequence[f.BudgetPart]
    rolled: Fields = ()
    """Its fields for the test, the damage and the healing of a trigger or a further effect."""
    repeated: Fields = ()
    """Those of them that say which save it is, for a condition that a save ends."""
    tallies: tuple[Option, ...] = ()
    """What its health rules count besides harm, such as failed death saves."""
    kept_in_form: tuple[Option, ...] = ()
    """What one who takes another creature's form can keep of its own sheet."""
    has_slots: bool = False
    has_grid: bool = False


class AbilityShapes:
    def __init__(self, parts: AbilityParts, vocabulary: Vocabulary, modifiers: Records) -> None:
        self._parts, self._vocabulary = parts, vocabulary
        shares = (*(Option(p.key, p.label) for p in parts.budget), Option(f.FREE, msg("Nothing")))
        self._shares = shares
        self._gives = self._given_modifiers(modifiers)
        self._keys = {field.key for field in parts.rolled}
        self._given_triggers = replace(
            self._triggers((self._further(()),)),
            key=f.GIVES_TRIGGERS,
            label=msg("Gives these triggers"),
            one=msg("Trigger that it gives"),
            topic=_DURATION,
        )
        self._then = self._further((self._given_triggers,))
        area = (replace(sheet.BURST, advanced=True), f.ONLY, f.SPARES_USER, f.IMMUNE_AFTER)
        more = (
            *_under(_TARGETS, *area),
            *_under(_UPKEEP, *self._upkeep(), replace(sheet.LASTS, advanced=True)),
            self._given_triggers,
            self._then,
        )
        self.triggers = self._triggers(more)

    def weapon(self, own: Fields) -> Fields:
        more = (
            *self._costs(f.TAKES),
            *_under(_TARGETS, f.TARGET_COUNT),
            *_under(_UPKEEP, *self._upkeep(areas=False), sheet.LASTS),
        )
        return (*self._joined(own, more, _IN_USE), self._then, f.SUMMARY)

    def effect(self, own: Fields, is_on_hit: bool = False) -> Fields:
        keys = {field.key for field in own}
        aimed: Fields = (f.AFFECTS, f.ONLY, f.TARGET_COUNT, f.DIVIDED, f.UP_TO_HP)
        if sheet.BURST.key in keys:
            aimed = (*aimed, f.AROUND, f.FROM_USER, f.SPARES_USER, f.TELEPORTS)
        more: Fields = (*_under(_COST, *sheet.COSTS, replace(f.WHEN, advanced=True)),)
        more = (*more, replace(f.WHEN_OUT, label=msg("Applies even if the hit drops the target")))
        if not is_on_hit:
            more = (
                *self._costs(f.TAKES),
                *_under(_TARGETS, *aimed, f.IMMUNE_AFTER, f.IMMUNE_TO_KIND),
                *_under(_UPKEEP, *self._upkeep(), sheet.LASTS),
                *_under(_COST, *((f.HIGHER,) if self._parts.has_slots else ())),
                *_under(_EFFECTS, *self._creatures()),
            )
        more = (*more, *self._effects(keys), f.ROLL)
        offers = _EVERY_NEED if is_on_hit else _IN_USE
        return (*self._joined(own, more, offers), self._given_triggers, self._then, f.SUMMARY)

    def hazard(self) -> Shape:
        """An effect that the GM calls for, with no user."""
        own = (*self._parts.rolled, sheet.CONDITION, sheet.TURNS)
        return Shape(_NAME, *self._joined(own, self._effects(self._keys), _IN_USE))

    def condition(self, own: Fields) -> Fields:
        """How a condition ends, besides by its timer."""
        shown = (f.SAVE_ENDS.key,)
        save = tuple(replace(each, with_any=shown) for each in self._parts.repeated)
        endings = (f.SAVE_ENDS, *save, f.ESCAPE, f.ESCAPE_CHECK) if save else ()
        return self._joined(own, (f.ENDS_ON, f.ENDS_WITH, *endings, f.STACKS), _IN_USE)

    def _joined(self, own: Fields, more: Fields, offers: Needs) -> Fields:
        """The game's own field has the last word on a key."""
        keys = {field.key for field in own}
        fields = (*own, *(field for field in more if field.key not in keys))
        return tuple(self._bound(field, offers) for field in fields)

    def _bound(self, field: Field[Any], offers: Needs) -> Field[Any]:
        """A field that can hold a formula, told which names it can use."""
        if isinstance(field, Records) and field.key != f.GIVES:
            inner = tuple(self._bound(each, offers) for each in field.shape.fields)
            return replace(field, shape=Shape(*inner, check=field.shape.check))
        if isinstance(field, DiceText):
            field = DiceFormulaText(**asdict(field))
        if hasattr(field, "vocabulary"):
            return replace(field, vocabulary=self._vocabulary, offers=offers)
        return field

    def _given_modifiers(self, modifiers: Records) -> Records:
        """Their numbers can be formulas, which are worked out as they are given."""

        def given(field: Field[Any]) -> Field[Any]:
            if field.key in (ADD.key, SET.key):
                shown = {"unless": field.unless, "advanced": field.advanced}
                field = Amount(field.key, field.label, field.default, **shown)  # type: ignore[arg-type]
            return field if field.key == f.WHEN.key else self._bound(field, _EVERY_NEED)

        return replace(
            modifiers,
            key=f.GIVES,
            label=msg("Gives these modifiers"),
            one=msg("Modifier that it gives"),
            shape=Shape(*map(given, modifiers.shape.fields), check=modifiers.shape.check),
            topic=_DURATION,
        )

    def _costs(self, takes: Field[Any]) -> Fields:
        spell = (f.LEVEL, f.NO_SLOT) if self._parts.has_slots else ()
        when = replace(f.WHEN, advanced=True)
        shares = replace(takes, options=self._shares)
        return _under(_COST, shares, f.TAKES_COUNT, *spell, *sheet.COSTS, when, f.WHEN_OUT)

    def _upkeep(self, areas: bool = True) -> Fields:
        again = replace(f.AGAIN, options=self._shares)
        return (f.CONCENTRATION, again, *((f.STAYS, f.WAITS, f.BARS) if areas else ()))

    def _creatures(self) -> Fields:
        kept = self._parts.kept_in_form
        return (f.CREATURE, f.SUMMONS, replace(f.KEEPS, options=kept)) if kept else ()

    def _effects(self, keys: set[str]) -> Fields:
        """What any effect can do, besides the game's damage and healing."""
        parts = self._parts
        at_once: list[Field[Any]] = [f.ENDS, f.ENDS_ITSELF, f.FREES, f.RESTORES, f.RESTORED]
        if sheet.HEAL.key in keys:
            at_once.insert(0, f.TEMPORARY)
        if parts.has_slots:
            at_once += [f.ENDS_SPELLS, f.ENDS_CONCENTRATION]
        if parts.has_grid:
            at_once.append(f.PUSH)
        if parts.tallies:
            at_once += [f.SPLITS, f.LEAVES]
            at_once += [f.LIFE, replace(f.TALLY, options=parts.tallies), f.TALLY_COUNT]
        saved = (f.SAVE_ENDS, f.ESCAPE, f.ESCAPE_CHECK) if parts.repeated else ()
        lasting: Fields = (
            f.UNTIL,
            f.TURNS_OF,
            f.ENDS_ON,
            f.ENDS_WITH,
            *saved,
            f.STACKS,
            f.OUTLASTS,
        )
        lasting = (*lasting, f.COUNT, f.JOINS_GIVER)
        condition = (replace(sheet.CONDITION, advanced=True), replace(sheet.TURNS, advanced=True))
        return (*_under(_EFFECTS, *at_once), *_under(_DURATION, *condition, *lasting), self._gives)

    def _further(self, more: Fields) -> Records:
        own = (f.AFTER, f.WHEN, f.FOLLOWER_AFFECTS, *self._parts.rolled)
        own = (*own, sheet.CONDITION, sheet.TURNS)
        extra = (*_under(_EFFECTS, f.STOPS, f.WITH), *_under(_DURATION, f.AGAINST_TARGET))
        fields = self._joined(own, (*self._effects(self._keys), *extra, f.ROLL), _EVERY_NEED)
        return Records(
            f.THEN,
            msg("Further effects"),
            shape=Shape(*fields, *more, _NAME, _NOTES),
            one=msg("Further effect"),
            most=8,
            advanced=True,
            topic=_EFFECTS,
        )

    def _triggers(self, more: Fields) -> Records:
        harming = (sheet.DAMAGE.key, sheet.HEAL.key)
        rolled = tuple(
            replace(field, unless=f.INTERRUPTING) if field.key in harming else field
            for field in self._parts.rolled
        )
        own: Fields = (
            f.ON,
            replace(f.TRIGGER_TAKES, options=self._shares),
            f.OPTIONAL,
            f.AUTOMATIC,
            f.WHEN,
            f.TRIGGER_AFFECTS,
            *rolled,
            sheet.CONDITION,
            replace(sheet.TURNS, hint=None),
            replace(f.UNTIL, advanced=False),
        )
        plain = tuple(field for field in more if not isinstance(field, Records))
        extra = (
            *(
                replace(e, advanced=False) if e is self._gives else e
                for e in self._effects(self._keys)
            ),
            *_under(_EFFECTS, replace(f.STOPS, when=f.INTERRUPTING), f.WITH, f.WITH_MELEE),
            *_under(_EFFECTS, replace(f.REROLLS, when=(f.ON.key, (moments.FAILS_SAVE.key,)))),
            *self._costs(f.TRIGGER_TAKES),
            *plain,
            f.ROLL,
        )
        shape = Shape(
            sheet.ID,
            *self._joined(own, extra, _EVERY_NEED),
            *(field for field in more if isinstance(field, Records)),
            _NAME,
            _NOTES,
            check=_trigger_check(self._vocabulary),
        )
        return Records(
            sheet.TRIGGERS, msg("Triggers"), shape=shape, one=msg("Trigger"), most=10, advanced=True
        )


def _under(topic: Message, *fields: Field[Any]) -> Fields:
    return tuple(replace(field, topic=topic) for field in fields)


def _trigger_check(vocabulary: Vocabulary) -> Callable[[Record], None]:
    def check(trigger: Record) -> None:
        moment = moments.MOMENTS[f.ON.of(trigger)]
        if text := f.WHEN.of(trigger):
            with at(f.WHEN.key):
                compiled(text, vocabulary).check_needs(moment.offers)
        for field in (sheet.DAMAGE, sheet.HEAL) if moment.interrupts else ():
            if field.of(trigger):
                problem = msg("in the middle of a roll, a trigger can neither harm nor heal")
                raise BadInput(problem, field.key)
        if f.TRIGGER_AFFECTS.of(trigger) == f.OTHER and Needs.PAIR not in moment.offers:
            raise BadInput(msg("nobody else takes part in this moment"), f.AFFECTS.key)

    return check
