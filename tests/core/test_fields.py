import pytest

from broquel.core.errors import BadInput
from broquel.core.fields import (
    ID,
    NAME,
    Choice,
    Choices,
    DiceText,
    Flag,
    Numbers,
    Option,
    Rating,
    Records,
    Shape,
    Text,
    Whole,
    changed,
)
from broquel.core.messages import msg

LABEL = msg("Name")
OPTIONS = (Option("fire", "fire", ("ígneo",)), Option("cold", "cold"))
TEXT, NOTES = Text("text", LABEL), Text("notes", LABEL, multiline=True)
LEVEL = Whole("level", LABEL, 1, lowest=0, highest=9, when=("type", ("fire",)))
TYPE = Choice("type", LABEL, options=OPTIONS)
TAGS = Choices("tags", LABEL, options=OPTIONS, open=True)
SKILLS = Numbers("skills", LABEL, open=True, each=10)
RATING, DAMAGE = Rating("rating", LABEL), DiceText("damage", LABEL)
ITEM = Shape(ID, NAME, TYPE, LEVEL)
ITEMS = Records("items", LABEL, shape=ITEM, most=3)


@pytest.mark.parametrize(
    ("field", "given", "held"),
    [
        (TEXT, "  Lanc\u0327a \n longa ", "Lança longa"),
        (NOTES, " two\n lines", " two\n lines"),
        (LEVEL, 9.0, 9),
        (TYPE, "IGNEO", "fire"),
        (TYPE, "", ""),
        (TAGS, ["Cold", "boss", "cold"], ["cold", "boss"]),
        (RATING, "1/4", 0.25),
        (RATING, "1,5", 1.5),
        (DAMAGE, 3, "3"),
        (DAMAGE, " 2D6 + 1 ", "2D6 + 1"),
    ],
)
def test_a_value_is_held_in_one_form(field, given, held):
    assert field.read(given) == held


@pytest.mark.parametrize(
    ("field", "given", "cause"),
    [
        (TEXT, 5, "expected text, found “5”"),
        (TEXT, "x" * 201, "longer than 200"),
        (NAME, " ", "cannot be empty"),
        (LEVEL, True, "a whole number"),
        (LEVEL, 1.5, "a whole number"),
        (LEVEL, 10, "from 0 to 9"),
        (Flag("flag", LABEL), 1, "true or false"),
        (TYPE, "acid", "one of fire, cold"),
        (TAGS, {"a": 1}, "expected a list, found an object"),
        (SKILLS, {"Lança": 1, "LANCA": 2}, "LANCA: it is given twice"),
        (RATING, "1/0", "a number such as"),
        (RATING, "nan", "a number such as"),
        (DAMAGE, "(1d1-1) x 1000001", "can go past 1000000"),
        (ITEMS, [{"name": "a"}] * 4, "more than 3 entries"),
        (ITEMS, [{"name": "a", "id": "x"}, {"name": "b", "id": "x"}], "no. 2 “b”: its id “x”"),
        (ITEMS, [{"name": "a", "levle": 1}], "did you mean “level”"),
        (ITEMS, [{"name": None}], "no. 1: “name” is missing"),
    ],
)
def test_a_wrong_value_is_refused_with_its_cause(field, given, cause):
    with pytest.raises(BadInput, match=cause):
        field.read(given)


def test_a_null_is_absent_and_a_record_is_given_an_id():
    record = ITEM.read({"name": "a", "level": None})
    assert (sorted(record), LEVEL.of(record)) == (["id", "name"], 1)


def test_a_record_is_written_in_the_order_of_its_fields():
    assert list(ITEM.write({"level": 2, "name": "a"})) == ["name", "level"]


def test_a_bare_text_stands_for_an_entry_both_ways():
    field = Records("types", LABEL, shape=Shape(TYPE, LEVEL), shorthand="type")
    given = ["cold", {"type": "fire", "level": 2}]
    assert field.read(given)[0] == {"type": "cold"}
    assert field.write(field.read(given)) == given


def test_a_field_shows_only_while_its_condition_holds():
    assert [ITEM.shows(LEVEL, {"type": type}) for type in ("fire", "cold")] == [True, False]


def test_numbers_are_found_whatever_their_case_and_accents():
    record = {"skills": {"Lança": 3}}
    assert SKILLS.find(record, "Spear", "LANCA") == ("Lança", 3)
    assert (SKILLS.find(record, "Bow"), SKILLS.get(record, "Bow")) == (None, 10)


@pytest.mark.parametrize(
    ("value", "shown"), [(0.125, "1/8"), (0.75, "0.75"), (5e-324, "4.94066e-324")]
)
def test_a_rating_shows_as_a_fraction_where_it_is_one(value, shown):
    assert Rating.show(value) == shown


def test_a_change_leaves_the_original_alone():
    record = {"items": [{"level": 1}, {"level": 2}]}
    assert changed(record, ("items", 1, "level"), 5) == {"items": [{"level": 1}, {"level": 5}]}
    assert changed(record, ("items", 0), None) == {"items": [{"level": 2}]}
    assert changed(record, ("skin", "C"), 1)["skin"] == {"C": 1}
    assert record == {"items": [{"level": 1}, {"level": 2}]}
