"""Harm as named wounds. An attack's outcome is a wound's rank: 0 for none, 1 for the least."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.explained import Term
from broquel.core.fields import Choice, Option, Record
from broquel.core.fight import conditions
from broquel.core.fight.actions import AddCondition
from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Health, Timer
from broquel.core.game import Harm, HealthGauge, HealthRules, Resolution
from broquel.core.messages import Message, Who, Words, msg, msg_in
from broquel.core.phrases import listed
from broquel.systems import shared

OUT, MERGES, SPILLS = "out", "merges", "spills"
MAX_BOXES = 20
_MOST_SHOWN = 1_000
_NO_WOUND = Option("none", msg_in("wound", "none"))


class Wound(Struct, frozen=True):
    option: Option
    boxes: int | Callable[[Combatant], int]
    """With 0, it is not counted. A function gives each victim its own, as it enters a fight."""
    when_full: str
    """`OUT`; `MERGES`, so that they make one of the next; or `SPILLS` any more into the next."""
    condition: str
    """One that it gives until the end of the victim's next turn."""
    taken: Callable[[Who], Message]
    counted: Callable[[int], Words]


def _boxes_key(wound: str) -> str:
    """In a combatant's health. A wound's own key has single spaces, so it is never this."""
    return f"boxes  {wound}"


class WoundTrack(HealthRules):
    counts_points = False
    odds_key = "wounds"

    def __init__(
        self, wounds: Sequence[Wound], starts: Callable[[Record, Combatant], Sequence[int]]
    ) -> None:
        """`starts` gives the lowest damage roll for each wound, by the rulings and the victim."""
        self.levels, self._starts = tuple(wounds), starts
        self.wounds = tuple(wound.option for wound in wounds)
        self._counted = [wound for wound in wounds if wound.boxes]
        self._choice = Choice("wound", msg("Wound"), required=True, options=self.wounds)
        self._shown: dict[object, HealthGauge] = {}
        self._gauges: dict[tuple[int, ...], tuple[int, dict[str, int]]] = {}

    def boxes(self, wound: Wound, health: Health) -> int:
        if callable(wound.boxes):
            return health.get(_boxes_key(wound.option.key), 1)
        return wound.boxes

    def _worths(self, health: Health) -> tuple[int, dict[str, int]]:
        """The whole gauge, and what each wound fills of it, up to the first that is final."""
        sizes = tuple([self.boxes(wound, health) for wound in self._counted])
        if sizes not in self._gauges:
            full, worth, worths = 0, 1, {}
            for wound, boxes in zip(self._counted, sizes, strict=True):
                worths[wound.option.key] = worth
                if wound.when_full == MERGES:
                    worth *= boxes
                    continue
                full += worth * boxes
                if wound.when_full == OUT:
                    break
            self._gauges[sizes] = full, worths
        return self._gauges[sizes]

    def rank_of(self, rulings: Record, victim: Combatant, roll: int) -> int:
        reached = (rank for rank, n in enumerate(self._starts(rulings, victim), 1) if roll >= n)
        return max(reached, default=0)

    def entering(self, fighter: Combatant) -> Health:
        carried = sheet.HEALTH.of(sheet.PRESENT.of(fighter.sheet))
        health = {wound.option.key: carried.get(wound.option.key, 0) for wound in self._counted}
        for wound in self._counted:
            if callable(wound.boxes):  # Only a wound that spills can do without a box.
                least = 0 if wound.when_full == SPILLS else 1
                boxes = max(least, min(wound.boxes(fighter), MAX_BOXES))
                health[_boxes_key(wound.option.key)] = boxes
        return health

    def is_out(self, health: Health) -> bool:
        return any(
            wound.when_full == OUT and health[wound.option.key] >= self.boxes(wound, health)
            for wound in self._counted
        )

    def gauge(self, fighter: Combatant) -> HealthGauge:
        """In the least wounds."""
        if (key := tuple(fighter.health.items())) not in self._shown:
            if len(self._shown) > _MOST_SHOWN:
                self._shown.clear()
            self._shown[key] = self._gauge(fighter.health)
        return self._shown[key]

    def _gauge(self, health: Health) -> HealthGauge:
        full, worths = self._worths(health)
        left = full - sum(worth * health[key] for key, worth in worths.items())
        left = 0 if self.is_out(health) else max(1, left)
        return HealthGauge(left, full, self._described(health))

    def _described(self, health: Health) -> Words:
        counts = ((wound, health[wound.option.key]) for wound in reversed(self._counted))
        return listed(wound.counted(n) for wound, n in counts if n) or msg("unhurt")

    def _wounded(self, health: Health, wound: Wound) -> Health:
        after = dict(health)
        for each in self._counted[self._counted.index(wound) :]:
            key, boxes = each.option.key, self.boxes(each, health)
            if each.when_full == SPILLS and after[key] >= boxes:
                continue
            after[key] += 1
            if each.when_full != MERGES or after[key] < boxes:
                break
            after[key] = 0
        return after

    def drops(self, fighter: Combatant, outcome: int) -> bool:
        if fighter.out or not outcome or not self.levels[outcome - 1].boxes:
            return False
        return self.is_out(self._wounded(fighter.health, self.levels[outcome - 1]))

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        return {"wounds": {w.option.key: fighter.health[w.option.key] for w in self._counted}}

    def outcome(self, outcome: int) -> Option:
        return self.wounds[outcome - 1] if outcome else _NO_WOUND

    def _rank_named(self, harm: Harm) -> int:
        if not harm.wound:
            raise BadInput(msg("this game counts wounds: give a wound, not an amount"))
        return [option.key for option in self.wounds].index(self._choice.read(harm.wound)) + 1

    def suffer(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        self.inflict(resolution, target, self._rank_named(harm), harm.by)

    def inflict(
        self,
        resolution: Resolution,
        target: Combatant,
        rank: int,
        by: str,
        working: tuple[Term, ...] = (),
    ) -> None:
        if not rank:
            text = msg("{who} takes no wound.", who=target.who)
            resolution.emit(Event("no_effect", text, working=working))
            return
        wound = self.levels[rank - 1]
        if wound.boxes:
            event = Event("damage", wound.taken(target.who), working=working, harm=1, by=by)
            self._set(resolution, target, self._wounded(target.health, wound), event)
            shared.report_harm(resolution, target, by, 1)
        else:
            resolution.emit(Event("damage", wound.taken(target.who), working=working))
        if wound.condition:
            conditions.end_named(resolution, target.id, wound.condition)
            timer = Timer("end", target.id)
            conditions.add(resolution, AddCondition(target.id, wound.condition, timer))

    def heal(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        wound, who = self.levels[self._rank_named(harm) - 1], target.who
        key, label = wound.option.key, wound.option.label
        if target.health.get(key):
            text = msg("{who} is healed: {wound}.", who=who, wound=label)
            health = {**target.health, key: target.health[key] - 1}
            self._set(resolution, target, health, Event("heal", text))
        elif wound.condition and target.has_condition(wound.condition):
            conditions.end_named(resolution, target.id, wound.condition)
        else:
            text = msg("{who} has no such wound to heal: {wound}.", who=who, wound=label)
            resolution.emit(Event("no_effect", text))

    def _set(self, resolution: Resolution, target: Combatant, health: Health, event: Event) -> None:
        detail = msg("Now: {wounds}.", wounds=self._described(health))
        shared.change_health(resolution, target, health, event, detail)
