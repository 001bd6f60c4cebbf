import pytest

from broquel.core.messages import Message
from broquel.core.names import fold, numbered, suggesting


def test_names_match_without_case_accents_or_extra_spaces():
    assert {fold(name) for name in ("Lança X", " LANÇA  x", "lanc\u0327a\tx")} == {"lanca x"}


def test_an_accent_does_not_sort_a_name_last():
    assert sorted(["Bruxa", "Águia"], key=fold) == ["Águia", "Bruxa"]


@pytest.mark.parametrize(
    ("base", "taken", "count", "names"),
    [
        ("Orc", ["Orc chief"], 1, ["Orc"]),
        ("Orc", [], 2, ["Orc 1", "Orc 2"]),
        ("Orc", ["Orc"], 1, ["Orc 2"]),
        ("Orc", ["Orc 1", "Orc 3"], 1, ["Orc 4"]),
        ("A.(", ["AB(", "A.( 2"], 1, ["A.( 3"]),
    ],
)
def test_copies_are_numbered_on_from_the_highest(base, taken, count, names):
    assert numbered(base, taken, count) == names


def test_only_a_close_name_is_suggested():
    problem = Message("unknown")
    assert (
        str(suggesting(problem, "antia", ["Breixo", "Antía"])) == "unknown; did you mean “Antía”?"
    )
    assert suggesting(problem, "Lobo", ["Antía"]) == problem
