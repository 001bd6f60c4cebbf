"""A tiny fourth game, to prove that a game needs only its own folder and the list of games.

The defender rolls 1d8 and its Guard, and turns the blow on a tie with the attacker's Might plus 4.
A hit deals the weapon's damage. There is no initiative roll: the highest Guard goes first.
"""

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.dice import plain
from broquel.core.explained import Source, Term, total
from broquel.core.fields import Numbers, Option, Shape
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import AttackRule, Game, Outcome, Stat
from broquel.core.messages import msg
from broquel.core.modifiers import Target
from broquel.core.rolling import PreparedRoll, RollRequest, rolled
from broquel.core.schema import Group, Schema
from broquel.systems import hit_points, shared

VIRTUES = Numbers(
    "virtues", msg("Virtues"), options=(Option("Might", "Might"), Option("Guard", "Guard"))
)
PARRY = Target("defence", msg("Parry"))


class Bruises(hit_points.HitPoints):
    def protected(self, target, harm):
        return harm.amount


class Lunge(AttackRule):
    only_harms = True

    def __init__(self, game, context):
        super().__init__(context)
        self.bonus = game.attack_bonus(context.attacker, context.weapon)
        self.defence = game.defence(context.target)

    def objections(self):
        return ()

    def test(self, roller):
        target = self.context.target
        ask = RollRequest("defence", target.who, PARRY.label, plain(1, 8), self.defence.value)
        parry = total(PARRY.label, rolled(roller, ask), self.defence)
        hits = parry.value < self.bonus.value
        return Outcome(int(hits), shared.verdict(hits, target), (self.bonus, parry))

    def harms(self, degree):
        e = self.context
        throw = PreparedRoll(
            "damage", e.attacker.who, sheet.DAMAGE.label, sheet.DAMAGE.dice(e.weapon.values)
        )
        return [lambda roller: total(sheet.DAMAGE.label, *throw.terms(roller))]

    def settle(self, resolution, degree, harms):
        e = self.context
        for harm in harms:
            resolution.game.health.take(resolution, resolution[e.target.id], harm, e.attacker.id)


class Fencing(Game):
    key = "fencing"
    title = msg("Fencing game")
    health = Bruises()
    space = "grid"
    reads = Reads.NOTHING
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

    def attack_rule(self, context):
        return Lunge(self, context)
