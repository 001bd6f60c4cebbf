"""What is imported is declared and locked, and a failed install names its true cause."""

import ast
import os
import socket
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import installing
import lock

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDED = [Requirement(text) for text in PROJECT["dependencies"]]
TOOLS = [Requirement(text) for text in PROJECT["optional-dependencies"]["dev"]]
OURS = {"broquel", "broquel_resources", "tests"} | {p.stem for p in ROOT.glob("packaging/*.py")}
PART_OF = {"shiboken6": "pyside6-essentials"}
PEERS = {"dnd5e_engine"}
"""A benchmark runs it in another Python, as it needs 3.12."""


def imported_in(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_import_is_declared():
    providers = packages_distributions()

    def undeclared(folder, requirements):
        declared = {canonicalize_name(each.name) for each in requirements}
        return {
            name
            for name in set(imported_in(folder)) - OURS - sys.stdlib_module_names
            if not declared & {*map(canonicalize_name, providers.get(name, ())), PART_OF.get(name)}
        }

    assert undeclared("desktop", NEEDED) | undeclared("resources", NEEDED) == set()
    assert undeclared("tests", NEEDED + TOOLS) == PEERS
    assert undeclared("packaging", NEEDED + TOOLS) == set()


def test_the_lock_has_a_version_in_each_range():
    locked = lock.pins()
    missing = [
        str(wanted)
        for wanted in NEEDED + TOOLS
        if not any(n == canonicalize_name(wanted.name) and v in wanted.specifier for n, v in locked)
    ]
    assert missing == [], "run `python3 packaging/run.py lock`"


def test_the_lock_names_no_index_and_no_path():
    lines = installing.LOCK.read_text("utf-8").splitlines()
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    assert not any(each.url for each in requirements)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Real pip, offered only a made-up library that is locked at version 2."""
    for name in [name for name in os.environ if name.upper().startswith("PIP_")]:
        monkeypatch.delenv(name)
    if find_spec("pip") is None:  # Python carries a copy, which runs from its wheel.
        (wheel,) = Path(find_spec("ensurepip").origin).parent.glob("_bundled/pip-*.whl")
        monkeypatch.setenv("PYTHONPATH", str(wheel))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setattr(installing, "LOCK", tmp_path / "requirements.lock")
    installing.LOCK.write_text("madeup==2\n", "utf-8")

    def install(*builds, source=("--no-index",)):
        for version, system in builds:
            with ZipFile(tmp_path / f"madeup-{version}-py3-none-{system}.whl", "w") as wheel:
                info = f"madeup-{version}.dist-info"
                about = f"Metadata-Version: 2.1\nName: madeup\nVersion: {version}\n"
                wheel.writestr(f"{info}/METADATA", about)
                wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
                wheel.writestr(f"{info}/RECORD", "")
        said, target = [], tmp_path / "installed"
        places = ["--no-cache-dir", "--find-links", str(tmp_path), "--target", str(target)]
        installing.install(sys.executable, [*source, *places, "madeup"], said.append)
        return [path.stem for path in target.glob("*.dist-info")], " ".join(said)

    return install


def test_the_locked_version_is_taken_over_a_newer_one(install):
    assert install(("2", "any"), ("3", "any")) == (["madeup-2"], "")


def test_a_system_too_old_for_the_locked_version_takes_an_older_one_and_is_told(install):
    installed, said = install(("1", "any"), ("2", "macosx_99_0_arm64"))
    assert (installed, "are not built for" in said) == (["madeup-1"], True)


def test_a_system_with_no_build_at_all_is_not_told_to_find_a_network(install):
    with pytest.raises(installing.InstallError, match=r"(?s)madeup.*has no build for") as failure:
        install(("2", "macosx_99_0_arm64"))
    assert "network" not in str(failure.value)


def test_an_index_that_does_not_answer_is_blamed(install, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        with pytest.raises(installing.InstallError, match="needs a network"):
            install(source=("--index-url", index, "--retries", "1", "--timeout", "2"))


@pytest.mark.parametrize(
    ("mac", "kernel", "glibc", "said"),
    [
        ("11.7.10", "20.6.0", "", "Qt needs macOS 12 or later, and this system has 11.7.10."),
        ("10.16", "20.6.0", "", "Qt needs macOS 12 or later, and this system has 11."),
        ("10.16", "22.1.0", "", "has no build for macOS 13"),
        ("", "4.15", "2.27", "Qt needs glibc 2.28 or later, and this system has 2.27."),
        ("", "5.4", "2.31", "has no build for glibc 2.31"),
    ],
)
def test_a_system_too_old_for_any_qt_is_told_so(monkeypatch, mac, kernel, glibc, said):
    monkeypatch.setattr("platform.mac_ver", lambda: (mac, (), ""))
    monkeypatch.setattr("platform.release", lambda: kernel)
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc" if glibc else "", glibc))
    assert said in installing.cause_of("ERROR: No matching distribution found for PySide6")
