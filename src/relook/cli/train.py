"""`relook collect` and `relook train`"""

import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relook.cli.batch import progress
from relook.cli.eval import LimitOption, MetricOption, TagsOption
from relook.cli.options import answering, limited
from relook.cli.terminal import printable
from relook.errors import require

if TYPE_CHECKING:
    from relook.answering.options import Options
    from relook.batch.limits import Limits


@limited()
@answering(only=("model", "min_confidence", "fallback", "faithful", "max_turns"))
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
    kept = f"Kept {counts['kept']}: {counts['hinted']} at the second try, {counts['edited']} with edits."
    lost = f"Dropped {counts['dropped']}; {tally.statuses['error']} failed."
    print(printable(f"{kept} {lost} The records are in {out / RECORDS_FILE}"))
    require_finished(tally, limits)


def train(
    data: Annotated[Path, Argument(help="A folder from relook collect, or its train.jsonl.")],
    out: Annotated[Path, Option(metavar="DIR", help="The new model. A rerun carries on from the last checkpoint.")],
    target: Annotated[str, Option(metavar="NAME", help="answer, cot (thoughts first) or vcot (boxes too).")] = "vcot",
    settings: Annotated[str | None, Option(metavar="NAME", help="smolvlm-cpu, or a TOML file. Flags win.")] = None,
    base: Annotated[
        str | None, Option("--base", "--model", metavar="NAME", help="The hub id or folder of the model to start from.")
    ] = None,
    full: Annotated[bool | None, Option("--full/--lora", help="Train the weights themselves, or adapters.")] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="With 0, the model is left as it is: a baseline.")] = None,
    steps: Annotated[int | None, Option(metavar="N", help="This many steps, whatever the epochs.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Records a step, over all devices.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE", help="At its peak.")] = None,
    one_tile: Annotated[bool | None, Option("--one-tile/--all-tiles", help="See a picture small: far faster.")] = None,
    save_every: Annotated[int | None, Option(metavar="N", help="Steps between checkpoints.")] = None,
) -> None:
    """Fine-tune a vision-language model on collected records."""
    from relook.training.dataset import read_lessons
    from relook.training.recipe import read_recipe

    flags = {"base": base, "full": full, "epochs": epochs, "steps": steps, "batch_size": batch_size}
    flags |= {"learning_rate": learning_rate, "one_tile": one_tile, "save_every": save_every}
    recipe = read_recipe(settings, target, {name: value for name, value in flags.items() if value is not None})
    lessons = read_lessons(data, recipe.target, with_edits=recipe.edited_image)
    require("relook train", "torch", "transformers", "peft", "accelerate", "matplotlib", extra="train")
    from relook.training.tuning import fine_tune

    if fine_tune(lessons, recipe, out, _progress):
        print(printable(f"The model is in {out}. Use it with --model local:{out}"))


def _progress(step: int, steps: int, loss: float, seconds_left: float) -> None:
    print(f"step {step}/{steps}, loss {loss:.3f}, {timedelta(seconds=round(seconds_left))} left", file=sys.stderr)
