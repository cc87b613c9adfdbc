"""`relook collect`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.batch import progress
from relook.cli.eval import LimitOption, MetricOption, TagsOption
from relook.cli.options import answering, limited
from relook.cli.terminal import printable

if TYPE_CHECKING:
    from relook.answering.options import Options
    from relook.batch.limits import Limits

_NOT_FOR_FOCUS = "strategy kb web web_services graph examples max_steps max_seconds max_tokens".split()


@limited()
@answering(without=_NOT_FOR_FOCUS)
def collect(
    suite: Annotated[Path, Argument(help="A folder with questions.jsonl, or a questions file, with answers.")],
    out: Annotated[Path, Option(metavar="DIR", help="The data set. A rerun carries on where it stopped.")],
    options: "Options",
    limits: "Limits",
    limit: LimitOption = None,
    tags: TagsOption = None,
    metric: MetricOption = None,
) -> None:
    """Keep a teacher's right answers, with their thoughts and boxes, as training data."""
    from relook.batch.run import require_finished
    from relook.batch.suite import Suite
    from relook.training.collecting import collect
    from relook.training.dataset import RECORDS_FILE

    opened = Suite.open(suite, metric, tags or (), limit)
    with progress() as shown:
        tally, counts = collect(opened, out, options, limits, shown)
    said = (
        f"Kept {counts['kept']}: {counts['hinted']} at the second try, {counts['edited']} with edits. "
        f"Dropped {counts['dropped']}; {tally.statuses['error']} failed. The records are in {out / RECORDS_FILE}"
    )
    print(printable(said))
    require_finished(tally, limits)
