"""A monster against plain heroes, with dice whose results can be worked by hand."""

from broquel.core.fight import budget, movement
from broquel.core.rolling import RandomDice
from tests.table import Table

RULINGS = dict.fromkeys(("automatic_on_hit", "death_saves"), True)
HP = 200


class SetDice(RandomDice):
    """A d20 shows `attack` in an attack and `test` in any other roll. Other dice show `other`."""

    attack, test, other = 15, 2, 1

    def __init__(self):
        super().__init__(0)
        self.asked = []

    def roll(self, ask):
        self.asked.append(ask)
        return super().roll(ask)

    def _face(self, group):
        if group.sides != 20:
            return min(self.other, group.sides)
        return self.attack if self.asked[-1].key.split("/")[-1].startswith("attack") else self.test


def person(name, **more):
    """AC 10 and +0 to everything. Its weapons are +5 to hit for a flat 10."""
    flat = {"to_hit": 5, "damage": "10", "type": "bludgeoning"}
    weapons = [{"name": "Club", **flat}, {"name": "Sling", "kind": "ranged", **flat}]
    sheet = {"name": name, "side": "player", "ac": 10, "hp": HP, "creature": "Medium humanoid"}
    return {**sheet, "weapons": weapons, **more}


class Duel(Table):
    """M, the monster, has the first turn. Then come Ana, and any others. The `spare` stay out."""

    def __init__(self, monster, *others, at=(), spare=(), **ana):
        people = [{**monster, "name": "M"}, person("Ana", **ana), *others]
        combatants = [{"character": each["name"]} for each in people]
        for combatant, cell in zip(combatants, at, strict=False):
            combatant["at"] = cell
        board = {"rows": ["." * 30] * 8} if at else None
        super().__init__(
            "d20", *people, *spare, combatants=combatants, board=board, rulings=RULINGS
        )
        self.dice = SetDice()
        for position, each in enumerate(people):
            self.do("initiative", who=each["name"], total=50 - position)
        self.do("start")

    def rolling(self, **faces):
        for key, face in faces.items():
            setattr(self.dice, key, face)
        return self

    def hit(self, using, target="Ana", **keys):
        return self.do("attack", who="M", target=target, using=using, **keys)

    def struck(self, using="Club", **keys):
        return self.do("attack", who="Ana", target="M", using=using, **keys)

    def use(self, using, *targets, who="M", **keys):
        aimed = {"targets": list(targets)} if targets else {}
        return self.do("effect", who=who, using=using, **aimed, **keys)

    def give(self, name, target="M"):
        return self.do("condition", target=target, name=name)

    def harm(self, amount, type="", target="M"):
        return self.do("damage", target=target, amount=amount, **({"type": type} if type else {}))

    def on(self, turns=1):
        self.next(turns)
        return self

    def lost(self, name="Ana"):
        return self[name].health["max"] - self.hp(name)

    def has(self, name="Ana"):
        return set(self.conditions(name))

    def edge(self, using, who="M", target="Ana"):
        return self.attack_odds(who, target, using).attack_rule.advantage

    def last_edge(self, kind="save"):
        return next(ask.advantage for ask in reversed(self.dice.asked) if kind in ask.key)

    def save_edge(self, save="WIS", **effect):
        """M's advantage on a save against an effect of Ana's."""
        caster = person("Ana", effects=[{"name": "Hex", "save": save, "dc": 1, **effect}])
        duel = Duel(self["M"].sheet, effects=caster["effects"])
        for name in self.conditions("M"):
            duel.give(name)
        return duel.use(caster["effects"][0]["name"], "M", who="Ana").last_edge()

    def left(self, part, name="M"):
        found = (s.left for s in budget.shares(self.game, self[name]) if s.part.key == part)
        return next(found, 0)

    def speed(self, name="M"):
        return movement.speed(self[name]).value
