"""Unusual but legal files, as a script outside Broquel would write and read them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from broquel.cli import main

A, B = {"name": "A", "side": "player", "hp": 9}, {"name": "B", "hp": 9}


@pytest.fixture
def write(tmp_path):
    def write(*characters, script=None, present=None, system="2d6"):
        data = {"broquel": 1, "system": system, "characters": characters}
        if script is not None:
            combatants = [{"character": c["name"]} for c in present or characters]
            data["encounters"] = [{"name": "E", "combatants": combatants, "script": script}]
        (tmp_path / "file.json").write_text(json.dumps(data))
        return str(tmp_path / "file.json")

    return write


@pytest.fixture
def play(write, capsys):
    def play(*characters, **keys):
        assert main(["play", write(*characters, **keys), "--json", "--seed", "1"]) == 0
        return json.loads(capsys.readouterr().out)

    return play


def test_conditions_are_listed_as_the_script_named_them(play):
    names = ["poisoned", "Paralyzed", "Wet"]
    script = [{"do": "condition", "target": "A", "name": name} for name in names]
    assert play(A, script=script, system="d20")["combatants"][0]["conditions"] == names


@pytest.mark.parametrize(
    ("joined", "started", "order"),
    [(12, {}, ["B", "A"]), (2, {}, ["A", "B"]), (12, {"B": 2}, ["A", "B"])],
)
def test_the_dice_of_a_join_before_the_start_count_unless_it_gives_others(
    play, joined, started, order
):
    own = 11 if joined == 12 else 3
    script = [
        {"do": "join", "character": "B", "dice": joined},
        {"do": "start", "dice": {"A": own, **started}},
    ]
    assert play(A, B, script=script, present=[A])["order"] == order


def test_undo_after_a_step_that_changed_nothing_takes_back_no_other(play):
    script = [{"do": "damage", "target": "A", "amount": 4}, {"do": "note"}, {"do": "undo"}]
    assert play(A, script=script)["combatants"][0]["hp"] == 5


def test_an_item_is_lost_by_its_exact_name_before_a_like_one(play):
    shields = [{"name": "MACA", "modifiers": [{"to": "defence", "add": 2}]}, {"name": "Maça"}]
    script = [{"do": "lose", "who": "A", "item": "Maça"}]
    assert play(A | {"shields": shields}, script=script)["combatants"][0]["defence"] == 7 + 2


def test_of_two_effects_of_one_name_the_one_that_is_held_is_meant(play):
    effects = [{"name": "Hex", "damage": 1, "equipped": False}, {"name": "Hex", "damage": 3}]
    script = [{"do": "effect", "who": "A", "with": "Hex", "targets": ["B"]}]
    assert (
        play(A | {"effects": effects}, B, script=script, system="d20")["combatants"][1]["hp"] == 6
    )


def test_copies_with_the_longest_name_are_still_numbered(play):
    long = {"name": "x" * 200}
    assert play(long, script=[], present=[long] * 2)["order"] == [
        f"{'x' * 200} {n}" for n in (1, 2)
    ]


def test_odds_with_no_weapons_are_an_empty_list(write, capsys):
    assert main(["odds", write(A, B), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"odds": [], "effects": []}


def test_too_many_characters_to_meet_is_bad_input(write, capsys):
    assert main(["odds", write(*({"name": f"N{n}"} for n in range(501))), "--json"]) == 1
    printed = capsys.readouterr()
    assert (printed.out, "at most 500 combatants" in printed.err) == ("", True)


def test_an_error_passes_no_control_character_to_the_terminal(write, capsys):
    assert main(["stats", write({"name": "A\x1b[2J", "hp": "x"})]) == 1
    assert "“A [2J”, hp" in capsys.readouterr().err


def test_output_that_cannot_be_written_is_an_error_and_no_traceback(write):
    """To a full disk where the system has one, and elsewhere to a file that is open for reading."""
    file, has_full_disk = write(A), sys.platform == "linux"
    with Path("/dev/full").open("wb") if has_full_disk else Path(file).open("rb") as output:
        call = [sys.executable, "-m", "broquel", "stats", file]
        result = subprocess.run(call, stdout=output, stderr=subprocess.PIPE)
    (said,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert said == b"broquel: the disk is full" if has_full_disk else said.startswith(b"broquel: ")


def accepted(result):
    return [step["ok"] for step in result["steps"]]


START = {"do": "start", "dice": {"A": 12, "B": 2}}
WITHERED = {"name": "Withered", "modifiers": [{"to": "cannot_heal"}]}


@pytest.mark.parametrize(("force", "hp"), [(False, 4), (True, 6)])
def test_healing_one_who_cannot_be_healed_is_refused_unless_forced(play, force, hp):
    script = [
        {"do": "damage", "target": "B", "amount": 5},
        {"do": "heal", "target": "B", "amount": 2, "force": force},
    ]
    result = play({**B, "traits": [WITHERED]}, script=script, system="d20")
    assert (accepted(result), result["combatants"][0]["hp"]) == ([True, force], hp)


@pytest.mark.parametrize("does", [{"heal": "1"}, {"then": [{"after": "always", "heal": "1"}]}])
def test_staying_up_at_one_hit_point_is_not_healing(play, does):
    stubborn = {"name": "Stubborn", "triggers": [{"on": "falls", **does}]}
    script = [{"do": "damage", "target": "B", "amount": 9}]
    result = play({**B, "traits": [WITHERED, stubborn]}, script=script, system="d20")
    assert result["combatants"][0]["hp"] == 1


@pytest.mark.parametrize(("force", "held"), [(False, []), (True, ["Poisoned"])])
def test_a_forced_condition_overrules_an_immunity(play, force, held):
    proof = {"name": "Proof", "modifiers": [{"to": "immune_to_condition.Poisoned"}]}
    script = [{"do": "condition", "target": "B", "name": "Poisoned", "force": force}]
    result = play({**B, "traits": [proof]}, script=script, system="d20")
    assert result["combatants"][0]["conditions"] == held


def test_nobody_delays_when_only_the_fallen_are_still_to_come(play):
    script = [START, {"do": "damage", "target": "B", "amount": 9}, {"do": "delay", "after": "B"}]
    assert accepted(play(A, B, script=script)) == [True, True, False]


def test_not_even_a_forced_20_is_a_death_save_for_one_who_is_up(play):
    script = [
        {"do": "damage", "target": "A", "amount": 5},
        {"do": "death_save", "who": "A", "dice": {"death_save": 20}, "force": True},
    ]
    result = play(A, script=script, system="d20")
    assert (accepted(result), result["combatants"][0]["hp"]) == ([True, False], 4)


def test_the_plain_dice_of_a_new_turn_serve_the_first_trigger_that_asks(play):
    triggers = [{"on": "turn_start", "damage": dice} for dice in ("1d100", "2d1")]
    burning = {**B, "hp": 200, "traits": [{"name": "Burning", "triggers": triggers}]}
    result = play(A, burning, script=[START, {"do": "next", "dice": {"damage": 77}}], system="d20")
    assert result["combatants"][1]["hp"] == 200 - 77 - 2


def test_the_level_of_a_weapon_attack_is_the_slot_of_its_smite(play):
    paladin = {**A, "class": "paladin", "class_level": 5}
    paladin["weapons"] = [{"name": "Axe", "kind": "melee", "to_hit": 0, "damage": "5"}]
    attack = {"do": "attack", "who": "A", "target": "B", "with": "Axe", "level": 2}
    attack["dice"] = {"attack": 15, "for": {"Divine Smite": {"damage": 24}}}
    script = [START, {**attack, "react": {"A": "Divine Smite"}}]
    hero, foe = play(paladin, {**B, "hp": 50}, script=script, system="d20")["combatants"]
    assert (hero["slots"], foe["hp"]) == ({"1": 4, "2": 1}, 50 - 5 - 24)
