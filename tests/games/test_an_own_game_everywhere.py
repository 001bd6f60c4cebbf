"""A game that is only a file has odds, forecasts, spreadsheets, documents and editors."""

import json

import pytest

from broquel.app.library.campaign_store import new_campaign
from broquel.cli import main
from broquel.exchange.game_files import read_game_file
from broquel.systems import game_from
from broquel.ui.kit.theme import Theme, apply_theme
from tests.games.playing import FILES, printed
from tests.pdf.reading import ParsedPdf
from tests.table import Table
from tests.ui import driving as gm
from tests.ui.editors.sheets import computed
from tests.ui.test_from_sheet_to_paper import OpenFight

GAME = read_game_file(FILES / "fencing.toml")
FOIL = [{"name": "Foil", "damage": "1d2"}]
SALLE = {
    "system": "fencing",
    "game": GAME,
    "characters": [
        {
            "name": "Rosa",
            "side": "player",
            "hp": 1,
            "attributes": {"Might": 1, "Guard": 2},
            "weapons": FOIL,
        },
        {"name": "Xan", "hp": 1, "attributes": {"Might": 1}, "weapons": FOIL},
    ],
}


@pytest.fixture
def salle(tmp_path):
    (tmp_path / "salle.json").write_text(json.dumps(SALLE))
    return str(tmp_path / "salle.json")


def test_it_has_odds(salle, capsys):
    """Xan's 1d8 must stay under 5, and Rosa's 1d8 + 2."""
    rows = printed(capsys, "odds", salle)["odds"]
    assert [row["hit"] for row in rows] == ["1/2", "1/4"]
    assert rows[0]["damage"] == {"0": "1/2", "1": "1/4", "2": "1/4"}


def test_it_has_a_forecast(salle, capsys):
    """Rosa goes first, so she wins with p = 1/2 + 1/2 × 3/4 × p = 4/5."""
    forecast = printed(capsys, "forecast", salle, "--fights", "4000", "--seed", "1")
    assert forecast["players_win"] == pytest.approx(0.8, abs=0.025)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_it_has_spreadsheets(salle, tmp_path, capsys, suffix):
    sheet = str(tmp_path / f"salle.{suffix}")
    assert main(["export", salle, "-o", sheet]) == 0
    assert printed(capsys, "stats", sheet, "--game", FILES / "fencing.toml") == printed(
        capsys, "stats", salle
    )


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (["sheet", "--working"], "base 4 + Might 1"),
        (["sheet", "--cards"], "Parry"),
        (["pack"], "Xan"),
        (["log", "--auto"], "is out."),
        (["reference"], "Fencing game"),
    ],
)
def test_it_has_documents(salle, tmp_path, call, expected):
    assert main([*call, salle, "-o", str(tmp_path / "out.pdf")]) == 0
    assert expected in ParsedPdf((tmp_path / "out.pdf").read_bytes()).text


def test_it_has_editors_and_combat(qapp, qtbot, tmp_path):
    apply_theme(qapp, Theme.LIGHT)
    evening = OpenFight(tmp_path)
    store = new_campaign(evening.window.workspace, "Salle", game_from(GAME))
    evening.window.show_campaign(store.id)
    for name, is_player in (("Xan", False), ("Rosa", True)):
        evening.character(name, is_player, Hit_points=4, Might=3, Guard=1 + is_player)
        evening.item("Weapon", f"Foil of {name}", Damage="1d4")
    assert [computed(evening.window, name) for name in ("Parry", "Foil of Rosa")] == ["+2", "7"]
    evening.encounter("xan", "rosa")
    evening.fight()
    gm.press("Return")
    assert any("hits on 5 or less" in text.lower() for text in gm.texts(evening.dialog))
    evening.fight_to_the_end()
    assert "Rosa attacks Xan with Foil of Rosa." in evening.printed("log")
    evening.window.close()
    evening.window.workspace.close()


@pytest.mark.parametrize("has_cover", [True, False])
def test_a_grid_does_not_bring_cover_with_it(has_cover):
    game = {**GAME, "board": {"cover": has_cover}}
    listed = [{"character": "Rosa", "at": [0, 0]}, {"character": "Xan", "at": [2, 0]}]
    table = Table(
        "fencing", *SALLE["characters"], combatants=listed, board={"rows": [".#."]}, game=game
    )
    assert table.attack_odds("Rosa", "Xan", "Foil").allowed is not has_cover
