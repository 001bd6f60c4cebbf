import gc
from itertools import pairwise

import pytest
from msgspec.structs import replace

from broquel.core.errors import BadInput, Refused
from broquel.forecast import wording
from broquel.forecast.balance import BalanceRequest, enemy_kinds, proposals
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import MAX_FIGHTS, ForecastRequest, about_encounter
from broquel.forecast.replay.memory import Memory
from broquel.forecast.tactics import SIMPLE, Tactics
from tests.forecast.people import (
    brawler,
    by_engine,
    by_tables,
    chance_near,
    copies,
    hero,
    job,
    placed,
    px,
    wolf,
)
from tests.table import Table, case_character

SURE = {"to_hit": 30}


def skirmish(thugs=2, **campaign):
    people = hero("Ana", hp=9, dex=16), hero("Bento", hp=14, damage="1d8+1"), brawler("Thug", hp=7)
    return Table("d20", *people, combatants=copies(Ana=1, Bento=1, Thug=thugs), **campaign)


def assert_agree(table, fights=400, **details):
    fast, real = by_tables(table, **details), by_engine(table, fights, **details)
    for team, chance in fast.teams.items():
        assert chance_near(real.teams[team], chance, fights)
    for ours, theirs in zip(fast.fates, real.fates, strict=True):
        assert chance_near(theirs.falls, ours.falls, fights)
    assert real.rounds == pytest.approx(fast.rounds, rel=0.1)
    assert real.health_lost == pytest.approx(fast.health_lost, abs=0.06)


@pytest.mark.parametrize("tactic", SIMPLE)
def test_the_kernel_and_the_engine_agree(tactic):
    assert_agree(skirmish(3), tactics=Tactics({"enemy": tactic}, {"Ana": "random"}, "nearest"))


def test_they_agree_on_sound_play_with_a_choice_of_weapons_and_multiattacks():
    twice = [{"name": "Twice", "attacks": [{"with": "Club", "count": 2}, {"with": "Maul"}]}]
    ana = hero("Ana", hp=18, multiattacks=twice)
    ana["weapons"].append({"name": "Maul", "to_hit": 0, "damage": "2d6"})
    people = ana, hero("Bento"), brawler("Thug", hp=5), brawler("Ogre", hp=22, damage="2d6")
    table = Table("d20", *people, combatants=copies(Ana=1, Bento=1, Thug=3, Ogre=1))
    assert_agree(table, tactics=Tactics())


def test_they_agree_on_three_teams_and_on_a_target_that_one_cannot_harm():
    ghost = brawler("Ghost", hp=4, immune=["bludgeoning"])
    mage = hero("Mage", weapons=[{"name": "Spark", "to_hit": 5, "damage": "1d6", "type": "fire"}])
    listed = [*copies(Hero=1, Mage=1, Ghost=1), {"character": "Mage", "team": "Rivals"}]
    assert_agree(Table("d20", hero(), mage, ghost, combatants=listed))


def test_they_agree_from_the_middle_of_a_round():
    table = skirmish().do("start", dice={"Ana": 20, "Thug 1": 15, "Bento": 10, "Thug 2": 5})
    table.do("damage", target="Bento", amount=12).do("damage", target="Thug 2", amount=4).next()
    assert_agree(table)
    assert_agree(table.do("damage", target="Thug 1", amount=7), 200)


@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_those_who_have_acted_wait_for_the_next_round(method):
    deadly = {"hp": 1, "attributes": {"DES": 30}, "weapons": [{"name": "Pin", "damage": "1"}]}
    table = Table("2d6", {"name": "A", "side": "player", **deadly}, {"name": "B", **deadly})
    table.do("start", dice={"A": 12, "B": 2})
    assert method(table, 20).players_win == 1
    table.next()
    assert method(table, 20).players_win == 0


@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_a_seed_gives_the_same_result_and_another_does_not(method):
    table = skirmish()
    assert method(table, 50, seed=7) == method(table, 50, seed=7) != method(table, 50, seed=8)


def test_adding_an_enemy_never_makes_it_easier_by_more_than_the_margin():
    forecasts = [by_tables(skirmish(thugs), 4_000) for thugs in range(1, 9)]
    for fewer, more in pairwise(forecasts):
        assert more.players_win <= fewer.players_win + more.margin
    assert [forecasts[i].difficulty.key for i in (0, -1)] == ["easy", "overwhelming"]


def test_fifty_combatants_of_equal_sides_have_even_chances():
    listed = [{"character": name} for name in ("Hero", "Thug", "Thug", "Hero") * 13][:50]
    table = Table("d20", hero(), brawler("Thug"), combatants=listed)
    assert by_tables(table, 1_000).players_win == pytest.approx(0.5, abs=0.08)
    assert len(by_engine(table, 1).fates) == 50


def test_the_margin_is_the_95_per_cent_half_width():
    forecast = by_tables(skirmish(3), 10_000)
    p = forecast.players_win
    assert forecast.margin == pytest.approx(1.96 * (p * (1 - p) / 10_000) ** 0.5, rel=0.01)


@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_a_fight_too_slow_to_end_is_a_stalemate_and_no_win(method):
    table = Table("d20", hero(hp=900, damage="1"), brawler("Wall", hp=900, damage="1"))
    forecast = method(table, 2)
    assert (forecast.players_win, forecast.stalemates, forecast.rounds) == (0, 1, 200)
    assert forecast.difficulty is None
    assert "stalemates" in str(wording.warnings(forecast)[0])


@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_a_fight_stalls_once_only_the_harmless_are_left(method):
    people = (
        hero(hp=900),
        brawler("Rat", hp=1),
        brawler("Ghost", immune=["bludgeoning"], damage="0"),
    )
    forecast = method(Table("d20", *people), 20)
    assert (forecast.stalemates, forecast.rounds, forecast.fates[1].falls) == (1, 200, 1)


def test_the_rounds_that_are_shown_leave_out_the_stalemates():
    forecast = by_engine(Table("d20", hero(), brawler("Thug")), 1)
    forecast = replace(forecast, stalemates=0.25, round_spread={2: 0.25, 5: 0.5, 200: 0.25})
    assert (forecast.rounds, forecast.rounds_to_decide) == (53, 4)


def test_an_idle_end_to_the_present_round_is_no_stalemate():
    table = Table("d20", hero(), brawler("Dummy", weapons=[]))
    table.do("start", dice={"Hero": 20, "Dummy": 1}).next()
    assert by_engine(table, 5).players_win == 1


def test_a_wall_between_them_is_a_stalemate():
    listed, board = placed(Hero=[0, 0], Thug=[2, 0]), {"rows": [".#."]}
    table = Table("d20", hero(), brawler("Thug"), combatants=listed, board=board)
    assert by_engine(table, 20).stalemates == 1


FIRE = {"name": "Fire", "damage": "9d6", "save": "DEX", "dc": 12, "burst": 1}
ARROWS = {"name": "Bow", "kind": "ranged", "to_hit": 3, "damage": "1d6", "uses": 2}
STING = {"name": "Sting", "damage": "1", "on_hit": [{"condition": "Poisoned", "turns": 1}]}


@pytest.mark.parametrize("tactic", ["sound", "nearest"])
@pytest.mark.parametrize(
    ("changes", "setting"),
    [
        ({"effects": [FIRE]}, {}),
        ({"effects": [{"name": "Mend", "heal": "1d4"}]}, {}),
        ({"weapons": [ARROWS]}, {}),
        ({"weapons": [STING]}, {}),
        ({}, {"rulings": {"death_saves": True}}),
        ({}, {"board": {"rows": ["..."]}, "combatants": placed(Hero=[0, 0], Thug=[2, 0])}),
    ],
)
def test_the_engine_plays_whatever_tables_would_leave_out(changes, setting, tactic):
    table = Table("d20", hero(**changes), brawler("Thug"), **setting)
    first, is_last = next(job(table, tactics=Tactics(usual=tactic)).refinements(lambda: None))
    assert (str(wording.method(first)), is_last) == ("30 fights, played by the full rules.", False)


def test_lasting_spells_and_timed_conditions_are_beyond_the_tables():
    iria, witch, thug = (
        case_character("2d6-duel", name) for name in ("Iria", "Bruxa do Brejo", "Salteador")
    )
    assert job(Table("2d6", iria, witch)).exact_tables is None
    table = Table("2d6", iria, thug).do("start")
    assert job(table).exact_tables
    table.do("condition", target="Iria", name="Dazed", until="end", of="Iria")
    assert job(table).exact_tables is None


def test_one_who_falls_and_rises_again_has_still_fallen():
    healer = hero("Healer", hp=900, weapons=[], effects=[{"name": "Mend", "heal": "50"}])
    table = Table("d20", hero(hp=30, **SURE), healer, brawler("Thug", hp=1, damage="0"))
    forecast = by_engine(table.do("damage", target="Hero", amount=30), 20)
    assert (forecast.players_win, forecast.fates[0].falls, forecast.someone_falls) == (1, 1, 0)


def test_hit_points_are_rolled_for_each_fight():
    listed = [{"character": "Hero"}, {"character": "Thug", "roll_hp": True}]
    thug = brawler("Thug", hp=900, hp_dice="1d2", damage="0")
    table = Table("d20", hero(damage="1", **SURE), thug, combatants=listed)
    c = table.campaign
    question = about_encounter(table.game, c.encounters[0], c.characters_by_id, {}, ())
    # One or two hits of 1, at 19 in 20.
    assert ForecastJob(table.game, question).by_engine(400).rounds == pytest.approx(
        1.5 / 0.95, abs=0.12
    )


@pytest.mark.parametrize(
    ("tag", "is_optimistic"),
    [("legendary", True), ("spellcasting", True), ("reaction", False), ("action", False)],
)
def test_an_enemys_unplayed_spells_take_away_the_word(tag, is_optimistic):
    traits = [{"name": "Dread word", "notes": "Only text.", "tags": [tag]}]
    forecast = by_tables(Table("d20", hero(), brawler("Lich", traits=traits)), 100)
    assert (forecast.optimistic, forecast.difficulty is None) == (is_optimistic, is_optimistic)
    assert "Not played in full for Lich: Dread word." in map(str, wording.caveats(forecast))
    assert not by_tables(Table("d20", hero(traits=traits), brawler("Thug")), 100).optimistic


@pytest.mark.parametrize(
    ("system", "people", "reason"),
    [
        ("d20", [], "nobody to fight"),
        ("d20", [hero()], "Only one team"),
        ("d20", [hero(), brawler("Husk", hp=0)], "Only one team"),
        ("d20", [hero(hp=0), brawler("Husk", hp=0)], "Nobody is left"),
        ("d20", [hero(weapons=[]), brawler("Thug", damage="0")], "can harm"),
        ("d20", [hero(weapons=[]), brawler("Thug", weapons=[])], "can harm"),
        ("eido", [px("A"), wolf(weapons=[])], "can harm"),
    ],
)
def test_a_fight_with_no_contest_gets_a_reason_and_no_figure(system, people, reason):
    with pytest.raises(Refused, match=reason):
        job(Table(system, *people))


def test_too_many_combatants_get_a_reason():
    with pytest.raises(Refused, match="at most 200 combatants"):
        job(skirmish(199))


@pytest.mark.parametrize("fights", [0, -1, MAX_FIGHTS + 1])
@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_a_number_of_fights_past_the_limit_is_bad_input(method, fights):
    with pytest.raises(BadInput, match="from 1 to 1000000 fights"):
        method(skirmish(), fights)


def proposed(table, difficulty, *names):
    question = ForecastRequest(table.fight)
    kinds = {own[0].sheet["name"]: id for id, own in enemy_kinds(question).items()}
    request = BalanceRequest(question, tuple(kinds[name] for name in names), difficulty)
    *_, proposal = proposals(table.game, request, lambda: None)
    return proposal, {name: proposal.counts[kinds[name]] for name in names}


def horde(**counts):
    people = hero(hp=60, ac=16), brawler("Rat", hp=2, damage="1d2"), brawler("Thug")
    return Table("d20", *people, combatants=copies(Hero=2, **counts))


@pytest.mark.parametrize("difficulty", ["medium", "hard", "deadly"])
def test_balance_proposes_the_fewest_that_reach_the_difficulty(difficulty):
    proposal, counts = proposed(horde(Thug=1, Rat=1), difficulty, "Rat")
    assert proposal.is_met
    words = [by_tables(horde(Thug=1, Rat=counts["Rat"] + n)).difficulty.key for n in (-2, 1)]
    assert words[0] != difficulty == words[1]


def test_balance_keeps_the_proportions_and_admits_a_miss():
    _, counts = proposed(horde(Thug=1, Rat=2), "deadly", "Thug", "Rat")
    assert abs(counts["Rat"] - 2 * counts["Thug"]) <= 2 < counts["Thug"]
    proposal, counts = proposed(Table("d20", hero(), brawler("Giant", hp=200)), "easy", "Giant")
    assert (proposal.is_met, counts) == (False, {"Giant": 1})


def test_nothing_keeps_what_a_forecast_has_learnt_once_it_is_over():
    table = Table("d20", hero(), brawler("Thug"), rulings={"death_saves": True})
    job(table).by_engine(50)
    gc.collect()
    kept = (each for each in gc.get_objects() if type(each) is Memory)
    assert not any(memory.game is table.game for memory in kept)
