"""Wounds and shock. An attack's outcome is a wound's rank: 0 for none, 1 for shock, and up."""

from collections.abc import Mapping

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.explained import Term
from broquel.core.fields import Choice, Option, Record
from broquel.core.fight import conditions
from broquel.core.fight.actions import AddCondition
from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Health, Timer
from broquel.core.game import Harm, HealthGauge, HealthRules, Resolution
from broquel.core.messages import Words, counted, msg
from broquel.core.phrases import listed
from broquel.systems import shared
from broquel.systems.eido import sheet as s

_RANKS = (s.NO_WOUND, *s.WOUNDS)
_COUNTED = (s.LIGHT, s.GRAVE, s.MORTAL, s.KILLING)
LIGHT_IN_GRAVE = 3
GRAVE_TO_FALL = 3
_WOUND = Choice("wound", msg("Wound"), required=True, options=s.WOUNDS)


def rank_of(rulings: Record, roll: int) -> int:
    """Read a damage roll on the table."""
    table = s.TABLE.of(rulings)
    return sum(roll >= table[wound.key] for wound in s.WOUNDS)


def _wounded(health: Health, wound: str) -> Health:
    after = {**health, wound: health[wound] + 1}
    graves, lights = divmod(after[s.LIGHT], LIGHT_IN_GRAVE)
    return {**after, s.LIGHT: lights, s.GRAVE: after[s.GRAVE] + graves}


def _described(health: Health) -> Words:
    counts = (
        counted("{n} killing", "{n} killing", health[s.KILLING]),
        counted("{n} mortal", "{n} mortal", health[s.MORTAL]),
        counted("{n} grave", "{n} grave", health[s.GRAVE]),
        counted("{n} light", "{n} light", health[s.LIGHT]),
    )
    return listed(count for count in counts if count.args["n"]) or msg("unhurt")


def _named(harm: Harm) -> Option:
    if not harm.wound:
        raise BadInput(msg("this game counts wounds: give a wound, not an amount"))
    key = _WOUND.read(harm.wound)
    return next(wound for wound in s.WOUNDS if wound.key == key)


class Wounds(HealthRules):
    counts_points = False
    wounds = s.WOUNDS
    odds_key = "wounds"

    def entering(self, fighter: Combatant) -> Health:
        carried = sheet.HEALTH.of(sheet.PRESENT.of(fighter.sheet))
        return {wound: carried.get(wound, 0) for wound in _COUNTED}

    def is_out(self, health: Health) -> bool:
        return health[s.GRAVE] >= GRAVE_TO_FALL or bool(health[s.MORTAL] or health[s.KILLING])

    def gauge(self, fighter: Combatant) -> HealthGauge:
        """In light wounds."""
        health, full = fighter.health, LIGHT_IN_GRAVE * GRAVE_TO_FALL
        left = full - health[s.LIGHT] - LIGHT_IN_GRAVE * health[s.GRAVE]
        return HealthGauge(0 if self.is_out(health) else left, full, _described(health))

    def drops(self, fighter: Combatant, outcome: int) -> bool:
        wound = _RANKS[outcome].key
        return (
            not fighter.out and wound in _COUNTED and self.is_out(_wounded(fighter.health, wound))
        )

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        return {"wounds": dict(fighter.health)}

    def outcome(self, outcome: int) -> Option:
        return _RANKS[outcome]

    def suffer(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        self.inflict(resolution, target, _named(harm), harm.by)

    def inflict(
        self,
        resolution: Resolution,
        target: Combatant,
        wound: Option,
        by: str,
        working: tuple[Term, ...] = (),
    ) -> None:
        who = target.who
        if wound is s.NO_WOUND:
            resolution.emit(
                Event("no_effect", msg("{who} takes no wound.", who=who), working=working)
            )
        elif wound.key == s.SHOCK:
            resolution.emit(Event("damage", msg("{who} is in shock.", who=who), working=working))
            conditions.end(resolution, target.id, lambda condition: condition.name == s.SHOCK)
            conditions.add(resolution, AddCondition(target.id, s.SHOCK, Timer("end", target.id)))
        else:
            text = msg("{who} takes a {wound}.", who=who, wound=wound.label)
            event = Event("damage", text, working=working, harm=1, by=by)
            self._set(resolution, target, _wounded(target.health, wound.key), event)
            shared.report_harm(resolution, target, by, 1)

    def heal(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        wound, who = _named(harm), target.who
        if wound.key == s.SHOCK and target.has_condition(s.SHOCK):
            conditions.end(resolution, target.id, lambda condition: condition.name == s.SHOCK)
        elif target.health.get(wound.key):
            text = msg("{who} is healed of a {wound}.", who=who, wound=wound.label)
            health = {**target.health, wound.key: target.health[wound.key] - 1}
            self._set(resolution, target, health, Event("heal", text))
        else:
            resolution.emit(
                Event("no_effect", msg("{who} has no {wound} to heal.", who=who, wound=wound.label))
            )

    def _set(self, resolution: Resolution, target: Combatant, health: Health, event: Event) -> None:
        detail = msg("Now: {wounds}.", wounds=_described(health))
        shared.change_health(resolution, target, health, event, detail)


HEALTH = Wounds()
