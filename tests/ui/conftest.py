import pytest
from PySide6.QtWidgets import QApplication

from broquel.ui.kit.theme import Theme, apply_theme
from tests.ui.driving import settle


@pytest.fixture(autouse=True)
def _themed(qapp, qtbot):
    """Each test starts in the light theme, and leaves no window behind."""
    apply_theme(qapp, Theme.LIGHT)
    yield
    for window in QApplication.topLevelWidgets():
        if window.isVisible():
            window.close()
            window.hide()
            window.deleteLater()
    settle()
