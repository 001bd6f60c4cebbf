"""A drag on the board. It changes the fight only when the button is released."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from broquel.core.fight.actions import Action
from broquel.core.fight.state import Fight
from broquel.core.messages import Words
from broquel.ui.board.canvas import Canvas

Status = tuple[Words, str]
"""A line for the board's status bar, and its tone: "", "warn" or "error"."""


class Gesture:
    started = False
    """The pointer has moved far enough to make it a drag and not a click."""

    def move(self, at: QPointF) -> None:
        raise NotImplementedError

    def preview(self, fight: Fight) -> Fight:
        """The fight as it would be, if the button were released now."""
        return fight

    def status(self) -> Status | None:
        return None

    def draw(self, painter: QPainter) -> None:
        """Draw over the ground, and under the tokens."""

    def draw_label(self, painter: QPainter) -> None:
        """Draw over the tokens."""

    def actions(self) -> list[Action]:
        return []


class Pan(Gesture):
    def __init__(self, view: Canvas, at: QPointF) -> None:
        self._view, self._last = view, at

    def move(self, at: QPointF) -> None:
        self._view.pan_by(at - self._last)
        self._last = at
