"""The sheet that lists every shortcut."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from broquel.core.messages import Words, msg, render, tr
from broquel.ui.combat import command_table
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.commands import key_text
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, scrolling
from broquel.ui.kit.text import badge, heading, label

_SHEET_COLUMNS = 3
_OTHER_KEYS = (
    ("Up", msg("Pick the combatant above")),
    ("Down", msg("Pick the combatant below")),
    ("Right", msg("Unfold a group")),
    ("Left", msg("Fold a group")),
    (",", msg("Tick one of several targets")),
    ("1", msg("Any digit starts the roll of the attack that is lined up")),
    ("Shift+Return", msg("Attack, with rolled and typed dice swapped")),
    ("=", msg("Before a roll: the total, as the player tells it")),
    ("Space", msg("Pass on a reaction")),
    ("Esc", msg("Go back one question, or to the present")),
)
_BOARD_KEYS = (
    ("Up", msg("Move the chosen token, with any arrow")),
    ("Shift+Up", msg("Face that way, with any arrow")),
    ("PgDown", msg("Choose the next token")),
    ("Ctrl+0", msg("Fit the board")),
)


def show_shortcuts(combat: CombatController) -> None:
    sections = [
        (title, [(c.keys[0], c.label) for c in listed if c.keys and c.offered(combat)])
        for title, listed in command_table.MENUS
    ]
    sections.append((msg("Other keys"), list(_OTHER_KEYS)))
    if combat.fight.grid:
        sections.append((msg("On the board"), list(_BOARD_KEYS)))
    stacks: list[list[tuple[Words, list[tuple[str, Words]]]]] = [[] for _ in range(_SHEET_COLUMNS)]
    for title, keys in sections:
        shortest = min(stacks, key=lambda stack: sum(len(rows) + 2 for _, rows in stack))
        shortest.append((title, [*keys]))
    columns = (
        column(*(_section(*each) for each in stack), STRETCH, spacing=12) for stack in stacks
    )
    dialog = Dialog(combat.window, command_table.SHEET.label)
    dialog.body.addWidget(scrolling(boxed(row(*((each, 1) for each in columns), spacing=24))))
    dialog.add_button(tr("Close"), dialog.accept, "primary").setFocus()
    dialog.resize(980, min(660, combat.window.height()))
    dialog.open()


def _section(title: Words, keys: list[tuple[str, Words]]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(0, 1)
    grid.addWidget(heading(title), 0, 0)
    for line, (chord, words) in enumerate(keys, 1):
        grid.addWidget(label(render(words).removesuffix("…"), wrap=True), line, 0)
        grid.addWidget(badge(key_text(chord), "accent"), line, 1, Qt.AlignmentFlag.AlignRight)
    return boxed(grid)
