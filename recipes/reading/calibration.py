"""Learn the chance that a table is whole, on pages that the network was not trained on."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from recipes.reading.canvas import Truth
from relook.readers.printed import Print
from relook.readers.structure.blocks import find_blocks
from relook.readers.structure.grid import Grid
from relook.readers.structure.network import chance

ROUNDS, RIDGE = 25, 0.3


def calibrate(pages: Iterable[tuple[Print, list[Truth]]], path: Path) -> None:
    """Adds a logistic regression over each table's doubts to the weights in `path`."""
    with np.load(path) as file:
        stored = dict(file)
    weights = {name: values.astype(np.float32) for name, values in stored.items()}
    found = [(grid, truths) for page, truths in pages for grid in find_blocks(page, weights).tables]
    found = [(grid, truths) for grid, truths in found if truths[grid.slots[0].phrases[0]].is_known]
    signs = np.array([[*grid.doubts, 1] for grid, _ in found])
    are_whole, fitted = np.array([is_whole(*each) for each in found]), np.zeros(signs.shape[1])
    for _ in range(ROUNDS):  # Newton's method
        chances = chance(signs @ fitted)
        curvature = (signs.T * chances * (1 - chances)) @ signs + RIDGE * np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, signs.T @ (are_whole - chances) - RIDGE * fitted)
    print(f"{are_whole.mean():.1%} of {len(are_whole)} unseen tables are whole")
    np.savez_compressed(path, **stored | {"whole": fitted[:-1], "whole.bias": fitted[-1]})  # type: ignore[arg-type]


def is_whole(grid: Grid, truths: Sequence[Truth]) -> bool:
    """It has all of one table and nothing else, cut into the true cells, each in its true row and column."""
    firsts = [truths[slot.phrases[0]] for slot in grid.slots]
    wanted = {at: truth.cell for at, truth in enumerate(truths) if truth.block == firsts[0].block}
    given = {at: first.cell for slot, first in zip(grid.slots, firsts, strict=True) for at in slot.phrases}
    if given != wanted or len(firsts) != len(set(wanted.values())):
        return False
    plain = [(slot, first) for slot, first in zip(grid.slots, firsts, strict=True) if not any(first.spanning)]
    for way in (0, 1):
        found = np.array([slot.reach[way][0] for slot, _ in plain])
        starts, stops = np.array([(first.rows, first.columns)[way] for _, first in plain]).reshape(-1, 2).T
        if ((found[:, None] == found) != ((starts[:, None] <= stops) & (starts <= stops[:, None]))).any():
            return False
    return True
