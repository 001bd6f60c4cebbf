"""What the parts of the dialog share: the fight, what is chosen, and the way to make a step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from broquel.app.table.attack_selection import AttackOption, AttackSelection
from broquel.app.table.fights import LiveFight
from broquel.app.table.pending_step import Answers, FallenTarget, PendingStep
from broquel.app.table.table_settings import hand_rolls, standing_answer, unfolded
from broquel.core.errors import BroquelError, Refused
from broquel.core.fight.actions import Action, Attack, AttackObstacle, Cast
from broquel.core.fight.choices import ChoiceRequest, NeedChoice
from broquel.core.fight.events import Step
from broquel.core.fight.state import Combatant, Fight, alone
from broquel.core.messages import Words, tr
from broquel.core.rolling import NeedRoll, RandomDice, Roller, RollResult
from broquel.ui.combat.prompts.choice_prompt import ChoicePrompt
from broquel.ui.combat.prompts.prompt import Prompt, Refusal
from broquel.ui.combat.prompts.roll_prompt import RollPrompt
from broquel.ui.kit.buttons import Callback

Actions = tuple[Action, ...]
OnFallen = Callable[[FallenTarget, Actions, Callable[[Actions], None]], None]
"""Asks what becomes of a step's other attacks, and goes on with its new actions."""


def _delete(prompts: Iterable[Prompt | None]) -> None:
    for prompt in filter(None, prompts):
        prompt.deleteLater()


class CombatController(QObject):
    changed = Signal()
    """The fight, the step in view, or something that the GM has chosen."""
    prompted = Signal()
    """`prompt` has changed."""
    rules_changed = Signal()
    """The fight has another game now, so a window that was built for the old one must go."""
    turn_began = Signal()
    """By a new step, and not by undo or redo."""
    summoned = Signal(str)
    """A command wants the part of the window with this name."""

    def __init__(self, live: LiveFight, window: QWidget) -> None:
        super().__init__(window)
        self.live, self.game, self.window = live, live.game, window
        self.workspace = live.store.workspace
        self.dice: Roller = RandomDice()
        self.aiming = AttackSelection(live.game)
        self.prompt: Prompt | None = None
        self.viewing: int | None = None
        """The number of the earlier step that is on show."""
        self.swapped = False
        """The next step's dice are typed if they are usually rolled, and the reverse."""
        self.attack_gives_way: bool | None = None
        """For this turn: the attack is folded to make room for the stat block, or is kept open."""
        self._earlier: list[Prompt] = []
        """The prompts that led to `prompt`."""
        self._answered: list[Prompt] = []
        """The same, between an answer and the prompt that follows it."""
        self._pending: PendingStep | None = None
        self._selected: str | None = None
        self._before = live.fight
        self.stop_watching = live.watchers.add(self._stepped)
        self._line_up()

    @property
    def fight(self) -> Fight:
        return self.live.history.state(self.viewing or self.live.history.cursor)

    @property
    def step(self) -> Step:
        """The one that led to `fight`."""
        return self.live.history.steps[(self.viewing or self.live.history.cursor) - 1]

    @property
    def selected(self) -> Combatant | None:
        """Whose sheet is shown: the one last clicked in this turn, or else the actor."""
        chosen = self.fight.combatants.get(self._selected or "")
        if chosen and not chosen.gone:
            return chosen
        return self.actor or next(iter(self.fight.present), None)

    @property
    def victim(self) -> Combatant | None:
        """Whom harm or a condition is most likely meant for."""
        return self.selected if self._selected else self.target or self.selected

    @property
    def is_attack_unfolded(self) -> bool:
        return not self.attack_gives_way and unfolded("attack", self.fight).holds(self.workspace)

    def refresh(self) -> None:
        self._line_up()
        self.changed.emit()

    def _line_up(self) -> None:
        fight = self.fight
        actor = None if fight.ended else self.aiming.actor(fight)
        self.actor: Combatant | None = actor
        self.target: Combatant | None = self.aiming.target(fight, actor) if actor else None
        self.use: AttackOption | None = (
            self.aiming.use(fight, actor, self.target) if actor else None
        )

    def select(self, id: str) -> None:
        """Show its sheet, and aim at it if it is a foe; or hand it to the prompt that waits."""
        if self.prompt and self.prompt.waits:
            self.prompt.setFocus()
            self.prompt.point_at(id)
            return
        self.ask(None)
        self._selected = id
        if self.actor and self.actor.team != self.fight.combatants[id].team:
            self.aiming.targets[self.actor.id] = id
        self.refresh()

    def show_actor(self) -> None:
        self._selected = None
        self.refresh()

    def act_as(self, id: str | None) -> None:
        self.aiming.stand_in = None if id == self.fight.turn else id
        self.aiming.spend()
        self.show_actor()

    def view(self, number: int | None) -> None:
        is_earlier = number is not None and number < self.live.history.cursor
        self.viewing = max(1, number or 1) if is_earlier else None
        self.refresh()
        self.ask(None)

    def ask(self, prompt: Prompt | None) -> None:
        """Show a prompt in place of any other. If it follows from an answer, Esc goes back."""
        if prompt is self.prompt:
            return
        replaced, self._earlier = [*self._earlier, self.prompt], []
        if prompt:
            self._earlier, self._answered = self._answered, []
            prompt.closed.connect(self._dismiss)
            prompt.stepped_back.connect(self.step_back)
            prompt.answered.connect(self._go_on)
        self._show(prompt)
        _delete(replaced)

    def step_back(self) -> None:
        """To the prompt before this one, as it was left; from the first, to none."""
        left = self.prompt
        self._show(self._earlier.pop() if self._earlier else None)
        _delete([left])

    def _show(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self.prompted.emit()

    def _dismiss(self) -> None:
        self.ask(None)

    def _go_on(self, then: Callback) -> None:
        if self.prompt is None:
            return
        self._answered, self._earlier = [*self._earlier, self.prompt], []
        self._show(None)
        try:
            self.attempt(then)
        finally:
            self._forget_answered()

    def _forget_answered(self) -> None:
        _delete(self._answered)
        self._answered = []

    def refuse(self, reason: Words | Exception) -> None:
        self.ask(Refusal(str(reason)))

    def attempt(self, work: Callback) -> None:
        try:
            work()
        except BroquelError as error:
            self.refuse(error)

    def do(self, *actions: Action) -> None:
        self.perform(actions)

    def perform(
        self,
        actions: Sequence[Action],
        *,
        swapped: bool = False,
        typed: Mapping[str, RollResult] | None = None,
        then: Callback | None = None,
        on_fallen: OnFallen | None = None,
    ) -> None:
        """Make one step, asking for the rolls that are typed. With `typed`, those are all.

        A step that was left half entered is taken up again, with the same dice.
        """
        if self.viewing:
            self.view(None)
            self.refuse(tr("An earlier step cannot be changed. This is the present again."))
            return
        self.ask(None)
        step, fight = self._pending, self.fight
        if step is None or step.actions != tuple(actions):
            step = PendingStep(self.game, fight, actions, self.dice, self._standing_answer)
            self._pending = step
        if typed is None:
            step.is_typed = hand_rolls(self.workspace, fight, actions, swapped != self.swapped)
        self._resolve(step, Answers(step.actions, typed or {}), then, on_fallen)

    def _holder(self, request: ChoiceRequest) -> Combatant:
        return self.fight.combatants.get(request.who.id) or alone({})

    def _standing_answer(self, request: ChoiceRequest) -> bool | None:
        return standing_answer(self.workspace, self._holder(request), request.trigger)

    def _resolve(
        self, step: PendingStep, answers: Answers, then: Callback | None, on_fallen: OnFallen | None
    ) -> None:
        def again(more: Answers) -> None:
            self._resolve(step, more, then, on_fallen)

        turn = self.fight.round, self.fight.turn
        try:
            if on_fallen and (fallen := step.fallen_target(answers)):
                on_fallen(fallen, answers.actions, lambda new: again(replace(answers, actions=new)))
                return
            roller, chooser = step.roller(answers), step.chooser(answers)
            self.live.do(answers.actions, roller, answers.force, chooser)
        except NeedRoll as need:
            self.ask(RollPrompt(self.workspace, step, answers, need.ask, self.dice, again))
        except NeedChoice as need:
            holder = self._holder(need.request)
            self.ask(ChoicePrompt(self.workspace, step, answers, need.request, holder, again))
        except Refused as refusal:
            force = partial(again, replace(answers, force=True)) if refusal.forceable else None
            self.ask(Refusal(str(refusal), force))
        except BroquelError as error:
            self.refuse(error)
        else:
            self._spend(answers.actions)
            if turn != (self.fight.round, self.fight.turn):
                self.turn_began.emit()
            if then:
                then()

    def _spend(self, actions: Sequence[Action]) -> None:
        aiming = self.aiming
        before = self.swapped, aiming.advantage, aiming.answer
        if any(isinstance(action, Attack | AttackObstacle | Cast) for action in actions):
            aiming.spend()
        self.swapped = False
        if before != (self.swapped, aiming.advantage, aiming.answer):
            self.refresh()

    def _stepped(self, fight: Fight) -> None:
        before, self._before = self._before, fight
        self.game, self._pending = self.live.game, None
        self._forget_answered()
        if fight.rules != before.rules:
            self.rules_changed.emit()
            return
        self.aiming.game = self.game
        self.viewing = None
        if (fight.round, fight.turn) != (before.round, before.turn):
            self._selected = self.aiming.stand_in = None
            self.aiming.spend()
        for actor, id in list(self.aiming.targets.items()):
            now, then = fight.combatants.get(id), before.combatants.get(id)
            if now and then and now.out and not then.out:
                del self.aiming.targets[actor]
        self.refresh()
        self.ask(None)
