"""Reading the main window as a GM would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QTableView

from broquel.ui.kit.inputs import NumberBox
from tests.ui.driving import click_row, find, find_all


def table(window, name="Characters"):
    return find(window, name, QTableView)


def listed(view, column=0):
    model = view.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def selected(view):
    return [index.data() for index in sorted(view.selectionModel().selectedRows())]


def select(view, first, *others):
    click_row(view, first)
    for name in others:
        click_row(view, name, modifiers=Qt.KeyboardModifier.ControlModifier)


def shown_name(window):
    return find_all(window, "Name", QLineEdit)[0].text()


def hit_points(window):
    return find(window, "Hit points", NumberBox)


def stored(window, id, kind="characters"):
    return window.store.get(kind, id)


def menu_entries(window, title):
    menu = next(m for m in window.menuBar().findChildren(QMenu) if m.title() == title)
    return {
        entry.text().partition("\t")[0]: entry.isEnabled()
        for entry in menu.actions()
        if entry.text()
    }
