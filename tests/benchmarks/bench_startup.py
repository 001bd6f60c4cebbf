"""Start-up, from a fresh process to the sample's first sheet painted.

Ours is the `broquel LIBRARY` command on a library that holds the samples. The baseline imports
sqlalchemy.orm, runs one query on the same file, and then shows an empty QMainWindow. Each stops
once its window has been painted, on an offscreen screen of 1366×768. Medians of 41, taken in turns.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from broquel.app.library.workspace import Workspace
from broquel.app.samples import install_samples
from tests.benchmarks.measuring import Ratio
from tests.benchmarks.starting import BROQUEL, FINISH, first_paints

BARE = f"""{FINISH}
import sys
import sqlalchemy.orm
with sqlalchemy.orm.Session(sqlalchemy.create_engine("sqlite:///" + sys.argv[1])) as session:
    session.execute(sqlalchemy.text("SELECT name FROM campaigns")).all()
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class Window(QMainWindow):
    def paintEvent(self, event):
        QTimer.singleShot(0, finish)

application = QApplication([])
window = Window()
window.show()
application.exec()
"""


def measure():
    with TemporaryDirectory() as folder:
        library = Path(folder) / "samples.broquel"
        workspace = Workspace(library, create=True)
        workspace.remember("campaign", install_samples(workspace)[0])
        workspace.close()
        ours, bare = first_paints(folder, (BROQUEL, library), (BARE, library))
    return [
        Ratio("Start-up to the first sheet", ours[0], bare[0], 1.3),
        Ratio("Peak memory at start-up", ours[1], bare[1], 1.5, "MiB"),
    ]
