"""Mechanics that well-known games have, each in a file. Odds are checked against icepool."""

import json
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest
from icepool import d

from broquel.cli import main
from broquel.core import dice
from broquel.core.dice.counting import count_weights, read_faces
from broquel.core.errors import BadInput
from broquel.core.fight import pools
from broquel.core.fight.attack_odds import all_effect_odds
from broquel.core.messages import render
from broquel.core.odds import chances
from broquel.core.rolling import RandomDice
from broquel.exchange.game_files import game_file_text, read_game_file, read_game_text
from broquel.systems import game_from, game_named
from broquel.systems.game_file.names import Stage
from tests.games.playing import FILES, fractions, printed, table_of, written
from tests.pdf.reading import ParsedPdf
from tests.table import Table


def fighter(name, damage=None, **attributes):
    weapon = {"name": "Blade"} | ({"damage": damage} if damage else {})
    return {"name": name, "attributes": attributes, "weapons": [weapon]}


def left(table, name):
    return {pool.name: pool.left for pool in pools.pools(table[name])}


def reference(game):
    chapters = game.paper().rules({})
    return {render(rule.name): render(rule.text) for each in chapters for rule in each.rules}


# Step dice


def aces():
    hero = {**fighter("A", "1d4!", Fighting=8, Strength=6), "hero": True, "side": "player"}
    return table_of("aces", hero, {**fighter("B", "2", Fighting=6, Vigour=6), "hero": True})


def test_aces_and_raises_give_a_wound_for_each_four_over_toughness():
    def ace(sides):
        return d(sides).explode(depth=9)

    damage = ace(6) + ace(4)
    wounds = [((dealt - 5) // 4).clip(0) for dealt in (damage, damage + ace(6))]
    expected = icepool.highest(ace(8), ace(6)).map(lambda n: 0 if n < 5 else wounds[n >= 9])
    assert aces().attack_odds("A", "B", "Blade").outcomes == fractions(expected)


def test_a_blow_shakes_a_second_wounds_and_everyone_rolls_to_recover():
    table = aces().do("start", dice={"A": 50, "B": 3})
    table.attack("A", "B", "Blade", attack=5, damage=4)
    assert (table.conditions("B"), table.hp("B")) == ([], 4)
    table.attack("A", "B", "Blade", attack=5, damage=5)
    assert (table.conditions("B"), table.hp("B")) == (["Shaken"], 4)
    table.attack("A", "B", "Blade", attack=5, damage=5)
    assert (table.conditions("B"), table.hp("B")) == (["Shaken"], 3)
    table.do("next", dice={"saves": {"B": 4}})  # Less 1 for its wound.
    assert table.conditions("B") == ["Shaken"]
    table.do("next", dice={"initiative": {"A": 2, "B": 40}, "saves": {"B": 5}})
    assert (table.turn, table.order, table.conditions("B")) == (("B", 2), ["B", "A"], [])


def test_a_group_goes_on_sharing_its_card():
    listed = [{"character": "A"}, *[{"character": "B"}] * 3]
    table = table_of("aces", fighter("A"), fighter("B"), combatants=listed)
    table.do("start", grouped=True).next(12)
    assert table.fight.round == 4
    assert len({table[f"B {n}"].initiative for n in (1, 2, 3)}) == 1
    assert table.log().count("has initiative") == 2 * 4


def test_the_games_traits_follow_the_rules_and_stay_off_the_stored_sheet():
    table = aces()
    assert "traits" not in table.campaign.characters[0]
    sheet = table["A"].sheet
    assert [trait["name"] for trait in sheet["traits"]] == ["Recovery"]
    assert table.game.with_common_parts(sheet) == sheet
    assert "traits" not in game_named("2d6").with_common_parts(sheet)


def test_a_house_rule_gives_everyone_a_trigger_in_d20_too():
    trait = {"name": "Second wind", "triggers": [{"on": "turn_start", "heal": "2"}]}
    table = Table("d20", {"name": "A", "hp": 9}, house_rules={"traits": [trait]})
    table.do("damage", target="A", amount=5).do("start")
    assert table.hp("A") == 6


# Degrees and locations


def locations():
    armour = [{"name": "Coat", "head": 1, "body": 3}]
    second = {**fighter("B", "4", Melee=35, Might=30, Grit=40), "armour": armour}
    return table_of("locations", fighter("A", "4", Melee=52, Might=41, Grit=30), second)


def test_degrees_add_to_damage_and_the_reversed_roll_picks_the_armour():
    def harm(roll, against):
        degrees = (5 - roll // 10) - (3 - against // 10)
        armour = 1 if int(f"{roll % 100:02}"[::-1]) <= 9 else 3
        return max(1, 4 + 4 + degrees - 4 - armour) if degrees > 0 else 0

    expected = icepool.map(harm, d(100), d(100))
    assert locations().attack_odds("A", "B", "Blade").outcomes == fractions(expected)


def test_every_consequence_that_holds_is_played():
    table = locations().attack("A", "B", "Blade", attack=22, defence=60, injury=8)
    assert (table.hp("B"), left(table, "B")) == (15 - 7, {"Helm": 1, "Mail": 2})
    assert "It wins by 6 degrees. The blow finds the body." in table.log()
    assert table.conditions("B") == ["Reeling"]
    table.attack("A", "B", "Blade", attack=40, defence=30)
    assert (table.hp("B"), left(table, "B")) == (8 - 5, {"Helm": 0, "Mail": 2})
    assert table.log().count("reeling") == 1


def test_a_consequence_reads_the_target_after_the_harm_and_one_can_follow_a_miss():
    table = locations().attack("A", "B", "Blade", attack=88, defence=1)
    assert (table.hp("A"), table.hp("B")) == (12, 15)
    assert "A slips." in table.log()
    table.do("damage", target="B", amount=14).attack(
        "A", "B", "Blade", attack=41, defence=30, injury=1
    )
    assert "B will have a scar." in table.log()


@pytest.mark.parametrize("system", ["2d6", "d20"])
def test_a_consequence_as_a_house_rule_shows_as_the_gms(system):
    rule = {"key": "Reel", "when": "taken >= 3", "then": [{"condition": "Reeling"}]}
    pair = {**fighter("A", "3"), "hp": 9}, {"name": "B", "hp": 9}
    table = Table(system, *pair, house_rules={"consequences": [rule]})
    table.attack("A", "B", "Blade", attack=12)
    assert table.conditions("B") == ["Reeling"]
    assert "house rule: Reel when taken >= 3" in table.log()


BACKLASH = {"key": "x", "when": "is_player", "then": [{"affects": "self", "damage": 9}]}


@pytest.mark.parametrize(
    ("rule", "wins"),
    [
        ({}, 1),
        ({"results": [BACKLASH]}, 0),
        ({"consequences": [BACKLASH]}, 0),
        ({"traits": [{"name": "T", "triggers": [{"on": "turn_start", "damage": 1}]}]}, 1),
        ({"traits": [{"name": "T", "triggers": [{"on": "turn_start", "heal": 1}]}]}, 0),
        ({"turns": {"each_round": True, "ties": ["not is_player"]}}, 0),
    ],
)
def test_forecasts_play_it(rule, wins, tmp_path, capsys):
    """Every blow hits, and more hit points go first. A has 3 and deals 1; B has 2 and deals 2."""
    numbers = {"initiative": "hp", "damage": "if(is_player, 1, 2)"}
    game = {
        "broquel_game": 1,
        "key": "own",
        "name": "Own",
        "attributes": [{"key": "Wit"}],
        "numbers": [{"key": key, "formula": text} for key, text in numbers.items()],
        "attack": {"hits": "1"},
        **rule,
    }
    pair = [{**fighter("A"), "hp": 3, "side": "player"}, {**fighter("B"), "hp": 2}]
    file = written(tmp_path, {"system": "own", "game": game, "characters": pair})
    assert printed(capsys, "forecast", file, "--fights", "20")["players_win"] == wins


def test_odds_that_are_remembered_follow_the_wear_of_armour_and_wounds():
    table = locations()
    before = table.attack_odds("A", "B", "Blade").outcomes
    table.do("spend", who="B", pool="Mail", amount=3)
    bare = {**fighter("B", Melee=35, Grit=40), "armour": [{"name": "Cap", "head": 1}]}
    fresh = table_of("locations", fighter("A", "4", Melee=52, Might=41), bare)
    after = table.attack_odds("A", "B", "Blade").outcomes
    assert before != after == fresh.attack_odds("A", "B", "Blade").outcomes

    table = aces()
    best = icepool.highest(d(8).explode(depth=9), d(6).explode(depth=9))
    for wounds in range(3):
        assert table.attack_odds("A", "B", "Blade").hit == (best - wounds >= 5).probability(True)
        table.do("damage", target="A", amount=1)


def test_a_sheet_leaves_out_the_damage_that_waits_for_the_dice():
    assert str(locations().stat("A", "Blade").detail) == "damage 8, more by the roll"


# Pools with botches


def botches():
    return table_of("botches", fighter("A", "1", Brawl=4, Speed=3), fighter("B", Stamina=2))


def test_tens_count_twice_and_ones_cancel():
    net = 4 @ d(10).map(lambda n: (n >= 7) + (n == 10) - (n == 1))
    soak = 2 @ (d(10) >= 7)
    expected = net.map(lambda n: (1 + n - soak).clip(0) if n > 0 else 0)
    assert botches().attack_odds("A", "B", "Blade").outcomes == fractions(expected)


def test_a_typed_roll_asks_for_the_count_too():
    table = botches().attack("A", "B", "Blade", **{"attack": 0, "attack=1": 2})
    assert "Botch: it misses B." in table.log()
    assert table["A"].held("weapons") == []
    table = botches().attack("A", "B", "Blade", protection=0, **{"attack": 4, "attack=10": 2})
    assert table.hp("B") == 0


def test_rolled_counts_are_those_of_the_dice_in_the_log():
    for seed in range(60):
        table = botches()
        table.dice = RandomDice(seed)
        table.attack("A", "B", "Blade")
        faces = [int(n) for n in table.log().split("[")[1].split(" =")[0].split()]
        net = sum((n >= 7) + (n == 10) - (n == 1) for n in faces)
        assert ("It hits B." in table.log()) == (net > 0)
        assert ("Botch" in table.log()) == (max(faces) < 7 and 1 in faces)


@pytest.mark.parametrize(
    ("text", "sides", "total_of"),
    [
        ("3d6", (6, 6, 6), sum),
        ("3d6kh1", (6, 6, 6), max),
        ("3d6dh1", (6, 6, 6), lambda faces: sum(faces) - max(faces)),
        ("1d8 - 2d4", (8, 4, 4), lambda faces: faces[0] - faces[1] - faces[2]),
        ("max(1d8, 1d6 + 1)", (8, 6), lambda faces: max(faces[0], faces[1] + 1)),
    ],
)
def test_the_chances_of_a_count_given_the_total(text, sides, total_of):
    shown = 8 if text == "3d6" else 5
    throws = [t for t in product(*(range(1, n + 1) for n in sides)) if total_of(t) == shown]
    throws = [t for t in throws if sum(n >= 4 for n in t) == 1]
    ones = icepool.Die([throw.count(1) for throw in throws])
    found = count_weights(dice.parse(text), shown, {read_faces(">=4"): 1}, read_faces("1"))
    assert chances(found) == fractions(ones)


def test_dice_that_an_explosion_adds_are_not_counted():
    """Two dice make 8 as 3+5, 4+4 or 5+3, or a sixth as often as 6!1+1 or 1+6!1."""
    assert chances(count_weights(dice.parse("2d6!"), 8, {}, read_faces("1"))) == {
        0: Fraction(3 * 6, 3 * 6 + 2),
        1: Fraction(2, 3 * 6 + 2),
    }


def test_a_save_can_count_faces():
    caster = {"name": "A", "effects": [{"name": "Hex", "save": "Stamina", "dc": 1, "damage": "1"}]}
    table = table_of("botches", caster, fighter("B", Stamina=3))
    ((_, odds),) = all_effect_odds(table.game, table.fight)
    net = 3 @ d(10).map(lambda n: (n >= 7) - (n == 1))
    assert odds.escapes == (net >= 1).probability(True)


def test_where_a_count_of_dice_came_from_adds_nothing_to_them():
    table = botches()
    assert str(table.game.initiative_dice(table["A"]).whole) == "3d6"


def test_initiative_dice_follow_the_sheet():
    table = botches().do("start", dice={"A": 18, "B": 6})
    assert (table["A"].initiative, table["B"].initiative) == (18, 6)
    with pytest.raises(BadInput, match="1d6 cannot show 7"):
        botches().do("start", dice={"B": 7})


# A stress track


def stress():
    return table_of("stress", fighter("A", Fight=1), fighter("B", Physique=1), fighter("C"))


def test_stress_spills_into_the_boxes_that_each_has():
    table = stress()
    for name in ("B", "B", "B", "C", "C", "C"):
        table.attack("A", name, "Blade", attack=0, defence=0)
    report = table.game.health.report
    assert report(table["B"])["wounds"] == {"one": 1, "two": 1, "three": 1, "out": 0}
    assert report(table["C"])["wounds"] == {"one": 1, "two": 1, "three": 0, "out": 1}
    assert (table["B"].out, table["C"].out) == (False, True)
    assert [table.game.health.gauge(table[name]).full for name in "BC"] == [4, 3]


def test_an_action_that_the_game_gives_to_some():
    table = stress().do("start").do("effect", who="A", using="Full defence")
    assert (table.defence("A"), table["B"].held("effects")) == (3, [])


# All of them

NEW = ("aces", "locations", "botches", "stress")


@pytest.mark.parametrize("key", NEW)
def test_it_is_written_as_it_was_read(key):
    record = read_game_file(FILES / f"{key}.toml")
    assert read_game_text(game_file_text(record)) == record


@pytest.mark.parametrize(
    ("key", "rule", "text"),
    [
        ("aces", "Rolled against", "the target's Parry if it is a melee attack; otherwise 4"),
        ("aces", "It hits when", "the roll is at least what it is rolled against"),
        ("aces", "Toughness", "2 + half(Vigour) + Armour of all gear"),
        ("botches", "Attack roll", "as many d10 as Attack bonus, counting each 7 or more"),
        ("locations", "on the head", "when location is at most 9"),
        ("bands", "Full success", "when the roll is at least 10"),
    ],
)
def test_the_reference_gives_formulas_in_words(key, rule, text):
    assert reference(game_from(read_game_file(FILES / f"{key}.toml")))[rule] == text


def test_any_formula_that_is_accepted_can_be_put_in_words_and_played():
    random, book, accepted = Random(4), read_game_file(FILES / "locations.toml"), 0
    names = [*game_from(book).definition.names.offered(Stage.ROLLED), "1", "2d6!", "4dF"]
    forms = [
        "{} + {}",
        "{} - {}",
        "{} * {}",
        "-({}) / {}",
        "mod({}, {})",
        "max({}, {})",
        "not {} or {}",
    ]
    forms += [
        "if({}, {}, 0)",
        "({} < {})",
        "({})d({})kh1",
        "highest({}) + abs({})",
        "({})d6>=({})f1",
    ]

    def formula(depth):
        if not depth or random.random() < 0.3:
            return random.choice(names).replace('""', random.choice(['"1"', '"head"', '"shields"']))
        return random.choice(forms).format(formula(depth - 1), formula(depth - 1))

    for _ in range(100):
        game = {**book, "results": [{"key": "r", "when": formula(2), "damage": formula(2)}]}
        try:
            table = Table("locations", fighter("A", "1", Grit=30), fighter("B", Grit=30), game=game)
        except BadInput:
            continue
        accepted += 1
        assert "{" not in reference(table.game)["r"]
        assert "A attacks B" in table.attack("A", "B", "Blade").log()
    assert accepted > 10


@pytest.mark.parametrize(
    ("key", "is_signed"),
    [("2d6", True), ("eido", True), ("opposed", True), ("percentile", False), ("pool", False)],
)
def test_a_weapons_number_has_a_sign_only_where_it_is_added_to_dice(key, is_signed):
    table = Table(key, {"name": "A", "weapons": [{"name": "Blade"}]})
    assert table.stat("A", "Blade").signed == is_signed


@pytest.mark.parametrize(
    ("part", "problem"),
    [
        ({"attack": {"roll": "2d6", "hits": 'roll("one")'}}, "attack, hits: give a face"),
        ({"attack": {"hits": "mod(3, 0)"}}, "it divides by zero"),
        ({"traits": [{"name": "T", "when": "hp > 1"}]}, "when: it cannot depend on how a fight"),
        ({"traits": [{"name": "T", "triggers": [{"on": "noon"}]}]}, "triggers, no. 1, on"),
        ({"wounds": [{"key": "w", "boxes": 21}]}, "boxes: expected a number from 0 to 20"),
        ({"wounds": [{"key": "w", "boxes": "round"}]}, "boxes: it cannot depend on how a fight"),
        ({"consequences": [{"key": "c", "table": "1d6"}]}, "“rows” is missing"),
        ({"turns": {"roll": "(margin)d6"}}, "turns, roll: “margin” has no value here"),
        ({"saves": {"passes": "1"}}, "saves: “roll” is missing"),
    ],
)
def test_mistakes_are_named_with_their_place(part, problem):
    with pytest.raises(BadInput, match=problem):
        game_from({"broquel_game": 1, "key": "own", "name": "Own", **part})


def test_counts_that_would_take_too_long_are_refused():
    with pytest.raises(BadInput, match="too many ways"):
        count_weights(dice.parse("20d20kh10"), 100, {}, read_faces("1"))


# Sixes, and armour that is rolled


def sixes():
    def person(name):
        sword = {"name": "Blade", "skill": "Melee", "damage": "2"}
        gear = {"weapons": [sword], "armour": [{"name": "Mail", "points": 3}]}
        scores = {"attributes": {"Strength": 5, "Agility": 3}, "skills": {"Melee": 2, "Move": 1}}
        return {"name": name, **gear, **scores}

    return table_of("sixes", person("A"), person("B")).do("start")


@pytest.mark.parametrize(("answer", "dice"), [("take", 0), ("dodge", 4), ("parry", 7)])
def test_each_six_past_the_first_adds_damage_and_each_of_the_armours_stops_one(answer, dice):
    six = (d(6) == 6).if_else(1, 0)
    expected = (7 @ six - dice @ six).map(lambda n: (1 + n - 3 @ six).clip(0) if n > 0 else 0)
    assert sixes().attack_odds("A", "B", "Blade", answer=answer).outcomes == fractions(expected)


def test_the_log_names_the_answer_and_the_armours_roll():
    table = sixes()
    rolls = {"attack": 3, "defence": 1, "armour_roll": 1, "armour_roll=1": 2}
    log = table.do("attack", who="A", target="B", using="Blade", answer="parry", dice=rolls).log()
    assert "Parry 1 = 7d6≥6 [1]" in log
    assert "Damage 2 = 1 + difference 2 − Armour roll 1" in log
    assert (table.hp("B"), left(table, "B")) == (3, {"Armour": 1})
    assert table.attack_odds("B", "A", "Blade").attack_rule.bonus.value == 5
    log = table.attack("A", "B", "Blade", attack=3, armour_roll=0, injury=34).log()
    assert "Take it 0" in log
    assert "Dodge dice" not in log
    assert "B has a broken arm." in log
    assert reference(table.game)["Take it"] == "the attack is rolled against 0"


def test_no_armour_is_rolled_after_a_miss():
    assert "Armour roll" not in sixes().attack("A", "B", "Blade", attack=0).log()


def test_a_column_is_the_games_own_size_or_move_before_it_is_the_boards(tmp_path):
    rows = "Name,Strength,Agility,Size,Melee,Move\nOrc,5,3,12,3,1\n"
    (tmp_path / "orcs.csv").write_text(rows, encoding="utf-8")
    call = ["export", tmp_path / "orcs.csv", "--game", FILES / "sixes.toml"]
    assert main([*map(str, call), "-o", str(tmp_path / "orcs.json")]) == 0
    (orc,) = json.loads((tmp_path / "orcs.json").read_bytes())["characters"]
    assert (orc["attributes"]["Size"], orc["skills"]) == (12, {"Melee": 3, "Move": 1})
    assert not {"size", "speed"} & orc.keys()


def test_its_sheet_repeats_no_heading_and_no_name(tmp_path):
    campaign = {"system": "sixes", "name": "Ravenland", "characters": [fighter("A", Strength=3)]}
    call = ["sheet", written(tmp_path, campaign), "--game", FILES / "sixes.toml"]
    assert main([*map(str, call), "-o", str(tmp_path / "a.pdf")]) == 0
    text = ParsedPdf((tmp_path / "a.pdf").read_bytes()).text
    assert (text.count("BASICS"), text.count("RAVENLAND")) == (1, 1)


# Two dice for heroes, and harm in bands


def thresholds():
    hero = {"name": "A", "hp": 6, "attributes": {"Finesse": 2, "Mastery": 2}}
    mail = [{"name": "Mail", "major": 6, "slots": 1}]
    other = {"name": "B", "hp": 6, "attributes": {"Evasion": 13}, "armour": mail}
    return table_of("thresholds", {**hero, "weapons": [{"name": "Blade", "die": 8}]}, other)


def test_damage_costs_hit_points_by_its_band_and_a_pair_adds_the_most():
    def harm(light, dark):
        if light != dark and light + dark + 2 < 13:
            return 0
        return (2 @ d(8) + 16 * (light == dark)).map(lambda n: (n >= 6) + (n >= 12))

    expected = icepool.map(harm, d(12), d(12))
    assert thresholds().attack_odds("A", "B", "Blade").outcomes == fractions(expected)


def test_the_log_has_the_damage_roll_that_chose_the_band():
    table = thresholds().attack("A", "B", "Blade", light=4, dark=9, damage=12)
    assert (table.hp("B"), left(table, "B")) == (4, {"Armour": 0})
    assert "Damage roll 12: the harm follows from it" in table.log()
