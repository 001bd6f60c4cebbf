"""Spells that bring another creature, or give its form. By hand from the SRD's text."""

import json

import msgspec
import pytest

from broquel.app.table import experience
from broquel.core.campaign import SavedFight
from broquel.core.fight import movement, summary
from broquel.core.fight.history import History
from broquel.core.fight.players_view import PlayersView
from broquel.core.progress import no_progress
from broquel.exchange import saved_fights
from tests.systems.spells.scene import Scene


def summon(scene, creature, **keys):
    return scene.do("effect", who="Caster", using=scene.spell, creature=creature, **keys)


def summoned(scene):
    return [fighter for fighter in scene.fight.present if fighter.summoner]


@pytest.mark.parametrize(
    ("name", "level", "creature", "count"),
    [
        ("Find Familiar", 1, "Owl", 1),
        ("Find Steed", 2, "Horse", 1),
        ("Phantom Steed", 3, "Horse", 1),
        ("Animate Dead", 3, "Zombie", 1),
        ("Animate Dead", 5, "Zombie", 5),
        ("Conjure Animals", 3, "Dog", 8),
        ("Conjure Animals", 4, "Boar", 4),
        ("Conjure Animals", 3, "Bear", 2),
        ("Conjure Animals", 5, "Rhino", 2),
        ("Conjure Animals", 7, "Rhino", 3),
        ("Conjure Minor Elementals", 5, "Imp of ash", 8),
        ("Conjure Woodland Beings", 6, "Satyr", 8),
        ("Giant Insect", 4, "Giant Wasp", 5),
        ("Animate Objects", 5, "Tiny animated object", 10),
        ("Animate Objects", 6, "Large animated object", 3),
        ("Conjure Elemental", 5, "Gale", 1),
        ("Conjure Elemental", 6, "Stalker", 1),
        ("Conjure Fey", 6, "Mammoth", 1),
        ("Create Undead", 6, "Ghoul", 3),
        ("Create Undead", 8, "Wight", 2),
        ("Create Undead", 9, "Mummy", 2),
        ("Planar Ally", 6, "Unicorn", 1),
        ("Conjure Celestial", 7, "Herald", 1),
        ("Conjure Celestial", 9, "Unicorn", 1),
        ("Simulacrum", 7, "Dog", 1),
        ("Gate (a named creature)", 9, "Mummy", 1),
    ],
)
def test_how_many_come_and_for_whom_they_fight(name, level, creature, count):
    scene = summon(Scene(name), creature, level=level)
    found = [(c.sheet["name"], c.team, c.initiative) for c in summoned(scene)]
    assert found == [(creature, "player", found[0][2])] * count
    assert scene.spent == {level: 1}


@pytest.mark.parametrize(
    ("name", "creature"),
    [
        ("Find Familiar", "Dog"),
        ("Animate Dead", "Ghoul"),
        ("Conjure Animals", "Mammoth"),
        ("Conjure Animals", "Satyr"),
        ("Conjure Elemental", "Stalker"),
        ("Conjure Celestial", "Unicorn"),
        ("Create Undead", "Wight"),
        ("Shapechange", "Zombie"),
        ("Shapechange", "Mammoth"),
    ],
)
def test_what_a_spell_does_not_allow_can_only_be_forced(name, creature):
    scene = Scene(name)
    refusal = scene.tries("effect", who="Caster", using=name, creature=creature)
    assert refusal == f"{name} does not allow {creature}."
    assert "Forced by the GM" in summon(scene, creature, force=True).log()


def test_a_creature_must_be_named_and_fewer_can_come():
    scene, step = Scene("Conjure Animals"), {"who": "Caster", "using": "Conjure Animals"}
    assert scene.tries("effect", **step) == "Conjure Animals needs a creature."
    refusal = scene.tries("effect", **step, creature="Bear", count=3)
    assert refusal == "Conjure Animals brings at most 2 of Bear."
    assert len(summoned(summon(scene, "Dog", count=3))) == 3


def test_they_appear_around_the_cell_aimed_at_within_range():
    scene = Scene("Conjure Animals", at=([0, 4], [10, 4], [29, 0]))
    assert scene.tries("effect", who="Caster", using=scene.spell, creature="Dog", origin=[13, 4])
    places = {dog.at for dog in summoned(summon(scene, "Dog", origin=[10, 4]))}
    assert places == {(x, y) for x in (9, 10, 11) for y in (3, 4, 5)} - {(10, 4)}


def test_the_summoned_go_as_they_fall_and_with_the_last_goes_the_concentration():
    scene = summon(Scene("Conjure Animals"), "Bear")
    assert "Summoned" not in scene.log()
    scene.do("damage", target="Bear 1", amount=20)
    assert ([c.name for c in summoned(scene)], scene.concentrating) == (["Bear 2"], scene.spell)
    assert scene.do("damage", target="Bear 2", amount=20).concentrating is None


def test_they_go_with_the_concentration_even_in_their_own_turn():
    scene = summon(Scene("Conjure Animals"), "Bear")  # Their d20 shows 12.
    assert scene.next() == ("Bear 1", 1)
    scene.do("condition", target="Caster", name="Stunned")
    assert (scene.order, scene.turn) == (["Caster", "Target", "Other"], ("Target", 1))
    assert len(summoned(scene.do("undo"))) == 2


def test_an_elemental_breaks_loose():
    scene = summon(Scene("Conjure Elemental"), "Gale")
    scene.do("condition", target="Caster", name="Stunned")
    assert (scene["Gale"].team, scene["Gale"].standing) == ("Gale", True)
    assert scene.do("damage", target="Gale", amount=20)["Gale"].gone


def test_what_a_spell_changes_in_its_creature():
    assert movement.speed(summon(Scene("Phantom Steed"), "Horse")["Horse"]).value == 20
    assert summon(Scene("Simulacrum"), "Dog")["Dog"].health == {"hp": 10, "max": 10}
    steed = summon(Scene("Find Steed"), "Dog")["Dog"]
    assert [m.add for m in steed.modifying("attribute.INT")] == [3]


def test_an_animated_object_slams():
    scene = summon(Scene("Animate Objects"), "Huge animated object")
    scene.attack("Huge animated object", "Target", "Slam", attack=2)
    assert (scene.lost(), scene.hp("Huge animated object")) == (28, 80)


def test_one_slain_by_a_finger_of_death_rises():
    scene = Scene("Finger of Death", hp=80)
    assert summoned(scene.use("zombie", creature="Zombie")) == []
    assert [c.name for c in summoned(scene.cast().use("zombie", creature="Zombie"))] == ["Zombie"]
    assert scene.spent == {7: 1}


def test_the_summoned_are_worth_no_experience():
    scene = Scene("Animate Dead", caster={"side": "enemy"}, side="player")
    summon(scene, "Zombie").do("damage", target="Zombie", amount=20)
    assert experience.award(scene.game, scene.fight) is None


# Forms


def test_a_form_has_its_own_numbers_and_the_rest_of_a_blow_carries_over():
    scene = Scene("Polymorph", weapons=[]).do("damage", target="Target", amount=100).cast()
    assert (scene.hp("Target"), scene.defence("Target")) == (20, 13)
    assert scene.club("Target", "Other").lost("Other") == 6
    assert scene.do("damage", target="Target", amount=19).hp("Target") == 1
    scene.do("damage", target="Target", amount=31)
    assert (scene.hp("Target"), scene.defence("Target"), scene.states()) == (370, 10, [])
    assert (scene["Target"].held("weapons"), scene.concentrating) == ([], None)
    assert "is out" not in scene.log()


def test_a_form_ends_with_its_spell_and_leaves_no_wound():
    scene = Scene("Polymorph").cast().do("damage", target="Target", amount=15)
    assert scene.do("condition", target="Caster", name="Stunned").hp("Target") == 500


def test_a_blow_can_fell_both_forms_and_death_ends_a_form():
    scene = Scene("Polymorph", hp=5).cast().do("damage", target="Target", amount=25)
    assert (scene["Target"].out, scene["Target"].true_form) == (True, None)
    scene = Scene("Polymorph", "Power Word Kill").cast().cast(spell="Power Word Kill")
    assert (scene["Target"].dead, scene.hp("Target"), scene.defence("Target")) == (True, 0, 10)


def test_a_form_is_no_stronger_than_its_target():
    scene, step = Scene("Polymorph", challenge=0.25), {"who": "Caster", "using": "Polymorph"}
    assert scene.tries("effect", **step, targets=["Target"], creature="Boar")
    assert scene.tries("effect", **step, targets=["Target"], creature="Horse") is None


def test_a_caster_in_a_beasts_form_concentrates_against_the_whole_blow():
    scene = Scene("Polymorph", "Fire Bolt").cast("Caster")
    assert [weapon.name for weapon in scene["Caster"].held("weapons")] == ["Club"]
    assert scene.rolling(10).do("damage", target="Caster", amount=4).hp("Caster") == 16
    assert scene.rolling(9).do("damage", target="Caster", amount=4).hp("Caster") == 500


@pytest.mark.parametrize(
    ("name", "intelligence", "casts"),
    [("True Polymorph", 3, False), ("Animal Shapes", 16, False), ("Shapechange", 16, True)],
)
def test_what_each_form_keeps(name, intelligence, casts):
    scene = Scene(name, "Fire Bolt").cast("Caster", creature="Dog")
    caster = scene["Caster"]
    assert (caster.sheet["attributes"]["INT"], scene.hp("Caster")) == (intelligence, 20)
    assert any(weapon.name == "Fire Bolt" for weapon in caster.held("weapons")) == casts


def test_one_form_replaces_another_at_no_further_cost():
    scene = Scene("Shapechange").cast(creature="Dog").cast(creature="Gale")
    assert (scene["Caster"].sheet["size"], scene.spent) == (2, {9: 1})
    assert scene.do("condition", target="Caster", name="Stunned").hp("Caster") == 500


def test_one_who_grows_makes_room():
    scene = Scene("Polymorph", at=([1, 0], [0, 0], [9, 8])).cast(creature="Bear")
    assert scene["Target"].at == (0, 1)


def test_a_hero_carries_the_wounds_of_its_true_form():
    scene = Scene("Polymorph").do("damage", target="Caster", amount=7).cast("Caster")
    carried = summary.with_carried_health(scene.game, {}, scene["Caster"])["present"]
    assert carried["health"] == {"hp": 493, "max": 500}


def test_players_do_not_see_an_enemys_true_sheet():
    scene = Scene("Polymorph").cast()
    assert PlayersView(scene.game, scene.history).fight.combatants["c2"].true_form is None


def test_a_fight_with_a_form_and_a_summons_is_read_back_from_a_file():
    scene = summon(Scene("Animate Dead", "Polymorph"), "Zombie").cast(spell="Polymorph")
    saved = SavedFight("fight", tuple(scene.history.steps), scene.history.cursor)
    (read,) = saved_fights.read_fights(
        scene.game, [json.loads(msgspec.json.encode(saved))], no_progress
    )
    fight = History(read.steps, read.cursor).fight
    assert fight.combatants["c2"].as_itself.health["hp"] == 500
    assert fight.combatants["c4"].summoner == "c1"
