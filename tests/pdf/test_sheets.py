import re

import pytest
from msgspec.structs import replace

from broquel.app import printing
from broquel.core.errors import BadInput
from broquel.core.game import Game
from broquel.core.languages import in_language
from broquel.core.paper import Track
from broquel.exchange.reading import read_file
from broquel.pdf import entries, fonts
from broquel.pdf.blocks import track_boxes
from broquel.pdf.marks import Box, Group, Path
from broquel.pdf.sheet_text import SheetText
from broquel.systems import GAMES, game_named
from broquel.systems.d20.sheet import CLASS
from tests.pdf.making import AWKWARD, campaign_of, case, png, sample
from tests.pdf.reading import ParsedPdf

A4, LETTER = printing.PrintOptions("a4"), printing.PrintOptions("letter")
WORKED = printing.PrintOptions("a4", working=True)
BOTH = pytest.mark.parametrize("make", [printing.sheets, printing.cards])
SYSTEMS = pytest.mark.parametrize("system", [game.key for game in GAMES])


def everyone(campaign, make=printing.sheets, options=A4):
    return make(campaign, campaign.characters, options)


def test_irias_sheet_has_the_numbers_worked_in_the_rules():
    campaign = case("2d6-duel")
    iria = next(c for c in campaign.characters if c["name"] == "Iria")
    wanted = [
        "11 Defence rule text base 7 + half(AGI 5 + Escudo 4) Esquiva 2: a shield is carried",
        "+3 Initiative rule text half(PER 4 + FOV 3)",
        "With no shield 10",
        "Shield lost 9",
        "Espada curta melee +4 1d6 + 3 C half(DES 5 + Espada 4)",
    ]
    assert ParsedPdf(printing.sheets(campaign, [iria], WORKED)).missing_texts(wanted) == []
    plain = ParsedPdf(printing.sheets(campaign, [iria], A4))
    assert plain.missing_texts(["11 Defence", "Espada curta melee +4 1d6 + 3 C"]) == []
    assert "half(" not in plain.text


def test_the_ip_table_adds_its_layers_by_type():
    worn = {"armour": [{"name": "Malla", "ip": {"P": 2, "C": 3}}], "skin": {"C": 1, "M": 4}}
    document = ParsedPdf(everyone(campaign_of("2d6", {"name": "A", **worn})))
    assert document.missing_texts(["Skin – 1 – 4 –", "Malla 2 3 – – –", "Total 2 4 0 4 0"]) == []


def test_an_override_is_shown_as_the_gms():
    campaign = campaign_of("d20", {"name": "A", "overrides": {"defence": 23}})
    document = ParsedPdf(everyone(campaign, options=WORKED))
    assert "23 AC GM override 23" in document


def test_a_card_puts_each_save_under_its_ability():
    knight = {"name": "A", "attributes": {"STR": 16, "CON": 14}, "saves": ["CON"], "proficiency": 2}
    document = ParsedPdf(everyone(campaign_of("d20", knight), printing.cards))
    assert "Saves +3 +0 +4 +0 +0 +0" in document


@BOTH
def test_what_the_one_line_description_leaves_out_is_printed(make):
    bite = {"name": "Bite", "damage": "1d4", "properties": ["silvered"], "ignores_cover": "half"}
    bite["on_hit"] = [{"name": "Venom", "save": "CON", "dc": 11, "damage": "2d8"}]
    spider = {
        "name": "A",
        "weapons": [bite, {"name": "Spare fang", "equipped": False}],
        "multiattacks": [{"name": "Frenzy", "attacks": [{"with": "Bite", "count": 2}]}],
        "traits": [
            {"name": "Quick", "tags": ["legendary"], "modifiers": [{"to": "speed", "add": 2}]}
        ],
        "immune": [{"type": kind, "except": ["magical"]} for kind in ("piercing", "slashing")],
    }
    wanted = ["silvered", "half cover", "Venom", "CON save DC 11", "not equipped", "2 × Bite"]
    wanted += [
        "Legendary action",
        "Speed +2",
        "piercing, slashing (except from weapons that are magical)",
    ]
    text = ParsedPdf(everyone(campaign_of("d20", spider), make)).text.lower()
    assert [each for each in wanted if each.lower() not in text] == []


@BOTH
@pytest.mark.parametrize("text", [AWKWARD, '<img src="/a.png"/> &amp; {name} (a) \\n %s'])
def test_a_gms_text_is_never_markup(make, text):
    character = {"name": text, "notes": text, "weapons": [{"name": text}]}
    printed = everyone(campaign_of("2d6", character), make)
    document = ParsedPdf(printed)
    assert document.count(text) >= 3
    assert text in document.bookmarks
    assert (printed.warnings, document.pictures()) == ((), [])


def test_a_decomposed_letter_prints_composed_and_controls_vanish():
    campaign = campaign_of("2d6", {"name": "A"})
    character = {**campaign.characters[0], "notes": "Lanc\u0327a\x00\u200b\tlonga\r\nfin"}
    printed = printing.sheets(campaign, [character], A4)
    assert "Lança longa fin" in ParsedPdf(printed).text
    assert printed.warnings == ()


@BOTH
@SYSTEMS
def test_forty_weapons_a_long_name_and_a_long_note_are_all_printed(make, system):
    name, words = "Wmanuelo" * 10, [f"w{n:04}" for n in range(3000)]
    weapons = [{"name": f"Arma{n:02}", "notes": "Old and notched. " * 3} for n in range(40)]
    character = {"name": name, "weapons": weapons, "notes": " ".join(words)}
    document = ParsedPdf(everyone(campaign_of(system, character), make, LETTER))
    assert document.faults() == []
    assert document.missing_texts([name, *(weapon["name"] for weapon in weapons)]) == []
    assert re.findall(r"w\d{4}", document.text) == words
    later = [page.lower() for page in document.pages[1:]]
    assert all("(continued)" in page or page.startswith("notes") for page in later)


def test_a_table_that_runs_over_repeats_its_column_heads():
    weapons = [{"name": f"Arma{n:02}"} for n in range(40)]
    pages = ParsedPdf(everyone(campaign_of("2d6", {"name": "A", "weapons": weapons}))).pages
    assert len(pages) == 2
    assert all("What it does" in page for page in pages)


@BOTH
def test_the_longest_of_everything_stays_inside_the_margins(make):
    def long(n):
        return f"{n:03}" + "W" * 197

    numbers = {long(n): -999 for n in range(12)}
    trait = {"name": long(0), "modifiers": [{"to": "defence", "add": 1}] * 20, "notes": "x" * 9000}
    character = {
        "name": long(1),
        "hp": 1_000_000,
        "tags": [long(n) for n in range(30)],
        "attributes": numbers,
        "skills": numbers,
        "traits": [trait],
        "pools": [{"name": long(2), "max": 999_999}],
        "weapons": [{"name": long(3), "notes": "A cell taller than a page. " * 400}],
    }
    document = ParsedPdf(everyone(campaign_of("2d6", character, name=long(4)), make, LETTER))
    assert document.faults() == []
    assert document.text.count("taller") == 400
    assert sum(map(len, re.findall("x{3,}", document.text))) >= 8998


def test_a_letter_that_our_fonts_lack_comes_from_a_fallback():
    if not fonts.font_for("火", "SourceSans3-Regular"):
        pytest.skip("this system has no TrueType font with kanji")
    printed = everyone(campaign_of("d20", {"name": "A", "effects": [{"name": "Katon 火遁"}]}))
    assert "Katon 火遁" in ParsedPdf(printed)
    assert printed.warnings == ()


def test_a_letter_that_no_font_has_is_named():
    printed = everyone(campaign_of("d20", {"name": "Katon \U0010fff0"}))
    assert "Katon ?" in ParsedPdf(printed)
    assert ["U+10FFF0" in str(warning) for warning in printed.warnings] == [True]


def test_right_to_left_text_is_never_reversed_in_silence():
    (warning,) = everyone(campaign_of("d20", {"name": "גולם"})).warnings
    assert "right to left" in str(warning) or "U+05D2" in str(warning)


def with_portrait(pictures):
    campaign = campaign_of("eido", {"name": "Antía"})
    return replace(
        campaign, characters=({**campaign.characters[0], "portrait": "p"},), pictures=pictures
    )


def test_a_portrait_is_printed():
    printed = everyone(with_portrait({"p": png()}))
    assert (len(ParsedPdf(printed).pictures()), printed.warnings) == (1, ())


@pytest.mark.parametrize("pictures", [{"p": b"no picture"}, {"p": png()[:200]}, {}])
def test_a_broken_portrait_is_a_blank_frame_with_a_warning(pictures):
    printed = everyone(with_portrait(pictures))
    assert ParsedPdf(printed).pictures() == []
    assert ["Antía" in str(warning) for warning in printed.warnings] == [True]


def drawn(marks, kind):
    return sum(drawn(m.marks, kind) if isinstance(m, Group) else isinstance(m, kind) for m in marks)


@pytest.mark.parametrize(
    ("points", "boxes"), [(0, 0), (20, 20), (150, 150), (546, 53 + 16), (12_345, 122 + 13 + 15)]
)
def test_the_boxes_add_up_to_the_hit_points(points, boxes):
    assert sum(drawn(line.marks, Box) for line in track_boxes(Track("", points))(300)) == boxes


def test_harm_carried_from_the_last_fight_is_already_marked():
    assert sum(drawn(line.marks, Path) for line in track_boxes(Track("", 20, 7))(300)) == 7
    hurt = {"name": "A", "hp": 20, "present": {"health": {"hp": 13, "max": 20}}}
    assert "13/20" in ParsedPdf(everyone(campaign_of("2d6", hurt)))


@pytest.mark.parametrize("options", [A4, LETTER])
def test_six_small_cards_share_a_page(options):
    campaign = campaign_of("d20", *({"name": f"Rato {n}", "hp": 7} for n in range(13)))
    pages = ParsedPdf(everyone(campaign, printing.cards, options)).pages
    assert [page.count("Rato") for page in pages] == [6, 6, 1]


@SYSTEMS
def test_a_game_with_no_layout_prints_from_its_schema(monkeypatch, system):
    campaign, game = sample(system), game_named(system)
    monkeypatch.setattr(type(game), "paper", Game.paper)
    first = campaign.characters[0]
    for make in (printing.sheets, printing.cards):
        document = ParsedPdf(make(campaign, [first], A4))
        assert document.faults() == []
        assert (
            document.missing_texts(f"{name} {n}" for name, n in first["attributes"].items()) == []
        )
        assert document.missing_texts(weapon["name"] for weapon in first["weapons"]) == []
    assert ParsedPdf(printing.blank_sheet(campaign, A4)).faults() == []
    assert game.schema.rulings.fields[0].label in ParsedPdf(printing.reference(campaign, A4))


@SYSTEMS
def test_a_sheet_is_sparing_with_ink(system):
    assert ParsedPdf(everyone(sample(system))).darkness() < 0.05


@BOTH
def test_there_must_be_someone_to_print(make):
    with pytest.raises(BadInput, match="no character"):
        everyone(campaign_of("2d6"), make)


@pytest.fixture(scope="module")
def srd(shared_data):
    return read_file(shared_data / "5e-database/5e-SRD-Monsters.json").campaign


@BOTH
def test_every_srd_monster_prints(srd, make):
    printed = everyone(srd, make, LETTER)
    document = ParsedPdf(printed)
    assert len(srd.characters) == 334
    assert printed.warnings == ()
    assert {monster["name"] for monster in srd.characters} <= set(document.bookmarks)
    assert document.faults() == []


def test_a_goblin_takes_one_card_and_a_lich_a_larger_one_with_all_its_text(srd):
    goblin, lich = (next(c for c in srd.characters if c["name"] == n) for n in ("Goblin", "Lich"))
    assert printing.cards(srd, [goblin] * 6, LETTER).pages == 1
    assert printing.sheets(srd, [goblin], LETTER).pages == 1
    document = ParsedPdf(printing.cards(srd, [lich], LETTER))
    texts = (trait.get("notes", "") for trait in lich["traits"] if trait["name"] != "Spellcasting")
    assert document.missing_texts(texts) == []
    assert document.missing_texts(["TRAITS", "ACTIONS", "LEGENDARY ACTIONS", "SPELLS"]) == []


@pytest.mark.parametrize("name", ["Mage", "Adult Red Dragon"])
def test_a_mage_and_a_dragon_fit_one_page(srd, name):
    assert printing.sheets(srd, [c for c in srd.characters if c["name"] == name], LETTER).pages == 1


@pytest.mark.parametrize("options", [A4, LETTER])
def test_the_samples_and_a_hero_of_each_class_fit_one_page(options):
    heroes = (
        {"name": each.key, "side": "player", "class": each.key, "class_level": 10}
        for each in CLASS.options
    )
    for campaign in (campaign_of("d20", *heroes), *(sample(game.key) for game in GAMES)):
        assert everyone(campaign, options=options).pages == len(campaign.characters)


def test_a_sheet_that_runs_over_by_a_little_is_set_smaller():
    def pages(count):
        traits = [{"name": f"Trait{n:02}", "notes": "Old and notched. " * 8} for n in range(count)]
        document = ParsedPdf(everyone(campaign_of("2d6", {"name": "A", "traits": traits})))
        assert document.faults() + document.missing_texts(t["name"] for t in traits) == []
        return [page.count("Trait") for page in document.pages]

    # No number of traits leaves a last page with only a few of them.
    assert all(len(each) == 1 or each[-1] > 8 for each in map(pages, range(28, 52, 4)))


@BOTH
def test_spells_are_listed_by_level_under_their_slots(make):
    bolt = {"name": "Bolt", "level": 1, "save": "DEX", "dc": "spell_dc", "damage": "2d6"}
    witch = {"name": "A", "class": "wizard", "class_level": 3, "attributes": {"INT": 16}}
    witch |= {"effects": [bolt, {"name": "Spark", "level": 0}]}
    witch["traits"] = [{"name": "Odd luck", "notes": "Ask the GM."}]
    document = ParsedPdf(everyone(campaign_of("d20", witch), make))
    wanted = ["Wizard 3", "save DC 13, +5 to hit", "Cantrips Spark", "Bolt DEX save DC 13, 2d6"]
    wanted += ["Level 2", "CLASS FEATURES", "Odd luck†", "† not played"]
    assert document.missing_texts(wanted) == []


def test_each_slot_has_a_box_and_those_spent_are_struck():
    witch = {"name": "A", "slots": {"1": 4, "2": 3}, "present": {"spent": {"slots 1": 2}}}
    campaign = campaign_of("d20", witch)
    levels = SheetText(game_named("d20"), campaign.characters[0], {}).spell_levels()
    marks = [mark for strip in entries.spells(levels, 300) for mark in strip.marks]
    assert (drawn(marks, Box), drawn(marks, Path)) == (4 + 3, 2 + len(levels))  # And a rule each.


@pytest.mark.parametrize(("language", "word"), [("pt", "Resistência"), ("gl", "Obxectivo")])
def test_five_large_numbers_take_two_rows_before_a_name_is_broken(language, word):
    campaign = sample("eido", language)
    with in_language(language):
        printed = printing.sheets(campaign, campaign.characters[:1], A4)
    assert word in ParsedPdf(printed).text.split()
