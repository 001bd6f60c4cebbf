"""A step that waits for the table: for typed rolls, for choices, or for another target."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.dice import Dice
from broquel.core.errors import BroquelError
from broquel.core.explained import Term, rows
from broquel.core.fight import engine
from broquel.core.fight.actions import Action, Attack
from broquel.core.fight.choices import Answer, ChoiceRequest, Chooser, NeedChoice
from broquel.core.fight.events import Event
from broquel.core.fight.state import Fight
from broquel.core.game import Game
from broquel.core.rolling import NeedRoll, Roller, RollRequest, RollResult

_VERDICTS = ("hit", "miss", "save_failed", "save_passed", "check_failed", "check_passed")


class Answers(Struct, frozen=True):
    """All that has been entered so far. Each prompt keeps its own, so that Esc can go back."""

    actions: tuple[Action, ...]
    rolls: Mapping[str, RollResult] = {}
    choices: Mapping[int, Answer] = {}
    force: bool = False

    def with_roll(self, ask: RollRequest, result: RollResult) -> "Answers":
        return replace(self, rolls={**self.rolls, ask.key: result})

    def with_choice(self, request: ChoiceRequest, answer: Answer) -> "Answers":
        return replace(self, choices={**self.choices, request.key: answer})


class FallenTarget(Struct, frozen=True):
    """An attack of the step whose target the earlier ones have put down."""

    position: int
    attack: Attack
    fight: Fight
    """As it stands before that attack."""


class _Dice:
    def __init__(self, roll: Callable[[RollRequest], RollResult]) -> None:
        self._roll = roll

    def roll(self, ask: RollRequest) -> RollResult:
        return self._roll(ask)


class PendingStep:
    """It remembers what it has rolled, so resolving it again shows the same dice."""

    def __init__(
        self,
        game: Game,
        fight: Fight,
        actions: Sequence[Action],
        dice: Roller,
        standing_answer: Callable[[ChoiceRequest], bool | None],
    ) -> None:
        self.game, self.fight, self.actions = game, fight, tuple(actions)
        self.is_typed: Callable[[RollRequest], bool] = lambda ask: False
        self.texts: dict[tuple[str, Dice], str] = {}
        """What was typed for each roll, to be offered again after stepping back."""
        self._dice, self._standing_answer = dice, standing_answer
        self._rolled: dict[tuple[str, Dice, int], RollResult] = {}

    def _known(self, answers: Answers, ask: RollRequest) -> RollResult | None:
        if ask.key in answers.rolls or self.is_typed(ask):
            return answers.rolls.get(ask.key)
        return self._rolled.get((ask.key, ask.dice, ask.advantage))

    def roller(self, answers: Answers) -> Roller:
        def roll(ask: RollRequest) -> RollResult:
            if known := self._known(answers, ask):
                return known
            if self.is_typed(ask):
                raise NeedRoll(ask)
            result = self._rolled[ask.key, ask.dice, ask.advantage] = self._dice.roll(ask)
            return result

        return _Dice(roll)

    def _answer(self, answers: Answers, request: ChoiceRequest) -> Answer | None:
        return answers.choices.get(request.key, self._standing_answer(request))

    def chooser(self, answers: Answers) -> Chooser:
        def choose(request: ChoiceRequest) -> Answer:
            if (answer := self._answer(answers, request)) is None:
                raise NeedChoice(request)
            return answer

        return choose

    def fallen_target(self, answers: Answers) -> FallenTarget | None:
        """The first attack that would be wasted. It asks for the rolls that come before it."""
        attacks = [(n, each) for n, each in enumerate(answers.actions) if isinstance(each, Attack)]
        if len(attacks) < 2:
            return None

        def after(count: int) -> Fight:
            roller, choose = self.roller(answers), self.chooser(answers)
            actions = answers.actions[:count]
            return engine.advance(self.game, self.fight, actions, roller, answers.force, choose)[1]

        def has_fallen(fight: Fight, id: str) -> bool:
            return self.fight.combatants[id].standing and not fight.combatants[id].standing

        with suppress(NeedRoll, NeedChoice):
            end = after(len(answers.actions))
            if not any(has_fallen(end, attack.target) for _, attack in attacks):
                return None
        for position, attack in attacks[1:]:
            fight = after(position)
            attacker = fight.combatants[attack.who]
            if has_fallen(fight, attack.target) and attacker.standing and fight.enemies(attacker):
                return FallenTarget(position, attack, fight)
        return None

    def _tried(self, answers: Answers, is_high: Callable[[RollRequest], bool]) -> Sequence[Event]:
        """Its events, with each unknown roll at its lowest or highest, and choices passed."""

        def roll(ask: RollRequest) -> RollResult:
            extreme = ask.dice.highest if is_high(ask) else ask.dice.lowest
            return self._known(answers, ask) or RollResult(extreme)

        def choose(request: ChoiceRequest) -> Answer:
            return self._answer(answers, request) or False

        try:
            actions, force = answers.actions, answers.force
            return engine.resolve(self.game, self.fight, actions, _Dice(roll), force, choose).events
        except BroquelError:
            return ()

    def events_at_lowest(self, answers: Answers) -> Sequence[Event]:
        return self._tried(answers, lambda _: False)

    def rolls_to_come(self, answers: Answers) -> list[RollRequest]:
        """Those that are still to be typed, if each of them shows its lowest."""
        asked: list[RollRequest] = []

        def note(ask: RollRequest) -> bool:
            asked.append(ask)
            return False

        self._tried(answers, note)
        return [ask for ask in asked if ask.key not in answers.rolls and self.is_typed(ask)]

    def certain_events(self, answers: Answers) -> list[Event]:
        """Those that happen whatever the dice that are still to be rolled show."""
        low, high = self.events_at_lowest(answers), self._tried(answers, lambda _: True)
        return _common_start(low, high)

    def outcomes(
        self, answers: Answers, request: ChoiceRequest, taken: Answer = True
    ) -> tuple[list[Event], list[Event]]:
        """What is certain to follow if the choice is taken, and if it is passed."""
        taking, passing = (
            self.certain_events(answers.with_choice(request, answer)) for answer in (taken, False)
        )
        shared = len(_common_start(taking, passing))
        return taking[shared:], passing[shared:]

    def events_before(self, answers: Answers, request: ChoiceRequest) -> list[Event]:
        taking, passing = (
            self.events_at_lowest(answers.with_choice(request, answer)) for answer in (True, False)
        )
        return _common_start(taking, passing)

    def number_to_reach(self, answers: Answers, ask: RollRequest) -> Term | None:
        """The DC or the defence that a roll is compared with, where that is a fixed number."""
        low = self.events_at_lowest(answers)
        high = self._tried(answers, lambda other: other.key == ask.key)
        for verdict in low[len(_common_start(low, high)) :][:1]:
            if verdict.kind in _VERDICTS and len(verdict.working) == 2:
                against = verdict.working[1]
                return None if any(row.term.shown for row in rows(against)) else against
        return None


def _common_start(first: Sequence[Event], second: Sequence[Event]) -> list[Event]:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return [event for event, _ in pairs]
