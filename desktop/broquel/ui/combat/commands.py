"""The one table of commands, which feeds the shortcuts, the menus, the palette and the sheet."""

from collections.abc import Callable

from msgspec import Struct

from broquel.app.table import table_habits as habits
from broquel.app.table.aiming import kin
from broquel.core import sheet
from broquel.core.board.zones import Zones
from broquel.core.fight import actions as do
from broquel.core.fight.pools import pools
from broquel.core.fight.state import Combatant
from broquel.core.messages import Message, msg
from broquel.forecast.tactics import follow_ups
from broquel.ui.combat import afflicting, attacking, belongings, lining_up, roster, tending, tools
from broquel.ui.combat.control import Combat

Test = Callable[[Combat], object]


def _always(subject: object) -> bool:
    return True


class Command(Struct, frozen=True):
    label: Message
    keys: tuple[str, ...]
    run: Callable[[Combat], object]
    icon: str = ""
    when: Test = _always
    """Whether it can be run now."""
    offered: Test = _always
    """Whether this game, or this fight, has such a thing at all."""
    checked: Test | None = None
    looks: bool = False
    """It changes nothing, so an earlier step can stay in view."""


def _open(combat: Combat) -> bool:
    return not combat.live.fight.ended


def _running(combat: Combat) -> bool:
    return _open(combat) and combat.live.fight.round > 0


def _acting(combat: Combat) -> bool:
    return _running(combat) and combat.actor is not None


def _aiming(combat: Combat) -> bool:
    return _acting(combat) and combat.target is not None


def _anyone(test: Callable[[Combatant], object]) -> Test:
    return lambda combat: _open(combat) and any(map(test, combat.fight.present))


def _chosen(test: Callable[[Combatant], object] = _always) -> Test:
    return lambda combat: _open(combat) and combat.selected and test(combat.selected)


def _has_grid(combat: Combat) -> bool:
    return combat.game.space == "grid"


def _summon(part: str) -> Callable[[Combat], object]:
    return lambda combat: combat.summoned.emit(part)


def _habit(label: Message, habit: habits.Habit, offered: Test = _always) -> Command:
    def flip(combat: Combat) -> None:
        habit.set(combat.workspace, not habit.holds(combat.workspace))
        combat.refresh()

    return Command(
        label, (), flip, offered=offered, checked=lambda c: habit.holds(c.workspace), looks=True
    )


def _swap(combat: Combat) -> None:
    combat.swapped = not combat.swapped
    combat.refresh()


def _next(combat: Combat) -> None:
    if combat.fight.round:
        combat.do(do.Next())
    else:
        combat.summoned.emit("start")


def _undo(combat: Combat) -> None:
    """The latest thing done is the action that is half entered, if there is one."""
    if combat.prompt:
        combat.ask(None)
    else:
        combat.live.undo()


def _viewing(steps: int) -> Callable[[Combat], object]:
    return lambda combat: combat.view((combat.viewing or combat.live.history.cursor) + steps)


def _is_npc_turn(combat: Combat) -> bool:
    return _running(combat) and bool(combat.fight.actor and not combat.fight.actor.is_player)


# fmt: off
NEXT = Command(msg("Next turn"), ("N",), _next, "next", _open)
UNDO = Command(msg("Undo"), ("Ctrl+Z",), _undo, "undo",
    lambda c: c.live.history.can_undo or c.prompt)
REDO = Command(msg("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), lambda c: c.live.redo(), "redo",
    lambda c: c.live.history.can_redo)
END = Command(msg("End the fight"), ("Ctrl+E",), lambda c: c.do(do.End()), "flag", _open)
ATTACK = Command(msg("Attack…"), ("A",), attacking.attack, "sword", _acting)
DAMAGE = Command(msg("Damage…"), ("D",), tending.damage, "damage", _chosen())
HEAL = Command(msg("Heal…"), ("H",), tending.heal, "heart", _chosen())
CONDITION = Command(msg("Condition…"), ("C",), afflicting.add_condition, "condition", _chosen())
JOIN = Command(msg("Add…"), ("J",), roster.join, "join", _open)
NOTE = Command(msg("Add a note…"), ("Ctrl+N",), tools.add_note, "note", _open)
PRINT = Command(msg("Print the log…"), ("Ctrl+P",), tools.print_log, "print", looks=True)
DICE = Command(msg("Dice box"), ("Ctrl+R",), lambda c: c.ask(tools.DiceBox(c)), "dice")
PALETTE = Command(msg("Find a command or creature"), ("Ctrl+K",), _summon("palette"), "search")
SHEET = Command(msg("Shortcuts"), ("F1", "?"), _summon("shortcuts"), "keyboard", looks=True)
PLAYERS = Command(msg("Player window"), ("F8",), _summon("players"), "screen", looks=True)
PLAY = Command(msg("Play this turn"), ("Ctrl+Return",), _summon("play"), "robot", _acting)
PLAY_ALL = Command(msg("Play all enemies"), ("Ctrl+Shift+Return",), _summon("play all"), "robot",
    _is_npc_turn)

_FIGHT = (
    UNDO,
    REDO,
    JOIN,
    Command(msg("Add someone unprepared…"), ("Shift+J",), roster.join_unprepared, "add", _open),
    Command(msg("Add a board"), (), _summon("new board"), "grid",
        lambda c: _open(c) and c.fight.board is None),
    Command(msg("Remove the board"), (), lambda c: c.do(do.SetBoard(None)), "eraser", _open,
        lambda c: c.fight.board is not None),
    NOTE,
    PRINT,
    END,
    Command(msg("Pause and close"), ("Ctrl+W",), lambda c: c.window.close(), "pause", looks=True),
)
_TURN = (
    NEXT,
    Command(msg("Next turn, past the group"), ("Shift+N",), roster.pass_group, "next", _running,
        lambda c: c.game.initiative_dice),
    Command(msg("Delay the turn…"), ("Shift+D",), roster.delay, "pause", _acting),
    Command(msg("Act out of turn…"), ("O",), roster.act_out_of_turn, "pointer", _running),
    PLAY,
    PLAY_ALL,
    Command(msg("Tactics…"), (), _summon("tactics"), "target", looks=True),
)
_ATTACK = (
    ATTACK,
    Command(msg("Multiattack…"), ("M",), attacking.attack_with("routine"), "sword",
        lambda c: _acting(c) and attacking.has("routine")(c)),
    Command(msg("The whole group attacks…"), ("G",), attacking.group_attack, "party",
        lambda c: _acting(c) and c.actor and c.use and c.use.kind != "effect"
        and len(kin(c.fight, c.actor)) > 1),
    Command(msg("Use a spell or effect…"), ("S",), attacking.attack_with("effect"), "spell",
        lambda c: _acting(c) and attacking.has("effect")(c)),
    Command(msg("Apply what the hit brings"), ("X",), attacking.follow_up, "dice",
        lambda c: _open(c) and follow_ups(c.fight, c.step)),
    Command(msg("Change weapon…"), ("W",), lining_up.change_weapon, "bow",
        lambda c: _acting(c) and c.use),
    Command(msg("Change target…"), ("T",), lining_up.change_target, "target", _aiming),
    Command(msg("The target's cover…"), ("V",), lining_up.change_cover, "wall", _aiming, _has_grid),
    Command(msg("Advantage…"), ("E",), lining_up.change_edge, "chevron-up", _acting,
        lambda c: c.game.has_edge),
    Command(msg("The target's distance…"), ("Z",), lining_up.change_distance, "link",
        lambda c: _aiming(c) and lining_up.given_distance(c) is not None,
        lambda c: not _has_grid(c)),
    Command(msg("Why this number?"), ("Y",), tools.explain, "help", looks=True),
)
_EFFECTS = (
    DAMAGE,
    HEAL,
    Command(msg("Temporary hit points…"), ("Shift+H",), tending.give_temporary, "heart", _chosen(),
        lambda c: c.game.health.has_temporary),
    CONDITION,
    Command(msg("End a condition…"), ("Shift+C",), afflicting.remove_condition, "close",
        _anyone(lambda f: f.conditions)),
    Command(msg("Lose a shield or weapon…"), ("L",), belongings.lose, "shield-lost",
        _anyone(lambda f: f.held(sheet.SHIELDS) or f.held(sheet.WEAPONS))),
    Command(msg("Pick up…"), ("U",), belongings.pick_up, "shield", _anyone(lambda f: f.lost)),
    Command(msg("The game's own actions…"), ("K",), belongings.special, "book", _chosen(),
        lambda c: c.game.all_specials),
)
COMBATANT = (
    Command(msg("Show someone's sheet…"), ("I",), roster.inspect, "character", _chosen()),
    Command(msg("Facing…"), ("F",), lining_up.change_facing, "turn", _chosen(),
        lambda c: c.game.has_facing),
    Command(msg("Go to an Eido…"), ("Shift+Z",), roster.go_to_zone, "move", _chosen(),
        lambda c: isinstance(c.fight.board, Zones)),
    Command(msg("Cover against everyone…"), ("Shift+V",), lining_up.change_all_cover, "wall",
        _chosen(), _has_grid),
    Command(msg("Spend or restore a pool…"), ("P",), belongings.spend, "spell", _chosen(pools)),
    Command(msg("Ready or put away gear…"), ("Shift+W",), belongings.equip, "gear", _chosen()),
    Command(msg("Pin a reminder…"), ("Shift+P",), belongings.pin, "pin",
        _chosen(lambda f: f.held(sheet.TRAITS))),
    Command(msg("Override a number…"), ("Shift+Y",), tools.override, "edit", _chosen()),
    Command(msg("Rename…"), ("F2",), roster.rename, "edit", _chosen()),
    Command(msg("Change team…"), ("Shift+T",), roster.change_team, "party", _chosen()),
    Command(msg("Edit initiative…"), ("Shift+I",), roster.set_initiative, "dice", _chosen(),
        lambda c: c.game.initiative_dice),
    Command(msg("Move up the order"), ("Ctrl+Up",), roster.shift(-1), "chevron-up", _chosen()),
    Command(msg("Move down the order"), ("Ctrl+Down",), roster.shift(1), "chevron-down", _chosen()),
    Command(msg("Secret from the players"), ("Shift+S",), roster.toggle_secret, "", _chosen(),
        checked=lambda c: c.selected and c.selected.secret),
    Command(msg("Gives no cover"), (), roster.toggle_cover, "", _chosen(),
        lambda c: c.fight.grid, lambda c: c.selected and not c.selected.gives_cover),
    Command(msg("Leave the fight"), ("Shift+Del",), roster.leave, "leave", _chosen()),
)
_DICE = (
    DICE,
    _habit(msg("Players roll their own dice"), habits.PLAYERS_ROLL),
    _habit(msg("The GM rolls real dice too"), habits.GM_ROLLS),
    Command(msg("Swap rolled and typed dice, once"), ("Ctrl+D",), _swap,
        checked=lambda c: c.swapped, looks=True),
    _habit(msg("Type totals, not dice"), habits.TOTALS),
    _habit(msg("Newcomers roll their hit points"), habits.ROLLED_HEALTH,
        lambda c: not c.game.health.wounds),
)
_VIEW = (
    PALETTE,
    Command(msg("Go to the board"), ("B",), _summon("board"), "grid", _always,
        lambda c: c.fight.board is not None, looks=True),
    Command(msg("Combatants' cards"), ("F4",), _summon("cards"), "party", looks=True),
    Command(msg("Forecast"), ("F5",), _summon("forecast"), "chart", looks=True),
    Command(msg("Odds table"), ("F6",), _summon("odds"), "target", looks=True),
    PLAYERS,
    Command(msg("Switch the log to or from the players' version"), ("F9",), _summon("version"),
        "eye", looks=True),
    Command(msg("View the step before"), ("Alt+Left",), _viewing(-1), "chevron-left", looks=True),
    Command(msg("View the step after"), ("Alt+Right",), _viewing(1), "chevron-right",
        lambda c: c.viewing, looks=True),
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
EVERY = tuple(command for _, commands in MENUS for command in commands)


def can_run(combat: Combat, command: Command) -> bool:
    return bool(command.offered(combat) and command.when(combat))


def run(combat: Combat, command: Command) -> None:
    if combat.viewing and not command.looks:
        combat.view(None)
    if combat.prompt and not combat.prompt.waits:
        combat.ask(None)
    if can_run(combat, command):
        combat.attempt(lambda: command.run(combat))
