"""What the GM sees when something goes wrong. The window always carries on."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication, QWidget

from broquel.core.errors import BroquelError
from broquel.core.messages import tr

_LOG_BYTES = 500_000
_NOTICE = "fault notice"


def install_fault_hook() -> Callable[[], None]:
    """Report whatever a slot or an event handler lets escape. Returns what removes the hook."""
    previous = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.quit()
        elif QApplication.instance() is None or not QThread.isMainThread():
            _log(error)
            previous(kind, error, trace)
        else:
            report(error)

    sys.excepthook = hook
    return lambda: setattr(sys, "excepthook", previous)


def log_file() -> Path:
    from platformdirs import user_log_path

    return user_log_path("broquel", appauthor=False) / "broquel.log"


def report(error: BaseException, parent: QWidget | None = None) -> None:
    """Show a `BroquelError` as its message. Log anything else, and say so."""
    from broquel.ui.kit.dialogs import show_message

    parent = parent or QApplication.activeModalWidget() or QApplication.activeWindow()
    if isinstance(error, BroquelError):
        show_message(parent, tr("That could not be done"), str(error), tone="warn")
        return
    logged = _log(error)
    # A fault in a paint or a timer comes again and again, and one notice is enough.
    if any(w.objectName() == _NOTICE and w.isVisible() for w in QApplication.topLevelWidgets()):
        return
    lines = [tr("Broquel could not finish that. You can carry on working.")]
    if logged:
        lines.append(tr("The details are in {path}", path=str(log_file())))
    notice = show_message(parent, tr("Something went wrong"), "\n\n".join(lines), tone="bad")
    notice.setObjectName(_NOTICE)


def _log(error: BaseException) -> bool:
    import logging
    from contextlib import closing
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
