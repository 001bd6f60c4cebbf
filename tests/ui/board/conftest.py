import pytest

from tests.ui.board.tables import ARCHER, GUARD, OPEN, Table


@pytest.fixture
def yard(tmp_path):
    return Table(tmp_path, "d20", OPEN, (ARCHER, [0, 3]), (GUARD, [8, 3]))
