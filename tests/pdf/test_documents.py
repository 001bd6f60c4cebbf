"""Every document of every game, in each language and on both papers."""

import pytest
from msgspec.structs import replace

from broquel.app import printing
from broquel.app.forecast import forecasting
from broquel.core import sheet
from broquel.core.arithmetic import number, working
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.state import alone
from broquel.core.fight.view import FightView
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import render, tr
from broquel.core.odds import percent
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.forecast.matchups import Matchups
from broquel.forecast.wording import headline
from broquel.systems import GAMES, game_of
from tests.pdf.making import sample, sample_fight
from tests.pdf.reading import ParsedPdf

SIZES = {"a4": (595, 842), "letter": (612, 792)}


@pytest.fixture(params=LANGUAGES)
def language(request):
    with in_language(request.param):
        yield request.param


@pytest.fixture(params=SIZES)
def options(request):
    return printing.PrintOptions(request.param)


@pytest.fixture(params=[game.key for game in GAMES])
def campaign(request, language):
    return sample(request.param, language)


@pytest.fixture
def game(campaign):
    return game_of(campaign)


@pytest.fixture
def read(language, options):
    """Reads a document back, and checks what is true of them all."""

    def check(printed):
        document = ParsedPdf(printed)
        assert printed.warnings == ()
        assert document.size == SIZES[options.paper]
        assert document.faults() == []
        assert document.bookmarks
        structure = document.structure
        assert structure.root_object["/Lang"].startswith(language)
        assert structure.metadata.title
        for font in structure.pages[0]["/Resources"]["/Font"].values():
            assert "/FontFile2" in font["/FontDescriptor"]
        return document

    return check


def belongings(game, character):
    fighter = alone(character)
    yield from (fighter.name, *sheet.NOTES.of(character).split())
    for profile in fighter.profiles:
        yield from (profile.name, *sheet.NOTES.of(profile.values).split())
        if profile.kind != sheet.TRAITS:
            yield game.describe(fighter, profile)
    yield from map(sheet.NAME.of, sheet.POOLS.of(character))


def test_a_sheet_has_the_screens_numbers_with_their_working(game, campaign, options, read):
    document = read(printing.sheets(campaign, campaign.characters, replace(options, working=True)))
    assert len(document.pages) == len(campaign.characters)
    for character, page in zip(campaign.characters, document.pages, strict=True):
        assert document.missing_texts(belongings(game, character)) == []
        assert tr("Page {n} of {total}", n=1, total=1) in page
        for stat in game.stats(alone(character), campaign.rulings):
            assert number(stat.term.value, stat.signed) in page.split()
            assert stat.term.label in document
            if not stat.key.startswith("ip."):  # Its terms are the rows of a table.
                assert working(stat.term) in document
            for state in stat.states:
                assert f"{render(state.label)} {state.value} {working(state)}" in document


def test_a_blank_sheet_is_one_page_of_names_without_values(game, campaign, options, read):
    document = read(printing.blank_sheet(campaign, options))
    assert len(document.pages) == 1
    assert document.missing_texts(game.paper().formulas.values()) == []
    stats = game.stats(alone({"name": ""}), campaign.rulings)
    assert document.missing_texts(stat.term.label for stat in stats) == []
    assert not {"0", "+0"} & set(document.text.split())


def test_cards_lose_nothing(game, campaign, options, read):
    document = read(printing.cards(campaign, campaign.characters, options))
    for character in campaign.characters:
        assert document.missing_texts(belongings(game, character)) == []
        for stat in game.stats(alone(character), campaign.rulings):
            is_no_protection = stat.key.startswith("ip.") and not stat.term.value
            # Saves stand under their abilities.
            if not (stat.key.startswith("save.") or is_no_protection):
                assert (
                    f"{render(stat.term.label)} {number(stat.term.value, stat.signed)}" in document
                )


@pytest.fixture
def forecast(monkeypatch, game, campaign):
    """A short one, since the same is printed on both papers."""
    short = forecasting.forecast_encounter(game, campaign, campaign.encounters[0], fights=3)
    monkeypatch.setattr(forecasting, "forecast_encounter", lambda *_, **__: short)
    return short


def test_a_pack_has_all_that_runs_the_fight(game, campaign, options, read, forecast):
    record = campaign.encounters[0]
    document = read(printing.pack(campaign, record, options))
    fight = new_fight(campaign, game, record, RandomDice(0)).fight
    assert document.missing_texts([*sheet.NOTES.of(record).split(), headline(forecast)]) == []
    assert document.missing_texts(getattr(fight.board, "names", ())) == []
    for title in (tr("Board"), tr("Tracker"), tr("Odds"), tr("Forecast")):
        assert title in document.bookmarks
    for position, fighter in enumerate(fight.present, 1):
        assert f"{position} {fighter.name}" in document
        if not fighter.is_player:
            assert document.missing_texts(belongings(game, fighter.sheet)) == []
            assert document.bookmarks.count(sheet.NAME.of(fighter.sheet)) == 1
    odds = Matchups(game, fight)
    for row in odds.rows:
        enemy = next(t for t in odds.targets if t.fighter.team != row.attacker.fighter.team)
        cell = odds.cell(row, enemy)
        chance = "–" if cell.refusal else percent(cell.hit)
        assert f"{render(row.attacker.label)} {row.weapon.name} {chance}" in document


@pytest.mark.parametrize("for_players", [False, True])
def test_a_log_has_every_line_and_roll(campaign, language, options, read, for_players):
    game, history = sample_fight(campaign.system, language)
    document = read(printing.log(game, history, campaign.name, for_players, options))
    view = PlayersView(game, history) if for_players else FightView(game, history.fight)
    lines = [line for step in history.done[1:] for line in view.lines(step)]
    sums = [sum for line in lines for sum in line.arithmetic]
    assert sums
    # Where a line wraps, its arithmetic is read between its halves.
    assert (
        document.missing_texts(
            w for text in (*sums, *(line.text for line in lines)) for w in text.split()
        )
        == []
    )
    assert document.missing_texts(sum[:40] for sum in sums) == []
    for title in (
        tr("Who fought"),
        tr("Round {n}", n=1),
        tr("Health over the rounds"),
        tr("Summary"),
    ):
        assert title in document.bookmarks
    assert tr("Page {n} of {total}", n=1, total=len(document.pages)) in document


def test_the_reference_is_one_page(game, campaign, options, read):
    document = read(printing.reference(campaign, options))
    assert len(document.pages) == 1
    rules = [rule for chapter in game.paper().rules(campaign.rulings) for rule in chapter.rules]
    assert (
        document.missing_texts(
            w for rule in rules for w in (rule.name, rule.text, rule.source.label)
        )
        == []
    )
    assert document.missing_texts(field.label for field in game.schema.rulings.fields) == []
    assert document.missing_texts(condition.description for condition in game.conditions) == []
