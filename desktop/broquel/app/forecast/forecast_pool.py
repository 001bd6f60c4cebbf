"""Sharing a long simulation among processes."""

import os
import pickle
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from multiprocessing import get_context, parent_process
from threading import Thread

from broquel.core.progress import Progress, no_progress
from broquel.forecast.forecast_job import BATCH, ForecastJob, in_batches
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.simulation import Simulator
from broquel.forecast.tally import Tally
from broquel.systems import game_of

MAX_PROCESSES = 8
_TRIAL_SECONDS = 0.2
_SINGLE_PROCESS_SECONDS = 1.5
"""Starting processes takes a good part of this, so shorter work is not shared."""
_SHARES = 200


def simulate_in_processes(
    job: ForecastJob, fights: int, processes: int, progress: Progress = no_progress
) -> Iterator[Tally]:
    """`progress` is called at every turn played here, since one large fight can take long."""
    start, done = time.monotonic(), 0

    def play(numbers: range) -> Tally:
        return job.simulator.play(numbers, partial(progress, done, fights))

    while done < fights:
        spent = time.monotonic() - start
        is_long = (
            spent > _TRIAL_SECONDS and spent * (fights - done) > _SINGLE_PROCESS_SECONDS * done
        )
        if processes > 1 and is_long and fights - done > BATCH:
            break
        yield play(range(done, min(fights, done + BATCH)))
        done += BATCH
    batches = in_batches(range(done, fights), max(BATCH, fights // _SHARES))
    for tally in _shared(job.request, batches, processes - 1, play) if batches else ():
        done += tally.fights
        yield tally


def _shared(
    request: ForecastRequest, batches: list[range], others: int, play: Callable[[range], Tally]
) -> Iterator[Tally]:
    """The others take batches from the first on, and this process from the last back.

    Where processes cannot be started, or die, this one does all the work.
    """
    with ExitStack() as stack:
        left: deque[tuple[range, Future[Tally] | None]] = deque((each, None) for each in batches)
        with suppress(BrokenExecutor, OSError, NotImplementedError):
            count = min(others, MAX_PROCESSES - 1)
            pool = ProcessPoolExecutor(count, get_context("spawn"), _exit_with_parent)
            stack.callback(pool.shutdown, cancel_futures=True)
            work = partial(_play, pickle.dumps(request))
            left = deque((each, pool.submit(work, each)) for each in batches)
        while left:
            first = left[0][1]
            numbers, future = left.popleft() if first and first.done() else left.pop()
            try:
                yield future.result() if future and not future.cancel() else play(numbers)
            except BrokenExecutor:
                yield play(numbers)


def _exit_with_parent() -> None:
    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()


def _play(request: bytes, numbers: range) -> Tally:
    return _simulator(request).play(numbers)


@lru_cache(maxsize=1)
def _simulator(pickled: bytes) -> Simulator:
    """One for all of a process's batches, since it remembers the odds that it has worked out."""
    request: ForecastRequest = pickle.loads(pickled)
    return ForecastJob(game_of(request.fight), request).simulator
