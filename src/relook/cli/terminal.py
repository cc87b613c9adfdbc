"""Print text that came from a picture or a model, without letting it control the terminal."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relook.readers.source import Progress, Watch

SECONDS_BETWEEN_LOG_LINES = 10

_CLEAR_LINE = "\r\x1b[K"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def complain(error: object) -> None:
    print("error:", printable(" ".join(str(error).split())), file=sys.stderr)


def warn(*warnings: str | None) -> None:
    for warning in filter(None, warnings):
        print("warning:", printable(warning), file=sys.stderr)


class StatusLine:
    """One line that is redrawn on a terminal; in a log, a new line now and then."""

    def __init__(self) -> None:
        self._shown, self._is_drawn = time.monotonic(), False

    def show(self, line: str) -> None:
        is_terminal, now = sys.stderr.isatty(), time.monotonic()
        if is_terminal or now - self._shown >= SECONDS_BETWEEN_LOG_LINES:
            text = f"{_CLEAR_LINE}{printable(line)}" if is_terminal else f"{printable(line)}\n"
            print(text, end="", file=sys.stderr, flush=True)
            self._shown, self._is_drawn = now, is_terminal

    def close(self) -> None:
        """Take it off the terminal. It may be shown again."""
        if self._is_drawn:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
            self._is_drawn = False


@contextmanager
def page_progress() -> Iterator["Watch"]:
    def show(progress: "Progress") -> None:
        if progress.total > 1:
            line.show(f"{progress.file}: read {progress.done} of {progress.total} pages")

    with closing(StatusLine()) as line:
        yield show
