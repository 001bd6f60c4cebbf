"""Reading battle maps."""

import io
import json
from contextlib import closing, suppress
from random import Random

import pytest
from PIL import Image

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.placing import deployment
from broquel.cli import main
from broquel.core.board import paths
from broquel.core.board.cover import Cover
from broquel.core.board.files import read_board, write_board
from broquel.core.board.walls import Wall
from broquel.core.errors import BadInput
from broquel.core.messages import msg
from broquel.exchange.maps import PictureGrid, fitted
from broquel.exchange.native import to_json
from broquel.exchange.reading import read_file, read_map
from tests.exchange.map_files import picture, points, two_rooms
from tests.table import Table


def test_a_map_gives_its_walls_from_its_own_corner(tmp_path):
    found = read_map(two_rooms(tmp_path))
    assert (found.size, found.left_out) == ((8, 6), 1)
    assert found.grid().walls == (
        Wall((4, 0), (4, 1)),
        Wall((4, 1), (4, 2)),
        Wall((4, 3), (4, 4)),  # Its end is moved onto the door that it just missed.
        Wall((4, 5), (4, 6)),
        Wall((6, 0.2), (6, 1.8)),
        Wall((4, 2), (4, 3), door="closed"),
        Wall((4, 4), (4, 5), door="open"),
    )


def test_objects_and_portals_are_what_the_gm_says(tmp_path):
    found = read_map(two_rooms(tmp_path))
    assert found.grid(Cover.HALF, {1}, Cover.HALF).walls[4:] == (
        Wall((6, 0.2), (6, 1.8), Cover.HALF),
        Wall((4, 2), (4, 3), door="closed"),
        Wall((4, 4), (4, 5), Cover.HALF, window=True),
    )
    assert len(found.grid(Cover.NONE).walls) == 6


@pytest.mark.parametrize(
    ("name", "size", "doors", "inside", "outside"),
    [
        ("red-tower", (10, 12), 4, (5, 5), [(0, 0), (3, 1), (1, 3), (8, 3), (0, 11)]),
        ("headmasters-quarters", (10, 10), 6, (5, 5), [(0, 0), (5, 0), (9, 1)]),
        ("importer-test", (20, 20), 3, (9, 9), [(0, 0), (10, 15), (6, 18)]),
        ("azheim-meeting", (8, 8), 0, (0, 0), []),
    ],
)
def test_real_maps_have_their_size_their_doors_and_closed_rooms(
    shared_data, name, size, doors, inside, outside
):
    grid = read_map(shared_data / "maps" / f"{name}.dd2vtt").grid()
    assert (grid.width, grid.height) == size
    assert sum(wall.door == "closed" for wall in grid.walls) == doors
    room = set(paths.room(grid, inside))
    assert len(room) > 40
    assert room.isdisjoint(outside)


@pytest.mark.parametrize(("name", "indoors"), [("red-tower", (5, 5)), ("importer-test", (9, 9))])
def test_both_teams_are_first_placed_in_the_main_room(shared_data, name, indoors):
    grid = read_map(shared_data / "maps" / f"{name}.dd2vtt").grid()
    people = {"name": "A", "side": "player"}, {"name": "B"}, {"name": "C", "size": 2}
    table = Table("d20", *people, board=write_board(grid))
    moves = deployment(table.game, table.fight, table.fight.present)
    assert len({move.to for move in moves}.intersection(paths.room(grid, indoors))) == 3


def test_the_command_adds_an_encounter_and_stores_a_picture_once(tmp_path):
    library, paths = tmp_path / "a.broquel", [two_rooms(tmp_path), two_rooms(tmp_path, "B.UVTT")]
    call = ["import", *map(str, paths), "--library", str(library), "--campaign", "C"]
    assert main([*call, "--system", "d20"]) == 0
    with closing(Workspace(library)) as workspace:
        store = CampaignStore(workspace, workspace.campaigns()[0].id)
        first = store.everything("encounters")[0]
        store.put("encounters", {**first, "notes": "Mine"}, msg("Prepare"))
    assert main(call) == 0
    with closing(Workspace(library)) as workspace:
        campaign = load_campaign(CampaignStore(workspace, workspace.campaigns()[0].id))
        assert sorted(e["name"] for e in campaign.encounters) == ["B", "Keep"]
        assert "Mine" in [e.get("notes") for e in campaign.encounters]
        assert list(campaign.pictures.values()) == [picture(80, 60)]
        (tmp_path / "out.json").write_bytes(to_json(campaign))
    again = read_file(tmp_path / "out.json").campaign
    assert read_board(again.encounters[0]["board"]) == read_map(paths[0]).grid()


def test_a_game_of_zones_takes_no_map(tmp_path):
    with pytest.raises(BadInput, match="needs a game on a grid"):
        read_file(two_rooms(tmp_path), "eido")


def test_a_map_is_known_by_its_content_too(tmp_path):
    assert read_file(two_rooms(tmp_path, "Keep.json")).campaign.encounters[0]["name"] == "Keep"


def test_a_picture_is_read_only_from_the_maps_folder(tmp_path):
    folder = tmp_path / "maps"
    (folder / "art").mkdir(parents=True)
    for place in (folder / "art", tmp_path):
        (place / "a.jpg").write_bytes(picture(80, 60, "JPEG"))
    assert read_map(two_rooms(folder, image="art\\a.jpg")).pixels == (80, 60)
    outside = ["../a.jpg", "art/../../a.jpg", str(tmp_path / "a.jpg"), "C:a.jpg"]
    with suppress(OSError):  # Windows lets few users make links.
        (folder / "link.jpg").symlink_to(tmp_path / "a.jpg")
        outside += ["link.jpg"] if (folder / "link.jpg").is_symlink() else []
    for path in outside:
        with pytest.raises(BadInput, match="map's own folder"):
            read_map(two_rooms(folder, image=path))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"image": ""}, "image: the map has no picture"),
        ({"image": "gone.png"}, "gone.png: this picture is not beside the map"),
        ({"image": "AAAA"}, "image: it is damaged"),
        ({"image": "???"}, "not base64"),
        ({"resolution": {}}, "“map_size” is missing"),
        ({"resolution": {"map_size": {"x": 900, "y": 6}}}, "250 cells a side"),
        ({"line_of_sight": [[{"x": "a", "y": 1}]]}, "line_of_sight"),
        ({"portals": [{}]}, "“bounds” is missing"),
    ],
)
def test_a_broken_map_says_where_and_why(tmp_path, changes, words):
    with pytest.raises(BadInput, match=words):
        read_map(two_rooms(tmp_path, **changes))


def test_no_change_to_a_value_gives_a_traceback(tmp_path):
    random, path = Random(1), two_rooms(tmp_path)
    text, read = path.read_text(encoding="utf-8"), 0
    for _ in range(150):
        part = data = json.loads(text)
        while True:
            key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not isinstance(part[key], dict | list) or random.random() < 0.3:
                break
            part = part[key]
        part[key] = random.choice([None, True, -1, 0, 1e-300, 1e6, 1e17, "", "a.b", [], [[]], {}])
        path.write_text(json.dumps(data), encoding="utf-8")
        with suppress(BadInput):
            read += bool(read_board(read_file(path).campaign.encounters[0]["board"]))
    assert 0 < read < 150


def test_a_map_that_ends_in_half_a_cell_is_widened(tmp_path):
    resolution = {"map_size": {"x": 7.5, "y": 6}, "pixels_per_grid": 10}
    (tmp_path / "a.png").write_bytes(picture(75, 60))
    walls = [points((1, 0), (1, 1))]
    found = read_map(two_rooms(tmp_path, resolution=resolution, image="a.png", line_of_sight=walls))
    assert (found.size, found.pixels) == ((8, 6), (80, 60))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("cave 30x20", (30, 20)),
        ("cave [20 × 30]", (30, 20)),
        ("cave 1920x1080 15X10", (15, 10)),
        ("cave", None),
    ],
)
def test_a_plain_picture_takes_its_grid_from_its_name(tmp_path, name, size):
    (tmp_path / f"{name}.png").write_bytes(picture(300, 200))
    assert read_map(tmp_path / f"{name}.png").size == size


def test_two_rough_clicks_find_a_grid_that_fills_the_picture():
    assert PictureGrid.through((1400, 700), (141, 69), (209, 142), 1) == PictureGrid(
        (0, 0), (70, 70), (20, 10)
    )


def test_a_picture_with_a_margin_is_widened_to_whole_cells(tmp_path):
    (tmp_path / "a.png").write_bytes(picture(300, 200))
    lattice = PictureGrid.through((300, 200), (25, 50), (225, 130), 5)
    assert lattice == PictureGrid((-15, -30), (40, 40), (8, 6))
    found = fitted(read_map(tmp_path / "a.png"), lattice)
    image = Image.open(io.BytesIO(found.picture))
    assert image.size == (320, 240)
    assert image.getpixel((160, 5)) == pytest.approx((255, 255, 255), abs=6)
    assert image.getpixel((160, 50)) == pytest.approx((200, 180, 140), abs=6)
