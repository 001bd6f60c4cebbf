"""Where the details of our own faults go, so that no traceback reaches a GM."""

import logging
from contextlib import closing
from pathlib import Path

from broquel.core.user_folders import log_folder

_LOG_BYTES = 500_000


def log_file() -> Path:
    return log_folder() / "broquel.log"


def log_fault(error: BaseException) -> bool:
    """Whether it could be written."""
    from logging.handlers import RotatingFileHandler

    details = (type(error), error, error.__traceback__)
    record = logging.makeLogRecord({"msg": "Unexpected error", "exc_info": details})
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_file(), "a", _LOG_BYTES, 2, encoding="utf-8", errors="backslashreplace"
        )
        with closing(handler):
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(record)
    except OSError:
        return False
    return True
