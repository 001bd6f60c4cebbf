"""A caster, a target and dice that always show their highest, for the compendium's tests.

The caster is of level 5 with INT 16: its spells have +3, attack at +5 and have DC 13. The target
has AC 10, 500 hit points, no bonus to any roll, and a club that deals 6.
"""

from broquel.core.fight import budget, conditions, engine
from broquel.core.fight.actions import Attack, Hazard
from broquel.core.fight.pair_cover import cover_result
from broquel.core.fight.pools import slots
from broquel.core.fight.situation import Situation
from broquel.core.fight.sustained import concentration_of
from broquel.core.rolling import RollResult
from broquel.systems.d20 import spells
from tests.table import Table

FAILS, SAVES = 12, 13
"""A d20 for a save against the caster."""
HITS, MISSES = 5, 4
"""A d20 for its attack on the target."""
ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
_TYPES = ("acid", "bludgeoning", "cold", "fire", "lightning", "poison", "psychic", "thunder")
_CLUB = {"id": "club", "name": "Club", "to_hit": 0, "damage": "6", "type": "bludgeoning"}
_PERSON = {"hp": 500, "weapons": [_CLUB]}


def _creature(name, kind, challenge, **more):
    return {"name": name, "creature": kind, "challenge": challenge, "hp": 20, **more}


CREATURES = [
    _creature("Dog", "Medium beast", 0.25, ac=13, speed=8, weapons=[_CLUB], attributes={"INT": 3}),
    _creature("Owl", "Tiny beast", 0),
    _creature("Boar", "Medium beast", 0.5),
    _creature("Horse", "Large beast", 0.25, size=2),
    _creature("Bear", "Large beast", 1, size=2),
    _creature("Rhino", "Large beast", 2, size=2),
    _creature("Mammoth", "Huge beast", 6, size=3),
    _creature("Giant Wasp", "Medium beast", 0.5),
    _creature("Imp of ash", "Small elemental", 0.25),
    _creature("Gale", "Large elemental", 5, size=2),
    _creature("Stalker", "Medium elemental", 6),
    _creature("Satyr", "Medium fey", 0.5),
    _creature("Herald", "Medium celestial", 4),
    _creature("Unicorn", "Large celestial", 5, size=2),
    *(_creature(name, "Medium undead", 1) for name in ("Zombie", "Ghoul", "Wight", "Mummy")),
]
"""They are in the campaign, and not in the fight."""


class Highest:
    """Every d20 shows `d20`, and other dice their highest."""

    def __init__(self):
        self.d20, self.asked = FAILS, []

    def roll(self, ask):
        self.asked.append(ask)
        return RollResult(self.d20 if str(ask.dice) == "1d20" else ask.dice.highest)


class Scene(Table):
    """Caster acts first, then Target and Other. `at` puts the three on an open grid."""

    def __init__(self, spell, *more, at=None, rows=("." * 30,) * 9, caster=(), other=(), **target):
        self.spell = spell
        own = {"name": "Caster", "hp": 500, "side": "player", "weapons": [_CLUB], "effects": []}
        own |= {"attributes": {"INT": 16}, "proficiency": 2, "caster_level": 5}
        own["slots"] = {str(level): 2 for level in range(1, 10)}
        people = [own | dict(caster), {"name": "Target", **_PERSON, **target}]
        people.append({"name": "Other", **_PERSON, **dict(other)})
        for name in (spell, *more):
            entry = spells.find(name.partition(" (")[0])
            people[0][entry.category] = [*people[0][entry.category], entry.item()]
        cells = at or [None] * len(people)
        placed = [{"character": p["name"], "at": c} for p, c in zip(people, cells, strict=False)]
        board = {"rows": list(rows)} if at else None
        rulings = {"death_saves": True, "automatic_on_hit": True}
        super().__init__(
            "d20", *people, *CREATURES, combatants=placed, board=board, rulings=rulings
        )
        self.dice = Highest()
        self.do("start", dice={"Caster": 20, "Target": 10, "Other": 1})

    def rolling(self, d20):
        self.dice.d20 = d20
        return self

    def cast(self, *targets, spell=None, who="Caster", **keys):
        """With neither targets nor an origin, on Target."""
        spell = spell or self.spell
        if any(p.name == spell for p in self[who].held("weapons")):
            return self.do("attack", who=who, target=(*targets, "Target")[0], using=spell, **keys)
        if "Polymorph" in spell or spell == "Animal Shapes":
            keys.setdefault("creature", "Dog")
        if "origin" not in keys:
            keys["targets"] = list(targets or ["Target"])
        return self.do("effect", who=who, using=spell, **keys)

    def use(self, use, *targets, **keys):
        return self.cast(*targets, spell=f"{self.spell} ({use})", **keys)

    def club(self, who, target, d20=15, **keys):
        return self.do("attack", who=who, target=target, using="Club", dice={"attack": d20}, **keys)

    def turns(self, count):
        self.next(count)
        return self

    def lost(self, name="Target"):
        return self[name].health["max"] - self.hp(name)

    def states(self, name="Target"):
        return sorted(c.name for c in self[name].conditions if not c.sustains)

    @property
    def spent(self):
        return {s.level: s.full - s.left for s in slots(self["Caster"]) if s.left < s.full}

    @property
    def concentrating(self):
        held = concentration_of(self["Caster"])
        return held and held.name

    def last_roll(self, kind):
        return next(ask for ask in reversed(self.dice.asked) if ask.key.startswith(kind))

    def numbers(self, name="Target"):
        """All that a spell could change about how it fights."""
        me, other = self[name], self["Other"]
        found = {"ac": self.defence(name), "acts": me.can_act, "max_hp": me.health["max"]}
        found["speed"] = me.modified(
            Situation(self.game, self.fight, me).term("speed"), "speed"
        ).value
        found["casts"] = not me.modifying("cannot_cast")
        found |= dict.fromkeys(("action", "bonus_action", "reaction"), 0)
        found |= {share.part.key: share.full for share in budget.shares(self.game, me)}
        found["reachable"] = cover_result(self.fight, other, me).degree < 3
        for condition in ("Charmed", "Frightened", "Paralysed", "Poisoned", "Invisible"):
            found[f"can be {condition}"] = not conditions.is_immune(self.game, me, condition)
        found["edge"], found["to_hit"], found["deals"] = self._trial(
            Attack(me.id, other.id, "club")
        )
        found["edge on it"], _, found["club"] = self._trial(Attack(other.id, me.id, "club"))
        for ability in ABILITIES:
            trap = {"save": ability, "dc": 1, "condition": "Poisoned"}
            found[f"{ability} edge"], found[ability], _ = self._trial(Hazard((me.id,), trap))
        for type in _TYPES:
            found[type] = self._trial(Hazard((me.id,), {"damage": "6", "type": type}))[2]
        return found

    def _trial(self, action):
        """A step that is not kept: its advantage, what it adds to its d20, and its first harm."""
        dice = Highest()
        dice.d20 = 19
        events = engine.resolve(self.game, self.fight, [action], dice, force=True).events
        rolled = [e.working[0].value - 19 for e in events if e.kind in _TESTS and e.working]
        edges = [ask.advantage for ask in dice.asked if ask.key.startswith(("attack", "save"))]
        harms = [event.harm for event in events if event.kind == "damage"]
        return next(iter(edges), 0), next(iter(rolled), 0), next(iter(harms), 0)


_TESTS = ("hit", "miss", "save_passed", "save_failed")


def changes(before, after):
    return {key: value for key, value in after.items() if value != before[key]}
