"""What a press of the button becomes. Nothing is done until it is let go."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from broquel.core.fight.actions import Action
from broquel.core.fight.state import Fight
from broquel.core.messages import Words

if TYPE_CHECKING:
    from broquel.ui.board.view import BoardView

Remark = tuple[Words, str]
"""A line for the foot of the board, and its tone: "", "warn" or "error"."""


class Gesture:
    started = False
    """The pointer has gone far enough for it to be no mere click."""

    def move(self, at: QPointF) -> None:
        raise NotImplementedError

    def preview(self, fight: Fight) -> Fight:
        """The fight as it would be, were the button let go now."""
        return fight

    def remark(self) -> Remark | None:
        return None

    def draw(self, painter: QPainter) -> None:
        """Draw over the ground, and under the tokens."""

    def actions(self) -> list[Action]:
        return []


class Pan(Gesture):
    def __init__(self, view: "BoardView", at: QPointF) -> None:
        self._view, self._last = view, at

    def move(self, at: QPointF) -> None:
        self._view.pan_by(at - self._last)
        self._last = at
