"""`broquel forecast`: how an encounter is likely to go."""

import os
import sys
import time
from argparse import Namespace
from contextlib import closing
from typing import TYPE_CHECKING

from broquel.cli.output import print_json, print_table, printable
from broquel.cli.source import Commands, add_command, add_tactics, open_source
from broquel.core import sheet
from broquel.core.errors import BadInput, Refused, at
from broquel.core.fight.roster import team_label
from broquel.core.game import Game
from broquel.core.garbage import skip_last_collection
from broquel.core.messages import render, tr
from broquel.core.odds import percent

if TYPE_CHECKING:
    from broquel.forecast.report import Forecast

_BAR_WIDTH = 30
_QUIET_SECONDS = 1.0


def add_commands(commands: Commands) -> None:
    summary = tr("play an encounter many times, and say how it goes")
    parser = add_command(commands, "forecast", summary, _forecast)
    add = parser.add_argument
    add_tactics(parser)
    add("--json", action="store_true", help=tr("print JSON"))
    add("--fights", type=int, metavar="N", help=tr("how many fights to play"))
    add("--rested", action="store_true", help=tr("without the wounds that the party carries"))
    add("--seed", type=int, default=0, metavar="N", help=tr("the same seed gives the same dice"))


class _ProgressBar:
    """Shown on a terminal, once a run proves long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._last: int | None = None
        self._is_seen = sys.stderr.isatty()

    def show(self, done: int, total: int) -> None:
        if not self._is_seen:
            return
        mark = done * 100 // total
        if mark == self._last or time.monotonic() < self._due:
            return
        self._last = mark
        bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, ".")
        count = tr("{done} of {total}", done=done, total=total)
        print(f"[{bar}] {count}", end="\r", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._last is not None:
            print(file=sys.stderr)


def _forecast(options: Namespace) -> None:
    from broquel.app.forecast.forecasting import forecast_encounter
    from broquel.forecast.forecast_request import check_count

    if options.fights is not None:
        with at("--fights"):
            check_count(options.fights)
    skip_last_collection()
    source = open_source(options)
    game, record = source.game, source.encounter
    with at(str(source.path), sheet.NAME.of(record)), closing(_ProgressBar()) as bar:
        try:
            forecast = forecast_encounter(
                game,
                source.campaign,
                record,
                options.fights,
                options.seed,
                bar.show,
                processes=os.cpu_count() or 1,
                tactic=options.tactics,
                is_rested=options.rested,
            )
        except Refused as refusal:
            raise BadInput(refusal.cause) from None
    if options.json:
        print_json(_as_json(forecast))
    else:
        _print(game, forecast)


def _as_json(forecast: "Forecast") -> dict[str, object]:
    from broquel.forecast import wording

    return {
        "fights": forecast.fights,
        "players_win": forecast.players_win,
        "margin": forecast.margin,
        "rounds": forecast.rounds,
        "combatants": [
            {"name": f.name, "team": f.team, "falls": f.falls, "health_lost": f.health_lost}
            | ({"wounds": f.wounds} if f.wounds else {})
            for f in forecast.fates
        ],
        "teams": forecast.teams,
        "stalemates": forecast.stalemates,
        "health_lost": forecast.health_lost,
        "someone_falls": forecast.someone_falls,
        "lasting_harm": forecast.lasting_harm,
        "xp": forecast.experience,
        "difficulty": forecast.difficulty.key if forecast.difficulty else None,
        "optimistic": forecast.optimistic,
        "method": "tables" if forecast.by_tables else "engine",
        "notes": [render(line) for line in wording.caveats(forecast)],
    }


def _print(game: Game, forecast: "Forecast") -> None:
    from broquel.forecast import wording

    for line in (wording.headline(forecast), *wording.summary(forecast)):
        print(printable(render(line)))
    print()
    wounds = [wound.label for wound in game.health.wounds]
    print_table(
        [tr("Combatant"), tr("Team"), tr("Falls"), tr("Health lost"), *wounds],
        [
            [
                f.name,
                team_label(f.team),
                *map(percent, (f.falls, f.health_lost, *f.wounds.values())),
            ]
            for f in forecast.fates
        ],
    )
    print()
    for line in wording.caveats(forecast):
        print(printable(render(line)))
