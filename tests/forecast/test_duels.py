"""One against one, solved exactly from the rules by a recurrence, with icepool's dice."""

from functools import cache

import pytest
from icepool import d

from tests.forecast.people import brawler, by_engine, by_tables, chance_near, hero, px, wolf
from tests.table import Table, case_character


def chances(die):
    return {outcome: float(die.probability(outcome)) for outcome in die.outcomes()}


def solved(ours, theirs, our_hp, their_hp, we_start):
    """The chance that we win, and the mean rounds, given each side's damage in a turn."""

    @cache
    def from_round(first_hp, second_hp, is_ours):
        first, second = (ours, theirs) if is_ours else (theirs, ours)
        wins, rounds = 0, 1
        for dealt, p in first.items():
            if dealt >= second_hp:
                wins += p * is_ours
                continue
            for taken, q in second.items():
                if taken >= first_hp:
                    wins += p * q * (not is_ours)
                elif dealt or taken:
                    later = from_round(first_hp - taken, second_hp - dealt, is_ours)
                    wins, rounds = wins + p * q * later[0], rounds + p * q * later[1]
        changes = 1 - first[0] * second[0]
        return wins / changes, rounds / changes

    both = from_round(our_hp, their_hp, True), from_round(their_hp, our_hp, False)
    return [we_start * a + (1 - we_start) * b for a, b in zip(*both, strict=True)]


def d20_turn(to_hit, ac, dice, bonus):
    def damage(roll):
        if roll == 20:
            return dice + dice + bonus
        return dice + bonus if roll > 1 and roll + to_hit >= ac else 0

    return d(20).map(damage)


def d20_duel():
    twice = [{"name": "Flurry", "attacks": [{"with": "Club", "count": 2}]}]
    table = Table(
        "d20",
        hero(hp=14, ac=15, to_hit=5, damage="1d8+2", dex=14),
        brawler("Thug", hp=13, ac=12, to_hit=3, damage="1d6+1", multiattacks=twice),
    )
    ours, theirs = d20_turn(5, 12, d(8), 2), 2 @ d20_turn(3, 15, d(6), 1)
    # The higher bonus wins a tie.
    starts = float((d(20) + 2 >= d(20)).probability(True))
    return table, *solved(chances(ours), chances(theirs), 14, 13, starts)


def two_d6_duel():
    iria = case_character("2d6-duel", "Iria", hp=6)
    iria["weapons"] = iria["weapons"][:1]
    table = Table("2d6", iria, case_character("2d6-duel", "Salteador", hp=9))
    # +4 against Defence 12, 1d6 + 3 less IP 2; and +3 against 11, 1d6 + 2 less IP 3, at least 1.
    ours = (2 @ d(6) + 4 >= 12).if_else(d(6) + 1, 0)
    theirs = (2 @ d(6) + 3 >= 11).if_else((d(6) - 1).map(lambda n: max(1, n)), 0)
    # The enemy wins a tie.
    starts = float((2 @ d(6) + 3 > 2 @ d(6) + 1).probability(True))
    return table, *solved(chances(ours), chances(theirs), 6, 9, starts)


@pytest.mark.parametrize("duel", [d20_duel, two_d6_duel])
@pytest.mark.parametrize(("method", "fights"), [(by_tables, 200_000), (by_engine, 600)])
def test_a_duel_goes_as_its_exact_solution_says(duel, method, fights):
    table, wins, rounds = duel()
    forecast = method(table, fights)
    assert forecast.fights == fights
    assert chance_near(forecast.players_win, wins, fights)
    assert forecast.rounds == pytest.approx(rounds, rel=3 / fights**0.5)
    assert [fate.falls for fate in forecast.fates] == pytest.approx(
        [1 - forecast.players_win, forecast.players_win]
    )


@pytest.mark.parametrize("method", [by_tables, by_engine])
def test_2d6_enemies_win_a_tie_for_initiative(method):
    deadly = {"hp": 1, "attributes": {"DES": 30}, "weapons": [{"name": "Pin", "damage": "1"}]}
    table = Table("2d6", {"name": "A", "side": "player", **deadly}, {"name": "B", **deadly})
    fights = 100_000 if method is by_tables else 1_500
    # 146 of the 1,296 pairs of rolls tie, and half of the rest go to the player.
    assert chance_near(method(table, fights).players_win, 575 / 1296, fights)


def test_an_eido_creature_strikes_once_for_each_wound_on_the_table():
    forecast = by_engine(Table("eido", px("Antía", vl=4), wolf(na=4)), 2_000)
    # Die + 5 beats die + 4 in 21 of 36; die + 4 reads 5 light, 6 to 8 grave, 9 and 10 mortal.
    hit = 21 / 36
    expected = {"shock": 0, "light": hit / 6, "grave": hit / 2, "mortal": hit / 3, "killing": 0}
    antia, creature = forecast.fates
    assert all(chance_near(antia.wounds[key], p, 2_000) for key, p in expected.items())
    assert antia.falls == antia.wounds["mortal"] == pytest.approx(1 - forecast.players_win)
    assert (forecast.rounds, creature.falls, forecast.stalemates) == (1, 0, 0)


def test_px_of_different_teams_each_have_a_chance_to_win():
    teams = [{"character": "A", "team": "North"}, {"character": "B", "team": "South"}]
    forecast = by_engine(Table("eido", px("A", na=20), px("B", na=20), combatants=teams), 1_500)
    # Any hit kills, 15 times in 36, and A strikes first: 15/36 / (1 − (21/36)²) = 12/19.
    assert forecast.party == "North"
    assert chance_near(forecast.players_win, 12 / 19, 1_500)
    assert forecast.teams["South"] == pytest.approx(1 - forecast.players_win)
