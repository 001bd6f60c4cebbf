import errno
import os
import subprocess
import sys
from contextlib import closing

import pytest

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.paper_size import local_paper
from broquel.app.table.fights import begin_fight
from broquel.cli import main
from broquel.cli.paper import print_sample
from broquel.core.fight.actions import Note
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import tr
from broquel.core.rolling import RandomDice
from tests.pdf.making import CASES
from tests.pdf.reading import ParsedPdf

DUEL = CASES / "2d6-duel.json"
DOCUMENTS = [
    ["sheet"],
    ["sheet", "--cards"],
    ["sheet", "--blank"],
    ["pack"],
    ["log"],
    ["log", "--players"],
    ["reference"],
]


@pytest.fixture
def out(tmp_path):
    (tmp_path / "Sessão 1").mkdir()
    return tmp_path / "Sessão 1" / "out.pdf"


def run(*arguments):
    return main([str(argument) for argument in arguments])


def test_the_same_input_gives_the_same_bytes_in_another_process(out):
    calls = [[*words, str(DUEL), "--paper", "a4", "-o"] for words in DOCUMENTS]
    script = (
        "from broquel.cli import main\n"
        f"for n, call in reversed(list(enumerate({calls!r}))): main([*call, f'{{n}}.pdf'])"
    )
    elsewhere = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run([sys.executable, "-c", script], cwd=out.parent, env=elsewhere, check=True)
    made = set()
    for n, call in enumerate(calls):
        assert run(*call, out) == 0
        assert out.read_bytes() == out.with_name(f"{n}.pdf").read_bytes(), call
        made.add(out.read_bytes())
    assert len(made) == len(DOCUMENTS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_language_and_the_paper_are_honoured(out, language):
    assert run("sheet", DUEL, "-o", out, "--lang", language, "--paper", "letter") == 0
    document = ParsedPdf(out.read_bytes())
    assert document.size == (612, 792)
    assert document.structure.root_object["/Lang"].startswith(language)
    with in_language(language):
        assert f"{tr('Shield lost')} 9" in document


@pytest.mark.parametrize(
    ("name", "paper"),
    [
        ("en_US.UTF-8", "letter"),
        ("fr_CA", "letter"),
        ("pt_BR.UTF-8", "a4"),
        ("gl_ES", "a4"),
        ("C", "a4"),
    ],
)
def test_the_paper_follows_the_locale(monkeypatch, name, paper):
    monkeypatch.setenv("LC_ALL", name)
    assert local_paper() == paper


def test_characters_can_be_named(out, capsys):
    assert run("sheet", DUEL, "-o", out, "--character", "iria") == 0
    assert len(ParsedPdf(out.read_bytes()).pages) == 1
    assert run("sheet", DUEL, "-o", out, "--character", "Irya") == 1
    assert "did you mean “Iria”" in capsys.readouterr().err


def test_a_library_prints_as_its_exchange_file_does(out):
    library, other = out.with_name("l.broquel"), out.with_name("other.pdf")
    assert run("import", DUEL, "--library", library) == 0
    assert run("sheet", library, "-o", out) == run("sheet", DUEL, "-o", other) == 0
    assert sorted(ParsedPdf(out.read_bytes()).pages) == sorted(ParsedPdf(other.read_bytes()).pages)


def test_a_librarys_log_is_its_latest_fight(out):
    library = out.with_name("l.broquel")
    run("import", DUEL, "--library", library)
    with closing(Workspace(library)) as workspace:
        store = CampaignStore(workspace, workspace.campaigns()[0].id)
        for note in ("The first night", "The second night"):
            begin_fight(store, store.everything("encounters")[0]).do([Note(note)], RandomDice())
    assert run("log", library, "-o", out) == 0
    assert ParsedPdf(out.read_bytes()).missing_texts(["second night", "first night"]) == [
        "first night"
    ]


def test_play_writes_the_log(out):
    assert run("play", DUEL, "--pdf", out) == 0
    assert "Iria loses Broquel." in ParsedPdf(out.read_bytes())


def test_a_log_named_md_is_markdown(out):
    assert run("log", DUEL, "-o", out.with_suffix(".md")) == 0
    assert "- Iria loses Broquel.\n" in out.with_suffix(".md").read_text("utf-8")


def test_a_missing_letter_is_a_warning_and_no_failure(out, capsys):
    source = out.with_name("c.json")
    source.write_text(
        '{"broquel": 1, "system": "d20", "name": "C", "characters": [{"name": "\U0010fff0"}]}',
        "utf-8",
    )
    assert run("sheet", source, "-o", out) == 0
    assert "U+10FFF0" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EBUSY, "locked")]
)
def test_a_failed_write_says_why_and_leaves_the_earlier_file(out, monkeypatch, capsys, code, cause):
    def fail(_):
        raise OSError(code, "")

    out.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    assert run("sheet", DUEL, "-o", out) == 1
    assert cause in capsys.readouterr().err
    assert (out.read_bytes(), list(out.parent.iterdir())) == (b"earlier", [out])


def test_the_file_being_read_is_never_written_over(out):
    source = out.with_name("c.json")
    source.write_bytes(DUEL.read_bytes())
    assert run("sheet", source, "-o", source) == 1
    assert source.read_bytes() == DUEL.read_bytes()


def test_with_no_display_the_sample_fight_is_printed(tmp_path, capsys):
    print_sample(tmp_path)
    assert "Left standing after" in ParsedPdf((tmp_path / "broquel-sample-log.pdf").read_bytes())
    assert "Iria" in ParsedPdf((tmp_path / "broquel-sample-sheets.pdf").read_bytes())
    assert capsys.readouterr().out.count(str(tmp_path)) == 2
