"""The fights in an exchange file. Replaying a log asks no rules, so all of it is checked here."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from string import Formatter
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import astuple, replace

from broquel.core import sheet
from broquel.core.board.files import Board, read_board, write_board
from broquel.core.board.grid import Grid, check_size
from broquel.core.campaign import SavedFight, spooled_fights
from broquel.core.errors import BadInput, at
from broquel.core.explained import Term
from broquel.core.fields import Record, Shape, place_of
from broquel.core.fight.events import Amend, Enter, Event, Painted, Update, WallsChanged, applied
from broquel.core.fight.state import MAX_COMBATANTS, Combatant, Fight, Place, alone
from broquel.core.game import Game
from broquel.core.messages import Message, msg
from broquel.core.progress import Progress
from broquel.systems import GAME, game_by

_LARGEST = 10**9


def read_fights(game: Game, values: Sequence[object], progress: Progress) -> Sequence[SavedFight]:
    fights, ids = spooled_fights(), set()
    for position, entry in enumerate(values):
        progress(position, len(values))
        with at(place_of(entry, position)):
            fight = _read_fight(game, entry)
            if fight.id in ids:
                raise BadInput(msg("its id “{id}” is used twice", id=fight.id))
        ids.add(fight.id)
        fights.append(fight)
    return fights


def _damaged(detail: object) -> BadInput:
    return BadInput(msg("its log is damaged ({detail})", detail=str(detail)[:200]))


def _require(holds: object, key: str) -> None:
    if not holds:
        raise _damaged(key)


def _read_fight(campaigns: Game, value: object) -> SavedFight:
    """`campaigns` is the campaign's game. A fight may have other rules."""
    try:
        saved = msgspec.convert(value, SavedFight, str_keys=True)
        if saved.started:
            datetime.fromisoformat(saved.started)
    except (msgspec.ValidationError, ValueError) as error:
        raise _damaged(error) from None
    _require(saved.id, "id")
    _require(1 <= saved.cursor <= len(saved.steps), "cursor")
    fight, game = Fight(), campaigns
    for number, step in enumerate(saved.steps, 1):
        with at(msg("step {n}", n=number)):
            for event in step.events:
                if isinstance(change := event.change, Amend) and (
                    change.system or change.rules is not UNSET
                ):
                    game = _game_of(campaigns, applied(fight, change))
                fight = _after(game, fight, event)
            _check_state(game, fight)
    return saved


def _game_of(campaigns: Game, fight: Fight) -> Game:
    if fight.system != campaigns.key and GAME not in (*fight.rules, *campaigns.rules):
        raise BadInput(msg("it is a fight of another game"))
    return game_by(fight.system, fight.rules)


def _after(game: Game, fight: Fight, event: Event) -> Fight:
    _check_values(event)
    change = event.change
    _require(not isinstance(change, Update) or change.who in fight.combatants, "who")
    if isinstance(change, Painted):
        _require(fight.grid and all(fight.grid.contains(p) for p, _ in change.cells), "cells")
    if isinstance(change, WallsChanged):
        _require(fight.grid, "walls")
        _check_board(game, Grid(1, 1, walls=change.added))
    later = applied(fight, change)
    if isinstance(change, Enter):
        _check_combatant(game, change.combatant)
        _require(change.combatant.true_form is None, "true_form")
    elif isinstance(change, Update):
        _check_combatant(game, later.combatants[change.who], change.sheet is not UNSET)
        if change.true_form:
            _check_combatant(game, replace(later.combatants[change.who], out=False).as_itself)
    elif isinstance(change, Amend):
        _check_setting(game, change)
    if follow_up := event.follow_up:
        _require({follow_up.who, follow_up.target} <= later.combatants.keys(), "follow_up")
    return later


def _check_values(event: Event) -> None:
    """Every message, term and number in it. Most of a large import's time is spent here."""
    pending: list[Any] = [event]
    for part in pending:
        kind = type(part)
        if kind is str or part is None or part is UNSET:
            continue
        if kind is int:
            _require(abs(part) <= _LARGEST, str(part))
        elif kind is dict:
            pending += part.values()
        elif kind is tuple or kind is list:
            pending += part
        elif kind is Message:
            _check_message(part)
            pending += part.args.values()
        elif isinstance(part, Struct):
            if isinstance(part, Term):
                _require(part.parts or (part.times == 1 and not part.halved), "working")
            pending += astuple(part)


def _check_message(message: Message) -> None:
    _require(not message.plural or isinstance(message.args.get("n"), int), message.key)
    for template in (message.key, message.plural, *message.translations.values()):
        for name, count in _argument_names(template).items():
            _require(name in message.args, template)
            # A nested message that is repeated could double in length at each level.
            _require(count == 1 or not _has_messages(message.args[name]), template)


@lru_cache(1024)
def _argument_names(template: str) -> Counter[str]:
    """A template may only name its arguments: a format could reach into them, or fill memory."""
    try:
        fields = [field[1:] for field in Formatter().parse(template) if field[1] is not None]
    except ValueError:
        raise _damaged(template) from None
    for name, spec, conversion in fields:
        _require(name and name.isidentifier() and not spec and not conversion, template)
    return Counter(name or "" for name, _, _ in fields)


def _has_messages(argument: object) -> bool:
    return isinstance(argument, Message) and any(
        isinstance(inner, Message) for inner in argument.args.values()
    )


def _check_record(shape: Shape, record: Record, key: str) -> None:
    """Rule code takes a stored record as it stands, so reading it must change nothing."""
    with at(key):
        checked = shape.read({sheet.NAME.key: key, **record} if "name" in shape.by_key else record)
    stored = msgspec.to_builtins(record)
    for name, value in stored.items():
        _require(name in checked and msgspec.to_builtins(checked[name]) == value, f"{key}.{name}")


def _check_combatant(game: Game, fighter: Combatant, is_new_sheet: bool = True) -> None:
    with at(fighter.name[:200]):
        _require(fighter.id, "id")
        if is_new_sheet:
            _check_record(game.schema.character, fighter.sheet, "sheet")
        for condition in fighter.conditions:
            _check_record(game.schema.condition, condition.rules, "conditions")
        counts = game.health.entering(alone({}))
        _require(counts.keys() <= fighter.health.keys(), "health")
        _require(all(n >= 0 for n in (*fighter.health.values(), *fighter.spent.values())), "health")


def _check_setting(game: Game, change: Amend) -> None:
    if change.rulings is not UNSET:
        _check_record(game.schema.rulings, change.rulings, "rulings")
    for condition in change.conditions or ():
        _check_record(game.schema.condition, condition, "conditions")
    if change.board is not UNSET and change.board is not None:
        _check_board(game, change.board)


def _check_board(game: Game, board: Board) -> None:
    _require(isinstance(board, Grid) == (game.space == "grid"), "board")
    with at("board"):
        if isinstance(board, Grid):
            check_size(board.width, board.height)
        try:
            _require(read_board(write_board(board)) == board, "board")
        except LookupError:
            raise _damaged("board") from None


def _check_state(game: Game, fight: Fight) -> None:
    if fight.system != game.key:
        raise BadInput(msg("it is a fight of another game"))
    order, everyone = set(fight.order), fight.combatants
    _require(len(fight.present if order <= everyone.keys() else ()) <= MAX_COMBATANTS, "order")
    _require(order == everyone.keys() and len(order) == len(fight.order), "order")
    _require(order >= set(fight.waiting), "waiting")
    _require(fight.turn is None or fight.turn in order, "turn")
    _require(fight.round >= 0, "round")
    timers = [obstacle.timer for obstacle in fight.obstacles if obstacle.timer]
    _require(all(o.by in order for o in fight.obstacles if o.part_of), "obstacles")
    for fighter in everyone.values():
        timers += (condition.timer for condition in fighter.conditions if condition.timer)
        _require(fighter.gone or _is_on(fight.board, fighter.at), "at")
    _require(all(timer.of in order for timer in timers), "timer")
    cells = (point for obstacle in fight.obstacles for point, _ in obstacle.before)
    _require(all(fight.grid and fight.grid.contains(point) for point in cells), "obstacles")


def _is_on(board: Board | None, place: Place | None) -> bool:
    if place is None or board is None:
        return True
    if isinstance(board, Grid):
        return isinstance(place, tuple) and board.contains(place)
    return place in board.names
