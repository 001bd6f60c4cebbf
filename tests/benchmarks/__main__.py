"""Run the benchmarks: `python -m tests.benchmarks [TOPIC...]`. A missed ratio exits with 1."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import private_home

TOPICS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
ALONE = "--alone"


def report(topic):
    ratios = importlib.import_module(f"tests.benchmarks.bench_{topic}").measure()
    for r in ratios:
        target = f"{'≥' if r.at_least else '≤'} {r.limit:g}×"
        figures = f"{r.ours:,.1f} {r.unit} | {r.baseline:,.1f} {r.unit} | {r.value:.2f}×"
        print(
            f"| {r.name} | {figures} | {target} | {'holds' if r.holds else 'missed'} |", flush=True
        )
    return not all(ratio.holds for ratio in ratios)


def main(topics):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if topics[:1] == [ALONE]:
        with TemporaryDirectory() as home:
            os.environ.update(private_home.variables(home))
            return report(topics[1])
    if unknown := set(topics) - set(TOPICS):
        return f"No benchmark {', '.join(unknown)}. There are: {', '.join(TOPICS)}."
    print("| What | Broquel | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|", flush=True)
    # A process each, so that one topic's caches and garbage never weigh on the next.
    command = [sys.executable, "-m", "tests.benchmarks", ALONE]
    return any([subprocess.call([*command, topic]) for topic in topics or TOPICS])  # noqa: C419


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
