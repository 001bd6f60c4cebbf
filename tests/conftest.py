import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import private_home

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared_data():
    """Other people's files, which stay outside the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the outside data in ../shared/data is absent")
    return SHARED / "data"


def _move_home(factory, patch):
    for name, value in private_home.variables(factory.mktemp("home")).items():
        patch.setenv(name, value)
    patch.setenv("LANGUAGE", "en")
    if strays := private_home.paths_outside(factory.getbasetemp()):
        pytest.exit(f"{strays[0]} is outside the temporary folder", pytest.ExitCode.INTERNAL_ERROR)


@pytest.fixture(scope="session", autouse=True)
def _private_home_of_the_run(tmp_path_factory):
    """For fixtures that outlive a test. It is never undone, since a thread may outlive the run."""
    _move_home(tmp_path_factory, pytest.MonkeyPatch())


@pytest.fixture(autouse=True)
def _private_home(tmp_path_factory):
    """No test reads or writes the user's own library, settings or language, or another test's."""
    # Not the `monkeypatch` fixture, which a test may undo.
    with pytest.MonkeyPatch.context() as patch:
        _move_home(tmp_path_factory, patch)
        yield
