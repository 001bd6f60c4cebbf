"""All the paths that one forecast has learnt."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from broquel.core.fight import abilities, engine
from broquel.core.fight.actions import Action
from broquel.core.fight.choices import Chooser
from broquel.core.fight.state import Fight
from broquel.core.game import Game, Resolution
from broquel.forecast.replay.learning import Learning, deduction
from broquel.forecast.replay.paths import End, Operation, Outlined, Part
from broquel.forecast.replay.resolutions import AT_TOP, Context, Rules
from broquel.forecast.replay.stand_ins import CannotLearn
from broquel.forecast.replay.states import State, States
from broquel.forecast.replay.total_dice import TotalDice

T = TypeVar("T")

_MOST_NODES = 100_000
"""A node, with all that it holds, takes up to 2 kB."""


class Memory(Rules):
    def __init__(self, game: Game, choose: Chooser) -> None:
        """`choose` must always give the same answer to the same choice."""
        super().__init__()
        self.game, self.choose, self.states = game, choose, States()
        self.attack_rule, self.effect_rule = game.attack_rule, game.effect_rule
        self._parts: dict[Hashable, Part] = {}
        self._numbers: dict[Hashable, int] = {}

    def begin_fight(self, dice: TotalDice) -> None:
        self.dice, self.events, self.remembered = dice, [], {}
        self.make_room()

    def make_room(self) -> None:
        """Only between steps."""
        if self.nodes > _MOST_NODES:
            self._parts, self._numbers, self.remembered, self.nodes = {}, {}, {}, 0

    def part(
        self, work: Callable[..., Any], *arguments: Hashable, context: Context | None = AT_TOP
    ) -> Part:
        key = (work, arguments) if context is AT_TOP else (work, arguments, context)
        found = self._parts.get(key)
        if found is None:
            found = self._parts[key] = Part(work, arguments, context)
            self.nodes += 1
        return found

    def number(self, value: Hashable) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    def attempt(
        self,
        state: State,
        work: Callable[..., Any],
        arguments: tuple[Any, ...],
        waits: bool = False,
        use: int = 0,
    ) -> tuple[State, End] | None:
        """A part that is in no other. With None, it is for the engine to play, after a rewind."""
        try:
            part = self._parts.get((work, arguments)) or self.part(work, *arguments)
            played = self.play(part, state, use, waits)
        except CannotLearn:
            return None
        return played if played and played[1].is_complete else None

    def ask(self, state: State, key: Hashable, question: Callable[[Fight], T]) -> T:
        """`key` must stand for all that the answer depends on, besides the fight."""
        part = self._parts.get(key)
        if part is None:
            part = self._parts[key] = Part(_answer, (question,), AT_TOP)
        played = self.play(part, state, 0, True)
        answer: T = played[1].value if played else question(self.states.fight(state))
        return answer

    def _learn(
        self, part: Part, state: State, use: int
    ) -> tuple[State, End, Iterable[tuple[Operation, Hashable]]]:
        if part.work is deduction:
            return deduction(self, state, *part.arguments)
        learning = Learning(self, part, state, use)
        return *learning.finish(part.work(learning, *part.arguments)), learning.path


def _answer(resolution: Resolution, question: Callable[[Fight], Any]) -> Outlined:
    return Outlined(question(resolution.fight), None)


def by_rules(resolution: Resolution, action: Action) -> None:
    """Any action, as a part."""
    engine.RULES[type(action)](resolution, action)
    abilities.respond_to_harm(resolution)
