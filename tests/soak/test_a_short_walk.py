import os
import subprocess
import sys

import pytest

from tests.table import CASES


def test_a_short_random_walk_through_the_window_meets_no_fault():
    command = [sys.executable, "-m", "tests.soak", "walk", "--actions", "300"]
    repeatable = {**os.environ, "PYTHONHASHSEED": "0"}
    run = subprocess.run(
        command, cwd=CASES.parents[1], env=repeatable, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    for place in ("CombatDialog", "PreviewDialog", "PrintDialog"):
        assert f"in {place}: " in run.stdout
    for reached in ("on a board", "game 2d6", "game d20", "game eido"):
        assert reached in run.stdout


def test_steady_growth_after_the_warm_up_fails_the_walk():
    from tests.soak.walk import check_level

    check_level([(mib, 300, 600) for mib in (150, 200, 240, 243, 238, 245, 241, 244)])
    with pytest.raises(AssertionError, match="memory grew"):
        check_level([(200 + 10 * lap, 300, 600) for lap in range(10)])
    with pytest.raises(AssertionError, match="widgets grew"):
        check_level([(200, 300 + 20 * lap, 600) for lap in range(10)])
