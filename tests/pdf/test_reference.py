import pytest

from broquel.app import printing
from tests.pdf.making import campaign_of
from tests.pdf.reading import ParsedPdf


def reference(system, **more):
    return ParsedPdf(printing.reference(campaign_of(system, **more), printing.PrintOptions("a4")))


@pytest.mark.parametrize(
    ("system", "rulings", "wanted"),
    [
        ("d20", {}, "Three-quarters cover: +4 to AC and to DEX saves. Total cover"),
        ("d20", {"three_quarters_cover": 5}, "+5 to AC and to DEX saves. (ruling)"),
        ("d20", {"three_quarters_cover": 5}, "5, in place of 4"),
        ("d20", {"death_saves": True}, "3 failures kill it"),
        ("d20", {"death_saves": False}, "At 0 hit points: A combatant is out until it is healed."),
        ("2d6", {"half_cover": 1}, "Half cover gives +1 to Defence"),
        ("eido", {"die": "1d8"}, "each roll 1d8"),
        ("eido", {"wounds": {"grave": 7}}, "grave wound from 7"),
        ("eido", {"creatures_stay_after_hit": True}, "a creature that hits stays"),
    ],
)
def test_the_rules_are_told_as_this_campaign_plays_them(system, rulings, wanted):
    assert wanted in reference(system, rulings=rulings)


def test_a_campaigns_own_condition_replaces_the_games():
    held = {"name": "held", "notes": "In a net.", "modifiers": [{"to": "defence", "add": -5}]}
    document = reference("2d6", conditions=[held])
    assert document.missing_texts(["In a net.", "Defence −5"]) == []
    assert "Gripped or tangled" not in document


def test_many_conditions_run_on_to_a_second_page():
    conditions = [
        {"name": f"Mal {n:03}", "notes": "It itches a great deal. " * 3} for n in range(60)
    ]
    document = reference("d20", conditions=conditions)
    assert document.missing_texts(condition["name"] for condition in conditions) == []
    assert document.faults() == []
