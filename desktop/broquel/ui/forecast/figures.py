"""One forecast, laid out for a narrow column."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QGraphicsOpacityEffect, QWidget

from broquel.core.fight.roster import team_label
from broquel.core.game import Game
from broquel.core.messages import Words, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import decimal, joined
from broquel.forecast import report, wording
from broquel.forecast.autoplay import MAX_ROUNDS
from broquel.forecast.report import CombatantForecast, Forecast
from broquel.forecast.tally import HEALTH_BANDS
from broquel.ui.forecast.meters import chances
from broquel.ui.kit.charts import BarChart
from broquel.ui.kit.layouts import STRETCH, Section, clear, column, row, rule
from broquel.ui.kit.text import ElidedLabel, badge, label, muted, set_tip
from broquel.ui.kit.theme import styled

_TONES = {report.EASY.key: "good", report.MEDIUM.key: "accent", report.HARD.key: "warn"}
_MAX_BARS = 16
_CHART_HEIGHT = 52
_OUTDATED_OPACITY = 0.55


def _tone_of(forecast: Forecast) -> str:
    return _TONES.get(forecast.difficulty.key, "bad") if forecast.difficulty else "warn"


def _round_bars(spread: dict[int, float]) -> dict[str, float]:
    """A bar for each round, or for each run of rounds where there are many."""
    # A few stalemates at the cap would crush all the other bars into one.
    ended = {rounds: share for rounds, share in spread.items() if rounds < MAX_ROUNDS}
    likely = [rounds for rounds, share in ended.items() if share >= 0.002] or list(spread)
    first, last = min(likely), max(likely)
    step = (last - first) // _MAX_BARS + 1
    return {
        str(start) if step == 1 else f"{start}–{start + step - 1}": sum(
            spread.get(rounds, 0) for rounds in range(start, start + step)
        )
        for start in range(first, last + 1, step)
    }


class Figures(QWidget):
    def __init__(self, game: Game, *tools: QWidget) -> None:
        """`tools` go under the headline, where a short screen still shows them."""
        super().__init__()
        self._game = game
        self._faint = QGraphicsOpacityEffect(self, opacity=_OUTDATED_OPACITY)
        self._faint.setEnabled(False)
        self.setGraphicsEffect(self._faint)
        self._subject, self._margin = label(role="caption", wrap=True), muted()
        self._chance, self._verdict = label(role="title"), badge("")
        self.status = label(role="caption")
        self._book = muted(wrap=True)
        self._warning = label(role="warn", wrap=True)
        self._rounds, self._health = label(role="strong"), label(role="strong")
        self._round_chart = BarChart(tr("Spread of rounds"), _CHART_HEIGHT)
        self._health_chart = BarChart(tr("Spread of health lost"), _CHART_HEIGHT)
        self._lists = column(spacing=4)
        self._others = Section(tr("Opponents' chance to fall"), expanded=False)
        self._left_out = Section(tr("What is left out"), expanded=False)
        self._method = label(role="caption", wrap=True)
        self._meanings = "\n".join(map(render, wording.thresholds()))
        words = Section(
            tr("What the words mean"), label(self._meanings, "caption", wrap=True), expanded=False
        )
        charts = (
            (tr("Rounds"), self._rounds, self._round_chart),
            (tr("Health lost"), self._health, self._health_chart),
        )
        column(
            column(
                row((self._subject, 1), self.status),
                row(self._chance, self._margin, STRETCH, self._verdict),
                spacing=0,
            ),
            self._book,
            self._warning,
            row(*tools, STRETCH, spacing=4),
            row(
                *(
                    (column(row((ElidedLabel(name, "caption"), 1), mean), chart, spacing=3), 1)
                    for name, mean, chart in charts
                ),
                spacing=18,
            ),
            self._lists,
            rule(),
            self._method,
            column(self._others, self._left_out, words, spacing=0),
            spacing=8,
            on=self,
        )

    def mark_outdated(self) -> None:
        """Faint until the next forecast, since these figures are of another fight."""
        self._faint.setEnabled(True)

    def show_forecast(self, forecast: Forecast) -> None:
        self._faint.setEnabled(False)
        self._subject.setText(render(wording.subject(forecast)))
        self._chance.setText(percent(forecast.players_win))
        self._margin.setText(render(wording.margin(forecast)))
        self._verdict.setText(render(wording.verdict(forecast)))
        styled(self._verdict, tone=_tone_of(forecast))
        set_tip(self._verdict, self._meanings)
        self._warning.setText("\n".join(map(render, wording.warnings(forecast))))
        self._warning.setVisible(bool(self._warning.text()))
        self._rounds.setText(render(decimal(forecast.rounds_to_decide)))
        self._round_chart.set_chances(_round_bars(forecast.round_spread))
        self._health.setText(percent(forecast.health_lost))
        self._health_chart.set_chances(
            {
                percent(band / HEALTH_BANDS): forecast.health_spread.get(band, 0)
                for band in range(HEALTH_BANDS + 1)
            }
        )
        self._method.setText("\n".join(map(render, wording.assumptions(forecast))))
        self._book.setText(render(wording.by_the_book(forecast) or ""))
        self._book.setVisible(bool(self._book.text()))
        self._show_lists(forecast)

    def _show_lists(self, forecast: Forecast) -> None:
        for layout in (self._lists, self._others.body, self._left_out.body):
            clear(layout)
        if rivals := wording.rivals(forecast):
            teams = [(team_label(team), chance, "") for team, chance in rivals.items()]
            self._lists.addWidget(label(tr("Other teams' chance to win"), "caption"))
            self._lists.addLayout(chances(teams, is_danger=False))
        ours = [f for f in forecast.fates if f.is_player or f.team == forecast.party]
        others = [f for f in forecast.fates if f not in ours]
        self._lists.addWidget(label(tr("Chance to fall"), "caption"))
        falls = list(self._fall_rows(ours))
        if sum(fate.team == forecast.party for fate in ours) > 1:
            falls.append((tr("At least one"), forecast.someone_falls, ""))
        if forecast.lasting_harm:
            falls.append((wording.lasting_harm(self._game), forecast.lasting_harm, ""))
        self._lists.addLayout(chances(falls, is_danger=True))
        self._others.body.addLayout(chances([(f.name, f.falls, "") for f in others], False))
        self._others.setVisible(any(fate.falls for fate in others))
        for line in wording.left_out(forecast):
            self._left_out.body.addWidget(label(line, "caption", wrap=True))

    def _fall_rows(
        self, fates: Sequence[CombatantForecast]
    ) -> Iterator[tuple[Words, float, Words]]:
        for fate in fates:
            wounds = [
                tr("{wound} {chance}", wound=w.label, chance=percent(fate.wounds[w.key]))
                for w in self._game.health.wounds
            ]
            # A wound and its figure stay on one line.
            yield fate.name, fate.falls, joined(*(w.replace(" ", "\xa0") for w in wounds))
