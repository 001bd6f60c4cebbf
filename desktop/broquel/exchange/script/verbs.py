"""A script's step as the engine's actions."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from broquel.core import encounter, sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.board.cover import Cover
from broquel.core.board.files import read_point
from broquel.core.errors import BadInput, Refused, at
from broquel.core.fields import Record
from broquel.core.fight import actions as do
from broquel.core.fight import conditions, effects, multiattack, pools, triggers
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.choices import Answer, ChoiceRequest, Chooser, WithSlot
from broquel.core.fight.effect_areas import is_around_user
from broquel.core.fight.state import EVERYONE, Combatant, Fight, Timer
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.exchange.native import CharacterIndex
from broquel.exchange.script import naming

_ADVANTAGES = {"advantage": 1, "disadvantage": -1}


def _names_of(fighter: Combatant, trigger: Profile) -> set[str]:
    """Its own, and that of the attack or spell that it uses."""
    used = triggers.used_by(fighter, trigger)
    return set(map(fold, (trigger.id, trigger.name, used.name if used else trigger.name)))


class Verbs:
    """Each `do` has a method `_do_…`, but for the game's own actions."""

    def __init__(
        self,
        game: Game,
        fight: Fight,
        index: CharacterIndex,
        step: Record,
        following: object = None,
    ) -> None:
        """`following` is the next step, as the file has it."""
        self.following = following
        self.game, self.fight, self.index, self.step = game, fight, index, step

    def actions(self) -> list[do.Action]:
        build: Callable[[], list[do.Action]]
        build = getattr(self, f"_do_{self.step['do']}", self._special)
        return [
            replace(action, on_hit_waits=True)
            if isinstance(action, do.Attack) and self._on_hit_waits(action)
            else action
            for action in build()
        ]

    def _on_hit_waits(self, attack: do.Attack) -> bool:
        """With the ruling off, or where the next step plays it, so that it lands only once."""
        if not sheet.AUTOMATIC_ON_HIT.of(self.fight.rulings):
            return True
        step = self.following
        if not isinstance(step, Mapping) or step.get("do") != "effect":
            return False
        attacker = self.fight.combatants[attack.who]
        weapon = attacker.profile(attack.using)
        if weapon is None or fold(str(step.get("who"))) != fold(attacker.name):
            return False
        named = multiattack.named(attacker, str(step.get("with")), sheet.EFFECTS, sheet.ON_HIT)
        return any(effect in named for effect in attacker.on_hit(weapon))

    def chooser(self) -> Chooser:
        """It takes the choices that the step's `react` names, and no others."""
        wanted: set[tuple[str, str]] = set()
        with at("react"):
            for who, name in self.step.get("react", {}).items():
                fighter = naming.combatant(self.fight, who)
                named = multiattack.named(fighter, name, sheet.TRIGGERS) or [
                    trigger
                    for listed in (fighter.triggers, *self.game.triggers.values())
                    for trigger in listed
                    if fold(name) in _names_of(fighter, trigger)
                ]
                if not named:
                    raise naming.lacks(fighter, name, (t.name for t in fighter.triggers), who)
                wanted.update((fighter.id, trigger.id) for trigger in named)

        def answer(request: ChoiceRequest) -> Answer:
            if (request.who.id, request.trigger.id) not in wanted:
                return False
            return WithSlot(self.step["level"]) if self._level_is_for(request) else True

        return answer

    def _level_is_for(self, request: ChoiceRequest) -> bool:
        """A weapon that is no spell leaves the step's `level` to a slot that its hit spends."""
        if self.step["do"] != "attack" or "level" not in self.step:
            return False
        least = LEVEL.of(request.trigger.values)
        if not least or request.who.id != self._id("who") or least > self.step["level"]:
            return False
        return not any(LEVEL.of(weapon.values) for weapon in self._profiles(sheet.WEAPONS))

    def _fighter(self, key: str) -> Combatant:
        with at(key):
            return naming.combatant(self.fight, self.step[key])

    def _id(self, key: str) -> str:
        return self._fighter(key).id

    def _cover(self) -> Cover | None:
        return Cover.named(self.step["cover"]) if "cover" in self.step else None

    def _profiles(self, *kinds: str) -> list[Profile]:
        return naming.profiles(self._fighter("who"), self.step["with"], *kinds)

    def _items(self, preferred: Callable[[Record], bool]) -> list[str]:
        return naming.item_ids(self._fighter("who"), self.step["item"], preferred)

    def _special(self) -> list[do.Action]:
        target = self._id("target") if "target" in self.step else ""
        return [do.Special(self._id("who"), self.step["do"], target)]

    def _do_start(self) -> list[do.Action]:
        return [do.Start(self.step.get("grouped", False))]

    def _do_next(self) -> list[do.Action]:
        return [do.Next()]

    def _do_end(self) -> list[do.Action]:
        return [do.End()]

    def _do_delay(self) -> list[do.Action]:
        return [do.Delay(self._id("after") if "after" in self.step else None)]

    def _do_initiative(self) -> list[do.Action]:
        return [do.SetInitiative(self._id("who"), self.step["total"])]

    def _do_attack(self) -> list[do.Action]:
        """Where a name fits several profiles, the first that the rules allow is meant."""
        who, target, step = self._id("who"), self._id("target"), self.step
        advantage: Any = _ADVANTAGES.get(step.get("edge", ""), 0)
        details = self._cover(), step.get("distance"), step.get("answer", ""), advantage
        attacks = [
            do.Attack(who, target, weapon.id, *details, level=step.get("level"))
            for weapon in self._profiles(sheet.WEAPONS)
        ]
        allowed = (
            a for a in attacks if len(attacks) > 1 and AttackOdds(self.game, self.fight, a).allowed
        )
        return [next(allowed, attacks[0])]

    def _do_multiattack(self) -> list[do.Action]:
        fighter, name = self._fighter("who"), self.step.get("with", "")
        known = multiattack.multiattacks(fighter)
        for routine in known:
            if fold(name) in ("", fold(routine.name)):
                return routine.actions(fighter.id, self._id("target"))
        raise naming.lacks(
            fighter, name or "multiattack", (routine.name for routine in known), "with"
        )

    def _do_effect(self) -> list[do.Action]:
        step = self.step
        effect = self._profiles(sheet.EFFECTS, sheet.ON_HIT)[0]
        given = step.keys() & {"origin", "targets"}
        is_aimed = effects.needs_targets(effect) and not is_around_user(effect)
        if len(given) > 1 or (is_aimed and not given):
            raise BadInput(msg("give either “origin” or “targets”"))
        targets = self._targets()
        cover = step.get("cover", {})
        with at("cover"):
            if isinstance(cover, str):
                covers = dict.fromkeys(targets or self.fight.combatants, Cover.named(cover))
            else:
                covers = {
                    naming.combatant(self.fight, name).id: Cover.named(key)
                    for name, key in cover.items()
                }
        origin = read_point(step["origin"]) if "origin" in step else None
        cast = do.Cast(self._id("who"), effect.id, targets, origin, covers, step.get("level"))
        creature = self._creature(step["creature"]) if "creature" in step else None
        return [
            replace(cast, towards=step.get("towards"), creature=creature, count=step.get("count"))
        ]

    def _creature(self, name: str) -> Record:
        """One of the campaign's, or one that only spells make."""
        with at("creature"):
            try:
                return self.index.find(name)
            except BadInput:
                for creature in self.game.made_creatures():
                    if fold(name) in map(fold, (sheet.NAME.of(creature), *sheet.TAGS.of(creature))):
                        return creature
                raise

    def _targets(self) -> tuple[str, ...]:
        with at("targets"):
            names = self.step.get("targets", ())
            return tuple(naming.combatant(self.fight, name).id for name in names)

    def _do_save(self) -> list[do.Action]:
        rules = {key: v for key, v in self.step.items() if key in self.game.schema.hazard.by_key}
        label = None if "name" in rules else msg("a save")
        return [
            do.Hazard(
                self._targets(),
                {"magical": False, **rules}
                if "magical" in self.game.schema.hazard.by_key
                else rules,
                label,
            )
        ]

    def _do_move(self) -> list[do.Action]:
        step = self.step
        if not step.keys() & {"to", "facing", "elevation"}:
            raise BadInput(msg("give “to”, “facing” or “elevation”"))
        to = encounter.read_place(step["to"]) if "to" in step else None
        facing = encounter.facing_of(step) if "facing" in step else None
        return [do.Move(self._id("who"), to, facing, step.get("elevation"))]

    def _do_door(self) -> list[do.Action]:
        return [do.SetDoor(self.step["at"], self.step.get("open", True))]

    def _do_attack_wall(self) -> list[do.Action]:
        who, weapon = self._id("who"), self._profiles(sheet.WEAPONS)[0]
        advantage: Any = _ADVANTAGES.get(self.step.get("edge", ""), 0)
        return [
            do.AttackObstacle(who, self.step["at"], weapon.id, advantage, self.step.get("level"))
        ]

    def _do_damage_wall(self) -> list[do.Action]:
        return [do.DamageObstacle(self.step["at"], self.step["amount"])]

    def _do_lose(self) -> list[do.Action]:
        fighter = self._fighter("who")
        return [do.Lose(fighter.id, item) for item in self._items(fighter.holds)]

    def _do_pick_up(self) -> list[do.Action]:
        fighter = self._fighter("who")
        lost = self._items(lambda item: sheet.ID.of(item) in fighter.lost)
        return [do.PickUp(fighter.id, item) for item in lost]

    def _do_equip(self) -> list[do.Action]:
        on = self.step.get("equipped", True)
        others = self._items(lambda item: sheet.EQUIPPED.of(item) != on)
        return [do.Equip(self._id("who"), item, on) for item in others]

    def _do_damage(self) -> list[do.Action]:
        get = self.step.get
        return [do.Damage(self._id("target"), get("amount", 0), get("type", ""), get("wound", ""))]

    def _do_heal(self) -> list[do.Action]:
        get = self.step.get
        return [
            do.Heal(self._id("target"), get("amount", 0), get("wound", ""), get("temporary", False))
        ]

    def _do_condition(self) -> list[do.Action]:
        step, target = self.step, self._id("target")
        of = self._id("of") if "of" in step else target
        is_timed = step.keys() & {"until", "of", "turns"}
        timer = Timer(step.get("until", "end"), of, step.get("turns", 1)) if is_timed else None
        own = {key: step[key] for key in self.game.schema.condition.by_key if key in step}
        rules = self.game.schema.condition.read(own) if own.keys() - {"name"} else None
        return [do.AddCondition(target, step["name"], timer, rules)]

    def _do_end_condition(self) -> list[do.Action]:
        target, name = self._fighter("target"), self.step["name"]
        names = fold(name), fold(conditions.look_up(self.game, self.fight, name).name)
        ending = [c for c in target.conditions if fold(c.name) in names]
        if not ending:
            raise Refused(
                msg("{who} does not have {condition}.", who=target.who, condition=name), False
            )
        return [do.RemoveCondition(target.id, condition.id) for condition in ending]

    def _do_join(self) -> list[do.Action]:
        with at("character"):
            return [encounter.joining(self.step, self.index.find(self.step["character"]))]

    def _do_leave(self) -> list[do.Action]:
        return [do.Leave(self._id("who"))]

    def _do_cover(self) -> list[do.Action]:
        against = self._id("against") if "against" in self.step else EVERYONE
        return [do.SetCover(self._id("target"), self._cover(), against)]

    def _do_override(self) -> list[do.Action]:
        fighter = self._fighter("who")
        key = naming.stat_key(fighter, self.step["number"])
        return [do.Override(fighter.id, key, self.step.get("value"))]

    def _do_spend(self) -> list[do.Action]:
        fighter, name = self._fighter("who"), self.step["pool"]
        keys = (pool.key for pool in pools.pools(fighter) if fold(str(pool.name)) == fold(name))
        return [do.Spend(fighter.id, next(keys, name), self.step.get("amount", 1))]

    def _do_note(self) -> list[do.Action]:
        return [do.Note(self.step.get("note", ""), self.step.get("public", False))]
