"""What a sheet holds, and for which game, where nobody says."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.game import Game
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.headers import headed, with_groups
from broquel.exchange.spreadsheets.markup import plain
from broquel.exchange.spreadsheets.matching import match_columns
from broquel.exchange.spreadsheets.slots import (
    AS_TEXT,
    BY_HEADER,
    CHARACTERS,
    GAME,
    GEAR,
    LEFT_OUT,
    NOTHING,
    contents,
    slots_of,
    spellings,
)
from broquel.exchange.spreadsheets.table import Table
from broquel.exchange.spreadsheets.values import read_cell
from broquel.exchange.spreadsheets.words import phrase
from broquel.systems import GAMES, TEXT_KEYS, game_by, game_from

_SAMPLE_ROWS = 2_000
_SAMPLE_CELLS = 40


class Page:
    """A table whose header row has been found."""

    def __init__(self, table: Table, file: str) -> None:
        self.table, self.top = headed(table)
        self.faults = table.faults
        self._guesses: dict[Game, tuple[str, int]] = {}
        self.title = table.name or file
        rows = self.table.rows
        self.header_row = rows[self.top] if rows else ()
        headers = [" ".join(plain(cell).split()) for cell in self.header_row]
        headers = with_groups(headers, rows[self.top - 1] if self.top else ())
        headers += [""] * (max(map(len, rows), default=0) - len(headers))
        some = [r for r in rows[self.top + 1 :][:_SAMPLE_ROWS] if r != self.header_row]
        seen: Counter[str] = Counter()
        self.columns: dict[str, tuple[str, list[str]]] = {}
        """Each column's header and its first cells, by the key that remembers the GM's choice."""
        for position, header in enumerate(headers):
            seen[key := fold(header)] += 1
            cells = (plain(row[position]) for row in some if position < len(row) and row[position])
            said = (cell for cell in cells if fold(cell[:9]) not in words.NOTHING)
            self.columns[f"{key}#{seen[key]}"] = header, list(islice(said, _SAMPLE_CELLS))
        self.key = sha256("|".join(self.columns).encode()).hexdigest()[:16]
        # What was chosen for a column with no header holds only for sheets with the same headers.
        self.columns = {(k if c[0] else self.key + k): c for k, c in self.columns.items()}

    def guess(self, game: Game) -> tuple[str, int]:
        """What its rows are in `game`, and how many of its headers that explains."""
        if game not in self._guesses:
            self._guesses[game] = self._guess(game)
        return self._guesses[game]

    def _guess(self, game: Game) -> tuple[str, int]:
        found = {}
        for holds, label in contents(game).items():
            targets, familiar = match_columns(slots_of(game, holds), self.columns, {})
            if (holds == GEAR) == (CATEGORY in targets):
                titles = (*spellings(holds, label), *words.HEADERS.get(holds, ()))
                is_named, is_said = sheet.NAME.key in targets, phrase(self.title) in titles
                merit: float = familiar + is_named + 2 * (is_said or holds == GEAR)
                if holds == CHARACTERS and _are_all_a_weapons(targets):
                    merit -= 0.5
                if not is_named and targets[:1] and targets[0].endswith("/1"):
                    merit = 0  # A sheet that opens with "Armour", and has no names, lists armour.
                found[holds] = merit, familiar if is_named or familiar > 1 else 0
        holds = max(found, key=lambda key: found[key][0])
        return (holds, found[holds][1]) if found[holds][1] else (NOTHING, 0)

    def whole_cells(self, game: Game) -> int:
        """How many of its first cells `game` reads with nothing left over."""
        slots, count = slots_of(game, self.guess(game)[0]), 0
        targets, _ = match_columns(slots, self.columns, {})
        for (header, cells), slot in zip(
            self.columns.values(), map(slots.get, targets), strict=True
        ):
            if slot and not slot.is_whole_item and slot.option != BY_HEADER:
                for cell in cells:
                    with suppress(BadInput):
                        count += not read_cell(slot, cell, header).is_partial
        return count

    def stated_games(self) -> set[str]:
        slots = slots_of(GAMES[0], CHARACTERS)
        targets, _ = match_columns(slots, self.columns, {})
        columns = zip(self.columns.values(), targets, strict=True)
        return {fold(cell) for (_, cells), key in columns if key == GAME.key for cell in cells}


def guess_game(pages: Sequence[Page], options: ImportOptions) -> Game:
    """The game that the sheets state; or that `options` do; or whose fields the headers name."""
    if options.own_game:
        return game_from(options.own_game)
    key = _guessed_key(pages, options)
    return game_by(key, options.rules.get(key, {}))


def _guessed_key(pages: Sequence[Page], options: ImportOptions) -> str:
    likely = options.likely
    stated = {key for page in pages for key in page.stated_games()}
    if len(stated) > 1:
        raise BadInput(
            msg("its rows are for several games: {names}", names=", ".join(sorted(stated)))
        )
    if key := next(iter(stated), options.system):
        return key
    keys = dict.fromkeys(filter(None, (*TEXT_KEYS, likely)))
    games = {key: game_by(key, options.rules.get(key, {})) for key in keys}
    merits = {key: sum(page.guess(game)[1] for page in pages) for key, game in games.items()}
    best = _best(merits)
    if len(best) > 1:
        best = _best({key: sum(page.whole_cells(games[key]) for page in pages) for key in best})
    if len(best) > 1 and not likely and any(merits.values()):
        problem = msg(
            "its headers do not show which game it is for: give --system with one of {options}",
            options=", ".join(best),
        )
        raise BadInput(problem)
    return likely if likely and likely in best else best[0]


def _are_all_a_weapons(targets: Sequence[str]) -> bool:
    """Whether they would give a character nothing but a weapon, and no name for that."""
    shared = {sheet.NAME.key, sheet.NOTES.key, sheet.TAGS.key, AS_TEXT, LEFT_OUT}
    own, weapon = set(targets) - shared, f"{sheet.WEAPONS}/1/"
    is_unnamed = weapon + sheet.NAME.key not in own
    return bool(own) and is_unnamed and all(target.startswith(weapon) for target in own)


def _best(merits: dict[str, int]) -> list[str]:
    return [key for key, merit in merits.items() if merit == max(merits.values())]
