import pytest
from markdown_it import MarkdownIt

from broquel.app import printing
from broquel.core.fight.history import History
from broquel.core.progress import no_progress
from broquel.pdf.log_text import LogText
from tests.forecast.people import brawler, hero
from tests.pdf.making import AWKWARD, campaign_of, case, fought
from tests.pdf.reading import ParsedPdf
from tests.table import Table

A4 = printing.PrintOptions("a4")


def as_pdf(game, history, for_players=False):
    document = ParsedPdf(printing.log(game, history, "", for_players, A4))
    assert document.faults() == []
    return " ".join([document.text, *document.bookmarks])


def as_markdown(game, history, for_players=False):
    """What a reader of the Markdown sees."""
    text = printing.log_markdown(game, history, "", for_players)
    parts = [
        part for token in MarkdownIt().enable("table").parse(text) for part in token.children or ()
    ]
    assert {part.type for part in parts} == {"text"}
    return " ".join(part.content for part in parts)


FORMS = pytest.mark.parametrize("told", [as_pdf, as_markdown])


def skirmish(script, name="Ogro", **ogre):
    iria = {
        "name": "Iria",
        "side": "player",
        "hp": 20,
        "weapons": [{"name": "Maza", "damage": "5"}],
    }
    enemy = {"name": name, "hp": 437, "attributes": {"AGI": 61}}
    listed = [{"character": "Iria"}, {"character": name, **ogre}]
    encounter = {"name": "Ponte", "combatants": listed, "script": script}
    return fought(campaign_of("2d6", iria, enemy, encounters=[encounter]))


START = {"do": "start"}
NEXT = {"do": "next"}


@FORMS
def test_the_duel_reads_as_it_was_worked_by_hand(told):
    text = told(*fought(case("2d6-duel")))
    assert "Attack roll 12 = 2d6 [8] + half(DES 5 + Espada 4)" in text
    assert "Damage 5 = 1d6 [4] + FR 3 − IP-C 2" in text
    assert "Iria 9 13 7/20 standing" in text  # She dealt 5 + 3 + 1, and took 2 + 5 + 1 + 5.


@FORMS
def test_the_players_log_has_no_number_of_an_npcs(told):
    attack_rule = {"do": "attack", "who": "Iria", "target": "Ogro", "with": "Maza"}
    fight = skirmish([START, attack_rule, {"do": "damage", "target": "Ogro", "amount": 2}])
    for secret in ("437", "435", "AGI 61"):
        assert secret in told(*fight)
        assert secret not in told(*fight, for_players=True)


@FORMS
def test_the_players_log_never_names_a_secret_combatant(told):
    script = [START, NEXT, NEXT, {"do": "damage", "target": "Iria", "amount": 20}]
    fight = skirmish(script, secret=True, team="Ogros")
    assert "Left standing after 2 rounds: Ogros." in told(*fight)
    assert "Ogro" not in told(*fight, for_players=True)


@FORMS
@pytest.mark.parametrize(
    "name", [AWKWARD, "*a* _b_ `c` | [d](e) &lt;", "1. Ogro", "# Ogro", "- Ogro"]
)
def test_a_name_is_never_markup(told, name):
    assert f"{name} has initiative" in told(*skirmish([START], name))


@FORMS
def test_what_was_undone_is_not_told(told):
    fight = skirmish([START, {"do": "damage", "target": "Iria", "amount": 13}, {"do": "undo"}])
    assert "takes 13" not in told(*fight)


@FORMS
def test_a_fight_that_has_not_started_says_so(told):
    game, history = skirmish([])
    assert "The fight has not started." in told(game, History(history.done[:1]))


@FORMS
def test_latecomers_and_leavers_are_in_the_summary(told):
    joins = {"do": "join", "character": "Ogro", "name": "Tardío"}
    text = told(*skirmish([START, NEXT, NEXT, joins, {"do": "leave", "who": "Ogro"}, NEXT, NEXT]))
    assert "Tardío Enemies The GM 437/437" in text
    assert "left the fight" in text


def test_markdown_gives_health_round_by_round():
    hit = {"do": "damage", "target": "Iria", "amount": 3}
    assert "Iria 20/20 17/20 14/20" in as_markdown(*skirmish([START, hit, NEXT, NEXT, hit]))


def test_a_long_fight_with_a_long_note_stays_inside_the_margins():
    noted = {"do": "note", "note": "palabra " * 2000}
    text = as_pdf(
        *skirmish([START, noted, *[NEXT] * 120, {"do": "note", "note": "fin"}], "W" * 200)
    )
    assert text.count("palabra") == 2000
    assert "Round 61" in text


def test_a_turn_in_which_nothing_happened_has_no_heading():
    table = Table("d20", hero("Ann"), brawler("Orc")).do("start", dice={"Ann": 19, "Orc": 1})
    table.next()
    table.do("damage", target="Ann", amount=1)
    table.next()
    (_, first, *_) = LogText(table.game, table.history, False).rounds(no_progress)
    assert [entry.text for entry in first.entries if entry.kind == "turn"] == ["The turn of Orc"]


@FORMS
def test_the_summary_has_a_dash_where_nothing_was_dealt_or_taken(told):
    assert "Iria – – 20/20 standing" in told(*skirmish([START]))
