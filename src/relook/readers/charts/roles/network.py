"""A small transformer over a picture's lines of text. Its attention is steered by how each two lines stand.

NumPy runs it, and `recipes/charts` trains it.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any

from relook.readers.layers import dense_layer, normalised

WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS, HEADS = 4, 4


class Role(IntEnum):
    """A label of an axis is a tick or a category, by the chart's `Shape`. `OTHER` text is no part of any chart.

    `LEGEND` names a series, with a key or without one. `NAME` names one mark: a slice, a point, a spoke or a rule.
    """

    OTHER, TITLE, X_TITLE, Y_TITLE, RIGHT_TITLE, X_LABEL, Y_LABEL, RIGHT_LABEL, LEGEND, VALUE, NAME, NOTE = range(12)


class Shape(IntEnum):
    """Values run up an `UPRIGHT` chart, and along a `LEVEL` one."""

    UPRIGHT, LEVEL, PIE, HEAT, FUNNEL, TREEMAP, RADAR = range(7)


def forward(
    weights: Mapping[str, Any], lines: Any, pairs: Any, softmax: Callable[[Any], Any], relu: Callable[[Any], Any]
) -> tuple[Any, Any]:
    """For NumPy and torch alike, on a batch of pictures.

    It gives each line's scores for the roles and the shapes, and for each pair the log odds that they are in one chart,
    and that they are lines of one label.
    """
    dense = partial(dense_layer, weights)

    def by_head(values: Any) -> Any:
        return values.reshape(*lines.shape[:2], HEADS, -1).swapaxes(1, 2)

    state, pairs = dense("in", relu(dense("first", lines))), relu(dense("pair", pairs))
    for layer in range(LAYERS):
        plain = normalised(state)
        queries, keys, values, sought = (by_head(dense(f"{name}{layer}", plain)) for name in ("q", "k", "v", "seek"))
        by_place = (sought.swapaxes(1, 2) @ pairs.swapaxes(2, 3)).swapaxes(1, 2)
        attention = softmax(queries @ keys.swapaxes(2, 3) / 4 + by_place)
        heard = (attention @ values).swapaxes(1, 2).reshape(state.shape)
        where = (attention.swapaxes(1, 2) @ pairs).reshape(*lines.shape[:2], -1)
        state = state + dense(f"heard{layer}", heard) + dense(f"where{layer}", where)
        state = state + dense(f"mix{layer}", relu(dense(f"own{layer}", normalised(state))))
    state = normalised(state)
    ones, others, tags = (dense(name, state) for name in ("one", "other", "tag"))
    links = dense("link", relu(dense("between", pairs) + ones[:, :, None] + others[:, None]))
    lengths = (tags * tags).sum(-1)
    apart = lengths[:, :, None] + lengths[:, None] - 2 * tags @ tags.swapaxes(1, 2)
    return dense("out", state), links + links.swapaxes(1, 2) - apart[..., None] / 4
