"""A vector for each common English word, so that `nation` is near `country` and `French` near `France`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

DIMENSIONS = 128
FILE_NAME = "vectors.npz"


@dataclass(frozen=True, slots=True, eq=False)
class Vectors:
    places: dict[str, int]
    table: Floats
    """Rows of length one. The first is zero, for every unknown word."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / FILE_NAME, allow_pickle=False) as stored:
            words, table = stored["words"].tobytes().decode().split(), stored["table"].astype(np.float32)
        places = {word: place for place, word in enumerate(words, 1)}
        return cls(places, unit(np.vstack([np.zeros_like(table[:1]), table])))

    def of(self, words: Iterable[str]) -> Floats:
        return self.table[[self.places.get(word) or self.places.get(word.removesuffix("s"), 0) for word in words]]

    def centre(self, words: Iterable[str]) -> Floats:
        return unit(self.of(words).sum(axis=0))


def save_vectors(folder: Path, words: list[str], table: Floats) -> None:
    """A byte a number: only each row's direction is used."""
    scaled = np.round(127 * table / np.abs(table).max(axis=1, keepdims=True)).astype(np.int8)
    np.savez_compressed(folder / FILE_NAME, words=np.frombuffer(" ".join(words).encode(), np.uint8), table=scaled)


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-6))
    return scaled
