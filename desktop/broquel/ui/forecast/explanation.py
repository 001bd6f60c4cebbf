"""Why a forecast says what it does, as pictures."""

from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from broquel.app.forecast.forecaster import Answer
from broquel.core.messages import Words, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import decimal
from broquel.forecast import wording
from broquel.forecast.explanation import Explanation, ExplanationRequest
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.report import Forecast
from broquel.ui.forecast.meters import amounts, chances
from broquel.ui.forecast.runner import Runner
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.layouts import STRETCH, boxed, clear, column, scrolling
from broquel.ui.kit.text import label, muted

_MOST_ROWS = 8


class ExplanationDialog(Dialog):
    def __init__(self, parent: QWidget, request: ForecastRequest) -> None:
        super().__init__(parent, tr("Why the forecast says so"))
        self.explanation: Explanation | None = None
        self._runner = Runner(self)
        self._runner.answered.connect(self._show_answer)
        self.finished.connect(self._runner.close)
        self._headline, self._status = (
            label(role="strong", wrap=True),
            muted(tr("Working…"), wrap=True),
        )
        self._charts = column(spacing=0)
        area = scrolling(boxed(column(self._charts, STRETCH)))
        self.body.addLayout(column(self._headline, (area, 1), self._status, spacing=8))
        self.add_button(tr("Close"), self.reject, "primary")
        self.resize(QSize(760, 700).boundedTo(self.screen().availableSize() * 0.9))
        self._runner.ask(ExplanationRequest(request))

    def _show_answer(self, answer: Answer) -> None:
        found = answer.result
        if not isinstance(found, Explanation):
            self._status.setText(render(answer.reason))
            return
        self.explanation = found
        self._headline.setText("\n".join(_headline(found)))
        pending = "" if found.is_last else tr("Trying changes…")
        self._status.setText(f"{render(wording.method(found.forecast))} {pending}".strip())
        grid = QGridLayout()
        grid.setHorizontalSpacing(28)
        grid.setVerticalSpacing(14)
        for number, (title, chart) in enumerate(_charts(found)):
            grid.addLayout(
                column(label(title, "caption"), chart, STRETCH, spacing=4), *divmod(number, 2)
            )
            grid.setColumnStretch(number % 2, 1)
        clear(self._charts)
        self._charts.addWidget(boxed(grid))


def _headline(found: Explanation) -> Iterator[str]:
    yield render(wording.headline(found.forecast))
    if span := found.range_of_play:
        yield tr(
            "From {low} against ruthless play to {high} against careless play.",
            low=percent(span[0]),
            high=percent(span[1]),
        )
    if found.is_last and (greatest := found.greatest):
        yield tr("The change that moves it most: {change}.", change=greatest.change)


def _charts(found: Explanation) -> Iterator[tuple[Words, QLayout]]:
    forecast = found.forecast
    for title, name in (
        (tr("Harm dealt, on average"), "dealt"),
        (tr("Harm taken, on average"), "taken"),
    ):
        ranked = sorted(((getattr(f, name), f.name) for f in forecast.fates), reverse=True)
        rows = [(who, harm, decimal(harm)) for harm, who in ranked[:_MOST_ROWS]]
        yield title, amounts(rows, is_danger=name == "taken")
    party = [fate for fate in forecast.fates if fate.team == forecast.party]
    if forecast.someone_falls:
        yield tr("Falls first"), chances([(f.name, f.falls_first, "") for f in party], True)
    if any(fate.dies for fate in party):
        yield tr("Dies"), chances([(f.name, f.dies, "") for f in party], True)
    if spent := list(_spent(forecast)):
        yield tr("Spent, on average"), amounts(spent, is_danger=False)
    ranked_variants = sorted(found.variants, key=found.moved_by, reverse=True)
    changes: list[tuple[Words, float, Words]] = [
        (
            v.change,
            v.forecast.players_win,
            tr("{share} of health lost", share=percent(v.forecast.health_lost)),
        )
        for v in ranked_variants
    ]
    if changes:
        yield tr("Chance to win, with one change"), chances(changes, is_danger=False)


def _spent(forecast: Forecast) -> Iterator[tuple[Words, float, Words]]:
    for fate in forecast.fates:
        for pool, mean, full in fate.spends:
            name = tr("{field}: {value}", field=fate.name, value=pool)
            yield name, mean / full, tr("{done} of {total}", done=decimal(mean), total=full)
