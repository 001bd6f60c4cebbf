"""Hit points in a game that is a file, and harm that comes with no attack roll."""

from collections.abc import Callable, Mapping

from broquel.core import sheet
from broquel.core.explained import Source, Term, at_least, minus, total
from broquel.core.fields import Record
from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Health
from broquel.core.game import (
    Harm,
    HealthGauge,
    Resolution,
)
from broquel.core.messages import Words, msg
from broquel.systems.game_file import terms
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.names import DAMAGE, HP
from broquel.systems.game_file.scope import Scope
from broquel.systems.hit_points import FULL, LEFT, HitPoints
from broquel.systems.shared import change_health

_BEYOND, _BEYOND_FULL = "beyond", "beyond_max"


class FileHitPoints(HitPoints):
    def __init__(self, definition: Definition, scope_of: Callable[[Combatant, str], Scope]) -> None:
        """`scope_of` takes a combatant and a type of damage."""
        self._definition, self._scope_of = definition, scope_of
        self.types = definition.fields.types if definition.fields.types.options else None

    def maximum(self, fighter: Combatant) -> Term:
        return self._scope_of(fighter, "").number(HP)

    @property
    def _is_typed(self) -> bool:
        return self._definition.names.number(HP).names_key("typed_hp")

    def quick_sheet(self, name: str, amount: int) -> Record:
        quick = super().quick_sheet(name, amount)
        return quick if self._is_typed else {**quick, sheet.OVERRIDES.key: {HP: amount}}

    def rolled_sheet(
        self, resolution: Resolution, fighter: Combatant
    ) -> tuple[Record, Term] | None:
        return super().rolled_sheet(resolution, fighter) if self._is_typed else None

    def protected(self, target: Combatant, harm: Harm) -> Term:
        type = self.types.read(harm.type) if self.types else ""
        return self.less_protection(harm.amount, target, type, lowest=0)

    def less_protection(self, amount: Term, target: Combatant, type: str, lowest: int) -> Term:
        definition, scope = self._definition, self._scope_of(target, type)
        text = definition.record.get("harm", {}).get("protection", "")
        stopped = terms.flattened(scope.term(scope.formula(text))) if type or lowest else ()
        if not stopped and not lowest:
            return amount
        source = definition.source_of(definition.numbers[DAMAGE])
        damage = total(sheet.DAMAGE.label, amount, *map(minus, stopped), source=source)
        return at_least(lowest, damage, source if lowest else Source.RULING)

    def lowest_hit(self, target: Combatant) -> int:
        text = self._definition.attack.get("minimum", "")
        return max(0, self._scope_of(target, "").value(text))


class OverflowingHitPoints(FileHitPoints):
    """What hit points cannot take comes off an attribute, and it is out when both are gone."""

    kept_when_standing = (*FileHitPoints.kept_when_standing, _BEYOND, _BEYOND_FULL)

    @property
    def attribute(self) -> str:
        key: str = self._definition.record["harm"]["overflow"]
        return key

    def entering(self, fighter: Combatant) -> Health:
        carried = sheet.HEALTH.of(sheet.PRESENT.of(fighter.sheet))
        full = max(0, self._scope_of(fighter, "").attribute(self.attribute).value)
        lost = max(0, carried.get(_BEYOND_FULL, 0) - carried.get(_BEYOND, 0))
        return {**super().entering(fighter), _BEYOND: max(0, full - lost), _BEYOND_FULL: full}

    def is_out(self, health: Health) -> bool:
        return not (health[LEFT] or health[_BEYOND])

    def reserve(self, fighter: Combatant) -> int:
        return fighter.health[LEFT] + fighter.health[_BEYOND]

    def gauge(self, fighter: Combatant) -> HealthGauge:
        health = fighter.health
        beyond = f"{self.attribute} {health[_BEYOND]}/{health[_BEYOND_FULL]}"
        label = f"{health[LEFT]}/{health[FULL]}, {beyond}"
        return HealthGauge(self.reserve(fighter), health[FULL] + health[_BEYOND_FULL], label)

    def tracks(self, fighter: Combatant) -> list[tuple[Words, int, int]]:
        """The label, the boxes and the marks of hit points, and then of the attribute."""
        health = fighter.health
        return [
            (msg("Hit points"), health[FULL], health[FULL] - health[LEFT]),
            (self.attribute, health[_BEYOND_FULL], health[_BEYOND_FULL] - health[_BEYOND]),
        ]

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        return {**super().report(fighter), "attributes": {self.attribute: fighter.health[_BEYOND]}}

    def past_zero(
        self, resolution: Resolution, before: Combatant, excess: int, critical: bool
    ) -> None:
        fighter = resolution[before.id]
        if lost := min(excess, fighter.health[_BEYOND]):
            health = {**fighter.health, _BEYOND: fighter.health[_BEYOND] - lost}
            text = msg(
                "{who} loses {n} {attribute}.", who=fighter.who, n=lost, attribute=self.attribute
            )
            detail = msg("{left} of {full} left.", left=health[_BEYOND], full=health[_BEYOND_FULL])
            by = resolution.events[-1].by
            change_health(
                resolution, fighter, health, Event("damage", text, harm=lost, by=by), detail
            )
