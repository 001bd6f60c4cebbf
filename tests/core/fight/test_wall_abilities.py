"""Abilities that shape the field: walls, rings, difficult ground and clouds."""

import json

import pytest
from msgspec.structs import replace

from broquel.core.board.cover import Cover
from broquel.core.board.grid import square
from broquel.core.board.walls import Wall
from broquel.core.campaign import SavedFight
from broquel.core.fight.actions import Paint
from broquel.core.fight.history import History
from broquel.core.fight.pair_cover import cover_result, covered_from
from broquel.core.fight.players_view import PlayersView
from broquel.exchange.native import read_campaign, to_json
from tests.table import Table

STONE = {"name": "Stone", "wall": 3, "range": 5, "creates": "total", "lasts": 2}
ORC = {"name": "Orc", "hp": 20}


def field(*effects, orc=(8, 4), **board):
    hero = {"name": "Aiko", "side": "player", "hp": 20, "effects": list(effects)}
    combatants = [{"character": "Aiko", "at": [1, 4]}, {"character": "Orc", "at": list(orc)}]
    table = Table("d20", hero, ORC, combatants=combatants, board={"rows": ["." * 11] * 9, **board})
    return table.do("start", dice={"Aiko": 20, "Orc": 1})


def cast(table, using, origin, **keys):
    return table.do("effect", who="Aiko", using=using, origin=origin, **keys)


def changed(table):
    return {point for point, _ in table.fight.grid.features()}


def test_a_wall_runs_between_two_cells_and_wears_off():
    table = cast(field(STONE), "Stone", [3, 1], towards=[9, 1])
    assert changed(table) == {(3, 1), (4, 1), (5, 1)}
    table.next(3)
    assert len(changed(table)) == 3
    table.next()
    assert (changed(table), table.fight.obstacles) == (set(), ())


@pytest.mark.parametrize(
    ("origin", "cells"),
    [
        ([4, 4], {(4, 3), (4, 4), (4, 5)}),
        ([1, 1], {(0, 1), (1, 1), (2, 1)}),
        ([3, 6], {(4, 5), (3, 6), (2, 7)}),
    ],
)
def test_with_one_cell_a_wall_faces_its_caster(origin, cells):
    assert changed(cast(field(STONE), "Stone", origin)) == cells


def test_both_ends_must_be_in_range():
    table = field(STONE)
    refusal = table.tries("effect", who="Aiko", using="Stone", origin=[5, 1], towards=[7, 1])
    assert "[7, 1] is 6 cells away" in refusal


def test_a_ring_shuts_a_foe_in_and_an_ability_with_both_shapes_takes_either():
    table = cast(field({**STONE, "ring": 1}, orc=(5, 4)), "Stone", [5, 4])
    assert changed(table) == set(square((4, 3), 3)) - {(5, 4)}
    assert "No path" in table.tries("move", who="Orc", to=[9, 4])
    assert changed(cast(table.do("undo"), "Stone", [3, 0], towards=[3, 1])) == {(3, 0), (3, 1)}


def test_a_wall_and_a_line_have_a_width():
    assert changed(cast(field({**STONE, "width": 2}), "Stone", [3, 0], towards=[3, 1])) == set(
        square((3, 0), 2)
    )
    gust = {"name": "Gust", "line": 8, "width": 3, "damage": "2"}
    assert cast(field(gust, orc=(6, 3)), "Gust", [8, 4]).hp("Orc") == 18


def test_a_wall_falls_when_its_hit_points_are_gone():
    table = cast(field({**STONE, "lasts": None, "obstacle_hp": 10}), "Stone", [4, 4])
    assert table.do("damage_wall", at=[4, 3], amount=9).fight.obstacles[0].hp == 1
    assert changed(table.do("damage_wall", at=[4, 5], amount=1)) == set()
    assert "Stone is destroyed." in table.log()
    assert "Nothing" in table.tries("damage_wall", at=[4, 4], amount=1)


def test_a_wall_ends_with_concentration_and_a_second_replaces_the_first():
    table = cast(field({**STONE, "concentration": True}), "Stone", [4, 4])
    assert changed(cast(table, "Stone", [1, 1])) == {(0, 1), (1, 1), (2, 1)}
    assert changed(table.do("damage", target="Aiko", amount=20)) == set()


def test_a_wall_that_stays_harms_whoever_walks_through():
    fire = {"name": "Fire", "wall": 9, "damage": "4", "stays": ["enters"], "concentration": True}
    table = cast(field(fire), "Fire", [5, 4])
    table.next()
    assert table.do("move", who="Orc", to=[3, 4]).hp("Orc") == 16
    (area,) = PlayersView(table.game, table.history).areas()
    assert area.cells == {(5, y) for y in range(9)}


def test_difficult_ground_lasts_as_long_as_the_later_of_two():
    mud = {"name": "Mud", "cube": 3, "difficult": True, "lasts": 1}
    table = cast(cast(field(mud, {**mud, "name": "Ice", "lasts": 2}), "Mud", [4, 4]), "Ice", [5, 4])
    table.next(2)
    assert changed(table) == set(square((4, 3), 3))
    assert table.fight.grid.cell((4, 4)).slows
    table.next(2)
    assert changed(table) == set()


def test_fog_painted_on_a_wall_does_not_keep_it_standing():
    table = cast(field(STONE), "Stone", [4, 4])
    table.act(Paint((((4, 4), replace(table.fight.grid.cell((4, 4)), fog="hidden")),)))
    table.next(4)
    assert table.fight.grid.cell((4, 4)).degree == Cover.NONE


def test_a_cloud_hides_those_in_it_and_behind_it_from_the_players():
    cloud = {"name": "Mist", "cube": 3, "obscures": True, "lasts": 1}
    for orc in ((4, 4), (9, 4)):
        table = cast(field(cloud, orc=orc, fog=True), "Mist", [5, 4])
        assert len(PlayersView(table.game, table.history).fight.present) == 1
        table.next(2)
        assert len(PlayersView(table.game, table.history).fight.present) == 2


def test_nothing_rises_in_another_room():
    walls = [{"from": [4, 0], "to": [4, 9]}]
    table = field(STONE, {"name": "Spikes", "cube": 3, "creates": "half"}, walls=walls)
    assert changed(cast(table, "Stone", [3, 0], towards=[5, 0])) == {(3, 0)}
    assert max(x for x, _ in changed(cast(table, "Spikes", [3, 4]))) == 3


def test_a_blast_breaks_a_thin_wall_and_a_timed_one_gives_it_back():
    passage = {"name": "Passage", "burst": 0, "creates": "none", "lasts": 1}
    table = cast(field(passage, walls=[{"from": [4, 0], "to": [4, 9]}]), "Passage", [3, 4])
    assert table.fight.grid.walls == (Wall((4, 0), (4, 4)), Wall((4, 5), (4, 9)))
    table.next(2)
    assert table.fight.grid.walls == (Wall((4, 0), (4, 9)),)


def test_a_fight_with_walls_and_obstacles_comes_back_from_an_exchange_file():
    passage = {"name": "Passage", "burst": 0, "creates": "none", "lasts": 1}
    walls = [{"from": [4, 0], "to": [4, 8]}, {"from": [4, 8], "to": [4, 9], "door": "closed"}]
    table = field({**STONE, "concentration": True}, passage, walls=walls)
    cast(cast(table, "Stone", [1, 1]), "Passage", [3, 4]).do("door", at=[4, 8])
    saved = SavedFight("f", tuple(table.history.steps), table.history.cursor)
    again = read_campaign(json.loads(to_json(replace(table.campaign, fights=(saved,)))), "Test")
    assert History(again.fights[0].steps).fight.obstacles == table.fight.obstacles
    assert History(again.fights[0].steps).fight.grid == table.fight.grid


AXE = {"name": "Axe", "to_hit": 5, "damage": "1d8+3"}
BOW = {"name": "Bow", "kind": "ranged", "to_hit": 5, "damage": "1d6"}
SOLID = {**STONE, "wall": 5, "lasts": None, "obstacle_hp": 10}
IN_SECTIONS = {**SOLID, "obstacle_section": 2, "obstacle_defence": 15}
BLAST = {"name": "Blast", "burst": 1, "save": "DEX", "dc": 12, "half": True, "damage": "2d6"}


def walled(wall, *effects, system="d20", weapons=(AXE, BOW)):
    """The wall runs from [2, 2] to [2, 6], beside Aiko."""
    hero = {"name": "Aiko", "side": "player", "hp": 20, "effects": [wall, *effects]}
    combatants = [
        {"character": "Aiko", "at": [1, 4], "facing": "E"},
        {"character": "Orc", "at": [8, 4]},
    ]
    hero["weapons"] = list(weapons)
    table = Table(system, hero, ORC, combatants=combatants, board={"rows": ["." * 11] * 9})
    table.do("start", dice={"Aiko": 20, "Orc": 1} if system == "d20" else {})
    return cast(table, "Stone", [2, 2], towards=[2, 6])


def chop(table, at, using="Axe", **dice):
    return table.do("attack_wall", who="Aiko", at=at, using=using, dice=dice)


def hit_points(table):
    return {cell[1]: o.hp for o in table.fight.obstacles for cell, _ in o.before}


def test_a_wall_with_no_defence_is_hit_without_a_roll():
    assert set(hit_points(chop(walled(SOLID), [2, 4], damage=4)).values()) == {10 - 4 - 3}


def test_an_attack_on_a_wall_must_reach_its_defence_and_harms_one_section():
    table = chop(walled(IN_SECTIONS), [2, 4], attack=9)
    assert set(hit_points(table).values()) == {10}
    assert hit_points(chop(table, [2, 4], attack=10, damage=1)) == {2: 10, 3: 10, 4: 6, 5: 6, 6: 10}
    assert changed(chop(table, [2, 5], attack=10, damage=3)) == {(2, 2), (2, 3), (2, 6)}
    assert "A section of Stone is destroyed." in table.log()
    assert hit_points(chop(table, [2, 3], attack=10, damage=2)) == {2: 5, 3: 5, 6: 10}
    assert "Aiko attacks Stone with Axe." in table.log(for_players=True)


def test_a_wall_must_be_within_reach_and_its_own_cells_give_it_no_cover():
    table = walled(IN_SECTIONS)
    assert "reaches" in table.tries("attack_wall", who="Aiko", at=[2, 2], using="Axe")
    assert hit_points(chop(table, [2, 2], "Bow", attack=10, damage=6))[2] == 4
    assert "Nothing" in table.tries("attack_wall", who="Aiko", at=[1, 5], using="Axe")


def test_a_wall_in_a_game_file_is_attacked_by_that_games_rules():
    club = {"name": "Axe", "damage": "1d6", "type": "C"}
    table = walled({**SOLID, "obstacle_defence": 9}, system="2d6", weapons=[club])
    assert hit_points(chop(table, [2, 4], attack=3))[4] == 10
    assert hit_points(chop(table, [2, 4], attack=11, damage=4))[4] == 6


def test_an_area_harms_each_section_that_it_reaches_with_one_roll_and_no_save():
    table = cast(walled(IN_SECTIONS, {**BLAST, "burst": 2}), "Blast", [1, 2], dice={"damage": 7})
    assert hit_points(table) == {2: 3, 3: 3, 4: 10, 5: 10, 6: 10}


def test_a_wall_is_not_poisoned():
    table = walled(SOLID, {**BLAST, "type": "poison"})
    assert hit_points(cast(table, "Blast", [1, 2], dice={"damage": 12}))[2] == 10


def test_an_area_does_not_reach_one_wall_through_another():
    table = walled(SOLID, {**BLAST, "burst": 3}, {**STONE, "name": "Screen"})
    cast(table, "Screen", [1, 1], towards=[3, 1], force=True)
    assert hit_points(cast(table, "Blast", [2, 0], dice={"damage": 7}, force=True))[2] == 10


def test_a_damaged_wall_ends_as_one_and_comes_back_from_an_exchange_file():
    table = chop(walled({**IN_SECTIONS, "concentration": True}), [2, 4], attack=10, damage=1)
    saved = SavedFight("f", tuple(table.history.steps), table.history.cursor)
    again = read_campaign(json.loads(to_json(replace(table.campaign, fights=(saved,)))), "Test")
    assert History(again.fights[0].steps).fight.obstacles == table.fight.obstacles
    assert changed(table.do("damage", target="Aiko", amount=20)) == set()
    assert table.log().count("Stone wears off.") == 1


def test_the_sections_of_a_ring_are_neighbours():
    ring = {"name": "Ring", "ring": 2, "creates": "total", "obstacle_hp": 1, "obstacle_section": 2}
    table = cast(field(ring), "Ring", [5, 4])
    whole = changed(table)
    for cell in whole:
        gone = whole - changed(table.do("damage_wall", at=list(cell), amount=1))
        assert cell in gone
        assert all(max(abs(x - cell[0]), abs(y - cell[1])) <= 1 for x, y in gone)
        table.do("undo")


@pytest.mark.parametrize("transparent", [False, True])
def test_a_transparent_wall_stops_attacks_but_hides_nobody(transparent):
    wall = {**STONE, "wall": 9, "transparent": transparent}
    table = cast(field(wall, fog=True), "Stone", [4, 4])
    aiko, orc = table.fight.present
    assert cover_result(table.fight, aiko, orc).degree == Cover.TOTAL
    assert len(PlayersView(table.game, table.history).fight.present) == (2 if transparent else 1)
    assert covered_from(table.fight, orc) == ([] if transparent else [aiko])


def test_the_party_sees_straight_through_a_door_that_is_narrower_than_a_cell():
    door = {"from": [2, 4.3], "to": [2, 4.7], "door": "open"}
    walls = [{"from": [2, 0], "to": [2, 4.3]}, door, {"from": [2, 4.7], "to": [2, 9]}]
    table = field(walls=walls)
    # Every line from a corner of [1, 4] to one of [8, 4] meets the wall: it is 1/7 off at most.
    assert cover_result(table.fight, *table.fight.present).degree == Cover.TOTAL
    assert len(PlayersView(table.game, table.history).fight.present) == 2
    table.do("door", at=[2, 4.5], open=False)
    assert len(PlayersView(table.game, table.history).fight.present) == 1
