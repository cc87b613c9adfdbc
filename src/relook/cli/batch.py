"""`relook batch`"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from relook.cli import options
from relook.cli.terminal import complain
from relook.errors import RelookError
from relook.settings import DEFAULT_MAX_TURNS


def batch(
    questions: Annotated[Path, Argument(help="JSONL or CSV with image, question and perhaps id.")],
    out: Annotated[Path, Option(metavar="FILE", help="The results, as JSONL. A rerun carries on where it stopped.")],
    model: options.Model = None,
    strategy: options.Strategy = "auto",
    faithful: options.Faithful = False,
    max_turns: options.MaxTurns = DEFAULT_MAX_TURNS,
) -> None:
    """Answer a file of questions."""
    from relook.batch.questions import read_questions
    from relook.batch.run import run_batch

    asked, counts = read_questions(questions), Counter[str]()
    for result in run_batch(asked, out, model=model, strategy=strategy, faithful=faithful, max_turns=max_turns):
        counts[result["status"]] += 1
        if result["status"] == "error":
            complain(f"{result['id']}: {result['error']}")
        if sys.stderr.isatty():
            print(f"{counts.total()}/{len(asked)}", end="\r", file=sys.stderr)
    summary = f"{counts['answered']} answered, {counts['unanswered']} unanswered, {counts['error']} failed"
    print(f"{summary}. Results are in {out}", file=sys.stderr)
    if counts["error"] == len(asked):
        raise RelookError("Every question failed. Fix the cause above and rerun.")
