"""The `broquel` command.

Each command's module has `add_commands`, and imports its heavy parts only when it runs. With no
command, none of them is imported, so the window starts sooner.
"""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from broquel.cli.status import BAD_INPUT, INTERRUPTED
from broquel.core.errors import BroquelError
from broquel.core.garbage import rare_collections
from broquel.core.languages import in_language, system_language
from broquel.core.messages import tr

LIBRARY_SUFFIX = ".broquel"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    with in_language(system_language()), _writing_unicode(sys.stdout), _writing_unicode(sys.stderr):
        try:
            return _dispatch(arguments)
        except BroquelError as error:
            print(f"broquel: {error}", file=sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            return INTERRUPTED
        except Exception as error:
            _report_fault(error)
            return BAD_INPUT


@contextmanager
def _writing_unicode(stream: object) -> Iterator[None]:
    """UTF-8 to a file or a pipe. A terminal keeps its encoding, and escapes what it cannot show."""
    if not isinstance(stream, io.TextIOWrapper):
        yield
        return
    encoding, errors = stream.encoding, stream.errors
    stream.reconfigure(encoding=encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        yield
    finally:
        with suppress(OSError, ValueError):  # It flushes first, and the pipe may be closed.
            stream.reconfigure(encoding=encoding, errors=errors)


def _report_fault(error: Exception) -> None:
    from broquel.app.fault_log import log_fault, log_file

    print("broquel:", tr("Something went wrong"), f"({type(error).__name__})", file=sys.stderr)
    if log_fault(error):
        print(tr("The details are in {path}", path=str(log_file())), file=sys.stderr)


def _dispatch(arguments: list[str]) -> int:
    if not arguments or (len(arguments) == 1 and arguments[0].endswith(LIBRARY_SUFFIX)):
        from broquel.cli.window import open_window

        return open_window(Path(arguments[0]) if arguments else None)
    with rare_collections():
        from broquel.cli.commands import run

        return run(arguments)
