"""Lists, bulk edits, the party, templates, the generator and preferences."""

import pytest

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import (
    Preferences,
    change_preferences,
    load_preferences,
    preferences_file,
)
from broquel.app.prep import bulk
from broquel.app.prep.generator import MAX_GENERATED, generate
from broquel.app.prep.listing import PAGE, Listing
from broquel.app.prep.party import set_membership, standing_party
from broquel.app.prep.templates import apply_template, available_templates
from broquel.core.fight.state import alone
from broquel.core.messages import msg
from broquel.storage.search import Query
from broquel.systems import GAMES, game_named


@pytest.fixture
def campaign(tmp_path):
    workspace = Workspace(tmp_path / "a.broquel", create=True)

    def make(system="d20", **records):
        store = new_campaign(workspace, "Test", game_named(system))
        for kind, batch in records.items():
            workspace.edit(msg("Prepare"), store.changes(kind, batch))
        return store

    yield make
    workspace.close()


def named(*names):
    return [{"id": name, "name": name} for name in names]


def names(records):
    return [record["name"] for record in records]


@pytest.mark.parametrize(
    ("text", "found"),
    [("%", ["100% orc"]), ("_", ["a_b"]), ("\\", ["a\\b"]), ("'", []), ("\0", [])],
)
def test_wildcards_in_a_search_are_text(campaign, text, found):
    store = campaign(characters=named("100% orc", "a_b", "a\\b", "axb"))
    assert [listed.name for listed in store.find("characters", text)] == found


def test_a_tag_matches_whole_and_in_any_spelling(campaign):
    tags = {"A": ["Pântano"], "B": ["x", "PANTANO"], "C": ["pantano sul"]}
    store = campaign(characters=[{"id": n, "name": n, "tags": t} for n, t in tags.items()])
    listing = Listing(store.workspace, Query(store.id, "characters", tags=("pantano",)))
    assert listing.ids(0, listing.count) == ["A", "B"]
    assert len(listing.tags()) == 3


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("order", ["name", "category", "rating"])
def test_pages_and_positions_agree_with_a_plain_sort(campaign, order, descending):
    characters = [
        {
            "id": str(n),
            "name": f"n{n * 7 % 50:02}",
            "side": "enemy" if n % 3 else "player",
            "challenge": n % 5 or None,
        }
        for n in range(2 * PAGE + 5)
    ]
    store = campaign(characters=characters)
    key = {"name": "name", "category": "side", "rating": "challenge"}[order]
    ranked = sorted(characters, key=lambda c: (c[key] or 0, c["name"]))[:: -1 if descending else 1]
    query = Query(store.id, "characters", order=order, descending=descending)
    listing = Listing(store.workspace, query)
    assert [listing.row_of(c["id"]) for c in ranked] == list(range(len(ranked)))
    assert [listing.at(row).id for row in range(listing.count)] == [c["id"] for c in ranked]
    assert listing.row_of("nobody") is None


def test_the_party_is_the_players_until_someone_is_tagged(campaign):
    players = [{**character, "side": "player"} for character in named("B", "A")]
    store = campaign(characters=[*players, *named("Mule")])
    assert names(standing_party(store)) == ["A", "B"]
    set_membership(store, ["B"], False)
    assert names(standing_party(store)) == ["A"]
    set_membership(store, ["Mule"], True)
    assert names(standing_party(store)) == ["A", "Mule"]


def test_copies_have_names_of_their_own_and_no_wounds(campaign):
    hurt = {"id": "o", "name": "Orc", "present": {"health": {"hp": 1}}}
    store = campaign(characters=[hurt, {"id": "long", "name": "x" * 200}])
    copies = [store.get("characters", bulk.duplicate(store, "characters", ["o"])[0]) for _ in "12"]
    assert names(copies) == ["Orc (copy)", "Orc (copy 2)"]
    assert "present" not in copies[0]
    assert bulk.duplicate(store, "characters", ["long"])


def test_gear_of_different_kinds_offers_only_the_fields_that_all_have(campaign):
    gear = [{"id": key, "name": key, "category": key} for key in ("weapons", "shields")]
    store = campaign(gear=gear)
    assert "damage" in [slot.field.key for slot in bulk.shared_fields(store, "gear", ["weapons"])]
    both = bulk.shared_fields(store, "gear", ["weapons", "shields"])
    assert [slot.field.key for slot in both] == ["notes"]


def test_adding_to_a_number_starts_from_its_default_and_leaves_an_empty_one(campaign):
    store = campaign(characters=[{"id": "a", "name": "a", "ac": 12}, *named("b")])
    slots = {slot.path: slot for slot in bulk.shared_fields(store, "characters", ["a", "b"])}
    assert bulk.set_field(store, "characters", ["a", "b"], slots["ac",], 2, adding=True) == 1
    bulk.set_field(store, "characters", ["a", "b"], slots["attributes", "STR"], 2, adding=True)
    assert store.get("characters", "a")["ac"] == 14
    assert store.get("characters", "b") == {"id": "b", "name": "b", "attributes": {"STR": 12}}


def stats(game, character):
    return {str(s.term.label): s.term.value for s in game.stats(alone(character), {})}


@pytest.mark.parametrize(
    ("system", "template", "stat", "value"),
    [
        ("2d6", 0, "Defence", 7 + (0 + 2) // 2),
        ("2d6", 1, "Initiative", 2),
        ("2d6", 2, "Bow", 2),
        ("d20", 0, "Hit points", 10),
        ("d20", 1, "AC", 12),
        ("d20", 2, "Bow", 2),
        ("eido", 0, "Defence roll", 1),
        ("eido", 1, "Resistance", 1),
        ("eido", 2, "Bow", 1),
    ],
)
def test_each_game_has_a_veteran_a_captain_and_an_archer(campaign, system, template, stat, value):
    store = campaign(system, characters=named("a"))
    templates = available_templates(store)
    assert names(templates) == ["Veteran", "Captain", "Archer"]
    for _ in "12":  # The second time must not stack.
        apply_template(store, ["a"], templates[template])
    (found,) = (
        n for label, n in stats(store.game, store.get("characters", "a")).items() if stat in label
    )
    assert found == value


def test_the_gms_template_replaces_the_games_of_the_same_name(campaign):
    store = campaign(templates=named("veteran", "Zombie"))
    assert names(available_templates(store)) == ["Captain", "Archer", "veteran", "Zombie"]


def without_ids(npcs):
    return [{**npc, "id": "", "traits": names(npc.get("traits", ()))} for npc in npcs]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_generated_npcs_are_varied_named_and_reproducible(game):
    attributes = game.schema.character.by_key["attributes"]
    given = {option.key: 4 for option in attributes.options}
    base = {"name": "Guard", "side": "player", "tags": ["party"], "attributes": given}
    base, template = game.schema.character.read(base), game.stock.templates[0].record()
    npcs = generate(game, base, template, MAX_GENERATED, 5)
    assert len(set(names(npcs))) == len({npc["id"] for npc in npcs}) == MAX_GENERATED
    assert len({str(npc["attributes"]) for npc in npcs}) > 5
    assert all(2 <= score <= 6 for npc in npcs for score in npc["attributes"].values())
    assert {(npc.get("side"), *npc["tags"], *names(npc["traits"])) for npc in npcs} == {
        (None, "Guard", "Veteran")
    }
    assert without_ids(generate(game, base, template, 3, 5)) == without_ids(npcs[:3])
    assert names(generate(game, base, template, 3, 6)) != names(npcs[:3])


def test_varying_never_takes_the_last_hit_point_or_a_skill():
    game = game_named("2d6")
    base = game.schema.character.read({"name": "Rat", "hp": 1, "skills": {"Bite": 1}})
    npcs = generate(game, base, None, 50, 1)
    assert min(npc["hp"] for npc in npcs) == min(npc["skills"]["Bite"] for npc in npcs) == 1


@pytest.mark.parametrize("spoilt", [b"", b"\xff{", b'{"geometry": "wide"}'])
def test_spoilt_preferences_fall_back_to_the_defaults(spoilt):
    change_preferences(theme="dark")
    change_preferences(language="gl")
    assert load_preferences() == Preferences(theme="dark", language="gl")
    preferences_file().write_bytes(spoilt)
    assert load_preferences() == Preferences()
