"""`python -m relook.readers.training FOLDER`"""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

from relook.readers.structure.network import WEIGHTS
from relook.readers.training.calibration import calibrate
from relook.readers.training.contents import Corpus
from relook.readers.training.examples import as_example, as_print
from relook.readers.training.fit import fit
from relook.readers.training.pages import random_page

UNSEEN_PAGES = range(10**9, 10**9 + 1500)


def train(
    folder: Annotated[Path, typer.Argument(help="Holds wtq.jsonl, tabfact.jsonl and tatqa.jsonl.")],
    out: Path = WEIGHTS,
    pages: int = 20_000,
    steps: int = 12_000,
    rate: float = 3e-3,
    seed: int = 0,
    resume: Annotated[bool, typer.Option(help="Start from the shipped weights.")] = False,
    kept: Annotated[float, typer.Option(help="Average the result with this share of the starting weights.")] = 0.0,
) -> None:
    """Train the network that finds tables, fields and paragraphs."""
    corpus, examples = Corpus.load(folder), []
    for number in range(seed * pages, (seed + 1) * pages):
        if len((canvas := random_page(corpus, number)).words) > 1:
            examples.append(as_example(*as_print(canvas, Random(number))))
    fit(examples, steps, rate, out, from_shipped=resume, kept=kept)
    calibrate((as_print(page, Random(n)) for n in UNSEEN_PAGES if len((page := random_page(corpus, n)).words) > 1), out)


if __name__ == "__main__":
    typer.run(train)
