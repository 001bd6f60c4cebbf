"""Opening editors, and reading back what they show and save."""

from broquel.core.messages import msg
from broquel.ui.editors.character import CharacterEditor
from broquel.ui.editors.record import RecordEditor
from broquel.ui.kit.stat import StatButton
from tests.ui.driving import click, find, press, show, texts, type_text

AWKWARD = "D&D <b>Conceição</b> Hyūga"
SMALLEST = (1000, 620)


def named(store, name, kind="characters"):
    return next(record for record in store.everything(kind) if record["name"] == name)


def put(store, kind="characters", **record):
    return store.put(kind, record, msg("Add"))


def opened(store, name, kind="characters"):
    editor = CharacterEditor(store) if kind == "characters" else RecordEditor(store, kind)
    editor.show_record(named(store, name, kind)["id"])
    editor.resize(*SMALLEST)
    return show(editor)


def computed(editor, name):
    return find(editor, name, StatButton).shown


def unfolded(root, name):
    """The open row of an item, in which its fields can be found by their labels."""
    row = find(root, f"Edit {name}")
    if not row.isChecked():
        click(row)
    return row.parentWidget()


def add_item(editor, kind, name):
    click(editor, f"Add: {kind}")
    type_text(name)
    press("Return")


def says(root, part):
    return any(part in text for text in texts(root))
