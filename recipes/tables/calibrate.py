"""Fit the confidence to how often the exported ranker is right on questions that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recipes.tables.examples import Searched
from relook.tableqa.confidence import SIGNS, Calibration, Vote, vote
from relook.tableqa.ranker import Ranker

NEWTON_STEPS = 25
# Holds the weights near zero where there are few examples.
RIDGE = 1.0


@dataclass(frozen=True, slots=True)
class Attempt:
    source: str
    choice: Vote
    is_verdict: bool
    is_right: bool


def try_out(ranker: Ranker, example: Searched) -> Attempt:
    choice = vote(ranker.chances(example.features), example.answers)
    is_right = example.right[example.answers == example.answers[choice.program]].any()
    return Attempt(example.source, choice, bool(example.is_claim[choice.program]), bool(is_right))


def calibrate(outcomes: Sequence[Attempt]) -> Calibration:
    return Calibration(*(_regression([o for o in outcomes if o.is_verdict == kind]) for kind in (False, True)))


def _regression(outcomes: Sequence[Attempt]) -> tuple[float, ...]:
    signs = np.array([outcome.choice.signs for outcome in outcomes]).reshape(-1, len(SIGNS))
    rights, weights = np.array([outcome.is_right for outcome in outcomes], float), np.zeros(len(SIGNS))
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T * (chances * (1 - chances)) @ signs + RIDGE * np.eye(len(SIGNS))
        weights += np.linalg.solve(curvature, signs.T @ (rights - chances) - RIDGE * weights)
    return tuple(weights.round(4).tolist())
