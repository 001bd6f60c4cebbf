"""Each class feature in a fight, worked by hand from the SRD. The heroes have 16 in every score."""

from fractions import Fraction

import pytest

from broquel.core.explained import Term
from broquel.core.fight import budget, engine
from broquel.core.fight.actions import Cast
from broquel.core.fight.multiattack import multiattacks
from broquel.core.fight.pools import pools
from broquel.core.rolling import NeedRoll, TypedDice
from tests.table import Table

SWORD = {"name": "Sword", "damage": "1d8", "type": "slashing"}
RAPIER = {
    "name": "Rapier",
    "damage": "1d8",
    "type": "piercing",
    "ability": "DEX",
    "tags": ["light"],
}
MAUL = {"name": "Maul", "damage": "2d6", "type": "bludgeoning", "tags": ["two-handed"]}
BOW = {"name": "Bow", "kind": "ranged", "damage": "1d8", "type": "piercing"}
ORC = {
    "name": "Orc",
    "hp": 100,
    "ac": 10,
    "weapons": [
        {"name": "Axe", "to_hit": 0, "damage": "1d100", "type": "slashing"},
        {"name": "Dart", "kind": "ranged", "to_hit": 0, "damage": "1d100", "type": "piercing"},
    ],
    "effects": [
        {"name": "Blast", "save": "DEX", "dc": 20, "damage": "20", "type": "fire", "half": True},
        {"name": "Roar", "save": "WIS", "dc": 15, "condition": "Frightened"},
        {"name": "Venom", "damage": "5", "type": "poison", "condition": "Poisoned"},
        {"name": "Hex", "level": 1, "condition": "Blinded"},
    ],
}
ANA = {"name": "Ana", "side": "player", "hp": 40, "ac": 10, "weapons": [{**SWORD, "to_hit": 0}]}


def fight(key, level, *others, at=None, **more):
    """The hero acts first, and has 100 hit points."""
    hero = {
        "name": "Hero",
        "side": "player",
        "class": key,
        "class_level": level,
        "hp": 100,
        "attributes": dict.fromkeys(("STR", "DEX", "CON", "INT", "WIS", "CHA"), 16),
        "weapons": [SWORD, RAPIER, MAUL, BOW],
        **more,
    }
    people = (hero, *(others or (ORC,)))
    combatants = [{"character": p["name"], "at": at and at[n]} for n, p in enumerate(people)]
    table = Table("d20", *people, combatants=combatants, board=at and {"rows": ["." * 9] * 3})
    return table.do("start", dice={p["name"]: max(1, 20 - 9 * n) for n, p in enumerate(people)})


def use(table, name, *targets, who="Hero", **keys):
    return table.do("effect", who=who, using=name, targets=list(targets or [who]), **keys)


def hit(table, using="Sword", target="Orc", who="Hero", react=None, **dice):
    """The damage of an attack, whose die shows 15 and whose damage dice show 5."""
    before, dice = table.hp(target), {"attack": 15, "damage": 5, **dice}
    table.do("attack", who=who, target=target, using=using, dice=dice, react=react or {})
    return before - table.hp(target)


def struck(table, amount, using="Axe", **keys):
    return hit(table, using, "Hero", "Orc", attack=19, damage=amount, **keys)


def left(table, name, who="Hero"):
    return next(pool.left for pool in pools(table[who]) if str(pool.name) == name)


def saves(table, effect, die, target="Hero", **keys):
    return use(table, effect, target, who="Orc", dice={"saves": {target: die}}, **keys)


def edge(table, effect, target="Hero"):
    """The advantage of the save that an effect of the orc's asks for."""
    orc = table["Orc"]
    cast = Cast(orc.id, next(p.id for p in orc.profiles if p.name == effect), (table[target].id,))
    with pytest.raises(NeedRoll) as asked:
        engine.resolve(table.game, table.fight, [cast], TypedDice({}))
    return asked.value.ask.advantage


def chance(table, using="Sword", who="Hero", target="Orc"):
    return table.attack_odds(who, target, using).hit


def speed(table):
    return table["Hero"].modified(Term("", 6), "speed").value


def test_rage_adds_to_blows_with_str_and_halves_those_that_it_takes():
    table = use(fight("barbarian", 9), "Rage")
    assert [hit(table), hit(table, "Rapier"), hit(table, "Bow")] == [11, 8, 8]
    assert (struck(table, 21), left(table, "Rage")) == (10, 3)
    assert "Rage" not in table.do("damage", target="Hero", amount=90).conditions("Hero")


def test_one_who_rages_casts_no_spell():
    table = use(fight("barbarian", 1, effects=[ORC["effects"][-1]]), "Rage")
    assert table.tries("effect", who="Hero", using="Hex", targets=["Orc"])


def test_rage_does_nothing_in_heavy_armour():
    table = fight("barbarian", 1, armour=[{"name": "Plate", "base": 18, "max_dex": 0}])
    assert table.tries("effect", who="Hero", using="Rage", targets=["Hero"])


@pytest.mark.parametrize(("key", "bare", "shielded"), [("barbarian", 16, 18), ("monk", 16, 15)])
def test_unarmoured_defence(key, bare, shielded):
    shield = [{"name": "Shield", "bonus": 2}]
    assert fight(key, 1).defence("Hero") == bare
    assert fight(key, 1, shields=shield).defence("Hero") == shielded


def test_a_reckless_attack_gives_advantage_both_ways():
    table = use(fight("barbarian", 2), "Reckless Attack")
    assert chance(table) == 1 - Fraction(4, 20) ** 2
    assert chance(table, "Axe", "Orc", "Hero") == 1 - Fraction(15, 20) ** 2
    table.next(2)
    assert chance(table) == Fraction(16, 20)


def test_danger_sense_gives_advantage_to_one_who_can_see():
    table = fight("barbarian", 2)
    assert [edge(table, "Blast"), edge(table, "Roar")] == [1, 0]
    assert edge(use(table, "Hex", "Hero", who="Orc"), "Blast") == 0


@pytest.mark.parametrize(("key", "level", "cells"), [("barbarian", 5, 8), ("monk", 10, 10)])
def test_faster_movement(key, level, cells):
    assert speed(fight(key, level)) == cells


def test_a_brutal_critical_rolls_more_of_the_weapons_die():
    table, more = fight("barbarian", 13), {"Brutal Critical": {"damage": 16}}
    assert hit(table, attack=20, **{"for": more}) == 5 + 3 + 16
    assert hit(table, **{"for": more}) == 8


def test_relentless_rage_gets_harder_each_time():
    table = use(fight("barbarian", 11), "Rage")  # Its CON save is +7.
    for die, hp in ((3, 1), (8, 1), (12, 0)):
        table.do("damage", target="Hero", amount=100, dice={"saves": {"Hero": die}})
        assert table.hp("Hero") == hp


def test_a_primal_champion_is_stronger_and_tougher():
    table = fight("barbarian", 20, hp=None)
    assert (hit(table), table.hp("Hero"), table.defence("Hero")) == (10, 12 + 19 * 7 + 100, 18)


def test_bardic_inspiration_goes_to_one_attack():
    table = use(fight("bard", 5, ORC, ANA), "Bardic Inspiration", "Ana")
    assert hit(table, who="Ana", attack=2, added=8) == 5
    assert (table.conditions("Ana"), left(table, "Bardic Inspiration")) == ([], 2)


def test_bardic_inspiration_can_turn_a_failed_save():
    table = use(fight("bard", 5, ORC, ANA), "Bardic Inspiration", "Ana")
    dice = {"saves": {"Ana": 9}, "added_to_saves": {"Ana": 6}}
    use(table, "Roar", "Ana", who="Orc", dice=dice, react={"Ana": "Inspired save"})
    assert table.conditions("Ana") == []


@pytest.mark.parametrize(("level", "short"), [(4, False), (5, True)])
def test_a_font_of_inspiration_refills_on_a_short_rest(level, short):
    assert pools(fight("bard", level)["Hero"])[0].short_rest == short


def test_a_jack_of_all_trades_is_quicker():
    assert fight("bard", 9).stat("Hero", "Initiative").term.value == 5


def test_a_countercharm_helps_against_fear():
    table = use(fight("bard", 6, ORC, ANA), "Countercharm", "Ana")
    assert [edge(table, "Roar", "Ana"), edge(table, "Blast", "Ana")] == [1, 0]


@pytest.mark.parametrize(
    ("level", "rating", "out"), [(4, 0.5, False), (5, 0.5, True), (5, 1, False)]
)
def test_turning_stops_the_undead_and_destroys_the_weakest(level, rating, out):
    ghoul = {**ORC, "name": "Ghoul", "creature": "Medium undead", "challenge": rating}
    table = fight("cleric", level, ORC, ghoul, at=([0, 0], [1, 0], [6, 0]))
    table.do(
        "effect", who="Hero", using="Turn Undead", origin=[0, 0], dice={"saves": {"Ghoul": 12}}
    )
    assert (table["Orc"].can_act, table["Ghoul"].can_act, table["Ghoul"].out) == (True, False, out)
    assert left(table, "Channel Divinity") == 0
    assert table.do("damage", target="Ghoul", amount=1)["Ghoul"].can_act != out


def test_a_wild_shape_grows_with_the_level_and_casts_nothing():
    bear = {"name": "Bear", "creature": "beast", "challenge": 0.5, "hp": 19, "ac": 11}
    step = {"who": "Hero", "using": "Wild Shape", "creature": "Bear"}
    assert fight("druid", 3, bear).tries("effect", **step) == "Wild Shape does not allow Bear."
    table = fight("druid", 4, bear).do("effect", **step)
    assert (table.hp("Hero"), table.defence("Hero"), left(table, "Wild Shape")) == (19, 11, 1)
    assert table["Hero"].modifying("cannot_cast")
    assert use(table, "Wild Shape (true form)").hp("Hero") == 100


@pytest.mark.parametrize(
    ("notes", "level"), [("Speed: swim 40 ft.", 4), ("Deslocamento: 3 m, voo 18 m", 8)]
)
def test_a_wild_shape_swims_from_level_4_and_flies_from_level_8(notes, level):
    beast = {"name": "Beast", "creature": "beast", "challenge": 0, "hp": 3, "notes": notes}
    step = {"who": "Hero", "using": "Wild Shape", "creature": "Beast"}
    refusal = fight("druid", level - 1, beast).tries("effect", **step)
    assert refusal == "Wild Shape does not allow Beast."
    assert fight("druid", level, beast).do("effect", **step).hp("Hero") == 3


def test_second_wind_heals_once():
    table = fight("fighter", 5).do("damage", target="Hero", amount=50)
    assert use(table, "Second Wind", dice={"heal": 4}).hp("Hero") == 59
    assert table.tries("effect", who="Hero", using="Second Wind", targets=["Hero"])


def test_an_action_surge_is_one_more_action_this_turn():
    table = fight("fighter", 2)
    hit(table)
    assert budget.shares(table.game, use(table, "Action Surge")["Hero"])[0].left == 1
    table.next(2)
    assert budget.shares(table.game, table["Hero"])[0].full == 1


@pytest.mark.parametrize("key", ["barbarian", "fighter", "monk", "paladin", "ranger"])
def test_an_extra_attack_makes_two_for_one_action(key):
    table = fight(key, 5)
    routine = next(m for m in multiattacks(table["Hero"]) if m.name == "Extra Attack (Sword)")
    table.act(*routine.actions(table["Hero"].id, table["Orc"].id))
    assert (table.log().count("attacks Orc"), table["Hero"].used["action"]) == (2, 1)
    assert multiattacks(fight(key, 4)["Hero"]) == []


@pytest.mark.parametrize(
    ("key", "level", "pool", "after"), [("fighter", 9, "Indomitable", 0), ("monk", 14, "Ki", 13)]
)
@pytest.mark.parametrize(("second", "conditions"), [(18, []), (2, ["Frightened"])])
def test_a_failed_save_is_rolled_again(key, level, pool, after, second, conditions):
    table = fight(key, level)
    hero, orc = table["Hero"], table["Orc"]
    roar = Cast(orc.id, next(p.id for p in orc.profiles if p.name == "Roar"), (hero.id,))
    dice = TypedDice({f"save.{hero.id}": 1, f"reroll.{hero.id}": second}, table.dice)
    table.history.push(engine.resolve(table.game, table.fight, [roar], dice, choose=lambda _: True))
    assert (table.conditions("Hero"), left(table, pool)) == (conditions, after)


def test_the_fighting_styles():
    def styled(style, **more):
        return fight("fighter", 1, fighting_style=style, **more)

    assert [chance(styled("archery"), w) for w in ("Bow", "Sword")] == [
        Fraction(18, 20),
        Fraction(16, 20),
    ]
    assert styled("defence").defence("Hero") == 13
    assert (
        styled("defence", armour=[{"name": "Mail", "base": 16, "max_dex": 0}]).defence("Hero") == 17
    )
    assert [hit(styled("duelling"), w) for w in ("Sword", "Maul", "Bow")] == [10, 8, 8]
    table = styled("two_weapons")
    assert (hit(table, "Fighting style: Two weapons (Rapier)"), table["Hero"].used) == (
        8,
        {"bonus_action": 1},
    )
    assert fight("paladin", 1, fighting_style="archery").stat("Hero", "Bow").term.value == 5


def test_great_weapons_reroll_ones_and_twos():
    """A d6 then averages 25/6. It hits 15 times in 20, and once critically."""
    odds = fight("fighter", 1, fighting_style="great_weapon").attack_odds("Hero", "Orc", "Maul")
    dice = Fraction(25, 3)
    assert odds.mean == (15 * (dice + 3) + 2 * dice + 3) / 20


def test_martial_arts_and_a_flurry_of_blows():
    table = fight("monk", 5)
    assert hit(table, "Martial Arts (strike)", damage=6) == 9
    assert [hit(table, "Martial Arts (Flurry of Blows)") for _ in range(2)] == [8, 8]
    assert (left(table, "Ki"), table["Hero"].used["bonus_action"]) == (4, 1)


@pytest.mark.parametrize(("level", "damage"), [(5, 4), (6, 8)])
def test_a_monks_strikes_become_magical(level, damage):
    resistant = [{"type": type, "except": ["magical"]} for type in ("bludgeoning", "slashing")]
    table = fight("monk", level, {**ORC, "resistant": resistant})
    assert (hit(table, "Martial Arts (strike)"), hit(table)) == (damage, 4)


@pytest.mark.parametrize(("key", "feature"), [("monk", "Ki"), ("rogue", "Cunning Action")])
def test_dashing_and_disengaging_take_a_bonus_action(key, feature):
    table = fight(key, 2)
    before = speed(table)
    assert (speed(use(table, f"{feature} (Dash)")) > before, table["Hero"].used) == (
        True,
        {"bonus_action": 1},
    )
    assert use(table, f"{feature} (Disengage)")["Hero"].modifying("moves_freely")


def test_patient_defence_is_a_dodge_for_one_ki():
    table = use(fight("monk", 2), "Ki (Patient Defence)")
    assert (table.conditions("Hero"), left(table, "Ki")) == (["Dodging"], 1)


@pytest.mark.parametrize(
    ("key", "level", "name"), [("rogue", 2, "Cunning Action (Hide)"), ("ranger", 14, "Vanish")]
)
def test_hiding_takes_a_bonus_action(key, level, name):
    table = use(fight(key, level), name, dice={"stealth": 15}, force=True)
    assert (table.conditions("Hero"), table["Hero"].used) == (["Hidden"], {"bonus_action": 1})


def test_a_monk_deflects_missiles_and_not_blows():
    react = {"Hero": "Deflect Missiles"}
    assert struck(fight("monk", 3), 20, "Dart", react=react) == 20 - 5 - 3 - 3
    assert struck(fight("monk", 3), 20, react=react) == 20


@pytest.mark.parametrize(("die", "stunned"), [(13, True), (14, False)])
def test_a_stunning_strike_lasts_through_the_monks_next_turn(die, stunned):
    table = fight("monk", 5)
    hit(table, react={"Hero": "Stunning Strike"}, saves={"Orc": die})
    table.next(2)
    assert (table["Orc"].can_act, left(table, "Ki")) == (not stunned, 4)
    table.next()
    assert table["Orc"].can_act


@pytest.mark.parametrize("key", ["monk", "rogue"])
@pytest.mark.parametrize(("die", "hp"), [(1, 90), (20, 100)])
def test_evasion(key, die, hp):
    assert saves(fight(key, 7), "Blast", die).hp("Hero") == hp


def test_a_monk_shakes_off_fear_and_ignores_poison():
    table = use(saves(fight("monk", 10), "Roar", 1), "Stillness of Mind")
    assert (use(table, "Venom", "Hero", who="Orc").hp("Hero"), table.conditions("Hero")) == (
        100,
        [],
    )


@pytest.mark.parametrize(("key", "level"), [("monk", 14), ("rogue", 15)])
def test_more_saves_become_proficient(key, level):
    assert [fight(key, n).stat("Hero", "WIS save").term.value for n in (level - 1, level)] == [3, 8]


def test_an_empty_body_is_unseen_and_resists():
    table = use(fight("monk", 18), "Empty Body")
    assert (struck(table, 20), table.conditions("Hero"), left(table, "Ki")) == (
        10,
        ["Invisible"],
        14,
    )


def test_lay_on_hands_heals_and_cures_from_one_pool():
    table = use(
        fight("paladin", 5, ORC, ANA).do("damage", target="Ana", amount=30),
        "Venom",
        "Ana",
        who="Orc",
    )
    for name in ("10", "1", "cure poison"):
        use(table, f"Lay on Hands ({name})", "Ana")
    assert (table.hp("Ana"), table.conditions("Ana"), left(table, "Lay on Hands")) == (16, [], 9)


@pytest.mark.parametrize(
    ("kind", "die", "dice"), [("humanoid", 15, 2), ("fiend", 15, 3), ("undead", 20, 6)]
)
def test_a_divine_smite_spends_a_slot(kind, die, dice):
    table = fight("paladin", 5, {**ORC, "creature": kind})
    smite = {"for": {"Divine Smite": {"damage": 8 * dice}}}
    assert hit(table, attack=die, react={"Hero": "Divine Smite"}, **smite) == 8 + 8 * dice
    assert (f"{dice}d8" in table.log(), left(table, "Level 1 slots")) == (True, 3)
    assert hit(table, "Bow", react={"Hero": "Divine Smite"}) == 8


def test_a_smite_is_no_spell_to_counter():
    counter = {"name": "Counter", "triggers": [{"on": "enemy_casts", "stops": True}]}
    table = fight("paladin", 2, {**ORC, "traits": [counter]})
    assert hit(table, react={"Hero": "Divine Smite", "Orc": "Counter"}) > 8


def test_a_paladin_channels_divinity():
    table = fight("paladin", 3, {**ORC, "ac": 20, "creature": "fiend"})
    assert chance(use(table, "Channel Divinity (Sacred Weapon)")) == Fraction(9, 20)
    use(table.do("undo"), "Channel Divinity (Turn the Unholy)", "Orc", dice={"saves": {"Orc": 12}})
    assert (table["Orc"].can_act, left(table, "Channel Divinity")) == (False, 0)


def test_a_paladins_auras_reach_two_cells():
    table = fight("paladin", 10, ORC, ANA, at=([0, 0], [1, 0], [2, 2]))
    assert [table.stat(who, "DEX save").term.value for who in ("Hero", "Orc", "Ana")] == [6, 0, 3]
    assert "Frightened" not in saves(table, "Roar", 1, "Ana").conditions("Ana")
    table.do("move", who="Ana", to=[3, 2])
    assert saves(table, "Roar", 1, "Ana").conditions("Ana") == ["Frightened"]


def test_an_improved_smite_adds_to_every_melee_hit():
    assert hit(fight("paladin", 11), damage=[5, 7]) == 15


def test_a_cleansing_touch_ends_a_spell():
    table = use(use(fight("paladin", 14), "Hex", "Hero", who="Orc"), "Cleansing Touch")
    assert "Blinded" not in table.conditions("Hero")


def test_a_sneak_attack_needs_an_opening_and_the_right_weapon_once_a_turn():
    assert hit(fight("rogue", 5), "Rapier", damage=1) == 4  # A 1 is too low for 1d8 + 3d6.
    table = fight("rogue", 5, ORC, ANA)
    assert hit(table, damage=1) == 4
    assert (hit(table, "Rapier", damage=26), hit(table, "Rapier", damage=1)) == (29, 4)


def test_an_uncanny_dodge_halves_one_hit():
    table, react = fight("rogue", 5), {"Hero": "Uncanny Dodge"}
    assert [struck(table, 21, react=react), struck(table, 21, react=react)] == [10, 21]


def test_a_sorcerer_trades_points_and_slots():
    table = use(fight("sorcerer", 5), "Font of Magic (Give up a level 2 slot)")
    use(table, "Font of Magic (Make a level 2 slot)")
    assert (left(table, "Level 2 slots"), left(table, "Sorcery points")) == (3, 2)
    assert left(use(table, "Font of Magic (Give up a level 1 slot)"), "Sorcery points") == 3


def test_a_warlock_adds_cha_to_its_blast_and_rests_for_its_slots():
    blast = {"name": "Eldritch Blast", "kind": "magic", "level": 0, "damage": "1d10"}
    table = fight("warlock", 2, weapons=[blast, SWORD])
    assert (hit(table, "Eldritch Blast"), hit(table)) == (8, 8)
    assert [(pool.full, pool.short_rest) for pool in pools(table["Hero"])] == [(2, True)]
