"""What the players may know of a fight. All secrecy is decided here.

Their window, their log and their PDF draw only from a `PlayersView`. Its fight is a copy without
the GM's secrets, so a widget cannot show one by mistake.
"""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from math import ceil

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.board.grid import Body, Point
from broquel.core.board.walls import cells_touched
from broquel.core.explained import Term, rows
from broquel.core.fight.event_kinds import Kind
from broquel.core.fight.events import Amend, Event, Painted, Step, Update, WallsChanged
from broquel.core.fight.fog import Fog, fogs
from broquel.core.fight.history import History
from broquel.core.fight.marked_areas import MarkedArea, marked_areas
from broquel.core.fight.narration import Line, Narrator
from broquel.core.fight.players_names import names_for_players
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.core.fight.view import FightView
from broquel.core.game import Game, HealthGauge
from broquel.core.messages import Message, mentioned, msg, tr

_ROUGH_HEALTH = (msg("out"), msg("nearly down"), msg("badly hurt"), msg("hurt"), msg("unhurt"))
_VISIBLE_FIELDS = (sheet.SIDE.key, sheet.SIZE.key, sheet.PORTRAIT.key)
_BOOKKEEPING: frozenset[Kind] = frozenset({"initiative", "order", "adjustment", "warning"})
"""Such a line is dropped if it names anyone secret. In others, a secret one is "someone"."""


class PlayersView(FightView):
    """Without secret combatants, foes out of sight, private events or the numbers of NPCs."""

    def __init__(self, game: Game, history: History) -> None:
        self._whole = whole = history.fight
        everyone = whole.combatants.values()
        self._steps, self._fogs = history.done, fogs(history)
        self._unseen = [fog.unseen if fog else frozenset() for fog in self._fogs]
        self._secret = frozenset(c.id for c in everyone if c.secret)
        self._numbers_hidden = self._secret | {c.id for c in everyone if not c.is_player}
        names = names_for_players(history, self._unseen)
        self._names = {c.id: names.get(c.id, c.name) for c in everyone}
        delayed = _with_borrowed_initiative(history)
        seen = {
            c.id: self._seen(c, self._names[c.id], c.id in delayed)
            for c in everyone
            if c.id not in self._secret and c.id not in self._unseen[-1]
        }
        fight = Fight(
            name=whole.name,
            system=whole.system,
            rulings=whole.rulings,
            rules=whole.rules,
            board=whole.board,
            combatants=seen,
            order=tuple(id for id in whole.order if id in seen),
            turn=whole.turn if whole.turn in seen else None,
            round=whole.round,
            ended=whole.ended,
        )
        super().__init__(game, fight)
        self.fog = self._fogs[-1]

    @property
    def other_names(self) -> dict[str, str]:
        """By id, the players' name for each combatant whom the GM knows by another."""
        known = self._whole.combatants
        return {id: c.name for id, c in self.fight.combatants.items() if c.name != known[id].name}

    def shows_numbers(self, fighter: Combatant) -> bool:
        return fighter.id not in self._numbers_hidden

    def gauge(self, fighter: Combatant) -> HealthGauge:
        """An NPC's health is given only in words, and in quarters."""
        gauge = super().gauge(self._whole.combatants[fighter.id])
        if self.shows_numbers(fighter):
            return gauge
        most = len(_ROUGH_HEALTH) - 1
        share = gauge.left / gauge.full if gauge.full else 0
        level = most if share >= 1 else min(most - 1, ceil(share * most))
        return HealthGauge(level, most, _ROUGH_HEALTH[level])

    def areas(self) -> list[MarkedArea]:
        """An area in one place shows though its user is out of sight; an aura does not."""
        found = marked_areas(self._whole, self._secret, self._unseen[-1])
        return [replace(a, hp=None, name=a.name if self._shows_any(a.cells) else "") for a in found]

    def _shows_any(self, cells: Iterable[Point]) -> bool:
        return self.fog is None or any(self.fog.shows(Body("", cell)) for cell in cells)

    def lines(self, step: Step) -> Iterator[Line]:
        """Fog hides what was out of sight during that step, whoever is in sight now."""
        number = self._step_numbers.get(id(step), len(self._steps))
        before, after = self._fogs[number - 1 : number + 1]
        unseen = self._unseen[number]
        # One who goes out of sight during a step is still seen to begin it.
        hidden = self._secret | {id for id in unseen if not (before and before.saw(id))}
        narrator = Narrator(Fight())
        narrator.names = self._names | dict.fromkeys(hidden, tr("someone"))
        redactor = _Redactor(self._whole, hidden, self._numbers_hidden)
        told = (event for event in step.events if event.text is not None and not event.private)
        events = (event for event in told if not (after and _is_lost_in_fog(event, after)))
        return narrator.lines(Step(tuple(map(redactor.redacted, redactor.events_seen(events)))))

    @cached_property
    def _step_numbers(self) -> dict[int, int]:
        return {id(step): number for number, step in enumerate(self._steps, 1)}

    def _seen(self, fighter: Combatant, name: str, has_delayed: bool) -> Combatant:
        if self.shows_numbers(fighter):
            return replace(
                fighter,
                name=name,
                initiative=None if has_delayed else fighter.initiative,
                conditions=tuple(
                    replace(c, timer=None, by="", against=(), part_of="", sustains=None)
                    for c in fighter.conditions
                ),
                cover={},
                ran_from=None,
            )
        return Combatant(
            fighter.id,
            name,
            {key: fighter.sheet[key] for key in _VISIBLE_FIELDS if key in fighter.sheet},
            team=fighter.team,
            out=fighter.out,
            dead=fighter.dead,
            gone=fighter.gone,
            conditions=tuple(Condition(c.id, c.name, c.label) for c in fighter.conditions),
            at=fighter.at,
            facing=fighter.facing,
            elevation=fighter.elevation,
            gives_cover=fighter.gives_cover,
        )


class _Redactor:
    """Takes out of one step's events what the players may not know."""

    def __init__(self, whole: Fight, hidden: Set[str], numbers_hidden: Set[str]) -> None:
        self._whole, self._hidden, self._numbers_hidden = whole, hidden, numbers_hidden

    def events_seen(self, events: Iterable[Event]) -> Iterator[Event]:
        is_unseen = False
        for event in events:
            if named := set(mentioned(event.text or "")):
                is_unseen = not self._is_seen(event, named)
            # An event that names nobody belongs to the one before it, unless it changes the round,
            # the fight or the board, which all can see.
            if not is_unseen or (
                not named and isinstance(event.change, Amend | Painted | WallsChanged)
            ):
                yield event

    def _is_seen(self, event: Event, named: set[str]) -> bool:
        if isinstance(event.change, Update):
            if event.change.who in self._hidden:
                return False
            if _is_delay(event):
                return True
        if event.kind == "initiative":
            return named.isdisjoint(self._numbers_hidden)
        if event.kind in _BOOKKEEPING:
            return named.isdisjoint(self._hidden)
        return not named <= self._hidden

    def redacted(self, event: Event) -> Event:
        text, detail = event.text, event.detail
        if isinstance(event.change, Update):
            who = self._whole.combatants[event.change.who].who
            if who.id in self._numbers_hidden:
                detail = None
            if _is_delay(event):  # Whom it waits for may be secret.
                text = msg("{who} delays its turn.", who=who)
            elif event.kind == "condition" and isinstance(text, Message):
                duration, condition = text.args.get("duration", ""), text.args.get("condition", "")
                if not self._hidden.isdisjoint(mentioned(duration)):
                    text = msg("{who} has {condition}.", who=who, condition=condition)
        working = tuple(filter(self._is_open, event.working))
        return Event(event.kind, text, working=working, detail=detail)

    def _is_open(self, term: Term) -> bool:
        """Whether none of it is an NPC's number, and none of it names an NPC."""
        return all(
            self._numbers_hidden.isdisjoint(
                (row.owner, *mentioned(row.term.label), *mentioned(row.term.unused or ""))
            )
            for row in rows(term)
        )


def _is_lost_in_fog(event: Event, fog: Fog) -> bool:
    """Whether its line would tell of a place that the party cannot see."""
    match event.change:
        case Update(who) if event.kind == "move":
            return who in fog.unseen
        case WallsChanged(removed, added):
            places = [c for w in (*removed, *added) for c in cells_touched(w.start, w.end)]
        case Painted(cells) if cells:
            places = [cell for cell, _ in cells]
        case _:
            return False
    return not any(fog.shows(Body("", cell)) for cell in places if fog.grid.contains(cell))


def _is_delay(event: Event) -> bool:
    return isinstance(event.change, Update) and event.change.delayed is True


def _with_borrowed_initiative(history: History) -> set[str]:
    """Those whose initiative is another's, which they took by delaying."""
    found = set()
    for step in history.done:
        for event in step.events:
            if event.kind in ("action", "initiative") and isinstance(event.change, Update):
                if _is_delay(event):
                    found.add(event.change.who)
                elif event.kind == "initiative":
                    found.discard(event.change.who)
    return found
