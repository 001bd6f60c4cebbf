"""Spells that answer another's deed, and those that act on a grid. By hand from the SRD's text."""

import pytest

from broquel.core.board.cover import Cover
from broquel.core.fight import effects, engine
from broquel.core.fight.actions import Attack, Cast
from broquel.systems.d20 import spells
from tests.systems.spells.scene import FAILS, SAVES, Scene, changes


def knowing(*names):
    """The keys for a Target that casts these at will, with DC 13."""
    known = {"spell_dc": 13, "spell_attack": 5, "effects": []}
    for spell in map(spells.find, names):
        known[spell.category] = [*known.get(spell.category, ()), spell.item()]
    return known


def offers(scene, action):
    asked = []
    engine.resolve(scene.game, scene.fight, [action], scene.dice, choose=asked.append)
    return [request.trigger.name for request in asked]


def casting(scene, name, *targets):
    spell = next(p for p in scene["Target"].profiles if p.name == name)
    return Cast(scene["Target"].id, spell.id, tuple(scene[each].id for each in targets))


@pytest.mark.parametrize(
    ("d20", "offered"), [(9, False), (10, True), (14, True), (15, False), (20, False)]
)
def test_shield_is_offered_only_where_it_turns_the_hit(d20, offered):
    scene = Scene("Shield").rolling(d20)
    assert (
        offers(scene, Attack(scene["Target"].id, scene["Caster"].id, "club"))
        == ["Shield"] * offered
    )


def test_shield_lasts_until_the_casters_turn():
    scene = Scene("Shield").turns(1).club("Target", "Caster", 14, react={"Caster": "Shield"})
    assert (scene.lost("Caster"), scene.spent, scene["Caster"].used) == (0, {1: 1}, {"reaction": 1})
    assert (scene.turns(1).defence("Caster"), scene.turns(1).defence("Caster")) == (15, 10)


def test_shield_stops_the_darts_aimed_at_its_caster():
    scene = Scene("Shield", **knowing("Magic Missile", "Fireball"))
    assert offers(scene, casting(scene, "Magic Missile", "Other")) == []
    assert offers(scene, casting(scene, "Fireball", "Caster")) == []
    scene.cast("Caster", "Other", who="Target", spell="Magic Missile", react={"Caster": "Shield"})
    assert (scene.lost("Caster"), scene.lost("Other")) == (0, 5)


@pytest.mark.parametrize(
    ("spell", "check", "lost"),
    [("Fireball", 1, 0), ("Cone of Cold", 12, 0), ("Cone of Cold", 11, 64)],
)
def test_counterspell(spell, check, lost):
    scene = Scene("Counterspell", **knowing(spell))
    dice = {"for": {"Counterspell": {"check": check}}}
    scene.cast("Other", who="Target", spell=spell, react={"Caster": "Counterspell"}, dice=dice)
    assert (scene.lost("Other"), scene.spent) == (lost, {3: 1})


@pytest.mark.parametrize(("x", "offered"), [(12, True), (13, False)])
def test_counterspell_reaches_60_feet(x, offered):
    scene = Scene("Counterspell", at=([0, 4], [x, 4], [14, 4]), **knowing("Bless"))
    assert offers(scene, casting(scene, "Bless", "Other")) == ["Counterspell"] * offered


def test_a_rebuke_answers_an_enemys_damage():
    scene = Scene("Hellish Rebuke", other={"side": "player"})
    assert offers(scene, Attack(scene["Other"].id, scene["Caster"].id, "club")) == []
    scene.club("Target", "Caster", react={"Caster": "Hellish Rebuke"})
    assert (scene.lost(), scene.spent, scene["Caster"].used) == (20, {1: 1}, {"reaction": 1})


@pytest.mark.parametrize(
    ("spell", "check", "ends"),
    [("Haste", 1, True), ("Stoneskin", 11, True), ("Stoneskin", 10, False)],
)
def test_dispel_magic(spell, check, ends):
    scene = Scene("Dispel Magic", **knowing(spell)).cast("Other", who="Target", spell=spell)
    scene.cast("Other", dice={"for": {"Dispel Magic": {"check": check}}})
    assert (spell not in scene.states("Other"), scene.conditions("Target") == []) == (ends, ends)


@pytest.mark.parametrize(("d20", "lost"), [(FAILS, 0), (SAVES, 6)])
def test_a_sanctuary_asks_the_attacker_for_a_save(d20, lost):
    scene = Scene("Sanctuary").cast("Other").rolling(d20)
    assert scene.club("Target", "Other").lost("Other") == lost
    assert scene.club("Other", "Target").states("Other") == []


def test_doubles_draw_attacks_until_all_three_are_hit():
    scene = Scene("Mirror Image", caster={"ac": 14}).cast()
    # The d20 for the doubles, the attack's, and the caster's damage so far.
    for die, attack, lost in (
        (5, 15, 6),
        (6, 9, 6),
        (6, 10, 6),
        (7, 15, 12),
        (8, 15, 12),
        (10, 15, 18),
    ):
        assert scene.rolling(die).club("Target", "Caster", attack).lost("Caster") == lost
    scene.rolling(11).club("Target", "Caster")
    assert (scene.lost("Caster"), scene.conditions("Caster")) == (18, [])


@pytest.mark.parametrize(("d20", "reachable"), [(10, True), (11, False)])
def test_blinking(d20, reachable):
    scene = Scene("Blink").cast().rolling(d20).turns(1)
    assert scene.numbers("Caster")["reachable"] == reachable
    assert scene.turns(2).numbers("Caster")["reachable"]


@pytest.mark.parametrize(
    ("name", "type"), [("Fire Shield", "fire"), ("Fire Shield (chill)", "cold")]
)
def test_flames_answer_a_hit(name, type):
    scene = Scene(name).cast()
    assert (scene.club("Target", "Caster", 9).lost(), scene.club("Target", "Caster").lost()) == (
        0,
        16,
    )
    assert f"Damage, {type}" in scene.log()


def test_a_holy_aura_blinds_the_undead_that_hit():
    scene = Scene("Holy Aura", creature="undead").cast("Caster")
    scene.club("Target", "Caster").club("Other", "Caster")
    assert (scene.states(), scene.states("Other")) == (["Blinded"], [])


def test_a_bond_shares_the_damage():
    scene = Scene("Warding Bond").cast().club("Other", "Target")
    assert (scene.lost(), scene.lost("Caster")) == (3, 3)


def test_a_disease_stuns_on_damage():
    assert "Stunned" in Scene("Contagion (slimy doom)").cast().club("Other", "Target").states()


@pytest.mark.parametrize(
    ("name", "strong"), [("Globe of Invulnerability", 48), ("Antimagic Field", 0)]
)
def test_spells_from_outside_are_stopped(name, strong):
    known = knowing("Fire Bolt", "Cone of Cold", "Circle of Death")
    scene = Scene(name, at=([0, 4], [9, 4], [29, 0]), **known).do(
        "effect", who="Caster", using=name
    )
    for spell in ("Fire Bolt", "Cone of Cold"):
        assert scene.cast("Caster", who="Target", spell=spell).lost("Caster") == 0
    assert scene.cast("Caster", who="Target", spell="Circle of Death").lost("Caster") == strong


@pytest.mark.parametrize(
    ("spell", "offered"),
    [("Light", False), ("Detect Magic", False), ("Shillelagh", True), ("Wish", True)],
)
def test_counterspell_is_not_offered_against_what_changes_nothing(spell, offered):
    scene = Scene("Counterspell", **knowing(spell))
    assert offers(scene, casting(scene, spell)) == ["Counterspell"] * offered


def on_grid(name, target=(10, 4), **keys):
    return Scene(name, at=([0, 4], list(target), [29, 0]), **keys)


# The spell, and how many cells its area has along the row that it is aimed at.
AREAS = {
    3: (
        "Burning Hands",
        "Color Spray",
        "Thunderwave",
        "Flaming Sphere",
        "Moonbeam",
        "Call Lightning",
    ),
    2: ("Grease",),
    4: ("Entangle", "Faerie Fire", "Web", "Black Tentacles", "Forcecage"),
    5: ("Shatter", "Magic Circle", "Confusion", "Flame Strike"),
    6: ("Fear", "Hypnotic Pattern", "Guardian of Faith", "Fire Storm"),
    7: ("Darkness", "Zone of Truth", "Spirit Guardians"),
    8: ("Slow",),
    9: (
        "Fog Cloud",
        "Sleep",
        "Calm Emotions",
        "Silence",
        "Spike Growth",
        "Fireball",
        "Stinking Cloud",
        "Ice Storm",
        "Cloudkill",
        "Insect Plague",
        "Delayed Blast Fireball",
        "Incendiary Cloud",
    ),
    12: ("Gust of Wind", "Cone of Cold", "Sunbeam", "Prismatic Spray"),
    13: ("Mass Cure Wounds", "Weird", "Holy Aura"),
    17: ("Sleet Storm", "Meteor Swarm"),
    20: ("Lightning Bolt",),
    21: ("Reverse Gravity",),
    25: ("Circle of Death", "Freezing Sphere", "Sunburst", "Symbol"),
    41: ("Plant Growth", "Earthquake"),
}


@pytest.mark.parametrize(
    ("name", "across"), [(name, n) for n, names in AREAS.items() for name in names]
)
def test_the_size_of_an_area(name, across):
    scene = Scene(name, at=([22, 1], [0, 0], [1, 0]), rows=("." * 50,) * 3)
    cast = Cast(scene["Caster"].id, scene["Caster"].held("effects")[0].id, origin=(24, 1))
    assert sum(y == 1 for _, y in effects.aim(scene.game, scene.fight, cast).cells) == across


@pytest.mark.parametrize(("name", "x"), [("Misty Step", 6), ("Dimension Door", 29)])
def test_teleporting(name, x):
    assert on_grid(name).cast(origin=[x, 8])["Caster"].at == (x, 8)


def test_a_step_through_mist_is_30_feet():
    refusal = on_grid("Misty Step").tries("effect", who="Caster", using="Misty Step", origin=[7, 4])
    assert refusal == "[7, 4] is 7 cells away, and Misty Step reaches 6 cells."


@pytest.mark.parametrize(("name", "level", "across"), [("Fog Cloud", 2, 17), ("Confusion", 6, 9)])
def test_a_higher_slot_widens_an_area(name, level, across):
    scene = Scene(name, at=([22, 1], [0, 0], [1, 0]), rows=("." * 50,) * 3)
    spell = scene["Caster"].held("effects")[0].id
    aim = effects.aim(scene.game, scene.fight, Cast("c1", spell, origin=(24, 1), level=level))
    assert sum(y == 1 for _, y in aim.cells) == across


@pytest.mark.parametrize(
    ("towards", "corner"),
    [
        ((11, 4), (11, 3)),
        ((29, 4), (11, 3)),
        ((10, 3), (9, 1)),
        ((9, 5), (7, 4)),
        ((14, 8), (11, 5)),
    ],
)
def test_a_thunderwave_starts_beside_its_caster(towards, corner):
    scene = Scene("Thunderwave", at=([10, 4], [0, 0], [1, 0]))
    cast = Cast("c1", scene["Caster"].held("effects")[0].id, origin=towards)
    cells = effects.aim(scene.game, scene.fight, cast).cells
    assert cells == {(corner[0] + x, corner[1] + y) for x in range(3) for y in range(3)}


@pytest.mark.parametrize(
    ("name", "barred", "let_in"),
    [
        ("Antilife Shell", {}, {"creature": "undead"}),
        ("Tiny Hut", {}, {"side": "player"}),
        ("Magic Circle", {"creature": "fiend"}, {}),
    ],
)
def test_a_barrier_keeps_some_out(name, barred, let_in):
    scene = on_grid(name, (5, 4), **barred).cast(origin=[0, 4])
    assert scene.tries("move", who="Target", to=[2, 4]) == f"{name} keeps Target out."
    assert scene.do("move", who="Target", to=[3, 4])["Target"].at == (3, 4)
    scene = on_grid(name, (5, 4), **let_in).cast(origin=[0, 4])
    assert scene.do("move", who="Target", to=[1, 4])["Target"].at == (1, 4)


def test_nothing_reaches_those_in_a_hut_or_up_a_rope():
    assert not on_grid("Tiny Hut").cast(origin=[0, 4]).numbers("Caster")["reachable"]
    assert not Scene("Rope Trick").cast().use("climb in", "Caster").numbers("Caster")["reachable"]


@pytest.mark.parametrize(
    ("use", "who", "change"),
    [
        ("courage", "Caster", {"can be Frightened": False}),
        ("protection from fire", "Caster", {"fire": 3}),
        ("vulnerability to fire", "Target", {"fire": 12}),
        ("silence", "Target", {"casts": False}),
    ],
)
def test_hallowed_ground(use, who, change):
    scene = Scene("Hallow")
    before = scene.numbers(who)
    assert changes(before, scene.use(use, who).numbers(who)) == change


def test_hallowed_ground_keeps_out_fiends_and_frightens():
    scene = on_grid("Hallow", (14, 4), creature="fiend").use("fear", origin=[0, 4])
    assert scene.tries("move", who="Target", to=[12, 4]) == "Hallow (fear) keeps Target out."
    assert scene.do("move", who="Target", to=[12, 4], force=True).states() == ["Frightened"]


def test_antipathy_frightens_one_who_comes_within_60_feet():
    scene = on_grid("Antipathy/Sympathy", (14, 4)).cast(origin=[0, 4])
    assert scene.do("move", who="Target", to=[12, 4]).states() == ["Frightened"]
    assert scene.do("move", who="Target", to=[13, 4]).states() == []


def test_a_stride_between_trees():
    assert on_grid("Tree Stride").cast().use("step", origin=[25, 8])["Caster"].at == (25, 8)


@pytest.mark.parametrize(
    ("name", "use"),
    [("Speak with Plants", "tangling plants"), ("Mirage Arcane", "difficult ground")],
)
def test_ground_that_is_made_difficult(name, use):
    assert on_grid(name).use(use, origin=[0, 4]).fight.grid.cell((6, 4)).slows


@pytest.mark.parametrize("name", ["Teleport", "Word of Recall", "Plane Shift (travel)"])
def test_those_who_travel_leave_the_fight(name):
    scene = Scene(name, side="player").cast("Caster", "Target")
    assert (scene.order, scene.turn) == (["Other"], ("Other", 1))


def test_pushes():
    assert on_grid("Thunderwave", (1, 4)).cast(origin=[2, 4])["Target"].at == (3, 4)
    gust = on_grid("Gust of Wind").cast(origin=[5, 4])
    assert (gust["Target"].at, gust.turns(1)["Target"].at) == ((10, 4), (13, 4))
    assert on_grid("Gust of Wind").cast(origin=[5, 4]).use("turn", origin=[0, 0]).turns(1)[
        "Target"
    ].at == (10, 4)


@pytest.mark.parametrize(
    ("name", "use", "lost"),
    [
        ("Flaming Sphere", "move", 12),
        ("Moonbeam", "move", 20),
        ("Cloudkill", "drift", 40),
        ("Incendiary Cloud", "drift", 80),
    ],
)
def test_an_area_is_moved_and_harms_only_later(name, use, lost):
    scene = on_grid(name, (11, 4)).cast(origin=[5, 4]).use(use, origin=[11, 4])
    assert (scene.lost(), scene.turns(2).lost(), sum(scene.spent.values())) == (0, lost, 1)


@pytest.mark.parametrize(
    ("name", "origin", "lost"),
    [
        ("Spike Growth", 6, 24),
        ("Guardian of Faith", 6, 20),
        ("Wall of Fire", 8, 40),
        ("Prismatic Wall", 8, 300),
    ],
)
def test_walking_in(name, origin, lost):
    scene = on_grid(name).cast(origin=[origin, 4]).turns(1)
    assert scene.do("move", who="Target", to=[7, 4]).lost() == lost


@pytest.mark.parametrize(
    "name",
    [
        "Entangle",
        "Grease",
        "Spike Growth",
        "Web",
        "Plant Growth",
        "Sleet Storm",
        "Black Tentacles",
        "Ice Storm",
        "Insect Plague",
        "Blade Barrier",
        "Wall of Thorns",
        "Earthquake",
    ],
)
def test_difficult_ground(name):
    assert on_grid(name).cast(origin=[6, 4]).fight.grid.cell((6, 4)).difficult


@pytest.mark.parametrize(
    ("name", "cell"),
    [("Wall of Force", 5), ("Wall of Force (dome)", 3), ("Wall of Stone", 5), ("Wall of Ice", 5)],
)
def test_a_wall_stands_while_its_caster_concentrates(name, cell):
    scene = on_grid(name).cast(origin=[5, 4])
    assert scene.fight.grid.cell((cell, 4)).cover == Cover.TOTAL
    scene.do("condition", target="Caster", name="Stunned")
    assert scene.fight.grid.cell((cell, 4)).cover == Cover.NONE


@pytest.mark.parametrize("name", ["Stone Shape", "Passwall"])
def test_an_opening(name):
    scene = on_grid(name, rows=(".#" + "." * 28,) * 9).cast(origin=[1, 4])
    assert [scene.fight.grid.cell((1, y)).cover for y in (3, 4)] == [Cover.TOTAL, Cover.NONE]


@pytest.mark.parametrize("name", ["Fog Cloud", "Darkness"])
def test_in_the_dark_no_side_has_an_edge(name):
    scene = on_grid(name).do("condition", target="Target", name="Prone")
    assert scene.cast(origin=[10, 4]).numbers()["edge"] == 0
    assert scene.do("move", who="Target", to=[16, 4], force=True).numbers()["edge"] == -1
