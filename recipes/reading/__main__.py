"""`python -m recipes.reading FOLDER PRINTED`"""

import pickle
import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from recipes.reading.calibration import calibrate
from recipes.reading.canvas import Truth
from recipes.reading.contents import Corpus
from recipes.reading.examples import as_example, as_print, degraded
from recipes.reading.fit import fit
from recipes.reading.pages import random_page
from relook.readers.printed import Print
from relook.readers.structure.network import WEIGHTS

UNSEEN_PAGES = range(10**9, 10**9 + 700)
# One real document in so many is kept out of training, to fit the confidence on.
HELD_OUT = 8


def train(
    folder: Annotated[Path, typer.Argument(help="Holds wtq.jsonl, tabfact.jsonl and tatqa.jsonl.")],
    printed: Annotated[Path, typer.Argument(help="Holds what recipes.reading.printing wrote.")],
    out: Path = WEIGHTS,
    pages: Annotated[int, typer.Option(help="How many pages to generate.")] = 12_000,
    steps: int = 12_000,
    rate: float = 2e-3,
    seed: int = 0,
    resume: Annotated[bool, typer.Option(help="Start from the shipped weights.")] = False,
    kept: Annotated[float, typer.Option(help="Average the result with this share of the starting weights.")] = 0.0,
) -> None:
    """Train the network that finds tables, fields, headings, lists and paragraphs."""
    corpus, chance = Corpus.load(folder), Random(seed)
    generated = [as_example(*page) for page in _generated(corpus, range(seed * pages, (seed + 1) * pages))]
    real = [as_example(*degraded(*page, chance)) for page in _real(printed, is_held_out=False) for _ in range(2)]
    fit(generated, real, steps, rate, out, from_shipped=resume, kept=kept)
    calibrate([*_generated(corpus, UNSEEN_PAGES), *_real(printed, is_held_out=True)], out)


def _generated(corpus: Corpus, seeds: range) -> Iterator[tuple[Print, list[Truth]]]:
    for seed in seeds:
        if len((canvas := random_page(corpus, seed)).words) > 1:
            yield degraded(*as_print(canvas, chance := Random(seed)), chance)


def _real(folder: Path, *, is_held_out: bool) -> Iterator[tuple[Print, list[Truth]]]:
    for path in sorted(folder.rglob("*.pickle")):
        if (zlib.crc32(path.stem.encode()) % HELD_OUT == 0) == is_held_out:
            yield from pickle.loads(path.read_bytes())


if __name__ == "__main__":
    typer.run(train)
