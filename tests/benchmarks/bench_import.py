"""Import grows at most 12 times for 10 times the rows.

A 2d6 sheet of 2,000 rows and one of 20,000, as CSV and as XLSX. Each run reads the file, plans the
import and commits it to a new library; making the library is not timed. Medians of three runs,
taken in turns, after one small import that pays for loading the code.
"""

import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from broquel.app.library.workspace import Workspace
from broquel.app.transfer.importing import Planner, carry_out
from broquel.exchange.reading import read_file
from tests.benchmarks.measuring import Ratio, milliseconds
from tests.exchange.files import xlsx

HEADERS = ["Nome", "PV", "FR", "DES", "AGI", "Espada", "Esquiva", "Arma", "Dano", "Tipo", "Notas"]


def _sheet(folder, format, count):
    rows = [HEADERS] + [
        [f"Salteador {n}", 10 + n % 20, n % 5, n % 6, n % 7, 3, 2, "Facão", "1d6", "C", f"Nota {n}"]
        for n in range(count)
    ]
    text = "\n".join(";".join(map(str, row)) for row in rows)
    path = folder / f"{count}.{format}"
    path.write_bytes(text.encode() if format == "csv" else xlsx(PNJ=rows))
    return path


def _timed(path):
    library = path.with_suffix(".broquel")
    library.unlink(missing_ok=True)
    with closing(Workspace(library, create=True)) as workspace:

        def work():
            planner = Planner(workspace)
            planner.add(read_file(path))
            carry_out(workspace, planner.plan())

        return milliseconds(work)


def measure():
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for format in ("csv", "xlsx"):
            warm, *paths = (_sheet(Path(folder), format, count) for count in (10, 20_000, 2_000))
            _timed(warm)
            runs = [[_timed(path) for path in paths] for _ in range(3)]
            large, small = map(statistics.median, zip(*runs, strict=True))
            ratios.append(
                Ratio(f"Import of 20,000 rows of {format.upper()}, against 2,000", large, small, 12)
            )
    return ratios
