"""Choose where to cut a table into rows, or into columns."""

import numpy as np

from relook.readers.structure.features import Array

# No one link can outweigh several that disagree with it.
MAX_LOG_ODDS = 7.0
# In log odds. Without it, links that hardly lean either way would add cuts.
COST_OF_A_CUT = 1.0


def best_slots(places: Array, pairs: Array, apart: Array) -> Array:
    """Give each item its row or column. `places` are whole numbers. `apart` is each pair's log odds of a cut.

    The cuts are those that the pairs agree with best, over all ways of cutting.
    """
    _, ranks = np.unique(places, return_inverse=True)
    count, (lows, highs) = ranks.max() + 1, np.sort(ranks[pairs], axis=1).T
    changes: list[list[tuple[int, float]]] = [[] for _ in range(count + 1)]
    for low, high, weight in zip(lows.tolist(), highs.tolist(), apart.tolist(), strict=True):
        if low < high:
            changes[low + 1].append((low, weight))
            changes[high + 1].append((low, -weight))
    # A cut at `at` lies just before that rank. It gains the pairs that span it and that no earlier cut has parted.
    best, previous, spanning = np.zeros(count), np.zeros(count, int), np.zeros(count)
    for at in range(1, count):
        for low, weight in changes[at]:
            spanning[low] += weight
        totals = best[:at] + spanning[at - 1 :: -1].cumsum()[::-1]
        previous[at] = totals.argmax()
        best[at] = totals[previous[at]] - COST_OF_A_CUT
    is_cut, at = np.zeros(count, int), int(best.argmax())
    while at:
        is_cut[at], at = 1, int(previous[at])
    slots: Array = is_cut.cumsum()[ranks]
    return slots


def least_margin(places: Array, slots: Array, pairs: Array, apart: Array) -> float:
    """Measure how strongly the pairs favour the most doubtful choice to cut or not to cut, in log odds.

    Pairs along one cut say much the same, so their sum is divided by the root of their number.
    """
    _, ranks = np.unique(places, return_inverse=True)
    steps = np.ptp(slots[pairs], axis=1)
    lows, highs = np.sort(ranks[pairs], axis=1).T
    is_within = (steps == 0) & (lows < highs)

    def spanning(weights: Array) -> Array:
        starts, stops = (np.bincount(ends[is_within], weights, ranks.max() + 1) for ends in (lows, highs))
        return np.cumsum(starts - stops)

    counts = spanning(np.ones(is_within.sum()))
    uncut = -spanning(apart[is_within])[counts > 0] / np.sqrt(counts[counts > 0])
    before = slots[pairs[steps == 1]].min(axis=1)
    cut = np.bincount(before, apart[steps == 1], slots.max()) / np.sqrt(np.bincount(before, None, slots.max()).clip(1))
    return float(np.concatenate([uncut, cut]).min(initial=2 * MAX_LOG_ODDS))
