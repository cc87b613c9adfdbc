"""Choose among candidates by the weighted sum of their named features."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

Traits = dict[str, float]

# Keeps the odds of a certainty finite.
MARGIN = 1e-3


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """A feature that training never met weighs nothing."""

    by_name: Mapping[str, float]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_text(encoding="utf-8")))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.by_name, indent=0, sort_keys=True) + "\n", encoding="utf-8")

    def score(self, traits: Traits) -> float:
        weight = self.by_name.get
        return sum(weight(name, 0.0) * value for name, value in traits.items())

    def chances(self, candidates: Sequence[Traits]) -> list[float]:
        """That each is the right one."""
        scores = list(map(self.score, candidates))
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [odd / total for odd in odds]

    def chance(self, traits: Traits) -> float:
        """That this one is right, and not wrong."""
        return self.chances([traits, {}])[0]


def log_odds(chance: float, margin: float = MARGIN) -> float:
    chance = min(max(chance, margin), 1 - margin)
    return math.log(chance / (1 - chance))
