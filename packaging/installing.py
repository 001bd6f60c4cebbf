"""Installing Broquel's libraries with pip, and saying truly why that failed."""

import platform
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

LOCK = Path(__file__).resolve().parents[1] / "requirements.lock"
READY_MADE = ["--only-binary", ":all:", "--no-binary", "odfpy"]
"""Offered source for a system that has no build, pip would try to compile it, and look no further.

odfpy, which the tests use, is pure Python and comes only as source.
"""

_OLDEST = {"macOS": (12,), "glibc": (2, 28)}
"""Of the oldest Qt that pyproject.toml allows."""
_NO_NETWORK = re.compile(
    r"Retrying \(|Could not fetch URL|ConnectionError|ProxyError|SSLError|timed out"
)
_NO_BUILD = re.compile(r"No matching distribution|ResolutionImpossible|requires a different Python")


class InstallError(Exception):
    """With a message for the user."""


def install(python: str, target: list[str], say: Callable[[str], None]) -> None:
    """Install the locked versions or, where this system has no build of one, the newest it has."""
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *READY_MADE]
    errors = _errors_of([*pip, "--constraint", str(LOCK), *target])
    if errors and _NO_BUILD.search(errors) and not _NO_NETWORK.search(errors):
        say(
            f"Some of the versions in {LOCK.name} are not built for {describe_system()}."
            " Taking the newest that are."
        )
        errors = _errors_of([*pip, *target])
    if errors:
        raise InstallError(f"{errors}\nThe libraries could not be installed. {cause_of(errors)}")


def _errors_of(command: list[str]) -> str:
    """What it printed if it failed, and otherwise nothing."""
    run = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    return (
        (run.stdout.strip() or f"pip ended with status {run.returncode}") if run.returncode else ""
    )


def cause_of(errors: str) -> str:
    name, version = system_version()
    numbers = tuple(map(int, re.findall(r"\d+", version)))
    if name in _OLDEST and numbers < _OLDEST[name]:
        oldest = ".".join(map(str, _OLDEST[name]))
        return f"Qt needs {name} {oldest} or later, and this system has {version}."
    if _NO_NETWORK.search(errors):
        return "pip could not reach its package index. The first start needs a network."
    if _NO_BUILD.search(errors):
        return f"The one that pip names above has no build for {describe_system()}."
    return "pip's message above says why."


def system_version() -> tuple[str, str]:
    """What decides which builds can run: the version of macOS, or of the C library."""
    if version := platform.mac_ver()[0]:
        # To a Python built for an earlier macOS, every one from 11 on calls itself 10.16.
        return "macOS", str(
            int(platform.release().split(".")[0]) - 9
        ) if version == "10.16" else version
    name, version = platform.libc_ver()
    return (name, version) if name else (platform.system(), platform.release())


def describe_system() -> str:
    bits = 64 if sys.maxsize > 2**32 else 32
    python = f"{bits}-bit Python {platform.python_version()}"
    return f"{' '.join(system_version())} on {platform.machine()}, with {python}"
