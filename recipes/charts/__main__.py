"""`python -m recipes.charts draw`, then `roles`, then `confidence`."""

import json
import pickle
from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

from recipes.charts import programs
from recipes.charts.confidence import fit, report, samples_of
from recipes.charts.lessons import lessons_from
from relook.readers.charts import check
from relook.readers.charts.roles import network
from relook.readers.layers import load_weights

app = typer.Typer(add_completion=False)
Folder = Annotated[Path, typer.Argument(help="The folder of drawn charts.")]


@app.command()
def draw(folder: Folder, node_modules: Path) -> None:
    """Draw the charts that the folder still lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    for program, batches in (programs.TRAINED_ON | programs.HELD_OUT).items():
        for number in range(batches):
            if not (file := folder / f"{program}-{number}.pickle").exists():
                file.write_bytes(pickle.dumps(list(programs.draw_batch(program, number, node_modules))))


@app.command()
def roles(
    folder: Folder,
    pages: int = 6500,
    epochs: int = 9,
    rate: float = 3e-3,
    seed: int = 0,
    resume: bool = False,
    out: Path = network.WEIGHTS,
) -> None:
    """Train the network of roles, and score it on the programs that it has not seen."""
    from recipes.charts import fit as training  # only this needs torch

    lessons = list(lessons_from(programs.load(folder, programs.TRAINED_ON), pages, seed))
    training.train(lessons, epochs, rate, out, resume=resume)
    unseen = list(lessons_from(programs.load(folder, programs.HELD_OUT), 450, 1))
    print("held out:", training.report(unseen, load_weights(out)))


@app.command()
def confidence(folder: Folder, charts: int = 150, out: Path = check.WEIGHTS) -> None:
    """Read this many charts of each program that the network has not seen, and fit the confidence on them."""
    drawings = (
        drawing
        for name, count in programs.HELD_OUT.items()
        for drawing in programs.load(folder, {name: count})[:charts]
    )
    samples = list(samples_of(drawings))
    print(*report(samples), sep="\n")
    bias, *weights = fit(samples).round(3).tolist()
    named = dict(zip((field.name for field in fields(check.Faults)), weights, strict=True))
    out.write_text(json.dumps({"bias": bias, "weights": named}, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    app()
