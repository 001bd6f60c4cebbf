"""`broquel` with no command: the window, or where there can be none, the sample fight on paper."""

from pathlib import Path

from broquel.cli import display
from broquel.cli.status import DONE
from broquel.core.errors import BroquelError
from broquel.core.messages import msg, tr


def open_window(library: Path | None) -> int:
    if not display.is_available():
        print(tr("There is no display, so the window cannot open."))
        from broquel.cli.paper import print_sample

        print_sample(Path())
        return DONE
    if missing := display.missing_packages():
        command = "sudo apt-get install " + " ".join(missing)
        raise BroquelError(
            msg(
                "Qt lacks some system libraries. On Debian or Ubuntu, run: {command}",
                command=command,
            )
        )
    from broquel.ui.launch import run

    return run(library)
