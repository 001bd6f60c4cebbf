"""Each entry of the trait compendium, and the clauses, in a fight.

The monsters are the SRD's, and the values are worked by hand from their blocks. Unless a case
says otherwise, attacks roll 15, saves 2, and every other die 1: 2d6 + 3 deals 5.
"""

import json
from functools import cache

import pytest

from broquel.core import not_played
from broquel.exchange.reading import read_text
from broquel.systems.d20 import traits
from tests.exchange.dnd5e.blocks import only
from tests.exchange.dnd5e.duels import HP, Duel, person

CASES = {}
ALLY = person("Imp", side="enemy")
BESIDE, APART = ([0, 0], [1, 0]), ([0, 0], [9, 0])


@pytest.fixture(scope="module")
def monster(shared_data):
    path = shared_data / "5e-database" / "5e-SRD-Monsters.json"
    blocks = {block["name"]: block for block in json.loads(path.read_text(encoding="utf-8"))}
    return cache(lambda name: only(read_text(json.dumps([blocks[name]]), "SRD")))


def case(*entries):
    def register(test):
        CASES.update(dict.fromkeys(entries, test))
        return test

    return register


def homebrew(*texts, ac="10", section=""):
    """A block with 40 hit points, a Claw of +5 for 1d6 + 3, and these paragraphs."""
    head = f"Grue\nMedium fiend\nArmor Class {ac}\nHit Points 40\nSpeed 30 ft.\n"
    scores = "STR DEX CON INT WIS CHA\n10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0)\n"
    claw = (
        "Actions\nClaw. Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 6 (1d6 + 3) cold damage.\n"
    )
    own = "\n".join(texts) + "\n"
    body = claw + f"{section}\n{own}" if section else own + claw
    return only(read_text(f"{head}{scores}Challenge 1 (200 XP)\n{body}", "file"))


def picked(name):
    (trait,) = (trait for trait in traits.offered() if trait.name == name)
    return {**person("M", side="enemy"), "traits": [trait.item()]}


def test_every_entry_has_a_case():
    assert set(CASES) == {trait.name for trait in traits.all_traits()}


@pytest.mark.parametrize("trait", traits.offered(), ids=lambda trait: trait.name)
def test_what_the_picker_offers_has_rules_and_a_name_in_each_language(trait):
    assert not_played.of_item("traits", trait.item()) == []
    assert {"pt", "gl"} <= trait.written.keys()


# Attack rolls and damage


@case("Pack Tactics")
def test_a_wolf_has_advantage_only_with_an_ally_beside_its_target(monster):
    edges = [
        Duel(monster("Wolf"), ALLY, at=(*BESIDE, ally)).edge("Bite") for ally in ([2, 0], [3, 0])
    ]
    assert edges == [1, 0]


@case("Blood Frenzy", "Blood Frenzy, at any range")
def test_blood_frenzy_needs_a_wounded_target(monster):
    text = (
        "Gore Lust. The grue has advantage on attack rolls against a creature who does not have"
        " all its hit points."
    )
    for duel, weapon in ((Duel(monster("Giant Shark")), "Bite"), (Duel(homebrew(text)), "Claw")):
        assert (duel.edge(weapon), duel.harm(1, target="Ana").edge(weapon)) == (0, 1)


@case("Bloodied Fury", "Bloodied Frenzy")
@pytest.mark.parametrize("name", ["Bloodied Fury", "Bloodied Frenzy"])
def test_a_bloodied_creature_has_advantage(name):
    duel = Duel(picked(name)).harm(99)
    assert (duel.edge("Club"), duel.harm(1).edge("Club")) == (0, 1)


@case("Grappler", "Adhesive")
def test_a_mimic_in_object_form_holds_what_it_hits(monster):
    assert Duel(monster("Mimic")).hit("Pseudopod").has() == set()
    duel = Duel(monster("Mimic")).give("In object form").hit("Pseudopod")
    assert (duel.has(), duel.edge("Bite")) == ({"Grappled"}, 1)
    assert duel.use("Escape", who="Ana").last_edge("check") == -1


@case("Ambusher", "Surprise Attack")
def test_a_doppelganger_strikes_the_surprised_harder_in_round_one(monster):
    duel = Duel(monster("Doppelganger")).give("Surprised", "Ana")
    assert (duel.edge("Slam"), duel.hit("Slam").lost()) == (1, 5 + 3)
    assert (duel.on(2).edge("Slam"), duel.hit("Slam").lost()) == (0, 8 + 5)


@case("Assassinate", "Evasion, even when helpless")
def test_an_assassin(monster):
    duel = Duel(monster("Assassin")).give("Surprised", "Ana").hit("Shortsword")
    assert duel.lost() == 2 * (1 + 4) + 3 + 7  # Critical, with Sneak Attack; then the poison.
    assert duel.on().edge("Shortsword") == 0
    assert duel.do("save", targets=["M"], save="DEX", dc=30, damage="9", half=True).lost("M") == 4


@case("Evasion")
def test_the_later_evasion_needs_it_able_to_act():
    blast = {"targets": ["M"], "save": "DEX", "dc": 30, "damage": "8", "half": True}
    duel = Duel(picked("Evasion")).do("save", **blast)
    assert (duel.lost("M"), duel.give("Incapacitated").do("save", **blast).lost("M")) == (4, 12)


@case("Sneak Attack", "Cunning Action")
def test_a_spy_sneak_attacks_once_a_turn(monster):
    duel = Duel(monster("Spy"), ALLY).hit("Shortsword")
    assert (duel.lost(), duel.hit("Shortsword").lost()) == (3 + 2, 5 + 3)
    duel.use("Cunning Action (Dash)")
    assert (duel.speed(), duel.left("bonus_action")) == (12, 0)


@case("Martial Advantage")
def test_a_hobgoblin_needs_an_ally(monster):
    alone, helped = Duel(monster("Hobgoblin")), Duel(monster("Hobgoblin"), ALLY)
    assert (alone.hit("Longsword").lost(), helped.hit("Longsword").lost()) == (2, 4)


@case("Reckless")
def test_a_berserker_is_open_until_its_next_turn(monster):
    duel = Duel(monster("Berserker")).on().do("next", react={"M": "Reckless"})
    assert (duel.edge("Greataxe"), duel.on().edge("Club", "Ana", "M")) == (1, 1)
    assert duel.on().edge("Club", "Ana", "M") == 0


@case("Magic Weapons")
def test_magic_weapons_pass_a_resistance():
    tough = [{"type": "bludgeoning", "except": ["magical"]}]
    assert Duel(picked("Magic Weapons"), resistant=tough).hit("Club").lost() == 10


@case("Divine Eminence")
def test_a_priest_spends_a_slot_on_its_mace(monster):
    assert Duel(monster("Priest")).use("Divine Eminence", level=2).hit("Mace").lost() == 1 + 4


@case("Charge", "Charge, with no save")
def test_a_charge_needs_its_run(monster):
    duel = Duel(monster("Boar"), at=([0, 0], [5, 0])).do("move", who="M", to=[4, 0]).hit("Tusk")
    assert (duel.lost(), duel.has()) == (2 + 1, {"Prone"})
    duel = Duel(monster("Boar"), at=([0, 0], [4, 0])).do("move", who="M", to=[3, 0]).hit("Tusk")
    assert (duel.lost(), duel.has()) == (2, set())
    assert Duel(monster("Centaur")).give("Charging").hit("Pike").lost() == 5 + 3


@pytest.mark.parametrize(
    ("target", "path", "is_charge"),
    [
        ([5, 0], [[1, 0], [2, 0], [3, 0], [4, 0]], True),
        ([1, 0], [[0, 2], [0, 0]], False),
        ([1, 0], [[0, 5], [0, 1]], True),
        ([3, 0], [[0, 3], [2, 1]], False),
    ],
)
def test_a_charge_is_a_straight_run_toward_its_target(monster, target, path, is_charge):
    duel = Duel(monster("Boar"), at=([0, 0], target))
    for cell in path:
        duel.do("move", who="M", to=cell)
    assert duel.hit("Tusk").has() == ({"Prone"} if is_charge else set())


def test_a_run_does_not_go_on_from_the_turn_before(monster):
    duel = Duel(monster("Boar"), at=([0, 0], [6, 0])).do("move", who="M", to=[4, 0]).on(2)
    assert duel.do("move", who="M", to=[5, 0]).hit("Tusk").has() == set()


def test_an_action_goes_by_its_name_without_the_suffix(monster):
    assert Duel(monster("Imp")).rolling(test=20).hit("sting").lost() == 1 + 3 + 3 // 2


@case("Pounce")
def test_a_lion_bites_what_it_has_knocked_down(monster):
    duel = Duel(monster("Lion")).give("Charging").hit("Claw", react={"M": "Pounce"})
    assert (duel.lost(), duel.has(), duel.left("bonus_action")) == (4 + 4, {"Prone"}, 0)


@case("Rampage")
def test_a_gnoll_bites_again_after_a_kill(monster):
    duel = Duel(monster("Gnoll"), person("Bo"), hp=1)
    assert duel.tries("attack", who="M", target="Bo", using="Rampage")
    duel.hit("Spear").hit("Rampage", "Bo")
    assert (duel.lost("Bo"), duel.speed(), duel.left("bonus_action")) == (3, 9, 0)


@case("Tripled on a critical hit", "Fire Aura")
def test_a_balor(monster):
    duel = Duel(monster("Balor"), at=([0, 0], [3, 0]))
    assert duel.lost() == 3
    assert duel.rolling(attack=20).hit("Longsword").lost() == 3 + (9 + 8) + 9


# Saves


@case("Magic Resistance", "Gnome Cunning")
def test_advantage_against_magic_is_none_against_a_breath(monster):
    imp, gnome = Duel(monster("Imp")), Duel(monster("Deep Gnome (Svirfneblin)"))
    assert (imp.save_edge(), imp.save_edge(magical=False)) == (1, 0)
    assert (gnome.save_edge("WIS"), gnome.save_edge("DEX")) == (1, 0)
    dragon = {**monster("Red Dragon Wyrmling"), "name": "Wyrm"}
    assert Duel(monster("Imp"), dragon).use("Fire Breath", "M", who="Wyrm").last_edge() == 0


@case("Limited Magic Immunity")
def test_a_rakshasa_ignores_lesser_spells(monster):
    spells = [
        {"name": f"Bolt {n}", "level": n, "damage": "5", "condition": "Prone"} for n in (6, 7)
    ]
    duel = Duel(monster("Rakshasa"), effects=spells).use("Bolt 6", "M", who="Ana")
    assert (duel.lost("M"), duel.has("M")) == (0, set())
    assert duel.use("Bolt 7", "M", who="Ana").lost("M") == 5


@case("Legendary Resistance")
def test_legendary_resistance_serves_three_times(monster):
    duel, lost = Duel(monster("Adult Red Dragon")), []
    for _ in range(4):
        duel.do(
            "save",
            targets=["M"],
            save="INT",
            dc=30,
            damage="5",
            react={"M": "Legendary Resistance"},
        )
        lost.append(duel.lost("M"))
    assert lost == [0, 0, 0, 5]


@case("Brave", "Fey Ancestry", "Duergar Resilience", "Sure-Footed", "Turn Resistance")
@pytest.mark.parametrize(
    ("name", "save", "condition"),
    [
        ("Knight", "WIS", "Frightened"),
        ("Cultist", "WIS", "Charmed"),
        ("Ettin", "CON", "Stunned"),
        ("Drow", "WIS", "Charmed"),
        ("Duergar", "CON", "Poisoned"),
        ("Goat", "STR", "Prone"),
        ("Lich", "WIS", "Turned"),
    ],
)
def test_advantage_against_some_conditions(monster, name, save, condition):
    duel = Duel(monster(name))
    assert duel.save_edge(save, condition=condition) == 1
    assert duel.save_edge(save, condition="Restrained") == 0


@case("Steadfast")
def test_a_bearded_devil_is_frightened_only_alone(monster):
    scare = [{"name": "Boo", "condition": "Frightened"}]
    found = [
        Duel(monster("Bearded Devil"), ALLY, at=(*BESIDE, ally), effects=scare)
        .use("Boo", "M", who="Ana")
        .has("M")
        for ally in ([6, 0], [7, 0])
    ]
    assert found == [set(), {"Frightened"}]


@case("Turn Defiance", "Stench")
def test_a_ghast(monster):
    duel = Duel(monster("Ghast"), monster("Ghoul"), at=(*BESIDE, [0, 5]))
    assert (duel.has("Ghoul"), duel.has()) == ({"Turn Defiance"}, set())
    assert duel.on().has() == {"Poisoned"}
    assert duel.rolling(test=10).on(3).has() == set()
    assert duel.rolling(test=2).on(3).has() == set()
    assert Duel(picked("Stench")).on().has() == {"Poisoned"}


# Hit points


@case("Regeneration")
def test_a_troll_rises_unless_it_was_burned(monster):
    duel = Duel(monster("Troll")).on().harm(84).on()
    assert duel.hp("M") == 10
    assert duel.on().harm(1, "acid").on().hp("M") == 9
    assert duel.on(2).hp("M") == 19
    assert duel.on().harm(19, "fire").on()["M"].dead


@case("Regeneration, while it stands", "Regeneration, that nothing stops")
def test_a_homebrew_regenerates_by_its_own_numbers(monster):
    text = (
        "Mending. The grue regains 7 hit points at the start of its turn if it has at least 1 hit"
        " point. If the grue takes cold damage, this trait does not work on its next turn."
    )
    assert Duel(homebrew(text)).harm(20).on(2).lost("M") == 13
    assert Duel(homebrew(text)).harm(20, "cold").on(2).lost("M") == 20
    assert Duel(monster("Oni")).harm(20, "fire").on(2).lost("M") == 10


@case("Regeneration, out of sunlight", "Burned by Sunlight", "Harmed by Running Water")
@case("Sunlight Sensitivity, in every check")
def test_a_vampire_spawn_s_weaknesses(monster):
    spawn = monster("Vampire Spawn")
    assert Duel(spawn).harm(20).on(2).lost("M") == 10
    duel = Duel(spawn).harm(20).give("In sunlight").on(2)
    assert (duel.lost("M"), duel.edge("Claws")) == (40, -1)
    assert Duel(spawn).give("In running water").on().lost("M") == 20


@case("Undead Fortitude")
@pytest.mark.parametrize(
    ("die", "type", "hp"), [(7, "fire", 1), (6, "fire", 0), (20, "radiant", 0)]
)
def test_a_zombie_saves_against_five_more_than_the_damage(monster, die, type, hp):
    assert Duel(monster("Zombie")).harm(17).rolling(test=die).harm(5, type).hp("M") == hp


@case("Relentless")
def test_a_boar_is_relentless_once_against_small_damage(monster):
    duel = Duel(monster("Boar")).harm(5).harm(7)
    assert (duel.hp("M"), duel.harm(1).hp("M")) == (1, 0)
    assert Duel(monster("Boar")).harm(5).harm(8).hp("M") == 0


@case("Absorption", "Aversion", "Berserk")
def test_a_flesh_golem(monster):
    duel = Duel(monster("Flesh Golem")).harm(60).harm(5, "lightning")
    assert (duel.lost("M"), duel.edge("Slam"), duel.harm(1, "fire").edge("Slam")) == (55, 0, -1)
    assert "Berserk" not in duel.on(2).has("M")
    assert "Berserk" in duel.rolling(other=6).on(2).has("M")


@case("Swarm")
def test_a_swarm_bites_from_inside_and_weakens(monster):
    duel = Duel(monster("Swarm of Rats"), at=BESIDE).do("move", who="M", to=[1, 0])
    assert (duel.hit("Bites").lost(), duel.harm(12).hit("Bites").lost()) == (2, 3)
    healer = Duel(monster("Swarm of Rats"), effects=[{"name": "Cure", "heal": "5"}]).harm(6)
    assert healer.use("Cure", "M", who="Ana").lost("M") == 6


@case("Damage Transfer", "Antimagic Susceptibility")
def test_a_rug(monster):
    duel = Duel(monster("Rug of Smothering"), effects=[{"name": "Dispel Magic", "ends_spells": 3}])
    assert duel.hit("Smother").has() == {"Grappled", "Restrained", "Blinded"}
    assert (duel.harm(9).lost("M"), duel.lost(), duel.on().lost()) == (4, 5, 5 + 5)
    assert "Unconscious" in duel.use("Dispel Magic", "M", who="Ana").has("M")
    assert duel.has() == set()


@case("Split")
def test_a_jelly_splits_twice(monster):
    axe = [{"name": "Axe", "to_hit": 5, "damage": "10", "type": "slashing"}]
    duel = Duel(monster("Ochre Jelly"), weapons=axe).struck("Axe").struck("Axe").struck("Axe")
    jellies = [each for each in duel.fight.present if each.team == "enemy"]
    assert sorted(each.health["hp"] for each in jellies) == [11, 11, 22]


@case("Multiple Heads", "Reactive Heads", "An attack for each head")
def test_a_hydra_grows_two_heads_for_one_unless_it_is_burned(monster):
    def bites(duel):
        before = duel.lost()
        while duel.hit("Multiattack")["M"].paid_level(duel["M"].held("weapons")[-1]) is not None:
            pass
        return (duel.lost() - before) // 6

    duel = Duel(monster("Hydra"))
    assert (duel.left("reaction"), bites(duel)) == (5, 5)
    assert bites(duel.on().struck().struck().struck().on()) == 4
    assert (duel.on(2).lost("M"), bites(duel), duel.left("reaction")) == (10, 6, 6)
    assert bites(duel.on().harm(25, "fire").on(3)) == 5


# Harm to those around it


@case("Heated Body", "Barbed Hide")
def test_some_hurt_those_who_touch_them(monster):
    duel = Duel(monster("Azer")).struck()
    assert (duel.lost(), duel.struck("Sling").lost(), duel.rolling(attack=3).struck().lost()) == (
        1,
        1,
        1,
    )
    grab = [{"name": "Grab", "condition": "Grappled"}]
    assert Duel(monster("Barbed Devil"), effects=grab).use("Grab", "M", who="Ana").on(2).lost() == 1


@case("Fire Form", "Shared Space", "Water Susceptibility")
def test_a_fire_elemental(monster):
    duel = Duel(monster("Fire Elemental"), at=([0, 0], [4, 0])).do("move", who="M", to=[3, 0])
    assert (duel.lost(), duel.has()) == (1, {"Burning"})
    assert (duel.give("In water").on().lost(), duel.lost("M")) == (2, 3)
    assert duel.do("free", who="Ana", target="Ana").has() == set()


@case("Petrifying Gaze", "Averted eyes", "Its own reflection")
def test_a_gaze_petrifies_in_two_steps(monster):
    duel = Duel(monster("Basilisk")).on(2)
    assert (duel.has(), duel.on(2).has()) == ({"Restrained"}, {"Petrified"})
    assert Duel(monster("Basilisk")).on(2).rolling(test=12).on(2).has() == set()
    assert Duel(monster("Medusa")).rolling(test=9).on().has() == {"Petrified"}
    duel = Duel(monster("Medusa")).give("Averting its eyes", "Ana").on()
    assert (duel.has(), duel.edge("Club", "Ana", "M")) == ({"Averting its eyes"}, -1)
    assert "Restrained" in duel.give("Seeing its reflection").on().has("M")


@case("Averted eyes, which only hinder")
def test_a_sea_hag_frightens_and_then_fells(monster):
    duel = Duel(monster("Sea Hag")).use("Death Glare", "Ana")
    assert (duel.lost(), duel.on().has(), duel.on().last_edge()) == (0, {"Frightened"}, -1)
    assert duel.use("Death Glare", "Ana").hp("Ana") == 0
    assert len(Duel(monster("Sea Hag")).give("Averting its eyes", "Ana").on().has()) == 1


@case("Death Burst")
def test_a_death_burst_catches_those_near(monster):
    duel = Duel(monster("Magmin"), person("Bo"), at=([0, 0], [2, 0], [3, 0])).harm(9)
    assert (duel.lost(), duel.lost("Bo")) == (2, 0)
    assert Duel(picked("Death Burst"), at=BESIDE).harm(HP).lost() == 2


# Weaknesses, moving and hiding


@case("Sunlight Sensitivity", "Sunlight Weakness", "Light Sensitivity")
@pytest.mark.parametrize(
    ("name", "weapon"), [("Kobold", "Dagger"), ("Shadow", "Strength Drain"), ("Cloaker", "Tail")]
)
def test_sunlight_gives_disadvantage(monster, name, weapon):
    duel = Duel(monster(name))
    assert (duel.edge(weapon), duel.give("In sunlight").edge(weapon)) == (0, -1)


@case("Freeze", "Whelm")
def test_a_water_elemental(monster):
    assert Duel(monster("Water Elemental")).harm(1, "cold").speed() == 2
    duel = Duel(monster("Water Elemental")).use("Whelm", "Ana")
    assert (duel.lost(), duel.has(), duel.on(2).lost()) == (6, {"Grappled", "Restrained"}, 12)


@case("Incorporeal Movement")
def test_a_specter_is_hurt_inside_an_object(monster):
    assert Duel(monster("Specter")).give("Inside an object").on().lost("M") == 1


@case("Flyby")
def test_an_owl_provokes_no_attack(monster):
    duel = Duel(monster("Owl"), at=BESIDE).do(
        "move", who="M", to=[0, 3], react={"Ana": "Opportunity attack"}
    )
    assert duel.lost("M") == 0


@case("Aggressive", "Nimble Escape")
def test_bonus_actions_to_move(monster):
    orc = Duel(monster("Orc")).use("Aggressive")
    assert (orc.speed(), orc.left("action"), orc.left("bonus_action")) == (12, 1, 0)
    goblin = Duel(monster("Goblin")).do("cover", target="M", cover="half").rolling(test=4)
    assert goblin.use("Nimble Escape (Hide)").has("M") == {"Hidden"}


@case("Shadow Stealth", "Strength Drain")
def test_a_shadow(monster):
    duel = Duel(monster("Shadow")).give("In darkness").rolling(test=4, other=4)
    assert "Hidden" in duel.use("Shadow Stealth").has("M")
    assert not duel.hit("Strength Drain").hit("Strength Drain")["Ana"].dead
    assert duel.hit("Strength Drain")["Ana"].dead


@case("Camouflage", "Underwater Camouflage")
@pytest.mark.parametrize(
    ("name", "where"), [("Grick", "In rocky terrain"), ("Octopus", "Underwater")]
)
def test_camouflage_helps_in_its_place(monster, name, where):
    duel = Duel(monster(name)).do("cover", target="M", cover="half")
    assert duel.do("hide", who="M").last_edge("stealth") == 0
    assert duel.give(where).do("hide", who="M").last_edge("stealth") == 1


@case("Always Invisible", "Invisibility", "Invisibility, until it attacks")
def test_invisibility(monster):
    assert Duel(monster("Invisible Stalker")).hit("Slam").has("M") == {"Invisible"}
    for name, weapon in (("Imp", "Sting (Bite in Beast Form)"), ("Sprite", "Longsword")):
        duel = Duel(monster(name)).use("Invisibility")
        assert (duel.edge(weapon), duel.hit(weapon).has("M")) == (1, set())


@case("Confer Resistance")
def test_a_nightmare_shields_its_rider(monster):
    duel = Duel(monster("Nightmare"), ALLY).use("Confer Fire Resistance", "Imp")
    assert duel.harm(10, "fire", "Imp").lost("Imp") == 5


@case("Another form's AC")
def test_a_shapechanger_takes_its_other_ac():
    text = "Shifter. Its statistics, other than its AC, are the same in each form."
    duel = Duel(homebrew(text, ac="11 in humanoid form, 14 in beast form"))
    assert (duel.use("Shifter").defence("M"), duel.use("Shifter (back)").defence("M")) == (14, 11)


# Reactions


@case("Parry", "Reactive")
def test_a_parry_turns_one_narrow_hit(monster):
    parry = {"react": {"M": "Parry"}}
    knight = Duel(monster("Knight"), person("Bo")).on().rolling(attack=14).struck(**parry)
    assert (knight.lost("M"), knight.struck(**parry).lost("M"), knight.on().left("reaction")) == (
        0,
        10,
        0,
    )
    marilith = Duel(monster("Marilith"), person("Bo")).on().rolling(attack=17).struck(**parry)
    assert (marilith.lost("M"), marilith.left("reaction"), marilith.on().left("reaction")) == (
        0,
        0,
        1,
    )


@case("Uncanny Dodge")
def test_uncanny_dodge_halves_one_hit():
    duel = Duel(picked("Uncanny Dodge")).struck(react={"M": "Uncanny Dodge"})
    assert (duel.lost("M"), duel.struck().lost("M")) == (5, 15)


@case("Rock Catching")
@pytest.mark.parametrize(("die", "lost"), [(5, 0), (4, 10)])
def test_a_stone_giant_catches_a_stone(monster, die, lost):
    duel = (
        Duel(monster("Stone Giant")).rolling(test=die).struck("Sling", react={"M": "Rock Catching"})
    )
    assert duel.lost("M") == lost


# Actions


@case("Frightful Presence")
def test_frightful_presence_reaches_every_enemy_once(monster):
    duel = Duel(
        monster("Adult Red Dragon"), person("Bo"), ALLY, at=([0, 0], [3, 0], [20, 0], [0, 4])
    )
    duel.do("multiattack", who="M", target="Ana", using="Multiattack")
    assert [duel.has(name) for name in ("Ana", "Bo", "Imp", "M")] == [{"Frightened"}] * 2 + [
        set()
    ] * 2
    assert duel.rolling(test=19).on(2).has() == set()
    assert duel.rolling(test=2).use("Frightful Presence").has() == set()
    assert Duel(picked("Frightful Presence")).use("Frightful Presence").has() == {"Frightened"}


@case("Legendary Actions")
def test_legendary_actions_spend_their_budget(monster):
    duel = Duel(monster("Adult Red Dragon"), at=([0, 0], [3, 0])).on().hit("Tail Attack")
    assert (duel.lost(), duel.left("legendary_action"), duel.left("action")) == (10, 2, 1)
    duel.use("Wing Attack")
    assert (duel.lost(), duel.has(), duel.lost("M"), duel.left("legendary_action")) == (
        20,
        {"Prone"},
        0,
        0,
    )
    assert (duel.speed(), duel.on().left("legendary_action")) == (8 + 8, 3)
    own = homebrew(
        "The grue can take 2 legendary actions.",
        "Rake. The grue makes one claw attack.",
        section="Legendary Actions",
    )
    assert Duel(own).hit("Rake").left("legendary_action") == 1


@case("Lair Actions")
def test_a_lair_action_has_a_budget_of_its_own():
    lair = homebrew(
        "On initiative count 20, the grue takes a lair action.",
        "Hail. Each creature within 30 feet of the grue must succeed on a DC 12 Dexterity saving"
        " throw or take 7 (2d6) cold damage.",
        section="Lair Actions",
    )
    duel = Duel(lair)
    assert (duel.left("lair_action"), duel.use("Hail").lost(), duel.left("lair_action")) == (
        1,
        2,
        0,
    )


@case("Cast a Spell", "Attacks and a spell", "Teleport", "Three roars")
def test_a_sphinx(monster):
    duel = Duel(monster("Androsphinx"), at=APART).use("Cast a Spell")
    assert (duel.left("action"), duel.left("legendary_action")) == (2, 0)
    assert duel.use("Teleport", origin=[20, 2])["M"].at == (20, 2)
    assert duel.use("Roar").has() == {"Frightened"}
    assert duel.use("Roar").has() == {"Frightened", "Deafened", "Paralysed"}
    duel.rolling(test=20).on(2).rolling(test=2)
    assert (duel.use("Roar").lost(), "Prone" in duel.has()) == (8, True)
    assert Duel(monster("Glabrezu")).hit("Pincer").use("Spell in a multiattack").left("action") == 1


@case("Attack around a teleport")
def test_a_blink_dog_bites_as_it_teleports(monster):
    duel = Duel(monster("Blink Dog"), at=APART).use("Teleport", origin=[8, 0])
    assert duel.hit("Teleport (Bite)").lost() == 2


@case("Healing Touch", "Healing Touch, against poison", "Shimmering Shield")
def test_healers(monster):
    for name, healed in (("Deva", 6), ("Unicorn", 4)):
        duel = (
            Duel(monster(name))
            .harm(10, target="Ana")
            .give("Poisoned", "Ana")
            .use("Healing Touch", "Ana")
        )
        assert (duel.lost(), duel.has()) == (10 - healed, set())
    assert duel.use("Shimmering Shield", "Ana").defence("Ana") == 12


@case("Leadership")
def test_a_knight_s_allies_add_a_d4(monster):
    duel = Duel(monster("Knight"), ALLY, at=([0, 0], [2, 0], [1, 0])).rolling(attack=4)
    assert duel.attack("Imp", "Ana", "Club").lost() == 0
    assert duel.use("Leadership").attack("Imp", "Ana", "Club").lost() == 10


@case("Enlarge")
def test_an_enlarged_duergar_rolls_two_dice(monster):
    duel = Duel(monster("Duergar")).hit("War Pick")
    assert (duel.lost(), duel.use("Enlarge").hit("War Pick").lost()) == (3, 3 + 4)


@case("Haste")
def test_a_clay_golem_slams_again_and_drains(monster):
    duel = Duel(monster("Clay Golem")).use("Haste").hit("Haste (Slam)")
    assert (duel.defence("M"), duel.left("bonus_action"), duel["Ana"].health["max"]) == (
        16,
        0,
        HP - 7,
    )


@case("Consume Life")
def test_a_wisp_feeds_on_the_dying(monster):
    duel = Duel(monster("Will-o'-Wisp"), person("Bo")).harm(10).use("Consume Life", "Ana")
    assert not duel["Ana"].dead
    duel.harm(HP, target="Ana").use("Consume Life", "Ana")
    assert (duel["Ana"].dead, duel.lost("M")) == (True, 7)


@case("Lightning Storm", "Swallowed by a bite")
def test_a_kraken(monster):
    duel = Duel(monster("Kraken"), person("Bo")).use("Lightning Storm", "Ana", "Bo")
    assert (duel.lost(), duel.lost("Bo")) == (4, 4)
    assert "Swallowed" not in duel.hit("Bite").has()
    assert "Swallowed" in duel.hit("Tentacle").hit("Bite").has()


@case("Deadly Leap")
def test_a_bulette_lands_on_one_who_picks_its_better_save(monster):
    duel = Duel(monster("Bulette")).give("Charging").use("Deadly Leap", "Ana")
    assert (duel.lost(), duel.has()) == (14, {"Prone"})
    duel = Duel(monster("Bulette"), attributes={"DEX": 18}).give("Charging").rolling(test=12)
    assert (duel.use("Deadly Leap", "Ana").lost(), duel.has()) == (6, set())


@case("Ink Cloud", "Darkness Aura", "Latching on")
def test_clouds_blind_those_in_them(monster):
    duel = Duel(monster("Octopus"), at=BESIDE).give("Underwater").use("Ink Cloud", origin=[0, 0])
    assert (duel.has(), duel.do("move", who="Ana", to=[4, 0]).has()) == ({"Blinded"}, set())
    duel = Duel(monster("Darkmantle"), at=BESIDE).use("Darkness Aura")
    assert (duel.has(), duel.edge("Crush")) == ({"Blinded"}, 1)
    duel = Duel(monster("Darkmantle")).hit("Crush")
    assert (duel.has(), duel.hit("Crush").has()) == ({"Latched onto"}, {"Latched onto", "Blinded"})


@case("Negative Energy", "Whirlwind of Sand")
def test_a_mummy_lord(monster):
    duel = Duel(monster("Mummy Lord"), effects=[{"name": "Cure", "heal": "5"}]).harm(
        9, target="Ana"
    )
    assert duel.use("Channel Negative Energy").use("Cure", "Ana", who="Ana").lost() == 9
    assert duel.use("Whirlwind of Sand").speed() == 4 + 12
    assert {"Frightened", "Paralysed"} <= duel.use("Dreadful Glare", "Ana").has()


@case("Reel")
def test_a_roper_reels_in(monster):
    assert Duel(monster("Roper"), at=APART).hit("Tendril").use("Reel")["Ana"].at == (4, 0)


@case("Engulf", "A grapple after two hits")
def test_a_shambling_mound_engulfs_after_two_slams(monster):
    duel = Duel(monster("Shambling Mound")).do(
        "multiattack", who="M", target="Ana", using="Multiattack"
    )
    assert {"Grappled", "Engulfed", "Blinded", "Restrained"} <= duel.has()
    assert duel.on(2).lost() == 6 + 6 + 6


@case("Swallow", "Inside the swallower", "Room for one", "Regurgitation", "Out of the corpse")
def test_a_behir_swallows_and_may_give_back(monster):
    def swallowed():
        return Duel(monster("Behir"), person("Bo")).hit("Constrict").hit("Swallow")

    duel = swallowed()
    assert duel.has() == {"Swallowed", "Enclosed", "Blinded", "Restrained"}
    assert duel.tries("attack", who="Bo", target="Ana", using="Club")
    assert duel.hit("Constrict", "Bo").tries("attack", who="M", target="Bo", using="Swallow")
    assert duel.on(3).lost() == 16 + 9 + 6
    assert "Swallowed" in duel.on().struck().struck().has()
    assert (duel.struck().has(), swallowed().harm(168).has()) == ({"Prone"}, {"Prone"})


@case("Infernal Wound")
def test_a_wound_deepens_until_magic_heals_it(monster):
    duel = Duel(monster("Bearded Devil"), effects=[{"name": "Cure", "heal": "1"}])
    assert duel.hit("Glaive").hit("Glaive").on().lost() == 4 + 4 + 2
    assert duel.use("Cure", "Ana", who="Ana").has() == set()


@case("Blood Drain")
def test_a_stirge_drinks_until_it_is_full(monster):
    duel = Duel(monster("Stirge")).rolling(other=2).hit("Blood Drain")
    assert (duel.on(4).lost(), duel.has(), duel.on(2).lost()) == (15, set(), 15)


@case("Paralysed at 0")
def test_a_spider_s_poison_leaves_its_prey_stable(monster):
    duel = Duel(monster("Giant Spider"), person("Bo"), hp=6).hit("Bite")
    assert {"Poisoned", "Paralysed"} <= duel.has()
    assert duel["Ana"].health["successes"] == 3


@case("Grapple in place of damage")
def test_a_vampire_spawn_grapples_and_then_feeds(monster):
    duel = Duel(monster("Vampire Spawn")).harm(10)
    assert duel.tries("attack", who="M", target="Ana", using="Bite")
    assert (duel.hit("Claws (grapple)").lost(), duel.has()) == (0, {"Grappled"})
    assert (duel.hit("Bite").hp("Ana"), duel["Ana"].health["max"], duel.lost("M")) == (
        HP - 6,
        HP - 2,
        8,
    )


@case("Pull by contest")
def test_a_merrow_pulls(monster):
    assert Duel(monster("Merrow"), at=([0, 0], [5, 0])).hit("Harpoon (thrown)")["Ana"].at == (2, 0)


@case("Each attack on another target", "A second attack after a hit", "A rolled number of attacks")
def test_multiattacks_with_conditions(monster):
    def lost(name, **faces):
        duel = Duel(monster(name)).rolling(**faces)
        return duel.do("multiattack", who="M", target="Ana", using="Multiattack").lost()

    assert lost("Tyrannosaurus Rex") == 11
    assert (lost("Grick"), lost("Grick", attack=2)) == (4 + 3, 0)
    assert Duel(monster("Violet Fungus")).rolling(other=3).use("Multiattack", "Ana").lost() == 9


@case("Charm that commands")
def test_a_succubus_commands_one_at_a_time(monster):
    duel = Duel(monster("Succubus/Incubus"), person("Bo"), person("Cy")).use("Charm", "Ana")
    assert (duel["Ana"].team, duel.use("Charm", "Bo")["Ana"].team) == ("enemy", "player")
    assert duel.rolling(test=15).harm(1, target="Bo")["Bo"].team == "player"


@case("Charm that befriends", "One humanoid and a few beasts")
def test_a_dryad_charms_one_humanoid(monster):
    duel = Duel(monster("Dryad"), person("Bo")).use("Fey Charm", "Ana").use("Fey Charm", "Bo")
    assert ("Charmed" in duel.has(), duel.has("Bo")) == (True, set())
    assert duel.rolling(test=14).hit("Club").has() == set()


# The clauses of attacks and saves


def test_a_grapple_holds_one_and_all_of_it_ends_together(monster):
    duel = Duel(monster("Crocodile"), person("Bo")).hit("Bite").hit("Bite")
    assert duel.conditions("Ana") == ["Grappled", "Restrained"]
    assert duel.tries("attack", who="M", target="Bo", using="Bite")
    assert duel.rolling(test=11).use("Escape", who="Ana").has() == {"Grappled", "Restrained"}
    assert duel.rolling(test=12).use("Escape", who="Ana").has() == set()


def test_an_attack_that_the_last_has_ruled_out_is_skipped(monster):
    duel = Duel(monster("Giant Crocodile")).do(
        "multiattack", who="M", target="Ana", using="Multiattack"
    )
    assert (duel.lost(), "Tail is not used" in duel.log()) == (8, True)


def test_a_salamander_cannot_miss_what_it_holds(monster):
    assert Duel(monster("Salamander")).hit("Tail").rolling(attack=1).hit("Tail").lost() == 16


@pytest.mark.parametrize(
    ("kind", "has"), [("Medium humanoid", {"Paralysed"}), ("Medium humanoid (elf)", set())]
)
def test_a_ghoul_paralyses_until_a_save(monster, kind, has):
    duel = Duel(monster("Ghoul"), creature=kind).hit("Claws")
    assert (duel.has(), duel.rolling(test=10).on(2).has()) == (has, set())


@pytest.mark.parametrize(
    ("die", "has"), [(13, set()), (9, {"Poisoned"}), (8, {"Poisoned", "Unconscious", "Prone"})]
)
def test_failing_by_five(monster, die, has):
    duel = Duel(monster("Drow"), person("Bo")).rolling(test=die).hit("Hand Crossbow")
    assert duel.has() == has
    assert "Unconscious" not in duel.do("free", who="Bo", target="Ana").has()


@pytest.mark.parametrize(("hp", "most", "is_dead"), [(20, 17, False), (3, 0, True)])
def test_life_drain_lowers_the_maximum(monster, hp, most, is_dead):
    ana = Duel(monster("Wight"), person("Bo"), hp=hp).hit("Life Drain")["Ana"]
    assert (ana.health["max"], ana.dead) == (most, is_dead)


def test_a_cockatrice_petrifies_on_the_second_failure(monster):
    duel = Duel(monster("Cockatrice")).hit("Bite")
    assert (duel.has(), duel.on(2).has()) == ({"Restrained"}, {"Petrified"})


def test_a_poison_that_harms_each_turn_and_bars_healing(monster):
    duel = Duel(monster("Pit Fiend"), effects=[{"name": "Cure", "heal": "5"}]).hit("Bite").on()
    assert duel.use("Cure", "Ana", who="Ana").lost() == 12 + 6


def test_the_metallic_breaths(monster):
    def breathed(metal, breath, **ana):
        return Duel(monster(f"{metal} Dragon Wyrmling"), at=BESIDE, **ana).use(
            breath, origin=[1, 0]
        )

    assert breathed("Bronze", "Repulsion Breath")["Ana"].at == (7, 0)
    assert breathed("Gold", "Weakening Breath").edge("Club", "Ana", "M") == -1
    assert breathed("Brass", "Sleep Breath").harm(1, target="Ana").has() == {"Prone"}
    twice = [{"name": "Twice", "attacks": [{"with": "Club", "count": 2}]}]
    duel = breathed("Copper", "Slowing Breath", multiattacks=twice).on()
    duel.do("multiattack", who="Ana", target="M", using="Twice")
    assert (duel.lost("M"), duel.speed("Ana"), duel.left("reaction", "Ana")) == (10, 3, 0)
    assert duel.left("bonus_action", "Ana") == 0


def revised(text):
    return Duel(homebrew(text, section=" "), person("Bo"))


def test_the_2024_wording_of_a_save_that_worsens():
    duel = revised(
        "Chill. Constitution Saving Throw: DC 12, one creature within 30 feet. First Failure: The"
        " target has the Incapacitated condition until the end of its next turn, when it repeats"
        " the save. Second Failure: The target has the Stunned condition for 1 minute."
    )
    assert (duel.use("Chill", "Ana").has(), duel.on(2).has()) == ({"Incapacitated"}, {"Stunned"})
    assert not_played.names(duel["M"].sheet) == []


def test_the_2024_wordings_of_what_a_hit_brings():
    def hit(rest, *conditions):
        duel = revised(f"Horn. Melee Attack Roll: +5, reach 5 ft. Hit: 4 Fire damage{rest}")
        for name in conditions:
            duel.give(name)
        return duel.hit("Horn")

    charge = (
        ". If the target is a Huge or smaller creature and the grue moved 15+ feet straight toward"
        " it immediately before the hit, the target takes an extra 3 (1d6) Cold damage and has the"
        " Prone condition."
    )
    charged = hit(charge, "Charging")
    assert (hit(charge).lost(), charged.lost(), charged.has()) == (4, 5, {"Prone"})
    sapped = hit(
        ", and the target has Disadvantage on the next attack roll it makes before the end of its"
        " next turn."
    )
    assert (sapped.edge("Club", "Ana", "M"), sapped.struck().edge("Club", "Ana", "M")) == (-1, 0)
    lowered = hit(", and the target takes a −3 penalty to AC until the end of its next turn.")
    assert (lowered.defence("Ana"), lowered.on(2).defence("Ana")) == (7, 10)


def test_long_range_and_immunity_to_conditions(monster):
    assert Duel(monster("Kobold"), at=APART).edge("Sling") == -1
    assert Duel(monster("Skeleton")).give("Poisoned").has("M") == set()


# Other forms, and other creatures


def names(duel, kind):
    return [profile.name for profile in duel["M"].held(kind)]


@case("Change Shape", "A dragon's mind in any form")
def test_a_dragon_in_a_mages_form(monster):
    duel = Duel(monster("Ancient Brass Dragon"), spare=[monster("Mage")]).harm(7)
    scores = duel.use("Change Shape", creature="Mage")["M"].sheet["attributes"]
    assert (duel.hp("M"), duel.defence("M"), scores["STR"], scores["INT"]) == (290, 12, 9, 16)
    assert (names(duel, "weapons"), duel.left("legendary_action")) == (
        ["Dagger", "Dagger (thrown)"],
        0,
    )
    assert [trigger.name for trigger in duel["M"].triggers] == ["Legendary Resistance"]
    duel.harm(10).use("Change Shape (true form)")
    assert (duel.hp("M"), duel.defence("M"), duel.left("legendary_action")) == (280, 20, 3)


@case("All but its body in any form")
def test_a_deva_in_a_wolfs_form(monster):
    duel = Duel(monster("Deva"), spare=[monster("Wolf")]).use("Change Shape", creature="Wolf")
    assert (duel.hp("M"), duel.defence("M"), names(duel, "weapons")) == (136, 13, ["Bite", "Mace"])
    assert duel.harm(10, "radiant").lost("M") == 5
    assert duel.harm(500)["M"].true_form is None


@case("All but its body and attacks in any form")
def test_a_couatl_keeps_its_bite_and_takes_no_stronger_form(monster):
    duel = Duel(monster("Couatl"), spare=[monster("Guard"), monster("Mage")])
    assert duel.tries("effect", who="M", using="Change Shape", creature="Mage")
    held = names(duel.use("Change Shape", creature="Guard"), "weapons")
    assert ("Spear" in held, "Bite" in held, "Constrict" in held) == (True, True, False)


@case("Raise a spirit")
def test_a_wraith_raises_the_dead_and_not_the_dying(monster):
    duel = Duel(monster("Wraith"), spare=[monster("Specter")]).harm(HP, target="Ana")
    assert duel.use("Create Specter", "Ana", creature="Specter").order == ["M", "Ana"]
    duel.harm(HP, target="Ana").use("Create Specter", "Ana", creature="Specter")
    assert (duel.hp("Specter"), duel["Specter"].team) == (22, "enemy")


@case("Charm that enslaves")
def test_an_aboleths_slave_serves_until_it_saves_or_its_master_falls(monster):
    duel = Duel(monster("Aboleth")).use("Enslave", "Ana")
    assert (duel["Ana"].team, duel.left("reaction", "Ana")) == ("enemy", 0)
    assert duel.rolling(test=13).harm(1, target="Ana")["Ana"].team == "enemy"
    assert duel.rolling(test=14).harm(1, target="Ana")["Ana"].team == "player"
    assert duel.do("undo").harm(135)["Ana"].team == "player"


@case("Mist and bat")
def test_a_vampire_of_mist_takes_no_plain_blow(monster):
    duel = Duel(monster("Vampire, Vampire Form")).use("Shapechanger (mist)")
    assert (duel.speed(), duel.struck().lost("M")) == (4, 0)
    duel.use("Shapechanger (bat)")
    assert (duel.speed(), duel.struck().lost("M")) == (6, 5)
    assert duel.use("Shapechanger (true form)").has("M") == set()


def test_a_lich_casts_a_cantrip_as_one_legendary_action(monster):
    duel = Duel(monster("Lich")).on().hit("Cantrip (Ray of Frost)")
    assert (duel.lost(), duel.speed("Ana"), duel.left("legendary_action")) == (4, 4, 2)
    assert "Legendary action: M has only 2 left." in duel.use("Disrupt Life").log()


# What is not played


def test_other_wording_under_a_known_name_is_not_taken_for_it():
    grue = homebrew("Pack Tactics. The grue deals 2 more damage for each ally that it can see.")
    assert (not_played.names(grue), Duel(grue, ALLY).edge("Claw")) == (["Pack Tactics"], 0)


def test_a_sentence_that_nothing_read_leaves_its_mark():
    text = "Mending. The grue regains 3 hit points at the start of its turn. This fails at noon."
    (mark,) = not_played.of_character(homebrew(text))
    assert (mark.text, mark.on) == ("This fails at noon.", "turn_start")


@pytest.mark.parametrize(
    ("text", "bears"),
    [
        ("Gills. The grue can breathe air and water.", False),
        ("Nose. The grue has advantage on Wisdom (Perception) checks to follow a trail.", False),
        ("Gills. The grue can breathe water, and has advantage on attack rolls in it.", True),
        ("Odd. The grue hums.", True),
    ],
)
def test_only_known_harmless_wording_does_not_bear_on_a_fight(text, bears):
    assert bool(not_played.names(homebrew(text))) == bears


@pytest.mark.parametrize(
    "text",
    [
        "Táticas de Matilha. O grue tem vantagem na jogada de ataque contra uma criatura se, pelo"
        " menos, um dos seus aliados estiver a 1,5 metro da criatura e não estiver incapacitado.",
        "Resistência à Magia. O grue possui vantagem nos testes de resistência contra magias e"
        " outros efeitos mágicos.",
        "Regeneração. O grue recupera 4 pontos de vida no início do seu turno. Se o grue sofrer"
        " dano de fogo, esse traço não funciona no início do seu próximo turno.",
        "Resistência Lendária (2/Dia). Se o grue falhar em um teste de resistência, ele pode"
        " escolher obter sucesso, no lugar.",
        "Bravura. O grue tem vantagem em testes de resistência para não ficar amedrontado.",
        "Investida. Se o grue se mover pelo menos 6 metros em linha reta em direção a um alvo e"
        " então atingi-lo com um ataque de claw no mesmo turno, o alvo sofre 3 (1d6) de dano"
        " cortante extra.",
    ],
)
def test_portuguese_wordings_are_played(text):
    grue = homebrew(text)
    (trait,) = grue["traits"]
    assert not_played.names(grue) == []
    assert trait.get("modifiers") or trait.get("triggers")


def test_rules_past_a_limit_of_the_sheet_leave_the_figures_and_a_mark():
    text = (
        "Gale. One creature must succeed on a DC 12 Strength saving throw or be pushed 9000 feet."
    )
    grue = homebrew(text, section=" ")
    assert (grue["effects"][0]["dc"], not_played.names(grue)) == (12, ["Gale"])
