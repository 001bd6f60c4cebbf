"""House rules change a game, and show as the GM's."""

import json
from fractions import Fraction

import pytest
from icepool import d

from broquel.cli import main
from broquel.core.arithmetic import equation, remarks
from broquel.core.errors import BadInput
from broquel.core.explained import Source, rows
from broquel.core.fight import pools
from tests.games.playing import fractions, printed, written
from tests.pdf.reading import ParsedPdf
from tests.table import Table, case_character

FORMULAS = {"defence": "8 + half(AGI + DES)", "initiative": "max(PER, AGI) - 1"}
DOUBLE_SIX = {
    "key": "critical",
    "name": "Critical",
    "when": "natural = 12",
    "counts_as": "critical",
}


def duel(iria=(), **campaign):
    people = (
        case_character("2d6-duel", "Iria", **dict(iria)),
        case_character("2d6-duel", "Salteador"),
    )
    return Table("2d6", *people, **campaign)


def knights(first=(), **campaign):
    sword = [{"name": "Sword", "damage": "1d8", "type": "slashing"}]
    scores = {"STR": 16, "DEX": 14}
    knight = {"name": "A", "hp": 20, "proficiency": 2, "attributes": scores, "weapons": sword}
    return Table("d20", {**knight, **dict(first)}, {"name": "B", "hp": 40, "ac": 15}, **campaign)


def test_formulas_replace_numbers_and_modifiers_and_cover_still_add():
    table = duel(formulas=FORMULAS, rulings={"half_cover": 2})
    term = table.stat("Iria", "Defence").term
    assert equation(term) == "Defence 13 = base 8 + half(AGI 5 + DES 5)"
    assert remarks(term) == ["house rule: 8 + half(AGI + DES)"]
    assert {row.source for row in rows(term)} == {Source.GM}
    assert table.stat("Iria", "Initiative").term.value == 4
    table.do("condition", target="Iria", name="Knocked down")
    weapon = table["Salteador"].held("weapons")[0].name
    table.do("attack", who="Salteador", target="Iria", using=weapon, cover="half")
    assert (
        "Defence 13 = base 8 + half(AGI 5 + DES 5) − Knocked down 2 + half cover 2" in table.log()
    )
    assert "house rule: 8 + half(AGI + DES)" in table.log()


def test_in_d20_a_formula_replaces_what_is_computed_and_a_typed_ac_stays():
    formulas = {"defence": "8 + half(DEX) + proficiency", "initiative": "STR - 12", "hp": "2 * STR"}
    table = knights(formulas=formulas)
    assert [table.defence("A"), table.defence("B"), table.hp("A")] == [17, 15, 32]
    assert table.do("start", dice={"A": 7, "B": 12})["A"].initiative == 11


def test_a_new_ability_modifier_reaches_all_that_d20_works_out_from_it():
    table = knights({"saves": ["STR"]}, formulas={"modifier": "(score - 10) / 3"})
    stats = [table.stat("A", name).term.value for name in ("AC", "Sword", "STR save", "DEX save")]
    assert stats == [11, 4, 4, 1]
    assert table.attack("A", "B", "Sword", attack=11, damage=3).hp("B") == 35


@pytest.mark.parametrize("system", ["2d6", "d20"])
def test_a_name_that_any_character_has_is_known_and_reads_0_for_the_others(system):
    blade = [{"name": "Blade", "kind": "ranged", "damage": "1d6! + HON"}]
    first = {
        "name": "A",
        "hp": 9,
        "attributes": {"HON": 3},
        "skills": {"Luck": 2},
        "weapons": blade,
    }
    table = Table(system, first, {"name": "B", "hp": 30}, formulas={"defence": "2 + hon + Luck"})
    assert (table.defence("A"), table.defence("B")) == (7, 2)
    assert table.attack("A", "B", "Blade", attack=5, damage=8).hp("B") == 19


def test_a_misspelt_name_is_refused_with_its_place_and_a_suggestion():
    with pytest.raises(BadInput, match=r"^formulas, defence: “AGY” is not a known name.*“AGI”"):
        duel(formulas={"defence": "8 + AGY"})
    with pytest.raises(BadInput, match=r"^formulas: .*“defense”; did you mean “defence”"):
        duel(formulas={"defense": "8"})


def test_a_critical_on_double_six():
    table = duel(house_rules={"results": [{**DOUBLE_SIX, "damage": "damage + weapon.damage"}]})
    expected = (2 @ d(6)).map(lambda n: 2 @ d(6) + 1 if n == 12 else d(6) + 1 if n >= 8 else 0)
    assert table.attack_odds("Iria", "Salteador", "Espada curta").outcomes == fractions(expected)
    assert (
        table.attack("Iria", "Salteador", "Espada curta", attack=12, damage=9).hp("Salteador") == 6
    )
    assert "Critical: it hits Salteador." in table.log()
    assert "house rule: Critical when natural = 12" in table.log()


def test_in_d20_results_come_before_the_natural_rolls():
    brutal = {"key": "brutal", "when": "natural = 20", "counts_as": "hit"}
    fumble = {"key": "fumble", "when": "natural <= 2", "counts_as": "miss", "loses": "weapon"}
    results = [{**brutal, "damage": "damage + highest(weapon.damage)"}, fumble]
    table = knights(house_rules={"results": results}, formulas={"hits": "margin > 0"})
    expected = d(20).map(lambda n: d(8) + 11 if n == 20 else d(8) + 3 if n > 10 else 0)
    assert table.attack_odds("A", "B", "Sword").outcomes == fractions(expected)
    assert table.attack("A", "B", "Sword", attack=20, damage=1).hp("B") == 28
    assert table.attack("A", "B", "Sword", attack=2)["A"].held("weapons") == []


def test_further_effects_of_a_result_count_in_the_odds_and_take_typed_dice():
    burn = {**DOUBLE_SIX, "then": [{"name": "Burn", "damage": "1d4"}]}
    table = duel(house_rules={"results": [burn]})
    odds = table.attack_odds("Iria", "Salteador", "Espada curta")
    assert odds.mean_in_all - odds.mean == Fraction(1, 36) * Fraction(5, 2)
    dice = {"attack": 12, "damage": 1, "for": {"Burn": {"damage": 4}}}
    assert table.attack("Iria", "Salteador", "Espada curta", **dice).hp("Salteador") == 10


def test_who_wins_a_tie():
    table = duel(formulas={"hits": "margin > 0"}, house_rules={"ties": ["is_player"]})
    assert table.attack_odds("Iria", "Salteador", "Espada curta").hit == Fraction(10, 36)
    level = {name: 10 - table.stat(name, "Initiative").term.value for name in ("Iria", "Salteador")}
    assert table.do("start", dice=level).order == ["Iria", "Salteador"]
    assert duel().do("start", dice=level).order == ["Salteador", "Iria"]


def test_a_sixth_kind_of_ip():
    holy = {"weapons": [{"name": "Relic", "kind": "ranged", "damage": "6", "type": "H"}]}
    victim = {
        "name": "Ghoul",
        "hp": 9,
        "skin": {"H": 1},
        "armour": [{"name": "Rags", "ip": {"H": 2}}],
    }
    table = Table(
        "2d6", {"name": "A", "hp": 1, **holy}, victim, house_rules={"types": [{"key": "H"}]}
    )
    assert equation(table.stat("Ghoul", "IP-H").term) == "IP-H 3 = skin 1 + Rags 2"
    assert table.attack("A", "Ghoul", "Relic", attack=12).hp("Ghoul") == 6


@pytest.mark.parametrize("system", ["2d6", "d20", "eido", "pool"])
def test_added_attributes_numbers_and_pools_in_any_game(system):
    house = {
        "attributes": [{"key": "HON"}],
        "numbers": [{"key": "nerve", "name": "Nerve", "formula": "5 + HON"}],
        "pools": [{"name": "Luck", "max": "half(nerve)"}],
    }
    bold = {
        "name": "Bold",
        "modifiers": [{"to": "nerve", "add": 1}, {"to": "attribute.HON", "add": 2}],
    }
    proud = {"name": "Proud", "modifiers": [{"to": "defence", "add": 1, "when": "nerve > 9"}]}
    table = Table(
        system, {"name": "A", "attributes": {"HON": 2}, "traits": [bold, proud]}, house_rules=house
    )
    assert equation(table.stat("A", "Nerve").term) == "Nerve 10 = base 5 + HON 4 + Bold 1"
    assert [(pool.name, pool.full) for pool in pools.pools(table["A"])] == [("Luck", 5)]


@pytest.mark.parametrize(
    ("system", "gone"), [("2d6", "7 + half(AGI + Esquiva)"), ("d20", "The armour's base, or 10")]
)
def test_the_printed_reference_gives_house_rules_in_place_of_the_books(tmp_path, system, gone):
    def reference(**rules):
        path = written(tmp_path, {"system": system, **rules})
        assert main(["reference", path, "-o", str(tmp_path / "out.pdf")]) == 0
        return " ".join(ParsedPdf((tmp_path / "out.pdf").read_bytes()).text.split())

    text = reference(formulas={"defence": "8 + 3"}, house_rules={"results": [DOUBLE_SIX]})
    assert "8 + 3, in place of" in text
    assert "when the natural roll is 12" in text
    assert (gone in text, gone in reference()) == (False, True)


def test_house_rules_come_back_from_a_library(tmp_path, capsys):
    data = {
        "system": "2d6",
        "name": "Vella",
        "formulas": FORMULAS,
        "house_rules": {"results": [DOUBLE_SIX]},
    }
    path = written(tmp_path, {**data, "characters": [case_character("2d6-duel", "Iria")]})
    library, out = tmp_path / "a.broquel", tmp_path / "out.json"
    assert main(["import", path, "--library", str(library)]) == 0
    assert main(["export", str(library), "-o", str(out)]) == 0
    assert data.items() <= json.loads(out.read_bytes()).items()
    assert printed(capsys, "stats", library)["characters"][0]["defence"] == 13


def test_the_reference_keeps_the_formulas_of_a_rule_that_a_house_rule_changed_in_part():
    game = Table("2d6", formulas={"hits": "margin > 0"}).game
    told = {str(r.name): str(r.text) for chapter in game.paper().rules({}) for r in chapter.rules}
    assert told["It hits when"] == (
        "the roll is above what it is rolled against, in place of the roll is at least what it is"
        " rolled against"
    )
    assert (told["Attack roll"], told["Rolled against"]) == (
        "2d6 + Attack bonus",
        "the target's Defence + Cover",
    )
