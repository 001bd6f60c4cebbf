"""Paper: one sheet as a whole command, and how the cost grows with the size of a document.

The command is `broquel sheet` on a library that holds the 2d6 sample, for one character. Its
baseline is a process that runs one SQLAlchemy ORM query on the same library and writes a one-page
reportlab table. Each is a fresh process, run in turns with the other.

Growth is measured in one process, after a first run has loaded the fonts: from values to the bytes
of the PDF, for the whole size and for a tenth of it, in turns. All figures are medians.
"""

import random
import statistics
import tempfile
from contextlib import closing
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

from broquel.app import printing
from broquel.app.library.workspace import Workspace
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from tests.benchmarks.measuring import Ratio, medians, run_python
from tests.pdf.making import sample, sample_fight

A4 = printing.PrintOptions("a4")
GROWTH_LIMIT = 12

COMMAND = "import sys; from broquel.cli import main; sys.exit(main())"
BASELINE = """
import sys
from sqlalchemy import create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from reportlab.platypus import SimpleDocTemplate, Table

class Base(DeclarativeBase):
    pass

class Entry(Base):
    __tablename__ = "sqlite_master"
    name: Mapped[str] = mapped_column(primary_key=True)
    type: Mapped[str]

with Session(create_engine("sqlite:///" + sys.argv[1])) as session:
    rows = [[entry.name, entry.type] for entry in session.scalars(select(Entry).limit(20))]
SimpleDocTemplate(sys.argv[2]).build([Table(rows)])
"""


def one_sheet():
    campaign = sample("2d6")
    with tempfile.TemporaryDirectory() as folder:
        library, out = Path(folder, "sample.broquel"), Path(folder, "out.pdf")
        with closing(Workspace(library, create=True)) as workspace:
            carry_out(workspace, plan_import(workspace, campaign))
        ours = (COMMAND, "sheet", library, "-o", out, "--character", campaign.characters[0]["name"])
        calls = (ours, (BASELINE, library, out))
        runs = [[run_python("-c", *call)[0] for call in calls] for _ in range(8)][1:]
    times = map(statistics.median, zip(*runs, strict=True))
    return Ratio("One sheet from a library, as a whole command", *times, 1.3)


def log_of(lines):
    """The sample fight's own steps, over and over until they come to so many lines."""
    game, history = sample_fight("2d6")
    narrator, steps, told = Narrator(history.fight), history.done[:1], 0
    for step in cycle(history.done[1:]):
        steps.append(step)
        told += len(list(narrator.lines(step)))
        if told >= lines:
            break
    long = History(steps)
    return lambda: printing.log(game, long, "", options=A4)


def sheets_of(count):
    campaign = sample("d20")
    originals = cycle(campaign.characters)
    characters = [{**next(originals), "name": f"Character {n}"} for n in range(count)]
    return lambda: printing.sheets(campaign, characters, A4)


def note_of(letters):
    """One paragraph, which is the worst case."""
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdeilmnorstuçã", k=dice.randint(2, 9))) for _ in range(2000)]
    campaign = sample("2d6")
    noted = {**campaign.characters[0], "notes": " ".join(dice.choices(words, k=letters))[:letters]}
    return lambda: printing.sheets(replace(campaign, characters=(noted,)), [noted], A4)


def growth(name, make, size):
    whole, tenth = make(size), make(size // 10)
    tenth()
    return Ratio(f"{name}, against a tenth", *medians(whole, tenth, runs=3), GROWTH_LIMIT)


def measure():
    return [
        one_sheet(),
        growth("10,000 log lines", log_of, 10_000),
        growth("1,000 sheets", sheets_of, 1_000),
        growth("A 300,000-character note", note_of, 300_000),
    ]
