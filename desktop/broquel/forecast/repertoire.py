"""What a combatant can use now, sorted by what it is for."""

from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct

from broquel.core import ability_fields as fields
from broquel.core import modifiers, sheet
from broquel.core.caching import cached
from broquel.core.fight import attacks, budget, conditions, effects, multiattack, pools
from broquel.core.fight.effect_areas import has_area
from broquel.core.fight.state import Combatant
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.forecast.scoring import OptionScorer, Uses, affordable, crowd, means
from broquel.forecast.values import repeats

_LONGEST = 5
"""What takes more of the budget than this is no thing to do in a fight."""
_COST_OF_A_LEVEL = 0.015
_COST_OF_A_USE = 0.03
_MOST_KNOWN = 50_000
_GRANTS = frozenset({*sheet.NESTED, fields.ESCAPE.key}) - {sheet.TRIGGERS}
"""The keys by which a condition gives its holder something to use."""


class Ready(Struct, frozen=True, dict=True):
    """A weapon, a multiattack or an effect that it can pay for."""

    uses: Uses
    part: str
    """The part of the budget that it takes."""
    count: int
    """How many of that part."""
    level: int
    kept: float
    """What its worth is multiplied by: less for what it spends, more for what goes on."""
    is_attack: bool
    is_area: bool
    has_conditions: bool
    """It has a "when" or a filter, which must be asked each time."""

    @cached
    def key(self) -> str:
        """Equal for the equal ones of one combatant."""
        return repr(([use.id for use in self.uses], self.part, self.count, self.level, self.kept))

    @cached
    def weapon(self) -> Profile | None:
        return next((use for use in self.uses if use.kind == sheet.WEAPONS), None)

    @cached
    def is_offence(self) -> bool:
        return self.is_attack or _is_hostile(self.uses[0])

    @cached
    def is_support(self) -> bool:
        return not self.is_attack and _may_help(self.uses[0])

    @cached
    def crowd(self) -> int:
        return crowd(self.uses[0])

    @cached
    def is_own(self) -> bool:
        """It is used on oneself."""
        return fields.AFFECTS.of(self.uses[0].values) == fields.SELF

    @cached
    def needs_targets(self) -> bool:
        return self.is_attack or effects.needs_targets(self.uses[0])

    @cached
    def is_shot(self) -> bool:
        return self.weapon is not None and sheet.KIND.of(self.weapon.values) != sheet.MELEE

    @cached
    def is_shared(self) -> bool:
        """One use of it, which is no attack, can have several targets."""
        has_several = self.is_area or fields.TARGET_COUNT.key in self.uses[0].values
        return has_several and not self.is_attack


class Repertoire:
    """It is made for one look, and is the key of what that look's choices are worth."""

    def __init__(self, game: Game, choices: Sequence[Ready]) -> None:
        self.offence: dict[str, list[Ready]] = {}
        self.support: dict[str, list[Ready]] = {}
        for ready in choices:
            if ready.is_offence:
                self.offence.setdefault(ready.part, []).append(ready)
            if ready.is_support:
                self.support.setdefault(ready.part, []).append(ready)
        self.has_several_targets = any(
            not each.is_attack or each.has_conditions for each in choices
        )
        held = {*self.offence, *self.support}
        own = [part.key for part in game.schema.budget if part.amount and part != fields.REACTION]
        self.parts = [own[0], *(key for key in (*own[1:], fields.FREE) if key in held)]
        """Those to spend in its own turn, the main one first."""
        gives_more = (
            conditions.leaves_condition(each.uses[0].values) for each in choices if each.is_support
        )
        self.is_plain = len(self.parts) == 1 and not any(gives_more)
        """It has only its main part to spend, and cannot give itself another."""
        self.between_turns = [p.key for p in game.schema.budget if not p.amount and p.key in held]


class Repertoires:
    def __init__(self, scorer: OptionScorer) -> None:
        self._game, self._scorer = scorer.game, scorer
        self._known: dict[Hashable, Repertoire] = {}
        self._choices: dict[Hashable, list[Ready]] = {}

    def of(self, fighter: Combatant) -> Repertoire:
        """The same object for as long as it has the same look, and the same to choose from."""
        known, key = self._known, self._scorer.supplies(fighter)
        if key not in known:
            if len(known) > _MOST_KNOWN:
                known.clear()
                self._choices.clear()
            choices = self._choices_of(fighter)
            alike = self._scorer.look(fighter), tuple([each.key for each in choices])
            if alike not in known:
                known[alike] = Repertoire(self._game, choices)
            known[key] = known[alike]
        return known[key]

    def _choices_of(self, fighter: Combatant) -> list[Ready]:
        """Most conditions leave them as they were."""
        granted = [c.rules for c in fighter.conditions if not _GRANTS.isdisjoint(c.rules)]
        cannot = fighter.can_act, bool(fighter.modifying(modifiers.CANNOT_CAST.key))
        key = self._scorer.kind(fighter), fighter.lost, cannot, means(fighter), repr(granted)
        if key not in self._choices:
            self._choices[key] = list(_choices(self._game, fighter))
        return self._choices[key]


def _choices(game: Game, fighter: Combatant) -> Iterator[Ready]:
    fighter = fighter.updated({"used": {}})  # Rays that are left of one use are no choice.
    is_concentrating = any(c.sustains and c.sustains.concentration for c in fighter.conditions)
    for uses in _everything(game, fighter):
        first = uses[0]
        goes_on = pools.goes_on(fighter, first)
        if not goes_on and is_concentrating and fields.CONCENTRATION.of(first.values):
            continue
        if not goes_on and fighter.sustaining(first):
            continue
        if any(attacks.why_cannot_act(fighter, first)):
            continue
        ready = _ready(fighter, uses, goes_on)
        if ready.count <= _LONGEST and (ready.is_attack or _is_for_tactics(first)):
            yield ready


def _everything(game: Game, fighter: Combatant) -> list[Uses]:
    singles = (*fighter.held(sheet.WEAPONS), *filter(_is_for_tactics, fighter.held(sheet.EFFECTS)))
    listed = [
        *(routine.uses for routine in multiattack.multiattacks(fighter)),
        *((use,) * attacks.rays(game, fighter, use) for use in singles),
    ]
    return [paid for uses in listed if (paid := tuple(affordable(fighter, uses)))]


def _ready(fighter: Combatant, uses: Uses, goes_on: bool) -> Ready:
    main = next((use for use in uses if use.kind == sheet.WEAPONS), uses[0])
    level, costs = pools.level_of(fighter, main), pools.costs(fighter, main)
    spent = sum(_COST_OF_A_LEVEL * p.level or _COST_OF_A_USE for p, _ in costs if not p.recharge)
    filters = (fields.WHEN, fields.ONLY, fields.UP_TO_HP, fields.SPARES_USER, fields.IMMUNE_AFTER)
    return Ready(
        uses,
        *budget.next_use(fighter, main),
        level,
        (1 - spent) * (1 if goes_on else repeats(main)),
        is_attack=main.kind == sheet.WEAPONS,
        is_area=main.kind != sheet.WEAPONS and has_area(main),
        has_conditions=any(field.of(main.values) for field in filters),
    )


def is_weighed(effect: Profile) -> bool:
    """Whether the scorer can tell what it is worth."""
    values = effect.values
    tells = (sheet.DAMAGE.key, sheet.HEAL.key, sheet.CONDITION.key, fields.GIVES, fields.THEN)
    only_triggers = values.get(fields.GIVES_TRIGGERS) and not any(map(values.get, tells))
    return not (only_triggers or fields.TEMPORARY.of(values)) and _is_for_tactics(effect)


def _is_for_tactics(effect: Profile) -> bool:
    return not _is_left_to_gm(effect) and (_is_hostile(effect) or _may_help(effect))


def _is_left_to_gm(effect: Profile) -> bool:
    """Walls need a judgement of the ground that no odds give, and creatures a bestiary."""
    if fields.CREATURE.of(effect.values) or fields.LEAVES.of(effect.values):
        return True
    return any(shape.of(effect.values) is not None for shape in (sheet.WALL, sheet.RING))


def _is_hostile(effect: Profile) -> bool:
    values = effect.values
    if fields.AFFECTS.of(values) in (fields.SELF, fields.ALLIES) or sheet.HEAL.of(values):
        return False
    return effects.needs_targets(effect) or has_area(effect) or fields.AFFECTS.key in values


def _may_help(effect: Profile) -> bool:
    values = effect.values
    if values.get("save") or sheet.DAMAGE.of(values) or fields.AFFECTS.of(values) == fields.ENEMIES:
        return False
    frees = fields.ENDS.of(values) or fields.ENDS_ITSELF.of(values)
    return bool(sheet.HEAL.of(values) or frees or conditions.leaves_condition(values))
