from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.prep.encounters import EncounterSetup
from broquel.app.table.fights import begin_fight
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.fight.actions import Damage, Start
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.ui.forecast.figures import Figures
from broquel.ui.forecast.odds_table import OddsTable
from broquel.ui.forecast.panel import ForecastPanel
from broquel.ui.forecast.sheet_odds import SheetOdds
from broquel.ui.forecast.tactics import TacticsButton
from broquel.ui.kit.layouts import column, scrolling
from tests.forecast.people import brawler, copies, hero, px, wolf
from tests.table import Table, case_character
from tests.ui import driving
from tests.ui.driving import choose, choose_menu, click, find, show, texts, top_dialog

ODD_NAME = "D&D <b>Conceição</b>"
IRIA, SALTEADOR = (case_character("2d6-duel", name) for name in ("Iria", "Salteador"))
PEOPLE = {
    "2d6": ({**IRIA, "hp": 60}, SALTEADOR),
    "d20": (hero(ODD_NAME, hp=60), brawler("Thug", hp=5)),
    "eido": (px("Antía"), wolf()),
}


def wait_until(condition):
    driving.wait_until(condition, seconds=90)


@pytest.fixture
def store_of(tmp_path):
    with closing(Workspace(tmp_path / "test.broquel", create=True)) as workspace:

        def made(system, *people, **setting):
            plan = plan_import(workspace, Table(system, *people, **setting).campaign)
            carry_out(workspace, plan)
            return CampaignStore(workspace, plan.head.id)

        yield made


def encounter(store):
    return store.everything("encounters")[0]


def character(store, name):
    return next(c for c in store.everything("characters") if c["name"] == name)


def in_window(*widgets):
    content = QWidget()
    column(*widgets, on=content)
    window = scrolling(content)
    window.resize(320, 700)
    show(window)
    return window


def settled(panel):
    wait_until(lambda: panel.is_settled)
    return texts(panel)


@pytest.mark.parametrize("system", PEOPLE)
def test_an_encounter_is_forecast_and_balanced(store_of, system):
    store = store_of(system, *PEOPLE[system])
    panel, agreed = ForecastPanel(store), []
    panel.balanced.connect(agreed.append)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    shown = settled(panel)
    assert {"Chance that the party wins", "Easy", PEOPLE[system][0]["name"]} <= set(shown)
    assert any("Tactic for all: Sound play." in text for text in shown)
    assert any("grave\xa0wound" in text for text in shown) == (system == "eido")
    assert panel.minimumSizeHint().width() <= 280
    click(window, "What the words mean")
    assert any("Deadly: under 75% to win" in text for text in texts(panel))

    click(window, "Balance…")
    dialog = top_dialog()
    enemy = PEOPLE[system][1]["name"]
    click(dialog, enemy)
    assert "Choose at least one enemy to adjust." in texts(dialog)
    choose(dialog, "Difficulty", "Deadly")
    click(dialog, enemy)
    wait_until(find(dialog, "Use these numbers").isEnabled)
    click(dialog, "Use these numbers")
    ((id, count),) = agreed[0].items()
    assert id == character(store, enemy)["id"]
    assert count > 1


def test_it_follows_a_change_to_a_sheet_and_explains_an_empty_side(store_of):
    store = store_of("d20", *PEOPLE["d20"])
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    assert "Easy" in settled(panel)
    thug = {**character(store, "Thug"), "hp": 500}
    store.put("characters", thug, msg("Edit"))
    assert "Overwhelming" in settled(panel)
    traits = [{"name": "Tail sweep", "tags": ["legendary"]}]
    store.put("characters", {**thug, "traits": traits}, msg("Edit"))
    assert {"Optimistic", "Overwhelming"} & set(settled(panel)) == {"Optimistic"}
    click(window, "What is left out")
    assert "Not played in full for Thug: Tail sweep." in texts(panel)
    panel.show_encounter({**encounter(store), "combatants": encounter(store)["combatants"][:1]})
    assert any("Only one team" in text for text in settled(panel))
    assert "Chance that the party wins" not in texts(panel)
    assert not find(window, "Balance…").isEnabled()


def test_the_figure_shows_with_its_margin_while_it_converges(store_of):
    store = store_of("d20", hero(hp=90), brawler("Thug", hp=90), rulings={"death_saves": True})
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    wait_until(lambda: panel.forecast)
    assert "Refining…" in texts(window)
    assert any("±" in text for text in texts(window))
    store.put("characters", {**character(store, "Thug"), "hp": 1}, msg("Edit"))
    assert {"Easy", "± 0.2%"} <= set(settled(panel))


def test_in_a_fight_it_follows_the_steps_and_the_tactics(store_of):
    people = hero("Ana", hp=30), hero("Bento", hp=12), brawler("Thug", hp=30)
    store = store_of("d20", *people)
    live = begin_fight(store, encounter(store))
    live.do([Start()], RandomDice(1))
    panel, button = ForecastPanel(store), TacticsButton(live)
    window = in_window(button, panel)
    live.watchers.add(panel.show_fight)
    panel.show_fight(live.fight)
    assert "Balance…" not in settled(panel)
    click(button)
    choose_menu(None, "Enemies", "Nearest target")
    settled(panel)
    before = panel.forecast.fates[1].falls
    ana, bento, thug = live.fight.combatants.values()

    click(button)
    choose_menu(None, "Enemies", "Weakest target")
    click(button)
    choose_menu(None, "One combatant", "Ana", "Random target")
    assert [button.tactic_for(f) for f in (ana, bento, thug)] == ["random", "sound", "weakest"]
    assert any("Enemies (Weakest target), Ana (Random target)" in t for t in settled(panel))
    assert panel.forecast.fates[1].falls > before + 0.1

    live.do([Damage(thug.id, 29)], RandomDice(1))
    assert "Easy" in settled(panel)
    window.close()


@pytest.mark.parametrize(
    ("system", "row", "cell"),
    [
        # 8 or more on 2d6, then 1d6 + 3 − 2.
        ("2d6", "Iria · Espada curta", "42% | 1.9 | 0%"),
        # 11 faces hit for 1d6, and a 20 for 2d6; 5 or more drops it.
        ("d20", f"{ODD_NAME} · Club", "60% | 2.3 | 23%"),
        # 21 in 36; die + 2 always wounds, and never gravely enough to drop.
        ("eido", "Wolf ×2 | Knife", "58% | 58% | 0%"),
    ],
)
def test_the_heat_map_has_every_weapon_against_every_target(system, row, cell):
    player, enemy = (person["name"] for person in PEOPLE[system])
    table = Table(system, *PEOPLE[system], combatants=copies(**{player: 1, enemy: 2}))
    odds = OddsTable(table.game)
    odds.show_fight(table.fight)
    show(odds)
    model = find(odds, "Odds table", QTableView).model()
    assert (model.columnCount(), model.headerData(0, Qt.Orientation.Horizontal)) == (
        1,
        f"{enemy} ×2",
    )
    if system == "eido":
        choose(odds, "Attackers", "Enemies")
    rows = [model.headerData(i, Qt.Orientation.Vertical) for i in range(model.rowCount())]
    index = model.index(rows.index(row), 0)
    wait_until(index.data)
    assert index.data() == cell
    says_answer = any("the answer that makes a hit least likely" in text for text in texts(odds))
    assert says_answer == (system == "eido")
    assert index.data(Qt.ItemDataRole.BackgroundRole) is not None
    click(odds, "Drops")
    assert (index.data(Qt.ItemDataRole.BackgroundRole) is None) == cell.endswith(" 0%")


def test_carried_wounds_are_named_and_can_be_left_out(store_of):
    wounded = hero(hp=40, present={"health": {"hp": 1, "max": 40}})
    store = store_of("d20", wounded, brawler("Thug", challenge=1))
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    assert any("carried in by: Hero." in text for text in settled(panel))
    assert "200 XP" in texts(panel)
    assert panel.forecast.players_win < 0.5
    click(window, "As if the party were rested")
    assert not any("carried in by" in text for text in settled(panel))
    assert panel.forecast.players_win > 0.95


def open_why(store):
    """The window owns the dialog, so the caller keeps both."""
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    settled(panel)
    click(window, "Why…")
    return window, top_dialog()


def test_why_shows_who_deals_the_harm_and_the_change_that_matters_most(store_of):
    people = hero(hp=20), brawler("Rat", hp=1, damage="1"), brawler("Ogre", hp=30, damage="2d6")
    store = store_of("d20", *people)
    _window, dialog = open_why(store)
    wait_until(lambda: dialog.explanation and dialog.explanation.is_last)
    assert any("moves it most: One Ogre fewer." in text for text in texts(dialog))
    assert {"Harm dealt, on average", "Falls first"} <= set(texts(dialog))
    _, rat, ogre = dialog.explanation.forecast.fates
    assert ogre.dealt > 5 * rat.dealt > 0
    click(dialog, "Close")


def test_a_day_carries_wounds_until_a_rest(store_of):
    """Each fight costs the hero 6 of its 10 hit points, before it wins."""
    sure = {"attributes": {"DES": 30}, "weapons": [{"name": "Pin", "damage": "6"}]}
    knight = {**sure, "name": "Knight", "side": "player", "hp": 10}
    wasp = {**sure, "name": "Wasp", "hp": 1, "attributes": {"DES": 30, "PER": 60}}
    store = store_of("2d6", knight, wasp)
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    settled(panel)
    click(window, "A whole day…")
    dialog = top_dialog()
    click(dialog, "Add an encounter")
    wait_until(lambda: dialog.day)
    assert [(s.breaks, s.health) for s in dialog.day.stages] == [(0, 1), (1, pytest.approx(0.4))]
    assert any("likeliest to break at no. 2, Test." in text for text in texts(dialog))
    choose(dialog, "Rest before encounter 2", "Long rest")
    wait_until(lambda: dialog.day)
    assert dialog.day.survives == 1
    click(dialog, "Close")


def test_balance_offers_a_swap_from_the_campaign(store_of):
    people = hero(hp=20), brawler("Rat", hp=1), brawler("Giant", hp=200, damage="4d6")
    store = store_of("d20", *people, combatants=copies(Hero=1, Rat=1))
    panel, agreed = ForecastPanel(store), []
    panel.balanced.connect(agreed.append)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    settled(panel)
    click(window, "Balance…")
    dialog, swap = top_dialog(), "Giant in place of Rat: 0% to win"
    choose(dialog, "Difficulty", "Overwhelming")
    wait_until(lambda: swap in texts(dialog))
    click(dialog, swap)
    EncounterSetup(store, encounter(store)).balance(agreed[0])
    assert [m.fighter.name for m in EncounterSetup(store, encounter(store)).members] == [
        "Hero",
        "Giant",
    ]


def test_a_sheet_shows_what_its_shield_is_worth_against_the_chosen_opponent(store_of):
    store = store_of("2d6", IRIA, SALTEADOR, case_character("2d6-duel", "Bruxa do Brejo"))
    odds, iria = SheetOdds(store), character(store, "Iria")
    window = in_window(odds)
    odds.show_character(iria)
    wait_until(lambda: "Brasa" in texts(odds))
    choose(window, "Opponent", "Salteador")

    def hits_her():
        shown = texts(odds)
        return shown[shown.index("Facão") + 1] if "Facão" in shown else None

    # +3 against Defence 11 needs 8 or more, and against 10 needs 7.
    wait_until(lambda: hits_her() == "42%")
    odds.show_character({**iria, "shields": []})
    wait_until(lambda: hits_her() != "42%")
    assert hits_her() == "58%"


def test_why_lists_the_whole_party_beside_a_crowd_that_takes_more_harm(store_of):
    """Each rat has 3 hit points and always falls. None can hurt the hero."""
    rats = [brawler(f"Rat {n}", hp=3, damage="0") for n in range(1, 10)]
    store = store_of("d20", hero(hp=20), *rats)
    _window, dialog = open_why(store)
    wait_until(lambda: dialog.explanation)
    shown = texts(dialog)
    assert shown[shown.index("Harm taken, on average") + 1] == "Hero"
    click(dialog, "Close")


def test_figures_are_faint_while_they_are_of_an_earlier_request(store_of):
    wounded = hero(hp=40, present={"health": {"hp": 1, "max": 40}})
    store = store_of("d20", wounded, brawler("Thug"))
    panel = ForecastPanel(store)
    window = in_window(panel)
    panel.show_encounter(encounter(store))
    settled(panel)
    faint, changes = panel.findChild(Figures).graphicsEffect(), []
    faint.enabledChanged.connect(changes.append)
    click(window, "As if the party were rested")
    settled(panel)
    assert changes == [True, False]
