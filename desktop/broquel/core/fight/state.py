"""The state of a fight. Its field names are part of the stored format of logs."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct, json
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.files import Board
from broquel.core.board.grid import Body, Cell, Grid, Point
from broquel.core.board.reach import Facing
from broquel.core.board.walls import Wall
from broquel.core.board.zones import Zones
from broquel.core.caching import cached, shared
from broquel.core.explained import Source, Term
from broquel.core.fields import Record
from broquel.core.formulas.formula import uses_names
from broquel.core.items import Profile, items, profiles
from broquel.core.messages import Who, Words, msg
from broquel.core.modifiers import (
    AWAY,
    CANNOT_ACT,
    Modifier,
    given_by,
    matching,
    modified,
    overriding,
)
from broquel.core.moments import TURN_START

MAX_COMBATANTS = 500
MAX_CONDITIONS = 500
"""On one combatant. Each change to them stores them all, so the cost is their square."""
EVERYONE = "*"
"""In `Combatant.cover`: against all who have no entry of their own."""

ESCAPE_BONUS = "escape_bonus"
"""The name that a game has for its usual test to break free."""

_NESTED = frozenset(sheet.NESTED)
_BEHIND_MODIFIERS = frozenset({"sheet", "conditions", "lost", "overrides"})
_SAME_IN_A_ROLL = ("profiles", "triggers", "whens", "formulas", "is_situational")
_CONDITIONS = attrgetter("conditions")
_MOST_DERIVED = 300
_MOST_RULES = 32

Place = Point | str
"""A cell, or a zone's name."""

StoredRecord = dict[str, Any]
Health = dict[str, int]
"""Counts whose meaning belongs to the game: hit points, or wounds."""


class Timer(Struct, frozen=True):
    """Runs out at the start or end of the turn of `of`, once `turns` more of them have begun."""

    until: Literal["start", "end"]
    of: str
    turns: int = 1


class Sustained(Struct, frozen=True, omit_defaults=True):
    """An ability that its user keeps up."""

    ability: str
    concentration: bool = False
    cells: tuple[Point, ...] = ()
    """Its area, if that stays where it was put."""
    inside: tuple[str, ...] = ()
    """The ids of those who are in its area."""


class Condition(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    label: Words
    rules: StoredRecord = {}
    """Its modifiers and its damage each turn, as they stood when it was given."""
    source: Source = Source.GM
    timer: Timer | None = None
    by: str = ""
    """Its owner: the combatant who gave it, if one did."""
    lasting: bool = False
    """A hit whose damage lands again each turn, rather than a state."""
    given_as: str = ""
    """The name that it was given by, where that is another spelling of `name`."""
    level: int | None = None
    """That of the spell that gave it, if a spell did."""
    part_of: str = ""
    """The id of the owner's condition that it ends with."""
    against: tuple[str, ...] = ()
    """The ids of those against whom its modifiers count. With none, they count against all."""
    sustains: Sustained | None = None
    """It is no state of its holder's, but an ability that the holder keeps up."""
    team_before: str = ""
    """The team that its holder goes back to when it ends, if it changed that."""
    is_form: bool = False
    """Its holder is in another creature's form until it ends."""
    dismisses: bool = False
    """Its holder leaves the fight when it ends."""
    is_quiet: bool = False
    """The log says enough by naming the action that gave it."""

    @property
    def is_aura(self) -> bool:
        """An ability that its holder keeps up by nature: no spell, with no effort and no end."""
        is_kept_up = self.sustains is not None and not self.sustains.concentration
        return is_kept_up and self.timer is None and self.level is None

    def profiles(self) -> Iterator[Profile]:
        """Its triggers and effects, with those that its shorter fields stand for."""
        rules, id = self.rules, f"condition {self.id}"

        def trigger(name: str, on: str, *keys: str, **more: object) -> Profile:
            values = {fields.ON.key: on, **{key: rules[key] for key in keys if key in rules}}
            return Profile(name, self.name, sheet.TRIGGERS, values | more, rules)

        if sheet.DAMAGE.of(rules):
            yield trigger(id, TURN_START.key, sheet.DAMAGE.key, "type")
        for on in fields.SAVE_ENDS.of(rules):
            yield trigger(f"{id} {on}", on, "save", "dc", "magical", ends_itself=True)
        if (dc := fields.ESCAPE.of(rules)) is not None:
            test = {"check": fields.ESCAPE_CHECK.of(rules) or ESCAPE_BONUS, "dc": dc}
            values = {fields.AFFECTS.key: fields.SELF, fields.ENDS_ITSELF.key: True, **test}
            label = msg("Escape from {condition}", condition=self.label)
            yield Profile(f"{id} escape", "Escape", sheet.EFFECTS, values, rules, label)
        if not _NESTED.isdisjoint(rules):
            for profile in profiles("conditions", {sheet.NAME.key: self.name, **rules}):
                yield replace(profile, item=rules)


class TrueForm(Struct, frozen=True):
    """What one in another creature's form goes back to."""

    sheet: StoredRecord
    health: Health | None
    """None where it has the same health in both forms."""


class Combatant(Struct, frozen=True, omit_defaults=True, dict=True):
    id: str
    name: str
    sheet: StoredRecord
    """Its own copy: editing the character later changes no fight."""
    team: str = ""
    health: Health = {}
    out: bool = False
    gone: bool = False
    """It has left. Its place in the order stays, since conditions may be timed by it."""
    initiative: int | None = None
    group: str = ""
    """Combatants with the same group share one initiative."""
    conditions: tuple[Condition, ...] = ()
    lost: tuple[str, ...] = ()
    """The ids of the items that it has lost in this fight."""
    stances: tuple[str, ...] = ()
    """Choices of the game's own, such as declining the defence skill."""
    spent: dict[str, int] = {}
    overrides: dict[str, int] = {}
    at: Place | None = None
    facing: Facing = "N"
    elevation: int = 0
    moved: int = 0
    """Movement spent since its turn began."""
    ran_from: Point | None = None
    """Where its last straight run began. It counts only while `moved` does."""
    cover: dict[str, Cover] = {}
    """Cover set by hand, by the attacker's id or `EVERYONE`."""
    gives_cover: bool = True
    secret: bool = False
    delayed: bool = False
    used: dict[str, int] = {}
    """How much of each part of its budget it has spent since its turn began.

    Under other keys are the rays that it has left, and the turn of what it can do once in one.
    """
    dead: bool = False
    """It is out, and healing does not bring it back."""
    immunities: tuple[str, ...] = ()
    """The abilities that it has met and is now immune to, by `effects.immunity_key`."""
    true_form: TrueForm | None = None
    summoner: str = ""
    """The id of whoever brought it into the fight by an ability."""

    @property
    def as_itself(self) -> "Combatant":
        """As it would be back in its true form. One who is out stays so."""
        own = self.true_form
        if own is None:
            return self
        health = self.health if self.out or own.health is None else own.health
        return replace(self, sheet=own.sheet, health=health, true_form=None)

    @property
    def who(self) -> Who:
        return Who(self.id, self.name)

    @property
    def is_player(self) -> bool:
        return sheet.SIDE.of(self.sheet) == sheet.PLAYER

    @property
    def standing(self) -> bool:
        return not self.out and not self.gone

    @property
    def can_act(self) -> bool:
        return not (self.out or self.gone or self._is_incapable)

    @shared
    def _is_incapable(self) -> bool:
        return bool(self.modifying(CANNOT_ACT.key))

    @property
    def in_play(self) -> bool:
        """It stands here, or a trigger of its own may yet raise it as its turn starts."""
        if self.gone or not self.out:
            return not (self.gone or (self.conditions and self.modifying(AWAY.key)))
        return not self.dead and self.can_rise

    @shared
    def can_rise(self) -> bool:
        return any(fields.WHEN_OUT.of(t.values) for t in self.triggers_on.get(TURN_START.key, ()))

    @shared
    def reach(self) -> int:
        """That of its longest weapon that is no spell, and at least one cell."""
        weapons = (w.values for w in self.held(sheet.WEAPONS) if fields.LEVEL.key not in w.values)
        return max([1, *(weapon.get("reach", 1) for weapon in weapons)])

    @cached
    def body(self) -> Body | None:
        if not isinstance(self.at, tuple):
            return None
        return Body(self.id, self.at, sheet.SIZE.of(self.sheet), self.elevation)

    def updated(self, values: dict[str, Any]) -> "Combatant":
        """A copy with new values, which keeps what it has worked out from the others."""
        copy = replace(self, **values)
        if _BEHIND_MODIFIERS.isdisjoint(values):
            if "derived" not in (own := self.__dict__):
                own["derived"] = self.derived
            (kept := copy.__dict__).update(own)
            if "at" in values or "elevation" in values:
                kept.pop("body", None)
        elif "sheet" not in values:
            copy.__dict__["memo"] = self.memo
        return copy

    @cached
    def memo(self) -> dict[object, Any]:
        """What has been worked out from its sheet. Copies with the same sheet share it."""
        return {}

    @cached
    def derived(self) -> dict[object, Any]:
        """What has been worked out from its sheet, conditions, lost items and overrides.

        Copies share it while those are the same, or when they are the same again. Timers and the
        owners of conditions do not count.
        """
        held = [
            (c.id, c.name, id(c.rules), c.against, c.lasting, c.source) for c in self.conditions
        ]
        key, labels = (
            (*held, self.lost, *self.overrides.items()),
            [c.label for c in self.conditions],
        )
        known: dict[object, dict[object, Any]] = self.memo.setdefault("derived", {})
        if key not in known or known[key]["labels"] != labels:
            if len(known) > _MOST_DERIVED:
                known.clear()
            # It holds the conditions, so that no other rules can come to have the same `id`.
            known[key] = {"labels": labels, "conditions": self.conditions}
        return known[key]

    def with_cached_rules(self, condition: Condition) -> Condition:
        """Reuse an earlier, equal `rules` object, since `derived` is cached by its identity."""
        had = self.memo.setdefault(("rules", condition.id, condition.name), [])
        if condition.rules not in had:
            had[:] = [condition.rules, *had[: _MOST_RULES - 1]]
        return replace(condition, rules=had[had.index(condition.rules)])

    def holds(self, item: Record) -> bool:
        return sheet.EQUIPPED.of(item) and sheet.ID.of(item) not in self.lost

    @shared
    def profiles(self) -> tuple[Profile, ...]:
        """Every use of everything that it has, held or not, and of its conditions."""
        granted = [p for c in self.conditions if c.rules for p in c.profiles()]
        listed = (p for entry in items(self.sheet) for p in profiles(*entry))
        harms = [p for p in granted if sheet.DAMAGE.of(p.item) and sheet.DAMAGE.of(p.values)]
        return (*harms, *listed, *(p for p in granted if p not in harms))

    def condition_with(self, trigger: Profile) -> Condition | None:
        """The condition that a trigger belongs to, if it is not an item's."""
        return next((c for c in self.conditions if c.rules is trigger.item), None)

    def sustaining(self, ability: Profile) -> Condition | None:
        """Its condition that keeps the ability up, or another use of the same item."""
        for condition in self.conditions:
            kept = condition.sustains and self.profile(condition.sustains.ability)
            if kept and (kept.id == ability.id or kept.item is ability.item):
                return condition
        return None

    def paid_level(self, ability: Profile) -> int | None:
        """The level paid for an ability that goes on: further rays, or a spell to use again."""
        if self.used.get(f"rays {ability.id}"):
            return self.used.get(f"level {ability.id}", 0)
        running = self.sustaining(ability) if fields.AGAIN.of(ability.values) else None
        return running.level or 0 if running else None

    def has_used(self, fight: "Fight", key: str) -> bool:
        """Whether it has, in the present turn, done something that it can do once in a turn."""
        return self.used.get(key) == fight.turn_number

    @shared
    def states(self) -> frozenset[tuple[str, bytes]]:
        """Its conditions' names and rules, for caches. Timers and lasting hits change no odds."""
        kept = (c for c in self.conditions if not c.lasting)
        counts = Counter(c.name for c in self.conditions)
        return frozenset((c.name, json.encode((c.rules, c.against, counts[c.name]))) for c in kept)

    def held(self, kind: str) -> list[Profile]:
        """The weapons, shields, armour, effects or traits that it can use now."""
        return list(self._held.get(kind, ()))

    @shared
    def _held(self) -> dict[str, list[Profile]]:
        held: dict[str, list[Profile]] = {}
        for profile in self.profiles:
            if self.holds(profile.item):
                held.setdefault(profile.kind, []).append(profile)
        return held

    def profile(self, id: str) -> Profile | None:
        return self._profiles_by_id.get(id)

    @shared
    def _profiles_by_id(self) -> dict[str, Profile]:
        return {profile.id: profile for profile in reversed(self.profiles)}

    def on_hit(self, weapon: Profile) -> list[Profile]:
        """The effects that follow a hit with `weapon`."""
        ids = [sheet.ID.of(values) for values in weapon.values.get(sheet.ON_HIT, ())]
        return [profile for profile in self.profiles if profile.id in ids] if ids else []

    @shared
    def triggers(self) -> tuple[Profile, ...]:
        """Those of all that it holds. A condition that it has twice triggers once."""
        return tuple({profile.id: profile for profile in self.held(sheet.TRIGGERS)}.values())

    @shared
    def triggers_on(self) -> dict[str, tuple[Profile, ...]]:
        """The same, by the key of their moment."""
        moments = {fields.ON.of(trigger.values) for trigger in self.triggers}
        return {m: tuple(t for t in self.triggers if fields.ON.of(t.values) == m) for m in moments}

    @shared
    def modifiers(self) -> tuple[Modifier, ...]:
        """In the order in which they apply, so a fight's override has the last word."""
        return tuple(self._modifiers())

    def _modifiers(self) -> Iterator[Modifier]:
        for _, item in items(self.sheet):
            if self.holds(item):
                yield from given_by(item, sheet.NAME.of(item), Source.GM, sheet.ID.of(item))
        yield from overriding(sheet.OVERRIDES.of(self.sheet))
        states = [c for c in self.conditions if not c.lasting]
        once_each = {(c.name, c.id if fields.STACKS.of(c.rules) else ""): c for c in states}
        for condition in once_each.values():
            level = sum(other.name == condition.name for other in states)
            for given in given_by(condition.rules, condition.label, condition.source, level=level):
                yield replace(given, against=condition.against) if condition.against else given
        yield from overriding(self.overrides)

    def modifying(
        self, *keys: str, using: Profile | None = None, unmet: bool = False
    ) -> list[Modifier]:
        """Its modifiers to any of `keys`. With `using`, those of its other weapons are left out.

        So are those whose "when" is not known to hold, unless `unmet` asks for them.
        """
        if not self.modifiers:
            return []
        if (found := self._matching.get(keys)) is None:
            found = self._matching[keys] = matching(self.modifiers, *keys)
        if not found:
            return []
        found = [modifier for modifier in found if unmet or not modifier.when]
        if using is None or not found:
            return found
        weapons = {sheet.ID.of(p.item) for p in self.profiles if p.kind == sheet.WEAPONS}
        others = weapons - {sheet.ID.of(using.item)}
        return [modifier for modifier in found if modifier.item not in others]

    @shared
    def _matching(self) -> dict[tuple[str, ...], list[Modifier]]:
        return {}

    def modified(self, term: Term, *keys: str, using: Profile | None = None) -> Term:
        if not self.modifiers:
            return term
        return modified(term, self.modifying(*keys, using=using, unmet=True))

    @shared
    def whens(self) -> tuple[str, ...]:
        """The formulas on which its modifiers depend."""
        return tuple(dict.fromkeys(m.when for m in self.modifiers if m.when))

    @shared
    def formulas(self) -> tuple[str, ...]:
        """All on which the odds of its attacks and effects, and of those on it, depend."""
        abilities = (p.values for p in self.profiles if p.kind != sheet.TRIGGERS)
        return (*self.whens, *dict.fromkeys(text for use in abilities for text in formulas_of(use)))

    @shared
    def harm_formulas(self) -> tuple[str, ...]:
        """Those of them on which the harm that it does depends."""
        harming = (
            p.values
            for p in self.profiles
            if p.kind in (sheet.WEAPONS, sheet.ON_HIT)
            or (p.kind == sheet.EFFECTS and _can_harm(p.values))
        )
        return (*self.whens, *dict.fromkeys(text for use in harming for text in formulas_of(use)))

    @shared
    def is_situational(self) -> bool:
        """Whether which of its modifiers count depends on the roll at hand."""
        return any(modifier.when or modifier.against for modifier in self.modifiers)

    def with_whens_met(self, holds: Callable[[Modifier], bool], other: str) -> "Combatant":
        """A copy for one roll against `other`, in which the modifiers that hold count."""
        counts = tuple(
            [
                None if m.against and other not in m.against else bool(m.when and holds(m))
                for m in self.modifiers
            ]
        )
        if not any(counts) and None not in counts:
            return self
        if counts not in self.derived:
            counting = tuple(
                replace(m, when="") if is_met else m
                for m, is_met in zip(self.modifiers, counts, strict=True)
                if is_met is not None
            )
            same = {name: getattr(self, name) for name in _SAME_IN_A_ROLL}
            same["modifiers"] = counting
            self.derived[counts] = {**same, "derived": same, "memo": {}}
        copy = replace(self)
        copy.__dict__.update(self.derived[counts])
        return copy

    def has_condition(self, name: str) -> bool:
        return any(c.name == name and not c.lasting for c in self.conditions)


_FORMULA_KEYS = frozenset(
    {sheet.DAMAGE.key, sheet.HEAL.key, fields.WHEN.key, fields.ONLY.key, "dc", "check", "opposed"}
    | {fields.TARGET_COUNT.key, "edge", "no_save", "die"}
)


def formulas_of(ability: Record) -> Iterator[str]:
    """Those with names in them, on which its odds depend."""
    for key, value in ability.items():
        if key in _FORMULA_KEYS and isinstance(value, str) and value and uses_names(value):
            yield value
        elif key in (fields.THEN, "extra_damage", "instead"):
            for inner in value:
                yield from formulas_of(inner)


def _can_harm(ability: Record) -> bool:
    return bool(sheet.DAMAGE.of(ability)) or any(map(_can_harm, ability.get(fields.THEN, ())))


def alone(character: Record) -> Combatant:
    """A character outside any fight, for its sheet's numbers."""
    return Combatant("", sheet.NAME.of(character), dict(character))


class Obstacle(Struct, frozen=True, omit_defaults=True):
    """A change to the grid that can end, and the cells to put back afterwards."""

    name: str
    before: tuple[tuple[Point, Cell], ...]
    cover: Cover | None
    """What it turns them into. None leaves their cover as it is."""
    timer: Timer | None
    by: str = ""
    part_of: str = ""
    """The id of its user's condition that it ends with."""
    hp: int | None = None
    difficult: bool = False
    obscures: bool = False
    broken: tuple[tuple[Wall, ...], tuple[Wall, ...]] = ((), ())
    """The thin walls that it broke, and the pieces that it left of them."""
    section: int | None = None
    """How many cells of `before` in a row have `hp` between them. None is all of them."""
    defence: int | None = None
    """With none, every attack on it hits."""
    transparent: bool = False


class Fight(Struct, frozen=True):
    name: str = ""
    system: str = ""
    rulings: StoredRecord = {}
    conditions: tuple[StoredRecord, ...] = ()
    """The campaign's own conditions, for effects and scripts that give one by name."""
    board: Board | None = None
    obstacles: tuple[Obstacle, ...] = ()
    combatants: dict[str, Combatant] = {}
    """By id, in order of entry."""
    order: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    """Those whose place has yet to come up in this round, wherever they now stand in the order."""
    turn: str | None = None
    round: int = 0
    """0 until the fight starts."""
    ended: bool = False
    encounter: str = ""
    """The id of the encounter that it began from. A fight stored in format 1 has none."""
    rules: StoredRecord = {}
    """Its copy of the campaign's own game and house rules."""

    @property
    def present(self) -> list[Combatant]:
        """Everyone who has not left, in the order of turns."""
        return [c for id in self.order if not (c := self.combatants[id]).gone]

    @property
    def actor(self) -> Combatant | None:
        return self.combatants[self.turn] if self.turn else None

    @property
    def turn_number(self) -> int:
        """Different for each turn of the fight, and above 0."""
        return self.round * (MAX_COMBATANTS + 1) + len(self.order) - len(self.waiting) + 1

    @property
    def grid(self) -> Grid | None:
        return self.board if isinstance(self.board, Grid) else None

    @property
    def party(self) -> str:
        """The players' team or, with none, the first combatant's."""
        teams = [c.team for c in self.combatants.values() if not c.gone]
        return sheet.PLAYER if sheet.PLAYER in teams else teams[0]

    @property
    def teams_standing(self) -> list[str]:
        return list(dict.fromkeys(c.team for c in self.combatants.values() if c.in_play))

    @property
    def has_conditions(self) -> bool:
        """Whether any combatant has one."""
        return any(map(_CONDITIONS, self.combatants.values()))

    @property
    def decided(self) -> bool:
        return len({c.team for c in self.combatants.values() if c.in_play}) <= 1

    def enemies(self, of: Combatant) -> list[Combatant]:
        return [other for other in self.present if other.standing and other.team != of.team]

    def separation(self, a: Combatant, b: Combatant) -> tuple[int | None, bool]:
        """Their distance, if the board gives one, and whether no path joins them."""
        if isinstance(self.board, Zones) and isinstance(a.at, str) and isinstance(b.at, str):
            links = self.board.distance(a.at, b.at)
            return links, links is None
        if self.grid and a.body and b.body:
            return reach.distance(a.body, b.body), False
        return None, False
