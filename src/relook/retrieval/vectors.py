"""A vector for each common English word, so that `nation` is near `country` and `French` near `France`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

DIMENSIONS = 128
WEIGHTS, FILE_NAME = Path(__file__).parent / "weights", "vectors.npz"


@dataclass(frozen=True, slots=True, eq=False)
class Vectors:
    places: dict[str, int]
    table: Floats
    """Rows of length one. The first is zero, for every unknown word."""

    def of(self, words: Iterable[str]) -> Floats:
        return self.table[[self.places.get(word) or self.places.get(word.removesuffix("s"), 0) for word in words]]

    def centre(self, words: Iterable[str]) -> Floats:
        return unit(self.of(words).sum(axis=0))


@cache
def load_vectors() -> Vectors:
    with np.load(WEIGHTS / FILE_NAME, allow_pickle=False) as stored:
        words, table = stored["words"].tobytes().decode().split(), stored["table"].astype(np.float32)
    places = {word: place for place, word in enumerate(words, 1)}
    return Vectors(places, unit(np.vstack([np.zeros_like(table[:1]), table])))


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-6))
    return scaled
