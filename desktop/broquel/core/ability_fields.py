"""The fields that make an ability a rule: what it takes of a turn, what lasts, and its trigger."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.errors import BadInput, at
from broquel.core.fields import Choice, Choices, Field, Flag, Option, Record, Records, Shape, Text
from broquel.core.formulas.formula import FormulaText, compiled
from broquel.core.formulas.vocabulary import Needs, Vocabulary
from broquel.core.messages import Message, msg
from broquel.core.modifiers import Target

Fields = tuple[Field[Any], ...]


class BudgetPart(Struct, frozen=True):
    """Something that a combatant can do so many times between the starts of its turns."""

    key: str
    label: Message
    amount: int = 1

    @property
    def target(self) -> Target:
        label = msg("Each round: {what}", what=self.label)
        return Target(f"budget.{self.key}", label, takes_when=False)


ACTION = BudgetPart("action", msg("Action"))
REACTION = BudgetPart("reaction", msg("Reaction"))
FREE = "free"
TAKES = Choice("takes", msg("Takes"), ACTION.key, advanced=True)
TRIGGER_TAKES = replace(TAKES, default=FREE, advanced=False)

PLUS = FormulaText(
    "plus",
    msg("Adds to its damage or healing"),
    hint=msg("A formula, such as half(max_hp)"),
    advanced=True,
    examples=("half(max_hp)", "target.max_hp - target.hp"),
)
GIVES = "gives"
"""Modifiers that whoever it affects has for a time."""
UNTIL = Choice(
    "until",
    msg("Lasts until"),
    "end",
    options=(Option("start", msg("Start of turn")), Option("end", msg("End of turn"))),
    advanced=True,
)
ENDS_ON = Choices(
    "ends_on",
    msg("Also ends when"),
    options=tuple(m.option for m in (moments.ATTACKS, moments.WAS_ATTACKED, moments.DAMAGED)),
    advanced=True,
)
ENDS = Text(
    "ends",
    msg("Ends the condition"),
    hint=msg("Where there is a save, on a success"),
    advanced=True,
)

ON = Choice("on", msg("When"), required=True, options=moments.OPTIONS)
_INTERRUPTING = (ON.key, tuple(m.key for m in moments.MOMENTS.values() if m.interrupts))
_ALONE = (ON.key, tuple(m.key for m in moments.MOMENTS.values() if Needs.PAIR not in m.offers))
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
OPTIONAL = Flag("optional", msg("Ask first"), unless=_INTERRUPTING)
SELF, OTHER = "self", "other"
AFFECTS = Choice(
    "affects",
    msg("Affects"),
    SELF,
    options=(Option(SELF, msg("Itself")), Option(OTHER, msg("The other one"))),
    unless=_ALONE,
)
WITH = Text(
    sheet.WITH.key,
    msg("Or uses the attack or spell"),
    hint=msg("In place of the effects here"),
    unless=_INTERRUPTING,
)
_NAME = Text("name", msg("Name of this use"), advanced=True)
_EVERY_NEED = ~Needs.NOTHING


class AbilityFields:
    """Those fields as one game has them, with its budget, its names and its modifiers."""

    def __init__(
        self, budget: Sequence[BudgetPart], vocabulary: Vocabulary, modifiers: Records
    ) -> None:
        self._vocabulary = vocabulary
        self._shares = (*(Option(p.key, p.label) for p in budget), Option(FREE, msg("Nothing")))
        self._gives = replace(
            modifiers,
            key=GIVES,
            label=msg("Gives these modifiers"),
            one=msg("Modifier that it gives"),
        )
        self.takes = replace(TAKES, options=self._shares)

    def effects(self, own: Fields, offers: Needs = Needs.PAIR | Needs.ABILITY) -> Fields:
        """What any effect can have besides the game's `own` fields."""
        lasting = (UNTIL, self._gives, ENDS_ON, ENDS)
        if {sheet.DAMAGE.key, sheet.HEAL.key}.isdisjoint(field.key for field in own):
            return lasting
        return (replace(PLUS, vocabulary=self._vocabulary, offers=offers), *lasting)

    def triggers(self, own: Fields) -> Records:
        """`own` are the game's fields for an effect's save, damage and healing."""
        rolling = tuple(f if f.unless else replace(f, unless=_INTERRUPTING) for f in own)
        added = self.effects(own, _EVERY_NEED)
        shape = Shape(
            sheet.ID,
            ON,
            replace(TRIGGER_TAKES, options=self._shares),
            OPTIONAL,
            replace(WHEN, vocabulary=self._vocabulary, offers=_EVERY_NEED),
            AFFECTS,
            *rolling,
            sheet.CONDITION,
            replace(sheet.TURNS, hint=None),
            *(replace(f, advanced=False) if f.key in (GIVES, UNTIL.key) else f for f in added),
            replace(WITH, advanced=True),
            *sheet.COSTS,
            _NAME,
            replace(sheet.NOTES, advanced=True),
            check=lambda trigger: self._check(trigger, own),
        )
        return Records(
            sheet.TRIGGERS, msg("Triggers"), shape=shape, one=msg("Trigger"), most=10, advanced=True
        )

    def _check(self, trigger: Record, own: Fields) -> None:
        moment = moments.MOMENTS[ON.of(trigger)]
        for field in (WHEN, PLUS):
            if text := field.of(trigger):
                with at(field.key):
                    compiled(text, self._vocabulary).check_needs(moment.offers)
        if moment.interrupts:
            for each in (*own, WITH):
                if isinstance(each.of(trigger), str) and each.of(trigger):
                    problem = msg(
                        "in the middle of an attack, a trigger can only give or end a condition"
                    )
                    raise BadInput(problem, each.key)
        if AFFECTS.of(trigger) == OTHER and Needs.PAIR not in moment.offers:
            raise BadInput(msg("nobody else takes part in this moment"), AFFECTS.key)
