"""Every widget is set in our font, though Windows and macOS have their own for lists and menus."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QFontInfo, QRawFont

from broquel.ui.kit.theme import font
from broquel_resources import FONTS

SCRIPT = """
import json
from PySide6.QtWidgets import QApplication, QMenu, QToolTip, QWidget
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import default_library
from broquel.app.samples import install_samples
from broquel.ui.launch import first_window
from broquel.ui.main.appearance import set_theme

workspace = Workspace(default_library(), create=True)
install_samples(workspace)
workspace.close()
application = QApplication(["broquel", "-style", "Fusion"])
window, families = first_window(None), {}
for theme in ("system", "dark", "light"):
    set_theme(theme)
    later = QMenu(window)
    application.processEvents()
    for widget in window.findChildren(QWidget):
        widget.ensurePolished()
        families.setdefault(widget.fontInfo().family(), set()).add(type(widget).__name__)
    families.setdefault(QToolTip.font().family(), set()).add("tooltip")
window.close()
window.workspace.close()
print(json.dumps({family: sorted(kinds) for family, kinds in families.items()}))
"""


def test_the_whole_window_is_in_our_font_in_every_theme():
    env = dict(os.environ)
    if sys.platform != "linux":  # The offscreen platform has no fonts of its own to lose to.
        env["QT_QPA_PLATFORM"] = {"win32": "windows", "darwin": "cocoa"}[sys.platform]
    families = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=env))
    assert {"QMenu", "Menus", "QHeaderView", "tooltip"} <= set(families.pop("Source Sans 3"))
    assert families == {}


def test_strong_text_has_a_face_of_its_own():
    assert QFontInfo(font(strong=True)).styleName() == "Semibold"


@pytest.mark.parametrize("file", sorted(FONTS.glob("*.ttf")), ids=lambda file: file.stem)
def test_each_font_has_our_letters_and_its_licence(file):
    face = QRawFont(str(file), 14)
    letters = "āēīōūĀĒĪŌŪãõçñáéíóúâêôàüłřşő−×–—“”…·½"
    assert [letter for letter in letters if not face.supportsCharacter(ord(letter))] == []
    licence = FONTS / f"{file.stem.partition('-')[0]}-LICENSE.md"
    assert "SIL Open Font License" in licence.read_text("utf-8")
