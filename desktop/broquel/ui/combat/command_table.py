"""The one table of commands, which feeds the shortcuts, the menus, the palette and the sheet."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from broquel.app.table import table_settings
from broquel.app.table.attack_selection import identical_allies
from broquel.app.table.turn_offers import out_of_turn_actions
from broquel.core import sheet
from broquel.core.board.zones import Zones
from broquel.core.fight import actions as do
from broquel.core.fight.on_hit import waiting_on_hit
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Combatant
from broquel.core.messages import Message, Words, msg, render, tr
from broquel.ui.combat.commands import (
    attack_commands,
    condition_commands,
    gear_commands,
    hazard_commands,
    health_commands,
    note_commands,
    roster_commands,
    targeting_commands,
    tool_commands,
)
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.prompts.prompt import Refusal
from broquel.ui.kit import commands
from broquel.ui.kit.commands import always
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.window_menu import QUIT, quit_from

Command = commands.Command[CombatController]
Test = Callable[[CombatController], object]


def _open(combat: CombatController) -> bool:
    return not combat.live.fight.ended


def _running(combat: CombatController) -> bool:
    return _open(combat) and combat.live.fight.round > 0


def _acting(combat: CombatController) -> bool:
    return _running(combat) and combat.actor is not None


def _aiming(combat: CombatController) -> bool:
    return _acting(combat) and combat.target is not None


def _anyone(test: Callable[[Combatant], object]) -> Test:
    return lambda combat: _open(combat) and any(map(test, combat.fight.present))


def _chosen(test: Callable[[Combatant], object] = always) -> Test:
    return lambda combat: _open(combat) and combat.selected and test(combat.selected)


def _has_cover(combat: CombatController) -> bool:
    return combat.game.has_cover


def _summon(part: str) -> Callable[[CombatController], object]:
    return lambda combat: combat.summoned.emit(part)


def _setting(
    label: Message, setting: table_settings.TableSetting, offered: Test = always
) -> Command:
    def flip(combat: CombatController) -> None:
        setting.set(combat.workspace, not setting.holds(combat.workspace))
        combat.refresh()

    return Command(
        label,
        (),
        flip,
        offered=offered,
        checked=lambda c: setting.holds(c.workspace),
        read_only=True,
    )


def _panel(label: Message, keys: tuple[str, ...], panel: str, icon: str = "") -> Command:
    def is_unfolded(combat: CombatController) -> bool:
        return table_settings.unfolded(panel, combat.fight).holds(combat.workspace)

    def flip(combat: CombatController) -> None:
        table_settings.unfolded(panel, combat.fight).set(combat.workspace, not is_unfolded(combat))
        combat.refresh()

    return Command(label, keys, flip, icon, checked=is_unfolded, read_only=True)


def _flip_attack(combat: CombatController) -> None:
    """One that folded by itself opens for this turn, and the setting stays as it is."""
    if not combat.attack_gives_way:
        setting = table_settings.unfolded("attack", combat.fight)
        setting.set(combat.workspace, not combat.is_attack_unfolded)
    combat.attack_gives_way = False
    combat.refresh()


def _swap(combat: CombatController) -> None:
    combat.swapped = not combat.swapped
    combat.refresh()


def _next(combat: CombatController) -> None:
    if combat.fight.round:
        combat.do(do.Next())
    else:
        combat.summoned.emit("start")


def _undo(combat: CombatController) -> None:
    """The latest thing done is the action that is half entered, if there is one."""
    if combat.prompt:
        combat.ask(None)
    else:
        combat.live.undo()


def _viewing(steps: int) -> Callable[[CombatController], object]:
    return lambda combat: combat.view((combat.viewing or combat.live.history.cursor) + steps)


def _is_npc_turn(combat: CombatController) -> bool:
    return _running(combat) and bool(combat.fight.actor and not combat.fight.actor.is_player)


# fmt: off
NEXT = Command(msg("Next turn"), ("N",), _next, "next", _open)
UNDO = Command(msg("Undo"), ("Ctrl+Z",), _undo, "undo",
    lambda c: c.live.history.can_undo or c.prompt)
REDO = Command(msg("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), lambda c: c.live.redo(), "redo",
    lambda c: c.live.history.can_redo)
END = Command(msg("End the fight"), ("Ctrl+E",), lambda c: c.do(do.End()), "flag", _open)
ATTACK = Command(msg("Attack…"), ("A",), attack_commands.attack, "sword",
    lambda c: _acting(c) and c.actor and (c.use or c.actor.out))
SPELL = Command(msg("Use a spell or effect…"), ("S",),
    partial(attack_commands.choose_among, attack_commands.spells), "spell",
    lambda c: _acting(c) and attack_commands.spells(c))
LEGENDARY = Command(msg("Legendary or lair action…"), ("Q",), attack_commands.act_between_turns,
    "trait", lambda c: _running(c) and any(out_of_turn_actions(c.game, c.fight)),
    lambda c: any(part.is_out_of_turn for part in c.game.schema.budget))
CALL = Command(msg("Call for a save…"), ("Shift+A",), hazard_commands.call_for_test, "warning",
    _chosen())
DAMAGE = Command(msg("Damage…"), ("D",), health_commands.damage, "damage", _chosen())
HEAL = Command(msg("Heal…"), ("H",), health_commands.heal, "heart", _chosen())
CONDITION = Command(msg("Condition…"), ("C",), condition_commands.add_condition, "condition",
    _chosen())
JOIN = Command(msg("Add…"), ("J",), roster_commands.join, "join", _open)
NOTE = Command(msg("Add a note…"), ("Ctrl+N",), note_commands.add_note, "note", _open)
PRINT = Command(msg("Print the log…"), ("Ctrl+P",), tool_commands.print_log, "print",
    read_only=True)
DICE = Command(msg("Dice box"), ("Ctrl+R",), lambda c: c.ask(tool_commands.DiceBox(c)), "dice")
PALETTE = Command(msg("Find a command or creature"), ("Ctrl+K",), _summon("palette"), "search")
SHEET = Command(msg("Shortcuts"), ("?",), _summon("shortcuts"), "keyboard", read_only=True)
PLAYERS = Command(msg("Player window"), ("F8",), _summon("players"), "screen", read_only=True)
PLAY = Command(msg("Play this turn"), ("Ctrl+Return",), _summon("play"), "robot", _acting)
PLAY_ALL = Command(msg("Play all enemies"), ("Ctrl+Shift+Return",), _summon("play all"),
    "fast-forward", _is_npc_turn)
FORECAST = Command(msg("Forecast"), ("F5",), _summon("forecast"), "chart", read_only=True)
WHOLE_LOG = _panel(msg("The whole log"), ("F3",), "log", "chevron-up")
ORDER_AS_LIST = _panel(msg("The order as a list"), ("F7",), "order")
SHEET_PANEL = _panel(msg("The attack and the sheet"), ("F12",), "sheet")
ATTACK_DETAILS = Command(msg("The attack's details"), ("Shift+F12",), _flip_attack, "chevron-up",
    checked=lambda c: c.is_attack_unfolded, read_only=True)

_FIGHT = (
    UNDO,
    REDO,
    JOIN,
    Command(msg("Add someone unprepared…"), ("Shift+J",), roster_commands.join_unprepared, "add",
        _open),
    Command(msg("Add a board"), (), _summon("new board"), "grid",
        lambda c: _open(c) and c.fight.board is None),
    Command(msg("Remove the board"), (), lambda c: c.do(do.SetBoard(None)), "eraser", _open,
        lambda c: c.fight.board is not None),
    NOTE,
    PRINT,
    END,
    Command(msg("Pause and close"), ("Ctrl+W",), lambda c: c.window.close(), "pause",
        read_only=True),
    Command(QUIT.label, QUIT.keys, lambda c: quit_from(c.window), read_only=True, role=QUIT.role),
)
_TURN = (
    NEXT,
    Command(msg("Next turn, past the group"), ("Shift+N",), roster_commands.pass_group, "next",
        _running, lambda c: c.game.rolls_initiative),
    Command(msg("Delay the turn…"), ("Shift+D",), roster_commands.delay, "pause", _acting),
    Command(msg("Act out of turn…"), ("O",), roster_commands.act_out_of_turn, "pointer", _running),
    PLAY,
    PLAY_ALL,
    Command(msg("Tactics…"), (), _summon("tactics"), "target", read_only=True),
)
_ATTACK = (
    ATTACK,
    Command(msg("Multiattack…"), ("M",),
        partial(attack_commands.choose_among, attack_commands.multiattacks), "sword",
        lambda c: _acting(c) and attack_commands.multiattacks(c)),
    Command(msg("The whole group attacks…"), ("G",), attack_commands.group_attack, "party",
        lambda c: _acting(c) and c.actor and c.use and c.use.kind != "effect"
        and len(identical_allies(c.fight, c.actor)) > 1),
    SPELL,
    LEGENDARY,
    Command(msg("Apply what the hit brings"), ("X",), attack_commands.follow_up, "dice",
        lambda c: _open(c) and waiting_on_hit(c.fight, c.step)),
    Command(msg("Change weapon…"), ("W",), targeting_commands.change_weapon, "bow",
        lambda c: _acting(c) and c.use),
    Command(msg("Change target…"), ("T",), targeting_commands.change_target, "target", _aiming),
    Command(msg("The target's cover…"), ("V",), targeting_commands.change_cover, "wall", _aiming,
        _has_cover),
    Command(msg("Advantage…"), ("E",), targeting_commands.change_advantage, "chevron-up", _acting,
        lambda c: c.game.has_advantage),
    Command(msg("The target's distance…"), ("Z",), targeting_commands.change_distance, "link",
        lambda c: _aiming(c) and targeting_commands.given_distance(c) is not None,
        lambda c: c.game.asks_distance),
    Command(msg("Why this number?"), ("Y",), tool_commands.explain, "help", read_only=True),
)
_EFFECTS = (
    DAMAGE,
    HEAL,
    Command(msg("Temporary hit points…"), ("Shift+H",), health_commands.give_temporary, "heart",
        _chosen(), lambda c: c.game.health.has_temporary),
    CONDITION,
    CALL,
    Command(msg("End a condition…"), ("Shift+C",), condition_commands.remove_condition, "close",
        _anyone(lambda f: f.conditions)),
    Command(msg("Lose a shield or weapon…"), ("L",), gear_commands.lose, "shield-lost",
        _anyone(lambda f: f.held(sheet.SHIELDS) or f.held(sheet.WEAPONS))),
    Command(msg("Pick up…"), ("U",), gear_commands.pick_up, "shield", _anyone(lambda f: f.lost)),
    Command(msg("The game's own actions…"), ("K",), gear_commands.special, "book", _chosen(),
        lambda c: c.game.all_specials or c.game.common),
)
COMBATANT = (
    Command(msg("Show someone's sheet…"), ("I",), roster_commands.inspect, "character", _chosen()),
    Command(msg("Facing…"), ("F",), targeting_commands.change_facing, "turn", _chosen(),
        lambda c: c.game.has_facing),
    Command(msg("Move to…"), ("Shift+Z",), roster_commands.go_to_zone, "move", _chosen(),
        lambda c: isinstance(c.fight.board, Zones)),
    Command(msg("Cover against everyone…"), ("Shift+V",), targeting_commands.change_all_cover,
        "wall",
        _chosen(), _has_cover),
    Command(msg("Spend or restore a pool…"), ("P",), gear_commands.spend, "spell", _chosen(pools)),
    Command(msg("Ready or put away gear…"), ("Shift+W",), gear_commands.equip, "gear", _chosen()),
    Command(msg("Pin a reminder…"), ("Shift+P",), gear_commands.pin, "pin",
        _chosen(lambda f: f.held(sheet.TRAITS))),
    Command(msg("Reactions: ask, always or never…"), ("Shift+Q",), gear_commands.reactions,
        "shield", lambda c: c.selected and gear_commands.choices_of(c.game, c.selected)),
    Command(msg("Override a number…"), ("Shift+Y",), tool_commands.override, "edit", _chosen()),
    Command(msg("Rename…"), ("F2",), roster_commands.rename, "edit", _chosen()),
    Command(msg("Change team…"), ("Shift+T",), roster_commands.change_team, "party", _chosen()),
    Command(msg("Edit initiative…"), ("Shift+I",), roster_commands.set_initiative, "dice",
        _chosen(), lambda c: c.game.rolls_initiative),
    Command(msg("Move up the order"), ("Ctrl+Up",), roster_commands.shift(-1), "chevron-up",
        _chosen()),
    Command(msg("Move down the order"), ("Ctrl+Down",), roster_commands.shift(1), "chevron-down",
        _chosen()),
    Command(msg("Secret from the players"), ("Shift+S",), roster_commands.toggle_secret, "",
        _chosen(),
        checked=lambda c: c.selected and c.selected.secret),
    Command(msg("Gives no cover"), (), roster_commands.toggle_cover, "", _chosen(),
        lambda c: c.fight.grid, lambda c: c.selected and not c.selected.gives_cover),
    Command(msg("Leave the fight"), ("Shift+Del",), roster_commands.leave, "leave", _chosen()),
)
_DICE = (
    DICE,
    _setting(msg("Players roll their own dice"), table_settings.PLAYERS_ROLL),
    _setting(msg("The GM rolls real dice too"), table_settings.GM_ROLLS),
    Command(msg("Swap rolled and typed dice, once"), ("Ctrl+D",), _swap,
        checked=lambda c: c.swapped, read_only=True),
    _setting(msg("Type totals, not dice"), table_settings.TOTALS),
    _setting(msg("Newcomers roll their hit points"), table_settings.ROLLED_HEALTH,
        lambda c: c.game.health.counts_points),
)
_VIEW = (
    PALETTE,
    Command(msg("Go to the board"), ("B",), _summon("board"), "grid", always,
        lambda c: c.fight.board is not None, read_only=True),
    Command(msg("Combatants' cards"), ("F4",), _summon("cards"), "party", read_only=True),
    FORECAST,
    Command(msg("Odds table"), ("F6",), _summon("odds"), "target", read_only=True),
    WHOLE_LOG,
    ORDER_AS_LIST,
    SHEET_PANEL,
    ATTACK_DETAILS,
    PLAYERS,
    Command(msg("Switch the log to or from the players' version"), ("F9",), _summon("version"),
        "eye", read_only=True),
    Command(msg("View the step before"), ("Alt+Left",), _viewing(-1), "chevron-left",
        read_only=True),
    Command(msg("View the step after"), ("Alt+Right",), _viewing(1), "chevron-right",
        lambda c: c.viewing, read_only=True),
    SHEET,
)
# fmt: on

MENUS = (
    (msg("Fight"), _FIGHT),
    (msg("Turn"), _TURN),
    (msg("Attack"), _ATTACK),
    (msg("Actions"), _EFFECTS),
    (msg("Combatant"), COMBATANT),
    (msg("Dice"), _DICE),
    (msg("View"), _VIEW),
)
EVERY = tuple(command for _, listed in MENUS for command in listed)


_ACTOR_LACKS = {
    "A": msg("{who} has no weapon or spell at hand."),
    "W": msg("{who} has no weapon or spell at hand."),
    "S": msg("{who} has no spell or effect to use."),
    "M": msg("{who} has no multiattack."),
    "G": msg("{who} has no group that is still to act."),
    "T": msg("There is nobody to attack."),
    "V": msg("There is nobody to attack."),
    "Z": msg("The board gives the distance, or there is nobody to attack."),
    "Q": msg("Nobody who can act has a legendary or lair action."),
    "Ctrl+Shift+Return": msg("It is not an enemy's turn."),
}
_SELECTED_LACKS = {
    "P": msg("{who} has no pool to spend."),
    "Shift+P": msg("{who} has no trait to pin."),
    "Shift+Q": msg("{who} has no reaction to ask about."),
    "Shift+C": msg("Nobody has a condition."),
    "L": msg("Nobody holds a shield or a weapon."),
    "U": msg("Nobody has lost anything."),
    "X": msg("The last step left nothing to apply."),
}
_NOTHING_TO_SHOW = {
    "Ctrl+Z": msg("There is nothing to undo."),
    "Ctrl+Shift+Z": msg("There is nothing to redo."),
    "Alt+Right": msg("This is the present."),
    "B": msg("This fight has no board. The Fight menu adds one."),
}


def why_not(combat: CombatController, command: Command) -> Words:
    """Why a command cannot be run now."""
    key, actor, selected = next(iter(command.keys), ""), combat.actor, combat.selected
    if key in _NOTHING_TO_SHOW:
        return _NOTHING_TO_SHOW[key]
    if not command.offered(combat):
        name = render(command.label).removesuffix("…")
        return tr("“{command}” has no use in this game.", command=name)
    if combat.fight.ended:
        return tr("The fight has ended. Undo its end to play on.")
    if selected is None:
        return tr("There is nobody in the fight.")
    if key in _SELECTED_LACKS:
        return replace(_SELECTED_LACKS[key], args={"who": selected.who})
    if not combat.fight.round:
        return tr("The fight has not started.")
    if actor and key in _ACTOR_LACKS:
        return replace(_ACTOR_LACKS[key], args={"who": actor.who})
    return tr("Nobody has the turn.")


def run(combat: CombatController, command: Command) -> None:
    if combat.viewing and not command.read_only:
        combat.view(None)
    if combat.prompt and not combat.prompt.waits:
        combat.ask(None)
    if command.can_run(combat):
        combat.attempt(lambda: command.run(combat))
    elif command.label.key.endswith("…"):
        combat.ask(Refusal(render(why_not(combat, command)), waits=True))
    else:
        Toast(combat.window, why_not(combat, command))
