"""Search and start-up in libraries of 2,000 and 20,000 characters.

The characters are copies of a sample's, and one name in a thousand holds the term. Ours is the term
arriving in the real window's search field, with the list then repainted. The baseline is the sum of
a bare LIKE query for the same term through SQLAlchemy, with no LIMIT, and a repaint of a bare
QTableView of the same size over a Python model of the rows found. Medians of 31.

Start-up and peak memory run to the first paint, as in bench_startup.py, against a library with no
campaign, which shows the welcome page where the others show a sheet. Medians of 41.
"""

import os
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QApplication, QTableView
from sqlalchemy import create_engine, text

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.samples import sample_campaigns
from broquel.storage import records
from broquel.systems import game_named
from broquel.ui.kit.theme import Theme, apply_theme
from broquel.ui.main.window import MainWindow
from tests.benchmarks.measuring import Ratio, milliseconds
from tests.benchmarks.starting import BROQUEL, first_paints

SIZES = (2_000, 20_000)
TERM = "quimera"
RUNS = 31


class Rows(QAbstractTableModel):
    def __init__(self, rows):
        super().__init__()
        self.rows = rows

    def rowCount(self, parent=None):
        return len(self.rows)

    def columnCount(self, parent=None):
        return len(self.rows[0])

    def data(self, index, role):
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()][index.column()]
        return None


def fill(path, size):
    workspace = Workspace(path, create=True)
    if size:
        sample = sample_campaigns()[1]
        store = new_campaign(workspace, "Many", game_named(sample.system))
        copies = []
        for number in range(size):
            base = sample.characters[number % len(sample.characters)]
            name = f"{base['name']} {TERM.title() if number % 1000 == 500 else 'of'} {number}"
            copies.append({**base, "id": f"{number:012x}", "name": name})
        workspace.gate.write(lambda db: records.put(db, store.id, "characters", copies))
        workspace.remember("campaign", store.id)
    workspace.close()
    return path


def search(application, path, size):
    window = MainWindow(Workspace(path))
    window.resize(1366, 768)
    window.show()
    field, table = window.page.list.search, window.page.list.table
    like = text("SELECT name, category, rating FROM records WHERE name LIKE :term")
    with create_engine(f"sqlite:///{path}").connect() as db:

        def query():
            return db.execute(like, {"term": f"%{TERM}%"}).all()

        def ours():
            field.setText(TERM)
            application.processEvents()  # Lays the list out, and paints it.

        bare, model = QTableView(), Rows(query())
        bare.setModel(model)
        application.processEvents()
        bare.resize(table.size())
        bare.show()
        laps = []
        for _ in range(RUNS):
            field.clear()
            application.processEvents()
            laps.append([milliseconds(work) for work in (ours, query, bare.repaint)])
    assert table.model().rowCount() == model.rowCount() == size // 1000
    bare.close()
    window.close()
    window.workspace.close()
    searched, queried, painted = map(statistics.median, zip(*laps, strict=True))
    return Ratio(f"Search in {size:,} characters", searched, queried + painted, 3)


def measure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    apply_theme(application, Theme.LIGHT)
    with TemporaryDirectory() as folder, patch.dict(os.environ, BROQUEL_HOME=folder):
        paths = [fill(Path(folder) / f"{size}.broquel", size) for size in (0, *SIZES)]
        empty, *full = first_paints(folder, *((BROQUEL, path) for path in paths))
        ratios = []
        for size, path, (time, peak) in zip(SIZES, paths[1:], full, strict=True):
            ratios += [
                search(application, path, size),
                Ratio(f"Start-up with {size:,} characters", time, empty[0], 1.2),
                Ratio(f"Peak memory with {size:,} characters", peak, empty[1], 1.2, "MiB"),
            ]
    return ratios
