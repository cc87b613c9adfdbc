"""What the two small networks share. `dense_layer` and `normalised` run on torch too, for training."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


@cache
def load_weights(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def dense_layer(weights: Mapping[str, Any], name: str, values: Any) -> Any:
    return values @ weights[name] + weights[f"{name}.bias"]


def normalised(values: Any) -> Any:
    return values * ((values * values).mean(-1)[..., None] + 1e-4) ** -0.5


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: np.ndarray = powers / powers.sum(axis=-1, keepdims=True)
    return shares
