"""Set up whatever is missing, then run Broquel or its checks. It needs only Python 3.11.

python3 packaging/run.py [ARGUMENTS]     broquel itself: the window, or one of its commands
python3 packaging/run.py test [PYTEST]   the tests
python3 packaging/run.py lint            ruff, mypy and import-linter
python3 packaging/run.py benchmarks      the benchmarks
python3 packaging/run.py soak            the long tests of keeping work
python3 packaging/run.py bundle          a desktop bundle, in dist/
python3 packaging/run.py check WHAT      the main job from the installed `wheel` or `bundle`
python3 packaging/run.py lock            bring requirements.lock up to date
python3 packaging/run.py python ...      the environment's own Python, in the checkout

On Windows, write `py` for `python3`.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from installing import LOCK, InstallError, install

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
STAMP = ENVIRONMENT / "installed"
_VERSIONED = f"python{sys.version_info.major}.{sys.version_info.minor}"

TASKS = {
    "test": [[PYTHON, "-m", "pytest", "-n", "auto", "-q"]],
    "lint": [
        [PYTHON, "-m", "ruff", "check", "."],
        [PYTHON, "-m", "ruff", "format", "--check", "."],
        [PYTHON, "-m", "mypy"],
        [str(SCRIPTS / "lint-imports")],
    ],
    "benchmarks": [[PYTHON, "-m", "tests.benchmarks"]],
    "soak": [[PYTHON, "-m", "tests.soak"]],
    "bundle": [[PYTHON, "packaging/bundle.py"]],
    "check": [[PYTHON, "packaging/check_installed.py"]],
    "lock": [[PYTHON, "packaging/lock.py"]],
    "python": [[PYTHON]],
}
PROGRAMS = {"bundle": {"objdump": "binutils"}, "check": {"Xvfb": "xvfb", "xdotool": "xdotool"}}
"""What some tasks need on Linux, each with its Debian package."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def install_system(packages: list[str]) -> bool:
    """Install Debian packages where we have the right to, or else print the command that does."""
    command = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    if not shutil.which("apt-get"):
        say(f"Install your system's versions of these Debian packages: {' '.join(packages)}")
        return False
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not prefix or (shutil.which("sudo") and _succeeds([*prefix, "true"])):
        say(f"Installing system packages: {' '.join(packages)}")
        _succeeds([*prefix, "apt-get", "update"])
        if _succeeds([*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command]):
            return True
    say("Some system packages are missing. Install them with this command, then try again:")
    say(f"  sudo apt-get update && sudo {' '.join(command)}")
    return False


def _succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def prepare_environment(with_tools: bool) -> None:
    inputs = (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes() + bytes(ROOT)
    project = hashlib.sha256(inputs).hexdigest()
    wanted = f"{project} tools" if with_tools else project
    if STAMP.exists() and STAMP.read_text().startswith(wanted):
        return
    if not STAMP.exists():
        # Debian ships Python without the part that puts pip in an environment.
        if importlib.util.find_spec("ensurepip") is None and not install_system(
            [f"{_VERSIONED}-venv"]
        ):
            sys.exit(1)
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    say("Installing Broquel's libraries into .venv. This takes a minute or two, once.")
    target = f"{ROOT}[dev]" if with_tools else str(ROOT)
    try:
        install(PYTHON, ["--editable", target], say)
    except InstallError as error:
        sys.exit(str(error))
    STAMP.write_text(wanted)


def prepare_system(task: str) -> None:
    """Broquel itself says what it cannot do without them, so a failure here stops nothing."""
    missing = subprocess.check_output([PYTHON, "-m", "broquel.cli.display"], text=True).split()
    if sys.platform == "linux":
        missing += [
            package for name, package in PROGRAMS.get(task, {}).items() if not shutil.which(name)
        ]
        # Debian ships its Python's shared library, which PyInstaller needs, apart.
        if task == "bundle" and sys.base_prefix == "/usr":
            missing.append(f"lib{_VERSIONED}")
    if missing:
        install_system(missing)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Broquel needs Python 3.11 or later.")
    task = TASKS.get(arguments[0]) if arguments else None
    prepare_environment(with_tools=task is not None)
    prepare_system(arguments[0] if arguments else "")
    if task is None:
        return subprocess.call([PYTHON, "-m", "broquel", *arguments])
    for command in task:
        if status := subprocess.call([*command, *arguments[1:]], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
