import subprocess
import sys
from random import Random

import pytest

from broquel.app.samples import sample_campaigns
from broquel.core.fight.actions import Attack, Cast, Move, Special
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.forecast.autoplay import play_out
from broquel.forecast.tactics import turn_actions
from broquel.systems import game_named
from tests.forecast.people import brawler, copies, hero, placed, px, wolf
from tests.table import Table, case_character

BOW = {"name": "Bow", "kind": "ranged", "to_hit": 3, "damage": "1d4", "range": 20}
BLAST = {"name": "Blast", "damage": "8d6", "save": "DEX", "dc": 14, "burst": 1, "range": 12}


def play(table, who, tactic="nearest", seed=1):
    """Play a turn by the real engine, which refuses whatever the rules forbid."""
    if not table.fight.round:
        table.do("start")
    actions = turn_actions(table.game, table.fight, table[who].id, tactic, Random(seed))
    table.act(*actions)
    return actions


def targets(table, actions):
    return [table.fight.combatants[a.target].name for a in actions if isinstance(a, Attack)]


def used(table, who, actions):
    return [table[who].profile(a.using).name for a in actions if isinstance(a, Attack | Cast)]


def on_grid(rows, *people, system="d20", **places):
    return Table(system, *people, combatants=placed(**places), board={"rows": rows})


def two_victims():
    people = hero("Near", hp=90), hero("Frail", hp=50), brawler("Thug")
    return on_grid(["......"] * 2, *people, Near=[1, 0], Frail=[5, 0], Thug=[0, 0])


@pytest.mark.parametrize(("tactic", "target"), [("nearest", "Near"), ("weakest", "Frail")])
def test_the_tactic_chooses_the_target(tactic, target):
    table = two_victims()
    assert targets(table, play(table, "Thug", tactic)) == [target]


def test_a_random_target_is_any_of_them():
    tables = [two_victims() for _ in range(12)]
    chosen = {targets(t, play(t, "Thug", "random", seed))[0] for seed, t in enumerate(tables)}
    assert chosen == {"Near", "Frail"}


def test_among_the_equally_near_it_goes_for_the_most_hurt():
    table = Table("d20", hero("Small", hp=5), hero("Big", hp=90), brawler("Thug"))
    table.do("damage", target="Big", amount=1)
    assert targets(table, play(table, "Thug")) == ["Big"]


def test_it_picks_the_weapon_that_gets_past_resistance():
    knife = {"name": "Knife", "to_hit": 3, "damage": "1d4", "type": "piercing"}
    thug = brawler("Thug")
    thug["weapons"].append(knife)
    for resistant, weapon in ([], "Club"), (["bludgeoning"], "Knife"):
        table = Table("d20", hero(resistant=resistant), thug)
        assert used(table, "Thug", play(table, "Thug")) == [weapon]


def test_a_multiattack_takes_no_more_than_its_pool_holds():
    volley = [{"name": "Volley", "attacks": [{"with": "Bow", "count": 2}]}]
    archer = brawler("Archer", weapons=[{**BOW, "uses": 3}], multiattacks=volley)
    table = Table("d20", hero(hp=90), archer)
    assert [len(play(table, "Archer")) for _ in range(3)] == [2, 1, 0]


def test_a_multiattack_gives_a_condition_only_to_one_who_lacks_it():
    roar = {"name": "Roar", "condition": "frightened"}
    routine = [{"name": "Onslaught", "attacks": [{"with": "Roar"}, {"with": "Club"}]}]
    table = Table("d20", hero(hp=90), brawler("Thug", effects=[roar], multiattacks=routine))
    turns = [used(table, "Thug", play(table, "Thug")) for _ in range(2)]
    assert turns == [["Roar", "Club"], ["Club"]]


def test_it_walks_round_a_wall_no_faster_than_its_speed():
    rows = [".#.", ".#.", ".#.", ".#.", "..."]
    table = on_grid(rows, hero(), brawler("Thug", speed=4), Hero=[2, 0], Thug=[0, 0])
    assert play(table, "Thug") == [Move(table["Thug"].id, (1, 4))]
    table.next(2)
    assert targets(table, play(table, "Thug")) == ["Hero"]
    assert table["Thug"].at == (2, 1)


def test_it_shoots_while_it_closes_in():
    thug = brawler("Thug", speed=3)
    thug["weapons"].append(BOW)
    table = on_grid(["." * 12], hero(), thug, Hero=[11, 0], Thug=[0, 0])
    assert used(table, "Thug", play(table, "Thug")) == ["Bow"]
    assert table["Thug"].at == (3, 0)


def test_an_archer_steps_out_from_behind_total_cover():
    rows = ["..#..", "..#..", "..#..", "....."]
    table = on_grid(rows, hero(), brawler("Thug", weapons=[BOW]), Hero=[4, 1], Thug=[0, 1])
    assert [type(action) for action in play(table, "Thug")] == [Move, Attack]


def test_in_2d6_it_turns_to_face():
    people = (case_character("2d6-duel", name) for name in ("Iria", "Salteador"))
    table = on_grid([".", "."], *people, system="2d6", Iria=[0, 1], Salteador=[0, 0])
    assert targets(table, play(table, "Salteador")) == ["Iria"]
    assert table["Salteador"].facing == "S"


def test_a_burst_catches_two_enemies_and_spares_an_ally():
    people = hero("A", hp=90), hero("B", hp=90), brawler("Ally"), brawler("Mage", effects=[BLAST])
    table = on_grid(["." * 8] * 3, *people, A=[5, 1], B=[6, 1], Ally=[4, 1], Mage=[0, 1])
    (cast,) = play(table, "Mage")
    assert cast.origin == (6, 1)


def test_with_no_grid_an_area_catches_enemies_by_its_size():
    mage = brawler("Mage", effects=[{**BLAST, "burst": 2}])
    table = Table("d20", hero(), mage, combatants=copies(Hero=3, Mage=1))
    (cast,) = play(table, "Mage")
    assert len(cast.targets) == 2


def test_a_healer_tends_the_badly_hurt_and_else_fights():
    priest = hero("Priest", effects=[{"name": "Mend", "heal": "5"}])
    table = Table("d20", hero(hp=20), priest, brawler("Thug", hp=90))
    assert used(table, "Priest", play(table, "Priest")) == ["Club"]
    play(table.do("damage", target="Hero", amount=16), "Priest")
    assert table.hp("Hero") == 9


def test_the_dying_make_death_saves_and_the_stunned_do_nothing():
    table = Table("d20", hero(), brawler("Thug"), rulings={"death_saves": True})
    table.do("damage", target="Hero", amount=10).do("condition", target="Thug", name="Stunned")
    assert play(table, "Hero") == [Special(table["Hero"].id, "death_save")]
    assert play(table, "Thug") == []


def test_a_hit_is_followed_by_its_effect():
    sting = {"name": "Sting", "to_hit": 9, "damage": "1", "on_hit": [{"condition": "Poisoned"}]}
    table = Table("d20", hero(), brawler("Wasp", weapons=[sting])).do("start")
    table.attack("Wasp", "Hero", "Sting", attack=1)
    assert table.conditions("Hero") == []
    table.act(
        *turn_actions(table.game, table.fight, table["Wasp"].id, "nearest", Random(1)), attack=15
    )
    assert table.conditions("Hero") == ["Poisoned"]


@pytest.mark.parametrize(("escape", "answer"), [(3, "defend"), (5, "escape")])
def test_an_eido_defender_gives_its_best_answer(escape, answer):
    (attack,) = play(Table("eido", px("Antía", vl=4, ve=escape), wolf()), "Wolf")
    assert attack.answer == answer


LINKS = {"links": [["Beach", "Dunes"], ["Dunes", "Light"]]}


def test_a_px_closes_in_a_link_a_turn():
    listed = [{**entry, "team": entry["at"]} for entry in placed(A="Beach", B="Light")]
    table = Table("eido", px("A"), px("B"), combatants=listed, board=LINKS)
    assert play(table, "A") == [Move(table["A"].id, "Dunes")]
    assert (targets(table, play(table, "A")), table["A"].at) == (["B"], "Light")


def test_a_creature_never_moves_and_an_idle_px_comes_to_it():
    table = Table("eido", px("A"), wolf(), combatants=placed(A="Beach", Wolf="Dunes"), board=LINKS)
    assert play(table, "Wolf") == []
    assert play(table, "A") == [Move(table["A"].id, "Dunes")]


@pytest.mark.parametrize("campaign", sample_campaigns(), ids=lambda campaign: campaign.system)
def test_a_fight_is_played_out_alike_for_a_seed(campaign):
    game = game_named(campaign.system)
    histories = [new_fight(campaign, game, campaign.encounters[0], RandomDice(1)) for _ in range(2)]
    for history in histories:
        play_out(game, history, RandomDice(3), 3)
    assert histories[0].fight.decided
    assert histories[0].steps == histories[1].steps


def test_playing_out_stops_at_a_stalemate():
    table = Table("d20", hero(weapons=[]), brawler("Thug", weapons=[]))
    play_out(table.game, table.history, table.dice, 1)
    assert (table.fight.round, table.fight.decided) == (2, False)


def test_playing_out_does_not_load_numpy():
    code = "import sys, broquel.forecast.autoplay; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
