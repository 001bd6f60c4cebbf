"""`import` and `export`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from broquel.cli.output import print_table, printable, warn
from broquel.cli.source import Commands, Source, add_command, open_source, own_game, pick, played_by
from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.errors import at
from broquel.core.file_writing import is_database, write_chunks
from broquel.core.messages import counted, msg, tr
from broquel.systems import KEYS

if TYPE_CHECKING:
    from broquel.app.library.workspace import Workspace
    from broquel.app.transfer.importing import Plan
    from broquel.exchange.report import Reading

_SUFFIXES = ".json, .csv, .xlsx, .yaml, .md"
_PATIENCE = 10
"""Seconds that an import waits for another writer to finish."""


def add_commands(commands: Commands) -> None:
    summary = tr("add files to a library: all of them, or none")
    add = add_command(commands, "import", summary, _import, file=False).add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help=tr("any file that Broquel reads, or a folder of notes"),
    )
    add("--library", required=True, type=Path, help=tr("it is made if it does not exist"))
    add(
        "--existing",
        choices=("update", "skip", "keep"),
        default="update",
        help=tr(
            "what to do with a record that is already there: update (default), skip, keep both"
        ),
    )
    add(
        "--health",
        choices=("take", "keep"),
        default="take",
        help=tr("where carried health differs: take the file's (default), or keep the library's"),
    )
    add("--lenient", action="store_true", help=tr("keep a bad cell as text, and import the rest"))
    add("--report", action="store_true", help=tr("list every part that did not become a rule"))

    summary = tr("write an exchange file, a spreadsheet or stat blocks")
    add = add_command(commands, "export", summary, _export).add_argument
    add("-o", "--output", required=True, type=Path, metavar="OUT", help=_SUFFIXES)
    add(
        "--format",
        choices=("json", "xlsx", "csv", "homebrewery", "obsidian", "yaml"),
        help=tr("by default, as the output's name ends; .md is for the Homebrewery"),
    )
    add(
        "--character",
        action="append",
        metavar="NAME",
        help=tr("only this character; it can be given several times"),
    )


def _import(options: Namespace) -> None:
    from broquel.app.library.auto_backup import back_up_before_import
    from broquel.app.library.workspace import Workspace
    from broquel.app.transfer.importing import carry_out

    library: Path = options.library
    # Bad input must leave no new library behind, so the files are read before one is made.
    planned = None if library.exists() else _plan(None, options)
    with closing(Workspace(library, create=True, wait=_PATIENCE, direct=True)) as workspace:
        # Another command may have made it meanwhile; then it is neither empty nor ours to remove.
        is_ours = workspace.library.is_new
        plan, readings = planned if planned and is_ours else _plan(workspace, options)
        if plan.changes and (problem := back_up_before_import(workspace)):
            warn(tr("The library could not be backed up") + f": {problem}")
        try:
            carry_out(workspace, plan)
        except BaseException:
            if is_ours:
                with suppress(OSError):
                    library.unlink()
            raise
    for path, reading in readings:
        _tell(path, reading, options.report)
    _tell_differences(plan)
    names = ", ".join(dict.fromkeys(f"“{head.name}”" for head in plan.heads))
    print(printable(tr("Imported into {names}. {summary}", names=names, summary=plan.summary)))


def _plan(
    workspace: "Workspace | None", options: Namespace
) -> "tuple[Plan, Sequence[tuple[Path, Reading]]]":
    from broquel.app.transfer.importing import Planner, campaign_named
    from broquel.app.transfer.sources import CHOICES, read_source
    from broquel.exchange.import_options import ImportOptions

    planner, readings = Planner(workspace, options.existing, options.health), []
    choices = workspace.setting(CHOICES, {}) if workspace else {}
    game = own_game(options)
    for path in options.files:
        target = campaign_named(planner.campaigns, options.campaign or path.stem)
        system = options.system or (target.system if target else None)
        rules = {head.system: head.rules for head in planner.campaigns if head.system not in KEYS}
        if target:
            rules[target.system] = target.rules
        settled = ImportOptions(system, choices=choices, rules=rules, own_game=game)
        for reading in read_source(path, settled, options.lenient, options.campaign or ""):
            with at(str(path)):
                played = replace(reading, campaign=played_by(game, reading.campaign))
                planner.add(played, options.campaign)
            readings.append((path, reading))
    return planner.plan(), readings


def _tell(path: Path, reading: "Reading", in_full: bool) -> None:
    from broquel.exchange.report import FATES, summary

    for finding in (*reading.warnings, *reading.unread):
        warn(f"{path}: {finding}")
    if not all(finding.is_notice for finding in reading.report):
        print(printable(f"{path}: {summary(reading.report)}"))
    if in_full:
        rows = [(f.record, f.field, FATES[f.fate]) for f in reading.report if f.fate != "rules"]
        print_table((tr("Name"), tr("Part"), tr("What became of it")), rows)


def _tell_differences(plan: "Plan") -> None:
    from broquel.app.transfer.fight_merging import EXPLANATIONS

    for line in plan.rule_notes:
        warn(str(line))
    for fight in plan.fights:
        if fight.is_notable:
            print(
                printable(
                    tr("Fight “{name}”: {news}", name=fight.name, news=EXPLANATIONS[fight.fate])
                )
            )
    if same := sum(fight.fate == "same" for fight in plan.fights):
        print(counted("{n} fight was already there.", "{n} fights were already there.", same))
    for health in plan.health:
        print(
            printable(
                tr("Carried health of {name}: {news}", name=health.name, news=health.explanation)
            )
        )


def _export(options: Namespace) -> None:
    from broquel.exchange.writing import file_chunks, format_named, left_out

    output: Path = options.output
    format = options.format or format_named(output.suffix)
    if format is None:
        options.parser.error(
            tr("the output's name must end in one of {suffixes}", suffixes=_SUFFIXES)
        )
        return
    is_part = bool(options.encounter or options.character)
    # A file's fights can only be counted by reading them, and a spreadsheet says what it lacks.
    needs_fights = not is_part and (format == "json" or not is_database(options.file))
    source = open_source(options, output, "all" if needs_fights else "none")
    campaign = _selected(source, options.character) if is_part else source.campaign

    def chunks() -> Iterator[bytes]:
        with at(str(output)):
            yield from file_chunks(campaign, format)

    write_chunks(output, chunks())
    if missing := left_out(campaign, format, 0 if is_part else source.unloaded_fights):
        warn(missing)


def _selected(source: Source, names: Sequence[str] | None) -> Campaign:
    from broquel.app.transfer.exporting import selection

    if not names:
        return selection(source.campaign, "encounters", [sheet.ID.of(source.encounter)])
    with at(str(source.path)):
        chosen = [
            pick(
                source.campaign.characters,
                sheet.NAME.of,
                name,
                msg("there is no character called “{name}”", name=name),
            )
            for name in names
        ]
    return selection(source.campaign, "characters", map(sheet.ID.of, chosen))
