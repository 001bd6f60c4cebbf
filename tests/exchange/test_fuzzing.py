"""Seeded damage to sound files: each is read, or refused as bad input, and nothing else.

`FUZZ_ROUNDS=5000` makes a long run.
"""

import io
import json
import os
import random
import zipfile
from contextlib import suppress

import pytest

from broquel.core.errors import BadInput, BroquelError
from broquel.core.fight import actions, engine, summary
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from broquel.core.rolling import RandomDice
from broquel.exchange.native import read_campaign, to_json
from broquel.exchange.reading import read_file
from broquel.systems import game_named
from tests.exchange.files import ods, saved, with_fight, written, xls, xlsx
from tests.table import CASES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
ROWS = [
    ["Name", "AC", "Hit Dice", "Speed", "CR", "Abilities", "Attack", "Damage 2", "Size", "Immune"],
    [
        "Orc",
        13,
        "2d8+6 (15 hp)",
        "30 ft.",
        "1/2",
        "Str 16, Con -",
        "Axe +5 melee (1d12)",
        "1d6",
        1,
        "fire",
    ],
    ["Elf", "15 (hide)", "1d8", "9 m", 2, "Dex 15", "Bow (1d8)", "4 (1d8) cold", "Large", "-"],
]
SCRAPS = [
    *"\"',;\t\n|/\\{}[]()<>=#-+.0d²٣\0é",
    "",
    "9" * 30,
    "1e99",
    "1/0",
    "<b>",
    "&#x110000;",
    "&#0;",
    "\\ud800",
]
VALUES = [
    None,
    True,
    -1,
    0,
    7,
    10**12,
    1.5,
    "",
    "x",
    "{",
    "c1",
    [],
    [0],
    [1, 2],
    ["x"],
    {},
    {"a": 1},
]


def scrambled(content, dice):
    content = bytearray(content)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(content))
        content[at : at + dice.choice((0, 1, 1, 3, 12))] = dice.choice(SCRAPS).encode()
    return bytes(content)


def repacked(content, dice):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        names = old.namelist()
        victim = dice.choice([n for n in names if "sheet" in n or "content" in n or "book" in n])
        for name in names:
            new.writestr(
                name, scrambled(old.read(name), dice) if name == victim else old.read(name)
            )
    return packed.getvalue()


def overwritten(content, dice):
    content = bytearray(content)
    for _ in range(dice.randint(1, 6)):
        content[dice.randrange(min(len(content), 2500))] = dice.choice((0, 1, 127, 255))
    return bytes(content)


def duel(format):
    return written(read_file(CASES / "2d6-duel.json").campaign, format)


SOUND = {
    "typed CSV": (lambda: "\n".join(";".join(map(str, row)) for row in ROWS).encode(), scrambled),
    "exported CSV": (lambda: duel("csv"), scrambled),
    "JSON": (lambda: (CASES / "d20-board.json").read_bytes(), scrambled),
    "XLSX": (lambda: xlsx(F=ROWS), repacked),
    "ODS": (lambda: ods(ROWS), repacked),
    "ZIP": (lambda: xlsx(F=ROWS), overwritten),
    "XLS": (lambda: xls(ROWS), overwritten),
}


@pytest.mark.parametrize("kind", SOUND)
def test_a_damaged_file_is_read_or_refused(kind, tmp_path):
    make, damage = SOUND[kind]
    content, read = make(), 0
    for seed in range(ROUNDS):
        path = saved(tmp_path, damage(content, random.Random(seed)))
        with suppress(BadInput):
            reading = read_file(path, lenient=True)
            assert all(map(str, reading.report)), seed
            assert read_campaign(json.loads(to_json(reading.campaign)), "") == reading.campaign
            read += 1
    assert read or kind == "ZIP", "no damage was light enough to get past the first check"


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def play_on(game, saved_fight):
    history = History(saved_fight.steps, saved_fight.cursor)
    summary.summary(history)
    for number, step in enumerate(history.steps, 1):
        assert all(
            line.arithmetic is not None for line in Narrator(history.state(number)).lines(step)
        )
    for fight in (history.state(1), history.fight):
        moves = [actions.Next(), actions.Start(False)]
        for fighter in fight.present:
            game.stats(fighter, fight.rulings)
            game.health.gauge(fighter)
            weapons, target = fighter.held("weapons"), fight.present[0]
            moves += (actions.Attack(fighter.id, target.id, weapon.id) for weapon in weapons[:1])
        for move in moves:
            with suppress(BroquelError):
                engine.resolve(game, fight, [move], RandomDice(1), True)


@pytest.mark.parametrize("case", ["2d6-facing", "2d6-duel", "d20-board", "eido"])
def test_a_damaged_fight_is_refused_or_can_be_played_on(case):
    content, refused = to_json(with_fight(CASES / f"{case}.json")), 0
    for seed in range(ROUNDS // 2):
        dice, data = random.Random(seed), json.loads(content)
        holder, key = dice.choice(list(places(data["fights"])))
        if dice.random() < 0.3:
            del holder[key]
        else:
            alike = [value for value in VALUES if type(value) is type(holder[key])]
            holder[key] = dice.choice(alike if dice.random() < 0.8 and alike else VALUES)
        try:
            campaign = read_campaign(data, "")
        except BadInput:
            refused += 1
        else:
            for fight in campaign.fights:
                play_on(game_named(campaign.system), fight)
    assert 0 < refused < ROUNDS // 2
