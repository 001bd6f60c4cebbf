"""With no locale in the environment, the paper is the system's."""

import plistlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from broquel.app import paper_size
from broquel.app.paper_size import local_paper


@pytest.fixture(autouse=True)
def _no_locale(monkeypatch):
    for name in ("LC_ALL", "LC_PAPER", "LANG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def mac_preferences(monkeypatch, tmp_path):
    monkeypatch.setattr(paper_size, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    folder = tmp_path / "Library" / "Preferences"
    folder.mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("region", "chosen", "paper"),
    [
        ("en_US", None, "letter"),
        ("pt_BR", None, "a4"),
        ("zh-Hans_CA", None, "letter"),
        ("en_GB@rg=mxzzzz", None, "letter"),
        ("en_US@rg=eszzzz", None, "a4"),
        ("en_US", "iso-a4", "a4"),
        ("gl_ES", "na-letter", "letter"),
    ],
)
def test_a_mac_gives_its_chosen_paper_or_else_its_regions(mac_preferences, region, chosen, paper):
    settings = plistlib.dumps({"AppleLocale": region}, fmt=plistlib.FMT_BINARY)
    (mac_preferences / ".GlobalPreferences.plist").write_bytes(settings)
    if chosen:
        printing = plistlib.dumps({"DefaultPaperID": chosen})
        (mac_preferences / "org.cups.PrintingPrefs.plist").write_bytes(printing)
    assert local_paper() == paper


@pytest.mark.parametrize("spoilt", [b"", b"<?xml <", b"bplist00", plistlib.dumps([1])])
def test_unreadable_mac_settings_give_a4(mac_preferences, spoilt):
    (mac_preferences / ".GlobalPreferences.plist").write_bytes(spoilt)
    assert local_paper() == "a4"


@pytest.mark.parametrize(("text", "paper"), [("letter\n", "letter"), ("# not letter\na4", "a4")])
def test_linux_gives_the_paper_of_libpaper(monkeypatch, tmp_path, text, paper):
    monkeypatch.setattr(paper_size, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(paper_size, "_LIBPAPER_FILE", tmp_path / "papersize")
    assert local_paper() == "a4"
    (tmp_path / "papersize").write_text(text, "utf-8")
    assert local_paper() == paper
    monkeypatch.setenv("LANG", "pt_BR.UTF-8")
    assert local_paper() == "a4"


@pytest.mark.skipif(sys.platform != "win32", reason="it asks Windows")
@pytest.mark.parametrize(("user", "paper"), [("en-US", "letter"), ("pt-BR", "a4")])
def test_windows_gives_the_paper_of_the_users_region(monkeypatch, user, paper):
    import ctypes

    ask = ctypes.windll.kernel32.GetLocaleInfoEx
    monkeypatch.setattr(
        ctypes.windll.kernel32, "GetLocaleInfoEx", lambda name, *rest: ask(name or user, *rest)
    )
    assert local_paper() == paper
