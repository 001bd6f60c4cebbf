"""The table of commands as shortcuts, menus, buttons and the palette."""

import re
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QMenu, QMenuBar

from broquel.core.messages import Words, render, tr
from broquel.ui.combat import command_table
from broquel.ui.combat.command_table import Command
from broquel.ui.combat.commands import roster_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Picker
from broquel.ui.kit.buttons import Callback, action, button, icon_button
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.text import literal, set_tip

_TYPES_NOTHING = re.compile(r"Ctrl\+|Alt\+|F[0-9]")


def native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _keys_of(command: Command) -> str:
    return native(command.keys[0]) if command.keys else ""


def _running(combat: CombatController, command: Command) -> Callback:
    return lambda: command_table.run(combat, command)


def install_shortcuts(combat: CombatController) -> None:
    """Letters are off while an action is being entered, so that they can answer it."""
    letters = []
    for command in command_table.EVERY:
        for keys in command.keys:
            shortcut = QShortcut(QKeySequence(keys), combat.window)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(_running(combat, command))
            if not _TYPES_NOTHING.match(keys):
                letters.append(shortcut)

    def switch() -> None:
        for letter in letters:
            letter.setEnabled(not (combat.prompt and combat.prompt.waits))

    combat.prompted.connect(switch)


def fill_menu(menu: QMenu, combat: CombatController, listed: Iterable[Command]) -> None:
    menu.clear()
    for command in (command for command in listed if command.offered(combat)):
        checked = command.checked and bool(command.checked(combat))
        entry = action(menu, "", _running(combat, command), icon=command.icon, checked=checked)
        entry.setText(f"{literal(command.label)}\t{_keys_of(command)}")
        entry.setEnabled(bool(command.when(combat)))


def menu_bar(combat: CombatController) -> QMenuBar:
    """Each menu is filled as it opens, so that a step has no menus to update."""
    bar = QMenuBar(combat.window)
    bar.setNativeMenuBar(False)

    def add(title: Words, listed: tuple[Command, ...]) -> None:
        menu = bar.addMenu(literal(title))
        menu.aboutToShow.connect(lambda: fill_menu(menu, combat, listed))

    for title, listed in command_table.MENUS:
        add(title, listed)
    return bar


def command_button(combat: CombatController, command: Command, role: str = "") -> QAbstractButton:
    """Roles: those of a button, or "icon" for one with no text."""
    run = _running(combat, command)
    control: QAbstractButton = (
        icon_button(command.icon, command.label, run)
        if role == "icon"
        else button(command.label, run, icon=command.icon, role=role)
    )
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_tip(control, f"{render(command.label)} ({_keys_of(command)})")
    for signal in (combat.changed, combat.prompted):
        signal.connect(lambda: control.setEnabled(command_table.can_run(combat, command)))
    return control


def first_keys() -> str:
    """The few that a new GM needs."""
    attack, turn, more = map(
        _keys_of, (command_table.ATTACK, command_table.NEXT, command_table.SHEET)
    )
    return tr("{a} attacks, {n} passes the turn, {f} shows all the keys", a=attack, n=turn, f=more)


def palette(combat: CombatController) -> Picker:
    rows = [
        Choice(_running(combat, c), c.label, aside=_keys_of(c), icon=c.icon or _tick(combat, c))
        for c in command_table.EVERY
        if c is not command_table.PALETTE and command_table.can_run(combat, c)
    ]

    def offers(query: Query) -> list[Choice]:
        can_join = command_table.can_run(combat, command_table.JOIN)
        is_asked = can_join and (query.name or query.number is not None)
        found = roster_commands.creatures(combat, query) if is_asked else []
        if query.number is not None:
            return found
        return matching([*rows, *found[:-1]], query.name) + found[-1:]

    return Picker(
        command_table.PALETTE.label,
        offers,
        lambda picked: combat.attempt(picked.value),
        count=roster_commands.COPIES,
        placeholder=tr("A command, or “5 goblin”"),
    )


def _tick(combat: CombatController, command: Command) -> str:
    return "check" if command.checked and command.checked(combat) else "remove"
