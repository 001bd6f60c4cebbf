"""The table of commands as shortcuts, menus, buttons and the palette."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMenu, QMenuBar

from broquel.core.messages import render, tr
from broquel.ui.combat import command_table
from broquel.ui.combat.command_table import Command
from broquel.ui.combat.commands import roster_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.picker import Picker
from broquel.ui.kit.buttons import Callback, button, icon_button
from broquel.ui.kit.choices import Choice, Query, matching
from broquel.ui.kit.commands import add_entry, add_shortcuts, update_entry
from broquel.ui.kit.text import escape_mnemonics, set_tip

_TYPES_NOTHING = re.compile(r"Ctrl\+|Alt\+|F[0-9]")


def _runner(combat: CombatController, command: Command) -> Callback:
    return lambda: command_table.run(combat, command)


def install_shortcuts(combat: CombatController) -> None:
    """Letters are off while an action is being entered, so that they can answer it."""
    letters = [
        shortcut
        for command in command_table.EVERY
        for shortcut in add_shortcuts(combat.window, command, _runner(combat, command))
        if not _TYPES_NOTHING.match(shortcut.key().toString())
    ]

    def switch() -> None:
        for letter in letters:
            letter.setEnabled(not (combat.prompt and combat.prompt.waits))

    combat.prompted.connect(switch)


def fill_menu(menu: QMenu, combat: CombatController, listed: Sequence[Command]) -> None:
    """Make its entries the first time, and bring them up to date."""
    if not menu.actions():
        for command in listed:
            add_entry(menu, command, _runner(combat, command))
    for entry, command in zip(menu.actions(), listed, strict=True):
        update_entry(entry, command, combat)


def menu_bar(combat: CombatController) -> QMenuBar:
    """Each menu is filled as it opens, so that a step has no menus to update.

    On macOS it takes the place of the main window's bar, whose keys would otherwise still fire.
    """
    bar = QMenuBar(combat.window)
    for title, listed in command_table.MENUS:
        menu = bar.addMenu(escape_mnemonics(title))
        fill = partial(fill_menu, menu, combat, listed)
        menu.aboutToShow.connect(fill)
        if bar.isNativeMenuBar():  # macOS hides a menu that is empty, so it could never open.
            fill()
    return bar


def command_button(combat: CombatController, command: Command, role: str = "") -> QAbstractButton:
    """Roles: those of a button, or "icon" for one with no text."""
    run = _runner(combat, command)
    control: QAbstractButton = (
        icon_button(command.icon, command.label, run)
        if role == "icon"
        else button(command.label, run, icon=command.icon, role=role)
    )
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_tip(control, f"{render(command.label)} ({command.key_text})")
    for signal in (combat.changed, combat.prompted):
        signal.connect(lambda: control.setEnabled(command.can_run(combat)))
    return control


def first_keys() -> str:
    """The few that a new GM needs."""
    attack, turn, more = (
        c.key_text for c in (command_table.ATTACK, command_table.NEXT, command_table.SHEET)
    )
    return tr("{a} attacks, {n} passes the turn, {f} shows all the keys", a=attack, n=turn, f=more)


def palette(combat: CombatController) -> Picker:
    rows = [
        Choice(_runner(combat, c), c.label, aside=c.key_text, icon=c.icon or _tick(combat, c))
        for c in command_table.EVERY
        if c is not command_table.PALETTE and c.can_run(combat)
    ]

    def offers(query: Query) -> list[Choice]:
        can_join = command_table.JOIN.can_run(combat)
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
