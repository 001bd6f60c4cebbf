"""The log as lines of text."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.core.arithmetic import equation, remarks
from broquel.core.explained import Term
from broquel.core.fight.event_kinds import Kind, Tone
from broquel.core.fight.events import Step
from broquel.core.fight.state import Fight
from broquel.core.messages import render


class Line(Struct, frozen=True):
    text: str
    kind: Kind
    tone: Tone
    working: tuple[Term, ...]

    @property
    def arithmetic(self) -> list[str]:
        """Each roll or number in full, followed by what did not count."""
        return [" | ".join((equation(term), *remarks(term))) for term in self.working]


class Narrator:
    """Tells all of each step, with the names that the combatants have in `fight`."""

    def __init__(self, fight: Fight) -> None:
        self.names = {c.id: c.name for c in fight.combatants.values()}

    def lines(self, step: Step) -> Iterator[Line]:
        for event in step.events:
            if event.text is not None:
                text = render(event.text, self.names)
                if event.detail:
                    text = f"{text} {render(event.detail, self.names)}"
                yield Line(text, event.kind, event.tone, event.working)
