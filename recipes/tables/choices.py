"""Fit the weights of named features, so that the right candidates get the most probability."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relook.models.loglinear import Traits, Weights

STEPS, LEARNING_RATE = 150, 0.15
# A feature is learned when this many questions have it.
MIN_USES = 3
MIN_KEPT_WEIGHT = 0.004


@dataclass(frozen=True, slots=True)
class ChoiceLesson:
    candidates: Sequence[Traits]
    right: Sequence[bool]
    """At least one is."""
    weight: float = 1.0


def fit_weights(lessons: Sequence[ChoiceLesson], ridge: float) -> Weights:
    """By Adam, on the marginal likelihood of all the lessons at once."""
    uses = Counter(name for lesson in lessons for name in set().union(*lesson.candidates))
    places = {name: at for at, name in enumerate(sorted(name for name, count in uses.items() if count >= MIN_USES))}
    every = [traits for lesson in lessons for traits in lesson.candidates]
    kept = [[name for name, value in traits.items() if value and name in places] for traits in every]
    rows = np.repeat(np.arange(len(every)), list(map(len, kept)))
    columns = np.fromiter((places[name] for names in kept for name in names), np.intp)
    values = np.fromiter((traits[name] for traits, names in zip(every, kept, strict=True) for name in names), float)
    sizes = [len(lesson.candidates) for lesson in lessons]
    starts, groups = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(lessons)), sizes)
    right = np.concatenate([lesson.right for lesson in lessons])
    importance = np.array([lesson.weight for lesson in lessons])[groups]

    weights, momentum, spread = (np.zeros(len(places)) for _ in range(3))
    for step in range(1, STEPS + 1):
        scores = np.bincount(rows, weights[columns] * values, len(every))
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[groups]) + 1e-30
        pull = (
            odds * right / np.add.reduceat(odds * right, starts)[groups] - odds / np.add.reduceat(odds, starts)[groups]
        )
        gradient = np.bincount(columns, (pull * importance)[rows] * values, len(places)) - ridge * weights
        momentum, spread = 0.9 * momentum + 0.1 * gradient, 0.99 * spread + 0.01 * gradient**2
        pace = LEARNING_RATE * min(1.0, 3 * (1 - step / (STEPS + 1)))
        weights += pace * momentum / (1 - 0.9**step) / (np.sqrt(spread / (1 - 0.99**step)) + 1e-8)
    named = zip(places, weights.round(3).tolist(), strict=True)
    return Weights({name: weight for name, weight in named if abs(weight) >= MIN_KEPT_WEIGHT})
