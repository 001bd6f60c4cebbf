"""Maps at the size of miniatures."""

import io
import json

import pdfplumber
import pytest

from broquel.cli import main
from tests.exchange.map_files import two_rooms
from tests.pdf.reading import ParsedPdf


def printed(source, *options):
    output = source.with_name("out.pdf")
    assert main(["map", str(source), "-o", str(output), *options]) == 0
    return output.read_bytes()


@pytest.fixture
def field(tmp_path):
    """14 × 20 cells: two upright A4 pages each way."""
    encounter = {
        "name": "Field",
        "board": {
            "rows": ["." * 14] * 20,
            "walls": [{"from": [1, 1], "to": [9, 1], "door": "open"}],
        },
        "combatants": [{"character": "Lurker", "at": [8, 12]}],
    }
    data = {"system": "d20", "characters": [{"name": "Lurker"}], "encounters": [encounter]}
    (tmp_path / "a.json").write_text(json.dumps(data), encoding="utf-8")
    return tmp_path / "a.json"


@pytest.mark.parametrize(("cell", "points"), [("inch", 72), ("25mm", 70.866)])
def test_cells_have_their_true_size(field, cell, points):
    with pdfplumber.open(io.BytesIO(printed(field, "--cell", cell, "--paper", "a4"))) as document:
        assert len(document.pages) == 5
        xs = sorted({round(e["x0"], 3) for e in document.pages[1].lines if e["height"] > 500})
        assert [x - xs[0] for x in xs] == pytest.approx([n * points for n in range(8)], abs=0.01)


def test_only_the_gms_map_says_who_is_where(field):
    assert "Lurker" not in ParsedPdf(printed(field))
    own = ParsedPdf(printed(field, "--gm", "--paper", "a4"))
    assert own.missing_texts(["Lurker", "Door", "B2 | Field"]) == []


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_pictures_parts_cover_the_map_with_an_overlap(tmp_path, paper):
    resolution = {"map_size": {"x": 16, "y": 12}}
    content = printed(two_rooms(tmp_path, resolution=resolution), "--paper", paper)
    with pdfplumber.open(io.BytesIO(content)) as document:
        parts = [(page, page.images[0]) for page in document.pages[1:]]
        assert len(parts) == 4
        assert sum(part["width"] for _, part in parts[:2]) == pytest.approx(16 * 72 + 18)
        assert sum(part["height"] for _, part in parts[::2]) == pytest.approx(12 * 72 + 18)
        for page, part in parts:
            edges = part["x0"], part["top"], page.width - part["x1"], page.height - part["bottom"]
            assert min(edges) >= 25


def test_the_players_map_has_walls_over_its_picture_only_when_asked(tmp_path):
    def has_walls(*options):
        with pdfplumber.open(io.BytesIO(printed(two_rooms(tmp_path), *options))) as document:
            return any(line["linewidth"] > 2 for line in document.pages[1].lines)

    assert (has_walls(), has_walls("--walls")) == (False, True)
