"""From the programs' probabilities to the answer, and the calibrated chance that it is right."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from relook.retrieval.vectors import Floats

FILE_NAME = "calibration.json"
SIGNS = ("constant", "share", "answerable", "weakest share")
# Keeps the odds of a certainty finite.
MARGIN = 1e-4


@dataclass(frozen=True, slots=True)
class Vote:
    program: int
    """The likeliest of those that give the likeliest answer."""
    signs: tuple[float, ...]
    """The log odds behind its confidence, in the order of `SIGNS`."""


def vote(chances: Floats, answers: NDArray[np.integer]) -> Vote:
    """Programs that agree on an answer pool their probability. `answers` numbers each program's answer."""
    programs = chances[:, :-1].astype(np.float64) + np.finfo(np.float32).tiny
    shares = programs / programs.sum(axis=1, keepdims=True)
    agrees = answers == np.bincount(answers, shares.mean(axis=0)).argmax()
    agreeing = shares[:, agrees].sum(axis=1)
    found = np.clip([agreeing.mean(), 1 - chances[:, -1].mean(), agreeing.min()], MARGIN, 1 - MARGIN)
    return Vote(int((shares.mean(axis=0) * agrees).argmax()), (1.0, *np.log(found / (1 - found)).tolist()))


@dataclass(frozen=True, slots=True)
class Calibration:
    """Two logistic regressions on the signs: a verdict is right half of the time by chance, and a value seldom."""

    values: tuple[float, ...]
    verdicts: tuple[float, ...]

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / FILE_NAME).read_text(encoding="utf-8"))
        return cls(*(tuple(stored[kind][sign] for sign in SIGNS) for kind in ("values", "verdicts")))

    def save(self, folder: Path) -> None:
        kinds = {"values": self.values, "verdicts": self.verdicts}
        stored = {kind: dict(zip(SIGNS, weights, strict=True)) for kind, weights in kinds.items()}
        (folder / FILE_NAME).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")

    def confidence(self, choice: Vote, *, is_verdict: bool) -> float:
        """Never more than the networks' own belief that the table answers the question at all."""
        fitted = np.dot(self.verdicts if is_verdict else self.values, choice.signs)
        return float(1 / (1 + np.exp(-min(fitted, choice.signs[SIGNS.index("answerable")]))))
