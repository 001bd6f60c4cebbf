"""A prepared encounter."""

from collections import Counter
from collections.abc import Mapping

from broquel.core import sheet
from broquel.core.board.files import Board, read_board, read_point, write_board
from broquel.core.board.grid import Grid
from broquel.core.board.reach import FACINGS, Facing
from broquel.core.errors import BadInput
from broquel.core.fields import (
    Checked,
    Choice,
    Flag,
    Option,
    Record,
    Records,
    Shape,
    Text,
    Whole,
    entries,
)
from broquel.core.fight.actions import Join
from broquel.core.fight.movement import FACING_LABELS
from broquel.core.fight.state import MAX_COMBATANTS, Place
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.names import numbered

MAX_SCRIPT = 100_000


def read_place(value: object) -> Place:
    return sheet.NAME.read(value) if isinstance(value, str) else read_point(value)


def _stored_place(value: object) -> object:
    place = read_place(value)
    return place if isinstance(place, str) else list(place)


CHARACTER = Text("character", msg("Character"), required=True)
"""Its id. In an exchange file, its name will do."""
ALIAS = Text("name", msg("Name"))
TEAM = Text("team", msg("Team"))
AT = Checked("at", msg("Place"), reader=_stored_place)
FACING = Choice(
    "facing", msg("Facing"), "N", options=tuple(Option(f, FACING_LABELS[f]) for f in FACINGS)
)
ELEVATION = Whole("elevation", msg("Elevation"))
SECRET = Flag("secret", msg("Secret"))
ROLL_HEALTH = Flag("roll_hp", msg("Roll its hit points"))
COMBATANT = Shape(sheet.ID, CHARACTER, ALIAS, TEAM, AT, FACING, ELEVATION, SECRET, ROLL_HEALTH)

COMBATANTS = Records("combatants", msg("Combatants"), shape=COMBATANT, most=MAX_COMBATANTS)
BOARD = Checked("board", msg("Board"), reader=lambda value: write_board(read_board(value)))
SCRIPT = Checked("script", msg("Script"), (), reader=lambda value: entries(value, MAX_SCRIPT))
ENCOUNTER = Shape(sheet.ID, sheet.NAME, sheet.NOTES, sheet.TAGS, BOARD, COMBATANTS, SCRIPT)


def board_of(game: Game, encounter: Record) -> Board | None:
    if BOARD.of(encounter) is None:
        return None
    board = read_board(BOARD.of(encounter))
    if isinstance(board, Grid) != (game.space == "grid"):
        wanted = "rows" if game.space == "grid" else "links"
        raise BadInput(msg("this game's board is given by “{key}”", key=wanted), BOARD.key)
    return board


def facing_of(record: Record) -> Facing:
    return next(facing for facing in FACINGS if facing == FACING.of(record))


def joining(entry: Record, character: Record, name: str = "") -> Join:
    """The action by which an entry of `combatants` comes into a fight."""
    return Join(
        character,
        name or ALIAS.of(entry),
        TEAM.of(entry),
        at=None if AT.of(entry) is None else read_place(AT.of(entry)),
        facing=facing_of(entry),
        elevation=ELEVATION.of(entry),
        secret=SECRET.of(entry),
        roll_health=ROLL_HEALTH.of(entry),
    )


def combatant_names(encounter: Record, characters: Mapping[str, Record]) -> list[str]:
    """A name for each entry: its own, or its character's, numbered where there are several."""
    listed = COMBATANTS.of(encounter)
    bases = ["" if ALIAS.of(e) else sheet.NAME.of(character_of(e, characters)) for e in listed]
    taken = [ALIAS.of(entry) for entry in listed if ALIAS.of(entry)]
    copies = Counter(base for base in bases if base)
    names = {}
    for base in sorted(copies, key=lambda name: copies[name]):
        is_free = copies[base] == 1 and base not in taken
        names[base] = [base] if is_free else numbered(base, taken, copies[base])
        taken += names[base]
    return [
        ALIAS.of(entry) or names[base].pop(0) for entry, base in zip(listed, bases, strict=True)
    ]


def character_of(entry: Record, characters: Mapping[str, Record]) -> Record:
    if CHARACTER.of(entry) not in characters:
        raise BadInput(msg("it has a character that is no longer in the campaign"))
    return characters[CHARACTER.of(entry)]
