import gc

import pytest
from PySide6.QtWidgets import QApplication

from tests.ui.combat.fights import AIKO, ANTIA, LOBO, SENTINELA, OpenFight
from tests.ui.driving import settle

FIGHTS = {"d20": ((AIKO, SENTINELA), {"rows": ["." * 8] * 4}), "eido": ((ANTIA, LOBO), None)}


@pytest.mark.parametrize("system", FIGHTS)
def test_a_closed_fight_leaves_no_widget_behind(tmp_path, system):
    before = set(QApplication.allWidgets())
    cast, board = FIGHTS[system]
    OpenFight(tmp_path, system, *cast, board=board).dialog.close()
    settle()
    gc.collect()
    assert set(QApplication.allWidgets()) <= before
