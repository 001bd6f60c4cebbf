"""What is past a limit is refused, with its cause."""

import base64
import io
import json
import zipfile

import pytest

from broquel.core import dice, fields
from broquel.core.board import grid
from broquel.core.errors import BadInput
from broquel.core.fight import state
from broquel.exchange import native, pictures, reading, strict_json
from broquel.exchange.dnd5e import formats
from broquel.exchange.spreadsheets import archives, reader, table
from tests.exchange.files import ods, png, saved, xls, xlsx

HEADERS = ["Name", "AC", "HP"]
MONSTER = {"index": "orc", "name": "Orc", "hit_points": 15, "armor_class": 13}


def exchange(**parts):
    return json.dumps({"broquel": 1, "system": "d20", "characters": [{"name": "Orc"}], **parts})


def encounter(**parts):
    return exchange(encounters=[{"name": "Ford", **parts}])


PAST = {
    "nested more than 150 deep": lambda: "[" * (strict_json.MAX_DEPTH + 1),
    "more than 4000000 values": lambda: "[[" + "1," * strict_json.MAX_VALUES + "1]]",
    "more than 50000 entries": lambda: json.dumps([MONSTER] * (native.MAX_RECORDS + 1)),
    "more than 500000 entries": lambda: json.dumps([{**MONSTER, "actions": [0] * 500}] * 1001),
    "more than 50000 rows": lambda: ods([HEADERS], repeated=10**9),
    "more than 2000 columns": lambda: "Name,AC,HP" + "," * table.MAX_COLUMNS,
    "more than 10000000 cells": lambda: "Name,AC,HP\n" + "," * table.MAX_CELLS,
    "more than 200 sheets": lambda: xlsx(**{f"S{n}": [] for n in range(table.MAX_SHEETS + 1)}),
    "1500000 cells that are not empty": lambda: ods([HEADERS * 20], repeated=table.MAX_ROWS),
    "longer than 50000000 characters": lambda: ods([["x" * 2000]], repeated=table.MAX_ROWS),
    "more than 300000 lines": lambda: "a\n" * (formats.MAX_LINES + 1),
    "line 2: it is longer": lambda: "Orc\n" + "a" * (fields.MAX_TEXT + 1),
    "200 dice": lambda: f"Name,AC,Damage\nOrc,1,{dice.MAX_DICE + 1}d2",
    "longer than 200 characters": lambda: exchange(
        characters=[{"name": "x" * (fields.MAX_NAME + 1)}]
    ),
    "longer than 1000000 characters": lambda: exchange(
        characters=[{"name": "Orc", "notes": "x" * (fields.MAX_TEXT + 1)}]
    ),
    "combatants.* 500": lambda: encounter(
        combatants=[{"character": "Orc"}] * (state.MAX_COMBATANTS + 1)
    ),
    "board.* 250": lambda: encounter(board={"rows": ["." * (grid.MAX_SIDE + 1)]}),
}


@pytest.mark.parametrize("cause", PAST)
def test_input_past_a_limit_is_refused(tmp_path, cause):
    with pytest.raises(BadInput, match=cause):
        reading.read_file(saved(tmp_path, PAST[cause]()))


def test_a_file_past_the_size_is_refused_unread(tmp_path):
    with (path := tmp_path / "vast.json").open("wb") as file:
        file.truncate(reading.MAX_BYTES + 1)
    with pytest.raises(BadInput, match="larger than 100 MB"):
        reading.read_file(path)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED", 10**6)
    content = io.BytesIO(xlsx(F=[HEADERS]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 10**6)
    with pytest.raises(BadInput, match="unpacks to more than 1 MB"):
        reading.read_file(saved(tmp_path, content.getvalue()))


@pytest.mark.parametrize("save", [lambda rows: xlsx(F=rows), xls])
def test_a_text_counts_for_each_cell_that_shares_it(tmp_path, monkeypatch, save):
    monkeypatch.setattr(table, "MAX_CELLS_TEXT", 1000)
    with pytest.raises(BadInput, match="longer than 1000 characters"):
        reading.read_file(saved(tmp_path, save([["x" * 400]] * 3)))


def test_the_sheets_of_a_workbook_share_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    with pytest.raises(BadInput, match="more than 3 rows"):
        reading.read_file(saved(tmp_path, xlsx(A=[HEADERS] * 2, B=[HEADERS] * 2)))


def test_a_sheet_of_bad_cells_is_given_up_and_the_first_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BAD_CELLS", 3)
    with pytest.raises(BadInput, match=r"row 2, column B.*more than 3 cells are bad"):
        reading.read_file(saved(tmp_path, "Name,AC,HP\n" + "Orc,1x,1x\n" * 2), "d20", lenient=True)


def test_past_a_budget_pictures_are_checked_by_their_headers_alone(tmp_path, monkeypatch):
    whole, cut = (base64.b64encode(content).decode() for content in (png(), png()[:45]))
    path = saved(tmp_path, exchange(pictures={"a": whole, "b": cut}))
    with pytest.raises(BadInput, match="pictures, b: it is damaged"):
        reading.read_file(path)
    monkeypatch.setattr(pictures, "MAX_MEGAPIXELS_CHECKED", 10e-6)  # The first has 16 pixels.
    assert list(reading.read_file(path).campaign.pictures) == ["a", "b"]
