"""Keep requirements.lock: the exact versions of every library, for every system.

python3 packaging/run.py lock             add what pyproject.toml has gained, and move nothing else
python3 packaging/run.py lock --upgrade   move to the newest versions that pyproject.toml allows
python3 packaging/run.py lock --check     fail unless .venv has the locked versions
"""

import re
import subprocess
import sys
import tempfile
from importlib import metadata

from installing import LOCK


def write(options: list[str]) -> int:
    """uv resolves for all systems at once, where pip can only for its own."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--target", folder, "uv"], check=True)
        command = [
            *(f"{folder}/bin/uv", "pip", "compile", "pyproject.toml", "--all-extras", "--quiet"),
            *("--universal", "--python-version", "3.11", "--python", sys.executable),
            *("--no-annotate", "--custom-compile-command", "python3 packaging/run.py lock"),
        ]
        return subprocess.call([*command, "--output-file", LOCK.name, *options], cwd=LOCK.parent)


def pins() -> set[tuple[str, str]]:
    """Each name with its version. A library may have several, for different systems."""
    return set(re.findall(r"^([\w.-]+)==(\S+)", LOCK.read_text("utf-8"), re.MULTILINE))


def differences() -> list[str]:
    """The locked libraries that are installed at another version."""
    locked = pins()
    installed = {
        (re.sub(r"[-_.]+", "-", each.name).lower(), each.version)
        for each in metadata.distributions()
    }
    return sorted(
        f"{name} {version}" for name, version in installed - locked if name in dict(locked)
    )


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        sys.exit(write(sys.argv[1:]))
    if unlocked := differences():
        sys.exit(f"These are not the versions in {LOCK.name}: {', '.join(unlocked)}")
