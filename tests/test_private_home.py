"""Running the tests never touches the user's own library."""

import os
import re
import subprocess
import sys
from pathlib import Path

from broquel.app.preferences import default_library
from broquel.core import user_folders

ROOT = Path(__file__).resolve().parents[1]


def test_a_subprocess_inherits_the_private_home(tmp_path_factory):
    code = "from broquel.app.preferences import default_library as d; print(ascii(str(d())))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == ascii(str(default_library()))
    assert default_library().is_relative_to(tmp_path_factory.getbasetemp())


def test_without_the_variable_the_folders_are_the_systems(monkeypatch):
    home = Path(os.environ[user_folders.HOME_VARIABLE])
    assert user_folders.data_folder() == home / "data"
    monkeypatch.delenv(user_folders.HOME_VARIABLE)
    assert user_folders.data_folder().name == "broquel"


def test_one_module_asks_the_system_for_folders():
    asking = re.compile(r"platformdirs|QStandardPaths|QSettings")
    modules = (ROOT / "desktop").rglob("*.py")
    assert [m.name for m in modules if asking.search(m.read_text("utf-8"))] == ["user_folders.py"]


def test_the_run_stops_when_a_data_path_is_outside_the_temporary_folder(tmp_path):
    (tmp_path / "test_stray.py").write_text(
        "from pathlib import Path\n"
        "from broquel.core import user_folders\n"
        "user_folders.log_folder = lambda: Path(__file__).parent / 'real'\n"
        "def test_nothing(): Path(__file__).with_name('ran').touch()\n",
        "utf-8",
    )
    command = ["-m", "pytest", "-p", "tests.conftest", "-p", "no:pytest-qt", tmp_path]
    run = subprocess.run([sys.executable, *command], cwd=ROOT, capture_output=True)
    assert (run.returncode, b"outside the temporary folder" in run.stdout) == (3, True)
    assert not (tmp_path / "ran").exists()
