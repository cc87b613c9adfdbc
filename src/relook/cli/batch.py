"""`relook batch`, and the progress that every long run shows."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.options import answering, limited
from relook.cli.terminal import StatusLine, complain, printable

if TYPE_CHECKING:
    from relook.answering.options import Options
    from relook.batch.ledger import Result, Tally
    from relook.batch.limits import Limits

MAX_ERRORS_SHOWN = 20


@limited()
@answering()
def batch(
    questions: Annotated[Path, Argument(help="JSONL, CSV or Excel with image, question and perhaps id; or a folder.")],
    out: Annotated[Path, Option(metavar="FILE", help="The results, as JSONL. A rerun carries on where it stopped.")],
    options: "Options",
    limits: "Limits",
    question: Annotated[str | None, Option(metavar="TEXT", help="What to ask of every picture.")] = None,
    csv_file: Annotated[Path | None, Option("--csv", metavar="FILE", help="Also write the results as CSV.")] = None,
) -> None:
    """Answer a file of questions, or one question about every picture in a folder."""
    from relook.batch.export import check_csv_path, write_csv
    from relook.batch.questions import read_questions
    from relook.batch.run import require_finished, run_batch

    if csv_file:
        check_csv_path(csv_file, out)
    with progress() as shown:
        tally = run_batch(read_questions(questions, question), out, options, limits, watch=shown)
    counts = tally.statuses
    summary = f"{counts['answered']} answered, {counts['unanswered']} unanswered, {counts['error']} failed"
    print(printable(f"{summary}{_cost(tally)}. Results are in {out}"), file=sys.stderr)
    if csv_file and out.is_file():
        write_csv(out, csv_file)
    require_finished(tally, limits)


class BatchProgress:
    """How many questions are done, the time left and the cost; and the first few errors."""

    def __init__(self) -> None:
        self.notice = ""
        """Printed when the work begins."""
        self._title, self.line, self._started = "", StatusLine(), time.monotonic()
        self._new = self._errors = 0

    def __call__(self, tally: "Tally", result: "Result | None") -> None:
        now = time.monotonic()
        if self.notice:
            print(self.notice, file=sys.stderr)
            self.notice = ""
        if result is None:
            self._started, self._new, self._errors = now, 0, 0
        else:
            self._new += 1
            if result["status"] == "error":
                self._complain(f"{result['id']}: {result['error']}")
        line = f"{self._title}{tally.total - tally.left}/{tally.total}"
        if self._new and tally.left:
            line += f", {timedelta(seconds=round((now - self._started) / self._new * tally.left))} left"
        self.line.show(line + _cost(tally))

    def of(self, part: str) -> "BatchProgress":
        self._title = f"{part}: "
        return self

    def _complain(self, error: str) -> None:
        self._errors += 1
        if self._errors <= MAX_ERRORS_SHOWN + 1:
            self.line.close()
            complain(error if self._errors <= MAX_ERRORS_SHOWN else "More questions failed. The results say why.")


@contextmanager
def progress() -> Iterator[BatchProgress]:
    shown = BatchProgress()
    try:
        yield shown
    except KeyboardInterrupt:
        shown.line.close()
        print("Interrupted. What is finished is kept; rerun to carry on.", file=sys.stderr, flush=True)
        os._exit(130)  # a thread that is inside a network would crash an orderly exit
    finally:
        shown.line.close()


def _cost(tally: "Tally") -> str:
    return ", cost unknown" if not tally.is_cost_known else f", ${tally.cost:.4f}" if tally.cost else ""
