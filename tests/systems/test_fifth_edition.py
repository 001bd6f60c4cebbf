"""The fifth-edition rules that every d20 fight has, worked by hand from the SRD."""

from fractions import Fraction

import pytest

from tests.forecast.people import brawler, hero
from tests.table import Table

RULINGS = dict.fromkeys(
    ("death_saves", "shots_in_melee", "strict_hiding", "automatic_conditions"), True
)
BOW = {"name": "Bow", "kind": "ranged", "to_hit": 1, "damage": "1", "range": 3, "long_range": 6}


def fight(*people, at=(), rows=("." * 9,) * 3, **rulings):
    combatants = [{"character": person["name"]} for person in people]
    for combatant, cell in zip(combatants, at, strict=False):
        combatant["at"] = cell
    board = {"rows": list(rows)} if at else None
    table = Table("d20", *people, combatants=combatants, board=board, rulings=RULINGS | rulings)
    return table.do("start", dice={p["name"]: 19 - 4 * n for n, p in enumerate(people)})


def test_a_hero_at_0_is_unconscious_and_wakes_prone():
    table = fight(hero(), brawler("Orc")).do("damage", target="Hero", amount=10)
    assert table.conditions("Hero") == ["Unconscious", "Prone"]
    table.do("death_save", who="Hero", dice={"death_save": 20})
    assert (table.hp("Hero"), table.conditions("Hero")) == (1, ["Prone"])
    assert "Prone" not in table.do("stand_up", who="Hero").conditions("Hero")


def test_a_hit_from_beside_a_dying_hero_is_two_failures():
    table = fight(hero(), brawler("Orc")).do("damage", target="Hero", amount=10)
    assert table.attack("Orc", "Hero", "Club", attack=15, damage=2)["Hero"].health["failures"] == 2


def test_the_dead_are_healed_only_by_force_or_by_a_spell_that_says_so():
    cure, revive = {"name": "Cure", "heal": "5"}, {"name": "Raise", "heal": "1", "life": "revives"}
    table = fight(hero(), hero("Ana", effects=[cure, revive])).do(
        "damage", target="Hero", amount=20
    )
    refusal = "Hero is dead, and cannot be healed."
    assert table.tries("heal", target="Hero", amount=5) == refusal
    assert table.tries("effect", who="Ana", using="Cure", targets=["Hero"]) == refusal
    table.do("effect", who="Ana", using="Raise", targets=["Hero"])
    assert (table.hp("Hero"), table["Hero"].dead) == (1, False)
    assert table.do("undo").do("heal", target="Hero", amount=5, force=True).hp("Hero") == 5


@pytest.mark.parametrize(("die", "next_up"), [(9, "Hero"), (10, "Ana")])
def test_an_ally_can_make_a_dying_hero_stable(die, next_up):
    table = fight(hero("Ana"), hero()).do("damage", target="Hero", amount=10)
    table.do("stabilise", who="Ana", target="Hero", dice={"check": die})
    assert table.next()[0] == next_up


@pytest.mark.parametrize(
    ("orc", "imp", "ruling", "hit"),
    [
        ([3, 0], [8, 2], True, Fraction(1, 2)),
        ([4, 0], [8, 2], True, Fraction(1, 4)),
        ([3, 0], [1, 1], True, Fraction(1, 4)),
        ([3, 0], [0, 1], False, Fraction(1, 2)),
    ],
)
def test_a_shot_has_disadvantage_at_long_range_and_beside_an_enemy(orc, imp, ruling, hit):
    people = hero(weapons=[BOW]), brawler("Orc"), brawler("Imp")
    table = fight(*people, at=([0, 0], orc, imp), shots_in_melee=ruling)
    assert table.attack_odds("Hero", "Orc", "Bow").hit == hit


def test_no_shot_goes_past_long_range():
    table = fight(hero(weapons=[BOW]), brawler("Orc"), at=([0, 0], [7, 0]))
    assert not table.attack_odds("Hero", "Orc", "Bow").allowed


def test_a_condition_is_not_given_to_one_who_is_immune():
    table = fight(brawler("Ghoul", immune_conditions=["paralyzed"]))
    assert table.do("condition", target="Ghoul", name="Paralysed").conditions("Ghoul") == []
    assert "Ghoul is immune to Paralysed." in table.log()


def test_one_who_is_paralysed_does_not_dodge():
    table = fight(hero(), brawler("Orc")).do("dodge", who="Hero")
    assert table.attack_odds("Orc", "Hero", "Club").hit == Fraction(12, 20) ** 2
    table.do("condition", target="Hero", name="Paralysed")
    assert table.attack_odds("Orc", "Hero", "Club").hit == 1 - Fraction(8, 20) ** 2


@pytest.mark.parametrize(("ruling", "hp"), [(True, 6), (False, 10)])
def test_the_helpless_fail_dex_saves_where_the_ruling_is_on(ruling, hp):
    table = fight(hero(), automatic_conditions=ruling).do(
        "condition", target="Hero", name="Stunned"
    )
    table.do("save", targets=["Hero"], save="DEX", dc=5, damage="4", dice={"saves": {"Hero": 20}})
    assert table.hp("Hero") == hp


def test_exhaustion_grows_by_levels():
    table, seen = fight(hero(hp=20), brawler("Orc")), []
    for _ in range(6):
        table.do("condition", target="Hero", name="Exhaustion")
        seen.append(
            (table.attack_odds("Hero", "Orc", "Club").attack_rule.advantage, table.hp("Hero"))
        )
    assert seen == [(0, 20), (0, 20), (-1, 20), (-1, 10), (-1, 10), (-1, 0)]


def test_one_hides_only_from_those_that_it_has_cover_from():
    table = fight(hero(), brawler("Orc"), brawler("Imp")).do(
        "cover", target="Hero", cover="half", against="Orc"
    )
    table.do("hide", who="Hero", dice={"stealth": 10})
    advantage = [table.attack_odds("Hero", n, "Club").attack_rule.advantage for n in ("Orc", "Imp")]
    assert advantage == [1, 0]
    assert table.attack_odds("Imp", "Hero", "Club").attack_rule.advantage == 0
    assert table.do("cover", target="Hero", against="Orc").conditions("Hero") == []


@pytest.mark.parametrize(("ruling", "conditions"), [(True, []), (False, ["Hidden"])])
def test_a_harmless_spell_gives_a_hidden_caster_away(ruling, conditions):
    caster = hero(effects=[{"name": "Light", "level": 0}])
    table = fight(caster, brawler("Orc"), strict_hiding=ruling).do(
        "cover", target="Hero", cover="half"
    )
    table.do("hide", who="Hero", dice={"stealth": 10}).do("effect", who="Hero", using="Light")
    assert table.conditions("Hero") == conditions


def test_one_who_regenerates_at_0_stays_in_the_fight_until_it_cannot():
    burned = {"condition": "Burned", "turns": 1, "until": "start", "when_out": True}
    triggers = [
        {"on": "turn_start", "when": 'not has("Burned")', "heal": "5", "when_out": True},
        {"on": "turn_start", "when": "hp = 0", "life": "kills", "when_out": True},
        {"on": "damaged", "when": 'damage_type("fire")', **burned},
    ]
    table = fight(hero(), brawler("Troll", traits=[{"name": "Regrowth", "triggers": triggers}]))
    assert not table.do("damage", target="Troll", amount=10).fight.decided
    assert (table.next(), table.hp("Troll")) == (("Troll", 1), 5)
    table.next()
    table.do("damage", target="Troll", amount=5, type="fire").next()
    assert (table["Troll"].dead, table.fight.decided) == (True, True)


def corridor(*people, **rulings):
    return fight(*people, at=([0, 0], [1, 0], [8, 0]), rows=("." * 9,), **rulings)


def test_an_ally_is_walked_through_at_double_cost_and_not_stopped_on():
    table = corridor(hero(), hero("Ana"), brawler("Orc"), through_allies=True)
    assert "taken by someone else" in table.tries("move", who="Hero", to=[1, 0])
    assert table.do("move", who="Hero", to=[3, 0])["Hero"].moved == 2 + 1 + 1


def test_an_ally_blocks_where_a_file_leaves_the_ruling_out():
    table = corridor(hero(), hero("Ana"), brawler("Orc"))
    assert table.tries("move", who="Hero", to=[3, 0]) == "No path leads Hero to [3, 0]."


def test_an_enemy_blocks_until_it_falls():
    table = corridor(hero(), brawler("Orc"), brawler("Ogre"), through_allies=True)
    assert table.tries("move", who="Hero", to=[3, 0])
    assert table.do("damage", target="Orc", amount=99).tries("move", who="Hero", to=[3, 0]) is None


def test_one_walks_between_a_huge_enemys_legs():
    giant = brawler("Giant", size=3)
    table = fight(hero(), giant, at=([0, 1], [1, 0]), through_allies=True)
    assert table.do("move", who="Hero", to=[4, 1])["Hero"].moved == 3 * 2 + 1


@pytest.mark.parametrize(
    ("strict", "verdict"), [(True, "Orc does not notice Hero."), (False, "Hero goes unnoticed.")]
)
def test_hiding_is_stealth_against_passive_perception(strict, verdict):
    table = fight(hero(), brawler("Orc"), strict_hiding=strict)
    table.do("cover", target="Hero", cover="half").do("hide", who="Hero", dice={"stealth": 15})
    lines = table.log().partition("Hero tries to hide.\n")[2].splitlines()
    assert lines[0] == verdict
    assert [line.split()[0].rstrip(":") for line in lines[1:3]] == ["Stealth", "Passive"]


def test_a_dash_is_one_line_of_the_log():
    table = fight(hero(), brawler("Orc")).do("dash", who="Hero").do("next")
    assert [line for line in table.log().splitlines() if "Dash" in line] == ["Hero uses Dash."]


@pytest.mark.parametrize(("is_ruled", "asked"), [(True, 1), (False, 2)])
def test_an_area_asks_no_save_of_the_dead_and_still_harms_the_dying(is_ruled, asked):
    blast = {"name": "Blast", "burst": 1, "save": "DEX", "dc": 30, "damage": "1"}
    people = hero(effects=[blast]), hero("Ana"), brawler("Orc")
    table = fight(*people, at=([0, 0], [5, 0], [6, 0]), automatic_conditions=is_ruled)
    table.do("damage", target="Ana", amount=10).do("damage", target="Orc", amount=99)
    table.do("effect", who="Hero", using="Blast", origin=[5, 0])
    assert (table.log().count("takes 1 damage"), table["Ana"].health["failures"]) == (asked, 1)


@pytest.mark.parametrize(
    ("first", "second", "warns"),
    [("Quick", "Great", True), ("Great", "Quick", True), ("Quick", "Small", False)],
)
def test_a_bonus_action_spell_leaves_room_only_for_a_cantrip(first, second, warns):
    spells = [
        {"name": "Quick", "level": 1, "takes": "bonus_action"},
        {"name": "Great", "level": 1},
        {"name": "Small", "level": 0},
    ]
    table = fight(hero(effects=spells), brawler("Orc")).do("effect", who="Hero", using=first)
    assert (
        "can cast only a cantrip" in table.do("effect", who="Hero", using=second).log()
    ) == warns
    table.do("undo").next(2)
    assert "only a cantrip" not in table.do("effect", who="Hero", using=second).log()


@pytest.mark.parametrize(
    ("turns", "told"),
    [
        (15, "15 more rounds"),
        (100, "10 more minutes"),
        (4800, "8 more hours"),
        (144000, "10 more days"),
    ],
)
def test_a_long_duration_is_told_by_the_clock(turns, told):
    table = fight(hero(), brawler("Orc")).do("condition", target="Orc", name="Prone", turns=turns)
    assert f"Orc is Prone, for {told}." in table.log()
