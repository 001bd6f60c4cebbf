"""Forecasts in a process of their own, since a thread would share Python's lock with the window."""

import os
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from threading import Thread

from msgspec import Struct

from broquel.core.errors import BroquelError
from broquel.core.garbage import IN_A_FORECAST, rare_collections
from broquel.core.messages import Words, msg
from broquel.forecast.balance import BalanceRequest, Proposal, proposals
from broquel.forecast.day import DAYS, Day, DayRequest, days
from broquel.forecast.explanation import Explanation, ExplanationRequest, explanations
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.report import Forecast
from broquel.systems import game_of

Task = ForecastRequest | BalanceRequest | ExplanationRequest | DayRequest
_Request = tuple[int, Task | None]
"""A task, or None to stop the last, under a serial number."""


class Answer(Struct, frozen=True):
    """A result, or the reason that there is none."""

    result: Forecast | Proposal | Explanation | Day | None = None
    is_last: bool = True
    reason: Words = ""
    fault: str = ""
    """The traceback of a bug."""


class Forecaster:
    """One task at a time: a new one cancels the last. No method waits for the process.

    The process starts with the first task, and ends as soon as its pipe closes, which the system
    does even for a program that is killed.
    """

    def __init__(self) -> None:
        self._serial = 0
        self._line: _Worker | None = None

    def ask(self, task: Task) -> None:
        if self._line is None or self._line.is_dead:
            self.close()
            self._line = _Worker()
        self._serial += 1
        self._line.requests.put((self._serial, task))

    def cancel(self) -> None:
        self._serial += 1
        if self._line:
            self._line.requests.put((self._serial, None))

    def answers(self) -> list[Answer]:
        """Those that have come for the present task since the last call."""
        found = []
        with suppress(Empty):
            while self._line:
                serial, answer = self._line.answers.get_nowait()
                if serial in (self._serial, None):
                    found.append(answer)
        return found

    def close(self) -> None:
        if self._line:
            self._line.requests.put(None)
            self._line = None


class _Worker:
    """The process, and the threads that talk to it so that its owner never has to wait."""

    def __init__(self) -> None:
        self.requests: SimpleQueue[_Request | None] = SimpleQueue()
        self.answers: SimpleQueue[tuple[int | None, Answer]] = SimpleQueue()
        self.is_dead = False
        Thread(target=self._send, daemon=True).start()

    def _send(self) -> None:
        # A fork of a process that has threads and a window is not safe.
        context = get_context("spawn")
        try:
            their_requests, requests = context.Pipe(duplex=False)
            answers, their_answers = context.Pipe(duplex=False)
            with their_requests, their_answers:
                ends = (their_requests, their_answers)
                process = context.Process(target=_serve, args=ends, daemon=True)
                process.start()
        except OSError:
            self._mark_dead()
            return
        Thread(target=self._receive, args=(answers,), daemon=True).start()
        with suppress(OSError), requests:
            while order := self.requests.get():
                requests.send(order)
        process.join()

    def _receive(self, answers: Connection) -> None:
        with suppress(EOFError, OSError), answers:
            while True:
                self.answers.put(answers.recv())
        self._mark_dead()

    def _mark_dead(self) -> None:
        self.is_dead = True
        reason = msg("The forecast stopped unexpectedly. It starts again with the next change.")
        self.answers.put((None, Answer(reason=reason)))


class _Superseded(BaseException):
    """A newer request has come."""


def _serve(requests: Connection, answers: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The kernel does no linear algebra, and the library would start a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(5)
    waiting: SimpleQueue[_Request] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()

    def check_cancelled() -> None:
        if not waiting.empty():
            raise _Superseded

    with suppress(OSError):
        while True:
            serial, task = waiting.get()
            with suppress(_Superseded), rare_collections(IN_A_FORECAST):
                check_cancelled()
                for answer in _work(task, check_cancelled) if task else ():
                    answers.send((serial, answer))


def _listen(requests: Connection, waiting: SimpleQueue[_Request]) -> None:
    try:
        while True:
            waiting.put(requests.recv())
    finally:
        os._exit(0)


def _work(task: Task, check_cancelled: Callable[[], None]) -> Iterator[Answer]:
    try:
        if isinstance(task, BalanceRequest):
            for proposal in proposals(game_of(task.forecast.fight), task, check_cancelled):
                yield Answer(proposal, proposal.is_last)
        elif isinstance(task, ExplanationRequest):
            for found in explanations(game_of(task.forecast.fight), task.forecast, check_cancelled):
                yield Answer(found, found.is_last)
        elif isinstance(task, DayRequest):
            for day in days(game_of(task.fights[0].fight), task, check_cancelled):
                yield Answer(day, day.days == DAYS)
        else:
            for forecast, is_last in ForecastJob(game_of(task.fight), task).refinements(
                check_cancelled
            ):
                yield Answer(forecast, is_last)
    except BroquelError as error:
        yield Answer(reason=error.cause)
    except Exception:
        reason = msg("The forecast could not be worked out.")
        yield Answer(reason=reason, fault=traceback.format_exc())
