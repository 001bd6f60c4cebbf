"""A fight is its log: steps, and a cursor that undo and redo move."""

from collections.abc import Iterable

from broquel.core.errors import Refused
from broquel.core.fight.events import Step, after
from broquel.core.fight.state import Fight
from broquel.core.messages import msg


class History:
    """`cursor` counts the steps in force. The first sets the fight up, and is never undone."""

    def __init__(self, steps: Iterable[Step], cursor: int | None = None) -> None:
        self.steps: list[Step] = []
        self._states = [Fight()]
        self.cursor = 0
        for step in steps:
            self.push(step)
        if cursor is not None:
            self.cursor = max(1, min(cursor, len(self.steps)))

    @property
    def fight(self) -> Fight:
        return self._states[self.cursor]

    @property
    def done(self) -> list[Step]:
        return self.steps[: self.cursor]

    @property
    def can_undo(self) -> bool:
        return self.cursor > 1

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.steps)

    def state(self, steps: int) -> Fight:
        """The fight as it stood after so many steps."""
        return self._states[steps]

    def push(self, step: Step) -> None:
        """Add a step at the cursor, in place of any that were undone."""
        state = after(self.fight, step)
        self.steps[self.cursor :] = [step]
        self.cursor += 1
        self._states[self.cursor :] = [state]

    def undone_cursor(self) -> int:
        if not self.can_undo:
            raise Refused(msg("There is nothing to undo."), forceable=False)
        return self.cursor - 1

    def redone_cursor(self) -> int:
        if not self.can_redo:
            raise Refused(msg("There is nothing to redo."), forceable=False)
        return self.cursor + 1

    def undo(self) -> None:
        self.cursor = self.undone_cursor()

    def redo(self) -> None:
        self.cursor = self.redone_cursor()
