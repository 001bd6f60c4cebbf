"""Why a forecast says what it does, as pictures."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from PySide6.QtWidgets import QLayout, QWidget

from broquel.app.forecast.forecaster import Answer
from broquel.core.messages import Words, render, tr
from broquel.core.odds import percent
from broquel.core.phrases import decimal
from broquel.forecast import wording
from broquel.forecast.explanation import Explanation, ExplanationRequest
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.report import Forecast
from broquel.ui.forecast.meters import MeterRow, chances, meters
from broquel.ui.forecast.runner import Runner
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.layouts import STRETCH, boxed, clear, column, row, scrolling
from broquel.ui.kit.text import label, muted

_MOST_OTHERS = 5
_SIZE = (1080, 660)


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
        self._charts.setContentsMargins(0, 0, 8, 0)  # Clear of the scroll bar.
        area = scrolling(boxed(column(self._charts, STRETCH)))
        self.body.addLayout(column(self._headline, (area, 1), self._status, spacing=12))
        self.add_button(tr("Close"), self.reject, "primary")
        self.resize(*_SIZE)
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
        columns = (_harm(found.forecast), _costs(found.forecast), _changes(found))
        clear(self._charts)
        self._charts.addWidget(boxed(row(*((_stacked(each), 1) for each in columns), spacing=28)))


def _stacked(charts: Iterable[tuple[Words, QLayout]]) -> QLayout:
    titled = (column(label(title, "caption"), chart, spacing=4) for title, chart in charts)
    return column(*titled, STRETCH, spacing=14)


def _headline(found: Explanation) -> Iterator[str]:
    yield render(wording.headline(found.forecast))
    if span := found.range_of_play:
        yield tr(
            "It is {ruthless} against ruthless play, and {careless} against careless play.",
            ruthless=percent(span[0]),
            careless=percent(span[1]),
        )
    if found.is_last and (greatest := found.greatest):
        yield tr("The change that moves it most: {change}.", change=greatest.change)


def _harm(forecast: Forecast) -> Iterator[tuple[Words, QLayout]]:
    """All of the party, and then the others who deal or take the most."""
    ours = [fate for fate in forecast.fates if fate.team == forecast.party]
    others = [fate for fate in forecast.fates if fate.team != forecast.party]
    for title, harm, is_danger in (
        (tr("Harm dealt, on average"), attrgetter("dealt"), False),
        (tr("Harm taken, on average"), attrgetter("taken"), True),
    ):
        shown = [
            *sorted(ours, key=harm, reverse=True),
            *sorted(others, key=harm, reverse=True)[:_MOST_OTHERS],
        ]
        most = max(map(harm, shown)) or 1
        rows = [MeterRow(fate.name, harm(fate) / most, decimal(harm(fate))) for fate in shown]
        yield title, meters(rows, is_danger)


def _costs(forecast: Forecast) -> Iterator[tuple[Words, QLayout]]:
    party = [fate for fate in forecast.fates if fate.team == forecast.party]
    if forecast.someone_falls:
        yield tr("Falls first"), chances([(f.name, f.falls_first, "") for f in party], True)
    if any(fate.dies for fate in party):
        yield tr("Dies"), chances([(f.name, f.dies, "") for f in party], True)
    if spent := list(_spent(forecast)):
        yield tr("Spent, on average"), meters(spent, is_danger=False)


def _changes(found: Explanation) -> Iterator[tuple[Words, QLayout]]:
    ranked_variants = sorted(found.variants, key=found.moved_by, reverse=True)
    changes: list[tuple[Words, float, Words]] = [
        (
            v.change,
            v.forecast.players_win,
            tr("{share} of health lost", share=percent(v.forecast.health_lost)),
        )
        for v in ranked_variants
    ]
    if changes or not found.is_last:
        yield tr("Chance to win, with one change"), chances(changes, is_danger=False)


def _spent(forecast: Forecast) -> Iterator[MeterRow]:
    for fate in forecast.fates:
        for pool, mean, full in fate.spends:
            name = tr("{field}: {value}", field=fate.name, value=pool)
            figure = tr("{done} of {total}", done=decimal(mean), total=full)
            yield MeterRow(name, mean / full, figure)
