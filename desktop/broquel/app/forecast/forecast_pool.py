"""Sharing a long simulation among processes."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from ctypes import c_int
from functools import partial
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

from broquel.core.garbage import IN_A_FORECAST, rare_collections
from broquel.core.progress import Progress, no_progress
from broquel.forecast.forecast_job import BATCH, ForecastJob, in_batches
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.tally import Tally
from broquel.systems import game_of

MAX_PROCESSES = 8
_TRIAL_SECONDS = 0.02
_WORTH_SHARING = {"fork": 0.1, "spawn": 1.5}
"""In seconds of work. A spawned process must load the program and work out the odds again."""
_BATCH_SECONDS = 0.03
_MOST_BATCHES = 120


def simulate_in_processes(
    job: ForecastJob, fights: int, processes: int, progress: Progress = no_progress
) -> Iterator[Tally]:
    """`progress` is called at every turn played here, since one large fight can take long."""
    start, done, method = time.monotonic(), 0, _start_method()
    while done < fights:
        spent, left = time.monotonic() - start, fights - done
        is_long = done and spent > _TRIAL_SECONDS and spent * left > _WORTH_SHARING[method] * done
        if processes > 1 and is_long and left > 1:
            size = max(1, round(_BATCH_SECONDS * done / spent), left // _MOST_BATCHES)
            batches = in_batches(range(done, fights), size)
            yield _shared(job, batches, min(processes, MAX_PROCESSES) - 1, method, progress)
            return
        numbers = range(done, done + min(left, max(1, done), BATCH))
        yield job.simulator.play(numbers, partial(progress, done, fights))
        done = numbers.stop


def _start_method() -> str:
    """Forking is safe only in a process with one thread, and only Linux can tell that it has."""
    threads = Path("/proc/self/task")
    is_alone = sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1
    return "fork" if is_alone else "spawn"


class _Batches:
    """Each process takes the next that none has taken.

    There is no lock, which a process could die holding. A batch that two take counts once.
    """

    def __init__(self, batches: list[range], taken: c_int) -> None:
        self._batches, self._taken = batches, taken

    def play(self, play: Callable[[range], Tally]) -> dict[range, Tally]:
        played = {}
        while (number := self._taken.value) < len(self._batches):
            self._taken.value = number + 1
            played[self._batches[number]] = play(self._batches[number])
        return played


def _shared(
    job: ForecastJob, batches: list[range], others: int, method: str, progress: Progress
) -> Tally:
    """Where processes cannot be started, or die, this one does their work."""
    fights, reached = batches[-1].stop, 0

    def play(numbers: range) -> Tally:
        nonlocal reached
        reached = max(reached, numbers.start)
        return job.simulator.play(numbers, partial(progress, reached, fights))

    played: dict[range, Tally] = {}
    with ExitStack() as stack, suppress(OSError, NotImplementedError):
        context = get_context(method)
        work = _Batches(batches, context.RawValue(c_int))
        given = job if method == "fork" else job.request
        lines = []
        for _ in range(others):
            ours, theirs = context.Pipe(duplex=False)
            lines.append(stack.enter_context(ours))
            with theirs:
                process = context.Process(target=_serve, args=(work, given, theirs), daemon=True)  # type: ignore[attr-defined]
                process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        played = work.play(play)
        for line in lines:
            with suppress(EOFError, OSError):
                played |= line.recv()
    tally = Tally()
    for numbers in batches:
        tally.add(played.get(numbers) or play(numbers))
    return tally


def _serve(work: _Batches, given: ForecastJob | ForecastRequest, line: Connection) -> None:
    """A forked process is given the job itself, with the odds that it has worked out.

    A fault is left for the first process to meet, which can tell of it.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(Exception), rare_collections(IN_A_FORECAST):
        job = given if isinstance(given, ForecastJob) else ForecastJob(game_of(given.fight), given)
        line.send(work.play(job.simulator.play))


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)
