"""Where rules part nearly all rows, or all columns, they are exact, and the network's cuts give way to them."""

from statistics import median

import numpy as np

from relook.geometry import Box
from relook.readers.grouping import groups_of
from relook.readers.printed import RULE_SLACK, Segments
from relook.readers.structure.features import Array
from relook.readers.structure.spans import COLUMNS

MIN_BANDS = 3
# Of the bands between rules, this share must hold just one row. It is less if the other way is ruled too.
MIN_SINGLE_SHARE, MIN_SINGLE_SHARE_IN_A_GRID = 0.85, 0.55
MIN_FULL_SHARE, MIN_UPRIGHT_SHARE = 0.6, 0.4
MAX_CROSSINGS = 250_000


def bands_of(rules: Segments, places: Array, sideways: Array, others: Array, is_plain: Array, way: int) -> Array:
    """Count the rules that lie before each phrase.

    A level rule counts if it runs past two columns, as no underline does. An upright one must run past a good part of
    the rows, as the sides of a few shaded or boxed cells do not.
    """
    middles = np.array([median(sideways[others == slot].tolist()) for slot in np.unique(others[is_plain])])
    crossed = ((rules[:, 1:2] < middles) & (middles < rules[:, 2:])).sum(axis=1)
    # Between tall cells, the rule that parts two rows comes in pieces.
    passed = (np.abs(rules[:, :1] - rules[:, 0]) < RULE_SLACK) @ crossed
    least = max(2, MIN_UPRIGHT_SHARE * len(middles)) if way == COLUMNS else 2
    bands: Array = np.unique(np.searchsorted(np.sort(rules[passed >= least, 0]), places), return_inverse=True)[1]
    return bands


def as_ruled(slots: Array, bands: Array, others: Array, is_plain: Array, way: int, *, is_grid: bool) -> Array:
    """A band stays cut only if it holds two full rows, which is how a faint or missing rule shows."""
    width = others.max() + 1
    filled = np.zeros((slots.max() + 1, width), bool)
    filled[slots[is_plain], others[is_plain]] = True
    # A row needs its label, but a column of labels often has no heading.
    is_full = (filled[:, 0] | (way == COLUMNS)) & (filled.sum(axis=1) >= max(2, MIN_FULL_SHARE * width))
    held = [np.unique(slots[(bands == band) & is_plain]) for band in range(bands.max() + 1)]
    singles = np.mean([len(in_band) <= 1 for in_band in held])
    if len(held) < MIN_BANDS or singles < (MIN_SINGLE_SHARE_IN_A_GRID if is_grid else MIN_SINGLE_SHARE):
        return slots
    within = np.zeros_like(slots)
    for band, inside in enumerate(held):
        if is_full[inside].sum() > 1:
            within[bands == band] = slots[bands == band].clip(inside[0], inside[-1])
    ruled: Array = np.unique(bands * len(filled) + within, return_inverse=True)[1]
    return ruled


def closed_grids(across: Segments, down: Segments) -> list[Box]:
    """The outlines of the sets of rules that touch each other and make several rows and columns."""
    if min(len(across), len(down)) < MIN_BANDS or len(across) * len(down) > MAX_CROSSINGS:
        return []

    def reaches(rules: Segments, others: Segments) -> Array:
        return (rules[:, 1:2] - RULE_SLACK <= others[:, 0]) & (others[:, 0] <= rules[:, 2:] + RULE_SLACK)

    crossings = np.argwhere(reaches(across, down) & reaches(down, across).T) + np.array([0, len(across)])
    outlines = []
    for group in map(np.array, groups_of(len(across) + len(down), crossings.tolist())):
        ys, xs = across[group[group < len(across)], 0], down[group[group >= len(across)] - len(across), 0]
        if min(len(ys), len(xs)) >= MIN_BANDS:
            outlines.append(Box.rounded(xs.min(), ys.min(), xs.max(), ys.max()))
    return outlines
