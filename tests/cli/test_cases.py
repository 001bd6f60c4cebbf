"""The worked cases: each command must print what stands beside its campaign."""

import json

import pytest

from broquel.cli import main
from tests.table import CASES

EXPECTED = [
    (path.name.removesuffix(".expected.json"), command, expected)
    for path in sorted(CASES.glob("*.expected.json"))
    for command, expected in json.loads(path.read_bytes()).items()
]


def narrowed(printed, expected):
    """`printed` without the keys that `expected` leaves out. A distribution must be whole."""
    if isinstance(expected, dict):
        whole = ("damage", "wounds", "ip", "saves")
        return {
            k: printed[k] if k in whole else narrowed(printed[k], v) for k, v in expected.items()
        }
    if isinstance(expected, list):
        return [narrowed(p, e) for p, e in zip(printed, expected, strict=True)]
    return printed


@pytest.mark.parametrize("source", ["exchange file", "library", "exported"])
@pytest.mark.parametrize(
    ("case", "command", "expected"), EXPECTED, ids=[f"{e[0]}-{e[1]}" for e in EXPECTED]
)
def test_case_prints_what_was_worked_by_hand(case, command, expected, source, tmp_path, capsys):
    path = str(CASES / f"{case}.json")
    library, exported = str(tmp_path / "Sessão 1.broquel"), str(tmp_path / "out.json")
    if source != "exchange file":
        assert main(["import", path, "--library", library]) == 0
        assert main(["export", library, "-o", exported]) == 0
        path = library if source == "library" else exported
    capsys.readouterr()
    assert main([command, path, "--json"]) == 0
    assert narrowed(json.loads(capsys.readouterr().out), expected) == expected
