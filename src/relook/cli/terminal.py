"""Print text that came from a picture or a model, without letting it control the terminal."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relook.readers.source import Progress, Watch

SECONDS_BETWEEN_LOG_LINES = 10

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def complain(error: object) -> None:
    print("error:", printable(" ".join(str(error).split())), file=sys.stderr)


def warn(warning: object) -> None:
    print("warning:", printable(warning), file=sys.stderr)


@contextmanager
def page_progress() -> Iterator["Watch"]:
    """One line that is redrawn on a terminal; in a log, a new line now and then."""
    is_terminal, shown = sys.stderr.isatty(), time.monotonic()

    def show(progress: "Progress") -> None:
        nonlocal shown
        if progress.total > 1 and time.monotonic() - shown > (0.2 if is_terminal else SECONDS_BETWEEN_LOG_LINES):
            line, shown = (
                printable(f"{progress.file}: read {progress.done} of {progress.total} pages"),
                time.monotonic(),
            )
            print(f"\r\x1b[K{line}" if is_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r\x1b[K" * is_terminal, end="", file=sys.stderr, flush=True)
