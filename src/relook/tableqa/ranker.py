"""Run the trained networks, and let the programs vote with the probabilities that they get."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relook.models.loglinear import Traits, log_odds
from relook.retrieval.vectors import Floats, Integers, load_vectors
from relook.runtime.onnx import session_of
from relook.tableqa.features import Features, Hashes

NETWORK_FILE, SYMBOLS_FILE = "ranker.onnx", "symbols.npy"
# The calibration was fitted with chances held this far from 0 and 1.
MARGIN = 1e-4


class Vote(NamedTuple):
    program: int
    """The likeliest of the programs that give the likeliest answer."""
    chances: dict[str, float]
    """That answer's mean share of the networks' votes, its weakest share, and the chance that there is an answer."""

    def traits(self, *, is_verdict: bool) -> Traits:
        """A verdict is calibrated apart from a value, because it is right half of the time by luck."""
        kind = "verdict" if is_verdict else "value"
        odds = {f"{kind}: {name}": log_odds(chance, MARGIN) for name, chance in self.chances.items()}
        return {f"{kind}: constant": 1.0, **odds}


class Ranker:
    def __init__(self, folder: Path) -> None:
        self._session = session_of(folder / NETWORK_FILE)
        self._symbols = np.load(folder / SYMBOLS_FILE, allow_pickle=False)

    def vote(self, features: Features, answers: NDArray[np.integer]) -> Vote:
        """Programs that agree on an answer pool their probability. `answers` numbers each program's answer."""
        inputs: dict[str, Floats | Integers] = {
            "word_vectors": load_vectors().table[features.word_vectors],
            "word_symbols": symbol_rows(self._symbols, features.word_symbols),
            "likeness": features.likeness.astype(np.float32),
            "meanings": features.meanings.astype(np.float32),
            "step_symbols": symbol_rows(self._symbols, features.step_symbols),
            "step_columns": features.step_columns.astype(np.int64),
            "step_words": features.step_words.astype(np.float32),
            "programs": features.programs.astype(np.int64),
        }
        # There is a row for each network. The last column is the chance that no program is right.
        chances = self._session.run(None, {name: array[None] for name, array in inputs.items()})[0]
        programs = chances[:, :-1].astype(np.float64) + np.finfo(np.float32).tiny
        shares = programs / programs.sum(axis=1, keepdims=True)
        agrees = answers == np.bincount(answers, shares.mean(axis=0)).argmax()
        agreeing, answerable = shares[:, agrees].sum(axis=1), float(1 - chances[:, -1].mean())
        found = {"share": agreeing.mean(), "weakest share": agreeing.min(), "answerable": answerable}
        return Vote(int((shares.mean(axis=0) * agrees).argmax()), found)


def symbol_rows(known: Hashes, symbols: Hashes) -> Integers:
    """Return each symbol's row in the embedding. One that training never met gets row 0, the padding."""
    different, places = np.unique(symbols, return_inverse=True)
    rows = np.searchsorted(known, different) % len(known)
    return np.where(known[rows] == different, rows, 0)[places].reshape(symbols.shape).astype(np.int64)
