"""A child process that reports facts to the soak until it ends or is killed."""

import multiprocessing
import os
import sys
import traceback

# Forking spares each round the imports. Windows cannot fork, and on macOS it is not safe.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def _main(work, writing, details):
    try:
        os._exit(work(writing.send, *details) or 0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


class Child:
    """Runs `work(report, *details)`, whose result is the exit status."""

    def __init__(self, work, *details):
        self._reading, writing = PROCESSES.Pipe(duplex=False)
        self._process = PROCESSES.Process(target=_main, args=(work, writing, details))
        self._process.start()
        writing.close()

    def facts(self):
        while True:
            try:
                yield self._reading.recv()
            except (EOFError, BrokenPipeError):
                return

    def kill(self):
        self._process.kill()

    def status(self):
        """Waits for its end. Negative if `kill` ended it."""
        self._process.join()
        self._reading.close()
        return self._process.exitcode
