"""The log as lines of text, for the GM or for the players."""

from collections.abc import Iterator

from msgspec import Struct

from broquel.core.arithmetic import equation, remarks
from broquel.core.explained import Term, rows
from broquel.core.fight.event_kinds import Kind, Tone
from broquel.core.fight.events import Amend, Event, Painted, Step, Update
from broquel.core.fight.state import Fight
from broquel.core.messages import mentioned, render, tr


class Line(Struct, frozen=True):
    text: str
    kind: Kind
    tone: Tone
    working: tuple[Term, ...]

    @property
    def arithmetic(self) -> list[str]:
        """Each roll or number in full, followed by what did not count."""
        return [
            equation(term) + "".join(f" · {remark}" for remark in remarks(term))
            for term in self.working
        ]


class Narrator:
    """Tells steps as `fight` now knows its combatants: by their present names and secrecy.

    For players, it leaves out private events, secret combatants and the numbers of NPCs.
    """

    def __init__(self, fight: Fight, for_players: bool = False) -> None:
        everyone = fight.combatants.values()
        self._for_players = for_players
        self._secret = {c.id for c in everyone if for_players and c.secret}
        self._closed = {c.id for c in everyone if for_players and not c.is_player} | self._secret
        self._names = {c.id: tr("someone") if c.id in self._secret else c.name for c in everyone}

    def lines(self, step: Step) -> Iterator[Line]:
        is_unseen = False
        for event in step.events:
            if event.text is None or (self._for_players and event.private):
                continue
            # An event that names nobody, such as "A hit", belongs to the one before it.
            if named := set(mentioned(event.text)):
                is_unseen = named <= self._secret
            # Rounds, the fight's end and changes to the board are there for all to see.
            if not is_unseen or (not named and isinstance(event.change, Amend | Painted)):
                yield self._line(event, render(event.text, self._names))

    def _line(self, event: Event, text: str) -> Line:
        subject = event.change.who if isinstance(event.change, Update) else ""
        if event.detail and subject not in self._closed:
            text = f"{text} {render(event.detail, self._names)}"
        working = event.working
        if self._closed:
            working = tuple(t for t in working if all(r.owner not in self._closed for r in rows(t)))
        return Line(text, event.kind, event.tone, working)
