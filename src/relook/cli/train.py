"""`relook train`"""

import sys
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from relook.cli.terminal import printable
from relook.errors import InputError

NEEDED = ("torch", "transformers", "peft", "accelerate", "matplotlib")


def train(
    data: Annotated[Path, Argument(help="A folder from relook collect, or its train.jsonl.")],
    out: Annotated[Path, Option(metavar="DIR", help="The new model. A rerun carries on from the last checkpoint.")],
    target: Annotated[
        str, Option(metavar="NAME", help="answer; cot, a chain of thought; or vcot, a visual one with boxes.")
    ] = "vcot",
    settings: Annotated[
        str | None, Option(metavar="NAME", help="smolvlm-cpu, or a TOML file. Flags override it.")
    ] = None,
    base: Annotated[
        str | None, Option("--base", "--model", metavar="NAME", help="The hub id or folder of the model to start from.")
    ] = None,
    full: Annotated[bool | None, Option("--full/--lora", help="Train the weights themselves, or adapters.")] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="With 0, the model is left as it is: a baseline.")] = None,
    steps: Annotated[int | None, Option(metavar="N", help="This many steps, whatever the epochs.")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Records a step, over all devices.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE", help="At its peak.")] = None,
    one_tile: Annotated[
        bool | None, Option("--one-tile/--all-tiles", help="See a picture small, and many times faster.")
    ] = None,
    save_every: Annotated[int | None, Option(metavar="N", help="Steps between checkpoints.")] = None,
) -> None:
    """Fine-tune a vision-language model on collected records."""
    from relook.training.dataset import read_lessons
    from relook.training.recipe import read_recipe

    flags = {"base": base, "full": full, "epochs": epochs, "steps": steps, "batch_size": batch_size}
    flags |= {"learning_rate": learning_rate, "one_tile": one_tile, "save_every": save_every}
    recipe = read_recipe(settings, target, {name: value for name, value in flags.items() if value is not None})
    lessons = read_lessons(data, recipe.target, with_edits=recipe.edited_image)
    if missing := [name for name in NEEDED if not find_spec(name)]:
        raise InputError(f'relook train needs {", ".join(missing)}. Run pip install ".[train]" in the relook checkout.')
    from relook.training.tuning import fine_tune

    if fine_tune(lessons, recipe, out, _progress):
        print(printable(f"The model is in {out}. Use it with --model local:{out}"))


def _progress(step: int, steps: int, loss: float, seconds_left: float) -> None:
    print(f"step {step}/{steps}, loss {loss:.3f}, {timedelta(seconds=round(seconds_left))} left", file=sys.stderr)
