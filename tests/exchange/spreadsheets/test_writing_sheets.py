"""What is exported as a spreadsheet reads back as it was."""

import csv
import io
import zipfile

import pytest

from broquel.app.samples import sample_campaigns
from broquel.core.errors import BadInput
from broquel.core.fight.state import alone
from broquel.core.languages import LANGUAGES, in_language
from broquel.exchange.native import read_campaign
from broquel.exchange.reading import read_file
from broquel.exchange.writing import empty_sheet
from broquel.systems import GAMES
from tests.exchange.files import CASE_FILES, saved, without_ids, written

formats = pytest.mark.parametrize("format", ["csv", "xlsx"])


def back(campaign, format, folder):
    return read_file(saved(folder, written(campaign, format), f"out.{format}")).campaign


def of(*characters, system="2d6"):
    return read_campaign({"system": system, "characters": list(characters)}, "Test")


@formats
@pytest.mark.parametrize("language", LANGUAGES)
def test_cases_and_samples_come_back_field_for_field(format, language, tmp_path):
    for campaign in (*(read_file(path).campaign for path in CASE_FILES), *sample_campaigns()):
        with in_language(language):
            content = written(campaign, format)
        again = read_file(saved(tmp_path, content)).campaign
        assert again.system == campaign.system
        assert without_ids(again.characters) == without_ids(campaign.characters)
        assert without_ids(again.gear) == (without_ids(campaign.gear) if format == "xlsx" else [])


@formats
def test_the_srd_monsters_come_back(format, shared_data, tmp_path):
    campaign = read_file(shared_data / "5e-database/5e-SRD-Monsters.json").campaign
    assert without_ids(back(campaign, format, tmp_path).characters) == without_ids(
        campaign.characters
    )


@formats
def test_an_override_still_finds_its_weapon_among_forty(format, tmp_path):
    weapons = [{"name": f"Faca {n}", "id": f"w{n}"} for n in range(40)]
    campaign = of(
        {"name": "Ana", "weapons": weapons[:2], "overrides": {"attack.w1": 9}},
        {"name": "Bea", "weapons": weapons, "overrides": {"attack.w39": 7}},
    )
    fighters = map(alone, back(campaign, format, tmp_path).characters)
    assert [GAMES[0].attack_bonus(f, f.held("weapons")[-1]).value for f in fighters] == [9, 7]


AWKWARD = [
    "=1+1",
    "+2 espada",
    "-",
    "@x",
    "'=y",
    "D&D <b>Conceição</b>",
    "Total",
    "# 1",
    "007",
    "[1]",
]


@formats
def test_awkward_text_comes_back_as_it_was(format, tmp_path):
    people = [
        {"name": t, "notes": t, "tags": [t, "a, b"], "skills": {t: -1}, "traits": [{"name": t}]}
        for t in AWKWARD
    ]
    assert without_ids(back(of(*people), format, tmp_path).characters) == people


def test_no_exported_text_is_a_formula():
    campaign = of(*({"name": text, "tags": [text]} for text in AWKWARD))
    cells = [c for row in csv.reader(io.StringIO(written(campaign, "csv").decode())) for c in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    with zipfile.ZipFile(io.BytesIO(written(campaign, "xlsx"))) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
        assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")


def test_a_note_too_long_for_a_cell_is_refused_and_never_cut():
    with pytest.raises(BadInput, match="Ana, Notes: it is too long for an XLSX cell"):
        written(of({"name": "Ana", "notes": "a" * 40_000}), "xlsx")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_every_column_of_an_empty_sheet_is_known(game, language, tmp_path):
    with in_language(language):
        content = empty_sheet(game, "xlsx")
    reading = read_file(saved(tmp_path, content), lenient=True)
    assert reading.campaign.system == game.key
    assert [table.holds for table in reading.tables] == ["characters", *game.schema.lists]
    for table in reading.tables:
        targets = [column.target for column in table.columns]
        assert "text" not in targets
        assert len(set(targets)) == len(targets)
