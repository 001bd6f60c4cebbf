"""Every document, from values to the bytes of a PDF, in the present language.

Nothing here reads the library, so it can run on any thread. Only a pack needs the forecast,
which is slow to import.
"""

from collections.abc import Sequence

from msgspec import Struct

from broquel.app.paper_size import local_paper
from broquel.core.board.cell_sizes import CELL_SIZES
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput, Refused
from broquel.core.fields import Record
from broquel.core.fight.history import History
from broquel.core.game import Game
from broquel.core.messages import Words, msg
from broquel.core.opening import new_fight
from broquel.core.progress import Progress, no_progress
from broquel.core.rolling import RandomDice
from broquel.pdf import cards as pdf_cards
from broquel.pdf import logs, maps
from broquel.pdf import reference as pdf_reference
from broquel.pdf import sheets as pdf_sheets
from broquel.pdf.log_text import LogText
from broquel.pdf.markdown import markdown
from broquel.pdf.pages import Pager
from broquel.pdf.painting import Printed
from broquel.systems import game_of

_SEED = 0
"""A pack's dice are fixed, so that the same encounter gives the same file."""


class PrintOptions(Struct, frozen=True):
    paper: str = ""
    """`a4` or `letter`; by default, the user's usual one."""
    progress: Progress = no_progress
    cell: str = "inch"
    """The size of a map's cells: a key of `CELL_SIZES`."""
    working: bool = False
    """A sheet shows how each number is worked out, and on whose word."""
    walls: bool = False
    """The players' map has the walls even over a picture."""

    def pager(self) -> Pager:
        return Pager(self.paper or local_paper(), self.progress)


_USUAL = PrintOptions()


def _some(characters: Sequence[Record]) -> Sequence[Record]:
    if not characters:
        raise BadInput(msg("there is no character to print"))
    return characters


def sheets(
    campaign: Campaign, characters: Sequence[Record], options: PrintOptions = _USUAL
) -> Printed:
    game, pager = game_of(campaign), options.pager()
    return pdf_sheets.sheets(pager, game, campaign, _some(characters), options.working)


def blank_sheet(campaign: Campaign, options: PrintOptions = _USUAL) -> Printed:
    return pdf_sheets.blank_sheet(options.pager(), game_of(campaign), campaign)


def cards(
    campaign: Campaign, characters: Sequence[Record], options: PrintOptions = _USUAL
) -> Printed:
    return pdf_cards.cards(options.pager(), game_of(campaign), campaign, _some(characters))


def reference(campaign: Campaign, options: PrintOptions = _USUAL) -> Printed:
    return pdf_reference.reference(options.pager(), game_of(campaign), campaign)


def pack(campaign: Campaign, encounter: Record, options: PrintOptions = _USUAL) -> Printed:
    from broquel.app.forecast import forecasting
    from broquel.forecast.report import Forecast
    from broquel.pdf.packs import PackContents, pack

    game = game_of(campaign)
    fight = new_fight(campaign, game, encounter, RandomDice(_SEED)).fight
    forecast: Forecast | Words
    try:
        forecast = forecasting.forecast_encounter(
            game, campaign, encounter, seed=_SEED, progress=options.progress, quick=True
        )
    except Refused as refusal:
        forecast = refusal.cause
    prepared = PackContents(encounter, fight, forecast)
    return pack(options.pager(), game, campaign, prepared)


def battle_map(
    campaign: Campaign, encounter: Record, for_gm: bool, options: PrintOptions = _USUAL
) -> Printed:
    fight = new_fight(campaign, game_of(campaign), encounter, RandomDice(_SEED)).fight
    if fight.grid is None:
        raise BadInput(msg("the encounter has no grid to print"))
    cell = CELL_SIZES[options.cell]
    return maps.tiled_map(options.pager(), campaign, fight, fight.grid, cell, for_gm, options.walls)


def log(
    game: Game,
    history: History,
    campaign: str,
    for_players: bool = False,
    options: PrintOptions = _USUAL,
) -> Printed:
    return logs.log(options.pager(), game, LogText(game, history, for_players), campaign)


def log_markdown(game: Game, history: History, campaign: str, for_players: bool = False) -> str:
    return markdown(LogText(game, history, for_players), campaign)
