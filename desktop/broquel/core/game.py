"""What a game provides. The core owns turns, places and the log; a game owns its arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from broquel.core import sheet
from broquel.core.dice import Dice
from broquel.core.explained import Source, Term
from broquel.core.fields import Choice, Option, Record
from broquel.core.fight.actions import Attack
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.resolution import Resolution
from broquel.core.fight.state import Combatant, Fight, Health
from broquel.core.formulas.vocabulary import Reads
from broquel.core.items import Profile
from broquel.core.messages import Message, Words
from broquel.core.npc_defaults import NpcDefaults
from broquel.core.rolling import Roller
from broquel.core.schema import Schema

if TYPE_CHECKING:
    from broquel.core.paper import Paper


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


class HealthGauge(Struct, frozen=True):
    """Health as a bar."""

    left: int
    full: int
    label: Words


class Harm(Struct, frozen=True):
    """Harm or healing that comes with no attack roll."""

    amount: Term
    type: str = ""
    wound: str = ""
    by: str = ""
    from_hit: bool = False
    """It is a hit landing again."""
    temporary: bool = False


class HealthRules(ABC):
    """What harm is."""

    wounds: tuple[Option, ...] = ()
    """The wounds that can be given and healed by hand; with none, harm is an amount."""
    types: Choice | None = None
    """The types that harm by hand can have."""
    has_temporary = False
    odds_key = "damage"
    """What `broquel odds` calls the outcomes of a blow."""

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
        """Whether a blow with this outcome would put it out."""

    @abstractmethod
    def report(self, fighter: Combatant) -> Mapping[str, object]:
        """Its keys in `broquel play --json`."""

    def outcome(self, outcome: int) -> Option:
        """How files and people name an outcome of a blow."""
        return Option(str(outcome), str(outcome))

    def reserve(self, fighter: Combatant) -> int | None:
        """The harm that would put it out, where the outcomes of blows simply add up.

        This offers the game to the fast forecast. With None, the real engine plays every fight.
        """
        return None

    def takes_turn(self, fighter: Combatant, rulings: Record) -> bool:
        return fighter.standing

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


class AttackContext(Struct, frozen=True):
    """An attack, with all that the core has worked out about it."""

    fight: Fight
    attacker: Combatant
    target: Combatant
    weapon: Profile
    action: Attack
    cover_result: CoverResult
    distance: int | None
    """In cells or zones. None where neither a board nor the GM gives one."""
    cut_off: bool = False
    """No path joins their zones."""


class HitResult(Struct, frozen=True):
    degree: int
    """0 is a miss and 1 a hit; a game may have more, such as a critical."""
    text: Message
    working: tuple[Term, ...]


DamageStage = Callable[[Roller], Term]


class AttackRule(ABC):
    """An attack in stages, so that the odds can branch within each one and combine them."""

    bonus: Term
    defence: Term
    adds_dice = False
    """Modifiers add dice to its test, so no single roll is the one that it needs."""
    only_harms = False
    """Hit or miss, it changes nothing but the target's health. The fast forecast needs this."""

    def __init__(self, context: AttackContext) -> None:
        self.context = context

    @abstractmethod
    def objections(self) -> Iterable[Message]:
        """What the game forbids about it, beyond what the core does for every game."""

    @abstractmethod
    def land(self, roller: Roller) -> HitResult: ...

    @abstractmethod
    def harms(self, degree: int) -> Sequence[DamageStage]:
        """The independent parts of a hit's harm, which add up."""

    @abstractmethod
    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        """Make the events that follow from a hit or a miss."""

    def outcome(self, harm: int) -> int:
        """What the summed harm comes to; 0 is no harm, and higher is worse."""
        return harm


class SaveResult(Struct, frozen=True):
    """How one target met an effect."""

    affected: bool = True
    """It failed its save, or had none."""
    text: Message | None = None
    working: tuple[Term, ...] = ()


class EffectRule:
    """An effect being used. This one simply takes hold; a game adds saves and damage."""

    def __init__(self, fight: Fight, caster: Combatant, effect: Profile) -> None:
        self.fight = fight
        self.caster = caster
        self.effect = effect

    def roll_harm(self, roller: Roller) -> Sequence[Term]:
        """The rolls that serve all its targets."""
        return ()

    def meet(self, roller: Roller, target: Combatant, cover_result: CoverResult) -> SaveResult:
        return SaveResult()

    def harm(
        self, target: Combatant, save_result: SaveResult, rolled: Sequence[Term]
    ) -> Term | None:
        """What it does to one target, with protection taken off."""
        return None

    def settle(self, resolution: Resolution, target: Combatant, harm: Term) -> None:
        resolution.game.health.suffer(resolution, target, Harm(harm, by=self.caster.id))


class Game(ABC):
    key: str
    title: Message
    schema: Schema
    health: HealthRules
    space: Literal["grid", "zones"]
    conditions: tuple[StandardCondition, ...] = ()
    new_rulings: Record = {}  # noqa: RUF012
    """A new campaign's rulings, where they differ from those of a file that gives none."""
    initiative_dice: Dice | None = None
    has_facing = False
    has_advantage = False
    """Attacks can have advantage or disadvantage."""
    rolls_defence = False
    """Its defence is a bonus to the defender's roll, and is written with a sign."""
    all_answers: tuple[Option, ...] = ()
    all_specials: tuple[Option, ...] = ()
    reads = Reads.EVERYTHING
    """What its Python rules for attacks and effects depend on. Less makes forecasts faster."""
    stock: NpcDefaults = NpcDefaults()
    """Templates, names and spreads for making NPCs."""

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

    @abstractmethod
    def rank(self, fighter: Combatant) -> tuple[int, ...]:
        """Lower acts first. Equals keep their order."""

    @abstractmethod
    def attack_rule(self, context: AttackContext) -> AttackRule: ...

    def paper(self) -> "Paper":
        """Its layout and reference on paper. Imported on demand, to keep it out of start-up."""
        from broquel.core.paper import Paper

        return Paper()

    def effect_rule(self, fight: Fight, caster: Combatant, effect: Profile) -> EffectRule:
        return EffectRule(fight, caster, effect)

    def initiative(self, fighter: Combatant) -> Term:
        """What is added to `initiative_dice`."""
        return Term("", 0)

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

    def aftermath(self, resolution: Resolution) -> None:  # noqa: B027
        """End whatever the step has made untrue."""
