"""The fights that the forecast's benchmarks play. Any release reads a skirmish's file."""

import json
from pathlib import Path

from broquel.exchange.native import read_campaign
from broquel.exchange.reading import read_file
from broquel.forecast.forecast_request import about_encounter
from broquel.systems import game_of
from broquel.systems.d20.heroes import new_hero

MONSTERS = Path(__file__).parents[3] / "shared/data/5e-database/5e-SRD-Monsters.json"

# Name, hit points, AC, DEX modifier, to hit, damage, and the range of a ranged weapon.
PARTY = [
    ("Fighter", 36, 18, 1, 6, "1d8+4", None),
    ("Barbarian", 41, 14, 2, 6, "2d6+4", None),
    ("Ranger", 30, 15, 4, 7, "1d8+4", 30),
    ("Cleric", 27, 16, 0, 4, "1d6+2", None),
]
FOES = [("Orc", 15, 13, 1, 5, "1d12+3", None), ("Goblin", 7, 13, 2, 4, "1d6+2", 16)]
MELEE_SIDE = 10


def walled(side):
    """Rows with a wall of total cover across the middle, broken by gaps, and low walls."""

    def cell(x, y):
        if x == side // 2 and y % 10 not in (2, 3, 7):
            return "#"
        return "h" if x % 10 in (4, 6) and y % 10 in (4, 5) else "."

    return {"rows": ["".join(cell(x, y) for x in range(side)) for y in range(side)]}


def _d20(name, hp, ac, dex, to_hit, damage, reach):
    weapon = {"name": "Weapon", "to_hit": to_hit, "damage": damage}
    weapon |= {"kind": "ranged", "range": reach} if reach else {}
    return {
        "name": name,
        "hp": hp,
        "ac": ac,
        "attributes": {"DEX": 10 + 2 * dex},
        "weapons": [weapon],
    }


def _two_d6(name, hp, ac, dex, to_hit, damage, reach):
    weapon = {"name": "Weapon", "skill": "Arms", "damage": "1d6+1", "type": "C"}
    weapon |= {"kind": "ranged", "range": reach} if reach else {}
    attributes = {"FR": 2, "DES": to_hit, "AGI": ac - 11, "PER": dex + 2, "FOV": 2}
    return {
        "name": name,
        "hp": hp,
        "attributes": attributes,
        "skills": {"Arms": 2},
        "weapons": [weapon],
    }


def _column(names, x, step, side):
    rows = range(side // 4, side - side // 4)
    for number, name in enumerate(names):
        across, down = divmod(number, len(rows))
        yield {"character": name, "at": [x + step * across, rows[down]]}


def skirmish(system, heroes=4, foes=8, side=20):
    """Heroes against foes, from opposite edges of a walled board. With no `side`, no board."""
    make = {"d20": _d20, "2d6": _two_d6}[system]
    characters = [{**make(*line), "side": "player"} for line in PARTY]
    characters += [make(*line) for line in FOES]
    party = [PARTY[n % len(PARTY)][0] for n in range(heroes)]
    enemies = [FOES[n % len(FOES)][0] for n in range(foes)]
    encounter = {"name": "Skirmish", "combatants": [{"character": n} for n in party + enemies]}
    if side:
        placed = [*_column(party, 0, 1, side), *_column(enemies, side - 1, -1, side)]
        encounter |= {"combatants": placed, "board": walled(side)}
    return {"broquel": 1, "system": system, "characters": characters, "encounters": [encounter]}


def melee():
    """Four fighters against eight orcs, on an open board."""
    placed = [
        *_column(["Fighter"] * 4, 1, 1, MELEE_SIDE),
        *_column(["Orc"] * 8, MELEE_SIDE - 2, -1, MELEE_SIDE),
    ]
    board = {"rows": ["." * MELEE_SIDE] * MELEE_SIDE}
    return skirmish("d20") | {
        "encounters": [{"name": "Melee", "combatants": placed, "board": board}]
    }


def against_the_lich(side=20):
    """A fighter, a rogue, a cleric and a wizard of level 15, as the window makes them."""
    srd = read_file(MONSTERS).campaign
    classes = ("fighter", "rogue", "cleric", "wizard")
    characters = [new_hero(game_of(srd), key, key, 15).equipped() for key in classes]
    characters += [each for each in srd.characters if each["name"] == "Lich"]
    placed = [*_column(classes, 0, 1, side), *_column(["Lich"], side - 1, -1, side)]
    encounter = {"name": "Lich", "combatants": placed, "board": walled(side)}
    data = {"system": "d20", "rulings": srd.rulings, "characters": characters}
    return json.loads(json.dumps({**data, "broquel": 1, "encounters": [encounter]}))


def first_encounter(data):
    """The game of an exchange file's data, and the request for its forecast."""
    campaign = read_campaign(data, "Benchmark")
    game, sheets = game_of(campaign), campaign.characters_by_id
    return game, about_encounter(game, campaign.encounters[0], sheets, campaign.rulings, ())
