"""An attack in a crowd, played between two stand-ins, so that all of a kind share what is learnt.

Among many combatants, the same two seldom meet twice.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from msgspec import UNSET, json
from msgspec.structs import replace

from broquel.core.fight.actions import Attack
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, Condition, Fight
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.replay.states import (
    BASE,
    SETTING,
    TURN,
    Base,
    Row,
    Setting,
    State,
    combatant_of,
)

_IDS = _ATTACKER, _TARGET = "attacker", "target"
_MOST_KNOWN = 50_000


class AnonymousPairs:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup, self._states = lineup, lineup.memory.states
        self._settings: dict[Setting, Setting] = {}
        self._alike: dict[Hashable, Base] = {}
        self._sheets: dict[bytes, dict[str, Any]] = {}
        self._own: dict[Hashable, Base | None] = {}

    def between(self, me: Member, target: Member) -> "AnonymousPair | None":
        own = self.lineup.state[0]
        first, second = self._stand_in(me, _ATTACKER), self._stand_in(target, _TARGET)
        if not (first and second) or me is target or own[TURN] != me.id:
            return None
        if own[SETTING] not in self._settings:
            fight = replace(own[SETTING].fight, combatants=dict.fromkeys(_IDS))
            self._settings[own[SETTING]] = Setting(fight, is_whole=False)
        return AnonymousPair(self, self._settings[own[SETTING]], (me, target), (first, second))

    def _stand_in(self, member: Member, id: str) -> Base | None:
        known, fighter = member.status.known, member.status.fighter
        if id not in known:
            known[id] = None
            if renamed := _renamed(fighter, {member.id: id}):
                sheet = self._sheets.setdefault(text := json.encode(fighter.sheet), fighter.sheet)
                # Of its place, a base holds only whether it has one.
                renamed = replace(renamed, name="", sheet={}, at=member.at and "")
                if len(self._alike) > _MOST_KNOWN:
                    self._alike.clear()
                base = self._states.base(replace(renamed, sheet=sheet))
                known[id] = self._alike.setdefault((text, json.encode(renamed)), base)
        found: Base | None = known[id]
        return found

    def own_base(self, base: Base, member: Member, ids: Mapping[str, str]) -> Base | None:
        """The member's, where its stand-in has come to have `base`."""
        own = member.status.fighter
        key = base, member, id(own.sheet), *(ids.values() if base.fighter.conditions else ())
        if key not in self._own:
            if len(self._own) > _MOST_KNOWN:
                self._own.clear()
            fighter = _renamed(base.fighter, ids)
            fighter = fighter and replace(fighter, name=own.name, sheet=own.sheet, at=member.at)
            self._own[key] = self._states.base(fighter) if fighter else None
        return self._own[key]


class AnonymousPair:
    __slots__ = ("_members", "_pairs", "_setting", "bases")

    def __init__(
        self,
        pairs: AnonymousPairs,
        setting: Setting,
        members: tuple[Member, Member],
        bases: tuple[Base, Base],
    ) -> None:
        self._pairs, self._setting, self._members, self.bases = pairs, setting, members, bases

    @staticmethod
    def action(action: Attack) -> Attack:
        return replace(action, who=_ATTACKER, target=_TARGET)

    def _rows(self) -> list[Row]:
        return [[self.bases[n], *self._members[n].row[1:]] for n in (0, 1)]

    def among_others(self) -> Fight:
        """The whole fight, with the stand-ins in place of the two wherever it names them."""
        fight = self._pairs.lineup.fight
        ids = {member.id: id for member, id in zip(self._members, _IDS, strict=True)}
        everyone = {id: _naming(f, ids) for id, f in fight.combatants.items() if id not in ids}
        everyone |= zip(_IDS, map(combatant_of, self._rows()), strict=True)
        order, waiting = (tuple(map(ids.get, each, each)) for each in (fight.order, fight.waiting))
        return replace(fight, combatants=everyone, order=order, waiting=waiting, turn=_ATTACKER)

    def play(self, work: Callable[..., Any], *arguments: Hashable) -> bool:
        """Play a part and have the lineup follow, unless it concerns anyone else."""
        lineup, (me, target) = self._pairs.lineup, self._members
        memory, own = lineup.memory, [self._setting, *lineup.state[0][1:]]
        own[TURN] = _ATTACKER
        mark = memory.mark()
        played = memory.attempt([own, *self._rows()], work, arguments)
        ids = {_ATTACKER: me.id, _TARGET: target.id}
        state = self._whole_state(played[0], played[1].rows, ids) if played else None
        if state is None:
            memory.rewind(mark)
            return False
        events = memory.events[mark[2] :]
        memory.events[mark[2] :] = [_own_event(event, ids) for event in events if event.change]
        lineup.follow(state, (me.number, target.number))
        return True

    def _whole_state(self, after: State, rows: list[int], ids: Mapping[str, str]) -> State | None:
        """The lineup's, with what has happened in those rows of the two."""
        state = self._pairs.lineup.state.copy()
        for number in rows:
            if not number:
                return None
            member, before = self._members[number - 1], self.bases[number - 1]
            base, *values = after[number]
            if base.fighter.sheet is not before.fighter.sheet:
                return None
            own = member.row[BASE] if base is before else self._pairs.own_base(base, member, ids)
            if own is None:
                return None
            state[member.number] = [own, *values]
        return state


def _renamed(fighter: Combatant, ids: Mapping[str, str]) -> Combatant | None:
    """None where it names another combatant, or holds ids in places that this does not know."""
    f = fighter
    if f.cover or f.immunities or f.summoner or f.true_form:
        return None
    for c in f.conditions:
        named = {c.by, c.timer.of if c.timer else ""} - {""}
        if c.sustains or c.against or not named <= ids.keys():
            return None
    return replace(f, id=ids[f.id], conditions=_conditions(f.conditions, ids))


def _naming(other: Combatant, ids: Mapping[str, str]) -> Combatant:
    """A third combatant, whose conditions may have come from either of the two."""
    if any(condition.by in ids for condition in other.conditions):
        return other.updated({"conditions": _conditions(other.conditions, ids)})
    return other


def _conditions(held: tuple[Condition, ...], ids: Mapping[str, str]) -> tuple[Condition, ...]:
    return tuple(
        replace(
            c,
            by=ids.get(c.by, c.by),
            timer=c.timer and replace(c.timer, of=ids.get(c.timer.of, c.timer.of)),
            against=tuple([ids.get(id, id) for id in c.against]),
        )
        for c in held
    )


def _own_event(event: Event, ids: Mapping[str, str]) -> Event:
    change = event.change
    assert isinstance(change, Update)
    held = UNSET if change.conditions is UNSET else _conditions(change.conditions, ids)
    change = replace(change, who=ids[change.who], conditions=held)
    return replace(event, change=change, by=ids.get(event.by, event.by))
