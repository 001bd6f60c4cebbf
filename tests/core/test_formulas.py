from random import Random

import pytest

from broquel.core.arithmetic import remarks, working
from broquel.core.dice import ExplainedDice, parse
from broquel.core.dice.compiling import LookupCompiler
from broquel.core.errors import BadInput
from broquel.core.explained import rows, total
from broquel.core.fight.situation import Situation
from broquel.core.formulas.formula import compiled, compiled_dice, renamed
from broquel.core.formulas.vocabulary import FACTS, Reads
from broquel.core.messages import Who
from broquel.core.notation.parser import Mistake
from broquel.core.notation.syntax import Name
from broquel.core.rolling import PreparedRoll, TypedDice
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
        ("DEX / 5", 3),
        ("-7 / 2", -4),
        ("20 ÷ 3 * 3", 18),
        ("DEX / (hp - max_hp)", 0),
        ("half(highest(2d6 + STR)) - lowest(4dF)", 13),
        ("abs(STR - DEX)", 10),
        ("if(STR > DEX, 1, 2)", 2),
        ("if(DEX < 10, 1, DEX ≤ 17, 2, 3)", 2),
        ("1 or 0 and 0", 1),
        ("not 1 = 2", 1),
        ("NOT hp OR round != 0", 0),
        ("target.has(“paralyzed”) and not has('Paralysed')", 1),
        ("1000000 * 1000000 * 1000000 * -1000000", -1_000_000),
    ],
)
def test_values(situation, formula, value):
    assert situation.term(formula).value == value
    assert compiled(formula, D20).value(situation.value_of) == value


def test_a_formula_explains_itself(situation):
    term = situation.term("half(DEX - 10) + 2 * proficiency")
    assert working(term) == "half(DEX 17 − 10) + (Proficiency 3) × 2"


def test_every_fact_has_a_value_even_with_no_attack(situation):
    alone = Situation(situation.game, situation.fight, situation.holder)
    texts = [f'{key}("x")' if fact.takes_text else key for key, fact in FACTS.items()]
    values = {text: value for text in texts if (value := alone.term(text).value)}
    usual = {'attribute("x")': 10, "distance": 2, "can_act": 1, "shares": 1, "ally_distance": 1}
    assert values == {"hp": 20, "max_hp": 20, **usual}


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
        ("hp ^ 2", "“\\^ 2” is out of place"),
        ("hp / (2 - 2)", "divides by zero"),
        ("if(hp, 1)", "a test and two values"),
        ("abs(1, 2)", "abs takes one value"),
        ("hp + 1d6", "dice cannot be rolled here"),
        ("(" * 900 + "1" + ")" * 900, "more than 100 deep"),
        ("(" * 10_000 + "1" + ")" * 10_000, "longer than 2000"),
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
    words = "1 99 hp DEX target. has half min ( ) , + - * / < = not and or 'x' \" . é ²".split()  # noqa: SIM905
    for _ in range(3000):
        try:
            text = " ".join(random.choices(words, k=random.randint(1, 6)))
            term = situation.term(text)
        except BadInput:
            continue
        read += 1
        assert working(term)
        assert compiled(text, D20).value(situation.value_of) == term.value
    assert read > 50


def test_a_division_explains_itself(situation):
    assert working(situation.term("(DEX + 1) / 4 + 1")) == "(DEX 17 + 1) ÷ 4 + 1"
    assert "a division by zero gives 0" in remarks(situation.term("DEX / round"))[0]


@pytest.mark.parametrize(
    ("text", "dice", "bonus"),
    [
        ("1d6 + STR", "1d6", 7),
        ("1d6 + 2 - half(STR)", "1d6 + 2", -3),
        ("(proficiency + 5)d6", "8d6", 0),
        ("proficiency d6", "3d6", 0),
        ("(if(critical, 2, 1) * 2)d8", "2d8", 0),
        ("1d(STR + 1)", "1d8", 0),
        ("if(STR > 5, 2d6 + 1, 1d4)", "2d6 + 1", 0),
        ("(1d4 + 1 + STR) * proficiency", "1d4 × 3", 24),
        ("2 * (1d4 + STR)", "1d4 × 2", 14),
        ("(STR + 1) * (proficiency + 1)", "0", 32),
        ("max(1d(STR + 1)!, 1d6 + proficiency) + STR", "max(1d8!, 1d6 + 3)", 7),
        ("max((STR - 7)d6, 2)", "2", 0),
        ("(STR)d10>=STR", "7d10≥7", 0),
        ("(STR)d6kh(proficiency)", "7d6kh3", 0),
        ("(proficiency)d6kh(STR)", "3d6", 0),
        ("(STR - 7)d6 + 1", "1", 0),
        ("(STR - 9)d6", "0", 0),
        ("2d(STR - 9)", "0", 0),
        ("(STR * 1000)d6", "200d6", 0),
        ("(STR * 1000)d101", "20d101", 0),
        ("(STR * 1000)d6kh2", "20d6kh2", 0),
        ("1d(STR * 1000) + 1d4", "1d4", 0),
    ],
)
def test_dice_with_names(situation, text, dice, bonus):
    worked = compiled_dice(text, D20).dice(situation.look_up)
    assert (str(worked.dice), worked.bonus) == (dice, bonus)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("CON + CON + STR", "2d8 + 11"),
        ("if(critical, highest(CON), 2 * CON)", "1d8 × 2 + 4"),
        ("if(STR, highest(CON), CON) - 1", "9"),
        ("CON * 1d4", "1d4 × 10"),
    ],
)
def test_a_name_can_stand_for_dice(situation, text, whole):
    class WithDice(LookupCompiler):
        def name_dice(self, name):
            return (lambda _: ExplainedDice(parse("1d8 + 2"))) if name.key == "CON" else None

    dice = WithDice().roll(compiled_dice(text, D20).tree)
    assert str(dice(situation.look_up).whole) == whole


def test_named_dice_are_rolled_with_their_working(situation):
    worked = compiled_dice("(proficiency)d6 + STR + 1", D20).dice(situation.look_up)
    roll = PreparedRoll("damage", Who("c1", "Ana"), "Damage", worked)
    term = total("Damage", *roll.terms(TypedDice({"damage": 10})))
    assert (term.value, working(term)) == (18, "3d6 [10] + 1 + STR 7")
    assert [str(row.term.unused) for row in rows(term) if row.term.unused] == ["it gives 3d6"]
    assert remarks(term) == []  # The line already shows those dice.


@pytest.mark.parametrize(
    ("text", "marked", "error"),
    [
        ("1d6 + STRR + 1", "STRR", "did you mean “STR”"),
        ("STR + 999999d6", "999999d6", "more than 200 dice"),
        ("1 + (STR)d999999", "(STR)d999999", "more than 2000 totals"),
        ("STR + half(1d6)", "half(1d6)", "but not used here"),
        ("if(1d6, STR, 2)", "if(1d6, STR, 2)", "but not used here"),
        ("1d6 + STR / 0", "STR / 0", "divides by zero"),
        ("1d6 + STR DEX", "DEX", "out of place"),
    ],
)
def test_a_mistake_in_dice_has_its_place(text, marked, error):
    with pytest.raises(Mistake, match=error) as raised:
        compiled_dice(text, D20)
    assert text[slice(*raised.value.span)] == marked


def test_renaming_leaves_the_rest_as_it_was_typed():
    def rename(name):
        return Name("Might", name.role) if name.key == "STR" else name

    text = '(STR)d6  +  target.STR × has("STR") − STRIKE'
    assert renamed(text, rename) == '(Might)d6  +  target.Might × has("STR") − STRIKE'
