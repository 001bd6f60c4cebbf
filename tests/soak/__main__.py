"""The long tests of keeping work: `python -m tests.soak [crashes] [files] [walk]`."""

import argparse
import os
import tempfile
from contextlib import chdir
from pathlib import Path

from tests import private_home

parser = argparse.ArgumentParser(prog="soak")
parser.add_argument("parts", nargs="*", default=["crashes", "files", "walk"])
parser.add_argument("--kills", type=int, default=500)
parser.add_argument("--faults", type=int, default=100)
parser.add_argument("--file-faults", type=int, default=200)
parser.add_argument("--actions", type=int, default=10_000)
parser.add_argument("--seed", type=int, default=1)


def main(options, folder):
    os.environ.update(QT_QPA_PLATFORM="offscreen", LANGUAGE="en", **private_home.variables(folder))
    counts = {}
    if "crashes" in options.parts:  # First, since it forks, which a running Qt cannot survive.
        from tests.soak import crashes

        counts |= crashes.soak(folder, options.kills, options.faults, options.seed)
    if "files" in options.parts:
        from tests.soak import file_faults

        counts |= file_faults.soak(folder, options.file_faults, options.seed)
    if "walk" in options.parts:
        from tests.soak import walk

        counts |= walk.soak(folder, options.actions, options.seed)
    for what, count in counts.items():
        print(f"{what}: {count}")


if __name__ == "__main__":
    # Windows removes no folder that a process is in, so this one leaves it first.
    with tempfile.TemporaryDirectory() as name, chdir(Path.cwd()):
        main(parser.parse_args(), Path(name))
