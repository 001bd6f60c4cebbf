"""The engine playing a step, with the parts that it comes to replayed."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

from broquel.core.fight.choices import Chooser
from broquel.core.fight.state import Fight
from broquel.core.fight.triggers import MAX_IN_A_STEP
from broquel.core.game import (
    AbilityContext,
    AbilityRule,
    AttackContext,
    AttackRule,
    Game,
    Resolution,
)
from broquel.core.rolling import RememberedDice, RollRequest, RollResult
from broquel.forecast.replay import paths
from broquel.forecast.replay.paths import NO_STATE, End, Outlined, Part, Player
from broquel.forecast.replay.stand_ins import CannotLearn
from broquel.forecast.replay.states import States
from broquel.forecast.replay.total_dice import table_of

Context = tuple[Any, ...]
"""What a part can read of the step around it."""
AT_TOP: Context = ((), frozenset(), "", False, False)


class Rules(Player):
    """What every resolution of one forecast shares."""

    game: Game
    states: States
    choose: Chooser
    attack_rule: Callable[[AttackContext], AttackRule]
    effect_rule: Callable[[AbilityContext], AbilityRule]

    @abstractmethod
    def part(
        self, work: Callable[..., Any], *arguments: Hashable, context: Context | None = AT_TOP
    ) -> Part: ...

    @abstractmethod
    def number(self, value: Hashable) -> int:
        """The same for equal values."""


class UseDice(RememberedDice):
    """The dice of one use of an ability, which remember their rolls from part to part."""

    def __init__(self, resolution: "Replaying", use: int) -> None:
        self.resolution, self.use = resolution, use

    def roll(self, ask: RollRequest) -> RollResult:
        return self.resolution.roll_for(self.use, ask)


class Replaying(Resolution):
    """The engine plays, and hands the parts that it comes to over to be replayed."""

    def __init__(self, rules: Rules, fight: Fight, force: bool = False, use: int = 0) -> None:
        Resolution.__init__(self, rules.game, fight, rules.dice, force, rules.choose)
        self._rules, self.events = rules, rules.events
        self._given_use, self._own_uses, self._uses = use, rules.new_uses(), 0
        self.dice = UseDice(self, paths.GIVEN_USE)
        """Those of the use that it is a part of."""

    def attack_rule(self, context: AttackContext) -> AttackRule:
        return self._rules.attack_rule(context)

    def effect_rule(self, context: AbilityContext) -> AbilityRule:
        return self._rules.effect_rule(context)

    def remembered_dice(self) -> UseDice:
        self._uses += paths.NEXT_USE
        return UseDice(self, self._uses)

    def roll(self, ask: RollRequest) -> RollResult:
        return self._rules.dice.roll(ask)

    def roll_for(self, use: int, ask: RollRequest) -> RollResult:
        rules = self._rules
        key = self._use(use) + rules.number((ask.key, ask.dice))
        if key not in rules.remembered:
            rules.remembered[key] = rules.dice.total(table_of(ask))
        return RollResult(rules.remembered[key])

    def _use(self, use: int) -> int:
        return self._own_uses + use if use else self._given_use

    @property
    def _context(self) -> Context:
        running, casting = tuple(self.running), frozenset(self.casting)
        return running, casting, self.starting, self.is_stopped, self.rerolls

    @property
    def flags(self) -> tuple[Any, ...]:
        left = tuple(self.splitting), tuple(self.leaving)
        return self.starting, self.is_stopped, self.rerolls, self.nested, *left

    def _take_up(self, end: End) -> None:
        self.starting, self.is_stopped, self.rerolls, nested, splitting, leaving = end.flags
        self.nested += nested
        self.splitting += splitting
        self.leaving += leaving

    def rolled(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        """A part that reads nothing but the dice."""
        part = self._rules.part(work, *arguments, context=None)
        played = self._rules.play(part, NO_STATE, self._use(dice.use))
        assert played
        return played[1].value

    def played(self, dice: UseDice, work: Callable[..., Any], *arguments: Hashable) -> Any:
        rules, mark = self._rules, self._rules.mark()
        if self._can_hand_over:
            part = rules.part(work, *arguments, context=self._context)
            try:
                played = rules.play(part, rules.states.of(self.fight), self._use(dice.use), True)
            except CannotLearn:
                played = None
                rules.rewind(mark)
            if played:
                self.fight = rules.states.fight(played[0])
                self.reported += played[1].reported
                self._take_up(played[1])
                return played[1].value
        return self._play_here(dice, work, arguments)

    @property
    def _can_hand_over(self) -> bool:
        return not self.reported and self.nested < MAX_IN_A_STEP // 2

    def _play_here(self, dice: UseDice, work: Callable[..., Any], arguments: Any) -> Any:
        outer, self.dice = self.dice, dice
        result = work(self, *arguments)
        self.dice = outer
        return result.value if isinstance(result, Outlined) else result
