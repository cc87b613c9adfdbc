"""A small graph network that says what each phrase is, and what it shares with each of its neighbours.

It is a few matrix products, so NumPy runs it, and a PDF is read without loading a runtime.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from relook.readers.layers import dense_layer, load_weights, normalised, softmax
from relook.readers.structure.features import LINKS, Array, Graph

WEIGHTS = Path(__file__).parent / "weights.npz"
LAYERS = 6


class Role(IntEnum):
    """`HEADER` and `BODY` are in a table. `ENTRY` is a label and its value in one phrase, and `CHANGE` is a tile's."""

    TEXT, HEADING, HEADER, BODY, LABEL, VALUE, FIGURE, ITEM, CODE, FORMULA, ENTRY, CHANGE = range(12)


class Shared(IntEnum):
    """What two phrases may both be part of. Outside a table, the block is a field and the cell is a paragraph."""

    BLOCK, CELL, ROW, COLUMN = range(4)


SPANS = 2


@dataclass(frozen=True, slots=True)
class Prediction:
    roles: Array
    """For each phrase, the chance of each role."""
    spans: Array
    """The chances that its cell spans several rows, and several columns."""
    pairs: Array
    """The places of each two phrases that are linked."""
    shared: Array
    """For each pair, the log odds of each thing that they may share."""


def forward(weights: Mapping[str, Any], features: Any, gather: Callable[[Any], Any], tanh: Callable[[Any], Any]) -> Any:
    """It runs on NumPy and torch alike. `gather` gives each phrase a row for each neighbour, zero where it has none."""
    dense = partial(dense_layer, weights)
    state = dense("in", dense("first", features).clip(0))
    for layer in range(LAYERS):
        normal = normalised(state)
        heard = gather(dense(f"say{layer}", normal)) * (1 + tanh(dense(f"heed{layer}", normal)))[:, :, None]
        mixed = dense(f"own{layer}", normal) + dense(f"hear{layer}", heard.reshape(len(normal), -1))
        state = state + dense(f"mix{layer}", mixed.clip(0))
    return dense("out", dense("last", normalised(state)).clip(0))


def judge(graph: Graph, weights: Mapping[str, Array] | None = None) -> Prediction:
    def gather(said: Array) -> Array:
        return np.vstack([said, np.zeros_like(said[:1])]).take(graph.neighbours, axis=0)

    scores = forward(weights or load_weights(WEIGHTS), graph.features, gather, np.tanh)
    roles, spans, shared = np.split(scores, [len(Role), len(Role) + SPANS], axis=1)
    ones, slots = np.nonzero(graph.neighbours[:, :LINKS] < len(scores))
    pairs = np.stack([ones, graph.neighbours[ones, slots]], axis=1)
    shared = shared.reshape(len(scores), LINKS, len(Shared))[ones, slots]
    return Prediction(softmax(roles), chance(spans), pairs, shared)


def chance_of_whole(doubts: Array) -> float:
    return float(chance(dense_layer(load_weights(WEIGHTS), "whole", doubts)))


def chance(log_odds: Array) -> Array:
    chances: Array = (1 + np.tanh(log_odds / 2)) / 2
    return chances
