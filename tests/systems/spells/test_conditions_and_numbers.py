"""What spells leave on their targets, by hand from the SRD's text. Nothing else may change."""

import pytest

from tests.systems.spells.scene import ABILITIES, FAILS, HITS, SAVES, Scene, changes

TYPES = ("club", "acid", "bludgeoning", "cold", "fire", "lightning", "poison", "psychic", "thunder")
RESISTS_ALL, IMMUNE = dict.fromkeys(TYPES, 3), dict.fromkeys(TYPES, 0)
SEALED = {"reachable": False, **IMMUNE}
BANISHED = {**SEALED, "acts": False, "speed": 0}
UNSEEN = {"edge": 1, "edge on it": -1}
BLINDED = {"edge": -1, "edge on it": 1}
MIST = {"casts": False, "action": 0, "club": 3}
FOR_THE_WILLING = ("Gaseous Form", "Wind Walk", "Sequester")
NO_TURN = {"action": 0, "bonus_action": 0}


def to_saves(bonus):
    return dict.fromkeys(ABILITIES, bonus)


def save_edges(edge, abilities=ABILITIES):
    return {f"{ability} edge": edge for ability in abilities}


ON_A_TARGET = [
    ("Resistance", to_saves(4)),
    ("Vicious Mockery", {"edge": -1}),
    ("Ray of Frost", {"speed": 4}),
    ("Shocking Grasp", {"reaction": 0}),
    ("Bane", {"to_hit": -4, **to_saves(-4)}),
    ("Bless", {"to_hit": 4, **to_saves(4)}),
    ("Command", NO_TURN),
    ("Faerie Fire", {"edge on it": 1, "can be Invisible": False}),
    ("Guiding Bolt", {"edge on it": 1}),
    ("Heroism", {"can be Frightened": False}),
    ("Longstrider", {"speed": 8}),
    ("Mage Armor", {"ac": 13}),
    ("Shield of Faith", {"ac": 12}),
    ("Aid", {"max_hp": 505}),
    ("Barkskin", {"ac": 16}),
    ("Calm Emotions", {"can be Charmed": False, "can be Frightened": False}),
    ("Enlarge/Reduce", {"deals": 10, "STR edge": 1}),
    ("Enlarge/Reduce (reduce)", {"deals": 5, "STR edge": -1}),  # The highest of −1d4 is −1.
    ("Heat Metal", {"edge": -1}),
    ("Invisibility", UNSEEN),
    ("Levitate", {"speed": 0}),
    ("Magic Weapon", {"to_hit": 1, "deals": 7}),
    ("Protection from Poison", {"poison": 3, **save_edges(1)}),
    ("Ray of Enfeeblement", {"deals": 3}),
    ("Silence", {"casts": False, "thunder": 0}),
    ("Warding Bond", {"ac": 11, **to_saves(1), **RESISTS_ALL}),
    ("Beacon of Hope", {"WIS edge": 1}),
    *((f"Bestow Curse ({ability})", {f"{ability} edge": -1}) for ability in ABILITIES),
    ("Fear", {"edge": -1, "action": 0, "speed": 12}),
    ("Fly", {"speed": 12}),
    ("Gaseous Form", {**MIST, "speed": 2, **save_edges(1, ABILITIES[:3])}),
    ("Haste", {"ac": 12, "speed": 12, "DEX edge": 1, "action": 2}),
    ("Hypnotic Pattern", {"acts": False, "speed": 0}),
    ("Protection from Energy", {"fire": 3}),
    *(
        (f"Protection from Energy ({type})", {type: 3})
        for type in ("acid", "cold", "lightning", "thunder")
    ),
    ("Slow", {"ac": 8, "speed": 3, "DEX": -2, "reaction": 0}),
    ("Banishment", BANISHED),
    ("Confusion", {"reaction": 0}),
    ("Freedom of Movement", {"can be Paralysed": False}),
    ("Greater Invisibility", UNSEEN),
    ("Resilient Sphere", SEALED),
    ("Stoneskin", {"club": 3}),
    ("Contagion", {**BLINDED, "WIS edge": -1}),
    ("Contagion (filth fever)", {"edge": -1, "STR edge": -1}),
    ("Contagion (flesh rot)", dict.fromkeys(TYPES, 12)),
    ("Contagion (mindfire)", {"INT edge": -1, "reaction": 0}),
    ("Contagion (seizure)", {"DEX edge": -1}),
    ("Contagion (slimy doom)", {"CON edge": -1}),
    ("Modify Memory", {"acts": False}),
    ("Eyebite (panicked)", {"edge": -1, "action": 0, "speed": 12}),
    ("Eyebite (sickened)", {"edge": -1}),
    (
        "Heroes' Feast",
        {
            "max_hp": 520,
            "poison": 0,
            "WIS edge": 1,
            "can be Frightened": False,
            "can be Poisoned": False,
        },
    ),
    ("Irresistible Dance", {**BLINDED, "speed": 0, "DEX edge": -1}),
    ("Wind Walk", {**MIST, "speed": 60}),
    ("Forcecage", {"speed": 0}),
    ("Forcecage (box)", SEALED),
    ("Plane Shift", BANISHED),
    ("Reverse Gravity", {"speed": 0}),
    ("Sequester", {**UNSEEN, "acts": False, "speed": 0}),
    ("Symbol (discord)", {"edge": -1}),
    ("Symbol (insanity)", {"action": 0}),
    ("Antimagic Field", {"casts": False}),
    ("Feeblemind", {"casts": False, "INT": -5, "CHA": -5}),
    ("Maze", SEALED),
    ("Mind Blank", {"psychic": 0, "can be Charmed": False}),
    ("Foresight", {**UNSEEN, **save_edges(1)}),
    ("Imprisonment", BANISHED),
]
ON_THE_CASTER = [
    ("Divine Favor", {"deals": 10}),
    ("Expeditious Retreat", {"speed": 12}),
    ("Shield", {"ac": 15}),
    ("Blur", {"edge on it": -1}),
    ("Branding Smite", {"deals": 18}),
    ("Meld into Stone", SEALED),
    ("Fire Shield", {"cold": 3}),
    ("Fire Shield (chill)", {"fire": 3}),
    ("Mislead", UNSEEN),
    ("Etherealness", SEALED),
    ("Holy Aura", {"edge on it": -1, **save_edges(1)}),
]


@pytest.mark.parametrize(
    ("name", "who", "expected"),
    [(name, "Target", expected) for name, expected in ON_A_TARGET]
    + [(name, "Caster", expected) for name, expected in ON_THE_CASTER],
)
def test_what_it_changes(name, who, expected):
    scene = Scene(name, side="player" if name in FOR_THE_WILLING else "enemy")
    before = scene.numbers(who)
    assert changes(before, scene.cast(who).numbers(who)) == expected


@pytest.mark.parametrize(
    ("name", "level", "expected"),
    [
        ("Aid", 4, {"max_hp": 515}),
        ("Magic Weapon", 4, {"to_hit": 2, "deals": 8}),
        ("Magic Weapon", 9, {"to_hit": 3, "deals": 9}),
    ],
)
def test_a_higher_slot_gives_more(name, level, expected):
    scene = Scene(name)
    assert changes(scene.numbers(), scene.cast(level=level).numbers()) == expected


END, HARM, NEVER = "a save as its turn ends", "damage", "neither"
# The spell, its save, what a failure gives, and what ends that early.
CONDITIONS = [
    ("Animal Friendship", "WIS", "Charmed", HARM),
    ("Bane", "CHA", "Bane", NEVER),
    ("Charm Person", "WIS", "Charmed", HARM),
    ("Entangle", "STR", "Restrained", NEVER),
    ("Faerie Fire", "DEX", "Faerie Fire", NEVER),
    ("Grease", "DEX", "Prone", NEVER),
    ("Blindness/Deafness", "CON", "Blinded", END),
    ("Blindness/Deafness (deafness)", "CON", "Deafened", END),
    ("Calm Emotions", "CHA", "Calm Emotions", NEVER),
    ("Enlarge/Reduce", "CON", "Enlarge/Reduce", NEVER),
    ("Enthrall", "WIS", "Enthrall", NEVER),
    ("Hold Person", "WIS", "Paralysed", END),
    ("Levitate", "CON", "Levitate", NEVER),
    ("Suggestion", "WIS", "Suggestion", HARM),
    ("Bestow Curse", "WIS", "Cursed", NEVER),
    ("Fear", "WIS", "Frightened", NEVER),
    ("Hypnotic Pattern", "WIS", "Charmed", HARM),
    ("Slow", "WIS", "Slow", END),
    ("Banishment", "CHA", "Banished", NEVER),
    ("Compulsion", "WIS", "Compulsion", END),
    ("Confusion", "WIS", "Confusion", END),
    ("Dominate Beast", "WIS", "Charmed", HARM),
    ("Polymorph", "WIS", "Polymorph", NEVER),
    ("Resilient Sphere", "DEX", "Resilient Sphere", NEVER),
    ("Dominate Person", "WIS", "Charmed", HARM),
    ("Geas", "WIS", "Charmed", NEVER),
    ("Hold Monster", "WIS", "Paralysed", END),
    ("Modify Memory", "WIS", "Charmed", HARM),
    ("Planar Binding", "CHA", "Planar Binding", NEVER),
    ("Eyebite (sickened)", "WIS", "Sickened", END),
    ("Mass Suggestion", "WIS", "Mass Suggestion", HARM),
    ("Sunbeam", "CON", "Blinded", NEVER),
    ("Plane Shift", "CHA", "Banished", NEVER),
    ("Reverse Gravity", "DEX", "Reverse Gravity", NEVER),
    ("Symbol (fear)", "WIS", "Frightened", NEVER),
    ("Symbol (hopelessness)", "CHA", "Cannot attack", NEVER),
    ("Symbol (insanity)", "INT", "Insane", NEVER),
    ("Symbol (pain)", "CON", "Incapacitated", NEVER),
    ("Symbol (stunning)", "WIS", "Stunned", NEVER),
    ("Dominate Monster", "WIS", "Charmed", HARM),
    ("Earthquake", "DEX", "Prone", NEVER),
    ("Feeblemind", "INT", "Feeblemind", NEVER),
    ("Sunburst", "CON", "Blinded", END),
    ("Imprisonment (chains)", "WIS", "Restrained", NEVER),
    ("Storm of Vengeance", "CON", "Deafened", NEVER),
    ("True Polymorph", "WIS", "True Polymorph", NEVER),
]
KINDS = {"Animal Friendship": "beast", "Dominate Beast": "beast", "Planar Binding": "fey"}


@pytest.mark.parametrize(("name", "save", "condition", "ending"), CONDITIONS)
def test_a_failed_save_gives_a_condition(name, save, condition, ending):
    animal = {"attributes": {"INT": 3}} if name == "Animal Friendship" else {}
    scene = Scene(name, creature=KINDS.get(name, "humanoid"), **animal)
    assert scene.rolling(SAVES).cast().states() == []
    assert scene.do("undo").rolling(FAILS).cast().states() == [condition]
    assert f"{save} save" in scene.log()
    scene.rolling(SAVES).do("damage", target="Target", amount=1)
    assert scene.states() == ([] if ending == HARM else [condition])
    assert scene.turns(2).states() == ([condition] if ending == NEVER else [])


@pytest.mark.parametrize(
    ("name", "level", "most"),
    [
        ("Acid Splash", None, 2),
        ("Bane", 1, 3),
        ("Bless", 2, 4),
        ("Charm Person", 2, 2),
        ("Command", 2, 2),
        ("Heroism", 2, 2),
        ("Longstrider", 2, 2),
        ("Blindness/Deafness", 3, 2),
        ("Hold Person", 3, 2),
        ("Invisibility", 3, 2),
        ("Fly", 4, 2),
        ("Banishment", 5, 2),
        ("Hold Monster", 6, 2),
        ("Chain Lightning", 7, 5),
    ],
)
def test_how_many_targets(name, level, most):
    scene = Scene(name)
    for number in range(most + 1):
        scene.do("join", character="Other", name=f"Foe {number}", dice=1)
    foes = [f"Foe {number}" for number in range(most + 1)]
    refusal = scene.tries("effect", who="Caster", using=name, targets=foes, level=level)
    assert refusal == f"{name} has at most {most} targets."


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("Animal Friendship", {"creature": "beast", "attributes": {"INT": 4}}),
        ("Charm Person", {"creature": "Large giant"}),
        ("Command", {"creature": "undead"}),
        ("Hideous Laughter", {"attributes": {"INT": 4}}),
        ("Sleep", {"hp": 1, "creature": "undead"}),
        ("Sleep", {"hp": 1, "immune_conditions": ["charmed"]}),
        ("Sleep", {"hp": 1, "traits": ["Fey Ancestry"]}),
        ("Hold Person", {"creature": "besta Média"}),
        ("Blight", {"creature": "construct"}),
        ("Polymorph", {"creature": "humanoid (shapechanger)"}),
        ("Hold Monster", {"creature": "undead"}),
        ("Power Word Stun", {"hp": 151}),
    ],
)
def test_whom_it_leaves_alone(name, target):
    scene = Scene(name, **target).cast()
    assert (scene.states(), scene.lost()) == ([], 0)


@pytest.mark.parametrize(
    ("name", "kind", "edge"),
    [
        ("Charm Person", "humanoid", 1),
        ("Dominate Monster", "dragon", 1),
        ("Shatter", "construct", -1),
        ("Shatter", "beast", 0),
        ("Blight", "plant", -1),
        ("Sunbeam", "ooze", -1),
        ("Sunburst", "undead", -1),
    ],
)
def test_who_saves_with_an_edge(name, kind, edge):
    assert Scene(name, creature=kind).cast().last_roll("save").advantage == edge


@pytest.mark.parametrize("name", ["Enlarge/Reduce", "Levitate", "Polymorph", "Animal Shapes"])
def test_a_friend_makes_no_save(name):
    assert Scene(name, side="player").rolling(20).cast().states() == [name]


@pytest.mark.parametrize(
    ("name", "level", "most", "states"),
    [
        ("Sleep", 1, 40, ["Prone", "Unconscious"]),
        ("Sleep", 2, 56, ["Prone", "Unconscious"]),
        ("Color Spray", 1, 60, ["Blinded"]),
        ("Color Spray", 2, 80, ["Blinded"]),
    ],
)
def test_so_many_hit_points_are_affected(name, level, most, states):
    assert Scene(name, hp=most).cast(level=level).states() == states
    assert Scene(name, hp=most + 1).cast(level=level).states() == []


@pytest.mark.parametrize("name", ["Sleep", "Eyebite", "Symbol (sleep)", "Imprisonment (slumber)"])
def test_a_sleeper(name):
    scene = Scene(name, hp=20).cast()
    assert (scene.states(), scene.lost()) == (["Prone", "Unconscious"], 0)
    wakes = not name.startswith("Imprisonment")
    assert scene.do("damage", target="Target", amount=1)["Target"].can_act == wakes


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        ("Ray of Frost", 3),
        ("Shocking Grasp", 1),
        ("Vicious Mockery", 2),
        ("Command", 2),
        ("Guiding Bolt", 4),
        ("Heat Metal", 3),
        ("Bless", 30),
        ("Sanctuary", 30),
    ],
)
def test_how_many_turns_of_the_three_it_lasts(name, turns):
    scene = Scene(name).cast()
    assert (scene.turns(turns - 1).states(), scene.turns(1).states()) == ([name], [])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("Lesser Restoration", "Poisoned", ""),
        ("Lesser Restoration", "Deafened Paralysed Poisoned", "Deafened Poisoned"),
        ("Protection from Poison", "Poisoned", "Protection from Poison"),
        ("Calm Emotions", "Charmed Frightened", "Calm Emotions"),
        ("Remove Curse", "Cursed Prone", "Prone"),
        ("Greater Restoration", "Charmed Petrified", "Charmed"),
        ("Heal", "Blinded Deafened Diseased Prone", "Prone"),
        ("Faerie Fire", "Invisible", "Faerie Fire"),
    ],
)
def test_what_it_ends(name, before, after):
    scene = Scene(name)
    for condition in before.split():
        scene.do("condition", target="Target", name=condition, until="end", of="Other", turns=9)
    assert " ".join(scene.cast().states()) == after


@pytest.mark.parametrize(
    ("name", "needs"), [("Entangle", 13), ("Web", 13), ("Black Tentacles", 13), ("Maze", 20)]
)
def test_an_escape(name, needs):
    scene = Scene(name).cast().turns(1)
    for die, held in ((needs - 1, 1), (needs, 0)):
        scene.do("effect", who="Target", using="Escape", dice={"check": die})
        assert len(scene.states()) == held


def test_the_tentacles_hurt_whom_they_hold_with_no_save():
    assert Scene("Black Tentacles").cast().turns(1).rolling(20).turns(3).lost() == 36


def test_laughter_leaves_one_prone_and_damage_gives_a_save_with_advantage():
    scene = Scene("Hideous Laughter").cast()
    assert scene.states() == ["Incapacitated", "Prone"]
    scene.rolling(SAVES).do("damage", target="Target", amount=1)
    assert (scene.states(), scene.last_roll("save").advantage) == (["Prone"], 1)


def test_a_word_stuns_with_no_first_save():
    scene = Scene("Power Word Stun", hp=150).rolling(SAVES).cast()
    assert (scene.states(), scene.turns(2).states()) == (["Stunned"], [])


@pytest.mark.parametrize(
    ("hp", "states"),
    [
        (51, []),
        (50, ["Deafened"]),
        (40, ["Blinded", "Deafened"]),
        (30, ["Blinded", "Deafened", "Stunned"]),
        (20, []),
    ],
)
def test_a_divine_word_goes_by_hit_points(hp, states):
    scene = Scene("Divine Word", hp=hp, other={"creature": "fiend"}).cast("Target", "Other")
    assert (scene.states(), scene["Target"].dead) == (states, hp == 20)
    assert scene.states("Other") == ["Banished"]


@pytest.mark.parametrize(
    ("name", "dice", "after"),
    [
        ("Flesh to Stone", (1, 20, 1, 20, 1), ["Petrified"]),
        ("Flesh to Stone", (20, 1, 20, 1, 20), []),
        ("Prismatic Spray", (1, 1, 1), ["Petrified"]),
        ("Contagion", (1, 20, 20, 1, 20), []),
        ("Contagion", (1, 1, 1, 20, 20, 20), ["Diseased", *["Worsening"] * 3]),
    ],
)
def test_three_saves_of_a_kind(name, dice, after):
    scene = Scene(name).cast(dice={"die": {"Target": 6}})
    for d20 in dice:
        assert {"Restrained", "Diseased"} & set(scene.states())
        scene.rolling(d20).turns(3)
    assert scene.states() == after


@pytest.mark.parametrize(("d20", "after"), [(FAILS, ["Banished"]), (SAVES, [])])
def test_the_violet_ray(d20, after):
    scene = Scene("Prismatic Spray").cast(dice={"die": {"Target": 7}})
    assert (scene.states(), scene.rolling(d20).turns(1).states()) == (["Blinded"], after)


@pytest.mark.parametrize(
    ("die", "action", "speed"), [(1, 0, 6), (2, 0, 0), (6, 0, 0), (7, 1, 6), (9, 1, 6)]
)
def test_a_confused_turn(die, action, speed):
    scene = Scene("Confusion").cast().do("next", dice={"die": {"Target": die}})
    assert (scene.numbers()["action"], scene.numbers()["speed"]) == (action, speed)
    assert ("Attacks at random" in scene.states()) == (die == 7)


@pytest.mark.parametrize("name", ["Stinking Cloud", "Bestow Curse (wasted turns)"])
def test_a_turn_is_lost_to_a_failed_save(name):
    scene = Scene(name).cast().turns(1)
    assert scene.numbers()["action"] == 0
    assert scene.rolling(SAVES).turns(3).numbers()["action"] == 1


def test_what_comes_as_the_targets_turn_starts():
    assert Scene("Command (grovel)").cast().turns(2).states() == ["Prone"]
    assert Scene("Zone of Truth").cast().turns(1).states() == ["Cannot lie"]
    assert Scene("Spirit Guardians").cast().turns(1).numbers()["speed"] == 3


def test_haste_costs_a_turn_when_it_ends():
    scene = Scene("Haste").cast().turns(3)
    scene.do("condition", target="Caster", name="Stunned").turns(1)
    assert (scene.numbers()["action"], scene.numbers()["speed"]) == (0, 0)
    assert scene.turns(1).states() == []


def test_the_dancer_saves_for_an_action():
    scene = Scene("Irresistible Dance").rolling(SAVES).cast()
    scene.do("next", react={"Target": "Irresistible Dance"})
    assert (scene.states(), scene["Target"].used) == ([], {"action": 1})


def test_heated_metal_in_the_hand_is_dropped_or_hinders():
    scene = Scene("Heat Metal (something held)")
    assert (scene.cast().states(), scene.lost()) == (["Drops it"], 16)
    assert scene.do("undo").rolling(SAVES).cast().numbers()["edge"] == -1


@pytest.mark.parametrize("name", ["Sleet Storm", "Earthquake"])
def test_concentration_is_broken(name):
    hum = {"name": "Hum", "concentration": True, "lasts": 9}
    scene = Scene(name, effects=[hum]).do("effect", who="Target", using="Hum").cast().turns(1)
    assert "Prone" in scene.states()
    assert "Hum" not in scene.conditions("Target")


def test_a_tremor_knocks_down_again():
    assert Scene("Earthquake").rolling(SAVES).cast().rolling(FAILS).use("tremor").states() == [
        "Prone"
    ]


def test_contests():
    def contest(scene, check, opposed):
        return scene.cast(dice={"check": check, "opposed": {"Target": opposed}})

    assert contest(Scene("Telekinesis"), 10, 12).states() == ["Restrained"]
    assert contest(Scene("Telekinesis"), 10, 13).states() == []
    hand = Scene("Arcane Hand (grasp)").rolling(5).cast(dice={"opposed": {"Target": 12}})
    assert (hand.states(), hand.last_roll("check").advantage) == (["Grappled"], 1)
    assert (hand.cast(spell="Arcane Hand (crush)").lost(), hand.spent) == (15, {5: 1})


def test_a_die_for_one_roll():
    guided = Scene("Guidance").cast("Caster")
    contest = {"check": 10, "opposed": {"Target": 13}}
    guided.do("shove", who="Caster", target="Target", dice=contest)
    assert (guided.states(), guided.concentrating) == (["Prone"], None)
    steadied = (
        Scene("Resistance").cast().do("save", targets=["Target"], save="CON", dc=16, damage="5")
    )
    assert (steadied.lost(), steadied.states()) == (0, [])


@pytest.mark.parametrize(
    ("name", "step", "roll"),
    [
        ("Enhance Ability", {"do": "shove", "target": "Target"}, "check"),
        ("Enhance Ability (cat)", {"do": "hide", "force": True}, "stealth"),
    ],
)
def test_an_enhanced_test(name, step, roll):
    assert Scene(name).cast("Caster").do(who="Caster", **step).last_roll(roll).advantage == 1


def test_an_enhanced_casting_ability():
    pry = {"name": "Pry", "level": 0, "check": "spell_modifier", "dc": 10, "condition": "Prone"}
    scene = Scene("Enhance Ability (the casting ability)", effects=[pry]).cast()
    assert scene.cast("Other", who="Target", spell="Pry").last_roll("check").advantage == 1


def test_a_veil_helps_to_hide():
    scene = Scene("Pass without Trace").cast("Caster")
    assert "Hidden" in scene.do("hide", who="Caster", force=True, dice={"stealth": 1}).states(
        "Caster"
    )


def test_the_dying():
    scene = Scene("Spare the Dying", side="player").do("damage", target="Target", amount=500)
    assert scene.cast()["Target"].health["successes"] == 3
    hopeful = (
        Scene("Beacon of Hope", side="player").cast().do("damage", target="Target", amount=500)
    )
    assert hopeful.do("death_save", who="Target").last_roll("death_save").advantage == 1
    warded = Scene("Death Ward").cast().do("damage", target="Target", amount=9999)
    assert (warded.hp("Target"), warded.states()) == (1, [])


def test_mage_armour_keeps_a_shield_and_adds_nothing_to_an_ac_that_has_it():
    buckler = {"attributes": {"DEX": 14}, "shields": [{"name": "Buckler", "bonus": 2}]}
    assert Scene("Mage Armor", **buckler).cast().cast().defence("Target") == 17
    assert Scene("Mage Armor", ac=15, attributes={"DEX": 14}).cast().defence("Target") == 15


def edge(scene, who, target):
    return scene.attack_odds(who, target, "Club").attack_rule.advantage


@pytest.mark.parametrize(
    ("name", "on"),
    [
        ("Protection from Evil and Good", "Other"),
        ("Magic Circle", "Other"),
        ("Dispel Evil and Good", "Caster"),
    ],
)
def test_a_ward_against_other_planes(name, on):
    assert edge(Scene(name, creature="fiend").cast(on), "Target", on) == -1
    assert edge(Scene(name, creature="beast").cast(on), "Target", on) == 0


def test_dispelling_evil():
    scene = Scene("Dispel Evil and Good", creature="fiend").cast()
    scene.do("condition", target="Other", name="Charmed").use("break enchantment", "Other")
    assert (scene.states("Other"), scene.use("dismissal").states()) == ([], ["Banished"])


@pytest.mark.parametrize("name", ["Chill Touch", "Bestow Curse"])
def test_disadvantage_against_the_caster_alone(name):
    scene = Scene(name, creature="undead").cast()
    assert (edge(scene, "Target", "Caster"), edge(scene, "Target", "Other")) == (-1, 0)


def test_a_chilled_one_is_not_healed():
    assert Scene("Chill Touch", "Cure Wounds").cast().cast(spell="Cure Wounds").lost() == 16


def test_advantage_for_one_attack():
    sure = Scene("True Strike").cast().turns(3)
    assert (edge(sure, "Caster", "Target"), edge(sure, "Caster", "Other")) == (1, 0)
    assert edge(sure.club("Caster", "Target"), "Caster", "Target") == 0
    lit = Scene("Guiding Bolt").rolling(HITS).cast().cast()
    assert (lit.states(), lit.club("Other", "Target").states()) == (["Guiding Bolt"], [])


@pytest.mark.parametrize(
    ("name", "stays"), [("Invisibility", False), ("Greater Invisibility", True)]
)
def test_an_attack_and_the_invisible(name, stays):
    assert bool(Scene(name).cast().club("Target", "Other").states()) == stays


@pytest.mark.parametrize("name", ["See Invisibility", "True Seeing"])
def test_seeing_the_invisible(name):
    scene = Scene(name).do("condition", target="Target", name="Invisible").cast("Caster")
    assert (edge(scene, "Caster", "Target"), edge(scene, "Target", "Caster")) == (0, 0)


def test_more_damage_on_one_target():
    marked = Scene("Hunter's Mark").cast().club("Caster", "Target").club("Caster", "Other")
    assert (marked.lost(), marked.lost("Other")) == (12, 6)
    assert (marked.cast("Other").club("Caster", "Other").lost("Other"), marked.spent) == (
        18,
        {1: 1},
    )
    assert Scene("Bestow Curse (more damage)").cast().club("Caster", "Target").lost() == 14


def test_a_brand_is_for_one_hit_and_shows_the_invisible():
    scene = Scene("Branding Smite").do("condition", target="Target", name="Invisible").cast(level=3)
    assert scene.club("Caster", "Target").club("Caster", "Target").lost() == 6 + 18 + 6
    assert "Invisible" not in scene.states()


def test_time_stops_for_a_roll_of_turns():
    scene = Scene("Time Stop").cast()
    assert [scene.next() for _ in range(6)] == [*[("Caster", 1)] * 5, ("Target", 1)]


def test_time_starts_again_once_the_caster_affects_another():
    scene = Scene("Time Stop", "Mage Armor", "Hold Person").cast().turns(1)
    assert scene.cast("Caster", spell="Mage Armor")["Caster"].used == {"action": 1}
    assert (scene.next(), scene["Caster"].used) == (("Caster", 1), {})
    assert scene.cast(spell="Hold Person").next() == ("Target", 1)


@pytest.mark.parametrize("name", ["Suggestion", "Mass Suggestion"])
def test_a_suggestion_keeps_one_out_of_the_fight_until_the_casters_side_harms_it(name):
    scene = Scene(name)
    before = scene.numbers()
    assert changes(before, scene.cast().numbers()) == {
        "action": 0,
        "bonus_action": 0,
        "reaction": 0,
    }
    assert scene.club("Other", "Target").states() == [name]
    assert scene.club("Caster", "Target").states() == []
    assert changes(before, scene.use("another course").numbers()) == {}
    assert scene.use("to go away", "Other")["Other"].in_play is False


def test_the_bound_serve_the_caster():
    assert Scene("Planar Binding", creature="fiend").cast()["Target"].team == "player"


@pytest.mark.parametrize(
    ("name", "level", "rounds", "concentrates"),
    [
        ("Hunter's Mark", 2, 600, True),
        ("Hunter's Mark", 4, 4800, True),
        ("Hunter's Mark", 5, 14400, True),
        ("Bestow Curse", 4, 100, True),
        ("Bestow Curse", 6, 4800, False),
        ("Bestow Curse", 7, 14400, False),
        ("Dominate Beast", 6, 600, True),
        ("Dominate Person", 6, 100, True),
        ("Dominate Monster", 9, 4800, True),
        ("Magic Circle", 5, 1800, False),
        ("Geas", 7, 1_000_000, False),
        ("Major Image", 6, 1_000_000, False),
        ("Animal Messenger", 3, 3 * 14400, False),
    ],
)
def test_a_higher_slot_lasts_longer(name, level, rounds, concentrates):
    scene = Scene(name, creature=KINDS.get(name, "humanoid")).cast(level=level)
    (kept,) = (c for c in scene["Caster"].conditions if c.sustains)
    assert (kept.timer.turns, kept.sustains.concentration) == (rounds, concentrates)


@pytest.mark.parametrize(("name", "level"), [("Mass Suggestion", 7), ("Planar Binding", 6)])
def test_a_higher_slot_holds_for_ten_days(name, level):
    (held,) = Scene(name, creature="fey").cast(level=level)["Target"].conditions
    assert held.timer.turns == 10 * 14400


def test_the_dominated_fight_for_the_caster_until_it_ends():
    scene = Scene("Dominate Person").cast()
    assert scene["Target"].team == "player"
    assert scene.do("condition", target="Caster", name="Stunned")["Target"].team == "enemy"


@pytest.mark.parametrize("name", ["Sleep", "Hypnotic Pattern", "Eyebite"])
def test_an_action_wakes_another(name):
    scene = Scene(name, hp=20).cast()
    assert scene.do("free", who="Other", target="Target")["Target"].can_act
