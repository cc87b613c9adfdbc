"""Run the trained networks: a probability for each program, and one for none of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from relook.retrieval.vectors import Floats, Integers, Vectors, load_vectors
from relook.runtime.onnx import session_of
from relook.tableqa.features import Features, Hashes

NETWORK_FILE, SYMBOLS_FILE = "ranker.onnx", "symbols.npy"


@dataclass(frozen=True, slots=True, eq=False)
class Ranker:
    session: Any
    symbols: Hashes
    vectors: Vectors

    @classmethod
    def load(cls, folder: Path) -> Self:
        session = session_of(folder / NETWORK_FILE)
        return cls(session, np.load(folder / SYMBOLS_FILE, allow_pickle=False), load_vectors())

    def chances(self, features: Features) -> Floats:
        """A row for each network. The last column is the chance that no program is right."""
        inputs: dict[str, Floats | Integers] = {
            "word_vectors": self.vectors.table[features.word_vectors],
            "word_symbols": symbol_rows(self.symbols, features.word_symbols),
            "likeness": features.likeness.astype(np.float32),
            "meanings": features.meanings.astype(np.float32),
            "step_symbols": symbol_rows(self.symbols, features.step_symbols),
            "step_columns": features.step_columns.astype(np.int64),
            "step_words": features.step_words.astype(np.float32),
            "programs": features.programs.astype(np.int64),
        }
        chances: Floats = self.session.run(None, {name: array[None] for name, array in inputs.items()})[0]
        return chances


def symbol_rows(known: Hashes, symbols: Hashes) -> Integers:
    """Each symbol's row in the embedding; 0, the padding, for one that training never met."""
    different, places = np.unique(symbols, return_inverse=True)
    rows = np.searchsorted(known, different) % len(known)
    return np.where(known[rows] == different, rows, 0)[places].reshape(symbols.shape).astype(np.int64)
