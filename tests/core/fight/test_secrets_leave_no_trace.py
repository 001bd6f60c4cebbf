"""The same fight, with and without secret foes, must look the same to the players.

The foes vary in name, number, team and initiative. They take turns, join, suffer and leave, but do
nothing to anyone in sight, which the players would rightly notice.
"""

from contextlib import suppress
from random import Random

import msgspec
import pytest

from broquel.app.printing import log_markdown
from broquel.core.errors import BroquelError
from broquel.core.fight import actions as do
from broquel.core.fight import engine
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.state import Timer
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.systems import game_named
from tests.pdf.making import sample
from tests.random_actions import random_action

# Hiding is rolled against secret watchers too, and a newcomer's place in an order that the GM has
# shuffled depends on everyone in it.
LEFT_OUT = (do.Special, do.Reorder, do.SetInitiative)


def is_left_out(fight, action):
    """So is a delay until after the fallen: it is allowed only while someone else is to act."""
    if isinstance(action, do.Delay) and action.after in fight.combatants:
        return not fight.combatants[action.after].standing
    return isinstance(action, LEFT_OUT) or getattr(action, "secret", None)


def renamed(value, ids):
    """`value` with other combatants' ids, at any depth."""
    if isinstance(value, msgspec.Struct):
        return type(value)(*(renamed(part, ids) for part in msgspec.structs.astuple(value)))
    if isinstance(value, tuple):
        return tuple(renamed(part, ids) for part in value)
    return ids.get(value, value) if isinstance(value, str) else value


class World:
    def __init__(self, campaign, encounter, seed, secrets):
        self.game, self.chance, self.secrets = game_named(campaign.system), Random(seed), secrets
        self.foes = [c for c in campaign.characters if c.get("side") != "player"]
        entries = list(encounter["combatants"])
        present = [
            e["character"] for e in entries if e["character"] in {f["id"] for f in self.foes}
        ]
        for number in range(secrets):
            entry = {"character": self.chance.choice(present), "secret": True}
            entry |= self.chance.choice([{}, {}, {"name": f"Spy {number}", "team": "Spies"}])
            entries.insert(self.chance.randint(0, len(entries)), entry)
        self.history = new_fight(
            campaign, self.game, encounter | {"combatants": entries}, RandomDice(1)
        )
        self.step = 0

    @property
    def fight(self):
        return self.history.fight

    @property
    def ids(self):
        """From the id that each one in sight has where there are no secrets, to its id here."""
        seen = (c.id for c in self.fight.combatants.values() if not c.secret)
        return {f"c{number}": id for number, id in enumerate(seen, 1)}

    def roll(self, request):
        """Those in sight roll the same in every world, and the secret ones do not."""
        roller = self.fight.combatants.get(request.who.id)
        if roller and roller.secret:
            return RandomDice(self.chance.randrange(999)).roll(request)
        position = (
            list(self.ids.values()).index(roller.id) if roller and not self.fight.round else 0
        )
        return RandomDice(100 * self.step + position).roll(request)

    def do(self, action):
        self.history.push(engine.resolve(self.game, self.fight, [action], self, force=True))

    def play(self, action):
        self.step += 1
        with suppress(BroquelError):
            self.do(renamed(action, self.ids))
        if self.secrets and self.chance.random() < 0.3:
            with suppress(BroquelError):
                self.do(self.secret_action())
        while self.fight.actor and self.fight.actor.secret:
            self.do(do.Next())

    def secret_action(self):
        chance = self.chance
        who = chance.choice([c for c in self.fight.combatants.values() if c.secret])
        return chance.choice(
            [
                do.Join(who.sheet, count=chance.randint(1, 2), secret=True),
                do.Adjust(who.id, name=f"{who.sheet['name']} {chance.randint(20, 90)}"),
                do.Adjust(who.id, team="Wolves"),
                do.SetInitiative(who.id, chance.randint(1, 25)),
                do.Damage(who.id, 5),
                do.AddCondition(who.id, "Marked", Timer("end", who.id)),
                do.Leave(who.id),
            ]
        )

    def on_screen(self):
        view = PlayersView(self.game, self.history)
        fight, back = view.fight, {here: plain for plain, here in self.ids.items()}
        everyone = [(renamed(c, back), view.gauge(c)) for c in fight.combatants.values()]
        return everyone, renamed(msgspec.structs.replace(fight, combatants={}), back)

    def log(self):
        view = PlayersView(self.game, self.history)
        lines = [line for step in self.history.done for line in view.lines(step)]
        return [(line.text, line.arithmetic) for line in lines]

    def on_paper(self):
        return log_markdown(self.game, self.history, "", for_players=True)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("system", ["2d6", "d20", "eido"])
def test_nothing_that_players_see_depends_on_secret_foes(system, seed):
    campaign, chance = sample(system), Random(seed)
    encounter = campaign.encounters[seed % 2]
    encounter = encounter | {"combatants": [e | {"secret": False} for e in encounter["combatants"]]}
    plain, *others = (World(campaign, encounter, seed + n, n) for n in (0, 1, 4))
    action = do.Start()
    for _ in range(50):
        for world in (plain, *others):
            world.play(action)
        for world in others:
            assert world.on_screen() == plain.on_screen()
        action = random_action(plain.game, plain.fight, chance)
        while is_left_out(plain.fight, action):
            action = random_action(plain.game, plain.fight, chance)
    assert len(plain.log()) > 40
    for world in others:
        assert world.history.cursor > plain.history.cursor
        assert world.log() == plain.log()
        assert world.on_paper() == plain.on_paper()
