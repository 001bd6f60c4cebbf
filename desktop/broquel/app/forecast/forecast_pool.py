"""Sharing a long simulation among processes."""

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread

from broquel.core.progress import Progress, no_progress
from broquel.forecast.forecast_job import BATCH, ForecastJob, in_batches
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.simulation import Simulator
from broquel.forecast.tally import Tally
from broquel.systems import game_of

MAX_PROCESSES = 8
_TRIAL_SECONDS = 0.15
_WORTH_SHARING = {"fork": 0.2, "spawn": 1.5}
"""In seconds of work. A spawned process must load the program and work out the odds again."""
_BATCH_SECONDS = 0.03
_MOST_BATCHES = 200

_simulators: dict[bytes, Simulator] = {}
"""By pickled request. One serves all of a process's batches, since it remembers its odds."""


def simulate_in_processes(
    job: ForecastJob, fights: int, processes: int, progress: Progress = no_progress
) -> Iterator[Tally]:
    """`progress` is called at every turn played here, since one large fight can take long."""
    start, done, method = time.monotonic(), 0, _start_method()

    def play(numbers: range) -> Tally:
        return job.simulator.play(numbers, partial(progress, done, fights))

    while done < fights:
        spent, left = time.monotonic() - start, fights - done
        is_long = done and spent > _TRIAL_SECONDS and spent * left > _WORTH_SHARING[method] * done
        if processes > 1 and is_long and left > 1:
            size = max(1, round(_BATCH_SECONDS * done / spent), left // _MOST_BATCHES)
            batches = in_batches(range(done, fights), size)
            for tally in _shared(job, batches, processes - 1, method, play):
                done += tally.fights
                yield tally
        else:
            numbers = range(done, done + min(left, max(1, done), BATCH))
            yield play(numbers)
            done = numbers.stop


def _start_method() -> str:
    """Forking is safe only in a process with one thread, and only Linux can tell that it has."""
    threads = Path("/proc/self/task")
    is_alone = sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1
    return "fork" if is_alone else "spawn"


def _shared(
    job: ForecastJob,
    batches: list[range],
    others: int,
    method: str,
    play: Callable[[range], Tally],
) -> Iterator[Tally]:
    """The others take batches from the first on, and this process from the last back.

    Where processes cannot be started, or die, this one does all the work.
    """
    with ExitStack() as stack:
        left: deque[tuple[range, Future[Tally] | None]] = deque((each, None) for each in batches)
        request = pickle.dumps(job.request)
        _simulators[request] = job.simulator
        stack.callback(_simulators.clear)
        with suppress(BrokenExecutor, OSError, NotImplementedError):
            count = min(others, MAX_PROCESSES - 1, len(batches) - 1) or 1
            pool = ProcessPoolExecutor(count, get_context(method), _exit_with_parent)
            stack.callback(pool.shutdown, cancel_futures=True)
            left = deque((each, pool.submit(_play, request, each)) for each in batches)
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


def _play(pickled: bytes, numbers: range) -> Tally:
    if pickled not in _simulators:
        request: ForecastRequest = pickle.loads(pickled)
        _simulators[pickled] = ForecastJob(game_of(request.fight), request).simulator
    return _simulators[pickled].play(numbers)
