"""`broquel sheet`, `pack`, `map`, `log` and `reference`: the documents."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from broquel.cli.output import warn
from broquel.cli.source import Commands, Source, add_command, open_source, pick
from broquel.core import encounter, sheet
from broquel.core.board.cell_sizes import CELL_SIZES
from broquel.core.errors import at
from broquel.core.fields import Record
from broquel.core.fight.history import History
from broquel.core.file_writing import write_file
from broquel.core.game import Game
from broquel.core.messages import msg, tr
from broquel.core.names import fold
from broquel.systems import game_of

if TYPE_CHECKING:
    from broquel.pdf.painting import Printed

_SAMPLE_SEED = 1


def add_commands(commands: Commands) -> None:
    def document(name: str, summary: str, run: Callable[[Namespace], None]) -> ArgumentParser:
        parser = add_command(commands, name, summary, run)
        add = parser.add_argument
        add(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="OUT.pdf",
            help=tr("the file to write"),
        )
        add("--paper", choices=("a4", "letter"), help=tr("the paper; the locale's by default"))
        return parser

    parser = document("sheet", tr("character sheets or NPC cards, as a PDF"), _sheet)
    parser.add_argument(
        "--character",
        action="append",
        metavar="NAME",
        help=tr("only this character; give it again for more"),
    )
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--cards", action="store_true", help=tr("cards, in place of sheets"))
    kinds.add_argument("--blank", action="store_true", help=tr("a blank sheet for the file's game"))
    parser.add_argument(
        "--working", action="store_true", help=tr("show how each number of a sheet is worked out")
    )
    document("pack", tr("an encounter's pack, as a PDF"), _pack)
    add = document("map", tr("an encounter's map for miniatures, as a PDF"), _map).add_argument
    add("--cell", choices=list(CELL_SIZES), default="inch", help=tr("the size of a cell"))
    add("--gm", action="store_true", help=tr("with the walls, the doors and the starting places"))
    add("--walls", action="store_true", help=tr("the players' map, with walls over its picture"))
    add = document("log", tr("a fight's log, as a PDF or as Markdown (OUT.md)"), _log).add_argument
    add("--players", action="store_true", help=tr("the players' version"))
    add("--auto", action="store_true", help=tr("play the encounter to its end, and log that"))
    add("--seed", type=int, default=0, metavar="N", help=tr("roll another run of dice"))
    document("reference", tr("the game's rules and the campaign's rulings, as a PDF"), _reference)


def _write(path: Path, printed: "Printed") -> None:
    write_file(path, printed.content)
    for warning in printed.warnings:
        warn(warning)


def _open(options: Namespace) -> Source:
    return open_source(options, options.output)


def _characters(source: Source, names: list[str] | None) -> list[Record]:
    """Those that are named, or else those of the chosen encounter, or else all."""
    everyone = source.campaign.characters
    if names:
        return [
            pick(
                everyone,
                sheet.NAME.of,
                name,
                msg("there is no character called “{name}”", name=name),
            )
            for name in names
        ]
    if source.chosen:
        ids = set(map(encounter.CHARACTER.of, encounter.COMBATANTS.of(source.chosen)))
        return [character for character in everyone if sheet.ID.of(character) in ids]
    return list(everyone)


def _sheet(options: Namespace) -> None:
    from broquel.app import printing

    source = _open(options)
    print_options = printing.PrintOptions(options.paper or "", working=options.working)
    with at(str(source.path)):
        if options.blank:
            printed = printing.blank_sheet(source.campaign, print_options)
        else:
            make = printing.cards if options.cards else printing.sheets
            printed = make(source.campaign, _characters(source, options.character), print_options)
    _write(options.output, printed)


def _pack(options: Namespace) -> None:
    from broquel.app import printing

    source, print_options = _open(options), printing.PrintOptions(options.paper or "")
    with at(str(source.path), sheet.NAME.of(source.encounter)):
        printed = printing.pack(source.campaign, source.encounter, print_options)
    _write(options.output, printed)


def _map(options: Namespace) -> None:
    from broquel.app import printing

    source = _open(options)
    print_options = printing.PrintOptions(
        options.paper or "", cell=options.cell, walls=options.walls
    )
    with at(str(source.path), sheet.NAME.of(source.encounter)):
        printed = printing.battle_map(source.campaign, source.encounter, options.gm, print_options)
    _write(options.output, printed)


def _reference(options: Namespace) -> None:
    from broquel.app import printing

    print_options = printing.PrintOptions(options.paper or "")
    _write(options.output, printing.reference(_open(options).campaign, print_options))


def _fought(source: Source, options: Namespace) -> History:
    """The latest fight that the file keeps (of `--encounter`, if given), or else the script's."""
    from broquel.cli.scripted import played

    for saved in () if options.auto else reversed(source.campaign.fights):
        if not source.chosen or fold(saved.name) == fold(sheet.NAME.of(source.chosen)):
            return History(saved.steps, saved.cursor)
    return played(source, options.seed, options.auto)[0]


def _log(options: Namespace) -> None:
    from broquel.app import printing

    source = open_source(options, options.output, "none" if options.auto else "latest")
    told = (source.game, _fought(source, options), source.campaign.name, options.players)
    if options.output.suffix.lower() == ".md":
        write_file(options.output, printing.log_markdown(*told).encode())
    else:
        _write(options.output, printing.log(*told, printing.PrintOptions(options.paper or "")))


def write_log(game: Game, history: History, path: Path, campaign: str = "") -> None:
    from broquel.app import printing

    _write(path, printing.log(game, history, campaign))


def print_sample(folder: Path) -> None:
    """Fight the first sample encounter to its end, and write its sheets and its log."""
    from broquel.app import printing
    from broquel.app.samples import sample_campaigns
    from broquel.cli.scripted import played

    campaign = sample_campaigns()[0]
    source = Source(folder, campaign, game_of(campaign), campaign.encounters[0])
    history, _ = played(source, _SAMPLE_SEED, auto=True)
    sheets, log = (folder / f"broquel-sample-{name}.pdf" for name in ("sheets", "log"))
    _write(sheets, printing.sheets(campaign, _characters(source, None)))
    write_log(source.game, history, log, campaign.name)
    print(tr("The sample fight's sheets are in {path}", path=str(sheets.resolve())))
    print(tr("Its log is in {path}", path=str(log.resolve())))
