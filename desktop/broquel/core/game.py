"""What a game provides. The core owns turns, places and the log; a game owns its arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.ability_fields import LEVEL, ON
from broquel.core.board.zone_words import ZONES, ZoneWords
from broquel.core.compendium import CompendiumEntry
from broquel.core.dice import Dice, ExplainedDice, Weights
from broquel.core.explained import Source, Term
from broquel.core.fields import Choice, Option, Record
from broquel.core.fight.actions import Attack
from broquel.core.fight.choices import Chooser, decline
from broquel.core.fight.events import Event, Update
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.state import Combatant, Condition, Fight, Health
from broquel.core.fight.step_builder import StepBuilder
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.vocabulary import Reads
from broquel.core.items import Profile, further_effects
from broquel.core.messages import Message, Who, Words, msg
from broquel.core.modifiers import Modifier
from broquel.core.moments import Moment
from broquel.core.names import fold
from broquel.core.notation.syntax import Name
from broquel.core.npc_defaults import NpcDefaults
from broquel.core.rolling import RememberedDice, Roller
from broquel.core.schema import Schema

if TYPE_CHECKING:
    from broquel.core.paper import Paper


class Loss(Struct, frozen=True):
    """What an amount of damage does to health that is counted in points."""

    health: Health
    harm: int
    excess: int
    """What is left of the damage after the last point."""
    is_out: bool
    detail: Words


class Resolution(StepBuilder):
    """A step being resolved by a game's rules.

    A forecast overrides its methods, to remember what they come to.
    """

    def __init__(
        self,
        game: "Game",
        fight: Fight,
        roller: Roller,
        force: bool = False,
        choose: Chooser = decline,
    ) -> None:
        StepBuilder.__init__(self, fight, roller, force, choose)
        self.game = game

    def attack_rule(self, context: "AttackContext") -> "AttackRule":
        return self.game.attack_rule(context)

    def effect_rule(self, context: "AbilityContext") -> "AbilityRule":
        return self.game.effect_rule(context)

    def remembered_dice(self) -> Roller:
        """Those of one use of an ability."""
        return RememberedDice(self)

    def deduct(
        self, id: str, amount: int, loss: Callable[[Health, int], Loss], event: Event
    ) -> tuple[bool, int]:
        """Log `event` as that loss of health. Returns whether it is out, and the excess."""
        lost = loss(self[id].health, amount)
        change = Update(id, health=lost.health)
        self.emit(replace(event, change=change, harm=lost.harm, detail=lost.detail))
        return lost.is_out, lost.excess


class Stat(Struct, frozen=True):
    """A computed number on a sheet."""

    key: str
    """What modifiers and overrides call it."""
    term: Term
    group: Message
    signed: bool = False
    detail: Words = ""
    """For an attack, what it does."""
    states: tuple[Term, ...] = ()
    """The same number in other circumstances, such as Defence with the shield lost."""


class StandardCondition(Struct, frozen=True):
    """A condition that comes with the game."""

    name: str
    label: Message
    description: Message
    modifiers: tuple[Record, ...] = ()
    source: Source = Source.GAME
    aliases: tuple[str, ...] = ()
    ends_on: tuple[Moment, ...] = ()
    """The moments that end any condition of this name."""
    brings: tuple[str, ...] = ()
    """The conditions that come with it, and stay when it ends."""
    is_adjective: bool = False
    """One is it, as with Prone, rather than has it."""


class CommonAbility(Struct, frozen=True):
    """An effect or a trigger that everyone in a game has, such as hiding."""

    key: str
    """Its step in scripts."""
    label: Message
    values: Record
    says: Message | None = None
    """Its line in the log. This and `refusal` may name `{who}`."""
    refusal: Message | None = None
    """What to say where its "when" does not hold."""
    is_always_offered: bool = False
    """The window offers it even then, for the GM to force."""
    variant: tuple[str, Record] | None = None
    """The key of a ruling, and the values that it has while that is on."""

    def profile(self, rulings: Record) -> Profile:
        values = self.variant[1] if self.variant and rulings.get(self.variant[0]) else self.values
        kind = sheet.TRIGGERS if ON.key in values else sheet.EFFECTS
        return Profile(self.key, self.label.key, kind, values, values, self.label)

    def announcement(self, who: Who) -> Message:
        if self.says:
            return replace(self.says, args={**self.says.args, "who": who})
        return msg("{who} uses {spell}.", who=who, spell=self.label)


class HealthGauge(Struct, frozen=True):
    """Health as a bar."""

    left: int
    full: int
    label: Words


HealthState = Literal["", "out", "dying", "stable", "dead"]
"""Empty for one who stands, and "out" where the game says no more of one who has fallen."""


class CalledTest(Struct, frozen=True):
    """A save or a test that the GM can call for. `rules` are fields of `Schema.hazard`."""

    label: Message
    rules: Record


class Harm(Struct, frozen=True):
    """Harm or healing that comes with no attack roll."""

    amount: Term
    type: str = ""
    wound: str = ""
    by: str = ""
    temporary: bool = False
    revives: bool = False
    is_natural: bool = False
    """It is healing that owes nothing to magic."""
    keeps_up: bool = False
    """It leaves hit points to one who would have fallen, so it is no regaining of them."""


class HitDice(Struct, frozen=True):
    """What a character can spend on healing in a short rest."""

    count: int
    die: Dice
    bonus: Term
    """To each die."""


class HealthRules(ABC):
    """What harm is."""

    counts_points = True
    """Harm is an amount, which can be typed, summed and averaged. If not, it is one of `wounds`."""
    wounds: tuple[Option, ...] = ()
    """The named wounds, whose chances a forecast gives."""
    can_be_rolled = False
    """Each copy of a character can roll its own health."""
    types: Choice | None = None
    """The types that harm by hand can have."""
    has_temporary = False
    odds_key = "damage"
    """What `broquel odds` calls the outcomes of an attack."""

    @abstractmethod
    def entering(self, fighter: Combatant) -> Health:
        """Its health on joining a fight: full, less what the sheet carries from the last."""

    @abstractmethod
    def is_out(self, health: Health) -> bool: ...

    @abstractmethod
    def gauge(self, fighter: Combatant) -> HealthGauge: ...

    @abstractmethod
    def suffer(self, resolution: Resolution, target: Combatant, harm: Harm) -> None: ...

    @abstractmethod
    def heal(self, resolution: Resolution, target: Combatant, harm: Harm) -> None: ...

    @abstractmethod
    def drops(self, fighter: Combatant, outcome: int) -> bool:
        """Whether an attack with this outcome would put it out."""

    @abstractmethod
    def report(self, fighter: Combatant) -> Mapping[str, object]:
        """Its keys in `broquel play --json`."""

    def outcome(self, outcome: int) -> Option:
        """How files and people name an outcome of an attack."""
        return Option(str(outcome), str(outcome))

    def reserve(self, fighter: Combatant) -> int | None:
        """The harm that would put it out, where the outcomes of attacks simply add up.

        This offers the game to the fast forecast. With None, the real engine plays every fight.
        """
        return None

    def state(self, fighter: Combatant, rulings: Record) -> HealthState:
        if not fighter.out:
            return ""
        return "dead" if fighter.dead else "out"

    def is_past_harm(self, fighter: Combatant, rulings: Record) -> bool:
        """Whether an area that does not heal leaves it out, so that no save is asked of it."""
        return False

    def takes_turn(self, fighter: Combatant, rulings: Record) -> bool:
        return fighter.in_play

    def tally(self, resolution: Resolution, fighter: Combatant, key: str, count: int) -> None:  # noqa: B027
        """Add to one of the schema's tallies."""

    def kill(self, resolution: Resolution, fighter: Combatant, by: str) -> None:  # noqa: B027
        """Put it out for good, in a game whose schema has tallies."""

    def is_dead(self, health: Mapping[str, int]) -> bool:
        """For the health that a sheet carries from a fight."""
        return False

    def bar_to_healing(self, target: Combatant, harm: Harm) -> Message | None:
        """Why a rule keeps this healing from it."""
        return None

    def hit_dice(self, fighter: Combatant) -> HitDice | None:
        return None

    def healed(self, health: Health, amount: int) -> Health:
        """After healing from hit dice, in a game that has them."""
        return health

    def quick_sheet(self, name: str, amount: int) -> Record:
        """The sheet of a creature that was never prepared."""
        return {sheet.NAME.key: name}

    def rolled_sheet(
        self, resolution: Resolution, fighter: Combatant
    ) -> tuple[Record, Term] | None:
        """Its sheet with health of its own rolled, where the sheet gives dice for that."""
        return None

    def refit(self, resolution: Resolution, fighter: Combatant) -> None:  # noqa: B027
        """Bring its health into line after a change to its modifiers."""


class Formulas(Protocol):
    """Works out an ability's formulas for one use of it."""

    def term(self, formula: str) -> Term: ...

    def holds(self, when: str) -> bool: ...

    def dice(self, text: str) -> ExplainedDice: ...

    def explained(self, field: Amount, values: Record) -> Term: ...

    def amount(self, field: Amount, values: Record) -> int: ...


class AbilityContext(Struct, frozen=True, kw_only=True):
    """One use of an ability on one target, with all that the core has worked out about it.

    In `attacker` and `target`, the modifiers whose "when" holds already count.
    """

    fight: Fight
    attacker: Combatant
    target: Combatant
    ability: Profile
    cover_result: CoverResult
    distance: int | None
    """In cells or zones. None where neither a board nor the GM gives one."""
    formulas: Formulas
    level: int = 0
    """The level at which it is paid for."""
    condition: Condition | None = None
    """The condition whose trigger it is. Its holder is then the `attacker`."""

    @property
    def by(self) -> str:
        """The id of whoever its harm is put down to: a condition's owner, or else its user."""
        return self.condition.by if self.condition else self.attacker.id


class AttackContext(AbilityContext, frozen=True, kw_only=True):
    action: Attack
    cut_off: bool = False
    """No path joins their zones."""

    @property
    def weapon(self) -> Profile:
        return self.ability


class Outcome(Struct, frozen=True):
    """What a test came to."""

    degree: int
    """0 is a miss or a save, and 1 a hit or a failed save. More is a critical."""
    text: Message | None = None
    """None where there was no test."""
    working: tuple[Term, ...] = ()
    margin: int = 0
    """The roll's total, less what it had to reach."""
    natural: int = 0
    """What the die showed."""
    variant: Hashable = None
    """Whatever else its harm depends on, such as the margin: see `AbilityRule.given`."""


class Dealt(Struct, frozen=True):
    """What an outcome came to for one target, as triggers and further effects read it."""

    has_harm: bool = False
    """Harm was rolled, even if it came to 0."""
    damage: int = 0
    types: tuple[str, ...] = ()
    """The types of damage that did any."""
    amounts: tuple[int, ...] = ()
    """The damage of each of `types`."""
    further: tuple[Profile, ...] = ()
    """The effects that are to follow."""


DamageStage = Callable[[Roller], Term]


class AbilityRule(ABC):
    """A game's arithmetic for an ability, in stages, so that the odds can branch within each."""

    context: AbilityContext
    harms_anyway = False
    """It does harm even at degree 0, as a spell that a save only halves."""
    adds_dice = False
    """Modifiers add dice to its test, so no single roll is the one that it needs."""
    lands = 1
    """How many times the same harm lands, once a turn."""
    is_check = False
    """Its user rolls the test, where a save is rolled by its target."""
    counts_cover = False
    """Partial cover helps its target's save."""

    @property
    def attacker_modifiers(self) -> Sequence[Modifier]:
        """As they were for its roll: those that counted have no "when"."""
        return self.context.attacker.modifiers

    @property
    def harm_class(self) -> Hashable:
        """Equal for those that do the same harm, of the rules of one ability between the same two
        sheets, whose formulas read the same. None where the game does not say.
        """
        return None

    @abstractmethod
    def test(self, roller: Roller) -> Outcome: ...

    @abstractmethod
    def harms(self, degree: int) -> Sequence[DamageStage]:
        """The independent parts of its harm, which add up."""

    @abstractmethod
    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        """Make the events that follow from the outcome."""

    def apply(self, resolution: Resolution, outcome: Outcome, roller: Roller) -> Dealt:
        """Roll the outcome's harm, and settle it."""
        rule = self.given(outcome)
        return rule.deal(
            resolution, outcome, [stage(roller) for stage in rule.stages(outcome.degree)]
        )

    def deal(self, resolution: Resolution, outcome: Outcome, harms: Sequence[Term]) -> Dealt:
        """Settle harm that has been rolled."""
        self.settle(resolution, outcome.degree, harms)
        further = tuple(self.further_effects(outcome))
        if not harms:
            return Dealt(further=further)
        amounts = tuple([harm.value for harm in harms if harm.value > 0])
        return Dealt(True, sum(amounts), self.types(harms), amounts, further)

    def roll_harm(self, roller: Roller) -> None:
        """Ahead of its test, for dice that remember what they showed."""
        for stage in self.harms(1):
            stage(roller)

    def judge(self, roller: Roller) -> Outcome:
        """As `test`, for the odds, which read only the degree and the variant."""
        return self.test(roller)

    def outcome_weights(self) -> list[tuple[Outcome, int]] | None:
        """What `judge` gives and how often, where that is known without trying every roll."""
        return None

    def harm_weights(self, degree: int) -> Weights | None:
        """The same for the sum of its `stages`."""
        return None

    def given(self, outcome: Outcome) -> "AbilityRule":
        """The rule for the harm that follows an outcome, where that depends on its `variant`."""
        return self

    def further_effects(self, outcome: Outcome | None) -> Iterable[Profile]:
        """Those that follow from an outcome, or all that can."""
        return further_effects(self.context.ability, outcome.degree if outcome else None)

    def stages(self, degree: int) -> Sequence[DamageStage]:
        return self.harms(degree) if degree or self.harms_anyway else ()

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        """The types of damage that did any, given the result of each stage."""
        type = self.context.ability.values.get("type")
        return (type,) if type and any(harm.value > 0 for harm in harms) else ()

    def outcome(self, harm: int) -> int:
        """What the summed harm comes to; 0 is no harm, and higher is worse."""
        return harm


class AttackRule(AbilityRule):
    context: AttackContext
    bonus: Term
    defence: Term
    advantage = 0
    only_harms = False
    """Hit or miss, it changes nothing but the target's health. The fast forecast needs this."""

    def __init__(self, context: AttackContext) -> None:
        self.context = context

    @property
    def distance_class(self) -> Hashable:
        """Equal for the distances at which its test and its harm are the same."""
        return self.context.distance

    @abstractmethod
    def objections(self) -> Iterable[Message]:
        """What the game forbids about it, beyond what the core does for every game."""


class EffectRule(AbilityRule):
    """An effect with no test and no damage, which simply takes hold. A game adds those."""

    def __init__(self, context: AbilityContext) -> None:
        self.context = context

    def test(self, roller: Roller) -> Outcome:
        return Outcome(1)

    def harms(self, degree: int) -> Sequence[DamageStage]:
        return ()

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        pass


class Game(ABC):
    key: str
    title: Message
    schema: Schema
    health: HealthRules
    space: Literal["grid", "zones"]
    """Its kind of board, and so the unit of its lengths. It implies no rule."""
    zone_words: ZoneWords = ZONES
    has_cover = True
    asks_distance = False
    """With no board, the window asks the GM how far an attack's target is."""
    conditions: tuple[StandardCondition, ...] = ()
    new_rulings: Record = {}  # noqa: RUF012
    """A new campaign's rulings, where they differ from those of a file that gives none."""
    rolls_initiative = False
    orders_each_round = False
    """The order of turns is found anew as each round starts."""
    signs_attack = True
    """A weapon's number is a bonus to a roll, and is written with a sign."""
    has_facing = False
    forbids_moves = False
    """It has `move_objections`."""
    has_advantage = False
    """Attacks can have advantage or disadvantage."""
    rounds_in_a_minute = 0
    """Above 0, long durations are told in minutes, hours or days."""
    rolls_defence = False
    """Its defence is a bonus to the defender's roll, and is written with a sign."""
    all_answers: tuple[Option, ...] = ()
    all_specials: tuple[Option, ...] = ()
    condition_labels: Mapping[str, Message] = {}
    """By name: those of the conditions that only its compendium's entries give."""
    has_compendium = False
    abilities: tuple[CommonAbility, ...] = ()
    concentration: Record = {}  # noqa: RUF012
    """The rules of a condition that whoever concentrates has."""
    own_rolls: tuple[str, ...] = ()
    """The keys of the rolls that its attacks can ask for, besides those of every game."""
    own_effects: tuple[str, ...] = ()
    """The names of the further effects that its results have."""
    reads = Reads.EVERYTHING
    """What its Python rules for attacks and effects depend on. Less makes forecasts faster."""
    rolls_read_distance = True
    """The formulas of its attacks do, besides those that only forbid one."""
    stock: NpcDefaults = NpcDefaults()
    """Templates, names and spreads for making NPCs."""
    rulings: Record = {}  # noqa: RUF012
    """Those of its campaign's rulings that bear on a sheet, such as the unit of length."""
    rules: Record = {}  # noqa: RUF012
    """The GM's own game and house rules that it was built from. A fight holds a copy."""

    @abstractmethod
    def stats(self, fighter: Combatant, rulings: Record) -> list[Stat]:
        """Its computed numbers, in the order in which a sheet shows them."""

    @abstractmethod
    def report(self, fighter: Combatant) -> Mapping[str, object]:
        """The game's own keys in `broquel stats --json`."""

    @abstractmethod
    def defence(self, fighter: Combatant) -> Term: ...

    @abstractmethod
    def attack_bonus(self, fighter: Combatant, weapon: Profile) -> Term: ...

    @abstractmethod
    def describe(self, fighter: Combatant, profile: Profile) -> Words:
        """One line on what a weapon, shield, armour or effect does."""

    def described(self, fighter: Combatant, profile: Profile) -> Words:
        """The same, remembered where it does not depend on the slots that are left."""
        if LEVEL.key in profile.values:
            return self.describe(fighter, profile)
        known = fighter.derived.get(key := ("description", self, profile.id))
        if known is None or known[0] is not profile.values:
            known = fighter.derived[key] = profile.values, self.describe(fighter, profile)
        words: Words = known[1]
        return words

    @abstractmethod
    def rank(self, fighter: Combatant) -> tuple[int, ...]:
        """Lower acts first. Equals keep their order."""

    @abstractmethod
    def attack_rule(self, context: AttackContext) -> AttackRule: ...

    def paper(self) -> "Paper":
        """Its layout and reference on paper. Imported on demand, to keep it out of start-up."""
        from broquel.core.paper import Paper

        return Paper()

    def health_read(self, fighter: Combatant) -> Hashable:
        """All of its health and its pools that the odds of attacks and effects depend on."""
        if Reads.HEALTH not in self.reads:
            return None
        return *fighter.health.values(), *fighter.spent.items()

    def completed(self, character: Record) -> Record:
        """A checked character with what follows from its own fields, such as a class's features."""
        return character

    def other_labels(self, key: str) -> tuple[Message, ...]:
        """What one of a character's lists, and an entry of it, are called under other rulings."""
        return ()

    def object_sheet(self, name: str, hp: int, defence: int) -> Record:
        """The sheet of a thing that can be attacked, such as a raised wall."""
        return self.health.quick_sheet(name, hp)

    def with_common_parts(self, character: Record) -> Record:
        """The sheet that it fights with: its own, and what the game gives everyone."""
        return character

    @cached_property
    def common(self) -> dict[str, CommonAbility]:
        """Those of `abilities` that a combatant chooses to use, by key."""
        return {each.key: each for each in self.abilities if ON.key not in each.values}

    @cached_property
    def triggers(self) -> dict[str, tuple[Profile, ...]]:
        """The rest of them, by the key of their moment."""
        found = [each.profile({}) for each in self.abilities if ON.key in each.values]
        moments = {ON.of(trigger.values) for trigger in found}
        return {on: tuple(t for t in found if ON.of(t.values) == on) for on in moments}

    @cached_property
    def conditions_by_name(self) -> dict[str, StandardCondition]:
        return {condition.name: condition for condition in self.conditions}

    @cached_property
    def _standard_conditions(self) -> dict[str, StandardCondition]:
        return {fold(name): c for c in self.conditions for name in (c.name, *c.aliases)}

    def spellings(self, condition: str) -> set[str]:
        """The folded names that mean the same condition."""
        standard = self._standard_conditions.get(fold(condition))
        return set(map(fold, (standard.name, *standard.aliases) if standard else (condition,)))

    def condition_label(self, name: str) -> Words:
        standard = self._standard_conditions.get(fold(name))
        return standard.label if standard else self.condition_labels.get(name, name)

    def kinds(self, words: set[str]) -> set[str]:
        """What a creature is, given the folded words of its kind."""
        return words

    def in_form(self, own: Record, other: Record, keeps: Sequence[str]) -> Record:
        """The sheet of one who has taken another's form, in a game whose abilities can do that."""
        raise NotImplementedError

    def made_creatures(self) -> Sequence[Record]:
        """Those that only its compendium's spells bring into being."""
        return ()

    def compendium(self) -> Sequence[CompendiumEntry]:
        """Ready-made items, in a game that `has_compendium`."""
        return ()

    def number(self, fight: Fight, fighter: Combatant, name: Name) -> Term:
        """The value of one of the schema's own names for formulas."""
        raise NotImplementedError

    def called_tests(self) -> list[CalledTest]:
        save = self.schema.hazard.by_key.get("save")
        options = save.options if isinstance(save, Choice) else ()
        return [CalledTest(msg("{name} test", name=o.label), {"save": o.key}) for o in options]

    def experience(self, fighter: Combatant) -> int:
        """The points that defeating it is worth, in a game that has such points."""
        return 0

    def book_rating(self, party: Sequence[Combatant], enemies: Sequence[Combatant]) -> Words | None:
        """How hard the game's own books call the encounter, where they have a rule for it."""
        return None

    def effect_rule(self, context: AbilityContext) -> EffectRule:
        return EffectRule(context)

    def initiative(self, fighter: Combatant) -> Term:
        """What is added to `initiative_dice`."""
        return Term("", 0)

    def initiative_dice(self, fighter: Combatant) -> ExplainedDice:
        """In a game that `rolls_initiative`."""
        return ExplainedDice(Dice())

    def answers(self, target: Combatant, weapon: Profile) -> tuple[Option, ...]:
        """The choices open to the target of an attack, with the default first."""
        return ()

    def specials(self, fight: Fight, fighter: Combatant) -> tuple[Option, ...]:
        """Those of `all_specials` that are worth offering it now."""
        return ()

    def special(self, resolution: Resolution, fighter: Combatant, key: str) -> None:  # noqa: B027
        """Do one of `all_specials`."""

    def join_objections(self, fight: Fight, fighter: Combatant) -> Iterable[Message]:
        return ()

    def move_objections(self, fight: Fight, fighter: Combatant) -> Iterable[Message]:
        return ()
