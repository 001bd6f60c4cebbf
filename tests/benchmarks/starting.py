"""Timing a fresh process up to its first paint, for the benchmarks of start-up."""

import json
import statistics
from pathlib import Path

from tests import private_home
from tests.benchmarks.measuring import run_python

# The peak is read from /proc, since the one that `wait4` gives is never below the parent's own.
FINISH = """
import os
def finish():
    status = open("/proc/self/status").read()
    print(int(status.partition("VmHWM:")[2].split()[0]) / 1024, flush=True)
    os._exit(0)
"""

BROQUEL = f"""{FINISH}
import sys
from broquel.cli import main
from broquel.ui import launch

def watched(library, first_window=launch.first_window):
    window = first_window(library)
    from PySide6.QtCore import QEvent, QObject, QTimer

    def check():
        if window.workspace.setting("campaign"):
            from broquel.ui.kit.stat import StatButton
            if not any(number.isVisible() for number in window.findChildren(StatButton)):
                os._exit(1)
        finish()

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                # Its children are painted in the same pass, before any timer can fire.
                QTimer.singleShot(0, check)
            return False

    window.installEventFilter(Watch(window))
    return window

launch.first_window = watched
main(sys.argv[1:])
"""


def first_paints(home, *commands, runs=41):
    """For each `(script, argument)`, the median milliseconds and peak MiB, taken in turns."""
    private = private_home.variables(home)
    # The offscreen platform's own screen would hold the window to 800 pixels.
    screen = Path(home) / "screen.json"
    screen.write_text(json.dumps({"screens": [{"name": "laptop", "width": 1366, "height": 768}]}))
    private["QT_QPA_PLATFORM"] = f"offscreen:configfile={screen}"
    # The first lap fills the bytecode and disk caches.
    laps = [[run_python("-c", *each, **private) for each in commands] for _ in range(runs + 1)][1:]
    return [
        (statistics.median(run[0] for run in own), statistics.median(float(run[1]) for run in own))
        for own in zip(*laps, strict=True)
    ]
