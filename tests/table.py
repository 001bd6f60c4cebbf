"""A fight for tests, written as an exchange file's characters and script steps are."""

import json
from pathlib import Path

from broquel.core.fight import engine
from broquel.core.fight.actions import Attack
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.multiattack import named
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.view import FightView
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice, TypedDice
from broquel.exchange.native import CharacterIndex, read_campaign
from broquel.exchange.script import play
from broquel.systems import game_of

CASES = Path(__file__).parent / "cases"


def case_character(case, name, **changes):
    characters = json.loads((CASES / f"{case}.json").read_bytes())["characters"]
    return {**next(c for c in characters if c["name"] == name), **changes}


class Table:
    def __init__(self, system, *characters, combatants=None, board=None, **campaign):
        if combatants is None:
            combatants = [{"character": character["name"]} for character in characters]
        encounter = {"name": "Test", "combatants": combatants, "board": board}
        data = {"system": system, "characters": list(characters), "encounters": [encounter]}
        self.campaign = read_campaign({**data, **campaign}, "Test")
        self.game = game_of(self.campaign)
        self.dice = RandomDice(1)
        self.history = new_fight(self.campaign, self.game, self.campaign.encounters[0], self.dice)

    @property
    def fight(self):
        return self.history.fight

    def __getitem__(self, name):
        return next(c for c in self.fight.combatants.values() if c.name == name)

    def tries(self, do, **keys):
        """Play one step, and give the reason if it is refused. `using` stands for `with`."""
        step = {"do": do, **{"with" if k == "using" else k: v for k, v in keys.items()}}
        index = CharacterIndex(self.campaign.characters)
        (outcome,) = play(self.game, self.history, [step], index, self.dice)
        return outcome.refusal and str(outcome.refusal)

    def do(self, do, **keys):
        assert self.tries(do, **keys) is None
        return self

    def act(self, *actions, force=False, **typed):
        dice = TypedDice(typed, self.dice)
        self.history.push(engine.resolve(self.game, self.fight, actions, dice, force))

    def attack(self, who, target, using, **dice):
        return self.do("attack", who=who, target=target, using=using, dice=dice)

    def next(self, times=1):
        for _ in range(times):
            self.do("next")
        return self.turn

    @property
    def turn(self):
        return (self.fight.actor and self.fight.actor.name, self.fight.round)

    @property
    def order(self):
        return [combatant.name for combatant in self.fight.present]

    def hp(self, name):
        return self[name].health["hp"]

    def conditions(self, name):
        return [condition.name for condition in self[name].conditions]

    def defence(self, name):
        return self.game.defence(self[name]).value

    def stat(self, name, label):
        stats = self.game.stats(self[name], self.fight.rulings)
        return next(stat for stat in stats if str(stat.term.label) == label)

    def attack_odds(self, who, target, using, **details):
        weapon = named(self[who], using, "weapons")[0]
        action = Attack(self[who].id, self[target].id, weapon.id, **details)
        return AttackOdds(self.game, self.fight, action)

    def log(self, for_players=False):
        view = (
            PlayersView(self.game, self.history)
            if for_players
            else FightView(self.game, self.fight)
        )
        lines = (line for step in self.history.done for line in view.lines(step))
        return "\n".join(text for line in lines for text in (line.text, *line.arithmetic))
