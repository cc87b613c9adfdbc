"""`relook eval` and `relook import`"""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.batch import progress
from relook.cli.options import answering, limited
from relook.cli.terminal import printable, warn
from relook.errors import InputError

if TYPE_CHECKING:
    from relook.answering.options import Options
    from relook.batch.limits import Limits

Names = list[str] | None
LimitOption = Annotated[int | None, Option(metavar="N", help="Only the first N questions.")]
TagsOption = Annotated[Names, Option("--tag", metavar="TAG", help="Only the questions with this tag.")]
_METRICS = "exact, near, wtq, tabfact, chartqa, vqa, infoseek, mmlongbench or tatqa. By default, the suite's own."
MetricOption = Annotated[str | None, Option(metavar="NAME", help=_METRICS)]
_BENCHMARKS = """vwtq, vwtq_syn, vtabfact, chartqa, chartqa_h_bar, chartqa_v_bar, charxiv, infoseek, okvqa, mmlongbench
or tatqa."""
_ABLATIONS = """Add a run with edit=highlight, edit=mask, edit=draw, boxes=given, input=text, input=both,
pictures-from=MODEL, pipeline, no-graph, no-examples or without=TOOL."""


@limited()
@answering(without=("model", "strategy"))
def evaluate(
    suite: Annotated[Path, Argument(help="A folder with questions.jsonl, whose questions have answers.")],
    options: "Options",
    limits: "Limits",
    models: Annotated[Names, Option("--model", metavar="NAME", help="As for ask. Repeat it to compare models.")] = None,
    strategies: Annotated[
        Names, Option("--strategy", metavar="NAME", help="As for ask. Repeat it; the first is the baseline.")
    ] = None,
    ablations: Annotated[Names, Option("--ablate", metavar="NAME", help=_ABLATIONS)] = None,
    limit: LimitOption = None,
    tags: TagsOption = None,
    metric: MetricOption = None,
    judge: Annotated[str | None, Option(metavar="NAME", help="A model that marks the answers instead.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For the results and report; a rerun carries on. Temporary by default.")
    ] = None,
) -> None:
    """Score strategies, models and ablations side by side."""
    from relook.batch.suite import Suite
    from relook.evaluation.arms import arms_for
    from relook.evaluation.report import REPORT_FILE, check_report_folder, write_report
    from relook.evaluation.run import evaluate

    if judge and metric not in (None, "judge"):
        raise InputError("--judge takes the place of --metric. Give only one.")
    arms = arms_for(models or (), strategies or (), ablations or ())
    opened = Suite.open(suite, "judge" if judge else metric, tags or (), limit)
    with progress() as shown:
        if out is None:
            out = Path(tempfile.mkdtemp(prefix="relook-"))
            shown.notice = f"To carry on after a stop, add --out {out}"
        check_report_folder(out)
        evaluation = evaluate(opened, arms, options, out, limits=limits, judge=judge, watchers=shown.of)
    print(printable(f"{write_report(evaluation, out)}\nReport: {out / REPORT_FILE}"))


def import_(
    benchmark: Annotated[str, Argument(help=_BENCHMARKS)],
    folder: Annotated[Path, Argument(help="Where its published files are.")],
    out: Annotated[Path, Option(metavar="DIR", help="The new suite.")],
    split: Annotated[str | None, Option(metavar="NAME", help="Such as train. By default, the papers' own.")] = None,
    images: Annotated[Path | None, Option(metavar="DIR", help="Where its pictures are, if elsewhere.")] = None,
) -> None:
    """Make a suite for eval or collect from a benchmark's files."""
    from relook.evaluation.importers import import_suite

    written, missing = import_suite(benchmark, folder, out, split, images)
    if missing:
        warn(f"{missing} questions were left out, for lack of their pictures.")
    print(printable(f"{written} questions are in {out}"))
