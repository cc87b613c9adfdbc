"""The whole of training: read, generate, search, fit, export and calibrate."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from zlib import crc32

import torch

from recipes.tables.calibrate import RIDGE, try_out
from recipes.tables.checkpoints import Checkpoints
from recipes.tables.choices import fit_weights
from recipes.tables.corpora import read_corpus
from recipes.tables.examples import REAL, Example, Searched, search
from recipes.tables.export import export
from recipes.tables.filings import read_filings
from recipes.tables.fit import fit, known_symbols, stack
from recipes.tables.generated import generate
from recipes.tables.linear import fit_linear_parts
from recipes.tables.network import Network
from relook.errors import InputError
from relook.retrieval.vectors import Vectors, load_vectors
from relook.tableqa.engine import CALIBRATION_FILE
from relook.tableqa.ranker import Ranker

# One table in this many is kept out of training, to calibrate the confidence and to choose settings.
HELD_OUT = 10
EXAMPLES_A_PART = 2000


def retrain(
    corpora: Sequence[Path],
    folder: Path,
    *,
    networks: int,
    epochs: int,
    filings: Path | None = None,
    cache: Path | None = None,
) -> Iterator[str]:
    """Yields lines of progress. With no networks, or no filings, the folder's own weights for that part are kept."""
    pages = read_filings(filings) if filings else []
    real = [example for path in corpora for example in read_corpus(path)]
    if all(map(is_held_out, real)) or not any(map(is_held_out, real)):
        raise InputError(f"There are too few tables to train on most and hold one in {HELD_OUT} out. Add more.")
    folder.mkdir(parents=True, exist_ok=True)
    vectors, examples = load_vectors(), real + generate(real)
    if networks:
        yield f"Searching for the programs of {len(real)} real and {len(examples) - len(real)} generated questions."
        yield from _networks(examples, vectors, folder, networks, epochs, Checkpoints.at(cache))
    if pages:
        yield from fit_linear_parts(pages, list(filter(is_held_out, examples)), folder)


def _networks(
    examples: Sequence[Example], vectors: Vectors, folder: Path, networks: int, epochs: int, checkpoints: Checkpoints
) -> Iterator[str]:
    """The folder holds a working ranker after each one."""
    taught, held = (_searched([e for e in examples if is_held_out(e) == side], checkpoints) for side in (False, True))

    torch.set_flush_denormal(True)
    symbols = known_symbols(taught)
    trained: list[Network] = []
    for seed in range(networks):
        yield f"Training network {seed + 1} of {networks}."
        lesson = partial(fit, taught, symbols, vectors, epochs, seed)
        trained.append(checkpoints.kept((len(taught), symbols.tobytes(), epochs, seed), lesson))
        export(trained, symbols, stack(taught[:1], symbols, vectors).batch, folder)
        yield f"Saved {seed + 1} of {networks}. Right of the held-out {_calibrated(folder, held)}."


def _calibrated(folder: Path, held: Sequence[Searched]) -> str:
    """Only real questions set the confidence: generated ones are too easy."""
    ranker = Ranker(folder)
    tried = [(example.source, try_out(ranker, example)) for example in held if example.source != "unanswerable"]
    fit_weights([lesson for source, lesson in tried if source in REAL], RIDGE).save(folder / CALIBRATION_FILE)
    marks: dict[str, list[bool]] = {}
    for source, lesson in tried:
        marks.setdefault(source, []).append(lesson.right[0])
    return "; ".join(f"{source}: {fmean(rights):.1%} of {len(rights)}" for source, rights in marks.items())


def is_held_out(example: Example) -> bool:
    return crc32(repr(example.data.rows[:2]).encode()) % HELD_OUT == 0


def _searched(examples: Sequence[Example], checkpoints: Checkpoints) -> list[Searched]:
    """A generated question that no program answers is the generator's fault, and teaches nothing."""

    def search_all(part: Sequence[Example]) -> list[Searched]:
        return list(filter(None, map(search, part)))

    parts = (examples[start : start + EXAMPLES_A_PART] for start in range(0, len(examples), EXAMPLES_A_PART))
    found = (searched for part in parts for searched in checkpoints.kept(part, partial(search_all, part)))
    return [searched for searched in found if searched.source in (*REAL, "unanswerable") or searched.right.any()]
