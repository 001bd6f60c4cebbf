"""Hit points with resistances, temporary hit points and death saves."""

from collections.abc import Mapping

from broquel.core.errors import Refused
from broquel.core.explained import Source, Term, total
from broquel.core.fields import Record
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import Harm, HealthGauge, Resolution
from broquel.core.messages import Message, msg
from broquel.core.rolling import RollRequest, rolled
from broquel.systems.d20 import damage, numbers
from broquel.systems.d20 import sheet as s
from broquel.systems.hit_points import FULL, TEMPORARY, HitPoints

SUCCESSES, FAILURES = "successes", "failures"
ENOUGH = 3
DEATH_SAVE_DC = 10


def makes_death_saves(fighter: Combatant, rulings: Record) -> bool:
    return fighter.is_player and s.DEATH_SAVES.of(rulings)


def is_dying(fighter: Combatant, rulings: Record) -> bool:
    if not fighter.out or fighter.gone or not makes_death_saves(fighter, rulings):
        return False
    return max(fighter.health.get(SUCCESSES, 0), fighter.health.get(FAILURES, 0)) < ENOUGH


def _standing_of(successes: int, failures: int) -> Message:
    if failures >= ENOUGH:
        return msg("dead")
    if successes >= ENOUGH:
        return msg("stable")
    return msg("saved {successes}, failed {failures}", successes=successes, failures=failures)


class D20Health(HitPoints):
    types = s.TYPE
    has_temporary = True

    def protected(self, target: Combatant, harm: Harm) -> Term:
        type = s.TYPE.read(harm.type)
        amount = total(damage.label(type), harm.amount, source=Source.GAME)
        return damage.resisting(target, type, ())(amount)

    def gauge(self, fighter: Combatant) -> HealthGauge:
        gauge = super().gauge(fighter)
        counts = fighter.health.get(SUCCESSES, 0), fighter.health.get(FAILURES, 0)
        return HealthGauge(gauge.left, gauge.full, _standing_of(*counts)) if any(counts) else gauge

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        return {**super().report(fighter), "temporary_hp": fighter.health.get(TEMPORARY, 0)}

    def takes_turn(self, fighter: Combatant, rulings: Record) -> bool:
        return fighter.standing or is_dying(fighter, rulings)

    def past_zero(
        self, resolution: Resolution, before: Combatant, excess: int, critical: bool
    ) -> None:
        """A maximum's worth past 0 kills. Less, to one already down, is a failed save or two."""
        fighter = resolution[before.id]
        if not makes_death_saves(fighter, resolution.fight.rulings):
            return
        failures = fighter.health.get(FAILURES, 0)
        successes = fighter.health.get(SUCCESSES, 0) % ENOUGH  # The stable start again.
        if excess >= fighter.health[FULL]:
            self._count(resolution, fighter, successes, ENOUGH)
        elif before.out:
            self._count(resolution, fighter, successes, failures + (2 if critical else 1))

    def death_save(self, resolution: Resolution, fighter: Combatant) -> None:
        if not fighter.out:
            raise Refused(msg("{who} is not dying.", who=fighter.who), forceable=False)
        if not is_dying(fighter, resolution.fight.rulings):
            resolution.forbid(msg("{who} makes no death saves.", who=fighter.who))
        resolution.note_turn(fighter)
        label = msg("Death save")
        die = rolled(resolution, RollRequest("death_save", fighter.who, label, numbers.D20))
        roll = total(label, die, source=Source.GAME, owner=fighter.id)
        text = msg("{who} makes a death save against {n}.", who=fighter.who, n=DEATH_SAVE_DC)
        resolution.emit(Event("action", text, working=(roll,)))
        successes, failures = fighter.health.get(SUCCESSES, 0), fighter.health.get(FAILURES, 0)
        if die.value == 20:
            self.heal(resolution, fighter, Harm(Term("", 1)))
        elif die.value >= DEATH_SAVE_DC:
            self._count(resolution, fighter, successes + 1, failures)
        else:
            self._count(resolution, fighter, successes, failures + (2 if die.value == 1 else 1))

    def _count(
        self, resolution: Resolution, fighter: Combatant, successes: int, failures: int
    ) -> None:
        successes, failures = min(successes, ENOUGH), min(failures, ENOUGH)
        health = {**fighter.health, SUCCESSES: successes, FAILURES: failures}
        state = _standing_of(successes, failures)
        text = msg("Death saves of {who}: {state}.", who=fighter.who, state=state)
        resolution.emit(Event("death_saves", text, Update(fighter.id, health=health)))


HEALTH = D20Health()
