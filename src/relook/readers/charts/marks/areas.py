"""Areas: long fills with a sloping edge, which stand on the axis or on each other."""

from collections.abc import Sequence

import numpy as np

from relook.geometry import Box
from relook.readers.charts.canvas import JOINT, Canvas, Fill
from relook.readers.charts.series import Drawn, Spot
from relook.readers.charts.traces import bends_of
from relook.readers.pictures.ink import Pixels, closed, runs

# An area's edge slopes along at least this much of its length. A bar's is level.
MIN_SLOPING_SHARE = 0.3


def read_areas(canvas: Canvas, fills: Sequence[Fill]) -> list[Drawn]:
    if not fills:
        return []
    covered = closed(np.maximum.reduce([fill.mask for fill in fills]), 1, 2 * JOINT)
    profiles = {fill: _profile(closed(fill.mask, 5, 5), canvas) for fill in fills}
    areas = {fill: area for fill in fills if (area := _area(fill, *profiles[fill], covered, canvas))}
    return list(areas.values()) if any(_is_sloping(profiles[fill][0]) for fill in areas) else []


def _is_sloping(heads: Pixels) -> bool:
    """Bars rise and fall in a few large steps."""
    edge = heads[~np.isnan(heads)]
    steps, jumps = np.abs(edge[6:] - edge[:-6]), np.abs(np.diff(edge))
    gentle = jumps[jumps <= 3].sum() / max(jumps.sum(), 1)
    return bool(gentle > (0.3 if (steps > 0).mean() > MIN_SLOPING_SHARE else 0.8) and np.ptp(edge) > 2 * JOINT)


def _area(fill: Fill, heads: Pixels, feet: Pixels, covered: Pixels, canvas: Canvas) -> Drawn | None:
    shown, slack = np.flatnonzero(~np.isnan(heads)), max(JOINT, 0.5 * canvas.text_height)
    if len(shown) < 12 or max(stop - start for start, stop in runs(~np.isnan(heads))) < 0.4 * len(heads):
        return None

    def stands(x: int) -> bool:
        start, stop = sorted((max(round(feet[x]), 0), max(round(canvas.baseline), 0)))
        return stop - start <= slack or bool(covered[start:stop, x].sum() > 0.75 * (stop - start))

    def at(x: float) -> Spot | None:
        near = int(shown[np.abs(shown - x).argmin()])
        head, foot = float(heads[near]), float(feet[near])
        box = Box.rounded(near, min(head, foot), near + 1, max(head, foot))
        is_shown = abs(near - x) <= 2 * slack
        return Spot(x, head, box, None if abs(foot - canvas.baseline) <= slack else foot) if is_shown else None

    # A band round a line does not stand, and a thick line has no depth.
    is_deep = np.abs(heads - feet)[shown].mean() > slack
    if not is_deep or np.mean([stands(x) for x in shown[:: len(shown) // 60 + 1]]) < 0.7:
        return None
    bends = bends_of(shown, heads[shown], canvas.text_height)
    return Drawn("area", fill.paint, tuple(filter(None, map(at, bends))), at)


def _profile(mask: Pixels, canvas: Canvas) -> tuple[Pixels, Pixels]:
    """Find the far and the near end of the longest stretch in each column."""
    columns, edges = np.nonzero(np.diff(np.pad(mask.T.astype(np.int8), ((0, 0), (1, 1))), axis=1))
    order = np.argsort(edges[1::2] - edges[::2], kind="stable")
    lows, highs = np.full(mask.shape[1], np.nan), np.full(mask.shape[1], np.nan)
    lows[columns[::2][order]], highs[columns[::2][order]] = edges[::2][order], edges[1::2][order]
    heads: Pixels = np.where(np.abs(lows - canvas.baseline) > np.abs(highs - canvas.baseline), lows, highs)
    return heads, lows + highs - heads
