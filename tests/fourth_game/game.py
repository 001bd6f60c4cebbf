"""A tiny fourth game, to prove that a game needs only its own folder and the list of games.

The defender rolls 1d8 and its Guard, and turns the blow on a tie with the attacker's Might plus 4.
A hit deals the weapon's damage. There is no initiative roll: the highest Guard goes first.
"""

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.dice import plain
from broquel.core.explained import Source, Term, total
from broquel.core.fields import Numbers, Option, Shape
from broquel.core.game import Blow, Game, Landing, Stat
from broquel.core.messages import msg
from broquel.core.modifiers import Target
from broquel.core.rolling import Ask, Throw, rolled
from broquel.core.schema import Group, Schema
from broquel.systems import hit_points, shared

VIRTUES = Numbers(
    "virtues", msg("Virtues"), options=(Option("Might", "Might"), Option("Guard", "Guard"))
)
PARRY = Target("defence", msg("Parry"))


class Bruises(hit_points.HitPoints):
    def protected(self, target, harm):
        return harm.amount


class Lunge(Blow):
    def __init__(self, game, engagement):
        super().__init__(engagement)
        self.bonus = game.attack_bonus(engagement.attacker, engagement.weapon)
        self.defence = game.defence(engagement.target)

    def objections(self):
        return ()

    def land(self, roller):
        target = self.engagement.target
        ask = Ask("defence", target.who, PARRY.label, plain(1, 8), self.defence.value)
        parry = total(PARRY.label, rolled(roller, ask), self.defence)
        hits = parry.value < self.bonus.value
        return Landing(int(hits), shared.verdict(hits, target), (self.bonus, parry))

    def harms(self, degree):
        e = self.engagement
        throw = Throw(
            "damage", e.attacker.who, sheet.DAMAGE.label, sheet.DAMAGE.dice(e.weapon.values)
        )
        return [lambda roller: total(sheet.DAMAGE.label, *throw.terms(roller))]

    def settle(self, scene, degree, harms):
        e = self.engagement
        for harm in harms:
            scene.game.health.take(scene, scene[e.target.id], harm, e.attacker.id)


class Fencing(Game):
    key = "fencing"
    title = msg("Fencing game")
    health = Bruises()
    space = "grid"
    schema = Schema(
        groups=[Group(shared.BASICS, (hit_points.HP,)), Group(VIRTUES.label, (VIRTUES,))],
        kinds=[replace(shared.WEAPONS, fields=(sheet.DAMAGE,)), shared.TRAITS],
        targets=[PARRY, shared.ATTACK],
        rulings=Shape(),
    )

    def stats(self, fighter, rulings):
        return [
            Stat(PARRY.key, self.defence(fighter), shared.BASICS, True),
            *shared.attack_stats(self, fighter),
        ]

    def report(self, fighter):
        return {"hp": hit_points.maximum(fighter).value}

    def defence(self, fighter):
        guard = shared.attribute(VIRTUES, fighter, "Guard", Source.TEXT)
        return fighter.modified(total(PARRY.label, guard, owner=fighter.id), PARRY.key)

    def attack_bonus(self, fighter, weapon):
        might = shared.attribute(VIRTUES, fighter, "Might", Source.TEXT)
        bonus = total(weapon.name, Term(msg("base"), 4), might, owner=fighter.id)
        return shared.modified_attack(fighter, weapon, bonus)

    def describe(self, fighter, profile):
        return sheet.DAMAGE.of(profile.values)

    def rank(self, fighter):
        return (-self.defence(fighter).value,)

    def blow(self, engagement):
        return Lunge(self, engagement)
