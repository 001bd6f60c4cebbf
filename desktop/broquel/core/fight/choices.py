"""Decisions that a rule asks for, as it asks for dice, without knowing who answers."""

from collections.abc import Callable

from msgspec import Struct

from broquel.core.explained import Term
from broquel.core.items import Profile
from broquel.core.messages import Message, Who


class ChoiceRequest(Struct, frozen=True):
    """Whether a combatant uses one of its triggers now."""

    key: int
    """Tells it from the step's other choices."""
    who: Who
    trigger: Profile
    occasion: Message
    working: tuple[Term, ...] = ()
    """The roll that it answers, if there is one."""


Chooser = Callable[[ChoiceRequest], bool]


def decline(request: ChoiceRequest) -> bool:
    return False


def accept(request: ChoiceRequest) -> bool:
    return True


class NeedChoice(Exception):
    """The step cannot go on until someone decides. Add the answer, and resolve the step again."""

    def __init__(self, request: ChoiceRequest) -> None:
        super().__init__(request.key)
        self.request = request


class AskedChoices:
    """The answers given so far in one step. It raises `NeedChoice` for the next."""

    def __init__(self) -> None:
        self._answers: dict[int, bool] = {}

    def give(self, request: ChoiceRequest, answer: bool) -> None:
        self._answers[request.key] = answer

    def __call__(self, request: ChoiceRequest) -> bool:
        if request.key not in self._answers:
            raise NeedChoice(request)
        return self._answers[request.key]
