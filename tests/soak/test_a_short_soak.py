import subprocess
import sys

from tests.table import CASES


def test_a_few_kills_and_failing_disks_lose_nothing():
    command = [sys.executable, "-m", "tests.soak", "crashes", "--kills", "8", "--faults", "4"]
    run = subprocess.run(command, cwd=CASES.parents[1], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "kills during migrations: 2" in run.stdout


def test_each_fault_of_the_file_loses_nothing():
    command = [sys.executable, "-m", "tests.soak", "files", "--file-faults", "10"]
    run = subprocess.run(command, cwd=CASES.parents[1], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "killed while typing: 1" in run.stdout
