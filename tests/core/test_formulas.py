import subprocess
import sys
from random import Random

import pytest

from broquel.core.arithmetic import working
from broquel.core.errors import BadInput
from broquel.core.fight.situation import Situation
from broquel.core.formulas.formula import compiled
from broquel.core.formulas.vocabulary import FACTS, Reads
from broquel.systems import game_named
from tests.table import Table

D20 = game_named("d20").schema.vocabulary


@pytest.fixture(scope="module")
def situation():
    ana = {"name": "Ana", "hp": 20, "proficiency": 3, "attributes": {"DEX": 17, "STR": 7}}
    table = Table("d20", ana, {"name": "Ogre", "hp": 30, "size": 2})
    table.do("damage", target="Ogre", amount=4).do("condition", target="Ogre", name="Paralysed")
    return Situation(table.game, table.fight, table["Ana"], table["Ana"], table["Ogre"])


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) × 4", 20),
        ("10 − 3 - 2", 5),
        ("-2 * -3", 6),
        ("half(DEX - 10) + proficiency", 6),
        ("half(str - 10)", -2),
        ("Destreza", 17),
        ("WIS", 10),
        ('attribute("dex")', 17),
        ("max(STR, DEX, 3) - min(STR, DEX)", 10),
        ("target.max_hp - target.hp", 4),
        ("target.size > size", 1),
        ("hp < max_hp", 0),
        ("1 or 0 and 0", 1),
        ("not 1 = 2", 1),
        ("NOT hp OR round != 0", 0),
        ("target.has(“paralyzed”) and not has('Paralysed')", 1),
        ("1000000 * 1000000 * 1000000 * -1000000", -1_000_000),
    ],
)
def test_values(situation, formula, value):
    assert situation.term(formula).value == value


def test_a_formula_explains_itself(situation):
    term = situation.term("half(DEX - 10) + 2 * proficiency")
    assert working(term) == "half(DEX 17 − 10) + (Proficiency 3) × 2"


def test_every_fact_has_a_value_even_with_no_attack(situation):
    alone = Situation(situation.game, situation.fight, situation.holder)
    texts = [f'{key}("x")' if fact.takes_text else key for key, fact in FACTS.items()]
    values = {text: value for text in texts if (value := alone.term(text).value)}
    assert values == {"hp": 20, "max_hp": 20, 'attribute("x")': 10, "distance": 2}


def test_a_formula_declares_what_it_reads():
    names = compiled("target.hp < DEX and ally_beside_target", D20).names
    assert {str(name): reads for name, reads in names.items()} == {
        "target.hp": Reads.HEALTH,
        "DEX": Reads.NOTHING,
        "ally_beside_target": Reads.PLACES,
    }


@pytest.mark.parametrize(
    ("formula", "error"),
    [
        ("DEXX", "did you mean “DEX”"),
        ("taget.hp", "did you mean “target”"),
        ("target.round", "write “round”"),
        ("has", 'write “has\\("…"\\)”'),
        ("has(Prone)", "a text goes in quotes"),
        ("half(1, 2)", "half takes one number"),
        ("1 +", "ends too soon"),
        ("hp / 2", "“/ 2” is out of place"),
        ("1 < 2 < 3", "“< 3” is out of place"),
        ("9" * 30, "a number from"),
        ("-" * 100 + "1", "levels of operations"),
    ],
)
def test_a_mistake_is_named(formula, error):
    with pytest.raises(BadInput, match=error):
        compiled(formula, D20)


def test_any_text_is_a_number_or_bad_input(situation):
    random, read = Random(1), 0
    words = "1 99 hp DEX target. has half min ( ) , + - * < = not and or 'x' \" . é ²".split()  # noqa: SIM905
    for _ in range(3000):
        try:
            term = situation.term(" ".join(random.choices(words, k=random.randint(1, 6))))
        except BadInput:
            continue
        read += 1
        assert working(term)
    assert read > 50


def test_lark_is_not_loaded_until_a_formula_is_read():
    code = "import sys, broquel.systems, broquel.core.fight.engine; print('lark' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stdout.strip() == b"False"
