import json
import os
import re
import subprocess
import sys

import pytest
from pypdf import PdfReader

from broquel.cli import main
from broquel.storage import backups
from tests.table import CASES

DUEL = str(CASES / "2d6-duel.json")


def duel_with(tmp_path, change):
    data = json.loads((CASES / "2d6-duel.json").read_bytes())
    change(data)
    (tmp_path / "duel.json").write_text(json.dumps(data))
    return str(tmp_path / "duel.json")


def set_step(**keys):
    return lambda data: data["encounters"][0]["script"][1].update(keys)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            lambda d: d["characters"][0]["attributes"].update(AGI="abc"),
            "“Iria”, attributes, AGI: expected a whole number",
        ),
        (
            lambda d: d["characters"][0]["weapons"][1].update(damage="1d"),
            "“Arco curto”, damage: “1d” is not dice",
        ),
        (lambda d: d["characters"][1].update(skils={}), "did you mean “skills”?"),
        (lambda d: d.update(system="3d6"), "system: there is no game “3d6”"),
        (lambda d: d.update(broquel=99), "newer Broquel"),
        (set_step(dice={"attack": 13}), "step 2, Attack roll of Salteador: 2d6 cannot show 13"),
        (set_step(target="Irya"), "step 2, target: nobody in the fight is called “Irya”"),
        (set_step(do="dance"), "step 2, do: this game has no step “dance”"),
    ],
)
def test_bad_input_names_file_place_and_cause_and_writes_nothing(
    tmp_path, capsys, change, expected
):
    path = duel_with(tmp_path, change)
    assert main(["play", path, "--json", "--pdf", str(tmp_path / "log.pdf")]) == 1
    printed = capsys.readouterr()
    assert (printed.out, [p.name for p in tmp_path.iterdir()]) == ("", ["duel.json"])
    assert path in printed.err
    assert expected in printed.err


@pytest.mark.parametrize(
    "call", [["stast", DUEL], ["stats"], ["play", DUEL, "--seed", "x"], ["sheet", DUEL]]
)
def test_a_wrong_call_exits_with_two(call, capsys):
    assert main(call) == 2
    assert "usage" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("stats", "base 7 + half(AGI 5 + Escudo 4)"),
        ("odds", "42% (5/12)"),
        ("play", "Damage 5 = 1d6 [4] + FR 3 − IP-C 2"),
    ],
)
def test_without_json_the_output_is_for_a_person(command, expected, capsys):
    assert main([command, DUEL]) == 0
    assert expected in capsys.readouterr().out


def test_auto_fights_to_the_end_the_same_way_for_a_seed(capsys):
    for _ in range(2):
        assert main(["play", DUEL, "--auto", "--seed", "4", "--json"]) == 0
    first, second = re.split(r"(?<=\n\})\n", capsys.readouterr().out)[:2]
    standing = {c["team"] for c in json.loads(first)["combatants"] if not c["out"]}
    assert (first, len(standing)) == (second, 1)


def test_a_library_of_several_campaigns_needs_one_chosen(tmp_path, capsys):
    library = str(tmp_path / "two.broquel")
    assert main(["import", DUEL, str(CASES / "eido.json"), "--library", library]) == 0
    assert main(["stats", library]) == 1
    assert "--campaign: “A illa”, “Ponte Velha”" in capsys.readouterr().err
    assert (
        main(["stats", library, "--campaign", "a ILLA"])
        == main(["stats", library, "--system", "eido"])
        == 0
    )
    assert "Breixo" in capsys.readouterr().out


def test_a_pdf_is_never_written_over_a_library(tmp_path):
    library = tmp_path / "mine.broquel"
    main(["import", DUEL, "--library", str(library)])
    content = library.read_bytes()
    assert (main(["play", DUEL, "--pdf", str(library)]), library.read_bytes()) == (1, content)


def test_the_example_in_the_docs_plays(tmp_path, capsys):
    page = (CASES.parents[1] / "docs" / "exchange-file.md").read_text("utf-8")
    (tmp_path / "example.json").write_text(
        re.search(r"```json\n(.*?)```", page, re.DOTALL)[1], "utf-8"
    )
    assert main(["play", str(tmp_path / "example.json")]) == 0
    assert "It hits Salteador." in capsys.readouterr().out


def run(*arguments, cwd, **environment):
    env = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=env | environment, capture_output=True
    )


def test_with_no_display_it_says_so_and_prints_the_sample_fight(tmp_path):
    code = "import sys, broquel.cli.display as display; "
    if sys.platform != "linux":  # Other systems always have one.
        code += "display.is_available = lambda: False; "
    result = run("-c", code + "from broquel.cli import main; sys.exit(main([]))", cwd=tmp_path)
    assert (result.returncode, b"no display" in result.stdout) == (0, True)
    documents = sorted(tmp_path.glob("*.pdf"))
    assert [path.name for path in documents] == [
        "broquel-sample-log.pdf",
        "broquel-sample-sheets.pdf",
    ]
    assert all("Iria" in PdfReader(path).pages[0].extract_text() for path in documents)


def test_names_survive_a_terminal_that_is_not_utf8(tmp_path):
    result = run("-m", "broquel", "stats", DUEL, "--json", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert json.loads(result.stdout)["characters"][1]["attacks"][0]["name"] == "Facão"


OFFLINE = """
import sys
def refuse(event, _):
    if event.startswith("socket.") and event != "socket.gethostname":
        raise SystemExit(event)
sys.addaudithook(refuse)
from broquel.cli import main
for call in (["import", "{0}", "--library", "a.broquel"], ["pack", "a.broquel", "-o", "a.pdf"],
             ["export", "a.broquel", "-o", "a.xlsx"], ["play", "a.broquel", "--auto"]):
    assert main([word.format(sys.argv[1]) for word in call]) == 0
"""


def test_the_commands_open_no_socket(tmp_path):
    result = run("-c", OFFLINE, DUEL, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_imports_that_race_to_make_a_library_all_land_in_it(tmp_path, capsys):
    library = str(tmp_path / "shared.broquel")
    cases = ("2d6-duel", "d20-cover", "eido", "turns")
    calls = (["import", CASES / f"{case}.json", "--library", library] for case in cases)
    racers = [subprocess.Popen([sys.executable, "-m", "broquel", *call]) for call in calls]
    assert [racer.wait() for racer in racers] == [0] * 4
    for name in ("Ponte Velha", "Vila da Bruma", "A illa", "Turn order"):
        assert main(["stats", library, "--campaign", name]) == 0


def test_an_import_first_backs_up_a_library_that_has_something_in_it(tmp_path):
    library = tmp_path / "mine.broquel"
    for case in (DUEL, str(CASES / "eido.json")):
        assert main(["import", case, "--library", str(library)]) == 0
    (backup,) = backups.backups_of(library)
    assert (backup.reason, [c.name for c in backups.contents(backup)]) == (
        "import",
        ["Ponte Velha"],
    )
