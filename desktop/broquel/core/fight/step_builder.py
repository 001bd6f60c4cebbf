"""The step being resolved: the fight so far, the dice, and the events that rules have made."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.errors import Refused
from broquel.core.explained import Term
from broquel.core.fight.choices import Answer, ChoiceRequest, Chooser, decline
from broquel.core.fight.events import Event, applied
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile
from broquel.core.messages import Message, Words, msg
from broquel.core.moments import Moment
from broquel.core.rolling import Roller, RollRequest, RollResult


def present(fight: Fight, id: str) -> Combatant:
    combatant = fight.combatants[id]
    if combatant.gone:
        raise Refused(msg("{who} has left the fight.", who=combatant.who), forceable=False)
    return combatant


class Occasion(Struct, frozen=True):
    """A moment as it comes to one combatant, with what a formula can ask about it."""

    moment: Moment
    holder: str
    attacker: str = ""
    target: str = ""
    ability: Profile | None = None
    distance: int | None = None
    margin: int = 0
    critical: bool = False
    damage: int = 0
    types: tuple[str, ...] = ()
    """The types of damage that did any."""
    working: tuple[Term, ...] = ()
    natural: int = 0
    spell_level: int = 0
    amounts: tuple[int, ...] = ()
    """The damage of each of `types`, where that is known."""
    advantage: int = 0

    @property
    def other(self) -> str:
        """The id of the other one who takes part, if there is one."""
        return self.target if self.holder == self.attacker else self.attacker


def _with_cause(occasion: Occasion, other: Combatant) -> Message:
    """The moment, the other one, and its spell if it has cast one."""
    moment, spell = occasion.moment.label, occasion.ability
    if not (spell and occasion.spell_level and other.id == occasion.attacker):
        return msg("{moment} ({who})", moment=moment, who=other.who)
    named = msg("{spell} at level {n}", spell=spell.title, n=occasion.spell_level)
    return msg("{moment} ({who}: {spell})", moment=moment, who=other.who, spell=named)


class StepBuilder:
    """Nothing outside it changes, so a step that is refused or needs a roll leaves no trace.

    Rules are given a `game.Resolution`, which is this with the game.
    """

    def __init__(
        self,
        fight: Fight,
        roller: Roller,
        force: bool = False,
        choose: Chooser = decline,
    ) -> None:
        self.before = self.fight = fight
        self.events: list[Event] = []
        self.action = 0
        """Which of the step's actions is being resolved."""
        self.action_count = 1
        self.reported: list[Occasion] = []
        """Moments that the health rules have brought about, and nobody has answered yet."""
        self.running: list[tuple[str, str]] = []
        """The triggers and effects on a hit being played, as ids of holder and ability."""
        self.nested = 0
        """How many of those the step has had."""
        self.is_stopped = False
        """A trigger has stopped the attack, the save or the spell that it answered."""
        self.rerolls = False
        """A trigger has called for the save that it answered to be rolled again."""
        self.casting: set[tuple[str, str]] = set()
        """The abilities in the middle of their use, as ids of user and ability."""
        self.latest = ""
        """The name of the last of them."""
        self.splitting: list[str] = []
        """The ids of those that are to split once the present action is over."""
        self.leaving: list[str] = []
        """The ids of those that are to leave the fight then."""
        self.starting = ""
        """The id of the one whose turn is starting, until timers have counted that turn."""
        self.budget_spent: set[tuple[str, str]] = set()
        self._within: tuple[int, str, Words] | None = None
        self._choices = 0
        self._choose = choose
        self.roller = roller
        self._force = force

    def __getitem__(self, id: str) -> Combatant:
        """The combatant as it is now."""
        return present(self.fight, id)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        if event.change is not None:
            self.fight = applied(self.fight, event.change)

    def take_back(self, fight: Fight, first: int, last: int) -> None:
        """Drop the events from `first` to before `last`, and go back to the fight before them."""
        self.fight = fight
        del self.events[first:last]

    def roll(self, ask: RollRequest) -> RollResult:
        """The rolls of a step's later actions have keys such as `1/attack`."""
        if self.action:
            ask = replace(ask, key=f"{self.action}/{ask.key}")
        if self._within:
            number, name, reason = self._within
            ask = replace(ask, key=f"{ask.key}#{number}", within=name, reason=reason)
        return self.roller.roll(ask)

    @contextmanager
    def within(self, holder: str, ability: Profile, reason: Words) -> Iterator[None]:
        """Play a trigger or an effect on a hit. Its rolls have keys such as `damage#1`.

        `reason` says what it does, to whoever is asked for one of them.
        """
        self.nested, self.latest = self.nested + 1, ability.name
        outer, self._within = self._within, (self.nested, ability.name, reason)
        self.running.append((holder, ability.id))
        yield
        self.running.pop()
        self._within = outer

    def chooses(self, occasion: Occasion, trigger: Profile) -> Answer:
        self._choices += 1
        who, label = self[occasion.holder].who, occasion.moment.label
        if other := self.fight.combatants.get(occasion.other):
            label = _with_cause(occasion, other)
        return self._choose(
            ChoiceRequest(
                self._choices, who, trigger, label, occasion.working, occasion.spell_level
            )
        )

    @property
    def is_refusing(self) -> bool:
        """Whether the rules' objections count, as the GM has not forced the step."""
        return not self._force

    def forbid(self, *reasons: Words) -> None:
        """Stop the step, unless the GM forces it; then the log says what was overruled."""
        for reason in reasons:
            if not self._force:
                raise Refused(reason)
            text = msg("Forced by the GM: {reason}", reason=reason)
            self.emit(Event("warning", text, private=True))

    def note_turn(self, actor: Combatant) -> None:
        """Acting out of turn is allowed, and logged once a step. A group shares its turn."""
        holder = self.fight.actor
        if holder and (holder.group or holder.id) != (actor.group or actor.id):
            event = Event("warning", msg("{who} acts out of turn.", who=actor.who))
            if event not in self.events:
                self.emit(event)
