"""What the GM sees when something goes wrong. The window always carries on."""

import sys
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication, QWidget

from broquel.app.fault_log import log_fault, log_file
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.ui.kit.dialogs import show_message

_NOTICE = "fault notice"


def install_fault_hook() -> Callable[[], None]:
    """Report whatever a slot or an event handler lets escape. Returns what removes the hook."""
    previous = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.quit()
        elif QApplication.instance() is None or not QThread.isMainThread():
            log_fault(error)
            previous(kind, error, trace)
        else:
            report(error)

    sys.excepthook = hook
    return lambda: setattr(sys, "excepthook", previous)


def report(error: BaseException, parent: QWidget | None = None) -> None:
    """Show a `BroquelError` as its message. Log anything else, and say so."""
    parent = parent or QApplication.activeModalWidget() or QApplication.activeWindow()
    if isinstance(error, BroquelError):
        show_message(parent, tr("That could not be done"), str(error), tone="warn")
        return
    logged = log_fault(error)
    # A fault in a paint or a timer comes again and again, and one notice is enough.
    if any(w.objectName() == _NOTICE and w.isVisible() for w in QApplication.topLevelWidgets()):
        return
    lines = [tr("Broquel could not finish that. You can carry on working.")]
    if logged:
        lines.append(tr("The details are in {path}", path=str(log_file())))
    notice = show_message(parent, tr("Something went wrong"), "\n\n".join(lines), tone="bad")
    notice.setObjectName(_NOTICE)
