"""The folders where Broquel keeps a user's files. No other module asks the system for them.

`BROQUEL_HOME` moves them all into one folder, on every system. None is created here.
"""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "BROQUEL_HOME"
_SYSTEM = platformdirs.PlatformDirs("broquel", appauthor=False)


def data_folder() -> Path:
    """For the default library and the backups."""
    return _moved("data") or _SYSTEM.user_data_path


def config_folder() -> Path:
    return _moved("config") or _SYSTEM.user_config_path


def log_folder() -> Path:
    return _moved("log") or _SYSTEM.user_log_path


def _moved(name: str) -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home).absolute() / name if home else None
