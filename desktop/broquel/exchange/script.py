"""An encounter's script: steps that name things as a GM does, played on the engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from broquel.core import encounter, sheet
from broquel.core.board.cover import Cover
from broquel.core.board.files import read_point
from broquel.core.errors import BadInput, Refused, at
from broquel.core.fields import Record, entries, expected, whole
from broquel.core.fight import actions as do
from broquel.core.fight import engine, pools, roster, routines, turns
from broquel.core.fight.history import History
from broquel.core.fight.prospects import Prospect
from broquel.core.fight.state import EVERYONE, Combatant, Timer
from broquel.core.game import Game
from broquel.core.items import Profile, items
from broquel.core.messages import Words, msg
from broquel.core.names import fold, suggesting
from broquel.core.rolling import Roller, TypedDice
from broquel.exchange.native import CharacterIndex
from broquel.exchange.steps import read_step

_EDGES = {"advantage": 1, "disadvantage": -1}


class Outcome(Struct, frozen=True):
    do: str
    refusal: Words | None = None


def play(
    game: Game, history: History, script: Sequence[object], index: CharacterIndex, roller: Roller
) -> list[Outcome]:
    """Play each step. One that the rules forbid changes nothing; bad input stops the script."""
    outcomes = []
    for number, value in enumerate(script, 1):
        with at("script", msg("step {n}", n=number)):
            step = read_step(game, value)
            try:
                _Step(game, history, index, step).play(roller)
            except Refused as refusal:
                outcomes.append(Outcome(step["do"], refusal.cause))
            else:
                outcomes.append(Outcome(step["do"]))
    return outcomes


class _Step:
    def __init__(self, game: Game, history: History, index: CharacterIndex, step: Record) -> None:
        self.game, self.history, self.index, self.step = game, history, index, step
        self.fight = history.fight

    def play(self, roller: Roller) -> None:
        verb = self.step["do"]
        if verb in ("undo", "redo"):
            (self.history.undo if verb == "undo" else self.history.redo)()
            return
        build: Callable[[], Sequence[do.Action]] = getattr(self, f"_do_{verb}", self._special)
        actions = build()
        with at("dice"):
            dice = TypedDice(dict(self._dice()), roller)
        step = engine.resolve(self.game, self.fight, actions, dice, self.step.get("force", False))
        if step.events:
            self.history.push(step)

    def _dice(self) -> Iterator[tuple[str, int]]:
        given = self.step.get("dice")
        if given is None:
            return
        if self.step["do"] == "join" and not isinstance(given, dict):
            yield turns.initiative_key(roster.next_id(self.fight)), whole(given)
        elif self.step["do"] in ("start", "join"):
            for name, shown in _by_name(given):
                is_new = self.step["do"] == "join"
                id = roster.next_id(self.fight) if is_new else self._named(name).id
                with at(name):
                    yield turns.initiative_key(id), whole(shown)
        else:
            for key, shown in _by_name(given):
                with at(key):
                    yield from self._rolls(key, shown)

    def _rolls(self, key: str, shown: object) -> Iterator[tuple[str, int]]:
        if key == "saves":
            yield from ((f"save.{self._named(n).id}", whole(die)) for n, die in _by_name(shown))
        elif key == "damage" and isinstance(shown, list):
            for number, part in enumerate(entries(shown), 1):
                yield "damage" if number == 1 else f"damage.{number}", whole(part)
        elif key in _ROLLS:
            yield key, whole(shown)
        else:
            raise BadInput(
                suggesting(msg("there is no roll called “{name}”", name=key), key, _ROLLS)
            )

    def _named(self, name: str) -> Combatant:
        everyone = sorted(self.fight.combatants.values(), key=lambda combatant: combatant.gone)
        found = [c for c in everyone if c.name == name] or [
            c for c in everyone if fold(c.name) == fold(name)
        ]
        if not found:
            unknown = msg("nobody in the fight is called “{name}”", name=name)
            raise BadInput(suggesting(unknown, name, (combatant.name for combatant in everyone)))
        return found[0]

    def _fighter(self, key: str) -> Combatant:
        with at(key):
            return self._named(self.step[key])

    def _id(self, key: str) -> str:
        return self._fighter(key).id

    def _cover(self) -> Cover | None:
        return Cover.named(self.step["cover"]) if "cover" in self.step else None

    def _profiles(self, *kinds: str) -> list[Profile]:
        fighter, name = self._fighter("who"), self.step["with"]
        if found := routines.named(fighter, name, *kinds):
            return found
        known = (profile.name for profile in fighter.profiles if profile.kind in kinds)
        raise _lacks(fighter, name, known, "with")

    def _items(self, preferred: Callable[[Record], bool]) -> list[str]:
        """One item of the name from each list, since a file may list a tonfa in two."""
        fighter, name = self._fighter("who"), self.step["item"]
        alike = [e for e in items(fighter.sheet) if fold(name) == fold(sheet.NAME.of(e[1]))]
        if not alike:
            raise _lacks(fighter, name, (sheet.NAME.of(i) for _, i in items(fighter.sheet)), "item")
        chosen = [entry for entry in alike if preferred(entry[1])] or alike[:1]
        return list({key: sheet.ID.of(item) for key, item in chosen[::-1]}.values())

    def _special(self) -> list[do.Action]:
        return [do.Special(self._id("who"), self.step["do"])]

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
        edge: Any = _EDGES.get(step.get("edge", ""), 0)
        details = self._cover(), step.get("distance"), step.get("answer", ""), edge
        attacks = [do.Attack(who, target, p.id, *details) for p in self._profiles(sheet.WEAPONS)]
        allowed = (
            a for a in attacks if len(attacks) > 1 and Prospect(self.game, self.fight, a).allowed
        )
        return [next(allowed, attacks[0])]

    def _do_multiattack(self) -> list[do.Action]:
        fighter, name = self._fighter("who"), self.step.get("with", "")
        known = routines.routines(fighter)
        for routine in known:
            if fold(name) in ("", fold(routine.name)):
                return routine.actions(fighter.id, self._id("target"))
        raise _lacks(fighter, name or "multiattack", (routine.name for routine in known), "with")

    def _do_effect(self) -> list[do.Action]:
        step = self.step
        if ("origin" in step) == ("targets" in step):
            raise BadInput(msg("give either “origin” or “targets”"))
        with at("targets"):
            targets = tuple(self._named(name).id for name in step.get("targets", ()))
        cover = step.get("cover", {})
        with at("cover"):
            if isinstance(cover, str):
                covers = dict.fromkeys(targets or self.fight.combatants, Cover.named(cover))
            else:
                covers = {self._named(name).id: Cover.named(key) for name, key in cover.items()}
        origin = read_point(step["origin"]) if "origin" in step else None
        effect = self._profiles(sheet.EFFECTS, sheet.ON_HIT)[0]
        return [do.Cast(self._id("who"), effect.id, targets, origin, covers)]

    def _do_move(self) -> list[do.Action]:
        step = self.step
        if not step.keys() & {"to", "facing", "elevation"}:
            raise BadInput(msg("give “to”, “facing” or “elevation”"))
        to = encounter.read_place(step["to"]) if "to" in step else None
        facing = encounter.facing_of(step) if "facing" in step else None
        return [do.Move(self._id("who"), to, facing, step.get("elevation"))]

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
        ending = [c for c in target.conditions if fold(c.name) == fold(name)]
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
        return [do.Override(self._id("who"), self.step["number"], self.step.get("value"))]

    def _do_spend(self) -> list[do.Action]:
        fighter, name = self._fighter("who"), self.step["pool"]
        keys = (pool.key for pool in pools.pools(fighter) if fold(pool.name) == fold(name))
        return [do.Spend(fighter.id, next(keys, name), self.step.get("amount", 1))]

    def _do_note(self) -> list[do.Action]:
        return [do.Note(self.step.get("note", ""), self.step.get("public", False))]


_ROLLS = ("attack", "defence", "damage", "saves", "heal", "stealth", "death_save")


def _by_name(value: object) -> list[tuple[str, object]]:
    if not isinstance(value, Mapping):
        raise expected(msg("names with numbers"), value)
    return [(name, shown) for name, shown in value.items() if shown is not None]


def _lacks(fighter: Combatant, name: str, known: Iterator[str], key: str) -> BadInput:
    unknown = msg("{who} has nothing called “{name}”", who=fighter.who, name=name)
    return BadInput(suggesting(unknown, name, known), key)
