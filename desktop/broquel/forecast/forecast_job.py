"""Making a forecast: by tables where they hold all that matters, and else by the engine."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from broquel.core.game import Game
from broquel.core.progress import Progress, no_progress
from broquel.forecast.forecast_request import ForecastRequest, check_count, check_harm, check_sides
from broquel.forecast.report import Forecast, report
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.simulation import Simulator
from broquel.forecast.tables import Tables, tables_of
from broquel.forecast.tally import Tally

TABLE_FIGHTS = 10_000
MAX_SIMULATED, MIN_SIMULATED = 1_000, 100
BATCH = 10
_FIRST_LOOK = 30
_LONGEST_WAIT = 1.0
"""In seconds. Slow fights are reported after each batch."""
_SIMULATION_EFFORT = 100_000


class ForecastJob:
    """Raises `Refused`, with the reason, for a fight that has no forecast."""

    def __init__(self, game: Game, request: ForecastRequest) -> None:
        check_sides(request)
        self.game, self.request = game, request
        self._scorer = OptionScorer(game, request.fight)
        check_harm(self._scorer, request.fight)

    @cached_property
    def exact_tables(self) -> Tables | None:
        return tables_of(self._scorer, self.request)

    @cached_property
    def simulator(self) -> Simulator:
        return Simulator(self._scorer, self.request)

    @property
    def simulated_fights(self) -> int:
        """How many fights the engine plays by default: one costs the square of its size."""
        affordable = _SIMULATION_EFFORT // len(self.request.fighters) ** 2 // 100 * 100
        return max(MIN_SIMULATED, min(MAX_SIMULATED, affordable))

    def by_tables(self, tables: Tables, fights: int, progress: Progress = no_progress) -> Forecast:
        from broquel.forecast.kernel import Kernel

        check_count(fights)
        batches = Kernel(tables).batches(fights, self.request.seed)
        return report(self.game, self.request, summed(batches, fights, progress), by_tables=True)

    def by_engine(self, fights: int, progress: Progress = no_progress) -> Forecast:
        check_count(fights)
        batches = map(self.simulator.play, in_batches(range(fights), BATCH))
        return report(self.game, self.request, summed(batches, fights, progress))

    def refinements(self, check_cancelled: Callable[[], object]) -> Iterator[tuple[Forecast, bool]]:
        """Ever better figures, each with whether it is the last. `check_cancelled` may raise."""
        if tables := self.exact_tables:
            yield self.by_tables(tables, TABLE_FIGHTS, lambda *_: check_cancelled()), True
            return
        tally, fights, shown = Tally(), self.simulated_fights, time.monotonic()
        for done in range(BATCH, fights + 1, BATCH):
            tally.add(self.simulator.play(range(tally.fights, done), check_cancelled))
            is_late = time.monotonic() - shown > _LONGEST_WAIT
            if is_late or done == _FIRST_LOOK or done % MIN_SIMULATED == 0:
                yield report(self.game, self.request, tally), done == fights
                shown = time.monotonic()


def in_batches(numbers: range, size: int) -> list[range]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


def summed(batches: Iterable[Tally], fights: int, progress: Progress) -> Tally:
    tally = Tally()
    for batch in batches:
        tally.add(batch)
        progress(tally.fights, fights)
    return tally
