from broquel.core.fight.actions import AddCondition
from broquel.core.fight.state import MAX_CONDITIONS
from tests.table import Table

ORC = {"name": "Orc", "hp": 1_000_000}


def mage(**spell):
    return {"name": "Mage", "hp": 5, "weapons": [{"kind": "magic", "duration": 3, **spell}]}


def test_a_condition_is_ended_by_the_spelling_that_gave_it():
    table = Table("d20", ORC).do("condition", target="Orc", name="Paralyzed")
    assert table.do("end_condition", target="Orc", name="Paralyzed").conditions("Orc") == []


def test_a_campaigns_own_condition_comes_before_another_spelling_of_the_games():
    own = {"name": "Paralyzed", "modifiers": [{"to": "defence", "add": -4}]}
    table = Table("d20", ORC, conditions=[own]).do("condition", target="Orc", name="Paralyzed")
    assert table.defence("Orc") == 10 - 4


def test_a_lasting_spell_does_not_hide_a_condition_of_its_name():
    table = Table("2d6", mage(name="Held", damage=1), ORC).do(
        "condition", target="Orc", name="Held"
    )
    assert table.attack("Mage", "Orc", "Held", attack=12).defence("Orc") == 7 - 2


def test_a_lasting_spell_past_the_limit_of_dice_does_not_stop_the_turns():
    caster = mage(name="Doom", damage=1_000_000, modifiers=[{"to": "damage", "add": 1}])
    table = Table("2d6", caster, ORC).do("start", dice={"Mage": 12, "Orc": 2})
    table.attack("Mage", "Orc", "Doom", attack=12).do("heal", target="Orc", amount=1_000_000)
    assert (table.next(), table.hp("Orc")) == (("Orc", 1), 0)


def test_a_combatant_has_room_for_only_so_many():
    table = Table("2d6", ORC)
    table.act(*[AddCondition(table["Orc"].id, "Marked")] * MAX_CONDITIONS)
    assert (
        table.tries("condition", target="Orc", name="x") == "Orc can have at most 500 conditions."
    )


def test_one_in_shock_stays_in_its_eido():
    table = Table(
        "eido",
        {"name": "Ana", "side": "player"},
        combatants=[{"character": "Ana", "at": "Praia"}],
        board={"links": [["Praia", "Faro"]]},
    )
    table.do("start").do("damage", target="Ana", wound="shock")
    assert table.tries("move", who="Ana", to="Faro") == "Ana cannot act: shock."
    assert table.do("move", who="Ana", to="Faro", force=True)["Ana"].at == "Faro"


def test_one_who_is_out_does_not_turn():
    placed = {"combatants": [{"character": "Orc", "at": [0, 0]}], "board": {"rows": ["."]}}
    table = Table("2d6", ORC, **placed).do("start").do("damage", target="Orc", amount=1_000_000)
    assert table.tries("move", who="Orc", facing="S") == "Orc is out, and cannot act."
