"""Qt's own file picker, which shows where the system has none."""

import pytest
from PySide6.QtWidgets import QStyleOptionViewItem, QTreeView, QWidget

from broquel.ui.kit.files import ask_to_open
from broquel.ui.main.appearance import set_language
from tests.ui.driving import click, click_row, show, texts, wait_until


@pytest.fixture
def in_portuguese():
    set_language("pt")
    yield
    set_language("en")


def test_a_file_is_picked_in_portuguese(tmp_path, in_portuguese):
    (tmp_path / "mapa.png").write_bytes(b"")
    window, chosen = show(QWidget()), []
    picker = ask_to_open(window, "Mapa", [("Imagens", "*.png")], chosen.append)
    picker.setDirectory(str(tmp_path))
    assert {"Procurar em:", "Pasta superior", "Tipo de arquivo:", "Cancelar"} <= {*texts(picker)}
    click(picker, "Exibição detalhada")
    files = picker.findChild(QTreeView)
    wait_until(lambda: files.model().rowCount(files.rootIndex()))
    kind, shown = files.model().index(0, 2, files.rootIndex()), QStyleOptionViewItem()
    files.itemDelegateForIndex(kind).initStyleOption(shown, kind)
    assert shown.text == "PNG"
    click_row(files, "mapa.png")
    click(picker, "Abrir")
    assert chosen == [tmp_path / "mapa.png"]
