"""What the commands share: the FILE that they read, and its options."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from broquel.cli.output import warn
from broquel.core import encounter, sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput, at
from broquel.core.fields import Record
from broquel.core.fight.history import History
from broquel.core.file_writing import is_database
from broquel.core.game import Game
from broquel.core.languages import LANGUAGES
from broquel.core.messages import Message, msg, tr
from broquel.core.names import fold, suggesting
from broquel.core.opening import new_fight
from broquel.core.rolling import Roller
from broquel.systems import GAME, KEYS, game_by, game_of

if TYPE_CHECKING:
    Commands = _SubParsersAction[ArgumentParser]
else:
    Commands = _SubParsersAction

T = TypeVar("T")
Fights = Literal["none", "latest", "all"]
"""Those that a command needs. `latest` is of `--encounter`, if that is given."""


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[Namespace], None], file: bool = True
) -> ArgumentParser:
    """A command with the options that all have. `run` raises `BroquelError` for bad input."""
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run, parser=parser)
    add = parser.add_argument
    if file:
        add(
            "file",
            type=Path,
            metavar="FILE",
            help=tr("an exchange file, a library, or any file to import"),
        )
        add("--encounter", metavar="NAME", help=tr("which encounter; the first by default"))
    add("--campaign", metavar="NAME", help=tr("which campaign of a library"))
    add(
        "--system",
        choices=KEYS,
        help=tr("the game, where the file does not say"),
    )
    add("--game", type=Path, metavar="GAMEFILE", help=tr("play by this game file"))
    add("--lang", choices=list(LANGUAGES), help=tr("the language; the system's by default"))
    return parser


def pick(candidates: Sequence[T], name_of: Callable[[T], str], name: str, unknown: Message) -> T:
    """The one called `name`: exactly, or else blind to case and accents."""
    exact = [c for c in candidates if name_of(c) == name]
    found = exact or [c for c in candidates if fold(name_of(c)) == fold(name)]
    if not found:
        raise BadInput(suggesting(unknown, name, map(name_of, candidates)))
    return found[0]


class Source(Struct, frozen=True):
    path: Path
    campaign: Campaign
    game: Game
    chosen: Record | None
    """The encounter that `--encounter` names."""
    unloaded_fights: int = 0
    """How many more fights the library has than `campaign` was loaded with."""

    @property
    def encounter(self) -> Record:
        """The chosen encounter, or the first; with none, a meeting of all the characters."""
        if self.chosen or self.campaign.encounters:
            return self.chosen or self.campaign.encounters[0]
        listed = [{encounter.CHARACTER.key: sheet.ID.of(c)} for c in self.campaign.characters]
        return {sheet.NAME.key: self.campaign.name, encounter.COMBATANTS.key: listed}

    def fight(self, roller: Roller) -> History:
        with at(str(self.path), sheet.NAME.of(self.encounter)):
            return new_fight(self.campaign, self.game, self.encounter, roller)


def open_source(options: Namespace, output: Path | None = None, fights: Fights = "none") -> Source:
    """`output` is the file that the command will write, which must be another."""
    path: Path = options.file
    game = own_game(options)
    if is_database(path):
        with at(str(path)):
            campaign, unloaded = _from_library(path, options, fights)
    else:
        campaign, unloaded = _from_file(path, options.system, game, fights), 0
    with at(str(path)):
        campaign = played_by(game, campaign)
    if output and output.exists() and output.samefile(path):
        raise BadInput(msg("it is the file being read: give another name"), str(output))
    chosen = None
    if name := options.encounter:
        with at(str(path)):
            unknown = msg("there is no encounter called “{name}”", name=name)
            chosen = pick(campaign.encounters, sheet.NAME.of, name, unknown)
    return Source(path, campaign, game_of(campaign), chosen, unloaded)


def own_game(options: Namespace) -> Record | None:
    """The record of the file that `--game` names."""
    if options.game is None:
        return None
    from broquel.exchange.game_files import read_game_file

    return read_game_file(options.game)


def played_by(game: Record | None, campaign: Campaign) -> Campaign:
    """The campaign under that game and its own house rules, if it was read by another."""
    if game is None or campaign.rules.get(GAME) == game:
        return campaign
    from broquel.app.refitting import refitted_campaign

    campaign, kept = refitted_campaign(campaign, game_by("", {**campaign.rules, GAME: game}))
    for line in kept:
        warn(str(line))
    return campaign


def _from_file(path: Path, system: str | None, game: Record | None, fights: Fights) -> Campaign:
    from broquel.exchange.import_options import ImportOptions
    from broquel.exchange.reading import read_file

    options = ImportOptions(own_game=game)
    reading = read_file(path, system, options=options, needs_fights=fights != "none")
    for notice in reading.warnings:
        warn(str(notice))
    return reading.campaign


def _from_library(path: Path, options: Namespace, fights: Fights) -> tuple[Campaign, int]:
    """The campaign, and the number of its fights that were not loaded."""
    from broquel.app.library.campaign_store import CampaignStore
    from broquel.app.library.workspace import Workspace
    from broquel.app.loading import count_fights, latest_fight, load_campaign

    system, name = options.system, options.campaign
    with closing(Workspace(path, read_only=True)) as workspace:
        heads = [head for head in workspace.campaigns() if system in (None, head.system)]
        if name:
            unknown = msg("there is no campaign called “{name}”", name=name)
            heads = [pick(heads, lambda head: head.name, name, unknown)]
        if not heads:
            raise BadInput(msg("the library has no such campaign"))
        if len(heads) > 1:
            names = ", ".join(f"“{head.name}”" for head in heads)
            raise BadInput(msg("choose one of its campaigns with --campaign: {names}", names=names))
        store = CampaignStore(workspace, heads[0].id)
        if fights == "all":
            return load_campaign(store), 0
        ids = latest_fight(store, options.encounter or "") if fights == "latest" else []
        return load_campaign(store, ids), count_fights(store) - len(ids)


def add_tactics(parser: ArgumentParser) -> None:
    keys = ("sound", "ruthless", "careless", "nearest", "weakest", "random")
    parser.add_argument("--tactics", choices=keys, default=keys[0], help=tr("how everyone plays"))
