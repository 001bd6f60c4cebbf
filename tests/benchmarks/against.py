"""Compare with another checkout: `python -m tests.benchmarks.against CHECKOUT [TOPIC...]`.

Each runs its own benchmarks in its own environment, in turns. A row is the median of each one's
figures, for the benchmarks that both have. One that is worse by more than a tenth exits with 1.
"""

import argparse
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIMIT = 1.1

parser = argparse.ArgumentParser(prog="against")
parser.add_argument("checkout", type=Path)
parser.add_argument("topics", nargs="*")
parser.add_argument("--runs", type=int, default=3)


def topics_of(checkout):
    files = (checkout / "tests" / "benchmarks").glob("bench_*.py")
    return {path.stem.removeprefix("bench_") for path in files}


def figures(checkout, topic):
    """Pairs of a benchmark's name and unit, and Broquel's own figure."""
    command = [sys.executable, "packaging/run.py", "benchmarks", topic]
    run = subprocess.run(command, cwd=checkout, capture_output=True, encoding="utf-8")
    rows = [line.split("|") for line in run.stdout.splitlines() if line.startswith("| ")][1:]
    if not rows:
        sys.exit(f"{checkout}: {topic} gave no figures.\n{run.stderr}")
    for _, name, figure, *_ in rows:
        number, unit = figure.split()
        yield (name.strip(), unit), float(number.replace(",", ""))


def main(options):
    print("| What | Here | There | Ratio |\n|---|---|---|---|", flush=True)
    worst = 0
    for topic in options.topics or sorted(topics_of(ROOT) & topics_of(options.checkout)):
        here, there = defaultdict(list), defaultdict(list)
        for _ in range(options.runs):
            for checkout, found in ((ROOT, here), (options.checkout, there)):
                for key, figure in figures(checkout, topic):
                    found[key].append(figure)
        for name, unit in (key for key in here if key in there):
            ours, theirs = (statistics.median(found[name, unit]) for found in (here, there))
            worst = max(worst, ours / theirs)
            row = f"{ours:,.1f} {unit} | {theirs:,.1f} {unit} | {ours / theirs:.2f}×"
            print(f"| {name} | {row} |", flush=True)
    return worst > LIMIT


if __name__ == "__main__":
    sys.exit(main(parser.parse_args()))
